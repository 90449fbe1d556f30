//! What can be told of code that has no annotations, from the code around it.
//!
//! Everything here is an inference, and is tried only where the language's own rules give nothing.

use super::Memo;
use crate::facts::{Expr, ExprId, Flags, FrameKind, Role, SymbolKind, Visibility};
use crate::resolve::*;

/// A mixin that more classes use is judged by the first of them.
const MAX_HEIRS: usize = 48;

/// A mixin's member that may be more symbols than this is undecided.
const MAX_MEANINGS: usize = 4;

/// A private function that is called more often is judged by its first calls.
const MAX_CALLS: usize = 4;

/// What a parameter with no annotation holds. The operands are its name and its function.
pub fn parameter<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
    let function = operation
        .operands
        .get(1)
        .and_then(|&symbol| r.lookup(operation.file, symbol).hits().first());
    let (Value::Text(name), Some(function)) = (operation.operand(r, 0), function) else {
        return Value::Unknown;
    };
    annotated_above(r, function.def, name).unwrap_or_else(|| passed_to(r, function.def, name))
}

/// The annotation that the overridden method gives to the same parameter.
fn annotated_above<'a>(r: &Resolver<'a>, method: Def<'a>, name: &str) -> Option<Value<'a>> {
    let class = method.parent().filter(|_| method.kind() == SymbolKind::Method)?;
    let query = Query { name: method.name(), space: crate::facts::Space::Value, from: method.file };
    let inherited = r.ancestors_of(Value::Super(class)).into_iter();
    let mut overridden = inherited.flat_map(|base| r.own_member(base, r.this(class), query).hits());
    overridden.find_map(|&hit| {
        let parameter =
            hit.def.parameters().iter().find(|each| hit.def.file.facts.name(each.name) == name)?;
        r.parameter_type(hit, parameter).known()
    })
}

/// What the calls of a function pass for a parameter, if only its own file is meant to call it.
fn passed_to<'a>(r: &Resolver<'a>, function: Def<'a>, name: &str) -> Value<'a> {
    let (file, symbol) = (function.file, function.symbol());
    if symbol.visibility != Visibility::Private && function.place().kind() != FrameKind::Block {
        return Value::Unknown;
    }
    let calls = r.memo_values(Key::symbol(Memo::Arguments, function), || {
        let sites = file
            .facts
            .references()
            .filter(|site| site.name == symbol.name && site.role == Role::Call);
        let outside = sites.filter(|site| site.within != function.id);
        outside.filter_map(|site| arguments_of(r, function, site.expr)).take(MAX_CALLS).collect()
    });
    let index =
        function.parameters().iter().position(|parameter| file.facts.name(parameter.name) == name);
    r.either(calls.iter().map(|call| match (call, index) {
        (Value::Tuple(passed), Some(index)) => nth(passed, index),
        _ => Value::Unknown,
    }))
    .known()
    .filter(|&value| value != Value::Nothing)
    .unwrap_or(Value::Unknown)
}

/// A tuple of what a call gives to each parameter, if it is a call of `function`.
fn arguments_of<'a>(r: &Resolver<'a>, function: Def<'a>, call: ExprId) -> Option<Value<'a>> {
    let facts = function.file.facts;
    let Expr::Call { callee, arguments } = facts.expr(call) else { return None };
    let hit = r.lookup(function.file, callee).hits().iter().find(|hit| hit.def == function)?;
    let arguments = Arguments { file: function.file, exprs: facts.list(arguments) };
    let is_positional =
        |expr: &&ExprId| !matches!(facts.expr(**expr), Expr::Named { .. } | Expr::Spread(_));
    let positional = arguments.exprs.iter().take_while(is_positional).count();
    let bound = function.parameters().len() - hit.passed_parameters().len();
    let passed = function.parameters().iter().enumerate().map(|(index, parameter)| {
        match index
            .checked_sub(bound)
            .filter(|&index| index < positional && !parameter.flags.has(Flags::KEYWORD))
        {
            Some(index) => arguments.value(r, index),
            None => arguments.named(r, facts.name(parameter.name)).unwrap_or(Value::Unknown),
        }
    });
    Some(Value::Tuple(r.collect(passed)))
}

/// A member that a mixin expects of `self` or `super()`, as the classes that use the mixin have it.
pub fn in_heirs<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Option<Lookup<'a>> {
    let (Value::Parameter(mixin) | Value::Super(mixin)) = r.instance_or_same(receiver) else {
        return None;
    };
    if mixin.kind() != SymbolKind::Class || query.name.starts_with("__") {
        return None;
    }
    // No heir can have a name that nothing defines, and heirs are costly to find.
    r.defs_named(query.name, query.from).next()?;
    let mut meanings: Vec<Hit<'a>> = Vec::new();
    for heir in heirs(r, mixin) {
        let object = Value::Object(heir, &[]);
        let mut order = r.ancestors_of(object);
        if matches!(receiver, Value::Super(_)) {
            let position = order
                .iter()
                .position(|base| matches!(*base, Value::Object(def, _) if def == mixin));
            order.drain(..position.map_or(0, |own| own + 1));
        }
        // The most general declaration stands for its overrides.
        let general = order
            .into_iter()
            .rev()
            .find_map(|base| r.own_member(base, object, query).hits().first());
        meanings.extend(general.filter(|hit| meanings.iter().all(|seen| seen.def != hit.def)));
    }
    (1..=MAX_MEANINGS).contains(&meanings.len()).then(|| {
        r.infer();
        r.several(meanings.iter().map(|&hit| r.symbols([hit])))
    })
}

/// The subclasses of a class, nearest first.
fn heirs<'a>(r: &Resolver<'a>, class: Def<'a>) -> impl Iterator<Item = Def<'a>> {
    r.memo_defs(Key::symbol(Memo::Heirs, class), move || {
        let (mut found, mut next) = (vec![class], 0);
        while let Some(&base) = found.get(next).filter(|_| found.len() <= MAX_HEIRS) {
            next += 1;
            // A subclass in a test says nothing about the code under test.
            let admitted = |heir: &Def<'a>| is_test(class.file) || !is_test(heir.file);
            let new: Vec<_> = r
                .heirs(base)
                .into_iter()
                .filter(|heir| admitted(heir) && !found.contains(heir))
                .collect();
            found.extend(new);
        }
        found.into_iter().skip(1).take(MAX_HEIRS).collect()
    })
}

pub fn is_test(file: &Source<'_>) -> bool {
    is_test_path(file.path)
}

pub fn is_test_path(path: &str) -> bool {
    path.split('/').any(|part| {
        matches!(part, "tests" | "tests.py" | "conftest.py")
            || part.starts_with("test_")
            || paths::without_ending(part, "_test.py").is_some()
    })
}
