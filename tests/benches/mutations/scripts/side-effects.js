// Side effects: any CSS property that the browser knows, with any value of a broad pool that it accepts.
//
// Most such draws change no pixel. The benchmark keeps those that move a box, or that change a picture of the viewport.

import { box, find, finishTransitions, hasContent, isFilled, ownText, pathOf } from "./page.js";
import { pick, random, seed, shownElements, shuffled, style } from "./page.js";
import { addRule } from "./requests.js";

/** @typedef {{ element: string, property: string, value: string, inline: boolean }} SideEffect */

/** So many elements get a property at once, and one picture then tells whether it shows on any. */
const GROUP = 32;

const VALUES = [
  ...`0 1 2 3 -1 0.5 1.2 700 2px 7px -6px 18px 40px 90px 0.4em 2em 15% 60% 140% 9deg 1fr #c2185b #2e7d32 #ffb30080
  absolute all-small-caps anywhere auto balance baseline block bold border-box both bottom break-all break-word capitalize
  center circle clip collapse column column-reverse condensed contain content-box cover dashed decimal difference
  disc dot dotted double ellipsis end evenodd fill fit-content fixed flex flow-root grid hidden inline inline-block inset
  inside isolate italic justify keep-all large left line-through lowercase max-content middle min-content monospace
  multiply no-repeat none normal nowrap oblique outside overline padding-box paint pixelated pre pre-line relative repeat
  right round row row-reverse rtl scale-down scroll separate serif size small-caps solid space-between square start
  sticky stretch sub super table tabular-nums text top under underline uppercase vertical-rl visible wavy wrap
  wrap-reverse`.split(/\s+/),
  ...["1fr 2fr", "span 2", "3 / 1", "6px 9px", '"x"', '"smcp"', "2px 3px 4px #c2185b", "rect(0px, 40px, 20px, 0px)"],
  ...["blur(2px)", "grayscale(1)", "inset(10%)", "circle(40%)", "rotate(4deg)", "scale(0.9)", "translate(9px, 5px)"],
  ...["linear-gradient(#c2185b, #fff0)", 'path("M0 0L30 20")', "below", "trim-both", "dark", "stable"],
];

/** @param {number} number the seed */
export function allProperties(number) {
  seed(number);
  return shuffled([...style(document.body)].filter((name) => !name.startsWith("--")));
}

/** @type {HTMLElement[]} */
let inView = [];

/** Scrolls to some part of the page. Side effects are then drawn for the elements that are there. */
export function scrollSomewhere() {
  const elements = shownElements().filter((element) => hasContent(element) || element.matches("input,canvas"));
  pick(elements).scrollIntoView({ block: "center", behavior: "instant" });
  inView = elements.filter((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  });
}

/**
 * Draws values of a property for some elements.
 * @param {string} property
 * @returns {{all: SideEffect[], moving: SideEffect[]}} and those of them that move a box, which need no picture
 */
export function drawGroup(property) {
  show([]);
  const values = VALUES.filter((value) => CSS.supports(property, value));
  const chosen = values.length > 0 ? shuffled(inView).slice(0, GROUP) : [];
  const all = chosen.map((element) => ({ element: pathOf(element), property, value: pick(values), inline: random() < 0.3 }));
  return { all, moving: all.filter(movesABox) };
}

/** @param {SideEffect} effect */
function movesABox(effect) {
  const element = find(effect.element);
  const painted = [element, ...element.children, element.nextElementSibling].filter((it) => it && (ownText(it) || isFilled(it)));
  const boxes = () => JSON.stringify(painted.map((it) => it && box(it)));
  const before = boxes();
  const undo = cause(element, { ...effect, inline: true });
  finishTransitions();
  const hasMoved = boxes() !== before;
  undo();
  finishTransitions();
  return hasMoved;
}

/**
 * @param {HTMLElement} element
 * @param {SideEffect} effect
 * @returns {() => void} undoes it
 */
export function cause(element, { property, value, inline }) {
  if (!inline) return addRule(element, { [property]: value });
  const earlier = element.style.cssText;
  element.style.setProperty(property, value, "important");
  return () => (element.style.cssText = earlier);
}

/** @type {(() => void)[]} */
let shown = [];

/** @param {SideEffect[]} effects in place of those that are shown */
export function show(effects) {
  for (const undo of shown) undo();
  shown = effects.map((effect) => cause(find(effect.element), effect));
  finishTransitions();
}

/**
 * The names that are right for a side effect: its property, the physical twin of a logical one, and their shorthands.
 * @param {SideEffect} effect
 */
export function namesOf({ property, value }) {
  const probe = document.createElement("div");
  probe.style.cssText = "display: none; border: 1px ridge #010203";
  document.body.append(probe);
  const values = () => [...style(probe)].map((name) => style(probe).getPropertyValue(name));
  const before = values();
  probe.style.setProperty(property, value);
  const after = values();
  const isLogical = /inline|block|start|end/.test(property);
  const twins = [property, ...[...style(probe)].filter((_, at) => isLogical && before[at] !== after[at])];
  probe.remove();

  const names = [];
  probe.style.cssText = `${property}: inherit`;
  twins.push(...probe.style);
  for (const key in probe.style) {
    const name = key.replace(/[A-Z]/g, "-$&").toLowerCase().replace(/^webkit/, "-webkit");
    probe.style.cssText = `${name}: inherit`;
    if ([...probe.style].some((longhand) => twins.includes(longhand))) names.push(name);
  }
  return names;
}
