import { file, get, path, picture, post, viewer, withQuery } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { refresh } from "../lib/navigation.js";
import { amendChange, propose, scope } from "../lib/start.js";
import { action, badge, button, card, count, field, heading, link, notice, prose, short, tell, when, who } from "../lib/ui.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Change, ChangeSummary, Deed, Place, Revision, Screen } from "../lib/types.js" */

/** @typedef {{change: Change, rival: ChangeSummary | null, design: Revision | null, mayActivate: boolean, obstacle: string | null}} Shown */

const MOST_SCENES = 8;

/** @type {Record<string, string>} */
const DECISIONS = { accepted: "Accepted", abandoned: "Abandoned", "correction-requested": "Asked for a correction of" };

/** @param {string} name @param {string} text */
function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** @param {Revision | null} design */
function designFigure(design) {
  const image = design && h("img", { src: picture(design.image), alt: "The design" });
  return design && h("figure", "design", h("figcaption", {}, `The design${design.label ? `: ${design.label}` : ""}`), design.handle ? link(path`/evidence/${design.handle}`, image) : image);
}

/** @param {Change} change @param {Revision | null} design */
async function handOff(change, design) {
  /** @type {{markdown: string, json: string}} */
  const { markdown, json } = await get(`changes/${change.id}/handoff`);
  ask("The task, for a person or a coding agent", "Copy", [
    designFigure(design),
    h("pre", { tabindex: 0 }, markdown),
    h("div", "row", button("Download as Markdown", () => download("handoff.md", markdown)), button("Download as JSON", () => download("handoff.json", json))),
  ], () => navigator.clipboard.writeText(markdown).then(() => tell("Copied.")));
}

/** What the change's state offers. The server decides whether each is allowed. @param {Shown} shown */
function actions({ change, rival, design, mayActivate, obstacle }) {
  const send = (/** @type {string} */ step, more = {}) => post(`changes/${change.id}/steps`, { step, revision: change.revision, replaces: rival?.id, ...more });
  /** @param {string} verb @param {string} step @param {Child} effect @param {{primary?: boolean, comment?: boolean}} [look] */
  const offer = (verb, step, effect, { primary, comment } = {}) => action(`${verb}…`, () =>
    ask(verb, verb, [h("p", {}, effect), comment && field("Comment", h("textarea", { name: "message", rows: 3 }))],
      ({ message }) => send(step, { message: message || undefined }).then(refresh)), { class: primary ? "primary" : null });
  const { state, active } = change;
  const [isOpen, isReviewed] = [["initial", "correction-requested"].includes(state), state === "review-required"];
  const wasHere = change.activations.length > 0;
  const replaced = rival ? ["It replaces ", h("strong", {}, rival.title), ", which comes back if you restore."] : "It replaces no other change.";
  const rebase = () => propose("Ask for the same again", "Rebase", h("p", {}, "This starts a linked change on the baseline as it is now."), (_, confirmed) => send("rebase", { confirmed }));
  return [
    mayActivate && offer("Activate", "activate", ["Checks on this branch will be judged by this scope. ", ...[replaced].flat()], { primary: !wasHere }),
    isOpen && active && action("Run a check", () => send("check").then(refresh), { class: "primary" }),
    isOpen && active && viewer.mode === "project" && button("Hand off…", () => handOff(change, design)),
    isReviewed && link(`/checks/${change.attempts.at(-1)?.by.act}`, `Review attempt ${change.attempts.length}`, "button primary"),
    state === "accepted" && !change.governance.length && [
      offer("Land", "land", "The accepted captures become the baseline. Commit the lock file afterwards.", { primary: true, comment: true }),
      offer("Record an approval", "govern", "Use this if its captures have been approved separately."),
    ],
    (isOpen || isReviewed) && active && action("Amend…", () => amendChange(change, (amendment) => send("amend", amendment))),
    (isOpen || isReviewed) && offer("Abandon", "abandon", "It takes no more attempts. Its scope stays in force until you restore.", { comment: true }),
    active && offer("Restore", "restore", "Checks on this branch go back to what judged them before.", { primary: state === "abandoned" }),
    (wasHere || obstacle) && state !== "landed" && !change.rebasedAs && !change.amendedAs && action("Rebase…", rebase, { class: obstacle ? "primary" : null }),
  ];
}

/** @param {Change} change */
function timeline(change) {
  /** @type {[Deed, Child, Child?][]} */
  const events = [[change.started, "Asked for"]];
  change.activations.forEach((deed) => events.push([deed, `Activated on ${deed.branch}`]));
  change.attempts.forEach(({ by, status, statuses }, index) => {
    const scenes = Object.entries(statuses).toSorted(([, a], [, b]) => Number(a === "PASS") - Number(b === "PASS"));
    const links = scenes.slice(0, MOST_SCENES).map(([scene, its]) => link(withQuery(`/checks/${by.act}`, { scene }), badge(its, `${its === "PASS" ? "✓" : "✗"} ${scene}`), "chip"));
    events.push([by, [link(`/checks/${by.act}`, `Attempt ${index + 1}`), badge(status)],
      h("div", "row", links, scenes.length > MOST_SCENES && h("span", "soft", `and ${count(scenes.length - MOST_SCENES, "more scene")}`))]);
  });
  for (const { by, attempt, decision, message } of change.reviews) {
    const number = change.attempts.findIndex((it) => it.by.act === attempt) + 1;
    events.push([by, [DECISIONS[decision], number > 0 && link(`/checks/${attempt}`, `attempt ${number}`)], message && h("blockquote", {}, message)]);
  }
  change.restorations.forEach((deed) => events.push([deed, `Restored on ${deed.branch}`]));
  if (change.landing) events.push([change.landing.by, "Landed as the baseline"]);
  return h("ol", "timeline", events.toSorted(([a], [b]) => a.time.localeCompare(b.time)).reverse().map(([deed, what, detail]) =>
    h("li", {}, h("strong", "row", what), h("p", "soft", who(deed.actor), ", ", link(`/history/${deed.act}`, when(deed.time))), detail)));
}

/** @param {Place} place @returns {Promise<Screen>} */
export default async function change({ part }) {
  /** @type {Shown} */
  const shown = await get(path`changes/${part}`);
  const { change, design, obstacle } = shown;
  const isProject = viewer.mode === "project";
  return {
    title: change.title,
    live: true,
    content: [
      heading([change.title, badge(change.state), change.active && h("span", "badge accent", "Active")], `Change ${short(change.id)}`, ...actions(shown)),
      obstacle && notice("unsure", h("span", {}, h("strong", {}, "It cannot be activated: "), prose(obstacle))),
      isProject && !obstacle && change.next && notice("accent", h("span", {}, h("strong", {}, "Next: "), prose(change.next))),
      change.rebasedAs && notice("unsure", link(`/changes/${change.rebasedAs}`, "A later change asks for the same.")),
      change.amendedAs && notice("unsure", link(`/changes/${change.amendedAs}`, "A change with an altered scope has taken its place.")),
      h("div", "halves",
        card("What was asked", change.notes.map((note) => h("blockquote", {}, note)), scope(change), designFigure(design),
          isProject && h("a", { href: file("bundle", { change: change.id }), download: `change-${short(change.id)}.zip` }, "Download its evidence as a bundle")),
        card("What happened", timeline(change))),
    ],
  };
}
