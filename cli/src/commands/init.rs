//! `init`: making a folder a project.

use super::common::{SUCCESS, here};
use super::flags::{AccessFlags, BrowserFlags, TargetFlags};
use crate::app::{self, InitOptions, Result};

/// Make this folder a project. Without targets, it follows the site's links, and proposes pages and targets
#[derive(clap::Args)]
pub struct Args {
    /// The first page, such as http://localhost:3000
    #[arg(long)]
    url: String,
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
        url: args.url,
        viewports: args.viewport,
        targets: args.targets.read()?,
        sitemap: args.sitemap,
        default_baseline: args.default_baseline,
        allow_origins: args.access.allow_origin,
        accept_insecure_certs: args.access.accept_insecure_certs,
        replace: args.replace,
    };
    let done = app::init(here(), &options, &mut args.browser.browsers())?;
    for text in &done.notes {
        note!("note: {text}");
    }
    say!(
        "Initialized {} in {}",
        observer_engine::model::bounded::counted(done.config.scenes.len(), "scene"),
        observer_engine::model::project::CONFIG_FILE
    );
    note!("Next: look at its `pages`, then run `capture {}`", done.config.default_baseline);
    Ok(SUCCESS)
}
