// The boxes that a person can scroll, and holding the page still while each is pictured.
/* exported findScrollers, focusOnScroller, freeze, measureScroller, scrollToOffset, scrollsSideways, swallowScrolling, thaw */

/** @type {Map<number, {element: Element, least: DOMPoint}>} the scrollers of the last reading, by their place in it */
const measuredScrollers = new Map();
/** @type {Animation[]} */
let overrides = [];
let isScrollingSecret = false;

/** @param {Event} event */
function swallow(event) {
  if (isScrollingSecret) event.stopImmediatePropagation();
}

/**
 * These listeners come before any of the page's. No scroll event leaves a shadow root.
 * @param {EventTarget} root
 */
function listenFirst(root) {
  for (const type of ["scroll", "scrollend", "scrollsnapchange"]) root.addEventListener(type, swallow, true);
}
listenFirst(window);

/** @param {boolean} isSecret whether the page's scripts are kept from hearing of any scrolling */
function swallowScrolling(isSecret) {
  isScrollingSecret = isSecret;
  allRoots(allElements()).forEach(listenFirst);
}

/** From now on, none of the page's scripts reacts to time or to scrolling. */
function freeze() {
  askMainWorld("freeze");
  swallowScrolling(true);
}

/** Undoes what picturing has done to a page that a test goes on to use. */
function thaw() {
  focusOnScroller(-1);
  isScrollingSecret = false;
}

/**
 * The axes on which a person can scroll an element. The root stands for the viewport.
 * @param {Element} element
 */
function scrollableAxes(element) {
  const x = element.scrollWidth > element.clientWidth + 1;
  const y = element.scrollHeight > element.clientHeight + 1;
  if (!x && !y) return { x, y };
  const root = getComputedStyle(document.documentElement);
  const rootClips = root.overflow !== "visible";
  if (element === document.scrollingElement) {
    const { overflowX, overflowY } = rootClips || !document.body ? root : getComputedStyle(document.body);
    return { x: x && !/hidden|clip/.test(overflowX), y: y && !/hidden|clip/.test(overflowY) };
  }
  const { overflowX, overflowY } = getComputedStyle(element);
  // All of a field's text is in the snapshot.
  const isOwn = !element.matches("html,textarea,select,input") && (element !== document.body || rootClips);
  return { x: x && isOwn && /auto|scroll/.test(overflowX), y: y && isOwn && /auto|scroll/.test(overflowY) };
}

function scrollsSideways() {
  return document.scrollingElement !== null && scrollableAxes(document.scrollingElement).x;
}

/** @param {Element} element */
function isScroller(element) {
  const { x, y } = scrollableAxes(element);
  return (x || y) && element.checkVisibility({ visibilityProperty: true });
}

/** @param {Element[]} elements */
function findScrollers(elements) {
  return elements.filter(isScroller);
}

/**
 * The position at which a scroller shows its top left corner. It is negative where content runs leftwards or upwards.
 * @param {Element} element
 */
function leastScroll(element) {
  const { direction, flexFlow, writingMode } = getComputedStyle(element === document.scrollingElement ? (document.body ?? element) : element);
  const isRow = flexFlow.startsWith("row");
  const runsLeft = writingMode.endsWith("rl") || (direction === "rtl") !== flexFlow.startsWith("row-reverse");
  const runsUp = flexFlow.includes(isRow ? "wrap-reverse" : "column-reverse");
  return new DOMPoint(
    runsLeft || element.scrollLeft < 0 ? element.clientWidth - element.scrollWidth : 0,
    runsUp || element.scrollTop < 0 ? element.clientHeight - element.scrollHeight : 0,
  );
}

/**
 * @typedef {object} ScrollerBoxes each is `[x, y, width, height]` in this frame's viewport
 * @property {number[]} window through which the content is seen
 * @property {number[]} content
 * @property {number[]} offset how far it is scrolled from the top left corner of its content, as `[x, y]`
 * @property {boolean} isViewport
 */

/**
 * @param {Element} element
 * @param {number} place by which it will be asked to scroll
 * @returns {ScrollerBoxes | undefined} nothing if it does not scroll, or cannot be seen
 */
function measureScroller(element, place) {
  const isRoot = element === document.scrollingElement;
  if (!isScroller(element) || !element.checkVisibility({ opacityProperty: true }) || (isRoot && window === top)) return undefined;
  const client = isRoot ? new DOMRect(0, 0, innerWidth, innerHeight) : clientBox(element);
  const seen = isRoot ? client : uncutPart(element);
  if (seen.width < 2 || seen.height < 2) return undefined;
  const least = leastScroll(element);
  measuredScrollers.set(place, { element, least });
  const axes = scrollableAxes(element);
  const [x, width] = axes.x ? [client.x + least.x - element.scrollLeft, element.scrollWidth] : [seen.x, seen.width];
  const [y, height] = axes.y ? [client.y + least.y - element.scrollTop, element.scrollHeight] : [seen.y, seen.height];
  const offset = [axes.x ? element.scrollLeft - least.x : 0, axes.y ? element.scrollTop - least.y : 0];
  return { window: [seen.x, seen.y, seen.width, seen.height], content: [x, y, width, height], offset, isViewport: isRoot };
}

/** @param {Element} element */
function clientBox(element) {
  const { x, y } = element.getBoundingClientRect();
  return new DOMRect(x + element.clientLeft, y + element.clientTop, element.clientWidth, element.clientHeight);
}

/**
 * What is left of an element's box by those around it that clip and do not scroll.
 * @param {Element} element
 */
function uncutPart(element) {
  let { left, top, right, bottom } = clientBox(element);
  for (let inner = element, outer; (outer = parentOrHost(inner)) && outer !== document.body; inner = outer) {
    if (/fixed|absolute/.test(getComputedStyle(inner).position) || isScroller(outer)) break;
    const { overflowX, overflowY, display } = getComputedStyle(outer);
    if (display === "contents" || display === "inline" || outer === document.documentElement) continue;
    const clip = clientBox(outer);
    if (overflowX !== "visible") [left, right] = [Math.max(left, clip.left), Math.min(right, clip.right)];
    if (overflowY !== "visible") [top, bottom] = [Math.max(top, clip.top), Math.min(bottom, clip.bottom)];
  }
  return new DOMRect(left, top, right - left, bottom - top);
}

/**
 * Lets all of a scroller's content pass by unhidden: what lies over it is taken away, and nothing sticks or snaps.
 * @param {number} place
 */
function focusOnScroller(place) {
  for (const override of overrides) override.cancel();
  overrides = [];
  const scroller = measuredScrollers.get(place)?.element;
  if (!scroller) return;
  /** @type {Set<Element>} */
  const lineage = new Set();
  for (let outer = /** @type {Element | null} */ (scroller); outer; outer = parentOrHost(outer)) lineage.add(outer);
  const inside = new Set([scroller]);
  /** @type {{element: Element, rest: DOMRect}[]} */
  const sticky = [];
  const above = [];
  let isPassed = false;
  for (const element of allElements()) {
    if (inside.has(/** @type {Element} */ (parentOrHost(element)))) inside.add(element);
    isPassed ||= element === scroller;
    const { position, zIndex } = getComputedStyle(element);
    if (position === "sticky" && (inside.has(element) || lineage.has(element))) {
      if (element !== scroller && inside.has(element)) sticky.push({ element, rest: element.getBoundingClientRect() });
    } else if (!lineage.has(element) && (inside.has(element) ? position === "fixed" : /fixed|sticky|absolute/.test(position))) {
      const mayBeBackdrop = position !== "sticky" && (Number(zIndex) < 0 || (!isPassed && !(Number(zIndex) > 0)));
      if (!mayBeBackdrop || element.matches(":modal,:popover-open")) above.push(element);
    }
  }
  for (const element of above) {
    overrides.push(overrideStyle(element, { opacity: "0" }));
    if (element.matches(":modal,:popover-open")) overrides.push(overrideStyle(element, { opacity: "0" }, "::backdrop"));
  }
  for (const element of lineage) overrides.push(overrideStyle(element, { scrollSnapType: "none" }));
  for (const { element, rest } of sticky) {
    overrides.push(overrideStyle(element, { inset: "auto" }));
    const { x, y } = element.getBoundingClientRect();
    if (x !== rest.x || y !== rest.y) overrides.push(overrideStyle(element, { translate: `${rest.x - x}px ${rest.y - y}px` }));
  }
}

/**
 * Scrolls to a distance from the content's top left corner, and gives the distance that it got to.
 * @param {number} place
 * @param {number} x
 * @param {number} y
 */
function scrollToOffset(place, x, y) {
  const { element, least } = /** @type {{element: Element, least: DOMPoint}} */ (measuredScrollers.get(place));
  const axes = scrollableAxes(element);
  element.scrollTo({ left: axes.x ? least.x + x : undefined, top: axes.y ? least.y + y : undefined, behavior: "instant" });
  return [axes.x ? element.scrollLeft - least.x : 0, axes.y ? element.scrollTop - least.y : 0];
}
