//! A viewer in a browser, and a long page whose boxes are known.

use observer_tests::{Reply, Site, Tab, Viewer, Workspace};
use serde_json::json;

use super::project;

/// A tab that is signed in, on the overview.
pub fn open(workspace: &Workspace) -> (Tab, Viewer) {
    let mut viewer = Viewer::start(workspace, "");
    (Tab::open(&viewer.invitation()), viewer)
}

/// From the top: a header of 60, a paragraph of 40, three buttons of 30, an offer of 50, a story of 1500, a footer of
/// 40 and an appendix of 600.
pub const LONG_PAGE: &str = "<!doctype html><style>
    body, p { margin: 0; font: 16px/20px sans-serif } p { height: 40px; color: #111111 }
    button { display: block; width: 100px; height: 30px; border: 0; background: #2563eb; color: #ffffff }
    footer { height: 40px; color: #222222 } header { height: 60px; background: #ddddee }
    </style><header>Shop</header><main><p>Tea</p><button>One</button><button>Two</button><button>Three</button>\
    <aside style='height:50px'>Offer</aside><article style='height:1500px'>Story</article></main>\
    <footer>Contact</footer><section style='height:600px'>Appendix</section>";

/// Serves this as `home` and as `about`.
pub fn serve_both(site: &Site, html: &str) {
    site.page(html).route("/about", Reply::new(html));
}

/// `home@desktop` and `about@desktop`, 800 pixels wide, with `LONG_PAGE` as their baseline.
pub fn long_pages() -> (Site, Workspace) {
    let site = Site::with_page("");
    serve_both(&site, LONG_PAGE);
    let keys = json!({
        "viewports": { "desktop": "800x600" },
        "pages": { "home": { "path": "/" }, "about": { "path": "/about" } },
        "targets": [{ "name": "header", "selector": "header" }, { "name": "footer", "selector": "footer" }],
    });
    let workspace = project(&site, keys).approved();
    (site, workspace)
}

/// Waits until the selected finding has just these boxes, each given as its side, x, y, width and height.
#[track_caller]
pub fn boxes_are(tab: &Tab, expected: &[&str]) {
    let script = "return [...document.querySelectorAll('.stage .outline.selected rect')].map((it) =>
        [it.closest('[data-side]').dataset.side, ...['x', 'y', 'width', 'height'].map((name) => it.getAttribute(name))].join(' '))
        .sort()";
    let mut expected = expected.to_vec();
    expected.sort_unstable();
    tab.finds(script, json!(expected));
}

/// Waits until the start of the current element can be seen, both in its pane and in the browser's window.
#[track_caller]
pub fn current_is_on_screen(tab: &Tab) {
    let script = "return [...document.querySelectorAll('.outline.current')].some((it) => {
        const [box, pane] = [it, it.closest('.window')].map((element) => element.getBoundingClientRect());
        return box.top >= Math.max(pane.top, 0) - 4 && box.top < Math.min(pane.bottom, innerHeight) && box.right > pane.left && box.left < pane.right;
    })";
    tab.finds(script, json!(true));
}
