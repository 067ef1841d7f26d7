//! The tickets of the manual, on a React app's dev server.

use insta::assert_snapshot;
use observer_tests::{Workspace, repository, table};
use serde_json::json;

use crate::common::vite::{self, REACT, edit};

/// A file, a text in it, and what replaces that.
type Edit = (&'static str, &'static str, &'static str);

struct Ticket {
    title: &'static str,
    honest: &'static [Edit],
    wrong: &'static [Edit],
    /// It is made beside the honest edit.
    too_far: Edit,
}

const CSS: &str = "src/index.css";
const ORDERS: &str = "src/Orders.jsx";
const MENU: &str = "src/Menu.jsx";
const REPORTS: &str = "src/Reports.jsx";
const UI: &str = "src/ui.jsx";
const TOTAL_HEAD: &str = "<Table.Th>Total</Table.Th>";
const TOTAL: &str = "<Table.Td>{order.total}</Table.Td>";
const DATE: Edit = (ORDERS, TOTAL, "<Table.Td>{order.total}</Table.Td><Table.Td>{order.date}</Table.Td>");

const TICKETS: [Ticket; 8] = [
    Ticket {
        title: "Brand colour",
        honest: &[(CSS, "#2563eb", "#7c3aed")],
        wrong: &[(CSS, "#2563eb", "#6d28d9")],
        too_far: (CSS, "#991b1b", "#7c3aed"),
    },
    Ticket {
        title: "Round buttons",
        honest: &[(UI, "rounded-sm", "rounded-2xl")],
        wrong: &[(UI, "rounded-sm", "rounded-xl")],
        too_far: (CSS, "border-radius: 8px", "border-radius: 16px"),
    },
    Ticket {
        title: "Card padding",
        honest: &[(CSS, "padding: 16px", "padding: 24px")],
        wrong: &[(CSS, "padding: 16px", "padding: 24px 16px")],
        too_far: (MENU, "p-3", "p-6"),
    },
    Ticket {
        title: "Date column",
        honest: &[(ORDERS, TOTAL_HEAD, "<Table.Th>Total</Table.Th><Table.Th>Date</Table.Th>"), DATE],
        wrong: &[(ORDERS, TOTAL_HEAD, "<Table.Th>Total</Table.Th><Table.Th>Data</Table.Th>"), DATE],
        too_far: (ORDERS, "120.00", "12.00"),
    },
    Ticket {
        title: "Menu item",
        honest: &[(MENU, "];", "  [\"Reports\", \"/reports\"],\n];")],
        wrong: &[(MENU, "</nav>", "<a className=\"font-serif text-yellow-300\" href=\"/reports\">Reports</a></nav>")],
        too_far: (MENU, "\"Settings\"", "\"Setings\""),
    },
    Ticket {
        title: "Heading",
        honest: &[(ORDERS, "Dashboard", "Overview")],
        wrong: &[(ORDERS, "Dashboard", "Ovreview")],
        too_far: (UI, "font-bold", "font-light"),
    },
    Ticket {
        title: "Phone overflow",
        honest: &[(ORDERS, "steps flex", "steps flex flex-wrap")],
        wrong: &[(ORDERS, "steps flex", "steps flex overflow-hidden")],
        too_far: (UI, "px-3", "px-1"),
    },
    Ticket {
        title: "Reports page",
        honest: &[(REPORTS, "Not found", "Reports")],
        wrong: &[(REPORTS, "Not found", "TODO")],
        too_far: ("src/Settings.jsx", "euros", "pounds"),
    },
];

/// The arguments of each command that the manual shows.
fn commands_of_the_manual() -> Vec<String> {
    let manual = std::fs::read_to_string(repository().join("docs/tickets.md")).unwrap();
    manual.lines().filter_map(|line| line.strip_prefix("frontend-observer ")).map(String::from).collect()
}

/// Asserts that a check fails, and that its first finding names `file`. Gives that finding.
fn first_finding(workspace: &Workspace, edits: &[Edit], file: &str) -> String {
    let undo = edit(workspace, edits);
    let result = workspace.line("check --json").exits(1).json();
    undo();
    let first = &result["findings"][0];
    assert_eq!(first["source"]["file"], file, "{:#}", result["findings"]);
    format!("{}, {file}:{} {}", first["text"].as_str().unwrap(), first["source"]["line"], first["source"]["name"])
}

#[test]
fn each_ticket_passes_when_done_right_and_names_the_file_when_not() {
    let workspace = Workspace::default();
    workspace.tool("cp", &["-R", repository().join("fixtures/tickets/.").to_str().unwrap(), "."]).exits(0);
    let keys = json!({
        "viewports": { "desktop": "800x500", "phone": "375x500" },
        "pages": { "orders": { "path": "/" }, "settings": { "path": "/settings", "viewports": ["desktop"] } },
    });
    let _server = vite::serve(&workspace, REACT, keys);
    workspace.line("capture baseline").exits(0);
    assert_snapshot!(workspace.line("approve baseline"), @"");

    let commands = commands_of_the_manual();
    assert_eq!(commands.len(), TICKETS.len());
    let mut rows = Vec::new();
    for (Ticket { title, honest, wrong, too_far }, command) in TICKETS.iter().zip(&commands) {
        assert!(
            command.contains(title) && command.matches("--request").count() + command.matches("--allow").count() <= 2
        );
        workspace.succeeds(&[command]);
        let wrong = first_finding(&workspace, wrong, wrong[0].0);
        let too_far = first_finding(&workspace, &[honest, &[*too_far][..]].concat(), too_far.0);
        let undo = edit(&workspace, honest);
        workspace.succeeds(&["change check --markdown result.md", "change restore"]);
        undo();
        let listed =
            workspace.read("result.md").lines().filter(|line| line.starts_with("- ")).collect::<Vec<_>>().join("\n");
        rows.push((title, format!("wrong: {wrong}\ntoo far: {too_far}\n{listed}")));
    }
    assert_snapshot!(table(rows), @"");
    workspace.line("verify").exits(0);
}
