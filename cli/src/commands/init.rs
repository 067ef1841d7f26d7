//! `init`: making a folder a project.

use observer_engine::model::project::CONFIG_FILE;

use super::capture::capture_and_tell;
use super::common::{SUCCESS, here};
use super::flags::{AccessFlags, BrowserFlags, TargetFlags};
use crate::app::{self, InitOptions, Result, RunOptions, SceneOrigin};

const FIRST_CAPTURE: &str = "first";

/// Make this folder a project. It notices Playwright tests, a Storybook or a dev server, and takes a first capture
#[derive(clap::Args)]
pub struct Args {
    /// The first page of an app that is running, such as http://localhost:3000. Nothing is captured then
    #[arg(long)]
    url: Option<String>,
    /// Where the scenes come from, if the folder has several of these
    #[arg(long, value_name = "SOURCE")]
    from: Option<SceneOrigin>,
    /// A size to capture at. Repeat it for more [default: desktop=1280x720]
    #[arg(long, value_name = "[NAME=]WxH")]
    viewport: Vec<String>,
    #[command(flatten)]
    targets: TargetFlags,
    /// Take the pages from a sitemap: a file, or an address on the site
    #[arg(long, value_name = "FILE|URL", num_args = 0..=1, default_missing_value = "/sitemap.xml")]
    sitemap: Option<String>,
    /// The alias that `check` compares with [default: baseline]
    #[arg(long, value_name = "ALIAS")]
    default_baseline: Option<String>,
    /// Rewrite an existing config, and keep a copy of it. Its `acceptance`, the log and the lock file stay
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    access: AccessFlags,
    #[command(flatten)]
    browser: BrowserFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let options = InitOptions {
        url: args.url.unwrap_or_default(),
        from: args.from,
        viewports: args.viewport,
        targets: args.targets.read()?,
        sitemap: args.sitemap,
        default_baseline: args.default_baseline,
        allow_origins: args.access.allow_origin,
        accept_insecure_certs: args.access.accept_insecure_certs,
        replace: args.replace,
    };
    let mut browsers = args.browser.browsers();
    let done = app::init(here(), &options, &mut browsers)?;
    for text in &done.notes {
        note!("note: {text}");
    }
    say!("Initialized {} in {CONFIG_FILE}", done.config.scenes_in_words());
    if options.url.is_empty() {
        let alias = FIRST_CAPTURE.parse().expect("a valid alias");
        capture_and_tell(&alias, true, &RunOptions::default(), &mut browsers, false)?;
        say!("Next: look at it with `view`, then run `approve {alias}`");
    } else if done.config.finds_scenes() {
        note!("Next: run `capture {}`", done.config.default_baseline);
    } else {
        note!("Next: look at its `pages`, then run `capture {}`", done.config.default_baseline);
    }
    Ok(SUCCESS)
}
