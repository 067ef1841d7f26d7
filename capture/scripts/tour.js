// Scrolling through everything once, as a person would, for content that waits until it is seen.
/* exported beginTour, endTour, keepWhatWasRevealed, linger, nextStop */

/** An endless list is given up once it has grown at its end this often. */
const MOST_EXTENSIONS = 3;

/** @typedef {Map<string, string>} Attributes */

const tour = {
  /** @type {Map<Element, {left: number, top: number}>} where each scroller stood */
  origins: new Map(),
  /** @type {Iterator<void>} */
  stops: [][Symbol.iterator](),
  /** @type {Set<Element>} */
  firstInView: new Set(),
  /** @type {string[]} */
  firstTexts: [],
  /** @type {Set<Element>} those whose attributes scripts have written meanwhile */
  written: new Set(),
  /** @type {Map<Element, {distance: number, attributes: Attributes}>} each as it was when it was best in view */
  met: new Map(),
  writes: new MutationObserver((records) => records.forEach(({ target }) => tour.written.add(/** @type {Element} */ (target)))),
};

/** @param {boolean} isSecret whether only observers learn of the scrolling, so that no open menu closes */
function beginTour(isSecret) {
  const elements = allElements();
  for (const scroller of findScrollers(elements)) noteOrigin(scroller);
  tour.firstInView = new Set(elements.filter((element) => distanceFromView(element) < 0.4));
  tour.firstTexts = textsInView();
  tour.written.clear();
  tour.met.clear();
  tour.stops = allStops();
  for (const root of allRoots(elements)) tour.writes.observe(root, { subtree: true, attributes: true });
  askMainWorld("beginTour");
  swallowScrolling(isSecret);
}

/** @param {Element} scroller */
function noteOrigin(scroller) {
  if (!tour.origins.has(scroller)) tour.origins.set(scroller, { left: scroller.scrollLeft, top: scroller.scrollTop });
}

/**
 * How far an element's nearest part is from the middle of the viewport, in viewports.
 * @param {Element} element
 */
function distanceFromView(element) {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const across = Math.max(0, left - innerWidth, -right) > 0 ? Infinity : 0;
  return across + Math.max(0, top - innerHeight / 2, innerHeight / 2 - bottom) / innerHeight;
}

function textsInView() {
  const writers = allElements().filter((element) => element.firstChild instanceof Text && distanceFromView(element) < 0.5);
  const shown = writers.filter((element) => isShown(element) && element.checkVisibility({ opacityProperty: true }));
  return shown.map((element) => /** @type {Text} */ (element.firstChild).data);
}

/** Each scroller in turn, with those that turn up on the way. */
function* allStops() {
  /** @type {Set<Element>} */
  const done = new Set();
  for (let waiting; (waiting = findScrollers(allElements()).filter((scroller) => !done.has(scroller))).length > 0; ) {
    for (const scroller of waiting) {
      done.add(scroller);
      noteOrigin(scroller);
      const axes = scrollableAxes(scroller);
      if (axes.y) yield* stopsOf(scroller, "top");
      if (axes.x) yield* stopsOf(scroller, "left");
    }
  }
}

/**
 * Half a screenful at a time, away from where the content starts.
 * @param {Element} scroller
 * @param {"top" | "left"} edge
 */
function* stopsOf(scroller, edge) {
  const isVertical = edge === "top";
  const step = (isVertical ? Math.min(scroller.clientHeight, innerHeight) : Math.min(scroller.clientWidth, innerWidth)) / 2;
  const range = () => (isVertical ? scroller.scrollHeight - scroller.clientHeight : scroller.scrollWidth - scroller.clientWidth);
  const sign = leastScroll(scroller)[isVertical ? "y" : "x"] < 0 ? -1 : 1;
  /** A virtual list is mostly empty room, which is skipped. */
  const furthestStart = () => {
    const own = scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect()[edge];
    const scrolled = isVertical ? scroller.scrollTop : scroller.scrollLeft;
    const starts = [...scroller.querySelectorAll("*")].map((inner) => sign * (inner.getBoundingClientRect()[edge] - own + scrolled));
    return starts.reduce((furthest, start) => Math.max(furthest, start), 0) + 4 * step;
  };
  const origin = tour.origins.get(scroller);
  let filled = furthestStart();
  let extensions = 0;
  for (let at = 0; at < range() && step >= 1 && extensions < MOST_EXTENSIONS; ) {
    const before = range();
    at = at > filled ? before : Math.min(at + step, before);
    if (scroller !== document.scrollingElement) scroller.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    scroller.scrollTo({ [edge]: sign * at, behavior: "instant" });
    yield;
    if (range() <= before) continue;
    filled += range() - before;
    extensions += +(before - at < 4 * step);
  }
  scroller.scrollTo({ ...origin, behavior: "instant" });
}

/** Notes how things look at this stop, goes on to the next, and says whether there was one. */
async function nextStop() {
  for (const element of tour.written) {
    const distance = distanceFromView(element);
    if (tour.firstInView.has(element) || distance >= (tour.met.get(element)?.distance ?? 0.5)) continue;
    tour.met.set(element, { distance, attributes: new Map([...element.attributes].map(({ name, value }) => [name, value])) });
  }
  if (tour.stops.next().done) return false;
  await twoFrames();
  return true;
}

/** Scroll events and observers are served in a frame, and a frame that is out of sight may get none. */
function twoFrames() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => requestAnimationFrame(resolve));
    if (window !== top) setTimeout(resolve, 200);
  });
}

/**
 * Lets what a stop has set off run to its end, and says whether a timer is still to fire.
 * @param {string[]} masks
 */
async function linger(masks) {
  for (let round = 0; round < 6 && scriptState().repeating.length > 0; round += 1) {
    const before = takeTouch();
    await passTime({ length: 400, withLongTimers: false, masks });
    if (takeTouch() === before) break;
  }
  return scriptState().timers > 0;
}

async function endTour() {
  for (const [scroller, origin] of tour.origins) scroller.scrollTo({ ...origin, behavior: "instant" });
  await twoFrames();
  swallowScrolling(false);
}

/**
 * Gives each element that was hidden again the look that it had when it was in view. Says whether all text that was
 * in view before the tour is still there.
 */
function keepWhatWasRevealed() {
  tour.writes.disconnect();
  for (const [element, { attributes }] of tour.met) {
    // A virtual list may use the element for another row by now.
    if (!element.isConnected || distanceFromView(element) < 0.4 || isPinned(element)) continue;
    for (const name of element.getAttributeNames()) {
      if (!attributes.has(name)) element.removeAttribute(name);
    }
    for (const [name, value] of attributes) {
      if (element.getAttribute(name) === value) continue;
      // A content security policy may refuse the attribute, and never this.
      if (name === "style") /** @type {HTMLElement} */ (element).style.cssText = value;
      else element.setAttribute(name, value);
    }
  }
  const texts = new Set(textsInView());
  return tour.firstTexts.every((text) => texts.has(text));
}

/** @param {Element} element */
function isPinned(element) {
  for (let outer = /** @type {Element | null} */ (element); outer; outer = parentOrHost(outer)) {
    if (getComputedStyle(outer).position === "fixed") return true;
    if (outer !== element && isScroller(outer)) break;
  }
  return false;
}
