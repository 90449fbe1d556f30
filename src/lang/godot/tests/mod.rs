use expect_test::expect;

use crate::facts::ProblemKind;
use crate::lang::fixture::{Fixture, check_calls, check_edges};
use crate::resolve::{self, FileId};

#[test]
fn the_grammar_has_the_vocabulary() {
    crate::lang::common::syntax::assert_vocabulary_is_known(&[&super::GRAMMAR]);
}

#[test]
fn a_script_is_a_class() {
    let fixture = Fixture::new(
        r"
=== a.gd
class_name Ship
extends Node
signal sunk(depth)
enum Side { PORT }
enum { AFT }
@export
var speed := 1
var hull: int:
    get: return 1
class Mast:
    func _init(): pass
=== b.gd
extends Ship
func _ready(): pass",
    );
    let expected = "class Ship 1-11\nevent Ship.sunk 3-3\nenum Ship.Side 4-4\nvariant Ship.Side.PORT 4-4\n\
        constant Ship.AFT 5-5\nfield Ship.speed 6-7\nproperty Ship.hull 8-9\nclass Ship.Mast 10-11\n\
        constructor Ship.Mast._init 11-11\nclass <script> 1-1\nmethod _ready 2-2\n";
    assert_eq!(fixture.outline(), expected);
    assert_eq!(fixture.descendants("Ship"), ["<script>"]);
    let ready = fixture.target("_ready");
    assert!(fixture.facts_of(ready.file).symbol(ready.symbol).is(crate::facts::Flags::IMPLICIT));
}

#[test]
fn scripts_are_found_by_name_path_and_uid_within_their_project() {
    let source = r#"
=== game/project.godot
[autoload]
Keeper="*uid://keeper"
Menu="*res://menu.tscn"
=== game/keeper.gd
func award(): pass
class Inner:
    func deep(): pass
=== game/keeper.gd.uid
uid://keeper
=== game/menu.tscn
[gd_scene format=3 uid="uid://menu"]
[ext_resource type="Script" uid="uid://keeper" path="res://moved.gd" id="1"]
[node name="Menu" type="Node"]
script = ExtResource("1")
=== game/sub/heir.gd
extends "../keeper.gd"
const Base = preload("res://keeper.gd")
class Other extends Base:
    func award(): pass
func award():
    super()
    .award()  # => game/keeper.gd::award
    Keeper.award()  # => game/keeper.gd::award
    Menu.award()  # => game/keeper.gd::award
    Base.Inner.new().deep()  # => Inner.deep
    load("uid://menu").instantiate().award()  # => game/keeper.gd::award
    Tool.new(1).use()  # => game/tool.gd::Tool._init, game/tool.gd::Tool.use
=== game/tool.gd
class_name Tool
func _init(size): pass
func use(): pass
=== other/project.godot
=== other/tool.gd
class_name Tool
func _init(): pass
func use(): pass
"#;
    check_calls(source);
    let fixture = Fixture::new(source);
    assert_eq!(
        fixture.descendants("game/keeper.gd::award"),
        ["game/sub/heir.gd::award", "Other.award"]
    );
}

#[test]
fn types_and_initialisers_decide_receivers() {
    check_calls(
        r#"
=== a.gd
class_name Ship
extends Node2D
var fleet: Array[Ship]
var ports: Dictionary[String, Ship]
var late
func sail() -> Ship: return self
func stop(body: Node2D, label: String):
    for ship in fleet: ship.sail()  # => Ship.sail
    1 + ports["a"].sail().fleet[0].stop(null, "")  # => Ship.sail, Ship.stop
    late = Ship.new()
    late.sail()  # => Ship.sail
    (body as Ship).sail()  # => Ship.sail
    body.sail()  # => ?sail
    label.sail()
    label.to_lower().sail()
    [body.position.x, body.get_size().x, body.mast.size()]  # => ?x
    body.x  # => ?x
    hide()
    if body is not Ship: return
    body.sail()  # => Ship.sail
    call_deferred("sail")  # => Ship.sail
    Callable(body, &"stop")  # => Ship.stop
    rpc_id(1, "sail")  # => Ship.sail
    get_tree().call_group("ships", "sail")  # => ?sail
=== b.gd
func hide(): pass
var x
var size
"#,
    );
}

#[test]
fn a_path_is_typed_by_the_scenes_that_agree() {
    check_calls(
        r#"
=== gun.gd
extends Node
func fire():
    get_parent().aim()  # => ?aim
=== gun.tscn
[gd_scene format=2]
[ext_resource path="res://gun.gd" type="Script" id=1]
[node name="Gun" type="Node"]
script = ExtResource( 1 )
[node name="Spare" type="Node" parent="." groups=[
"guns",
]]
script = ExtResource( 1 )
=== ship.gd
extends Node
@onready var gun: Node = $Deck/Gun
func aim():
    gun.fire()  # => fire
    $Deck.get_node("Gun/Spare").fire()  # => fire
    %Gun.fire()  # => ?fire
    $%Gun.fire()  # => ?fire
    $Deck.fire()
    $Varies.fire()  # => ?fire
=== ship.tscn
[gd_scene format=3]
[ext_resource type="Script" path="res://ship.gd" id="a"]
[ext_resource type="PackedScene" path="res://gun.tscn" id="b"]
[node name="Ship" type="Node"]
script = ExtResource("a")
[node name="Deck" type="Node" parent="."]
[node name="Gun" parent="Deck" instance=ExtResource("b")]
unique_name_in_owner = true
[node name="Varies" parent="." instance=ExtResource("b")]
=== wreck.tscn
[gd_scene format=3]
[ext_resource type="Script" path="res://ship.gd" id="a"]
[node name="Ship" type="Node"]
script = ExtResource("a")
[node name="Varies" type="Node" parent="."]
[node name="Gun" type="Node" parent="."]
unique_name_in_owner = true
"#,
    );
}

const SHIP: &str = r#"
=== ship.gd
extends Node
signal sunk
@export var speed = 1
func sink():
    sunk.emit()
    emit_signal("sunk")
    sunk.connect(mourn)
    connect("sunk", self, "mourn")
    await sunk
    yield(self, "sunk")
func mourn(): pass
=== ship.tscn
[gd_scene format=3]
[ext_resource type="Script" path="res://ship.gd" id="1"]
[sub_resource type="Animation" id="fall"]
tracks/0/type = "method"
tracks/0/path = NodePath(".")
tracks/0/keys = {
"values": [{ "args": [], "method": &"sink" }]
}
[sub_resource type="AnimationLibrary" id="all"]
_data = { "fall": SubResource("fall") }
[node name="Ship" type="Node"]
script = ExtResource("1")
speed = 2
[node name="Player" type="AnimationPlayer" parent="."]
libraries = { "": SubResource("all") }
[node name="Button" type="Button" parent="."]
text = "a
[node b]"
[connection signal="sunk" from="." to="." method="mourn"]
[connection signal="pressed" from="Button" to="." method="sink" binds= [1]]
"#;

#[test]
fn signals_and_scenes_make_edges_with_an_origin() {
    let fixture = Fixture::new(SHIP);
    expect![[r#"
        ship.gd:5 godot emit sunk
        ship.gd:6 godot emit sunk
        ship.gd:7 godot listen sunk
        ship.gd:8 godot listen sunk
        ship.gd:8 literal read mourn
        ship.gd:9 godot listen sunk
        ship.gd:10 godot listen sunk
        ship.tscn:2 godot implicit <script>
        ship.tscn:7 godot call sink
        ship.tscn:19 godot listen sunk
        ship.tscn:19 godot call mourn
        ship.tscn:20 godot listen pressed
        ship.tscn:20 godot call sink
    "#]]
    .assert_eq(&fixture.framework_edges());
    assert_eq!(
        resolve::uses(&fixture, fixture.target("speed"), resolve::Reach::All).direct[0]
            .reference
            .line,
        13
    );
}

#[test]
fn a_malformed_scene_leaves_its_connections_undecided() {
    for (sound, broken) in [
        ("speed = 2", "speed = (2"),
        ("speed = 2", "speed = \"2"),
        ("speed = 2", "<<<<<<< ours"),
        ("type=\"Node\"]", "type=\"Node\""),
    ] {
        let fixture = Fixture::new(&SHIP.replace(sound, broken));
        assert_eq!(fixture.facts_of(FileId(1)).problems()[0].kind, ProblemKind::Syntax, "{broken}");
        let uses = resolve::uses(&fixture, fixture.target("mourn"), resolve::Reach::All);
        assert!(uses.direct.iter().all(|site| site.file == FileId(0)), "{broken}");
        assert_eq!(uses.uncertain.len(), 1, "{broken}");
    }
}

#[test]
fn a_scene_may_be_cut_anywhere() {
    let scene = SHIP.split("=== ship.tscn\n").last().unwrap().replace("text = \"a", "text = \"é");
    for (end, _) in scene.char_indices() {
        let fixture = Fixture::new(&format!("=== a.tscn\n{}", &scene[..end]));
        assert!(!fixture.framework_edges().contains("call"));
    }
}

#[test]
fn cycles_end() {
    check_edges(
        r#"
=== a.gd
class_name A
extends B  # => B
func run(): $Loop.run()  # => ?run
=== b.gd
class_name B
extends A  # => A
=== a.tscn
[gd_scene format=3]
[ext_resource type="Script" path="res://a.gd" id="1"]
[ext_resource type="PackedScene" path="res://a.tscn" id="2"]
[node name="A" instance=ExtResource("2")]
script = ExtResource("1")
"#,
    );
}

#[test]
fn a_long_chain_ends() {
    let fixture = Fixture::new(&format!(
        "=== a.gd\nfunc run(): return self\nfunc go(): self{}",
        ".run()".repeat(10_000)
    ));
    assert_eq!(resolve::links(&fixture, FileId(0), |site| site.column < 100).len(), 14);
    assert_eq!(
        resolve::links(&fixture, FileId(0), |site| site.column > 60_000)[0].meaning,
        resolve::Meaning::NameOnly
    );
}

#[test]
fn broken_source_gives_fewer_facts_and_a_problem() {
    let fixture = Fixture::new(
        "=== a.gd\nfunc one():\n\tcall(1,\n\nfunc two():\n\tpass\n=== b.gd\nint main(void) { return a->b; }\n=== c.tscn\n<scene/>",
    );
    assert_eq!(fixture.outline(), "method one 1-2\nmethod two 4-5\n");
    for file in 0..3 {
        assert_eq!(fixture.facts_of(FileId(file)).problems()[0].kind, ProblemKind::Syntax);
    }
}

#[test]
fn a_failed_elif_is_held_against_what_follows() {
    check_calls(
        r"
=== a.gd
class Pen:
	func sketch(): pass
class Cap:
	func sketch(): pass
func use(thing, late):
	if late:
		return
	elif not (thing is Cap):
		return
	thing.sketch() # => Cap.sketch
",
    );
}
