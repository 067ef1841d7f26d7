// Walking the document and its open shadow roots. Like all scripts but main-world.js, this runs in an
// isolated world, where the page can neither see it nor replace the built-ins that it uses.
/* exported allElements, allRoots, closedRoots, describe, isShown, normalize, parentOrHost, select, shadowRootOf, wipeTab */

/** @type {WeakMap<Element, ShadowRoot>} the closed shadow roots that the browser has shown us, by their hosts */
const closedRoots = new WeakMap();

/** @param {Element} element */
function shadowRootOf(element) {
  return element.shadowRoot ?? closedRoots.get(element);
}

/**
 * @param {Document | ShadowRoot | Element} [root]
 * @param {Element[]} [found]
 * @param {boolean} [throughClosedRoots]
 * @returns {Element[]}
 */
function allElements(root = document, found = [], throughClosedRoots = false) {
  for (const element of root.querySelectorAll("*")) {
    found.push(element);
    const shadow = throughClosedRoots ? shadowRootOf(element) : element.shadowRoot;
    if (shadow) allElements(shadow, found, throughClosedRoots);
  }
  return found;
}

/**
 * @param {Element[]} elements
 * @returns {(Document | ShadowRoot)[]}
 */
function allRoots(elements) {
  return [document, ...elements.flatMap((element) => shadowRootOf(element) ?? [])];
}

/**
 * @param {Element} element
 * @returns {Element | null}
 */
function parentOrHost(element) {
  return element.parentNode instanceof ShadowRoot ? element.parentNode.host : element.parentElement;
}

/** @param {string} text */
function normalize(text) {
  return text.replace(/[\u200b\u00ad]/g, "").trim().replace(/\s+/g, " ");
}

/** @param {Element} element */
function isShown(element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
}

/**
 * A short selector, for messages.
 * @param {Element} element
 */
function describe(element) {
  const id = element.getAttribute("id");
  const classes = [...element.classList].slice(0, 2).map((name) => `.${CSS.escape(name)}`);
  return element.localName + (id ? `#${CSS.escape(id)}` : classes.join(""));
}

/**
 * The matches of a CSS selector, whose combinators also step from a host into its shadow root.
 * Throws if the selector is not valid.
 * @param {string} selector
 * @param {Element[]} [elements]
 * @returns {Element[]}
 */
function select(selector, elements = allElements()) {
  const plain = [...document.querySelectorAll(selector)];
  if (!elements.some((element) => element.shadowRoot)) return plain;
  const chains = splitSelector(selector);
  return elements.filter((element) => chains.some((chain) => matchesChain(element, chain, chain.length - 1)));
}

/** @typedef {{combinator: string, compound: string}} Link */

/**
 * Cuts a valid selector list at its top-level commas and combinators.
 * @param {string} selector
 * @returns {Link[][]}
 */
function splitSelector(selector) {
  const tokens = /\\[0-9a-f]{1,6}\s?|\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\s*[,>+~]\s*|\s+|./gis;
  let link = { combinator: "", compound: "" };
  const chains = [[link]];
  let depth = 0;
  for (const [token] of selector.trim().matchAll(tokens)) {
    if (token === "(" || token === "[") depth += 1;
    if (token === ")" || token === "]") depth -= 1;
    if (depth > 0 || !/^[\s,>+~]/.test(token)) {
      link.compound += token;
      continue;
    }
    link = { combinator: token.trim(), compound: "" };
    if (link.combinator === ",") chains.push([link]);
    else chains[chains.length - 1].push(link);
  }
  return chains;
}

/**
 * @param {Element} element
 * @param {Link[]} chain
 * @param {number} last
 * @returns {boolean}
 */
function matchesChain(element, chain, last) {
  const { combinator, compound } = chain[last];
  if (!element.matches(compound)) return false;
  if (last === 0) return true;
  /** @type {(from: Element) => Element | null} */
  const step = combinator === "+" || combinator === "~" ? (from) => from.previousElementSibling : parentOrHost;
  for (let other = step(element); other; other = step(other)) {
    if (matchesChain(other, chain, last - 1)) return true;
    if (combinator === ">" || combinator === "+") break;
  }
  return false;
}

/** Clears what a tab hands on from one page to the next. */
function wipeTab() {
  window.name = "";
  sessionStorage.clear();
  localStorage.clear();
}
