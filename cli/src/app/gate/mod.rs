//! `gate`: the whole job of CI. It pulls the log, verifies it, and checks the pages against approved baselines only.

mod base;
mod run;
mod verified_log;

pub use self::run::{GateOptions, gate, gate_shard};
