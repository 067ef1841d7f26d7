//! Targets: the named elements of a page, and how to find them.

use std::ops::Deref;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::model::bounded::{Text, is_word};
use crate::model::json::{self, JsonError};

const MAX_TARGETS: usize = 20;
const MAX_LOCATORS: usize = 5;

text_type!(
    /// A target's name. It keeps its spelling, and two names are equal whatever their case.
    TargetName,
    "1 to 64 letters, digits, `_` or `-`",
    |text| is_word(text, 64, "_-")
);

ignoring_case!(TargetName);

impl TargetName {
    /// The name that stands for the whole page in a 2.0.0 project.
    pub(crate) fn page() -> Self {
        Self("page".into())
    }

    /// Whether it is the reserved name `page`.
    pub fn is_page(&self) -> bool {
        self.0.eq_ignore_ascii_case("page")
    }
}

text_type!(
    /// The name of an attribute that a locator may look at.
    #[derive(PartialEq, Eq)]
    DataAttribute,
    "`data-` and then 1 to 64 lower-case letters, digits or `-`",
    |text| text.strip_prefix("data-").is_some_and(|rest| is_word(rest, 64, "-") && rest == rest.to_ascii_lowercase())
);

/// A CSS selector.
pub type Selector = Text<1, 500>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SemanticTag {
    Header,
    Nav,
    Main,
    Footer,
    Article,
    Section,
    Aside,
    Form,
    Dialog,
}

/// One way to find an element.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Locator {
    /// By its `id` attribute.
    Id { value: Text<1, 200> },
    /// By the value of a `data-` attribute.
    DataAttribute { attribute: DataAttribute, value: Text<1, 500> },
    /// By its tag.
    SemanticElement { tag: SemanticTag },
    /// By a CSS selector.
    Css { selector: Selector },
    /// By its accessible role, and perhaps its accessible name.
    Role {
        role: Text<1, 64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<Text<0, 200>>,
    },
    /// By its exact text.
    Text { text: Text<1, 200> },
}

/// A named element, with the ways to find it in the order that they are tried.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    pub name: TargetName,
    pub locators: Vec<Locator>,
}

/// At most 20 targets with distinct names, in configured order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Value>")]
pub struct Targets(Vec<Target>);

inline_schema!(Targets, |generator| {
    "type": "array", "items": generator.subschema_for::<Authored>(), "maxItems": MAX_TARGETS
});

// A target as people write it. Its parts are typed one by one, so that each gets its own report.
/// A named element, with either `selector` or `locators`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object with `name`, and `selector` or `locators`")]
#[schemars(rename = "Target", extend("oneOf" = [{ "required": ["selector"] }, { "required": ["locators"] }]))]
struct Authored {
    /// What clauses call it. Names ignore case.
    #[schemars(with = "TargetName")]
    name: Option<Value>,
    /// A CSS selector that matches exactly one element.
    #[schemars(with = "Option<Selector>")]
    selector: Option<Value>,
    /// Ways to find it, tried in order.
    #[schemars(with = "Option<Vec<Locator>>", length(min = 1, max = MAX_LOCATORS))]
    locators: Option<Vec<Value>>,
}

impl Targets {
    /// Reads authored targets, each paired with its place in the input, and reports every problem. Far beyond the
    /// limit it stops reading.
    pub fn read<'a>(authored: impl IntoIterator<Item = (String, &'a Value)>) -> Result<Self, Vec<JsonError>> {
        let mut targets = Vec::new();
        let mut names = Vec::new();
        let mut problems = Vec::new();
        for (index, (path, value)) in authored.into_iter().enumerate().take(2 * MAX_TARGETS) {
            if index == MAX_TARGETS {
                problems.push(JsonError::shape(&path, format!("expected at most {MAX_TARGETS} targets")));
            }
            let Some(target) = keep(json::typed::<Authored>(value, &path), &mut problems) else { continue };
            let name = keep(read_name(target.name.as_ref(), &path, &names), &mut problems);
            let locators = read_locators(&target, &path, &mut problems);
            names.extend(name.clone());
            targets.extend(name.map(|name| Target { name, locators }));
        }
        if problems.is_empty() { Ok(Self(targets)) } else { Err(problems) }
    }

    /// [`read`](Self::read), for a file whose errors are told one at a time.
    pub(crate) fn read_to_first_problem<'a>(
        authored: impl IntoIterator<Item = (String, &'a Value)>,
    ) -> Result<Self, JsonError> {
        Self::read(authored).map_err(|mut problems| problems.swap_remove(0))
    }

    /// Reads them as they are written back. Nearly every act has some, and this is far quicker than [`Targets::read`].
    pub(crate) fn stored<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let all = Vec::<Target>::deserialize(deserializer)?;
        let is_sound = |(at, target): (usize, &Target)| {
            (1..=MAX_LOCATORS).contains(&target.locators.len())
                && all[..at].iter().all(|other| other.name != target.name)
        };
        if all.len() <= MAX_TARGETS && all.iter().enumerate().all(is_sound) {
            return Ok(Self(all));
        }
        Self::try_from(Vec::from_iter(all.iter().map(json::to_value))).map_err(serde::de::Error::custom)
    }

    /// Pairs each item of the array at `path` with its own path, for [`Targets::read`].
    pub fn places<'a>(path: &'a str, items: &'a [Value]) -> impl Iterator<Item = (String, &'a Value)> {
        items.iter().enumerate().map(move |(index, item)| (format!("{path}[{index}]"), item))
    }

    pub(crate) fn filtered(&self, keep: impl Fn(&TargetName) -> bool) -> Self {
        Self(self.0.iter().filter(|target| keep(&target.name)).cloned().collect())
    }

    /// These, and then those of `more` whose names are new.
    pub(crate) fn and(&self, more: &Self) -> Result<Self, String> {
        let all = [self.0.clone(), more.filtered(|name| self.get(name).is_none()).0].concat();
        if all.len() > MAX_TARGETS {
            Err(format!("a scene may have at most {MAX_TARGETS} targets"))
        } else {
            Ok(Self(all))
        }
    }

    /// By a name in any case.
    pub fn get(&self, name: &TargetName) -> Option<&Target> {
        self.0.iter().find(|target| target.name == *name)
    }

    /// In configured order.
    pub fn names(&self) -> impl Iterator<Item = &TargetName> + Clone {
        self.0.iter().map(|target| &target.name)
    }
}

/// The value, or nothing and one more problem.
pub(crate) fn keep<T>(result: Result<T, JsonError>, problems: &mut Vec<JsonError>) -> Option<T> {
    result.map_err(|problem| problems.push(problem)).ok()
}

fn read_name(name: Option<&Value>, path: &str, taken: &[TargetName]) -> Result<TargetName, JsonError> {
    let value = name.ok_or_else(|| JsonError::shape(path, "missing field `name`"))?;
    let path = format!("{path}.name");
    let name = json::typed(value, &path)?;
    if taken.contains(&name) {
        return Err(JsonError::shape(path, format!("the name `{name}` is already used (names ignore case)")));
    }
    Ok(name)
}

fn read_locators(target: &Authored, path: &str, problems: &mut Vec<JsonError>) -> Vec<Locator> {
    match (&target.selector, &target.locators) {
        (Some(selector), None) => {
            let selector = keep(json::typed(selector, &format!("{path}.selector")), problems);
            selector.map(|selector| Locator::Css { selector }).into_iter().collect()
        }
        (None, Some(locators)) => {
            let path = format!("{path}.locators");
            if !(1..=MAX_LOCATORS).contains(&locators.len()) {
                problems.push(JsonError::shape(&path, format!("expected 1 to {MAX_LOCATORS} locators")));
            }
            Targets::places(&path, locators)
                .take(2 * MAX_LOCATORS)
                .filter_map(|(path, item)| keep(json::typed(item, &path), problems))
                .collect()
        }
        _ => {
            problems.push(JsonError::shape(path, "expected either `selector` or `locators`"));
            Vec::new()
        }
    }
}

impl TryFrom<Vec<Value>> for Targets {
    type Error = JsonError;

    fn try_from(items: Vec<Value>) -> Result<Self, JsonError> {
        Self::read(Self::places("", &items)).map_err(|mut problems| problems.swap_remove(0))
    }
}

impl Deref for Targets {
    type Target = [Target];

    fn deref(&self) -> &[Target] {
        &self.0
    }
}
