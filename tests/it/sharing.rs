//! `push`, `fetch` and `verify`, against bare repositories on this disk.

use std::fs;

use crate::repo::{Outcome, Repo, function, project};

/// A bare remote, and a clone that has published its index there.
fn published(count: usize) -> (Repo, Repo) {
    let remote = project(count).cloned(&["--bare"]);
    let publisher = remote.cloned(&[]);
    publisher.ok(&["push"]);
    (remote, publisher)
}

fn shared_ref(remote: &Repo) -> String {
    remote
        .git(&["for-each-ref", "--format=%(refname)", "refs/codegraph/*/shared"])
        .trim()
        .to_owned()
}

/// Runs `fetch`, and returns how many files it fetched and how many it parsed.
#[track_caller]
fn fetch(clone: &Repo) -> (u64, u64) {
    let fetched = clone.json(&["fetch"]);
    (fetched["fetched"].as_u64().unwrap(), fetched["parsed"].as_u64().unwrap())
}

fn commit_edit(repo: &Repo, name: &str) -> String {
    repo.write(&format!("wide/{name}.py"), function(name));
    repo.commit()
}

/// Publishes a copy of the remote's snapshot in which the shard at `path` holds `bytes`.
fn publish_shard(remote: &Repo, path: &str, bytes: &[u8]) {
    let name = shared_ref(remote);
    let tree = remote.tree_with(&name, path, bytes);
    let commit = remote.git(&[
        "commit-tree",
        "-p",
        &name,
        "-m",
        &remote.git(&["log", "-1", "--format=%B", &name]),
        &tree,
    ]);
    remote.git(&["update-ref", &name, commit.trim()]);
}

/// A shard that passes every check of its form, but gives the function `name` another name.
fn forged(shard: &[u8], name: &str) -> Vec<u8> {
    let mut forged = shard.to_vec();
    let at = memchr::memmem::find(shard, name.as_bytes()).unwrap();
    forged[at + name.len() - 1] += 1;
    // The only block starts the shard, and its checksum follows it.
    let checksum = |bytes: &[u8]| xxhash_rust::xxh3::xxh3_64(bytes).to_le_bytes();
    let find = |len| Some((len, memchr::memmem::find(shard, &checksum(&shard[..len]))?));
    let (len, at) = (at..shard.len()).find_map(find).unwrap();
    let new = checksum(&forged[..len]);
    forged[at..at + new.len()].copy_from_slice(&new);
    forged
}

#[test]
fn after_a_fetch_only_a_sample_is_parsed_and_nothing_else_has_changed() {
    let (remote, publisher) = published(150);
    let clone =
        remote.cloned(&["--config", "fetch.prune=true", "--config", "remote.origin.tagOpt=--tags"]);
    remote.git(&["tag", "later"]);
    let state = || {
        (
            fs::read(clone.path(".git/config")).unwrap(),
            clone.git(&["show-ref", "--heads", "--tags"]),
        )
    };
    let before = state();
    let fetched = clone.json(&["fetch"]);
    assert_eq!([&fetched["fetched"], &fetched["checked"], &fetched["parsed"]], [150, 8, 0]);
    assert_eq!(clone.index(), (0, 150));
    assert_eq!((clone.snapshot(), clone.export()), (publisher.snapshot(), publisher.export()));
    assert!(state() == before && !clone.path(".git/FETCH_HEAD").exists());
    [&clone, &publisher, &remote].iter().for_each(|repo| repo.assert_sound(&[]));
    assert_eq!(clone.json(&["verify", "--all"])["differing"], serde_json::json!([]));
}

#[test]
fn a_clone_at_another_commit_parses_only_the_difference() {
    let (remote, publisher) = published(40);
    commit_edit(&publisher, "m0");
    commit_edit(&publisher, "m2");
    publisher.git(&["push", "-q"]);
    remote.git(&["config", "uploadpack.allowFilter", "true"]);
    for options in [&[][..], &["--depth=1"], &["--filter=blob:none"], &["--bare"]] {
        let clone = remote.cloned(options);
        assert_eq!(fetch(&clone), (38, 2), "{options:?}");
        assert_eq!(clone.snapshot(), publisher.snapshot());
    }
}

#[test]
fn a_later_checkout_draws_on_the_fetched_chain() {
    let (remote, publisher) = published(6);
    commit_edit(&publisher, "m0");
    publisher.git(&["push", "-q"]);
    publisher.ok(&["push"]);
    let clone = remote.cloned(&[]);
    assert_eq!(fetch(&clone), (6, 0));
    clone.git(&["checkout", "-q", "HEAD~"]);
    assert_eq!(clone.index(), (0, 6));
    let changed =
        remote.git(&["diff-tree", "-r", "--name-only", "--no-commit-id", &shared_ref(&remote)]);
    assert_eq!(changed, "wide.d/0.facts\n");
}

#[test]
fn the_graph_of_an_unpushed_commit_is_published_only_if_it_is_named() {
    let (remote, publisher) = published(6);
    let (public, private) =
        (publisher.git(&["rev-parse", "HEAD"]), commit_edit(&publisher, "confidential"));
    // The remote's branch moves on, so only the tracking branch tells what it has.
    let other = remote.cloned(&[]);
    commit_edit(&other, "theirs");
    other.git(&["push", "-q"]);
    let discloses =
        || remote.git(&["cat-file", "--batch-all-objects", "--batch"]).contains("confidential");
    let pushed = publisher.json(&["push"]);
    assert!(
        pushed["source_commit"] == public.trim() && pushed["sent"] == false && !discloses(),
        "{pushed}"
    );
    assert!(publisher.json(&["push", "origin", "HEAD"])["source_commit"] == private && discloses());

    let stranger = Repo::with(&[("a.py", "x = 1\n")]);
    stranger.assert_fails(&["push", remote.root().to_str().unwrap()], 2, "push the branch first");
}

#[test]
fn pushers_at_once_all_succeed() {
    let remote = project(6).cloned(&["--bare"]);
    let clones: Vec<_> = (0..4).map(|_| remote.cloned(&[])).collect();
    let commits: Vec<_> = clones
        .iter()
        .zip(["a", "b", "c", "d"])
        .map(|(clone, name)| commit_edit(clone, name))
        .collect();
    std::thread::scope(|scope| {
        clones.iter().for_each(|clone| _ = scope.spawn(|| clone.ok(&["push", "origin", "HEAD"])))
    });
    let chain = remote.git(&["log", &shared_ref(&remote)]);
    assert!(commits.iter().all(|commit| chain.contains(commit)), "{chain}");
}

#[test]
fn a_long_chain_starts_anew_and_is_still_fetched() {
    let (remote, publisher) = published(6);
    let (name, clone) = (shared_ref(&remote), remote.cloned(&[]));
    let grow = |tip: String, _| {
        remote.git(&["commit-tree", "-p", tip.trim(), "-m", "more", &format!("{name}^{{tree}}")])
    };
    remote.git(&["update-ref", &name, (1..100).fold(name.clone(), grow).trim()]);
    fetch(&clone);
    commit_edit(&publisher, "m0");
    publisher.git(&["push", "-q"]);
    publisher.ok(&["push"]);
    assert_eq!(remote.git(&["rev-list", "--count", &name]), "1\n");
    clone.git(&["pull", "-q"]);
    assert_eq!(fetch(&clone), (1, 0));
    clone.assert_sound(&[]);
}

#[test]
fn a_host_that_takes_only_branches_gets_a_branch() {
    let remote = project(6).cloned(&["--bare"]);
    remote.git(&["config", "receive.hideRefs", "refs/codegraph"]);
    let [publisher, clone] = [(); 2].map(|()| remote.cloned(&[]));
    publisher.assert_fails(
        &["push"],
        2,
        "git config codegraph.remoteRefPrefix refs/heads/codegraph",
    );
    publisher.assert_sound(&[]);
    for repo in [&publisher, &clone] {
        repo.git(&["config", "codegraph.remoteRefPrefix", "refs/heads/codegraph"]);
    }
    publisher.ok(&["push"]);
    assert_eq!(fetch(&clone), (6, 0));
    clone.git(&["config", "codegraph.remoteRefPrefix", "no ref"]);
    clone.assert_fails(&["fetch"], 2, "cannot start a ref's name");
}

#[test]
fn each_failure_says_what_to_do() {
    let remote = project(2).cloned(&["--bare"]);
    let clone = remote.cloned(&[]);
    clone.assert_fails(&["fetch"], 1, "publish one with `git codegraph push`");
    remote.git(&["update-ref", "refs/codegraph/v999/shared", "HEAD"]);
    clone.assert_fails(&["fetch"], 1, "has format 999");
    clone.assert_fails(&["fetch", "./absent"], 2, "git ls-remote");
    clone.assert_fails(&["fetch", "--", "--tags"], 2, "is no remote");
    clone.assert_fails(&["push", "origin", "absent"], 2, "names no commit");
    project(2).assert_fails(&["push"], 2, "has no remote");
    Repo::empty().assert_fails(&["verify"], 2, "no commit yet");
    Repo::plain().assert_fails(&["fetch"], 2, "not in a git repository");
}

#[test]
fn an_index_of_the_first_release_is_passed_over_and_left_in_place() {
    let remote = project(2).cloned(&["--bare"]);
    remote.git(&["update-ref", "refs/codegraph/v1/shared", "HEAD"]);
    let [publisher, clone] = [(); 2].map(|()| remote.cloned(&[]));
    for complaint in ["has the older format 1", "queries work without it", "`git codegraph push`"] {
        publisher.assert_fails(&["fetch"], 1, complaint);
    }
    publisher.ok(&["push"]);
    assert_eq!((fetch(&clone), shared_ref(&remote).lines().count()), ((2, 0), 2));
}

#[test]
fn a_damaged_fetched_shard_is_rejected_and_rebuilt() {
    let (remote, publisher) = published(6);
    let sound = remote.blob(&format!("{}:wide.d/0.facts", shared_ref(&remote)));
    let mut random = fastrand::Rng::with_seed(3);
    let noise: Vec<u8> = sound.iter().map(|_| random.u8(..)).collect();
    for bytes in [&sound[..sound.len() - 9], &noise, &vec![0; (256 << 20) + 1]] {
        publish_shard(&remote, "wide.d/0.facts", bytes);
        let clone = remote.cloned(&[]);
        let Outcome { stdout, stderr, .. } = clone.run(&["fetch"]);
        assert!(
            stdout.contains("3 parsed") && stderr.contains("damaged shards"),
            "{stdout}{stderr}"
        );
        assert_eq!((clone.snapshot(), clone.export()), (publisher.snapshot(), publisher.export()));
    }
}

#[test]
fn a_publisher_whose_facts_are_false_is_not_believed() {
    let remote = Repo::with(&[("a/a.py", &function("honest")), ("b/b.py", &function("other"))])
        .cloned(&["--bare"]);
    remote.cloned(&[]).ok(&["push"]);
    let shard = remote.blob(&format!("{}:a.d/0.facts", shared_ref(&remote)));
    publish_shard(&remote, "a.d/0.facts", &forged(&shard, "honest"));
    let clone = remote.cloned(&[]);
    let Outcome { stdout, stderr, .. } = clone.run(&["fetch"]);
    assert!(
        stdout.contains("2 parsed") && stderr.contains("is wrong about \"a/a.py\""),
        "{stdout}{stderr}"
    );
    clone.assert_symbols(&["honest"], &["honesu"]);
}

#[test]
fn verify_names_a_stored_shard_that_differs() {
    let repo = Repo::with(&[("a/a.py", &function("honest")), ("b/b.py", &function("other"))]);
    assert!(repo.ok(&["verify"]).starts_with("2 of 2 shards"));
    repo.replace_shard(
        "a.d/0.facts",
        &forged(&repo.blob(&format!("{}:a.d/0.facts", repo.snapshot())), "honest"),
    );
    let Outcome { code, stdout, .. } = repo.run(&["verify", "--all"]);
    assert!(code == Some(1) && stdout.contains("a/a.py") && !stdout.contains("b/b.py"), "{stdout}");
    repo.ok(&["index", "--force"]);
    repo.ok(&["verify", "--all"]);
}

#[test]
fn a_killed_fetch_leaves_git_sound_and_the_next_answer_right() {
    let (remote, publisher) = published(150);
    let expected = (publisher.snapshot(), publisher.export());
    Repo::kill_at_many_points(
        &["fetch"],
        || remote.cloned(&[]),
        |clone| {
            clone.ok(&["fetch"]);
            assert_eq!((clone.snapshot(), clone.export()), expected);
        },
    );
}

#[test]
fn a_fetch_takes_in_texts_and_reports_a_damaged_cache() {
    let (remote, _publisher) = published(3);
    let clone = remote.cloned(&[]);
    clone.write("jobs.yml", "run: nightly_job\n");
    clone.write("jobs.py", function("nightly_job"));
    fetch(&clone);
    assert!(clone.ok(&["refs", "nightly_job"]).contains("jobs.yml"));

    clone.cache_files("segment").iter().for_each(|path| fs::write(path, "cut").unwrap());
    let fetched = clone.run(&["fetch"]);
    assert!((fetched.stdout + &fetched.stderr).contains("the cache was damaged"));
}
