// Each element's own style: the values of the properties that the page sets on it, before layout resolves them.
/* exported declaredValue, OwnStyles */

/**
 * @typedef {object} OwnStyle
 * @property {Record<string, string>} values by property, or by `[attribute]`
 * @property {string[]} inline the sizes and places that its `style` attribute gives in pixels, as a script does
 * @property {Record<string, string>} byFont what is declared for those that are in a unit of the font
 * @property {string[]} byVariable those that use a variable which a `style` attribute gives in pixels
 * @property {Record<string, Record<string, string>>} pseudos the values of its pseudo-elements
 */

/** Attributes by which the browser itself lays out or paints an element. */
const PRESENTATIONAL = new Set(
  `align background bgcolor border cellpadding cellspacing color cols colspan dir disabled face height hspace nowrap
  preserveAspectRatio reversed rows rowspan size span start valign viewBox vspace width wrap`.split(/\s+/),
);
/** Attributes that decide which of the browser's own rules apply. */
const SELECTS_DEFAULTS = new Set(["type", "lang", "open", "multiple", "readonly", "popover"]);
/** A shape's place and outline are compared as its box and its content. */
const SHAPE_GEOMETRY = /^(?:d|[cr]?[xy]|r|width|height|transform|offset)$/;
const SIZES = ["width", "height", "max-width", "max-height", "min-width", "min-height"];
const PLACES = ["top", "right", "bottom", "left", "transform", "translate"];
const RESOLVED_BY_LAYOUT =
  /^(?:width|height|(?:inline|block)-size|top|right|bottom|left|(?:inset|margin|padding|transform|perspective|grid-template).*)$/;

/** The elements that can show each of the pseudo-elements which a rule may name for all. */
const PSEUDO_OWNERS = [
  { pseudo: /^::(?:selection|highlight|target-text|spelling|grammar|search-text|view-transition|-webkit-scrollbar)/, owners: ":not(*)" },
  { pseudo: /placeholder/, owners: "[placeholder]" },
  { pseudo: /^::backdrop/, owners: ":modal,:popover-open" },
  { pseudo: /file-selector-button|file-upload-button/, owners: "input[type=file i]" },
  { pseudo: /^::-webkit-/, owners: "input,select,textarea,progress,meter,video,audio,summary" },
];

class OwnStyles {
  /** @type {OwnStyle[]} */
  styles = [];
  /** @type {Map<string, number>} elements with the same key are sure to have the same style */
  byKey = new Map();
  /** @type {Map<Element, string[]>} the properties that an element's animations set */
  animated = new Map();

  /**
   * @param {Element[]} elements
   * @param {string[]} foreignSheets
   */
  constructor(elements, foreignSheets) {
    this.matches = matchRules(elements, foreignSheets);
    this.inlineVariables = inlineVariables(elements);
    this.fontUnits = new FontUnits(this.matches.values());
    for (const { effect } of allRoots(elements).flatMap((root) => root.getAnimations())) {
      if (!(effect instanceof KeyframeEffect) || !effect.target) continue;
      const keys = effect.getKeyframes().flatMap(Object.keys).filter((key) => key !== "offset");
      const names = keys.map((key) => key.replace(/[A-Z]/g, "-$&").toLowerCase()).filter(isProperty);
      this.animated.set(effect.target, [...(this.animated.get(effect.target) ?? []), ...(effect.pseudoElement ? [] : names)]);
    }
  }

  /**
   * The index of an element's style. Reading values is slow, so elements that cannot differ share one reading.
   * @param {Element} element
   * @param {number} parentStyle
   */
  indexOf(element, parentStyle) {
    const matches = this.matches.get(element) ?? [];
    const isShareable = !this.animated.has(element) && matches.every((match) => match.exact);
    const key = isShareable ? `${parentStyle} ${matches.map((match) => match.id)} ${stylingMarkup(element)}` : "";
    let index = this.byKey.get(key);
    if (index === undefined) {
      index = this.styles.push(this.read(element, matches)) - 1;
      if (isShareable) this.byKey.set(key, index);
    }
    return index;
  }

  /**
   * @param {Element} element
   * @param {Match[]} matches
   * @returns {OwnStyle}
   */
  read(element, matches) {
    const inlineStyle = /** @type {Element & Partial<ElementCSSInlineStyle>} */ (element).style;
    const names = new Set([...(inlineStyle ?? []), ...(this.animated.get(element) ?? [])]);
    const { "": own = [], ...byPseudo } = Object.groupBy(matches, (match) => match.pseudo);
    for (const name of own.flatMap((match) => match.properties)) names.add(name);
    if (names.delete("all")) for (const name of getComputedStyle(element)) names.add(name);

    /** @type {Record<string, string>} */
    const values = {};
    const isShape = element instanceof SVGElement && element.ownerSVGElement !== null;
    for (const { name, value } of element.attributes) {
      if (isShape && SHAPE_GEOMETRY.test(name)) continue;
      if (PRESENTATIONAL.has(name)) values[`[${name}]`] = value;
      else if (element instanceof SVGElement && isProperty(name)) names.add(name);
    }
    const computed = element.computedStyleMap();
    for (const name of names) {
      if (!name.startsWith("--")) values[name] = computed.getAll(name).join(", ");
    }

    /** @type {OwnStyle["pseudos"]} */
    const pseudos = {};
    for (const [pseudo, rules = []] of Object.entries(byPseudo)) {
      if (showsPseudo(element, pseudo)) pseudos[pseudo] = readPseudo(element, pseudo, rules);
    }
    const inline = SIZES.filter((name) => /^[\d.]+px$/.test(inlineStyle?.getPropertyValue(name) ?? ""));
    inline.push(...PLACES.filter((name) => inlineStyle?.getPropertyValue(name).includes("px")));
    const byVariable = propertiesUsing(this.inlineVariables, [...own.map((match) => match.style), ...(inlineStyle ? [inlineStyle] : [])]);
    return { values, inline, byFont: this.fontUnits.declaredOn(element, own), byVariable, pseudos };
  }
}

/** @param {string} name */
function isProperty(name) {
  return !name.startsWith("--") && CSS.supports(name, "inherit");
}

/**
 * All of an element's markup that can style it other than through the page's rules.
 * @param {Element} element
 */
function stylingMarkup(element) {
  let markup = element.localName;
  for (const name of element.getAttributeNames()) {
    if (name === "href") {
      markup += " href";
    } else if (name === "style" || PRESENTATIONAL.has(name) || SELECTS_DEFAULTS.has(name) || isPaintAttribute(element, name)) {
      markup += ` ${name}=${element.getAttribute(name)}`;
    }
  }
  return markup;
}

/**
 * @param {Element} element
 * @param {string} name
 */
function isPaintAttribute(element, name) {
  return element instanceof SVGElement && name !== "class" && name !== "id" && !SHAPE_GEOMETRY.test(name);
}

/**
 * @param {Element} element
 * @param {string} pseudo
 */
function showsPseudo(element, pseudo) {
  if (pseudo === "::before" || pseudo === "::after") return getComputedStyle(element, pseudo).content !== "none";
  if (pseudo === "::marker") return getComputedStyle(element).display.includes("list-item");
  return element.matches(PSEUDO_OWNERS.find((kind) => kind.pseudo.test(pseudo))?.owners ?? "*");
}

/**
 * The browser gives a pseudo-element's values only as layout resolved them, and those of its own parts not at all.
 * Where that will not do, the value is what the rules declare.
 * @param {Element} element
 * @param {string} pseudo
 * @param {Match[]} matches
 */
function readPseudo(element, pseudo, matches) {
  const isReadable = /^::(?:before|after|marker|placeholder|backdrop|first-letter|first-line|file-selector-button)$/.test(pseudo);
  const resolved = getComputedStyle(element, isReadable ? pseudo : null);
  /** @type {Record<string, string>} */
  const values = {};
  for (const name of new Set(matches.flatMap((match) => match.properties))) {
    const setting = matches.filter((match) => match.properties.includes(name));
    const declared = declaredValue(name, setting.map((match) => match.style), resolved);
    const isRelative = FONT_UNIT.test(declared) || (RESOLVED_BY_LAYOUT.test(name) && /%|auto|-content|\dfr|stretch/.test(declared));
    values[name] = isReadable && !isRelative ? resolved.getPropertyValue(name) : declared;
  }
  return values;
}

/**
 * All that some rules say of a property, with the value of each variable in it.
 * @param {string} name
 * @param {CSSStyleDeclaration[]} styles
 * @param {CSSStyleDeclaration} resolved
 */
function declaredValue(name, styles, resolved) {
  // A longhand has no value of its own if its shorthand holds a variable.
  const text = styles.map((style) => style.getPropertyValue(name) || style.cssText).join(", ");
  return text.replace(/var\((--[\w-]+)/g, (all, variable) => `${all}=${resolved.getPropertyValue(variable)}`);
}
