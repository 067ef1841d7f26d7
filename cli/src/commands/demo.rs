//! `demo`: a whole story on a sample site.

use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;

use axum::http::{StatusCode, Uri, header};
use observer_store::{At, files};

use super::common::SUCCESS;
use super::output::{Tone, say_marked};
use crate::app::{Error, Result, Waiter};

const STYLE: &str = "site/style.css";
const FILES: [(&str, &str); 4] = [
    ("site/index.html", include_str!("../../demo/index.html")),
    ("site/orders.html", include_str!("../../demo/orders.html")),
    (STYLE, include_str!("../../demo/style.css")),
    ("frontend-observer.json", include_str!("../../demo/frontend-observer.json")),
];

enum Step {
    Tell(&'static str),
    /// A command, and the exit code that the story expects.
    Run(&'static [&'static str], i32),
    /// Text in the style sheet, and what replaces it.
    Edit(&'static str, &'static str),
}

const STORY: &[Step] = &[
    Step::Tell("Capture two pages, and approve them as the baseline."),
    Step::Run(&["capture", "baseline"], 0),
    Step::Run(&["approve", "baseline", "-m", "The launch look"], 0),
    Step::Run(&["check"], 0),
    Step::Tell("Ask for a narrower sidebar. The cards may wrap differently, but the header must keep its height."),
    Step::Run(
        &[
            "change",
            "start",
            "Narrow the sidebar",
            "--activate",
            "--request",
            "sidebar.width -30",
            "--allow",
            "page reflow",
            "--protect",
            "header.height unchanged",
        ],
        0,
    ),
    Step::Run(&["change", "handoff", "--markdown"], 0),
    Step::Tell("A person or a coding agent makes the edit, and two regressions slip in beside it."),
    Step::Edit("--sidebar-width: 224px", "--sidebar-width: 194px"),
    Step::Edit("padding: 14px 28px", "padding: 20px 28px"),
    Step::Edit("#1b2444; color: #ffffff", "#1b2444; color: #26315a"),
    Step::Run(&["change", "check"], 1),
    Step::Run(&["change", "correct", "-m", "Leave the header and the colours alone"], 0),
    Step::Tell("The second attempt does what was asked, and nothing else."),
    Step::Edit("padding: 20px 28px", "padding: 14px 28px"),
    Step::Edit("#1b2444; color: #26315a", "#1b2444; color: #ffffff"),
    Step::Run(&["change", "check"], 0),
    Step::Run(&["change", "accept", "-m", "Looks right"], 0),
    Step::Run(&["change", "land"], 0),
    Step::Run(&["check"], 0),
    Step::Tell("Every act is in the log."),
    Step::Run(&["log"], 0),
    Step::Run(&["blame", "dashboard@desktop", "sidebar"], 0),
    Step::Tell("The evidence fits in one file, which anyone can verify. Its index.html tells the story with pictures."),
    Step::Run(&["bundle", "--output", "evidence.zip"], 0),
    Step::Run(&["verify", "evidence.zip"], 0),
];

/// Write a sample site and project, serve it, and run a whole story on it
#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder [default: a temporary one, which is kept]
    dir: Option<PathBuf>,
}

fn failed(problem: impl std::fmt::Display) -> Error {
    Error::project("demo-failure", problem)
}

pub fn run(args: Args) -> Result<u8> {
    observer_capture::Programs::find()?;
    let root = match args.dir {
        Some(dir) if fs::read_dir(&dir).is_ok_and(|mut entries| entries.next().is_some()) => {
            return Err(failed(format!("{} is not empty; name a new folder", dir.display())));
        }
        Some(dir) => dir,
        None => tempfile::Builder::new().prefix("frontend-observer-demo-").tempdir().map_err(failed)?.keep(),
    };
    let listener = TcpListener::bind("127.0.0.1:0").map_err(failed)?;
    let address = listener.local_addr().map_err(failed)?;
    for (name, content) in FILES {
        files::replace(&root.join(name), content.replace("{port}", &address.port().to_string()).as_bytes())?;
    }
    files::replace(&root.join(".gitignore"), b".frontend-observer/\n")?;
    // A check uses only a server that runs in its own folder.
    let root = root.canonicalize().at(&root)?;
    std::env::set_current_dir(&root).at(&root)?;
    let site = root.clone();
    std::thread::spawn(move || Waiter::default().wait(serve(listener, site)));
    say!("Serving a sample site at http://{address} from {}", root.display());

    for step in STORY {
        play(step, &root)?;
    }
    say!("");
    say!(
        "The project stays in {}. Edit {STYLE} there, and run `frontend-observer check` or `frontend-observer view`.",
        root.display()
    );
    Ok(SUCCESS)
}

fn play(step: &Step, root: &Path) -> Result<()> {
    say!("");
    match step {
        Step::Tell(text) => say_marked(Tone::Unsure, format_args!("# {text}"), ""),
        Step::Edit(old, new) => {
            say!("{STYLE}: `{old}` becomes `{new}`");
            let path = root.join(STYLE);
            files::replace(&path, fs::read_to_string(&path).at(&path)?.replace(old, new).as_bytes())?;
        }
        Step::Run(arguments, expected) => {
            let shown: Vec<_> = arguments
                .iter()
                .map(|word| if word.contains(' ') { format!("\"{word}\"") } else { word.to_string() })
                .collect();
            say_marked(Tone::Strong, format_args!("$ frontend-observer {}", shown.join(" ")), "");
            let status = std::env::current_exe()
                .and_then(|program| Command::new(program).args(*arguments).current_dir(root).status())
                .map_err(failed)?;
            if status.code() != Some(*expected) {
                return Err(failed(format!(
                    "`{}` ended with {status} instead of {expected}; run `frontend-observer doctor`",
                    arguments[0]
                )));
            }
        }
    }
    Ok(())
}

/// Serves the sample's own files, as they are on disk now.
async fn serve(listener: TcpListener, root: PathBuf) -> std::io::Result<()> {
    let file = async move |uri: Uri| {
        let name = format!("site{}", if uri.path() == "/" { "/index.html" } else { uri.path() });
        let content =
            FILES.iter().find(|(known, _)| *known == name).and_then(|(known, _)| fs::read(root.join(known)).ok());
        let media_type = if name == STYLE { "text/css" } else { "text/html; charset=utf-8" };
        content.map(|content| ([(header::CONTENT_TYPE, media_type)], content)).ok_or(StatusCode::NOT_FOUND)
    };
    listener.set_nonblocking(true)?;
    axum::serve(tokio::net::TcpListener::from_std(listener)?, axum::Router::new().fallback(file)).await
}
