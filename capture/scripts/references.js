// What the `url(#id)` and `href="#id"` of a document point to. Libraries make such ids up anew on each load.
/* exported describeReferences, svgDigest */

/**
 * @typedef {object} Reference
 * @property {string} digest of its shapes
 * @property {string} colours those of its stops, if it is a gradient
 */

/**
 * @param {Element[]} elements
 * @param {OwnStyle[]} styles
 * @returns {Record<string, Reference>} by `#id`
 */
function describeReferences(elements, styles) {
  const drawn = elements.filter((element) => element instanceof SVGElement);
  const byId = new Map(drawn.filter(({ id }) => id).reverse().map((element) => [`#${element.id}`, element]));
  if (byId.size === 0) return {};
  const inStyles = styles.flatMap(({ values }) => Object.values(values)).flatMap((value) => value.match(/(?<=url\(")#[^"]+/g) ?? []);
  const ofUses = drawn.flatMap((element) => (element instanceof SVGUseElement ? element.href.baseVal : []));
  /** @type {Record<string, Reference>} */
  const references = {};
  for (const id of new Set([...inStyles, ...ofUses])) {
    const element = byId.get(id);
    if (!element) continue;
    // Colours are compared as styles, so that a clause can replace them.
    const markup = markupOf([element, ...element.querySelectorAll("*")], /^(?:id|class|data-|aria-|style$|fill$|stroke$|stop-color)/);
    const stops = element instanceof SVGGradientElement ? [...element.querySelectorAll("stop")] : [];
    references[id] = {
      digest: digestOf(new TextEncoder().encode(markup + element.textContent.trim())),
      colours: stops.map((stop) => getComputedStyle(stop).stopColor).join(" "),
    };
  }
  return references;
}

/**
 * Of its shapes and words, without its ids and classes.
 * @param {SVGSVGElement} svg
 */
function svgDigest(svg) {
  const markup = markupOf(svg.querySelectorAll("*"), /^(?:id|class|data-|aria-)/);
  return digestOf(new TextEncoder().encode(`${svg.getAttribute("viewBox")} ${svg.textContent}${markup}`));
}

/**
 * @param {Iterable<Element>} elements
 * @param {RegExp} leftOut the names of attributes
 */
function markupOf(elements, leftOut) {
  let markup = "";
  for (const element of elements) {
    markup += ` ${element.localName}`;
    for (const { name, value } of element.attributes) {
      const isReference = name.endsWith("href") && value.startsWith("#");
      if (!leftOut.test(name)) markup += ` ${name}=${isReference ? "#" : value.replace(/url\(.*?#.*?\)/g, "#")}`;
    }
  }
  return markup;
}
