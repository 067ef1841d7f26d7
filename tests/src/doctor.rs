//! The programs that the binary would use, so that another tool can be given the same ones.

use crate::Workspace;

pub struct Programs {
    pub browser: String,
    pub driver: String,
}

impl Programs {
    pub fn find() -> Self {
        let findings = Workspace::default().run(&["doctor", "--json"]).exits(0).json();
        let path = |subject: &str| {
            let finding = findings.as_array()?.iter().find(|finding| finding["subject"] == subject)?;
            Some(finding["detail"].as_str()?.split_once(" at ")?.1.to_owned())
        };
        let [browser, driver] = ["browser", "driver"]
            .map(|subject| path(subject).unwrap_or_else(|| panic!("no path of the {subject} in {findings}")));
        Self { browser, driver }
    }
}
