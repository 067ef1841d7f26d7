//! Finding Chromium and chromedriver, and how Chromium is started.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::installed::installed_browser;
use crate::{Result, runtime_failure};

/// Nothing can listen on port 0, so a request that is sent to this proxy reaches no one.
pub(crate) const DEAD_PROXY: &str = "http://127.0.0.1:0";

const FLAGS: &[&str] = &[
    "--headless",
    "--no-first-run",
    "--mute-audio",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-extensions",
    "--disable-breakpad",
    "--password-store=basic",
    "--use-mock-keychain",
    // Opening a popup can leave a frame that is loading stuck for good. The attempt is still reported.
    "--block-new-web-contents",
    // The same pixels each time.
    "--hide-scrollbars",
    "--force-color-profile=srgb",
    "--disable-lcd-text",
    "--disable-partial-raster",
    "--disable-checker-imaging",
    "--disable-smooth-scrolling",
    "--lang=en-US",
    // Paint beyond the viewport, animate no image (which also stops SMIL), and have a mouse whether or not the machine has one.
    "--blink-settings=mainFrameClipsContent=false,imageAnimationPolicy=2,primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
    // Pages that are captured side by side all run at full speed.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    // No traffic of the browser's own, and none that goes around the proxy.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    // One process fewer to start. `--in-process-gpu` would save another, but is not stable enough.
    "--enable-features=NetworkServiceInProcess2",
    // All frames of a page share its process, so that one session sees them all. Without `RenderDocument` and
    // `ScriptStreaming`, a tab's next page finds its compositor made and its scripts compiled.
    "--disable-site-isolation-trials",
    "--disable-features=IsolateSandboxedIframes,BackForwardCache,RenderDocument,ScriptStreaming,Prerender2,PaintHolding,HttpsUpgrades,Translate,SpareRendererForSitePerProcess",
    "--enable-blink-features=ComputedAccessibilityInfo",
];

/// The browser that captures run in. Two equal values give the same evidence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Programs {
    pub browser: PathBuf,
    pub(crate) flags: Vec<String>,
}

impl Programs {
    /// By the `FRONTEND_OBSERVER_CHROME` variables, or else wherever one is installed.
    pub fn find() -> Result<Self> {
        Ok(Self { browser: find_browser()?, flags: flags()? })
    }
}

fn find_browser() -> Result<PathBuf> {
    named_by("FRONTEND_OBSERVER_CHROME", "Chromium")?.or_else(installed_browser).ok_or_else(|| {
        runtime_failure(
            "no Chrome, Edge or Chromium was found, and Ubuntu's snap cannot be used; install one, for example with \
             `npx playwright install --only-shell chromium`, or set FRONTEND_OBSERVER_CHROME to its path",
        )
    })
}

/// The chromedriver that `FRONTEND_OBSERVER_CHROMEDRIVER` names, or else the one on the `PATH`, if there is one.
pub fn find_driver() -> Result<Option<PathBuf>> {
    Ok(chosen_driver()?.or_else(|| which::which("chromedriver").ok()))
}

pub(crate) fn chosen_driver() -> Result<Option<PathBuf>> {
    named_by("FRONTEND_OBSERVER_CHROMEDRIVER", "chromedriver")
}

fn named_by(variable: &str, what: &str) -> Result<Option<PathBuf>> {
    let Some(given) = env::var_os(variable).filter(|value| !value.is_empty()) else { return Ok(None) };
    which::which(&given).map(Some).map_err(|_| {
        runtime_failure(format!("{variable} is {given:?}, which is not a program; point it at {what}, or unset it"))
    })
}

/// As WebDriver names it.
pub(crate) fn this_platform() -> &'static str {
    if cfg!(target_os = "macos") { "mac" } else { env::consts::OS }
}

/// The variables of a Chromium that keeps its files in `folder`. On macOS it does not read `TMPDIR`.
///
/// It decodes paths by the locale, and under any but UTF-8 does not start in a folder with a name beyond ASCII.
pub(crate) fn variables(folder: &Path) -> [(&str, &OsStr); 3] {
    [("TMPDIR", folder.as_os_str()), ("MAC_CHROMIUM_TMPDIR", folder.as_os_str()), ("LC_ALL", OsStr::new("C.UTF-8"))]
}

/// Chromium's arguments, with those of `FRONTEND_OBSERVER_CHROME_ARGS` last.
pub(crate) fn flags() -> Result<Vec<String>> {
    const VARIABLE: &str = "FRONTEND_OBSERVER_CHROME_ARGS";
    let extra = shlex::split(&env::var(VARIABLE).unwrap_or_default())
        .ok_or_else(|| runtime_failure(format!("{VARIABLE} has an unclosed quote")))?;
    // Chromium refuses to start its sandbox as root.
    let is_root = cfg_select! {
        unix => { rustix::process::geteuid().is_root() }
        _ => { false }
    };
    let unsandboxed = is_root.then_some("--no-sandbox");
    let own = FLAGS.iter().copied().chain(unsandboxed).map(String::from);
    Ok(own.chain([format!("--proxy-server={DEAD_PROXY}")]).chain(extra).collect())
}
