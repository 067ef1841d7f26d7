//! Our own parsers, on seeded mutations of real input. `make test-faults` tries twenty times as many.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use frontend_observer::app::{self, Anchors, Project};
use observer_engine::history::Act;
use observer_engine::model::clause::parse_clause;
use observer_engine::model::id::Digest;
use observer_engine::model::project::Lock;
use observer_engine::model::target::TargetName;
use observer_store::{Checkpoint, Head, StoreError, read_frames, write_frames};
use observer_tests::{Forged, Workspace, is_thorough, repository, zipped};
use serde_json::Value;

const ODD: [&[u8]; 24] = [
    b"\0",
    b"\n",
    b"\r",
    b" ",
    b"\"",
    b"\\",
    b"-",
    b"+",
    b".",
    b"..",
    b"{",
    b"}",
    b"[",
    b"*",
    b"0",
    b"1e999",
    b"NaN",
    b"99999999999999999999",
    b"\xFF\xFF\xFF\xFF",
    b"\xFF\xFF\xFF\x03",
    "±".as_bytes(),
    "−".as_bytes(),
    "İ".as_bytes(),
    "\u{2003}".as_bytes(),
];

/// Runs `test` with a new seed each time, and names the seed that fails.
fn fuzz(rounds: u64, test: impl Fn(&mut Rng)) {
    for seed in 0..if is_thorough() { rounds * 20 } else { rounds } {
        let outcome = catch_unwind(AssertUnwindSafe(|| test(&mut Rng::with_seed(seed))));
        assert!(outcome.is_ok(), "seed {seed} fails");
    }
}

/// One of `seeds`, after a few edits.
fn mutated(random: &mut Rng, seeds: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let range = |random: &mut Rng, length: usize| {
        let (start, most) = (random.usize(..=length), 1 << random.usize(..7));
        start..length.min(start + random.usize(..=most))
    };
    let mut bytes = random.choice(seeds).unwrap().as_ref().to_vec();
    for _ in 0..random.usize(1..4) {
        let (place, other) = (range(random, bytes.len()), random.choice(seeds).unwrap().as_ref());
        let odd = random.choice(ODD).unwrap();
        match random.u8(..6) {
            0 => bytes[place].iter_mut().take(1).for_each(|byte| *byte ^= 1 << random.u8(..8)),
            1 => bytes[place.start..].iter_mut().zip(odd).for_each(|(byte, new)| *byte = *new),
            2 => drop(bytes.splice(place.start..place.start, odd.iter().copied())),
            3 => drop(bytes.splice(place, other[range(random, other.len())].iter().copied())),
            4 => drop(bytes.drain(place)),
            _ => bytes.truncate(place.start.max(random.usize(..=bytes.len()))),
        }
    }
    bytes
}

fn sample(file: &str) -> Vec<u8> {
    std::fs::read(repository().join("migrations/samples").join(file)).unwrap()
}

fn sample_frames() -> Vec<Vec<observer_store::Entry>> {
    read_frames(&sample("format-1/state/log/events.log"), &mut { Head::EMPTY }).unwrap()
}

#[test]
fn a_frame_is_refused_or_is_the_one_that_was_written() {
    let frames = sample_frames();
    fuzz(5_000, |random| {
        let at = random.usize(1..frames.len());
        let sound = write_frames(&frames[at..=at]).unwrap();
        // Most bytes belong to an act. Half of the edits go to the count and the header before it.
        let (start, rest) = sound[8..sound.len() - 32].split_at(if random.bool() { 200 } else { sound.len() - 40 });
        let payload = [mutated(random, &[start]), rest.into()].concat();
        let mut bytes = [&sound[..4], &(payload.len() as u32).to_le_bytes(), &payload].concat();
        bytes.extend(Digest::of(&bytes).0);
        let bytes = if random.u8(..8) == 0 { mutated(random, &[bytes]) } else { bytes };
        let read = read_frames(&bytes, &mut frames[at - 1].last().unwrap().head());
        match read {
            Ok(_) => assert!(bytes == sound || bytes.is_empty()),
            Err(error) => {
                assert!(matches!(error, StoreError::Damaged { .. } | StoreError::NewerFormat { .. }), "{error}");
            }
        }
    });
}

#[test]
fn an_act_is_refused_or_reads_back_the_same() {
    let acts: Vec<_> = sample_frames().into_iter().flatten().map(|entry| entry.act).collect();
    fuzz(5_000, |random| {
        let Ok(act) = Act::parse(&mutated(random, &acts)) else { return };
        assert!(!act.body.summary().is_empty());
        assert_eq!(Act::parse(&act.bytes()), Ok(act));
    });
}

#[test]
fn a_clause_is_refused_or_reads_back_the_same() {
    let seeds = [
        "nav not-clipped vertical",
        "nav.width 100..200.5",
        "nav.width >= 100",
        "main wider-than nav",
        "nav stays left-of main",
        "nav.height unchanged ±5%",
        "nav.width smaller by 10",
        "nav.width +2.5px +-2",
        "nav.x = -194 in home",
        "main.background-color = #00aa77",
        "main.font-family = \"Times New Roman\", serif",
        "page reflow in *@phone",
        "main content in {home,orders}@desktop",
    ];
    let targets: [TargetName; 2] = ["nav", "main"].map(|name| name.parse().unwrap());
    let parse = |text: &str| parse_clause(text, &Vec::from_iter(&targets)).map_err(|error| error.to_string());
    fuzz(30_000, |random| {
        let typed = String::from_utf8_lossy(&mutated(random, &seeds)).into_owned();
        let Ok((primitive, scenes)) = parse(&typed) else { return };
        let printed = scenes.as_ref().map_or(primitive.to_string(), |glob| format!("{primitive} in {glob}"));
        let stored = observer_engine::model::json::parse(&observer_engine::model::json::canonical(&primitive));
        assert_eq!(stored.as_ref(), Ok(&primitive), "{typed:?} cannot be stored");
        assert_eq!(parse(&printed), Ok((primitive, scenes)), "{typed:?} is printed as {printed:?}");
    });
}

#[test]
fn a_checkpoint_is_refused_or_has_lost_its_signer() {
    let signed = String::from_utf8(sample("audit-1/checkpoint.txt")).unwrap();
    let original = Checkpoint::parse(&signed).unwrap();
    assert!(original.1.is_some());
    fuzz(5_000, |random| {
        let text = mutated(random, &[&signed, &original.0.text()]);
        let Ok((checkpoint, signer)) = Checkpoint::parse(&String::from_utf8_lossy(&text)) else { return };
        assert!(signer.is_none() || (&checkpoint, &signer) == (&original.0, &original.1));
        assert_eq!(Checkpoint::parse(&checkpoint.text()), Ok((checkpoint, None)));
    });
}

#[test]
fn a_lock_file_is_refused_or_reads_back_the_same() {
    let seeds = [sample("format-1/frontend-observer.lock")];
    fuzz(5_000, |random| {
        let Ok(lock) = Lock::parse(&mutated(random, &seeds)) else { return };
        assert_eq!(Lock::parse(lock.to_string().as_bytes()).unwrap(), lock);
    });
}

#[test]
fn a_bundle_has_a_finding_unless_its_files_are_the_same() {
    let (folder, zip) = (Workspace::default(), sample("audit-1/change.zip"));
    folder.write("sound.zip", &zip);
    let sound = folder.unzip("sound.zip");
    let directory = zip.len() - 100 * sound.len();
    fuzz(60, |random| {
        let mut files = sound.clone();
        let bytes = match random.u8(..3) {
            0 => mutated(random, &[&zip]),
            1 => [&zip[..directory], &mutated(random, &[&zip[directory..]])].concat(),
            _ => {
                let (name, content) = random.choice(&sound).unwrap();
                files.insert(name.clone(), mutated(random, &[content]));
                zipped(&files)
            }
        };
        folder.write("edited.zip", bytes);
        let verified = app::verify_bundle(&folder.path("edited.zip"), &Anchors::default());
        if verified.is_ok_and(|verified| verified.findings.is_empty()) {
            assert!(folder.unzip("edited.zip") == sound);
        }
    });
}

/// Values are swapped among the acts and the chain is made anew, so that the edit gets past every hash.
#[test]
fn no_forged_log_makes_a_command_panic() {
    let original = Workspace::sample("format-1");
    fuzz(10, |random| {
        let forged = original.copy();
        forged.forge(|acts| {
            acts.retain(|entry| entry.act["kind"] != "trust");
            for Forged { act, signature, .. } in acts.iter_mut() {
                act.as_object_mut().unwrap().shift_remove("trust");
                signature.clear();
            }
            swap_values(random, Vec::from_iter(acts.iter_mut().map(|entry| &mut entry.act["body"])));
        });
        let (project, file) = (Project::find(&forged.path("")).unwrap(), forged.path("log.zip"));
        let is_sound = app::verify(&project, &Anchors::default()).findings.is_empty();
        let outcomes = [
            app::replay(&project).map(drop),
            app::status(&project, None).map(drop),
            app::changes::list(&project).map(drop),
            app::bundle(&project, None, &file).and_then(|_| app::verify_bundle(&file, &Anchors::default())).map(drop),
        ];
        assert!(!is_sound || outcomes[..3].iter().all(Result::is_ok), "it verifies, but {outcomes:?}");
    });
}

/// Removes a member of one body, or gives it the value that the same key has elsewhere.
fn swap_values(random: &mut Rng, mut bodies: Vec<&mut Value>) {
    fn members(value: &Value, pointer: &str, found: &mut Vec<(String, String, Value)>) {
        for (key, member) in value.as_object().into_iter().flatten() {
            found.push((pointer.into(), key.clone(), member.clone()));
            members(member, &format!("{pointer}/{}", key.replace('/', "~1")), found);
        }
    }
    let (mut all, mut own, mut by_key) = (Vec::new(), Vec::new(), BTreeMap::<_, Vec<_>>::new());
    bodies.iter().for_each(|body| members(body, "", &mut all));
    all.into_iter().for_each(|(_, key, value)| by_key.entry(key).or_default().push(value));
    let body = bodies.swap_remove(random.usize(..bodies.len()));
    members(body, "", &mut own);
    let (pointer, key, _) = random.choice(own).unwrap();
    let parent = body.pointer_mut(&pointer).unwrap().as_object_mut().unwrap();
    match random.u8(..4) {
        0 => parent.shift_remove(&key),
        _ => parent.insert(key.clone(), random.choice(&by_key[&key]).unwrap().clone()),
    };
}
