// How this machine and this browser draw the fonts and the elements that a page uses. The page has no say in the answers.
/* exported measurePlatform */

/**
 * @typedef {object} FontSample
 * @property {string} face its style and its weight
 * @property {string} families
 * @property {string} text
 */

/** Elements that would load or run something if one more were made. */
const NOT_TO_BE_MADE = /^(?:iframe|frame|embed|object|script|style|link|.*-.*)$/;

/**
 * @param {FontSample[]} samples
 * @param {string[]} kinds tags, and types of inputs such as `input:checkbox`
 * @param {string[]} properties
 * @param {string[]} masks
 */
function measurePlatform(samples, kinds, properties, masks) {
  return { fonts: drawFontSamples(samples), defaults: readDefaults(kinds, properties), layoutInputs: layoutInputs(masks) };
}

/**
 * What moves boxes, and is in no element's style or text.
 * @param {string[]} masks
 */
function layoutInputs(masks) {
  const faces = [...document.fonts].map((face) => {
    const descriptors = ["family", "style", "weight", "stretch", "unicodeRange", "sizeAdjust", "ascentOverride", "descentOverride"];
    return [...descriptors, "lineGapOverride", "featureSettings"].map((name) => Reflect.get(face, name)).join();
  });
  const viewportTags = [...document.querySelectorAll("meta[name=viewport i]")].map((tag) => tag.getAttribute("content"));
  const elements = allElements();
  const masked = underMasks(masks, elements);
  const sizes = elements.filter((element) => !masked.has(element)).flatMap((element) => {
    if (element instanceof HTMLImageElement) return isShown(element) ? [`${element.naturalWidth}x${element.naturalHeight}`] : [];
    // A list is as wide as its longest option.
    return element instanceof HTMLSelectElement ? [...element.options].map((option) => option.label) : [];
  });
  return [document.compatMode, document.documentElement.lang, ...viewportTags, ...new Set(faces.sort()), ...sizes].join("\n");
}

/** @param {FontSample[]} samples */
function drawFontSamples(samples) {
  /** @param {string} family */
  const plain = (family) => family.trim().replace(/^["']|["']$/g, "").toLowerCase();
  // A page can give a font of its own any name.
  const declared = new Set([...document.fonts].map((face) => plain(face.family)));
  const canvas = new OffscreenCanvas(160, 24);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  Reflect.set(context, "lang", "en");
  context.direction = "ltr";
  /** @type {Record<string, string>} */
  const digests = {};
  for (const { face, families, text } of samples) {
    const installed = (families.match(/"[^"]*"|[^,\s][^,]*/g) ?? []).filter((family) => !declared.has(plain(family)));
    const font = `${face} 16px ${installed.join(", ") || "sans-serif"}`;
    // A font that cannot be parsed leaves the last one in place.
    context.font = "16px serif";
    context.font = font;
    context.clearRect(0, 0, canvas.width, canvas.height);
    context.fillText(text, 0, 17);
    const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
    const { fontBoundingBoxAscent, fontBoundingBoxDescent } = context.measureText(text);
    digests[`${font}: ${text}`] = `${digestOf(new Uint32Array(data.buffer))} ${fontBoundingBoxAscent + fontBoundingBoxDescent}`;
  }
  return digests;
}

/**
 * The values that each kind of element has without any style sheet, where they are not those of plain text.
 * @param {string[]} kinds
 * @param {string[]} properties
 */
function readDefaults(kinds, properties) {
  const host = document.createElement("div");
  for (const [name, value] of [["all", "initial"], ["display", "none"], ["color-scheme", "only light"], ["direction", "ltr"]]) {
    host.style.setProperty(name, value, "important");
  }
  host.lang = "en";
  const root = host.attachShadow({ mode: "closed" });
  const made = kinds.filter((kind) => /^[a-z][\w:-]*$/.test(kind) && !NOT_TO_BE_MADE.test(kind.split(":")[0])).map((kind) => {
    const [tag, type] = kind.split(":");
    const element = root.appendChild(document.createElement(tag));
    if (type) element.setAttribute("type", type);
    if (tag === "a") element.setAttribute("href", "data:,");
    return { kind, element };
  });
  document.documentElement.append(host);
  /** @param {Element} element */
  const read = (element) => {
    const style = getComputedStyle(element);
    return properties.map((name) => style.getPropertyValue(name));
  };
  const initial = read(host);
  /** @type {Record<string, string>} */
  const defaults = {};
  for (const { kind, element } of made) {
    for (const [at, value] of read(element).entries()) {
      const isInherited = kind === "html" && /^font-(?:family|size)$/.test(properties[at]);
      if (isInherited || value !== initial[at]) defaults[`${kind} ${properties[at]}`] = value;
    }
  }
  host.remove();
  return defaults;
}
