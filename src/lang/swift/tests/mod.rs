mod bad_input;
mod modules;
mod overloads;
mod receivers;

use crate::facts::Flags;
use crate::lang::fixture::Fixture;

#[test]
fn the_grammar_has_the_vocabulary() {
    crate::lang::common::syntax::assert_vocabulary_is_known(&[&super::GRAMMAR]);
}

#[test]
fn declarations_have_their_kinds_and_lines() {
    let fixture = Fixture::new(
        r"
=== A.swift
let limit = 3
protocol Shape { var area: Int { get } }
enum Side { case left, right(Int) }
@MainActor
final class Box {
    var width = 0, height = 0
    init() {}
    deinit {}
}
extension Box: Shape {
    var area: Int {
        let local = 1
        return local
    }
    func `repeat`() {}
}",
    );
    assert_eq!(
        fixture.outline(),
        "constant limit 1-1
interface Shape 2-2
property Shape.area 2-2
enum Side 3-3
variant Side.left 3-3
variant Side.right 3-3
class Box 4-9
field Box.width 6-6
field Box.height 6-6
constructor Box.init 7-7
method Box.deinit 8-8
property Box.area 11-14
method Box.repeat 15-15
"
    );
}

#[test]
fn tests_and_members_that_run_unnamed_are_marked() {
    let fixture = Fixture::new(
        r"
=== A.swift
import XCTest
class A: XCTestCase {
    static func == (a: A, b: A) -> Bool { true }
    subscript(index: Int) -> Int { 0 }
    deinit {}
    @IBAction func tapped() {}
    func plain() {}
    func testPlain() {}
    func testHelper(_ value: Int) {}
}
@Test func adds() {}",
    );
    let marked = |flag| {
        let facts = fixture.facts_of(fixture.target("A").file);
        facts
            .symbols()
            .filter(|(_, symbol)| symbol.is(flag))
            .map(|(_, symbol)| facts.name(symbol.name))
            .collect::<Vec<_>>()
    };
    assert_eq!(marked(Flags::IMPLICIT), ["==", "subscript", "deinit", "tapped"]);
    assert_eq!(marked(Flags::TEST), ["testPlain", "adds"]);
}

#[test]
fn witnesses_and_overrides_go_by_their_labels() {
    let fixture = Fixture::new(
        r"
=== A.swift
protocol Shape { func draw(in size: Int)
    var name: String { get } }
protocol Other {}
class Base: Shape { let name = String()
    func draw(in size: Int) {}
    func draw(at size: Int) {} }
class Square: Base { override func draw(in size: Int) {} }
struct Dot { var name: String }
extension Dot: Shape {}
extension Dot: Other { func draw(in size: Int) {} }
func use(shape: Shape) { shape.draw(in: 1) }",
    );
    assert_eq!(fixture.descendants("Shape"), ["Base", "Dot", "Square"]);
    assert_eq!(fixture.descendants("Shape.draw"), ["Base.draw@5", "Dot.draw", "Square.draw"]);
    assert_eq!(fixture.descendants("Shape.name"), ["Base.name", "Dot.name"]);
    assert_eq!(fixture.ancestors("Square.draw"), ["Base.draw@5", "Shape.draw"]);
    assert_eq!(fixture.indirect_uses("Dot.draw"), ["A.swift:11"]);
}
