//! The rule that gives an element a style, and the custom properties that the rule takes its value from.

use observer_engine::model::bounded::shortened;
use observer_engine::model::css::share_a_longhand;
use serde::Deserialize;
use serde_json::{Value, json};

use super::maps::{Position, SourceMaps};
use super::{Lead, Sought};
use crate::tab::Tab;

/// Custom properties may refer to each other in a circle.
const MOST_VARIABLES: usize = 24;

/// The reply to `CSS.getMatchedStylesForNode`, and each of its ancestors.
#[derive(Deserialize)]
struct Matched {
    /// From the weakest to the strongest.
    #[serde(rename = "matchedCSSRules", default)]
    rules: Vec<RuleMatch>,
    #[serde(rename = "inlineStyle")]
    inline: Option<Style>,
    #[serde(default)]
    inherited: Vec<Matched>,
}

#[derive(Deserialize)]
struct RuleMatch {
    rule: Rule,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Rule {
    style_sheet_id: Option<String>,
    selector_list: SelectorList,
    style: Style,
}

#[derive(Deserialize)]
struct SelectorList {
    text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Style {
    css_properties: Vec<Declaration>,
}

#[derive(Deserialize)]
struct Declaration {
    name: String,
    value: String,
    #[serde(default)]
    important: bool,
    #[serde(default)]
    disabled: bool,
    /// Only what someone wrote has one, and not the longhands that follow from it.
    range: Option<Range>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Range {
    start_line: u32,
    start_column: u32,
}

/// A `style` attribute has no rule.
type Written<'a> = (Option<&'a Rule>, &'a Declaration);

impl Matched {
    /// The declaration that wins on the element or, if it has none, on its nearest ancestor.
    fn winner(&self, is_about: impl Fn(&str) -> bool) -> Option<Written<'_>> {
        std::iter::once(self).chain(&self.inherited).find_map(|element| {
            let of_rules = element.rules.iter().map(|matched| (Some(&matched.rule), &matched.rule.style));
            let styles = of_rules.chain(element.inline.iter().map(|style| (None, style)));
            let all = styles.flat_map(|(rule, style)| style.css_properties.iter().map(move |it| (rule, it)));
            let written = all.filter(|(_, it)| it.range.is_some() && !it.disabled && is_about(&it.name));
            written.max_by_key(|(_, declaration)| declaration.important)
        })
    }

    /// The custom properties that a value comes from in the end.
    fn tokens<'a>(&'a self, value: &'a str) -> Vec<Written<'a>> {
        let mut names = self.variables_in(value);
        let mut tokens = Vec::new();
        for at in 0..MOST_VARIABLES {
            let Some(&name) = names.get(at) else { break };
            let Some((rule, declaration)) = self.winner(|other| other == name) else { continue };
            let inner = self.variables_in(&declaration.value);
            if inner.is_empty() {
                tokens.push((rule, declaration));
            }
            names.extend(inner);
        }
        tokens
    }

    /// The custom properties that a value uses. In `var(--a, var(--b))`, the second counts only if the first is not set.
    fn variables_in<'a>(&self, value: &'a str) -> Vec<&'a str> {
        let mut names = Vec::new();
        let mut is_unused_fallback = false;
        for rest in value.split("var(").skip(1) {
            let name = rest.split([',', ')']).next().unwrap_or_default().trim();
            if !is_unused_fallback {
                names.push(name);
            }
            let has_fallback = rest.trim_end().ends_with(',') && !rest.contains(')');
            is_unused_fallback = has_fallback && (is_unused_fallback || self.winner(|other| other == name).is_some());
        }
        names
    }
}

pub(super) async fn rule_leads(tab: &Tab, node: u64, property: &str, maps: &mut SourceMaps<'_>) -> Option<Vec<Lead>> {
    let pushed: Value =
        tab.call("DOM.pushNodesByBackendIdsToFrontend", json!({ "backendNodeIds": [node] })).await.ok()?;
    let matched: Matched =
        tab.call("CSS.getMatchedStylesForNode", json!({ "nodeId": pushed["nodeIds"][0] })).await.ok()?;
    let (rule, declaration) = matched.winner(|name| share_a_longhand(name, property))?;

    // A rule that only hands a token on is rarely what was edited, and one that works something out often is.
    let mut written = matched.tokens(&declaration.value);
    let place = if declaration.value.contains("calc(") { 0 } else { written.len() };
    written.insert(place, (rule, declaration));
    let mut leads = Vec::new();
    for (rule, declaration) in written {
        if let Some(rule) = rule {
            leads.extend(lead_of(tab, rule, declaration, maps).await);
        }
    }
    Some(leads)
}

async fn lead_of(tab: &Tab, rule: &Rule, declaration: &Declaration, maps: &mut SourceMaps<'_>) -> Option<Lead> {
    let sheet = tab.activity.borrow().sheets.get(rule.style_sheet_id.as_ref()?)?.clone();
    let text = |key: &str| sheet[key].as_str().unwrap_or_default();
    let range = declaration.range.as_ref()?;
    let position = Position { line: range.start_line, column: range.start_column };

    let mapped = match text("sourceMapURL") {
        "" => None,
        map => maps.original(text("sourceURL"), map, position).await,
    };
    let (address, line) = match (mapped, text("sourceURL")) {
        (Some((source, line)), _) => (source, Some(line)),
        (None, "") => (file_of_injected(tab, &sheet["ownerNode"]).await?, None),
        (None, served) => {
            let first_line = sheet["startLine"].as_u64().unwrap_or(0) as usize;
            (served.into(), Some(first_line + range.start_line as usize + 1))
        }
    };
    let selector = rule.selector_list.text.clone();
    Some(Lead {
        address,
        line,
        name: Some(format!("{} {{ {} }}", shortened(&selector, 40), declaration.name)),
        sought: Sought::Declaration { selector, property: declaration.name.clone(), value: declaration.value.clone() },
    })
}

/// Vite says on each `<style>` that it adds which file it has made it from.
async fn file_of_injected(tab: &Tab, owner: &Value) -> Option<String> {
    let described: Value = tab.call("DOM.describeNode", json!({ "backendNodeId": owner })).await.ok()?;
    let attributes = described["node"]["attributes"].as_array()?;
    let named = attributes.chunks_exact(2).find(|pair| pair[0] == "data-vite-dev-id")?;
    named[1].as_str().map(String::from)
}
