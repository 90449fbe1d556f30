//! Damage, kills and other processes cost time, and never change an answer.

use std::fs;

use crate::repo::{Repo, function, project};

#[test]
fn a_truncated_cache_is_rebuilt() {
    let repo = project(20);
    let expected = repo.export();
    for kept_tenths in [0, 5, 9] {
        for path in [repo.cache_files("segment"), repo.cache_files("worktree")].concat() {
            let bytes = fs::read(&path).unwrap();
            fs::write(path, &bytes[..bytes.len() * kept_tenths / 10]).unwrap();
        }
        let outcome = repo.run(&["index", "--json"]);
        assert!(outcome.stderr.contains("the cache was damaged"), "{outcome:#?}");
        assert_eq!(repo.export(), expected);
    }
}

#[test]
fn a_flipped_bit_anywhere_in_the_cache_changes_no_answer() {
    let repo = project(60);
    repo.settle();
    let answers = || {
        [&["search", "f3"][..], &["refs", "f7"], &["export", "symbols"]].map(|query| repo.ok(query))
    };
    let expected = answers();
    let mut random = fastrand::Rng::with_seed(1);
    for extension in ["segment", "worktree"] {
        for sixteenth in 0..16 {
            let path = &repo.cache_files(extension)[0];
            let mut bytes = fs::read(path).unwrap();
            let at = random.usize(bytes.len() * sixteenth / 16..bytes.len() * (sixteenth + 1) / 16);
            bytes[at] ^= 1 << random.u8(..8);
            fs::write(path, bytes).unwrap();
            assert_eq!(answers(), expected, "byte {at} of the {extension} file");
        }
    }
}

#[test]
fn a_damaged_shard_is_rebuilt_from_source() {
    let repo = project(6);
    let (snapshot, expected) = (repo.snapshot(), repo.export());
    let shard = |path: &str| repo.blob(&format!("{snapshot}:{path}"));
    let sound = shard("wide.d/0.facts");
    let mut flipped = sound.clone();
    flipped[10] ^= 1;
    let mut random = fastrand::Rng::with_seed(2);
    let noise: Vec<u8> = sound.iter().map(|_| random.u8(..)).collect();
    for bytes in [&sound[..sound.len() / 2], &flipped, &noise, &[], &shard("deep.d/d1.d/0.facts")] {
        repo.replace_shard("wide.d/0.facts", bytes);
        repo.delete_cache();
        let outcome = repo.run(&["index"]);
        assert!(outcome.stderr.contains("stored in git was damaged"), "{outcome:#?}");
        assert_eq!((repo.snapshot(), repo.export()), (snapshot.clone(), expected.clone()));
    }
}

#[test]
fn a_ref_lock_left_by_a_kill_is_taken_over() {
    let repo = project(2);
    repo.index();
    repo.write(&format!(".git/{}.lock", repo.local_ref()), "");
    repo.write("new.py", function("new"));
    repo.commit();
    assert_eq!(repo.snapshot(), repo.cloned(&[]).snapshot());
}

#[test]
fn a_kill_at_any_point_leaves_git_sound_and_the_next_answer_right() {
    let origin = project(150);
    let expected = (origin.snapshot(), origin.export());
    Repo::kill_at_many_points(
        &["index"],
        || origin.cloned(&[]),
        |clone| assert_eq!((clone.snapshot(), clone.export()), expected),
    );
}

#[test]
fn processes_at_once_share_the_work_beside_a_gc() {
    let repo = project(150);
    let parsed: u64 = std::thread::scope(|scope| {
        let indexers: Vec<_> = (0..8).map(|_| scope.spawn(|| repo.index().0)).collect();
        repo.git(&["gc", "-q"]);
        indexers.into_iter().map(|indexer| indexer.join().unwrap()).sum()
    });
    assert_eq!(parsed, 150);
    repo.assert_sound(&[]);
    assert_eq!(repo.export(), repo.cloned(&[]).export());
}

#[test]
fn a_git_directory_that_takes_no_cache_is_only_read() {
    let repo = project(6);
    let snapshot = repo.snapshot();
    repo.delete_cache();
    // A file in the way stops even the superuser, which permissions would not.
    repo.write(".git/codegraph", "");
    assert_eq!(repo.index(), (0, 6));
    assert_eq!(repo.snapshot(), snapshot);
    repo.write("new.py", function("new"));
    repo.commit();
    let objects = repo.git(&["count-objects"]);
    repo.assert_symbols(&["f0", "new"], &[]);
    assert_eq!(repo.git(&["count-objects"]), objects);
}

#[test]
fn the_cache_stays_small_under_many_edits() {
    let repo = Repo::with(&[("kept.py", &function("kept"))]);
    let cache_bytes = || {
        repo.cache_files("segment").iter().map(|path| path.metadata().unwrap().len()).sum::<u64>()
    };
    let mut sizes = Vec::new();
    for round in 10..50 {
        (10..40).for_each(|file| {
            repo.write(&format!("m{file}.py"), function(&format!("f_{round}_{file}")))
        });
        assert_eq!(repo.index().0, if round == 10 { 31 } else { 30 });
        assert!(repo.cache_files("segment").len() <= 8);
        sizes.push(cache_bytes());
    }
    assert!(sizes.iter().all(|&size| size < 12 * sizes[0]), "{sizes:?}");
    repo.assert_symbols(&["kept", "f_49_10"], &["f_48_10"]);
}
