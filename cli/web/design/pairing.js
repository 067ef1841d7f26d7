// The page beside a design, and which of its targets each region stands for.

import { get, path, post, viewer } from "../lib/api.js";
import { fill, h, redraw } from "../lib/dom.js";
import { Camera, Pane } from "../lib/stage.js";
import { action, badge, button, field, list, notice, prose, select, short, tell, tick } from "../lib/ui.js";
import { sideOf } from "../screens/observation.js";

/** @import { Manifest } from "../lib/api.js" */
/** @import { Box, Listed } from "../lib/types.js" */

/** @returns {Promise<Listed[]>} */
export const captures = async () => (await get("captures")).captures;

export class Pairing {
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

  /** @param {string} choice The number of a candidate. An untouched scene has one handle under two aliases. */
  async pick(choice) {
    const record = this.candidates[Number(choice || NaN)];
    this.page = null;
    this.pane.camera.panes = [this.pane];
    if (record) {
      const { handle } = record;
      const [found, view] = await Promise.all([get(path`artifacts/${handle}`), get(path`references/${this.handle}/candidate/${handle}/view`, { brief: "true" })]);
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
    await this.pick(String(this.candidates.findIndex((it) => it.alias === "current" && it.scene === scene)));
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
    const { evaluation, descriptions, obstacle } = await get(path`references/${this.handle}/candidate/${candidate}/fidelity`, { bind });
    const lines = evaluation.requirementResults.map((/** @type {Manifest} */ it, /** @type {number} */ index) => [badge(it.status), " ", descriptions[index]]);
    fill(this.measured, list(lines, obstacle ?? "Nothing was measured."));
  }

  draw() {
    const { page, bound, selected } = this;
    const regionOf = (/** @type {string} */ target) => [...bound].find(([, it]) => it === target)?.[0] ?? "";
    this.pane.outline(this.regions.map(({ id, rectangle }) => ({ box: rectangle, label: id, tone: "accent", selected: id === selected, choose: () => this.choose(id) })));
    page?.pane.outline(Object.entries(page.targets).map(([name, box]) =>
      ({ box, label: name, tone: "accent", selected: bound.get(selected) === name, choose: () => this.choose(regionOf(name)) })));
    const options = this.candidates.map((it, number) => /** @type {[string, string]} */ ([String(number), it.alias ? `${it.alias} of ${it.scene}` : `${it.label} ${short(it.logicalId)}`]));
    const mayLock = page?.view.coordinateMapping.ok && page.view.compatibility.state !== "incomparable";
    const binder = (/** @type {string} */ id) => page && field(`Region ${id} stands for`, select(`bind ${id}`, [["", "Nothing"], ...page.names], bound.get(id), (target) => {
      bound.set(id, target);
      fill(this.measured);
      this.choose(id);
    }));
    redraw(this.panel,
      field("Capture", select("candidate", [["", "None"], ...options], page && String(this.candidates.indexOf(page.record)), (choice) => this.pick(choice).catch(tell))),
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
