//! Choosing which of a site's own links lead to pages worth checking.

use std::collections::HashSet;

use url::Url;

/// Following such a link does something, and shows no page.
const ACTIONS: [&str; 7] = ["logout", "log-out", "signout", "sign-out", "delete", "remove", "unsubscribe"];

/// The kinds of page that have been seen. `/orders/17` and `/orders/18` are one kind.
#[derive(Default)]
pub(super) struct Kinds(HashSet<String>);

impl Kinds {
    /// Notes a page, and says whether it is the first of its kind.
    pub fn is_new(&mut self, page: &Url) -> bool {
        let route = format!("{}{}", page.path().trim_end_matches("index.html"), route_in_fragment(page).unwrap_or(""));
        let steps = route.split('/').filter(|step| !step.is_empty());
        let is_id = |step: &str| step.chars().filter(char::is_ascii_digit).count() * 3 >= step.len();
        self.0.insert(steps.map(|step| if is_id(step) { "*" } else { step }).collect::<Vec<_>>().join("/"))
    }
}

fn route_in_fragment(url: &Url) -> Option<&str> {
    url.fragment().filter(|fragment| fragment.starts_with('/'))
}

/// The page that a link leads to, if that is on the same site and can be visited without harm.
pub(super) fn page_behind(link: &str, site: &Url) -> Option<Url> {
    let mut url = Url::parse(link).ok().filter(|url| url.origin() == site.origin() && url.query().is_none())?;
    if route_in_fragment(&url).is_none() {
        url.set_fragment(None);
    }
    let file = url.path().rsplit('/').next().unwrap_or_default();
    let is_page = file.rsplit_once('.').is_none_or(|(_, ending)| matches!(ending, "html" | "htm" | "php"));
    let address = super::sitemap::path_of(&url).to_lowercase().replace('_', "-");
    (is_page && !ACTIONS.iter().any(|action| address.contains(action))).then_some(url)
}
