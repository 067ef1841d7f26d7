// The server's pictures of a scene, and tight crops of them.

import { picture } from "../lib/api.js";
import { h, svg } from "../lib/dom.js";
import { drawOutlines } from "../lib/stage.js";

/** @import { Manifest } from "../lib/api.js" */
/** @import { Box } from "../lib/types.js" */
/** @import { ElementBoxes, Pictured, Row, Side } from "./types.js" */

/** @type {[Side, string][]} */
export const SIDES = [["before", "Before"], ["after", "After"]];
const MARGIN = 12;
/** A crop is twice as wide as it is tall. Of a larger element it shows the start, so that its words can still be read. */
const [LEAST_WIDTH, MOST_WIDTH] = [140, 320];

/** @param {Row} row */
export const toneOf = ({ mark }) => ({ stop: "unsure", fail: "bad", look: "unsure", ok: "good", edit: "good", note: "unsure" })[mark];

/** @param {number[]} numbers @returns {Box} */
export const boxOf = ([x, y, width, height]) => ({ x, y, width, height });

/** @param {Manifest} answer @returns {Pictured} */
export function pictured({ before, after, design, diff, boxes, missing }) {
  const shot = (/** @type {Manifest} */ it) => it && { ...it, source: picture(it.image) };
  return { before: shot(before), after: shot(after), design: shot(design), diff: diff && picture(diff), boxes, missing };
}

/**
 * The first element on both sides, at one scale. A side that lacks it shows the same place, and no box.
 * @param {Pictured} scene
 * @param {ElementBoxes[]} elements
 * @param {string} tone
 */
export function crops(scene, elements, tone) {
  const [first] = elements;
  const own = SIDES.flatMap(([side]) => (first[side] ? [boxOf(first[side])] : []));
  const needed = Math.max(...own.flatMap((box) => [box.width + 2 * MARGIN, 2 * (box.height + 2 * MARGIN)]));
  const width = Math.min(Math.max(needed, LEAST_WIDTH), MOST_WIDTH);
  const height = width / 2;
  return SIDES.map(([side, caption]) => {
    const [shot, box] = [scene[side], first[side] ? boxOf(first[side]) : own[0]];
    if (!shot) return h("span", "crop soft", `No picture ${side}`);
    /** @type {(from: number, size: number, room: number, end: number) => number} */
    const start = (from, size, room, end) => Math.max(0, Math.min(from - Math.max((room - size) / 2, MARGIN), end - room));
    const viewBox = `${start(box.x, box.width, width, shot.width)} ${start(box.y, box.height, height, shot.height)} ${width} ${height}`;
    return svg("svg", { class: "crop", role: "img", "aria-label": caption, viewBox },
      svg("image", { href: shot.source, width: shot.width, height: shot.height }),
      drawOutlines(elements.flatMap((element) => (element[side] ? [{ box: boxOf(element[side]), tone }] : []))));
  });
}

/** Runs `work` once, when the element first comes into view. @template {Element} E @param {E} element @param {() => unknown} work */
export function whenSeen(element, work) {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    work();
  });
  observer.observe(element);
  return element;
}
