use std::io::stdin;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::NamedTempFile;

use super::flags::{AnchorFlags, BrowserFlags, bindings_in};
use super::{SUCCESS, project};
use crate::app::{self, Result, Rig};
use crate::viewer::{Given, Source, Viewer, listen};

/// Look at the evidence, draw on it and review changes, in your browser
#[derive(clap::Args)]
pub struct Args {
    /// Show this bundle, read-only [default: this project]
    #[arg(conflicts_with = "root")]
    bundle: Option<PathBuf>,
    /// Show this folder of manifests, read-only
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// The port on 127.0.0.1. 0 takes a free one
    #[arg(long, default_value_t = 4319)]
    port: u16,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// A JSON file {"bindings": [...]}, for measuring pages against designs
    #[arg(long, value_name = "FILE")]
    bindings_file: Option<PathBuf>,
    /// A bounded context to show
    #[arg(long, value_name = "FILE")]
    context_file: Option<PathBuf>,
    #[command(flatten)]
    anchors: AnchorFlags,
    #[command(flatten)]
    browser: BrowserFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let bindings = args.bindings_file.as_deref().map(bindings_in).transpose()?;
    let context = args.context_file.as_deref().map(app::read_context).transpose()?;
    let source = match (&args.bundle, &args.root) {
        (Some(file), _) => Source::bundle(file),
        (_, Some(root)) => Source::folder(root),
        _ => Source::project(&project()?),
    }?;
    let (listener, waiter) = (listen(args.port)?, Rig::new(None).interruptible());
    let viewer = Viewer::new(
        source,
        &listener,
        Given { bindings: bindings.unwrap_or_default(), context, anchors: args.anchors.read()? },
        args.browser.rig(),
    )?;
    let (origin, invitation) = (viewer.gate.origin(), viewer.gate.invite());
    say!("Viewer: {origin}");
    say!("Root: {}", args.bundle.as_deref().unwrap_or(viewer.source.root()).display());
    if let Some(link) = &invitation {
        say!("Sign in: {link}");
        say!("That link works once, and lets its page act as you. Press Enter for another.");
        let viewer = viewer.clone();
        std::thread::spawn(move || {
            let links = stdin().lines().map_while(|line| line.ok().and_then(|_| viewer.gate.invite()));
            links.for_each(|link| say!("Sign in: {link}"));
        });
    }
    say!("Press Ctrl-C to stop.");
    let _page = (!args.no_open).then(|| launch(&invitation.unwrap_or(origin)));
    viewer.serve(listener, &waiter).map(|()| SUCCESS)
}

/// Other users can read a command line, so the link travels in a file that only this one can. Keep the file while serving.
fn launch(link: &str) -> Option<NamedTempFile> {
    let redirect = format!("<meta http-equiv=\"refresh\" content=\"0;url={link}\">");
    let page = NamedTempFile::with_suffix(".html").ok().filter(|page| std::fs::write(page, redirect).is_ok());
    let file = page.as_ref().map(|page| page.path().to_owned());
    std::thread::spawn(|| {
        file.and_then(open).unwrap_or_else(|| note!("note: no browser could be opened; open the address yourself"))
    });
    page
}

fn open(page: PathBuf) -> Option<()> {
    let mut opener = Command::new(if cfg!(target_os = "macos") { "open" } else { "xdg-open" });
    opener
        .arg(page)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .ok()?
        .success()
        .then_some(())
}
