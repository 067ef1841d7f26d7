// Roles, names and states. The observation format fixes some roles differently from Chromium's
// accessibility tree, so only the name is taken from the browser.
/* exported semanticsOf, stateOf */

const ARIA_ROLES = new Set(
  `alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox
  complementary contentinfo definition deletion dialog directory document emphasis feed figure form generic grid
  gridcell group heading img insertion link list listbox listitem log main mark marquee math menu menubar menuitem
  menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation progressbar radio radiogroup
  region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong subscript
  superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid
  treeitem`.split(/\s+/),
);

/** @param {string} pairs words like `nav:navigation`, or `main` where both are the same */
function roleTable(pairs) {
  return new Map(pairs.split(/\s+/).map((pair) => [pair.split(":")[0], pair.split(":").pop()]));
}

const ROLE_OF_TAG = roleTable(
  `article aside:complementary blockquote button caption code datalist:listbox dd:definition del:deletion details:group
  dfn:term dialog dt:term em:emphasis fieldset:group figure h1:heading h2:heading h3:heading h4:heading h5:heading
  h6:heading hr:separator html:document ins:insertion li:listitem main mark math menu:list meter nav:navigation ol:list
  optgroup:group option output:status p:paragraph progress:progressbar search strong sub:subscript sup:superscript
  svg:img table tbody:rowgroup textarea:textbox tfoot:rowgroup thead:rowgroup time tr:row ul:list`,
);

const ROLE_OF_INPUT = roleTable(
  "button checkbox file:button image:button number:spinbutton radio range:slider reset:button submit:button",
);

const LANDMARK_TAGS = /^(header|nav|main|aside|footer|article|search)$/;

const SECTIONING =
  "article:not([role]),aside:not([role]),main:not([role]),nav:not([role]),section:not([role])," +
  "[role=article],[role=complementary],[role=main],[role=navigation],[role=region]";

/**
 * @param {Element} element
 * @returns {string | undefined}
 */
function implicitRole(element) {
  const tag = element.localName;
  const labelled = element.matches("[aria-label],[aria-labelledby]");
  if (element instanceof HTMLInputElement) {
    if (element.type === "hidden") return undefined;
    const text = element.list ? "combobox" : element.type === "search" ? "searchbox" : "textbox";
    return ROLE_OF_INPUT.get(element.type) ?? text;
  }
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? "listbox" : "combobox";
  switch (tag) {
    case "a":
    case "area":
      return element.hasAttribute("href") ? "link" : undefined;
    case "img":
      return labelled || !element.matches('[alt=""]:not([title],[tabindex])') ? "img" : undefined;
    case "section":
      return labelled ? "region" : undefined;
    case "form":
      return labelled ? "form" : undefined;
    case "header":
    case "footer":
      if (hasAncestor(element, (other) => other.matches(SECTIONING))) return undefined;
      return tag === "header" ? "banner" : "contentinfo";
    case "td":
      return element.closest("table")?.matches("[role=grid],[role=treegrid]") ? "gridcell" : "cell";
    case "th": {
      const scope = element.getAttribute("scope") ?? (element.parentElement?.querySelector("td") ? "row" : "col");
      return scope.startsWith("row") ? "rowheader" : "columnheader";
    }
    default:
      return ROLE_OF_TAG.get(tag);
  }
}

/**
 * @param {Element} element
 * @param {(ancestor: Element) => boolean} test
 */
function hasAncestor(element, test) {
  for (let other = parentOrHost(element); other; other = parentOrHost(other)) {
    if (test(other)) return true;
  }
  return false;
}

/**
 * Whether assistive technology is told of the element. Size, opacity and position play no part.
 * @param {Element} element
 * @returns {boolean}
 */
function isExposed(element) {
  /** @param {Element} other */
  const hides = (other) => other.getAttribute("aria-hidden")?.toLowerCase() === "true";
  if (hides(element) || hasAncestor(element, hides)) return false;
  const style = getComputedStyle(element);
  if (style.display === "contents") {
    const children = element instanceof HTMLSlotElement ? element.assignedNodes({ flatten: true }) : element.childNodes;
    return [...children].some((child) => (child instanceof Element ? isExposed(child) : isRenderedText(child)));
  }
  // The options of a closed list have no box, and are exposed all the same.
  const list = element.matches("option,optgroup") && style.display !== "none" ? element.closest("select") : null;
  return (list ?? element).checkVisibility({ visibilityProperty: true });
}

/** @param {Node} node */
function isRenderedText(node) {
  const range = document.createRange();
  range.selectNode(node);
  return node instanceof Text && range.getBoundingClientRect().width > 0;
}

/**
 * @param {Element & {computedName?: string}} element
 * @param {string} [wanted] skips the costly part for any other role
 * @returns {{role: string, name?: string} | undefined}
 */
function semanticsOf(element, wanted) {
  const tokens = (element.getAttribute("role") ?? "").toLowerCase().split(/\s+/);
  const role = tokens.find((token) => ARIA_ROLES.has(token)) ?? implicitRole(element);
  if (!role || role === "none" || role === "presentation" || role !== (wanted ?? role) || !isExposed(element)) {
    return undefined;
  }
  // Asking builds the whole accessibility tree, and a landmark has a name only if it is given one.
  if (LANDMARK_TAGS.test(element.localName) && !element.matches("[role],[aria-label],[aria-labelledby],[title]")) return { role };
  const name = element.computedName;
  if (name === undefined) throw new Error("this browser does not give accessible names");
  return { role, name: normalize(name) || undefined };
}

/** @param {Element} element */
function stateOf(element) {
  /** @param {string} name */
  const flag = (name) => (element.hasAttribute(name) ? element.getAttribute(name) === "true" : undefined);
  /** @param {string} name */
  const tristate = (name) => (element.getAttribute(name) === "mixed" ? "mixed" : flag(name));
  const box = element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type) ? element : undefined;
  const current = element.getAttribute("aria-current") || "false";
  return {
    disabled: ("disabled" in element && element.disabled === true) || flag("aria-disabled"),
    expanded: flag("aria-expanded"),
    checked: tristate("aria-checked") ?? (box?.indeterminate ? "mixed" : box?.checked),
    selected: flag("aria-selected"),
    pressed: tristate("aria-pressed"),
    current: current === "false" ? undefined : /^(page|step|location|date|time)$/.test(current) ? current : true,
  };
}
