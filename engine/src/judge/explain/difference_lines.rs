//! The differences of the targets' boxes in words.

use serde_json::Value;

use super::ChangeLine;
use crate::judge::comparison::{Difference, Subject};

/// Targets come first, because the page's size and the relationships follow from them.
pub(crate) fn difference_lines<'a>(differences: impl IntoIterator<Item = &'a Difference>) -> Vec<ChangeLine> {
    let mut differences: Vec<_> = differences.into_iter().collect();
    differences.sort_by_key(|difference| !matches!(difference.subject, Subject::Target { .. }));
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let line = |difference: &Difference| ChangeLine {
        kind: difference.kind.to_string(),
        target: difference.subject.to_string(),
        before: Some(plain(&difference.before)),
        after: Some(plain(&difference.after)),
        count: 1,
        description: difference.describe(),
        ..ChangeLine::default()
    };
    differences.into_iter().map(line).collect()
}

/// The causes among the elements, and then the targets' own boxes: one line each, unless a cause has said the same.
pub(crate) fn causes_first(causes: &[ChangeLine], differences: Vec<ChangeLine>) -> Vec<ChangeLine> {
    let is_said = |line: &ChangeLine| {
        let opening = format!("{} on ", line.description);
        causes
            .iter()
            .any(|cause| cause.target == line.target && cause.description.replace("px", "").starts_with(&opening))
    };
    let mut lines = causes.to_vec();
    for line in differences.into_iter().filter(|line| !is_said(line)) {
        match lines.last_mut() {
            Some(last) if is_move_of_same_box(last, &line) => *last = moved_and_resized(last, line),
            _ => lines.push(line),
        }
    }
    lines
}

fn is_move_of_same_box(moved: &ChangeLine, resized: &ChangeLine) -> bool {
    moved.kind == "moved" && resized.kind == "resized" && moved.target == resized.target && moved.selector.is_none()
}

fn moved_and_resized(moved: &ChangeLine, resized: ChangeLine) -> ChangeLine {
    // Each value is a JSON object, and the two become one.
    let joined = |place: &Option<String>, size: &Option<String>| {
        Some(format!("{}{}", place.as_ref()?, size.as_ref()?).replace("}{", ","))
    };
    ChangeLine {
        description: format!("{}, {}", moved.description, resized.description),
        before: joined(&moved.before, &resized.before),
        after: joined(&moved.after, &resized.after),
        ..resized
    }
}
