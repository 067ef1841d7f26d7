// Bringing one frame to rest, and telling whether it moved since the last look.
/* exported hasJustChanged, maskedElements, probe, takeTouch, underMasks */

/** @type {WeakMap<Element, string>} */
const lastSeen = new WeakMap();
/** @type {WeakSet<Element>} */
const tamed = new WeakSet();
/** @type {WeakSet<Element>} */
const caretless = new WeakSet();
let lastPage = "";
/** @type {string | undefined} what has changed between two probes, and perhaps changed back */
let movedMeanwhile;
let touches = 0;
let touchesAtProbe = 0;
let touchesAtTick = 0;
const mutations = new MutationObserver(() => (touches += 1));

/**
 * @param {string[]} masks
 * @param {Element[]} [elements]
 */
function maskedElements(masks, elements) {
  return masks.flatMap((mask) => select(mask, elements));
}

/**
 * The masked elements, and all that is inside them.
 * @param {string[]} masks
 * @param {Element[]} elements
 */
function underMasks(masks, elements) {
  const masked = new Set(maskedElements(masks, elements));
  for (const element of masked.size > 0 ? elements : []) {
    const parent = parentOrHost(element);
    if (parent && masked.has(parent)) masked.add(element);
  }
  return masked;
}

/** A number that rises whenever the DOM is written, visibly or not. */
function takeTouch() {
  return (touches += mutations.takeRecords().length);
}

/**
 * Ends what can be ended, and reports what is still going on.
 * @param {{masks: string[], wholePage: boolean}} options
 */
function probe({ masks, wholePage }) {
  const elements = allElements();
  const masked = underMasks(masks, elements);
  for (const element of elements) {
    if (!tamed.has(element)) tame(element, wholePage);
  }
  hideCaret();
  const animated = endAnimations(elements).find((element) => !masked.has(element));
  const moved = firstChange(elements, masked) ?? movedMeanwhile;
  movedMeanwhile = undefined;
  const script = scriptState();
  const touched = takeTouch() !== touchesAtProbe;
  touchesAtProbe = touches;
  for (const root of allRoots(elements)) {
    mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  }
  const repeats = script.slowTimers + script.fastTimers + script.frameLoops > 0;
  const mayDraw = repeats && elements.some((element) => element.localName === "canvas" && !masked.has(element));
  const mayReveal = repeats || script.watchesScrolling || document.querySelector("[onscroll]") !== null;
  return {
    touched,
    moving: animated ? `an animation of ${describe(animated)}` : moved,
    waiting: imminent(script),
    loading: loadingMedia(elements, masked),
    repeats,
    animates: script.frameLoops > 0 || (mayDraw && script.fastTimers > 0),
    mayDraw,
    hasLongTimers: script.longTimers > 0,
    endlessTimers: endlessTimers(script),
    messages: script.messages,
    hasCanvasText: script.hasCanvasText,
    revealsOnScroll: wholePage && mayReveal && findScrollers(elements).length > 0,
    looksBusy: elements.some((element) => !masked.has(element) && saysItIsLoading(element)),
  };
}

/**
 * Whether anything visible has changed since the last call or probe.
 * @param {string[]} masks
 */
function hasJustChanged(masks) {
  if (takeTouch() === touchesAtTick) return false;
  touchesAtTick = touches;
  const elements = allElements();
  const moved = firstChange(elements, underMasks(masks, elements));
  movedMeanwhile ??= moved;
  return moved !== undefined;
}

/**
 * Done once to each element: nothing waits for a scroll to load, and media stands still.
 * @param {Element} element
 * @param {boolean} wholePage
 */
function tame(element, wholePage) {
  tamed.add(element);
  if (element.matches("img[loading=lazy i],iframe[loading=lazy i]")) element.setAttribute("loading", "eager");
  if (element instanceof SVGAnimationElement) finishSmil(element);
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
    overrideStyle(focused, { caretColor: "transparent" });
  }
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
      if (element instanceof SVGElement) for (const { value } of element.attributes) state += value;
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

/** @param {ScriptState} script */
function imminent(script) {
  if (script.timers > 0) return "a timer";
  if (script.installing > 0) return "a service worker";
  if (document.fonts.status === "loading") return "a web font";
  const refresh = document.querySelector("meta[http-equiv=refresh i]")?.getAttribute("content");
  return refresh && parseFloat(refresh) <= 2 && /[;,]/.test(refresh) ? "a refresh" : undefined;
}

/**
 * @param {Element[]} elements
 * @param {Set<Element>} masked
 */
function loadingMedia(elements, masked) {
  /** @param {HTMLVideoElement} video */
  const isFetched = (video) =>
    video.networkState === video.NETWORK_LOADING || (video.networkState === video.NETWORK_IDLE && video.preload !== "none");
  /** @param {HTMLVideoElement} video */
  const lacksItsFrame = (video) => video.seeking || (video.readyState < video.HAVE_CURRENT_DATA && !video.error && isFetched(video));
  /** @param {Element} element */
  const isLoading = (element) =>
    (element instanceof HTMLImageElement && !element.complete) ||
    (element instanceof HTMLVideoElement && lacksItsFrame(element) && isShown(element));
  const media = elements.find((element) => isLoading(element) && !masked.has(element));
  return media && describe(media);
}

/** @param {Element} element */
function saysItIsLoading(element) {
  const text = element.firstChild instanceof Text ? element.firstChild.data : "";
  const saysSo = /^\s*(?:(?:loading|please wait)\b.{0,20}|\w+ing\b.{0,30}(?:…|\.\.\.))\s*$/i.test(text);
  const isIndicator = element.matches("[aria-busy=true],progress:indeterminate,[role=progressbar]:not([aria-valuenow])");
  return (saysSo || isIndicator || spinners.has(element)) && isShown(element);
}
