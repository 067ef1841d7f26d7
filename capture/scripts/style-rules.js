// Which of the page's style rules apply to which elements.
//
// A rule that might apply is taken to: naming a property too many costs one more look at the element, but missing
// one would hide an edit.
/* exported matchRules */

/**
 * @typedef {object} Match a rule, as it applies to some elements
 * @property {number} id
 * @property {CSSStyleDeclaration} style
 * @property {string} text its declarations
 * @property {string[]} properties the longhands that it sets
 * @property {string} pseudo the pseudo-element that it styles, such as `::before`, or nothing
 * @property {boolean} exact whether elements that match the same exact rules are sure to get the same values
 */

/**
 * @typedef {object} Context where a rule stands
 * @property {Document | ShadowRoot} root
 * @property {string} parent what `&` stands for, or nothing
 * @property {boolean} exact
 */

/** Values that depend on an element's container, attributes or place. */
const VARIES_BY_ELEMENT = /\dcq[a-z]|attr\(|sibling-|anchor|random\(/;
const PSEUDO_ELEMENT = /(?<!\\)(?:::[\w-]+|:(?:before|after|first-line|first-letter)\b).*$/;

/**
 * @param {Element[]} elements all that the document has
 * @param {string[]} foreignSheets the text of each style sheet from another origin, whose rules a script may not read
 * @returns {Map<Element, Match[]>}
 */
function matchRules(elements, foreignSheets) {
  const matcher = new RuleMatcher(elements, foreignSheets);
  for (const root of allRoots(elements)) {
    for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) {
      matcher.readSheet(sheet, { root, parent: "", exact: true });
    }
  }
  return matcher.matches;
}

class RuleMatcher {
  /** @type {Map<Element, Match[]>} */
  matches = new Map();
  /** @type {Set<string>} */
  classes = new Set();
  /** @type {Set<Document | ShadowRoot>} */
  rootsWithForeignRules = new Set();
  count = 0;

  /**
   * @param {Element[]} elements
   * @param {string[]} foreignSheets
   */
  constructor(elements, foreignSheets) {
    this.foreignSheets = foreignSheets;
    for (const element of elements) {
      for (const name of element.classList) this.classes.add(name.toLowerCase());
    }
  }

  /**
   * @param {CSSStyleSheet} sheet
   * @param {Context} context
   */
  readSheet(sheet, context) {
    if (sheet.disabled || !matchMedia(sheet.media.mediaText).matches) return;
    let rules;
    try {
      rules = sheet.cssRules;
    } catch {
      return this.readForeignSheets(context);
    }
    this.readRules(rules, context);
  }

  /**
   * Such a sheet may import the others, so a root that has one gets them all.
   * @param {Context} context
   */
  readForeignSheets(context) {
    if (this.rootsWithForeignRules.has(context.root)) return;
    this.rootsWithForeignRules.add(context.root);
    for (const text of this.foreignSheets) {
      const copy = new CSSStyleSheet();
      copy.replaceSync(text);
      this.readRules(copy.cssRules, context);
    }
  }

  /**
   * @param {CSSRuleList} rules
   * @param {Context} context
   */
  readRules(rules, context) {
    for (const rule of rules) {
      if (rule instanceof CSSStyleRule) {
        const selector = withinParent(rule.selectorText, context.parent);
        if (this.mightMatch(selector)) this.apply(selector, rule.style, context);
        if (rule.cssRules.length > 0) this.readRules(rule.cssRules, { ...context, parent: selector });
      } else if (rule instanceof CSSNestedDeclarations) {
        this.apply(context.parent, rule.style, context);
      } else if (rule instanceof CSSImportRule) {
        if (rule.styleSheet) this.readSheet(rule.styleSheet, context);
      } else if (rule instanceof CSSMediaRule) {
        if (matchMedia(rule.conditionText).matches) this.readRules(rule.cssRules, context);
      } else if (rule instanceof CSSSupportsRule) {
        if (CSS.supports(rule.conditionText)) this.readRules(rule.cssRules, context);
      } else if (rule instanceof CSSScopeRule) {
        const parent = withinParent(rule.start ?? "*", context.parent);
        this.readRules(rule.cssRules, { ...context, parent, exact: false });
      } else if (rule instanceof CSSGroupingRule && !(rule instanceof CSSStartingStyleRule)) {
        this.readRules(rule.cssRules, { ...context, exact: context.exact && rule instanceof CSSLayerBlockRule });
      }
    }
  }

  /**
   * Most rules of a framework are about classes that the page does not use, and need no search.
   * @param {string} selector
   */
  mightMatch(selector) {
    const classesOutsideBrackets = selector.replace(/\([^()]*\)|\[[^[\]]*\]/g, "");
    if (/[()[\]\\"\u0080-\uffff]/.test(classesOutsideBrackets)) return true;
    return classesOutsideBrackets.split(",").some((one) => {
      const names = one.toLowerCase().match(/(?<=\.)[\w-]+/g) ?? [];
      return names.every((name) => this.classes.has(name));
    });
  }

  /**
   * @param {string} selector
   * @param {CSSStyleDeclaration} style
   * @param {Context} context
   */
  apply(selector, style, context) {
    const isPlain = !PSEUDO_ELEMENT.test(selector) && !selector.includes(":host");
    for (const one of isPlain ? [selector] : splitSelector(selector).map(joinChain)) {
      const { elements, pseudo, exact } = subjectsOf(one, context.root, isPlain);
      if (elements.length === 0) continue;
      const properties = [...style].filter((name) => !name.startsWith("--"));
      const text = style.cssText;
      const isExact = exact && context.exact && !VARIES_BY_ELEMENT.test(text);
      const match = { id: this.count++, style, text, properties, pseudo, exact: isExact };
      for (const element of elements) {
        const known = this.matches.get(element);
        if (known) known.push(match);
        else this.matches.set(element, [match]);
      }
    }
  }
}

/**
 * A nested or scoped selector as one that stands alone.
 * @param {string} selector
 * @param {string} parent
 */
function withinParent(selector, parent) {
  if (!parent) return selector;
  const reference = /(?<!\\)(?:&|:scope\b)/g;
  const absolute = splitSelector(selector).map(joinChain).map((one) => (one.match(reference) ? one : `& ${one}`));
  return absolute.join(", ").replace(reference, () => `:is(${parent})`);
}

/** @param {Link[]} chain */
function joinChain(chain) {
  return chain.map(({ combinator, compound }) => `${combinator} ${compound}`).join(" ").trim();
}

/**
 * The elements that a selector styles, or whose pseudo-element it styles.
 * @param {string} selector
 * @param {Document | ShadowRoot} root
 * @param {boolean} isPlain
 * @returns {{elements: Element[], pseudo: string, exact: boolean}}
 */
function subjectsOf(selector, root, isPlain) {
  const [pseudo = ""] = isPlain ? [] : (selector.match(PSEUDO_ELEMENT) ?? []);
  const owner = selector.slice(0, selector.length - pseudo.length).replace(/(^|[\s>+~])$/, "$1*");
  const [, across, argument, inner = ""] = pseudo.match(/^::(slotted|part)\((.*?)\)(::.*)?(?::[^:]*)*$/) ?? [];
  try {
    /** @type {Element[]} */
    const owners = [...root.querySelectorAll(owner)];
    const isAboutHost = root instanceof ShadowRoot && /^:host[^\s>+~(]*(\(.*\))?$/.test(owner);
    if (isAboutHost) owners.push(root.host);
    if (!across) return { elements: owners, pseudo, exact: !isAboutHost };
    const reached = owners.flatMap((element) => (across === "part" ? partsOf(element) : slottedIn(element, argument)));
    return { elements: reached, pseudo: inner, exact: false };
  } catch {
    // The selector is valid in its sheet and not alone, as one with a namespace is.
    return { elements: [...root.querySelectorAll("*")], pseudo: "", exact: false };
  }
}

/** @param {Element} host */
function partsOf(host) {
  const root = shadowRootOf(host);
  return root ? allElements(root, [], true).filter((element) => element.part.length > 0) : [];
}

/**
 * @param {Element} slot
 * @param {string} selector
 */
function slottedIn(slot, selector) {
  const assigned = slot instanceof HTMLSlotElement ? slot.assignedElements({ flatten: true }) : [];
  return assigned.filter((element) => element.matches(selector));
}
