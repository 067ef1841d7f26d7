//! What a change freezes at its start: the scenes, their configs and their targets.

use insta::assert_snapshot;
use observer_tests::{Reply, Site, Workspace, table};
use serde_json::json;

use super::workflow;
use crate::common::shop::{TALLER, land, page, shop, shop_on_two_screens, taller_shop};
use crate::common::{CONFIG, LOCK, blocker, project};

/// Runs `test` under each way to loosen the config, and gives a table of what it returns.
fn under_each_loosening(workspace: &Workspace, test: impl Fn() -> String) -> String {
    let config = workspace.read(CONFIG);
    workspace.write("loose.json", r#"{ "geometryTolerancePx": 10 }"#);
    let loosenings = [
        ("fewer targets", json!({ "targets": [{ "name": "header", "selector": "header" }] })),
        ("fewer viewports", json!({ "viewports": { "desktop": "800x600" } })),
        ("a mask", json!({ "mask": ["main"] })),
        ("a tolerance", json!({ "geometryTolerancePx": 10 })),
        ("a tolerance in a file", json!({ "acceptance": { "comparisonConfigFile": "loose.json" } })),
    ];
    table(loosenings.map(|(name, keys)| {
        workspace.configure(keys);
        let result = test();
        workspace.write(CONFIG, &config);
        (name, result)
    }))
}

#[test]
fn without_a_change_a_loosened_config_blocks_the_check() {
    let (_site, workspace) = shop_on_two_screens();
    assert_snapshot!(under_each_loosening(&workspace, || workspace.line("check").exits(3).label("Blocker")), @"
    fewer targets
        baseline-config-drifted - the scene's config is not the baseline's (targets changed); restore it, or look at this capture and `approve` it (in all scenes)
    fewer viewports
        baseline-scene-dropped - frontend-observer.lock has a baseline for this scene, but the config no longer has the scene; restore it, or `approve` to retire it (in home@phone)
    a mask
        baseline-config-drifted - the scene's config is not the baseline's (mask changed); restore it, or look at this capture and `approve` it (in all scenes)
    a tolerance
        baseline-config-drifted - the scene's config is not the baseline's (geometryTolerancePx changed); restore it, or look at this capture and `approve` it (in all scenes)
    a tolerance in a file
        baseline-config-drifted - `comparisonConfigFile` has a larger tolerance than was approved; set `geometryTolerancePx` in the config, and `approve` again (in all scenes)
    ");
}

#[test]
fn a_loosened_config_stops_a_change_at_every_step() {
    let (site, workspace) = shop_on_two_screens();
    workspace.line(TALLER).exits(0);
    site.page(&page(70));
    let before = workspace.acts();
    let refusals = under_each_loosening(&workspace, || {
        assert_eq!(blocker(&workspace, "change check"), "acceptance-drift");
        assert_eq!(blocker(&workspace, "check"), "acceptance-drift");
        let advice = workspace.line("status").exits(0).label("Next");
        format!("{}\nstatus advises: {advice}", workspace.line("change handoff"))
    });
    assert_snapshot!(refusals, @"
    fewer targets
        [stderr] error [acceptance-drift]: since the change was started, the config of home@desktop has changed (targets); undo that. To keep it, stash the change's edit, and run `change restore`, `check`, `approve` and `change rebase --activate`
        [exit 1]
        status advises: since the change was started, the config of home@desktop has changed (targets); undo that. To keep it, stash the change's edit, and run `change restore`, `check`, `approve` and `change rebase --activate`
    fewer viewports
        [stderr] error [acceptance-drift]: since the change was started, the config has lost or gained home@phone; undo that. To keep it, stash the change's edit, and run `change restore`, `check`, `approve` and `change rebase --activate`
        [exit 1]
        status advises: since the change was started, the config has lost or gained home@phone; undo that. To keep it, stash the change's edit, and run `change restore`, `check`, `approve` and `change rebase --activate`
    a mask
        [stderr] error [acceptance-drift]: since the change was started, the config of home@desktop has changed (mask); undo that. To keep it, stash the change's edit, and run `change restore`, `check`, `approve` and `change rebase --activate`
        [exit 1]
        status advises: since the change was started, the config of home@desktop has changed (mask); undo that. To keep it, stash the change's edit, and run `change restore`, `check`, `approve` and `change rebase --activate`
    a tolerance
        [stderr] error [acceptance-drift]: since the change was started, the config of home@desktop has changed (geometryTolerancePx); undo that. To keep it, stash the change's edit, and run `change restore`, `check`, `approve` and `change rebase --activate`
        [exit 1]
        status advises: since the change was started, the config of home@desktop has changed (geometryTolerancePx); undo that. To keep it, stash the change's edit, and run `change restore`, `check`, `approve` and `change rebase --activate`
    a tolerance in a file
        [stderr] error [acceptance-drift]: since the change was started, the `acceptance` block, or a file that it names, has changed; undo that. To keep it, stash the change's edit, and run `change restore`, `check`, `approve` and `change rebase --activate`
        [exit 1]
        status advises: since the change was started, the `acceptance` block, or a file that it names, has changed; undo that. To keep it, stash the change's edit, and run `change restore`, `check`, `approve` and `change rebase --activate`
    ");
    assert_eq!(workspace.acts(), before);

    workspace.line("change check").exits(0);
    assert_snapshot!(under_each_loosening(&workspace, || workspace.line("change accept").to_string()), @"
    fewer targets
        [stderr] error [acceptance-drift]: since the change was started, the config of home@desktop has changed (targets); undo that. To keep it, stash the change's edit, and run `change restore`, `check`, `approve` and `change rebase --activate`
        [exit 1]
    fewer viewports
        [stderr] error [acceptance-drift]: since the change was started, the config has lost or gained home@phone; undo that. To keep it, stash the change's edit, and run `change restore`, `check`, `approve` and `change rebase --activate`
        [exit 1]
    a mask
        [stderr] error [acceptance-drift]: since the change was started, the config of home@desktop has changed (mask); undo that. To keep it, stash the change's edit, and run `change restore`, `check`, `approve` and `change rebase --activate`
        [exit 1]
    a tolerance
        [stderr] error [acceptance-drift]: since the change was started, the config of home@desktop has changed (geometryTolerancePx); undo that. To keep it, stash the change's edit, and run `change restore`, `check`, `approve` and `change rebase --activate`
        [exit 1]
    a tolerance in a file
        [stderr] error [acceptance-drift]: since the change was started, the `acceptance` block, or a file that it names, has changed; undo that. To keep it, stash the change's edit, and run `change restore`, `check`, `approve` and `change rebase --activate`
        [exit 1]
    ");

    // The way out is to give the change up, and to approve the new config.
    workspace.configure(json!({ "mask": ["main"] }));
    workspace.succeeds(&["change abandon", "change restore"]);
    workspace.line("check").exits(3);
    workspace.succeeds(&["approve", "check"]);
}

#[test]
fn another_origin_or_a_broken_page_records_no_attempt() {
    let (site, workspace) = taller_shop();
    let before = workspace.acts();
    let preview = Site::with_page(&page(70)).url();
    assert_snapshot!(workspace.line(&format!("change check --base-url {preview}")).naming(&preview, "the preview"), @"
    Check: BLOCKED
    Blocker: acceptance-drift - since the change was started, the origin has gone from http://127.0.0.1:[port] to [the preview]; undo that. To keep it, stash the change's edit, and run `change restore`, `check`, `approve` and `change rebase --activate`
    [stderr] note: no attempt was recorded
    [exit 3]
    ");
    site.route("/", Reply::new("down").status(500));
    assert_snapshot!(workspace.line("change check"), @"
    Check: BLOCKED
    Blocker: candidate-not-produced - home@desktop was not captured (navigation-failure: http://127.0.0.1:[port]/ answered with HTTP 500; fix the page, or expect that with `--expect-status 500` or `expectedStatus`); mend that, and run `change check` again
    [stderr] note: no attempt was recorded
    [exit 3]
    ");
    assert_eq!(workspace.acts(), before);
}

#[test]
fn scenes_that_nothing_was_asked_of_must_stay_and_keep_their_approval() {
    let (site, workspace) = shop();
    workspace.configure(json!({ "pages": { "home": { "path": "/" }, "about": { "path": "/about" } } }));
    site.route("/about", Reply::new("<p>About"));
    let workspace = workspace.approved();
    let approval_of_about = || workspace.read(LOCK).lines().find(|line| line.starts_with("about")).unwrap().to_owned();
    let before = approval_of_about();
    assert_snapshot!(workspace.line(TALLER), @"
    Change: [id] Taller
    State: initial, active
    Origin: http://127.0.0.1:[port]
    Scenes: home@desktop
      request   header.height +10
      allow     page reflow
    Must not change: about@desktop
    Next: edit the source, run `check` until it passes, then `change check`. `change handoff` has the task
    [exit 0]
    ");

    site.page(&page(70)).route("/about", Reply::new("<p>Abuot"));
    assert_snapshot!(workspace.line("change check"), @r#"
    Check: FAIL
    1 of 2 scenes failed
      FAIL  text "About" -> "Abuot"           "Abuot" (p), in about@desktop
      ok    header.height +10: 60 -> 70       in home@desktop
      ok    page reflow (allowed): 2 changes  in home@desktop
      edit  height 60px -> 70px               header, in home@desktop
    Change: [id] Taller
    Inspect: frontend-observer show [id]
    Attempt: 1 of at most 20
    Next: a person runs `change correct` to allow another attempt, or `change abandon`
    [exit 1]
    "#);
    assert_eq!(workflow(&workspace)["attempts"][0]["check"]["status"], "FAIL");
    workspace.line("change correct").exits(0);
    site.route("/about", Reply::new("<p>About"));
    land(&workspace);
    assert_eq!(approval_of_about(), before);
}

fn page_under(banner: &str) -> String {
    format!(
        "<body style='margin:0;font:16px/20px sans-serif'>{banner}\
         <header style='padding:20px;background:#dde'>Shop</header><main><p>Tea<p>Cups</main>"
    )
}

/// A project for that page on two screens, with a target for each of these names and selectors.
fn banner_project(site: &Site, targets: &[(&str, &str)]) -> Workspace {
    let targets: Vec<_> =
        targets.iter().map(|(name, selector)| json!({ "name": name, "selector": selector })).collect();
    project(site, json!({ "viewports": { "desktop": "1280x800", "phone": "375x667" }, "targets": targets })).approved()
}

#[test]
fn a_banner_is_removed_and_another_added_with_one_clause_each() {
    let site = Site::with_page(&page_under(
        "<div id=sale style='padding:12px;background:gold'>\
         Half price on all green teas until the end of this <b>week</b></div>",
    ));
    let workspace = banner_project(&site, &[("header", "header"), ("main", "main"), ("sale", "#sale")]);
    let remove = "change start 'End the sale' --activate --request 'sale removed' --allow 'page reflow'";
    assert_snapshot!(workspace.transcript(&[remove, &format!("{remove} --yes")]), @"
    $ change start 'End the sale' --activate --request 'sale removed' --allow 'page reflow'
        [stderr] Origin: http://127.0.0.1:[port]
        [stderr] Scenes: home@desktop, home@phone
        [stderr]   request   sale removed
        [stderr]   allow     page reflow
        [stderr]   supersede sale visible (a baseline clause)
        [stderr]   supersede sale not-clipped (a baseline clause)
        [stderr] error [confirmation-required]: nothing was started; pass `--yes` to confirm this scope
        [exit 1]
    $ change start 'End the sale' --activate --request 'sale removed' --allow 'page reflow' --yes
        Change: [id] End the sale
        State: initial, active
        Origin: http://127.0.0.1:[port]
        Scenes: home@desktop, home@phone
          request   sale removed
          allow     page reflow
          supersede sale visible (a baseline clause)
          supersede sale not-clipped (a baseline clause)
        Next: edit the source, run `check` until it passes, then `change check`. `change handoff` has the task
        [exit 0]
    ");
    site.page(&page_under(""));
    land(&workspace);

    // What is called new must be new, must be there, and must not hide the rest.
    let add = "change start News --activate --replace --request 'news added' --allow 'page reflow'";
    workspace.line(&format!("{add} --target news=p:first-child")).exits(0);
    assert_snapshot!(workspace.line("check --scene home@phone"), @r#"
    Check: FAIL
    1 of 1 scene failed
      FAIL  news added: it shows nothing that was not there before
      ok    page reflow (allowed): 0 changes
    Change: [id] News
    Flags: this result holds only with --scene "home@phone"
    Inspect: frontend-observer show [id]
    [exit 1]
    "#);
    assert_snapshot!(workspace.line(&format!("{add} --target news=#news")), @"
    Change: [id] News
    State: initial, active
    Origin: http://127.0.0.1:[port]
    New targets: news
    Scenes: home@desktop, home@phone
      request   news added
      allow     page reflow
    Next: edit the source, run `check` until it passes, then `change check`. `change handoff` has the task
    [exit 0]
    ");
    assert_snapshot!(workspace.line("check --scene home@phone"), @r#"
    Check: FAIL
    1 of 1 scene failed
      FAIL  news added: absent -> absent
      ok    page reflow (allowed): 0 changes
    Change: [id] News
    Flags: this result holds only with --scene "home@phone"
    Inspect: frontend-observer show [id]
    [exit 1]
    "#);
    site.page(&page_under("<aside id=news style='position:relative;box-shadow:0 0 0 2000px #000e'>News</aside>"));
    assert_snapshot!(workspace.line("check --scene home@phone"), @r#"
    Check: FAIL
    1 of 1 scene failed
      FAIL  covered by aside#news               html
      FAIL  unreadable, at a contrast of 1.1:1  header and 2 more
      ok    news added: absent -> visible
      ok    page reflow (allowed): 4 changes
      edit  "News" added                        news
    Change: [id] News
    Flags: this result holds only with --scene "home@phone"
    Inspect: frontend-observer show [id]
    [exit 1]
    "#);
    site.page(&page_under(
        "<aside id=news style='padding:12px;background:#cfc;box-shadow:0 25px 50px -12px #0004'>\
         We now ship to all of the northern islands, twice a month <a href=#>More</a></aside>",
    ));
    land(&workspace);

    // The baseline hands the target on, and the config may take it over.
    workspace.line("check --protect 'news unchanged'").exits(0);
    let mut targets = workspace.json(CONFIG)["targets"].take();
    targets.as_array_mut().unwrap().push(json!({ "name": "news", "selector": "#news" }));
    workspace.configure(json!({ "targets": targets }));
    workspace.line("check").exits(0);
    assert_snapshot!(workspace.line("blame home@phone news"), @r#"
    [id]  [time]  Tester <tester@example.test>  "News"
      Change: [id] "News", asked for by Tester <tester@example.test>
      Review: accepted by Tester <tester@example.test>
      news: aside#news "We now ship to all of the northern islands, twice a month" added, which moves or resizes 4 elements
      news: presence not-found -> matched

    [id]  [time]  Tester <tester@example.test>
      Note: the first baseline
    [exit 0]
    "#);
}

#[test]
fn a_target_can_be_added_to_one_scene_after_another() {
    let (site, workspace) = shop_on_two_screens();
    for (scene, narrowest) in [("home@desktop", 500), ("home@phone", 0)] {
        let terms = format!("--target news=aside --request 'news added in {scene}' --allow 'page reflow'");
        workspace.line(&format!("change start News --activate {terms}")).exits(0);
        let news = format!("<script>if (innerWidth > {narrowest}) document.write('<aside>News</aside>')</script>");
        site.page(&(page(60) + &news));
        land(&workspace);
    }
    assert_snapshot!(workspace.line("change start News --target news=p --request 'news content'"), @"
    [stderr] error [scope-invalid]: in home@desktop, `news` stands for something else already; choose another name
    [exit 1]
    ");
}
