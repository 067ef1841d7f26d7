//! The viewer's server. Its routes call [`crate::app`], and the pages are in `web/`.

mod access;
mod assets;
mod authoring;
mod call;
mod changes;
mod context;
mod designs;
mod evidence;
mod history;
mod lists;
mod reply;
mod routes;
mod scenes;
mod state;
mod workflows;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, PoisonError};

use observer_engine::model::diagnostic::{Code, Diagnostic};

use self::access::Access;
pub use self::state::{Given, Source, Viewer};
use crate::app::{Browsers, Error, Records, Result, Waiter};

pub fn listen(port: u16) -> Result<TcpListener> {
    let unavailable = |error| {
        Diagnostic::new(Code::ViewerPortUnavailable, format!("port {port}: {error}; choose another with `--port`"))
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(unavailable)?;
    listener.set_nonblocking(true).map_err(unavailable)?;
    Ok(listener)
}

impl Viewer {
    pub fn new(source: Source, listener: &TcpListener, given: Given, browsers: Browsers) -> Result<Arc<Self>> {
        if let Some(context) = &given.context {
            context::is_known(context).map_err(Error::Usage)?;
        }
        let access = Access::new(listener.local_addr().map_err(failed)?.port(), source.working_project().is_some());
        Ok(Arc::new(Self { source, access, given, browsers: browsers.into() }))
    }

    /// Serves until it is interrupted.
    pub fn serve(self: Arc<Self>, listener: TcpListener, waiter: &Waiter) -> Result<()> {
        // A browser takes a while to open the link.
        let early = self.clone();
        std::thread::spawn(move || early.source.records.as_ref().map(Records::warm_up));
        let router = routes::router(self.clone());
        let served = waiter.wait(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await });
        // The browser and the copy of a bundle must go now, whoever else still holds the viewer.
        *self.browsers.lock().unwrap_or_else(PoisonError::into_inner) = Browsers::new(None);
        if let Some(copy) = &self.source.copy {
            let _ = std::fs::remove_dir_all(copy.path()); // It is a temporary folder in any case.
        }
        match served {
            Err(Error::Interrupted) => Ok(()),
            other => other?.map_err(failed),
        }
    }
}

fn failed(error: std::io::Error) -> Error {
    Error::project("viewer-failure", error)
}
