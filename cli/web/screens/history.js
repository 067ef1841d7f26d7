import { Refusal, file, get, viewer, withQuery } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { go, here } from "../lib/navigation.js";
import { markField } from "../lib/problems.js";
import { badge, button, card, empty, facts, field, heading, link, list, prose, select, table, when, who, words } from "../lib/ui.js";

/** @import { Act, Place, Screen } from "../lib/types.js" */

const KINDS = ["capture", "approve", "check", "start", "activate", "attempt", "review", "land", "restore", "govern", "annotate", "promote",
  "materialize", "import-reference", "approve-reference", "trust", "acceptance", "import"];

const SIGNATURES = { trusted: ["ok", "Trusted key"], revoked: ["revoked-key", "Revoked key"], unknown: ["unknown", "Key not trusted"] };

/** By the project's list of signers as it is now. @param {Act} act */
export function signature({ signer, signature, imported }) {
  if (imported) return badge("imported");
  if (signature === "none") return h("span", "soft", "Not signed");
  return Object.assign(badge(SIGNATURES[signature][0], SIGNATURES[signature][1]), { title: signer });
}

/** A date means that day where the reader is, as the times on the page do. @param {string | null} date @param {string} time */
const moment = (date, time) => (date && !isNaN(Date.parse(`${date}T${time}`)) ? new Date(`${date}T${time}`).toISOString() : date);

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
    go(withQuery("/history", Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()]))));
  };
  const input = (/** @type {string} */ name, type = "text") => field(words(name), h("input", { name, type, value: query.get(name) }));
  const form = h("form", { class: "filters", onsubmit },
    input("actor"), field("Kind", select("kind", [["", "Any"], ...KINDS], query.get("kind"))), input("scene"), input("change"),
    input("since", "date"), input("until", "date"), h("button", { name: "filter" }, "Filter"));
  return form;
}

/** @param {Place} place @returns {Promise<Screen>} */
export default async function history({ query }) {
  const [form, days] = [filters(query), { since: moment(query.get("since"), "00:00"), until: moment(query.get("until"), "23:59:59.999") }];
  /** @type {{acts: Act[], more: boolean}} */
  const { acts, more } = await get("acts", { ...Object.fromEntries(query), ...days }).catch((error) => {
    if (!(error instanceof Refusal && markField(form, error))) throw error;
    return { acts: [], more: false };
  });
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
        viewer.mode === "project" && h("a", { class: "button", href: file("bundle"), download: "evidence.zip" }, "Download a bundle"),
        button("Verify", verify, { class: "primary" })),
      verified,
      form,
      rows.length ? table(["Entry", "What", "Who", "When", "Signature"], rows)
        : empty("No act", query.size ? "None matches these filters." : "`frontend-observer capture baseline` records the first."),
      h("nav", { class: "pager", "aria-label": "Pages" },
        query.has("before") && link(here({ before: null }), "Newest", "button"), more && link(here({ before: acts.at(-1)?.seq }), "Older", "button")),
    ],
  };
}
