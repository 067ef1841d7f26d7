//! Waiting for async work from blocking code, unless the user interrupts it.

use std::sync::OnceLock;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
use tokio::signal;
use tokio::sync::watch;

use crate::app::project::{Error, Result};

/// How long an interrupted process may take to end by itself.
const TIME_TO_CLEAN_UP: Duration = Duration::from_secs(5);

/// It starts its threads when it is first used.
#[derive(Default)]
pub(crate) struct Waiter {
    interrupted: watch::Sender<bool>,
    runtime: OnceLock<Runtime>,
}

impl Waiter {
    /// One that Ctrl-C and the signals that end a job interrupt.
    pub fn interruptible() -> Self {
        let waiter = Self::default();
        waiter.listen_for_signals();
        waiter
    }

    pub(super) fn listen_for_signals(&self) {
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
                // The owner may be waiting for something else. The watchdogs of its child processes then clean up.
                tokio::time::sleep(TIME_TO_CLEAN_UP).await;
                std::process::exit(130);
            });
        }
    }

    /// Waits for `work`, unless the user interrupts it.
    pub fn wait<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        let mut interrupted = self.interrupted.subscribe();
        self.runtime().block_on(async {
            tokio::select! {
                biased;
                _ = interrupted.wait_for(|interrupted| *interrupted) => Err(Error::Interrupted),
                done = work => Ok(done),
            }
        })
    }

    /// A moment between two looks at something that cannot be awaited.
    pub(super) fn pause(&self) -> Result<()> {
        self.wait(async { tokio::time::sleep(Duration::from_millis(25)).await })
    }

    /// Waits for `work` even after an interruption.
    pub(super) fn finish(&self, work: impl Future<Output = ()>) {
        self.runtime().block_on(work);
    }

    fn runtime(&self) -> &Runtime {
        self.runtime.get_or_init(|| {
            Builder::new_multi_thread().worker_threads(2).enable_all().build().expect("the system can start threads")
        })
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
