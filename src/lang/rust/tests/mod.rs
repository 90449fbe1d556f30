use expect_test::expect;

use super::*;
use crate::facts::ProblemKind;
use crate::lang::fixture::{Fixture, check_calls, check_edges};
use crate::resolve::{self, FileId, Meaning};

#[test]
fn the_grammar_has_the_vocabulary() {
    crate::lang::common::syntax::assert_vocabulary_is_known(&[&GRAMMAR]);
}

#[test]
fn items_span_their_attributes_also_inside_macro_calls() {
    let fixture = Fixture::new(
        "
=== lib.rs
mod elsewhere;
#[derive(Debug)]
pub struct Cart {
    total: u32,
}
enum Paid { Card { last: u8 }, Cash(u32) }
impl Cart {
    const EMPTY: u32 = 0;
    fn r#move(&self) {
        fn helper() {}
    }
}
only_on_unix! {
    trait Priced {
        type Unit;
        fn price(&self);
    }
}
thread_local!(static OPEN: u32 = 0);
macro_rules! twice {
    () => { fn never_defined() {} };
}
const _: () = ();
",
    );
    expect![[r"
        struct Cart 2-5
        field Cart.total 4-4
        enum Paid 6-6
        variant Paid.Card 6-6
        field Paid.Card.last 6-6
        variant Paid.Cash 6-6
        constant Cart.EMPTY 8-8
        method Cart.r#move 9-11
        function Cart.r#move.helper 10-10
        trait Priced 14-17
        type Priced.Unit 15-15
        method Priced.price 16-16
        variable OPEN 19-19
        macro twice 20-22
    "]]
    .assert_eq(&fixture.outline());
}

#[test]
fn only_what_needs_a_test_build_is_a_test() {
    let fixture = Fixture::new(
        "
=== lib.rs
#[cfg(not(test))] fn real() {}
#[cfg(any(test, unix))] fn shared() {}
#[cfg(all(unix, test))] mod checks { fn helper() {} }
#[runtime::test] async fn works() {}
",
    );
    let facts = fixture.facts_of(FileId(0));
    let tests = facts
        .symbols()
        .filter(|(_, symbol)| symbol.is(Flags::TEST))
        .map(|(_, symbol)| facts.name(symbol.name));
    assert_eq!(tests.collect::<Vec<_>>(), ["checks", "helper", "works"]);
}

#[test]
fn paths_follow_the_module_tree() {
    check_calls(
        r#"
=== src/lib.rs
mod shop;
#[path = "odd/place.rs"]
mod moved;
mod inline { pub mod deep; }
include!("pasted.rs");
fn top() {
    shop::cart::total(); // => total
    moved::beside::near(); // => near
    self::inline::deep::far(); // => far
    pasted(); // => pasted
}
=== src/pasted.rs
fn pasted() { top() } // => top
=== src/shop.rs
pub mod cart;
fn rate() {}
=== src/shop/cart/mod.rs
pub fn total() {
    super::rate(); // => rate
    super::super::top(); // => top
    rate(); // => ?rate
}
=== src/odd/place.rs
pub mod beside;
=== src/odd/beside.rs
pub fn near() { crate::top() } // => top
=== src/inline/deep.rs
pub fn far() { super::super::top() } // => top
"#,
    );
}

#[test]
fn use_binds_in_every_form_and_namespace() {
    check_edges(
        "
=== lib.rs
mod read;
mod kinds;

pub use read::read; // => read
use kinds::{self as sorts, Kind::{self, *}, make as build}; // => Kind, make
fn run(kind: Kind) { // => Kind
    read(); // => read
    build(); // => make
    sorts::make(); // => make
    match kind { Small => {} Large(read) => read() } // => Kind.Small, Kind.Large
    {
        use kinds::make as read; // => make
        read(); // => make
    }
}
=== read.rs
pub fn read() {}
=== kinds.rs
pub enum Kind { Small, Large(fn()) }
pub fn make() {}
",
    );
}

#[test]
fn a_glob_takes_what_it_may_see_and_yields_to_a_name() {
    check_calls(
        "
=== lib.rs
mod a { fn one() {} pub fn two() {} }
mod b { pub fn one() {} }
use {a::*, b::*};
fn two() {}
mod tests {
    use super::*;
    use foreign::*;
    fn run() { one(); two(); } // => b.one, two
}
",
    );
}

#[test]
fn crates_are_found_through_manifests() {
    check_calls(
        r#"
=== Cargo.toml
[workspace.dependencies]
core-parts = { path = "parts" }
[patch.crates-io]
fork = { path = "vendor/fork" }
=== app/Cargo.toml
[package]
name = "the-app"
edition = "2021"
[dependencies]
core-parts.workspace = true
old = { package = "other", path = "../other" }
other = { path = "../other" }
log = "1"
[target.'cfg(unix)'.dev-dependencies]
fork = "1"
=== app/src/lib.rs
pub fn own() {}
=== app/tests/it.rs
use core_parts::core_parts;
fn run() {
    the_app::own(); // => own
    core_parts(); // => core_parts
    old::renamed(); // => renamed
    ::another::renamed(); // => renamed
    fork::patched(); // => patched
    log::own();
}
=== parts/Cargo.toml
package.name = "core-parts"
=== parts/src/lib.rs
pub fn core_parts() {}
=== other/Cargo.toml
package.name = "other"
lib = { name = "another", path = "root.rs" }
=== other/root.rs
pub fn renamed() {}
=== vendor/fork/Cargo.toml
package.name = "fork"
=== vendor/fork/src/lib.rs
pub fn patched() {}
"#,
    );
}

#[test]
fn the_first_edition_imports_from_the_root() {
    check_calls(
        r#"
=== Cargo.toml
package.name = "old"
=== src/lib.rs
mod a { pub fn one() {} }
mod b {
    use a::one;
    fn run() { one(); ::a::one(); } // => a.one
}
"#,
    );
}

#[test]
fn conditional_twins_are_all_linked() {
    check_calls(
        r#"
=== lib.rs
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod sys;
mod shim { pub fn swap() {} pub fn take() {} }
#[cfg(not(model))] use shim::swap;
#[cfg(model)] use model::swap; // => ?swap
#[cfg(unix)] use std::mem::take;
#[cfg(not(unix))] use shim::take;
cfg_if::cfg_if! {
    if #[cfg(unix)] { fn pick() {} }
    else { fn pick() {} }
}
fn run() {
    sys::Pipe.close(); // => unix.rs::Pipe.close, windows.rs::Pipe.close
    swap(); // => shim.swap
    take(); // => ?take
    pick(); // => pick@10
}
=== unix.rs
pub struct Pipe;
impl Pipe { pub fn close(&self) {} }
=== windows.rs
pub struct Pipe;
impl Pipe { pub fn close(&self) {} }
"#,
    );
}

#[test]
fn macros_are_scoped_by_text_and_by_path() {
    check_edges(
        "
=== lib.rs
#[macro_use]
mod lifted;
mod kept;
mod user;
=== lifted.rs
macro_rules! everywhere { () => { $crate::user::helper() } } // => ?helper
=== kept.rs
macro_rules! hidden { () => {} }
macro_rules! by_path { () => {} }
pub(crate) use by_path; // => by_path
#[macro_export]
macro_rules! exported { () => {} }
=== user.rs
pub fn helper() {
    everywhere!(); // => everywhere
    crate::kept::by_path!(); // => by_path
    crate::exported!(); // => exported
    hidden!(); // => ?hidden
    helper!();
}
",
    );
}

#[test]
fn the_arguments_of_macros_are_code() {
    check_edges(
        r#"
=== lib.rs
const LIMIT: u32 = 1;
struct Job;
impl Job { fn run(&self) -> bool {} } // => Job
fn name() {}
fn test(job: Job) { // => Job
    assert!(job.run(), "{LIMIT} {{LIMIT}} {name}", name = 1); // => Job.run, LIMIT
    vec![job; 2][0].run(); // => Job.run
    matches!(Some(job), Some(name) if name.run()); // => Job.run
    select! { done = job.run() => { name() } } // => Job.run, name
    stringify!(name());
}
"#,
    );
}

#[test]
fn a_macro_may_wrap_a_static() {
    check_calls(
        "
=== lib.rs
struct Job;
impl Job { fn run(&self) {} }
struct Key<T>(T);
impl<T> Key<T> { fn get(&self) -> &T {} }
macro_rules! keyed { (static $name:ident: $t:ty) => { static $name: $crate::Key<$t> = 0; } } // => ?Key
keyed!(static OWN: Job);
thread_local!(static LOCAL: RefCell<Job> = 0);
use std::cell::RefCell;
fn test() {
    OWN.get().run(); // => Key.get, Job.run
    LOCAL.with(|job| job.borrow().run()); // => Job.run
}
",
    );
}

#[test]
fn procedural_macros_are_used_by_their_names() {
    check_edges(
        r#"
=== Cargo.toml
package.name = "makers"
=== src/lib.rs
#[proc_macro_derive(Priced)]
pub fn derive_priced() {}
#[proc_macro_attribute]
pub fn traced() {}
=== tests/it.rs
#[derive(Clone, makers::Priced)] // => Priced
struct Cart;
#[makers::traced] // => traced
fn run() {}
"#,
    );
}

#[test]
fn receivers_are_followed_through_the_standard_containers() {
    check_calls(
        "
=== lib.rs
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
#[derive(Clone, Default)]
struct Job;
impl Job { fn run(&self) {} fn len(&self) {} }
async fn fetch() -> std::io::Result<Job> {}
fn load() -> anyhow::Result<Job> {}
async fn test(jobs: Vec<Job>, named: HashMap<u8, Job>, shared: Arc<Mutex<Option<Job>>>, raw: *const Job) {
    jobs.len();
    jobs[1..][0].clone().run(); // => Job.run
    for (_, job) in jobs.iter().enumerate() { job.run() } // => Job.run
    named.values().filter(|job| job.run()); // => Job.run
    if let Some(job) = &*shared.lock().unwrap() { job.run() } // => Job.run
    fetch().await?.run(); // => fetch, Job.run
    load()?.run(); // => load, Job.run
    (*raw).run(); // => Job.run
    let all: Vec<_> = named.into_iter().map(|pair| pair.1).collect();
    let [first, ..] = &all[..] else { return };
    first.run(); // => Job.run
    foreign::list().map(|text| text.len()).run();
    foreign::list().map(|_| Job::default()).unwrap().run(); // => Job.run
}
",
    );
}

#[test]
fn a_later_statement_completes_a_type() {
    check_calls(
        "
=== lib.rs
struct Job;
impl Job { fn run(&self) {} }
fn test() {
    let (mut jobs, found) = (1, if true { None } else { Some(Job) });
    found.unwrap().run(); // => Job.run
    let mut jobs = Vec::new();
    jobs.push(Job);
    jobs[0].run(); // => Job.run
    let mut last = None;
    last = Some(Job);
    last.unwrap().run(); // => Job.run
    let never = Vec::new();
    never[0].run(); // => ?run
}
",
    );
}

#[test]
fn fields_are_used_by_literals_and_patterns() {
    check_edges(
        "
=== lib.rs
struct Job { id: u8 }
struct Held<T> { item: T }
enum Step<T> { Run { job: T }, Pair(u8, u8, T) }
fn test(step: Step<Job>, id: u8) { // => Step, Job
    Held { item: Job { id } }.item.id; // => Held, Held.item, Job, Job.id
    match step {
        Step::Run { job } => job.id, // => Step, Step.Run, Step.Run.job, Job.id
        Step::Pair(.., last) => last.id, // => Step, Step.Pair, Job.id
    }
}
",
    );
}

#[test]
fn methods_are_found_in_the_compilers_order() {
    check_calls(
        "
=== lib.rs
mod inner {
    pub struct Core;
    impl Core { pub fn both(&self) {} pub fn deep(&self) {} }
}
trait Show { fn both(&self); fn own(&self); fn given(&self) {} }
struct Wrap(inner::Core);
type Alias = Wrap;
impl Alias { fn both(&self) {} }
impl Show for Wrap { fn both(&self) {} fn own(&self) {} }
impl std::ops::Deref for Wrap { type Target = inner::Core; }
fn test(wrap: Box<Wrap>, plain: Wrap, object: &dyn Show) {
    wrap.both(); // => Alias.both
    wrap.own(); // => Wrap.own
    wrap.given(); // => Show.given
    wrap.deep(); // => inner.Core.deep
    <Wrap as Show>::both(&plain); // => Wrap.both
    Show::both(&plain); // => Wrap.both
    object.own(); // => Show.own
}
",
    );
}

#[test]
fn an_impl_is_chosen_by_its_arguments() {
    check_calls(
        "
=== lib.rs
struct A;
struct B;
struct Of<T>(T);
impl Of<A> { fn get(&self) {} }
impl Of<B> { fn get(&self) {} }
impl From<A> for B { fn from(a: A) -> B {} }
impl From<u8> for B { fn from(n: u8) -> B {} }
impl From<A> for String { fn from(a: A) -> String {} }
impl Default for A { fn default() -> A {} }
fn test<T>(anything: T) {
    Of(B).get(); // => Of.get@5
    B::from(A); // => B.from@6
    B::from(1u8); // => B.from@7
    B::from(anything); // => ?from
    String::from(A); // => String.from
    String::from('a');
    let a: A = Default::default(); // => A.default
}
",
    );
}

#[test]
fn a_blanket_impl_needs_its_bounds_and_its_trait_in_scope() {
    check_calls(
        "
=== lib.rs
mod unaware;
mod aware;
pub mod prelude { pub use crate::SourceExt as _; }
pub trait Source {}
pub trait SourceExt { fn drain(&self) {} }
impl<S: Source + ?Sized> SourceExt for S {}
pub struct Tap;
impl Source for Tap {}
impl std::io::Read for Tap {}
=== aware.rs
use crate::prelude::*;
fn test(tap: crate::Tap, bytes: Vec<u8>, any: impl crate::Source) {
    tap.drain(); // => SourceExt.drain
    any.drain(); // => SourceExt.drain
    bytes.drain(..);
}
=== unaware.rs
fn test(tap: crate::Tap) { tap.drain() }
",
    );
}

#[test]
fn bounds_and_associated_types_carry_types() {
    check_calls(
        "
=== lib.rs
struct Job;
impl Job { fn run(&self) {} }
trait Named { fn name(&self); }
trait Queue: Named { type Item; fn pop(&self) -> Self::Item; }
struct Jobs;
impl Queue for Jobs { type Item = Job; fn pop(&self) -> Self::Item {} }
fn first<Q: Queue>(queue: Q) -> Q::Item {}
fn with<R, F>(f: F) -> R where F: FnOnce(&Job) -> R {}
fn test<Q, P>(fixed: Q, open: P, make: Box<dyn Fn() -> Job>)
where
    Q: Queue<Item = Job>,
    P: Queue,
    P::Item: Named,
{
    first(Jobs).run(); // => first, Job.run
    fixed.name(); // => Named.name
    fixed.pop().run(); // => Queue.pop, Job.run
    open.pop().name(); // => Queue.pop, Named.name
    with(|job| job).run(); // => with, Job.run
    make().run(); // => Job.run
}
",
    );
}

#[test]
fn implementations_are_listed_in_both_directions() {
    let fixture = Fixture::new(
        "
=== lib.rs
trait Shape { fn area(&self); }
trait Solid: Shape {}
trait Land { fn area(&self); }
struct Square;
impl Shape for Square { fn area(&self) {} }
impl Land for Square { fn area(&self) {} }
impl Shape for u8 { fn area(&self) {} }
fn test(shape: &dyn Shape) { shape.area() }
",
    );
    assert_eq!(fixture.descendants("Shape"), ["Solid", "Square"]);
    assert_eq!(fixture.descendants("Shape.area"), ["Square.area@5", "u8.area"]);
    assert_eq!(fixture.ancestors("Square"), ["Shape", "Land"]);
    assert_eq!(fixture.ancestors("Square.area@6"), ["Land.area"]);
    assert_eq!(fixture.indirect_uses("Square.area@5"), ["lib.rs:8"]);
}

#[test]
fn cycles_end() {
    check_calls(
        r#"
=== lib.rs
#[path = "lib.rs"]
mod again;
mod a { pub use crate::b::*; pub use crate::b::Lost; pub fn one() {} }
mod b { pub use crate::a::*; pub use crate::a::Lost; }
type Loop = Vec<Loop>;
trait Hen: Egg { type Item; }
trait Egg: Hen { fn lay(&self); }
impl<T: Hen<Item = T>> Egg for T {}
impl<T: Egg> Hen for T where Vec<T>: Hen {}
struct Ring;
impl std::ops::Deref for Ring { type Target = Ring; }
fn test(hen: &dyn Hen, ring: Ring, lost: a::Lost, nested: Loop) {
    b::one(); // => a.one
    hen.lay(); // => Egg.lay
    ring.one(); // => ?one
    lost.one(); // => ?one
    nested.one();
}
"#,
    );
}

fn linked_lines(fixture: &Fixture, path: &str) -> Vec<u32> {
    let file = resolve::Files::find(fixture, path).unwrap();
    let links =
        resolve::links(fixture, file, |reference| reference.role == crate::facts::Role::Call);
    links
        .iter()
        .filter(|link| matches!(link.meaning, Meaning::Linked { .. }))
        .map(|link| link.reference.line)
        .collect()
}

fn problems(fixture: &Fixture) -> Vec<ProblemKind> {
    fixture.facts_of(FileId(0)).problems().iter().map(|problem| problem.kind).collect()
}

#[test]
fn long_chains_and_deep_macros_end() {
    let chain = ".next()".repeat(10_000);
    let nested = format!("{}last(){}", "wrap!(".repeat(300), ")".repeat(300));
    let fixture = Fixture::new(&format!(
        "=== lib.rs\nstruct A;\nimpl A {{ fn next(self) -> A {{}} }}\nfn chain() {{ A{chain}; }}\nfn last() {{ {nested} }}"
    ));
    assert_eq!(problems(&fixture), [ProblemKind::TooDeep]);
    assert_eq!(linked_lines(&fixture, "lib.rs"), [4]);
}

#[test]
fn an_unclosed_bracket_costs_no_later_item() {
    let fixture = Fixture::new(
        "=== lib.rs\nfn first() {\n    second(1,\n}\n\nfn second() {\n    first();\n}\n",
    );
    assert!(problems(&fixture).contains(&ProblemKind::Syntax));
    assert_eq!(linked_lines(&fixture, "lib.rs"), [2, 6]);
}

#[test]
fn a_broken_manifest_is_named_and_left_out() {
    let fixture = Fixture::new(
        "=== Cargo.toml\n[package\n=== src/lib.rs\nmod a;\nfn top() {}\n=== src/a.rs\nfn run() { crate::top() }",
    );
    assert_eq!(problems(&fixture), [ProblemKind::Manifest]);
    assert_eq!(linked_lines(&fixture, "src/a.rs"), [1]);
}

#[test]
fn helper_attributes_refer_to_the_code_that_they_name() {
    let source = r#"
=== src/main.rs
mod minutes {
    pub fn serialize() {}
    pub fn deserialize() {}
}
fn heat() {}
fn port<T>() {}
fn long() {}
fn is_cold() {}
struct Raw;
const DEPTH: u8 = 1;
#[derive(Deserialize)]
#[serde(try_from = "Raw", rename = "heat")] // => Raw
struct Firing {
    #[serde(default = "heat", skip_serializing_if = "crate::is_cold")] // => heat, is_cold
    a: u32,
    #[cfg_attr(feature = "long", serde(with = "minutes"))] // => minutes
    b: u32,
    #[serde(default = "Firing::usual")] // => Firing, Firing.usual
    c: u32,
}
impl Firing { // => Firing
    fn usual() {}
}
enum Command {
    Serve(#[arg(long, value_parser = port::<u8>, default_value_t = DEPTH)] u8), // => port, DEPTH
    #[clap(parse(try_from_str = heat), value_parser(|text| is_cold(text)))] // => heat, is_cold
    Stop,
    #[garde(custom(heat), long = 1)] // => ?heat
    #[allow(long)]
    Other,
}
"#;
    check_edges(source);

    let fixture = Fixture::new(source);
    assert_eq!(fixture.indirect_uses("minutes.deserialize"), ["src/main.rs:16"]);
    assert_eq!(fixture.indirect_uses("minutes.serialize"), [""; 0]);
}
