//! Bundles, imports, reports for CI, and `gc`.

use std::collections::BTreeMap;

use observer_tests::{Reply, Site, Workspace, zipped};
use serde_json::json;

use crate::audit::{Keys, failing, landed};
use crate::{page, shop};

type Files = BTreeMap<String, Vec<u8>>;

#[test]
fn a_bundle_is_the_same_twice_and_every_file_in_it_is_covered() {
    let ((site, workspace), keys) = (landed(), Keys::new());
    keys.enrol(&workspace, "author", "--require-signed");
    workspace.line("check").exits(0);
    let id = workspace.line("change show --json").json()["id"].as_str().unwrap()[..8].to_owned();
    let (auditor, connections) =
        (Workspace::default().with_variable("FRONTEND_OBSERVER_CHROME", "/none"), site.connections());
    for which in ["", &id] {
        let made = |workspace: &Workspace| {
            workspace.line(&format!("bundle {which} --output b.zip")).exits(0);
            std::fs::read(workspace.path("b.zip")).unwrap()
        };
        assert_eq!(made(&workspace), made(&workspace.copy()));
        auditor.write("b.zip", made(&workspace));
        let levels = auditor
            .line(&format!("verify b.zip --json --trust-root {}", keys.public("admin")))
            .exits(0)
            .json()["levels"]
            .clone();
        assert_eq!(
            levels,
            json!({ "intact": "ok", "re-derived": "ok", "signed": "ok", "trusted": "ok", "anchored": "not-established" })
        );
    }
    let files = workspace.unzip("b.zip");
    let edited = |edit: &dyn Fn(&mut Files)| {
        let mut files = files.clone();
        edit(&mut files);
        auditor.write("edited.zip", zipped(&files));
        auditor.line("verify edited.zip")
    };
    edited(&|_| {}).exits(0);
    for name in files.keys().filter(|name| !name.starts_with("views/")).chain(files.keys().next_back()) {
        edited(&|files| files.get_mut(name).unwrap().push(b' ')).exits(1);
    }
    edited(&|files| drop(files.insert("extra.html".into(), Vec::new()))).exits(1).says("extra.html does not belong");
    edited(&|files| drop(files.remove("index.html"))).exits(1).says("index.html is missing");
    let attempt = files
        .iter()
        .find(|(name, act)| name.starts_with("acts/") && String::from_utf8_lossy(act).contains(r#""kind":"attempt""#))
        .unwrap()
        .0;
    edited(&|files| drop(files.remove(attempt))).exits(1).says("Intact: failed").says("its act is left out");
    assert!(
        files.keys().filter(|name| name.starts_with("acts/") && name.ends_with("json")).count()
            < workspace.acts().len()
    );
    assert_eq!(site.connections(), connections);
    workspace.line("import b.zip").exits(1).says("holds one change");
}

#[test]
fn a_forged_pass_shows_in_a_bundle_too() {
    let (_site, workspace) = landed();
    workspace.forge(|acts| {
        acts.truncate(acts.iter().position(|(act, _)| act["kind"] == "attempt").unwrap() + 1);
        let check = &mut acts.last_mut().unwrap().0["body"]["step"]["attempt"]["check"];
        (check["status"], check["scenes"]["home@desktop"]["status"]) = (json!("PASS"), json!("PASS"));
    });
    workspace.line("bundle --output b.zip").exits(0);
    assert_eq!(failing(&workspace, "b.zip"), "re-derived");
    workspace.line("import b.zip").exits(1).says("nothing was imported");
}

#[test]
fn a_hostile_archive_is_refused_and_nothing_is_written() {
    let workspace = Workspace::project(&Site::with_page(""), json!({}));
    let of = |names: &[&str]| zipped(&names.iter().map(|name| (name.to_string(), b"{}".to_vec())).collect());
    let replaced = |mut bytes: Vec<u8>, old: &[u8], new: &[u8]| {
        while let Some(at) = bytes.windows(old.len()).position(|window| window == old) {
            bytes[at..at + new.len()].copy_from_slice(new);
        }
        bytes
    };
    let in_directory = |offset: usize, value: u32| {
        let mut bytes = of(&["file"]);
        let at = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap() + offset;
        bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
        bytes
    };
    let cases = [
        (of(&["../escape"]), "leads out of it"),
        (of(&["/etc/escape"]), "leads out of it"),
        (of(&["a\\..\\b"]), "leads out of it"),
        (replaced(of(&["name-1", "name-2"]), b"name-2", b"name-1"), "the same name"),
        (in_directory(38, 0o120777 << 16), "is a link"),
        (in_directory(24, 300 << 20), "more than 256 MiB"),
        (of(&["other"]), "bundle.json is missing"),
        (b"not a zip".to_vec(), "not a readable ZIP file"),
    ];
    for (bytes, reason) in cases {
        workspace.write("b.zip", bytes);
        let before = workspace.files("..");
        ["verify b.zip", "import b.zip"]
            .iter()
            .for_each(|line| drop(workspace.line(line).exits(1).says("[bundle-invalid]").says(reason)));
        assert_eq!(workspace.files(".."), before);
    }
}

#[test]
fn a_whole_projects_bundle_restores_a_fresh_clone() {
    let (site, workspace) = landed();
    workspace.line("bundle --output b.zip").exits(0);
    let import = format!("import {}", workspace.path("b.zip").display());
    let (clone, stranger) = (Workspace::default(), Workspace::project(&site, json!({})).approved());
    ["frontend-observer.json", "frontend-observer.lock"]
        .iter()
        .for_each(|name| clone.write(name, workspace.read(name)));
    clone.line("check").exits(3);
    clone.line(&import).exits(0).says("Imported: 12 acts");
    clone.line(&import).exits(0).says("Imported: 0 acts");
    assert_eq!(clone.acts()[..12], workspace.acts());
    ["check", "verify"].iter().for_each(|line| drop(clone.line(line).exits(0)));
    stranger.line(&import).exits(1).says("the bundle is of project");
}

#[test]
fn a_project_of_the_original_keeps_its_ids_and_bytes() {
    let (site, made) = crate::original::project();
    made.write("design.png", std::fs::read(observer_tests::repository().join("fixtures/images/plain.png")).unwrap());
    made.write("items.json", r#"{ "items": [] }"#);
    let reference = made.line("import-reference design.png").exits(0).label("Reference");
    for line in [
        "capture baseline",
        "annotation save --items-file items.json",
        &format!("approve-reference --reference {reference}"),
    ] {
        made.line(line).exits(0);
    }
    made.line("check").exits(2);
    // That tool has the same folders, but no log, and formats its numbers and lines in its own way.
    let workspace = Workspace::default();
    workspace.write("frontend-observer.json", made.read("frontend-observer.json"));
    workspace.write(".frontend-observer/catalog.json", made.read(".frontend-observer/catalog.json"));
    for (path, content) in made.files(".frontend-observer/evidence") {
        let respaced = String::from_utf8(content.clone())
            .ok()
            .filter(|_| path.ends_with("manifest.json"))
            .map(|text| text.replace("  ", "\t"));
        workspace
            .write(&format!(".frontend-observer/evidence/{}", path.display()), respaced.map_or(content, Into::into));
    }
    let evidence = workspace.files(".frontend-observer/evidence");
    workspace.line("verify").exits(1).says("`import .`");
    workspace.line("import .").exits(0).says("Imported: 6 acts");
    workspace.line("import .").exits(0).says("Imported: 0 acts");
    assert!(workspace.acts().iter().all(|act| act["imported"] == true));
    workspace.line("verify").exits(0).says("6 acts imported from another tool, and not witnessed");
    std::fs::remove_dir_all(workspace.path(".frontend-observer/evidence")).unwrap();
    workspace.line("replay").exits(0);
    assert_eq!(workspace.files(".frontend-observer/evidence"), evidence);

    site.page(&page(70));
    let baseline = workspace.line("check --json").exits(2).json()["baseline"]["observationId"].clone();
    assert_eq!(baseline, made.json(".frontend-observer/catalog.json")["observations"]["baseline"]["observationId"]);
    workspace.line("reference list").exits(0).says("approved");
    workspace.line("status").exits(0).says("captured, not approved");
    workspace.line("import .").exits(0).says("Imported: 0 acts");
    made.line("import .").exits(1).says("made from its own log");
}

#[test]
fn peoples_text_stays_text_in_every_report() {
    const HOSTILE: &str = "=1+1,\"`x`</title><script>document.title='run'</script>![a](//b)@all]]>\u{1b}[2J";
    let (site, workspace) = shop();
    let workspace = workspace.approved().with_variable("FRONTEND_OBSERVER_ACTOR", "@SUM(A1) <a@example.test>");
    workspace
        .run(&["change", "start", HOSTILE, "-m", HOSTILE, "--activate", "--request", "header.height +10"])
        .exits(0)
        .never_says("\u{1b}");
    site.page(&page(70).replace("Tea", &HOSTILE.replace('<', "&lt;")));
    workspace
        .line("change check --junit out/r.xml --markdown out/r.md --html out/r.html")
        .exits(1)
        .never_says("\u{1b}");
    workspace.run(&["change", "correct", "-m", HOSTILE]).exits(0);
    workspace.line("bundle --output b.zip").exits(0);

    let xml = workspace.read("out/r.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(
        failure.text().unwrap().contains("</title><script>")
            && failure.parent().unwrap().attribute("name") == Some("home@desktop")
    );
    let markdown = workspace.read("out/r.md");
    assert!(
        markdown.starts_with("## frontend-observer: FAIL")
            && markdown.contains(&format!("`` {} ``", HOSTILE.replace('\u{1b}', " "))),
        "{markdown}"
    );
    let table =
        workspace.line("log --csv --actor sum --kind start,review --scene home --since 2020-01-01").exits(0).stdout;
    let rows: Vec<_> = csv::Reader::from_reader(table.as_bytes()).records().map(Result::unwrap).collect();
    assert_eq!((rows.len(), &rows[0][3], &rows[1][4]), (2, "'@SUM(A1) <a@example.test>", "review"));
    assert_eq!(workspace.line(&format!("log --change {}", &rows[0][6][..6])).exits(0).stdout.lines().count(), 4);
    assert_eq!(workspace.line("log --until 2020-01-01").exits(0).stdout, "");

    // Chromium loads each page with nothing else to reach, and finds the words as words.
    for html in [workspace.read("out/r.html").into_bytes(), workspace.unzip("b.zip").remove("index.html").unwrap()] {
        let pages = Site::with_page("");
        pages.route("/", Reply::new(html));
        let seen = Workspace::default()
            .run(&[
                "observe",
                "--url",
                &pages.url(),
                "--target",
                "script=script",
                "--target",
                "marked=figure:last-child > svg:has(rect)",
            ])
            .exits(0)
            .manifest();
        let found = |name: &str| seen["targetEvidence"][name]["resolution"]["value"]["selectionStatus"].clone();
        assert_eq!([found("script"), found("marked")], ["not-found", "matched"]);
        assert!(
            seen["pageEvidence"]["title"]["value"] != "run"
                && pages.requests("/").iter().all(|request| ["/", "/favicon.ico"].contains(&request.target.as_str()))
        );
    }
    workspace.write("frontend-observer.json", "{");
    workspace.line("check --junit r.xml --markdown r.md --html r.html").exits(3);
    assert!(workspace.read("r.xml").contains("<error") && workspace.read("r.html").contains("not valid JSON"));
}

#[test]
fn gc_drops_only_what_old_plain_checks_mention() {
    let (site, workspace) = landed();
    for height in [71, 72, 73] {
        site.page(&page(height));
        workspace.line("check").exits(1);
    }
    let (acts, files) = (workspace.acts(), workspace.files(".frontend-observer/blobs"));
    workspace.line("bundle --output before.zip").exits(0);
    assert_eq!(workspace.line("gc --json").exits(0).json()["blobs"], 0);
    let planned = workspace.line("gc --keep-days 0 --dry-run --json").exits(0).json();
    assert_eq!(workspace.files(".frontend-observer/blobs"), files);
    assert!(
        workspace.line("gc --keep-days 0 --json").exits(0).json() == planned && planned["blobs"].as_u64() > Some(10)
    );
    assert_eq!(workspace.acts(), acts);
    workspace.line("verify").exits(0).says("nothing pins it");
    workspace.line("bundle --output after.zip").exits(0);
    assert_eq!(workspace.unzip("before.zip"), workspace.unzip("after.zip"));
    ["replay", "approve", "check", "verify"].iter().for_each(|line| drop(workspace.line(line).exits(0)));
}
