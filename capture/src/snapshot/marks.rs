//! Which nodes are masked, and which are targets.

use std::collections::{HashMap, HashSet};

use observer_engine::model::target::TargetName;
use serde_json::{Value, json};

use crate::tab::Tab;
use crate::{Job, Result};

/// Nodes are named by the browser's own ids.
#[derive(Default)]
pub(super) struct Marks<'a> {
    pub masked: HashSet<u64>,
    pub targets: Vec<(u64, &'a TargetName)>,
}

/// A mask holds in every frame, and a target is in the main one.
pub(super) async fn read_marks<'a>(tab: &Tab, job: &'a Job) -> Result<Marks<'a>> {
    let main = tab.main_world()?;
    let mut marks = Marks::default();
    for world in tab.worlds().into_iter().filter(|world| *world == main || !job.scene.mask.is_empty()) {
        let depth = json!({ "serialization": "deep", "maxDepth": 2, "additionalParameters": { "maxNodeDepth": 0 } });
        let options = json!({ "serializationOptions": depth });
        let marked = match tab.evaluate(world, "markedElements", json!([job.scene.mask]), options).await {
            Err(_) if world != main => continue,
            outcome => outcome?,
        };
        let mut lists = node_lists(&marked["deepSerializedValue"]).into_iter();
        marks.masked.extend(lists.next().unwrap_or_default());
        let named = lists.zip(job.request.targets.names());
        marks.targets.extend(named.filter_map(|(list, name)| Some((*list.first()?, name))));
    }
    Ok(marks)
}

/// The ids in a list of lists of nodes. A node that occurs twice is spelt out only once.
fn node_lists(serialized: &Value) -> Vec<Vec<u64>> {
    let items = |list: &'_ Value| list["value"].as_array().cloned().unwrap_or_default();
    let lists: Vec<_> = items(serialized).iter().map(items).collect();
    let own = |node: &Value| node["value"]["backendNodeId"].as_u64();
    let shared: HashMap<_, _> = lists
        .iter()
        .flatten()
        .filter_map(|node| Some((node["weakLocalObjectReference"].as_u64()?, own(node)?)))
        .collect();
    let id = |node: &Value| own(node).or_else(|| shared.get(&node["weakLocalObjectReference"].as_u64()?).copied());
    lists.iter().map(|list| list.iter().filter_map(id).collect()).collect()
}
