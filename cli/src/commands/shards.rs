//! The flags that spread `check`, `change check` and `gate` over several machines.

use std::path::{Path, PathBuf};

use observer_engine::model::bounded::counted;

use super::common::SUCCESS;
use super::report;
use crate::app::{Shard, ShardOutcome};

#[derive(clap::Args)]
pub struct ShardFlags {
    /// Only capture the I-th of N parts of the scenes, into shard-I-of-N.zip. Nothing is judged or recorded
    #[arg(long, value_name = "I/N", conflicts_with_all = ["join", "json", "junit", "markdown", "html"])]
    shard: Option<Shard>,
    /// Capture nothing, and judge the files of all the shards as one check
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub join: Vec<PathBuf>,
}

impl ShardFlags {
    /// The shard to capture, and its file.
    pub fn wanted(&self) -> Option<(Shard, PathBuf)> {
        self.shard.map(|shard| (shard, format!("shard-{}-of-{}.zip", shard.number, shard.count).into()))
    }
}

/// Gives the exit code.
pub fn tell(outcome: ShardOutcome, file: &Path) -> u8 {
    match outcome {
        ShardOutcome::Written { scenes } => {
            say!("Captured {} into {}", counted(scenes, "scene"), file.display());
            SUCCESS
        }
        ShardOutcome::Blocked(checked) => {
            report::print(&checked.report, None);
            checked.report.status().exit_code()
        }
    }
}
