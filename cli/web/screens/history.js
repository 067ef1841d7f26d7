import { get, viewer, withQuery } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { go, here } from "../lib/navigation.js";
import { badge, button, card, empty, facts, field, heading, link, list, prose, select, table, when, who, words } from "../lib/ui.js";

/** @import { Act, Place, Screen } from "../lib/types.js" */

const KINDS = ["capture", "approve", "check", "start", "activate", "attempt", "review", "land", "restore", "govern", "annotate", "promote",
  "materialize", "import-reference", "approve-reference", "trust", "acceptance", "import"];

/** @param {Act} act */
export function signature({ signer, imported }) {
  if (imported) return badge("imported");
  return signer ? h("span", { class: "badge good", title: signer }, "Signed") : h("span", "soft", "Not signed");
}

/** The last result stays. It names the entry that it reaches. */
const verified = h("div", { "aria-live": "polite" });

async function verify() {
  /** @type {{levels: Record<string, string>, details: Record<string, string>, findings: {message: string}[], notes: string[], seq: number}} */
  const { levels, details, findings, notes, seq } = await get("verification");
  fill(verified, card(`Verification up to entry ${seq}`,
    facts(Object.entries(levels).map(([level, standing]) => [words(level).replace(" ", "-"), h("span", "row", badge(standing), h("span", "soft", prose(details[level])))])),
    list([...findings.map((finding) => finding.message), ...notes].map(prose), "No problem was found.")));
}

/** @param {URLSearchParams} query */
function filters(query) {
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    go(withQuery("/history", Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]))));
  };
  const input = (/** @type {string} */ name, type = "text") => field(words(name), h("input", { name, type, value: query.get(name) }));
  const form = h("form", { class: "filters", onsubmit },
    input("actor"), field("Kind", select("kind", [["", "Any"], ...KINDS], query.get("kind"))), input("scene"), input("change"),
    input("since", "date"), input("until", "date"), h("button", { name: "filter" }, "Filter"));
  return form;
}

/** @param {Place} place @returns {Promise<Screen>} */
export default async function history({ query }) {
  /** @type {{acts: Act[], more: boolean}} */
  const { acts, more } = await get("acts", Object.fromEntries(query));
  const rows = acts.map((act) => [
    link(`/history/${act.id}`, `${act.seq} ${act.kind}`, "tight"),
    act.status ? link(`/checks/${act.id}`, act.summary) : act.change ? link(`/changes/${act.change}`, act.summary) : act.summary,
    who(act.actor), h("span", "tight", when(act.time)), signature(act),
  ]);
  return {
    title: "History",
    live: true,
    content: [
      heading("History", "Every act, newest first. Open one to see the project as it stood then.",
        viewer.mode === "project" && h("a", { class: "button", href: "/api/bundle", download: "evidence.zip" }, "Download a bundle"),
        button("Verify", verify, { class: "primary" })),
      verified,
      filters(query),
      rows.length ? table(["Entry", "What", "Who", "When", "Signature"], rows)
        : empty("No act", query.size ? "None matches these filters." : "`frontend-observer capture baseline` records the first."),
      h("nav", { class: "pager", "aria-label": "Pages" },
        query.has("before") && link(here({ before: null }), "Newest", "button"), more && link(here({ before: acts.at(-1)?.seq }), "Older", "button")),
    ],
  };
}
