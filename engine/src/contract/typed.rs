//! Clauses as people type them, and which scenes each applies to.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::page_accounting::within;
use super::parse::NAMING;
use super::{
    BaselineContract, Category, ChangeClause, ChangeContract, Clause, ClauseId, Mode, Pair, Primitive, parse_clause,
};
use crate::bounded::{NonEmpty, listed, shell_word};
use crate::observation::{Observation, Status, TargetName};
use crate::project::{Glob, SceneName};

/// The flag that a clause was given with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    Request,
    Expect,
    Allow,
    Protect,
    Preserve,
}

display_as_json!(Purpose);

impl Purpose {
    /// A baseline clause preserves.
    pub(crate) fn of(clause: Clause) -> Self {
        match clause.category() {
            _ if clause.is_permission() => Self::Allow,
            Some(Category::Requested) => Self::Request,
            Some(Category::ExpectedDependent) => Self::Expect,
            Some(Category::Protected) => Self::Protect,
            Some(Category::Preserved) | None => Self::Preserve,
        }
    }

    pub(crate) fn category(self) -> (Category, Option<Mode>) {
        match self {
            Self::Request => (Category::Requested, None),
            Self::Expect => (Category::ExpectedDependent, Some(Mode::Required)),
            Self::Allow => (Category::ExpectedDependent, Some(Mode::Permitted)),
            Self::Protect => (Category::Protected, None),
            Self::Preserve => (Category::Preserved, None),
        }
    }

    pub(crate) fn demands(self) -> bool {
        matches!(self, Self::Request | Self::Expect)
    }

    pub(crate) fn guards(self) -> bool {
        matches!(self, Self::Protect | Self::Preserve)
    }
}

/// A clause in its text form, with the flag that it was given with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TypedClause {
    pub purpose: Purpose,
    pub text: String,
}

impl From<&ChangeClause> for TypedClause {
    fn from(clause: &ChangeClause) -> Self {
        Self { purpose: Purpose::of(Clause::Change(clause)), text: clause.primitive.to_string() }
    }
}

impl TypedClause {
    pub(crate) fn only_in(&self, scene: &Glob) -> Self {
        Self { purpose: self.purpose, text: format!("{} in {scene}", self.text) }
    }
}

/// As its flag.
impl fmt::Display for TypedClause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--{} {}", self.purpose, shell_word(&self.text))
    }
}

/// A clause as it applies to one scene.
pub type Term = (Purpose, Primitive);
/// The clauses of each scene.
pub type Scope = BTreeMap<SceneName, Vec<Term>>;

/// Gives each scene its clauses, by what its baseline shows. A clause that applies nowhere is refused.
pub fn scope(clauses: &[TypedClause], baselines: &[(SceneName, Observation)]) -> Result<Scope, String> {
    scope_beside(clauses, baselines, &[])
}

/// [`scope`], where a design is a request in each of `designed`.
pub(crate) fn scope_beside(
    clauses: &[TypedClause],
    baselines: &[(SceneName, Observation)],
    designed: &[SceneName],
) -> Result<Scope, String> {
    let mut targets: Vec<&TargetName> = Vec::new();
    for name in baselines.iter().flat_map(|(_, baseline)| baseline.request_config.targets.names()) {
        targets.extend(Some(name).filter(|name| !targets.contains(name)));
    }
    let mut scope: Scope = baselines.iter().map(|(scene, _)| (scene.clone(), Vec::new())).collect();
    // Permissions go where the requests are, so those come first.
    let (demands, others): (Vec<_>, Vec<_>) = clauses.iter().partition(|clause| clause.purpose.demands());
    for clause in demands.iter().chain(&others) {
        let (primitive, glob) = parse_clause(&clause.text, &targets).map_err(|error| format!("{clause}: {error}"))?;
        if clause.purpose.guards()
            && primitive.describes_change()
            && !matches!(primitive, Primitive::PropertyBecomes { .. } | Primitive::StyleBecomes { .. })
        {
            return Err(format!(
                "{clause} describes a change; use `--request` or `--allow` for it, or protect with `unchanged`"
            ));
        }
        let mut placed = false;
        for (scene, baseline) in baselines {
            let Some(terms) = scope.get_mut(scene) else { continue };
            let in_reach = clause.purpose != Purpose::Allow
                || (demands.is_empty() && designed.is_empty())
                || designed.contains(scene)
                || terms.iter().any(|(purpose, _)| purpose.demands());
            let named = glob.as_ref().map(|glob| glob.matches(scene));
            for primitive in apply(clause.purpose, &primitive, baseline, named.is_some())
                .into_iter()
                .filter(|_| named.unwrap_or(in_reach))
            {
                let term = (clause.purpose, primitive);
                terms.extend(Some(term).filter(|term| !terms.contains(term)));
                placed = true;
            }
        }
        if !placed {
            let scenes = listed(baselines.iter().map(|(scene, _)| scene));
            let wanted = if matches!(primitive, Primitive::TargetPresence { change, .. } if change.arrives()) {
                "absent or hidden"
            } else {
                "visible"
            };
            let why = if glob.is_some() {
                "the pattern matches and that has its target".into()
            } else {
                format!("has its target {wanted} in the baseline")
            };
            let advice = if glob.is_none() && wanted == "visible" {
                format!(". `--target` is for an element that the change adds; {NAMING}")
            } else {
                String::new()
            };
            return Err(format!("{clause} applies nowhere: none of {scenes} is a scene that {why}{advice}"));
        }
    }
    Ok(scope)
}

/// What a clause says in one scene, if anything.
fn apply(purpose: Purpose, primitive: &Primitive, baseline: &Observation, named: bool) -> Vec<Primitive> {
    let targets = primitive.targets();
    if targets.iter().any(|name| baseline.request_config.targets.get(name).is_none()) {
        return Vec::new();
    }
    let unseen: Vec<_> = targets
        .into_iter()
        .filter(|name| baseline.status(name) != Status::Matched || baseline.is_hidden(name))
        .collect();
    let applies = match primitive {
        // What is hidden or absent must stay so.
        _ if purpose.guards() && !unseen.is_empty() => {
            return unseen.into_iter().map(|name| Primitive::TargetUnchanged { target: name.clone() }).collect();
        }
        _ if named || purpose.guards() => true,
        Primitive::TargetPresence { .. } | Primitive::TargetChanges { .. } if purpose == Purpose::Allow => true,
        Primitive::TargetPresence { change, .. } if change.arrives() => !unseen.is_empty(),
        Primitive::TargetChanges { aspect: super::Aspect::Overlay, .. } => true,
        _ => unseen.is_empty(),
    };
    applies.then(|| primitive.clone()).into_iter().collect()
}

/// Typed clauses that give each of these scenes exactly its terms, naming scenes only if they must.
pub fn shortest_wording(wanted: &Scope, baselines: &[(SceneName, Observation)]) -> Vec<TypedClause> {
    let mut terms: Vec<&Term> = Vec::new();
    for term in wanted.values().flatten() {
        terms.extend(Some(term).filter(|term| !terms.contains(term)));
    }
    terms.sort_by_key(|(purpose, _)| *purpose as u8);
    let named = |term: &&Term| {
        let scenes: Vec<_> =
            wanted.iter().filter(|(_, terms)| terms.contains(term)).map(|(scene, _)| scene.as_str()).collect();
        TypedClause {
            purpose: term.0,
            text: format!(
                "{} in {}",
                term.1,
                if let [only] = scenes[..] { only.into() } else { format!("{{{}}}", scenes.join(",")) }
            ),
        }
    };
    let plain: Vec<_> = terms
        .iter()
        .map(|(purpose, primitive)| TypedClause { purpose: *purpose, text: primitive.to_string() })
        .collect();
    let same =
        |got: &[Term], wanted: &[Term]| got.len() == wanted.len() && got.iter().all(|term| wanted.contains(term));
    let exact = scope(&plain, baselines)
        .is_ok_and(|got| wanted.iter().all(|(scene, terms)| got.get(scene).is_some_and(|got| same(got, terms))));
    if exact { plain } else { terms.iter().map(named).collect() }
}

/// The contract of a scene's terms. A demand that a target go supersedes what the baseline says of it and all inside.
pub fn change_contract(baseline: &BaselineContract, terms: &[Term], pair: Pair) -> ChangeContract {
    let clause = |(purpose, primitive): &Term| {
        let contradicted = baseline.clauses.iter().filter(|clause| {
            purpose.demands()
                && (primitive.takes_away(&clause.primitive, |inner, outer| within(inner, outer, pair))
                    || primitive.contradicts(&clause.primitive))
        });
        let superseded: Vec<_> = contradicted.map(|clause| NonEmpty::composed(clause.clause_id.as_str())).collect();
        let (category, expected_dependent_mode) = purpose.category();
        ChangeClause {
            clause_id: ClauseId::describing(primitive).prefixed(purpose),
            category,
            expected_dependent_mode,
            primitive: primitive.clone(),
            supporting_evidence: Vec::new(),
            supersedes_baseline_clause_ids: (!superseded.is_empty()).then_some(superseded),
        }
    };
    ChangeContract::new(baseline, terms.iter().map(clause).collect())
}
