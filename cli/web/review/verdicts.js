// What a reviewer thinks of each row. It lasts as long as the tab, and is recorded only with their decision.

/** @import { Row } from "./types.js" */
/** @typedef {{isWanted: boolean, comment: string}} Verdict */

/** The most that a review's comment may hold. */
const MOST_CHARACTERS = 10000;

export class Verdicts {
  /** @param {string} act @param {Row[]} rows */
  constructor(act, rows) {
    this.key = `verdicts ${act}`;
    this.rows = rows;
    /** @type {Record<number, Verdict>} */
    this.byRow = JSON.parse(sessionStorage.getItem(this.key) ?? "{}");
  }

  /** @param {number} row @param {Partial<Verdict>} verdict */
  set(row, verdict) {
    this.byRow[row] = { ...(this.byRow[row] ?? { isWanted: false, comment: "" }), ...verdict };
    sessionStorage.setItem(this.key, JSON.stringify(this.byRow));
  }

  unwanted() {
    return this.rows.filter((_, number) => this.byRow[number]?.isWanted === false);
  }

  unmarked() {
    return this.rows.filter((row, number) => isForReview(row) && !this.byRow[number]);
  }

  /** The rows that are not wanted, each with its place and its comment. */
  correction() {
    const line = (/** @type {Row} */ row) => {
      const { comment } = this.byRow[this.rows.indexOf(row)];
      const place = [row.whereabouts, row.source].filter(Boolean).join("; ");
      return `Not wanted: ${row.text}${place && ` (${place})`}.${comment && ` ${comment}`}`;
    };
    return this.unwanted().map(line).join("\n").slice(0, MOST_CHARACTERS);
  }
}

/** The others are clauses that hold, and notes. @param {Row} row */
export const isForReview = ({ mark }) => mark !== "ok" && mark !== "note";
