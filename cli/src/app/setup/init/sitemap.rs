//! Page names, and the pages of a sitemap.

use url::{Position, Url};

use crate::app::project::Result;

/// What a sitemap lists.
pub(super) enum Sitemap {
    Pages(Vec<Url>),
    /// An index of further sitemaps.
    Index(Vec<Url>),
}

pub(super) fn parse(text: &str) -> Result<Sitemap, String> {
    let document = roxmltree::Document::parse(text.trim_start()).map_err(|error| format!("it is not XML ({error})"))?;
    let root = document.root_element();
    let locations = root.children().flat_map(|entry| entry.children()).filter(|node| node.has_tag_name("loc"));
    let address = |node: roxmltree::Node| {
        let text = node.text().unwrap_or_default().trim();
        Url::parse(text).map_err(|error| {
            format!("line {}: {text:?} is not an address ({error})", document.text_pos_at(node.range().start).row)
        })
    };
    let addresses = locations.map(address).collect::<Result<_, _>>()?;
    match root.tag_name().name() {
        "urlset" => Ok(Sitemap::Pages(addresses)),
        "sitemapindex" => Ok(Sitemap::Index(addresses)),
        other => Err(format!("expected <urlset> or <sitemapindex>, found <{other}>")),
    }
}

/// A sitemap names the production host, so only what follows the origin is used.
pub(super) fn path_of(url: &Url) -> &str {
    &url[Position::BeforePath..]
}

/// `/` is `home`, and `/docs/Start.html` is `docs-start`. A name that is taken gets a number.
pub(super) fn page_name(url: &Url, is_taken: impl Fn(&str) -> bool) -> String {
    let route = url.fragment().filter(|fragment| fragment.starts_with('/')).unwrap_or(url.path());
    let decoded = percent_encoding::percent_decode_str(route).decode_utf8_lossy();
    let stem = decoded.trim_end_matches(".html").trim_end_matches("/index").to_lowercase();
    let words: Vec<_> = stem.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name = if words.is_empty() { "home".into() } else { words.join("-").chars().take(56).collect::<String>() };
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    std::iter::once(name.clone()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
