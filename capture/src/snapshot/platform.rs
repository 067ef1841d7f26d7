//! Measuring the fonts and the default styles that a snapshot's page uses.

use std::collections::{BTreeMap, BTreeSet};

use observer_engine::model::id::Digest;
use observer_engine::model::snapshot::{PROPERTIES, Platform, Snapshot, TEXT};
use serde::Deserialize;
use serde_json::json;

use crate::tab::Tab;
use crate::{Job, Result};

const LATIN_SAMPLE: &str = "Hamburgefonts 018";
/// Each sample may load another font file.
const MOST_SAMPLES: usize = 60;
/// Characters that are this near to each other in Unicode mostly come from one font.
const BLOCK: u32 = 128;
const WRITING: [&str; 4] = [TEXT, "input", "textarea", "select"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Measured {
    fonts: BTreeMap<String, String>,
    defaults: BTreeMap<String, String>,
    layout_inputs: String,
}

/// `text` is all the page's text with its white space. It disturbs the page, so no picture may be taken after this.
pub(super) async fn note_platform(
    tab: &Tab,
    job: &Job,
    snapshot: &mut Snapshot,
    browser: &str,
    text: &str,
) -> Result<()> {
    let kinds: BTreeSet<String> = snapshot.nodes.iter().map(|node| node.kind()).collect();
    let properties: Vec<_> = PROPERTIES.iter().filter(|it| it.may_have_a_default()).map(|it| it.name).collect();
    let measured: Measured =
        tab.run("measurePlatform", json!([font_samples(snapshot), kinds, properties, job.scene.mask])).await?;
    snapshot.layout_inputs = Digest::of(format!("{}\n{text}", measured.layout_inputs).as_bytes()).short();
    snapshot.platform = Some(Platform { browser: browser.into(), fonts: measured.fonts, defaults: measured.defaults });
    Ok(())
}

/// For each font: some Latin letters, and one of the page's own characters from each other block.
fn font_samples(snapshot: &Snapshot) -> Vec<serde_json::Value> {
    let slots = ["font-style", "font-weight", "font-family"];
    let slots = slots.map(|name| PROPERTIES.iter().position(|it| it.name == name).expect("a known property"));
    let mut samples = BTreeMap::new();
    for node in snapshot.nodes.iter().filter(|node| WRITING.contains(&node.tag.as_str())) {
        let font = slots.map(|slot| snapshot.styles[node.style][slot].as_str());
        samples.entry((0, font)).or_insert_with(|| LATIN_SAMPLE.to_owned());
        for character in node.content.chars().filter(|character| !character.is_ascii()) {
            samples.entry((u32::from(character) / BLOCK, font)).or_insert_with(|| character.into());
        }
    }
    let mut asked = Vec::new();
    for ((_, [style, weight, families]), text) in samples.into_iter().take(MOST_SAMPLES) {
        asked.push(json!({ "face": format!("{style} {weight}"), "families": families, "text": text }));
    }
    asked
}
