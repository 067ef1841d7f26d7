//! Bundles: what they hold, and that no byte of one can change unnoticed.

use std::collections::BTreeMap;

use insta::assert_snapshot;
use observer_tests::{Outcome, Workspace, normalised, table, zipped};
use serde_json::json;

use crate::common::keys::Keys;
use crate::common::prebuilt;
use crate::common::shop::{landed_shop, shop};
use crate::common::verifying::{failing_levels, forge_a_pass};

type Files = BTreeMap<String, Vec<u8>>;

/// Someone with no project and no browser.
fn auditor() -> Workspace {
    Workspace::default().with_variable("FRONTEND_OBSERVER_CHROME", "/none")
}

/// Writes `b.zip`, of one change or else of the whole project, and gives its bytes.
fn bundle(workspace: &Workspace, change: &str) -> Vec<u8> {
    workspace.line(&format!("bundle {change} --output b.zip")).exits(0);
    workspace.bytes("b.zip")
}

/// Adds signed acts and a plain check after the landed change, and gives that change's short id.
fn govern(workspace: &Workspace, keys: &Keys) -> String {
    keys.enrol(workspace, "author", "--require-signed");
    workspace.line("check").exits(0);
    workspace.line("change show --json").json()["id"].as_str().unwrap()[..8].to_owned()
}

#[test]
fn a_bundle_is_the_same_twice_and_verifies_without_the_project_or_the_site() {
    let (site, workspace) = landed_shop();
    let keys = Keys::new();
    let change = govern(&workspace, &keys);
    let connections = site.connections();
    for which in ["", &change] {
        let bytes = bundle(&workspace, which);
        assert!(bytes == bundle(&workspace.copy(), which));
        let auditor = auditor();
        auditor.write("b.zip", bytes);
        assert_eq!(
            auditor.line(&format!("verify b.zip --json {}", keys.root())).exits(0).json()["levels"],
            json!({ "intact": "ok", "re-derived": "ok", "signed": "ok", "trusted": "ok", "anchored": "not-established" })
        );
    }
    assert_eq!(site.connections(), connections);
}

fn verify_edited(files: &Files, edit: impl FnOnce(&mut Files)) -> Outcome {
    let mut files = files.clone();
    edit(&mut files);
    let auditor = auditor();
    auditor.write("edited.zip", zipped(&files));
    auditor.line("verify edited.zip")
}

#[test]
fn a_bundle_of_one_change_holds_only_its_acts_and_every_file_is_covered() {
    let workspace = prebuilt::landed();
    bundle(&workspace, &govern(&workspace, &Keys::new()));
    let files = workspace.unzip("b.zip");
    let acts: Vec<_> = files.keys().filter(|name| name.starts_with("acts/") && name.ends_with(".json")).collect();
    assert!(acts.len() < workspace.acts().len());
    assert_snapshot!(workspace.line("import b.zip"), @"
    [stderr] error [import-refused]: nothing was imported: the bundle holds one change, and only a whole project's can be imported
    [exit 1]
    ");

    verify_edited(&files, |_| {}).exits(0);
    for name in files.keys() {
        let outcome = verify_edited(&files, |files| files.get_mut(name).unwrap().push(b' '));
        assert_eq!(outcome.code, Some(1), "{name}\n{outcome}");
    }

    let attempt = acts.iter().find(|name| String::from_utf8_lossy(&files[**name]).contains(r#""kind":"attempt""#));
    let edits = [
        ("with another file", verify_edited(&files, |files| drop(files.insert("extra.html".into(), Vec::new())))),
        ("without its page", verify_edited(&files, |files| drop(files.remove("index.html")))),
        ("without the failed attempt", verify_edited(&files, |files| drop(files.remove(*attempt.unwrap())))),
    ];
    let first_findings = edits.map(|(what, outcome)| {
        assert!(outcome.label("Intact").starts_with("failed"), "{outcome}");
        (what, normalised(&outcome.exits(1).label("Finding")))
    });
    assert_snapshot!(table(first_findings), @"
    with another file
        extra.html does not belong in the bundle
    without its page
        index.html is missing
    without the failed attempt
        entry 7 belongs in this bundle, but its act is left out
    ");
}

#[test]
fn a_forged_pass_shows_in_a_bundle_too() {
    let workspace = prebuilt::landed();
    forge_a_pass(&workspace);
    bundle(&workspace, "");
    assert_eq!(failing_levels(&workspace, "b.zip"), "re-derived");
    assert_snapshot!(workspace.line("import b.zip"), @"
    [stderr] error [import-refused]: nothing was imported: entry 7 (attempt [id]): home@desktop is recorded as PASS, but its evidence gives FAIL. `verify` lists every finding
    [exit 1]
    ");
}

fn archive_of(names: &[&str]) -> Vec<u8> {
    zipped(&names.iter().map(|name| (name.to_string(), b"{}".to_vec())).collect())
}

fn archive_with_a_name_twice() -> Vec<u8> {
    let mut bytes = archive_of(&["name-1", "name-2"]);
    while let Some(at) = bytes.windows(6).position(|window| window == b"name-2") {
        bytes[at..at + 6].copy_from_slice(b"name-1");
    }
    bytes
}

/// An archive of one file, with `value` at this offset of its entry in the central directory.
fn archive_that_claims(offset: usize, value: u32) -> Vec<u8> {
    let mut bytes = archive_of(&["file"]);
    let at = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap() + offset;
    bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
    bytes
}

#[test]
fn a_hostile_archive_is_refused_and_nothing_is_written() {
    const SIZE: usize = 24;
    const ATTRIBUTES: usize = 38;
    let archives = [
        ("a parent folder", archive_of(&["../escape"])),
        ("an absolute path", archive_of(&["/etc/escape"])),
        ("backslashes", archive_of(&["a\\..\\b"])),
        ("one name twice", archive_with_a_name_twice()),
        ("a link", archive_that_claims(ATTRIBUTES, 0o120777 << 16)),
        ("300 MiB", archive_that_claims(SIZE, 300 << 20)),
        ("another archive", archive_of(&["other"])),
        ("no archive", b"not a zip".to_vec()),
    ];
    let (_site, workspace) = shop();
    let refusals = archives.map(|(what, bytes)| {
        workspace.write("b.zip", bytes);
        let before = workspace.files("..");
        let refusal = workspace.line("verify ./b.zip").to_string();
        assert_eq!(workspace.line("import b.zip").to_string(), refusal);
        assert!(workspace.files("..") == before, "{what}");
        (what, refusal)
    });
    assert_snapshot!(table(refusals), @r#"
    a parent folder
        [stderr] error [bundle-invalid]: ./b.zip: the path "../escape" leads out of it; get the file that `bundle` wrote
        [exit 1]
    an absolute path
        [stderr] error [bundle-invalid]: ./b.zip: the path "/etc/escape" leads out of it; get the file that `bundle` wrote
        [exit 1]
    backslashes
        [stderr] error [bundle-invalid]: ./b.zip: the path "a\\..\\b" leads out of it; get the file that `bundle` wrote
        [exit 1]
    one name twice
        [stderr] error [bundle-invalid]: ./b.zip: two of its files have the same name; get the file that `bundle` wrote
        [exit 1]
    a link
        [stderr] error [bundle-invalid]: ./b.zip: "file" is a link; get the file that `bundle` wrote
        [exit 1]
    300 MiB
        [stderr] error [bundle-invalid]: ./b.zip: "file" has more than 256 MiB; get the file that `bundle` wrote
        [exit 1]
    another archive
        [stderr] error [bundle-invalid]: ./b.zip: bundle.json is missing; get the file that `bundle` wrote
        [exit 1]
    no archive
        [stderr] error [bundle-invalid]: ./b.zip: it is not a readable ZIP file (invalid Zip archive: Could not find EOCD); get the file that `bundle` wrote
        [exit 1]
    "#);
}
