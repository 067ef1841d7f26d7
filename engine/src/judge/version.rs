//! The version of the rules, which each check records. The judge never branches on it.

/// The version of the rules that turn evidence into a status. Raise it when the same evidence could get another, and
/// add the version that it replaces to the table of earlier rules.
pub const RULES: u32 = 3;

/// Each earlier version, with the newest released commit whose `verify` can judge by it.
const EARLIER_RULES: [(u32, &str); 2] = [(1, "c878a43"), (2, "c878a43")];

/// The commit that can derive a verdict again, if these are earlier rules than today's.
pub(crate) fn commit_with_rules(rules: u32) -> Option<&'static str> {
    EARLIER_RULES.into_iter().find(|(version, _)| *version == rules).map(|(_, commit)| commit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_earlier_version_and_no_other_names_a_commit() {
        let named: Vec<u32> = (0..=RULES + 1).filter(|rules| commit_with_rules(*rules).is_some()).collect();
        assert_eq!(named, Vec::from_iter(1..RULES));
    }
}
