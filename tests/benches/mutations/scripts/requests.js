// Honest changes: each does just what its clauses ask for, to an element that a seed chooses.

import { box, find, finishTransitions, hasContent, isBlock, isComponent, isFilled, isShown, ownText } from "./page.js";
import { pathOf, pick, random, seed, shownElements, shuffled, style } from "./page.js";

/**
 * @typedef {object} Edit
 * @property {Record<string, string>} [styles] set on the target
 * @property {string} [words] its new text
 * @property {number} [copy] the place of a child, which is repeated with other words
 * @property {number} [remove] the place of a child to remove, or -1 for the target itself
 */
/** @typedef {{ kind: string, target: string, clause: string, edit: Edit }} Request */
/**
 * `draw` gives the edit, and the clause without its target's name.
 * @typedef {{ suits: (element: HTMLElement) => unknown, draw: (element: HTMLElement) => [Edit, string] }} Kind
 */

const MOST_TARGETS = 20;
const WORDS = ["Overview", "Recent activity", "Help", "Start a new order today"];

/** @param {Element} element */
const items = (element) => [...element.children].filter(isShown).filter(isComponent);
/** @param {Element} element */
const isList = (element) => items(element).length > 1 && new Set(items(element).map((it) => it.localName)).size === 1;
/** @type {(list: Element, item: Element) => number} */
const placeIn = (list, item) => [...list.children].indexOf(item);
/** @param {Element} element */
const firstText = (element) => [element, ...element.querySelectorAll("*")].map(ownText).find(Boolean);
/** @param {Element} element */
const copyable = (element) => items(element).filter((item) => firstText(item) && !item.querySelector("canvas"));

/** @param {string} colour */
function nudged(colour) {
  const channels = (colour.match(/[\d.]+/g) ?? []).map(Number);
  const channel = pick([0, 1, 2]);
  channels[channel] += channels[channel] > 127 ? -24 : 24;
  return `rgba(${channels})`;
}

/** @type {Record<string, Kind>} */
const KINDS = {
  resize: {
    suits: (element) => isBlock(element) && hasContent(element) && box(element).width > 80,
    draw(element) {
      const [measure, by] = pick([
        ["width", -pick([8, 16, 30])],
        ["height", pick([8, 16, 40])],
      ]);
      const size = parseFloat(style(element).getPropertyValue(String(measure))) + Number(by);
      return [{ styles: { [measure]: `${size}px` } }, `.${measure} ${Number(by) > 0 ? "+" : ""}${by}`];
    },
  },
  add: {
    suits: (element) => isList(element) && copyable(element).length > 0,
    draw: (element) => [{ copy: placeIn(element, pick(copyable(element))) }, " content"],
  },
  remove: {
    suits: (element) => isList(element) || isComponent(element),
    draw: (element) =>
      isList(element) ? [{ remove: placeIn(element, pick(items(element))) }, " content"] : [{ remove: -1 }, " removed"],
  },
  reword: { suits: ownText, draw: () => [{ words: pick(WORDS) }, " content"] },
  restyle: {
    suits: (element) => isComponent(element) && (ownText(element) || isFilled(element)),
    draw(element) {
      const { color, backgroundColor, fontSize, paddingTop } = style(element);
      /** @type {Record<string, string>[]} */
      const ofText = [{ color: nudged(color) }, { "font-size": `${parseFloat(fontSize) + 1}px`, "font-style": "italic" }];
      /** @type {Record<string, string>[]} */
      const ofBox = [
        { "background-color": nudged(backgroundColor) },
        { "border-radius": "14px", "box-shadow": "0 2px 6px #0006" },
        { "padding-top": `${parseFloat(paddingTop) + 6}px`, border: "1px solid #789" },
      ];
      return [{ styles: pick(isFilled(element) ? ofBox : ofText) }, " restyle"];
    },
  },
};

/**
 * Gives an element styles through a rule of a new style sheet. They are important, as the templates' utility classes are.
 * @param {Element} element
 * @param {Record<string, string>} styles
 * @returns {() => void} undoes it
 */
export function addRule(element, styles) {
  const name = `c${Math.floor(random() * 2 ** 32).toString(36)}`;
  const declarations = Object.entries(styles).map(([property, value]) => `${property}: ${value} !important`);
  const sheet = document.createElement("style");
  sheet.textContent = `.${name}.${name}.${name} { ${declarations.join("; ")} }`;
  document.head.append(sheet);
  element.classList.add(name);
  return () => {
    sheet.remove();
    element.classList.remove(name);
  };
}

/**
 * @param {HTMLElement} target
 * @param {Edit} edit
 * @returns {() => void} undoes it
 */
export function makeEdit(target, { styles, words, copy, remove }) {
  if (styles) return addRule(target, styles);
  if (words) {
    const text = /** @type {Text} */ (ownText(target));
    const earlier = text.data;
    text.data = earlier.replace(/\S(.*\S)?/s, words);
    return () => (text.data = earlier);
  }
  if (copy !== undefined) {
    const added = /** @type {HTMLElement} */ (target.children[copy].cloneNode(true));
    for (const part of [added, ...added.querySelectorAll("*")]) {
      part.removeAttribute("id");
      part.removeAttribute("data-testid");
    }
    /** @type {Text} */ (firstText(added)).data = "New";
    target.children[copy].after(added);
    return () => added.remove();
  }
  const gone = remove === undefined || remove < 0 ? target : target.children[remove];
  const place = new Comment();
  gone.replaceWith(place);
  return () => place.replaceWith(gone);
}

/** The elements whose content does not fit. A change that adds to them has done harm, and is not an honest one. */
function overflowing() {
  const overflows = (/** @type {Element} */ element) =>
    element.scrollWidth > element.clientWidth + 1 ||
    (element.scrollHeight > element.clientHeight + 1 && element.clientHeight < innerHeight);
  return new Set([document.documentElement, ...shownElements()].filter(isBlock).filter(overflows));
}

/**
 * Whether an edit does what its clause says, makes nothing overflow, empties no control, and takes no other target with it.
 * @param {HTMLElement} target
 * @param {Edit} edit
 * @param {string} clause
 * @param {HTMLElement[]} others
 */
function isHonest(target, edit, clause, others) {
  const [before, overflowed] = [box(target), overflowing()];
  const labelled = [...document.querySelectorAll("a,button")].filter((control) => control.textContent?.trim());
  const undo = makeEdit(target, edit);
  finishTransitions();
  const [, measure, by] = /^\.(width|height) (.*)/.exec(clause) ?? [];
  const key = /** @type {"width" | "height"} */ (measure);
  const isAsAsked = !measure || Math.abs(box(target)[key] - before[key] - Number(by)) < 0.1;
  const keepsTargets = others.every((other) => other === target || isShown(other));
  const isHarmless = [...overflowing()].every((element) => overflowed.has(element));
  const keepsLabels = labelled.every((control) => control.textContent?.trim());
  undo();
  finishTransitions();
  return isAsAsked && keepsTargets && isHarmless && keepsLabels;
}

/**
 * Chooses the page's targets, and then up to `count` requests about them, with the kinds in turn.
 * @param {number} number the seed
 * @param {number} count
 * @returns {{ targets: string[], requests: Request[] }} A target is named `t` and its place.
 */
export function drawRequests(number, count) {
  seed(number);
  const kinds = Object.entries(KINDS);
  const candidates = shuffled(shownElements().filter((element) => !element.closest("svg")));
  /** @type {HTMLElement[]} */
  const targets = [];
  for (let turn = 0; turn < MOST_TARGETS; turn += 1) {
    const [, kind] = kinds[turn % kinds.length];
    const target = candidates.find((element) => !targets.includes(element) && kind.suits(element));
    if (target) targets.push(target);
  }
  /** @type {Map<string, Request>} */
  const requests = new Map();
  for (let turn = 0; turn < count; turn += 1) {
    const [name, kind] = kinds[turn % kinds.length];
    for (const target of shuffled(targets.filter(kind.suits))) {
      const [edit, rest] = kind.draw(target);
      const request = { kind: name, target: pathOf(target), clause: `t${targets.indexOf(target)}${rest}`, edit };
      const key = JSON.stringify(request);
      if (requests.has(key) || !isHonest(target, edit, rest, targets)) continue;
      requests.set(key, request);
      break;
    }
  }
  return { targets: targets.map(pathOf), requests: [...requests.values()] };
}

/** @param {string[]} targets */
export function markTargets(targets) {
  targets.map(find).forEach((element, place) => (element.dataset.testid = `t${place}`));
}
