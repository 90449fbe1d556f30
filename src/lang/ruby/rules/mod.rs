//! Ruby's answers to the resolver.

pub mod guesses;
pub mod hierarchy;
pub mod members;
pub mod models;
pub mod names;
mod naming;
pub mod standard;
pub mod unseen;

use super::Operator;
use super::extract::calls;
use crate::facts::{Expr, ExprId, Facts, Flags, Space, SymbolKind};
use crate::lang::Prelude;
use crate::lang::common::projects;
use crate::resolve::*;

pub struct Ruby;

static PRELUDE: Prelude = Prelude::new("prelude.rb", include_str!("prelude.rb"));

impl Rules for Ruby {
    fn traits(&self) -> &'static Traits {
        &Traits {
            family: "ruby",
            is_dynamic: true,
            types: TypeTraits { string_type: "String", has_static_side: true, ..TypeTraits::PLAIN },
            calls: CallTraits { returns_last_value: true, ..CallTraits::PLAIN },
            unseen: &unseen::UNSEEN,
            naming: &naming::NAMING,
            ..Traits::PLAIN
        }
    }

    fn prelude(&self) -> &'static Facts {
        PRELUDE.facts()
    }

    /// The load path is taken to be the `lib`, `test` and `spec` folders above the file.
    fn module<'a>(&self, r: &Resolver<'a>, from: &'a Source<'a>, specifier: &'a str) -> Value<'a> {
        let name = format!("{}.rb", specifier.trim_end_matches(".rb"));
        let in_directory = |directory: &str| r.source_at(&paths::follow(directory, &name)?);
        let file = if specifier.starts_with("./") {
            in_directory(from.directory())
        } else {
            let roots = paths::ancestors(from.directory());
            roots
                .flat_map(|root| ["lib", "test", "spec"].map(|name| paths::join(root, name)))
                .find_map(|root| in_directory(&root))
        };
        file.map_or_else(|| r.foreign(specifier), projects::as_value)
    }

    /// A file is no namespace.
    fn module_member<'a>(&self, _: &Resolver<'a>, _: Module<'a>, _: Query<'a>) -> Lookup<'a> {
        Lookup::Unknown
    }

    fn element<'a>(&self, r: &Resolver<'a>, sequence: Value<'a>, _: &'a Source<'a>) -> Value<'a> {
        standard::element(r, sequence)
    }

    fn operate<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
        if operation.operator == Operator::Yielded {
            return yielded(r, operation);
        }
        let (file, first) = (operation.file, operation.operand(r, 0));
        let array = |item| r.builtin(file, "Array", &[item]);
        match Operator::from(operation.operator) {
            Operator::Called => first,
            Operator::Array => array(first),
            Operator::Element => standard::element(r, first),
            Operator::Records => models::records(r, first, file),
            Operator::Mapped if first.builtin_name() == Some("Array") => {
                array(operation.operand(r, 1))
            }
            Operator::Mapped => first,
            Operator::Combined if first.builtin_name().is_some() => first,
            Operator::Index => {
                r.map_choices(first, |container| match container.builtin_arguments("Array") {
                    Some(items)
                        if operation.operands.len() == 2
                            && operation.operand(r, 1).builtin_name() != Some("Range") =>
                    {
                        nth(items, 0)
                    }
                    _ => r.call_member(container, "[]", operation.arguments(1)),
                })
            }
            _ => Value::Unknown,
        }
    }
}

impl NameRules for Ruby {
    fn name<'a>(&self, r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
        if !query.name.starts_with('$') {
            return names::lexical(r, place, query);
        }
        if matches!(query.name, "$stdout" | "$stderr" | "$stdin" | "$VERBOSE" | "$DEBUG") {
            return Lookup::Other(Value::Unknown);
        }
        let global = names::choose(r, r.defs_named(query.name, query.from).collect(), query.from);
        global.flatten().map_or(Lookup::Unknown, |def| r.symbols([def.into()]))
    }

    fn member<'a>(&self, r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
        match receiver {
            Value::Both(_) => members::member(r, receiver, query),
            _ if query.space != Space::Call && calls::is_constant(query.name) => {
                names::qualified(r, receiver, query)
            }
            _ => members::member(r, receiver, query),
        }
    }

    fn unfound_member<'a>(
        &self,
        r: &Resolver<'a>,
        receiver: ExprId,
        query: Query<'a>,
    ) -> Option<Lookup<'a>> {
        guesses::member(r, receiver, query).or_else(|| {
            r.aside(|| guesses::is_unrelated(r, receiver, query))
                .then_some(Lookup::Other(Value::Unknown))
        })
    }

    /// Of the two references that `a.b = c` makes, one keeps accessors and the other keeps methods.
    fn refine<'a>(&self, r: &Resolver<'a>, found: Lookup<'a>, site: Site<'a>) -> Lookup<'a> {
        let Expr::Member { space, name, .. } = site.file.facts.expr(site.named) else {
            return found;
        };
        match found {
            _ if !site.file.facts.name(name).ends_with('=') => found,
            Lookup::Several(results) => {
                r.several(results.iter().map(|&result| self.refine(r, result, site)))
            }
            Lookup::Symbols(&[hit]) if members::is_accessor(hit.def) == (space == Space::Call) => {
                Lookup::Other(Value::Nothing)
            }
            _ => found,
        }
    }

    fn short_name<'a>(&self, def: Def<'a>) -> Option<&'a str> {
        (def.kind() == SymbolKind::Constructor).then_some("new")
    }

    fn variants<'a>(&self, r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
        if def.is(Flags::PARTIAL) {
            return names::declarations(r, def);
        }
        // A method that is written out replaces the attribute of its name.
        let mut variants = r.namesakes_in_scope(def);
        variants.retain(|other| other.kind() == def.kind());
        variants
    }
}

impl TypeRules for Ruby {
    fn symbol_value<'a>(&self, r: &Resolver<'a>, hit: Hit<'a>) -> Option<Value<'a>> {
        match hit.def.kind() {
            SymbolKind::Property => Some(Value::Callable(r.slice(&[hit]), &[])),
            _ => names::is_module_or_class(hit.def).then(|| r.type_of(names::object(r, hit.def))),
        }
    }

    fn bounds<'a>(&self, r: &Resolver<'a>, module: Def<'a>) -> Vec<Value<'a>> {
        vec![names::object(r, module)]
    }
}

impl CallRules for Ruby {
    fn call<'a>(&self, _: &Resolver<'a>, callee: Value<'a>, _: Arguments<'a>) -> Option<Value<'a>> {
        match callee {
            Value::Callable(&[Hit { def, receiver: Some(&Value::Type(&object)), .. }], _)
                if def.kind() == SymbolKind::Constructor || def.name() == "new" =>
            {
                Some(object)
            }
            _ => None,
        }
    }
}

impl HierarchyRules for Ruby {
    fn overridden<'a>(&self, r: &Resolver<'a>, member: Def<'a>) -> Option<Vec<Def<'a>>> {
        Some(members::overridden(r, member))
    }

    fn overriding<'a>(&self, r: &Resolver<'a>, member: Def<'a>) -> Option<Vec<Def<'a>>> {
        Some(members::overriding(r, member))
    }
}

impl PackageRules for Ruby {}

/// A tuple of what the method that is the operand gives to its block.
fn yielded<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
    let (file, Some(&callee)) = (operation.file, operation.operands.first()) else {
        return Value::Unknown;
    };
    let Expr::Member { name, of, .. } = file.facts.expr(callee) else { return Value::Unknown };
    r.infer();
    match r.lookup(file, callee).hits() {
        [hit] => {
            let block = hit
                .def
                .parameters()
                .last()
                .filter(|last| hit.def.file.facts.name(last.name) == members::BLOCK);
            block.map_or(Value::Unknown, |block| r.parameter_type(*hit, block))
        }
        _ if matches!(file.facts.name(name), "create_table" | "change_table") => {
            Value::Tuple(r.slice(&[r.builtin(file, super::frameworks::DECLARATIONS, &[])]))
        }
        _ => {
            Value::Tuple(r.slice(&[standard::yielded(r, r.value(file, of), file.facts.name(name))]))
        }
    }
}

crate::resolve::memos! {
    Ancestors,
    ClassAncestors,
    ClassHosts,
    Constants,
    Declarations,
    Helpers,
    Hosts,
    LoadedFiles,
    Namesakes,
    Object,
    Parts,
    Path,
    Superclasses,
    TopLevelMethods,
}
