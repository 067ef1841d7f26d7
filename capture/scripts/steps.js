// The page's half of the steps. Each function gives `{wait}` while the page is not ready for it,
// `{refuse}` if it never will be, and otherwise what the browser needs to go on.
/* exported chooseOption, focusControl, focusField, pointAt, readStorage, reveal, scrollPage, waitFor */

/** @typedef {{wait?: string, refuse?: string, x?: number, y?: number}} Outcome */

/**
 * @param {string} selector
 * @param {(element: Element) => Outcome} act
 * @returns {Outcome}
 */
function withOnly(selector, act) {
  const shown = select(selector).filter(isShown);
  if (shown.length > 1) return { refuse: `${shown.length} visible elements match; make the selector more specific` };
  return shown.length === 1 ? act(shown[0]) : waitFor(selector);
}

/**
 * @param {string} selector
 * @returns {Outcome}
 */
function waitFor(selector) {
  const found = select(selector);
  if (found.some(isShown)) return {};
  return { wait: found.length > 0 ? "the element is not visible" : "no element matches" };
}

/**
 * A point where the mouse reaches the element.
 * @param {string} selector
 * @param {boolean} mustBeEnabled
 */
function pointAt(selector, mustBeEnabled) {
  return withOnly(selector, (element) => {
    if (mustBeEnabled && element.matches(":disabled")) return { wait: "the element is disabled" };
    const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    let hit = null;
    for (const block of /** @type {const} */ (["nearest", "center"])) {
      element.scrollIntoView({ block, inline: block, behavior: "instant" });
      const { left, top, right, bottom } = [...element.getClientRects()].find(({ width }) => width > 0) ?? new DOMRect();
      const x = (Math.max(left, 0) + Math.min(right, innerWidth)) / 2;
      const y = (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2;
      hit = root.elementFromPoint(x, y);
      if (element.contains(hit) || hit?.closest("label")?.control === element) return { x, y };
    }
    return { wait: hit ? `${describe(hit)} covers the element` : "the element is outside the viewport" };
  });
}

/** @param {string} selector */
function focusControl(selector) {
  return withOnly(selector, (element) => {
    /** @type {HTMLElement} */ (element).focus(/** @type {FocusOptions} */ ({ focusVisible: true }));
    return element.matches(":focus") ? {} : { wait: "the element cannot take the focus" };
  });
}

/**
 * Focuses a field and selects its content, so that typing replaces it.
 * @param {string} selector
 */
function focusField(selector) {
  return withOnly(selector, (element) => {
    if (!(element instanceof HTMLElement) || !element.matches(":read-write")) return { wait: "the element takes no text" };
    element.focus();
    if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) element.select();
    else getSelection()?.selectAllChildren(element);
    return {};
  });
}

/**
 * @param {string} selector
 * @param {string} wanted
 */
function chooseOption(selector, wanted) {
  return withOnly(selector, (element) => {
    if (!(element instanceof HTMLSelectElement)) return { refuse: "the element is not a <select>; use `click`" };
    const options = [...element.options];
    const option = options.find(({ value }) => value === wanted) ?? options.find(({ label }) => label === wanted);
    if (!option) return { wait: "no option has that value or label" };
    element.selectedIndex = option.index;
    for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    return {};
  });
}

/** @param {string} selector */
function reveal(selector) {
  return withOnly(selector, (element) => {
    element.scrollIntoView({ behavior: "instant" });
    return {};
  });
}

/**
 * @param {number | null} left
 * @param {number} top
 */
function scrollPage(left, top) {
  scrollTo({ left: left ?? scrollX, top, behavior: "instant" });
  return {};
}

/** This origin's storage, as a Playwright storage-state file has it. */
function readStorage() {
  /** @param {Storage} area */
  const items = (area) => Object.entries(area).map(([name, value]) => ({ name, value }));
  return { origin, localStorage: items(localStorage), sessionStorage: items(sessionStorage) };
}
