// Bringing animations to the state in which a person finds them in the end.
/* exported endAnimations, finishSmil, finishSvgImage, overrideStyle, spinners */

/** @type {WeakSet<Element>} those whose endless animation says that something is loading */
const spinners = new WeakSet();
/** @type {WeakSet<Animation>} */
const shownInView = new WeakSet();

/**
 * An animation leaves the DOM alone, and no content security policy forbids it.
 * @param {Element} element
 * @param {Record<string, string>} style
 * @param {string | null} [pseudoElement]
 */
function overrideStyle(element, style, pseudoElement = null) {
  const animation = element.animate([style, style], { fill: "both", pseudoElement });
  animation.persist();
  return animation;
}

/**
 * Finishes finite animations and cancels endless ones. Gives the elements that had any.
 * @param {Element[]} elements
 */
function endAnimations(elements) {
  const ended = [];
  for (const animation of allRoots(elements).flatMap((root) => root.getAnimations())) {
    const { effect, playState, timeline, playbackRate } = animation;
    if (playState !== "running" || playbackRate === 0) continue;
    const target = effect instanceof KeyframeEffect ? effect.target : null;
    if (!(timeline instanceof DocumentTimeline)) {
      if (!showAsInView(animation)) continue;
    } else if (effect?.getComputedTiming().endTime === Infinity) {
      if (target && isSpinner(target, animation)) spinners.add(target);
      animation.cancel();
    } else {
      animation.finish();
    }
    if (target) ended.push(target);
  }
  for (const element of elements) {
    if (element instanceof HTMLVideoElement && (!element.paused || (element.autoplay && element.currentTime > 0))) {
      element.pause();
      element.currentTime = 0;
      ended.push(element);
    }
  }
  return ended;
}

/**
 * A small dot that pulses says that something is live, and not that it is loading.
 * @param {Element} element
 * @param {Animation} animation
 */
function isSpinner(element, animation) {
  const names = `${element.id} ${element.getAttribute("class")} ${animation instanceof CSSAnimation ? animation.animationName : ""}`;
  return /spin|load|skeleton|shimmer|progress|busy/i.test(names) || (/pulse/i.test(names) && element.clientWidth > 40);
}

/**
 * An animation that follows its element's way through the viewport is held where that is in the middle.
 * @param {Animation} animation
 */
function showAsInView(animation) {
  const progress = animation.timeline?.currentTime;
  const isStillToCome = progress instanceof CSSUnitValue && progress.value < 50;
  if (!animation.timeline || !("subject" in animation.timeline) || !isStillToCome || shownInView.has(animation)) return false;
  shownInView.add(animation);
  animation.pause();
  animation.currentTime = CSS.percent(50);
  return true;
}

/**
 * The setting that keeps GIFs at their first frame also keeps SMIL from running. So the value that a finite animation
 * leaves behind is written to its element. Says whether there was one.
 * @param {Element} animation
 */
function finishSmil(animation) {
  /** @param {string} name */
  const read = (name) => animation.getAttribute(name)?.trim() ?? "";
  const href = read("href") || read("xlink:href");
  const root = /** @type {Document | ShadowRoot} */ (animation.getRootNode());
  const target = href ? root.getElementById(href.slice(1)) : animation.parentElement;
  const beginsByItself = /^$|(?:^|;)\s*(?:[-+]?[\d.]|[\w-]+\.(?:begin|end))/.test(read("begin"));
  const isEndless = read("repeatCount") === "indefinite" || read("repeatDur") === "indefinite";
  const stays = read("fill") === "freeze" || (animation.localName === "set" && /^$|indefinite/.test(read("dur")));
  if (!(target instanceof SVGElement) || !beginsByItself || isEndless || !stays) return false;

  const name = animation.localName === "animateMotion" ? "transform" : read("attributeName");
  const base = target.getAttribute(name) ?? "";
  const last = read("values").split(";").findLast((value) => value.trim())?.trim() || read("to");
  if (animation.localName === "animateMotion") {
    target.setAttribute(name, `translate(${last || endOfMotion(animation, root)}) ${base}`);
  } else if (animation.localName === "animateTransform") {
    const isAdded = read("additive") === "sum" || !last;
    target.setAttribute(name, `${isAdded ? base : ""} ${read("type") || "translate"}(${last || read("by")})`);
  } else {
    const value = last || String((parseFloat(read("from") || base) || 0) + parseFloat(read("by")));
    target.setAttribute(name, value);
    // An animation wins over a style sheet, and an attribute does not.
    target.style.setProperty(name, value);
  }
  return true;
}

/**
 * @param {Element} motion
 * @param {Document | ShadowRoot} root
 */
function endOfMotion(motion, root) {
  const named = motion.querySelector("mpath")?.href.baseVal.slice(1) ?? "";
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  path.setAttribute("d", root.getElementById(named)?.getAttribute("d") ?? motion.getAttribute("path") ?? "M0 0");
  const { x, y } = path.getPointAtLength(path.getTotalLength());
  return `${x} ${y}`;
}

/**
 * Shows the end of an SVG image's animations wherever it is used. Says whether that could be done.
 * @param {string} address
 * @param {string} markup
 */
async function finishSvgImage(address, markup) {
  const svg = new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
  const finished = [...svg.querySelectorAll("animate,animateMotion,animateTransform,set")].filter(finishSmil);
  if (finished.length === 0 && !/forwards|both/.test(markup)) return true;
  const style = document.createElementNS(svg.namespaceURI, "style");
  style.textContent = "*{animation-duration:0s!important;animation-delay:0s!important}";
  svg.append(style);
  const still = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;

  /** @type {{element: Element, style: Record<string, string>, pseudo: string | null}[]} */
  const uses = [];
  for (const element of allElements()) {
    if (element instanceof HTMLImageElement && element.currentSrc === address) {
      uses.push({ element, style: { content: `url("${still}")` }, pseudo: null });
    }
    for (const pseudo of [null, "::before", "::after"]) {
      const computed = getComputedStyle(element, pseudo);
      for (const name of /** @type {const} */ (["backgroundImage", "maskImage", "content"])) {
        if (computed[name].includes(`"${address}"`)) uses.push({ element, style: { [name]: computed[name].replace(address, () => still) }, pseudo });
      }
    }
  }
  if (uses.length === 0) return true;
  const trial = new Image();
  trial.src = still;
  // A content security policy may forbid such an image.
  if (!(await trial.decode().then(() => true, () => false))) return false;
  for (const { element, style, pseudo } of uses) overrideStyle(element, style, pseudo);
  return true;
}
