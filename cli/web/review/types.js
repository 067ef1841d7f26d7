// What a review shows.

/** @typedef {"before" | "after"} Side */
/** @typedef {Partial<Record<Side, number[]>>} ElementBoxes One element's x, y, width and height, on each side that has it. */
/** @typedef {{source: string, width: number, height: number}} Shot */

/**
 * One cause, with all the scenes that show it.
 * @typedef {object} Row
 * @property {"stop" | "fail" | "look" | "ok" | "edit" | "note"} mark
 * @property {string} kind
 * @property {string} label
 * @property {string} text
 * @property {string} [whereabouts]
 * @property {string | null} [source]
 * @property {string[]} scenes
 */

/**
 * One scene, before and after.
 * @typedef {object} Pictured
 * @property {Shot | null} before
 * @property {Shot | null} after
 * @property {string | null} [diff]
 * @property {Shot | null} [design]
 * @property {Record<number, ElementBoxes[]>} boxes By the number of their row.
 * @property {string | null} [missing]
 */

export {};
