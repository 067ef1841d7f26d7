//! The attributes that a snapshot keeps, so that the selectors of clauses can name them.

use std::collections::BTreeMap;

const KEPT: [&str; 19] = [
    "role",
    "type",
    "name",
    "title",
    "alt",
    "placeholder",
    "for",
    "href",
    "lang",
    "rel",
    "target",
    "disabled",
    "checked",
    "selected",
    "open",
    "required",
    "readonly",
    "slot",
    "part",
];

/// A value that might be a secret, or that another load might make up anew, is left empty.
pub(super) fn kept_attributes<'a>(
    all: impl Iterator<Item = (&'a str, &'a str)>,
    redacted: impl Fn(&str) -> String,
) -> BTreeMap<String, String> {
    let is_kept = |name: &str| KEPT.contains(&name) || name.starts_with("aria-") || name.starts_with("data-");
    let stored = |value: &str| if is_plain(value) { redacted(value) } else { String::new() };
    all.filter(|(name, _)| is_kept(name) && is_plain(name)).map(|(name, value)| (name.into(), stored(value))).collect()
}

/// Whether it reads like words or a path, and not like a token, an id, an e-mail address or a query.
fn is_plain(value: &str) -> bool {
    value.chars().count() <= 60
        && value.chars().filter(char::is_ascii_digit).count() <= 3
        && !value.contains(['@', '?', '='])
        && value.split(|c: char| !c.is_ascii_alphanumeric()).all(|word| word.len() <= 20)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_kept_and_what_looks_like_a_secret_is_not() {
        let all = [
            ("data-testid", "save-button"),
            ("href", "/reset?token=abc"),
            ("data-user", "ana@example.test"),
            ("data-key", "f3a9c1d27b8e4056"),
            ("onclick", "go()"),
        ];
        let kept = kept_attributes(all.into_iter(), str::to_owned);
        let pairs: Vec<_> = kept.iter().map(|(name, value)| format!("{name}={value}")).collect();
        assert_eq!(pairs, ["data-key=", "data-testid=save-button", "data-user=", "href="]);
    }
}
