//! The one way JSON enters and leaves the engine.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use serde_path_to_error::Segment;

/// The largest JSON file that any command reads.
pub const MAX_BYTES: u64 = 16 << 20;

/// What is wrong with a JSON document, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum JsonError {
    /// It is not JSON. The message holds the line and column.
    #[error("not valid JSON: {0}")]
    Syntax(String),
    /// It is JSON of the wrong shape.
    #[error("at {path}: {problem}")]
    Shape { path: String, problem: String },
}

impl JsonError {
    /// `path` is written like `$.targets[2].name`.
    pub fn shape(path: impl Into<String>, problem: impl fmt::Display) -> Self {
        Self::Shape { path: path.into(), problem: problem.to_string() }
    }
}

/// Reads a document of one of our formats.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, JsonError> {
    typed(&value(bytes)?, "$")
}

/// The text of a file. A byte-order mark selects the encoding.
pub fn text(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed { Err(format!("the file is not {} text; save it as UTF-8", encoding.name())) } else { Ok(text) }
}

/// Reads a document without giving it a type.
pub fn value(bytes: &[u8]) -> Result<Value, JsonError> {
    let text = text(bytes).map_err(JsonError::Syntax)?;
    match serde_json::from_str(&text) {
        Ok(UniqueKeys(value)) => Ok(value),
        Err(error) => Err(JsonError::Syntax(explained(&error, &text))),
    }
}

/// Names the habits that people bring from JavaScript, and counts the column in characters as editors do.
fn explained(error: &serde_json::Error, text: &str) -> String {
    // serde_json counts the bytes up to and with the one at fault.
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let (before, rest) = line.split_at(line.floor_char_boundary(error.column().saturating_sub(1)));
    let message = error.to_string();
    let complaint = message.rsplit_once(" at line ").map_or(&*message, |(complaint, _)| complaint);
    let (what, remedy) = match complaint {
        "trailing comma" => (complaint, "; remove the comma that comes before it"),
        "recursion limit exceeded" => ("nesting beyond the limit of 127 levels", ""),
        _ if text.trim().is_empty() => return "the file is empty".into(),
        _ if !error.is_syntax() || complaint.contains("escape") => (complaint, ""),
        _ if ["//", "/*", "#"].iter().any(|start| rest.starts_with(start)) => {
            ("a comment", "; JSON has none, so remove it")
        }
        _ if rest.starts_with(['\'', '‘', '’', '“', '”', '„']) => {
            ("a single or curly quote", "; JSON takes only \"")
        }
        _ if rest.starts_with("```") => ("a Markdown fence", "; keep only what is inside it"),
        _ if ["NaN", "Infinity"].iter().any(|word| rest.starts_with(word)) => ("a number that is not finite", ""),
        _ => (complaint, ""),
    };
    format!("{what} at line {} column {}{remedy}", error.line(), before.chars().count() + 1)
}

/// Gives a type to the part of a document that stands at `path`. No format of ours has `null`.
pub fn typed<T: DeserializeOwned>(value: &Value, path: &str) -> Result<T, JsonError> {
    if let Some(below) = first_null(value) {
        return Err(JsonError::shape(format!("{path}{below}"), "null is not allowed; give a value or leave it out"));
    }
    serde_path_to_error::deserialize(value).map_err(|error| {
        let mut path = path.to_owned();
        let mut pointer = String::new();
        for segment in error.path() {
            match segment {
                Segment::Seq { index } => descend(&mut path, &mut pointer, &index.to_string(), true),
                Segment::Map { key } | Segment::Enum { variant: key } => descend(&mut path, &mut pointer, key, false),
                Segment::Unknown => {}
            }
        }
        let problem = error.into_inner().to_string();
        while let Some(key) = invalid_member::<T>(value, &pointer, &problem) {
            descend(&mut path, &mut pointer, &key, false);
        }
        JsonError::shape(path, problem.replace("expected f64", "expected a number"))
    })
}

fn descend(path: &mut String, pointer: &mut String, step: &str, is_index: bool) {
    path.push_str(&if is_index { format!("[{step}]") } else { format!(".{}", step.escape_debug()) });
    pointer.push_str(&format!("/{}", step.replace('~', "~0").replace('/', "~1")));
}

/// Serde loses the path inside an object that is tagged by `kind`. The member at fault is the one
/// without which the complaint changes.
fn invalid_member<T: DeserializeOwned>(document: &Value, pointer: &str, problem: &str) -> Option<String> {
    const TAGS: [&str; 2] = ["kind", "state"];
    let object = document.pointer(pointer)?.as_object()?;
    if !problem.starts_with("invalid ") || problem.starts_with("invalid type: map") {
        return None;
    }
    object.keys().filter(|key| !TAGS.contains(&key.as_str())).take(16).find_map(|key| {
        let mut without = document.clone();
        without.pointer_mut(pointer)?.as_object_mut()?.shift_remove(key);
        let same = T::deserialize(&without).is_err_and(|error| error.to_string() == problem);
        (!same).then(|| key.clone())
    })
}

fn first_null(value: &Value) -> Option<String> {
    match value {
        Value::Null => Some(String::new()),
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(i, item)| Some(format!("[{i}]{}", first_null(item)?)))
        }
        Value::Object(members) => members
            .iter()
            .find_map(|(key, item)| first_null(item).map(|below| format!(".{}{below}", key.escape_debug()))),
        _ => None,
    }
}

/// A manifest's bytes: two-space indent, whole numbers without a fraction, and a final newline.
pub fn pretty(value: &impl Serialize) -> Vec<u8> {
    format!("{:#}\n", to_value(value)).into_bytes()
}

/// One line, without its newline.
pub fn compact(value: &impl Serialize) -> String {
    to_value(value).to_string()
}

/// RFC 8785, the bytes behind every id.
pub fn canonical(value: &impl Serialize) -> Vec<u8> {
    serde_json_canonicalizer::to_vec(&to_value(value)).expect("a JSON value has a canonical form")
}

/// `value` as JSON, with whole numbers held as integers.
pub fn to_value(value: &impl Serialize) -> Value {
    fn tidy(value: &mut Value) {
        match value {
            Value::Number(number) if number.is_f64() => *value = number.as_f64().map_or(Value::Null, number_value),
            Value::Array(items) => items.iter_mut().for_each(tidy),
            Value::Object(members) => members.values_mut().for_each(tidy),
            _ => {}
        }
    }
    let mut value = serde_json::to_value(value).expect("the engine's types have string keys");
    tidy(&mut value);
    value
}

fn number_value(number: f64) -> Value {
    const EXACT: f64 = (1u64 << 53) as f64;
    if number.fract() == 0.0 && number.abs() < EXACT { Value::from(number as i64) } else { Value::from(number) }
}

/// A JSON value in which no object repeats a key: `Value` alone would keep the last and lose the rest.
struct UniqueKeys(Value);

impl<'de> Deserialize<'de> for UniqueKeys {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(UniqueKeysVisitor).map(Self)
    }
}

struct UniqueKeysVisitor;

impl<'de> Visitor<'de> for UniqueKeysVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(number_value(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(UniqueKeys(item)) = access.next_element()? {
            items.push(item);
        }
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut members = Map::new();
        while let Some(key) = access.next_key::<String>()? {
            if members.contains_key(&key) {
                return Err(de::Error::custom(format!("the key {key:?} is repeated")));
            }
            members.insert(key, access.next_value::<UniqueKeys>()?.0);
        }
        Ok(Value::Object(members))
    }
}
