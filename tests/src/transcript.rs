//! Output without what differs between runs and machines, so that a snapshot can pin all the rest.

use std::fmt::Display;
use std::sync::LazyLock;

use regex_lite::Regex;

/// What varies, and what stands in its place. They apply in this order.
const PLACEHOLDERS: &[(&str, &str)] = &[
    (r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z", "[time]"),
    (r"\b\d{4}-\d\d-\d\d\b", "[date]"),
    (r"set-aside/[0-9a-f]{8}/", "set-aside/[id]/"),
    (r"\b[0-9a-f]{12,}(-[0-9a-f]{12,})*\b", "[id]"),
    (r"(127\.0\.0\.1|outside\.test):\d+\b", "$1:[port]"),
    (r"SHA256:[A-Za-z0-9+/]{43}", "[fingerprint]"),
    (r"\b\d+\.\d+\.\d{4,}\.\d+\b", "[version]"),
    (r"both are \d+", "both are [version]"),
    // Equal files are one blob, and it is up to the browser whether two pictures of the same page are equal files.
    (r"\b[1-9]\d* blobs\b", "[some] blobs"),
    (r"\b(at|starting) /[^\n]*[Cc]hrom[^\s;]*", "$1 [program]"),
    (r"(?m)^Process: \d+$", "Process: [pid]"),
    (r"(?m)^ *\d+ ms  ", "[elapsed]  "),
    (r"\x1b", "[escape]"),
    (r"\r", "[return]"),
];

static PATTERNS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let temporary = std::env::temp_dir().canonicalize().unwrap();
    let workspace = format!(r"{}/fo[A-Za-z0-9]{{6}}", regex_lite::escape(temporary.to_str().unwrap()));
    let all = [(workspace.as_str(), "[tmp]")].into_iter().chain(PLACEHOLDERS.iter().copied());
    all.map(|(pattern, placeholder)| (Regex::new(pattern).unwrap(), placeholder)).collect()
});

/// `text` with a placeholder for each id, time, port, temporary folder and browser version.
pub fn normalised(text: &str) -> String {
    let mut text = text.to_owned();
    for (pattern, placeholder) in PATTERNS.iter() {
        text = pattern.replace_all(&text, *placeholder).into_owned();
    }
    text
}

/// Scenes finish in any order. This sorts them among the lines such as `1/3 home@phone PASS`, and keeps the counts.
pub(crate) fn progress_in_order(stderr: &str) -> String {
    static PROGRESS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^(\d+/\d+) (.+)$").unwrap());
    let mut scenes: Vec<_> = PROGRESS.captures_iter(stderr).map(|line| line[2].to_owned()).collect();
    scenes.sort();
    let mut scenes = scenes.into_iter();
    PROGRESS
        .replace_all(stderr, |line: &regex_lite::Captures| format!("{} {}", &line[1], scenes.next().unwrap()))
        .into()
}

/// Many cases for one snapshot: each input on a line, and its result indented below it.
pub fn table(rows: impl IntoIterator<Item = (impl Display, impl Display)>) -> String {
    let mut text = String::new();
    for (input, result) in rows {
        text += &format!("{}\n", normalised(&input.to_string()));
        for line in result.to_string().lines() {
            text += format!("    {line}").trim_end();
            text.push('\n');
        }
    }
    text
}
