// The frame of the app: which screen an address shows, signing in, and following the log.

import { get, mayWrite, signIn, viewer } from "./lib/api.js";
import { fill, h, redraw } from "./lib/dom.js";
import { go } from "./lib/navigation.js";
import { button, empty, notice, prose, tell } from "./lib/ui.js";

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
let [latest, isLive, pulse, drawn] = [0, false, "", ""];

const takePulse = () => (viewer.mode === "project" ? get("pulse").then((answer) => answer.pulse, () => "gone") : "");

function switchTheme() {
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = root.dataset.theme = isDark ? "light" : "dark";
}

/** @param {string} section */
function drawFrame(section) {
  const tab = (/** @type {string} */ name) => h("a", { href: `/${name}`, "aria-current": name === section ? "page" : null }, name || "overview");
  const advice = "This page is read-only. To act, press Enter in the terminal where `frontend-observer view` runs, and open the link that it prints.";
  redraw(top,
    h("div", "bar",
      h("span", "brand", h("img", { src: "/icon.svg", alt: "frontend-observer", width: 26, height: 26 }), viewer.root),
      h("nav", { "aria-label": "Screens" }, TABS[viewer.mode].map(tab)),
      viewer.mode !== "project" && h("span", "badge plain", "Read-only"),
      button("◐", switchTheme, { class: "bare", "aria-label": "Switch between light and dark" })),
    viewer.mode === "project" && !mayWrite() && notice("unsure banner", h("span", {}, prose(advice))));
}

/** @param {boolean} isNew Whether the user has moved to it. */
async function draw(isNew) {
  const turn = ++latest;
  const [, section, part] = location.pathname.split("/");
  if (section === "" && viewer.mode !== "project") {
    history.replaceState(null, "", `/${TABS[viewer.mode][0]}`);
    return draw(isNew);
  }
  /** @type {Screen} */
  let screen = { title: "Not found", content: [h("h1", {}, "Not found"), empty("There is no such screen", "Choose one above.")] };
  // Taken first, so that no later act is missed.
  const asOf = await takePulse();
  try {
    const load = Object.hasOwn(SCREENS, section) && SCREENS[section][part ? 1 : 0];
    if (load) screen = await (await load()).default({ part: decodeURIComponent(part ?? ""), query: new URLSearchParams(location.search) });
  } catch (error) {
    screen = failure(error);
  }
  if (turn !== latest) return;
  [pulse, drawn] = [asOf, location.pathname + location.search];
  drawFrame(part?.startsWith("external-reference") && viewer.mode === "project" ? "designs" : section);
  show(screen);
  if (isNew && !main.contains(document.activeElement)) main.focus({ preventScroll: true });
  if (isNew) scrollTo(0, 0);
}

/** @param {unknown} error @returns {Screen} */
function failure(error) {
  return { title: "Not available", live: true, content: [h("h1", {}, "Not available"), empty("This cannot be shown", /** @type {Error} */ (error).message)] };
}

/** @param {Screen} screen */
function show(screen) {
  isLive = screen.live ?? false;
  document.title = `${screen.title} · frontend-observer`;
  redraw(main, screen.content);
}

/** Takes the one-time code out of the address before anything else can see it. */
async function redeem() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (!code) return false;
  history.replaceState(null, "", location.pathname + location.search);
  await signIn(code).catch(tell);
  return true;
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
addEventListener("popstate", async () => ((await redeem()) || !location.hash || drawn !== location.pathname + location.search) && draw(true));
addEventListener("refresh", () => draw(false));

if (localStorage.theme) root.dataset.theme = localStorage.theme;
try {
  const [{ mode, root: name, bindings }] = await Promise.all([get("status"), redeem()]);
  Object.assign(viewer, { mode, root: name, bindings });
  setInterval(follow, PULSE_MS);
  await draw(false);
  await navigator.serviceWorker?.register("/worker.js").catch(() => undefined);
} catch (error) {
  fill(top);
  show(failure(error));
}
