//! Which scenes each typed clause applies to.

use indexmap::IndexSet;

use crate::judge::rules::rule_of;
use crate::model::bounded::listed;
use crate::model::clause::{HOW_TO_NAME_A_TARGET, Primitive, Purpose, Scope, Term, TypedClause, parse_clause};
use crate::model::name::SceneName;
use crate::model::observation::{Observation, Status};
use crate::model::target::TargetName;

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
    let names = baselines.iter().flat_map(|(_, baseline)| baseline.request_config.targets.names());
    let targets = Vec::from_iter(IndexSet::<&TargetName>::from_iter(names));
    let mut scope: Scope = baselines.iter().map(|(scene, _)| (scene.clone(), Vec::new())).collect();
    // A permission applies only in the scenes that have a request, so the requests are placed first.
    let (demands, others): (Vec<_>, Vec<_>) = clauses.iter().partition(|clause| clause.purpose.demands());
    let nothing_is_requested = demands.is_empty() && designed.is_empty();

    for clause in demands.iter().chain(&others) {
        let purpose = clause.purpose;
        let (primitive, pattern) =
            parse_clause(&clause.text, &targets).map_err(|error| format!("{clause}: {error}"))?;
        if purpose.guards() && !rule_of(&primitive).rule().can_guard() {
            return Err(format!(
                "{clause} describes a change; use `--request` or `--allow` for it, or protect with `unchanged`"
            ));
        }
        let mut is_placed = false;
        for (scene, baseline) in baselines {
            let terms = scope.entry(scene.clone()).or_default();
            let has_request = designed.contains(scene) || terms.iter().any(|(purpose, _)| purpose.demands());
            let reaches_scene = match &pattern {
                Some(pattern) => pattern.matches(scene),
                None => purpose != Purpose::Allow || nothing_is_requested || has_request,
            };
            if !reaches_scene {
                continue;
            }
            for primitive in in_scene(purpose, &primitive, baseline, pattern.is_some()) {
                let term = (purpose, primitive);
                if !terms.contains(&term) {
                    terms.push(term);
                }
                is_placed = true;
            }
        }
        if !is_placed {
            let scenes = listed(baselines.iter().map(|(scene, _)| scene));
            let wanted = wanted_scene(&primitive, pattern.is_some());
            return Err(format!("{clause} applies nowhere: none of {scenes} is a scene that {wanted}"));
        }
    }
    Ok(scope)
}

/// What a clause says in one scene, if anything. `names_scene` is whether it names that scene with `in`.
fn in_scene(purpose: Purpose, primitive: &Primitive, baseline: &Observation, names_scene: bool) -> Vec<Primitive> {
    let mut unseen = primitive.targets();
    if unseen.iter().any(|name| baseline.request_config.targets.get(name).is_none()) {
        return Vec::new();
    }
    unseen.retain(|name| baseline.status(name) != Status::Matched || baseline.is_hidden(name));
    if purpose.guards() && !unseen.is_empty() {
        // What is hidden or absent must stay so.
        return unseen.into_iter().map(|name| Primitive::TargetUnchanged { target: name.clone() }).collect();
    }
    if names_scene || purpose.guards() || rule_of(primitive).rule().applies(purpose, unseen.is_empty()) {
        vec![primitive.clone()]
    } else {
        Vec::new()
    }
}

/// The kind of scene that a clause would apply in.
fn wanted_scene(primitive: &Primitive, has_pattern: bool) -> String {
    if has_pattern {
        "the pattern matches and that has its target".into()
    } else if matches!(primitive, Primitive::TargetPresence { change, .. } if change.arrives()) {
        "has its target absent or hidden in the baseline".into()
    } else {
        format!(
            "has its target visible in the baseline. `--target` is for an element that the change adds; \
             {HOW_TO_NAME_A_TARGET}"
        )
    }
}

/// Typed clauses that give each of these scenes exactly its terms, naming scenes only if they must.
pub fn shortest_wording(wanted: &Scope, baselines: &[(SceneName, Observation)]) -> Vec<TypedClause> {
    let mut terms: Vec<&Term> = Vec::new();
    for term in wanted.values().flatten() {
        if !terms.contains(&term) {
            terms.push(term);
        }
    }
    terms.sort_by_key(|(purpose, _)| *purpose as u8);

    let plain = |(purpose, primitive): &Term| TypedClause { purpose: *purpose, text: primitive.to_string() };
    let without_scenes: Vec<_> = terms.iter().copied().map(plain).collect();
    if scope(&without_scenes, baselines).is_ok_and(|got| gives_exactly(&got, wanted)) {
        return without_scenes;
    }
    let with_scenes = |term: &Term| {
        let scenes = wanted.iter().filter(|(_, terms)| terms.contains(term)).map(|(scene, _)| scene.as_str());
        let pattern = match scenes.collect::<Vec<_>>().as_slice() {
            [only] => only.to_string(),
            several => format!("{{{}}}", several.join(",")),
        };
        let TypedClause { purpose, text } = plain(term);
        TypedClause { purpose, text: format!("{text} in {pattern}") }
    };
    terms.into_iter().map(with_scenes).collect()
}

fn gives_exactly(got: &Scope, wanted: &Scope) -> bool {
    wanted.iter().all(|(scene, wanted)| {
        got.get(scene).is_some_and(|got| got.len() == wanted.len() && got.iter().all(|term| wanted.contains(term)))
    })
}
