//! How the comparison of snapshots scales, and the comparison of pictures beside odiff.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use observer_engine::judge::diff::PixelDiff;
use observer_engine::judge::explain::change_lines;
use observer_engine::judge::rules::diff_page;
use observer_engine::model::picture::Picture;
use observer_engine::model::sides::Sides;
use observer_engine::model::snapshot::Snapshot;
use observer_tests::bench::{is_selected, medians, npm_install, print_ratio, timed};
use observer_tests::{Site, Workspace, repository};
use serde_json::json;

const ODIFF: &str = "odiff-bin@4.5.0";
/// Makes this program the comparison itself, so that both sides pay for a process and for their files.
const AS_TOOL: &str = "--compare-pictures";

fn main() {
    if let [_, flag, before, after, output] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == AS_TOOL
    {
        let pictures = Picture::decode_pair(&fs::read(before).unwrap(), &fs::read(after).unwrap()).unwrap();
        let diff = PixelDiff::new(pictures.as_ref(), &[], 1.0);
        assert!(!diff.regions().is_empty());
        return fs::write(output, diff.to_png()).unwrap();
    }
    if is_selected("snapshot-scaling snapshot-capture") {
        let [small, large] = [1200, 12_000].map(|elements| Edit::of(elements, true));
        print_ratio("snapshot-scaling", "a tenth", medians(11, [&|| large.compare(), &|| small.compare()]), 15.0);
        large.project.run(&["browser", "start"]).exits(0);
        let times = medians(
            3,
            [&|| large.compare(), &|| timed(&mut large.project.command(&["capture", "again", "--replace"]))],
        );
        large.project.run(&["browser", "stop"]);
        print_ratio("snapshot-capture", "capturing", times, 1.0);
    }
    for (row, inserts) in [("pixels-few", false), ("pixels-many", true)].into_iter().filter(|(row, _)| is_selected(row))
    {
        let edit = Edit::of(400, inserts);
        print_ratio(
            row,
            "odiff",
            medians(
                11,
                [&|| edit.race(Command::new(std::env::current_exe().unwrap()).arg(AS_TOOL), 0), &|| {
                    edit.race(odiff().arg("--antialiasing"), 22)
                }],
            ),
            1.0,
        );
    }
}

/// The native program, without the Node script that would start it.
fn odiff() -> Command {
    let platforms = fs::read_dir(npm_install(ODIFF).join("@odiff")).unwrap();
    Command::new(platforms.flatten().next().unwrap().path().join("odiff"))
}

/// A table before and after an edit, as Chromium captured it.
struct Edit {
    project: Workspace,
    snapshots: [Vec<u8>; 2],
    pictures: Sides<Picture>,
    inserts: bool,
}

impl Edit {
    /// The edit recolours a button, and if it `inserts`, adds a first row that moves all the others.
    fn of(elements: usize, inserts: bool) -> Self {
        let site = Site::of_folder(&repository().join("cli/demo"));
        let project =
            Workspace::project(&site, json!({ "viewports": { "desktop": "1280x720" }, "timeoutMs": 120_000 }));
        let row = |number: usize| {
            format!("<tr><td>{number}<td>Assam<td>€{}<td><span class=tag>Shipped</span>", number * 7 % 90)
        };
        let snapshots = [("before", "#4460e6", 1), ("after", "#0d8a5f", usize::from(!inserts))].map(|(alias, colour, first)| {
            let rows: String = (first..=elements / 6).map(row).collect();
            site.page(&format!("<link rel=stylesheet href=/style.css><main class=workspace><button class=button style='background:{colour}'>New</button><div class=card><table style='table-layout:fixed'>{rows}</table>"));
            let folder = project.run(&["capture", alias, "--json"]).exits(0).artifact();
            fs::copy(Path::new(&folder).join("full-page.png"), project.path(&format!("{alias}.png"))).unwrap();
            let digest = project.acts().pop().unwrap()["body"]["scenes"]["home@desktop"]["snapshot"].as_str().unwrap().to_owned();
            zstd::decode_all(fs::File::open(project.path(&format!(".frontend-observer/blobs/{}/{digest}.zst", &digest[..2]))).unwrap()).unwrap()
        });
        let pictures = Picture::decode_pair(&project.bytes("before.png"), &project.bytes("after.png")).unwrap();
        Self { project, snapshots, pictures, inserts }
    }

    /// From the stored bytes of the snapshots, and the decoded pictures, to the explanation.
    fn compare(&self) -> Duration {
        let started = Instant::now();
        let [before, after] = self.snapshots.each_ref().map(|bytes| Snapshot::parse(bytes).unwrap());
        let diff = diff_page(Sides::new(&before, &after), Some(self.pictures.as_ref()), 0.5).unwrap();
        assert_eq!(change_lines(&diff, &Vec::from_iter(&diff.changes)).len(), 1 + usize::from(self.inserts));
        started.elapsed()
    }

    /// Times a program that compares the two pictures and writes a third.
    fn race(&self, program: &mut Command, exit_code: i32) -> Duration {
        let started = Instant::now();
        let output =
            program.args(["before.png", "after.png", "diff.png"]).current_dir(self.project.path("")).output().unwrap();
        let elapsed = started.elapsed();
        assert_eq!(output.status.code(), Some(exit_code));
        fs::remove_file(self.project.path("diff.png")).unwrap();
        elapsed
    }
}
