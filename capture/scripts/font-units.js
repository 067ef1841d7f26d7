// Lengths in units of a font, such as `60ch`. What they come to in pixels depends on the machine's fonts.
/* exported FONT_UNIT, FontUnits */

const FONT_UNIT = /\dr?(?:ch|ex|cap|ic|lh)\b/i;

class FontUnits {
  /** @type {Set<string>} the custom properties that hold such a length anywhere on the page */
  variables = new Set();
  /** @type {Map<Match, boolean>} */
  usedByMatch = new Map();

  /** @param {Iterable<Match[]>} matchesByElement */
  constructor(matchesByElement) {
    /** @type {Set<string>} */
    const texts = new Set();
    for (const matches of matchesByElement) for (const { text } of matches) texts.add(text);
    if (![...texts].some((text) => FONT_UNIT.test(text))) return;
    const declarations = [...texts].flatMap((text) => [...text.matchAll(/(?:^|\s)(--[\w-]+):([^;]*)/g)]);
    for (let known = -1; known < this.variables.size; ) {
      known = this.variables.size;
      for (const [, name, value] of declarations) if (this.areIn(value)) this.variables.add(name);
    }
  }

  /** @param {string} text */
  areIn(text) {
    if (FONT_UNIT.test(text)) return true;
    return this.variables.size > 0 && (text.match(/(?<=var\(\s*)--[\w-]+/g) ?? []).some((name) => this.variables.has(name));
  }

  /**
   * All that is declared for each of an element's properties which may be in such a unit.
   * @param {Element & Partial<ElementCSSInlineStyle>} element
   * @param {Match[]} matches
   */
  declaredOn(element, matches) {
    for (const match of matches) {
      if (!this.usedByMatch.has(match)) this.usedByMatch.set(match, this.areIn(match.text));
    }
    /** @type {Record<string, string>} */
    const declared = {};
    const inline = element.style?.length ? [element.style] : [];
    const using = [...matches.filter((match) => this.usedByMatch.get(match)).map((match) => match.style), ...inline];
    for (const style of using) {
      for (const name of style) {
        if (name.startsWith("--") || !this.areIn(style.getPropertyValue(name) || style.cssText)) continue;
        const setting = [...matches.map((match) => match.style), ...inline].filter((other) => [...other].includes(name));
        declared[name] = declaredValue(name, setting, getComputedStyle(element));
      }
    }
    return declared;
  }
}
