// Makes one seeded change to the page, and tells the server what it was. Nothing marks the changed element.

import { box, hasContent, imageOf, isBlock, isComponent, isFilled, isShown, ownText } from "./page.js";
import { finishTransitions, pick, random, seed, style } from "./page.js";

/** @typedef {{ kind: string, seed: number, images: string[], locate: string | null }} Plan */
/**
 * `apply` says what it did. It also gives the element to blame, if that is not the chosen one.
 * @typedef {object} Mutation
 * @property {(element: HTMLElement) => unknown} suits
 * @property {(element: HTMLElement, plan: Plan) => string | [string, HTMLElement]} apply
 */

const hash = () => `css-${Math.floor(random() * 2 ** 32).toString(36)}`;
/** @param {Element} element */
const isFlexOrGrid = (element) => /flex|grid/.test(style(element).display);
/** @param {Element} element */
const parent = (element) => element.parentElement ?? document.body;
/** @type {(element: Element) => boolean} */
const isOnFill = (element) =>
  parent(element) !== document.body && (isFilled(parent(element)) || isOnFill(parent(element)));
/** @param {Element} element */
const neighbour = (element) =>
  [element.nextElementSibling, element.previousElementSibling].find((it) => it && isShown(it) && hasContent(it));

/**
 * Important, because the utility classes of the templates are.
 * @type {(element: HTMLElement, values: Record<string, string>) => string}
 */
function restyle(element, values) {
  const changes = Object.entries(values).map(([property, value]) => {
    const before = style(element).getPropertyValue(property);
    element.style.setProperty(property, value, "important");
    return `${property} ${before} -> ${value}`;
  });
  return changes.join(", ");
}

/** @type {(element: HTMLElement, source: string) => string} */
function setImage(element, source) {
  if (!(element instanceof HTMLImageElement)) return restyle(element, { "background-image": `url("${source}")` });
  const before = element.getAttribute("src");
  element.src = source;
  return `src ${before} -> ${source}`;
}

/** @type {(tag: string, nodes: ChildNode[]) => HTMLElement} */
function wrap(tag, nodes) {
  const wrapper = document.createElement(tag);
  nodes[0].before(wrapper);
  wrapper.append(...nodes);
  return wrapper;
}

/** @type {(rules: CSSRuleList) => CSSStyleRule[]} */
const styleRules = (rules) =>
  [...rules].flatMap((rule) => {
    if (rule instanceof CSSStyleRule) return [rule];
    return rule instanceof CSSGroupingRule ? styleRules(rule.cssRules) : [];
  });
const ownSheets = () => [...document.styleSheets].filter((sheet) => !sheet.href?.startsWith("data:"));

/** @type {Record<string, Mutation>} */
const REGRESSIONS = {
  colour: {
    suits: (element) => ownText(element) || isFilled(element),
    apply(element) {
      const property = ownText(element) && (!isFilled(element) || random() < 0.5) ? "color" : "background-color";
      const channels = (style(element).getPropertyValue(property).match(/[\d.]+/g) ?? []).map(Number);
      const [channel, step] = [pick([0, 1, 2]), pick([16, 48, 120])];
      channels[channel] += channels[channel] > 127 ? -step : step;
      return restyle(element, { [property]: `rgba(${channels})` });
    },
  },
  opacity: { suits: isComponent, apply: (element) => restyle(element, { opacity: pick(["0.3", "0.6", "0.85"]) }) },
  font: {
    suits: ownText,
    apply(element) {
      const { fontSize, fontWeight, fontStyle } = style(element);
      const [property, value] = pick([
        ["font-size", `${parseFloat(fontSize) + pick([-2, -1, 1, 4])}px`],
        ["font-weight", Number(fontWeight) > 500 ? "400" : "700"],
        ["font-family", pick(["serif", "monospace"])],
        ["font-style", fontStyle === "normal" ? "italic" : "normal"],
      ]);
      return restyle(element, { [property]: value });
    },
  },
  spacing: {
    suits: (element) => isBlock(element) && hasContent(element),
    apply(element) {
      const gaps = isFlexOrGrid(element) && element.children.length > 1 ? ["column-gap", "row-gap"] : [];
      const property = pick(["margin-top", "margin-left", "margin-bottom", "padding-top", "padding-left", ...gaps]);
      const before = parseFloat(style(element).getPropertyValue(property)) || 0;
      return restyle(element, { [property]: `${before + pick([2, 4, 8, 24])}px` });
    },
  },
  text: {
    suits: ownText,
    apply(element) {
      const text = /** @type {Text} */ (ownText(element));
      const word = pick(text.data.match(/\w{2,}/g) ?? []);
      const replacement = pick([word.slice(0, -1), `${word} and more`, "undefined"]);
      text.data = text.data.replace(word, replacement);
      return `"${word}" -> "${replacement}"`;
    },
  },
  image: {
    suits: imageOf,
    apply: (element, { images }) => setImage(element, pick(images.filter((path) => !imageOf(element)?.endsWith(path)))),
  },
  removal: {
    suits: isComponent,
    apply(element) {
      if (random() < 0.3) return restyle(element, { display: "none" });
      element.remove();
      return "removed";
    },
  },
  insertion: {
    suits: isComponent,
    apply(element) {
      // A copy needs other words, or nobody could tell which of the two is new.
      const copy = /** @type {HTMLElement} */ (element.cloneNode(true));
      const parts = [copy, ...copy.querySelectorAll("*")];
      parts.forEach((part) => part.removeAttribute("id"));
      const text = parts.map(ownText).find(Boolean);
      const added = text && random() < 0.6 ? copy : document.createElement(isBlock(element) ? "p" : "span");
      if (text && added === copy) text.data = "New this week";
      else added.append("Offer ends soon");
      element.after(added);
      return [`${added === copy ? "a reworded copy" : `a new ${added.localName}`} inserted after it`, added];
    },
  },
  overlap: {
    suits: (element) => isBlock(element) && isComponent(element) && neighbour(element),
    apply(element) {
      const [own, other, share] = [box(element), box(neighbour(element) ?? element), pick([0.7, 1])];
      const [left, top] = [other.x - own.x, other.y - own.y].map((distance) => `${Math.round(distance * share)}px`);
      const byOffset = style(element).position === "static" && random() < 0.5;
      const transform = `translate(${left}, ${top})`;
      return restyle(element, byOffset ? { position: "relative", left, top } : { transform });
    },
  },
  "z-order": {
    // The items of a flex or grid container obey `z-index` as positioned elements do.
    suits: (element) =>
      (style(element).position !== "static" || isFlexOrGrid(parent(element))) &&
      hasContent(element) &&
      isOnFill(element),
    apply: (element) => restyle(element, { "z-index": "-1" }),
  },
  clipping: {
    suits: (element) => isBlock(element) && isComponent(element),
    apply(element) {
      const { width, height } = box(element);
      /** @type {Record<string, string>[]} */
      const ways = [
        { overflow: "hidden", "max-height": `${Math.round(height / 2)}px` },
        { overflow: "hidden", "white-space": "nowrap", "max-width": `${Math.round(width / 2)}px` },
        { "clip-path": "inset(0 0 50% 0)" },
      ];
      return restyle(element, pick(ways));
    },
  },
};

/** @type {Record<string, string>} */
const SAME_DISPLAY = { div: "section", section: "div", span: "bdi", i: "span", strong: "b" };

/** @type {Record<string, Mutation>} */
const REFACTORS = {
  "renamed-classes": {
    suits: (element) => element.classList.length,
    apply(element) {
      const [suffix, everywhere, own] = [hash(), random() < 0.5, [...element.classList]];
      /** @param {string} name */
      const renamed = (name) => (everywhere || own.includes(name) ? `${name}_${suffix}` : name);
      for (const rule of ownSheets().flatMap((sheet) => styleRules(sheet.cssRules))) {
        const selector = rule.selectorText.replace(/\.([a-z_][\w-]*)/gi, (_, name) => `.${renamed(name)}`);
        if (selector !== rule.selectorText) rule.selectorText = selector;
      }
      for (const other of document.querySelectorAll("[class]")) {
        other.setAttribute("class", [...other.classList].map(renamed).join(" "));
      }
      return everywhere ? "every class of the page renamed" : "its classes renamed throughout the page";
    },
  },
  "hashed-classes": {
    suits: hasContent,
    apply(element) {
      for (const part of [element, ...element.querySelectorAll("*")]) {
        part.setAttribute("class", [hash(), ...part.classList].join(" "));
      }
      return "a hashed class added to it and all inside it";
    },
  },
  wrapper: {
    suits: (element) => isBlock(element) && hasContent(element),
    apply(element) {
      const several = element.nextElementSibling && random() < 0.5;
      const wrapper = wrap("div", several ? [element, element.nextElementSibling] : [element]);
      const contents = random() < 0.3;
      if (contents) wrapper.style.display = "contents";
      return `wrapped${several ? " with its next sibling" : ""} in a div${contents ? " with display: contents" : ""}`;
    },
  },
  "text-wrapper": {
    suits: ownText,
    apply(element) {
      wrap("span", [/** @type {Text} */ (ownText(element))]);
      return "its text wrapped in a span";
    },
  },
  attributes: {
    suits: (element) => element.attributes.length > 1,
    apply(element) {
      const attributes = [...element.attributes].map((attribute) => element.removeAttributeNode(attribute));
      attributes.reverse().forEach((attribute) => element.setAttributeNode(attribute));
      return "attributes reversed";
    },
  },
  comments: {
    suits: ownText,
    apply(element) {
      const text = /** @type {Text} */ (ownText(element));
      text.splitText(text.data.search(/\w{2}/) + 1).before(new Comment(" "));
      element.before(new Comment(" component "));
      return "its text split by a comment";
    },
  },
  tag: {
    suits: (element) => element.localName in SAME_DISPLAY,
    apply(element) {
      const other = document.createElement(SAME_DISPLAY[element.localName]);
      for (const { name, value } of element.attributes) other.setAttribute(name, value);
      other.append(...element.childNodes);
      element.replaceWith(other);
      return [`tag changed to ${other.localName}`, other];
    },
  },
  "inlined-rule": {
    suits: (element) => element.classList.length && hasContent(element),
    apply(element) {
      const rules = ownSheets().flatMap((sheet) => [...sheet.cssRules]).filter((rule) => rule instanceof CSSStyleRule);
      const rule = rules.findLast(({ selectorText }) => selectorText.includes(".") && element.matches(selectorText));
      if (!rule) return "";
      for (const user of document.querySelectorAll(rule.selectorText)) {
        user.setAttribute("style", `${rule.style.cssText}${user.getAttribute("style") ?? ""}`);
      }
      rule.style.cssText = "";
      return `the rule ${rule.selectorText} moved to inline styles`;
    },
  },
  "renamed-image": {
    suits: imageOf,
    apply: (element) => setImage(element, new URL(imageOf(element) ?? "").pathname.replace(/\.\w+$/, ".5d41402a$&")),
  },
};

/** @param {Plan} plan */
export async function apply(plan) {
  seed(plan.seed);
  const mutation = { ...REGRESSIONS, ...REFACTORS }[plan.kind];
  const chosen = pick([...document.body.querySelectorAll("*")].filter(isShown).filter(mutation.suits));
  if (!chosen) return null;
  const name = [chosen.localName, ...[...chosen.classList].slice(0, 3)].join(".");
  const [words, before] = [chosen.innerText.replace(/\s+/g, " ").trim().slice(0, 24), box(chosen)];
  const result = mutation.apply(chosen, plan);
  const [what, element] = typeof result === "string" ? [result, chosen] : result;
  if (!what) return null;
  if (element instanceof HTMLImageElement) await element.decode().catch(() => {});
  finishTransitions();
  const located = plan.locate ? [...document.querySelectorAll(plan.locate.replace(/::.*/, ""))].map(box) : [];
  return { kind: plan.kind, description: `${name} "${words}": ${what}`, before, after: box(element), located };
}
