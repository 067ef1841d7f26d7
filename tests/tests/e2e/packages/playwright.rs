//! `observe` in a Playwright suite.

use insta::assert_snapshot;
use observer_tests::{Reply, Site, Workspace};

use super::{edit, first_pass, installed};

const FILE: &str = "shop.spec.ts";
const TESTS: &str = r##"
    import { expect, test } from "@playwright/test";
    import { observe } from "frontend-observer/playwright";

    test("cart", async ({ page }) => {
      await page.goto(`/?visit=${Date.now()}`);
      await page.getByRole("button").click();
      await observe(page, "cart");
      // The page is as it was, and can be used further.
      await expect(page.getByRole("button")).toBeFocused();
      expect(await page.evaluate(() => innerWidth)).toBe(1280);
      await expect(page.locator("#resizes")).toHaveText("none");
      await page.setViewportSize({ width: 400, height: 600 });
      await expect(page.locator("#resizes")).toHaveText("handler listener");
      await observe(page, "cart");
      await expect(page.locator("#count")).toHaveText("1");
    });

    test("home", async ({ page }) => {
      await page.goto("/");
      await observe(page, "home");
    });
"##;
const PAGE: &str = "<!doctype html><style>h1 { color: #2563eb } nav { height: 60px; overflow: auto }</style><h1>Shop</h1>
    <button onclick='count.textContent = 1; document.cookie = `token=${encodeURIComponent(who.textContent = `s3cr3t/t0k3n+0123456789`)}`'>Add</button>
    <b id=count>0</b><p id=who></p><nav><p>One<p>Two<p>Three<p>Four</nav>
    <div style='height: 1500px'></div><img src=/logo.svg><p id=resizes>none</p>
    <script>onresize = () => resizes.textContent = 'handler'; addEventListener('resize', () => resizes.append(' listener'))</script>";

fn logo(colour: &str) -> Reply {
    let svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='40' height='40'><circle r='30' fill='{colour}'/></svg>"
    );
    Reply::new(svg)
}

fn suite() -> (Site, Workspace) {
    let site = Site::with_page(PAGE);
    site.route("/logo.svg", logo("red"));
    let config = format!(
        "export default {{ workers: 2, fullyParallel: true, retries: 1, timeout: 120000, expect: {{ timeout: 30000 }},
           use: {{ baseURL: '{}', deviceScaleFactor: 2, launchOptions: {{ executablePath: process.env.BROWSER_FOR_TESTS }} }} }};",
        site.url()
    );
    (site, installed(&[("playwright.config.js", &config), (FILE, TESTS)], &["@playwright/test@1.66.1"]))
}

#[test]
#[ignore = "needs Node; run `make test-npm`"]
fn a_suite_passes_after_three_commands_and_its_scenes_go_through_a_change() {
    let (site, workspace) = suite();
    assert_snapshot!(first_pass(&workspace), @"
    Initialized the scenes of Playwright tests in frontend-observer.json
    Captured 3 scenes as `first`
    Next: look at it with `view`, then run `approve first`
    Check: PASS
    3 scenes passed
    Inspect: frontend-observer show [id]
    [exit 0]
    ");
    assert!(workspace.blobs().values().all(|blob| !String::from_utf8_lossy(blob).contains("s3cr3t")));

    workspace.succeeds(&["change start Purple --request 'color #2563eb -> #7c3aed' --activate"]);
    site.page(&PAGE.replace("#2563eb", "#7c3aed").replace("Four", "Fuor")).route("/logo.svg", logo("green"));
    assert_snapshot!(workspace.line("check"), @r#"
    Check: FAIL
    3 of 3 scenes failed
      FAIL  text "Four" -> "Fuor"        "Fuor" (p), in all scenes
      FAIL  the icon body > img changed  in all scenes
      edit  color #2563eb -> #7c3aed     "Shop" (h1), in all scenes
    Change: [id] Purple
    Inspect: frontend-observer show [id]
    [exit 1]
    "#);
    site.page(&PAGE.replace("#2563eb", "#7c3aed")).route("/logo.svg", logo("red"));
    workspace.succeeds(&["change check", "change accept", "change land", "verify"]);
}

#[test]
#[ignore = "needs Node; run `make test-npm`"]
fn a_failed_test_and_a_scene_that_was_not_reached_are_blocked_and_a_retry_counts() {
    let (_site, workspace) = suite();
    workspace.tool("npx", &["playwright", "test"]).exits(0);
    workspace.succeeds(&["init", "approve first"]);

    edit(&workspace, FILE, "await page.setViewportSize", "expect(1).toBe(2); await page.setViewportSize");
    edit(&workspace, FILE, r#"observe(page, "home");"#, r#"observe(page, "home"); expect(test.info().retry).toBe(1);"#);
    assert_snapshot!(workspace.line("check"), @"
    Check: BLOCKED
    2 of 3 scenes could not be judged
    Blocker: candidate-capture-failed - navigation-failure: it was not reached, and `playwright.command` ended with exit status: 1; run `npx playwright test` to see why (in cart@400x600)
    Blocker: candidate-capture-failed - navigation-failure: its test did not pass (shop.spec.ts > cart); run `npx playwright test` to see why (in cart@desktop)
    Inspect: frontend-observer show [id]
    [exit 3]
    ");
    workspace.line("approve").exits(1).says("cart@");

    workspace.write(FILE, TESTS.replace(r#"observe(page, "home")"#, r#"observe(page, "start")"#));
    assert_snapshot!(workspace.line("check"), @"
    Check: BLOCKED
    2 of 4 scenes could not be judged
    Blocker: baseline-alias-not-found - this scene is new, and has no baseline yet; look at this capture and `approve` it (in start@desktop)
    Blocker: baseline-scene-dropped - this scene has a baseline, but no test has reached it; restore it, or `approve` to retire it (in home@desktop)
    Inspect: frontend-observer show [id]
    [exit 3]
    ");

    workspace.write(FILE, format!(r#"{TESTS} test("other", () => expect(1).toBe(2));"#));
    workspace.line("check").exits(3).says("`playwright.command` ended with exit status: 1");
}
