//! Real SSH keys, each named for the part that its owner plays: admin, author, reviewer and stranger.

use observer_store::Signer;
use observer_tests::Workspace;
use serde_json::Value;

pub struct Keys {
    folder: Workspace,
}

impl Keys {
    pub fn new() -> Self {
        let folder = Workspace::default();
        for (who, kind) in [("admin", "ed25519"), ("author", "ecdsa"), ("reviewer", "ed25519"), ("stranger", "ed25519")]
        {
            folder.tool("ssh-keygen", &["-q", "-t", kind, "-N", "", "-C", who, "-f", who]).exits(0);
        }
        Self { folder }
    }

    /// The path of someone's private key.
    pub fn private(&self, who: &str) -> String {
        self.folder.path(who).display().to_string()
    }

    /// The path of someone's public key.
    pub fn public(&self, who: &str) -> String {
        format!("{}.pub", self.private(who))
    }

    /// The same folder, in which `who` acts and signs.
    pub fn acting_as(&self, who: &str, workspace: &Workspace) -> Workspace {
        workspace
            .with_variable("FRONTEND_OBSERVER_SIGNING_KEY", &self.private(who))
            .with_variable("FRONTEND_OBSERVER_ACTOR", &format!("The {who} <{who}@example.test>"))
    }

    /// The command line that gives `who` a role.
    pub fn add(&self, who: &str, role: &str) -> String {
        format!("trust add {who}@example.test --key {} --role {role}", self.public(who))
    }

    /// The admin lists their own key, the author's and the reviewer's, and sets the policy.
    pub fn enrol(&self, workspace: &Workspace, author_role: &str, policy: &str) {
        self.acting_as("admin", workspace).succeeds(&[
            &self.add("admin", "admin"),
            &self.add("author", author_role),
            &self.add("reviewer", "approver"),
            &format!("trust policy {policy}"),
        ]);
    }

    /// The flag that makes the admin's key the root of trust.
    pub fn root(&self) -> String {
        format!("--trust-root {}", self.public("admin"))
    }

    pub fn sign(&self, who: &str, act: &Value) -> Vec<u8> {
        Signer::new(&self.private(who), None).unwrap().sign(&observer_engine::model::json::canonical(act)).unwrap()
    }
}
