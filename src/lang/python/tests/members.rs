use super::*;

#[test]
fn bases_are_searched_in_c3_order() {
    check_calls(
        r"
=== a.py
class Root:
    def run(self): ...
class Left(Root): ...
class Right(Root):
    def run(self):
        super().run()  # => Root.run
class Both(Left, Right):
    def go(self):
        self.run()  # => Right.run
        super().run()  # => Right.run
        Root.run(self)  # => Root.run
",
    );
}

#[test]
fn an_attribute_is_defined_by_its_first_assignment() {
    check_edges(
        r"
=== a.py
class Engine:
    def start(self): ...
class Car:
    def __init__(self, spare: Engine):  # => Engine
        self.engine = None
        self.spare = spare
    def fit(self):
        self.engine = Engine()  # => Car.engine, Engine
    def drive(self):
        self.engine.start()  # => Car.engine, Engine.start
        self.spare.start()  # => Car.spare, Engine.start
",
    );
}

#[test]
fn properties_descriptors_and_class_methods_give_their_results() {
    check_calls(
        r"
=== a.py
from typing import Generic, Self, TypeVar
T = TypeVar('T')
class Slot(Generic[T]):
    def __get__(self, owner, kind) -> T: ...
class Wheel:
    def spin(self): ...
class Car:
    spare: Slot[Wheel]
    @property
    def wheel(self): return Wheel()
    @classmethod
    def make(cls): return cls()
    def paint(self) -> Self: ...
class Van(Car):
    def load(self): ...
Van.make().paint().load()  # => Car.make, Car.paint, Van.load
Car().wheel.spin()  # => Wheel.spin
Car().spare.spin()  # => Wheel.spin
",
    );
}

#[test]
fn overloads_are_one_symbol_whose_arguments_choose_the_result() {
    check_calls(
        r"
=== a.py
from typing import overload
class A:
    def run(self): ...
class B:
    def run(self): ...
@overload
def get(key: int) -> A: ...
@overload
def get(key: str) -> B: ...
def get(key): ...
get(1).run()  # => get@10, A.run
get('').run()  # => get@10, B.run
",
    );
}

#[test]
fn overrides_are_found_in_both_directions() {
    let fixture = Fixture::new(
        r"
=== base.py
class Shape:
    def __init__(self): ...
    def area(self): ...
def total(shape: Shape):
    shape.area()
=== more.py
from base import Shape as Figure
class Polygon(Figure): ...
class Square(Polygon):
    def area(self): ...
Square()
",
    );
    assert_eq!(fixture.descendants("Shape"), ["Polygon", "Square"]);
    assert_eq!(fixture.descendants("Shape.area"), ["Square.area"]);
    assert_eq!(fixture.ancestors("Square.area"), ["Shape.area"]);
    assert_eq!(fixture.indirect_uses("Square.area"), ["base.py:5"]);
    assert_eq!(fixture.indirect_uses("Shape.__init__"), ["more.py:5"]);
}

#[test]
fn super_never_means_the_class_that_says_it() {
    check_calls(
        r"
=== a.py
from library import View
class Base(View): ...
class Page(Base):
    def render(self):
        super().render()  # => ?render
class Cover(Page): ...
",
    );
}
