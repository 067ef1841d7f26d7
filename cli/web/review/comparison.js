// The whole page before and after, in four modes. Each element is boxed on the side where it exists.

import { fill, h, set, svg } from "../lib/dom.js";
import { remember } from "../lib/navigation.js";
import { Camera, Pane, drawOutlines } from "../lib/stage.js";
import { empty, notice, prose, segments, tick } from "../lib/ui.js";
import { SIDES, boxOf } from "./pictures.js";

/** @import { Outline } from "../lib/stage.js" */
/** @import { ElementBoxes, Pictured, Shot, Side } from "./types.js" */
/** @typedef {Omit<Outline, "box"> & {boxes: ElementBoxes}} Boxed */

const MODES = ["side-by-side", "slider", "onion-skin", "diff"];

/** @param {Shot} shot */
const image = ({ source, width, height }) => svg("image", { href: source, width, height });

export class Comparison {
  camera = new Camera();
  mode = MODES.find((it) => it === new URLSearchParams(location.search).get("mode")) ?? MODES[0];
  showsBoxes = true;
  /** @type {Pictured | null} */
  scene = null;
  /** @type {Boxed[]} */
  elements = [];
  /** Where the boxes of each side are drawn. @type {[Side, SVGElement][]} */
  layers = [];
  panes = h("div", "panes");
  remarks = h("div", "stack");
  design = h("div", "stack");
  modes = segments("How to compare", MODES, this.mode, (mode) => {
    remember({ mode });
    this.mode = mode;
    this.layOut();
    this.outline();
    this.camera.revealCurrent();
  });

  /** @param {import("../lib/dom.js").Child} place It goes above the pictures. */
  constructor(place) {
    const onchange = () => {
      this.showsBoxes = !this.showsBoxes;
      this.outline();
    };
    const toolbar = h("div", "toolbar", this.modes, tick("Boxes", { checked: true, onchange }), this.camera.controls());
    this.element = h("section", { class: "card stage", "aria-label": "The whole page" }, place, toolbar, this.remarks, this.panes, this.design);
  }

  /** @param {Pictured} scene @param {Boxed[]} elements */
  show(scene, elements) {
    this.elements = elements;
    if (scene !== this.scene) {
      this.scene = scene;
      this.layOut();
    }
    this.outline();
  }

  outline() {
    for (const [side, layer] of this.layers) {
      const own = this.elements.flatMap(({ boxes, ...look }) => (boxes[side] ? [{ ...look, box: boxOf(boxes[side]) }] : []));
      fill(set(layer, { "data-side": side, visibility: this.showsBoxes ? null : "hidden" }), drawOutlines(own));
    }
  }

  layOut() {
    const { scene, mode } = this;
    if (!scene) return;
    const { before, after, diff, design, missing } = scene;
    [this.camera.panes, this.layers] = [[], []];
    this.modes.hidden = !(before && after);
    fill(this.remarks, missing && notice("bad", h("span", {}, prose(missing))));
    fill(this.design, design && new Pane({ caption: "The design", ...design }, new Camera()).element);
    if (before && after && mode === "diff") fill(this.panes, this.pane("before", "Before", before).element, this.difference(before, after, diff));
    else if (before && after && mode !== MODES[0]) fill(this.panes, this.layered(before, after));
    else if (!before && after && !missing) fill(this.panes, this.pane("after", "The page, which has no earlier baseline", after).element);
    else fill(this.panes, SIDES.map(([side, caption]) => (scene[side] ? this.pane(side, caption, scene[side]).element : empty(caption, "There is no such picture here."))));
  }

  /** @param {Side} side @param {string} caption @param {Shot} shot */
  pane(side, caption, shot) {
    const pane = new Pane({ caption, ...shot }, this.camera);
    this.layers.push([side, pane.outlines]);
    return pane;
  }

  /** It has the size and the boxes of the later page. @param {Shot} before @param {Shot} after @param {string | null | undefined} diff */
  difference(before, after, diff) {
    const pane = this.pane("after", "The pixels that differ, on the page after", { ...after, source: diff ?? after.source });
    if (!diff) pane.pictures.append(set(image(before), { class: "difference" }));
    return pane.element;
  }

  /** The earlier page lies over the later one, and each has its own boxes. @param {Shot} before @param {Shot} after */
  layered(before, after) {
    const [width, height, isSlider] = [Math.max(before.width, after.width), Math.max(before.height, after.height), this.mode === "slider"];
    const caption = isSlider ? "Before on the left, after on the right" : "From before to after";
    const pane = this.pane("after", caption, { ...after, width, height });
    fill(pane.pictures, image(after));
    const [boxes, divider] = [svg("g"), svg("line", { class: "divider", y2: height })];
    const upper = svg("svg", { class: "upper", height }, svg("rect", { class: "backdrop", width, height }), image(before), boxes);
    this.layers.unshift(["before", boxes]);
    pane.canvas.append(upper, isSlider ? divider : "");
    const mix = (/** @type {number} */ share) => {
      set(upper, isSlider ? { width: width * share } : { opacity: 1 - share });
      set(divider, { x1: width * share, x2: width * share });
    };
    mix(0.5);
    pane.window.before(h("input", { type: "range", min: 0, max: 100, value: 50, "aria-label": caption, oninput: (event) => mix(event.target.value / 100) }));
    return pane.element;
  }
}
