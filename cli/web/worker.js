// Keeps the app's own files, so that it can say that the server is gone. Evidence is never kept.

/** The server appends the list of files. */
const worker = /** @type {ServiceWorkerGlobalScope & {SHELL: string[]}} */ (/** @type {unknown} */ (self));
const CACHE = "shell";

worker.addEventListener("install", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(worker.SHELL)).then(() => worker.skipWaiting()));
});

worker.addEventListener("fetch", (event) => {
  const path = new URL(event.request.url).pathname;
  if (path.startsWith("/api/")) return;
  const kept = async () => (await caches.match(event.request.mode === "navigate" ? "/index.html" : path)) ?? Response.error();
  event.respondWith(fetch(event.request).catch(kept));
});
