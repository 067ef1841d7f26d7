// Two pictures of a page, beside what was found between them. Choosing a finding shows its boxes, and the reverse.

import { fill, h, set, svg } from "./dom.js";
import { remember } from "./navigation.js";
import { Camera, Pane } from "./stage.js";
import { empty, segments, tick } from "./ui.js";

/** @import { Box } from "./types.js" */
/** @typedef {{source: string, width: number, height: number, targets: Record<string, Box>}} Side */
/** @typedef {{tone: string, label: string, text: string, targets: string[], area?: Box | null}} Finding */

const MODES = ["side-by-side", "slider", "onion-skin", "diff"];

/** @param {Finding} finding @param {Side} side @param {boolean} isAfter */
function boxes(finding, side, isAfter) {
  return finding.area && isAfter ? [finding.area] : finding.targets.flatMap((name) => side.targets[name] ?? []);
}

/**
 * One picture over the other.
 * @param {string} mode
 * @param {Side} before
 * @param {Side} after
 * @param {string | null} diff
 * @param {Camera} camera
 */
function layered(mode, before, after, diff, camera) {
  const [width, height] = [Math.max(before.width, after.width), Math.max(before.height, after.height)];
  const caption = { slider: "Before on the left, after on the right", "onion-skin": "From before to after" }[mode] ?? "The pixels that differ";
  const pane = new Pane({ caption, source: diff ?? after.source, width, height }, camera);
  if (mode === "diff" && diff) return { pane, control: null };
  const [lower, upper] = [after, before].map((side) => svg("image", { href: side.source, width: side.width, height: side.height }));
  const [clip, divider] = [svg("svg", { height }, upper), svg("line", { class: "divider", y2: height })];
  fill(pane.pictures, lower, clip, mode === "slider" && divider);
  if (mode === "diff") return { pane, control: void set(clip, { class: "difference" }) };
  const mix = (/** @type {number} */ share) => {
    set(clip, mode === "slider" ? { width: width * share } : { opacity: 1 - share });
    set(divider, { x1: width * share, x2: width * share });
  };
  mix(0.5);
  const control = h("input", { type: "range", min: 0, max: 100, value: 50, "aria-label": caption, oninput: (event) => mix(event.target.value / 100) });
  return { pane, control };
}

/**
 * @param {{before: Side | null, after: Side | null, diff: string | null, findings: Finding[]}} evidence
 * @param {import("./dom.js").Child[]} more It goes below the findings.
 */
export function compare({ before, after, diff, findings }, ...more) {
  const [camera, stage] = [new Camera(), h("div", "panes")];
  /** @type {{pane: Pane, side: Side}[]} */
  let shown = [];
  let [selected, outlined] = [-1, true];

  function outline() {
    rows.forEach((row, index) => set(row, { "aria-pressed": index === selected }));
    for (const { pane, side } of shown) {
      pane.outline(findings.flatMap((finding, index) => {
        const isQuiet = index !== selected && (finding.tone === "good" || side !== after || selected >= 0 || !outlined);
        return boxes(finding, side, side === after).map((box) => ({ box, tone: isQuiet ? "quiet" : finding.tone, selected: index === selected, choose: () => choose(index) }));
      }));
    }
  }

  /** @param {number} index */
  function choose(index) {
    selected = index === selected ? -1 : index;
    outline();
    rows[index].scrollIntoView({ block: "nearest" });
    const last = shown.at(-1);
    if (last && selected >= 0) boxes(findings[index], last.side, last.side === after).slice(0, 1).forEach((box) => last.pane.reveal(box));
  }

  /** @param {string} mode */
  function show(mode) {
    camera.panes = [];
    if (mode !== MODES[0] && before && after) {
      const { pane, control } = layered(mode, before, after, diff, camera);
      shown = [{ pane, side: after }];
      if (control) pane.window.before(control);
      fill(stage, pane.element);
    } else {
      const sides = /** @type {[string, Side | null][]} */ ([["Before", before], ["After", after]]);
      shown = sides.flatMap(([caption, side]) => (side ? { pane: new Pane({ caption, ...side }, camera), side } : []));
      fill(stage, sides.map(([caption, side]) => shown.find((it) => it.side === side)?.pane.element ?? empty(caption, "There is no such picture here.")));
    }
    outline();
  }

  const rows = findings.map((finding, index) =>
    h("button", { class: `finding ${finding.tone}`, onclick: () => choose(index) }, h("strong", {}, finding.label), h("span", {}, finding.text)));
  const mode = MODES.find((it) => it === new URLSearchParams(location.search).get("mode")) ?? MODES[0];
  show(mode);
  const modes = segments("How to compare", MODES, mode, (chosen) => {
    remember({ mode: chosen });
    show(chosen);
  });
  const onchange = () => {
    outlined = !outlined;
    outline();
  };
  return h("div", "split",
    h("div", "card", h("div", "toolbar", before && after && modes, tick("Outline problems", { checked: true, onchange }), camera.controls()), stage),
    h("div", "stack", h("section", "card", h("h2", {}, "Findings"), rows.length ? h("div", "findings", rows) : h("p", "soft", "None is recorded.")), ...more));
}
