// A capture, with its targets and what has been drawn on it.

import { Editor, annotationsOf } from "../annotate/editor.js";
import { onCapture } from "../annotate/intents.js";
import { get, media, path } from "../lib/api.js";
import { fill, h, redraw, svg } from "../lib/dom.js";
import { Camera, Pane } from "../lib/stage.js";
import { badge, card, facts, heading, inline, list, tick, when, words } from "../lib/ui.js";

/** @import { Manifest } from "../lib/api.js" */
/** @import { Box, Screen } from "../lib/types.js" */
/** @import { Artifact } from "./artifact.js" */

/** No annotation can be wider or taller. */
const MOST_PIXELS = 8192;

/** The picture of the whole page if there is one, with the targets in it, and where its viewport begins. @param {Artifact} observation */
export function sideOf({ handle, artifact: { pageEvidence: page, targetEvidence, requestConfig }, wholePage }) {
  const origin = wholePage ? { x: page.windowScrollX.value ?? 0, y: page.windowScrollY.value ?? 0 } : { x: 0, y: 0 };
  const shown = Object.entries(targetEvidence).filter(([, it]) => it.geometry?.value && it.visibility?.value?.visible !== false);
  /** @type {Record<string, Box>} */
  const targets = Object.fromEntries(shown.map(([name, { geometry: { value: box } }]) => [name, { ...box, x: box.x + origin.x, y: box.y + origin.y }]));
  /** @type {number[]} */
  const [width, height] = wholePage?.map((side) => side / (page.devicePixelRatio.value ?? 1)) ?? [requestConfig.viewport.width, requestConfig.viewport.height];
  return { source: media(handle, wholePage ? "full-page" : "screenshot"), width, height, targets, origin };
}

/** @param {Box} box */
const middle = (box) => [box.x + box.width / 2, box.y + box.height / 2];

/** @param {Artifact} found @returns {Promise<Screen>} */
export async function observation(found) {
  const { artifact, handle } = found;
  const [side, camera] = [sideOf(found), new Camera()];
  const [{ graph }, known] = await Promise.all([get(path`observations/${handle}/relationships`), annotationsOf(handle)]);
  const [pane, details, ties] = [new Pane({ caption: found.wholePage ? "The whole page" : "The viewport", ...side }, camera), h("div", "stack"), svg("g", { class: "ties" })];
  const names = Object.keys(artifact.targetEvidence);
  const shown = { boxes: true, labels: true, relationships: false };
  let selected = "";
  pane.canvas.append(ties);

  /** @param {string} name */
  function choose(name) {
    selected = name;
    const outlined = Object.entries(side.targets).filter(([it]) => shown.boxes || it === name);
    pane.outline(outlined.map(([it, box]) => ({ box, label: shown.labels ? it : undefined, tone: "accent", selected: it === name, current: it === name, choose: () => choose(it) })));
    camera.revealCurrent();
    /** @type {Manifest[]} */
    const related = graph.pairwiseRelationships.filter((/** @type {Manifest} */ it) => !name || [it.subjectTarget, it.relatedTarget].includes(name));
    fill(ties, shown.relationships && related.map((it) => {
      const [[x1, y1], [x2, y2]] = [it.subjectTarget, it.relatedTarget].map((end) => middle(side.targets[end]));
      return svg("line", { x1, y1, x2, y2 });
    }));
    redraw(details,
      h("div", "row", names.map((it) => h("button", { name: `target ${it}`, "aria-pressed": it === name, onclick: () => choose(it === name ? "" : it) }, it))),
      name ? facts(Object.entries(artifact.targetEvidence[name]).map(([key, it]) => [words(key), "value" in it ? inline(it.value.selectionStatus ?? it.value) : h("span", "soft", it.reason)]))
        : h("p", "soft", names.length ? "Choose one here or on the picture." : "This capture has none."),
      shown.relationships && list(related.map((it) => `${it.subjectTarget} ${it.kind} ${it.relatedTarget}`)));
  }

  choose("");
  const switches = /** @type {(keyof typeof shown)[]} */ (Object.keys(shown)).map((key) => tick(words(key), {
    checked: shown[key],
    onchange: () => {
      shown[key] = !shown[key];
      choose(selected);
    },
  }));
  const { documentWidth, documentHeight } = artifact.pageEvidence;
  const { viewport } = artifact.requestConfig;
  const [width, height] = [[side.width, documentWidth.value, viewport.width], [side.height, documentHeight.value, viewport.height]]
    .map(([pictured, document = 0, window]) => Math.floor(Math.min(pictured, Math.max(document, window), MOST_PIXELS)));
  const editor = new Editor(found, { pane, frame: { origin: side.origin, width, height } }, onCapture(names, graph), known);
  const title = artifact.pageEvidence.title?.value || "Capture";
  return {
    title,
    content: [
      heading([title, badge(artifact.completion.state)], [`${artifact.requestConfig.targetUrl} at ${viewport.width}×${viewport.height}, `, when(artifact.provenance.capturedAt)]),
      h("div", "split",
        h("div", "card", h("div", "toolbar", editor.tools, h("div", "row", switches), camera.controls()), h("div", "panes", pane.element)),
        h("div", "stack", editor.panel, card("Targets", details),
          artifact.diagnostics.length > 0 && card("Diagnostics", list(artifact.diagnostics.map((/** @type {Manifest} */ it) => it.message))))),
    ],
  };
}
