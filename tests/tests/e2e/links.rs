//! The links between the pages of the manual.

use std::fs;
use std::path::{Path, PathBuf};

use observer_tests::repository;

fn pages() -> Vec<PathBuf> {
    let docs = walkdir::WalkDir::new(repository().join("docs")).into_iter().map(|entry| entry.unwrap().into_path());
    docs.filter(|path| path.extension().is_some_and(|kind| kind == "md"))
        .chain([repository().join("README.md")])
        .collect()
}

/// A page without its code blocks.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

fn relative_links(page: &Path) -> Vec<String> {
    let text: String = prose(page).split('`').step_by(2).collect();
    let forms = [("](", ')'), ("src=\"", '"'), ("href=\"", '"')];
    let links = forms
        .into_iter()
        .flat_map(|(start, end)| text.split(start).skip(1).filter_map(move |rest| rest.split(end).next()));
    links.filter(|link| !link.contains("://")).map(String::from).collect()
}

/// As GitHub makes them from the headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let mut broken = Vec::new();
    for page in pages() {
        for link in relative_links(&page) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !target.exists() || !(anchor.is_empty() || anchors(&target).iter().any(|known| known == anchor)) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_links_to_every_page() {
    let readme = repository().join("README.md");
    let linked: Vec<_> = relative_links(&readme).iter().map(|link| repository().join(link)).collect();
    let missing: Vec<_> = pages().into_iter().filter(|page| *page != readme && !linked.contains(page)).collect();
    assert!(missing.is_empty(), "{missing:#?}");
}
