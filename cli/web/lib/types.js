// The shapes of the server's answers.

/** @typedef {"PASS" | "FAIL" | "REVIEW_REQUIRED" | "BLOCKED"} Status */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number, height: number}} Box */
/** @typedef {{referenceRegion: string, runtimeTarget: string}} Binding */
/** @typedef {{purpose: string, text: string}} Clause */
/** @typedef {{act: string, time: string, actor: string, branch: string}} Deed */
/** @typedef {{status: string, handle?: string, count?: number, reason?: string}} Link */

/**
 * @typedef {object} ChangeSummary
 * @property {string} id
 * @property {string} title
 * @property {string} state
 * @property {boolean} active
 * @property {Deed} started
 * @property {number} attemptCount
 * @property {Status} [lastStatus]
 * @property {string} [rebasedAs]
 * @property {string} [amendedAs]
 * @property {string} [next]
 */

/**
 * @typedef {object} ChangeDetail
 * @property {string} revision
 * @property {string[]} notes
 * @property {boolean} afterEdit
 * @property {{scene: string, clauses: Clause[], supersedes: string[], referenceId?: string, bindings: Binding[]}[]} scenes
 * @property {string[]} unchangedScenes
 * @property {{scene: string, path: string, clauses: Clause[]}[]} newScenes
 * @property {string[]} droppedScenes
 * @property {Clause[]} clauses
 * @property {string} [amends]
 * @property {{by: Deed, status: Status, statuses: Record<string, Status>}[]} attempts
 * @property {{by: Deed, decision: string, message?: string}[]} reviews
 * @property {Deed[]} activations
 * @property {Deed[]} restorations
 * @property {string[]} governance
 * @property {{by: Deed}} [landing]
 */

/** @typedef {ChangeSummary & ChangeDetail} Change */

/**
 * @typedef {object} Act
 * @property {number} seq
 * @property {string} id
 * @property {string} hash
 * @property {string} kind
 * @property {string} time
 * @property {string} actor
 * @property {string} branch
 * @property {string} summary
 * @property {string | null} signer
 * @property {boolean} imported
 * @property {string | null} change
 * @property {Status | null} status
 */

/** @typedef {{scene: string, baseline: string, lastCheck?: Status, image: string | null, handle: string | null}} Tile */

/**
 * @typedef {object} Overview
 * @property {{branch: string, next?: string, change?: ChangeSummary, lastCheck?: {act: string, time: string, status: Status}}} status
 * @property {Record<string, number>} counts
 * @property {Tile[]} tiles
 * @property {number} total
 * @property {number} pageSize
 */

/**
 * A record of the evidence index.
 * @typedef {{handle: string, family: string, supportState: string, relativeDir: string} & Record<string, any>} Listed
 */

/**
 * An annotation's item.
 * @typedef {object} Item
 * @property {string} annotationItemId
 * @property {import("./api.js").Manifest} [mark]
 * @property {import("./api.js").Manifest} [association]
 * @property {{state: string, intent?: import("./api.js").Manifest, confirmedAt?: string}} interpretation
 */

/** @typedef {{part: string, query: URLSearchParams}} Place */
/** @typedef {{title: string, content: import("./dom.js").Child, live?: boolean}} Screen */

export {};
