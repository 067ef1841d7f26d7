// Targets worth naming on a page: its landmarks, then its large regions with lasting names.
/* exported readSource, survey */

const LANDMARKS = [
  ["header", "header,[role=banner]"],
  ["nav", "nav,[role=navigation]"],
  ["main", "main,[role=main]"],
  ["sidebar", "aside,[role=complementary]"],
  ["footer", "footer,[role=contentinfo]"],
  ["search", "search,[role=search]"],
];
/** What a page without landmarks can still be asked to change. */
const PARTS = [
  ["heading", "h1"],
  ["form", "form"],
  ["table", "table"],
  ["button", "button"],
];
const REGION_WORDS = /^(sidebar|topbar|navbar|toolbar|header|footer|hero|banner|content|cards|menu)$/;

function survey() {
  const MOST_LINKS = 500;
  const links = [...select("nav a[href], header a[href], aside a[href]"), ...select("a[href]")];
  const addresses = links.flatMap((link) => (link instanceof HTMLAnchorElement && !link.hasAttribute("download") ? link.href : []));
  return { address: location.href, targets: proposeTargets(), links: [...new Set(addresses)].slice(0, MOST_LINKS) };
}

/** @returns {{name: string, selector: string}[]} */
function proposeTargets() {
  const MOST = 10;
  const elements = allElements();
  const shown = elements.filter((element) => element.getRootNode() === document && isShown(element));
  /** @param {Element} element */
  const area = (element) => element.getBoundingClientRect().width * element.getBoundingClientRect().height;
  const whole = Math.max(area(document.documentElement), area(document.body ?? document.documentElement));
  /** @type {Map<string, {element: Element, selector: string}>} */
  const chosen = new Map();
  /**
   * @param {Element} element
   * @param {(string | undefined)[]} names in order of preference
   */
  const choose = (element, names) => {
    const box = JSON.stringify(element.getBoundingClientRect());
    const repeated = [...chosen.values()].some((other) => JSON.stringify(other.element.getBoundingClientRect()) === box);
    const name = names.map(targetName).find((name) => name && name !== "page" && !chosen.has(name));
    if (!name || repeated || chosen.size >= MOST) return;
    const selector = uniqueSelector(element, elements);
    if (selector) chosen.set(name, { element, selector });
  };
  for (const [name, selector] of LANDMARKS) {
    const outermost = shown.filter((element) => element.matches(selector) && !element.parentElement?.closest(`${selector},article,section`));
    for (const element of outermost) choose(element, [regionWord(element), name, ownName(element), element.getAttribute("aria-label") ?? undefined]);
  }
  const regions = shown.filter((element) => area(element) >= 0.03 * innerWidth * innerHeight && area(element) < 0.95 * whole);
  for (const element of regions.filter((region) => regionWord(region))) choose(element, [regionWord(element)]);
  for (const element of regions.sort((a, b) => area(b) - area(a))) choose(element, [ownName(element)]);
  if (chosen.size < 3) {
    for (const [name, selector] of PARTS) shown.filter((element) => element.matches(selector)).forEach((element) => choose(element, [ownName(element), name]));
  }
  const inOrder = [...chosen].sort(([, a], [, b]) => elements.indexOf(a.element) - elements.indexOf(b.element));
  return inOrder.map(([name, { selector }]) => ({ name, selector }));
}

/**
 * Generated ids and hashed classes change with each build.
 * @param {string} word
 */
function isLasting(word) {
  return /^[a-z][a-z_-]{1,40}\d?$/i.test(word) && !/^(css|sc|jsx|svelte)-|[A-Z]{2}|[A-Z].?[A-Z]/.test(word);
}

/** @param {string | undefined} text */
function targetName(text) {
  const words = (text ?? "").replace(/([a-z])([A-Z])/g, "$1-$2").toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return words.join("-").slice(0, 40);
}

/** @param {Element} element */
function regionWord(element) {
  return [element.getAttribute("id") ?? "", ...element.classList].find((word) => REGION_WORDS.test(word));
}

/** @param {Element} element */
function ownName(element) {
  const names = [element.getAttribute("data-testid"), element.getAttribute("id")].filter((name) => name && isLasting(name));
  return names[0] ?? undefined;
}

/**
 * @param {Element} element
 * @param {Element[]} elements
 */
function uniqueSelector(element, elements) {
  const tag = element.localName;
  const id = element.getAttribute("id") ?? "";
  /** @param {string} name */
  const attribute = (name) => {
    const value = element.getAttribute(name) ?? "";
    return /^[^"\\\n]{1,60}$/.test(value) ? [`[${name}="${value}"]`] : [];
  };
  const holder = /^(nav|search)$/.test(tag) && element.parentElement?.closest("header,main,aside,footer");
  const candidates = [
    ...attribute("data-testid"),
    ...(isLasting(id) ? [`#${id}`] : []),
    ...(/^(header|nav|main|aside|footer|search)$/.test(tag) ? [tag, `body > ${tag}`] : []),
    // A class such as `mt-2` is a style, and goes with the first edit.
    ...[regionWord(element), ...element.classList].filter((name) => name && isLasting(name) && !/-\d$/.test(name)).map((name) => `${tag}.${name}`),
    ...[...attribute("role"), ...attribute("aria-label")].map((test) => tag + test),
    ...(/^(h1|form|table|button)$/.test(tag) ? [tag] : []),
    ...(holder ? [`${holder.localName} ${tag}`] : []),
  ];
  return candidates.find((selector) => {
    const found = select(selector, elements);
    return found.length === 1 && found[0] === element;
  });
}

/**
 * A file as it is served, before any style sheet turns it into a page.
 * @param {string} address
 */
async function readSource(address) {
  return (await fetch(address)).text();
}
