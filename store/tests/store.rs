//! The store's promises, on a real disk.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use observer_store::{BlobStore, Entry, Index, Log, NewEntry, Position, StoreError};
use tempfile::{TempDir, tempdir};

fn act(text: &str) -> NewEntry {
    NewEntry { stream: format!("test/{text}"), act: text.into(), signature: Vec::new() }
}

fn read_all(log: &Log) -> Result<(Vec<Entry>, Position), StoreError> {
    let mut reader = log.read(Position::START)?;
    let entries = reader.by_ref().collect::<Result<Vec<_>, _>>()?.concat();
    Ok((entries, reader.position()))
}

fn append(log: &Log, acts: Vec<NewEntry>) -> Position {
    let mut writer = log.lock().unwrap();
    writer.append(read_all(log).unwrap().1, acts).unwrap()
}

fn texts(log: &Log) -> Vec<String> {
    read_all(log).unwrap().0.into_iter().map(|entry| String::from_utf8(entry.act).unwrap()).collect()
}

/// Four entries in three frames, and the offset at which each frame ends.
fn small_log() -> (TempDir, Log, Vec<usize>) {
    let dir = tempdir().unwrap();
    let log = Log::at(dir.path());
    let signed = NewEntry { signature: b"signature".into(), ..act("four") };
    let frames = [vec![act("one")], vec![act("two"), act("three")], vec![signed]];
    let ends = frames.map(|frame| {
        append(&log, frame);
        fs::read(events(&dir)).unwrap().len()
    });
    (dir, log, ends.into())
}

/// The entry that begins the frame of the small log which holds this byte.
fn first_entry_of_frame(ends: &[usize], byte: usize) -> u64 {
    [1, 2, 4][ends.iter().position(|end| byte < *end).unwrap()]
}

fn events(dir: &TempDir) -> PathBuf {
    dir.path().join("events.log")
}

/// Runs `test` once for each way to change one byte of the file by one bit.
fn with_each_bit_flipped(path: &Path, mut test: impl FnMut(usize)) {
    let sound = fs::read(path).unwrap();
    for (at, bit) in (0..sound.len()).flat_map(|at| (0..8).map(move |bit| (at, bit))) {
        let mut bytes = sound.clone();
        bytes[at] ^= 1 << bit;
        fs::write(path, bytes).unwrap();
        test(at);
    }
    fs::write(path, sound).unwrap();
}

#[test]
fn an_entry_hash_covers_the_documented_bytes() {
    let (_dir, log, _) = small_log();
    let first = &read_all(&log).unwrap().0[0];
    let documented = [
        b"frontend-observer entry\n".as_slice(),
        &[1, 0, 0, 0],
        &[1, 0, 0, 0, 0, 0, 0, 0],
        &[0; 32],
        blake3::hash(b"test/one").as_bytes(),
        blake3::hash(b"one").as_bytes(),
        &[0; 32],
    ]
    .concat();
    assert_eq!(blake3::hash(&documented), first.hash);
}

#[test]
fn any_changed_bit_of_the_log_names_its_frame() {
    let (dir, log, ends) = small_log();
    with_each_bit_flipped(&events(&dir), |at| {
        let expected = first_entry_of_frame(&ends, at);
        assert!(matches!(read_all(&log), Err(StoreError::Damaged { seq, .. }) if seq == expected), "byte {at}");
    });
}

#[test]
fn any_changed_bit_of_the_head_is_an_error() {
    let (dir, log, _) = small_log();
    with_each_bit_flipped(&dir.path().join("head"), |at| match read_all(&log).unwrap_err() {
        StoreError::Head(_) => {}
        // The head may have come to name an entry beyond the last.
        StoreError::Damaged { seq: 5, problem, .. } if problem.starts_with("the file ends here") => {}
        other => panic!("byte {at}: {other}"),
    });
    fs::remove_file(dir.path().join("head")).unwrap();
    assert_eq!(read_all(&log).unwrap_err().to_string(), "log/head is missing");
}

#[test]
fn a_log_cut_anywhere_is_an_error_and_cannot_be_appended_to() {
    let (dir, log, ends) = small_log();
    let sound = fs::read(events(&dir)).unwrap();
    for length in 0..sound.len() {
        fs::write(events(&dir), &sound[..length]).unwrap();
        let mut reader = log.read(Position::START).unwrap();
        let reading = reader.by_ref().find_map(Result::err).unwrap();
        let appending = log.lock().unwrap().append(reader.position(), vec![act("five")]).unwrap_err();
        for error in [reading, appending] {
            let expected = first_entry_of_frame(&ends, length);
            assert!(matches!(error, StoreError::Damaged { seq, .. } if seq == expected), "cut at {length}: {error}");
        }
        assert_eq!(fs::read(events(&dir)).unwrap(), &sound[..length]);
    }
}

#[test]
fn a_removed_frame_is_named() {
    let (dir, log, ends) = small_log();
    let sound = fs::read(events(&dir)).unwrap();
    fs::write(events(&dir), [&sound[..ends[0]], &sound[ends[1]..]].concat()).unwrap();
    let message = read_all(&log).unwrap_err().to_string();
    assert_eq!(
        message,
        format!("log/events.log is damaged at entry 2 (byte {}): entry 4 stands in its place", ends[0])
    );
}

#[test]
fn a_write_torn_at_any_byte_is_set_aside() {
    let (dir, log, _) = small_log();
    let (before, head) = (fs::read(events(&dir)).unwrap(), fs::read(dir.path().join("head")).unwrap());
    append(&log, vec![act("torn"), act("apart")]);
    let after = fs::read(events(&dir)).unwrap();
    for length in (before.len() + 1..after.len()).step_by(7) {
        fs::write(events(&dir), &after[..length]).unwrap();
        fs::write(dir.path().join("head"), &head).unwrap();
        append(&log, vec![act("five")]);
        assert_eq!(texts(&log), ["one", "two", "three", "four", "five"]);
        let kept = fs::read_dir(dir.path())
            .unwrap()
            .any(|file| fs::read(file.unwrap().path()).unwrap() == after[before.len()..length]);
        assert!(kept, "the bytes torn at {length} were dropped");
    }
}

#[test]
fn whole_frames_beyond_the_head_count_and_damage_among_them_is_no_torn_write() {
    let (dir, log, ends) = small_log();
    fs::write(dir.path().join("head"), format!("{}\n", read_all(&log).unwrap().0[0].head())).unwrap();
    assert_eq!(texts(&log).len(), 4);
    let mut bytes = fs::read(events(&dir)).unwrap();
    bytes[ends[0] + 40] ^= 1;
    fs::write(events(&dir), bytes).unwrap();
    assert!(matches!(read_all(&log), Err(StoreError::Damaged { seq: 2, .. })));
}

#[test]
fn a_newer_format_is_named_as_such() {
    let dir = tempdir().unwrap();
    let log = Log::at(dir.path());
    append(&log, vec![act("one")]);
    let mut bytes = fs::read(events(&dir)).unwrap();
    bytes.truncate(bytes.len() - 32);
    bytes[16] = 2;
    bytes.extend(blake3::hash(&bytes).as_bytes());
    fs::write(events(&dir), bytes).unwrap();
    assert!(matches!(read_all(&log), Err(StoreError::NewerFormat { seq: 1, version: 2 })));
}

#[test]
fn any_changed_bit_of_a_blob_is_found_and_storing_it_again_mends_it() {
    for content in [b"short and plain".to_vec(), b"compressible ".repeat(100)] {
        let dir = tempdir().unwrap();
        let blobs = BlobStore::at(dir.path());
        let digest = blobs.put(&content).unwrap();
        let folder = dir.path().join(&digest.to_hex()[..2]);
        let path = fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
        assert_eq!(path.extension().is_some(), content.len() > 100);
        with_each_bit_flipped(&path, |at| {
            assert!(matches!(blobs.get(digest), Err(StoreError::DamagedBlob(_))), "byte {at}")
        });
        fs::write(&path, "damaged").unwrap();
        blobs.put(&content).unwrap();
        assert_eq!(blobs.get(digest).unwrap(), content);
        assert_eq!(blobs.list().unwrap(), [digest.into()].into());
    }
}

/// A copy of a saved index. sled's lock outlives its handle, so the original cannot be opened again here.
fn saved_index(log: &Log) -> TempDir {
    let (original, copy) = (tempdir().unwrap(), tempdir().unwrap());
    let (mut index, _) = Index::open(original.path(), log, 1);
    index.put("alias/a".into(), b"first");
    index.save(log, 1, read_all(log).unwrap().1);
    for name in ["conf", "db"] {
        fs::copy(original.path().join(name), copy.path().join(name)).unwrap();
    }
    copy
}

#[test]
fn an_index_resumes_where_it_was_saved() {
    let (_dir, log, _) = small_log();
    let (saved, end) = (saved_index(&log), read_all(&log).unwrap().1);
    append(&log, vec![act("five")]);
    let (mut index, position) = Index::open(saved.path(), &log, 1);
    index.put("alias/b".into(), b"second");
    assert_eq!(position, end);
    assert_eq!(index.scan("alias/").into_values().collect::<Vec<_>>(), [b"first".to_vec(), b"second".to_vec()]);
}

#[test]
fn an_index_whose_value_is_replaced_again_and_again_does_not_keep_growing() {
    let (_dir, log, _) = small_log();
    let (folder, end) = (tempdir().unwrap(), read_all(&log).unwrap().1);
    let (mut index, _) = Index::open(folder.path(), &log, 1);
    let mut random = fastrand::Rng::with_seed(1);
    let mut value = vec![0; 100_000];
    for _ in 0..30 {
        random.fill(&mut value);
        index.put("alias/a".into(), &value);
        index.save(&log, 1, end);
    }
    assert_eq!(index.get("alias/a"), Some(value));
    let files = walkdir::WalkDir::new(folder.path()).into_iter().flatten();
    let bytes: u64 = files.map(|file| file.metadata().unwrap().len()).sum();
    assert!(bytes < 1_000_000, "{bytes}");
}

#[test]
fn an_index_that_is_in_use_is_read_and_left_alone() {
    let ((_dir, log, _), folder) = (small_log(), tempdir().unwrap());
    let ((mut first, _), end) = (Index::open(folder.path(), &log, 1), read_all(&log).unwrap().1);
    // sled keeps a value of this size in a file of its own.
    let mut random = fastrand::Rng::with_seed(3);
    let large = Vec::from_iter((0..100_000).map(|_| random.u8(..)));
    first.put("large".into(), &large);
    first.save(&log, 1, end);
    for _ in 0..2 {
        let (mut second, position) = Index::open(folder.path(), &log, 1);
        assert_eq!((position, second.get("more")), (end, None));
        assert!(second.get("large").is_some_and(|value| value == large));
        second.put("more".into(), b"unsaved");
        second.save(&log, 1, end);
    }
}

#[test]
fn an_index_of_another_log_or_layout_starts_over() {
    let (_dir, log, _) = small_log();
    let other_dir = tempdir().unwrap();
    let other = Log::at(other_dir.path());
    append(&other, ["a", "b", "c", "d", "e", "f"].map(act).into());
    for (current, layout) in [(&other, 1), (&log, 2)] {
        let saved = saved_index(&log);
        let (index, position) = Index::open(saved.path(), current, layout);
        assert_eq!((index.get("alias/a"), position), (None, Position::START));
    }
}

#[test]
fn a_damaged_index_never_gives_a_wrong_value() {
    let (_dir, log, _) = small_log();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..30 {
        let saved = saved_index(&log);
        let mut bytes = fs::read(saved.path().join("db")).unwrap();
        let at = random.usize(..bytes.len().min(600));
        bytes[at] ^= 1 << random.u8(..8);
        fs::write(saved.path().join("db"), bytes).unwrap();
        let (index, position) = Index::open(saved.path(), &log, 1);
        let expected = (position != Position::START).then(|| b"first".to_vec());
        assert!(index.get("alias/a") == expected || !index.is_sound(), "byte {at}");
    }
}

#[test]
fn an_index_of_many_pages_answers_as_a_map_does() {
    let ((_dir, log, _), folder) = (small_log(), tempdir().unwrap());
    let (mut random, mut model) = (fastrand::Rng::with_seed(11), BTreeMap::new());
    let ((mut index, _), end) = (Index::open(folder.path(), &log, 1), read_all(&log).unwrap().1);
    let key = |random: &mut fastrand::Rng| format!("{}/{}", random.char('a'..='d'), random.u16(..400));
    for round in 0..12 {
        for _ in 0..random.usize(1..300) {
            let length = if random.u8(..100) == 0 { 100_000 } else { random.usize(..3000) };
            let (key, value) = (key(&mut random), vec![random.u8(..); length]);
            index.put(key.clone(), &value);
            model.insert(key, value);
        }
        match round {
            10 => index.detach(),
            _ if round % 3 != 1 => index.save(&log, 1, end),
            _ => {}
        }
        for key in (0..100).map(|_| key(&mut random)) {
            assert_eq!(index.get(&key).as_ref(), model.get(&key), "{key}");
        }
        for prefix in ["", "b/", "c/1", "e"] {
            assert!(index.scan(prefix).iter().eq(model.iter().filter(|(key, _)| key.starts_with(prefix))), "{prefix}");
        }
    }
    assert!(index.is_sound());
}
