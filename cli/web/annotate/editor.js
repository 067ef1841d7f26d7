// Drawing on a picture, and saving what was drawn. Each step towards an effect is the person's own.

import { get, mayWrite, path, post } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { fill, h, redraw, svg } from "../lib/dom.js";
import { go } from "../lib/navigation.js";
import { startChange } from "../lib/start.js";
import { action, badge, button, count, link, list, notice, segments, short, tick } from "../lib/ui.js";
import { edited, intentFields, summary } from "./intents.js";
import { KINDS, dragged, markFields, shapes } from "./marks.js";

/** @import { Pane } from "../lib/stage.js" */
/** @import { Item, Listed, Point } from "../lib/types.js" */
/** @import { Artifact } from "../screens/artifact.js" */
/** @import { Vocabulary } from "./intents.js" */

/** Unsaved items by the handle that they began from, so that a look at another screen loses nothing. @type {Map<string, Item[]>} */
const drafts = new Map();
addEventListener("beforeunload", (event) => drafts.size > 0 && event.preventDefault());

export class Editor {
  tool = "select";
  selected = "";
  /** The ids that are not ticked. @type {Set<string>} */
  skipped = new Set();
  layer = svg("g");
  panel = h("section", "card");

  /** @param {Artifact} source @param {Pane} pane @param {Vocabulary} vocabulary */
  static async open(source, pane, vocabulary) {
    /** @type {{records: Listed[]}} */
    const { records } = await get("index", { family: "visual-annotation" });
    const id = source.artifact.observationId ?? source.artifact.referenceId;
    return new Editor(source, pane, vocabulary, records.filter((it) => [it.relatedIds?.sourceObservationId, it.relatedIds?.sourceReferenceId].includes(id)));
  }

  /** @param {Artifact} source @param {Pane} pane @param {Vocabulary} vocabulary @param {Listed[]} known The annotations of this picture. */
  constructor(source, pane, vocabulary, known) {
    this.source = source;
    this.pane = pane;
    this.vocabulary = vocabulary;
    this.known = known;
    this.key = (source.annotation ?? source).handle;
    /** @type {Item[]} */
    this.saved = source.annotation?.artifact.items ?? [];
    this.items = drafts.get(this.key) ?? this.saved;
    this.tools = mayWrite() && segments("Tool", ["select", "pan", ...KINDS], this.tool, (tool) => {
      this.tool = pane.window.dataset.tool = tool;
      pane.pans = !KINDS.includes(tool);
    });
    pane.canvas.append(this.layer);
    this.listen();
    this.draw();
  }

  listen() {
    const { pane } = this;
    /** @type {Point | null} */
    let start = null;
    pane.canvas.addEventListener("pointerdown", (event) => {
      if (!KINDS.includes(this.tool) || event.button !== 0) return;
      start = pane.locate(event);
      pane.canvas.setPointerCapture(event.pointerId);
    });
    pane.canvas.addEventListener("pointermove", (event) => start && this.drawMarks(dragged(this.tool, start, pane.locate(event))));
    pane.canvas.addEventListener("pointerup", (event) => {
      if (start) this.add(dragged(this.tool, start, pane.locate(event)));
      start = null;
    });
    pane.window.addEventListener("keydown", (event) => {
      const [x, y] = [pane.picture.width, pane.picture.height].map((side) => Math.round(side / 3));
      if (event.key === "Enter" && KINDS.includes(this.tool)) this.add(dragged(this.tool, { x, y }, { x: 2 * x, y: 2 * y }));
    });
  }

  /** @param {import("../lib/api.js").Manifest} mark */
  add(mark) {
    if (!mark) return this.drawMarks();
    this.selected = `annotation-item-${crypto.randomUUID()}`;
    this.keep([...this.items, { annotationItemId: this.selected, mark, interpretation: { state: "uninterpreted" } }]);
  }

  /** @param {Item[]} items */
  keep(items) {
    this.items = items;
    if (JSON.stringify(items) === JSON.stringify(this.saved)) drafts.delete(this.key);
    else drafts.set(this.key, items);
    // A field reports its change as it loses the focus. The click that took the focus must land first.
    if (document.querySelector(":active")) addEventListener("pointerup", () => setTimeout(() => this.draw()), { once: true });
    else setTimeout(() => this.draw());
  }

  /** @param {string} id @param {(item: Item) => Item} edit */
  update(id, edit) {
    this.keep(this.items.map((item) => (item.annotationItemId === id ? edit(item) : item)));
  }

  /** @param {string} id */
  choose(id) {
    this.selected = id === this.selected ? "" : id;
    this.draw();
  }

  /** @param {import("../lib/api.js").Manifest} [growing] */
  drawMarks(growing) {
    const size = this.pane.picture.width / 60;
    fill(this.layer,
      this.items.map(({ annotationItemId: id, mark }) => mark && svg("g", { class: `mark ${id === this.selected ? "selected" : ""}`, onclick: () => this.choose(id) }, shapes(mark, size))),
      growing && svg("g", { class: "mark selected" }, shapes(growing, size)));
  }

  /** @param {Item} item */
  form(item) {
    const { items, vocabulary } = this;
    const id = item.annotationItemId;
    const confirm = () => this.update(id, (now) => ({ ...now, interpretation: { ...now.interpretation, state: "confirmed", confirmedAt: new Date().toISOString() } }));
    return h("div", "form",
      intentFields(item, items, vocabulary, (next) => this.update(id, () => next)),
      item.mark && markFields(item.mark, (mark) => this.update(id, (now) => edited(now, { mark }, items, vocabulary))),
      h("div", "row", button("Confirm", confirm, { class: "primary", disabled: item.interpretation.state !== "candidate" }),
        button("Delete", () => this.keep(this.items.filter((other) => other.annotationItemId !== id)))));
  }

  async save() {
    const { items, source } = this;
    const { handle } = await post("annotations", { sourceHandle: source.handle, parentAnnotationHandle: source.annotation?.handle, items });
    // It may have waited for a check, while the drawing went on.
    if (this.items !== items) drafts.set(handle, this.items);
    drafts.delete(this.key);
    go(path`/evidence/${handle}`);
  }

  /** What a saved annotation's ticked items can become. @param {string} handle @param {string[]} itemIds */
  effects(handle, itemIds) {
    const disabled = itemIds.length === 0;
    const open = (/** @type {{handle: string}} */ made) => go(path`/evidence/${made.handle}`);
    if (this.vocabulary.isDesign) {
      return action("Make a revision of the design", () => post(path`annotations/${handle}/materialize-reference`, { itemIds }).then(open), { class: "primary", disabled });
    }
    const promote = () => ask("Promote to a contract", "Promote", [h("p", {}, `This writes a change contract of ${count(itemIds.length, "clause")}.`), tick("Also judge checks by it", { name: "activate" })],
      async ({ activate }) => {
        const made = await post(path`annotations/${handle}/promote-contract`, { itemIds, activateForCheck: Boolean(activate) });
        open(made);
        if (made.activation.reason) throw new Error(`The contract was written, but not activated: ${made.activation.reason}`);
      });
    return [action("Start a change…", () => startChange({ annotationHandle: handle, itemIds }), { class: "primary", disabled }), action("Promote…", promote, { disabled })];
  }

  draw() {
    const { items, vocabulary, source: { annotation } } = this;
    const isSettled = annotation && !drafts.has(this.key);
    const asks = items.filter(({ interpretation: it }) => it.state === "confirmed" && !["inspect", "asset-sensitive"].includes(it.intent.kind)).map((item) => item.annotationItemId);
    const row = (/** @type {Item} */ item) => {
      const [id, text] = [item.annotationItemId, summary(item, items, vocabulary)];
      const onchange = () => {
        if (!this.skipped.delete(id)) this.skipped.add(id);
        this.draw();
      };
      return h("li", {},
        h("div", "item", isSettled && mayWrite() && asks.includes(id) && h("input", { type: "checkbox", name: `use ${id}`, "aria-label": `Use ${text}`, checked: !this.skipped.has(id), onchange }),
          h("button", { class: "finding", name: id, "aria-pressed": id === this.selected, onclick: () => this.choose(id) }, h("span", {}, text), badge(item.interpretation.state))),
        id === this.selected && mayWrite() && this.form(item));
    };
    const childOf = (/** @type {string} */ id) => this.known.find((it) => it.relatedIds.supersedesAnnotationId === id);
    const newer = annotation && childOf(annotation.artifact.annotationId);
    const others = this.known.filter((it) => !childOf(it.logicalId) && it.handle !== annotation?.handle);
    const advice = mayWrite() ? "Choose a tool and draw on the picture, or press Enter on it. Then say what the mark is about and what you want, confirm that, and save." : "Nothing is drawn here.";
    this.drawMarks();
    redraw(this.panel,
      h("h2", "row spread", annotation ? `Annotation ${short(annotation.artifact.annotationId)}` : "Annotation", drafts.has(this.key) && badge("unsaved")),
      newer && notice("unsure", link(path`/evidence/${newer.handle}`, "There is a newer revision.")),
      items.length ? h("ul", "items", items.map(row)) : h("p", "soft", advice),
      h("div", "row", drafts.has(this.key) && [action(annotation ? "Save as a revision" : "Save", () => this.save(), { class: items.some((item) => item.interpretation.state === "candidate") ? null : "primary" }), button("Discard", () => this.keep(this.saved))],
        isSettled && this.effects(annotation.handle, asks.filter((id) => !this.skipped.has(id)))),
      others.length > 0 && h("details", "", h("summary", {}, `${count(others.length, "saved annotation")} of this picture`),
        list(others.map((it) => link(path`/evidence/${it.handle}`, `${short(it.logicalId)}: ${count(it.annotationItemCount, "item")}`)))));
  }
}
