//! Changes, from a request to a new baseline. Each test starts from fresh state.

use observer_tests::{Outcome, Site, Workspace};
use serde_json::{Value, json};

use crate::references::{hero_page, hero_project, import_hero};
use crate::{page, shop};

pub const TALLER: &str = "change start Taller --activate --request 'header.height +10' --allow 'page reflow'";

fn kinds(workspace: &Workspace) -> String {
    workspace.acts().iter().map(|act| act["kind"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// The newest workflow manifest of the first scene of this branch's change.
fn workflow(workspace: &Workspace) -> Value {
    let folder = workspace.line("change show --json").exits(0).json()["scenes"][0]["artifactPath"].clone();
    workspace.json(&format!("{}/manifest.json", folder.as_str().unwrap()))
}

pub fn finish(workspace: &Workspace) {
    for command in ["change check", "change accept", "change land", "check", "verify"] {
        workspace.line(command).exits(0);
    }
}

fn taller_shop() -> (Site, Workspace) {
    let (site, workspace) = shop();
    let workspace = workspace.approved();
    workspace.line(TALLER).exits(0);
    site.page(&page(70));
    (site, workspace)
}

#[test]
fn a_day_goes_from_init_through_a_correction_to_a_landed_change() {
    let admin = |sidebar: u32, header: u32| {
        format!(
            "<body style='margin:0;display:flex'><nav id=sidebar style='width:{sidebar}px;height:100vh;background:#4e73df'><a>Orders</a></nav>\
             <div style='flex:1'><header style='height:{header}px;background:#eee'>Shop</header><main style='height:400px'>Tea</main></div>"
        )
    };
    let (site, workspace) = (Site::with_page(&admin(224, 70)), Workspace::default());
    workspace.run(&["init", "--url", &site.url()]).exits(0);
    workspace.line("capture baseline").exits(0);
    workspace.line("approve baseline -m 'Release 4.1 look'").exits(0);
    let (config, lock) = (workspace.read("frontend-observer.json"), workspace.read("frontend-observer.lock"));
    workspace
        .line("change start 'Narrow the sidebar' --activate --request 'sidebar.width -30' --allow 'page reflow' --protect 'header.height unchanged' -m 'Keep the logo'")
        .exits(0)
        .says("Scenes: home@desktop\n  request   sidebar.width -30\n");
    let task = workspace.line("change handoff").exits(0).json();
    assert_eq!(task["expectedPostEditCheck"], json!({ "baselineAlias": "baseline", "command": "check", "json": true }));
    assert_eq!(
        json!([task["notes"], task["entryMode"], task["confirmedScope"]["changeContract"]["clauses"][2]["category"]]),
        json!([["Keep the logo"], "actual-frontend", "protected"])
    );
    assert!(task.as_object().unwrap().keys().is_sorted());

    // The request is met, but a protected measure is not.
    site.page(&admin(194, 82));
    workspace
        .line("check")
        .exits(1)
        .says("224 -> 194 (requested)")
        .says("70 -> 82 (protected)")
        .says("Narrow the sidebar");
    workspace.line("check --allow 'header reflow'").exits(3).says("already says what may change");
    workspace.line("change accept").exits(1).says("[no-attempts]");
    workspace.line("change check --scene home").exits(3);
    workspace.line("change check").exits(1).says("Attempt: 1");
    let first = workflow(&workspace)["attempts"][0].clone();
    workspace.line("change accept").exits(1).says("[acceptance-requires-pass]");
    assert_eq!(workspace.line("change check --json").exits(3).json()["blockers"][0]["code"], "review-required");
    workspace.line("change correct -m 'The `header` grew'").exits(0);
    workspace
        .line("change handoff --markdown")
        .exits(0)
        .says("`` The `header` grew ``")
        .says("header.height unchanged (protected): 70 -> 82");

    site.page(&admin(194, 70));
    let command = task["commands"]["recordAttempt"].as_str().unwrap().strip_prefix("frontend-observer ").unwrap();
    assert_eq!(workspace.line(command).exits(0).json()["status"], "PASS");
    workspace.line("change land").exits(1).says("[governance-requires-accepted]");
    workspace
        .line("status")
        .exits(0)
        .says("State: review-required, active, 2 attempts, the last PASS")
        .says("`change accept`");
    workspace.line("change accept -m 'Looks right'").exits(0);
    assert_eq!(workspace.read("frontend-observer.lock"), lock);
    let attempts = workflow(&workspace)["attempts"].clone();
    assert_eq!(
        (&attempts[0]["check"], &attempts[1]["priorVisualChangeAttemptId"]),
        (&first["check"], &first["visualChangeAttemptId"])
    );
    assert_eq!(
        [&attempts[0]["review"]["state"], &attempts[1]["review"]["state"], &first["check"]["status"]],
        ["correction-requested", "accepted", "FAIL"]
    );

    workspace.line("change land").exits(0).says("State: landed");
    assert!(workflow(&workspace)["governanceResults"]["baselineApproval"].is_object());
    workspace.line("check").exits(0).never_says("Change:");
    workspace.line("change land").exits(1).says("[workflow-landed]");
    assert_eq!(workspace.read("frontend-observer.json"), config);
    assert_eq!(
        kinds(&workspace),
        "capture approve annotate promote start activate check attempt review attempt review approve land check"
    );
    workspace
        .line("blame home sidebar")
        .exits(0)
        .says("width 224 -> 194")
        .says("accepted by Tester <tester@example.test>: Looks right")
        .says("Release 4.1 look");
    workspace.line("blame home nothing").exits(1).says("never had a target");

    // A crash before the lock file was written, or a landing in another clone.
    let landed = workspace.read("frontend-observer.lock");
    workspace.write("frontend-observer.lock", lock);
    workspace.line("change land").exits(0).says("had landed already");
    assert_eq!(workspace.read("frontend-observer.lock"), landed);
    workspace.line("verify").exits(0);
}

fn designed() -> (Site, Workspace, String) {
    let (site, workspace) = hero_project();
    let import = import_hero(&workspace, &[]).label("Reference");
    workspace
        .line(&format!("change start Wider --reference {import} --bind hero=hero"))
        .exits(1)
        .says("[reference-not-approved]");
    let id = workspace.line(&format!("approve-reference --reference {import}")).exits(0).label("Reference");
    (site, workspace, id)
}

#[test]
fn a_design_is_missed_by_a_measured_amount_and_then_matched() {
    let (site, workspace, id) = designed();
    let start = |flags: &str| workspace.line(&format!("change start Wider --reference {id} {flags}"));
    start("").exits(1).says("[binding-coverage-incomplete]");
    start("--bind hero=footer").exits(1).says("[binding-not-bound]");
    start("--bind nav=hero").exits(1).says("[bindings-invalid]");
    start("--bind hero=hero --activate").exits(0).says("match     design").says("allow     page reflow");
    let task = workspace.line("change handoff").exits(0).json();
    assert_eq!(task["boundedAgentContext"]["fidelity"]["mismatches"][0]["delta"], -14);
    assert_eq!([&task["entryMode"], &task["referenceCorrection"]["status"]], ["reference", "available"]);

    workspace.line("change check").exits(1).says("hero.width: design 424, page 410, off by -14, allowed 2");
    let manifest = workflow(&workspace);
    assert_eq!(
        json!([manifest["attempts"][0]["check"]["referenceFidelityState"], manifest["bindings"]["declarationCount"]]),
        json!(["fail", 1])
    );
    assert!(
        manifest["attempts"][0]["referenceCorrectionAttemptId"].is_string()
            && manifest["scope"].get("changeContract").is_none()
    );
    let bindings = workspace.read(manifest["activation"]["after"]["bindingsFile"].as_str().unwrap());
    assert_eq!(bindings, "[{\"referenceRegion\":\"hero\",\"runtimeTarget\":\"hero\"}]\n");
    workspace.line("change correct").exits(0);
    site.page(&hero_page(212, 30));
    finish(&workspace);

    // Approving the design's successor is an act of its own, which the change only records.
    let successor = import_hero(&workspace, &["--supersedes", &id]).label("Reference");
    workspace.line(&format!("change govern --reference {successor}")).exits(1).says("[governance-mismatch]");
    let approved = workspace.line(&format!("approve-reference --reference {successor}")).exits(0).label("Reference");
    workspace.line(&format!("change govern --reference {approved}")).exits(0);
    workspace.line(&format!("change govern --reference {approved}")).exits(1).says("[governance-already-recorded]");
    assert_eq!(workflow(&workspace)["governanceResults"]["externalReferenceApproval"]["artifactId"], approved);
}

#[test]
fn a_matched_design_with_a_broken_contract_cannot_be_accepted() {
    let (site, workspace, id) = designed();
    workspace
        .line(&format!("change start Wider --reference {id} --bind hero=hero --protect 'header unchanged' --activate"))
        .exits(0);
    site.page(&hero_page(212, 44));
    let result = workspace.line("change check --json").exits(1).json();
    assert_eq!([&result["reference"]["state"], &result["contract"]["state"]], ["PASS", "FAIL"]);
    workspace.line("change accept").exits(1).says("[acceptance-requires-pass]");
}

#[test]
fn accepting_approves_nothing_and_a_separate_approval_can_be_recorded() {
    let (_site, workspace) = taller_shop();
    workspace.line("change handoff --run-id ../run").exits(1).says("--run-id");
    let task = workspace.line("change handoff --run-id run-7 --orchestrator-version 1.2.3").exits(0).json();
    let coordination = json!({ "packageVersion": "1.2.3", "provider": "my-dev-kit-orchestrator", "runId": "run-7" });
    workspace
        .line(task["commands"]["recordAttempt"].as_str().unwrap().strip_prefix("frontend-observer ").unwrap())
        .exits(0);
    let attempt = &workflow(&workspace)["attempts"][0];
    assert_eq!(
        (&task["externalCoordination"], &attempt["coordination"], &attempt["review"]),
        (&coordination, &coordination, &json!({ "state": "pending" }))
    );
    workspace.line("change govern --baseline").exits(1).says("[governance-requires-accepted]");
    workspace.line("change accept").exits(0);
    workspace.line("change govern --baseline").exits(1).says("[governance-mismatch]");
    workspace.line("approve").exits(0);
    workspace.line("change land").exits(1).says("[baseline-drift]");
    workspace.line("status").exits(0).says("`change govern --baseline`");
    workspace.line("change govern --baseline").exits(0).never_says("Next");
    workspace.line("check").exits(0);
    workspace.line("change show").exits(0).says("in run run-7").says("Governance: baseline-approval");
}

#[test]
fn a_loosened_config_is_drift_with_a_change_and_blocked_without_one() {
    let (site, workspace) = shop();
    workspace.configure(json!({ "viewports": { "desktop": "800x600", "phone": "375x600" } }));
    let workspace = workspace.approved();
    let config = workspace.read("frontend-observer.json");
    workspace.write("loose.json", r#"{ "geometryTolerancePx": 10 }"#);
    let loosenings = [
        json!({ "targets": [{ "name": "header", "selector": "header" }] }),
        json!({ "viewports": { "desktop": "800x600" } }),
        json!({ "mask": ["main"] }),
        json!({ "geometryTolerancePx": 10 }),
        json!({ "acceptance": { "comparisonConfigFile": "loose.json" } }),
    ];
    let each = |run: &dyn Fn()| {
        for keys in &loosenings {
            workspace.configure(keys.clone());
            run();
            workspace.write("frontend-observer.json", &config);
        }
    };
    each(&|| drop(workspace.line("check").exits(3)));
    workspace.line(TALLER).exits(0);
    site.page(&page(70));
    let before = workspace.acts();
    each(&|| {
        for command in ["change check --json", "check --json"] {
            assert_eq!(workspace.line(command).exits(3).json()["blockers"][0]["code"], "acceptance-drift");
        }
        workspace.line("change handoff").exits(1).says("[acceptance-drift]");
        workspace.line("status").exits(0).says("Next: since the change was started");
    });
    let preview = Site::with_page(&page(70));
    workspace.line(&format!("change check --base-url {}", preview.url())).exits(3).says("the origin has gone");
    site.route("/", observer_tests::Reply::new("down").status(500));
    workspace.line("change check").exits(3).says("candidate-not-produced");
    assert_eq!(workspace.acts(), before);

    site.page(&page(70));
    workspace.line("change check").exits(0);
    each(&|| drop(workspace.line("change accept").exits(1).says("[acceptance-drift]")));
    workspace.configure(json!({ "mask": ["main"] }));
    workspace.line("change abandon").exits(0);
    workspace.line("change restore").exits(0);
    workspace.line("check").exits(3);
    workspace.line("approve").exits(0);
    workspace.line("check").exits(0);
}

#[test]
fn a_banner_is_removed_and_another_added_with_one_clause_each() {
    let with = |banner: &str| {
        format!(
            "<body style='margin:0;font:16px sans-serif'>{banner}<header style='padding:20px;background:#dde'>Shop</header><main><p>Tea<p>Cups</main>"
        )
    };
    let site = Site::with_page(&with(
        "<div id=sale style='padding:12px;background:gold'>Half price on all green teas until the end of this <b>week</b></div>",
    ));
    let targets = ["header", "main"]
        .map(|name| json!({ "name": name, "selector": name }))
        .into_iter()
        .chain([json!({ "name": "sale", "selector": "#sale" })]);
    let keys =
        json!({ "viewports": { "desktop": "1280x800", "phone": "375x667" }, "targets": targets.collect::<Value>() });
    let workspace = Workspace::project(&site, keys).approved();

    let remove = "change start 'End the sale' --activate --request 'sale removed' --allow 'page reflow'";
    workspace.line(remove).exits(1).says("supersede sale visible").says("[confirmation-required]");
    workspace.line(&format!("{remove} --yes")).exits(0).says("Scenes: home@desktop, home@phone");
    site.page(&with(""));
    finish(&workspace);

    let add = |selector: &str| {
        workspace.line(&format!("change start News --activate --replace --target news={selector} --request 'news added' --allow 'page reflow'"))
    };
    add("p:first-child").exits(0);
    workspace.line("check").exits(1).says("it shows nothing that was not there before");
    add("#news").exits(0).says("New targets: news");
    workspace.line("check").exits(1).says("absent -> absent");
    site.page(&with("<aside id=news style='position:relative;box-shadow:0 0 0 2000px #000e'>News</aside>"));
    workspace.line("check").exits(1).says("is covered by aside#news");
    site.page(&with("<aside id=news style='padding:12px;background:#cfc;box-shadow:0 25px 50px -12px #0004'>We now ship to all of the northern islands, twice a month <a href=#>More</a></aside>"));
    finish(&workspace);

    // The baseline hands the target on, and the config may take it over.
    workspace.line("check --protect 'news unchanged'").exits(0);
    let mut targets = workspace.json("frontend-observer.json")["targets"].clone();
    targets.as_array_mut().unwrap().push(json!({ "name": "news", "selector": "#news" }));
    workspace.configure(json!({ "targets": targets }));
    workspace.line("check").exits(0);
    workspace.line("blame home@phone news").exits(0).says("added");
}

#[test]
fn racing_reviewers_make_one_decision() {
    let (_site, workspace) = taller_shop();
    for rivals in [["correct", "correct"], ["correct", "correct"], ["accept", "abandon"]] {
        workspace.line("change check").exits(0);
        let before = workspace.acts().len();
        // Holding the log's lock makes both decide before either can write.
        let log = std::fs::File::open(workspace.path(".frontend-observer/log/events.log")).unwrap();
        log.lock().unwrap();
        let racers = rivals.map(|decision| workspace.spawn(&["change", decision]));
        let waiting = |pid: u32| {
            std::fs::read_to_string("/proc/locks")
                .unwrap()
                .lines()
                .any(|line| line.contains("->") && line.contains(&format!(" {pid} ")))
        };
        observer_tests::eventually("both wait for the log", || racers.iter().all(|racer| waiting(racer.id())));
        drop(log);
        let mut outcomes = racers.map(|racer| Outcome::from(racer.wait_with_output().unwrap()));
        outcomes.sort_by_key(|outcome| outcome.code);
        let [winner, loser] = outcomes;
        winner.exits(0);
        loser.exits(1).says("[workflow-superseded]").says("first; it is now");
        assert_eq!(workspace.acts().len(), before + 1);
    }
}

#[test]
fn activation_is_explicit_and_belongs_to_a_branch() {
    let (site, workspace) = taller_shop();
    let elsewhere = |line: &str| {
        Outcome::from(workspace.command_line(line).env("FRONTEND_OBSERVER_BRANCH", "other").output().unwrap())
    };
    elsewhere("check").exits(1).never_says("Change:");
    elsewhere("change show").exits(1).says("[change-not-found]");
    let first = workspace.line("change show --json").json()["id"].as_str().unwrap()[..6].to_owned();
    elsewhere(&format!("change check {first}")).exits(3).says("activation-not-configured");

    workspace.line("change start Shorter --request 'header.height -10' --allow 'page reflow'").exits(0);
    workspace.line("check").exits(0).says("Taller");
    workspace.line("change activate").exits(1).says("[activation-conflict]").says("\"Taller\"");
    workspace.line("change activate --replace").exits(0);
    assert!(workflow(&workspace)["activation"]["before"]["changeContractArtifact"].is_string());
    workspace.line("check").exits(1).says("Shorter");
    workspace.line(&format!("change restore {first}")).exits(1).says("displaced");
    workspace.line("change abandon -m 'Wrong way'").exits(0).says("`change restore`");
    workspace.line("change restore").exits(0);
    workspace.line("check").exits(0).says("Taller");

    // Another branch lands on the same scene first.
    site.page(&page(65));
    elsewhere("check").exits(1);
    elsewhere("change start 'As edited' --from-diff").exits(1).says("header.height +5").says("--yes");
    assert_eq!(
        elsewhere("change start 'As edited' --from-diff --yes --activate --json").exits(0).json()["afterEdit"],
        true
    );
    ["change check", "change accept", "change land"].iter().for_each(|line| drop(elsewhere(line).exits(0)));
    elsewhere("change start Again --from-diff --yes").exits(1).says("has moved since the last check");
    workspace.line("change check").exits(3).says("baseline-drift").says("change rebase");
    workspace.line("change rebase --activate").exits(0).says(&format!("Rebases: {first}"));
    site.page(&page(75));
    finish(&workspace);
    assert_eq!(workspace.line("change list").exits(0).says("rebased as").stdout.lines().count(), 4);
}

#[test]
fn scenes_that_nothing_was_asked_of_must_stay_and_keep_their_approval() {
    let (site, workspace) = shop();
    workspace.configure(json!({ "pages": { "home": { "path": "/" }, "about": { "path": "/about" } } }));
    site.route("/about", observer_tests::Reply::new("<p>About"));
    let workspace = workspace.approved();
    let about =
        || workspace.read("frontend-observer.lock").lines().find(|line| line.starts_with("about")).map(String::from);
    let before = about();
    workspace.line(TALLER).exits(0).says("Must not change: about@desktop");
    site.page(&page(70)).route("/about", observer_tests::Reply::new("<p>Abuot"));
    workspace.line("change check").exits(1).says("FAIL  about@desktop");
    assert_eq!(workflow(&workspace)["attempts"][0]["check"]["status"], "FAIL");
    workspace.line("change correct").exits(0);
    site.route("/about", observer_tests::Reply::new("<p>About"));
    finish(&workspace);
    assert_eq!(about(), before);
}

#[test]
fn the_twenty_first_attempt_is_refused_before_it_captures() {
    let (site, workspace) = taller_shop();
    for _ in 0..20 {
        workspace.line("change check").exits(0);
        workspace.line("change correct").exits(0);
    }
    let connections = site.connections();
    workspace.line("change check").exits(3).says("attempt-limit-reached");
    assert_eq!((site.connections(), workflow(&workspace)["attempts"].as_array().unwrap().len()), (connections, 20));
}

#[test]
fn landing_retires_hand_written_contracts_until_they_are_edited() {
    let (site, workspace) = crate::original::project();
    crate::original::with_contracts(&workspace);
    workspace.line(TALLER).exits(1).says("`page reflow` needs a config with `schemaVersion` 2.0.0");
    workspace.line("change start Shorter --activate --request 'header.height -10'").exits(0);
    assert_eq!(workflow(&workspace)["activation"]["before"]["changeContractArtifact"], "qa/c1");
    site.page(&page(50));
    finish(&workspace);
    site.page(&page(55));
    workspace.line("check").exits(1);
    let mut block = workspace.json("frontend-observer.json")["acceptance"].clone();
    workspace.write("compare.json", r#"{ "geometryTolerancePx": 0.5 }"#);
    block["comparisonConfigFile"] = json!("compare.json");
    workspace.configure(json!({ "acceptance": block }));
    workspace.line("check").exits(0).says("taller");
}

#[test]
fn a_supplemental_context_must_be_about_the_frozen_scope() {
    let (_site, workspace) = taller_shop();
    let mut context = workspace.line("change handoff").exits(0).json()["boundedAgentContext"].clone();
    let passed = |context: &Value| {
        workspace.write("context.json", context.to_string());
        workspace.line("change handoff --context-file context.json")
    };
    assert_eq!(passed(&context).exits(0).json()["supplementalContext"], context);
    context["sources"]["changeContractId"] = json!("another");
    passed(&context).exits(1).says("[context-mismatch]");
    context["schemaVersion"] = json!("9.0.0");
    passed(&context).exits(1).says("[unsupported-context]");
}

#[test]
fn a_target_can_be_added_to_one_scene_after_another() {
    let (site, workspace) = shop();
    workspace.configure(json!({ "viewports": { "desktop": "800x600", "phone": "375x600" } }));
    let workspace = workspace.approved();
    for (scene, narrowest) in [("home@desktop", 500), ("home@phone", 0)] {
        workspace.line(&format!("change start News --activate --target news=aside --request 'news added in {scene}' --allow 'page reflow'")).exits(0);
        site.page(&format!(
            "{}<script>if (innerWidth > {narrowest}) document.write('<aside>News</aside>')</script>",
            page(60)
        ));
        finish(&workspace);
    }
    workspace
        .line("change start News --target news=p --request 'news content'")
        .exits(1)
        .says("stands for something else");
}

#[test]
fn an_origin_that_was_given_at_the_start_is_used_and_kept() {
    let ((_site, workspace), preview) = (shop(), Site::with_page(&page(70)));
    let workspace = workspace.approved();
    workspace.line(&format!("{TALLER} --base-url {}", preview.url())).exits(0);
    workspace.line("change rebase --activate").exits(0).says(&preview.url());
    workspace.line("change check").exits(0).says(&format!("only with --base-url {}", preview.url()));
}

#[test]
fn in_a_1x_project_a_design_does_not_excuse_an_approved_clause() {
    let (site, workspace, id) = designed();
    let config = json!({ "schemaVersion": "1.1.0", "url": site.url(), "viewport": { "width": 800, "height": 600 },
        "targets": workspace.json("frontend-observer.json")["targets"], "defaultBaseline": "baseline" });
    workspace.write("frontend-observer.json", config.to_string());

    workspace.line("capture baseline").exits(0);
    workspace.line("approve baseline").exits(0);
    workspace.line(&format!("change start Wider --reference {id} --bind hero=hero --activate")).exits(0);
    site.page(&hero_page(212, 0));
    workspace.line("check").exits(2).says("(header visible) does not hold");
    site.page(&hero_page(212, 30));
    finish(&workspace);
}
