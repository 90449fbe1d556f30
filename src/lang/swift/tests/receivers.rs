use crate::lang::fixture::{check_calls, check_edges};

#[test]
fn optionals_collections_and_closures_carry_types() {
    check_calls(
        r"
=== A.swift
struct Fish { func swim() -> Int { 1 } }
struct Duck { func swim() {} }
struct Tank { var fish: [Fish] { [] } }
func run(tank: Tank?, named: [String: Fish]) throws {
    tank?.fish.first?.swim() // => Fish.swim
    if let tank, let fish = tank.fish.last { fish.swim() } // => Fish.swim
    guard let fish = named[String()] else { return }
    _ = 1 + fish.swim() // => Fish.swim
    for (_, one) in named { one.swim() } // => Fish.swim
    named.values.map { _ in Duck() }.forEach { $0.swim() } // => Duck.swim
    [tank].compactMap { $0 }.flatMap(\.fish).enumerated().forEach { $1.swim() } // => Fish.swim
}",
    );
}

#[test]
fn a_leading_dot_takes_the_type_that_is_expected() {
    check_edges(
        r"
=== A.swift
enum Side { case left, wide(Size) } // => Size
enum Size { case left, small }
struct Row { var side: Side? } // => Side
func run(side: Side) -> [Size] { // => Side, Size
    _ = Row(side: .wide(.left)) // => Row, Side.wide, Size.left
    _ = side == .left // => Side.left
    switch side {
    case let .wide(size) where size != .left: break // => Side.wide, Size.left
    case .wide(.small), .left: break // => Side.wide, Size.small, Side.left
    }
    if case .left = side {} // => Side.left
    outside(.left)
    return [.left] // => Size.left
}",
    );
}

#[test]
fn generics_and_associated_types_are_filled_in() {
    check_calls(
        r"
=== A.swift
protocol Source {
    associatedtype Item
    func next() -> Item
}
extension Source { func peek() -> Item { next() } } // => Source.next
struct Box<Item>: Source { static func make() -> Self {} }
struct Fish { func swim() {} }
struct Duck { func swim() {} }
func same<T>(_ value: T) -> T { value }
func run<S: Source>(source: S) where S.Item == Duck {
    source.peek().swim() // => Source.peek, Duck.swim
    Box<Fish>.make().peek().swim() // => Box.make, Source.peek, Fish.swim
    same(Duck()).swim() // => same, Duck.swim
}",
    );
}

#[test]
fn selectors_key_paths_and_wrappers_name_members() {
    check_edges(
        r"
=== A.swift
class Model { var title = String() }
class Screen: NSObject {
    @State var model = Model() // => Model
    @objc func tap(_ sender: Any) {}
    @objc func tap(twice: Any) {}
    func run() {
        _ = #selector(Screen.tap(_:)) // => Screen, Screen.tap@4
        _ = \Screen.model.title // => Screen, Screen.model, Model.title
        _ = $model.title // => Screen.model, Model.title
        _ = _model // => Screen.model
    }
}",
    );
}

#[test]
fn an_extension_of_an_outside_type_is_linked_only_with_evidence() {
    check_edges(
        r"
=== A.swift
extension View { func card() -> some View { self } }
extension UIView {
    var radius: Int { 1 }
    func pinEdges(to other: UIView) {}
}
func run(view: UIView, label: UILabel) {
    _ = Text(String()).padding().card() // => View.card
    _ = view.radius // => UIView.radius
    _ = view.layer.radius // => ?radius
    label.pinEdges(to: view) // => UIView.pinEdges
    label.pinEdges(around: view) // => ?pinEdges
}",
    );
}

#[test]
fn a_collection_of_ours_has_the_elements_that_its_subscript_gives() {
    check_calls(
        r"
=== A.swift
struct Fish { func swim() {} }
struct Duck { func swim() {} }
struct Shoal: RandomAccessCollection { subscript(position: Int) -> Fish { Fish() } }
func run(shoal: Shoal) {
    for fish in shoal { fish.swim() } // => Fish.swim
    shoal[...].first?.swim() // => Fish.swim
}",
    );
}

#[test]
fn a_bare_name_is_on_the_side_of_the_member_around_it() {
    check_edges(
        r"
=== A.swift
struct Route {
    static var path = 1
    var path = 2
    static func fixed() -> Int { path } // => Route.path@2
    func own() -> Int { path } // => Route.path@3
}",
    );
}

#[test]
fn a_property_that_is_a_binding_is_initialised_with_one() {
    check_calls(
        r"
=== A.swift
class Draft { init(text: String) {} }
struct Editor { @Binding var draft: Draft }
let editor = Editor(draft: .init(get: { outside }, set: { _ in }))",
    );
}
