// Bringing one frame to rest, and telling whether it moved since the last look.
/* exported maskedBoxes, maskedElements, probe, scrollThrough */

/** @type {WeakMap<Element, string>} */
const lastSeen = new WeakMap();
/** @type {WeakSet<Element>} */
const caretless = new WeakSet();
let lastPage = "";
let hadEndlessAnimation = false;
let touched = false;
const mutations = new MutationObserver(() => (touched = true));

/**
 * @param {string[]} masks
 * @param {Element[]} [elements]
 */
function maskedElements(masks, elements) {
  return masks.flatMap((mask) => select(mask, elements));
}

/**
 * The masks' boxes in a picture of the viewport, or of the whole page.
 * @param {string[]} masks
 * @param {boolean} wholePage
 */
function maskedBoxes(masks, wholePage) {
  return maskedElements(masks).map((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return new DOMRect(x, y + (wholePage ? scrollY : 0), width, height).toJSON();
  });
}

/**
 * Ends what can be ended, and reports what is still going on.
 * @param {{masks: string[], wholePage: boolean}} options
 */
function probe({ masks, wholePage }) {
  const elements = allElements();
  const masked = new Set(maskedElements(masks, elements));
  for (const element of elements) {
    if (!lastSeen.has(element)) tame(element, wholePage);
    const parent = masked.size > 0 ? parentOrHost(element) : null;
    if (parent && masked.has(parent)) masked.add(element);
  }
  hideCaret();
  const animated = endAnimations(elements).find((element) => !masked.has(element));
  const moved = firstChange(elements, masked);
  const script = askMainWorld();
  const wasTouched = touched || mutations.takeRecords().length > 0;
  touched = false;
  for (const root of allRoots(elements)) {
    mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  }
  return {
    touched: wasTouched,
    moving: animated ? `an animation of ${describe(animated)}` : moved,
    waiting: script.timers > 0 ? "a timer" : awaited(elements, masked),
    period: script.period,
    lively: script.frames > 0,
    revealsOnScroll: script.observers > 0,
    looksBusy: hadEndlessAnimation || elements.some(saysItIsLoading),
  };
}

/**
 * Done once to each element: nothing waits for a scroll to load, and media stands still.
 * @param {Element} element
 * @param {boolean} wholePage
 */
function tame(element, wholePage) {
  if (element.matches("img[loading=lazy i],iframe[loading=lazy i]")) element.setAttribute("loading", "eager");
  if (element instanceof SVGSVGElement && element.querySelector("animate,animateMotion,animateTransform,set")) {
    element.pauseAnimations();
    element.setCurrentTime(3600);
  }
  if (wholePage && element instanceof HTMLElement && getComputedStyle(element).contentVisibility === "auto") {
    element.style.setProperty("content-visibility", "visible", "important");
    element.style.setProperty("contain", "content", "important");
  }
}

function hideCaret() {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  if (focused?.matches(":read-write") && !caretless.has(focused)) {
    caretless.add(focused);
    // An animation leaves the DOM alone, and no content security policy forbids it.
    focused.animate({ caretColor: ["transparent", "transparent"] }, { fill: "both" });
  }
}

/**
 * Finishes finite animations and cancels endless ones. Gives the elements that had any.
 * @param {Element[]} elements
 */
function endAnimations(elements) {
  const ended = [];
  for (const animation of allRoots(elements).flatMap((root) => root.getAnimations())) {
    const { effect, playState, timeline, playbackRate } = animation;
    if (playState !== "running" || playbackRate === 0 || !(timeline instanceof DocumentTimeline)) continue;
    const endless = effect?.getComputedTiming().endTime === Infinity;
    if (endless) animation.cancel();
    else animation.finish();
    hadEndlessAnimation ||= endless;
    if (effect instanceof KeyframeEffect && effect.target) ended.push(effect.target);
  }
  for (const element of elements) {
    if (element instanceof HTMLVideoElement && !element.paused) {
      element.pause();
      element.currentTime = 0;
      ended.push(element);
    }
  }
  return ended;
}

/**
 * The innermost of what changed since the last call.
 * @param {Element[]} elements
 * @param {Set<Element>} masked
 */
function firstChange(elements, masked) {
  let changed;
  let count = 0;
  for (const element of elements) {
    const { x, y, width, height } = element.getBoundingClientRect();
    let state = "";
    if (!masked.has(element) && (width > 0 || height > 0)) {
      count += 1;
      state = `${x},${y},${width},${height},${element.getAttribute("class")},${element.getAttribute("style")},${element.getAttribute("src")}`;
      if (element instanceof HTMLInputElement) state += `${element.checked}${element.value}`;
      for (let child = element.firstChild; child; child = child.nextSibling) {
        if (child instanceof Text) state += child.data;
      }
    }
    if ((lastSeen.get(element) ?? "") !== state && (!changed || changed.contains(element))) changed = element;
    lastSeen.set(element, state);
  }
  const page = `${count},${scrollX},${scrollY},${location.href}`;
  const pageChanged = page !== lastPage;
  lastPage = page;
  return changed ? describe(changed) : pageChanged ? "the document" : undefined;
}

/**
 * @param {Element[]} elements
 * @param {Set<Element>} masked
 */
function awaited(elements, masked) {
  if (document.fonts.status === "loading") return "a web font";
  const refresh = document.querySelector("meta[http-equiv=refresh i]")?.getAttribute("content");
  if (refresh && parseFloat(refresh) <= 2 && /[;,]/.test(refresh)) return "a refresh";
  /** @param {Element} element */
  const loading = (element) =>
    (element instanceof HTMLImageElement && !element.complete) || (element instanceof HTMLVideoElement && element.seeking);
  const media = elements.find((element) => loading(element) && !masked.has(element));
  return media && describe(media);
}

/** @param {Element} element */
function saysItIsLoading(element) {
  const text = element.firstChild instanceof Text ? element.firstChild.data : "";
  return (/^\s*loading\b/i.test(text) || element.matches("[aria-busy=true],progress:indeterminate")) && isShown(element);
}

/** @returns {{timers: number, period: number, frames: number, observers: number}} */
function askMainWorld() {
  let answer = [0, 0, 0, 0];
  /** @param {Event} event */
  const hear = (event) => {
    if (event instanceof CustomEvent) answer = String(event.detail).split(",").map(Number);
  };
  addEventListener("frontend-observer:answer", hear);
  dispatchEvent(new Event("frontend-observer:ask"));
  removeEventListener("frontend-observer:answer", hear);
  const [timers, period, frames, observers] = answer;
  return { timers, period, frames, observers };
}

/**
 * Shows each screenful once, for content that waits until it is seen, and goes back.
 * @param {number} limit the furthest position
 */
async function scrollThrough(limit) {
  const start = scrollY;
  const end = Math.min(limit, document.documentElement.scrollHeight);
  for (let top = start + innerHeight; top < end; top += innerHeight) {
    scrollTo({ top, behavior: "instant" });
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
  }
  scrollTo({ top: start, behavior: "instant" });
}
