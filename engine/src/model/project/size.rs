//! A viewport as the config writes it.

use serde::Deserialize;

use crate::model::bounded::Invalid;
use crate::model::observation::Viewport;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Size {
    pub viewport: Viewport,
    pub mobile: bool,
}

inline_schema!(Size, |_| { "type": "string", "pattern": "^[0-9]+x[0-9]+( mobile)?$", "$comment": "a size like `1280x720` or `375x667 mobile`" });

impl TryFrom<String> for Size {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        let size = text.strip_suffix(" mobile");
        Ok(Self { viewport: size.unwrap_or(&text).parse()?, mobile: size.is_some() })
    }
}
