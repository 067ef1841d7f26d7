//! The values of HTTP that a config holds.

use crate::model::bounded::{Int, is_word};

/// The status of a response.
pub type HttpStatus = Int<100, 599>;

text_type!(
    /// The name of a header, a cookie or a method.
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    HeaderName,
    "a name without spaces or separators",
    |text| is_word(text, 256, "!#$%&'*+-.^_`|~")
);
