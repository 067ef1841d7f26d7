//! Which addresses a capture may contact.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::model::bounded::Invalid;
use crate::model::diagnostic::{Code, Diagnostic};

/// An `http` or `https` origin. It also covers the WebSockets of the same host and port.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Origin {
    pub secure: bool,
    pub host: String,
    pub port: u16,
}

inline_schema!(Origin, |_| { "type": "string", "format": "uri", "$comment": "an origin like https://fonts.example.com" });

impl Origin {
    pub(crate) fn serves(&self, address: &str) -> bool {
        Url::parse(address).ok().as_ref().and_then(Self::of).as_ref() == Some(self)
    }

    /// The origin of a web or WebSocket address.
    pub fn of(url: &Url) -> Option<Self> {
        let secure = match url.scheme() {
            "http" | "ws" => false,
            "https" | "wss" => true,
            _ => return None,
        };
        Some(Self { secure, host: url.host_str()?.into(), port: url.port_or_known_default()? })
    }
}

impl FromStr for Origin {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        // The host goes into the browser's list of proxy exceptions, where these characters have a meaning.
        let literal = |origin: &Self| !origin.host.contains(['*', ';', ',']) && !origin.host.starts_with('.');
        let bare = |url: &Url| url.path() == "/" && url.query().is_none() && !has_credentials(url);
        Url::parse(text).ok().filter(bare).as_ref().and_then(Self::of).filter(literal).ok_or_else(|| {
            Invalid::text(
                &without_credentials(text),
                "an origin like https://fonts.example.com, without a path or wildcard",
            )
        })
    }
}

impl TryFrom<String> for Origin {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        text.parse()
    }
}

impl From<Origin> for String {
    fn from(origin: Origin) -> Self {
        origin.to_string()
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (scheme, usual_port) = if self.secure { ("https", 443) } else { ("http", 80) };
        write!(f, "{scheme}://{}", self.host)?;
        if self.port == usual_port { Ok(()) } else { write!(f, ":{}", self.port) }
    }
}

/// Loopback is always allowed. No name is ever looked up to decide.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NetworkPolicy {
    pub allow_origins: Vec<Origin>,
    /// Whether a refused request is a warning. Otherwise it fails the capture.
    pub block_external: bool,
}

impl NetworkPolicy {
    /// Whether a page may request `url`. Addresses that need no network, such as `data:`, are fine.
    pub fn permits(&self, url: &str) -> bool {
        let Ok(url) = Url::parse(url) else { return true }; // The browser cannot request it either.
        matches!(url.scheme(), "data" | "blob" | "about" | "chrome-error") || self.reaches(&url)
    }

    /// Tests the address of a page to capture.
    pub fn page_url(&self, typed: &str) -> Result<Url, Diagnostic> {
        let shown = without_credentials(typed);
        let url = Url::parse(typed).map_err(|error| {
            Diagnostic::invalid(format!("{shown:?} is not a URL ({error}); expected one like http://localhost:3000/"))
        })?;
        let origin = if url.scheme().starts_with("http") { Origin::of(&url) } else { None };
        let problem = match origin {
            None => "it must start with http:// or https://".into(),
            Some(_) if has_credentials(&url) => "it must not hold a user name or password".into(),
            Some(origin) if !self.reaches(&url) => {
                format!("it is not on loopback; allow it with `--allow-origin {origin}` or `allowOrigins`")
            }
            Some(_) => return Ok(url),
        };
        Err(Diagnostic::new(Code::UnsafeUrl, format!("{shown} is refused: {problem}")))
    }

    fn reaches(&self, url: &Url) -> bool {
        let loopback = match url.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        };
        Origin::of(url).is_some_and(|origin| loopback || self.allow_origins.contains(&origin))
    }
}

fn has_credentials(url: &Url) -> bool {
    !url.username().is_empty() || url.password().is_some()
}

/// `url` as it may be shown: without the user name and password, even if it does not parse.
pub fn without_credentials(url: &str) -> String {
    if Url::parse(url).is_ok_and(|url| url.has_host() && !has_credentials(&url)) {
        return url.into();
    }
    match (url.split_once("//"), url.rsplit_once('@')) {
        (Some((scheme, _)), Some((front, rest))) if front.len() > scheme.len() => format!("{scheme}//{rest}"),
        (_, Some((_, rest))) => rest.into(),
        (_, None) => url.into(),
    }
}
