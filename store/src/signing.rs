//! SSH signatures. They are made as git makes them, so agents and hardware keys work, and checked in process.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use ssh_key::{PrivateKey, PublicKey, SshSig};

/// Keeps a signature that was made for git or for anything else from counting here.
pub const NAMESPACE: &str = "frontend-observer";

/// A key that can sign.
#[derive(Clone, Debug)]
pub struct Signer {
    program: String,
    /// Without a file, the key is in an agent.
    file: Option<PathBuf>,
    public: String,
}

/// An OpenSSH public key as its algorithm and its base64, without a comment.
pub fn public_key(text: &str) -> Result<String, String> {
    let key = PublicKey::from_openssh(text.trim())
        .map_err(|_| "it is not an OpenSSH public key, such as the content of id_ed25519.pub")?;
    bare(key.key_data())
}

fn bare(key: &ssh_key::public::KeyData) -> Result<String, String> {
    PublicKey::from(key.clone()).to_openssh().map(|text| text.trim().into()).map_err(|error| error.to_string())
}

impl Signer {
    /// `key` is what git's `user.signingKey` takes: the file of a private or a public key, or a public key itself.
    pub fn new(key: &str, program: Option<&str>) -> Result<Self, String> {
        let program = program.unwrap_or("ssh-keygen").into();
        if let Ok(public) = public_key(key.strip_prefix("key::").unwrap_or(key)) {
            return Ok(Self { program, file: None, public });
        }
        if key.contains("PRIVATE KEY") {
            return Err("it holds a private key, and must name the file of one".into());
        }
        let text = fs::read_to_string(key).map_err(|error| format!("{key}: {error}"))?;
        // Even an encrypted private key has its public half in the clear.
        let public = PrivateKey::from_openssh(&text)
            .map_or_else(|_| public_key(&text), |private| bare(private.public_key().key_data()));
        Ok(Self {
            program,
            file: Some(key.into()),
            public: public.map_err(|_| format!("{key} is not an OpenSSH key"))?,
        })
    }

    pub fn public_key(&self) -> &str {
        &self.public
    }

    /// An armoured signature. It may wait for a passphrase or a touch.
    pub fn sign(&self, message: &[u8]) -> Result<Vec<u8>, String> {
        let run = || {
            let folder = tempfile::tempdir()?;
            let (signed, agent_key) = (folder.path().join("message"), folder.path().join("key.pub"));
            fs::write(&signed, message).and_then(|()| fs::write(&agent_key, &self.public))?;
            let mut command = Command::new(&self.program);
            command.args(["-Y", "sign", "-n", NAMESPACE, "-f"]).arg(self.file.as_ref().unwrap_or(&agent_key));
            let output =
                command.args(self.file.is_none().then_some("-U")).arg(&signed).stdin(Stdio::null()).output()?;
            if !output.status.success() {
                return Err(std::io::Error::other(
                    String::from_utf8_lossy(&output.stderr).split_whitespace().collect::<Vec<_>>().join(" "),
                ));
            }
            fs::read(signed.with_extension("sig"))
        };
        let signature = run().map_err(|error| format!("{} could not sign: {error}", self.program))?;
        match signer_of(message, &signature)? {
            key if key == self.public => Ok(signature),
            _ => Err(format!("{} signed with another key than the one that was named", self.program)),
        }
    }
}

/// The public key that made `signature`, if that is a valid signature of `message`.
pub fn signer_of(message: &[u8], signature: &[u8]) -> Result<String, String> {
    let parsed = SshSig::from_pem(signature).map_err(|error| format!("the signature cannot be read: {error}"))?;
    PublicKey::from(parsed.public_key().clone())
        .verify(NAMESPACE, message, &parsed)
        .map_err(|_| "the signature is not valid")?;
    bare(parsed.public_key())
}
