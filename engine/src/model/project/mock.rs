//! Answers to a page's requests that take the place of live data.

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::{Position, Url};

use super::{HeaderName, HttpStatus};
use crate::model::observation::Origin;
use crate::model::path::RelativePath;

/// An answer to some requests. It has one of `file`, `har` and `pending`, or only a `status`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object with `url` and `file`, or with `har`")]
pub struct Mock {
    /// The requests that it answers. A `har` needs none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<UrlPattern>,
    /// Only requests with this method, such as `POST`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<HeaderName>,
    /// The file that is the answer. Its ending gives its type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<RelativePath>,
    /// The status of the answer. It is 200 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<HttpStatus>,
    /// A HAR file, whose recorded answers are given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub har: Option<RelativePath>,
    /// Whether the request is never answered, and not waited for.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub pending: bool,
}

impl Mock {
    pub(super) fn problem(&self) -> Option<&'static str> {
        let answers = [self.file.is_some() || self.status.is_some(), self.har.is_some(), self.pending];
        if answers.into_iter().filter(|given| *given).count() != 1 {
            Some("expected one kind of answer: a `file` or a `status`, a `har`, or `pending`")
        } else if self.url.is_none() && self.har.is_none() {
            Some("expected a `url`, such as \"/api/orders\"")
        } else {
            None
        }
    }

    /// Whether it is for this request of a page at `origin`.
    pub fn is_for(&self, method: &str, url: &Url, origin: &Origin) -> bool {
        self.method.as_ref().is_none_or(|own| own.as_str().eq_ignore_ascii_case(method))
            && self.url.as_ref().is_none_or(|pattern| pattern.matches(url, origin))
    }
}

text_type!(
    /// A path on the page's own origin, or a whole address. `*` stands for anything. Without `?`, any query matches.
    #[derive(PartialEq, Eq)]
    UrlPattern,
    "a path like `/api/*`, or an address like `https://example.com/*`",
    |text| text.len() <= 2000 && ["/", "*", "http://", "https://"].iter().any(|start| text.starts_with(start))
);

impl UrlPattern {
    fn matches(&self, url: &Url, origin: &Origin) -> bool {
        let pattern = self.as_str();
        let end = if pattern.contains('?') { Position::AfterQuery } else { Position::AfterPath };
        let text = match pattern.starts_with('/') {
            true if Origin::of(url).as_ref() != Some(origin) => return false,
            true => &url[Position::BeforePath..end],
            false => &url[..end],
        };
        fits(pattern, text) || fits(pattern, &percent_encoding::percent_decode_str(text).decode_utf8_lossy())
    }
}

fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |left, part| Some(left.split_once(part)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_a_path_of_the_page_or_a_whole_address() {
        let origin = "http://localhost:3000".parse().unwrap();
        for (pattern, address, expected) in [
            ("/api/orders", "http://localhost:3000/api/orders?page=2", true),
            ("/api/orders", "http://localhost:3000/api/orders/7", false),
            ("/api/orders", "http://localhost:4000/api/orders", false),
            ("/api/orders?page=1", "http://localhost:3000/api/orders?page=2", false),
            ("/api/*/items/*", "http://localhost:3000/api/a/b/items/7", true),
            ("/größe", "http://localhost:3000/gr%C3%B6%C3%9Fe", true),
            ("**/rates", "https://bank.test/v1/rates", true),
            ("https://bank.test/*", "https://bank.test.evil.test/", false),
        ] {
            let pattern: UrlPattern = pattern.parse().unwrap();
            assert_eq!(pattern.matches(&address.parse().unwrap(), &origin), expected, "{pattern} on {address}");
        }
    }
}
