//! The pages that bundles of format 2 have been written with.
//!
//! A page holds no data, so it can change freely. `verify` must still know that nobody else has changed it. So each
//! release that changes a file of the page adds its digest here, and none is ever removed.

use observer_engine::model::id::Digest;

const PAGE_FILES: [(&str, &str); 2] = [
    ("index.html", "c63bebe41116750dafbdb58c3a247e3140359011180713982240510ac023cd7b"),
    ("page.js", "5e18dea3d93d4b32b333737f52a53f232b2882cfc998e8d236aee75202910525"),
];

/// Whether some version of the program writes this file of the page.
pub fn is_known_page(name: &str, content: &[u8]) -> bool {
    PAGE_FILES.contains(&(name, &Digest::of(content).to_string()))
}
