//! `view`: starting the viewer.

use std::io::{IsTerminal, stdin};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::NamedTempFile;

use super::common::{SUCCESS, project};
use super::flags::{AnchorFlags, BrowserFlags, bindings_in};
use crate::app::{self, Result, Waiter};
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
    let listener = listen(args.port)?;
    let waiter = Waiter::interruptible();
    let viewer = Viewer::new(
        source,
        &listener,
        Given { bindings: bindings.unwrap_or_default(), context, anchors: args.anchors.read()? },
        args.browser.browsers(),
    )?;
    let origin = viewer.access.origin();
    let invitation = viewer.access.invite();
    say!("Viewer: {origin}");
    say!("Root: {}", args.bundle.as_deref().unwrap_or(viewer.source.root()).display());
    say!("Sign in: {invitation}");
    let right = if viewer.access.is_writable() { "act as you" } else { "read this evidence" };
    let another = if stdin().is_terminal() { " Press Enter for another." } else { "" };
    say!("That link works once, and lets its browser {right}.{another}");
    say!("Press Ctrl-C to stop.");
    let host = viewer.clone();
    std::thread::spawn(move || keep_inviting(&host));
    let _page = if args.no_open { None } else { launch(&invitation) };
    viewer.serve(listener, &waiter)?;
    Ok(SUCCESS)
}

/// Prints a link for each line of the input. Once that has ended, it prints one whenever the last has been used.
fn keep_inviting(viewer: &Viewer) {
    for _ in stdin().lines().map_while(Result::ok) {
        say!("Sign in: {}", viewer.access.invite());
    }
    loop {
        viewer.access.wait_for_guest();
        say!("Sign in: {}", viewer.access.invite());
    }
}

/// Other users can read a command line, so the link travels in a file that only this one can. Keep the file while serving.
fn launch(link: &str) -> Option<NamedTempFile> {
    let redirect = format!("<meta http-equiv=\"refresh\" content=\"0;url={link}\">");
    let page = NamedTempFile::with_suffix(".html").ok().filter(|page| std::fs::write(page, redirect).is_ok());
    let file = page.as_ref().map(|page| page.path().to_owned());
    std::thread::spawn(|| {
        if !file.is_some_and(open_in_browser) {
            note!("note: no browser could be opened; open the link yourself");
        }
    });
    page
}

/// Says whether that worked.
fn open_in_browser(page: PathBuf) -> bool {
    let mut opener = Command::new(if cfg!(target_os = "macos") { "open" } else { "xdg-open" });
    opener.arg(page).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    opener.status().is_ok_and(|status| status.success())
}
