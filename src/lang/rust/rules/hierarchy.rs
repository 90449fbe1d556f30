//! Which traits a type has: through its `impl` blocks, its bounds and blanket implementations.

use super::{Memo, standard};
use crate::facts::{Expr, Posting, SymbolKind};
use crate::resolve::{Def, Key, Resolver, Source, Value};

/// Supertraits may name each other, and blanket implementations may need each other, without end.
const MAX_TRAITS: usize = 64;
const MAX_PROOF_DEPTH: u32 = 4;

pub type Bindings<'a> = Vec<(Def<'a>, Value<'a>)>;

/// The key of files with an alias of a type spelled `name`.
pub fn alias_key(name: &str) -> String {
    format!("alias:{name}")
}

/// The key of files with a trait that has a member of this name.
pub fn declares_key(name: &str) -> String {
    format!("trait member:{name}")
}

/// The key of files that implement a trait spelled `name` for a bare type parameter.
pub fn blanket_key(name: &str) -> String {
    format!("blanket:{name}")
}

/// The name of a trait or a type, ours or foreign.
pub fn name_of(value: Value<'_>) -> &str {
    match value {
        Value::Object(def, _) => def.name(),
        Value::Foreign(foreign) => foreign.name,
        _ => "",
    }
}

pub fn arguments_of<'a>(value: Value<'a>) -> &'a [Value<'a>] {
    match value {
        Value::Object(_, arguments) => arguments,
        Value::Foreign(foreign) => foreign.arguments,
        _ => &[],
    }
}

/// The repository's type or trait of which this is an object.
pub fn our_type(value: Value<'_>) -> Option<Def<'_>> {
    match value {
        Value::Object(def, _) if def.is_ours() => Some(def),
        _ => None,
    }
}

/// Whether two traits are the same, whatever their arguments.
pub fn is_same_trait<'a>(one: Value<'a>, other: Value<'a>) -> bool {
    name_of(one) == name_of(other) && our_type(one) == our_type(other)
}

/// Whether two types agree as far as both are known. Twins of one file count as one type.
pub fn may_be_same<'a>(one: Value<'a>, other: Value<'a>) -> bool {
    let all = |ones: &[Value<'a>], others: &[Value<'a>]| {
        ones.iter().zip(others).all(|(&one, &other)| may_be_same(one, other))
    };
    match (one, other) {
        (Value::Either(choices), other) | (other, Value::Either(choices)) => {
            choices.iter().any(|&one| may_be_same(one, other))
        }
        (Value::Object(one, ones), Value::Object(other, others)) => {
            one.place() == other.place() && one.name() == other.name() && all(ones, others)
        }
        (Value::Tuple(ones), Value::Tuple(others)) => {
            ones.len() == others.len() && all(ones, others)
        }
        (Value::Tuple(_), Value::Foreign(named)) | (Value::Foreign(named), Value::Tuple(_)) => {
            !named.is_instance
        }
        _ => crate::resolve::may_be_same(one, other),
    }
}

/// The trait that an `impl` block implements.
pub fn trait_of<'a>(r: &Resolver<'a>, block: Def<'a>) -> Option<Value<'a>> {
    let &written = block
        .file
        .facts
        .list(block.symbol().bases)
        .first()
        .filter(|_| block.kind() == SymbolKind::Extension)?;
    r.aside(|| r.value(block.file, written)).choices().first().copied()
}

/// The `impl` blocks that name the type of `object`, whatever their type arguments.
pub fn blocks_of<'a>(r: &Resolver<'a>, object: Value<'a>, from: &'a Source<'a>) -> Vec<Def<'a>> {
    match object {
        Value::Object(def, _) => {
            r.memo_defs(Key::symbol(Memo::Impls, def), || blocks_of_type(r, def)).collect()
        }
        Value::Foreign(foreign) if !foreign.name.is_empty() => {
            r.extensions_named(foreign.name, from).collect()
        }
        Value::Tuple(_) => r.extensions_named("tuple", from).collect(),
        _ => Vec::new(),
    }
}

fn blocks_of_type<'a>(r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
    let mut blocks: Vec<_> =
        r.parts(def).filter(|part| part.kind() == SymbolKind::Extension).collect();
    for file in r.posted(Posting::Key, &alias_key(def.name()), def.file) {
        let aliases = file.facts.symbols().filter(|(_, symbol)| {
            symbol.kind == SymbolKind::TypeAlias
                && file.facts.last_name(symbol.value) == Some(def.name())
        });
        for block in
            aliases.flat_map(|(_, alias)| r.extensions_named(file.facts.name(alias.name), file))
        {
            let is_for_it =
                || matches!(r.aside(|| r.this(block)), Value::Object(target, _) if target == def);
            if !blocks.contains(&block) && is_for_it() {
                blocks.push(block);
            }
        }
    }
    blocks
}

/// The blocks that implement a trait for any type within their bounds.
pub fn blankets_of<'a>(r: &Resolver<'a>, declared: Def<'a>) -> impl Iterator<Item = Def<'a>> {
    r.memo_defs(Key::symbol(Memo::Blankets, declared), move || {
        let files =
            r.posted(Posting::Key, &blanket_key(declared.name()), declared.file).chain([r.prelude(declared.file)]);
        let blocks = files.flat_map(|file| {
            let is_blanket = move |block: &Def<'a>| {
                block.kind() == SymbolKind::Extension
                    && !block.is(crate::lang::rust::FOR_REFERENCE)
                    && block.type_parameters().any(|parameter| parameter.name() == block.name())
            };
            file.facts.symbols().map(|(id, _)| file.def(id)).filter(is_blanket)
        });
        blocks.filter(|&block| matches!(trait_of(r, block), Some(Value::Object(def, _)) if def == declared)).collect()
    })
}

/// The members of this name that traits declare.
pub fn trait_members<'a>(
    r: &Resolver<'a>,
    name: &'a str,
    from: &'a Source<'a>,
) -> impl Iterator<Item = Def<'a>> {
    r.memo_defs(Key::text(Memo::TraitMembers, name, r.sight_of(from)), move || {
        let files = r.posted(Posting::Key, &declares_key(name), from).chain([r.prelude(from)]);
        let is_of_trait =
            |def: &Def<'a>| def.parent().is_some_and(|parent| parent.kind() == SymbolKind::Trait);
        files
            .flat_map(|file| file.defs_named(name))
            .filter(|def| def.symbol().is_listed())
            .filter(is_of_trait)
            .collect()
    })
}

/// The traits that a value has without an `impl` block: its bounds, those that it derives, or the
/// trait that it is an object of, each with its supertraits.
pub fn given_traits<'a>(r: &Resolver<'a>, value: Value<'a>) -> Vec<Value<'a>> {
    let mut pending = match value {
        Value::Object(def, _) if def.kind() == SymbolKind::Trait => vec![value],
        Value::Object(def, _) => r.aside(|| r.declared_bases(def)),
        Value::Projection(owner, declared) => {
            let of_owner: Vec<_> =
                declared.parent().map(|holder| (holder, *owner)).into_iter().collect();
            let own = r.bounds(value).iter().map(|&bound| r.substitute(bound, &of_owner));
            let added = r.bounds(*owner).iter().filter_map(|bound| match *bound {
                Value::Named(name, bounds) if name == declared.name() => Some(*bounds),
                _ => None,
            });
            own.chain(added).collect()
        }
        _ => r.bounds(value).to_vec(),
    };
    pending.reverse();
    let mut traits = Vec::new();
    for _ in 0..MAX_TRAITS {
        let Some(bound) = pending.pop() else { break };
        match bound {
            Value::Both(parts) | Value::Either(parts) => pending.extend(parts.iter().rev()),
            Value::Named(..) => {}
            _ if traits.contains(&bound) => {}
            Value::Object(def, arguments) if def.kind() == SymbolKind::Trait => {
                traits.push(bound);
                let mut bindings = r.bind(def, arguments);
                bindings.push((def, value));
                pending.extend(
                    r.declared_bases(def)
                        .into_iter()
                        .rev()
                        .map(|base| r.substitute(base, &bindings)),
                );
            }
            _ => traits.push(bound),
        }
    }
    traits
}

/// The arguments of a block's parameters, if it is for the type of `object`.
pub fn bind<'a>(r: &Resolver<'a>, block: Def<'a>, object: Value<'a>) -> Option<Bindings<'a>> {
    let targets = r.aside(|| r.this(block));
    // A twin of the type has the same parameters under another identity.
    let object_as = |target| match (target, object) {
        (Value::Object(twin, _), Value::Object(_, arguments)) => Value::Object(twin, arguments),
        _ => object,
    };
    let &target = targets.choices().iter().find(|&&target| may_be_same(target, object))?;
    let mut bindings = Vec::new();
    r.unify(target, object_as(target), &mut bindings, block.file);
    Some(bindings)
}

/// Whether the bounds of a block's parameters hold. `None` if that cannot be told.
pub fn bounds_hold<'a>(r: &Resolver<'a>, block: Def<'a>, bindings: &Bindings<'a>) -> Option<bool> {
    r.aside(|| bounds_hold_within(r, block, bindings, MAX_PROOF_DEPTH))
}

fn bounds_hold_within<'a>(
    r: &Resolver<'a>,
    block: Def<'a>,
    bindings: &Bindings<'a>,
    depth: u32,
) -> Option<bool> {
    let mut all = Some(true);
    for &(parameter, argument) in
        bindings.iter().filter(|(parameter, _)| parameter.parent() == Some(block))
    {
        let written = block.file.facts.list(parameter.symbol().bases).iter();
        for &bound in
            written.filter(|&&bound| !matches!(block.file.facts.expr(bound), Expr::Inferred(_)))
        {
            match implements(r, argument, r.value(block.file, bound), block.file, depth) {
                Some(false) => return Some(false),
                holds => all = all.and(holds),
            }
        }
    }
    all
}

fn implements<'a>(
    r: &Resolver<'a>,
    value: Value<'a>,
    bound: Value<'a>,
    from: &'a Source<'a>,
    depth: u32,
) -> Option<bool> {
    if matches!(bound, Value::Named(..)) || standard::is_marker(name_of(bound)) {
        return Some(true);
    }
    let is_known = match value {
        Value::Either(twins) => {
            return twins.iter().map(|&twin| implements(r, twin, bound, from, depth)).max()?;
        }
        Value::Unknown | Value::Nothing => false,
        Value::Parameter(def) => !def.is_stub(),
        _ => true,
    };
    if !is_known || depth == 0 {
        return None;
    }
    if let Value::Function(..) = bound {
        return if our_type(value).is_some() {
            Some(false)
        } else {
            r.signature(value, from).map(|_| true)
        };
    }
    if given_traits(r, value).into_iter().any(|given| is_same_trait(given, bound)) {
        return Some(true);
    }
    let is_for_bound =
        |block: &Def<'a>| trait_of(r, *block).is_some_and(|found| is_same_trait(found, bound));
    let mut blocks: Vec<_> = blocks_of(r, value, from).into_iter().filter(is_for_bound).collect();
    // All that implements a trait of ours is in sight, and so is what our types do with a stubbed one.
    let mut holds = None;
    if let Value::Object(declared, _) = bound {
        blocks.extend(blankets_of(r, declared));
        let is_foreign =
            matches!(value, Value::Foreign(_) | Value::Tuple(_)) || value.builtin_name().is_some();
        holds = (declared.is_known_in_full() || !is_foreign).then_some(false);
    }
    for block in blocks {
        match bind(r, block, value)
            .map_or(Some(false), |bindings| bounds_hold_within(r, block, &bindings, depth - 1))
        {
            Some(true) => return Some(true),
            Some(false) => {}
            None => holds = None,
        }
    }
    holds
}

/// The arguments with which a value implements a generic trait.
pub fn trait_arguments<'a>(
    r: &Resolver<'a>,
    value: Value<'a>,
    declared: Def<'a>,
) -> Option<&'a [Value<'a>]> {
    let is_it = |found: &Value<'a>| matches!(*found, Value::Object(def, _) if def == declared);
    let implemented = || {
        let mut blocks = blocks_of(r, value, declared.file)
            .into_iter()
            .filter_map(|block| Some((block, trait_of(r, block).filter(is_it)?)));
        let (block, found) = blocks.next().filter(|_| blocks.next().is_none())?;
        Some(r.substitute(found, &bind(r, block, value)?))
    };
    given_traits(r, value).into_iter().find(is_it).or_else(implemented).map(arguments_of)
}
