//! Reading a config file of any version.

use serde_json::Value;

use super::{Config, version_1, version_2};
use crate::model::json::JsonError;

inline_schema!(Config, |generator| {
    "oneOf": [generator.subschema_for::<version_2::File>(), generator.subschema_for::<version_1::File>()]
});

impl Config {
    /// Reads any of the three versions, and gives the first problem.
    pub fn read(document: &Value) -> Result<Self, JsonError> {
        const EXPECTED: &str = "expected \"2.0.0\", \"1.1.0\" or \"1.0.0\"";
        let config = match document.get("schemaVersion") {
            Some(version) if version == "2.0.0" => version_2::read(document)?,
            Some(version) if version == "1.1.0" || version == "1.0.0" => version_1::read(document)?,
            Some(version) => {
                return Err(JsonError::shape("$.schemaVersion", format!("{EXPECTED}, found {version:.40}")));
            }
            None => return Err(JsonError::shape("$", format!("missing field `schemaVersion`; {EXPECTED}"))),
        };
        if config.default_baseline.is_current() {
            return Err(JsonError::shape(
                "$.defaultBaseline",
                "`current` is reserved for the last check; expected another alias",
            ));
        }
        Ok(config)
    }
}
