// Pictures with boxes on them, which zoom and pan together.

import { fill, h, svg } from "./dom.js";
import { button } from "./ui.js";

/** @import { Box, Point } from "./types.js" */
/** @typedef {{caption: string, source: string, width: number, height: number}} Picture */
/** @typedef {{box: Box, label?: string, tone?: string, selected?: boolean, current?: boolean, choose?: () => void}} Outline */

const MAX_ZOOM = 8;
/** A pointer that moves further than this has dragged, and has not clicked. */
const CLICK_PX = 4;

/** The zoom and the place that some panes share. 1 fits the width. */
export class Camera {
  zoom = 1;
  /** @type {Pane[]} */
  panes = [];
  readout = h("output", { class: "zoom", "aria-label": "Zoom" }, "1×");

  /** @param {number} zoom */
  zoomTo(zoom) {
    const before = this.zoom;
    this.zoom = Math.min(MAX_ZOOM, Math.max(1, zoom));
    this.readout.value = `${Number(this.zoom.toFixed(1))}×`;
    for (const pane of this.panes) {
      const { scrollLeft, scrollTop, clientWidth, clientHeight } = pane.window;
      const factor = this.zoom / before;
      pane.resize();
      pane.window.scrollTo((scrollLeft + clientWidth / 2) * factor - clientWidth / 2, (scrollTop + clientHeight / 2) * factor - clientHeight / 2);
    }
    this.revealCurrent();
  }

  /** Scrolls each pane to the current element. It gives that element's outline on the last side that has one. */
  revealCurrent() {
    const found = this.panes.map((pane) => /** @type {SVGGElement | null} */ (pane.canvas.querySelector(".outline.current")));
    const last = found.findLast(Boolean);
    if (last) this.panes.forEach((pane, index) => pane.centre((found[index] ?? last).getBBox()));
    return last;
  }

  controls() {
    return h("div", { class: "segments", role: "group", "aria-label": "Zoom" },
      button("−", () => this.zoomTo(this.zoom / 1.5), { "aria-label": "Zoom out" }), this.readout,
      button("+", () => this.zoomTo(this.zoom * 1.5), { "aria-label": "Zoom in" }), button("Fit", () => this.zoomTo(1)));
  }
}

/** Large boxes go below, so that each can be clicked. @param {Outline[]} outlines */
export function drawOutlines(outlines) {
  const largestFirst = outlines.toSorted((a, b) => b.box.width * b.box.height - a.box.width * a.box.height);
  return largestFirst.map(({ box: { x, y, width, height }, label, tone, selected, current, choose }) =>
    svg("g", { class: ["outline", tone ?? "plain", selected && "selected", current && "current"].filter(Boolean).join(" "), onclick: choose },
      svg("rect", { x, y, width, height }),
      label && svg("text", { x: Math.max(x, 0), y: Math.max(y, 0), dx: "0.4em", dy: "1.2em" }, label)));
}

export class Pane {
  /** Whether dragging moves the picture. */
  pans = true;
  outlines = svg("g");
  /** Where the page's own code has scrolled it to. The other panes do not follow that. */
  placedAt = "";

  /** @param {Picture} picture @param {Camera} camera */
  constructor(picture, camera) {
    const { caption, source, width, height } = picture;
    this.picture = picture;
    this.camera = camera;
    const missing = h("p", "empty soft", "This picture is missing or altered.");
    const onerror = (/** @type {{target: SVGImageElement}} */ { target }) => target.closest(".window > svg")?.replaceWith(missing);
    this.pictures = svg("g", {}, svg("image", { href: source, width, height, onerror }));
    this.canvas = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": caption }, this.pictures, this.outlines);
    this.window = h("div", { class: "window", tabindex: 0, role: "group", "aria-label": `${caption}: arrow keys pan, plus and minus zoom` }, this.canvas);
    this.element = h("figure", "pane", h("figcaption", {}, caption), this.window);
    // With its border, so that a picture that fits is shown pixel for pixel.
    this.element.style.maxWidth = `${Math.max(width, 320) + 2}px`;
    camera.panes.push(this);
    this.resize();
    this.listen();
    new ResizeObserver(() => this.canvas.style.setProperty("--unit", String(width / (this.canvas.clientWidth || width)))).observe(this.canvas);
  }

  resize() {
    this.canvas.style.width = `${this.camera.zoom * 100}%`;
  }

  /** Screen pixels for each of the picture's. */
  scale() {
    return this.canvas.clientWidth / this.picture.width;
  }

  /** @param {number} left @param {number} top */
  place(left, top) {
    this.window.scrollTo(left, top);
    this.placedAt = `${this.window.scrollLeft},${this.window.scrollTop}`;
  }

  listen() {
    const { window } = this;
    window.addEventListener("scroll", () => {
      if (this.placedAt === `${window.scrollLeft},${window.scrollTop}`) return;
      this.placedAt = "";
      for (const other of this.camera.panes.filter((pane) => pane !== this)) {
        const factor = other.scale() / this.scale();
        other.place(window.scrollLeft * factor, window.scrollTop * factor);
      }
    });
    let travelled = 0;
    window.addEventListener("pointerdown", () => (travelled = 0), { capture: true });
    window.addEventListener("pointermove", (event) => {
      if (!this.pans || event.buttons !== 1 || event.pointerType !== "mouse") return;
      travelled += Math.hypot(event.movementX, event.movementY);
      window.scrollBy(-event.movementX, -event.movementY);
    });
    window.addEventListener("click", (event) => travelled > CLICK_PX && event.stopPropagation(), { capture: true });
    window.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.camera.zoomTo(this.camera.zoom * Math.exp(-event.deltaY / 300));
    }, { passive: false });
    window.addEventListener("keydown", (event) => {
      const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5, 0: 0 }[event.key];
      if (factor !== undefined && !event.ctrlKey && !event.metaKey) this.camera.zoomTo(this.camera.zoom * factor);
    });
  }

  /** @param {Outline[]} outlines */
  outline(outlines) {
    fill(this.outlines, drawOutlines(outlines));
  }

  /** Scrolls a box to the middle, or to its start if it does not fit. @param {Box} box */
  centre(box) {
    const [scale, { clientWidth, clientHeight }] = [this.scale(), this.window];
    const start = (/** @type {number} */ from, /** @type {number} */ size, /** @type {number} */ room) => from * scale - Math.max((room - size * scale) / 2, 12);
    this.place(start(box.x, box.width, clientWidth), start(box.y, box.height, clientHeight));
  }

  /** The whole pixel of the picture that is nearest to a pointer. @param {MouseEvent} event @returns {Point} */
  locate(event) {
    const [shown, { width, height }] = [this.canvas.getBoundingClientRect(), this.picture];
    const along = (/** @type {number} */ offset, /** @type {number} */ end) => Math.min(end, Math.max(0, Math.round((offset * width) / shown.width)));
    return { x: along(event.clientX - shown.left, width), y: along(event.clientY - shown.top, height) };
  }
}
