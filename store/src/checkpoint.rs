//! A statement of how far a log had come. Kept elsewhere, it shows a later rollback or fork.

use crate::{Head, signer_of};

const TITLE: &str = "frontend-observer checkpoint 1";
const ARMOUR: &str = "-----BEGIN SSH SIGNATURE-----";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkpoint {
    pub project: String,
    pub head: Head,
    /// By the clock of whoever made it.
    pub time: String,
}

impl Checkpoint {
    /// The bytes that a signature covers. The signature follows them in the same file.
    pub fn text(&self) -> String {
        format!("{TITLE}\nproject {}\nhead {}\ntime {}\n", self.project, self.head, self.time)
    }

    /// A checkpoint, and the key that signed it if any did. Line ends and empty lines do not count.
    pub fn parse(text: &str) -> Result<(Self, Option<String>), String> {
        let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let [TITLE, project, head, time, ref signature @ ..] = lines[..] else {
            return Err(format!("expected the four lines of a checkpoint, starting with `{TITLE}`"));
        };
        let field = |line: &str, name: &str| {
            line.strip_prefix(name).map(String::from).ok_or(format!("expected a line `{name}...`"))
        };
        let head = Head::parse(&field(head, "head ")?).ok_or("expected `head`, a sequence number and a hash")?;
        let checkpoint = Self { project: field(project, "project ")?, head, time: field(time, "time ")? };
        let signer = match signature {
            [] => None,
            [ARMOUR, ..] => Some(signer_of(checkpoint.text().as_bytes(), (signature.join("\n") + "\n").as_bytes())?),
            _ => return Err("expected only an SSH signature after `time`".into()),
        };
        Ok((checkpoint, signer))
    }
}
