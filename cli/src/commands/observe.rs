//! `observe`: capturing one page into a folder.

use std::path::PathBuf;

use observer_engine::model::observation::{NetworkPolicy, RequestDraft, Viewport};
use observer_engine::model::project::HttpStatus;

use super::common::{SUCCESS, here};
use super::flags::{AccessFlags, BrowserFlags, TargetFlags};
use crate::app::formats::{self, ObserveOptions};
use crate::app::{Result, read_json};

/// Capture one page into an observation folder
#[derive(clap::Args)]
pub struct Args {
    /// The page
    #[arg(long)]
    url: String,
    /// [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = Viewport::split)]
    viewport: Option<(f64, f64)>,
    #[command(flatten)]
    targets: TargetFlags,
    /// A JSON file with one scroll to make before measuring
    #[arg(long, value_name = "FILE")]
    scroll_scenario_file: Option<PathBuf>,
    /// A JSON file that declares the page's theme, application state or login state
    #[arg(long, value_name = "FILE")]
    state_file: Option<PathBuf>,
    /// The folder to put it in [default: observations]
    #[arg(long, value_name = "DIR")]
    output: Option<String>,
    /// The limit for the whole capture [default: 30000]
    #[arg(long, value_name = "MS", allow_negative_numbers = true, value_parser = finite)]
    timeout: Option<f64>,
    /// Capture a page that answers with this HTTP status of 400 or more
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i32).range(100..=599))]
    expect_status: Option<i32>,
    /// Capture without the requests that go beyond loopback, instead of failing
    #[arg(long)]
    block_external: bool,
    #[command(flatten)]
    access: AccessFlags,
    #[command(flatten)]
    browser: BrowserFlags,
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("expected a number")
}

pub fn run(args: Args) -> Result<u8> {
    let request = RequestDraft {
        url: args.url,
        viewport: args.viewport,
        targets: args.targets.read()?.unwrap_or_default(),
        output: args.output,
        timeout_ms: args.timeout,
        scroll_scenario: args.scroll_scenario_file.as_deref().map(read_json).transpose()?,
        explicit_state: args.state_file.as_deref().map(read_json).transpose()?,
    };
    let options = ObserveOptions {
        request,
        policy: NetworkPolicy { allow_origins: args.access.allow_origin, block_external: args.block_external },
        expected_status: args.expect_status.map(HttpStatus::clamped),
        accept_insecure_certs: args.access.accept_insecure_certs,
    };
    let persisted = formats::observe(here(), options, &mut args.browser.browsers())?;
    let observation = &persisted.manifest;
    say!("Observation: {}", observation.observation_id);
    say!("State: {}", observation.completion.state);
    say!("Artifact: {}", persisted.folder.display());
    say!("Targets: {}", observation.target_evidence.len());
    say!("Diagnostics: {}", observation.diagnostics.len());
    Ok(SUCCESS)
}
