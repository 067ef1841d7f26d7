//! The evidence of what a scroll scenario scrolled.

use std::fmt;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::record::unmatched;
use super::{ElementMeasurement, Evidence, Metrics, Reading, Request, Style, Viewport};
use crate::model::geometry::{Axis, Rect};
use crate::model::target::TargetName;

/// The page before and after its scroll scenario.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ScrollEvidence {
    pub initial: ScrollState,
    pub r#final: ScrollState,
    pub transition: Transition,
    pub scroll_owner: Evidence<ScrollOwner>,
}

/// What a scroll scenario really scrolled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum ScrollOwner {
    None,
    Document,
    Target { target: TargetName },
    Indeterminate,
}

impl fmt::Display for ScrollOwner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("nothing"),
            Self::Document => f.write_str("the document"),
            Self::Target { target } => target.fmt(f),
            Self::Indeterminate => f.write_str("several elements"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Snapshot")]
pub struct ScrollState {
    pub window: Window,
    pub document: Document,
    pub targets: IndexMap<TargetName, TargetScrollState>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Window {
    pub scroll_x: f64,
    pub scroll_y: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    pub root: Metrics,
    pub root_overflow: Overflow,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub document_element: Option<Metrics>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<Metrics>,
}

/// Whether content exceeds its box, and the styles that say what happens then.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Overflow {
    pub horizontal_overflow: bool,
    pub vertical_overflow: bool,
    pub overflow_x: String,
    pub overflow_y: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "TargetSnapshot")]
pub struct TargetScrollState {
    pub metrics: Evidence<Metrics>,
    pub overflow: Evidence<Overflow>,
    pub bounding_rect: Evidence<Rect>,
    pub viewport_relation: Evidence<ViewportRelation>,
}

/// Where a target lies against the viewport.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Vertical {
    Above,
    Intersecting,
    Below,
}

display_as_json!(Vertical);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ViewportRelation {
    pub vertical: Vertical,
    pub intersects_viewport: bool,
    pub fully_within_viewport: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Transition {
    pub window_scroll_x: ValueChange<f64>,
    pub window_scroll_y: ValueChange<f64>,
    pub targets: IndexMap<TargetName, TargetTransition>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TargetTransition {
    pub scroll_top: ValueChange<f64>,
    pub scroll_left: ValueChange<f64>,
    pub bounding_rect_position: ValueChange<Position>,
    pub viewport_relation: ValueChange<Vertical>,
    pub entered_viewport: bool,
    pub left_viewport: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Position {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Change")]
pub struct ValueChange<T> {
    pub before: T,
    pub after: T,
    pub changed: bool,
}

impl<T: PartialEq> ValueChange<T> {
    fn new(before: T, after: T) -> Self {
        Self { changed: before != after, before, after }
    }
}

impl ScrollEvidence {
    pub(super) fn new(request: &Request, before: &Reading, after: &Reading) -> Self {
        let initial = ScrollState::new(request, before);
        let last = ScrollState::new(request, after);
        let pairs = initial.targets.iter().zip(last.targets.values());
        let transition = Transition {
            window_scroll_x: ValueChange::new(initial.window.scroll_x, last.window.scroll_x),
            window_scroll_y: ValueChange::new(initial.window.scroll_y, last.window.scroll_y),
            targets: pairs
                .filter_map(|((name, before), after)| Some((name.clone(), TargetTransition::new(before, after)?)))
                .collect(),
        };
        Self { scroll_owner: transition.owner(), initial, r#final: last, transition }
    }
}

impl ScrollState {
    fn new(request: &Request, reading: &Reading) -> Self {
        let page = &reading.page;
        let root = page.scrolling_body.unwrap_or(page.document_element);
        let states =
            reading.targets.iter().map(|target| TargetScrollState::new(target.element.as_ref(), request.viewport));
        Self {
            window: Window { scroll_x: page.scroll_x, scroll_y: page.scroll_y },
            document: Document {
                root,
                root_overflow: Overflow::new(&root, &page.root_style),
                document_element: page.scrolling_body.map(|_| page.document_element),
                body: page.body,
            },
            targets: request.targets.names().cloned().zip(states).collect(),
        }
    }
}

impl Overflow {
    fn new(metrics: &Metrics, style: &Style) -> Self {
        Self {
            horizontal_overflow: metrics.overflows(Axis::Horizontal),
            vertical_overflow: metrics.overflows(Axis::Vertical),
            overflow_x: style.overflow_x.clone(),
            overflow_y: style.overflow_y.clone(),
        }
    }
}

impl TargetScrollState {
    fn new(element: Option<&ElementMeasurement>, viewport: Viewport) -> Self {
        let Some(element) = element else {
            return Self {
                metrics: unmatched(),
                overflow: unmatched(),
                bounding_rect: unmatched(),
                viewport_relation: unmatched(),
            };
        };
        Self {
            metrics: Evidence::browser(element.metrics),
            overflow: Evidence::computed(Overflow::new(&element.metrics, &element.style)),
            bounding_rect: Evidence::browser(element.rect),
            viewport_relation: if element.is_visible() {
                Evidence::derived(ViewportRelation::new(&element.rect, viewport), ["boundingRect", "viewport"])
            } else {
                Evidence::not_applicable("the target is not visible")
            },
        }
    }
}

impl ViewportRelation {
    fn new(rect: &Rect, viewport: Viewport) -> Self {
        let view = Rect::new(0.0, 0.0, viewport.width.get().into(), viewport.height.get().into());
        let vertical = if rect.bottom <= 0.0 {
            Vertical::Above
        } else if rect.y >= view.bottom {
            Vertical::Below
        } else {
            Vertical::Intersecting
        };
        Self {
            vertical,
            intersects_viewport: rect.overlaps(&view, 0.0),
            fully_within_viewport: rect.fits_inside(&view, 0.0),
        }
    }
}

impl TargetTransition {
    /// Only a target that is visible in both states has one.
    fn new(before: &TargetScrollState, after: &TargetScrollState) -> Option<Self> {
        let position =
            |side: &TargetScrollState| side.bounding_rect.value().map(|rect| Position { x: rect.x, y: rect.y });
        let from = before.metrics.value()?;
        let to = after.metrics.value()?;
        let was = before.viewport_relation.value()?;
        let is = after.viewport_relation.value()?;
        Some(Self {
            scroll_top: ValueChange::new(from.scroll_top, to.scroll_top),
            scroll_left: ValueChange::new(from.scroll_left, to.scroll_left),
            bounding_rect_position: ValueChange::new(position(before)?, position(after)?),
            viewport_relation: ValueChange::new(was.vertical, is.vertical),
            entered_viewport: !was.intersects_viewport && is.intersects_viewport,
            left_viewport: was.intersects_viewport && !is.intersects_viewport,
        })
    }

    pub(crate) fn scrolled(&self) -> bool {
        self.scroll_top.changed || self.scroll_left.changed
    }
}

impl Transition {
    /// Only scroll positions decide. Every box moves when the document scrolls, so boxes cannot.
    fn owner(&self) -> Evidence<ScrollOwner> {
        let window = self.window_scroll_x.changed || self.window_scroll_y.changed;
        let scrolled: Vec<_> =
            self.targets.iter().filter(|(_, change)| change.scrolled()).map(|(name, _)| name).collect();
        let (owner, with_window, names) = match (window, &scrolled[..]) {
            (false, []) => (ScrollOwner::None, true, self.targets.keys().collect()),
            (true, []) => (ScrollOwner::Document, true, scrolled),
            (false, &[only]) => (ScrollOwner::Target { target: only.clone() }, false, scrolled),
            _ => (ScrollOwner::Indeterminate, window, scrolled),
        };
        let of_window =
            if with_window { vec!["window.scrollX".to_owned(), "window.scrollY".to_owned()] } else { Vec::new() };
        let of_targets = names.into_iter().flat_map(|name| [format!("{name}.scrollTop"), format!("{name}.scrollLeft")]);
        Evidence::derived(owner, of_window.into_iter().chain(of_targets))
    }
}
