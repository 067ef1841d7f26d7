//! `docs/config-keys.md` is the config's schema, as tables.

use observer_tests::Workspace;
use serde_json::{Map, Value};

use crate::common::documented;

const INTRODUCTION: &str = "# Config keys

Every key of `frontend-observer.json`. This page is generated from its [schema](schemas/config.json), and \
[config.md](config.md) explains how the keys work together. [Config2](#config2) is version 2.0.0, and \
[Config1](#config1) is 1.0.0 and 1.1.0.
";

fn choices(schema: &Value) -> Option<&Vec<Value>> {
    schema["oneOf"].as_array().or(schema["anyOf"].as_array())
}

fn keys(schema: &Value) -> impl Iterator<Item = (&String, &Value, bool)> {
    let required = |key: &str| schema["required"].as_array().is_some_and(|keys| keys.contains(&key.into()));
    schema["properties"].as_object().into_iter().flatten().map(move |(key, value)| (key, value, required(key)))
}

fn either(words: impl Iterator<Item = String>) -> String {
    words.collect::<Vec<_>>().join(" or ")
}

fn code(value: &Value) -> String {
    format!("`{value}`")
}

fn type_of(schema: &Value) -> String {
    if let Some(name) = schema["$ref"].as_str().and_then(|pointer| pointer.rsplit('/').next()) {
        return format!("[{name}](#{})", name.to_lowercase());
    }
    if let Some(wrapped) = schema["allOf"].get(0) {
        return type_of(wrapped);
    }
    if let Some(values) = schema["enum"].as_array() {
        return either(values.iter().map(code));
    }
    if let Some(value) = schema.get("const") {
        return code(value);
    }
    let range = |from: &str, to: &str| format!("{} to {}", schema[from], schema[to]);
    match schema["type"].as_str().unwrap_or_else(|| panic!("no type in {schema}")) {
        "string" if schema["$comment"].is_string() => format!("string: {}", schema["$comment"].as_str().unwrap()),
        "string" if schema["maxLength"].is_number() => {
            format!("string of {} characters", range("minLength", "maxLength"))
        }
        kind @ ("integer" | "number") => format!("{kind} from {}", range("minimum", "maximum")),
        "array" => {
            let most = schema.get("maxItems").map(|most| format!(", at most {most}"));
            format!("list of {}{}", type_of(&schema["items"]), most.unwrap_or_default())
        }
        "object" if schema["additionalProperties"].is_object() => {
            format!("object; each value is {}", type_of(&schema["additionalProperties"]))
        }
        "object" => {
            let key = |(key, value, required): (_, _, bool)| {
                format!("`{key}`{} ({})", if required { "" } else { "?" }, type_of(value))
            };
            format!("{{ {} }}", keys(schema).map(key).collect::<Vec<_>>().join(", "))
        }
        kind => kind.into(),
    }
}

#[track_caller]
fn meaning<'a>(what: &str, schema: &'a Value) -> &'a str {
    schema["description"].as_str().unwrap_or_else(|| panic!("{what} needs a doc comment"))
}

fn section(name: &str, schema: &Value) -> String {
    let body = if schema["properties"].is_object() {
        let row = |(key, value, required): (&String, &Value, bool)| {
            let default = if required { "required".into() } else { value.get("default").map(code).unwrap_or_default() };
            format!("| `{key}` | {} | {default} | {} |\n", type_of(value), meaning(key, value))
        };
        format!("| Key | Type | Default | Meaning |\n|---|---|---|---|\n{}", keys(schema).map(row).collect::<String>())
    } else if let Some(forms) = choices(schema) {
        let row = |form| format!("| {} | {} |\n", type_of(form), meaning(name, form));
        format!("| Form | Meaning |\n|---|---|\n{}", forms.iter().map(row).collect::<String>())
    } else {
        format!("{}\n", type_of(schema))
    };
    let about = schema["description"].as_str().map(|text| format!("{text}\n\n"));
    format!("\n## {name}\n\n{}{body}", about.unwrap_or_default())
}

#[test]
fn the_config_reference_is_the_schema() {
    let schema = Workspace::default().line("schema config").exits(0).json();
    let types: &Map<_, _> = schema["definitions"].as_object().unwrap();
    let sections: String = types.iter().map(|(name, schema)| section(name, schema)).collect();
    documented("config-keys.md", &format!("{INTRODUCTION}{sections}"));
}
