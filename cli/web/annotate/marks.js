// The five marks: making one from a drag, moving and resizing it, drawing it, and its numbers as fields.

import { h, svg } from "../lib/dom.js";
import { field } from "../lib/ui.js";

/** @import { Manifest } from "../lib/api.js" */
/** @import { Point } from "../lib/types.js" */

export const KINDS = ["point", "rectangle", "line", "arrow", "note"];

/** Nothing, if the drag is too short for that kind. @param {string} kind @param {Point} start @param {Point} end @returns {Manifest} */
export function dragged(kind, start, end) {
  const [width, height] = [Math.abs(end.x - start.x), Math.abs(end.y - start.y)];
  if (kind === "point") return { kind, ...end };
  if (kind === "note") return { kind, anchor: end, text: "Note" };
  if (kind === "rectangle") return width && height ? { kind, x: Math.min(start.x, end.x), y: Math.min(start.y, end.y), width, height } : null;
  return width || height ? { kind, start, end } : null;
}

/** The points by which a mark is resized. Opposite corners are two places apart. @param {Manifest} mark @returns {Point[]} */
export function grips({ kind, x, y, width, height, start, end }) {
  if (kind === "rectangle") return [{ x, y }, { x: x + width, y }, { x: x + width, y: y + height }, { x, y: y + height }];
  return start ? [start, end] : [];
}

/** Nothing, if no mark would be left. @param {Manifest} mark @param {number} grip @param {Point} to @returns {Manifest} */
export function resized(mark, grip, to) {
  const points = grips(mark);
  if (mark.kind === "rectangle") return dragged(mark.kind, points[(grip + 2) % 4], to);
  return grip === 0 ? dragged(mark.kind, to, mark.end) : dragged(mark.kind, mark.start, to);
}

/** It stops at the edges. @param {Manifest} mark @param {Point} by @param {{width: number, height: number}} room @returns {Manifest} */
export function moved(mark, by, room) {
  const points = grips(mark).length ? grips(mark) : [mark.anchor ?? mark];
  const within = (/** @type {number} */ step, /** @type {number[]} */ places, /** @type {number} */ end) => Math.max(-Math.min(...places), Math.min(step, end - Math.max(...places)));
  const [across, down] = [within(by.x, points.map((it) => it.x), room.width), within(by.y, points.map((it) => it.y), room.height)];
  const shift = (/** @type {Point} */ { x, y }) => ({ x: x + across, y: y + down });
  if (mark.start) return { ...mark, start: shift(mark.start), end: shift(mark.end) };
  return mark.anchor ? { ...mark, anchor: shift(mark.anchor) } : { ...mark, ...shift(mark) };
}

/** @param {Manifest} mark @param {number} size Of an arrow's head. @returns {SVGElement[]} */
export function shapes(mark, size) {
  const { kind, x, y, width, height, start, end, anchor } = mark;
  if (kind === "rectangle") return [svg("rect", { x, y, width, height })];
  if (kind === "point") return [svg("circle", { cx: x, cy: y })];
  if (kind === "note") return [svg("circle", { cx: anchor.x, cy: anchor.y }), svg("text", { ...anchor, dx: "0.8em", dy: "0.35em" }, mark.text)];
  const angle = Math.atan2(start.y - end.y, start.x - end.x);
  const barb = (/** @type {number} */ turn) => `${end.x + size * Math.cos(angle + turn)},${end.y + size * Math.sin(angle + turn)}`;
  const d = `M${start.x},${start.y} L${end.x},${end.y}${kind === "arrow" ? ` M${barb(0.5)} L${end.x},${end.y} L${barb(-0.5)}` : ""}`;
  return [svg("path", { d }), svg("path", { d, class: "reach" })];
}

/** They let a keyboard place a mark. @param {Manifest} mark @param {(mark: Manifest) => void} change */
export function markFields(mark, change) {
  /** @type {(values: Manifest, prefix: string, put: (values: Manifest) => void) => Node[]} */
  const numbers = (values, prefix, put) => Object.entries(values).flatMap(([key, value]) => {
    if (typeof value === "object") return numbers(value, `${key} `, (inner) => put({ ...values, [key]: inner }));
    const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => put({ ...values, [key]: Number(target.value) });
    return typeof value === "number" ? field(prefix + key, h("input", { type: "number", name: prefix + key, min: 0, value, onchange })) : [];
  });
  return [
    mark.kind === "note" && field("Text", h("textarea", { name: "text", rows: 2, maxlength: 2000, onchange: (event) => change({ ...mark, text: event.target.value }) }, mark.text)),
    h("div", "numbers", numbers(mark, "", change)),
  ];
}
