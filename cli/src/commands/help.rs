//! What the help says beyond each command's own arguments: its group, and examples.

use std::fmt::Write;

use clap::Command;
use clap::builder::StyledStr;

/// A command, and the arguments of each of its examples.
type Entry = (&'static str, &'static [&'static str]);

const GROUPS: [(&str, &[Entry]); 6] = [
    (
        "Everyday",
        &[
            ("init", &["--url http://localhost:3000", "--url http://localhost:3000 --sitemap /sitemap.xml"]),
            ("capture", &["baseline", "baseline --replace --scene '*@phone'"]),
            ("approve", &["baseline -m 'Release 4.1 look'", "-m 'The last check shows what we want'"]),
            ("check", &["--watch", "--request 'sidebar.width -30' --allow 'page reflow'", "--junit report.xml"]),
            ("status", &["--at 2026-01-31"]),
            ("view", &["evidence.zip"]),
        ],
    ),
    (
        "Changes, designs and agents",
        &[
            (
                "change",
                &[
                    "start 'Narrow the sidebar' --activate --request 'sidebar.width -30' --allow 'page reflow'",
                    "handoff --markdown",
                    "check",
                    "accept -m 'Looks right'",
                    "land",
                ],
            ),
            ("annotation", &["save --items-file marks.json", "promote 3f9c --activate"]),
            (
                "import-reference",
                &["home.png --viewport 1280x800 --region hero=20,80,424,200 --require 'hero.width +-2'"],
            ),
            ("approve-reference", &["--reference 3f9c"]),
            ("reference", &["list", "compare 81aa --output both.png"]),
            ("mcp", &["--project web"]),
            ("context", &["--scene orders@desktop"]),
        ],
    ),
    (
        "History and audit",
        &[
            ("log", &["--kind approve --since 2026-01-01", "--csv"]),
            ("show", &["12"]),
            ("blame", &["dashboard@desktop sidebar"]),
            ("verify", &["evidence.zip --trust-root admin.pub --require trusted"]),
            ("bundle", &["--output evidence.zip"]),
            ("checkpoint", &[]),
            ("trust", &["add you@example.test --key id_ed25519.pub --role admin", "policy --require-signed"]),
        ],
    ),
    (
        "Sharing and upkeep",
        &[
            ("sync", &["--pull"]),
            ("gate", &["--html report.html", "--base origin/main --trust-root admin.pub"]),
            ("import", &["evidence.zip"]),
            ("export", &["january --at 2026-01-31"]),
            ("redact", &["3f9c --scene account -m 'It shows a real address'"]),
            ("gc", &[]),
            ("replay", &[]),
        ],
    ),
    (
        "Manifests, one step at a time",
        &[
            ("observe", &["--url http://localhost:3000 --target nav=#nav"]),
            ("compare", &["--before observations/ID --after observations/ID --output comparisons"]),
            ("approve-baseline", &["--observation observations/ID --contract-file baseline.json --output contracts"]),
            ("save-change-contract", &["--contract-file change.json --output contracts"]),
            ("evaluate-contract", &[]),
            (
                "evaluate-reference-fidelity",
                &["--reference 81aa --candidate observations/ID --bindings-file bindings.json"],
            ),
        ],
    ),
    (
        "Setup",
        &[
            ("demo", &["my-demo"]),
            ("doctor", &[]),
            #[cfg(unix)]
            ("browser", &["start --idle 600"]),
            ("schema", &["config > frontend-observer.schema.json"]),
            (
                "completions",
                &[
                    "bash > ~/.local/share/bash-completion/completions/frontend-observer",
                    "fish > ~/.config/fish/completions/frontend-observer.fish",
                ],
            ),
            ("man", &["| man -l -", "--output ~/.local/share/man/man1"]),
        ],
    ),
];

const FIRST_STEPS: [&str; 5] =
    ["demo", "init --url http://localhost:3000", "capture baseline", "approve baseline", "check"];

/// clap lists all commands under one heading, so the list is written here.
pub(super) fn complete(mut cli: Command) -> Command {
    let heading = *cli.get_styles().get_header();
    let literal = *cli.get_styles().get_literal();
    let mut list = String::new();
    for (title, entries) in GROUPS {
        let _ = writeln!(list, "{heading}{title}:{heading:#}");
        let width = super::output::widest(entries.iter().map(|(name, _)| name));
        for (name, _) in entries {
            let about = cli.find_subcommand(name).and_then(Command::get_about).expect("it is a documented command");
            let _ = writeln!(list, "  {literal}{name:width$}{literal:#}  {about}");
        }
        list.push('\n');
    }
    let examples = |lines: Vec<String>| {
        let lines: String = lines.iter().map(|line| format!("\n  frontend-observer {line}")).collect();
        StyledStr::from(format!("{heading}Examples:{heading:#}{lines}"))
    };
    cli = cli.mut_subcommands(|command| match entries().find(|(name, _)| *name == command.get_name()) {
        None | Some((_, [])) => command,
        Some((name, lines)) => {
            command.after_help(examples(lines.iter().map(|line| format!("{name} {line}")).collect()))
        }
    });
    let options = format!("{heading}Options:{heading:#}\n{{options}}");
    cli.help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{options}{{after-help}}"))
        .after_help(examples(FIRST_STEPS.map(String::from).into()))
}

fn entries() -> impl Iterator<Item = &'static Entry> {
    GROUPS.iter().flat_map(|(_, entries)| *entries)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::commands::cli;

    #[test]
    fn every_command_is_in_one_group() {
        let cli = cli();
        let mut commands: Vec<_> = cli.get_subcommands().map(Command::get_name).collect();
        let mut grouped: Vec<_> = entries().map(|(name, _)| *name).collect();
        commands.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, commands);
    }

    #[test]
    fn every_example_parses() {
        let examples = entries().flat_map(|(name, lines)| lines.iter().map(move |line| format!("{name} {line}")));
        for example in examples.chain(FIRST_STEPS.map(String::from)) {
            let words = shlex::split(&format!("frontend-observer {example}")).unwrap();
            let parsed =
                cli().try_get_matches_from(words.iter().take_while(|word| !["|", ">"].contains(&word.as_str())));
            parsed.unwrap_or_else(|error| panic!("{example}: {error}"));
        }
    }
}
