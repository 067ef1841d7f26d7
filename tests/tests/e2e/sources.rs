//! The file and line of an edit, for each way of writing styles and components. `tickets.rs` has React and Tailwind.

use insta::assert_snapshot;
use observer_tests::{Site, Workspace};
use serde_json::json;

use crate::common::vite::{self, OTHER_FRAMEWORKS, edit};

const PAGE: &str = r#"<!doctype html><link rel="stylesheet" href="/plain.css">
<p class="plain">Plain</p><p class="sass">Sass</p><p id="module">Module</p><div id="vue"></div><div id="svelte"></div>
<script type="module" src="/src/main.js"></script>"#;

const FILES: [(&str, &str); 8] = [
    ("index.html", PAGE),
    ("public/plain.css", "body { margin: 8px }\n\n.plain {\n  color: #111111;\n}\n"),
    ("src/theme.scss", "@use 'parts';\n"),
    ("src/_parts.scss", "$gap: 4px;\n\n.sass {\n  font-style: normal;\n  letter-spacing: $gap * 0;\n}\n"),
    ("src/note.module.css", ".other { font-weight: 700 }\n.note {\n  font-weight: 400;\n}\n"),
    ("src/Greeting.vue", "<template>\n  <div>\n    <p>Hello from Vue</p>\n  </div>\n</template>\n"),
    ("src/Counter.svelte", "<div>\n  <p>Fixed</p>\n  <p>Hello from Svelte</p>\n</div>\n"),
    (
        "src/main.js",
        "import { mount } from 'svelte'; import { createApp } from 'vue'; import './theme.scss';
         import Counter from './Counter.svelte'; import Greeting from './Greeting.vue'; import css from './note.module.css';
         document.querySelector('#module').className = css.note;
         createApp(Greeting).mount('#vue'); mount(Counter, { target: document.querySelector('#svelte') });",
    ),
];

fn sources_with(source_maps: bool) -> String {
    let workspace = Workspace::default();
    FILES.iter().for_each(|(file, text)| workspace.write(file, text));
    let config = format!(
        "import {{ svelte }} from '@sveltejs/vite-plugin-svelte'; import vue from '@vitejs/plugin-vue';
         export default {{ cacheDir: '.cache', plugins: [vue(), svelte()], css: {{ devSourcemap: {source_maps} }} }};"
    );
    workspace.write("vite.config.mjs", config);
    let _server = vite::serve(&workspace, OTHER_FRAMEWORKS, json!({ "pages": { "home": { "path": "/" } } }));
    let workspace = workspace.approved();
    let _undo = edit(
        &workspace,
        &[
            ("public/plain.css", "#111111", "#aa1111"),
            ("src/_parts.scss", "normal", "italic"),
            ("src/note.module.css", "400", "700"),
            ("src/Greeting.vue", "Hello", "Bye"),
            ("src/Counter.svelte", "Hello", "Bye"),
        ],
    );
    let result = workspace.line("check --json").exits(1).json();
    let findings = result["findings"].as_array().unwrap().iter();
    findings
        .map(|it| format!("{}: {}:{}\n", it["text"].as_str().unwrap(), it["source"]["file"], it["source"]["line"]))
        .collect()
}

#[test]
fn a_style_is_traced_through_source_maps_and_a_text_to_its_component() {
    assert_snapshot!(sources_with(true), @r#"
    color #111111 -> #aa1111: "public/plain.css":4
    font-style normal -> italic: "src/_parts.scss":4
    font-weight 400 -> 700: "src/note.module.css":3
    text "Hello from Vue" -> "Bye from Vue": "src/Greeting.vue":3
    text "Hello from Svelte" -> "Bye from Svelte": "src/Counter.svelte":3
    "#);
}

#[test]
fn without_source_maps_the_line_is_searched_for() {
    assert_snapshot!(sources_with(false), @r#"
    color #111111 -> #aa1111: "public/plain.css":4
    font-style normal -> italic: "src/theme.scss":null
    font-weight 400 -> 700: "src/note.module.css":3
    text "Hello from Vue" -> "Bye from Vue": "src/Greeting.vue":3
    text "Hello from Svelte" -> "Bye from Svelte": "src/Counter.svelte":3
    "#);
}

#[test]
fn a_static_page_names_its_own_lines() {
    let workspace = Workspace::default();
    workspace.write("site/index.html", "<!doctype html>\n<style>\n:root { --ink: #111111 }\np { color: var(--ink) }\n</style>\n<p>Tea</p>\n<h1>Shop</h1>\n");
    let site = Site::of_folder(&workspace.path("site"));
    let config =
        json!({ "schemaVersion": "2.0.0", "baseUrl": site.url(), "pages": { "home": { "path": "/index.html" } } });
    workspace.write("frontend-observer.json", config.to_string());
    let workspace = workspace.approved();
    let _undo = edit(&workspace, &[("site/index.html", "#111111", "#aa1111"), ("site/index.html", "Shop", "Store")]);
    assert_snapshot!(workspace.line("check"), @r#"
    Check: FAIL
    1 of 1 scene failed
      FAIL  color #111111 -> #aa1111  "Tea" (p)  site/index.html:3 :root { --ink }
      FAIL  text "Shop" -> "Store"    "Store" (h1)  site/index.html:7
    If all of this was intended, these clauses say so:
    Draft: --request "color #111111 -> #aa1111" --request "{h1}.text = 'Store'"
    Inspect: frontend-observer show [id]
    [exit 1]
    "#);
}
