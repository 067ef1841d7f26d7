//! Whether two observations show the same page under the same conditions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::{Position, Url};

use crate::model::observation::{ExplicitState, Observation, Request, Viewport};
use crate::model::sides::Sides;
use crate::model::target::TargetName;

/// Whether the two sides may have been served from different origins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origins {
    MustMatch,
    /// A project's scene is the same scene on another port or host.
    MayDiffer,
}

/// Whether two observations show the same page under the same conditions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ComparabilityState {
    Comparable,
    ComparableWithWarnings,
    Incomparable,
}

display_as_json!(ComparabilityState);

/// Whether two observations can be compared, with every reason for doubt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Comparability {
    pub state: ComparabilityState,
    pub reasons: Vec<Reason>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Weight {
    Blocking,
    Warning,
    Unassessed,
}

/// One condition that differs between two observations, or that could not be assessed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reason {
    pub code: String,
    pub severity: Weight,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference_value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidate_value: Option<String>,
}

/// What happened to a target between two requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ConfigurationChangeKind {
    Added,
    Removed,
    LocatorChanged,
}

/// A target that the two requests do not have in the same way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ConfigurationChange {
    pub kind: ConfigurationChangeKind,
    pub target: TargetName,
}

const ORIGIN_MISMATCH: &str = "origin-mismatch";

impl Reason {
    fn new(code: &str, severity: Weight, message: String) -> Self {
        Self { code: code.into(), severity, message, reference_value: None, candidate_value: None }
    }

    fn unless_equal<T: PartialEq + std::fmt::Display>(
        code: &str,
        severity: Weight,
        what: &str,
        Sides { before, after }: Sides<T>,
    ) -> Option<Self> {
        (before != after).then(|| Self::new(code, severity, format!("{what} was {before} and is {after}")))
    }

    fn of_state(sides: Sides<Option<&ExplicitState>>) -> [Option<Self>; 3] {
        let of = |name, value: fn(&ExplicitState) -> Option<String>| {
            Self::of_dimension(name, sides.map(|side| side.and_then(value)))
        };
        [
            of("theme", |state| state.theme.as_ref().map(ToString::to_string)),
            of("authenticated-state", |state| state.authenticated_state.as_ref().map(ToString::to_string)),
            of("application-state", |state| state.application_state.as_ref().map(ToString::to_string)),
        ]
    }

    /// A declared dimension of state blocks when it differs, and is unassessed unless both sides declare it.
    fn of_dimension(name: &str, values: Sides<Option<String>>) -> Option<Self> {
        let what = format!("the {}", name.replace('-', " "));
        let Some(values) = values.both() else {
            return Some(Self::new(
                &format!("{name}-unassessed"),
                Weight::Unassessed,
                format!("{what} is not declared on both sides"),
            ));
        };
        let reason = Self::unless_equal(&format!("{name}-mismatch"), Weight::Blocking, &what, values.as_ref())?;
        Some(Self { reference_value: Some(values.before), candidate_value: Some(values.after), ..reason })
    }
}

impl Comparability {
    pub(super) fn of(sides: Sides<&Observation>, changes: &[ConfigurationChange], origins: Origins) -> Self {
        use Weight::{Blocking, Warning};
        let requests = sides.map(|side| &side.request_config);
        let browsers = sides.map(|side| side.browser.value()).both();
        let when =
            |found: bool, code, severity, message: &str| found.then(|| Reason::new(code, severity, message.into()));
        let relocated = |change: &ConfigurationChange| change.kind == ConfigurationChangeKind::LocatorChanged;
        let reasons = [
            page_mismatch(sides, origins),
            Reason::unless_equal(
                "viewport-mismatch",
                Blocking,
                "the viewport",
                requests.map(|request| request.viewport),
            ),
            when(
                requests.before.scroll_scenario != requests.after.scroll_scenario,
                "scroll-scenario-mismatch",
                Blocking,
                "the scroll scenarios differ",
            ),
            browsers.and_then(|both| {
                Reason::unless_equal("browser-engine-mismatch", Blocking, "the browser", both.map(|b| &b.engine))
            }),
            Reason::unless_equal(
                "producer-version-mismatch",
                Warning,
                "the producer",
                sides.map(|side| &side.producer.version),
            ),
            browsers.and_then(|both| {
                Reason::unless_equal(
                    "browser-version-mismatch",
                    Warning,
                    "the browser version",
                    both.map(|b| &b.version),
                )
            }),
            when(!changes.iter().all(relocated), "target-set-mismatch", Warning, "targets were added or removed"),
            when(changes.iter().any(relocated), "target-locator-mismatch", Warning, "a target's locators changed"),
        ];
        let declared = Reason::of_state(requests.map(|request| request.explicit_state.as_ref()));
        Self::new(reasons.into_iter().chain(declared).flatten().collect())
    }

    /// What a design declares against what a capture declares.
    pub(crate) fn of_declared(viewport: Option<Viewport>, state: &ExplicitState, request: &Request) -> Self {
        let sizes = Sides::new(viewport, Some(request.viewport)).map(|size| size.map(|size| size.to_string()));
        let declared = Reason::of_state(Sides::new(Some(state), request.explicit_state.as_ref()));
        Self::new([Reason::of_dimension("viewport", sizes)].into_iter().chain(declared).flatten().collect())
    }

    fn new(reasons: Vec<Reason>) -> Self {
        let any = |severity| reasons.iter().any(|reason| reason.severity == severity);
        let state = match (any(Weight::Blocking), any(Weight::Warning)) {
            (true, _) => ComparabilityState::Incomparable,
            (_, true) => ComparabilityState::ComparableWithWarnings,
            _ => ComparabilityState::Comparable,
        };
        Self { state, reasons }
    }

    /// Whether any reason blocks the comparison. Warnings do not.
    pub fn is_incomparable(&self) -> bool {
        self.state == ComparabilityState::Incomparable
    }

    /// The blocking reasons, as one sentence.
    pub(crate) fn obstacles(&self) -> String {
        let blocking = self.reasons.iter().filter(|reason| reason.severity == Weight::Blocking);
        blocking.map(|reason| reason.message.as_str()).collect::<Vec<_>>().join("; ")
    }

    /// The warning that the sides were served from different origins.
    pub(crate) fn other_origin(&self) -> Option<&Reason> {
        self.reasons.iter().find(|reason| reason.code == ORIGIN_MISMATCH)
    }
}

fn page_mismatch(sides: Sides<&Observation>, origins: Origins) -> Option<Reason> {
    // The origin that a side asked for, when that is to be left out of the comparison.
    let own_origin = |side: &Observation| match origins {
        Origins::MayDiffer => Url::parse(side.request_config.target_url.as_str()).ok().map(|url| url.origin()),
        Origins::MustMatch => None,
    };
    let asked = sides.map(|side| {
        let typed = side.request_config.target_url.as_str();
        match Url::parse(typed) {
            Ok(url) if origins == Origins::MayDiffer => url[Position::BeforePath..].to_owned(),
            _ => typed.to_owned(),
        }
    });
    let reached = sides.map(|side| {
        let address = side.page_evidence.final_url.value()?;
        Some(match Url::parse(address) {
            Ok(url) if own_origin(side) == Some(url.origin()) => url.path().to_owned(),
            Ok(url) => url[..Position::AfterPath].to_owned(),
            Err(_) => address.clone(),
        })
    });
    Reason::unless_equal("page-url-mismatch", Weight::Blocking, "the requested page", asked)
        .or_else(|| {
            Reason::unless_equal("page-url-mismatch", Weight::Blocking, "the page that was reached", reached.both()?)
        })
        .or_else(|| {
            let served = sides.map(own_origin).both()?.map(|origin| origin.ascii_serialization());
            Reason::unless_equal(ORIGIN_MISMATCH, Weight::Warning, "the origin", served)
        })
}

pub(super) fn configuration_changes(before: &Observation, after: &Observation) -> Vec<ConfigurationChange> {
    let old = &before.request_config.targets;
    let new = &after.request_config.targets;
    let kept = old.iter().filter_map(|target| match new.get(&target.name) {
        None => Some((ConfigurationChangeKind::Removed, &target.name)),
        Some(other) => {
            (other.locators != target.locators).then_some((ConfigurationChangeKind::LocatorChanged, &target.name))
        }
    });
    let added = new.names().filter(|name| old.get(name).is_none()).map(|name| (ConfigurationChangeKind::Added, name));
    kept.chain(added).map(|(kind, name)| ConfigurationChange { kind, target: name.clone() }).collect()
}
