//! `guard -i`, driven in tmux.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::Duration;

use super::*;

/// A tmux server of its own, which is ended on drop.
struct Screen<'r>(&'r Repo);

impl<'r> Screen<'r> {
    fn open(repo: &'r Repo, directory: &str) -> Self {
        let screen = Self(repo);
        let script = r#""$0" -C "$1" guard -i; echo "ended with $?"; read -r _"#;
        screen.tmux(&[
            "new-session",
            "-d",
            "-x",
            "140",
            "-y",
            "40",
            "sh",
            "-c",
            script,
            BINARY,
            directory,
        ]);
        screen.wait_for("No call is waiting");
        screen
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut tmux = self.0.command("tmux");
        tmux.env_remove("TMUX")
            .args(["-u", "-f", "/dev/null", "-S"])
            .arg(self.0.path("../tmux"))
            .args(arguments);
        tmux
    }

    fn tmux(&self, arguments: &[&str]) -> String {
        Outcome::of(&mut self.command(arguments)).success()
    }

    fn press(&self, key: &str) {
        self.tmux(&["send-keys", key]);
    }

    /// Returns the text of the screen, with single spaces, once it has these words.
    #[track_caller]
    fn wait_for(&self, words: &str) -> String {
        let mut text = String::new();
        for _ in 0..600 {
            text =
                self.tmux(&["capture-pane", "-p"]).split_whitespace().collect::<Vec<_>>().join(" ");
            if text.contains(words) {
                return text;
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        panic!("no {words:?} in {text}");
    }

    fn socket(&self) -> PathBuf {
        self.wait_for(".guard").rsplit(' ').next().unwrap().into()
    }

    /// Answers the prompt of a call with a key, and returns the reason if it is denied.
    #[track_caller]
    fn answer(&self, payload: Value, prompt: &str, key: &str) -> Option<String> {
        let hook = start(&mut guard(self.0, &[]), payload);
        self.wait_for(prompt);
        self.press(key);
        let outcome = finish(hook);
        self.wait_for("No call is waiting");
        reason(outcome)
    }
}

impl Drop for Screen<'_> {
    fn drop(&mut self) {
        self.command(&["send-keys", "q"]).output().ok();
        std::thread::sleep(Duration::from_millis(200));
        self.command(&["kill-server"]).output().ok();
    }
}

#[test]
fn a_key_grants_its_tier_and_no_more_until_the_screen_closes() {
    let repo = scoped_shop();
    let screen = Screen::open(&repo, ".");
    screen.wait_for("The scope `cart` is on");
    assert_passes(&repo, file(&repo, "Read", "src/cart.py"));
    assert_denied(&repo, bash(&repo, "cat src/long.py"), "302 lines");
    assert!(screen.wait_for("outlined Bash cat src/long.py").contains("allowed Read src/cart.py"));

    let (read, write) =
        (|| file(&repo, "Read", "vault/keys.py"), || file(&repo, "Edit", "vault/keys.py"));
    let (reading, writing) =
        ("Read needs read-only for vault/keys.py", "Edit needs read-write for vault/keys.py");
    assert!(screen.answer(read(), reading, "d").unwrap().contains("blocks"));
    let signatures = screen.answer(read(), reading, "s").unwrap();
    assert!(signatures.contains("def unlock()") && !signatures.contains(SECRET));
    for key in ["S", "R"] {
        assert!(
            screen
                .answer(write(), writing, key)
                .unwrap()
                .contains("does not let vault/keys.py be written")
        );
    }
    assert_passes(&repo, read());
    assert_eq!(screen.answer(write(), writing, "W"), None);
    assert_passes(&repo, write());

    assert_eq!(screen.answer(bash(&repo, "rm -r assets"), "assets and all below it", "w"), None);
    assert_passes(&repo, file(&repo, "Write", "assets/new.txt"));
    assert_denied(&repo, file(&repo, "Write", "assets/.consurg.yaml"), "Only the user");

    let socket = screen.socket();
    screen.press("q");
    screen.wait_for("ended with 0");
    assert!(!socket.exists());
    assert_denied(&repo, read(), "blocks");
    assert_eq!(std::fs::read_to_string(repo.path(".consurg.yaml")).unwrap(), SCOPE);
}

#[test]
fn silence_denies_while_other_calls_go_on_under_the_scope_as_it_is_now() {
    let repo = scoped_shop();
    let screen = Screen::open(&repo, "src");
    let mut waiting = ["vault/keys.py", "assets/logo.txt"]
        .map(|path| start(&mut guard(&repo, &[]), file(&repo, "Read", path)));
    screen.wait_for("1 more waiting");
    assert_passes(&repo, file(&repo, "Edit", "src/cart.py"));
    assert!(waiting.iter_mut().all(|hook| hook.try_wait().unwrap().is_none()));
    assert!(waiting.into_iter().all(|hook| reason(finish(hook)).is_some()));
    screen.wait_for("denied Read vault/keys.py");

    repo.ok(&["scope", "off"]);
    assert_passes(&repo, file(&repo, "Edit", "vault/keys.py"));
    screen.wait_for("No scope is on");
}

#[test]
fn the_socket_is_private_short_and_outlives_no_screen() {
    let (repo, deep) = (Repo::plain(), ["a-long-name-for-a-directory"; 5].join("/"));
    repo.write(&format!("{deep}/.consurg.yaml"), SCOPE);
    let screen = Screen::open(&repo, &deep);
    let socket = screen.socket();
    let directory = socket.parent().unwrap().metadata().unwrap();
    assert_eq!(
        (directory.mode() & 0o777, directory.uid()),
        (0o700, repo.root().metadata().unwrap().uid())
    );
    let read = || file(&repo, "Read", &format!("{deep}/a.py"));
    assert_eq!(screen.answer(read(), "Read needs read-only for a.py", "r"), None);

    let script = r#""$0" -C "$1" guard -i; read -r _"#;
    screen.tmux(&["new-window", "sh", "-c", script, BINARY, &deep]);
    screen.wait_for("a guard screen is already open");
    screen.tmux(&["kill-window"]);

    // The hangup leaves the socket behind. Nobody answers there, and the next screen takes it over.
    screen.tmux(&["respawn-window", "-k", "sh"]);
    while std::os::unix::net::UnixStream::connect(&socket).is_ok() {
        std::thread::sleep(Duration::from_millis(50));
    }
    assert_denied(&repo, read(), "blocks");
    screen.tmux(&["respawn-window", "-k", "sh", "-c", script, BINARY, &deep]);
    assert_eq!(screen.socket(), socket);
    assert_eq!(screen.answer(read(), "Read needs read-only for a.py", "r"), None);

    repo.assert_fails(&["guard", "-i"], 2, "needs a terminal");
}
