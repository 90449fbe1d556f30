//! PHP's rules of lookup, and the operations that its extractor writes.

pub mod members;
pub mod modules;
pub mod names;
mod naming;
pub mod unseen;

use super::extract::callables;
use super::frameworks::{self, models};
use super::{ARRAY, CONSTANT, FAMILY, Operator};
use crate::facts::{Expr, Facts, Flags, Space, SymbolKind, Visibility};
use crate::lang::Prelude;
use crate::resolve::*;

pub struct Php;

static PRELUDE: Prelude = Prelude::new(
    "prelude.php",
    concat!(include_str!("prelude.php"), "?>", include_str!("../frameworks/stubs.php")),
);

/// An aggregate may hand out another, and that one the first.
const MAX_AGGREGATES: usize = 4;

impl Rules for Php {
    fn traits(&self) -> &'static Traits {
        &Traits {
            family: FAMILY,
            is_dynamic: true,
            names: NameTraits {
                stand_ins: &["self", "static"],
                ignores_case: true,
                ..NameTraits::PLAIN
            },
            calls: CallTraits {
                call_member: "__invoke",
                // A function may be given more arguments than it names.
                ignores_arity: true,
                ..CallTraits::PLAIN
            },
            unseen: &unseen::UNSEEN,
            naming: &naming::NAMING,
            ..Traits::PLAIN
        }
    }

    fn prelude(&self) -> &'static Facts {
        PRELUDE.facts()
    }

    fn module<'a>(&self, _: &Resolver<'a>, _: &'a Source<'a>, namespace: &'a str) -> Value<'a> {
        Value::Module(Module::Path(namespace))
    }

    fn module_member<'a>(
        &self,
        r: &Resolver<'a>,
        module: Module<'a>,
        query: Query<'a>,
    ) -> Lookup<'a> {
        let Module::Path(namespace) = module else { return Lookup::Unknown };
        names::qualified(r, namespace, query)
    }

    fn element<'a>(
        &self,
        r: &Resolver<'a>,
        sequence: Value<'a>,
        from: &'a Source<'a>,
    ) -> Value<'a> {
        element(r, sequence, from, MAX_AGGREGATES)
    }

    fn operate<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
        let (file, first, second) =
            (operation.file, || operation.operand(r, 0), || operation.operand(r, 1));
        match Operator::from(operation.operator) {
            Operator::Element => self.element(r, first(), file),
            Operator::Index => r.map_choices(first(), |container| entry(r, container, operation)),
            Operator::WithElement => with_element(r, first(), second, file),
            Operator::Inherited => members::inherited_type(r, operation).unwrap_or_else(first),
            Operator::Documented => documented(first(), second()),
            Operator::Reapplied => Value::Both(r.slice(&[second(), first()])),
            Operator::Also => also(r, operation),
            Operator::Without => without(r, first(), second()),
            Operator::CallableOrPair => Some(first())
                .filter(|method| matches!(method, Value::Callable(..)))
                .unwrap_or_else(second),
            _ => r.value_of(self.look_up(r, operation).unwrap_or(Lookup::Unknown)),
        }
    }
}

impl NameRules for Php {
    fn absence(&self) -> &'static Absence {
        &Absence::COMPILED
    }

    fn accepts(&self, space: Space, def: Def<'_>) -> bool {
        space
            == match def.kind() {
                SymbolKind::Constant | SymbolKind::Variant => CONSTANT,
                SymbolKind::Field | SymbolKind::Property => Space::Value,
                kind if kind.is_callable() => Space::Call,
                _ => Space::Type,
            }
    }

    fn name<'a>(&self, r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
        names::unqualified(r, place, query)
    }

    fn member<'a>(&self, r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
        members::find(r, receiver, query)
    }

    fn refine<'a>(&self, r: &Resolver<'a>, found: Lookup<'a>, site: Site<'a>) -> Lookup<'a> {
        let is_declared = found.hits().iter().any(|hit| !hit.def.is(Flags::BODILESS));
        let relation = (!is_declared).then(|| models::relation_at(r, site)).flatten();
        relation.unwrap_or_else(|| members::meant(r, found, site.file))
    }

    fn look_up<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Option<Lookup<'a>> {
        callables::look_up(r, operation).or_else(|| frameworks::look_up(r, operation))
    }
}

impl TypeRules for Php {
    /// A stub that takes a key and a value may be given the value alone.
    fn apply<'a>(
        &self,
        r: &Resolver<'a>,
        generic: Def<'a>,
        arguments: &'a [Value<'a>],
    ) -> Option<Value<'a>> {
        let &[value] = arguments else { return None };
        (generic.is_stub() && generic.type_parameters().count() == 2)
            .then(|| r.type_of(Value::Object(generic, r.slice(&[Value::Unknown, value]))))
    }

    fn upcast<'a>(
        &self,
        r: &Resolver<'a>,
        value: Value<'a>,
        ancestor: Def<'a>,
    ) -> Option<&'a [Value<'a>]> {
        if ancestor.is_builtin(ARRAY) {
            return Some(r.slice(&[self.element(r, value, ancestor.file)]));
        }
        r.inherited_arguments(value, ancestor)
    }
}

impl CallRules for Php {
    /// `array_merge` gives what any of its arguments holds, and these are often spread.
    fn call<'a>(
        &self,
        r: &Resolver<'a>,
        callee: Value<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        let (Value::Callable([hit], _), file) = (callee, arguments.file) else { return None };
        let items = arguments.exprs.iter().map(|&argument| match file.facts.expr(argument) {
            Expr::Spread(arrays) => {
                self.element(r, self.element(r, r.value(file, arrays), file), file)
            }
            _ => self.element(r, r.value(file, argument), file),
        });
        hit.def.is_builtin("array_merge").then(|| r.builtin(file, ARRAY, &[r.either(items)]))
    }
}

impl HierarchyRules for Php {
    fn can_override(&self, def: Def<'_>) -> bool {
        def.kind() != SymbolKind::Constructor && def.symbol().visibility != Visibility::Private
    }
}

impl PackageRules for Php {
    fn package<'a>(&self, _: &Resolver<'a>, _: &'a Source<'a>, name: &'a str) -> Value<'a> {
        Value::Module(Module::Path(name))
    }
}

fn unnamed(entry: Value<'_>) -> Value<'_> {
    if let Value::Named(_, value) = entry { *value } else { entry }
}

/// By convention, the last argument of a collection from outside is the type of its values.
fn last_foreign_argument<'a>(r: &Resolver<'a>, collection: Value<'a>) -> Value<'a> {
    let last = r.ancestors_of(collection).into_iter().find_map(|ancestor| match ancestor {
        Value::Foreign(foreign) => foreign.arguments.last().copied(),
        _ => None,
    });
    last.inspect(|_| r.infer()).unwrap_or(Value::Unknown)
}

fn element<'a>(
    r: &Resolver<'a>,
    sequence: Value<'a>,
    from: &'a Source<'a>,
    depth: usize,
) -> Value<'a> {
    r.map_choices(sequence, |sequence| {
        if let Value::Tuple(entries) = sequence {
            return r.either(entries.iter().copied().map(unnamed));
        }
        if let Some(arguments) = sequence.builtin_arguments(ARRAY) {
            return nth(arguments, 0);
        }
        let is_told = |value: &Value<'a>| {
            *value != Value::Unknown && !matches!(value, Value::Parameter(def) if def.is_stub())
        };
        let (ancestors, call) =
            (r.ancestors_of(sequence), |name| r.call_member(sequence, name, Arguments::none(from)));
        let arguments =
            |name| ancestors.iter().find_map(|ancestor| ancestor.builtin_arguments(name));
        let item = arguments("Traversable")
            .map(|arguments| nth(arguments, 1))
            .filter(is_told)
            .or_else(|| {
                let inner = || Some(element(r, call("getIterator"), from, depth.checked_sub(1)?));
                if arguments("Iterator").is_some() { Some(call("current")) } else { inner() }
                    .filter(is_told)
            });
        item.unwrap_or_else(|| last_foreign_argument(r, sequence))
    })
}

/// `container[key]`, where the key is the second operand.
fn entry<'a>(r: &Resolver<'a>, container: Value<'a>, operation: Operation<'a>) -> Value<'a> {
    match (container, container.builtin_arguments(ARRAY)) {
        (_, Some(arguments)) => nth(arguments, 0),
        (Value::Tuple(entries), _) => match operation.operand(r, 1) {
            Value::Text(key) => {
                let named = entries
                    .iter()
                    .find(|entry| matches!(entry, Value::Named(name, _) if *name == key));
                let mut listed = entries.iter().filter(|entry| !matches!(entry, Value::Named(..)));
                named
                    .or_else(|| listed.nth(key.parse().ok()?))
                    .map_or(Value::Unknown, |&entry| unnamed(entry))
            }
            _ => element(r, container, operation.file, 0),
        },
        _ => {
            let got = r.call_member(container, "offsetGet", operation.arguments(1));
            got.known().unwrap_or_else(|| last_foreign_argument(r, container))
        }
    }
}

/// A variable after `$variable[...] = item`. An object stays what it is, and a record is no longer known.
fn with_element<'a>(
    r: &Resolver<'a>,
    before: Value<'a>,
    item: impl Fn() -> Value<'a>,
    from: &'a Source<'a>,
) -> Value<'a> {
    let array = |items: Value<'a>| {
        r.infer();
        r.builtin(from, ARRAY, &[r.either([items, item()])])
    };
    match before {
        Value::Nothing => array(before),
        _ => r.map_choices(before, |before| match (before, before.builtin_arguments(ARRAY)) {
            (_, Some([Value::Unknown])) => before,
            (_, Some(arguments)) => array(nth(arguments, 0)),
            (Value::Tuple([Value::Named(..), ..]), _) => Value::Unknown,
            (Value::Tuple(entries), _) => array(r.either(entries.iter().copied().map(unnamed))),
            _ => before,
        }),
    }
}

/// A doc comment is believed unless it names none of our types where the code does.
fn documented<'a>(tagged: Value<'a>, declared: Value<'a>) -> Value<'a> {
    let is_ours = |value: &Value<'a>| matches!(value, Value::Object(def, _) if def.is_ours());
    let is_vague =
        |value: &Value<'a>| matches!(value, Value::Unknown | Value::Nothing | Value::Foreign(_));
    let says_less = tagged.choices().iter().all(is_vague) && declared.choices().iter().any(is_ours);
    if says_less || matches!(tagged, Value::Unknown | Value::Nothing) { declared } else { tagged }
}

/// An object that turns out to implement an interface keeps the members that it was known to have.
fn also<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
    let (known, tested) = (r.aside(|| operation.operand(r, 0)), operation.operand(r, 1));
    let is_a = |value, def| r.inherited_arguments(value, def).is_some();
    let says_all = match (known, tested) {
        (Value::Object(known, _), _) if is_a(tested, known) => true,
        (Value::Parameter(_), Value::Object(def, _)) => is_a(known, def),
        (Value::Object(..) | Value::Both(_), Value::Object(def, _)) => is_a(known, def),
        (Value::Object(..) | Value::Both(_) | Value::Parameter(_), _) => false,
        _ => true,
    };
    if says_all { tested } else { Value::Both(r.slice(&[tested, operation.operand(r, 0)])) }
}

fn without<'a>(r: &Resolver<'a>, known: Value<'a>, tested: Value<'a>) -> Value<'a> {
    let is_ruled_out = |choice: &Value<'a>| {
        *choice == tested
            || matches!(tested, Value::Object(def, _) if r.inherited_arguments(*choice, def).is_some())
    };
    match r.either(known.choices().iter().copied().filter(|choice| !is_ruled_out(choice))) {
        Value::Nothing => Value::Unknown,
        left => left,
    }
}

crate::resolve::memos! {
    Users,
}
