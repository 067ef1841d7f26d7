//! The JSON Schemas, held against real files by a validator that shares no code with the program.

use std::collections::BTreeSet;
use std::fs;

use observer_engine::schema::FORMATS;
use observer_tests::{Site, Workspace, repository};
use serde_json::{Value, json};

use crate::references::{hero_page, hero_project, import_hero};
use crate::{documented, page};

/// What the printed schema of this name says against a document.
fn validator(name: &str) -> impl Fn(&Value) -> Result<(), String> + use<> {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:format", Workspace::default().run(&["schema", name]).exits(0).json()).unwrap();
    let index = compiler.compile("urn:format", &mut schemas).unwrap();
    move |document| schemas.validate(document, index).map_err(|error| format!("{error:#}\nin {document}"))
}

fn file(relative: &str) -> Value {
    serde_json::from_slice(&fs::read(repository().join(relative)).unwrap()).unwrap()
}

/// The frozen sample project, whose log holds every kind of act.
fn sample() -> Workspace {
    let (source, workspace) = (repository().join("migrations/samples/format-1"), Workspace::default());
    for file in walkdir::WalkDir::new(&source).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let relative = file.path().strip_prefix(&source).unwrap().to_str().unwrap();
        workspace.write(&relative.replacen("state/", ".frontend-observer/", 1), fs::read(file.path()).unwrap());
    }
    workspace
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
    workspace.line("schema settings").exits(1).says("possible values: config, check-result");
}

#[test]
fn every_frozen_manifest_fits_its_own_schema_and_no_other() {
    let workspace = sample();
    workspace.line("replay").exits(0);
    let manifests = manifests(&workspace);
    for format in FORMATS {
        let validate = validator(format.name);
        for (name, manifest) in &manifests {
            if name != format.name {
                assert!(validate(manifest).is_err(), "a {name} passes for a {}", format.name);
                continue;
            }
            validate(manifest).unwrap();
            for (key, value) in manifest.as_object().unwrap() {
                let mut wrong = manifest.clone();
                wrong[key] = if value.is_string() { json!(7) } else { json!("seven") };
                assert!(validate(&wrong).is_err(), "a {name} may have {} as its {key}", wrong[key]);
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
    let design = import_hero(&workspace, &[]).label("Reference");
    let design = workspace.line(&format!("approve-reference --reference {design}")).exits(0).label("Reference");
    workspace.line(&format!("change start Wider --reference {design} --bind hero=hero --activate")).exits(0);
    validate(&workspace.line("change check --json").exits(1).json()).unwrap();
    manifests(&workspace).iter().for_each(|(name, manifest)| validator(name)(manifest).unwrap());

    for (pointer, value) in [("/status", json!("OK")), ("/act", json!("12")), ("/scenes/0/changeCount", json!(-1))] {
        let mut wrong = passed.clone();
        *wrong.pointer_mut(pointer).unwrap() = value;
        assert!(validate(&wrong).is_err(), "{pointer}");
    }
}

#[test]
fn the_configs_that_we_ship_write_and_show_fit_the_schema() {
    let (validate, site, workspace) = (validator("config"), Site::with_page(&page(60)), Workspace::default());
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
    let (validate, site) = (validator("config"), Site::with_page(""));
    for (keys, valid) in right.iter().map(|keys| (keys, true)).chain(wrong.iter().map(|keys| (keys, false))) {
        let workspace = Workspace::project(&site, keys.clone());
        assert_eq!(validate(&workspace.json("frontend-observer.json")).is_ok(), valid, "the schema, on {keys}");
        assert_eq!(workspace.line("status").code == Some(0), valid, "the program, on {keys}");
    }
}
