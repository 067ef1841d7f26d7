import { get, path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { go, here } from "../lib/navigation.js";
import { badge, count, empty, field, heading, link, notice, pager, select, short, table, when, words } from "../lib/ui.js";

/** @import { Listed, Place, Screen } from "../lib/types.js" */

const PAGE = 50;
const FAMILIES = ["observation", "comparison", "baseline-contract", "change-contract", "contract-evaluation", "external-reference",
  "visual-annotation", "visual-change-workflow", "unrecognized"];

/** @param {Listed} it */
function row(it) {
  if (it.supportState !== "supported") return [words(it.family), h("code", {}, it.relativeDir), badge(it.supportState), it.message, ""];
  const state = it.overallVerdict ?? it.latestVisualChangeCheckStatus ?? it.comparability ?? it.lifecycleState ?? it.completion;
  const about = [
    it.alias && `${it.alias} of ${it.scene}`, it.label,
    "annotationItemCount" in it && `${count(it.annotationItemCount, "item")}, ${it.annotationConfirmedItemCount} confirmed`,
    "visualChangeAttemptCount" in it && count(it.visualChangeAttemptCount, "attempt"), it.latestVisualChangeReviewState,
    it.media?.[0].reason && `picture: ${it.media[0].reason}`,
  ];
  return [link(path`/evidence/${it.handle}`, words(it.family)), h("code", {}, short(it.logicalId)), state && badge(state), about.filter(Boolean).join(" · "),
    it.time && h("span", "tight", when(it.time))];
}

/** @param {Place} place @returns {Promise<Screen>} */
export default async function evidence({ query }) {
  const [family, page] = [query.get("family"), Number(query.get("page"))];
  /** @type {{records: Listed[], truncated: boolean}} */
  const { records, truncated } = await get("index", { family });
  const families = select("family", [["", "All"], ...FAMILIES.map((it) => /** @type {[string, string]} */ ([it, words(it)]))], family, (chosen) => go(here({ family: chosen, page: null })));
  return {
    title: "Evidence",
    live: true,
    content: [
      heading("Evidence", "Every manifest, newest first.", field("Family", families)),
      truncated && notice("unsure", "This list is cut: it has only the newest 500, and none that lies more than six folders deep."),
      records.length ? table(["Family", "Id", "State", "About", "When"], records.slice(page * PAGE, (page + 1) * PAGE).map(row))
        : empty("No evidence here", "`frontend-observer capture baseline` makes some, and `replay` writes it again from a log."),
      pager(page, PAGE, records.length),
    ],
  };
}
