//! How two boxes stand to each other, and the graph of all pairs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::artifact::EvidenceRef;
use crate::id::ArtifactId;
use crate::observation::{Observation, Rect, Status, TargetName};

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

/// How each two targets of one observation stand to each other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Graph {
    pub observation_id: ArtifactId,
    pub request_id: ArtifactId,
    pub geometry_tolerance_px: f64,
    pub targets: Vec<TargetName>,
    pub unresolved_targets: Vec<Unresolved>,
    pub pairwise_relationships: Vec<PairRecord>,
    pub page_relationships: Vec<PageRecord>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Unresolved {
    pub target: TargetName,
    pub reason: UnresolvedReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum UnresolvedReason {
    Hidden,
    NotFound,
    Ambiguous,
    Unavailable,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PairRecord {
    pub kind: Relationship,
    pub subject_target: TargetName,
    pub related_target: TargetName,
    pub evidence: Vec<EvidenceRef>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PageRecord {
    pub kind: Relationship,
    pub evidence: Vec<EvidenceRef>,
}

impl Graph {
    /// Relates each two targets that are placed, in configured order.
    pub fn of(observation: &Observation, tolerance: f64) -> Self {
        let names = observation.request_config.targets.names().cloned();
        let (targets, unplaced): (Vec<_>, Vec<_>) = names.partition(|name| observation.placed(name).is_some());
        let mut pairwise_relationships = Vec::new();
        for (a, b) in pairs(&targets) {
            let Some((first, second)) = observation.placed(a).zip(observation.placed(b)) else { continue };
            for (kind, reversed) in Relationship::all_between(first, second, tolerance) {
                let (subject, related) = if reversed { (b, a) } else { (a, b) };
                pairwise_relationships.push(PairRecord {
                    kind,
                    subject_target: subject.clone(),
                    related_target: related.clone(),
                    evidence: pair_evidence(subject, related),
                });
            }
        }
        let page = Relationship::of_page(observation, tolerance);
        Self {
            observation_id: observation.observation_id.clone(),
            request_id: observation.request_id.clone(),
            geometry_tolerance_px: tolerance,
            targets,
            unresolved_targets: unplaced.into_iter().map(|target| Unresolved::new(observation, target)).collect(),
            pairwise_relationships,
            page_relationships: page.map(|kind| PageRecord { kind, evidence: page_evidence() }).into_iter().collect(),
        }
    }
}

impl Unresolved {
    fn new(observation: &Observation, target: TargetName) -> Self {
        let reason = match observation.status(&target) {
            _ if observation.is_hidden(&target) => UnresolvedReason::Hidden,
            Status::NotFound => UnresolvedReason::NotFound,
            Status::Ambiguous => UnresolvedReason::Ambiguous,
            Status::Matched | Status::Unavailable => UnresolvedReason::Unavailable,
        };
        Self { target, reason }
    }
}

/// (1, 2), (1, 3), ... (2, 3), ...
pub(crate) fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    items.iter().enumerate().flat_map(|(index, a)| items[index + 1..].iter().map(move |b| (a, b)))
}

pub(super) fn pair_evidence(subject: &TargetName, related: &TargetName) -> Vec<EvidenceRef> {
    vec![EvidenceRef::target(subject, "geometry"), EvidenceRef::target(related, "geometry")]
}

pub(super) fn page_evidence() -> Vec<EvidenceRef> {
    vec![EvidenceRef::at("pageEvidence.documentWidth"), EvidenceRef::at("pageEvidence.viewportWidth")]
}
