//! The browser that a command uses.

use std::path::Path;

use observer_engine::model::source::SourceQuery;
use url::Url;

use crate::activity::plain_address;
use crate::chromium::Chromium;
use crate::driver::Driven;
use crate::job::{Goal, Reached};
use crate::programs::{chosen_driver, find_driver};
use crate::reuse::VisitedTab;
use crate::sources::{find_leads, questions, without_secrets};
#[cfg(unix)]
use crate::warm;
use crate::{Evidence, Job, Lead, Programs, Result, Secrets, Session, Survey, runtime_failure};

/// Any number of jobs may run in it at once. Dropping one that it started ends every process of it.
pub struct Browser(Kind);

enum Kind {
    Driven(Box<(Chromium, Driven)>),
    #[cfg(unix)]
    Piped(Box<(Chromium, crate::Supervised)>),
    #[cfg(unix)]
    Warm(warm::Client),
}

/// A page that has been captured, and that can still be asked about its sources. Dropping it closes it.
pub struct OpenPage {
    page: Page,
    node_ids: Vec<u64>,
    secrets: Secrets,
}

enum Page {
    Driven(VisitedTab),
    #[cfg(unix)]
    Warm(warm::Page),
}

impl OpenPage {
    /// For each query, the places where its edit may have been made, from the likeliest on.
    pub async fn leads(self, queries: &[SourceQuery]) -> Vec<Vec<Lead>> {
        let questions = questions(queries, &self.node_ids);
        let leads = match self.page {
            Page::Driven(mut tab) => find_leads(tab.for_the_last_time(), &questions).await,
            #[cfg(unix)]
            Page::Warm(page) => page.leads(&questions).await.unwrap_or_default(),
        };
        without_secrets(leads, &self.secrets)
    }
}

impl Browser {
    /// The warm browser if a matching one is running, and otherwise a new one.
    pub async fn local() -> Result<Self> {
        let programs = Programs::find()?;
        #[cfg(unix)]
        if let Some(client) = warm::Client::find(&programs).await {
            tracing::debug!("using the warm browser");
            return Ok(Self(Kind::Warm(client)));
        }
        Self::cold(&programs).await
    }

    /// A new browser: through a chromedriver of its own if there is one that can drive it, and else over its pipe.
    pub async fn cold(programs: &Programs) -> Result<Self> {
        tracing::debug!("starting {}", programs.browser.display());
        // Very rarely Chromium dies as it starts. No page has been contacted by then, so a second try is harmless.
        let began = std::time::Instant::now();
        let first_try = Self::start(programs, find_driver()?.as_deref()).await;
        match (first_try, chosen_driver()?) {
            (Err(problem), driver) if driver.is_none() || began.elapsed().as_secs() < 10 => {
                tracing::debug!("{}", problem.message);
                Self::start(programs, driver.as_deref()).await
            }
            (started, _) => started,
        }
    }

    async fn start(programs: &Programs, driver: Option<&Path>) -> Result<Self> {
        match driver {
            Some(driver) => Self::driven(Driven::local(programs, driver).await?).await,
            #[cfg(unix)]
            None => Ok(Self(Kind::Piped(crate::pipe::start(programs).await?.into()))),
            #[cfg(not(unix))]
            None => Err(runtime_failure("starting a browser needs Unix; use WSL")),
        }
    }

    /// Whether a chromedriver or a Grid has started it.
    pub fn has_driver(&self) -> bool {
        matches!(self.0, Kind::Driven(_))
    }

    /// A new session on a Selenium Grid.
    pub async fn remote(grid: &Url) -> Result<Self> {
        tracing::debug!("asking the Grid at {} for a browser", grid.origin().ascii_serialization());
        Self::driven(Driven::remote(grid).await?).await
    }

    async fn driven(driven: Driven) -> Result<Self> {
        match Chromium::new(driven.connection.clone(), driven.platform.clone()).await {
            Ok(chromium) => {
                tracing::debug!("Chromium {} is ready", chromium.identity.version);
                Ok(Self(Kind::Driven((chromium, driven).into())))
            }
            Err(problem) => {
                driven.close().await;
                Err(problem)
            }
        }
    }

    /// Whether it can still take jobs.
    pub async fn is_alive(&self) -> bool {
        match &self.0 {
            Kind::Driven(driven) => driven.0.connection.is_alive(),
            #[cfg(unix)]
            Kind::Piped(piped) => piped.0.connection.is_alive(),
            #[cfg(unix)]
            Kind::Warm(_) => warm::status().await.is_some(),
        }
    }

    /// Measures the targets and pictures the viewport. With `whole_page`, also all the rest.
    pub async fn capture(&self, job: Job, whole_page: bool) -> Result<(Evidence, OpenPage)> {
        let secrets = job.secrets.clone();
        let (reached, page) = self.visit(job, if whole_page { Goal::WholePage } else { Goal::Targets }).await?;
        let Reached::Evidence(evidence) = reached else { return Err(other_answer()) };
        let node_ids = evidence.whole_page.as_ref().map(|whole| whole.node_ids.clone()).unwrap_or_default();
        Ok((*evidence, OpenPage { page, node_ids, secrets }))
    }

    /// Runs the job's steps, and gives the cookies and storage that result.
    pub async fn log_in(&self, job: Job) -> Result<Session> {
        match self.visit(job, Goal::Session).await? {
            (Reached::Session(session), _) => Ok(session),
            _ => Err(other_answer()),
        }
    }

    /// The targets and the links that a page offers to a new config.
    pub async fn survey(&self, job: Job) -> Result<Survey> {
        match self.visit(job, Goal::Survey).await? {
            (Reached::Survey(survey), _) => Ok(survey),
            _ => Err(other_answer()),
        }
    }

    /// The text of a document, such as a sitemap, fetched under the job's policy.
    pub async fn read_source(&self, job: Job) -> Result<String> {
        match self.visit(job, Goal::Source).await? {
            (Reached::Source(text), _) => Ok(text),
            _ => Err(other_answer()),
        }
    }

    async fn visit(&self, job: Job, goal: Goal) -> Result<(Reached, Page)> {
        let page = format!("{} at {}", plain_address(job.request.target_url.as_str()), job.request.viewport);
        tracing::debug!("visiting {page}");
        let reached = match &self.0 {
            Kind::Driven(driven) => driven.0.visit(job, goal).await.map(|(reached, tab)| (reached, Page::Driven(tab))),
            #[cfg(unix)]
            Kind::Piped(piped) => piped.0.visit(job, goal).await.map(|(reached, tab)| (reached, Page::Driven(tab))),
            #[cfg(unix)]
            Kind::Warm(client) => client.visit(job, goal).await.map(|(reached, page)| (reached, Page::Warm(page))),
        };
        tracing::debug!("{} {page}", if reached.is_ok() { "captured" } else { "gave up on" });
        reached
    }

    /// Gives a Grid its slot back. A warm browser stays.
    pub async fn close(self) {
        match self.0 {
            Kind::Driven(driven) => driven.1.close().await,
            #[cfg(unix)]
            Kind::Piped(_) | Kind::Warm(_) => {}
        }
    }
}

fn other_answer() -> observer_engine::model::diagnostic::Diagnostic {
    runtime_failure("the warm browser answered another question; run `browser stop`")
}
