//! Which scenes each typed clause applies to.

use indexmap::IndexSet;

use super::BaselinePage;
use super::scene_terms::SceneTerms;
use crate::judge::diff::Tree;
use crate::judge::rules::rule_of;
use crate::model::blob::Blobs;
use crate::model::bounded::listed;
use crate::model::clause::{HOW_TO_NAME_AN_ELEMENT, Primitive, Purpose, Scope, Term, TypedClause, parse_clause};
use crate::model::name::{Glob, SceneName};
use crate::model::target::TargetName;

/// What a change asks for other than by clauses. Each of these counts as a request.
#[derive(Clone, Copy, Default)]
pub(crate) struct OtherRequests<'a> {
    /// The scenes that must come to match a design.
    pub designed: &'a [SceneName],
    /// The scenes of new pages, which have no baseline.
    pub new_scenes: &'a [SceneName],
}

struct Parsed<'a> {
    typed: &'a TypedClause,
    primitive: Primitive,
    /// The scenes that it names with `in`.
    pattern: Option<Glob>,
    is_placed: bool,
}

/// Gives each scene its clauses, by what its baseline shows. A clause that applies nowhere is refused.
pub fn scope(clauses: &[TypedClause], baselines: &[BaselinePage], blobs: &dyn Blobs) -> Result<Scope, String> {
    scope_beside(clauses, baselines, OtherRequests::default(), blobs)
}

/// [`scope`], for a change that also asks for other things.
pub(crate) fn scope_beside(
    clauses: &[TypedClause],
    baselines: &[BaselinePage],
    others: OtherRequests,
    blobs: &dyn Blobs,
) -> Result<Scope, String> {
    let mut clauses = parsed(clauses, baselines)?;
    let nothing_is_requested = others.designed.is_empty()
        && others.new_scenes.is_empty()
        && !clauses.iter().any(|clause| clause.typed.purpose.demands());

    let mut scope = Scope::new();
    for baseline in baselines {
        let snapshot = baseline.snapshot_for(clauses.iter().map(|clause| &clause.primitive), blobs)?;
        let tree = snapshot.as_ref().map(Tree::new);
        let mut scene = SceneTerms::new(&baseline.observation, tree.as_ref());
        for clause in &mut clauses {
            let purpose = clause.typed.purpose;
            let has_request = others.designed.contains(&baseline.scene) || scene.has_request();
            let reaches_scene = match &clause.pattern {
                Some(pattern) => pattern.matches(&baseline.scene),
                None => purpose != Purpose::Allow || nothing_is_requested || has_request,
            };
            if reaches_scene {
                clause.is_placed |= scene.offer(purpose, &clause.primitive, clause.pattern.is_some());
            }
        }
        scope.insert(baseline.scene.clone(), scene.terms);
    }

    for Parsed { typed, primitive, pattern, is_placed } in clauses {
        // A new page gets the clauses that name it, and those that no other page has a use for.
        let is_for = |scene: &&SceneName| pattern.as_ref().map_or(!is_placed, |pattern| pattern.matches(scene));
        let new_scenes: Vec<_> = others.new_scenes.iter().filter(is_for).collect();
        if !is_placed && new_scenes.is_empty() {
            let scenes = listed(baselines.iter().map(|baseline| &baseline.scene));
            let wanted = wanted_scene(&primitive, pattern.is_some());
            return Err(format!("{typed} applies nowhere: none of {scenes} is a scene that {wanted}"));
        }
        for scene in new_scenes {
            scope.entry(scene.clone()).or_default().push((typed.purpose, primitive.clone()));
        }
    }
    Ok(scope)
}

/// In the order in which they must be placed: a clause may be about what another brings, and a permission needs a request.
fn parsed<'a>(clauses: &'a [TypedClause], baselines: &[BaselinePage]) -> Result<Vec<Parsed<'a>>, String> {
    let names = baselines.iter().flat_map(|baseline| baseline.observation.request_config.targets.names());
    let targets = Vec::from_iter(IndexSet::<&TargetName>::from_iter(names));
    let mut all = Vec::new();
    for typed in clauses {
        let (primitive, pattern) = parse_clause(&typed.text, &targets).map_err(|error| format!("{typed}: {error}"))?;
        if typed.purpose.guards() && !rule_of(&primitive, None).rule().can_guard() {
            return Err(format!(
                "{typed} describes a change; use `--request` or `--allow` for it, or protect with `unchanged`"
            ));
        }
        all.push(Parsed { typed, primitive, pattern, is_placed: false });
    }
    all.sort_by_key(|clause| (!clause.typed.purpose.demands(), clause.primitive.arrival().is_none()));
    Ok(all)
}

/// The kind of scene that a clause would apply in.
fn wanted_scene(primitive: &Primitive, has_pattern: bool) -> String {
    let has_selector = primitive.selections().iter().any(|selection| selection.target().is_none());
    match primitive {
        Primitive::ColorReplaced { from, .. } => format!("shows {from} there in its baseline"),
        Primitive::TextReplaced { from: text, .. } | Primitive::TargetLoses { text, .. } => {
            format!("shows '{text}' there in its baseline")
        }
        _ if has_pattern => "the pattern matches and that has its subject".into(),
        _ if primitive.arrival().is_some() && has_selector => {
            "lacks a match of its selector in the baseline; for one more of a kind, use `gains`".into()
        }
        _ if primitive.arrival().is_some() => "has its target absent or hidden in the baseline".into(),
        _ if has_selector => "has a visible match of its selector in the baseline".into(),
        _ => format!("has its target visible in the baseline; {HOW_TO_NAME_AN_ELEMENT}"),
    }
}

/// Typed clauses that give each of these scenes exactly its terms, naming scenes only where they must.
pub fn shortest_wording(wanted: &Scope, baselines: &[BaselinePage], blobs: &dyn Blobs) -> Vec<TypedClause> {
    let mut terms: Vec<&Term> = Vec::new();
    for term in wanted.values().flatten() {
        if !terms.contains(&term) {
            terms.push(term);
        }
    }
    terms.sort_by_key(|(purpose, _)| *purpose as u8);

    let with_scenes = |term: &Term| {
        let scenes = wanted.iter().filter(|(_, terms)| terms.contains(term)).map(|(scene, _)| scene.as_str());
        let pattern = match scenes.collect::<Vec<_>>().as_slice() {
            [only] => only.to_string(),
            several => format!("{{{}}}", several.join(",")),
        };
        let TypedClause { purpose, text } = term.into();
        TypedClause { purpose, text: format!("{text} in {pattern}") }
    };
    let without_scenes: Vec<_> = terms.iter().copied().map(TypedClause::from).collect();
    let got = scope(&without_scenes, baselines, blobs).unwrap_or_default();
    let goes_where_it_should = |term: &Term| {
        wanted
            .iter()
            .all(|(scene, wanted)| got.get(scene).is_some_and(|got| got.contains(term) == wanted.contains(term)))
    };
    // A permission follows the requests, so it can do without its scenes only if they all can.
    let requests_do = terms.iter().all(|term| term.0 == Purpose::Allow || goes_where_it_should(term));
    let needs_no_scenes = |term: &Term| goes_where_it_should(term) && (requests_do || term.0 != Purpose::Allow);
    terms.iter().map(|&term| if needs_no_scenes(term) { term.into() } else { with_scenes(term) }).collect()
}
