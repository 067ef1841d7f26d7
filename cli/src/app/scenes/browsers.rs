//! The browsers that capture pages.

use observer_capture::Browser;
use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::observation::Origin;
use url::Url;

use super::server_owner::answers;
use super::waiter::Waiter;
use crate::app::project::Result;

/// Starts a browser when it is first needed, and keeps it for later calls. Dropping it ends that browser.
///
/// Its methods block. From async code, use it in `spawn_blocking`.
pub struct Browsers {
    grid: Option<Url>,
    browser: Option<Browser>,
    pub(crate) waiter: Waiter,
}

impl Browsers {
    /// With `grid`, browsers come from that Selenium Grid.
    pub fn new(grid: Option<Url>) -> Self {
        Self { grid, browser: None, waiter: Waiter::default() }
    }

    /// Makes Ctrl-C and the signals that end a job stop the work with [`Interrupted`](crate::app::Error::Interrupted).
    pub fn interruptible(self) -> Self {
        self.waiter.listen_for_signals();
        self
    }

    pub(crate) fn are_on_a_grid(&self) -> bool {
        self.grid.is_some()
    }

    /// Waits for `work`, unless the user interrupts it.
    pub(crate) fn wait<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        self.waiter.wait(work)
    }

    /// Fails if it is known that the browser would find nothing at `origin`.
    pub(crate) fn expect_server(&self, origin: &Origin) -> Result<()> {
        // A Grid's browser has a loopback of its own.
        if answers(origin) == Some(false) && !self.are_on_a_grid() {
            let problem = format!("nothing is listening at {origin}; start the dev server, or correct the address");
            return Err(Diagnostic::new(Code::NavigationFailure, problem).into());
        }
        Ok(())
    }

    /// Makes sure that there is a live browser.
    pub(crate) fn start(&mut self) -> Result<()> {
        if let Some(browser) = &self.browser
            && self.wait(browser.is_alive())?
        {
            return Ok(());
        }
        self.browser = None;
        self.browser = Some(self.wait(self.open())??);
        Ok(())
    }

    /// Opens one more browser, which the caller must [close](Self::close).
    pub(crate) async fn open(&self) -> Result<Browser, Diagnostic> {
        match &self.grid {
            Some(grid) => Browser::remote(grid).await,
            None => Browser::local().await,
        }
    }

    /// The browser that [`Self::start`] started.
    pub(crate) fn browser(&self) -> &Browser {
        self.browser.as_ref().expect("a browser was started")
    }

    /// Takes the browser away, so that the next call starts another.
    pub(super) fn take_browser(&mut self) -> Option<Browser> {
        self.browser.take()
    }

    /// Closes a browser even after an interruption: a Grid would keep its slot taken.
    pub(crate) fn close(&self, browser: Browser) {
        self.waiter.finish(browser.close());
    }
}

impl Drop for Browsers {
    fn drop(&mut self) {
        if let Some(browser) = self.browser.take() {
            self.close(browser);
        }
    }
}
