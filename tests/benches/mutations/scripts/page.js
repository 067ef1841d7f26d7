// What the scripts of both parts share: seeded choices, questions about elements, and reporting to the server.

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */

let state = 0;

/** @param {number} number */
export function seed(number) {
  state = number;
}

/** A Weyl sequence through an integer hash, so that neighbouring seeds have nothing in common. */
export function random() {
  state = (state + 0x9e3779b9) | 0;
  let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
}

/** @type {<T>(choices: T[]) => T} */
export const pick = (choices) => choices[Math.floor(random() * choices.length)];
/** @param {Element} element */
export const style = (element) => getComputedStyle(element);

/** @type {(element: Element) => Box} */
export function box(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + scrollX, y: y + scrollY, width, height };
}

/** @type {(element: Element) => element is HTMLElement} */
export function isShown(element) {
  const { x, y, width, height } = box(element);
  const visible = element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  return element instanceof HTMLElement && visible && width > 3 && height > 3 && x + width > 0 && y + height > 0;
}

/** @param {Element} element */
export const ownText = (element) =>
  [...element.childNodes].filter((node) => node instanceof Text).find((text) => /\w{2}/.test(text.data));
/** @param {Element} element */
export const isFilled = (element) => style(element).backgroundColor !== "rgba(0, 0, 0, 0)";
/** @param {Element} element */
export const imageOf = (element) =>
  element instanceof HTMLImageElement ? element.src : /^url\("(http.*?)"\)$/.exec(style(element).backgroundImage)?.[1];
/** @param {Element} element */
const paints = (element) => ownText(element) || isFilled(element) || imageOf(element);
/** @type {(element: Element) => boolean} */
export const hasContent = (element) => Boolean(paints(element)) || [...element.children].filter(isShown).some(hasContent);
/** @param {Element} element */
export const isBlock = (element) => style(element).display !== "inline";
/** @param {Element} element */
export const isComponent = (element) => hasContent(element) && box(element).height < 600;

export const shownElements = () => [...document.body.querySelectorAll("*")].filter(isShown);

/** @type {<T>(items: T[]) => T[]} */
export const shuffled = (items) =>
  items
    .map((item) => ({ item, place: random() }))
    .sort((one, other) => one.place - other.place)
    .map(({ item }) => item);

/**
 * A selector that finds the element when the page is loaded again.
 * @type {(element: Element) => string}
 */
export function pathOf(element) {
  const parent = element.parentElement;
  if (!parent || element === document.body) return "body";
  return `${pathOf(parent)}>:nth-child(${[...parent.children].indexOf(element) + 1})`;
}

/** @param {string} path */
export const find = (path) => /** @type {HTMLElement} */ (document.querySelector(path));

/** A box must be measured where its transition ends. */
export function finishTransitions() {
  for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
}

/** @param {() => Promise<unknown>} edit Its result goes to the server. */
export function onceLoaded(edit) {
  addEventListener("load", async () => {
    await document.fonts.ready;
    // Charts and data tables add elements of their own a frame or a timer after the page has loaded.
    for (const wait of [requestAnimationFrame, requestAnimationFrame, setTimeout]) await new Promise((done) => wait(done));
    const report = await edit().catch((error) => ({ error: String(error) }));
    // Synchronous, so that the server has the report before the page can be captured and closed.
    const request = new XMLHttpRequest();
    request.open("POST", "/report", false);
    request.send(JSON.stringify(report));
  });
}
