//! The browser and dev server that captures run on.

use std::sync::OnceLock;
use std::time::Duration;

use observer_capture::{Browser, Supervised};
use observer_engine::diagnostic::Diagnostic;
use tokio::runtime::{Builder, Runtime};

use tokio::signal;
use tokio::sync::watch;
use url::Url;

use super::{Error, Result};

/// Starts a browser when one is first needed, and keeps it for later calls. Dropping it ends all that it started.
///
/// Its methods block. From async code, use it in `spawn_blocking`.
pub struct Rig {
    pub(super) webdriver: Option<Url>,
    browser: Option<Browser>,
    pub(super) server: Option<Supervised>,
    interrupted: watch::Sender<bool>,
    runtime: OnceLock<Runtime>,
}

impl Rig {
    /// With `webdriver`, browsers come from that Selenium Grid.
    pub fn new(webdriver: Option<Url>) -> Self {
        Self {
            webdriver,
            browser: None,
            server: None,
            interrupted: watch::Sender::new(false),
            runtime: OnceLock::new(),
        }
    }

    /// Makes Ctrl-C and the signals that end a job stop this rig's work with [`Error::Interrupted`].
    pub fn interruptible(self) -> Self {
        let inside = self.runtime().enter();
        let listeners = cfg_select! {
            unix => { [signal::unix::SignalKind::interrupt(), signal::unix::SignalKind::terminate()].map(signal::unix::signal) }
            windows => { [signal::windows::ctrl_c()] }
        };
        drop(inside);
        for mut signals in listeners.into_iter().flatten() {
            let interrupted = self.interrupted.clone();
            self.runtime().spawn(async move {
                signals.recv().await;
                interrupted.send_replace(true);
                // The rig may be idle while its owner waits for something else. Its watchdogs then clean up.
                tokio::time::sleep(Duration::from_secs(5)).await;
                std::process::exit(130);
            });
        }
        self
    }

    fn runtime(&self) -> &Runtime {
        self.runtime.get_or_init(|| {
            Builder::new_multi_thread().worker_threads(2).enable_all().build().expect("the system can start threads")
        })
    }

    /// Waits for `work`, unless the user interrupts it.
    pub(crate) fn wait<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        let mut interrupted = self.interrupted.subscribe();
        self.runtime().block_on(async {
            tokio::select! {
                biased;
                _ = interrupted.wait_for(|interrupted| *interrupted) => Err(Error::Interrupted),
                done = work => Ok(done),
            }
        })
    }

    /// Makes sure that there is a live browser.
    pub(super) fn start(&mut self) -> Result<()> {
        if let Some(browser) = &self.browser
            && self.wait(browser.is_alive())?
        {
            return Ok(());
        }
        self.browser = None;
        self.browser = Some(self.wait(self.open())??);
        Ok(())
    }

    pub(super) async fn open(&self) -> Result<Browser, Diagnostic> {
        match &self.webdriver {
            Some(grid) => Browser::remote(grid).await,
            None => Browser::local().await,
        }
    }

    /// The browser that [`Self::start`] started.
    pub(super) fn browser(&self) -> &Browser {
        self.browser.as_ref().expect("the rig was started")
    }

    /// Takes the browser away, so that the next call starts another.
    pub(super) fn take_browser(&mut self) -> Option<Browser> {
        self.browser.take()
    }

    /// Closes a browser even after an interruption: a Grid would keep its slot taken.
    pub(super) fn close(&self, browser: Browser) {
        self.runtime().block_on(browser.close());
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        self.take_browser().into_iter().for_each(|browser| self.close(browser));
        self.server.take().into_iter().for_each(Supervised::terminate);
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
