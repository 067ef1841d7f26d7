//! Every file that a command reads, as editors and shells on any system save it.

use std::path::Path;
use std::time::{Duration, Instant};

use observer_tests::{Outcome, Reply, Site, Workspace};
use serde_json::{Value, json};

use crate::audit::Keys;
use crate::change_contract;
use crate::references::{hero_project, import_hero};

/// Where an input is saved, unless its place is fixed.
const FILE: &str = "Meine Dateien/größe 一.txt";

struct Input {
    path: String,
    text: String,
    /// A command line, in which `FILE` stands for the file.
    line: String,
    /// What the result holds only if the file was understood.
    proof: String,
    /// The keys of the config that name the file.
    keys: Value,
}

impl Input {
    fn text(line: &str, text: &str, proof: &str) -> Self {
        let line = line.replace("FILE", &format!("'{FILE}'"));
        Self { path: FILE.into(), text: text.into(), line, proof: proof.into(), keys: json!({}) }
    }

    fn json(line: &str, document: Value, proof: &str) -> Self {
        Self::text(line, &format!("{document:#}\n"), proof)
    }

    fn at(self, path: &str) -> Self {
        Self { path: path.into(), ..self }
    }

    fn configured(self, keys: Value) -> Self {
        Self { keys, ..self }
    }

    /// Runs its command in a copy of `project`, in a folder of this name.
    fn run(&self, project: &Workspace, folder: &'static str, bytes: &[u8]) -> (Workspace, Outcome) {
        let copy = Workspace::named(folder);
        project.files("").iter().for_each(|(path, content)| copy.write(path.to_str().unwrap(), content));
        copy.configure(self.keys.clone());
        copy.write(&self.path, bytes);
        let outcome = copy.line(&self.line);
        (copy, outcome)
    }

    /// The exit code, the output and what was written, without the folder, ids and times.
    fn result(&self, project: &Workspace, folder: &'static str, bytes: &[u8]) -> String {
        let (copy, outcome) = self.run(project, folder, bytes);
        let artifact = outcome.stdout.lines().find_map(|line| line.strip_prefix("Artifact: "));
        let manifest = artifact.map(|folder| copy.read(&format!("{folder}/manifest.json"))).unwrap_or_default();
        let written = if self.line.starts_with("init") { copy.read("frontend-observer.json") } else { manifest };
        let all = format!("{:?}\n{}{}{written}", outcome.code, outcome.stdout, outcome.stderr)
            .replace(copy.path("").to_str().unwrap().trim_end_matches('/'), "");
        assert!(all.contains(&self.proof), "`{}` on {} does not give {:?}:\n{all}", self.line, self.path, self.proof);
        let varies =
            |word: &&str| word.len() >= 12 && word.chars().all(|c| c.is_ascii_hexdigit() || "-:.TZ".contains(c));
        let words = all.split(|c: char| !c.is_alphanumeric() && !"-:.".contains(c));
        words.filter(|word| !word.is_empty() && !varies(&word.trim_start_matches(':'))).collect::<Vec<_>>().join(" ")
    }
}

/// A project with a baseline, a design and a change, and one of each input that works in it.
fn inputs() -> (Site, Workspace, Vec<Input>) {
    let (site, project) = hero_project();
    let inside = |outcome: Outcome| {
        Path::new(&outcome.label("Artifact")).strip_prefix(project.path("")).unwrap().display().to_string()
    };
    site.route("/who", Reply::new("<script>document.title = localStorage.name</script>"));
    let observe = format!("observe --url {} --viewport 800x600", site.url());
    let seen = inside(project.line(&format!("{observe} --target hero=#hero")).exits(0));
    let observation = project.json(&format!("{seen}/manifest.json"));
    let design = import_hero(&project, &[]).label("Reference");
    let design = inside(project.line(&format!("approve-reference --reference {design} --output designs")).exits(0));
    let bindings = json!({ "bindings": [{ "referenceRegion": "hero", "runtimeTarget": "hero" }] });
    let settings = json!({ "geometryTolerancePx": 0.25 });
    project.write("qa ü/bindings.json", format!("{bindings:#}\n"));
    project.write("qa ü/settings.json", format!("{settings:#}\n"));
    let reference = json!({ "approvedArtifact": design, "bindingsFile": "qa ü/bindings.json" });
    project
        .configure(json!({ "acceptance": { "reference": reference, "comparisonConfigFile": "qa ü/settings.json" } }));
    project.line("check").exits(1);
    project.line("change start Wider --activate --request 'hero.width +7'").exits(0);
    let context = project.line("change handoff").exits(0).json()["boundedAgentContext"].clone();
    let public_key = std::fs::read_to_string(Keys::new().public("admin")).unwrap();

    let mut config = project.json("frontend-observer.json");
    config["pages"]["größe"] = json!({ "path": "/größe" });
    let targets = json!({ "targets": [{ "name": "tea", "locators": [{ "kind": "text", "text": "Tee für 一" }] }] });
    let clause = json!({ "clauseId": "größer", "category": "requested", "supportingEvidence": [],
                         "primitive": { "kind": "target-visible", "target": "hero" } });
    let contract: Value = serde_json::from_str(&change_contract("c", json!([clause]))).unwrap();
    let baseline = json!({
        "artifactKind": "my-frontend-observer/frontend-contract", "schemaVersion": "1.0.0", "contractClass": "baseline",
        "baselineId": "b", "clauses": [], "provenance": { "approvedAt": "im März" },
        "sourceObservation": { "observationId": observation["observationId"], "requestId": observation["requestId"],
                               "producer": observation["producer"], "observationSchemaVersion": "1.2.0" },
    });
    let note = json!({ "annotationItemId": "why", "interpretation": { "state": "uninterpreted" },
                       "mark": { "kind": "note", "anchor": { "x": 0, "y": 0 }, "text": "Größer" } });
    let requirement = json!({ "category": "requested", "tolerance": { "kind": "percent", "amount": 3.25 },
                              "subject": { "kind": "region-property", "region": "r", "property": "width" } });
    let candidates = json!({
        "staticProducer": { "name": "indexer", "version": "1", "indexId": "i" }, "correlatedAt": "now",
        "targets": [{ "runtimeTargetId": "hero", "required": true, "runtimeEvidenceRefs": [],
                      "candidates": [{ "candidateId": "file:src/Größe.tsx", "kind": "file", "evidenceRefs": [] }] }],
    });
    let storage = json!({ "origin": site.url(), "localStorage": [{ "name": "name", "value": "Jörg" }] });
    let signed_in = json!({ "login": { "storageState": FILE }, "pages": { "who": { "path": "/who" } } });

    let import = "import-reference design.png";
    let region = json!({ "id": "banner", "rectangle": { "x": 0, "y": 0, "width": 9, "height": 9 } });
    let scroll = json!({ "action": { "kind": "window-scroll-by", "deltaX": 0, "deltaY": 617 } });
    let sitemap = "<?xml version=\"1.0\"?>\n<urlset>\n<url><loc>\nhttp://localhost/größe\n</loc></url>\n</urlset>\n";
    let init = format!("init --replace --url {} --target a=a --sitemap FILE", site.url());
    let fidelity = format!("evaluate-reference-fidelity --reference {design} --candidate {seen} --bindings-file FILE");
    let compare = format!("compare --before {seen} --output 'Aus ü' --after");
    let inputs = vec![
        Input::json("status", config, "größe@desktop").at("frontend-observer.json"),
        Input::text("status", &project.read("frontend-observer.lock"), "approved").at("frontend-observer.lock"),
        Input::json(&format!("{observe} --targets-file FILE"), targets, "Tee für 一"),
        Input::json(&format!("{observe} --state-file FILE"), json!({ "theme": "sepia" }), "sepia"),
        Input::json(&format!("{observe} --scroll-scenario-file FILE"), scroll, "617"),
        Input::json(&format!("{compare} {seen} --config-file FILE"), json!({ "geometryTolerancePx": 2.75 }), "2.75"),
        Input::json(&format!("{compare} 'Kopie ä'"), observation, "State: comparable").at("Kopie ä/manifest.json"),
        Input::json("save-change-contract --contract-file FILE --output 'Aus ü'", contract, "größer"),
        Input::json(
            &format!("approve-baseline --observation {seen} --contract-file FILE --output b"),
            baseline,
            "März",
        ),
        Input::json(&format!("{import} --regions-file FILE"), json!({ "regions": [region] }), "banner"),
        Input::json(
            &format!("{import} --region r=0,0,9,9 --requirements-file FILE"),
            json!({ "requirements": [requirement] }),
            "3.25",
        ),
        Input::json(&format!("{import} --applicability-file FILE"), json!({ "theme": "sepia" }), "sepia"),
        Input::json(&fidelity, bindings.clone(), "410"),
        Input::json("check", bindings, "page 410").at("qa ü/bindings.json"),
        Input::json("check", settings, "Check: FAIL").at("qa ü/settings.json"),
        Input::json("annotation save --items-file FILE", json!({ "items": [note] }), "Größer"),
        Input::json("context --static-candidates FILE", candidates, "Größe.tsx"),
        Input::json("change handoff --context-file FILE", context, "supplementalContext"),
        Input::text("verify --checkpoint FILE", &project.line("checkpoint").exits(0).stdout, "Anchored: ok"),
        Input::text("verify --trust-root FILE", &public_key, "Trusted: failed"),
        Input::text(&init, sitemap, "/gr%C3%B6%C3%9Fe"),
        Input::json("capture who", json!({ "cookies": [], "origins": [storage] }), "Jörg").configured(signed_in),
    ];
    (site, project, inputs)
}

#[test]
fn every_input_reads_alike_however_it_was_saved() {
    let (_site, project, inputs) = inputs();
    for input in inputs {
        let expected = input.result(&project, "plain", input.text.as_bytes());
        let windows = format!("\u{feff}{}", input.text.replace('\n', "\r\n"));
        let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        for bytes in [windows.as_bytes(), &utf16(u16::to_le_bytes), &utf16(u16::to_be_bytes)] {
            assert_eq!(input.result(&project, "Mein Projekt (ü 一)", bytes), expected, "{}", input.line);
        }
    }
}

#[test]
fn every_input_names_what_is_wrong_with_its_text() {
    let (_site, project, inputs) = inputs();
    let deep = "[".repeat(100_000);
    let anywhere: [(&[u8], _); 2] = [
        (b"{\"gr\xf6\xdfe\": 1}", "not UTF-8 text; save it as UTF-8"),
        (&vec![b' '; 17 << 20], "larger than the limit"),
    ];
    let in_json = [
        ("{\r\n  \"größe\": [1,]\r\n}", "trailing comma at line 2 column 15; remove the comma"),
        ("{\r\n  \"größe\": 1 // why\r\n}", "a comment at line 2 column 14; JSON has none"),
        ("/* what */\n{}", "a comment at line 1 column 1"),
        ("{\n  “a”: 1\n}", "a single or curly quote at line 2 column 3"),
        ("```json\n{}\n```", "a Markdown fence at line 1 column 1"),
        ("{\"a\": NaN}", "a number that is not finite at line 1 column 7"),
        ("\r\n", "the file is empty"),
        (&deep, "nesting beyond the limit of 127 levels at line 1 column 128"),
    ];
    let settings = inputs.iter().find(|input| input.line.contains("--config-file")).unwrap();
    let quoted = settings.run(&project, "plain", br#"{"geometryTolerancePx": "1.5"}"#).1;
    quoted.exits(1).says(r#"at $.geometryTolerancePx: invalid type: string "1.5", expected a number"#);
    for input in inputs {
        let in_json =
            in_json.iter().filter(|_| input.text.starts_with('{')).map(|(text, said)| (text.as_bytes(), *said));
        for (bytes, said) in anywhere.into_iter().chain(in_json) {
            let outcome = input.run(&project, "plain", bytes).1;
            assert_eq!(outcome.code, Some(if input.line == "check" { 3 } else { 1 }), "{}: {said}", input.line);
            outcome.says(said).says(input.path.split('/').next().unwrap());
        }
    }
}

#[test]
fn a_list_beyond_its_limit_is_refused_quickly() {
    let (_site, project, inputs) = inputs();
    let limits = [
        ("targets-file", "/targets", "at most 20 targets"),
        ("targets-file", "/targets/0/locators", "1 to 5 locators"),
        ("save-change-contract", "/clauses", "at most 2000 clauses"),
        ("regions-file", "/regions", "the limit is 20"),
        ("requirements-file", "/requirements", "the limit is 50"),
        ("bindings-file", "/bindings", "there is no region `n0`"),
        ("items-file", "/items", "the limit is 100"),
        ("status", "/targets", "at most 20 targets"),
    ];
    for (command, pointer, said) in limits {
        let input = inputs.iter().find(|input| input.line.contains(command)).unwrap();
        let mut document: Value = serde_json::from_str(&input.text).unwrap();
        let list = document.pointer_mut(pointer).unwrap();
        let renamed = |n: usize| {
            let mut item = list[0].clone();
            for key in ["name", "id", "clauseId", "annotationItemId", "referenceRegion"] {
                item.get_mut(key).into_iter().for_each(|name| *name = format!("n{n}").into());
            }
            item
        };
        *list = (0..30_000).map(renamed).collect();
        let started = Instant::now();
        let outcome = input.run(&project, "plain", document.to_string().as_bytes()).1.exits(1).says(said);
        assert!(outcome.stderr.len() < 10_000, "{command} {pointer} floods the terminal");
        assert!(started.elapsed() < Duration::from_secs(20), "{command} {pointer} took {:?}", started.elapsed());
    }
    project.configure(json!({ "mask": vec!["a"; 201] }));
    project.line("status").exits(1).says("at $.pages.home: expected at most 200 entries in `mask`, found 201");
    let pages: serde_json::Map<_, _> = (0..2001).map(|n| (format!("p{n}"), json!({ "path": "/" }))).collect();
    project.configure(json!({ "mask": null, "pages": pages }));
    project.line("status").exits(1).says("at most 2000 scenes");
}
