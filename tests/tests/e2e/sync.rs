//! Several clones, one bare repository, and real git.

use std::collections::BTreeSet;

use observer_tests::{Reply, Site, Workspace};
use serde_json::{Value, json};

use crate::audit::Keys;
use crate::changes::TALLER;
use crate::{page, shop};

const REF: &str = "refs/frontend-observer/log";

struct Team {
    site: Site,
    bare: Workspace,
    /// It approved both pages, pushed main and synced.
    first: Workspace,
}

impl Team {
    fn new() -> Self {
        let ((site, first), bare) = (shop(), Workspace::default());
        site.route("/about", Reply::new(page(60)));
        first.configure(json!({ "pages": { "home": { "path": "/" }, "about": { "path": "/about" } } }));
        first.write(".gitignore", ".frontend-observer/\n");
        bare.git(&["init", "-q", "--bare", "-b", "main"]);
        first.git(&["init", "-q", "-b", "main"]);
        first.git(&["remote", "add", "origin", bare.path("").to_str().unwrap()]);
        let first = first.approved();
        first.git(&["add", "."]);
        first.git(&["commit", "-qm", "Start"]);
        first.git(&["push", "-q", "origin", "main"]);
        first.line("sync").exits(0).says("Sent: 2 acts");
        Self { site, bare, first }
    }

    fn clone(&self) -> Workspace {
        let clone = Workspace::default();
        clone.git(&["clone", "-q", "--depth", "1", &format!("file://{}", self.bare.path("").display()), "."]);
        clone
    }

    fn synced_clone(&self) -> Workspace {
        let clone = self.clone();
        clone.line("sync --pull").exits(0);
        clone
    }

    /// A passing attempt by the author's key, published.
    fn attempt(&self, keys: &Keys) {
        keys.run("author", &self.first, &TALLER.replace("+10'", "+10 in home'")).exits(0);
        self.site.page(&page(70));
        keys.run("author", &self.first, "change check").exits(0);
        self.first.line("sync").exits(0);
    }
}

fn ids(workspace: &Workspace) -> Vec<Value> {
    workspace.acts().iter().map(|act| act["id"].clone()).collect()
}

#[test]
fn three_clones_that_work_and_sync_at_once_agree_and_lose_no_act() {
    let team = Team::new();
    let clones = [team.synced_clone(), team.synced_clone(), team.clone()];
    let work = |(index, clone): (usize, &Workspace)| {
        clone.write(
            "design.png",
            std::fs::read(observer_tests::repository().join("fixtures/images/plain.png")).unwrap(),
        );
        let mut made = BTreeSet::new();
        for round in 0..4 {
            let mut syncing = clone.spawn(&["sync"]);
            // This act is appended while the sync may be putting others before it.
            clone
                .line(&if round == 1 {
                    format!("capture by-{index} --scene home")
                } else {
                    "import-reference design.png".into()
                })
                .exits(0);
            assert!(syncing.wait().unwrap().success(), "{:?}", syncing.wait_with_output());
            made.extend(ids(clone).iter().map(Value::to_string));
        }
        clone.line("sync").exits(0);
        made
    };
    let made = std::thread::scope(|scope| {
        Vec::from_iter(clones.iter().enumerate().map(|pair| scope.spawn(move || work(pair))))
            .into_iter()
            .flat_map(|it| it.join().unwrap())
            .collect::<BTreeSet<_>>()
    });
    let heads = clones.each_ref().map(|clone| {
        clone.line("sync").exits(0);
        clone.line("verify").exits(0).label("Head")
    });
    assert!(heads.iter().all(|head| *head == heads[0] && head.starts_with("14 ")), "{heads:?}");
    assert_eq!(ids(&clones[0]).iter().map(Value::to_string).collect::<BTreeSet<_>>(), made);
    assert_eq!(
        (clones[0].git(&["status", "--porcelain"]), clones[0].git(&["branch", "-a"])),
        ("?? design.png".into(), team.clone().git(&["branch", "-a"]))
    );
}

#[test]
fn an_author_cannot_accept_and_a_second_person_can_from_another_clone() {
    let (team, keys) = (Team::new(), Keys::new());
    keys.enrol(&team.first, "approver", "--separate-reviewer");
    team.attempt(&keys);
    keys.run("author", &team.first, "change accept").exits(1).says("[separate-reviewer]");
    let other = team.synced_clone();
    keys.run("reviewer", &other, "change accept").exits(0);
    other.line("sync").exits(0);
    team.first.line("sync").exits(0).says("Received: 1 act");
    keys.run("author", &team.first, "change land").exits(0);
    team.first.line(&format!("verify --trust-root {} --require trusted", keys.public("admin"))).exits(0);
}

#[test]
fn of_two_conflicting_reviews_one_is_published_and_one_is_kept_aside() {
    let (team, keys) = (Team::new(), Keys::new());
    team.attempt(&keys);
    let other = team.synced_clone();
    team.first.line("change correct -m 'Not yet'").exits(0);
    team.first.line("sync").exits(0);
    for line in ["change accept -m 'Fine by me'", "change land", "capture unrelated"] {
        keys.run("reviewer", &other, line).exits(0);
    }
    let (before, synced) = (other.acts(), other.line("sync --json").exits(1).json());
    let aside = synced["setAside"].as_array().unwrap();
    assert_eq!(
        (aside.iter().map(|act| act["kind"].as_str().unwrap()).collect::<Vec<_>>(), &synced["sent"]),
        (vec!["review", "approve", "land"], &json!(1))
    );
    assert!(aside[0]["reason"].as_str().unwrap().contains("it is now correction-requested"));
    assert!(other.read(&format!(".frontend-observer/{}", aside[0]["file"].as_str().unwrap())).contains("Fine by me"));
    let (moved, was) = (other.acts().pop().unwrap(), before.last().unwrap());
    assert!((&moved["id"], &moved["signature"]) == (&was["id"], &was["signature"]) && moved["seq"] != was["seq"]);
    other.line("change show").exits(0).says("State: correction-requested");
    other.line("verify").exits(0).says("names an approval that this log does not have");
    other.line("sync").exits(0).says("Sent: 0 acts");
}

#[test]
fn a_force_pushed_or_forged_remote_is_refused() {
    let (team, keys) = (Team::new(), Keys::new());
    let (early, fresh) = (team.bare.git(&["rev-parse", REF]), team.clone());
    team.attempt(&keys);
    let before = team.first.acts();
    team.bare.git(&["update-ref", REF, &early]);
    team.first.line("sync").exits(1).says("[remote-rewritten]");
    let forger = team.synced_clone();
    forger.line(&TALLER.replace("+10'", "+99 in home'")).exits(0);
    forger.line("change check").exits(1);
    forger.forge(|acts| {
        let check = &mut acts.last_mut().unwrap().0["body"]["step"]["attempt"]["check"];
        (check["status"], check["scenes"]["home@desktop"]["status"]) = (json!("PASS"), json!("PASS"));
    });
    forger.line("sync").exits(0);
    team.first.line("sync --pull").exits(1).says("[remote-rewritten]");
    fresh.line("sync --pull").exits(1).says("[log-refused]").says("its evidence gives FAIL");
    team.bare.git(&["update-ref", "-d", REF]);
    team.first.line("sync").exits(1).says("[remote-rewritten]");
    assert_eq!((team.first.acts(), fresh.acts()), (before, Vec::new()));
    fresh.run(&["sync", "--", "--upload-pack=touch run"]).exits(1).says("[sync-failure]");
    assert!(!fresh.path("run").exists());
}

#[test]
fn two_branches_land_on_different_scenes_and_a_fresh_clone_of_their_squash_passes() {
    let team = Team::new();
    let serve = |home, about| {
        team.site.page(&page(home)).route("/about", Reply::new(page(about)));
    };
    let branches = [("home", 70, 60), ("about", 60, 70)].map(|(scene, home, about)| {
        let clone = team.synced_clone();
        clone.git(&["switch", "-qc", scene]);
        clone.line(&TALLER.replace("+10'", &format!("+10 in {scene}'"))).exits(0);
        serve(home, about);
        ["change check", "change accept", "change land"].iter().for_each(|line| drop(clone.line(line).exits(0)));
        clone.git(&["commit", "-qam", scene]);
        clone.git(&["push", "-q", "origin", scene]);
        (scene, clone)
    });
    for (scene, clone) in &branches {
        clone.line("sync").exits(0);
        team.first.git(&["pull", "-q", "--squash", "--no-rebase", "origin", scene]);
        team.first.git(&["commit", "-qm", scene]);
    }
    team.first.git(&["push", "-q", "origin", "main"]);
    serve(70, 70);
    let fresh = team.clone();
    fresh.line("check").exits(3).says("sync --pull");
    fresh.line("sync --pull").exits(0);
    ["check", "verify"].iter().for_each(|line| drop(fresh.line(line).exits(0)));
    assert_eq!(fresh.git(&["status", "--porcelain"]), "");
}
