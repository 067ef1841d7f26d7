//! Declarations for types that cannot hold an invalid value.

/// States the JSON Schema of a type that is read through another. It stands in place, wherever the type is used.
macro_rules! inline_schema {
    ($name:ident $(<$(const $param:ident: $kind:ty),+>)?, |$generator:pat_param| $schema:tt) => {
        impl $(<$(const $param: $kind),+>)? schemars::JsonSchema for $name $(<$($param),+>)? {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn schema_id() -> std::borrow::Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema($generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($schema)
            }
        }
    };
}

/// Declares a string newtype whose only constructor applies `valid`.
///
/// The caller derives the comparison traits, because some names ignore case. Its schema words the rule, and does not
/// repeat it as a pattern. No such type takes the empty string.
macro_rules! text_type {
    ($(#[$meta:meta])* $name:ident, $expected:expr, $valid:expr) => {
        $(#[$meta])*
        #[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        inline_schema!($name, |_| { "type": "string", "minLength": 1, "$comment": $expected });

        impl $name {
            /// The text as it was given.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl TryFrom<String> for $name {
            type Error = $crate::model::bounded::Invalid;

            fn try_from(text: String) -> Result<Self, Self::Error> {
                let valid: fn(&str) -> bool = $valid;
                if valid(&text) {
                    Ok(Self(text))
                } else {
                    Err($crate::model::bounded::Invalid::text(&text, $expected))
                }
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::model::bounded::Invalid;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                text.to_owned().try_into()
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

/// Completes a `#[serde(remote = "Self")]` type, so that reading one also runs its `check` method:
/// the place for rules that span several fields.
macro_rules! checked_serde {
    ($name:ident $(<$param:ident>)?) => {
        impl $(<$param: serde::Serialize>)? serde::Serialize for $name $(<$param>)? {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Self::serialize(self, serializer)
            }
        }

        impl<'de $(, $param: serde::Deserialize<'de>)?> serde::Deserialize<'de> for $name $(<$param>)? {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let value = Self::deserialize(deserializer)?;
                value.check().map_err(serde::de::Error::custom)?;
                Ok(value)
            }
        }
    };
}

/// Displays a field-less enum as its JSON spelling.
macro_rules! display_as_json {
    ($($name:ty),+) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let value = serde_json::to_value(self).map_err(|_| std::fmt::Error)?;
                f.pad(value.as_str().ok_or(std::fmt::Error)?)
            }
        }
    )+};
}

/// Declares a field that can hold one fixed string, such as an `artifactKind`.
macro_rules! constant {
    ($name:ident = $text:literal) => {
        #[doc = concat!("Always `", $text, "`.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            #[default]
            #[serde(rename = $text)]
            Only,
        }

        inline_schema!($name, |_| { "const": $text });
    };
}

/// Makes two names equal whatever their case. Each keeps its spelling.
macro_rules! ignoring_case {
    ($name:ident) => {
        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.0.eq_ignore_ascii_case(&other.0)
            }
        }

        impl Eq for $name {}

        impl std::hash::Hash for $name {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.0.to_ascii_lowercase().hash(state);
            }
        }
    };
}
