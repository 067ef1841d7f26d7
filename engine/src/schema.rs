//! JSON Schemas of the formats, made from the types that read and write them.
//!
//! A schema states keys, types and ranges. Rules that span several values stay with the types.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use crate::history::annotation::Annotation;
use crate::history::change::Workflow;
use crate::judge::comparison::Comparison;
use crate::judge::contracts::Evaluation;
use crate::judge::design::Reference;
use crate::judge::report::PrintedReport;
use crate::model::contract::{BaselineContract, ChangeContract};
use crate::model::observation::Observation;
use crate::model::project::Config;

/// A document that has a schema.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub name: &'static str,
    pub title: &'static str,
    generate: fn() -> Schema,
}

/// All that the `schema` command offers.
pub const FORMATS: [Format; 10] = [
    Format::of::<Config>("config", "frontend-observer.json, in version 2.0.0 or 1.x"),
    Format::of::<PrintedReport>("check-result", "What `check --json` prints"),
    Format::of::<Observation>("observation", "The manifest of a capture"),
    Format::of::<Comparison>("comparison", "The manifest of a comparison of two captures"),
    Format::of::<BaselineContract>("baseline-contract", "What must go on holding on an approved page"),
    Format::of::<ChangeContract>("change-contract", "The scope of one change"),
    Format::of::<Evaluation>("evaluation", "The manifest of a verdict on two contracts"),
    Format::of::<Reference>("reference", "The manifest of an imported or approved design"),
    Format::of::<Annotation>("annotation", "The manifest of marks on a capture or a design"),
    Format::of::<Workflow>("workflow", "The manifest of a change in one scene"),
];

impl Format {
    const fn of<T: JsonSchema>(name: &'static str, title: &'static str) -> Self {
        Self { name, title, generate: generate::<T> }
    }

    /// In draft 7, which editors understand best.
    pub fn schema(&self) -> Value {
        let mut schema = (self.generate)();
        schema.insert("title".into(), self.title.into());
        schema.to_value()
    }
}

fn generate<T: JsonSchema>() -> Schema {
    let mut settings = SchemaSettings::draft07();
    // Before draft 7's own transforms, which wrap a `$ref` that has siblings.
    settings.transforms.insert(0, Box::new(RecursiveTransform(tidy)));
    settings.into_generator().into_root_schema_for::<T>()
}

fn tidy(schema: &mut Schema) {
    refuse_null(schema);
    // Doc comments are wrapped for the source.
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.split_whitespace().collect::<Vec<_>>().join(" ");
    }
    // schemars names Rust's number types as formats, which strict validators refuse.
    if schema.get("type").is_some_and(|kind| kind == "integer" || kind == "number") {
        schema.remove("format");
    }
}

/// schemars lets an optional value be `null`, which no format of ours has.
fn refuse_null(schema: &mut Schema) {
    for (keyword, null) in [("type", json!("null")), ("enum", Value::Null), ("anyOf", json!({ "type": "null" }))] {
        if let Some(Value::Array(choices)) = schema.get_mut(keyword) {
            choices.retain(|choice| *choice != null);
        }
    }
    if let Some(kind) = only(schema, "type") {
        schema.insert("type".into(), kind);
    }
    if let Some(Value::Object(choice)) = only(schema, "anyOf") {
        schema.remove("anyOf");
        for (keyword, value) in choice {
            schema.ensure_object().entry(keyword).or_insert(value);
        }
    }
    if schema.get("default") == Some(&Value::Null) {
        schema.remove("default");
    }
}

/// The item of a list that has just one.
fn only(schema: &Schema, keyword: &str) -> Option<Value> {
    schema.get(keyword)?.as_array().filter(|items| items.len() == 1)?.first().cloned()
}
