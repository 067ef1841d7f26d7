//! WebDriver sessions: on a chromedriver of our own, or on a Selenium Grid.

use std::process::Command;
use std::time::Duration;

use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use observer_engine::model::observation::without_credentials;
use serde_json::{Value, json};
use tokio::time::timeout;
use url::Url;

use crate::cdp::Connection;
use crate::chromedriver::ChromeDriver;
use crate::programs::{self, Programs, find_driver};
use crate::{Result, runtime_failure};

const START_LIMIT: Duration = Duration::from_secs(60);

/// A browser, and what keeps it alive.
pub(crate) struct Driven {
    pub connection: Connection,
    pub platform: String,
    client: Client,
    driver: Option<ChromeDriver>,
}

impl Driven {
    pub async fn local(programs: &Programs) -> Result<Self> {
        let driver = ChromeDriver::start(Command::new(find_driver()?)).await?;
        let options = json!({ "binary": programs.browser, "args": programs.flags });
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let address = driver.address();
        let session = timeout(START_LIMIT, builder.capabilities(capabilities(options)).connect(&address)).await;
        let client = session
            .map_err(|_| "it did not answer".into())
            .and_then(|client| client.map_err(one_line))
            .map_err(|problem| {
                runtime_failure(format!(
                    "{} did not start: {problem}; run `frontend-observer doctor`",
                    programs.browser.display()
                ))
            })?;
        Self::attach(client, Some(driver), None).await
    }

    pub async fn remote(grid: &Url) -> Result<Self> {
        let refused = |problem| {
            runtime_failure(format!(
                "{} gave no browser: {problem}; check `--webdriver`",
                without_credentials(grid.as_str())
            ))
        };
        let capabilities = capabilities(json!({ "args": programs::flags()? }));
        // Requests are joined to this address, which would otherwise lose its last segment.
        let address = format!("{}/", grid.as_str().trim_end_matches('/'));
        let client = if grid.scheme() == "https" {
            ClientBuilder::rustls()
                .map_err(|error| refused(one_line(error)))?
                .capabilities(capabilities)
                .connect(&address)
                .await
        } else {
            ClientBuilder::new(HttpConnector::new()).capabilities(capabilities).connect(&address).await
        };
        Self::attach(client.map_err(|error| refused(one_line(error)))?, None, Some(grid)).await
    }

    async fn attach(client: Client, driver: Option<ChromeDriver>, grid: Option<&Url>) -> Result<Self> {
        let granted = Value::Object(client.capabilities().cloned().unwrap_or_default());
        let connected = match socket_address(&granted, grid) {
            Some(address) => Connection::over_websocket(&address).await,
            None => Err(runtime_failure(
                "this WebDriver offers no DevTools socket (`se:cdp`), without which the network policy cannot be enforced",
            )),
        };
        match connected {
            Ok(connection) => Ok(Self {
                connection,
                platform: granted["platformName"].as_str().unwrap_or("unknown").to_lowercase(),
                client,
                driver,
            }),
            Err(problem) => {
                let _ = client.close().await; // The first problem is the one to report.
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
            let _ = timeout(Duration::from_secs(10), self.client.close()).await; // The Grid also ends idle sessions.
        }
    }
}

fn capabilities(chrome_options: Value) -> fantoccini::wd::Capabilities {
    [("browserName", json!("chrome")), ("pageLoadStrategy", json!("none")), ("goog:chromeOptions", chrome_options)]
        .into_iter()
        .map(|(key, value)| (key.into(), value))
        .collect()
}

/// A Grid relays the socket. A bare chromedriver names the browser's port, and only its profile knows the path.
fn socket_address(granted: &Value, grid: Option<&Url>) -> Option<String> {
    if let (Some(relay), Some(grid)) = (granted["se:cdp"].as_str(), grid) {
        // The Grid names itself by an address that may not be reachable from here.
        let (mut address, path) = (grid.clone(), Url::parse(relay).ok()?.path().to_owned());
        address.set_scheme(if grid.scheme() == "https" { "wss" } else { "ws" }).ok()?;
        address.set_path(&path);
        return Some(address.into());
    }
    let port = granted["goog:chromeOptions"]["debuggerAddress"].as_str()?.rsplit(':').next()?;
    let active =
        std::fs::read_to_string(format!("{}/DevToolsActivePort", granted["chrome"]["userDataDir"].as_str()?)).ok()?;
    Some(format!("ws://127.0.0.1:{port}{}", active.lines().nth(1)?))
}

/// The innermost cause says the most: "connection refused", and not "client error".
fn one_line(error: impl std::error::Error) -> String {
    let innermost = std::iter::successors(error.source(), |cause| cause.source()).last();
    let text =
        innermost.filter(|cause| cause.is::<std::io::Error>()).map_or_else(|| error.to_string(), ToString::to_string);
    text.lines().map(str::trim).take(2).collect::<Vec<_>>().join(" ").chars().take(400).collect()
}
