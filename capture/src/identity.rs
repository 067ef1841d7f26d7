//! What a browser says of itself.

use serde_json::{Value, json};

use crate::Result;
use crate::cdp::Connection;

pub(crate) struct Identity {
    /// Such as `HeadlessChrome/156.0.8078.73`. No page and no flag changes it.
    pub product: String,
    pub version: String,
    pub platform: String,
    pub user_agent: String,
}

impl Identity {
    pub async fn of(connection: &Connection, platform: String) -> Result<Self> {
        let about: Value = connection.call(None, "Browser.getVersion", json!({})).await?;
        let product = about["product"].as_str().unwrap_or("unknown");
        let version = product.rsplit('/').next().unwrap_or_default().into();
        let user_agent = about["userAgent"].as_str().unwrap_or_default().into();
        Ok(Self { product: product.into(), version, platform, user_agent })
    }
}
