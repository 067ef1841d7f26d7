// A design with its regions, beside the page that it is measured against.

import { Editor } from "../annotate/editor.js";
import { onDesign } from "../annotate/intents.js";
import { get, media, path, post, viewer, withQuery } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { fill, h, redraw } from "../lib/dom.js";
import { go } from "../lib/navigation.js";
import { Camera, Pane } from "../lib/stage.js";
import { startChange } from "../lib/start.js";
import { action, badge, button, card, count, field, heading, inline, list, notice, prose, select, short, tell, tick } from "../lib/ui.js";
import { sideOf } from "./observation.js";

/** @import { Manifest } from "../lib/api.js" */
/** @import { Box, Listed, Screen } from "../lib/types.js" */
/** @import { Artifact } from "./artifact.js" */

/** @param {Manifest} requirement */
function wording({ subject, tolerance }) {
  const what = subject.region ? `${subject.region}.${subject.property}` : `${subject.subjectRegion} ${subject.measurement ?? subject.relationship} ${subject.relatedRegion}`;
  return tolerance ? `${what} ${tolerance.kind === "exact" ? "exact" : `±${tolerance.amount}${tolerance.kind === "percent" ? "%" : ""}`}` : what;
}

/** In a project, only those that an alias names. @returns {Promise<Listed[]>} */
async function captures() {
  const { records } = await get("index", { family: "observation", aliased: viewer.mode === "project" ? "true" : null });
  return records.filter((/** @type {Listed} */ it) => it.media);
}

/** The page beside a design, and which of its targets each region stands for. */
class Pairing {
  /** @type {Map<string, string>} */
  bound = new Map();
  selected = "";
  /** @type {{record: Listed, pane: Pane, targets: Record<string, Box>, names: string[], view: Manifest} | null} */
  page = null;
  panel = h("div", "stack");
  measured = h("div", { "aria-live": "polite" });

  /** @param {string} handle @param {Pane} pane @param {{id: string, rectangle: Box}[]} regions @param {Listed[]} candidates */
  constructor(handle, pane, regions, candidates) {
    this.handle = handle;
    this.pane = pane;
    this.regions = regions;
    this.candidates = candidates;
    this.panes = h("div", "panes", pane.element);
    viewer.bindings.filter((it) => regions.some((region) => region.id === it.referenceRegion)).forEach((it) => this.bound.set(it.referenceRegion, it.runtimeTarget));
    this.draw();
  }

  bindings() {
    return [...this.bound].filter(([, target]) => target).map(([referenceRegion, runtimeTarget]) => ({ referenceRegion, runtimeTarget }));
  }

  /** @param {string} handle */
  async pick(handle) {
    const record = this.candidates.find((it) => it.handle === handle);
    this.page = null;
    this.pane.camera.panes = [this.pane];
    if (record) {
      const [found, view] = await Promise.all([get(path`artifacts/${handle}`), get(path`references/${this.handle}/candidate/${handle}/view`)]);
      const side = sideOf(found);
      this.page = { record, view, targets: side.targets, names: Object.keys(found.artifact.targetEvidence), pane: new Pane({ caption: "The page", ...side }, new Camera()) };
    }
    this.bound.forEach((target, region) => this.page?.names.includes(target) === false && this.bound.delete(region));
    fill(this.panes, this.pane.element, this.page?.pane.element);
    fill(this.measured);
    this.draw();
  }

  /** Captures the pages as they are now, and shows the same scene of that. */
  async capture() {
    const scene = this.page?.record.scene;
    await post("checks");
    this.candidates = await captures();
    await this.pick(this.candidates.find((it) => it.alias === "current" && it.scene === scene)?.handle ?? "");
  }

  /** @param {Pane} other @param {boolean} isLocked */
  lock(other, isLocked) {
    const { camera } = this.pane;
    other.camera = isLocked ? camera : new Camera();
    camera.panes = [this.pane];
    other.camera.panes.push(other);
    other.resize();
  }

  /** @param {string} region */
  choose(region) {
    this.selected = region;
    this.draw();
  }

  /** @param {string} candidate */
  async measure(candidate) {
    const bind = this.bindings().map((it) => `${it.referenceRegion}=${it.runtimeTarget}`).join(",") || ",";
    const { evaluation, descriptions, obstacle } = await get(withQuery(path`references/${this.handle}/candidate/${candidate}/fidelity`, { bind }));
    const lines = evaluation.requirementResults.map((/** @type {Manifest} */ it, /** @type {number} */ index) => [badge(it.status), " ", descriptions[index]]);
    fill(this.measured, list(lines, obstacle ?? "Nothing was measured."));
  }

  draw() {
    const { page, bound, selected } = this;
    const regionOf = (/** @type {string} */ target) => [...bound].find(([, it]) => it === target)?.[0] ?? "";
    this.pane.outline(this.regions.map(({ id, rectangle }) => ({ box: rectangle, label: id, tone: "accent", selected: id === selected, choose: () => this.choose(id) })));
    page?.pane.outline(Object.entries(page.targets).map(([name, box]) =>
      ({ box, label: name, tone: "accent", selected: bound.get(selected) === name, choose: () => this.choose(regionOf(name)) })));
    const options = this.candidates.map((it) => /** @type {[string, string]} */ ([it.handle, it.alias ? `${it.alias} of ${it.scene}` : `${it.label} ${short(it.logicalId)}`]));
    const mayLock = page?.view.coordinateMapping.ok && page.view.compatibility.state !== "incomparable";
    const binder = (/** @type {string} */ id) => page && field(`Region ${id} stands for`, select(`bind ${id}`, [["", "Nothing"], ...page.names], bound.get(id), (target) => {
      bound.set(id, target);
      fill(this.measured);
      this.choose(id);
    }));
    redraw(this.panel,
      field("Capture", select("candidate", [["", "None"], ...options], page?.record.handle, (handle) => this.pick(handle).catch(tell))),
      page && [
        h("div", "row spread", badge(page.view.compatibility.state),
          tick("Zoom together", { name: "lock", disabled: !mayLock, checked: page.pane.camera === this.pane.camera, onchange: (event) => this.lock(page.pane, event.target.checked) })),
        [...page.view.compatibility.reasons.filter((/** @type {Manifest} */ it) => it.severity !== "unassessed").map((/** @type {Manifest} */ it) => it.message), page.view.coordinateMapping.reason]
          .filter(Boolean).map((reason) => notice("unsure", h("span", {}, prose(reason)))),
        this.regions.map(({ id }) => binder(id)),
        h("div", "row", button("Measure", () => this.measure(page.record.handle)), action("Check the live page", () => this.capture())),
        this.measured,
      ]);
  }
}

/** @param {string} handle @param {Manifest} artifact */
function approve(handle, artifact) {
  const holds = `${count(artifact.regions?.length ?? 0, "region")} and ${count(artifact.requirements?.length ?? 0, "requirement")}`;
  ask("Approve this design", "Approve", h("p", {}, `It has ${holds}. An approved design never changes, and a change can start from it.`),
    async () => go(path`/evidence/${(await post(path`references/${handle}/approve`)).handle}`));
}

/** @param {Artifact} found @returns {Promise<Screen>} */
export async function design(found) {
  const { handle, artifact } = found;
  const [{ regionRelationships, requirementAdequacy }, candidates] = await Promise.all([get(path`references/${handle}/view`), captures()]);
  const [isApproved, regions] = [artifact.lifecycle.state === "approved", artifact.regions ?? []];
  const { width, height } = artifact.image ?? artifact.sourceReference.image;
  const pane = new Pane({ caption: "The design", source: media(handle, isApproved ? "source-image" : "image"), width, height }, new Camera());
  const pairing = new Pairing(handle, pane, regions, candidates);
  const editor = await Editor.open(found, pane, onDesign(regions.map((/** @type {Manifest} */ it) => it.id)));
  const start = () => {
    if (!pairing.page) throw new Error("First choose a capture under “Beside a page”, and say what each region stands for.");
    startChange({ referenceHandle: handle, bindings: pairing.bindings(), scenes: [pairing.page.record.scene] });
  };
  const title = artifact.provenance.label ?? "Design";
  const { viewport, ...state } = artifact.applicability ?? {};
  const beside = card("Beside a page", pairing.panel);
  return {
    title,
    content: [
      heading([title, badge(artifact.lifecycle.state)], `${width}×${height}, for ${viewport ? `a viewport of ${viewport.width}×${viewport.height}` : "no stated viewport"}. ${Object.keys(state).length ? inline(state) : ""}`,
        isApproved ? action("Start a change…", start, { class: "primary" }) : action("Approve…", () => approve(handle, artifact), { class: regions.length ? "primary" : null })),
      h("div", "split",
        h("div", "card", h("div", "toolbar", editor.tools, pane.camera.controls()), pairing.panes),
        h("div", "stack", isApproved ? [beside, editor.panel] : [editor.panel, beside],
          card("Requirements", requirementAdequacy && h("p", {}, badge(requirementAdequacy.status)),
            list((artifact.requirements ?? []).map((/** @type {Manifest} */ it) => [h("code", {}, wording(it)), ` ${it.category}`]), "None yet. Mark a region, and require something of it.")),
          regionRelationships?.length > 0 && h("details", "", h("summary", {}, "How its regions stand"),
            list(regionRelationships.map((/** @type {Manifest} */ it) => `${it.subjectRegion} ${it.kind} ${it.relatedRegion}`))))),
    ],
  };
}
