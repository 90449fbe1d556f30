//! Life in git: sharing the index through a remote, the hooks, and what piles up over many commits.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::checkout::{Checkout, WARM_RUNS, measure, median, medians, output};
use crate::row::Row;
use crate::sources::{LARGEST_BYTES, files_to_edit};

const PUSHES: usize = 21;
const COMMITS: usize = 300;

pub fn sharing(publisher: &Checkout) -> Vec<Row> {
    let cold = publisher.cold_index.get().unwrap_or_else(|| {
        publisher.forget_index();
        publisher.codegraph(&["index"]).milliseconds
    });
    let remote = Checkout::of(publisher, &["--bare"]);
    // A local clone links all objects, and the teammate must not start with those of the graph.
    let teammate = Checkout::empty(publisher.corpus);
    measure(teammate.git(&["clone", "-q", "--no-local"]).arg(remote.root()).arg("."));
    let teammate = teammate.settled();
    measure(publisher.git(&["config", "remote.origin.url"]).arg(remote.root()));
    publisher.codegraph(&["push"]);

    let mut parsed = 0.0;
    let [fetch] = medians(publisher.corpus.cold_runs, || {
        teammate.forget_index();
        let started = std::time::Instant::now();
        parsed = teammate.field(&["fetch"], "parsed").as_f64().unwrap().max(parsed);
        teammate.codegraph(&["edit-context", publisher.corpus.symbol]);
        [started.elapsed().as_secs_f64() * 1e3]
    });

    let sent: Vec<_> = files_to_edit(publisher)
        .take(PUSHES)
        .map(|path| {
            publisher.commit_edit(&path, &[]);
            measure(&mut publisher.git(&["push", "-q", "origin", "HEAD"]));
            sent_bytes(publisher) / 1e3
        })
        .collect();
    vec![
        Row::ratio(
            "`fetch` and the first query",
            "cold index",
            [fetch, cold],
            "ms",
            publisher.corpus.targets.fetch,
        ),
        Row::at_most(
            "Files parsed after `fetch`, beyond its sample",
            parsed,
            "",
            unshared(&teammate),
        ),
        Row::at_most(
            "Sent to publish a one-file commit, median",
            median(sent.iter().copied()),
            "kB",
            20.0,
        ),
        Row::at_most(
            "Sent to publish a one-file commit, most",
            sent.into_iter().fold(0.0, f64::max),
            "kB",
            20.0,
        ),
    ]
}

/// How many files every clone judges for itself: scripts, which only a shebang reveals, and those over the size limit.
fn unshared(clone: &Checkout) -> f64 {
    let listed = String::from_utf8(output(&mut clone.git(&["ls-files", "-z"]))).unwrap();
    let is_script = |text: String| {
        let shebang = text.lines().next().filter(|line| line.starts_with("#!"));
        shebang.is_some_and(|line| {
            ["python", "node", "ruby", "php"].iter().any(|program| line.contains(program))
        })
    };
    let is_unshared = |path: &PathBuf| match path.extension() {
        None => fs::read_to_string(path).is_ok_and(is_script),
        Some(_) => path.metadata().is_ok_and(|status| status.len() > LARGEST_BYTES),
    };
    listed.split('\0').map(|path| clone.root().join(path)).filter(is_unshared).count() as f64
}

/// Publishes the graph of `HEAD`, and returns how many bytes the remote was sent.
fn sent_bytes(publisher: &Checkout) -> f64 {
    let (copy, script) =
        (publisher.root().join(".git/sent"), publisher.root().join(".git/receive"));
    fs::write(&script, format!("tee '{}' | git receive-pack \"$@\"", copy.display())).unwrap();
    measure(&mut publisher.git(&[
        "config",
        "remote.origin.receivepack",
        &format!("sh '{}'", script.display()),
    ]));
    assert_eq!(publisher.field(&["push"], "sent"), true);
    copy.metadata().unwrap().len() as f64
}

pub fn size(clone: &Checkout) -> Vec<Row> {
    let snapshot = clone.field(&["index"], "snapshot");
    let sizes =
        [snapshot.as_str().unwrap(), "HEAD^{tree}"].map(|tree| packed_bytes(clone, tree) / 1e6);
    vec![Row::ratio("Packed snapshot", "packed source", sizes, "MB", 0.5)]
}

/// The size of a tree with all that it holds, freshly compressed with git's defaults.
fn packed_bytes(clone: &Checkout, tree: &str) -> f64 {
    let script =
        format!("git rev-list --objects '{tree}' | git pack-objects -q --no-reuse-object --stdout");
    output(&mut clone.command("sh", &["-c", &script])).len() as f64
}

pub fn hooks(clone: &Checkout) -> Vec<Row> {
    clone.codegraph(&["index"]);
    clone.codegraph(&["install-hooks"]);
    let mut files = files_to_edit(clone);
    let times = medians(WARM_RUNS, || {
        let without =
            clone.commit_edit(&files.next().unwrap(), &["-c", "core.hooksPath=/dev/null"]);
        let with = clone.commit_edit(&files.next().unwrap(), &[]);
        await_hooks(clone);
        [with, without].map(|cost| cost.milliseconds)
    });
    measure(&mut clone.git(&[
        "-c",
        "core.hooksPath=/dev/null",
        "worktree",
        "add",
        "-q",
        "--detach",
        "linked",
    ]));
    let parsed = clone.field(&["-C", "linked", "status"], "parsed").as_f64().unwrap();
    vec![
        Row::excess("`git commit` with hooks", "without", times, 15.0),
        Row::at_most("Files parsed by the first query in a new worktree", parsed, "", 0.0),
    ]
}

pub fn disk(clone: &Checkout) -> Vec<Row> {
    let directories = ["objects", "codegraph", "refs/codegraph", "logs/refs/codegraph"];
    let used = || {
        directories
            .iter()
            .map(|name| disk_bytes(&clone.root().join(".git").join(name)))
            .sum::<f64>()
            / 1e6
    };
    let without_index = used();
    clone.codegraph(&["index"]);
    let one_index = used() - without_index;
    clone.codegraph(&["install-hooks"]);
    for path in files_to_edit(clone).take(COMMITS) {
        clone.commit_edit(&path, &[]);
        await_hooks(clone);
    }
    let refs = output(&mut clone.git(&["for-each-ref", "refs/codegraph"]))
        .iter()
        .filter(|&&byte| byte == b'\n')
        .count();
    vec![
        Row::at_most("Refs after 300 commits with hooks", refs as f64, "", 5.0),
        Row::ratio(
            "Disk use after them",
            "one index",
            [used() - without_index - source_growth(clone), one_index],
            "MB",
            2.0,
        ),
    ]
}

/// The megabytes of disk that the loose objects of the new commits themselves take.
fn source_growth(clone: &Checkout) -> f64 {
    let listed = output(&mut clone.git(&[
        "rev-list",
        "--objects",
        "--no-object-names",
        &format!("HEAD~{COMMITS}..HEAD"),
    ]));
    let path = |id: &str| clone.root().join(".git/objects").join(&id[..2]).join(&id[2..]);
    String::from_utf8(listed).unwrap().lines().map(|id| disk_bytes(&path(id))).sum::<f64>() / 1e6
}

fn disk_bytes(path: &Path) -> f64 {
    let inner =
        fs::read_dir(path).into_iter().flatten().flatten().map(|entry| disk_bytes(&entry.path()));
    path.metadata().map_or(0.0, |status| status.blocks() as f64 * 512.0) + inner.sum::<f64>()
}

/// Waits until the hooks have stored the graph of `HEAD` and have nothing more to do.
fn await_hooks(clone: &Checkout) {
    let tree = String::from_utf8(output(&mut clone.git(&["rev-parse", "HEAD^{tree}"]))).unwrap();
    let local = String::from_utf8(output(&mut clone.git(&[
        "for-each-ref",
        "--format=%(refname)",
        "refs/codegraph",
    ])))
    .unwrap();
    let is_stored = || !output(&mut clone.git(&["ls-tree", local.trim(), tree.trim()])).is_empty();
    let stored = (0..1000).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        is_stored()
    });
    assert!(stored, "the hooks lost a commit");
    let entries = |directory: &Path| {
        fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()).collect::<Vec<_>>()
    };
    for path in
        entries(&clone.root().join(".git/codegraph")).iter().flat_map(|version| entries(version))
    {
        if path.extension().is_some_and(|extension| extension == "lock") {
            fs::File::open(path).unwrap().lock().unwrap();
        }
    }
}
