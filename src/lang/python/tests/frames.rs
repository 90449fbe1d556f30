use super::*;

#[test]
fn locals_and_builtins_hide_or_miss_definitions() {
    check_edges(
        r"
=== a.py
def render(): ...
def append(): ...
def one(render):
    render()
def two():
    def inner():
        render()
    render = print
    inner()  # => two.inner
def three(items):
    [render() for render in items]
    (lambda render: render())
    [].append(1)
    return render  # => render
",
    );
}

#[test]
fn a_class_body_is_not_a_scope_of_its_methods() {
    check_edges(
        r"
=== a.py
def size(): ...
class Box:
    def size(self): ...
    length = size  # => Box.size
    def grow(self, by=size):  # => Box.size
        size()  # => size
",
    );
}

#[test]
fn global_and_nonlocal_reach_outwards() {
    check_edges(
        r"
=== a.py
count = 0
def bump():
    global count  # => count
    count = 1  # => count
def outer():
    count = 0
    def inner():
        nonlocal count
        count = 2
",
    );
}

#[test]
fn uses_that_are_not_calls_are_edges() {
    check_edges(
        r#"
=== a.py
from typing import Literal, Optional
def cached(f): ...
class Cart: ...
class Failure(Exception): ...
LIMIT = 1
@cached  # => cached
def f(a: "Optional[Cart]", b: Literal["Failure"]):  # => Cart
    try:
        print(f"{LIMIT}", cached=1)  # => LIMIT
    except Failure:  # => Failure
        return sorted(a, key=cached)  # => cached
"#,
    );
}
