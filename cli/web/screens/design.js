// A design with its regions, beside the page that it is measured against.

import { Editor, annotationsOf } from "../annotate/editor.js";
import { onDesign } from "../annotate/intents.js";
import { Pairing, captures } from "../design/pairing.js";
import { requirements } from "../design/requirements.js";
import { get, media, path, post } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { go } from "../lib/navigation.js";
import { Camera, Pane } from "../lib/stage.js";
import { startChange } from "../lib/start.js";
import { action, badge, card, count, heading, inline, link, list, notice, prose } from "../lib/ui.js";

/** @import { Manifest } from "../lib/api.js" */
/** @import { Revision, Screen } from "../lib/types.js" */
/** @import { Artifact } from "./artifact.js" */

/** The marks on it go into a revision first, and that is what is approved. @param {Artifact} design @param {Editor} editor */
function approve({ handle, artifact }, editor) {
  const intents = editor.inUse().map((item) => item.interpretation.intent);
  const regions = (artifact.regions?.length ?? 0) + intents.filter((it) => it.mode === "create").length;
  const required = (artifact.requirements?.length ?? 0) + intents.filter((it) => it.requirement).length;
  /** @param {() => Promise<string>} revision */
  const confirm = (revision) => ask("Approve this design", "Approve", [
    h("p", {}, `${intents.length ? "With your marks, it" : "It"} has ${count(regions, "region")} and ${count(required, "requirement")}. An approved design never changes.`),
    required === 0 && notice("unsure", "It requires nothing, so no change can start from it."),
  ], async () => go(path`/evidence/${(await post(path`references/${await revision()}/approve`)).handle}`));
  if (intents.length === 0) return confirm(async () => handle);
  return editor.useItems((annotation, itemIds) => confirm(async () => (await post(path`annotations/${annotation}/materialize-reference`, { itemIds })).handle));
}

/** @param {Revision[]} newer Newest first. @param {boolean} isSuperseded */
function newerNotice([newest], isSuperseded) {
  const text = isSuperseded ? "This revision has been superseded. " : "A newer revision waits for its approval. ";
  return newest && notice("unsure", h("span", {}, text, newest.handle && link(path`/evidence/${newest.handle}`, "Open the newest")));
}

/** @param {Artifact} asked @returns {Promise<Screen>} */
export async function design(asked) {
  const { handle, artifact } = asked;
  const [view, candidates, known] = await Promise.all([get(path`references/${handle}/view`), captures(), annotationsOf(handle)]);
  const { regionRelationships, requirementAdequacy, newerRevisions, shapeProblem } = view;
  const [isApproved, regions] = [artifact.lifecycle.state === "approved", artifact.regions ?? []];
  const isSuperseded = newerRevisions.some((/** @type {Revision} */ it) => it.isApproved || !isApproved);
  // An import opens with the marks that were last saved on it.
  const annotation = asked.annotation ?? (!isApproved && known[0] ? await get(path`artifacts/${known[0].handle}`) : undefined);

  const { width, height } = artifact.image ?? artifact.sourceReference.image;
  const pane = new Pane({ caption: "The design", source: media(handle, isApproved ? "source-image" : "image"), width, height }, new Camera());
  const pairing = new Pairing(handle, pane, regions, candidates);
  const frame = { origin: { x: 0, y: 0 }, width, height };
  const editor = new Editor({ ...asked, annotation }, { pane, frame }, onDesign(regions.map((/** @type {Manifest} */ it) => it.id)), known);
  const start = () => {
    if (!pairing.page) throw new Error("First choose a capture under “Beside a page”, and say what each region stands for.");
    startChange({ referenceHandle: handle, bindings: pairing.bindings() });
  };
  const title = artifact.provenance.label ?? "Design";
  const { viewport, ...state } = artifact.applicability ?? {};
  const beside = card("Beside a page", pairing.panel);
  return {
    title,
    content: [
      heading([title, badge(isSuperseded ? "superseded" : isApproved ? "approved" : "not-approved")],
        `${width}×${height}, for ${viewport ? `a viewport of ${viewport.width}×${viewport.height}` : "no stated viewport"}. ${Object.keys(state).length ? inline(state) : ""}`,
        !isSuperseded && (isApproved ? action("Start a change…", start, { class: "primary" }) : action("Approve…", () => approve(asked, editor), { class: "primary" }))),
      newerNotice(newerRevisions, isSuperseded),
      shapeProblem && notice("unsure", h("span", {}, prose(`No size or position can be checked, because ${shapeProblem}.`))),
      h("div", "split",
        h("div", "card", h("div", "toolbar", editor.tools, pane.camera.controls()), pairing.panes),
        h("div", "stack", isApproved ? [beside, editor.panel] : [editor.panel, beside],
          card("Requirements", requirementAdequacy && h("p", {}, badge(requirementAdequacy.status)), requirements(handle, artifact.requirements ?? [], newerRevisions.length === 0)),
          regionRelationships?.length > 0 && h("details", "", h("summary", {}, "How its regions stand"),
            list(regionRelationships.map((/** @type {Manifest} */ it) => `${it.subjectRegion} ${it.kind} ${it.relatedRegion}`))))),
    ],
  };
}
