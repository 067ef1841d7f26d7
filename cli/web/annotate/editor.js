// The items of an annotation, and saving them. Each step towards an effect is the person's own.

import { Refusal, get, mayWrite, path, post } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { h, redraw } from "../lib/dom.js";
import { go } from "../lib/navigation.js";
import { problem } from "../lib/problems.js";
import { startChange } from "../lib/start.js";
import { action, badge, button, count, link, list, notice, segments, short, tick } from "../lib/ui.js";
import { edited, intentFields, summary } from "./intents.js";
import { KINDS, markFields } from "./marks.js";
import { Sheet } from "./sheet.js";

/** @import { Manifest } from "../lib/api.js" */
/** @import { Pane } from "../lib/stage.js" */
/** @import { Item, Listed } from "../lib/types.js" */
/** @import { Artifact } from "../screens/artifact.js" */
/** @import { Vocabulary } from "./intents.js" */
/** @import { Frame } from "./sheet.js" */

/** Unsaved items by the handle that they began from, so that a look at another screen loses nothing. @type {Map<string, Item[]>} */
const drafts = new Map();
addEventListener("beforeunload", (event) => drafts.size > 0 && event.preventDefault());

/** @param {Item} item @returns {Item} */
const confirmed = (item) => ({ ...item, interpretation: { ...item.interpretation, state: "confirmed", confirmedAt: new Date().toISOString() } });

/** @param {Item} item */
const asks = ({ interpretation: { intent } }) => intent && !["inspect", "asset-sensitive"].includes(intent.kind);

/** The annotations of a picture, newest first. @param {string} handle @returns {Promise<Listed[]>} */
export const annotationsOf = async (handle) => (await get(path`artifacts/${handle}/annotations`)).records;

export class Editor {
  selected = "";
  /** The ids that are not ticked. @type {Set<string>} */
  skipped = new Set();
  /** What the server has refused of one item. @type {{id: string, text: string} | null} */
  fault = null;
  panel = h("section", "card");

  /** @param {Artifact} source @param {{pane: Pane, frame: Frame}} picture @param {Vocabulary} vocabulary @param {Listed[]} known The annotations of this picture. */
  constructor(source, { pane, frame }, vocabulary, known) {
    this.source = source;
    this.vocabulary = vocabulary;
    this.known = known;
    this.key = (source.annotation ?? source).handle;
    /** @type {Item[]} */
    this.saved = source.annotation?.artifact.items ?? [];
    this.items = drafts.get(this.key) ?? this.saved;
    this.sheet = new Sheet(pane, frame, { add: (mark) => this.add({ mark }), alter: (id, mark) => this.alter(id, mark), choose: (id) => this.choose(id) });
    this.tools = mayWrite() && segments("Tool", ["select", "pan", ...KINDS], "select", (tool) => this.sheet.use(tool));
    if (mayWrite()) this.sheet.listen();
    this.draw();
  }

  /** @param {Partial<Item>} parts */
  add(parts) {
    this.selected = `annotation-item-${crypto.randomUUID()}`;
    this.keep([...this.items, { annotationItemId: this.selected, interpretation: { state: "uninterpreted" }, ...parts }]);
  }

  /** @param {string} id @param {Manifest} mark */
  alter(id, mark) {
    this.selected = id;
    this.update(id, (now) => edited(now, { mark }, this.items, this.vocabulary));
  }

  /** @param {Item[]} items */
  keep(items) {
    [this.items, this.fault] = [items, null];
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

  /** @param {Item} item */
  form(item) {
    const { items, vocabulary } = this;
    const [id, { state, intent }] = [item.annotationItemId, item.interpretation];
    const require = () => this.add({ mark: { kind: "point", x: item.mark.x, y: item.mark.y }, association: { kind: "reference-region", regionId: intent.region.id } });
    return h("div", "form",
      this.fault?.id === id && problem(this.fault.text),
      intentFields(item, items, vocabulary, (next) => this.update(id, () => next)),
      item.mark && markFields(item.mark, (mark) => this.alter(id, mark)),
      h("div", "row", button("Confirm", () => this.update(id, confirmed), { class: "primary", disabled: state !== "candidate" }),
        intent?.region && item.mark && button("Require something of it", require),
        button("Delete", () => this.keep(this.items.filter((other) => other.annotationItemId !== id)))));
  }

  /** It gives the handle of what is saved, or nothing if the server has refused an item. @returns {Promise<string | undefined>} */
  async save() {
    const { items, source } = this;
    if (!drafts.has(this.key)) return source.annotation?.handle;
    try {
      const { handle } = await post("annotations", { sourceHandle: source.handle, parentAnnotationHandle: source.annotation?.handle, items });
      // It may have waited for a check, while the drawing went on.
      if (this.items !== items) drafts.set(handle, this.items);
      drafts.delete(this.key);
      go(path`/evidence/${handle}`);
      return handle;
    } catch (error) {
      return this.markFault(error);
    }
  }

  /** Opens the item that a refusal is about. Any other error is thrown on. @param {unknown} error @returns {undefined} */
  markFault(error) {
    if (!(error instanceof Refusal)) throw error;
    const [, named, text] = error.message.match(/^item "(.+?)…?": (.*)$/s) ?? [];
    const item = this.items.find((it, index) => (named ? it.annotationItemId.startsWith(named) : index === error.index));
    if (!item) throw error;
    this.fault = { id: (this.selected = item.annotationItemId), text: text ?? error.problem };
    this.draw();
  }

  /** The items that ask for something, and are ticked. */
  inUse() {
    return this.items.filter((item) => asks(item) && !this.skipped.has(item.annotationItemId));
  }

  /**
   * Hands on the items in use as they are on the screen. It first has the person confirm any that are not, and saves.
   * @param {(annotation: string, itemIds: string[]) => unknown} use
   */
  async useItems(use) {
    const [all, open] = [this.inUse(), this.inUse().filter((item) => item.interpretation.state !== "confirmed")];
    const goOn = async () => {
      if (open.length) this.keep(this.items.map((item) => (open.includes(item) ? confirmed(item) : item)));
      const handle = await this.save();
      if (handle) await use(handle, all.map((item) => item.annotationItemId));
    };
    if (open.length === 0) return goOn();
    ask("These marks are not confirmed", "Confirm and go on",
      [list(open.map((item) => summary(item, this.items, this.vocabulary))), h("p", "soft", "To go on without one, cancel and untick it.")], goOn);
  }

  /** What the items in use can become. */
  effects() {
    const disabled = this.inUse().length === 0;
    const open = (/** @type {{handle: string}} */ made) => go(path`/evidence/${made.handle}`);
    if (this.vocabulary.isDesign) {
      return action("Make a revision of the design", () => this.useItems((handle, itemIds) => post(path`annotations/${handle}/materialize-reference`, { itemIds }).then(open)), { disabled });
    }
    /** @param {string} handle @param {string[]} itemIds */
    const promote = (handle, itemIds) => ask("Promote to a contract", "Promote", [
      h("p", {}, `This writes a change contract of ${count(itemIds.length, "clause")}. By itself it judges no check.`),
      tick("Also start a change of this one scene from it, and activate that on this branch", { name: "activate" }),
    ], async ({ activate }) => {
      const made = await post(path`annotations/${handle}/promote-contract`, { itemIds, activateForCheck: Boolean(activate) });
      if (made.activation.change) return go(path`/changes/${made.activation.change}`);
      open(made);
      if (made.activation.reason) throw new Error(`The contract was written, but no change was started: ${made.activation.reason}`);
    });
    return [
      action("Start a change…", () => this.useItems((annotationHandle, itemIds) => startChange({ annotationHandle, itemIds })), { class: "primary", disabled }),
      action("Promote…", () => this.useItems(promote), { disabled }),
    ];
  }

  /** @param {Item} item */
  row(item) {
    const [id, text] = [item.annotationItemId, summary(item, this.items, this.vocabulary)];
    const onchange = () => {
      if (!this.skipped.delete(id)) this.skipped.add(id);
      this.draw();
    };
    return h("li", {},
      h("div", "item", mayWrite() && asks(item) && h("input", { type: "checkbox", name: `use ${id}`, "aria-label": `Use ${text}`, checked: !this.skipped.has(id), onchange }),
        h("button", { class: "finding", name: id, "aria-pressed": id === this.selected, onclick: () => this.choose(id) }, h("span", {}, text), badge(item.interpretation.state))),
      id === this.selected && mayWrite() && this.form(item));
  }

  draw() {
    const { items, source: { annotation } } = this;
    const childOf = (/** @type {string} */ id) => this.known.find((it) => it.relatedIds.supersedesAnnotationId === id);
    const newer = annotation && childOf(annotation.artifact.annotationId);
    const others = this.known.filter((it) => !childOf(it.logicalId) && it.handle !== annotation?.handle);
    const advice = mayWrite() ? "Choose a tool and draw on the picture, or press Enter on it. Then say what the mark is about and what you want." : "Nothing is drawn here.";
    Object.assign(this.sheet, { items, selected: this.selected, faulty: this.fault?.id }).draw();
    redraw(this.panel,
      h("h2", "row spread", annotation ? `Annotation ${short(annotation.artifact.annotationId)}` : "Annotation", drafts.has(this.key) && badge("unsaved")),
      newer && notice("unsure", link(path`/evidence/${newer.handle}`, "There is a newer revision.")),
      items.length ? h("ul", "items", items.map((item) => this.row(item))) : h("p", "soft", advice),
      h("div", "row", items.length > 0 && this.effects(),
        drafts.has(this.key) && [action(annotation ? "Save as a revision" : "Save", () => this.save()), button("Discard", () => this.keep(this.saved))]),
      others.length > 0 && h("details", "", h("summary", {}, `${count(others.length, "saved annotation")} of this picture`),
        list(others.map((it) => link(path`/evidence/${it.handle}`, `${short(it.logicalId)}: ${count(it.annotationItemCount, "item")}`)))));
  }
}
