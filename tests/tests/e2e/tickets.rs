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
    assert_snapshot!(workspace.line("approve baseline"), @"
    Approving 3 scenes, captured [time], no commit
    First baseline of: orders@desktop, orders@phone, settings@desktop
      DAMAGE  the page is 615 px wide in a viewport of 375 px  in orders@phone
    Approved: [id]
    Next: commit frontend-observer.lock with the code
    [exit 0]
    ");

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
    assert_snapshot!(table(rows), @r#"
    Brand colour
        wrong: color #2563eb -> #7c3aed: background-color became #6d28d9, src/index.css:7 ":root, :host { --color-brand }"
        too far: background-color #991b1b -> #7c3aed, src/index.css:8 ":root, :host { --color-late }"
        - **Changed:** `color #2563eb -> #7c3aed`, on `"Orders Settings" (nav) and 3 more`, in all scenes, from `src/index.css:7 :root, :host { --color-brand }`
    Round buttons
        wrong: {button}.border-radius = 16px: 4px -> 12px, in 3 of 3 matches, src/ui.jsx:3 "<Button>"
        too far: border-radius 8px -> 16px, src/index.css:15 ".card { border-radius }"
        - **Holds:** `{button}.border-radius = 16px`, in all scenes
        - **Changed:** `border-radius 4px -> 16px`, on `"Start a new order" (button) and 3 more`, in all scenes, from `src/ui.jsx:3 <Button>`
    Card padding
        wrong: {.card}.padding = 24px: 16px -> 24px 16px, src/index.css:13 ".card { padding }"
        too far: padding 12px -> 24px, src/Menu.jsx:8 "<Menu>"
        - **Holds:** `{.card}.padding = 24px: 16px -> 24px`, in all scenes
        - **Holds:** `page reflow (allowed)`, in all scenes
        - **Changed:** `padding 16px -> 24px`, on `"Open orders Tea Total Assam Lat…" (section.card)`, in all scenes, from `src/index.css:13 .card { padding }`
    Date column
        wrong: {table} gains 'Date': it gained "Data", src/Orders.jsx:18 "<Orders>"
        too far: text "120.00" -> "12.00", src/Orders.jsx:5 "<Orders>"
        - **Holds:** `{table} gains 'Date': 3 additions`, in `orders@desktop` and `orders@phone`
        - **Holds:** `page reflow (allowed): 3 changes`, in `orders@desktop` and `orders@phone`
        - **Changed:** `"Date" added`, on `th.mantine-Table-th in table.mantine-Table-table`, in `orders@desktop` and `orders@phone`, from `src/Orders.jsx:18 <Orders>`
        - **Changed:** `"3 May" added`, on `td.mantine-Table-td in table.mantine-Table-table and 1 more`, in `orders@desktop` and `orders@phone`, from `src/Orders.jsx:5 <Orders>`
    Menu item
        wrong: {nav} gains 'Reports': color is #ffdf20, where its siblings have #ffffff, src/Menu.jsx:12 "<Menu>"
        too far: text "Settings" -> "Setings", src/Menu.jsx:3 "<Menu>"
        - **Holds:** `{nav} gains 'Reports': 1 addition`, in all scenes
        - **Changed:** `"Reports" added`, on `a in nav`, in all scenes, from `src/Menu.jsx:4 <Menu>`
    Heading
        wrong: {h1}.text = 'Overview': "Dashboard" -> "Ovreview", src/Orders.jsx:12 "<Orders>"
        too far: font-weight 700 -> 300, src/ui.jsx:9 "<Card>"
        - **Holds:** `{h1}.text = 'Overview': "Dashboard" -> "Overview"`, in `orders@desktop` and `orders@phone`
        - **Changed:** `text "Dashboard" -> "Overview"`, on `"Overview" (h1.text-2xl)`, in `orders@desktop` and `orders@phone`, from `src/Orders.jsx:12 <Orders>`
    Phone overflow
        wrong: {.steps}.flex-wrap = wrap: nowrap -> nowrap, src/Orders.jsx:31 "<Orders>"
        too far: padding 4px 12px -> 4px, src/ui.jsx:3 "<Button>"
        - **Holds:** `{.steps}.flex-wrap = wrap: nowrap -> wrap`, in `orders@desktop` and `orders@phone`
        - **Holds:** `page fits-viewport: 375 px wide in a viewport of 375 px`, in `orders@phone`
        - **Changed:** `flex-wrap unset -> wrap`, on `"Start a new order Export all op…" (div)`, in `orders@phone`, from `src/Orders.jsx:31 <Orders>`
    Reports page
        wrong: {h1}.text = 'Reports': absent -> "TODO", src/Reports.jsx:2 "<Reports>"
        too far: text "Prices are in euros." -> "Prices are in pounds.", src/Settings.jsx:6 "<Settings>"
        - **Holds:** `page unchanged: 0 changes`, in `orders@desktop`
        - **Holds:** `{h1}.text = 'Reports': absent -> "Reports"`, in `reports@desktop` and `reports@phone`
        - **Holds:** `page fits-viewport`, in `reports@desktop` and `reports@phone`
        - **Changed:** `the page /reports is new`, in `reports@desktop` and `reports@phone`
    "#);
    workspace.line("verify").exits(0);
}
