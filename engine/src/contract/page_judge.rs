//! Whether a clause about presence, styles or contents holds.

use super::judge::{Finding, missing};
use super::page_accounting::within;
use super::{Aspect, Pair, Presence, Primitive};
use crate::bounded::counted;
use crate::comparison::Subject;
use crate::observation::{Status, TargetName};
use crate::page::{Change, ChangeKind, PageDiff, readable, same_value};

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Absent,
    Hidden,
    Visible,
}

impl Pair<'_> {
    /// A target before and after. With element snapshots, one at `opacity: 0` is hidden too.
    fn standing(self, target: &TargetName) -> Result<[Standing; 2], String> {
        let faded = self.page.map_or([false; 2], |page| page.is_faded(target));
        let [before, after] =
            [(self.before, faded[0]), (self.after, faded[1])].map(|(side, faded)| match side.status(target) {
                _ if target.is_page() => Ok(Standing::Visible),
                Status::NotFound => Ok(Standing::Absent),
                Status::Matched if faded || side.is_hidden(target) => Ok(Standing::Hidden),
                Status::Matched => Ok(Standing::Visible),
                Status::Ambiguous | Status::Unavailable => Err(missing(side, target)),
            });
        Ok([before?, after?])
    }

    /// What happened to a target's presence, if anything that a clause can name.
    pub(super) fn presence(self, target: &TargetName) -> Option<Presence> {
        match self.standing(target).ok()? {
            [Standing::Absent, Standing::Visible] => Some(Presence::Added),
            [Standing::Hidden, Standing::Visible] => Some(Presence::Shown),
            [Standing::Visible, Standing::Hidden] => Some(Presence::Hidden),
            [Standing::Visible | Standing::Hidden, Standing::Absent] => Some(Presence::Removed),
            _ => None,
        }
    }
}

fn in_words(standing: [Standing; 2]) -> String {
    standing.map(|standing| ["absent", "hidden", "visible"][standing as usize]).join(" -> ")
}

/// A permission holds whether or not it is used. Any other clause about a change needs that change.
pub(super) fn judge(primitive: &Primitive, permitted: bool, pair: Pair) -> Finding {
    let target = primitive.added_target().ok_or_else(|| format!("`{primitive}` does not describe a change"))?;
    let standing = pair.standing(target)?;
    if let Primitive::TargetPresence { change, .. } = primitive {
        // A target that a change adds is only taken to have been absent. Its selector may name something old.
        let is_new = |page: &PageDiff| {
            page.changes.iter().any(|change| page.is_within(change, target) && !change.kind.is_geometry())
        };
        if !permitted && pair.presence(target) == Some(Presence::Added) && !pair.page.is_none_or(is_new) {
            return Ok((false, "it shows nothing that was not there before".into()));
        }
        return Ok((
            pair.presence(target) == Some(*change) || (permitted && standing[0] == standing[1]),
            in_words(standing),
        ));
    }
    let page = pair.page.ok_or("it needs element snapshots, which only a 2.0.0 project has")?;
    let inside = |wanted: &dyn Fn(&Change) -> bool| {
        page.changes.iter().filter(|change| page.is_within(change, target) && wanted(change)).collect::<Vec<_>>()
    };
    match primitive {
        Primitive::StyleBecomes { property, value, .. } => match page.style_of(target, property.as_str()) {
            [before, Some(after)] => {
                let shown = format!("{} -> {}", readable(before.unwrap_or("absent")), readable(after));
                Ok((same_value(value.as_str(), after) || (permitted && before == Some(after)), shown))
            }
            [_, None] => Err(missing(pair.after, target)),
        },
        Primitive::TargetChanges { aspect: Aspect::Overlay, .. } => {
            let covered = page
                .changes
                .iter()
                .filter(|change| change.kind == ChangeKind::Covered && page.other_is_within(change, target))
                .count();
            Ok((
                permitted || covered > 0,
                if covered > 0 { "it covers other elements" } else { "it covers nothing new" }.into(),
            ))
        }
        Primitive::TargetChanges { aspect, .. } => {
            let count = inside(&|change| aspect.includes(change.kind)).len();
            let repainted = *aspect == Aspect::Content
                && page.target_boxes(target)[1]
                    .is_some_and(|area| page.repainted.iter().any(|region| region.overlaps(&area, 0.0)));
            Ok((
                permitted || count > 0 || repainted,
                if count == 0 && repainted { "its pixels changed".into() } else { counted(count, "change") },
            ))
        }
        _ if standing[0] != standing[1] => Ok((false, in_words(standing))),
        _ => Ok(unchanged(target, &inside(&|_| true), pair, page)),
    }
}

fn unchanged(target: &TargetName, changes: &[&Change], pair: Pair, page: &PageDiff) -> (bool, String) {
    let of_boxes = pair.comparison.differences.iter().filter_map(|difference| match &difference.subject {
        Subject::Target { target: subject } if subject == target => Some(difference.describe()),
        Subject::Target { target: subject } if within(subject, target, pair) => {
            Some(format!("{subject}: {}", difference.describe()))
        }
        _ if target.is_page() => Some(format!("{}: {}", difference.subject, difference.describe())),
        _ => None,
    });
    let mut found = of_boxes.chain(page.explain(changes).into_iter().map(|line| line.description));
    match (found.next(), found.count()) {
        (None, _) => (changes.is_empty(), counted(changes.len(), "change")),
        (Some(first), 0) => (false, first),
        (Some(first), more) => (false, format!("{first}; and {more} more")),
    }
}

impl Aspect {
    pub(super) fn includes(self, kind: ChangeKind) -> bool {
        match self {
            Self::Reflow => kind.is_geometry(),
            Self::Restyle => kind == ChangeKind::Restyled,
            Self::Content => {
                matches!(kind, ChangeKind::Added | ChangeKind::Removed | ChangeKind::Content | ChangeKind::Semantics)
            }
            Self::Overlay => false,
        }
    }
}
