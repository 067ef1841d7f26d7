//! The JSON Schemas, held against real files by a validator that shares no code with the program.

use std::collections::BTreeSet;
use std::fs;

use insta::assert_snapshot;
use observer_engine::schema::FORMATS;
use observer_tests::{Site, Workspace, repository};
use serde_json::{Value, json};

use crate::common::hero::{approve_design, hero_page, hero_project, import_hero};
use crate::common::shop::page;
use crate::common::{documented, empty_folder};

/// What the printed schema of this name says against a document.
fn validator(name: &str) -> impl Fn(&Value) -> Result<(), String> + use<> {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:format", Workspace::default().run(&["schema", name]).exits(0).json()).unwrap();
    let index = compiler.compile("urn:format", &mut schemas).unwrap();
    move |document| schemas.validate(document, index).map_err(|error| format!("{error:#}"))
}

/// Asserts that the validator refused a document for what is at this JSON pointer.
#[track_caller]
fn refused_at(pointer: &str, verdict: Result<(), String>) {
    let error = verdict.expect_err(pointer);
    assert!(error.contains(&format!("at '{pointer}'")), "not refused at {pointer}: {error}");
}

fn file(relative: &str) -> Value {
    serde_json::from_slice(&fs::read(repository().join(relative)).unwrap()).unwrap()
}

/// Every manifest in the project, with the name of its schema.
fn manifests(workspace: &Workspace) -> Vec<(String, Value)> {
    let files = workspace.files("").into_iter().filter(|(path, _)| path.ends_with("manifest.json"));
    let named = |manifest: Value| {
        let name = match manifest["artifactKind"].as_str().unwrap().rsplit(['/', '-']).next().unwrap() {
            "contract" => format!("{}-contract", manifest["contractClass"].as_str().unwrap()),
            name => name.into(),
        };
        (name, manifest)
    };
    files.map(|(_, bytes)| named(serde_json::from_slice(&bytes).unwrap())).collect()
}

#[test]
fn the_committed_schemas_are_the_printed_ones() {
    let workspace = Workspace::default();
    let listed = workspace.line("schema").exits(0).stdout;
    for name in listed.lines().map(|line| line.split(' ').next().unwrap()) {
        documented(&format!("schemas/{name}.json"), &workspace.run(&["schema", name]).exits(0).stdout);
    }
    assert_eq!(fs::read_dir(repository().join("docs/schemas")).unwrap().count(), listed.lines().count());
    assert_snapshot!(workspace.line("schema settings"), @"
    [stderr] error: invalid value 'settings' for '[NAME]'
    [stderr]   [possible values: config, check-result, observation, comparison, baseline-contract, change-contract, evaluation, reference, annotation, workflow]
    [stderr]
    [stderr] For more information, try '--help'.
    [exit 1]
    ");
}

#[test]
fn every_frozen_manifest_fits_its_own_schema_and_no_other() {
    // Its log holds every kind of act.
    let workspace = Workspace::sample("format-1");
    workspace.line("replay").exits(0);
    let manifests = manifests(&workspace);
    for format in FORMATS {
        let validate = validator(format.name);
        for (name, manifest) in &manifests {
            if name != format.name {
                // Two formats differ in their keys, which is a fault of the document as a whole.
                refused_at("", validate(manifest));
                continue;
            }
            validate(manifest).unwrap();
            for (key, value) in manifest.as_object().unwrap() {
                let mut wrong = manifest.clone();
                wrong[key] = if value.is_string() { json!(7) } else { json!("seven") };
                refused_at(&format!("/{key}"), validate(&wrong));
            }
        }
    }
    let seen: BTreeSet<_> = manifests.iter().map(|(name, _)| name.as_str()).chain(["config", "check-result"]).collect();
    assert_eq!(seen, FORMATS.iter().map(|format| format.name).collect());
}

#[test]
fn results_and_manifests_of_today_fit_their_schemas() {
    let validate = validator("check-result");
    validate(&Workspace::default().line("check --json").exits(3).json()).unwrap();
    let (site, workspace) = hero_project();
    let passed = workspace.line("check --json").exits(0).json();
    validate(&passed).unwrap();
    site.page(&hero_page(190, 44));
    validate(&workspace.line("check --json --scene home --protect 'header unchanged'").exits(1).json()).unwrap();
    let design = approve_design(&workspace, &import_hero(&workspace, "").label("Reference"));
    workspace.line(&format!("change start Wider --reference {design} --bind hero=hero --activate")).exits(0);
    validate(&workspace.line("change check --json").exits(1).json()).unwrap();
    for (name, manifest) in manifests(&workspace) {
        validator(&name)(&manifest).unwrap();
    }

    for (pointer, value) in [("/status", json!("OK")), ("/act", json!("12")), ("/scenes/0/changeCount", json!(-1))] {
        let mut wrong = passed.clone();
        *wrong.pointer_mut(pointer).unwrap() = value;
        refused_at(pointer, validate(&wrong));
    }
}

#[test]
fn the_configs_that_we_ship_write_and_show_fit_the_schema() {
    let validate = validator("config");
    let site = Site::with_page(&page(60));
    let workspace = empty_folder();
    workspace.run(&["init", "--url", &site.url()]).exits(0);
    validate(&workspace.json("frontend-observer.json")).unwrap();
    validate(&file("migrations/samples/format-1/frontend-observer.json")).unwrap();
    let mut demo = file("cli/demo/frontend-observer.json");
    demo["baseUrl"] = demo["baseUrl"].as_str().unwrap().replace("{port}", "3000").into();
    validate(&demo).unwrap();

    let manual =
        ["docs/config.md", "docs/migrating.md"].map(|page| fs::read_to_string(repository().join(page)).unwrap());
    let manual = manual.concat();
    let examples = manual.split("```json\n").skip(1).filter_map(|rest| rest.split("```").next());
    let whole: Vec<_> = examples.filter(|example| example.contains("schemaVersion")).collect();
    assert_eq!(whole.len(), 2);
    for example in whole {
        validate(&serde_json::from_str(example).unwrap()).unwrap();
        workspace.write("frontend-observer.json", example);
        workspace.configure(json!({ "$schema": "./config.schema.json" }));
        validate(&workspace.json("frontend-observer.json")).unwrap();
        workspace.line("status").exits(0);
    }
}

#[test]
fn the_schema_and_the_program_agree_on_a_config() {
    let target = |keys: Value| json!({ "targets": [keys] });
    let many: Vec<_> = (0..21).map(|n| json!({ "name": format!("t{n}"), "selector": "a" })).collect();
    let right = [
        target(json!({ "name": "a", "locators": [{ "kind": "role", "role": "banner" }] })),
        json!({ "targets": many[..20] }),
        json!({ "pages": null, "storybook": { "excludeTags": ["sketch"] } }),
        json!({ "pages": null, "baseUrl": null, "playwright": { "command": "npx playwright test" } }),
        json!({ "login": { "storageState": "auth.json" }, "server": { "command": "x", "timeoutMs": 1000 } }),
        json!({ "steps": [{ "scroll": { "y": 8 } }, { "type": { "selector": "a", "text": { "env": "A" } } }] }),
        json!({ "clock": "2026-01-31T09:00:00Z", "deviceScale": 1.5, "headers": { "X-A": "b" } }),
    ];
    let wrong = [
        json!({ "page": {} }),
        json!({ "pages": {} }),
        json!({ "pages": { "a": {} } }),
        json!({ "pages": { "a": { "path": "/", "locale": null } } }),
        json!({ "pages": { "a": { "path": "/", "colorScheme": null } } }),
        json!({ "pages": { "a": { "path": "/", "viewports": [] } } }),
        json!({ "schemaVersion": "1.1.0" }),
        json!({ "viewports": { "phone": "375 by 667" } }),
        json!({ "$schema": 7 }),
        json!({ "timeoutMs": 999 }),
        json!({ "deviceScale": 5 }),
        json!({ "colorScheme": "sepia" }),
        json!({ "clock": "noon" }),
        json!({ "explicitState": {} }),
        json!({ "steps": [{ "tap": "a" }] }),
        json!({ "login": { "path": "/", "steps": [], "storageState": "auth.json" } }),
        json!({ "targets": many }),
        target(json!({ "selector": "a" })),
        target(json!({ "name": "a" })),
        target(json!({ "name": "a", "selector": "a", "locators": [{ "kind": "id", "value": "a" }] })),
        target(json!({ "name": "a", "locators": [{ "kind": "xpath", "value": "a" }] })),
    ];
    let validate = validator("config");
    let site = Site::with_page("");
    for keys in right {
        let workspace = Workspace::project(&site, keys);
        validate(&workspace.json("frontend-observer.json")).unwrap();
        workspace.line("status").exits(0);
    }
    let refusals = wrong.map(|keys| {
        let workspace = Workspace::project(&site, keys.clone());
        let key = keys.as_object().unwrap().keys().next().unwrap();
        let error = validate(&workspace.json("frontend-observer.json")).expect_err(key);
        assert!(error.contains(key.as_str()), "{error}");
        workspace.line("status").exits(1).stderr
    });
    assert_snapshot!(refusals.concat(), @r#"
    error [project-config-invalid]: frontend-observer.json: at $.page: unknown field `page`, expected one of `$schema`, `schemaVersion`, `baseUrl`, `viewports`, `pages`, `storybook`, `playwright`, `defaultBaseline`, `acceptance`, `timeoutMs`, `acceptInsecureCerts`, `login`, `server`, `targets`, `steps`, `mask`, `cookies`, `headers`, `mocks`, `allowOrigins`, `scrollScenario`, `explicitState`, `colorScheme`, `locale`, `timeZone`, `deviceScale`, `clock`, `expectedStatus`, `geometryTolerancePx`
    error [project-config-invalid]: frontend-observer.json: at $.pages: expected at least one page, like {"home": {"path": "/"}}
    error [project-config-invalid]: frontend-observer.json: at $.pages.a: missing field `path`
    error [project-config-invalid]: frontend-observer.json: at $.pages.a.locale: null is not allowed; give a value or leave it out
    error [project-config-invalid]: frontend-observer.json: at $.pages.a.colorScheme: null is not allowed; give a value or leave it out
    error [project-config-invalid]: frontend-observer.json: at $.pages.a.viewports: expected at least one viewport
    error [project-config-invalid]: frontend-observer.json: at $.baseUrl: unknown field `baseUrl`, expected one of `$schema`, `schemaVersion`, `url`, `viewport`, `targets`, `defaultBaseline`, `acceptance`
    error [project-config-invalid]: frontend-observer.json: at $.viewports.phone: invalid value: "375 by 667", expected WIDTHxHEIGHT, like 1280x720
    error [project-config-invalid]: frontend-observer.json: at $.$schema: invalid type: integer `7`, expected a string
    error [project-config-invalid]: frontend-observer.json: at $.timeoutMs: invalid value: 999, expected a whole number from 1000 to 120000
    error [project-config-invalid]: frontend-observer.json: at $.deviceScale: invalid value: 5, expected a number from 1 to 4
    error [project-config-invalid]: frontend-observer.json: at $.colorScheme: unknown variant `sepia`, expected `light` or `dark`
    error [project-config-invalid]: frontend-observer.json: at $.clock: invalid value: "noon", expected a time like 2026-01-31T09:00:00Z
    error [project-config-invalid]: frontend-observer.json: at $.explicitState: expected at least one of `theme`, `applicationState` and `authenticatedState`
    error [project-config-invalid]: frontend-observer.json: at $.steps[0]: unknown variant `tap`, expected one of `click`, `hover`, `focus`, `type`, `press`, `select`, `scroll`, `waitFor`
    error [project-config-invalid]: frontend-observer.json: at $.login: expected either `path` and `steps`, or `storageState`
    error [project-config-invalid]: frontend-observer.json: at $.targets[20]: expected at most 20 targets
    error [project-config-invalid]: frontend-observer.json: at $.targets[0]: missing field `name`
    error [project-config-invalid]: frontend-observer.json: at $.targets[0]: expected either `selector` or `locators`
    error [project-config-invalid]: frontend-observer.json: at $.targets[0]: expected either `selector` or `locators`
    error [project-config-invalid]: frontend-observer.json: at $.targets[0].locators[0].kind: unknown variant `xpath`, expected one of `id`, `data-attribute`, `semantic-element`, `css`, `role`, `text`
    "#);
}
