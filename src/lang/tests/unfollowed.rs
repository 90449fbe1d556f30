//! In every language, an import that cannot be followed leaves its uses undecided, unless it is known to lead outside.

use expect_test::expect;

use crate::lang::fixture::{Fixture, check_calls};
use crate::resolve::{self, Files};

#[test]
fn an_unknown_alias_may_take_a_function_under_any_name() {
    let fixture = Fixture::new(
        r#"
=== package.json
{"dependencies": {"left-pad": "1"}}
=== src/oven/heat.js
export function preheat() {}
export default function bake() {}
=== src/oven/other.js
export default function idle() {}
=== src/a.js
import { preheat as warm } from '@oven/heat';
import cook from 'kitchen/heat';
import * as all from 'domain/heat';
warm();
cook();
all.preheat();
all.default();
=== src/b.js
const { preheat: ready } = require('kitchen/heat');
ready();
=== src/outside.js
import pad, { preheat } from 'left-pad';
import { preheat as soon } from 'fs/promises';
preheat(pad(soon()));
"#,
    );
    expect![[r#"
        src/a.js:1 preheat by src/a.js:1 @oven/heat
        src/a.js:4 warm by src/a.js:1 @oven/heat
        src/a.js:6 preheat by src/a.js:3 domain/heat
        src/b.js:1 preheat by src/b.js:1 kitchen/heat
        src/b.js:2 ready by src/b.js:1 kitchen/heat
    "#]]
    .assert_eq(&fixture.uncertain_uses("preheat"));
    expect![[r#"
        src/a.js:2 cook by src/a.js:2 kitchen/heat
        src/a.js:5 cook by src/a.js:2 kitchen/heat
        src/a.js:7 default by src/a.js:3 domain/heat
    "#]]
    .assert_eq(&fixture.uncertain_uses("bake"));
    assert_eq!(fixture.uncertain_uses("idle"), "");
}

#[test]
fn the_failed_import_is_the_one_behind_a_barrel() {
    let fixture = Fixture::new(
        r"
=== lib/tax.ts
export function rate() {}
export function round() {}
=== app/barrel.ts
export { rate as vat } from 'money/tax';
export * from 'money/all';
=== app/main.ts
import { vat, round as nearest } from './barrel';
vat();
nearest();
",
    );
    expect![[r#"
        app/barrel.ts:1 rate by app/barrel.ts:1 money/tax
        app/main.ts:1 vat by app/barrel.ts:1 money/tax
        app/main.ts:2 vat by app/barrel.ts:1 money/tax
    "#]]
    .assert_eq(&fixture.uncertain_uses("rate"));
    expect![[r#"
        app/main.ts:1 round by app/barrel.ts:2 money/all
        app/main.ts:3 nearest by app/barrel.ts:2 money/all
    "#]]
    .assert_eq(&fixture.uncertain_uses("round"));
}

#[test]
fn a_dependency_that_leads_back_is_not_outside() {
    let fixture = Fixture::new(
        r#"
=== package.json
{"dependencies": {"near": "file:./units", "far": "file:../elsewhere", "own": "workspace:*"}}
=== units/lib/feet.js
export function metres() {}
=== a.js
import { metres } from 'near/unbuilt';
=== b.js
import { metres } from 'far';
=== c.js
import { metres } from 'own';
"#,
    );
    expect![[r#"
        a.js:1 metres by a.js:1 near/unbuilt
        c.js:1 metres by c.js:1 own
    "#]]
    .assert_eq(&fixture.uncertain_uses("metres"));
}

#[test]
fn python_may_find_a_module_on_a_path_that_we_do_not_know() {
    let fixture = Fixture::new(
        r"
=== requirements.txt
PyYAML>=6
=== shared/code/ropes.py
def load(): ...
=== tools/a.py
from ropes import load as haul
import rigging.ropes as r
haul()
r.load()
=== tools/b.py
from ropes import *
load()
=== tools/outside.py
import json, yaml
from pickle import load as thaw
json.load(yaml.load(thaw()))
",
    );
    expect![[r#"
        tools/a.py:1 load by tools/a.py:1 ropes
        tools/a.py:1 haul by tools/a.py:1 ropes
        tools/a.py:3 haul by tools/a.py:1 ropes
        tools/a.py:4 load by tools/a.py:2 rigging.ropes
        tools/b.py:2 load by tools/b.py:1 ropes
    "#]]
    .assert_eq(&fixture.uncertain_uses("load"));
}

#[test]
fn a_changed_path_may_put_another_module_first() {
    let fixture = Fixture::new(
        r"
=== legacy/ropes.py
def coil(): ...
=== tools/ropes.py
def coil(): ...
=== tools/main.py
import sys
sys.path.insert(0, 'legacy')
import ropes
ropes.coil()
",
    );
    assert_eq!(fixture.uncertain_uses("legacy/ropes.py::coil"), "tools/main.py:4 coil\n");
}

#[test]
fn every_python_manifest_is_evidence() {
    for manifest in [
        "pyproject.toml\n[project]\ndependencies = ['ropes-py>=1']",
        "pyproject.toml\n[tool.poetry.group.dev.dependencies]\nRopes = '*'",
        "Pipfile\n[packages]\nropes = '*'",
        "setup.cfg\n[options]\ninstall_requires =\n    ropes>=1",
        "setup.py\nimport setuptools\nsetuptools.setup(install_requires=['ropes'])",
        "requirements-dev.txt\nropes==1 # pinned",
    ] {
        let code = "=== a/b.py\ndef coil(): ...\n=== main.py\nfrom ropes import coil\n";
        assert_ne!(Fixture::new(code).uncertain_uses("coil"), "");
        assert_eq!(
            Fixture::new(&format!("{code}=== {manifest}\n")).uncertain_uses("coil"),
            "",
            "{manifest}"
        );
    }
}

#[test]
fn a_go_package_is_outside_if_it_is_standard_or_required() {
    let fixture = Fixture::new(
        r#"
=== go.mod
module example.com/app
require (
    example.com/far v1.0.0
)
=== text/join.go
package text
func Join() {}
=== main.go
package main
import (
    "strings"
    "example.com/far/words"
    old "example.com/former/text"
)
func main() {
    strings.Join()
    words.Join()
    old.Join()
}
"#,
    );
    expect![[r#"
        main.go:10 Join by main.go:5 example.com/former/text
    "#]]
    .assert_eq(&fixture.uncertain_uses("Join"));
}

#[test]
fn a_crate_is_outside_if_the_manifest_takes_it_from_a_registry() {
    let fixture = Fixture::new(
        r#"
=== app/Cargo.toml
[package]
name = "app"
[dependencies]
far = "1"
=== app/src/main.rs
use built_by_bazel::coil as wind;
fn main() {
    wind();
    built_by_bazel::coil();
    far::coil();
    std::coil();
}
=== ropes/lib.rs
pub fn coil() {}
"#,
    );
    expect![[r#"
        app/src/main.rs:1 coil by app/src/main.rs:1 built_by_bazel
        app/src/main.rs:3 wind by app/src/main.rs:1 built_by_bazel
        app/src/main.rs:4 coil by app/src/main.rs:4 built_by_bazel
    "#]]
    .assert_eq(&fixture.uncertain_uses("coil"));
}

#[test]
fn a_type_of_a_project_that_is_not_referenced_may_come_as_a_package() {
    let fixture = Fixture::new(
        r#"
=== Ropes/Ropes.csproj
<Project Sdk="Microsoft.NET.Sdk"></Project>
=== Ropes/Coil.cs
namespace Ropes { public class Coil {} }
=== App/App.csproj
<Project Sdk="Microsoft.NET.Sdk"></Project>
=== App/Main.cs
using Ropes;
using Loop = Ropes.Coil;
class Main {
    Coil one;
    Loop other;
}
"#,
    );
    expect![[r#"
        App/Main.cs:2 Coil by App/Main.cs:2 Ropes
        App/Main.cs:4 Coil
        App/Main.cs:5 Loop by App/Main.cs:2 Ropes
    "#]]
    .assert_eq(&fixture.uncertain_uses("Coil"));
}

#[test]
fn a_swift_module_that_no_manifest_declares_may_be_any_folder() {
    let fixture = Fixture::new(
        r"
=== Shared/Coil.swift
public func coil() {}
=== App/Main.swift
import Ropes
func run() {
    Ropes.coil()
    Foundation.coil()
}
",
    );
    expect![[r#"
        App/Main.swift:3 coil
    "#]]
    .assert_eq(&fixture.uncertain_uses("coil"));
}

#[test]
fn a_guess_never_makes_a_site_another_symbols() {
    let fixture = Fixture::new(
        r"
=== shop.py
class Cart:
    def total(self): ...
class Invoice:
    def total(self): ...
def show(cart):
    cart.total()
    Cart().total()
",
    );
    assert_eq!(fixture.uncertain_uses("Invoice.total"), "shop.py:6 total\n");
}

#[test]
fn a_bundlers_alias_may_name_a_module_otherwise_or_hide_a_dependency() {
    let fixture = Fixture::new(
        r#"
=== package.json
{"dependencies": {"left-pad": "1"}}
=== vite.config.js
export default { resolve: { alias: { '@app': folderOf('shell') } } };
=== build/rollup.js
export const options = { alias: [{ find: 'left-pad', replacement: folderOf('shell') }] };
=== src/shell/index.js
export default function start() {}
=== src/main.js
import boot from '@app';
import pad from 'left-pad';
boot(pad);
"#,
    );
    expect![""].assert_eq(&fixture.uncertain_uses("start"));
}

#[test]
fn imports_lead_through_symlinks() {
    check_calls(
        r#"
=== common/ropes.py
def coil(): ...
=== common/knots.ts
export function tie() {}
=== common/mast.h
static void hoist(void) {}
=== other/mast.h
static void hoist(void) {}
=== common/sail.go
package common
func Furl() {}
=== common/keel.rs
pub fn level() {}
=== go.mod
module ship
=== rig/lib -> ../common
=== rig/cord.py -> lib/ropes.py
=== rig/keel.rs -> ../common/keel.rs
=== deck/sail.go -> ../common/sail.go
=== deck/deck.go
package common
func scrub() { Furl() } // => Furl
=== rig/main.py
from lib.ropes import coil
import cord
coil()  # => coil
cord.coil()  # => coil
=== rig/main.ts
import { tie } from './lib/knots';
tie(); // => tie
=== rig/main.c
#include "lib/mast.h"
void run(void) { hoist(); } // => common/mast.h::hoist
=== rig/main.go
package main
import "ship/rig/lib"
func main() { common.Furl() } // => Furl
=== rig/main.rs
mod keel;
fn main() { keel::level(); } // => level
"#,
    );
}

#[test]
fn a_module_is_taken_whole_through_a_failed_import_and_on_each_platform() {
    let fixture = Fixture::new(
        r"
=== lib/heat.js
export function preheat() {}
=== lib/buzz.ts
export function quiet() {}
=== lib/buzz.ios.ts
export function shake() {}
=== a.js
import * as heat from 'kitchen/heat';
import * as buzz from './lib/buzz';
register(heat);
register(buzz);
=== shared/code/ropes.py
def coil(): ...
=== b.py
import ropes
register(ropes)
",
    );
    let takes = |path, line, marker| {
        let file = fixture.find(path).unwrap();
        let modules = resolve::whole_modules(&fixture, file, line, &[]);
        modules.iter().any(|module| module.offers(&fixture, file, fixture.target(marker)))
    };
    assert!(takes("a.js", 3, "preheat") && takes("a.js", 4, "shake") && takes("b.py", 2, "coil"));
    assert!(!takes("a.js", 3, "shake") && !takes("a.js", 4, "preheat"));
}
