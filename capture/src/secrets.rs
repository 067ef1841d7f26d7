//! The values of environment variables and other tokens, and keeping them out of everything that a capture returns.

use std::collections::BTreeMap;

use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::observation::Reading;
use observer_engine::model::project::{Input, Variable};
use observer_engine::model::snapshot::SECRET;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Result;

/// Shorter values occur by chance in any text.
const SHORTEST: usize = 4;
/// A word that nobody has called a secret is taken for one from this length on.
const SHORTEST_TOKEN: usize = 16;
/// The same, for a word of the config that has both letters and digits.
const SHORTEST_PASSWORD: usize = 8;

/// It has no `Debug`, so that it cannot be printed by accident.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Secrets {
    values: BTreeMap<Variable, String>,
    /// Each way in which a page may spell one, longest first.
    spellings: Vec<String>,
}

impl Secrets {
    /// Fails if one of them is unset or empty.
    pub fn from_environment<'a>(variables: impl IntoIterator<Item = &'a Variable>) -> Result<Self> {
        let mut secrets = Self::default();
        for variable in variables {
            let value = std::env::var(variable.as_str()).ok().filter(|value| !value.is_empty());
            let value = value.ok_or_else(|| {
                Diagnostic::invalid(format!("the config needs the variable {variable}; set it and try again"))
            })?;
            secrets.hide(&value);
            // A page sees the token of `Bearer <token>` without its scheme.
            value.strip_prefix("Bearer ").into_iter().for_each(|token| secrets.hide(token));
            secrets.values.insert(variable.clone(), value);
        }
        Ok(secrets)
    }

    /// Adds the values that the config spells out, if they look like a password or a token. Others, such as a search
    /// term or a theme's name, are what the scene is there to show.
    pub fn hide_literals<'a>(&mut self, inputs: impl IntoIterator<Item = &'a Input>) {
        for input in inputs {
            let Input::Literal(text) = input else { continue };
            let word = ["Bearer ", "Basic ", "Token "].iter().find_map(|it| text.strip_prefix(it)).unwrap_or(text);
            let is_mixed = word.contains(char::is_numeric) && word.contains(char::is_alphabetic);
            self.hide_word(word, if is_mixed { SHORTEST_PASSWORD } else { SHORTEST_TOKEN });
        }
    }

    /// Adds a value of a cookie or of the storage, if it may be a token. So may any string in it, if it is JSON.
    /// A cookie is often percent-encoded.
    pub(crate) fn hide_tokens_in(&mut self, value: &str) {
        let decoded = percent_encoding::percent_decode_str(value).decode_utf8_lossy();
        let mut open = vec![Value::from(value), Value::from(decoded)];
        while let Some(value) = open.pop() {
            match value {
                Value::String(text) => {
                    self.hide_word(text.strip_prefix("Bearer ").unwrap_or(&text), SHORTEST_TOKEN);
                    open.extend(serde_json::from_str::<Value>(&text));
                }
                Value::Array(items) => open.extend(items),
                Value::Object(members) => open.extend(members.into_values()),
                Value::Null | Value::Bool(_) | Value::Number(_) => {}
            }
        }
    }

    fn hide_word(&mut self, word: &str, shortest: usize) {
        if word.chars().count() >= shortest && !word.contains(char::is_whitespace) {
            self.hide(word);
        }
    }

    fn hide(&mut self, value: &str) {
        if value.chars().count() < SHORTEST {
            return;
        }
        let in_form: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
        let in_component = [("+", "%20"), ("%21", "!"), ("%27", "'"), ("%28", "("), ("%29", ")"), ("%7E", "~")]
            .iter()
            .fold(in_form.clone(), |text, (from, to)| text.replace(from, to));
        let mut url = url::Url::parse("http://localhost/").expect("a valid address");
        url.set_query(Some(value));
        let in_query = url.query().unwrap_or(value).to_owned();
        self.spellings.extend([
            value.into(),
            in_form.replace('+', "%20"),
            in_form,
            in_component.replace('\'', "%27"),
            in_component,
            in_query,
        ]);
        self.spellings.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        self.spellings.dedup();
    }

    pub(crate) fn text<'a>(&'a self, input: &'a Input) -> &'a str {
        match input {
            Input::Literal(text) => text,
            Input::Secret { env } => self.values.get(env).map_or("", String::as_str),
        }
    }

    /// Replaces each secret with `[secret]`, however an address would encode it.
    pub fn redact(&self, text: &mut String) {
        for spelling in &self.spellings {
            if text.contains(spelling) {
                *text = text.replace(spelling, SECRET);
            }
        }
    }

    pub(crate) fn redact_diagnostic(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        self.redact(&mut diagnostic.message);
        for detail in diagnostic.details.values_mut() {
            if let Value::String(text) = detail {
                self.redact(text);
            }
        }
        diagnostic
    }

    pub(crate) fn redact_reading(&self, mut reading: Reading) -> Reading {
        let names =
            reading.targets.iter_mut().filter_map(|target| target.element.as_mut()?.semantics.as_mut()?.name.as_mut());
        reading.page.url = observer_engine::model::observation::without_credentials(&reading.page.url);
        names.chain([&mut reading.page.url, &mut reading.page.title]).for_each(|text| self.redact(text));
        reading
    }
}
