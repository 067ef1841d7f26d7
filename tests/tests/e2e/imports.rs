//! `import`: a bundle of this program, and a project of my-frontend-observer.

use insta::assert_snapshot;
use observer_tests::Workspace;

use crate::common::original::original_project;
use crate::common::shop::page;
use crate::common::{CONFIG, empty_folder, fresh_clone, image, prebuilt};

const CATALOG: &str = ".frontend-observer/catalog.json";
const EVIDENCE: &str = ".frontend-observer/evidence";

#[test]
fn a_whole_projects_bundle_restores_a_fresh_clone_and_no_other_project() {
    let origin = prebuilt::landed();
    origin.line("bundle --output b.zip").exits(0);
    let import = format!("import {}", origin.path("b.zip").display());

    let clone = fresh_clone(&origin);
    clone.line("check").exits(3);
    assert_snapshot!(clone.transcript(&[&import, &import]), @"
    $ import [tmp]/project/b.zip
        Imported: 12 acts
        [exit 0]
    $ import [tmp]/project/b.zip
        Imported: 0 acts
        [exit 0]
    ");
    assert_eq!(clone.acts()[..12], origin.acts());
    clone.succeeds(&["check", "verify"]);

    assert_snapshot!(prebuilt::approved().line(&import), @"
    [stderr] error [import-refused]: nothing was imported: the bundle is of project [id], and this is [id]; use that project's lock file
    [exit 1]
    ");
}

/// The project as my-frontend-observer would have left it: the same folders, no log, and manifests spaced otherwise.
fn as_the_original_writes_it(made: &Workspace) -> Workspace {
    let workspace = empty_folder();
    workspace.write(CONFIG, made.read(CONFIG));
    workspace.write(CATALOG, made.read(CATALOG));
    for (path, mut content) in made.files(EVIDENCE) {
        if path.ends_with("manifest.json") {
            content = String::from_utf8(content).unwrap().replace("  ", "\t").into();
        }
        workspace.write(&format!("{EVIDENCE}/{}", path.display()), content);
    }
    workspace
}

#[test]
fn a_project_of_the_original_keeps_its_ids_and_bytes() {
    let (site, made) = original_project();
    made.write("design.png", image("plain.png"));
    made.write("items.json", r#"{ "items": [] }"#);
    let design = made.line("import-reference design.png").exits(0).label("Reference");
    let approve = format!("approve-reference --reference {design}");
    made.succeeds(&["capture baseline", "annotation save --items-file items.json", &approve]);
    made.line("check").exits(2);
    assert_snapshot!(made.line("import ."), @"
    [stderr] error [import-refused]: nothing was imported: this project's catalog was made from its own log
    [exit 1]
    ");

    let workspace = as_the_original_writes_it(&made);
    let evidence = workspace.files(EVIDENCE);
    assert_snapshot!(workspace.transcript(&["verify", "import .", "import .", "verify"]), @"
    $ verify
        Intact: failed (7 findings)
        Re-derived: ok (0 attempts judged again from the evidence)
        Signed: not established (no act is signed)
        Trusted: not established (give `--trust-root`, the first admin's public key)
        Anchored: not established (give `--checkpoint`, made earlier and kept elsewhere)
        Checked: 0 acts, 0 blobs, 0 views
        Head: 0 [id]
        Finding: .frontend-observer/catalog.json differs from the log
        Finding: .frontend-observer/evidence/annotations/[id] is not in the log
        Finding: .frontend-observer/evidence/comparisons/baseline-vs-current/[id] is not in the log
        Finding: .frontend-observer/evidence/observations/baseline/[id] is not in the log
        Finding: .frontend-observer/evidence/observations/current/[id] is not in the log
        Finding: .frontend-observer/evidence/references/[id] is not in the log
        Finding: .frontend-observer/evidence/references/[id] is not in the log
        Next: `replay` restores a view, and `import .` takes in my-frontend-observer's. The log and the blobs must come from a backup
        [exit 1]
    $ import .
        Imported: 6 acts
        [stderr] warning: catalog.json was not made from this log; it is kept as catalog.original.json, which `import .` reads
        [exit 0]
    $ import .
        Imported: 0 acts
        [exit 0]
    $ verify
        Intact: ok (the chain, the acts and the evidence agree)
        Re-derived: ok (0 attempts judged again from the evidence)
        Signed: not established (no act is signed)
        Trusted: not established (give `--trust-root`, the first admin's public key)
        Anchored: not established (give `--checkpoint`, made earlier and kept elsewhere)
        Checked: 6 acts, [some] blobs, 6 views
        Head: 6 [id]
        Note: 6 acts imported from another tool, and not witnessed by this one
        [exit 0]
    ");
    assert!(workspace.acts().iter().all(|act| act["imported"] == true));
    workspace.remove(EVIDENCE);
    workspace.line("replay").exits(0);
    assert!(workspace.files(EVIDENCE) == evidence);

    site.page(&page(70));
    assert_eq!(
        workspace.line("check --json").exits(2).json()["baseline"]["observationId"],
        made.json(CATALOG)["observations"]["baseline"]["observationId"]
    );
    assert_snapshot!(workspace.transcript(&["reference list", "status", "import ."]), @"
    $ reference list
        [id]  imported  [date]  Tester <tester@example.test>  48x32, 0 requirements
        [id]  approved  [date]  Tester <tester@example.test>  48x32, 0 requirements
        [exit 0]
    $ status
        Branch: default
        Log: 7 acts, head [id]
        Baselines:
          default  captured, not approved
        Policy: none; anyone with a shell can accept
        Aliases: baseline, current
        Last check: REVIEW_REQUIRED at [time] ([id])
        Next: look at the capture, then run `approve baseline`
        [exit 0]
    $ import .
        Imported: 0 acts
        [exit 0]
    ");
}
