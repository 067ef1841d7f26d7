//! The lines that no one edit stands behind.

use super::doubts::faults_in_words;
use super::naming::{locate, selector};
use super::{ChangeLine, Place};
use crate::judge::diff::{Alignment, Tree};
use crate::model::geometry::Rect;
use crate::model::project::PagePath;
use crate::model::snapshot::Faults;
use crate::model::target::TargetName;

fn of_page(kind: &str, words: String) -> ChangeLine {
    ChangeLine {
        kind: kind.into(),
        target: TargetName::page().to_string(),
        count: 1,
        cause: Some(words.clone()),
        description: words,
        ..ChangeLine::default()
    }
}

/// The one line about a page that has not started.
pub(crate) fn crash_line(faults: &Faults) -> ChangeLine {
    of_page("crashed", format!("the page did not start: {}", faults_in_words(faults).join("; ")))
}

/// `widths` are those of the page and of the viewport, in words.
pub(crate) fn page_overflow_line(widths: String) -> ChangeLine {
    of_page("overflows", format!("the page is {widths}"))
}

pub(crate) fn new_page_line(tree: &Tree, path: &PagePath) -> ChangeLine {
    let viewport = tree.snapshot.viewport;
    let place = Place::of_area(Rect::new(0.0, 0.0, viewport.width, viewport.height));
    ChangeLine { place, ..of_page("added", format!("the page {path} is new")) }
}

/// For pixels that a clause lets change.
pub(crate) fn repainted_line(tree: &Tree, region: &Rect) -> ChangeLine {
    let (target, selector) = locate(tree, region);
    ChangeLine {
        target: target.to_string(),
        place: Place { element: Some(selector.clone()), ..Place::of_area(*region) },
        selector: Some(selector),
        ..of_page("content", "other pixels".into())
    }
}

/// For a target that its locator no longer finds. `element` is where it is now.
pub(crate) fn unmatched_line(aligned: &Alignment, target: &TargetName, element: usize) -> ChangeLine {
    let words = format!(
        "the selector of `{target}` no longer matches, but its element is still there, as {}; restore what it selects, \
         or correct the config",
        selector(&aligned.trees.after, element)
    );
    let place = Place { element: None, ..Place::of(aligned, aligned.nodes_of_later(element), None) };
    ChangeLine { target: target.to_string(), place, ..of_page("unmatched", words) }
}
