use super::*;

/// Checks the calls of a file in which `Cat` and `Dog` both have a method `feed`.
fn check_pets(code: &str) {
    let pets =
        "=== pets.py\nclass Cat:\n    def feed(self): ...\nclass Dog:\n    def feed(self): ...";
    check_calls(&format!(
        "{pets}\n=== main.py\nfrom typing import *\nfrom pets import Cat, Dog{code}"
    ));
}

#[test]
fn a_local_holds_what_was_last_assigned() {
    check_pets(
        r"
def f(unknown, maybe: Optional[Cat], either: 'Cat | Dog'):
    unknown.feed()  # => ?feed
    maybe.feed()  # => Cat.feed
    either.feed()  # => Cat.feed, Dog.feed
    pet = Cat()
    pet.feed()  # => Cat.feed
    pet = Dog()
    pet.feed()  # => Dog.feed
    if unknown:
        pet = Cat()
        return
    pet.feed()  # => Dog.feed
    cast(Cat, unknown).feed()  # => Cat.feed
",
    );
}

#[test]
fn containers_carry_their_elements() {
    check_pets(
        r"
def f(cats: list[Cat], dogs: Dict[str, Dog], pair: tuple[Cat, Dog]):
    cats[0].feed()  # => Cat.feed
    cats[1:].pop().feed()  # => Cat.feed
    dogs.get('').feed()  # => Dog.feed
    for name, dog in dogs.items():
        dog.feed()  # => Dog.feed
    for index, (cat, dog) in enumerate(zip(cats, dogs.values())):
        cat.feed()  # => Cat.feed
    next(cat for cat in reversed(cats)).feed()  # => Cat.feed
    sorted(cats, key=lambda cat: cat.feed())  # => Cat.feed
    _, second = pair
    second.feed()  # => Dog.feed
",
    );
}

#[test]
fn generics_bind_their_variables() {
    check_pets(
        r"
T = TypeVar('T')
C = TypeVar('C', bound=Cat)
class Box(Generic[T]):
    def __init__(self, item: T): self.item = item
class Kennel(Box[Dog]): ...
def first[U](items: Sequence[U]) -> U: ...
def build(kind: type[T]) -> T: ...
def f(kennel: Kennel, cat: C):
    kennel.item.feed()  # => Dog.feed
    Box(Cat()).item.feed()  # => Cat.feed
    first([Dog()]).feed()  # => first, Dog.feed
    build(Cat).feed()  # => build, Cat.feed
    cat.feed()  # => Cat.feed
",
    );
}

#[test]
fn await_with_and_yield_unwrap_their_operands() {
    check_pets(
        r"
from contextlib import contextmanager
async def fetch() -> Cat: ...
def litter():
    yield Dog()
@contextmanager
def borrowed() -> Iterator[Cat]:
    yield
async def f(stream: AsyncIterator[Dog]):
    (await fetch()).feed()  # => fetch, Cat.feed
    with borrowed() as cat:  # => borrowed
        cat.feed()  # => Cat.feed
    for dog in litter():  # => litter
        dog.feed()  # => Dog.feed
    async for other in stream:
        other.feed()  # => Dog.feed
",
    );
}

#[test]
fn tests_and_patterns_narrow() {
    check_pets(
        r"
def f(pet, holder):
    if isinstance(pet, Cat):
        pet.feed()  # => Cat.feed
    pet.feed()  # => ?feed
    isinstance(holder.pet, Dog) and holder.pet.feed()  # => Dog.feed
    match pet:
        case Dog():
            pet.feed()  # => Dog.feed
        case [Cat() as cat]:
            cat.feed()  # => Cat.feed
    if not isinstance(pet, Dog):
        raise TypeError
    pet.feed()  # => Dog.feed
",
    );
}

#[test]
fn a_test_gets_the_nearest_fixture() {
    check_pets(
        r"
=== tests/conftest.py
import pytest
from pets import Cat
@pytest.fixture
def pet():
    yield Cat()
=== tests/test_cat.py
def test_it(pet):
    pet.feed()  # => Cat.feed
=== tests/test_dog.py
import pytest
from pets import Dog
@pytest.fixture
def pet(): return Dog()
def test_it(pet):
    pet.feed()  # => Dog.feed
",
    );
}

#[test]
fn a_proxy_of_a_framework_may_stand_for_an_object_of_ours() {
    check_pets(
        r"
from flask_login import current_cat, current_user, login_manager
current_cat.feed()  # => Cat.feed
current_user.feed()  # => ?feed
login_manager.feed()
",
    );
}
