// Finding the targets and measuring them. The results have the shape of the engine's `Reading`.
/* exported countRendered, locate, markedElements, read, scrollScenario */

/**
 * @typedef {{kind: "id", value: string} | {kind: "data-attribute", attribute: string, value: string}
 *   | {kind: "semantic-element", tag: string} | {kind: "css", selector: string}
 *   | {kind: "role", role: string, name?: string} | {kind: "text", text: string}} Locator
 * @typedef {{locatorIndex: number, locatorKind: string, status: string, matchCount?: number}} Attempt
 */

/** @type {{name: string, attempts: Attempt[], element?: Element}[]} */
let located = [];

/**
 * Resolves the targets, for all later readings of this document.
 * @param {{name: string, locators: Locator[]}[]} targets
 */
function locate(targets) {
  const elements = allElements();
  located = targets.map(({ name, locators }) => {
    /** @type {Attempt[]} */
    const attempts = [];
    for (const [locatorIndex, locator] of locators.entries()) {
      const attempt = { locatorIndex, locatorKind: locator.kind };
      let found;
      try {
        found = matchesOf(locator, elements);
      } catch {
        return { name, attempts: [...attempts, { ...attempt, status: "unavailable" }] };
      }
      attempts.push({ ...attempt, status: ["not-found", "matched"][found.length] ?? "ambiguous", matchCount: found.length });
      if (found.length > 0) return { name, attempts, element: found.length === 1 ? found[0] : undefined };
    }
    return { name, attempts };
  });
}

/**
 * @param {Locator} locator
 * @param {Element[]} elements
 * @returns {Element[]}
 */
function matchesOf(locator, elements) {
  switch (locator.kind) {
    case "id":
      return elements.filter((element) => element.getAttribute("id") === locator.value);
    case "data-attribute":
      return elements.filter((element) => element.getAttribute(locator.attribute) === locator.value);
    case "semantic-element":
      return elements.filter((element) => element.localName === locator.tag);
    case "css":
      return select(locator.selector, elements);
    case "role":
      return elements.filter((element) => {
        const semantics = semanticsOf(element, locator.role.toLowerCase());
        return semantics && (locator.name === undefined || normalize(locator.name) === (semantics.name ?? ""));
      });
    case "text":
      return innermostHolders(normalize(locator.text), elements);
  }
}

/**
 * @param {string} wanted
 * @param {Element[]} elements
 */
function innermostHolders(wanted, elements) {
  /** @param {Node} node */
  const silent = (node) => node instanceof Element && node.matches("script,noscript,style,head,head *");
  /** @type {Map<Node, string>} */
  const known = new Map();
  /** @type {(node: Node | null) => string} */
  const textOf = (node) => {
    if (node instanceof Text) return node.data;
    if (!node || silent(node)) return "";
    if (node instanceof HTMLInputElement && /^(submit|button|reset)$/.test(node.type)) return node.value;
    const text = known.get(node) ?? [...node.childNodes, node instanceof Element ? node.shadowRoot : null].map(textOf).join("");
    known.set(node, text);
    return text;
  };
  /** @param {Node | null} node */
  const holds = (node) => node !== null && !silent(node) && normalize(textOf(node)) === wanted;
  return elements.filter((element) => holds(element) && ![...element.children, element.shadowRoot].some(holds));
}

/** @param {Element} element */
function metricsOf(element) {
  const { scrollWidth, scrollHeight, clientWidth, clientHeight, scrollTop, scrollLeft } = element;
  return { scrollWidth, scrollHeight, clientWidth, clientHeight, scrollTop, scrollLeft };
}

/** @param {Element} element */
function styleOf(element) {
  const { display, position, overflowX, overflowY } = getComputedStyle(element);
  return { display, position, overflowX, overflowY };
}

/**
 * An element's role and name. A name that may be made of masked text is left out.
 * @param {Element} element
 * @param {Set<Element>} masked
 */
function storedSemantics(element, masked) {
  const semantics = semanticsOf(element);
  if (!semantics?.name || masked.size === 0) return semantics;
  const { labels, ariaLabelledByElements } = /** @type {HTMLInputElement} */ (element);
  const sources = [element, ...(labels ?? []), ...(ariaLabelledByElements ?? [])];
  const isMasked = sources.some((source) => masked.has(source) || allElements(source).some((inner) => masked.has(inner)));
  return isMasked ? { ...semantics, name: "[masked]" } : semantics;
}

/**
 * The page and the located targets, now.
 * @param {string[]} masks
 */
function read(masks) {
  const masked = masks.length > 0 ? underMasks(masks, allElements()) : new Set();
  const root = document.documentElement;
  const scroller = document.scrollingElement ?? root;
  /** @param {Element} element */
  const measure = (element) => ({
    tag: element.localName.toLowerCase(),
    rect: element.getBoundingClientRect().toJSON(),
    style: styleOf(element),
    visibility: getComputedStyle(element).visibility,
    metrics: metricsOf(element),
    semantics: storedSemantics(element, masked),
    state: stateOf(element),
    inside: located.flatMap((other, index) => (other.element !== element && other.element?.contains(element) ? index : [])),
  });
  return {
    page: {
      url: location.href,
      title: document.title,
      devicePixelRatio,
      scrollX,
      scrollY,
      documentElement: metricsOf(root),
      scrollingBody: scroller === root ? undefined : metricsOf(scroller),
      rootStyle: styleOf(scroller),
      body: document.body ? metricsOf(document.body) : undefined,
    },
    targets: located.map(({ attempts, element }) => ({ attempts, element: element && measure(element) })),
  };
}

/** @param {{target?: string, deltaX: number, deltaY: number}} action */
function scrollScenario({ target, deltaX, deltaY }) {
  const scroller = target ? located.find(({ name }) => name.toLowerCase() === target.toLowerCase())?.element : window;
  scroller?.scrollBy({ left: deltaX, top: deltaY, behavior: "instant" });
}

/**
 * The masked elements, and then each target's element, as one list each.
 * @param {string[]} masks
 */
function markedElements(masks) {
  return [maskedElements(masks), ...located.map(({ element }) => (element ? [element] : []))];
}

/** Lets a page that is far too large be refused before its snapshot is taken. */
function countRendered() {
  return allElements().filter((element) => element.checkVisibility()).length;
}
