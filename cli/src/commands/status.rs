//! `status`: where the project stands.

use observer_engine::model::bounded::{counted, listed, quoted};

use observer_engine::history::trust::Policy;

use super::common::{SUCCESS, project};
use super::output::{say_json, widest};
use crate::app::{self, BaselineState, Point, Result, SceneStatus};

/// Say what is approved, how the last check went and what to do next
#[derive(clap::Args)]
pub struct Args {
    /// The state at a sequence number, an act's id, or a date or time
    #[arg(long, value_name = "POINT")]
    at: Option<Point>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<u8> {
    let status = app::status(&project()?, args.at.as_ref())?;
    if args.json {
        say_json(&status);
        return Ok(SUCCESS);
    }
    say!("Branch: {}", status.branch);
    say!("Log: {}, head {:.12}", counted(status.seq as usize, "act"), status.hash);
    if let Some(count) = status.unshared {
        say!("Not shared: the last {}; `sync` publishes them", counted(count as usize, "act"));
    }
    say!("Baselines:");
    let width = widest(status.scenes.iter().map(|scene| &scene.scene));
    for scene in &status.scenes {
        say!("  {:width$}  {}", scene.scene, baseline(scene));
    }
    say_policy(status.policy);
    if !status.aliases.is_empty() {
        say!("Aliases: {}", listed(status.aliases.keys()));
    }
    if !status.acceptance.is_empty() {
        say!("Acceptance: {}", listed(&status.acceptance));
    }
    if let Some(check) = &status.last_check {
        let flags = if check.overrides.is_empty() {
            String::new()
        } else {
            format!(", only with {}", check.overrides.flags().join(" "))
        };
        say!("Last check: {} at {} ({}){flags}", check.status, check.time, check.act.short());
    }
    if let Some(change) = &status.change {
        super::change::say_standing(change);
    }
    if let Some(next) = &status.next {
        say!("Next: {next}");
    }
    Ok(SUCCESS)
}

fn baseline(scene: &SceneStatus) -> String {
    match (&scene.approval, scene.baseline) {
        (Some(approval), state) => {
            let message = approval.message.as_ref().map(|message| format!(" {}", quoted(message))).unwrap_or_default();
            let drift = if state == BaselineState::Drifted { ", but its config has changed since" } else { "" };
            format!("approved by {} at {} ({}){message}{drift}", approval.actor, approval.time, approval.act.short())
        }
        (None, BaselineState::Unknown) => "the lock file names an approval that this log does not have".into(),
        (None, BaselineState::Unapproved) => "captured, not approved".into(),
        (None, _) => "none".into(),
    }
}

pub fn say_policy(policy: Policy) {
    say!("Policy: {policy}{}", if policy.demands_signatures() { "" } else { "; anyone with a shell can accept" });
}
