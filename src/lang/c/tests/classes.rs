use crate::facts::Flags;
use crate::lang::fixture::{Fixture, check_calls};

#[test]
fn members_outside_their_class_see_its_scope() {
    check_calls(
        r#"
=== table.h
namespace db {
int size();
class Table {
  public:
    static Table& shared();
    int size() const;
  private:
    struct Rep;
    Rep* rep_;
};
}
=== table.cc
#include "table.h"
struct db::Table::Rep { int count() { return shared().size(); } }; // => Table.shared, table.cc::Table.size
int db::Table::size() const { return rep_->count() + db::size(); } // => Table.Rep.count, size"#,
    );
}

#[test]
fn overloads_are_chosen_by_types_pointers_and_constness() {
    check_calls(
        r#"
=== log.cc
#include <string>
struct Name { Name(const char* text); };
struct Base {}; struct Leaf : Base {};
struct Log {
    void put(int);
    void put(double);
    void put(const Base&);
    void put(Base*);
    void put(Name);
    int& at();
    const int& at() const;
    int peek() const { return at(); } // => Log.at@11
};
void use(Log log, const Log* fixed, Leaf leaf, Name name) {
    log.put(1 + 2); // => Log.put@5
    log.put(0.5f); // => Log.put@6
    log.put(leaf); // => Log.put@7
    log.put(&leaf); // => Log.put@8
    log.put("text"); // => Log.put@9
    log.put(unseen()); // => ?put
    log.at(); // => Log.at@10
    fixed->at(); // => Log.at@11
    Name copy(name);
    Name made("text"); // => Name.Name
}"#,
    );
}

#[test]
fn receivers_come_through_templates_smart_pointers_and_containers() {
    check_calls(
        r"
=== jobs.cpp
#include <map>
struct Job { void reset(); };
struct Step { void reset(); };
template <class T> struct Box { T* operator->(); T& get(); };
template <class T> T& Box<T>::get() { return T::make(); }
using namespace std;
void run(map<int, vector<unique_ptr<Job>>> jobs, Box<Step> box) {
    for (auto& [id, list] : jobs) list[0]->reset(); // => Job.reset
    jobs.find(1)->second.back().reset();
    box->reset(); // => Step.reset
    box.get().reset(); // => Box.get@5, Step.reset
    auto make = [] { return std::make_shared<Job>(); };
    make()->reset(); // => Job.reset
}
template <class T> void any(T thing) { thing.reset(); } // => ?reset",
    );
}

#[test]
fn a_specialised_template_leaves_its_members_undecided() {
    check_calls(
        r"
=== traits.cc
template <class T> struct Traits { static int width(); };
template <> struct Traits<int> { static int width(); };
int use() { return Traits<int>::width(); } // => ?width",
    );
}

#[test]
fn only_virtual_methods_are_overridden() {
    let fixture = Fixture::new(
        r"
=== shapes.cc
class Shape { virtual int area(int scale) const = 0; public: void draw(); };
struct Square : Shape { int area(int) const; void draw(); int area(double) const; };
struct Tile final : Square { int area(int) const override { return 1; } };
int Square::area(int scale) const { return scale; }",
    );
    assert_eq!(fixture.descendants("Shape.area"), ["Square.area@4", "Tile.area"]);
    assert_eq!(fixture.ancestors("Square.area@4"), ["Shape.area"]);
    assert!(fixture.descendants("Shape.draw").is_empty());
}

#[test]
fn what_the_language_calls_by_itself_is_implicit() {
    let fixture = Fixture::new(
        r"
=== sum.cc
struct Sum { ~Sum(); Sum operator + (Sum); operator bool() const; void add(); };
int main() {}",
    );
    let is_implicit = |marker| {
        let target = fixture.target(marker);
        fixture.facts_of(target.file).symbol(target.symbol).is(Flags::IMPLICIT)
    };
    let markers = ["Sum.~Sum", "Sum.operator+", "Sum.operator bool", "main", "Sum.add"];
    assert_eq!(markers.map(is_implicit), [true, true, true, true, false]);
}

#[test]
fn forms_that_the_grammar_rejects_are_read() {
    check_calls(
        r"
=== odd.cc
struct Cell { int size(); typedef int (Cell::*Getter)(); };
template <class T> void take(typename T::type* = nullptr);
int use(Cell* cell, Cell::Getter getter, int n) {
    Cell** all = new Cell*[cell->size()]; // => Cell.size
    return (cell->*getter)() + (n ? (n = 1, all[0]->size()) : short{2}); // => Cell.size
}",
    );
}
