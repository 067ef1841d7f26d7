//! The tone and the label of a finding.

use std::fmt;

use observer_engine::judge::report::Mark;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tone {
    Good,
    Bad,
    Unsure,
}

impl Tone {
    pub fn of(mark: Mark) -> Self {
        match mark {
            Mark::Fail => Self::Bad,
            Mark::Ok | Mark::Edit => Self::Good,
            Mark::Stop | Mark::Look | Mark::Note => Self::Unsure,
        }
    }
}

/// What a document calls a finding of that mark and kind.
pub(crate) fn label_of(mark: Mark, kind: &str) -> &'static str {
    match (mark, kind) {
        (Mark::Stop, _) => "In the way",
        (Mark::Fail, "clause" | "requirement") => "Not met",
        (Mark::Fail, _) => "Not asked for",
        (Mark::Look, _) => "Needs a look",
        (Mark::Ok, _) => "Holds",
        (Mark::Edit, _) => "Changed",
        (Mark::Note, _) => "Note",
    }
}

/// Its class in the style sheet.
impl fmt::Display for Tone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Good => "good",
            Self::Bad => "bad",
            Self::Unsure => "unsure",
        })
    }
}
