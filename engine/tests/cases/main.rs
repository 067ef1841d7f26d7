//! The judge's rules, tried in process on captures that were recorded in Chromium.
//!
//! To add a case, describe its edit in a file of `sources/`, as [`case`] explains, and run
//! `make record-cases CASE=PAGE/EDIT`. Then name it in a test, and let `cargo insta review` fill in the findings.

mod case;
mod explanations;
mod findings;
mod harness;

mod clauses;
mod completeness;
mod damage;
mod drafts;
mod edits;
mod old_baselines;
mod pixels;
mod refactors;
mod scenes;
