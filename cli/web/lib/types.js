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
 * @property {{by: Deed, attempt?: string, decision: string, message?: string}[]} reviews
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
 * @property {"none" | "trusted" | "revoked" | "unknown"} signature
 * @property {boolean} imported
 * @property {string | null} change
 * @property {Status | null} status
 */

/** @template T @typedef {{items: T[], total: number, size: number}} Page */
/** @typedef {{scene: string, approval: string, time: string, actor: string, message: string | null, change: string | null, image: string}} Still One approval of one scene. */
/** @typedef {{id: string, label: string | null, isApproved: boolean, image: string, handle: string | null}} Revision One of a design. */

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

/** @typedef {{part: string, query: URLSearchParams, signal: AbortSignal}} Place Its signal ends when another screen is shown. */
/** @typedef {{title: string, content: import("./dom.js").Child, live?: boolean, onshow?: () => unknown}} Screen */

export {};
