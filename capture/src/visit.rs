//! One visit to a page, from navigation to evidence.

use std::time::Duration;

use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::observation::{Measurement, Origin};
use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};

use crate::job::{Goal, Reached};
use crate::moment::{Moment, Shutter};
use crate::prepare::prepare;
use crate::settle::{CAP, Settler};
use crate::steps::run_steps;
use crate::tab::Tab;
use crate::{Evidence, Job, Result, Session, runtime_failure, snapshot};

/// Cookies shorter than this are settings, not tokens.
const SHORTEST_TOKEN: usize = 16;

/// What the browser says of itself.
pub(crate) struct Identity {
    pub version: String,
    pub platform: String,
    pub user_agent: String,
}

struct Visit<'a> {
    tab: &'a Tab,
    job: &'a Job,
    browser: &'a Identity,
    started: Instant,
    /// When waiting must end, to leave time for measuring.
    last_call: Instant,
}

pub(crate) async fn visit(tab: &Tab, mut job: Job, goal: Goal, browser: &Identity) -> Result<Reached> {
    for cookie in
        job.session.iter().flat_map(|session| &session.cookies).filter(|cookie| cookie.value.len() >= SHORTEST_TOKEN)
    {
        job.secrets.hide(&cookie.value);
    }
    let (started, allowed) = (Instant::now(), millis(job.request.timeout_ms.get()));
    let visit = Visit { tab, job: &job, browser, started, last_call: started + allowed.mul_f64(0.75) };
    let mut activity = tab.activity.subscribe();
    let outcome = tokio::select! {
        outcome = timeout_at(started + allowed, visit.run(goal)) => outcome.unwrap_or_else(|_| Err(visit.late(allowed))),
        _ = activity.wait_for(|activity| activity.fatal.is_some()) => Err(runtime_failure("the capture was stopped")),
    };
    let fatal = tab.activity.borrow().fatal.clone();
    fatal.map_or(outcome, Err).map_err(|problem| job.secrets.redact_diagnostic(problem))
}

fn millis(count: i32) -> Duration {
    Duration::from_millis(count.unsigned_abs().into())
}

impl Visit<'_> {
    async fn run(&self, goal: Goal) -> Result<Reached> {
        let Self { tab, job, .. } = *self;
        let url = job.policy.page_url(job.request.target_url.as_str())?;
        let origin = Origin::of(&url).expect("a page's address has an origin");
        prepare(tab, job, &origin, &self.browser.user_agent).await?;
        let allowed = millis(job.request.readiness.timeout_ms.get());
        timeout_at(self.started + allowed, self.load(url.as_str())).await.map_err(|_| self.late(allowed))??;
        if goal == Goal::Source {
            return Ok(Reached::Source(tab.run("readSource", json!([url.as_str()])).await?));
        }
        let mut settler = Settler::new(tab, job, goal == Goal::WholePage);
        run_steps(tab, job, &mut settler, self.last_call).await?;
        if matches!(goal, Goal::Targets | Goal::WholePage) {
            return Ok(Reached::Evidence(self.evidence(&mut settler, goal == Goal::WholePage).await?.into()));
        }
        settler.rest(self.limit()).await?;
        self.check_status()?;
        if goal == Goal::Survey {
            return Ok(Reached::Survey(tab.run("survey", json!([])).await?));
        }
        let jar: Session = tab.call_context("Storage.getCookies", json!({})).await?;
        Ok(Reached::Session(Session { origins: vec![tab.run("readStorage", json!([])).await?], ..jar }))
    }

    fn limit(&self) -> Instant {
        self.last_call.min(Instant::now() + CAP)
    }

    fn late(&self, allowed: Duration) -> Diagnostic {
        let activity = self.tab.activity.borrow();
        let (url, ms) = (&self.job.request.target_url, allowed.as_millis());
        if activity.loaded {
            return runtime_failure(format!(
                "{url} was not captured within {ms} ms; look for an endless loop in its scripts, or raise the timeout"
            ));
        }
        let awaited = activity.traffic.awaited(true).map(|request| format!("{request} did not finish, or "));
        let cause = format!("{}a script is in an endless loop", awaited.unwrap_or_default());
        Diagnostic::new(
            Code::ReadinessTimeout,
            format!("{url} did not load within {ms} ms: {cause}; fix that, or raise the timeout"),
        )
    }

    async fn load(&self, url: &str) -> Result<()> {
        let reply: Value = self.tab.call("Page.navigate", json!({ "url": url })).await?;
        if let Some(error) = reply["errorText"].as_str() {
            // The event that tells a refused redirect from other failures may still be on its way.
            let _ = self.tab.call::<Value>("Page.getNavigationHistory", json!({})).await;
            self.check_status()?;
            let advice = match error {
                "net::ERR_CONNECTION_REFUSED" => {
                    "nothing is listening there; start the dev server, or correct the address"
                }
                _ if error.starts_with("net::ERR_CERT_") => {
                    "its certificate is not trusted; if it is a development certificate, pass `--accept-insecure-certs` or set `acceptInsecureCerts`"
                }
                "net::ERR_SSL_PROTOCOL_ERROR" => "the server does not speak TLS; try http://",
                "net::ERR_UNSAFE_PORT" => "Chromium refuses that port; serve the page on another",
                "net::ERR_ABORTED" => "the answer is a download or has no content; give the address of a page",
                _ => "check the server and the address",
            };
            return Err(Diagnostic::new(Code::NavigationFailure, format!("{url} did not load ({error}): {advice}")));
        }
        let _ = self.tab.activity.subscribe().wait_for(|activity| activity.loaded).await; // The tab keeps the sender.
        self.check_status()
    }

    fn check_status(&self) -> Result<()> {
        let expected = self.job.scene.expected_status.map(|status| u64::from(status.get().unsigned_abs()));
        match &self.tab.activity.borrow().status {
            Some((status, url)) if *status >= 400 && Some(*status) != expected => Err(Diagnostic::new(
                Code::NavigationFailure,
                format!(
                    "{url} answered with HTTP {status}; fix the page, or expect that with `--expect-status {status}` or `expectedStatus`"
                ),
            )),
            _ => Ok(()),
        }
    }

    async fn evidence(&self, settler: &mut Settler<'_>, whole_page: bool) -> Result<Evidence> {
        let Self { tab, job, .. } = *self;
        let mut before_scroll = None;
        if let Some(scenario) = &job.scene.scroll_scenario {
            before_scroll =
                Some(Shutter { tab, job, whole_page: false, locate: true }.take(settler, self.limit()).await?.reading);
            tab.run::<()>("scrollScenario", json!([scenario.action])).await?;
        }
        let shutter = Shutter { tab, job, whole_page, locate: before_scroll.is_none() };
        let Moment { reading, screenshot, whole_page, unrest } = shutter.take(settler, self.limit()).await?;
        self.check_status()?;
        let unrest = unrest.map(|reason| {
            Diagnostic::new(
                Code::PartialEvidence,
                format!("the page was captured before it came to rest: {reason}; mask it or stop it"),
            )
        });
        // `observe` keeps the completion state that my-frontend-observer gives such a page.
        let faults = whole_page.as_ref().map(|_| tab.activity.borrow().faults.warnings(job));
        let warnings = tab
            .activity
            .borrow()
            .warnings()
            .into_iter()
            .chain(faults.into_iter().flatten())
            .chain(unrest)
            .chain(snapshot::cut_warning(&reading, job).filter(|_| whole_page.is_some()));
        let diagnostics = warnings.map(|warning| job.secrets.redact_diagnostic(warning)).collect();
        let measurement =
            Measurement { browser_version: self.browser.version.clone(), settled: reading, before_scroll, diagnostics };
        Ok(Evidence { measurement, platform: self.browser.platform.clone(), screenshot, whole_page })
    }
}
