//! The pages of each set, served with the mutating script and without their outside addresses.

use std::fs;
use std::path::PathBuf;

use observer_tests::bench::npm_install;
use observer_tests::{Reply, Site, repository};

pub struct Page {
    pub name: &'static str,
    /// The name and version on npm. Without one, the page is in this repository.
    package: Option<(&'static str, &'static str)>,
    folder: &'static str,
    file: &'static str,
    /// Selectors without classes, which the refactors rename.
    pub targets: &'static [&'static str],
}

pub const TUNING: &[Page] = &[
    Page {
        name: "sb-admin",
        package: Some(("startbootstrap-sb-admin-2", "4.1.4")),
        folder: "",
        file: "index.html",
        targets: &["#accordionSidebar", "#content", "footer"],
    },
    Page {
        name: "agency",
        package: Some(("startbootstrap-agency", "7.0.12")),
        folder: "dist",
        file: "index.html",
        targets: &["nav", "header", "footer"],
    },
    Page {
        name: "landing",
        package: Some(("startbootstrap-landing-page", "6.0.6")),
        folder: "dist",
        file: "index.html",
        targets: &["nav", "header", "footer"],
    },
    Page { name: "demo", package: None, folder: "cli/demo", file: "index.html", targets: &["nav", "header", "main"] },
];

/// Tuning the product on these would make their figures worthless.
pub const HELD_OUT: &[Page] = &[
    Page {
        name: "freelancer",
        package: Some(("startbootstrap-freelancer", "7.0.7")),
        folder: "dist",
        file: "index.html",
        targets: &["nav", "header", "footer"],
    },
    Page {
        name: "blog",
        package: Some(("startbootstrap-clean-blog", "6.0.9")),
        folder: "dist",
        file: "post.html",
        targets: &["nav", "header", "footer"],
    },
];

impl Page {
    /// A site with this page at `/`, and the paths of its images.
    pub fn serve(&self) -> (Site, Vec<String>) {
        let root = self.root();
        let (site, mut images) = (Site::of_folder(&root), Vec::new());
        let files = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter();
        for file in files.filter_entry(|entry| entry.file_name() != "node_modules").flatten() {
            let path = format!("/{}", file.path().strip_prefix(&root).unwrap().display());
            match path.rsplit_once('.') {
                Some((_, "css")) if file.file_type().is_file() => {
                    site.route(&path, Reply::new(without_outside(fs::read_to_string(file.path()).unwrap())));
                }
                Some((stem, extension @ ("jpg" | "png" | "svg"))) if path.contains("/img/") => {
                    // The name that the `renamed-image` refactor asks for.
                    site.route(&format!("{stem}.5d41402a.{extension}"), Reply::new(fs::read(file.path()).unwrap()));
                    images.push(path);
                }
                _ => {}
            }
        }
        // A chart that is still being drawn would make the pictures differ by chance.
        let html = without_outside(fs::read_to_string(root.join(self.file)).unwrap())
            .replace("Chart.min.js\">", "Chart.min.js\"></script><script>Chart.defaults.global.animation.duration = 0");
        site.route("/", Reply::new(html + "<script type=module src=/trial.js></script>"));
        site.route("/mutate.js", Reply::new(include_str!("../mutate.js"))).route("/report", Reply::new(""));
        (site, images)
    }

    fn root(&self) -> PathBuf {
        let install = |(name, version)| npm_install(&format!("{name}@{version}")).join(name);
        self.package.map_or(repository().into(), install).join(self.folder)
    }
}

/// Replaces every address that has a host with an empty `data:` one.
fn without_outside(mut text: String) -> String {
    for opener in ["src=", "href=", "url(", "@import "] {
        for quote in ["\"", "'", ""] {
            for scheme in ["https://", "http://", "//"] {
                while let Some(found) = text.find(&format!("{opener}{quote}{scheme}")) {
                    let start = found + opener.len() + quote.len();
                    let rest = &text[start..];
                    let length = if quote.is_empty() { rest.find([')', ' ', '>']) } else { rest.find(quote) };
                    text.replace_range(start..start + length.unwrap(), "data:,");
                }
            }
        }
    }
    text
}
