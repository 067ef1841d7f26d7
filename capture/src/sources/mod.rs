//! Asking a page that has just been captured where its styles and its elements come from.

mod components;
mod lead;
mod maps;
mod rules;

use std::time::Duration;

use observer_engine::model::source::SourceQuery;
use serde_json::json;
use tokio::time::timeout;

use self::components::component_leads;
pub use self::lead::{Lead, Sought};
use self::maps::SourceMaps;
use self::rules::rule_leads;
use crate::Secrets;
use crate::tab::Tab;

/// A location is a convenience, and must not hold a check up.
const LIMIT: Duration = Duration::from_secs(5);

/// A query, with the browser's own id of its element.
pub(crate) type Question = (u64, SourceQuery);

/// `node_ids` has the browser's id of each node of the snapshot.
pub(crate) fn questions(queries: &[SourceQuery], node_ids: &[u64]) -> Vec<Question> {
    queries.iter().map(|query| (node_ids.get(query.node).copied().unwrap_or(0), query.clone())).collect()
}

pub(crate) fn without_secrets(mut leads: Vec<Vec<Lead>>, secrets: &Secrets) -> Vec<Vec<Lead>> {
    for lead in leads.iter_mut().flatten() {
        std::iter::once(&mut lead.address).chain(&mut lead.name).for_each(|text| secrets.redact(text));
    }
    leads
}

/// For each question, its leads from the likeliest on. What cannot be found out in time has none.
pub(crate) async fn find_leads(tab: &Tab, questions: &[Question]) -> Vec<Vec<Lead>> {
    let mut answers = Vec::new();
    let asking = async {
        let start = [("DOM.getDocument", json!({ "depth": 0 })), ("CSS.enable", json!({}))];
        if questions.iter().any(|(_, query)| query.property.is_some()) {
            tab.call_all(start).await.ok()?;
        }
        let mut maps = SourceMaps::new(tab);
        for (node, query) in questions {
            answers.push(leads_of(tab, *node, query, &mut maps).await);
        }
        Some(())
    };
    let _ = timeout(LIMIT, asking).await; // The answers so far are kept.
    answers.resize(questions.len(), Vec::new());
    answers
}

async fn leads_of(tab: &Tab, node: u64, query: &SourceQuery, maps: &mut SourceMaps<'_>) -> Vec<Lead> {
    let of_rules = match &query.property {
        Some(property) => rule_leads(tab, node, property, maps).await.unwrap_or_default(),
        None => Vec::new(),
    };
    let mut of_markup = component_leads(tab, node, maps).await.unwrap_or_default();
    if let Some((_, address)) = &tab.activity.borrow().status {
        of_markup.push(Lead { address: address.clone(), line: None, name: None, sought: Sought::Document });
    }
    if query.has_new_classes { [of_markup, of_rules].concat() } else { [of_rules, of_markup].concat() }
}
