// The page of a bundle. `story.js` calls `story` with the acts and the results, in the fields that the log has.
/* exported story */

/** @typedef {Record<string, any>} Stored */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {Node | string | false | null | undefined | any[]} Child */
/** @typedef {{tone: string, label: string, text: string, line?: Stored}} Finding */

/** @type {Map<string, Stored>} */
const acts = new Map();
/** @type {Map<string, Stored[]>} by the id of their change */
const steps = new Map();
/** @type {Map<string, Stored[]>} */
const results = new Map();

const story = {
  /** @param {Stored} act */
  act(act) {
    acts.set(act.id, act);
    if (act.kind === "start") steps.set(act.id, []);
    if (act.body.step) steps.get(act.body.change)?.push(act);
  },
  /** @param {Stored} result */
  result: (result) => results.set(result.digest, result.scenes),
  /** @param {Stored} bundle */
  end: (bundle) => document.querySelector("main")?.replaceWith(page(bundle)),
};

/** @type {Record<string, string[]>} the tone and the words of each status and decision */
const OUTCOMES = {
  PASS: ["good", "Passed"],
  FAIL: ["bad", "Failed"],
  REVIEW_REQUIRED: ["unsure", "Needs a look"],
  BLOCKED: ["unsure", "Could not be judged"],
  land: ["good", "Accepted and landed"],
  accepted: ["good", "Accepted"],
  abandoned: ["bad", "Abandoned"],
  attempt: ["unsure", "Waiting for a review"],
  "correction-requested": ["unsure", "Sent back"],
  start: ["unsure", "Waiting for an attempt"],
};
/** @type {Record<string, string>} */
const PURPOSES = { request: "Must happen", expect: "Must happen", allow: "May happen", protect: "Must hold", preserve: "Must hold" };
/** @type {Record<string, string>} */
const DECISIONS = { accepted: "Accepted it", "correction-requested": "Asked for a correction", abandoned: "Abandoned the change" };

/**
 * @param {string} tag a name, and perhaps classes after dots
 * @param {...Child} children
 */
function h(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.className = classes.join(" ");
  /** @param {Child} child */
  const add = (child) => void (Array.isArray(child) ? child.forEach(add) : child && element.append(child));
  add(children);
  return element;
}

/**
 * What is inside is made only when it is opened, so that a long history loads no picture in vain.
 * @param {Child} summary
 * @param {boolean} isOpen
 * @param {() => Child} inside
 */
function fold(summary, isOpen, inside) {
  const details = h("details", h("summary", summary));
  details.addEventListener("toggle", () => details.append(h("div", inside())), { once: true });
  details.toggleAttribute("open", isOpen);
  return details;
}

/** @param {string} outcome */
const badge = (outcome) => h(`span.badge.${OUTCOMES[outcome][0]}`, OUTCOMES[outcome][1]);
/** @param {string} time */
const timeInWords = (time) => `${time.slice(0, 16).replace("T", " ")} UTC`;
/** @param {string[]} names */
const scenesInWords = (names) => (names.length > 8 ? `${names.length} scenes` : names.join(", "));
/** @param {Record<string, string[]>} [byApproval] */
const referredTo = (byApproval) => Object.values(byApproval ?? {}).flat();

/** @param {Stored} bundle */
function page(bundle) {
  const ids = bundle.changes.length > 0 ? bundle.changes : [...steps.keys()].reverse();
  const starts = ids.flatMap((/** @type {string} */ id) => acts.get(id) ?? []);
  const others = [...acts.values()].filter((act) => !act.body.step && act.kind !== "start" && !ids.includes(act.body.change) && deed(act));
  const isOfOne = bundle.changes.length === 1;
  const title = isOfOne ? starts[0].body.title : bundle.changes.length > 0 ? `Evidence of ${ids.length} changes` : "Evidence of a project";
  document.title = `${title} · frontend-observer`;
  /** @param {Stored} start @param {number} index */
  const listed = (start, index) => fold([start.body.title, " ", badge(outcomeOf(start))], index === 0, () => change(start));
  return h(
    "main",
    h("h1", title, " ", isOfOne && badge(outcomeOf(starts[0]))),
    isOfOne ? change(starts[0]) : starts.map(listed),
    others.length > 0 && [h("h2", "Other approvals, and who is trusted"), deeds(others)],
    h("h2", "Can this page be believed?"),
    h(
      "p",
      "Only if the file that it came in verifies. ",
      h("code", "frontend-observer verify FILE.zip"),
      " checks this page and all that it shows against the records, and judges each attempt anew. With ",
      h("code", "--trust-root"),
      " it also checks who signed, and with ",
      h("code", "--checkpoint"),
      " that nothing was taken back. Times are by each person’s own clock.",
    ),
    h("p.soft", "Project ", h("code", bundle.project), `, up to entry ${bundle.seq}, `, h("code", bundle.hash)),
  );
}

/** @param {Stored} start */
function outcomeOf(start) {
  const last = steps.get(start.id)?.findLast((act) => ["attempt", "review", "land"].includes(act.kind)) ?? start;
  return last.body.step?.review?.decision ?? last.kind;
}

/** @param {Stored} start */
function change(start) {
  const own = steps.get(start.id) ?? [];
  const attempts = own.filter((act) => act.kind === "attempt");
  /** @param {Stored} act @param {number} index */
  const listed = (act, index) => {
    const { check } = act.body.step.attempt;
    return fold([`Attempt ${index + 1} `, badge(check.status)], act === attempts.at(-1), () => attempt(check, start.body));
  };
  return [
    h("p.soft", "Change ", h("code", start.id.slice(0, 12))),
    h("h2", "What was asked"),
    request(start.body),
    h("h2", "Who decided what"),
    deeds([start, ...own].filter(deed)),
    attempts.length > 0 && [h("h2", "What was made"), attempts.map(listed).reverse()],
  ];
}

/** @param {Stored} body */
function request(body) {
  /** @type {[string, Stored][]} */
  const scenes = Object.entries(body.scenes);
  const asked = Map.groupBy(scenes.filter(([, scene]) => scene.scope), ([, scene]) => JSON.stringify(terms(scene.scope)));
  const unchanged = [...scenes.filter(([, scene]) => !scene.scope).map(([name]) => name), ...referredTo(body.asApproved)];
  const added = Object.keys(body.newScenes ?? {});
  const dropped = Object.keys(body.droppedScenes ?? {});
  return h(
    "div.card",
    body.notes?.map((/** @type {string} */ note) => h("p", note)),
    body.afterEdit && h("p", h("strong", "These terms were drafted after the edit had been made.")),
    body.amends && h("p", h("strong", `These terms replace those of change ${body.amends.slice(0, 12)}.`)),
    [...asked.values()].map((group) => [
      h("p.soft", `On ${scenesInWords(group.map(([name]) => name))}`),
      terms(group[0][1].scope).map(([label, text]) => h("p", h("strong", label), " ", text)),
    ]),
    added.length > 0 && h("p", h("strong", "New"), " ", scenesInWords(added)),
    dropped.length > 0 && h("p", h("strong", "Dropped"), " ", scenesInWords(dropped)),
    h(
      "p.soft",
      `Nothing else may change${unchanged.length > 0 ? `, and nothing at all on ${scenesInWords(unchanged)}` : ""}. `,
      "Names like home@phone are a page and a screen size. Numbers are pixels. “Reflow” means that things may move, resize and wrap.",
    ),
  );
}

/**
 * @param {Stored} scope
 * @returns {string[][]} the label and the text of each
 */
function terms(scope) {
  return [
    ...(scope.design ? [["Must match", "the design that each attempt shows"]] : []),
    ...scope.clauses.map((/** @type {Stored} */ clause) => [PURPOSES[clause.purpose], clause.text]),
    ...(scope.supersedes ?? []).map((/** @type {string} */ clause) => ["No longer holds", clause]),
  ];
}

/**
 * What an act did, if a reader needs to know.
 * @param {Stored} act
 */
function deed({ kind, body, git }) {
  if (kind === "start") return "Asked for the change";
  if (kind === "review") return DECISIONS[body.step.review.decision];
  if (kind === "land") return "Made it the approved look";
  if (kind === "approve") return `Approved how ${scenesInWords(Object.keys(body.scenes))} should look`;
  if (kind === "approve-reference") return "Approved a design";
  if (kind === "redact") return `Withdrew evidence (files: ${body.redact.blobs.length})`;
  if (body.add) return `Trusted a key of ${body.add.email} as ${body.add.role}`;
  if (body.revoke) return `Revoked keys (${body.revoke.keys.length})`;
  if (body.policy) {
    const demands = Object.keys(body.policy).filter((demand) => body.policy[demand]);
    return `Set the policy: ${demands.join(", ").replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`) || "none"}`;
  }
  if (kind !== "attempt") return undefined;
  const commit = git ? `, at commit ${git.commit.slice(0, 12)}${git.dirty ? " with uncommitted changes" : ""}` : "";
  return `Recorded an attempt: ${OUTCOMES[body.step.attempt.check.status][1].toLowerCase()}${commit}`;
}

/** @param {Stored[]} listed */
function deeds(listed) {
  /** @param {Stored} act */
  const row = (act) => {
    const comment = act.body.step?.review?.message ?? act.body.message ?? act.body.redact?.reason;
    const what = [deed(act), act.imported && " (imported, not witnessed)", comment && h("q", comment)];
    const signature = act.signer ? ["Signed with ", h("code", act.signer.slice(0, 19))] : h("span.soft", "Not signed");
    return h("tr", [timeInWords(act.time), act.actor, what, signature].map((cell) => h("td", cell)));
  };
  const head = h("thead", h("tr", ["When", "Who", "What", "Signature"].map((title) => h("th", title))));
  return h("div.card", h("table", head, h("tbody", listed.map(row))));
}

/**
 * @param {Stored} check
 * @param {Stored} asked the body of its change's start
 */
function attempt(check, asked) {
  const scenes = results.get(check.report);
  if (!scenes) return h("p", "Its result has been withdrawn.");
  /** @param {Stored} result */
  const hasNews = (result) => result.status !== "PASS" || result.excused || asked.scenes[result.scene]?.scope;
  const quiet = [...scenes.filter((result) => !hasNews(result)).map((result) => result.scene), ...referredTo(check.untouched)];
  return [
    scenes.filter(hasNews).map((result) => sceneCard(result, check.scenes[result.scene], asked.scenes[result.scene]?.scope)),
    quiet.length > 0 && h("p", `Also checked, and unchanged: ${scenesInWords(quiet)}`),
  ];
}

/**
 * @param {Stored} result
 * @param {Stored} checked
 * @param {Stored} [scope]
 */
function sceneCard(result, checked, scope) {
  const baseline = acts.get(checked.approval ?? checked.baseline)?.body.scenes?.[result.scene];
  const captures = { Before: baseline?.capture ?? baseline, After: checked.capture };
  const design = acts.get(scope?.design?.approval)?.body.image;
  const all = findings(result);
  /** @param {Finding[]} outlined @param {boolean} isCropped */
  const pair = (outlined, isCropped) => {
    /** @param {[string, Stored | undefined]} side */
    const shown = ([side, capture]) =>
      capture && figure(side, capture.fullPage ?? capture.screenshot, capture.config.deviceScale ?? 1, outlined, isCropped);
    return h("div.pair", Object.entries(captures).map(shown));
  };
  const placed = all.filter((finding) => finding.line?.box);
  return h(
    "section.card",
    h("h3", result.scene, " ", badge(result.status)),
    all.map((it) => [h("p", h(`span.badge.${it.tone}`, it.label), " ", it.text), placed.includes(it) && pair([it], true)]),
    fold("The whole page", placed.length === 0, () => pair(placed, false)),
    design && h("div.pair", figure("Design", design, 1, [], false)),
  );
}

/**
 * @param {Stored} result
 * @returns {Finding[]}
 */
function findings(result) {
  /** @param {Stored} line @param {string} text */
  const judged = (line, text) => (line.status === "pass" ? { tone: "good", label: "Holds", text } : { tone: "bad", label: "Fails", text, line });
  /** @param {string} key @param {(line: any) => Finding} tell */
  const each = (key, tell) => (result[key] ?? []).map(tell);
  return [
    ...each("blockers", ({ message }) => ({ tone: "unsure", label: "Stopped", text: message })),
    ...each("clauses", (line) => judged(line, `${line.expected}: ${line.actual}`)),
    ...each("requirements", (line) => judged(line, line.description)),
    ...each("changes", (line) => ({ tone: "bad", label: "Not asked for", text: line.description, line })),
    ...each("review", (text) => ({ tone: "unsure", label: "Needs a look", text })),
    ...each("excused", (line) => ({ tone: "good", label: "Changed", text: line.description, line })),
    ...each("warnings", (text) => ({ tone: "unsure", label: "Note", text })),
  ];
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/**
 * A picture, with each finding outlined if this side has its element. A crop is around the first of them.
 * @param {string} side
 * @param {string} digest
 * @param {number} scale
 * @param {Finding[]} outlined
 * @param {boolean} isCropped
 */
function figure(side, digest, scale, outlined, isCropped) {
  const element = h("figure", h("figcaption", side));
  const image = new Image();
  image.onerror = () => element.append(h("p.soft", "This picture is not in the bundle."));
  image.onload = () => {
    const whole = { x: 0, y: 0, width: image.width / scale, height: image.height / scale };
    const { x, y, width, height } = isCropped ? frameAround(boxesOn(side, outlined[0])[0] ?? outlined[0].line?.box, whole) : whole;
    const picture = svg("svg", { role: "img", "aria-label": side, viewBox: `${x} ${y} ${width} ${height}`, style: `max-width:${width}px` });
    picture.append(svg("image", { href: image.src, ...whole }));
    for (const finding of outlined) {
      for (const box of boxesOn(side, finding)) {
        picture.append(svg("rect", { class: finding.tone, x: box.x - 3, y: box.y - 3, width: box.width + 6, height: box.height + 6 }));
      }
    }
    element.append(picture);
  };
  image.src = `blobs/${digest}`;
  return element;
}

/**
 * The elements of a finding that one side has. A result from before lines had `boxes` knows only the first.
 * @param {string} side
 * @param {Finding} finding
 * @returns {Box[]}
 */
function boxesOn(side, { line }) {
  if (!line?.boxes) return (line?.kind === "removed") === (side === "Before") ? [line?.box] : [];
  const own = line.boxes.map((/** @type {Stored} */ element) => element[side.toLowerCase()]).filter(Boolean);
  return own.map((/** @type {number[]} */ [x, y, width, height]) => ({ x, y, width, height }));
}

/**
 * @param {Box} box
 * @param {Box} whole
 */
function frameAround(box, whole) {
  const width = Math.min(Math.max(box.width + 48, 480), whole.width);
  const height = Math.min(Math.max(box.height + 48, 140), 600, whole.height);
  /** @param {number} from @param {number} size @param {number} room @param {number} end */
  const start = (from, size, room, end) => Math.max(0, Math.min(from - Math.max((room - size) / 2, 24), end - room));
  return { x: start(box.x, box.width, width, whole.width), y: start(box.y, box.height, height, whole.height), width, height };
}
