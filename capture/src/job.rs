//! What a browser is asked to do, and what it gives back.

use observer_engine::model::id::Digest;
use observer_engine::model::observation::{Measurement, NetworkPolicy, Request};
use observer_engine::model::project::SceneConfig;
use serde::{Deserialize, Serialize};

use crate::inputs::Inputs;
use crate::{Mocks, Secrets, Session};

/// One visit to one page.
#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    /// The address, the targets and the time limits.
    pub request: Request,
    /// How to set the tab up, and what to do to the page first.
    pub scene: SceneConfig,
    pub policy: NetworkPolicy,
    pub accept_insecure_certs: bool,
    pub secrets: Secrets,
    /// The cookies and storage to start with.
    pub session: Option<Session>,
    /// Style rules that hold some boxes at a size, from before the page's scripts run.
    pub held_boxes: Option<String>,
    /// Whether canvases get a code in place of each text, so that fonts play no part in what they show.
    pub is_fontless: bool,
    pub mocks: Mocks,
    /// The picture of the whole page that the capture will be compared with.
    pub known_picture: Option<Digest>,
    /// Whether to note all that the page loads.
    pub wants_inputs: bool,
    /// A number for the run that it is part of. Jobs of one run may follow each other in a tab, and share its cache.
    pub run: Option<u64>,
    pub retake: Retake,
}

/// What an earlier load of the page has shown to be needed. A first visit has the default.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Retake {
    /// A script never rests. So time passes only when it is told to, and these timers never fire.
    pub(crate) stopped_timers: Option<Vec<String>>,
    /// Scrolling undoes the steps, so the page is scrolled through before them.
    pub(crate) tours_first: bool,
}

impl Job {
    /// A visit outside a project: it has no steps, no secrets and no login.
    pub fn bare(request: Request, policy: NetworkPolicy) -> Self {
        let scene = SceneConfig::of_request(&request);
        Self {
            request,
            scene,
            policy,
            accept_insecure_certs: false,
            secrets: Secrets::default(),
            session: None,
            held_boxes: None,
            is_fontless: false,
            mocks: Mocks::default(),
            known_picture: None,
            wants_inputs: false,
            run: None,
            retake: Retake::default(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Goal {
    Targets,
    WholePage,
    Session,
    Survey,
    Source,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reached {
    Evidence(Box<Evidence>),
    Session(Session),
    Survey(Survey),
    Source(String),
}

/// A page at one moment.
#[derive(Serialize, Deserialize)]
pub struct Evidence {
    pub measurement: Measurement,
    /// The operating system that the browser runs on.
    pub platform: String,
    #[serde(with = "base64_text")]
    pub screenshot: Vec<u8>,
    pub whole_page: Option<WholePage>,
    /// All that it has loaded, if the job wants that and it can all be asked for again.
    pub inputs: Option<Inputs>,
}

/// What a 2.0.0 project keeps beyond the viewport and the targets.
#[derive(Serialize, Deserialize)]
pub struct WholePage {
    /// The element snapshot, as it is stored.
    pub snapshot: String,
    #[serde(with = "base64_text")]
    pub screenshot: Vec<u8>,
    /// Each part of the page that could not be captured, in words.
    pub unseen: Vec<String>,
    pub has_canvas_text: bool,
    /// The browser's own id of each element, by its index in the snapshot.
    pub(crate) node_ids: Vec<u64>,
}

/// What a new config can learn from a page.
#[derive(Serialize, Deserialize)]
pub struct Survey {
    /// Where it ended up, after any redirects.
    pub address: String,
    /// Its landmarks and large regions, each with a selector that is likely to last.
    pub targets: Vec<ProposedTarget>,
    /// The addresses of its links, with those of its navigation first.
    pub links: Vec<String>,
}

/// A target as the config would have it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProposedTarget {
    pub name: String,
    pub selector: String,
}

pub(crate) mod base64_text {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
