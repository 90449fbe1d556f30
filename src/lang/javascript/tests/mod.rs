//! The rules of JavaScript and TypeScript, each in the smallest repository that shows it.

use expect_test::expect;

use super::*;
use crate::facts::ProblemKind;
use crate::lang::fixture::{Fixture, check_calls, check_edges};
use crate::resolve::FileId;

#[test]
fn the_grammars_know_the_vocabulary() {
    crate::lang::common::syntax::assert_vocabulary_is_known(&[&JAVASCRIPT, &TYPESCRIPT, &TSX]);
}

#[test]
fn definitions_have_their_kinds_and_spans() {
    let fixture = Fixture::new(
        "=== a.ts
export const LIMIT = 3, half = (n: number) => n / 2;
@sealed
export class Cart<T> {
  #items = [];
  constructor(private owner: string) {}
  @cached
  get size() {
    function count() {}
    const twice = () => 2;
    let local = () => 3;
  }
  onClick = () => {};
}
interface Priced { price(): number }
enum Size { Small, Large = 2 }
namespace Shop.Till { export function open() {} }
type Timer = { start(): void };
export default { run() {} };",
    );
    expect![[r#"
        constant LIMIT 1-1
        function half 1-1
        class Cart 2-13
        field Cart.#items 4-4
        constructor Cart.constructor 5-5
        property Cart.size 6-11
        method Cart.onClick 12-12
        field Cart.owner 5-5
        function Cart.size.count 8-8
        function Cart.size.twice 9-9
        interface Priced 14-14
        method Priced.price 14-14
        enum Size 15-15
        variant Size.Small 15-15
        variant Size.Large 15-15
        module Shop 16-16
        module Shop.Till 16-16
        function Shop.Till.open 16-16
        type Timer 17-17
        method Timer.start 17-17
        variable default 18-18
        method default.run 18-18
    "#]]
    .assert_eq(&fixture.outline());
}

#[test]
fn imports_lead_through_barrels_to_the_definition() {
    check_edges(
        "=== lib/tax.ts
export function rate() {}
export default function total() {}
function hidden() {}
export { hidden as shown }; // => hidden
=== lib/index.ts
export * from './tax.js';
export * as tax from './tax';
export { default as sum } from './tax'; // => total
=== main.ts
import { rate as vat, tax, sum, shown } from './lib'; // => rate, total, hidden
import anything from './lib/tax'; // => total
import { hidden } from './lib'; // => ?hidden
import { total } from 'node:foreign';
vat(); // => rate
tax.default(); // => total
sum(); // => total
total();
async function later() {
  const { rate } = await import('./lib'); // => rate
  (await import('./lib/tax')).shown(); // => hidden
}",
    );
}

#[test]
fn commonjs_exports_in_all_their_forms() {
    check_calls(
        "=== whole.js
module.exports = function knead() {};
module.exports.rest = () => {};
=== parts.js
function cool() {}
module.exports = { chill: cool, heat() { // => cool
  this.chill(); // => cool
}, ...require('./each') };
=== each.js
exports.stamp = function () {};
var api = module.exports;
api.seal = function () { exports.stamp(); }; // => stamp
=== main.js
const dough = require('./whole');
const { chill: freeze, stamp } = require('./parts');
dough(); // => knead
dough.rest(); // => knead, rest
freeze(); // => cool
stamp(); // => stamp
require('./each').seal(); // => seal
function inner(stamp) {
  const oven = require('./parts');
  oven.heat(stamp()); // => heat
}
=== esm.mjs
import parts from './parts.js';
parts.heat(); // => heat",
    );
}

#[test]
fn configurations_and_workspaces_map_specifiers() {
    check_calls(
        r##"=== base/tsconfig.base.json
{ /* shared */ "compilerOptions": { "baseUrl": "..", "paths": { "@/*": ["nowhere/*", "app/src/*"] } }, }
=== app/tsconfig.json
{ "extends": "../base/tsconfig.base" }
=== app/package.json
{ "name": "app", "imports": { "#log": "./src/log.js" } }
=== app/src/log.ts
export function log() {}
=== core/package.json
{ "name": "@shop/core", "exports": { ".": { "import": "./dist/esm/index.mjs" }, "./x/*": "./dist/extra/*.js" } }
=== core/src/index.ts
export function start() {}
=== core/src/extra/stop.ts
export function stop() {}
=== app/src/main.ts
import { log } from '@/log';
import * as byBase from 'app/src/log';
import * as byImports from '#log';
import { start } from '@shop/core';
import { stop } from '@shop/core/x/stop';
log(); // => log
byBase.log(); // => log
byImports.log(); // => log
start(stop()); // => start, stop"##,
    );
}

#[test]
fn a_broken_manifest_is_a_problem_and_resolution_goes_on() {
    let fixture = Fixture::new(
        "=== a.ts\nexport class A {}\n=== b.ts\nimport {A} from './a';\nclass B extends A {}\n=== tsconfig.json\n{\n\"a\": [",
    );
    assert_eq!(fixture.facts_of(FileId(2)).problems()[0].kind, ProblemKind::Manifest);
    assert_eq!(fixture.ancestors("B"), ["A"]);
}

#[test]
fn receivers_come_from_types_initialisers_and_containers() {
    check_calls(
        "=== a.ts
class Pump { run() {} static make(): Pump { return new Pump(); } self(): this { return this; } }
class Fan { run() {} }
class Box<T> { constructor(public item: T) {} }
async function load(): Promise<Map<string, Fan[]>> { return new Map(); }
async function use(pump: Partial<Pump> | undefined, all: Record<string, Fan>, loose) {
  pump?.run(); // => Pump.run
  Pump.make().self().run(); // => Pump.make, Pump.self, Pump.run
  new Box(new Fan()).item.run(); // => Fan.run
  for (const [name, fans] of await load()) // => load
    fans.filter(fan => fan).forEach(fan => fan.run()); // => Fan.run
  Object.values(all).map(fan => ({ fan }))[0].fan.run(); // => Fan.run
  all.first.run(); // => Fan.run
  (loose as Pump).run(); // => Pump.run
  loose.run(); // => ?run
  'text'.run();
}",
    );
}

#[test]
fn callbacks_take_their_parameters_from_the_context() {
    check_calls(
        "=== a.tsx
import { useMemo, type FC } from 'react';
class Job { run() {} }
interface Step<T> { (job: T): void }
function watch<T>(item: T, hooks: { done?: Step<T> }) {}
function first(): Step<Job> { return job => job.run(); } // => Job.run
watch(new Job(), { done: job => job.run() }); // => watch, Job.run
const Row: FC<{ job: Job }> = ({ job }) => job.run(); // => Job.run
function List(props: { pick: Step<Job> }) {
  useMemo(() => new Job(), []).run(); // => Job.run
  return <List pick={job => job.run()} // => List, Job.run
    row={<Row />}><list /><Row // => Row
  />
  </List>; // => List
}",
    );
}

#[test]
fn grammar_quirks_and_curried_calls_keep_their_references() {
    check_calls(
        "=== a.ts
class Clock { now() { return 1; } }
declare function later(work: (this: Clock) => void): (delay: number) => void;
function f(clock?: Clock, result?: { ok: true; clock: Clock } | { ok: false; clock: Date }) {
  later(function () { this.now(); })(1); // => later, Clock.now
  1 - clock!.now(); // => Clock.now
  if (!result.ok) result.clock.now();
}",
    );
}

#[test]
fn only_a_constructor_redeclares_an_assigned_field() {
    check_edges(
        "=== a.js
class Base { constructor() { this.a = this.b = 0; } } // => Base.a, Base.b
class Leaf extends Base { // => Base
  constructor() { this.a = 1; } // => Leaf.a
  step() { this.b = this.a; } // => Base.b, Leaf.a
}",
    );
}

#[test]
fn tests_narrow_a_union() {
    check_calls(
        "=== a.ts
class Cat { kind: 'cat'; feed() {} }
class Dog { kind: 'dog'; feed() {} }
declare function isCat(pet: unknown): pet is Cat;
function care(pet: Cat | Dog, home: { pet: Cat | Dog }, any) {
  pet.feed(); // => Cat.feed, Dog.feed
  if (pet.kind === 'dog') pet.feed(); // => Dog.feed
  switch (home.pet.kind) { case 'cat': home.pet.feed(); } // => Cat.feed
  any instanceof Dog && any.feed(); // => Dog.feed
  if (!isCat(pet)) // => isCat
    return pet.feed(); // => Dog.feed
  pet.feed(); // => Cat.feed
}",
    );
}

#[test]
fn jsdoc_gives_types_and_no_references() {
    check_calls(
        "=== job.js
class Job { run() {} }
module.exports = Job;
=== other.js
export class Task { run() {} }
=== main.js
/** @typedef {import('./job')} Work */
/** @import { Task as Chore } from './other.js' */
/**
 * @template T
 * @param {Array.<T>} items
 * @returns {?T}
 */
function first(items) {}
/**
 * @param {Work[]} jobs
 * @param {Object} options
 * @param {Chore} [options.chore]
 * @param {Elsewhere} other
 */
export function main(jobs, { chore }, other) {
  first(jobs).run(); // => first, Job.run
  chore.run(); // => Task.run
  other.run(); // => ?run
  /** @type {Work} */ (other).run(); // => Job.run
}",
    );
}

#[test]
fn assignments_declare_members_in_javascript() {
    check_calls(
        "=== a.js
function Base() { this.helper = new Helper(); } // => Helper
Base.prototype.start = function () { this.helper.help(); }; // => Base, Helper.help
Base.create = function () { return new Base(); }; // => Base, Base
function Helper() {}
Helper.prototype = { help() {} }; // => Helper
function Child() {}
Child.prototype = Object.create(Base.prototype); // => Child, Base
new Child().start(); // => Child, Base.start
Base.create().start(); // => Base, Base.create, Base.start
var app = {};
app.listen = function () { this.close(); }; // => app.close
app.close = function () {};
class Modern extends Base { // => Base
  constructor() { this.stop = this.stop.bind(this); } // => Modern.stop
  stop() { super.start(); } // => Base.start
}",
    );
}

#[test]
fn locals_hide_definitions_even_before_they_are_declared() {
    check_edges(
        "=== a.js
function run() {}
function one(run) { run(); }
function two() { const later = () => run(); var run = 1; }
function three() { { let run; } run({ run: 1 }); } // => run",
    );
}

#[test]
fn declarations_merge_and_types_stay_apart_from_values() {
    check_edges(
        "=== a.ts
interface Shape { area(): number }
interface Shape { name: string }
interface Failure { code: number }
const Failure = 1;
function make(shape: Shape): Failure { // => Shape@1, Failure@3
  return shape.name + shape.area() + Failure + make.size; // => Shape.name, Shape.area, Failure@4, make@5, make.size
}
namespace make { export const size = 2; }",
    );
}

#[test]
fn globals_are_found_from_any_file() {
    check_calls(
        "=== types.d.ts
declare function track(): void;
=== more.ts
export {};
declare global { function report(): void }
=== script.js
function helper() {}
=== page.js
helper(); // => helper
=== main.ts
export {};
track(report()); // => track, global.report
helper();",
    );
}

#[test]
fn overrides_and_implementations_are_related_both_ways() {
    let fixture = Fixture::new(
        "=== a.ts
interface Sink { put(): void }
class Base implements Sink { constructor() {} put() {} static put() {} }
class Leaf extends Base { constructor() {
  super();
} put() {} }
const quiet: Sink = { put() {} };
function use(sink: Sink) { sink.put(); }",
    );
    assert_eq!(fixture.descendants("Sink"), ["Base", "Leaf"]);
    assert_eq!(fixture.descendants("Sink.put").len(), 3);
    assert_eq!(fixture.indirect_uses("Leaf.put"), ["a.ts:7"]);
    assert_eq!(fixture.indirect_uses("Base.constructor"), ["a.ts:4"]);
}

#[test]
fn cycles_end() {
    check_calls(
        "=== tsconfig.json
{ \"extends\": \"./tsconfig.json\" }
=== a.ts
export * from './b';
export { loop } from './b';
import 'bare';
=== b.ts
export * from './a';
import { run, loop } from './a'; // => ?run
import { other } from 'bare';
type A = B; type B = A;
class C extends D {} class D extends C {}
class Real { run() {} }
function f<T extends U, U extends T>(a: A, t: T) {
  a.run(); // => ?run
  new t().run(); // => ?run
  new C().run(); // => ?run
}",
    );
}

#[test]
fn a_chain_of_ten_thousand_calls_ends() {
    let source = format!(
        "=== a.ts\nclass A {{ next() {{ return this; }} }}\nnew A(){};",
        ".next()".repeat(10_000)
    );
    let fixture = Fixture::new(&source);
    assert!(!crate::resolve::links(&fixture, FileId(0), |_| true).is_empty());
}

#[test]
fn definitions_after_an_unclosed_bracket_are_found() {
    let fixture = Fixture::new(
        "=== a.ts\nfunction one() {\n  call(1,\n}\nclass Two {\n  three() {\n    if (x) {\n  }\n  four() {}\n}\n",
    );
    assert_eq!(
        fixture.outline(),
        "function one 1-3\nclass Two 4-9\nmethod Two.three 5-7\nmethod Two.four 8-8\n"
    );
    assert_eq!(fixture.facts_of(FileId(0)).problems()[0].kind, ProblemKind::Syntax);
}

#[test]
fn each_result_of_promise_all_keeps_its_type() {
    check_calls(
        r"
=== a.ts
class A { hit() {} }
class B { hit() {} }
async function use(a: Promise<A>, b: Promise<B>, many: Promise<B>[]) {
  const [first, second] = await Promise.all([a, b])
  first.hit() // => A.hit
  second.hit() // => B.hit
  for (const each of await Promise.all(many)) each.hit() // => B.hit
}",
    );
}

#[test]
fn an_import_leads_to_the_file_of_each_platform() {
    check_calls(
        r"
=== buzz.android.ts
export default function droid() {}
=== buzz.ios.ts
export default function apple() {}
=== steps/index.ts
export class Counter { count() {} }
=== steps/index.native.tsx
export class Counter { count() {} }
=== barrel.ts
export * from './steps';
=== main.ts
import buzz from './buzz';
import only from './buzz.ios';
import { Counter } from './barrel';
buzz(); // => droid, apple
only(); // => apple
new Counter().count(); // => steps/index.ts::Counter.count, steps/index.native.tsx::Counter.count
",
    );
}

#[test]
fn a_package_of_the_repository_is_followed_under_another_name() {
    check_calls(
        r#"
=== package.json
{"dependencies": {"measures": "npm:@yard/units@^1", "linked": "file:./units"}}
=== units/package.json
{"name": "@yard/units", "main": "feet.js"}
=== units/feet.js
export default function metres() {}
=== main.js
import one from 'measures';
import other from 'linked';
one(); // => metres
other(); // => metres
"#,
    );
}
