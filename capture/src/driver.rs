//! WebDriver sessions: on a chromedriver of our own, or on a Selenium Grid.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use observer_engine::model::observation::without_credentials;
use serde_json::{Value, json};
use tokio::time::timeout;
use url::Url;

use crate::cdp::Connection;
use crate::chromedriver::ChromeDriver;
use crate::programs::{self, Programs};
use crate::webdriver::{WebDriverSession, authorization};
use crate::{Result, runtime_failure};

const START_LIMIT: Duration = Duration::from_secs(60);

/// A browser, and what keeps it alive.
pub(crate) struct Driven {
    pub connection: Connection,
    pub platform: String,
    session: WebDriverSession,
    driver: Option<ChromeDriver>,
}

impl Driven {
    pub async fn local(programs: &Programs, driver: &Path) -> Result<Self> {
        let driver = ChromeDriver::start(Command::new(driver)).await?;
        let options = json!({ "binary": programs.browser, "args": programs.flags });
        let address = driver.address().parse().expect("a valid address");
        let started = timeout(START_LIMIT, WebDriverSession::start(&address, options)).await;
        let session = started.unwrap_or_else(|_| Err("it did not answer".into())).map_err(|problem| {
            let browser = programs.browser.display();
            runtime_failure(format!("{browser} did not start: {problem}; run `frontend-observer doctor`"))
        })?;
        Self::attach(session, Some(driver), None).await
    }

    pub async fn remote(grid: &Url) -> Result<Self> {
        let session =
            WebDriverSession::start(grid, json!({ "args": programs::flags()? })).await.map_err(|problem| {
                let address = without_credentials(grid.as_str());
                runtime_failure(format!("{address} gave no browser: {problem}; check `--webdriver`"))
            })?;
        Self::attach(session, None, Some(grid)).await
    }

    async fn attach(session: WebDriverSession, driver: Option<ChromeDriver>, grid: Option<&Url>) -> Result<Self> {
        let connected = match socket_address(&session.capabilities, grid) {
            Some(address) => Connection::over_websocket(&address, grid.and_then(authorization)).await,
            None => Err(runtime_failure(
                "this WebDriver offers no DevTools socket (`se:cdp`), without which the network policy cannot be enforced",
            )),
        };
        match connected {
            Ok(connection) => {
                let platform = session.capabilities["platformName"].as_str().unwrap_or("unknown").to_lowercase();
                Ok(Self { connection, platform, session, driver })
            }
            Err(problem) => {
                session.end().await;
                Err(problem)
            }
        }
    }

    pub async fn close(self) {
        // Killing our own browser is quicker than asking it to quit, and its profile is thrown away.
        if self.driver.is_none() {
            // Where the browser is started by a script, chromedriver ends only that script.
            let _ =
                timeout(Duration::from_secs(2), self.connection.call::<Value>(None, "Browser.close", json!({}))).await;
            let _ = timeout(Duration::from_secs(10), self.session.end()).await; // The Grid also ends idle sessions.
        }
    }
}

/// A Grid relays the socket. A bare chromedriver names the browser's port, and only its profile knows the path.
fn socket_address(granted: &Value, grid: Option<&Url>) -> Option<String> {
    if let (Some(relay), Some(grid)) = (granted["se:cdp"].as_str(), grid) {
        // The Grid names itself by an address that may not be reachable from here, and knows of no proxy's prefix.
        let own_path = Url::parse(relay).ok()?.path().to_owned();
        let session = &own_path[own_path.rfind("/session/").unwrap_or(0)..];
        let prefix = grid.path().trim_end_matches('/').trim_end_matches("/wd/hub");
        return Some(format!("{}{prefix}{session}", grid.origin().ascii_serialization().replacen("http", "ws", 1)));
    }
    let port = granted["goog:chromeOptions"]["debuggerAddress"].as_str()?.rsplit(':').next()?;
    let active =
        std::fs::read_to_string(format!("{}/DevToolsActivePort", granted["chrome"]["userDataDir"].as_str()?)).ok()?;
    Some(format!("ws://127.0.0.1:{port}{}", active.lines().nth(1)?))
}
