import { get, viewer } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { go, here } from "../lib/navigation.js";
import { badge, card, describe, empty, evidenceLink, facts, field, heading, inline, list, raw, select, when, words } from "../lib/ui.js";

/** @import { Manifest } from "../lib/api.js" */
/** @import { Place, Screen } from "../lib/types.js" */

const TITLE = "Bounded context";

/** @param {Manifest} context @param {Manifest} sources */
function sections(context, { observations, ...others }) {
  const { adequacy, findings, fidelity, targets, correlations = [], omissions, truncations } = context;
  const correlation = (/** @type {Manifest} */ it) => [badge(it.status), ` ${it.runtimeTargetId}: ${inline(it.candidates.map((/** @type {Manifest} */ one) => one.candidateId))}`];
  return h("div", "halves",
    findings && card("Findings", facts([["Page", findings.url], ["Result", findings.status && badge(findings.status)]]),
      list([...findings.differences, ...findings.elementChanges].map((it) => [it.subject?.target ?? it.target, it.description].filter(Boolean).join(": ").replaceAll("->", "→")), "No difference.")),
    card("Targets", facts(targets.map((/** @type {Manifest} */ it) => [it.targetId, it.geometry ? `${it.geometry.width}×${it.geometry.height} at ${it.geometry.x}, ${it.geometry.y}` : "No box"]))),
    card("Sources", list([...observations.map((/** @type {Manifest} */ it) => evidenceLink("Observation", it.link)), ...Object.entries(others).map(([name, link]) => evidenceLink(words(name), link))])),
    card("What it lacks", list([...adequacy.reasons, ...omissions, ...truncations].map(inline), "Nothing was left out or cut.")),
    fidelity && card("Fidelity", facts(Object.entries(fidelity).filter(([key]) => !key.endsWith("Id")).map(([key, value]) => [words(key), inline(value)]))),
    correlations.length > 0 && card("Source files that may be concerned", list(correlations.map(correlation))));
}

/** The one that `--context-file` gave, or else that of one scene of the last check. @param {Place} place @returns {Promise<Screen>} */
export default async function context({ query }) {
  const given = await get("context");
  const { status, artifact, sourceResolution, foundSchemaVersion, reason, scene, scenes } =
    given.status === "none" && viewer.mode === "project" ? await get("context/last-check", { scene: query.get("scene") }) : given;
  const options = scenes?.map((/** @type {string[]} */ [name, its]) => [name, `${name}: ${describe(its)[1]}`]);
  const picker = options && field("Scene", select("scene", options, scene, (chosen) => go(here({ scene: chosen }))));
  if (status === "unavailable") return { title: TITLE, live: true, content: [heading(TITLE, "What a coding agent is told.", picker), empty("This scene has none", reason)] };
  if (status !== "valid") {
    const advice = status === "none" ? empty("No context yet", "Run a check, or start the viewer with `--context-file FILE`.")
      : empty("This version is not known", `The file has schema ${foundSchemaVersion}. A newer frontend-observer may read it.`);
    return { title: TITLE, live: true, content: [heading(TITLE, "What a coding agent is told."), advice] };
  }
  return {
    title: TITLE,
    live: true,
    content: [
      heading([TITLE, badge(artifact.adequacy.state)], [`What a coding agent is told, from ${given.status === "none" ? `${scene} in the last check` : "the given file"}. Made `, when(artifact.provenance.generatedAt)], picker),
      sections(artifact, sourceResolution),
      raw("The whole context", artifact),
    ],
  };
}
