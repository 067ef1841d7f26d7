//! One visit to a page, from navigation to evidence.

use std::time::Duration;

use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::observation::{Measurement, Origin, Reading};
use observer_engine::model::project::Source;
use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};

use crate::activity::plain_address;
use crate::identity::Identity;
use crate::inputs::Inputs;
use crate::job::{Goal, Reached};
use crate::moment::{Moment, Shutter, Unrest};
use crate::prepare::prepare;
use crate::settle::{ALL_ROUNDS, CAP, Look, Settler};
use crate::steps::run_steps;
use crate::story::{await_story, refuse_failed_story};
use crate::tab::Tab;
use crate::tour::tour;
use crate::whole_picture::{whole_picture, whole_picture_of_borrowed};
use crate::{Evidence, Job, Result, Retake, Session, WholePage, runtime_failure};

pub(crate) enum Visited {
    Done(Reached),
    /// The page must be loaded once more, in a new tab.
    Again(Retake),
}

struct Visit<'a> {
    tab: &'a Tab,
    job: &'a Job,
    browser: &'a Identity,
    started: Instant,
    /// When waiting must end, to leave time for measuring.
    last_call: Instant,
    /// When picturing must end.
    last_picture: Instant,
}

pub(crate) async fn visit(tab: &Tab, mut job: Job, goal: Goal, browser: &Identity) -> Result<Visited> {
    for value in job.session.iter().flat_map(Session::values) {
        job.secrets.hide_tokens_in(value);
    }
    let (started, allowed) = (Instant::now(), millis(job.request.timeout_ms.get()));
    let [last_call, last_picture] = [0.7, 0.9].map(|share| started + allowed.mul_f64(share));
    let visit = Visit { tab, job: &job, browser, started, last_call, last_picture };
    let mut activity = tab.activity.subscribe();
    let outcome = tokio::select! {
        outcome = timeout_at(started + allowed, visit.run(goal)) => outcome.unwrap_or_else(|_| Err(visit.late(allowed))),
        _ = activity.wait_for(|activity| activity.fatal.is_some()) => Err(runtime_failure("the capture was stopped")),
    };
    let fatal = tab.activity.borrow().fatal.clone();
    fatal.map_or(outcome, Err).map_err(|mut problem| {
        problem.message.extend(visit.login_doubts().iter().map(|doubt| format!(". Also, {doubt}")));
        job.secrets.redact_diagnostic(problem)
    })
}

fn millis(count: i32) -> Duration {
    Duration::from_millis(count.unsigned_abs().into())
}

impl Visit<'_> {
    async fn run(&self, goal: Goal) -> Result<Visited> {
        let Self { tab, job, .. } = *self;
        if tab.is_borrowed() {
            return self.evidence(&mut Settler::new(tab, job, true), true).await;
        }
        let url = job.policy.page_url(job.request.target_url.as_str())?;
        let origin = Origin::of(&url).expect("a page's address has an origin");
        prepare(tab, job, &origin, &self.browser.user_agent).await?;
        let allowed = millis(job.request.readiness.timeout_ms.get());
        timeout_at(self.started + allowed, self.load(url.as_str())).await.map_err(|_| self.late(allowed))??;
        if goal == Goal::Source {
            return Ok(Visited::Done(Reached::Source(tab.run("readSource", json!([url.as_str()])).await?)));
        }
        let mut settler = Settler::new(tab, job, goal == Goal::WholePage);
        if job.scene.source == Source::Story {
            await_story(tab, job, &settler, self.last_call).await?;
        }
        if job.retake.tours_first {
            settler.rest(self.limit(), ALL_ROUNDS).await?;
            tour(tab, job, &mut settler, false, self.last_call).await?;
        }
        run_steps(tab, job, &mut settler, self.last_call).await?;
        if matches!(goal, Goal::Targets | Goal::WholePage) {
            return self.evidence(&mut settler, goal == Goal::WholePage).await;
        }
        settler.rest(self.limit(), 1).await?;
        self.check_status()?;
        if goal == Goal::Survey {
            return Ok(Visited::Done(Reached::Survey(tab.run("survey", json!([])).await?)));
        }
        let jar: Session = tab.call_context("Storage.getCookies", json!({})).await?;
        Ok(Visited::Done(Reached::Session(Session { origins: vec![tab.run("readStorage", json!([])).await?], ..jar })))
    }

    fn login_doubts(&self) -> Vec<String> {
        self.job.session.as_ref().map(|session| session.doubts.clone()).unwrap_or_default()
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

    async fn evidence(&self, settler: &mut Settler<'_>, whole_page: bool) -> Result<Visited> {
        let Self { tab, job, last_call, .. } = *self;
        let with_time_in_hand = |settler: &Settler| {
            Ok(Visited::Again(Retake {
                stopped_timers: Some(settler.page.endless_timers.clone()),
                ..job.retake.clone()
            }))
        };
        let mut before_scroll = None;
        if let Some(scenario) = &job.scene.scroll_scenario {
            settler.allow_rounds(ALL_ROUNDS);
            let shutter = Shutter { tab, job, whole_page: false, locate: true, last_call };
            let look = settler.look().await?;
            let Some(moment) = shutter.take(settler, look).await? else { return with_time_in_hand(settler) };
            before_scroll = Some(moment.reading);
            tab.run::<()>("scrollScenario", json!([scenario.action])).await?;
        }

        let mut unseen = Vec::new();
        let mut has_toured = false;
        let shutter = Shutter { tab, job, whole_page, locate: before_scroll.is_none(), last_call };
        settler.allow_rounds(ALL_ROUNDS);
        let moment = loop {
            let mut look = settler.look().await?;
            if settler.page.reveals_on_scroll && !has_toured {
                if matches!(settler.rest(self.limit(), ALL_ROUNDS).await?, Look::Restless) {
                    return with_time_in_hand(settler);
                }
                let tour = tour(tab, job, settler, job.retake.tours_first, last_call).await?;
                if !tour.has_kept_the_view && !job.scene.steps.is_empty() && !job.retake.tours_first {
                    return Ok(Visited::Again(Retake { tours_first: true, ..job.retake.clone() }));
                }
                if !tour.is_complete {
                    unseen.push("there was no time to scroll through all of the page; raise `timeoutMs`".into());
                }
                has_toured = true;
                settler.allow_rounds(ALL_ROUNDS);
                look = settler.look().await?;
            }
            let Some(moment) = shutter.take(settler, look).await? else { return with_time_in_hand(settler) };
            // A page may begin to scroll only when its data has come.
            if has_toured || !settler.page.reveals_on_scroll || moment.unrest.is_some() {
                break moment;
            }
        };
        self.check_status()?;
        if job.scene.source == Source::Story {
            refuse_failed_story(tab, job).await?;
        }
        let address_of =
            |url: &String| if url.starts_with("data:") { "a data: address".into() } else { plain_address(url) };
        let unfinished = settler.svg_images.unfinished.iter().map(address_of);
        unseen.extend(unfinished.map(|image| format!("the end of the animation in {image} could not be shown")));
        let evidence = self.complete(moment, before_scroll, unseen, settler.page.has_canvas_text).await?;
        Ok(Visited::Done(Reached::Evidence(evidence.into())))
    }

    /// Adds what can be learnt only by disturbing the page, and the warnings.
    async fn complete(
        &self,
        moment: Moment,
        before_scroll: Option<Reading>,
        mut unseen: Vec<String>,
        has_canvas_text: bool,
    ) -> Result<Evidence> {
        let Self { tab, job, .. } = *self;
        let Moment { reading, screenshot, whole_page: pictured, unrest } = moment;
        let mut warnings = tab.activity.borrow().warnings();
        let partial = |message: String| Diagnostic::new(Code::PartialEvidence, message);
        warnings.extend(self.login_doubts().into_iter().map(partial));
        // `observe` keeps the completion state that my-frontend-observer gives a page with faults.
        if pictured.is_some() {
            warnings.extend(tab.activity.borrow().faults.warnings(job));
        }
        match unrest {
            Some(Unrest::GivenUp(reason)) if pictured.is_some() => {
                unseen
                    .push(format!("the page may be incomplete: {reason}; answer it in `mocks`, or raise `timeoutMs`"));
            }
            Some(Unrest::GivenUp(reason) | Unrest::Moving(reason)) => {
                warnings.push(partial(format!(
                    "the page was captured before it came to rest: {reason}; mask it or stop it"
                )));
            }
            None => {}
        }

        let mut whole_page = None;
        if let Some((mut unfinished, document)) = pictured {
            let screenshot = if tab.is_borrowed() {
                whole_picture_of_borrowed(tab, job, document, &mut unfinished, &mut unseen, self.last_picture).await?
            } else {
                whole_picture(tab, document, &mut unfinished, &mut unseen, self.last_picture).await?
            };
            let node_ids = unfinished.node_ids.clone();
            let snapshot = unfinished.finish(tab, job, &self.browser.product).await?.to_json();
            unseen.iter_mut().for_each(|reason| job.secrets.redact(reason));
            whole_page = Some(WholePage { snapshot, screenshot, unseen, has_canvas_text, node_ids });
        }
        let diagnostics = warnings.into_iter().map(|warning| job.secrets.redact_diagnostic(warning)).collect();
        let measurement =
            Measurement { browser_version: self.browser.version.clone(), settled: reading, before_scroll, diagnostics };
        let inputs = self.inputs().await;
        Ok(Evidence { measurement, platform: self.browser.platform.clone(), screenshot, whole_page, inputs })
    }

    async fn inputs(&self) -> Option<Inputs> {
        let Self { tab, job, .. } = *self;
        let exchanges = {
            let activity = tab.activity.borrow();
            if activity.channels.were_any() { None } else { activity.exchanges.clone() }
        }?;
        let origin = Origin::of(&job.request.target_url.as_str().parse().ok()?)?.to_string();
        exchanges.inputs(&origin, &job.policy, &job.secrets, async |request| tab.response_bytes(request).await).await
    }
}
