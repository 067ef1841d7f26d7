//! A browser tab that a test works as a person would: by the words on the page, with real clicks and keys.

use std::time::{Duration, Instant};

use fantoccini::actions::{InputSource, MOUSE_BUTTON_LEFT, MouseActions, PointerAction};
use fantoccini::elements::Element;
use fantoccini::error::CmdError;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use observer_capture::{ChromeDriver, Programs, find_driver};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::Workspace;

const PATIENCE: Duration = Duration::from_secs(40);

pub struct Tab {
    runtime: Runtime,
    client: Client,
    _driver: ChromeDriver,
    _home: Workspace,
}

/// A command that only chromedriver knows.
#[derive(Debug)]
struct Extension(&'static str, Value);

impl fantoccini::wd::WebDriverCompatibleCommand for Extension {
    fn endpoint(&self, base: &url::Url, session: Option<&str>) -> Result<url::Url, url::ParseError> {
        base.join(&format!("session/{}/{}", session.unwrap_or_default(), self.0))
    }

    fn method_and_body(&self, _: &url::Url) -> (http::Method, Option<String>) {
        (http::Method::POST, Some(self.1.to_string()))
    }
}

impl Tab {
    /// In a fresh profile, 1440 pixels wide.
    pub fn open(address: &str) -> Self {
        let runtime = Runtime::new().unwrap();
        let home = Workspace::default();
        let driver = runtime
            .block_on(ChromeDriver::start(
                home.program(find_driver().unwrap().expect("the tests need chromedriver"), &[]),
            ))
            .unwrap();
        let flags = [
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--hide-scrollbars",
            "--disable-dev-shm-usage",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ];
        let wanted = json!({
            "goog:chromeOptions": { "binary": Programs::find().unwrap().browser, "args": flags },
            "goog:loggingPrefs": { "browser": "ALL" },
        });
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(wanted.as_object().unwrap().clone());
        let client = runtime.block_on(builder.connect(&driver.address())).unwrap();
        let tab = Self { runtime, client, _driver: driver, _home: home };
        tab.resize(1440, 900).load(address);
        tab
    }

    pub fn devtools(&self, method: &str, parameters: Value) -> Value {
        self.runtime
            .block_on(
                self.client.issue_cmd(Extension("goog/cdp/execute", json!({ "cmd": method, "params": parameters }))),
            )
            .unwrap()
    }

    pub fn resize(&self, width: u32, height: u32) -> &Self {
        self.devtools(
            "Emulation.setDeviceMetricsOverride",
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false }),
        );
        self
    }

    pub fn load(&self, address: &str) -> &Self {
        self.runtime.block_on(self.client.goto(address)).unwrap();
        self
    }

    /// The value of a function's body, which may return a promise.
    pub fn run(&self, script: &str) -> Value {
        self.runtime.block_on(self.client.execute(script, Vec::new())).unwrap()
    }

    /// Tries until it works, as the page may be drawing.
    #[track_caller]
    fn on(&self, xpath: &str, act: impl AsyncFn(Element) -> Result<(), CmdError>) -> &Self {
        let (started, within) = (Instant::now(), format!("(//dialog|//body[not(dialog)]){xpath}"));
        while let Err(problem) =
            self.runtime.block_on(async { act(self.client.find(Locator::XPath(&within)).await?).await })
        {
            assert!(started.elapsed() < PATIENCE, "{xpath}: {problem}\n{}\n{:?}", self.text(), self.errors());
            std::thread::sleep(Duration::from_millis(40));
        }
        // What a click starts with a timer has run after this.
        self.run("return new Promise((done) => setTimeout(() => setTimeout(done)))");
        self
    }

    pub fn text(&self) -> String {
        self.run("return document.body.innerText").as_str().unwrap().into()
    }

    #[track_caller]
    pub fn shows(&self, text: &str) -> &Self {
        self.on(&format!("[contains(., \"{text}\")]"), async |_| Ok(()))
    }

    #[track_caller]
    pub fn has(&self, xpath: &str) -> &Self {
        self.on(xpath, async |_| Ok(()))
    }

    /// The first button or link whose text starts with this.
    #[track_caller]
    pub fn click(&self, text: &str) -> &Self {
        self.on(
            &format!("//*[self::a or self::button][not(@disabled)][starts-with(normalize-space(), \"{text}\")]"),
            async |it| it.click().await,
        )
    }

    /// Replaces what a field holds, and leaves it. A file field takes a path.
    #[track_caller]
    pub fn write(&self, name: &str, text: &str) -> &Self {
        self.on(&format!("//*[@name='{name}']"), async |it| {
            let is_file = it.attr("type").await?.as_deref() == Some("file");
            it.send_keys(&if is_file { text.into() } else { format!("\u{e009}a\u{e000}{text}\u{e004}") }).await
        })
    }

    #[track_caller]
    pub fn press(&self, xpath: &str, keys: &str) -> &Self {
        self.on(xpath, async |it| it.send_keys(keys).await)
    }

    /// Types to whatever has the focus.
    pub fn keys(&self, keys: &str) -> &Self {
        self.runtime.block_on(async { self.client.active_element().await?.send_keys(keys).await }).unwrap();
        self.has("")
    }

    /// Waits until a function's body gives this value.
    #[track_caller]
    pub fn finds(&self, script: &str, expected: Value) -> &Self {
        let started = Instant::now();
        while self.run(script) != expected && started.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(40));
        }
        assert_eq!(self.run(script), expected, "{}\n{:?}", self.text(), self.errors());
        self
    }

    /// Opens another tab of the same browser, and works in that from now on.
    pub fn another(&self, address: &str) -> &Self {
        let open = async { self.client.switch_to_window(self.client.new_window(true).await?.handle).await };
        self.runtime.block_on(open).unwrap();
        self.resize(1440, 900).load(address)
    }

    #[track_caller]
    pub fn choose(&self, name: &str, option: &str) -> &Self {
        self.on(&format!("//select[@name='{name}']/option[starts-with(., \"{option}\")]"), async |it| it.click().await)
    }

    /// Drags between two points of the last picture, in the picture's own pixels.
    pub fn drag(&self, from: [f64; 2], to: [f64; 2]) -> &Self {
        let frame = self.run(
            "const m = [...document.querySelectorAll('.window > svg')].at(-1).getScreenCTM(); return [m.a, m.e, m.f]",
        );
        let [scale, left, top] = [0, 1, 2].map(|index| frame[index].as_f64().unwrap());
        let at = |[x, y]: [f64; 2]| PointerAction::MoveTo { duration: None, x: left + x * scale, y: top + y * scale };
        let (down, up) =
            (PointerAction::Down { button: MOUSE_BUTTON_LEFT }, PointerAction::Up { button: MOUSE_BUTTON_LEFT });
        self.runtime
            .block_on(
                self.client
                    .perform_actions(MouseActions::new("mouse".into()).then(at(from)).then(down).then(at(to)).then(up)),
            )
            .unwrap();
        self.has("")
    }

    pub fn screenshot(&self) -> Vec<u8> {
        self.runtime.block_on(self.client.screenshot()).unwrap()
    }

    /// What the console has complained of since the last call.
    pub fn errors(&self) -> Vec<String> {
        let log =
            self.runtime.block_on(self.client.issue_cmd(Extension("se/log", json!({ "type": "browser" })))).unwrap();
        log.as_array()
            .unwrap()
            .iter()
            .filter(|entry| entry["level"] == "SEVERE")
            .map(|entry| entry["message"].to_string())
            .collect()
    }
}
