//! How two boxes stand to each other.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::geometry::Rect;
use crate::model::observation::Observation;
use crate::model::target::TargetName;

/// How one box stands to another, or the document to the viewport.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Relationship {
    LeftOf,
    RightOf,
    HorizontallyOverlapping,
    Above,
    Below,
    VerticallyOverlapping,
    Overlaps,
    DoesNotOverlap,
    WiderThan,
    NarrowerThan,
    EqualWidthWithinTolerance,
    FitsInside,
    DoesNotFitInside,
    FollowsVertically,
    DocumentWidthFitsViewport,
    DocumentWidthExceedsViewport,
}

display_as_json!(Relationship);

/// Relationships that exclude each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Horizontal,
    Vertical,
    Area,
    Width,
    Fit,
    Sequence,
    Page,
}

impl Relationship {
    pub(crate) fn family(self) -> Family {
        match self {
            Self::LeftOf | Self::RightOf | Self::HorizontallyOverlapping => Family::Horizontal,
            Self::Above | Self::Below | Self::VerticallyOverlapping => Family::Vertical,
            Self::Overlaps | Self::DoesNotOverlap => Family::Area,
            Self::WiderThan | Self::NarrowerThan | Self::EqualWidthWithinTolerance => Family::Width,
            Self::FitsInside | Self::DoesNotFitInside => Family::Fit,
            Self::FollowsVertically => Family::Sequence,
            Self::DocumentWidthFitsViewport | Self::DocumentWidthExceedsViewport => Family::Page,
        }
    }

    /// Each family's word on two boxes, and whether it is said of `b`: geometry decides which follows the other.
    pub(crate) fn all_between(a: &Rect, b: &Rect, tolerance: f64) -> Vec<(Self, bool)> {
        let above = Family::Vertical.between(a, b, tolerance) == Some(Self::Above);
        let of_family = |family| match family {
            Family::Sequence if above => Some((Self::FollowsVertically, true)),
            _ => family.between(a, b, tolerance).map(|kind| (kind, false)),
        };
        Family::PAIRWISE.into_iter().filter_map(of_family).collect()
    }

    pub(crate) fn of_page(observation: &Observation, tolerance: f64) -> Option<Self> {
        let (document, viewport) = observation.page_widths()?;
        Some(if document <= viewport + tolerance {
            Self::DocumentWidthFitsViewport
        } else {
            Self::DocumentWidthExceedsViewport
        })
    }
}

impl Family {
    pub(crate) const PAIRWISE: [Self; 6] =
        [Self::Horizontal, Self::Vertical, Self::Area, Self::Width, Self::Fit, Self::Sequence];

    /// How `a` stands to `b`. The inequalities are part of the format: do not rearrange them.
    pub(crate) fn between(self, a: &Rect, b: &Rect, t: f64) -> Option<Relationship> {
        Some(match self {
            Self::Horizontal if a.right <= b.x + t => Relationship::LeftOf,
            Self::Horizontal if b.right <= a.x + t => Relationship::RightOf,
            Self::Horizontal => Relationship::HorizontallyOverlapping,
            Self::Vertical if a.bottom <= b.y + t => Relationship::Above,
            Self::Vertical if b.bottom <= a.y + t => Relationship::Below,
            Self::Vertical => Relationship::VerticallyOverlapping,
            Self::Area if a.overlaps(b, t) => Relationship::Overlaps,
            Self::Area => Relationship::DoesNotOverlap,
            Self::Width if a.width > b.width + t => Relationship::WiderThan,
            Self::Width if a.width < b.width - t => Relationship::NarrowerThan,
            Self::Width => Relationship::EqualWidthWithinTolerance,
            Self::Fit if a.fits_inside(b, t) => Relationship::FitsInside,
            Self::Fit => Relationship::DoesNotFitInside,
            Self::Sequence if Self::Vertical.between(a, b, t) == Some(Relationship::Below) => {
                Relationship::FollowsVertically
            }
            Self::Sequence | Self::Page => return None,
        })
    }

    /// How target `a` stands to target `b`, if both are placed.
    pub(crate) fn observed(
        self,
        observation: &Observation,
        a: &TargetName,
        b: &TargetName,
        t: f64,
    ) -> Option<Relationship> {
        self.between(observation.placed(a)?, observation.placed(b)?, t)
    }
}

/// Each two items, in the order (1, 2), (1, 3), ... (2, 3), ...
pub(crate) fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    items.iter().enumerate().flat_map(|(index, a)| items[index + 1..].iter().map(move |b| (a, b)))
}
