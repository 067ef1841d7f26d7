//! SSH signatures. They are made as git makes them, so agents and hardware keys work, and checked in process.

use std::fs;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use ssh_key::public::KeyData;
use ssh_key::{Algorithm, Certificate, PrivateKey, PublicKey, SshSig};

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

/// An OpenSSH public key, or the key of a certificate, as its algorithm and its base64, without a comment.
pub fn public_key(text: &str) -> Result<String, String> {
    if let Ok(certificate) = Certificate::from_openssh(text.trim()) {
        return bare(certificate.public_key());
    }
    let key = PublicKey::from_openssh(text.trim())
        .map_err(|_| "it is not an OpenSSH public key, such as the content of id_ed25519.pub")?;
    bare(key.key_data())
}

fn bare(key: &KeyData) -> Result<String, String> {
    PublicKey::from(key.clone()).to_openssh().map(|text| text.trim().into()).map_err(|error| error.to_string())
}

impl Signer {
    /// `key` is what git's `user.signingKey` takes: the file of a key or a certificate, or a public key itself.
    pub fn new(key: &str, program: Option<&str>) -> Result<Self, String> {
        let program = program.unwrap_or("ssh-keygen").into();
        if let Ok(public) = public_key(key.strip_prefix("key::").unwrap_or(key)) {
            return Ok(Self { program, file: None, public });
        }
        if key.contains("PRIVATE KEY") {
            return Err("it holds a private key, and must name the file of one".into());
        }
        let text = fs::read_to_string(key).map_err(|error| format!("{key}: {error}"))?;
        // The log knows keys and no authorities, so the key of a certificate signs by itself.
        if Certificate::from_openssh(text.trim()).is_ok() {
            let private = key.strip_suffix("-cert.pub").map(PathBuf::from).filter(|file| file.exists());
            return Ok(Self { program, file: private, public: public_key(&text)? });
        }
        let public = match PrivateKey::from_openssh(&text) {
            // Even an encrypted private key has its public half in the clear.
            Ok(private) => bare(private.public_key().key_data())?,
            Err(_) if text.contains("PRIVATE KEY") => public_half_of_pem(key)?,
            Err(_) => public_key(&text).map_err(|_| format!("{key} is not an OpenSSH key"))?,
        };
        Ok(Self { program, file: Some(key.into()), public })
    }

    pub fn public_key(&self) -> &str {
        &self.public
    }

    /// An armoured signature. It may wait for a passphrase or a touch.
    pub fn sign(&self, message: &[u8]) -> Result<Vec<u8>, String> {
        let signature = self.run(message).map_err(|error| format!("{} could not sign: {error}", self.program))?;
        if signer_of(message, &signature)? != self.public {
            return Err(format!("{} signed with another key than the one that was named", self.program));
        }
        require_touch(&signature)?;
        Ok(signature)
    }

    fn run(&self, message: &[u8]) -> std::io::Result<Vec<u8>> {
        let folder = tempfile::tempdir()?;
        let (signed, agent_key) = (folder.path().join("message"), folder.path().join("key.pub"));
        fs::write(&signed, message).and_then(|()| fs::write(&agent_key, &self.public))?;
        let mut command = Command::new(&self.program);
        command.args(["-Y", "sign", "-n", NAMESPACE, "-f"]).arg(self.file.as_ref().unwrap_or(&agent_key));
        // ssh-keygen asks for a passphrase only if its input is a terminal. Any other input is not for it.
        let input = if std::io::stdin().is_terminal() { Stdio::inherit() } else { Stdio::null() };
        let output = command.args(self.file.is_none().then_some("-U")).arg(&signed).stdin(input).output()?;
        if !output.status.success() {
            return Err(std::io::Error::other(
                String::from_utf8_lossy(&output.stderr).split_whitespace().collect::<Vec<_>>().join(" "),
            ));
        }
        fs::read(signed.with_extension("sig"))
    }
}

/// A PEM file does not show it, and ssh-keygen too looks for it in the `.pub` file beside it.
fn public_half_of_pem(file: &str) -> Result<String, String> {
    public_key(&fs::read_to_string(format!("{file}.pub")).unwrap_or_default())
        .map_err(|_| format!("the public half of {file} is unknown; run `ssh-keygen -y -f {file} > {file}.pub`"))
}

/// The public key that made `signature`, if that is a valid signature of `message`.
pub fn signer_of(message: &[u8], signature: &[u8]) -> Result<String, String> {
    let parsed = SshSig::from_pem(signature).map_err(|error| format!("the signature cannot be read: {error}"))?;
    PublicKey::from(parsed.public_key().clone())
        .verify(NAMESPACE, message, &parsed)
        .map_err(|_| "the signature is not valid")?;
    bare(parsed.public_key())
}

/// Refuses the signature of a hardware key that was not touched for it.
pub fn require_touch(signature: &[u8]) -> Result<(), String> {
    const USER_PRESENT: u8 = 1;
    let Ok(parsed) = SshSig::from_pem(signature) else { return Ok(()) };
    let is_hardware = matches!(parsed.algorithm(), Algorithm::SkEd25519 | Algorithm::SkEcdsaSha2NistP256);
    // Such a signature ends with a byte of flags and a counter of four bytes.
    match parsed.signature_bytes() {
        [.., flags, _, _, _, _] if is_hardware && flags & USER_PRESENT == 0 => {
            Err("the hardware key signed without a touch".into())
        }
        _ => Ok(()),
    }
}
