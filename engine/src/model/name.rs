//! The names in a project.

use crate::model::bounded::{Text, is_word, listed};

text_type!(
    /// A movable name for captures.
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    Alias,
    "1 to 64 lower-case letters, digits, `.`, `_` or `-`, starting with a letter or digit and without `..`",
    |text| is_word(text, 64, "._-")
        && text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && !text.contains("..")
        && !text.contains(|c: char| c.is_ascii_uppercase())
);

impl Alias {
    /// Stands for the captures of the last check.
    pub fn current() -> Self {
        Self("current".into())
    }

    /// Whether it is the reserved name [`current`](Self::current).
    pub fn is_current(&self) -> bool {
        self.0 == "current"
    }
}

impl Default for Alias {
    fn default() -> Self {
        Self("baseline".into())
    }
}

text_type!(
    /// The name of a page, a story or a viewport.
    #[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
    Name,
    "1 to 160 letters, digits, `.`, `_` or `-`",
    is_name
);

const LONGEST_NAME: usize = 160;

fn is_name(text: &str) -> bool {
    (1..=LONGEST_NAME).contains(&text.chars().count()) && text.chars().all(is_for_names)
}

fn is_for_names(character: char) -> bool {
    character.is_alphanumeric() || "._-".contains(character)
}

impl Name {
    /// The text itself if it is a name. Otherwise `_` stands for each character that a name cannot have.
    pub(crate) fn resembling(text: &str) -> Self {
        let name: String = text.chars().take(LONGEST_NAME).map(|c| if is_for_names(c) { c } else { '_' }).collect();
        Self(if name.is_empty() { "_".into() } else { name })
    }
}

text_type!(
    /// One page at one viewport.
    #[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
    SceneName,
    "`page@viewport` or `default`",
    |text| text == "default" || text.split_once('@').is_some_and(|(page, viewport)| is_name(page) && is_name(viewport))
);

impl SceneName {
    pub(crate) fn new(page: &Name, viewport: &Name) -> Self {
        Self(format!("{page}@{viewport}"))
    }

    /// Whether it is one of that page's scenes.
    pub fn is_of(&self, page: &Name) -> bool {
        self.as_str().split('@').next() == Some(page.as_str())
    }

    pub(crate) fn viewport(&self) -> &str {
        self.as_str().rsplit('@').next().unwrap_or_default()
    }

    /// Whether it is the one scene of a 1.x project.
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// The one scene of a 1.x project.
impl Default for SceneName {
    fn default() -> Self {
        Self("default".into())
    }
}

text_type!(
    /// A pattern for scene names. One without `@` also matches a page's name.
    #[derive(PartialEq, Eq)]
    Glob,
    "a pattern like `orders`, `*@phone` or `{home,orders}@desktop`",
    |text| (1..=500).contains(&text.len()) && globset::Glob::new(text).is_ok()
);

impl Glob {
    /// The pattern that matches this scene and no other.
    pub fn only(scene: &SceneName) -> Self {
        Self(scene.0.clone())
    }

    /// By the scene's whole name or, without `@`, by its page's.
    pub fn matches(&self, scene: &SceneName) -> bool {
        let page = if self.0.contains('@') { None } else { scene.0.split('@').next() };
        // Compiling a pattern takes long, and a list of a thousand scenes is a list of plain names.
        if !self.0.contains(['*', '?', '[', '{', '\\']) {
            return self.0 == scene.0 || page == Some(&self.0);
        }
        globset::Glob::new(&self.0).is_ok_and(|glob| {
            let matcher = glob.compile_matcher();
            matcher.is_match(&scene.0) || page.is_some_and(|page| matcher.is_match(page))
        })
    }

    /// Tests that each glob selects one of these scenes.
    pub fn each_matches(globs: &[Self], scenes: &[&SceneName]) -> Result<(), String> {
        match globs.iter().find(|glob| !scenes.iter().any(|scene| glob.matches(scene))) {
            Some(idle) if scenes.is_empty() => Err(format!("no scene matches `{idle}`")),
            Some(idle) => Err(format!("no scene matches `{idle}`; the scenes are {}", listed(scenes))),
            None => Ok(()),
        }
    }

    /// Whether `scene` is among those that `globs` select. No glob at all selects every scene.
    pub fn select(globs: &[Self], scene: &SceneName) -> bool {
        globs.is_empty() || globs.iter().any(|glob| glob.matches(scene))
    }
}

/// What a change asks for, in a few words.
pub type Title = Text<1, 200>;
