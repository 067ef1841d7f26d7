// What a mark can be about, and what it can ask for. Nothing is inferred from where it is or where it points.

import { h } from "../lib/dom.js";
import { field, select, words } from "../lib/ui.js";

/** @import { Manifest } from "../lib/api.js" */
/** @import { Item } from "../lib/types.js" */

/**
 * One entry of the list of intents. `amount` names the number that it takes.
 * @typedef {object} Wish
 * @property {string} name
 * @property {(details: Details) => Manifest} intent
 * @property {(intent: Manifest) => boolean} is
 * @property {[string, number | ""]} [amount] Its label, and its first value.
 * @property {string} [category] Its first category, if it has any.
 * @property {boolean} [isNamed]
 * @property {Blank[]} [blanks] The texts that it takes.
 */

/** @typedef {{key: string, label: string, example: string}} Blank One key of a clause, for a person to fill in. */
/** @typedef {{amount: number | "", category: string, name: string, texts?: Manifest}} Details */

/**
 * @typedef {object} Vocabulary
 * @property {boolean} isDesign
 * @property {(items: Item[]) => [string, Manifest][]} subjects Each association, with its name.
 * @property {(item: Item, items: Item[]) => Wish[]} wishes
 */

/** @type {[string, string][]} */
export const CATEGORIES = [
  ["requested", "Asked for"], ["required", "Must follow from a request"], ["permitted", "May follow from a request"], ["protected", "Protected"], ["preserved", "Preserved"],
];
const DIRECTIONS = /** @type {const} */ ([
  ["Wider", "width", 1], ["Narrower", "width", -1], ["Taller", "height", 1], ["Shorter", "height", -1],
  ["Move right", "x", 1], ["Move left", "x", -1], ["Move down", "y", 1], ["Move up", "y", -1],
]);
const PROPERTIES = ["width", "height", "x", "y"];
const MEASUREMENTS = ["vertical-gap", "horizontal-gap", "center-x-delta", "center-y-delta", "left-edge-delta", "right-edge-delta"];
const RELATIONSHIPS = ["above", "left-of", "does-not-overlap", "wider-than", "fits-inside"];

/** The forms that say an exact result. @type {[string, string, Blank[]][]} */
const EXACT = [
  ["Give it a style", "style-becomes", [{ key: "property", label: "The property", example: "padding" }, { key: "value", label: "Its new value", example: "24px" }]],
  ["Give it this text", "text-becomes", [{ key: "text", label: "Its new text", example: "Overview" }]],
  ["Replace a colour in it", "color-replaced", [{ key: "from", label: "The colour now", example: "#2563eb" }, { key: "to", label: "The new colour", example: "#7c3aed" }]],
  ["Replace a phrase in it", "text-replaced", [{ key: "from", label: "The phrase now", example: "Sign in" }, { key: "to", label: "The new phrase", example: "Log in" }]],
  ["Add an item to it", "target-gains", [{ key: "text", label: "What the item reads", example: "Reports" }]],
  ["Take an item out of it", "target-loses", [{ key: "text", label: "What the item reads", example: "Reports" }]],
];

/** @type {Wish} */
const INSPECT = { name: "Only look at it", intent: () => ({ kind: "inspect" }), is: (it) => it.kind === "inspect" };

/** @param {string} category */
export const authored = (category) => (["required", "permitted"].includes(category) ? { category: "expected-dependent", expectedDependentMode: category } : { category });

/** @param {string} operation @param {string} category @param {Manifest} contractPrimitive */
const change = (operation, category, contractPrimitive) => ({ kind: "change", operation, ...authored(category), contractPrimitive });

/** @param {string} target @returns {Wish[]} */
function ofTarget(target) {
  /** @param {string} name @param {Manifest} fixed @param {string} category @returns {Wish} */
  const clause = (name, fixed, category) => ({
    name, category,
    intent: (details) => change("clause", details.category, { ...fixed, target }),
    is: (it) => Object.entries(fixed).every(([key, value]) => it.contractPrimitive?.[key] === value),
  });
  /** @type {Wish[]} */
  const shifts = DIRECTIONS.map(([name, property, sign]) => {
    const kind = sign > 0 ? "property-increases" : "property-decreases";
    return {
      name, category: "requested", amount: ["By how many pixels (empty for any)", ""],
      intent: ({ amount, category }) => (amount
        ? change("clause", category, { kind: "property-changes-by", target, property, deltaPx: sign * amount, tolerancePx: 0.5 })
        : change(property.length === 1 ? "move" : "resize", category, { kind, target, property })),
      is: ({ contractPrimitive: it }) => it?.property === property && (it.kind === kind || Math.sign(it.deltaPx) === sign),
    };
  });
  /** @type {Wish[]} */
  const holds = PROPERTIES.map((property) => ({
    name: `Keep its ${property}`, category: "protected", amount: ["Within how many pixels", 0.5],
    intent: ({ amount, category }) => change("preserve", category, { kind: "property-unchanged-within-tolerance", target, property, tolerance: amount ? { kind: "absolute-px", amount } : { kind: "exact" } }),
    is: (it) => it.contractPrimitive?.kind === "property-unchanged-within-tolerance" && it.contractPrimitive.property === property,
  }));
  /** @type {Wish[]} */
  const exact = EXACT.map(([name, kind, blanks]) => ({
    name, category: "requested", blanks: [{ key: "target", label: "The target, or a selector in braces", example: "{.card}" }, ...blanks],
    intent: ({ category, texts = {} }) => {
      const filled = Object.fromEntries(blanks.map(({ key }) => [key, texts[key] ?? ""]));
      return change("clause", category, { kind, target: texts.target?.startsWith("{") ? texts.target : target, ...filled });
    },
    is: (it) => it.contractPrimitive?.kind === kind,
  }));
  return [...shifts, ...holds, ...exact,
    clause("Keep all of it", { kind: "target-unchanged" }, "protected"),
    clause("Remove it", { kind: "target-presence", change: "removed" }, "requested"),
    clause("Restyle it", { kind: "target-changes", aspect: "restyle" }, "requested"),
    clause("Change its content", { kind: "target-changes", aspect: "content" }, "requested")];
}

/** @param {string[]} targets @param {Manifest} graph @returns {Vocabulary} */
export function onCapture(targets, graph) {
  const relationships = [...graph.pairwiseRelationships, ...graph.pageRelationships].map(({ kind, subjectTarget, relatedTarget }) =>
    /** @type {[string, Manifest]} */ ([[subjectTarget, kind, relatedTarget].join(" ").trim(), { kind: "runtime-relationship", relationshipKind: kind, subjectTarget, relatedTarget }]));
  return {
    isDesign: false,
    subjects: () => [...targets.map((target) => /** @type {[string, Manifest]} */ ([target, { kind: "runtime-target", target }])), ...relationships],
    wishes: ({ association }) => {
      if (association?.kind === "runtime-target") return [...ofTarget(association.target), INSPECT];
      if (association?.kind !== "runtime-relationship") return [INSPECT];
      const intent = (/** @type {Details} */ { category }) => change("preserve", category, { ...association, kind: "relationship-unchanged" });
      return [{ name: "Keep it so", category: "preserved", intent, is: (it) => it.operation === "preserve" }, INSPECT];
    },
  };
}

/** @param {string[]} known The regions that the design has. @returns {Vocabulary} */
export function onDesign(known) {
  /** @param {Item[]} items @returns {string[]} */
  const regions = (items) => [...new Set([...known, ...items.flatMap((item) => item.interpretation.intent?.region?.id ?? [])])];
  /** @param {string} name @param {Manifest} subject @returns {Wish} */
  const requirement = (name, subject) => ({
    name, category: "requested", amount: subject.relationship ? undefined : ["Within how many pixels of the image", 2],
    intent: ({ amount, category }) => {
      const tolerance = amount ? { kind: "absolute-reference-px", amount } : { kind: "exact" };
      return { kind: "reference-requirement", requirement: { ...authored(category), subject, tolerance: subject.relationship ? undefined : tolerance } };
    },
    is: (it) => Object.entries(subject).every(([key, value]) => it.requirement?.subject[key] === value),
  });
  return {
    isDesign: true,
    subjects: (items) => regions(items).map((regionId) => [regionId, { kind: "reference-region", regionId }]),
    wishes: ({ mark, association }, items) => {
      const region = association?.regionId;
      const { kind, ...rectangle } = mark ?? {};
      /** @type {(name: string, mode: string) => Wish} */
      const outline = (name, mode) => ({
        name, isNamed: mode === "create", is: (it) => it.mode === mode,
        intent: (details) => ({ kind: "reference-region", mode, region: { id: mode === "create" ? details.name : region, rectangle } }),
      });
      const pairs = regions(items).filter((other) => region && other !== region).flatMap((relatedRegion) => [
        ...MEASUREMENTS.map((measurement) => requirement(`Match its ${measurement} to ${relatedRegion}`, { kind: "region-measurement", subjectRegion: region, relatedRegion, measurement })),
        ...RELATIONSHIPS.map((relationship) => requirement(`Keep “${relationship} ${relatedRegion}”`, { kind: "region-relationship", subjectRegion: region, relatedRegion, relationship })),
      ]);
      return [
        ...(kind === "rectangle" && !region ? [outline("Make it a region", "create")] : []),
        ...(kind === "rectangle" && known.includes(region) ? [outline("Give the region this outline", "refine")] : []),
        ...(region ? [...PROPERTIES, "right", "bottom", "centerX", "centerY"].map((property) => requirement(`Match its ${property}`, { kind: "region-property", region, property })) : []),
        ...pairs,
        { name: "Note that an image or icon matters here", intent: () => ({ kind: "asset-sensitive", regionId: region }), is: (it) => it.kind === "asset-sensitive" },
        INSPECT,
      ];
    },
  };
}

/** @param {Manifest} intent @returns {Details} */
function detailsOf(intent) {
  const [terms, primitive] = [intent.requirement ?? intent, intent.contractPrimitive ?? intent.requirement ?? {}];
  return { amount: Math.abs(primitive.deltaPx ?? primitive.tolerance?.amount ?? 0) || "", category: terms.expectedDependentMode ?? terms.category, name: intent.region?.id ?? "", texts: primitive };
}

/** @param {Item} item @param {Item[]} items @param {Vocabulary} vocabulary */
function wishOf(item, items, vocabulary) {
  const { intent } = item.interpretation;
  return intent && vocabulary.wishes(item, items).find((wish) => wish.is(intent));
}

/**
 * An item after an edit of its mark or its association. Its intent follows, and has to be confirmed again.
 * @param {Item} item @param {Partial<Item>} edit @param {Item[]} items @param {Vocabulary} vocabulary @returns {Item}
 */
export function edited(item, edit, items, vocabulary) {
  const [next, { intent }] = [{ ...item, ...edit }, item.interpretation];
  if (JSON.stringify(next) === JSON.stringify(item)) return item;
  const before = wishOf(item, items, vocabulary);
  const after = vocabulary.wishes(next, items).find((wish) => wish.name === before?.name)?.intent(detailsOf(intent ?? {}));
  const kept = after ?? ("association" in edit ? undefined : intent);
  return { ...next, interpretation: kept ? { state: "candidate", intent: kept } : { state: "uninterpreted" } };
}

/** @param {Item} item @param {Item[]} items @param {Vocabulary} vocabulary */
export function summary(item, items, vocabulary) {
  const { association, interpretation: { intent } } = item;
  const subject = association && Object.entries(association).filter(([key]) => key !== "kind").map(([, value]) => value).join(" ").trim();
  const amount = intent?.contractPrimitive?.deltaPx && `by ${Math.abs(intent.contractPrimitive.deltaPx)} px`;
  const wish = intent && (wishOf(item, items, vocabulary)?.name ?? words(intent.contractPrimitive?.kind ?? intent.operation ?? intent.kind));
  return [subject || intent?.region?.id, [wish?.toLowerCase(), amount].filter(Boolean).join(" ")].filter(Boolean).join(": ") || item.mark?.text || words(item.mark?.kind ?? "item");
}

/** @param {Item} item @param {Item[]} items @param {Vocabulary} vocabulary @param {(item: Item) => void} put */
export function intentFields(item, items, vocabulary, put) {
  const [subjects, wishes, wish] = [vocabulary.subjects(items), vocabulary.wishes(item, items), wishOf(item, items, vocabulary)];
  const details = detailsOf(item.interpretation.intent ?? {});
  /** @param {Wish | undefined} chosen @param {Details} given */
  const intend = (chosen, given) => put({ ...item, interpretation: chosen ? { state: "candidate", intent: chosen.intent(given) } : { state: "uninterpreted" } });
  const associate = (/** @type {string} */ name) => put(edited(item, { association: subjects.find(([it]) => it === name)?.[1] }, items, vocabulary));
  const subject = subjects.find(([, it]) => JSON.stringify(it) === JSON.stringify(item.association))?.[0];
  return [
    // A new region is its own subject.
    !wish?.isNamed && field("It is about", select("subject", [["", "Nothing"], ...subjects.map(([name]) => name)], subject, associate)),
    field("What you want", select("intent", [["", "Not said"], ...wishes.map((it) => it.name)], wish?.name, (name) => {
      const chosen = wishes.find((it) => it.name === name);
      intend(chosen, { amount: chosen?.amount?.[1] ?? "", category: chosen?.category ?? "", name: `region-${items.indexOf(item) + 1}` });
    })),
    wish?.isNamed && field("Its name", h("input", { name: "region", value: details.name, onchange: (event) => intend(wish, { ...details, name: event.target.value.trim() }) })),
    wish?.blanks?.map((/** @type {Blank} */ { key, label, example }) => field(label, h("input", { name: key, value: details.texts?.[key], placeholder: example,
      onchange: (event) => intend(wish, { ...details, texts: { ...details.texts, [key]: event.target.value.trim() } }) }))),
    wish?.amount && field(wish.amount[0], h("input", { type: "number", name: "amount", min: 0, step: "any", value: details.amount,
      onchange: (event) => intend(wish, { ...details, amount: Math.abs(event.target.value) || "" }) })),
    wish?.category && field("Its part in the change", select("category", CATEGORIES, details.category, (category) => intend(wish, { ...details, category }))),
  ];
}
