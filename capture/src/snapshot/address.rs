//! Addresses as a snapshot stores them.

use observer_engine::model::id::Digest;
use observer_engine::model::observation::without_credentials;

use crate::Job;

/// An address as it is on any origin and in any run.
pub(super) fn portable(url: &str, origin: &str, job: &Job) -> String {
    let mut address = match url.split_once(':') {
        Some(("data", _)) => format!("data:{}", Digest::of(url.as_bytes()).short()),
        Some(("blob", _)) => "blob:".into(),
        _ => url
            .strip_prefix(origin)
            .filter(|path| path.starts_with('/'))
            .map_or_else(|| without_credentials(url), String::from),
    };
    job.secrets.redact(&mut address);
    address
}

/// A computed CSS value, with each of its addresses made portable.
pub(super) fn portable_value(value: &str, origin: &str, job: &Job) -> String {
    let mut parts = value.split("url(\"");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| {
        let (url, rest) = part.rsplit_once("\")").unwrap_or((part, ""));
        format!("{text}url(\"{}\"){rest}", portable(url, origin, job))
    })
}
