//! Incremental equals fresh, over seeded random histories.

use std::fs;

use fastrand::Rng;

use crate::repo::{Outcome, Repo};

const DIRECTORIES: [&str; 5] = ["", "app/", "app/core/", "app.old/", "build/"];
const RULES: [&str; 6] = ["", "build/\n", "m1.*\n", "*.ts\n!m2.ts\n", "/core\n", "*.py\n!m0.py\n"];

struct History {
    repo: Repo,
    random: Rng,
    commits: Vec<String>,
    log: Vec<String>,
}

impl History {
    fn pick<T: Copy, const N: usize>(&mut self, items: [T; N]) -> T {
        items[self.random.usize(..N)]
    }

    fn new_path(&mut self) -> String {
        format!(
            "{}m{}.{}",
            self.pick(DIRECTORIES),
            self.random.u8(..4),
            self.pick(["py", "py", "ts"])
        )
    }

    /// Names come from a small pool, so that files refer to each other and contents recur.
    fn source_for(&mut self, path: &str) -> String {
        let (own, other, module) = (self.random.u8(..3), self.random.u8(..3), self.random.u8(..4));
        let broken = self.pick(["", "", "", "x = (\n"]);
        if path.ends_with(".py") {
            let package = self.pick(["", ".", "app.", "app.core."]);
            format!(
                "from {package}m{module} import f{other} as g\n{broken}def f{own}():\n    g()\n"
            )
        } else {
            format!(
                "import {{ f{other} as g }} from './m{module}';\n{broken}export function f{own}() {{ g(); }}\n"
            )
        }
    }

    /// The files of the worktree, according to git.
    fn files(&self, options: &[&str]) -> Vec<String> {
        let listed = self.repo.git(&[&["ls-files", "--cached", "--others"], options].concat());
        listed.lines().filter(|path| self.repo.path(path).is_file()).map(str::to_owned).collect()
    }

    fn step(&mut self) {
        let (old, new) = (self.random.choice(self.files(&[])), self.new_path());
        let done = match (self.random.u8(..16), old) {
            (0..=1, Some(path)) if !path.ends_with("ignore") => self.write(path),
            (2, Some(path)) => {
                fs::remove_file(self.repo.path(&path)).unwrap();
                format!("delete {path}")
            }
            (3..=4, Some(path)) => {
                fs::create_dir_all(self.repo.path(&new).parent().unwrap()).unwrap();
                fs::rename(self.repo.path(&path), self.repo.path(&new)).unwrap();
                format!("rename {path} to {new}")
            }
            (5, Some(path)) => self.git(&["add", "-f", &path]),
            (6, Some(path)) => self.git(&["rm", "-qf", "--cached", "--ignore-unmatch", &path]),
            (7..=8, _) => {
                let path = format!(
                    "{}{}",
                    self.pick(["", "app/"]),
                    self.pick([".gitignore", ".codegraphignore"])
                );
                let rules = self.pick(RULES);
                self.repo.write(&path, rules);
                format!("write {rules:?} to {path}")
            }
            (9..=10, _) => {
                self.commits.push(self.repo.commit());
                "commit".to_owned()
            }
            (11..=12, _) => {
                let commit = self.random.choice(self.commits.clone()).unwrap();
                self.git(&["checkout", "-qf", "-B", "main", &commit])
            }
            (13, _) if self.repo.path(".git/codegraph").exists() => {
                self.repo.delete_cache();
                "delete the cache".to_owned()
            }
            _ => self.write(new),
        };
        self.log.push(done);
    }

    fn write(&mut self, path: String) -> String {
        let source = self.source_for(&path);
        self.repo.write(&path, source);
        format!("write {path}")
    }

    fn git(&self, arguments: &[&str]) -> String {
        self.repo.git(arguments);
        format!("git {}", arguments.join(" "))
    }

    /// A fresh clone that tracks exactly the files which git sees in this worktree.
    fn fresh(&self) -> Repo {
        let clone = self.repo.cloned(&["--no-checkout"]);
        for path in self.files(&["--exclude-standard"]) {
            clone.write(&path, fs::read(self.repo.path(&path)).unwrap());
        }
        clone.git(&["add", "-Af"]);
        clone
    }
}

#[test]
fn after_any_history_the_graph_equals_that_of_a_fresh_clone() {
    let graph = |repo: &Repo| {
        let exports = ["symbols", "edges"].map(|what| repo.run(&["export", what]));
        (exports.map(|Outcome { code, stdout, .. }| (code, stdout)), repo.snapshot())
    };
    let mut edges_seen = 0;
    for seed in 0..4 {
        let mut history = History {
            repo: Repo::empty(),
            random: Rng::with_seed(seed),
            commits: vec![],
            log: vec![],
        };
        for _ in 0..20 {
            let path = history.new_path();
            history.write(path);
        }
        history.commits.push(history.repo.commit());
        for _ in 0..20 {
            (0..history.random.u8(1..4)).for_each(|_| history.step());
            let incremental = graph(&history.repo);
            assert_eq!(incremental, graph(&history.fresh()), "seed {seed}: {:#?}", history.log);
            edges_seen += incremental.0[1].1.lines().count();
            if history.random.bool() {
                history.repo.settle();
            }
        }
        history.repo.assert_sound(&["--no-dangling"]);
    }
    assert!(edges_seen > 200, "the histories must exercise resolution, but had {edges_seen} edges");
}
