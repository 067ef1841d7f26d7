//! Whether one clause holds.

use super::{Axes, Clause, Primitive, page_judge};
use crate::bounded::px;
use crate::comparison::{Comparison, DEFAULT_TOLERANCE_PX, Relationship};
use crate::observation::{Observation, Property, Rect, ScrollEvidence, ScrollOwner, Status, TargetName, Vertical};
use crate::page::PageDiff;

/// Two observations and their comparison: all that a contract is judged on.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub(crate) before: &'a Observation,
    pub(crate) after: &'a Observation,
    pub(crate) comparison: &'a Comparison,
    /// The differences of the whole page, where there are element snapshots.
    pub(crate) page: Option<&'a PageDiff<'a>>,
}

impl<'a> Pair<'a> {
    /// Without element snapshots.
    pub fn new(before: &'a Observation, after: &'a Observation, comparison: &'a Comparison) -> Self {
        Self { before, after, comparison, page: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Pass,
    Fail,
    Unavailable,
}

#[derive(Clone, Debug)]
pub(super) struct Judgement {
    pub outcome: Outcome,
    /// What was found, or why nothing could be.
    pub actual: String,
}

/// Whether it holds and what was found, or why the evidence is missing.
pub(super) type Finding = Result<(bool, String), String>;

impl From<Finding> for Judgement {
    fn from(finding: Finding) -> Self {
        match finding {
            Ok((true, actual)) => Self { outcome: Outcome::Pass, actual },
            Ok((false, actual)) => Self { outcome: Outcome::Fail, actual },
            Err(actual) => Self { outcome: Outcome::Unavailable, actual },
        }
    }
}

pub(super) fn judge(clause: Clause, pair: Pair) -> Judgement {
    let primitive = clause.primitive();
    // A generous comparison tolerance must not excuse an overlap.
    let slack = pair.comparison.config.tolerance().min(DEFAULT_TOLERANCE_PX);
    let Some(after) = judge_state(primitive, pair.after, slack) else {
        return judge_change(primitive, clause.is_permission(), pair).into();
    };
    match judge_state(primitive, pair.before, slack) {
        Some(before) if clause.preserves() && before.outcome == Outcome::Fail => {
            Err(format!("it did not hold before the change ({})", before.actual)).into()
        }
        _ => after,
    }
}

/// Judges a primitive that speaks of one observation, and gives nothing for the other kinds.
pub(super) fn judge_state(primitive: &Primitive, page: &Observation, slack: f64) -> Option<Judgement> {
    let finding = match primitive {
        Primitive::TargetVisible { target } => {
            let visible = page.record(target).and_then(|record| record.visible()).ok_or_else(|| missing(page, target));
            visible.map(|visible| (visible, if visible { "visible" } else { "hidden" }.into()))
        }
        Primitive::TargetNotClipped { target, axis } => not_clipped(page, target, *axis),
        Primitive::TargetWidthWithinBound { target, min_px, max_px } => {
            placed(page, target).map(|&Rect { width, .. }| {
                (min_px.is_none_or(|min| min <= width) && max_px.is_none_or(|max| width <= max), px(width).to_string())
            })
        }
        Primitive::TargetFollowsVertically { target_a, target_b } => follows(page, target_a, target_b, slack),
        Primitive::TargetsDoNotOverlap { .. }
        | Primitive::TargetWiderThan { .. }
        | Primitive::TargetFitsInside { .. } => related(page, primitive.pair()?, slack),
        Primitive::DocumentWidthFitsViewport {} => {
            page.page_widths().ok_or_else(|| NO_PAGE_WIDTH.into()).map(|(document, viewport)| {
                let fits = Relationship::of_page(page, slack) == Some(Relationship::DocumentWidthFitsViewport);
                (fits, format!("{document} wide in a viewport of {viewport}"))
            })
        }
        Primitive::ScrollOwnerIsDocument {} => page
            .scroll_owner()
            .ok_or_else(|| NO_SCROLL.into())
            .map(|owner| (*owner == ScrollOwner::Document, format!("{owner} scrolled"))),
        Primitive::TargetDoesNotOwnScroll { target } => scrolling(page, target, |evidence| {
            let scrolled = evidence.transition.targets.get(target)?.scrolled();
            Some((!scrolled, if scrolled { "it scrolled" } else { "it did not scroll" }.into()))
        }),
        Primitive::TargetBeginsBelowInitialViewport { target } => scrolling(page, target, |evidence| {
            let vertical = evidence.initial.targets.get(target)?.viewport_relation.available()?.vertical;
            Some((vertical == Vertical::Below, format!("{vertical} the viewport")))
        }),
        _ => return None,
    };
    Some(finding.into())
}

const NO_PAGE_WIDTH: &str = "the width of the document or viewport was not recorded";
const NO_SCROLL: &str = "no scroll scenario was observed";

fn judge_change(primitive: &Primitive, permitted: bool, pair: Pair) -> Finding {
    let directed = |toward: f64, minimum: &Option<f64>| {
        if permitted { toward >= 0.0 } else { toward > 0.0 && toward >= minimum.unwrap_or(0.0) }
    };
    // A permission need not be used.
    let spared = |before: f64, after: f64| permitted && (after - before).abs() <= pair.comparison.config.tolerance();
    match primitive {
        Primitive::PropertyUnchangedWithinTolerance { target, property, tolerance } => {
            measured(pair, target, *property, |before, after| (after - before).abs() <= tolerance.allowance(before))
        }
        Primitive::PropertyIncreases { target, property, minimum_delta_px } => {
            measured(pair, target, *property, |before, after| directed(after - before, minimum_delta_px))
        }
        Primitive::PropertyDecreases { target, property, minimum_delta_px } => {
            measured(pair, target, *property, |before, after| directed(before - after, minimum_delta_px))
        }
        Primitive::RelationshipUnchanged { relationship_kind, .. } => {
            relationship_kept(*relationship_kind, primitive, pair)
        }
        Primitive::PropertyChangesBy { target, property, delta_px, tolerance_px } => {
            measured(pair, target, *property, |before, after| {
                (after - before - delta_px).abs() <= tolerance_px.get() || spared(before, after)
            })
        }
        Primitive::PropertyBecomes { target, property, value_px, tolerance_px } => {
            measured(pair, target, *property, |before, after| {
                (after - value_px).abs() <= tolerance_px.get() || spared(before, after)
            })
        }
        _ => page_judge::judge(primitive, permitted, pair),
    }
}

fn measured(pair: Pair, target: &TargetName, property: Property, holds: impl Fn(f64, f64) -> bool) -> Finding {
    let before = boxed(pair.before, target).map_err(|reason| format!("before the change, {reason}"))?.get(property);
    let after = boxed(pair.after, target)?.get(property);
    Ok((holds(before, after), format!("{} -> {}", px(before), px(after))))
}

fn relationship_kept(kind: Relationship, primitive: &Primitive, pair: Pair) -> Finding {
    let (sides, tolerance) = ([pair.before, pair.after], pair.comparison.config.tolerance());
    let values = match primitive.pair() {
        None => sides.map(|side| Relationship::of_page(side, tolerance)),
        Some((_, a, b)) => {
            for (side, name) in sides.into_iter().flat_map(|side| [(side, a), (side, b)]) {
                if side.status(name) != Status::Matched {
                    return Err(missing(side, name));
                }
            }
            if let Some(name) =
                [a, b].into_iter().find(|name| pair.before.is_hidden(name) != pair.after.is_hidden(name))
            {
                return Ok((false, format!("{name} is hidden on one side")));
            }
            sides.map(|side| kind.family().observed(side, a, b, tolerance))
        }
    };
    let [before, after] = values.map(|value| value.map_or("none".into(), |kind| kind.to_string()));
    if values[0] == values[1] && values[0] != Some(kind) {
        return Err(format!("{kind} never held: the relationship is {after} on both sides"));
    }
    Ok((values[0] == values[1], format!("{before} -> {after}")))
}

fn not_clipped(page: &Observation, target: &TargetName, axis: Option<Axes>) -> Finding {
    let record = page.record(target).filter(|_| !page.is_hidden(target)).ok_or_else(|| missing(page, target))?;
    let mut cut = Vec::new();
    for &axis in Axes::chosen(axis) {
        let (clipped, layout) =
            record.clipped(axis).zip(record.layout.available()).ok_or_else(|| missing(page, target))?;
        let (content, room) = layout.extent(axis);
        cut.extend(clipped.then(|| format!("{axis} content of {content} is cut off at {room}")));
    }
    Ok((cut.is_empty(), if cut.is_empty() { "not clipped".into() } else { cut.join(", ") }))
}

fn related(page: &Observation, (wanted, a, b): (Relationship, &TargetName, &TargetName), slack: f64) -> Finding {
    let (first, second) = (placed(page, a)?, placed(page, b)?);
    let show = |rect: &Rect| format!("{}x{} at {},{}", px(rect.width), px(rect.height), px(rect.x), px(rect.y));
    Ok((
        wanted.family().between(first, second, slack) == Some(wanted),
        format!("{a} is {}, {b} is {}", show(first), show(second)),
    ))
}

fn follows(page: &Observation, lower: &TargetName, upper: &TargetName, slack: f64) -> Finding {
    let (below, above) = (boxed(page, lower)?, boxed(page, upper)?);
    if let Some(name) = [lower, upper].into_iter().find(|name| page.is_hidden(name)) {
        return Ok((false, missing(page, name)));
    }
    Ok((
        above.bottom <= below.y + slack,
        format!("{lower} starts at {}, {upper} ends at {}", px(below.y), px(above.bottom)),
    ))
}

fn scrolling(
    page: &Observation,
    target: &TargetName,
    read: impl Fn(&ScrollEvidence) -> Option<(bool, String)>,
) -> Finding {
    read(page.scroll_scenario_evidence.as_ref().ok_or(NO_SCROLL)?).ok_or_else(|| missing(page, target))
}

fn boxed<'a>(page: &'a Observation, target: &TargetName) -> Result<&'a Rect, String> {
    page.geometry(target).ok_or_else(|| missing(page, target))
}

fn placed<'a>(page: &'a Observation, target: &TargetName) -> Result<&'a Rect, String> {
    page.placed(target).ok_or_else(|| missing(page, target))
}

/// Why there is no usable evidence about `target`.
pub(super) fn missing(page: &Observation, target: &TargetName) -> String {
    let state = match page.status(target) {
        _ if page.request_config.targets.get(target).is_none() => "is not a configured target",
        Status::NotFound => "was not found",
        Status::Ambiguous => "matches several elements",
        Status::Matched if page.is_hidden(target) => "is hidden",
        Status::Matched | Status::Unavailable => "could not be measured",
    };
    format!("{target} {state}")
}
