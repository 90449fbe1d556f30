use super::*;

/// Checks the calls of a file in which `Cat` and `Dog` both have a method `Feed`.
fn check_pets(code: &str) {
    let pets =
        "package a\ntype Cat struct{}\nfunc (Cat) Feed() {}\ntype Dog int\nfunc (d *Dog) Feed() {}";
    check_calls(&format!("=== pets.go\n{pets}\n=== use.go\npackage a{code}"));
}

#[test]
fn the_shallowest_embedded_member_wins() {
    check_pets(
        r#"
import "sync"
type Basket struct{ Cat }
type Home struct {
    sync.Mutex
    Basket
    *Dog
}
func (Cat) Lock() {}
func f(home Home) {
    home.Feed() // => Dog.Feed
    home.Basket.Feed() // => Cat.Feed
    home.Cat.Feed() // => Cat.Feed
    home.Lock()
}
"#,
    );
}

#[test]
fn an_alias_keeps_the_methods_and_a_defined_type_only_the_fields() {
    check_pets(
        r"
type Kitten = Cat
type Home struct{ Dog }
func (Home) Feed() {}
type Flat Home
func f(kitten Kitten, flat Flat) {
    kitten.Feed() // => Cat.Feed
    flat.Feed() // => Dog.Feed
}
",
    );
}

#[test]
fn values_keep_their_types_through_expressions() {
    check_pets(
        r"
type Pack []*Dog
const (
    Rex Dog = iota
    Fido
)
func adopt() (Cat, *Dog, error)
func f(pack Pack, byCat map[Cat]Dog, door <-chan Cat, thing any, source func() Cat) {
    _, dog, _ := adopt() // => adopt
    dog.Feed() // => Dog.Feed
    append(pack[1:], dog)[0].Feed() // => Dog.Feed
    for cat := range byCat { cat.Feed() } // => Cat.Feed
    if dog, ok := byCat[Cat{}]; ok { dog.Feed() } // => Dog.Feed
    select {
    case cat := <-door: cat.Feed() // => Cat.Feed
    }
    (1 + Fido).Feed() // => Dog.Feed
    new(Cat).Feed() // => Cat.Feed
    make([]Cat, 1)[0].Feed() // => Cat.Feed
    (*Dog)(nil).Feed() // => Dog.Feed
    thing.(Cat).Feed() // => Cat.Feed
    source().Feed() // => Cat.Feed
    _ = (*Dog).Feed // => Dog.Feed
    switch pet := thing.(type) {
    case Cat: pet.Feed() // => Cat.Feed
    case *Dog: pet.Feed() // => Dog.Feed
    }
}
",
    );
}

#[test]
fn generics_and_iterators_carry_their_arguments() {
    check_pets(
        r#"
import ("iter"; "maps"; "slices"; "sync/atomic")
type List[T any] struct{ items []T }
func (l *List[E]) First() E
func (l *List[E]) All() iter.Seq[E]
func Map[A, B any](items []A, each func(A) B) []B
func Zero[T any]() T
func Last[S ~[]E, E any](items S) E
type Feeder interface{ Feed() }
func Serve[T Feeder](pet T) { pet.Feed() } // => Feeder.Feed
func f(cats List[Cat], dogs map[string]Dog, latest atomic.Pointer[Cat]) {
    cats.First().Feed() // => List.First, Cat.Feed
    for cat := range cats.All() { cat.Feed() } // => List.All, Cat.Feed
    Map(cats.items, func(Cat) Dog { return 0 })[0].Feed() // => Map, Dog.Feed
    Zero[Dog]().Feed() // => Zero, Dog.Feed
    Last(cats.items).Feed() // => Last, Cat.Feed
    slices.Collect(maps.Values(dogs))[0].Feed() // => Dog.Feed
    latest.Load().Feed() // => Cat.Feed
}
"#,
    );
}

#[test]
fn a_key_in_a_literal_is_a_field_or_a_constant() {
    check_edges(
        r#"
=== a.go
package a
import "net/http"
const Name = "name"
type User struct{ Name string }
type Labels map[string]int
var one = User{Name: ""} // => User, User.Name
var many = map[string][]*User{"": {{Name: ""}}} // => User, User.Name
var labels = Labels{Name: 1} // => Labels, Name
var cookie = http.Cookie{Name: ""} // => ?Name
func f() {
    for _, row := range []struct{ want User }{{want: one}} { // => User, f.want, one
        print(row.want.Name) // => f.want, User.Name
    }
}
"#,
    );
}

#[test]
fn outside_values_are_unlinked_unless_they_may_be_ours() {
    check_pets(
        r#"
import ("os"; "example.com/lo")
func f(cats []Cat) {
    file, _ := os.Open("")
    file.Feed()
    lo.First(cats).Feed() // => ?Feed
}
"#,
    );
}
