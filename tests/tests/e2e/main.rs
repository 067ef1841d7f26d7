//! The real binary, real Chromium, real git and a real disk. One test binary keeps linking short.
//!
//! What a command prints is pinned by an inline snapshot of its transcript. When output changes on purpose,
//! `make snapshots` writes them again, and `git diff` shows what has changed.

mod common;

mod annotations;
mod approvals;
mod audit;
mod bad_input;
mod browsers;
mod bundles;
mod changed;
mod changes;
mod clauses;
mod config_reference;
mod durability;
mod faults;
mod gate;
mod history;
mod imports;
mod isolation;
mod late_content;
mod leaks;
mod links;
mod long_logs;
mod lost_remote;
mod mcp;
mod network;
mod observing;
mod orchestrator;
mod original;
mod packages;
mod platforms;
mod real_apps;
mod references;
mod reports;
mod saved_files;
mod scene_setup;
mod schemas;
mod scrolling;
mod servers;
mod settling;
mod shards;
mod signing_keys;
mod sources;
mod starting;
mod sync;
mod terminal;
mod tickets;
mod trust;
mod tutorial;
mod untouched;
mod viewer;
mod viewer_drawing;
mod viewer_pages;
mod viewer_review;
mod viewer_state;
mod whole_page;
mod worktrees;
