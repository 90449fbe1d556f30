use super::*;

#[test]
fn imports_lead_to_the_ultimate_definition() {
    check_edges(
        r"
=== src/shop/__init__.py
from .tax import rate as vat  # => src/shop/tax.py::rate
from . import tax
=== src/shop/tax.py
def rate(): ...
=== src/shop/jobs/night.py
from ..tax import rate  # => src/shop/tax.py::rate
from .. import tax
tax.rate()  # => src/shop/tax.py::rate
=== old/tax.py
def rate(): ...
=== tests/test_tax.py
import shop.tax
import shop.tax as t
from shop import vat  # => src/shop/tax.py::rate
vat()  # => src/shop/tax.py::rate
shop.tax.rate()  # => src/shop/tax.py::rate
t.rate()  # => src/shop/tax.py::rate
",
    );
}

#[test]
fn a_wildcard_takes_what_all_lists_or_else_the_public_names() {
    check_calls(
        r#"
=== listed.py
__all__ = ["one"]
__all__ += ["_two"]
def one(): ...
def _two(): ...
def three(): ...
=== plain.py
def four(): ...
def _five(): ...
=== main.py
from listed import *
from plain import *
one(), _two(), four()  # => one, _two, four
three(), _five()
"#,
    );
}

#[test]
fn namespace_packages_and_declared_roots_are_on_the_path() {
    check_calls(
        r#"
=== pyproject.toml
[tool.setuptools.packages.find]
where = ["code"]
=== code/acme/tools/saw.py
def cut(): ...
=== plugins/drill/pyproject.toml
=== plugins/drill/src/acme/drill.py
def bore(): ...
=== main.py
from acme.tools import saw
from acme.drill import bore
saw.cut()  # => cut
bore()  # => bore
"#,
    );
}

#[test]
fn a_module_inside_a_package_does_not_hide_an_outside_one() {
    check_calls(
        r"
=== app/__init__.py
=== app/json.py
def dumps(): ...
=== app/main.py
import json
json.dumps()
",
    );
}

#[test]
fn a_stub_gives_the_types_and_the_implementation_takes_the_edges() {
    check_calls(
        r"
=== lib.pyi
class Box:
    def open(self) -> None: ...
def make() -> Box: ...
=== lib.py
class Box:
    def open(self): ...
def make(): return load()
=== main.py
from lib import make
make().open()  # => lib.py::make, lib.py::Box.open
",
    );
}

#[test]
fn conditional_and_local_imports_are_followed() {
    check_calls(
        r"
=== slow.py
def parse(): ...
def dump(): ...
=== main.py
try:
    from fast import parse  # => ?parse
except ImportError:
    from slow import parse
parse()  # => parse
def save():
    from slow import dump
    dump()  # => dump
dump()
",
    );
}
