//! The own styles of a snapshot, each stored once.

use std::collections::{BTreeMap, HashMap};

use observer_engine::model::snapshot::OwnStyle;

use super::details::ReportedStyle;

/// Pseudo-elements with a box of their own, and so a node. The styles of the others are kept with their element's.
const PSEUDO_NODES: [&str; 3] = ["::before", "::after", "::marker"];

#[derive(Default)]
pub(super) struct OwnStyles {
    indexes: HashMap<OwnStyle, usize>,
    pub all: Vec<OwnStyle>,
}

impl OwnStyles {
    /// The index of an element's style. `clean` makes a value fit to be stored.
    pub fn of_element(&mut self, reported: &ReportedStyle, masked: bool, clean: impl Fn(&str) -> String) -> usize {
        let mut values = cleaned(&reported.values, &clean);
        if masked {
            // What a mask shows is left out, and where it stands is not.
            values.retain(|name, _| !matches!(name.as_str(), "content" | "background-image"));
        } else {
            for (pseudo, own) in reported.pseudos.iter().filter(|(pseudo, _)| !PSEUDO_NODES.contains(&pseudo.as_str()))
            {
                values.extend(own.iter().map(|(name, value)| (format!("{pseudo} {name}"), clean(value))));
            }
        }
        self.index_of(OwnStyle {
            values,
            inline: reported.inline.clone(),
            by_variable: reported.by_variable.clone(),
            by_font: cleaned(&reported.by_font, &clean),
        })
    }

    /// The index of the style of one of an element's pseudo-elements.
    pub fn of_pseudo(&mut self, reported: &ReportedStyle, pseudo: &str, clean: impl Fn(&str) -> String) -> usize {
        let values = reported.pseudos.get(pseudo).map(|values| cleaned(values, &clean)).unwrap_or_default();
        self.index_of(OwnStyle { values, ..OwnStyle::default() })
    }

    fn index_of(&mut self, style: OwnStyle) -> usize {
        *self.indexes.entry(style).or_insert_with_key(|style| {
            self.all.push(style.clone());
            self.all.len() - 1
        })
    }
}

fn cleaned(values: &BTreeMap<String, String>, clean: impl Fn(&str) -> String) -> BTreeMap<String, String> {
    values.iter().map(|(name, value)| (name.clone(), clean(value))).collect()
}
