use crate::lang::fixture::{Fixture, check_calls, check_edges};

#[test]
fn labels_defaults_and_trailing_closures_choose() {
    check_calls(
        r"
=== A.swift
func send(to: Int) {}
func send(_ items: Int...) {}
func send(to: Int, retries: Int = 1, done: () -> Void) {}
func send(start: () -> Void, end: () -> Void) {}
func run() {
    send(to: 1) // => send@1
    send(1, 2) // => send@2
    send(to: 1) {} // => send@3
    send {} end: {} // => send@4
    _ = send(to:) // => send@1
    _ = send // => ?send
}",
    );
}

#[test]
fn types_choose_where_labels_do_not() {
    check_calls(
        r#"
=== A.swift
enum Side { case left }
func put(_ value: Int) {}
func put(_ value: Double) {}
func put(_ value: String?) {}
func put(_ value: Side) {}
func keep<T>(_ value: T) {}
func keep(_ value: Side) {}
func run(side: Side) {
    put(1) // => put@2
    put(1.5) // => put@3
    put("a") // => put@4
    put(nil) // => put@4
    put(.left) // => put@5
    put(outside()) // => ?put
    keep(side) // => keep@7
    keep(1) // => keep@6
}"#,
    );
}

#[test]
fn a_construction_leads_to_the_type_and_its_initialiser() {
    let text = r"
=== A.swift
class Base {
    init(size: Int) {}
    convenience init() { self.init(size: 1) } // => Base.init@2
}
class Child: Base { // => Base
    init(name: String) { super.init(size: 2) } // => Base.init@2
}
extension URL { init(base: Base) {} } // => Base
func run() {
    let base: Base = .init() // => Base, Base.init@3
    _ = Base(size: 1) // => Base, Base.init@2
    _ = Child() // => Child
    _ = URL(base: base) // => URL.init
    _ = URL(string: String())
}";
    check_edges(text);
    assert!(Fixture::new(text).indirect_uses("Base.init@3").contains(&"A.swift:12".to_owned()));
}

#[test]
fn an_extension_of_a_standard_type_takes_only_its_own_calls() {
    check_calls(
        r"
=== A.swift
struct Fish { func swim() {} }
extension Array {
    func append(twice item: Element) {}
    func second() -> Element { self[1] }
}
extension Sequence where Element == Fish { func feed() { forEach { $0.swim() } } } // => Fish.swim
extension Sequence where Element == Int { func feed() {} }
func run(fish: [Fish]) {
    fish.append(twice: fish[0]) // => Array.append
    fish.append(fish[0])
    fish.second().swim() // => Array.second, Fish.swim
    fish.feed() // => Sequence.feed@6
}",
    );
}

#[test]
fn a_concrete_type_takes_the_default_and_generic_code_the_requirement() {
    check_calls(
        r"
=== A.swift
protocol Pet { func greet() }
extension Pet { func greet() {} }
struct Cat: Pet {}
struct Dog: Pet { func greet() {} }
func run<T: Pet>(cat: Cat, dog: Dog, any: any Pet, some: T) {
    cat.greet() // => Pet.greet@2
    dog.greet() // => Dog.greet
    any.greet() // => Pet.greet@1
    some.greet() // => Pet.greet@1
}",
    );
}

#[test]
fn the_context_chooses_among_results() {
    check_calls(
        r"
=== A.swift
func load() -> Int { 1 }
func load() -> String { String() }
func post<T>() -> T {}
func post() -> Bool { true }
func wait() {}
func wait() async {}
func run() async {
    let _: String = load() // => load@2
    let _: [Int] = post() // => post@3
    let _ = post() // => post@4
    await wait() // => wait@6
    print(load()) // => ?load
}",
    );
}

#[test]
fn a_generic_type_has_its_own_arguments_inside_itself() {
    check_calls(
        r"
=== A.swift
enum Body {}
enum Head {}
struct Node<Context> {
    static func wrap(_ nodes: [Node]) -> Node {}
    static func wrap<C>(_ nodes: [Node<C>]) -> Node {}
}
extension Node where Context == Body {
    static func same(_ nodes: Node<Body>...) -> Node { .wrap(nodes) } // => Node.wrap@4
    static func other(_ nodes: Node<Head>...) -> Node { .wrap(nodes) } // => Node.wrap@5
}
extension Node where Context: Equatable {
    static func any(_ nodes: Node<Body>...) -> Node { .wrap(nodes) } // => Node.wrap@5
}
let page = Node.same() // => Node.same",
    );
}

#[test]
fn the_labels_of_a_memberwise_initialiser_use_the_properties() {
    let fixture = Fixture::new(
        "=== A.swift\nstruct Size { let width: Int }\nlet a = Size(width: 1)\nlet b = Other(width: 1)",
    );
    assert_eq!(fixture.indirect_uses("Size.width"), ["A.swift:2"]);
}

#[test]
fn a_disfavoured_overload_gives_way() {
    check_calls(
        r"
=== A.swift
@_disfavoredOverload func show(_ value: Int) {}
func show(_ value: Int, bold: Bool = false) {}
func run() { show(1) } // => show@2",
    );
}
