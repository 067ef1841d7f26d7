import { get, path, viewer } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { badge, card, facts, heading, link, pager, raw, when, words } from "../lib/ui.js";
import { signature } from "./history.js";
import { tile } from "./overview.js";

/** @import { Act, Overview, Place, Screen } from "../lib/types.js" */

/** @param {Act} act @param {number} page */
async function stateAfter(act, page) {
  /** @type {Overview} */
  const { status: { branch, change }, tiles, total, pageSize } = await get("overview", { at: act.id, page });
  return [
    h("h2", {}, `The baselines of ${branch} just after it`),
    change && h("p", "row", link(`/changes/${change.id}`, change.title), badge(change.state)),
    h("ul", "tiles", tiles.map((scene) => tile({ ...scene, handle: null }))),
    pager(page, pageSize, total),
  ];
}

/** @param {Place} place @returns {Promise<Screen>} */
export default async function act({ part, query }) {
  /** @type {{act: Act, whole: import("../lib/api.js").Manifest}} */
  const { act, whole } = await get(path`acts/${part}`);
  const code = (/** @type {string | null | undefined} */ text) => text && h("code", {}, text);
  return {
    title: `Entry ${act.seq}`,
    content: [
      heading(`Entry ${act.seq}: ${words(act.kind)}`, act.summary,
        act.change && link(`/changes/${act.change}`, "Go to the change", "button"), act.status && link(`/checks/${act.id}`, "See the pictures", "button primary")),
      card("The act", facts([
        ["Actor", act.actor], ["Signature", h("span", "row", signature(act), code(act.signer))], ["Time", when(act.time)], ["Branch", act.branch],
        ["Commit", whole.git && [code(whole.git.commit), whole.git.dirty && " with uncommitted changes"]], ["CI run", whole.ci], ["Id", code(act.id)], ["Chain hash", code(act.hash)],
      ]), raw("As it is stored", whole)),
      ...(viewer.mode === "project" ? await stateAfter(act, Number(query.get("page"))) : []),
    ],
  };
}
