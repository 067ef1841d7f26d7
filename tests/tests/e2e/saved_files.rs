//! Every file that a command reads, as editors and shells on any system save it.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use insta::assert_snapshot;
use observer_tests::{Outcome, Reply, Workspace, binary, normalised, table};
use serde_json::{Value, json};

use crate::common::hero::{hero_project, import_hero};
use crate::common::keys::Keys;
use crate::common::original::baseline_contract;
use crate::common::prebuilt::Archive;
use crate::common::shop::shop;
use crate::common::{CONFIG, change_contract};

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

    /// Its command, and the flag that takes it or else its fixed path.
    fn title(&self) -> String {
        let command = self.line.split(' ').next().unwrap();
        match self.line.split_once(&format!(" '{FILE}'")) {
            Some((start, _)) => format!("{command} {}", start.rsplit(' ').next().unwrap()),
            None => format!("{command} with {}", self.path),
        }
    }

    /// A copy of the project, in a folder of this name, that is ready for this input.
    fn project(&self, folder: &'static str) -> Workspace {
        let project = FIXTURE.project.unpack_into(Workspace::named(folder).with_shared_browser());
        project.configure(self.keys.clone());
        project
    }

    /// Saves these bytes as the input, and runs its command.
    fn run(&self, project: &Workspace, bytes: impl AsRef<[u8]>) -> Outcome {
        project.write(&self.path, bytes);
        project.line(&self.line)
    }

    /// The transcript and what was written, without the folder's name, ids and times.
    fn result(&self, folder: &'static str, bytes: &[u8]) -> String {
        let project = self.project(folder);
        let outcome = self.run(&project, bytes);
        let labelled = outcome.stdout.lines().find_map(|line| line.strip_prefix("Artifact: ").map(String::from));
        let captured = self.line.starts_with("capture").then(|| outcome.json()["artifact"].as_str().unwrap().into());
        let written = match labelled.or(captured) {
            Some(artifact) => project.read(&format!("{artifact}/manifest.json")),
            None if self.line.starts_with("init") => project.read(CONFIG),
            None => String::new(),
        };
        let all = format!("{outcome}\n{}", normalised(&written)).replace(&format!("[tmp]/{folder}"), "[project]");
        assert!(all.contains(&self.proof), "`{}` on {} does not give {:?}:\n{all}", self.line, self.path, self.proof);
        all
    }
}

struct Fixture {
    project: Archive,
    inputs: Vec<Input>,
}

static FIXTURE: LazyLock<Fixture> = LazyLock::new(fixture);

/// The first input whose command line has this word.
fn input_of(word: &str) -> &'static Input {
    FIXTURE.inputs.iter().find(|input| input.line.contains(word)).unwrap()
}

/// A project with a baseline, a design and a change, and one of each input that works in it.
fn fixture() -> Fixture {
    let (site, project) = hero_project();
    let inside = |outcome: Outcome| {
        Path::new(&outcome.label("Artifact")).strip_prefix(project.path("")).unwrap().display().to_string()
    };
    site.route("/who", Reply::new("<script>document.title = localStorage.name</script>"));
    let observe = format!("observe --url {} --viewport 800x600", site.url());
    let seen = inside(project.line(&format!("{observe} --target hero=#hero")).exits(0));
    let observation = project.json(&format!("{seen}/manifest.json"));
    let design = import_hero(&project, "").label("Reference");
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
    let mut baseline = baseline_contract(&observation, json!([]));
    baseline["provenance"]["approvedAt"] = json!("im März");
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
        Input::json("capture who --json", json!({ "cookies": [], "origins": [storage] }), "Jörg").configured(signed_in),
    ];
    Fixture { project: Archive::of(&project), inputs }
}

#[test]
fn every_input_reads_alike_however_it_was_saved() {
    for input in &FIXTURE.inputs {
        let expected = input.result("plain", input.text.as_bytes());
        let windows = format!("\u{feff}{}", input.text.replace('\n', "\r\n"));
        let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        for bytes in [windows.as_bytes(), &utf16(u16::to_le_bytes), &utf16(u16::to_be_bytes)] {
            assert_eq!(input.result("Mein Projekt (ü 一)", bytes), expected, "{}", input.line);
        }
    }
}

/// What no kind of input may hold.
fn bad_texts() -> Vec<(&'static str, Vec<u8>)> {
    vec![("Latin-1", b"{\"gr\xf6\xdfe\": 1}".into()), ("17 MiB", vec![b' '; 17 << 20])]
}

/// What people and models write in the belief that it is JSON.
fn bad_json() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("a trailing comma", "{\r\n  \"größe\": [1,]\r\n}".into()),
        ("a line comment", "{\r\n  \"größe\": 1 // why\r\n}".into()),
        ("a block comment", "/* what */\n{}".into()),
        ("curly quotes", "{\n  “a”: 1\n}".into()),
        ("a Markdown fence", "```json\n{}\n```".into()),
        ("NaN", "{\"a\": NaN}".into()),
        ("nothing", "\r\n".into()),
        ("deep nesting", "[".repeat(100_000).into()),
    ]
}

/// The exit status, and the line that names the input's file.
fn refusal(input: &Input, outcome: &Outcome) -> String {
    let transcript = outcome.to_string();
    let line = transcript.lines().find(|line| line.contains(&input.path));
    format!("[exit {}] {}", outcome.code.unwrap(), line.unwrap_or_else(|| panic!("no file is named in\n{transcript}")))
}

#[test]
fn what_is_wrong_with_a_text_is_named_with_its_place() {
    let input = input_of("--config-file");
    let project = input.project("plain");
    let quoted = ("a quoted number", r#"{"geometryTolerancePx": "1.5"}"#.into());
    let texts = bad_texts().into_iter().chain(bad_json()).chain([quoted]);
    assert_snapshot!(table(texts.map(|(what, bytes)| (what, refusal(input, &input.run(&project, bytes))))), @r#"
    Latin-1
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: not valid JSON: the file is not UTF-8 text; save it as UTF-8
    17 MiB
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: the file is larger than the limit of 16 MiB
    a trailing comma
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: not valid JSON: trailing comma at line 2 column 15; remove the comma that comes before it
    a line comment
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: not valid JSON: a comment at line 2 column 14; JSON has none, so remove it
    a block comment
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: not valid JSON: a comment at line 1 column 1; JSON has none, so remove it
    curly quotes
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: not valid JSON: a single or curly quote at line 2 column 3; JSON takes only "
    a Markdown fence
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: not valid JSON: a Markdown fence at line 1 column 1; keep only what is inside it
    NaN
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: not valid JSON: a number that is not finite at line 1 column 7
    nothing
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: not valid JSON: the file is empty
    deep nesting
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: not valid JSON: nesting beyond the limit of 127 levels at line 1 column 128
    a quoted number
        [exit 1] [stderr] [invalid-request] Meine Dateien/größe 一.txt: at $.geometryTolerancePx: invalid type: string "1.5", expected a number
    "#);
}

#[test]
fn every_input_names_its_file_and_the_same_problems() {
    let settings = input_of("--config-file");
    let project = settings.project("plain");
    let with_its_problem = |(_, bytes): (&str, Vec<u8>)| {
        let said = refusal(settings, &settings.run(&project, &bytes));
        (bytes, said.rsplit(": ").next().unwrap().to_owned())
    };
    let in_any: Vec<_> = bad_texts().into_iter().map(with_its_problem).collect();
    let in_json: Vec<_> = bad_json().into_iter().map(with_its_problem).collect();

    let refusals = FIXTURE.inputs.iter().map(|input| {
        let project = input.project("plain");
        let in_this = if input.text.starts_with('{') { in_json.as_slice() } else { &[] };
        let mut forms = BTreeSet::new();
        for (bytes, problem) in in_any.iter().chain(in_this) {
            let said = refusal(input, &input.run(&project, bytes));
            forms.insert(said.replace("not valid JSON: ", "").replace(problem, "[the problem]"));
        }
        (input.title(), Vec::from_iter(forms).join("\n"))
    });
    assert_snapshot!(table(refusals), @"
    status with frontend-observer.json
        [exit 1] [stderr] error [project-config-invalid]: frontend-observer.json: [the problem]
    status with frontend-observer.lock
        [exit 1] [stderr] error [project-lock-invalid]: frontend-observer.lock, line 1: [the problem]
        [exit 1] [stderr] error [project-lock-invalid]: frontend-observer.lock: [the problem]
    observe --targets-file
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: [the problem]
    observe --state-file
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: [the problem]
    observe --scroll-scenario-file
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: [the problem]
    compare --config-file
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: [the problem]
    compare with Kopie ä/manifest.json
        [exit 1] [stderr] [invalid-request] --after: Kopie ä/manifest.json: [the problem]
    save-change-contract --contract-file
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: [the problem]
    approve-baseline --contract-file
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: [the problem]
    import-reference --regions-file
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: [the problem]
    import-reference --requirements-file
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: [the problem]
    import-reference --applicability-file
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: [the problem]
    evaluate-reference-fidelity --bindings-file
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: [the problem]
    check with qa ü/bindings.json
        [exit 3] Blocker: acceptance-config-invalid - qa ü/bindings.json: [the problem]
    check with qa ü/settings.json
        [exit 3] Blocker: acceptance-config-invalid - qa ü/settings.json: [the problem]
    annotation --items-file
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: [the problem]
    context --static-candidates
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: [the problem]
    change --context-file
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: [the problem]
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: the file is larger than the limit of 2000000 bytes
    verify --checkpoint
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: [the problem]
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: the file is larger than the limit of 1 MiB
    verify --trust-root
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: [the problem]
        [exit 1] [stderr] error: Meine Dateien/größe 一.txt: the file is larger than the limit of 1 MiB
    init --sitemap
        [exit 1] [stderr] error [project-config-invalid]: --sitemap Meine Dateien/größe 一.txt: [the problem]
    capture with Meine Dateien/größe 一.txt
        [exit 1] [stderr] [invalid-request] the login failed: Meine Dateien/größe 一.txt: [the problem]
    ");
}

/// The input's document, with 30,000 entries in the list at this JSON pointer.
fn with_a_long_list(input: &Input, pointer: &str) -> String {
    let mut document: Value = serde_json::from_str(&input.text).unwrap();
    let list = document.pointer_mut(pointer).unwrap();
    let renamed = |number: usize| {
        let mut entry = list[0].clone();
        for key in ["name", "id", "clauseId", "annotationItemId", "referenceRegion"] {
            if let Some(name) = entry.get_mut(key) {
                *name = format!("n{number}").into();
            }
        }
        entry
    };
    *list = (0..30_000).map(renamed).collect();
    document.to_string()
}

#[test]
fn a_list_beyond_its_limit_is_refused_briefly_and_with_little_work() {
    let lists = [
        ("targets-file", "/targets"),
        ("targets-file", "/targets/0/locators"),
        ("save-change-contract", "/clauses"),
        ("regions-file", "/regions"),
        ("requirements-file", "/requirements"),
        ("bindings-file", "/bindings"),
        ("items-file", "/items"),
        ("status", "/targets"),
    ];
    let refusals = lists.map(|(word, pointer)| {
        let input = input_of(word);
        let project = input.project("plain");
        project.write(&input.path, with_a_long_list(input, pointer));
        // The limit is on processor time, which does not depend on the machine's load.
        let mut limited = project.program("sh", &["-c", r#"ulimit -t 20; exec "$0" "$@""#]);
        let refusal = Outcome::of(limited.arg(binary()).args(shlex::split(&input.line).unwrap()));
        (format!("{pointer} of {}", input.title()), refusal)
    });
    assert_snapshot!(table(refusals), @"
    /targets of observe --targets-file
        [stderr] [invalid-request] Meine Dateien/größe 一.txt: at $.targets[20]: expected at most 20 targets
        [exit 1]
    /targets/0/locators of observe --targets-file
        [stderr] [invalid-request] Meine Dateien/größe 一.txt: at $.targets[0].locators: expected 1 to 5 locators
        [exit 1]
    /clauses of save-change-contract --contract-file
        [stderr] [invalid-request] Meine Dateien/größe 一.txt: at $.clauses: expected at most 2000 clauses
        [exit 1]
    /regions of import-reference --regions-file
        [stderr] [invalid-reference-region] there are 30000 regions, and the limit is 20
        [exit 1]
    /requirements of import-reference --requirements-file
        [stderr] [invalid-reference-requirement] there are 30000 requirements, and the limit is 50
        [exit 1]
    /bindings of evaluate-reference-fidelity --bindings-file
        [stderr] [invalid-request] binding n0=hero: there is no region `n0`; the regions are hero
        [exit 1]
    /items of annotation --items-file
        [stderr] error [invalid-annotation]: there are 30000 items, and the limit is 100
        [exit 1]
    /targets of status with frontend-observer.json
        [stderr] error [project-config-invalid]: frontend-observer.json: at $.targets[20]: expected at most 20 targets
        [exit 1]
    ");
}

#[test]
fn a_config_has_a_limit_on_masks_and_on_scenes() {
    let (_site, project) = shop();
    project.configure(json!({ "mask": vec!["a"; 201] }));
    assert_snapshot!(project.line("status"), @"
    [stderr] error [project-config-invalid]: frontend-observer.json: at $.pages.home: expected at most 200 entries in `mask`, found 201
    [exit 1]
    ");
    let pages: serde_json::Map<_, _> = (0..2001).map(|n| (format!("p{n}"), json!({ "path": "/" }))).collect();
    project.configure(json!({ "mask": null, "pages": pages }));
    assert_snapshot!(project.line("status"), @"
    [stderr] error [project-config-invalid]: frontend-observer.json: at $.pages: expected at most 2000 scenes (pages times viewports)
    [exit 1]
    ");
}
