// Rows beside the whole page. A reviewer steps through the rows, and through each row's elements in all its scenes.

import { fill, h, redraw, set } from "../lib/dom.js";
import { remember } from "../lib/navigation.js";
import { button, card, list, prose, select, tell } from "../lib/ui.js";
import { Comparison } from "./comparison.js";
import { crops, toneOf, whenSeen } from "./pictures.js";
import { isForReview } from "./verdicts.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Pictured, Row } from "./types.js" */
/** @import { Verdicts } from "./verdicts.js" */

/**
 * @typedef {object} Subject
 * @property {Row[]} rows
 * @property {[string, string][]} scenes Each name, and how a list shows it.
 * @property {(scene: string) => Promise<Pictured>} load
 * @property {Verdicts} [verdicts] Without them, the rows are only looked at.
 * @property {HTMLElement} [finish] It gets the focus when every row is marked.
 * @property {() => void} [onverdict]
 */

/** A page's own words may have backticks, which are no markup. @param {Row} row */
export function wordsOf({ kind, text }) {
  const shown = text.replaceAll(" -> ", " → ");
  return ["content", "added", "removed"].includes(kind) ? shown : prose(shown);
}

export class Review {
  row = -1;
  scene = "";
  element = 0;
  turn = 0;
  /** @type {Map<string, Promise<Pictured>>} */
  loaded = new Map();
  /** @type {Map<number, {item: HTMLElement, opener: HTMLElement, marks: HTMLElement}>} */
  shown = new Map();
  position = h("span", { class: "soft", "aria-live": "polite" });

  /** @param {Subject} subject @param {Child[]} more It goes below the rows. */
  constructor(subject, ...more) {
    const { rows, scenes, verdicts } = subject;
    this.subject = subject;
    this.picker = set(select("scene", scenes, "", (scene) => this.openScene(scene)), { "aria-label": "Scene", hidden: scenes.length < 2 });
    const steps = h("div", "row", this.position, button("‹", () => this.step(-1), { "aria-label": "Previous element" }), button("›", () => this.step(1), { "aria-label": "Next element" }));
    this.comparison = new Comparison(h("div", "toolbar", this.picker, rows.some(isForReview) && steps));
    const items = rows.flatMap((row, number) => (isForReview(row) ? [this.item(row, number)] : []));
    const others = rows.filter((row) => !isForReview(row)).map((row) => [h("strong", toneOf(row), `${row.label}: `), wordsOf(row)].flat());
    const keys = [["J", "K", "row"], ["N", "P", "element"], ...(verdicts ? [["Y", "", "wanted"], ["X", "", "not wanted"]] : [])];
    this.content = h("div", "review",
      h("div", "stack",
        card("Findings", items.length ? h("ol", "findings", items) : h("p", "soft", "No difference was found."),
          items.length > 0 && h("p", "keys soft", keys.map(([one, other, what]) => h("span", {}, h("kbd", {}, one), other && h("kbd", {}, other), ` ${what}`)))),
        others.length > 0 && card("Also", list(others)), ...more),
      this.comparison.element);
  }

  /** Opens where the address says, or else on the first row. @param {AbortSignal} signal It ends the keys. */
  async open(signal) {
    document.addEventListener("keydown", (event) => this.press(event), { signal });
    const query = new URLSearchParams(location.search);
    const scene = this.subject.scenes.find(([name]) => name === query.get("scene"))?.[0];
    const [first = -1] = this.shown.keys();
    this.row = this.shown.has(Number(query.get("row") ?? NaN)) ? Number(query.get("row")) : first;
    await this.openScene(scene ?? this.subject.rows[this.row]?.scenes[0] ?? this.subject.scenes[0][0], Number(query.get("element")));
  }

  /** @param {string} scene */
  load(scene) {
    if (!this.loaded.has(scene)) this.loaded.set(scene, this.subject.load(scene));
    return /** @type {Promise<Pictured>} */ (this.loaded.get(scene));
  }

  /** @param {Row} row @param {number} number */
  item(row, number) {
    const [pair, marks] = [h("span", "crops"), h("div", "verdict")];
    const opener = h("button", { type: "button", class: `finding ${toneOf(row)}`, onclick: () => this.openRow(number) },
      h("strong", {}, row.label), h("span", {}, wordsOf(row)),
      row.whereabouts ? h("span", "soft", row.whereabouts) : null, row.source && h("code", {}, row.source), pair);
    const item = whenSeen(h("li", {}, opener, marks), async () => {
      const scene = await this.load(row.scenes[0]).catch(() => null);
      if (scene?.boxes[number]?.length) fill(pair, crops(scene, scene.boxes[number], toneOf(row)));
    });
    this.shown.set(number, { item, opener, marks });
    this.drawVerdict(number);
    return item;
  }

  /** @param {number} number */
  drawVerdict(number) {
    const [{ verdicts }, marks] = [this.subject, this.shown.get(number)?.marks];
    if (!verdicts || !marks) return;
    const verdict = verdicts.byRow[number];
    const choice = (/** @type {string} */ text, /** @type {boolean} */ isWanted) =>
      button(text, () => this.mark(number, isWanted), { class: isWanted ? "good" : "bad", "aria-pressed": verdict?.isWanted === isWanted });
    redraw(marks, choice("Wanted", true), choice("Not wanted", false), verdict?.isWanted === false && h("input", {
      name: "comment", value: verdict.comment, placeholder: "What should happen instead?", "aria-label": "Comment",
      oninput: (event) => verdicts.set(number, { comment: event.target.value.trim() }),
      onkeydown: (event) => ["Enter", "Escape"].includes(event.key) && (event.preventDefault(), this.goOn(number)),
    }));
  }

  /** @param {number} number @param {boolean} isWanted */
  mark(number, isWanted) {
    this.subject.verdicts?.set(number, { isWanted });
    this.drawVerdict(number);
    this.subject.onverdict?.();
    if (isWanted) this.goOn(number);
    else this.shown.get(number)?.marks.querySelector("input")?.focus();
  }

  /** To the next row without a mark, or else to the decision. @param {number} from */
  goOn(from) {
    const open = [...this.shown.keys()].filter((number) => !this.subject.verdicts?.byRow[number]);
    const next = open.find((number) => number > from) ?? open[0];
    if (next === undefined) /** @type {HTMLElement | null | undefined} */ (this.subject.finish?.querySelector(".primary"))?.focus();
    else this.openRow(next);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const isTyping = /** @type {Element} */ (event.target).closest("input:not([type=checkbox], [type=range]), textarea, select, dialog");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    const numbers = [...this.shown.keys()];
    const toRow = (/** @type {number} */ by) => () => this.openRow(numbers[numbers.indexOf(this.row) + by] ?? this.row);
    const mark = (/** @type {boolean} */ isWanted) => () => this.subject.verdicts && this.row >= 0 && this.mark(this.row, isWanted);
    const work = { j: toRow(1), k: toRow(-1), n: () => this.step(1), p: () => this.step(-1), y: mark(true), x: mark(false) }[event.key.toLowerCase()];
    if (!work) return;
    event.preventDefault();
    work();
  }

  /** @param {number} row */
  async openRow(row) {
    const scenes = this.subject.rows[row]?.scenes;
    this.shown.get(row)?.opener.focus();
    if (scenes) await this.select(row, scenes.includes(this.scene) ? this.scene : scenes[0], 0, true);
  }

  /** The row stays if this scene shows it. @param {string} scene */
  openScene(scene, element = 0) {
    const row = [this.row, ...this.shown.keys()].find((number) => this.subject.rows[number]?.scenes.includes(scene));
    return this.select(row ?? -1, scene, element, false);
  }

  /** To the row's next element, which may be in its next scene. @param {number} by */
  async step(by) {
    const scenes = this.subject.rows[this.row]?.scenes ?? [];
    const count = (await this.load(this.scene)).boxes[this.row]?.length ?? 0;
    const [element, scene] = [this.element + by, scenes[scenes.indexOf(this.scene) + by]];
    if (element >= 0 && element < count) await this.select(this.row, this.scene, element, true);
    else if (scene) await this.select(this.row, scene, by > 0 ? 0 : Infinity, true);
  }

  /** @param {number} row @param {string} name @param {number} wanted @param {boolean} mayScroll Whether the window follows too. */
  async select(row, name, wanted, mayScroll) {
    const turn = ++this.turn;
    [this.row, this.scene, this.element] = [row, name, wanted];
    this.shown.forEach(({ opener }, number) => set(opener, { "aria-pressed": number === row }));
    const scene = await this.load(name).catch(tell);
    if (!scene || turn !== this.turn) return;
    const count = scene.boxes[row]?.length ?? 0;
    this.element = Math.max(0, Math.min(wanted, count - 1));
    this.picker.value = name;
    if (this.content.isConnected) remember({ scene: name, row: row < 0 ? null : row, element: this.element || null });

    const { rows } = this.subject;
    this.comparison.show(scene, [...this.shown.keys()].flatMap((number) => (scene.boxes[number] ?? []).map((boxes, element) => ({
      boxes, tone: toneOf(rows[number]), selected: number === row, current: number === row && element === this.element,
      choose: () => this.select(number, name, element, false).then(() => this.shown.get(number)?.item.scrollIntoView({ block: "nearest" })),
    }))));
    const scenes = rows[row]?.scenes ?? [];
    const places = [count > 0 && `Element ${this.element + 1} of ${count}`, scenes.length > 1 && `scene ${scenes.indexOf(name) + 1} of ${scenes.length}`];
    fill(this.position, places.filter(Boolean).join(", "));
    const outline = this.comparison.camera.revealCurrent();
    if (mayScroll) (outline ?? this.comparison.element).scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}
