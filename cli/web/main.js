// The frame of the app: which screen an address shows, signing in, and following the log.

import { Refusal, doubts, get, signIn, viewer } from "./lib/api.js";
import { fill, h, redraw } from "./lib/dom.js";
import { go } from "./lib/navigation.js";
import { button, empty, forgetFailure, notice, prose, tell } from "./lib/ui.js";

/** @import { Place, Screen } from "./lib/types.js" */
/** @typedef {() => Promise<{default: (place: Place) => Promise<Screen>}>} Loader */

/** For each first segment of a path: the list, and one of its things. @type {Record<string, (Loader | undefined)[]>} */
const SCREENS = {
  "": [() => import("./screens/overview.js")],
  checks: [undefined, () => import("./screens/check.js")],
  scenes: [undefined, () => import("./screens/scene.js")],
  changes: [() => import("./screens/changes.js"), () => import("./screens/change.js")],
  designs: [() => import("./screens/designs.js")],
  history: [() => import("./screens/history.js"), () => import("./screens/act.js")],
  evidence: [() => import("./screens/evidence.js"), () => import("./screens/artifact.js")],
  context: [() => import("./screens/context.js")],
};
const TABS = {
  project: ["", "changes", "designs", "history", "evidence", "context"],
  bundle: ["changes", "history", "evidence"],
  folder: ["evidence", "context"],
};
const PULSE_MS = 1000;

const [top, main] = ["top", "main"].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));
const root = document.documentElement;
const damage = h("div", { role: "alert" });
let [latest, isLive, isSignedIn, pulse, drawn] = [0, false, false, "", ""];
/** It ends when another screen takes the place of the one on show. */
let onShow = new AbortController();

const takePulse = () => (viewer.mode === "project" ? get("pulse").then((answer) => answer.pulse, (error) => error.code) : "");

function switchTheme() {
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = root.dataset.theme = isDark ? "light" : "dark";
}

/** @param {string} section */
function drawFrame(section) {
  const tab = (/** @type {string} */ name) => h("a", { href: `/${name}`, "aria-current": name === section ? "page" : null }, name || "overview");
  redraw(top,
    h("div", "bar",
      h("span", "brand", h("img", { src: "/icon.svg", alt: "frontend-observer", width: 26, height: 26 }), viewer.root),
      h("nav", { "aria-label": "Screens" }, TABS[viewer.mode].map(tab)),
      viewer.mode !== "project" && h("span", "badge plain", "Read-only"),
      button("◐", switchTheme, { class: "bare", "aria-label": "Switch between light and dark" })),
    damage);
}

/** Reading the whole log takes a while, so no screen waits for it. */
async function lookForDamage() {
  const { damage: problem } = await get("damage").catch(() => ({}));
  fill(damage, problem && notice("bad banner", h("span", {}, prose(`The log is damaged, so do not rely on any screen: ${problem}. Run \`verify\`.`))));
}

/** @param {boolean} isNew Whether the user has moved to it. */
async function draw(isNew) {
  const turn = ++latest;
  if (isNew) forgetFailure();
  const [, section, part] = location.pathname.split("/");
  if (section === "" && viewer.mode !== "project") {
    history.replaceState(null, "", `/${TABS[viewer.mode][0]}`);
    return draw(isNew);
  }
  /** @type {Screen} */
  let screen = { title: "Not found", content: [h("h1", {}, "Not found"), empty("There is no such screen", "Choose one above.")] };
  // Taken first, so that no later act is missed.
  const [asOf, ending] = [await takePulse(), new AbortController()];
  doubts.clear();
  try {
    const load = Object.hasOwn(SCREENS, section) && SCREENS[section][part ? 1 : 0];
    if (load) screen = await (await load()).default({ part: decodeURIComponent(part ?? ""), query: new URLSearchParams(location.search), signal: ending.signal });
  } catch (error) {
    screen = failure(error);
  }
  if (turn !== latest) return;
  onShow.abort();
  const address = location.pathname + location.search;
  // A tab that only follows the log is not where the user last was.
  if (isNew || address !== drawn) localStorage.place = JSON.stringify({ root: viewer.root, address });
  [pulse, drawn, onShow] = [asOf, address, ending];
  drawFrame(part?.startsWith("external-reference") && viewer.mode === "project" ? "designs" : section);
  show(screen);
  if (isNew && !main.contains(document.activeElement)) main.focus({ preventScroll: true });
  if (isNew) scrollTo(0, 0);
  await screen.onshow?.();
  if (viewer.mode === "project" && isSignedIn) await lookForDamage();
}

/** @param {unknown} error @returns {Screen} */
function failure(error) {
  if (error instanceof Refusal && error.code === "token-invalid") {
    isSignedIn = false;
    return { title: "Sign in", content: [h("h1", {}, "Sign in"), empty("This browser is not signed in", `To go on where you were, ${error.message.replace(/^.*?; /, "")}.`)] };
  }
  return { title: "Not available", live: true, content: [h("h1", {}, "Not available"), empty("This cannot be shown", /** @type {Error} */ (error).message)] };
}

/** @param {Screen} screen */
function show(screen) {
  isLive = screen.live ?? false;
  document.title = `${screen.title} · frontend-observer`;
  redraw(main, [...doubts].map((doubt) => notice("bad", h("span", {}, prose(doubt)))), screen.content);
}

/** Signs in with the address's one-time code, if it has one, and then shows the screen that was last open. */
async function begin() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  // The code leaves the address before anything else can see it.
  if (code) history.replaceState(null, "", location.pathname + location.search);
  const refusal = code && (await signIn(code).catch((error) => error));
  try {
    const { mode, root: name, bindings } = await get("status");
    Object.assign(viewer, { mode, root: name, bindings });
    isSignedIn = true;
  } catch (error) {
    if (refusal) tell(refusal);
    fill(top);
    return show(failure(error));
  }
  const place = JSON.parse(localStorage.place ?? "{}");
  if (code && location.pathname + location.search === "/" && place.root === viewer.root) history.replaceState(null, "", place.address);
  await draw(false);
}

/** A screen that someone is working in waits for them. */
function isInUse() {
  const isTyping = [...main.querySelectorAll("input")].some((input) => input.value !== input.defaultValue);
  const isChoosing = [...main.querySelectorAll("option")].some((option) => option.defaultSelected !== option.selected && option.index > 0);
  return isTyping || isChoosing || document.querySelector("dialog, [aria-busy]") !== null;
}

async function follow() {
  const turn = latest;
  if (isLive && !document.hidden && (await takePulse()) !== pulse && turn === latest && !isInUse()) await draw(false);
}

document.addEventListener("click", (event) => {
  const anchor = /** @type {Element} */ (event.target).closest("a");
  const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (!anchor || !isPlain || anchor.hasAttribute("download") || anchor.hash) return;
  event.preventDefault();
  go(anchor.href);
});
// Going to a fragment counts as a move too, and must not throw away what has been drawn.
addEventListener("popstate", () => {
  if (location.hash.startsWith("#code=") || !isSignedIn) begin();
  else if (!location.hash || drawn !== location.pathname + location.search) draw(true);
});
addEventListener("refresh", () => draw(false));
// Another tab has signed in.
addEventListener("storage", (event) => event.key === "token" && !isSignedIn && begin());

if (localStorage.theme) root.dataset.theme = localStorage.theme;
setInterval(follow, PULSE_MS);
await begin();
await navigator.serviceWorker?.register("/worker.js").catch(() => undefined);
