//! The time of `check` on a built Storybook of React components, beside Playwright's `toHaveScreenshot`.

use std::os::unix::fs::symlink;

use observer_capture::Programs;
use observer_tests::bench::{is_selected, medians, npm_install, print_ratio, timed};
use observer_tests::{Site, Workspace};
use serde_json::json;

const PACKAGES: &str = "storybook@10.6.5 @storybook/react-vite@10.6.5 vite@6.3.5 react@19.1.0 react-dom@19.1.0 \
                        @playwright/test@1.66.1";
const COMPONENTS: usize = 20;
const STORIES_OF_EACH: usize = 10;
const WORKERS: &str = "2";

const MAIN: &str = r#"export default {
    stories: ["../src/*.stories.jsx"], framework: "@storybook/react-vite", core: { disableTelemetry: true },
    viteFinal: (config) => ({ ...config, esbuild: { jsx: "automatic" } }),
};"#;

/// The usual way of testing a Storybook with Playwright.
const SPEC: &str = r##"
    import { expect, test } from "@playwright/test";
    import { readFileSync } from "node:fs";
    for (const id of Object.keys(JSON.parse(readFileSync("built/index.json", "utf8")).entries)) {
      test(id, async ({ page }) => {
        await page.goto(`/iframe.html?id=${id}&viewMode=story`);
        await page.waitForSelector("#storybook-root > *");
        await expect(page).toHaveScreenshot(`${id}.png`);
      });
    }
"##;

fn main() {
    if !is_selected("stories") {
        return;
    }
    let project = storybook();
    let site = Site::of_folder(&project.path("built"));
    let config = json!({
        "schemaVersion": "2.0.0", "baseUrl": site.url(), "viewports": { "desktop": "1280x720" }, "storybook": {},
    });
    project.write("frontend-observer.json", config.to_string());
    project.succeeds(&["capture baseline", "approve baseline"]);

    let launch = json!({ "executablePath": Programs::find().unwrap().browser, "args": ["--disable-gpu"] });
    let options =
        json!({ "baseURL": site.url(), "viewport": { "width": 1280, "height": 720 }, "launchOptions": launch });
    let config = json!({ "testMatch": "stories.spec.js", "fullyParallel": true, "reporter": "dot", "use": options });
    project.write("playwright.config.js", format!("export default {config};"));
    project.write("stories.spec.js", SPEC);
    let playwright = |flags: &[&str]| {
        let arguments = ["node_modules/@playwright/test/cli.js", "test", "--workers", WORKERS];
        timed(project.program("node", &arguments).args(flags))
    };
    playwright(&["--update-snapshots"]);

    let check = || timed(&mut project.command(&["check", "--jobs", WORKERS]));
    print_ratio("stories", "Playwright", medians(3, [&check, &|| playwright(&[])]), 0.33);
}

fn storybook() -> Workspace {
    let project = Workspace::default().with_variable("STORYBOOK_DISABLE_TELEMETRY", "1");
    project.write("package.json", r#"{ "private": true, "type": "module" }"#);
    symlink(npm_install(PACKAGES), project.path("node_modules")).unwrap();
    project.write(".storybook/main.js", MAIN);
    for number in 0..COMPONENTS {
        project.write(&format!("src/card-{number}.css"), styles(number));
        project.write(&format!("src/card-{number}.stories.jsx"), stories(number));
    }
    project.tool("npx", &["storybook", "build", "--quiet", "--output-dir", "built"]).exits(0);
    project
}

fn styles(number: usize) -> String {
    let hue = number * 360 / COMPONENTS;
    format!(
        ".card-{number} {{ width: 320px; padding: 16px; border: 1px solid #ccd; border-radius: 8px; font: 15px sans-serif }}
        .card-{number} li {{ display: flex; justify-content: space-between; padding: 4px 0 }}
        .card-{number} button {{ padding: 8px 16px; border: 0; color: #fff; background: hsl({hue} 60% 35%) }}"
    )
}

/// Each story is a card of 10 to 40 elements.
fn stories(number: usize) -> String {
    let story = |rows: usize| format!("export const Rows{rows} = {{ args: {{ rows: {rows} }} }};\n");
    let all: String = (1..=STORIES_OF_EACH).map(story).collect();
    format!(
        r#"import "./card-{number}.css";
        const Card = ({{ rows }}) => (
          <section className="card-{number}">
            <h2>Order {number}</h2>
            <ul>{{Array.from({{ length: rows }}, (_, row) => <li key={{row}}><span>Tea {{row}}</span><b>€{{row * 3}}</b></li>)}}</ul>
            <input aria-label="Note" placeholder="Note" /> <button>Send</button>
          </section>
        );
        export default {{ title: "Card{number}", component: Card }};
        {all}"#
    )
}
