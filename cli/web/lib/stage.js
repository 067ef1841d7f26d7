// Pictures with boxes on them, which zoom and pan together.

import { fill, h, set, svg } from "./dom.js";
import { button } from "./ui.js";

/** @import { Box, Point } from "./types.js" */
/** @typedef {{caption: string, source: string, width: number, height: number}} Picture */
/** @typedef {{box: Box, label?: string, tone?: string, selected?: boolean, choose?: () => void}} Outline */

const MAX_ZOOM = 8;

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
  }

  controls() {
    return h("div", { class: "segments", role: "group", "aria-label": "Zoom" },
      button("−", () => this.zoomTo(this.zoom / 1.5), { "aria-label": "Zoom out" }), this.readout,
      button("+", () => this.zoomTo(this.zoom * 1.5), { "aria-label": "Zoom in" }), button("Fit", () => this.zoomTo(1)));
  }
}

export class Pane {
  /** Whether dragging moves the picture. */
  pans = true;
  outlines = svg("g");

  /** @param {Picture} picture @param {Camera} camera */
  constructor(picture, camera) {
    const { caption, source, width, height } = picture;
    this.picture = picture;
    this.camera = camera;
    const missing = h("p", "empty soft", "This picture is missing or altered.");
    const onerror = (/** @type {{target: SVGImageElement}} */ { target }) => target.closest(".window > svg")?.replaceWith(missing);
    this.pictures = svg("g", {}, svg("image", { href: source, width, height, preserveAspectRatio: "none", onerror }));
    this.canvas = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": caption }, this.pictures, this.outlines);
    this.window = h("div", { class: "window", tabindex: 0, role: "group", "aria-label": `${caption}: arrow keys pan, plus and minus zoom` }, this.canvas);
    this.element = h("figure", "pane", h("figcaption", {}, caption), this.window);
    this.element.style.maxWidth = `${Math.max(width, 320)}px`;
    camera.panes.push(this);
    this.resize();
    this.listen();
    new ResizeObserver(() => this.canvas.style.setProperty("--unit", String(width / (this.canvas.clientWidth || width)))).observe(this.canvas);
  }

  resize() {
    this.canvas.style.width = `${this.camera.zoom * 100}%`;
  }

  listen() {
    const { window } = this;
    window.addEventListener("scroll", () => {
      for (const other of this.camera.panes.filter((pane) => pane !== this)) {
        const factor = other.canvas.clientWidth / this.canvas.clientWidth;
        // A shorter picture that has reached its end must not pull the other back.
        const reach = Math.min(other.window.scrollTop / factor, window.scrollHeight - window.clientHeight);
        if (Math.abs(reach - window.scrollTop) > 1 || Math.abs(other.window.scrollLeft / factor - window.scrollLeft) > 1) {
          other.window.scrollTo(window.scrollLeft * factor, window.scrollTop * factor);
        }
      }
    });
    window.addEventListener("pointermove", (event) => {
      if (this.pans && event.buttons === 1 && event.pointerType === "mouse") window.scrollBy(-event.movementX, -event.movementY);
    });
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

  /** Large boxes go below, so that each can be clicked. @param {Outline[]} outlines */
  outline(outlines) {
    const largestFirst = outlines.toSorted((a, b) => b.box.width * b.box.height - a.box.width * a.box.height);
    fill(this.outlines, largestFirst.map(({ box: { x, y, width, height }, label, tone, selected, choose }) =>
      set(svg("g", { onclick: choose }, svg("rect", { x, y, width, height }), label && svg("text", { x: Math.max(x, 0), y: Math.max(y, 0), dx: "0.4em", dy: "1.2em" }, label)),
        { class: `outline ${tone ?? "plain"} ${selected ? "selected" : ""}` })));
  }

  /** Scrolls a box into view. @param {Box} box */
  reveal(box) {
    const scale = this.canvas.clientWidth / this.picture.width;
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = this.window;
    const [x, y] = [box.x * scale, box.y * scale];
    if (y < scrollTop || y > scrollTop + clientHeight - 24 || x < scrollLeft || x > scrollLeft + clientWidth - 24) this.window.scrollTo(x - 24, y - 24);
  }

  /** The whole pixel of the picture that is nearest to a pointer. @param {MouseEvent} event @returns {Point} */
  locate(event) {
    const [shown, { width, height }] = [this.canvas.getBoundingClientRect(), this.picture];
    const along = (/** @type {number} */ offset, /** @type {number} */ end) => Math.min(end, Math.max(0, Math.round((offset * width) / shown.width)));
    return { x: along(event.clientX - shown.left, width), y: along(event.clientY - shown.top, height) };
  }
}
