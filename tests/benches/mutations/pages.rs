//! The pages of each set, served with the mutating script and without their outside addresses.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use observer_tests::bench::npm_install;
use observer_tests::{Outcome, Reply, Site, repository};

pub struct Page {
    pub name: &'static str,
    source: Source,
    /// Those of the first part, which leaves out a page that has none. They have no classes, which the refactors rename.
    pub targets: &'static [&'static str],
}

enum Source {
    /// The demo in this repository.
    Demo,
    /// A package on npm with its version, the folder to serve, and the page in it.
    Template { package: &'static str, folder: &'static str, file: &'static str },
    /// A file of `apps/`, and the packages of its component library.
    React { file: &'static str, packages: &'static str },
}

const REACT: &str = "react@19.1.0 react-dom@19.1.0 esbuild@0.25.5";
const SB_ADMIN: &str = "startbootstrap-sb-admin-2@4.1.4";

pub const TUNING: &[Page] = &[
    Page {
        name: "sb-admin",
        source: Source::Template { package: SB_ADMIN, folder: "", file: "index.html" },
        targets: &["#accordionSidebar", "#content", "footer"],
    },
    Page {
        name: "agency",
        source: Source::Template { package: "startbootstrap-agency@7.0.12", folder: "dist", file: "index.html" },
        targets: &["nav", "header", "footer"],
    },
    Page {
        name: "landing",
        source: Source::Template { package: "startbootstrap-landing-page@6.0.6", folder: "dist", file: "index.html" },
        targets: &["nav", "header", "footer"],
    },
    Page { name: "demo", source: Source::Demo, targets: &["nav", "header", "main"] },
    Page { name: "antd", source: Source::React { file: "antd.jsx", packages: "antd@5.26.0" }, targets: &[] },
    Page {
        name: "tables",
        source: Source::Template { package: SB_ADMIN, folder: "", file: "tables.html" },
        targets: &[],
    },
];

/// Tuning the product on these would make their figures worthless.
pub const HELD_OUT: &[Page] = &[
    Page {
        name: "freelancer",
        source: Source::Template { package: "startbootstrap-freelancer@7.0.7", folder: "dist", file: "index.html" },
        targets: &["nav", "header", "footer"],
    },
    Page {
        name: "blog",
        source: Source::Template { package: "startbootstrap-clean-blog@6.0.9", folder: "dist", file: "post.html" },
        targets: &["nav", "header", "footer"],
    },
    Page {
        name: "mui",
        source: Source::React {
            file: "mui.jsx",
            packages: "@mui/material@7.1.1 @emotion/react@11.14.0 @emotion/styled@11.14.0",
        },
        targets: &[],
    },
    Page {
        name: "admin-lte",
        source: Source::Template { package: "admin-lte@3.2.0", folder: "", file: "index3.html" },
        targets: &[],
    },
];

impl Page {
    /// A site with this page at `/`, with its animations and without the mutating script.
    pub fn serve_untouched(&self) -> Site {
        let (root, file) = self.source.files();
        let (site, _) = self.serve();
        site.route("/", Reply::new(without_outside(fs::read_to_string(root.join(file)).unwrap())));
        site
    }

    /// The same with the other pages that lie beside it in its template, and the paths of all.
    pub fn serve_with_siblings(&self) -> (Site, Vec<String>) {
        let (root, own) = self.source.files();
        let site = self.serve_untouched();
        let mut paths = vec!["/".to_owned()];
        for file in walkdir::WalkDir::new(&root).max_depth(1).sort_by_file_name().into_iter().flatten() {
            let path = format!("/{}", file.file_name().display());
            if path.ends_with(".html") && file.file_name() != own {
                site.route(&path, Reply::new(without_outside(fs::read_to_string(file.path()).unwrap())));
                paths.push(path);
            }
        }
        (site, paths)
    }

    /// A site with this page at `/`, and the paths of its images.
    pub fn serve(&self) -> (Site, Vec<String>) {
        let (root, file) = self.source.files();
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
        let html = without_outside(fs::read_to_string(root.join(file)).unwrap())
            .replace("Chart.min.js\">", "Chart.min.js\"></script><script>Chart.defaults.global.animation.duration = 0");
        site.route("/", Reply::new(html + "<script type=module src=/trial.js></script>"));
        for script in fs::read_dir(here().join("scripts")).unwrap().flatten() {
            let path = format!("/scripts/{}", script.file_name().display());
            site.route(&path, Reply::new(fs::read(script.path()).unwrap()));
        }
        site.route("/report", Reply::new(""));
        (site, images)
    }
}

impl Source {
    /// The folder to serve, and the page in it.
    fn files(&self) -> (PathBuf, &'static str) {
        match self {
            Self::Demo => (repository().join("cli/demo"), "index.html"),
            Self::Template { package, folder, file } => {
                let (name, _) = package.rsplit_once('@').unwrap();
                (npm_install(package).join(name).join(folder), file)
            }
            Self::React { file, packages } => {
                (bundle(file, &npm_install(&format!("{packages} {REACT}"))), "index.html")
            }
        }
    }
}

fn here() -> PathBuf {
    repository().join("tests/benches/mutations")
}

/// Builds an app of `apps/` into a folder beside its packages.
fn bundle(file: &str, modules: &Path) -> PathBuf {
    let folder = modules.with_file_name("site");
    let mut esbuild = Command::new(modules.join(".bin/esbuild"));
    esbuild.arg(here().join("apps").join(file)).args(["--bundle", "--minify", "--jsx=automatic"]);
    esbuild.arg(format!("--outfile={}", folder.join("app.js").display())).env("NODE_PATH", modules);
    Outcome::from(esbuild.output().unwrap()).exits(0);
    let page = "<!doctype html><meta charset=utf-8><meta name=viewport content='width=device-width'>\
         <body style='margin:0'><div id=root></div><script src=/app.js></script>";
    fs::write(folder.join("index.html"), page).unwrap();
    folder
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
