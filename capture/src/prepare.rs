//! Setting a tab up as its scene asks, before anything is loaded.

use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::observation::Origin;
use observer_engine::model::project::Source;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::activity::WORLD;
use crate::interception::Interception;
use crate::tab::Tab;
use crate::{Job, Result};

const MAIN_WORLD: &str = concat!(
    include_str!("../scripts/main-canvas.js"),
    include_str!("../scripts/main-clock.js"),
    include_str!("../scripts/main-timers.js"),
    include_str!("../scripts/main-scrolling.js"),
    include_str!("../scripts/main-world.js"),
);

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
    // Scenes that run side by side must not make up the same ids for one server.
    let seed = format!("{} {}", scene.path, scene.viewport)
        .bytes()
        .fold(0_i32, |seed, byte| seed.wrapping_mul(31) ^ i32::from(byte));
    let settings = json!({
        "seed": seed,
        "fixedDate": scene.clock.map(|time| time.unix_ms()),
        "isFontless": job.is_fontless,
        "isStory": scene.source == Source::Story,
        "stoppedTimers": job.retake.stopped_timers,
    });
    let mut agent = json!({ "userAgent": user_agent, "acceptLanguage": locale });
    if scene.mobile {
        make_mobile(&mut agent, user_agent);
    }
    let storage =
        session.as_ref().map(|session| format!("seedStorage({});", json!(session.origins))).unwrap_or_default();
    let mut commands = vec![
        (
            "Emulation.setDeviceMetricsOverride",
            json!({ "width": width, "height": height, "screenWidth": width, "screenHeight": height, "deviceScaleFactor": scale, "mobile": scene.mobile }),
        ),
        (
            "Emulation.setEmulatedMedia",
            json!({ "features": [{ "name": "prefers-color-scheme", "value": scene.color_scheme.unwrap_or_default() }] }),
        ),
        (
            "Page.addScriptToEvaluateOnNewDocument",
            json!({ "source": format!("(() => {{ {MAIN_WORLD}\nwatchScripts({settings}); {storage} }})()") }),
        ),
        // The machine's own language and time zone must not show.
        ("Emulation.setUserAgentOverride", agent),
        ("Emulation.setLocaleOverride", json!({ "locale": locale })),
        ("Emulation.setTimezoneOverride", json!({ "timezoneId": scene.time_zone.clone().unwrap_or_default() })),
    ];
    if scene.mobile {
        commands.push(("Emulation.setTouchEmulationEnabled", json!({ "enabled": true, "maxTouchPoints": 5 })));
        let script = json!({ "source": "settleWidthEarly();", "worldName": WORLD });
        commands.push(("Page.addScriptToEvaluateOnNewDocument", script));
    }
    if let Some(css) = &job.held_boxes {
        let source = format!("holdBoxes({});", json!(css));
        commands.push(("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source, "worldName": WORLD })));
    }
    if job.accept_insecure_certs {
        commands.push(("Security.setIgnoreCertificateErrors", json!({ "ignore": true })));
    }
    let interception = Interception { origin: origin.clone(), headers, mocks: job.mocks.clone() };
    commands.extend(interception.patterns().map(|patterns| ("Fetch.enable", patterns)));
    tab.activity.send_modify(|activity| {
        activity.policy = Some(job.policy.clone());
        activity.exchanges = job.wants_inputs.then(Default::default);
        activity.interception = Some(interception);
    });
    let replies = tab.call_all(commands).await.map_err(|refusal| match &scene.time_zone {
        Some(zone) if refusal.message.contains("Timezone") => {
            Diagnostic::invalid(format!("`{zone}` is not a time zone; expected one like Europe/Berlin"))
        }
        _ => refusal,
    })?;
    let scripts = replies.iter().filter_map(|reply| Some(reply["identifier"].as_str()?.to_owned()));
    tab.activity.send_modify(|activity| activity.scripts.extend(scripts));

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

/// What this version of Chrome says of itself on Android.
fn make_mobile(agent: &mut Value, own: &str) {
    let version = own.split("Chrome/").nth(1).and_then(|rest| rest.split('.').next()).unwrap_or_default();
    agent["userAgent"] = format!(
        "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{version}.0.0.0 Mobile Safari/537.36"
    )
    .into();
    agent["userAgentMetadata"] =
        json!({ "platform": "Android", "platformVersion": "10", "architecture": "", "model": "K", "mobile": true });
}
