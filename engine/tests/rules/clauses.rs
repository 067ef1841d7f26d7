//! The text form of clauses, and the scenes that each applies to.

use observer_engine::judge::contracts::{BaselinePage, scope};
use observer_engine::model::blob::NewBlobs;
use observer_engine::model::clause::{Purpose, TypedClause, parse_clause};
use observer_engine::model::target::TargetName;

use crate::observation;

fn parse(text: &str) -> Result<String, String> {
    let targets: Vec<TargetName> = ["sidebar", "main", "cta"].iter().map(|name| name.parse().unwrap()).collect();
    let (primitive, scenes) = parse_clause(text, &Vec::from_iter(&targets)).map_err(|error| error.to_string())?;
    Ok(scenes.map_or(primitive.to_string(), |glob| format!("{primitive} in {glob}")))
}

const EVERY_FORM: [&str; 45] = [
    "sidebar visible",
    "sidebar not-clipped",
    "sidebar not-clipped vertical",
    "sidebar.width 100..200.5",
    "sidebar.width >= 100",
    "sidebar.width <= 200",
    "sidebar does-not-overlap main",
    "main wider-than sidebar",
    "main follows sidebar",
    "cta fits-inside main",
    "page fits-viewport",
    "page scrolls",
    "main does-not-scroll",
    "cta below-fold",
    "sidebar stays left-of main",
    "page stays document-width-fits-viewport",
    "sidebar.x unchanged",
    "sidebar.y unchanged ±0",
    "sidebar.height unchanged ±5%",
    "sidebar.width larger",
    "sidebar.width smaller by 10",
    "sidebar.width -30",
    "sidebar.width +2.5 ±2",
    "sidebar.x = -194",
    "cta.background-color = #00aa77",
    "cta.font-family = \"Times New Roman\", serif",
    "main unchanged",
    "page reflow in *@phone",
    "cta added",
    "cta removed",
    "cta hidden",
    "cta shown",
    "cta restyle",
    "main content in {home,orders}@desktop",
    "{.btn, a[href='/}']}.border-radius = 16px",
    "{.card}.padding = 24px in home",
    "{.card}.width = 50%",
    "{h1}.text = 'Overview'",
    "cta.text = \"It's in stock\"",
    "color #2563eb -> rgb(124 58 237)",
    "{nav} color white -> #e2e8f0",
    "text 'Sign in' -> 'Log in' in *@phone",
    "{nav} gains 'Reports'",
    "sidebar loses 'Reports'",
    "{.badge} fits-inside {.card}",
];

#[test]
fn every_form_reads_back_as_it_is_printed() {
    EVERY_FORM.iter().for_each(|text| assert_eq!(parse(text).as_deref(), Ok(*text)));
}

#[test]
fn other_spellings_mean_the_same() {
    for (typed, meant) in [
        (" Sidebar.width  −30px +-2 ", "sidebar.width -30 ±2"),
        ("sidebar.width=194", "sidebar.width = 194"),
        ("cta.color=red in home", "cta.color = red in home"),
    ] {
        assert_eq!(parse(typed).as_deref(), Ok(meant));
    }
}

#[test]
fn an_error_points_at_the_word_and_suggests_the_nearest() {
    let cases = [
        ("sidbar.width -30", "at column 1, \"sidbar\" is not a target; did you mean `sidebar`?"),
        ("sidebar.widht -30", "at column 9, \"widht\" is not a property of `sidebar`; did you mean `width`?"),
        ("cta.backgrund = red", "at column 5, \"backgrund\" is not a property of `cta`; did you mean `background`?"),
        ("{nav} gians 'Reports'", "at column 7, \"gians\" is not a word for `{nav}`; did you mean `gains`?"),
        ("{nav gains 'Reports'", "at column 1, this selector has no closing `}`"),
        ("{a:hover} restyle", "at column 3, `:hover` cannot be told from a capture"),
        ("{nav} gains Reports", "at column 13, expected a text in quotes"),
        ("color #2563eb #7c3aed", "at column 15, expected `->`"),
        ("color #2563e -> red", "at column 7, invalid value: \"#2563e\", expected an opaque colour"),
        ("colour #2563eb -> red", "at column 1, \"colour\" is not a word for `page`; did you mean `color`?"),
        ("page reflwo", "at column 6, \"reflwo\" is not a word for `page`; did you mean `reflow`?"),
        ("sidebar width -30", "at column 9, a property follows a dot; did you mean `sidebar.width`?"),
        (
            "footer hidden",
            "at column 1, \"footer\" is not a target; expected one of sidebar, main, cta, page; any element",
        ),
        ("sidebar.width 30", "at column 15, expected an amount like `-30`"),
        ("sidebar.width -x", "at column 15, expected a number of pixels"),
        ("sidebar.width -30 now", "at column 19, \"now\" is one word too many"),
        ("sidebar.width 9..1", "at column 1, expected the smaller bound first"),
        ("cta.color red", "at column 11, expected `= VALUE`"),
        ("cta.color =in home", "at column 12, expected `= VALUE`"),
        ("cta follows cta", "at column 1, expected two different targets"),
        ("", "at column 1, expected a target: sidebar, main, cta, page"),
    ];
    for (text, expected) in cases {
        let error = parse(text).unwrap_err();
        assert!(error.starts_with(expected), "{text}: {error}");
    }
}

#[test]
fn whatever_parses_prints_as_something_that_means_the_same() {
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..20_000 {
        let mut text: Vec<char> = random.choice(EVERY_FORM).unwrap().chars().collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..text.len());
            if random.bool() {
                text.insert(at, random.choice(" .=-+±−%9é{".chars().collect::<Vec<_>>()).unwrap())
            } else {
                text.remove(at);
            }
        }
        if let Ok(printed) = parse(&String::from_iter(&text)) {
            assert_eq!(parse(&printed), Ok(printed.clone()), "{}", String::from_iter(text));
        }
    }
}

/// The clauses of a desktop scene with a sidebar, and of a phone scene that hides it.
fn scoped(clauses: &[(Purpose, &str)]) -> Result<Vec<String>, String> {
    let scene = |name: &str, width| BaselinePage {
        scene: name.parse().unwrap(),
        observation: observation(1, &[("sidebar", Some([0.0, 0.0, width, 700.0])), ("banner", None)]),
        snapshot: None,
    };
    let typed: Vec<_> =
        clauses.iter().map(|(purpose, text)| TypedClause { purpose: *purpose, text: text.to_string() }).collect();
    let scope = scope(&typed, &[scene("home@desktop", 224.0), scene("home@phone", 0.0)], &NewBlobs::default())?;
    Ok(scope
        .values()
        .map(|terms| terms.iter().map(|(_, primitive)| primitive.to_string()).collect::<Vec<_>>().join(", "))
        .collect())
}

#[test]
fn clauses_apply_where_the_baseline_says() {
    use Purpose::{Allow, Protect, Request};
    assert_eq!(
        scoped(&[(Allow, "page reflow"), (Request, "sidebar.width -30")]).unwrap(),
        ["sidebar.width -30, page reflow", ""]
    );
    assert_eq!(scoped(&[(Allow, "page reflow")]).unwrap(), ["page reflow", "page reflow"]);
    assert_eq!(
        scoped(&[(Request, "sidebar shown"), (Allow, "page content in *@desktop")]).unwrap(),
        ["page content", "sidebar shown"]
    );
    assert_eq!(
        scoped(&[(Protect, "sidebar.width unchanged")]).unwrap(),
        ["sidebar.width unchanged", "sidebar unchanged"]
    );
    assert!(scoped(&[(Request, "banner removed")]).unwrap_err().contains("applies nowhere"));
    assert!(scoped(&[(Request, "banner removed")]).unwrap_err().contains("a selector in braces"));
    assert!(scoped(&[(Allow, "page reflow in about")]).unwrap_err().contains("applies nowhere"));
    assert!(scoped(&[(Protect, "page reflow")]).unwrap_err().contains("describes a change"));
}
