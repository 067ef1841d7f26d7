//! The same project on a machine with other fonts, or with another browser.

use crate::Workspace;

/// Takes away the fonts that stand in for Arial and Times, which leaves the wider ones of DejaVu.
const OTHER_FONTS: &str = "<fontconfig><include>/etc/fonts/fonts.conf</include>\
    <selectfont><rejectfont><glob>*iberation*</glob></rejectfont></selectfont></fontconfig>";

impl Workspace {
    /// The same folder, whose commands draw with other fonts.
    pub fn with_other_fonts(&self) -> Self {
        let file = self.temporary().with_file_name("fonts.conf");
        std::fs::write(&file, OTHER_FONTS).unwrap();
        self.with_own_browser("fonts").with_variable("FONTCONFIG_FILE", file.to_str().unwrap())
    }

    /// The same folder, whose commands use full Chromium in place of the headless shell.
    pub fn with_full_chromium(&self) -> Self {
        self.with_own_browser("full").with_variable("FRONTEND_OBSERVER_CHROME", "chromium")
    }

    /// One that uses no warm browser of another platform.
    fn with_own_browser(&self, name: &str) -> Self {
        let folder = self.temporary().with_file_name(name);
        std::fs::create_dir_all(&folder).unwrap();
        self.with_variable("XDG_RUNTIME_DIR", folder.to_str().unwrap())
    }
}
