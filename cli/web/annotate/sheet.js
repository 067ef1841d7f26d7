// The marks on a picture: drawing a new one, and moving or resizing one that is there.

import { fill, svg } from "../lib/dom.js";
import { KINDS, dragged, grips, moved, resized, shapes } from "./marks.js";

/** @import { Manifest } from "../lib/api.js" */
/** @import { Pane } from "../lib/stage.js" */
/** @import { Item, Point } from "../lib/types.js" */

/**
 * Where marks may lie. Their origin is a point of the picture: the viewport's corner, on a page that was scrolled.
 * @typedef {{origin: Point, width: number, height: number}} Frame
 */

/**
 * @typedef {object} Listener
 * @property {(mark: Manifest) => void} add
 * @property {(id: string, mark: Manifest) => void} alter
 * @property {(id: string) => void} choose
 */

export class Sheet {
  tool = "select";
  /** @type {Item[]} */
  items = [];
  selected = "";
  faulty = "";
  /** What the pointer holds, and the mark that it makes at a point. @type {{id?: string, at: (point: Point) => Manifest} | null} */
  drag = null;

  /** @param {Pane} pane @param {Frame} frame @param {Listener} listener */
  constructor(pane, frame, listener) {
    this.pane = pane;
    this.frame = frame;
    this.listener = listener;
    this.layer = svg("g", { transform: `translate(${frame.origin.x} ${frame.origin.y})` });
    pane.canvas.append(this.layer);
  }

  /** @param {string} tool */
  use(tool) {
    this.tool = this.pane.window.dataset.tool = tool;
    this.pane.pans = !KINDS.includes(tool);
  }

  /** @param {PointerEvent} event @returns {Point} */
  locate(event) {
    const [{ x, y }, { origin, width, height }] = [this.pane.locate(event), this.frame];
    return { x: Math.max(0, Math.min(Math.round(x - origin.x), width)), y: Math.max(0, Math.min(Math.round(y - origin.y), height)) };
  }

  /** Lets a person draw. */
  listen() {
    const { canvas, window } = this.pane;
    canvas.addEventListener("pointerdown", (event) => {
      this.drag = event.button === 0 ? this.grasp(/** @type {Element} */ (event.target), this.locate(event)) : null;
      if (this.drag) canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!this.drag) return;
      event.stopPropagation();
      this.draw(this.drag.at(this.locate(event)));
    });
    canvas.addEventListener("pointerup", (event) => {
      const { drag } = this;
      this.drag = null;
      if (!drag) return;
      const mark = drag.at(this.locate(event));
      if (!mark) this.draw();
      else if (drag.id) this.listener.alter(drag.id, mark);
      else this.listener.add(mark);
    });
    window.addEventListener("keydown", (event) => {
      const [x, y] = [this.frame.width, Math.min(this.frame.height, this.frame.width)].map((side) => Math.round(side / 3));
      if (event.key === "Enter" && KINDS.includes(this.tool)) this.listener.add(dragged(this.tool, { x, y }, { x: 2 * x, y: 2 * y }));
    });
  }

  /** @param {Element} target @param {Point} start */
  grasp(target, start) {
    const [id, grip] = [target.closest("[data-item]")?.getAttribute("data-item") ?? "", target.getAttribute("data-grip")];
    const mark = this.items.find((item) => item.annotationItemId === id)?.mark;
    if (mark && grip) return { id, at: (/** @type {Point} */ point) => resized(mark, Number(grip), point) };
    if (mark) return { id, at: (/** @type {Point} */ point) => moved(mark, { x: point.x - start.x, y: point.y - start.y }, this.frame) };
    return KINDS.includes(this.tool) ? { at: (/** @type {Point} */ point) => dragged(this.tool, start, point) } : null;
  }

  /** @param {Manifest} [held] The mark under the pointer, as it is now. */
  draw(held) {
    const size = this.pane.picture.width / 60;
    const drawn = this.items.map(({ annotationItemId: id, mark: stored }) => {
      const [mark, isSelected] = [id === this.drag?.id ? held : stored, id === this.selected];
      return mark && svg("g", { class: `mark ${isSelected ? "selected" : ""} ${id === this.faulty ? "faulty" : ""}`, "data-item": id, onclick: () => this.listener.choose(id) },
        shapes(mark, size), isSelected && grips(mark).map(({ x, y }, grip) => svg("circle", { class: "grip", "data-grip": grip, cx: x, cy: y })));
    });
    fill(this.layer, drawn, held && !this.drag?.id && svg("g", { class: "mark selected" }, shapes(held, size)));
  }
}
