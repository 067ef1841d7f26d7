// What a snapshot holds of each element beyond its box and its resolved styles.
/* exported addClosedRoot, canvasDigests, compileError, digestOf, holdBoxes, probeFocus, readDetails */

/**
 * @typedef {object} Detail
 * @property {string} tag
 * @property {number} parent its place in the list, or -1
 * @property {number} style an index into the styles
 * @property {boolean} [named] for a control, whether it has a name
 * @property {boolean} [broken] for an image, whether it could not be loaded
 * @property {{path: string, digest?: string}} [drawing] for a canvas or an SVG
 * @property {ScrollerBoxes} [scroller]
 */

const CONTROLS =
  "a[href],button,input:not([type=hidden i]),select,textarea,summary,[tabindex]:not([tabindex^='-'])," +
  "[role=button],[role=link],[role=tab],[role=checkbox],[role=radio],[role=switch],[role=menuitem]";
/** Each probe makes the browser work out styles again. */
const MOST_FOCUS_PROBES = 60;

/** @type {{element: Element, at: number, look: string}[]} the controls of the last reading */
let controls = [];
let isProbingFocus = false;

// These listeners come before any of the page's, so the page never learns of a probe.
for (const type of ["focus", "blur", "focusin", "focusout"]) {
  addEventListener(type, (event) => isProbingFocus && event.stopImmediatePropagation(), true);
}

/**
 * All elements in the order in which they are rendered, through shadow roots and slots.
 * @param {string[]} foreignSheets
 * @returns {{elements: Detail[], styles: OwnStyle[], references: Record<string, Reference>}}
 */
function readDetails(foreignSheets) {
  const all = allElements(document, [], true);
  const own = new OwnStyles(all, foreignSheets);
  /** @type {Detail[]} */
  const elements = [];
  controls = [];
  const waiting = document.documentElement ? [{ element: /** @type {Element} */ (document.documentElement), parent: -1 }] : [];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { element, parent } = next;
    const at = elements.length;
    const isLeftOut = !element.checkVisibility() && getComputedStyle(element).display === "none";
    const style = isLeftOut ? -1 : own.indexOf(element, elements[parent]?.style ?? -1);
    /** @type {Detail} */
    const detail = { tag: element.nodeName.toLowerCase(), parent, style };
    elements.push(detail);
    if (isLeftOut) continue;
    if (element.matches(CONTROLS)) {
      detail.named = hasName(element);
      controls.push({ element, at, look: `${style} ${element.getAttribute("class")}` });
    }
    const { values } = own.styles[style];
    if (values["overflow-x"] || values["overflow-y"] || element.matches("html,body,dialog,[popover]")) {
      detail.scroller = measureScroller(element, at);
    }
    if (element instanceof HTMLImageElement && isBroken(element)) detail.broken = true;
    if (element instanceof HTMLCanvasElement) detail.drawing = { path: pathOf(element), digest: canvasDigest(element) };
    if (element instanceof SVGSVGElement && !element.ownerSVGElement) {
      detail.drawing = { path: pathOf(element), digest: svgDigest(element) };
    }
    for (const child of renderedChildren(element).reverse()) waiting.push({ element: child, parent: at });
  }
  return { elements, styles: own.styles, references: describeReferences(all, own.styles) };
}

/** @param {Element} element */
function renderedChildren(element) {
  if (element instanceof HTMLSlotElement && element.assignedNodes().length > 0) return element.assignedElements();
  return [...(shadowRootOf(element) ?? element).children];
}

/**
 * Lets our scripts into the closed shadow root that a node is in. Only the browser can name such a node.
 * @param {Node} node
 */
function addClosedRoot(node) {
  for (let root = node.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) {
    closedRoots.set(root.host, root);
  }
}

/**
 * Whether a control has any source of an accessible name. Working out the name itself would take far longer.
 * @param {Element & {labels?: NodeList | null}} control
 */
function hasName(control) {
  const root = /** @type {Document | ShadowRoot} */ (control.getRootNode());
  const ids = control.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const sources = [...ids.map((id) => root.getElementById(id)), ...(control.labels ?? [])];
  if (!control.matches("select,textarea")) sources.push(control);
  const labelled = "[aria-label]:not([aria-label='']),[title]:not([title='']),[alt]:not([alt=''])";
  return (
    sources.some((source) => source?.textContent?.trim()) ||
    control.matches(`${labelled},[placeholder],[type=submit i],[type=reset i],[type=button i][value]`) ||
    control.querySelector(labelled) !== null
  );
}

/** @param {HTMLImageElement} image */
function isBroken(image) {
  return image.complete && image.naturalWidth === 0 && image.currentSrc !== "";
}

/**
 * A selector that finds the element when the page is loaded again. Inside a shadow root there is none.
 * @param {Element} element
 */
function pathOf(element) {
  if (element.getRootNode() !== document || window !== top) return "";
  const steps = [];
  for (let inner = element; inner.parentElement; inner = inner.parentElement) {
    let place = 1;
    for (let other = inner.previousElementSibling; other; other = other.previousElementSibling) place += 1;
    steps.unshift(`:nth-child(${place})`);
  }
  return [":root", ...steps].join(">");
}

/**
 * Nothing for a canvas that scripts may not read, or that reads as empty and may be one of WebGL.
 * @param {HTMLCanvasElement} canvas
 */
function canvasDigest(canvas) {
  const { width, height } = canvas;
  try {
    const copy = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    copy?.drawImage(canvas, 0, 0);
    const pixels = new Uint32Array(copy?.getImageData(0, 0, width, height).data.buffer ?? new ArrayBuffer(0));
    const isKnown = pixels.some((pixel) => pixel !== 0) || scriptState().hasOnlyPlainCanvases;
    return isKnown ? `${width}x${height} ${digestOf(pixels)}` : undefined;
  } catch {
    return undefined;
  }
}

/**
 * What all canvases outside the masks show.
 * @param {string[]} masks
 */
function canvasDigests(masks) {
  const elements = allElements();
  const masked = underMasks(masks, elements);
  return elements.map((element) => (element instanceof HTMLCanvasElement && !masked.has(element) ? canvasDigest(element) : "")).join("");
}

/**
 * Sixty-four bits that tell edits apart. They need not hold against someone who sets out to forge them.
 * @param {Uint8Array | Uint32Array} numbers
 */
function digestOf(numbers) {
  let low = 1;
  let high = 1;
  for (let at = 0; at < numbers.length; at += 1) {
    low = Math.imul(low ^ numbers[at], 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high + numbers[at], 0x85ebca77);
    high ^= high >>> 13;
  }
  return [high, low].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}

/**
 * Gives the keyboard's focus to one control of each look, and sees whether anything shows it.
 * @returns {[number, boolean][]} by each control's place in the last reading
 */
function probeFocus() {
  const focused = document.activeElement;
  /** @type {Map<string, boolean>} */
  const byLook = new Map();
  let probes = 0;
  isProbingFocus = true;
  for (const { element, look } of controls) {
    if (byLook.has(look) || !(element instanceof HTMLElement) || (probes += 1) > MOST_FOCUS_PROBES) continue;
    const shows = showsFocus(element);
    if (shows !== undefined) byLook.set(look, shows);
  }
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  isProbingFocus = false;
  return controls.filter(({ look }) => byLook.has(look)).map(({ at, look }) => [at, byLook.get(look) === true]);
}

/**
 * Nothing if the control cannot take the focus.
 * @param {HTMLElement} control
 */
function showsFocus(control) {
  control.blur();
  const around = [control, control.parentElement, control.nextElementSibling, control.firstElementChild];
  const look = () => around.map((element) => element && focusLook(element)).join();
  const unfocused = look();
  control.focus(/** @type {FocusOptions} */ ({ preventScroll: true, focusVisible: true }));
  const shows = control.matches(":focus-visible") ? look() !== unfocused : undefined;
  control.blur();
  return shows;
}

/**
 * The styles that an indicator of focus is made of, once they have stopped changing.
 * @param {Element} element
 */
function focusLook(element) {
  for (const animation of element.getAnimations({ subtree: element.childElementCount === 0 })) {
    if (animation instanceof CSSTransition) animation.finish();
  }
  return [null, "::before", "::after"].map((pseudo) => {
    const style = getComputedStyle(element, pseudo);
    if (pseudo && style.content === "none") return "";
    const hasOutline = style.outlineStyle !== "none" && style.outlineWidth !== "0px" && !/^rgba.*, 0\)$/.test(style.outlineColor);
    const border = style.borderWidth === "0px" ? "" : style.borderColor;
    const paint = [style.boxShadow, style.backgroundColor, style.color, style.textDecorationLine, style.opacity];
    return [hasOutline ? style.outline : "", border, ...paint].join();
  });
}

/** What the dev server says in the overlay that it shows when it cannot compile the page. */
function compileError() {
  const vite = document.querySelector("vite-error-overlay")?.shadowRoot;
  const next = document.querySelector("nextjs-portal")?.shadowRoot?.querySelector("[data-nextjs-terminal]");
  const webpack = /** @type {HTMLIFrameElement | null} */ (document.querySelector("iframe#webpack-dev-server-client-overlay"));
  const parts = [vite?.querySelector(".message"), vite?.querySelector(".file"), next, webpack?.contentDocument?.body];
  return normalize(parts.map((part) => part?.textContent ?? "").join(" ")) || null;
}

/**
 * Adds style rules before the page's own scripts run, where no content security policy can refuse them.
 * @param {string} css
 */
function holdBoxes(css) {
  if (window !== top) return;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  document.adoptedStyleSheets = [sheet];
}
