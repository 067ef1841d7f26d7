//! Setting a tab up as its scene asks, before anything is loaded.

use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::observation::Origin;
use serde::de::IgnoredAny;
use serde_json::json;

use crate::activity::WORLD;
use crate::tab::Tab;
use crate::{Job, Result};

const MAIN_WORLD: &str = include_str!("../scripts/main-world.js");

pub(crate) async fn prepare(tab: &Tab, job: &Job, origin: &Origin, user_agent: &str) -> Result<()> {
    let Job { scene, secrets, session, .. } = job;
    let headers: Vec<_> =
        scene.headers.iter().map(|(name, value)| (name.to_string(), secrets.text(value).trim().to_owned())).collect();
    if let Some((name, _)) = headers.iter().find(|(_, value)| value.contains(['\r', '\n', '\0'])) {
        return Err(Diagnostic::invalid(format!("the header {name} holds a line break; give it a value of one line")));
    }
    let scale = scene.scale();
    let (width, height) = (scene.viewport.width, scene.viewport.height);
    let locale = scene.locale.clone().unwrap_or_default();
    let clock = scene.clock.map(|time| format!("fixClock({});", time.unix_ms())).unwrap_or_default();
    let storage =
        session.as_ref().map(|session| format!("seedStorage({});", json!(session.origins))).unwrap_or_default();
    let mut commands = vec![
        (
            "Emulation.setDeviceMetricsOverride",
            json!({ "width": width, "height": height, "screenWidth": width, "screenHeight": height, "deviceScaleFactor": scale, "mobile": false }),
        ),
        (
            "Emulation.setEmulatedMedia",
            json!({ "features": [{ "name": "prefers-color-scheme", "value": scene.color_scheme.unwrap_or_default() }] }),
        ),
        (
            "Page.addScriptToEvaluateOnNewDocument",
            json!({ "source": format!("(() => {{ {MAIN_WORLD}\nwatchScripts(); {clock} {storage} }})()") }),
        ),
        // The machine's own language and time zone must not show.
        ("Emulation.setUserAgentOverride", json!({ "userAgent": user_agent, "acceptLanguage": locale })),
        ("Emulation.setLocaleOverride", json!({ "locale": locale })),
        ("Emulation.setTimezoneOverride", json!({ "timezoneId": scene.time_zone.clone().unwrap_or_default() })),
    ];
    if let Some(css) = &job.held_boxes {
        let source = format!("holdBoxes({});", json!(css));
        commands.push(("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source, "worldName": WORLD })));
    }
    if job.accept_insecure_certs {
        commands.push(("Security.setIgnoreCertificateErrors", json!({ "ignore": true })));
    }
    if !headers.is_empty() {
        // Only for the page's own origin: a token must not travel to a font server.
        commands.push(("Fetch.enable", json!({ "patterns": [{ "urlPattern": format!("{origin}/*") }] })));
    }
    tab.activity.send_modify(|activity| (activity.policy, activity.headers) = (job.policy.clone(), headers));
    tab.call_all(commands).await.map_err(|refusal| match &scene.time_zone {
        Some(zone) if refusal.message.contains("Timezone") => {
            Diagnostic::invalid(format!("`{zone}` is not a time zone; expected one like Europe/Berlin"))
        }
        _ => refusal,
    })?;

    let saved = session.iter().flat_map(|session| &session.cookies).map(|cookie| cookie.parameter());
    let own = scene.cookies.iter().map(|cookie| json!({ "name": cookie.name, "value": secrets.text(&cookie.value), "url": format!("{origin}/"), "path": "/" }));
    let cookies: Vec<_> = saved.chain(own).collect();
    if !cookies.is_empty() {
        let set = tab.call_context::<IgnoredAny>("Storage.setCookies", json!({ "cookies": cookies })).await;
        set.map_err(|refusal| {
            Diagnostic::invalid(format!("{}; check `cookies` and the storage state", refusal.message))
        })?;
    }
    Ok(())
}
