// Custom properties that a `style` attribute gives in pixels. That is how a script hands a measure to a style sheet.
/* exported inlineVariables, propertiesUsing */

/** @param {(Element & Partial<ElementCSSInlineStyle>)[]} elements */
function inlineVariables(elements) {
  /** @type {Set<string>} */
  const names = new Set();
  for (const element of elements) {
    if (!element.style || !element.getAttribute("style")?.includes("--")) continue;
    for (const name of element.style) {
      if (name.startsWith("--") && element.style.getPropertyValue(name).includes("px")) names.add(name);
    }
  }
  return names;
}

/**
 * @param {Set<string>} variables
 * @param {CSSStyleDeclaration[]} styles
 */
function propertiesUsing(variables, styles) {
  /** @param {string} text */
  const usesOne = (text) => (text.match(/(?<=var\(\s*)--[\w-]+/g) ?? []).some((name) => variables.has(name));
  const using = variables.size > 0 ? styles.filter((style) => usesOne(style.cssText)) : [];
  // A longhand has no value of its own if its shorthand holds a variable.
  const names = using.flatMap((style) => [...style].filter((name) => usesOne(style.getPropertyValue(name) || style.cssText)));
  return [...new Set(names)].filter((name) => !name.startsWith("--"));
}
