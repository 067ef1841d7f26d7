//! The clock, randomness, and who is acting where.

use std::env;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::{self, JoinHandle};

use observer_engine::history::trust::{PublicKey, Trust};
use observer_engine::history::{Context, Git};
use observer_engine::model::artifact::Stamp;
use observer_engine::model::bounded::NonEmpty;
use observer_engine::model::id::Nonce;
use observer_engine::model::project::LOCK_FILE;
use observer_store::Signer;
use observer_store::git::Checkout;

use super::error::Result;

/// In order of preference. A pull request's checkout has no branch of its own.
const BRANCH_VARIABLES: [&str; 8] = [
    "FRONTEND_OBSERVER_BRANCH",
    "GITHUB_HEAD_REF",
    "GITHUB_REF_NAME",
    "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME",
    "CI_COMMIT_REF_NAME",
    "BUILDKITE_BRANCH",
    "CIRCLE_BRANCH",
    "BITBUCKET_BRANCH",
];
const RUN_VARIABLES: [&str; 4] = ["CI_JOB_URL", "BUILDKITE_BUILD_URL", "CIRCLE_BUILD_URL", "BUILD_URL"];
/// Each names what a pull request is to be merged into.
const BASE_VARIABLES: [&str; 5] = [
    "GITHUB_BASE_REF",
    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
    "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
    "BITBUCKET_PR_DESTINATION_BRANCH",
    "CHANGE_TARGET",
];
const SERVICE_VARIABLES: [&str; 6] =
    ["GITHUB_ACTIONS", "GITHUB_RUN_ID", "GITLAB_CI", "BUILDKITE", "CIRCLECI", "BITBUCKET_BUILD_NUMBER"];

/// Whether a CI service runs this process.
pub(crate) fn is_ci() -> bool {
    let mut variables = SERVICE_VARIABLES.into_iter().chain(RUN_VARIABLES).chain(BASE_VARIABLES);
    variables.any(|name| variable(name).is_some()) || env::var("CI").is_ok_and(|value| value == "true")
}

/// The branch that this run's pull request is to be merged into.
pub(crate) fn base_named_by_ci() -> Option<NonEmpty> {
    BASE_VARIABLES.into_iter().find_map(variable)
}

pub(crate) fn nonce() -> Nonce {
    random_bytes().into()
}

pub(crate) fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system has randomness");
    bytes
}

pub(crate) fn stamp() -> Stamp {
    Stamp { time: jiff::Timestamp::now().into(), nonce: nonce() }
}

/// Who is acting, on which branch and commit, and with which key.
#[derive(Clone)]
pub(crate) struct Environment {
    actor: NonEmpty,
    /// Nobody has said who is acting, so a key that the project knows says it better.
    actor_is_a_guess: bool,
    branch: NonEmpty,
    git: Option<Git>,
    ci: Option<NonEmpty>,
    /// The key that the user has named, or why it cannot be used.
    pub signer: Option<Result<Signer, String>>,
}

impl Environment {
    pub fn read(root: &Path) -> Self {
        let not_the_lock_file = format!(":!{LOCK_FILE}");
        let status = ["status", "--porcelain=v2", "--branch", "--no-ahead-behind", "--", ":/", &not_the_lock_file];
        let keys = r"^(user\.(name|email|signingkey)|gpg\.(format|ssh\.program))$";
        let [status, settings] = outputs([git(root, &status), git(root, &["config", "--get-regexp", keys])]);
        let header = |key: &str| match status.lines().find_map(|line| line.strip_prefix(key))? {
            "(initial)" | "(detached)" => None,
            value => text(value),
        };
        let setting = |key: &str| settings.lines().rev().find_map(|line| line.strip_prefix(key)?.strip_prefix(' '));
        let dirty = status.lines().any(|line| !line.starts_with('#'));
        let stated = variable("FRONTEND_OBSERVER_ACTOR");
        let actor_is_a_guess = stated.is_none() && (is_ci() || setting("user.email").is_none());
        let actor = stated.or_else(|| git_user(setting)).or_else(system_user);
        Self {
            actor: found_or(actor, "unknown"),
            actor_is_a_guess,
            branch: branch_or(root, || header("# branch.head ")),
            git: header("# branch.oid ").map(|commit| Git { commit, dirty }),
            signer: signer(setting),
            ci: github_run().or_else(|| RUN_VARIABLES.into_iter().find_map(variable)),
        }
    }

    /// git can be slow in a large repository, so it is asked while the browser works.
    pub fn read_meanwhile(root: &Path) -> impl FnOnce() -> Self + use<> {
        let root = root.to_owned();
        let reading: JoinHandle<Self> = thread::spawn(move || Self::read(&root));
        || reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    pub fn context(self, project: Nonce, clone: Nonce, trust: &Trust) -> Context {
        let key = self.signer.map(|signer| key_of(signer?.public_key()));
        let owner = key.iter().flatten().find_map(|key| trust.signers.get(key)).filter(|_| self.actor_is_a_guess);
        let actor = owner.and_then(|owner| text(owner.email.as_str())).unwrap_or(self.actor);
        Context { key, project, clone, actor, branch: self.branch, git: self.git, ci: self.ci }
    }
}

/// Quicker than the whole [`Environment`], since git need not look at the files.
pub(crate) fn branch(root: &Path) -> NonEmpty {
    branch_or(root, || output(git(root, &["branch", "--show-current"])))
}

/// A public key, from its OpenSSH form without a comment.
pub(crate) fn key_of(text: &str) -> Result<PublicKey, String> {
    text.parse().map_err(|invalid| format!("{invalid}"))
}

fn github_run() -> Option<NonEmpty> {
    let server = variable("GITHUB_SERVER_URL")?;
    let repository = variable("GITHUB_REPOSITORY")?;
    let run = variable("GITHUB_RUN_ID")?;
    text(&format!("{server}/{repository}/actions/runs/{run}"))
}

fn output(command: Command) -> Option<NonEmpty> {
    let [printed] = outputs([command]);
    text(&printed)
}

fn branch_or(root: &Path, checked_out: impl FnOnce() -> Option<NonEmpty>) -> NonEmpty {
    // Working trees share a log, and two that have no branch must not share an active change.
    let of_worktree = || text(&format!("worktree/{}", Checkout::around(root)?.linked_as?));
    found_or(BRANCH_VARIABLES.into_iter().find_map(variable).or_else(checked_out).or_else(of_worktree), "default")
}

fn found_or(found: Option<NonEmpty>, otherwise: &str) -> NonEmpty {
    found.or_else(|| text(otherwise)).expect("the fallback is not empty")
}

fn text(value: &str) -> Option<NonEmpty> {
    value.trim().parse().ok()
}

fn variable(name: &str) -> Option<NonEmpty> {
    text(&env::var(name).ok()?)
}

/// What some programs print, run side by side. One that is not installed, or fails, gives nothing.
fn outputs<const N: usize>(commands: [Command; N]) -> [String; N] {
    let start =
        |mut command: Command| command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    commands.map(start).map(|child| match child.and_then(Child::wait_with_output) {
        Ok(output) if output.status.success() => String::from_utf8_lossy(&output.stdout).into_owned(),
        _ => String::new(),
    })
}

fn git(root: &Path, arguments: &[&str]) -> Command {
    let mut git = Command::new("git");
    git.arg("--no-optional-locks").args(arguments).current_dir(root);
    git
}

fn git_user<'a>(setting: impl Fn(&str) -> Option<&'a str>) -> Option<NonEmpty> {
    let email = setting("user.email").map(|email| format!("<{email}>"));
    text(&format!("{} {}", setting("user.name").unwrap_or_default(), email.unwrap_or_default()))
}

/// The variable's key or else git's, if that is an SSH key. An empty variable turns signing off.
fn signer<'a>(setting: impl Fn(&str) -> Option<&'a str>) -> Option<Result<Signer, String>> {
    const VARIABLE: &str = "FRONTEND_OBSERVER_SIGNING_KEY";
    let (source, key, program) = match env::var(VARIABLE) {
        Ok(key) if key.is_empty() => return None,
        Ok(key) => (VARIABLE, key, None),
        Err(_) if setting("gpg.format") == Some("ssh") => {
            ("git's user.signingKey", setting("user.signingkey")?.into(), setting("gpg.ssh.program"))
        }
        Err(_) => return None,
    };
    let key = match (key.strip_prefix("~/"), env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest).to_string_lossy().into_owned(),
        _ => key,
    };
    Some(Signer::new(&key, program).map_err(|problem| format!("{source}: {problem}")))
}

fn system_user() -> Option<NonEmpty> {
    let mut id = Command::new("id");
    id.arg("-un");
    variable("USER").or_else(|| output(id))
}

/// The commit and the edits to tracked files, in one text. Outside git it is empty.
pub(crate) fn state_of_sources(root: &Path) -> String {
    let edits = ["diff", "--no-ext-diff", "--no-color", "--no-prefix", "--binary", "HEAD", "--", ":/"];
    outputs([git(root, &["rev-parse", "HEAD"]), git(root, &edits)]).concat()
}
