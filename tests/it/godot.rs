//! Scenes and signals.

use crate::repo::Repo;

const SCENE: &str = r#"[gd_scene format=3]

[ext_resource type="Script" path="res://hud.gd" id="1"]
[ext_resource type="Script" path="res://player.gd" id="2"]

[node name="Hud" type="Control"]
script = ExtResource("1")

[node name="Player" type="Node" parent="."]
script = ExtResource("2")

[node name="Retry" type="Button" parent="."]

[node name="Quit" type="Button" parent="."]

[connection signal="died" from="Player" to="." method="show_ending"]
[connection signal="pressed" from="Retry" to="." method="restart"]
[connection signal="pressed" from="Quit" to="." method="leave"]
"#;

fn game(scene: &str) -> Repo {
    let hud = ["show_ending", "restart", "leave", "_forgotten"]
        .map(|name| format!("func {name}():\n\tpass\n"));
    Repo::with(&[
        ("project.godot", "config_version=5\n"),
        ("player.gd", "extends Node\nsignal died\nfunc take_hit():\n\tdied.emit()\n"),
        ("hud.gd", &format!("extends Control\n{}", hud.concat())),
        ("main.tscn", scene),
    ])
}

#[test]
fn a_method_that_only_a_connection_calls_is_in_use() {
    let repo = game(SCENE);
    for (method, line) in [("show_ending", 16), ("restart", 17)] {
        let answer = repo.run(&["check", method]).stdout;
        let verdict = answer.lines().next().unwrap();
        assert!(verdict.contains("in use") && !verdict.contains("safe"), "{answer}");
        assert!(
            answer.contains("main.tscn") && answer.contains(&format!("{line}\t[connection")),
            "{answer}"
        );
    }
    let unused = repo.run(&["check", "_forgotten"]).stdout;
    assert!(!unused.contains("in use"), "{unused}");
}

#[test]
fn flow_goes_from_the_emitter_through_the_scene() {
    let repo = game(SCENE);
    let answer = repo.ok(&["flow", "take_hit", "show_ending"]);
    assert!(
        answer.contains("player.gd:4 -> died") && answer.contains("main.tscn:16 -> show_ending"),
        "{answer}"
    );
    assert!(!repo.run(&["flow", "take_hit", "restart"]).stdout.contains(" -> "));
}

#[test]
fn each_node_has_its_own_signals_of_the_engine() {
    let repo = game(SCENE);
    let answer = repo.ok(&["flow", "main.tscn::pressed@17", "restart"]);
    assert!(answer.contains("main.tscn:17 -> restart"), "{answer}");
    assert!(!repo.run(&["flow", "main.tscn::pressed@17", "leave"]).stdout.contains(" -> "));
}

#[test]
fn a_malformed_scene_is_named_and_its_methods_stay_uncertain() {
    let repo = game(&SCENE.replace("script = ExtResource(\"1\")", "script = ExtResource(\"1\""));
    let status = repo.ok(&["status"]);
    assert!(status.contains("main.tscn did not parse cleanly (line 7)"), "{status}");
    let edges = repo.ok(&["export", "edges"]);
    let edge = edges.lines().find(|edge| edge.starts_with("main.tscn\t16\tshow_ending")).unwrap();
    assert!(edge.contains("name_only"), "{edge}");
    let answer = repo.run(&["check", "show_ending"]).stdout;
    assert!(
        answer.contains("main.tscn") && !answer.lines().next().unwrap().contains("safe"),
        "{answer}"
    );
}

#[test]
fn renaming_a_connected_method_breaks_the_scene() {
    let repo = game(SCENE);
    repo.write(
        "hud.gd",
        std::fs::read_to_string(repo.path("hud.gd")).unwrap().replace("restart", "start_over"),
    );
    let outcome = repo.run(&["changes", "--check"]);
    assert!(outcome.code == Some(1) && outcome.stdout.contains("main.tscn"), "{outcome:#?}");
}
