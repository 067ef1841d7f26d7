import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { startChange } from "../lib/start.js";
import { action, badge, empty, heading, link, pager, table, when, who } from "../lib/ui.js";

/** @import { ChangeSummary, Page, Place, Screen } from "../lib/types.js" */

/** @param {Place} place @returns {Promise<Screen>} */
export default async function changes({ query }) {
  const page = Number(query.get("page"));
  /** @type {Page<ChangeSummary>} */
  const changes = await get("changes", { page });
  const rows = changes.items.map((it) => [
    link(`/changes/${it.id}`, it.title),
    h("span", "row", badge(it.state), it.active && h("span", "badge accent", "Active")),
    it.lastStatus ? h("span", "row", badge(it.lastStatus), h("span", "soft", `attempt ${it.attemptCount}`)) : h("span", "soft", "None yet"),
    [who(it.started.actor), ` on ${it.started.branch}`],
    when(it.started.time),
  ]);
  return {
    title: "Changes",
    live: true,
    content: [
      heading("Changes", "Each takes one request from its scope to a new baseline.", action("Start from clauses…", () => startChange({}))),
      rows.length ? table(["Change", "State", "Last attempt", "Asked by", "When"], rows)
        : empty("No change yet", "Choose Annotate on a scene of the overview and draw what you want, or begin with a design."),
      pager(page, changes),
    ],
  };
}
