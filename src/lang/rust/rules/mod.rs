//! What the resolver asks of Rust.

mod absence;
pub mod cargo;
pub mod hierarchy;
pub mod members;
pub mod modules;
pub mod names;
mod naming;
pub mod operations;
pub mod overloads;
pub mod standard;
pub mod unseen;

use super::is_capitalised;
use crate::facts::{Facts, Space, SymbolKind};
use crate::lang::Prelude;
use crate::lang::rust::PROCEDURAL_MACRO;
use crate::resolve::*;

pub struct Rust;

static PRELUDE: Prelude = Prelude::new(
    "prelude.rs",
    concat!(
        include_str!("prelude/traits.rs"),
        include_str!("prelude/values.rs"),
        include_str!("prelude/collections.rs"),
        include_str!("prelude/pointers.rs")
    ),
);

impl Rules for Rust {
    fn traits(&self) -> &'static Traits {
        &Traits {
            family: "rust",
            types: TypeTraits {
                string_type: "str",
                has_extensions: true,
                extensions_name_their_trait: true,
                ..TypeTraits::PLAIN
            },
            calls: CallTraits { returns_last_value: true, ..CallTraits::PLAIN },
            unseen: &unseen::UNSEEN,
            naming: &naming::NAMING,
            ..Traits::PLAIN
        }
    }

    fn prelude(&self) -> &'static Facts {
        PRELUDE.facts()
    }

    fn module<'a>(&self, r: &Resolver<'a>, from: &'a Source<'a>, specifier: &'a str) -> Value<'a> {
        modules::find(r, from, specifier)
    }

    fn module_member<'a>(
        &self,
        r: &Resolver<'a>,
        module: Module<'a>,
        query: Query<'a>,
    ) -> Lookup<'a> {
        names::member(r, module, query)
    }

    fn operate<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
        operations::operate(r, operation)
    }

    fn element<'a>(
        &self,
        r: &Resolver<'a>,
        sequence: Value<'a>,
        from: &'a Source<'a>,
    ) -> Value<'a> {
        operations::element(r, sequence, from)
    }
}

impl NameRules for Rust {
    fn hides<'a>(&self, r: &Resolver<'a>, def: Def<'a>, from: &'a Source<'a>) -> bool {
        // A trait's methods and an enum's variants are as visible as their owner.
        let is_open = def.parent().is_some_and(|it| {
            matches!(it.kind(), SymbolKind::Trait | SymbolKind::Enum | SymbolKind::Variant)
                || it.kind() == SymbolKind::Extension
                    && !it.file.facts.list(it.symbol().bases).is_empty()
        });
        let is_placed =
            |file| modules::declared_at(r, file).is_some() || modules::root(r, def.file) == file;
        !is_open
            && def.kind() != SymbolKind::Macro
            && is_placed(from)
            && !modules::is_visible(r, def.symbol().visibility, def.place(), from.top())
    }

    fn may_see<'a>(&self, r: &Resolver<'a>, def: Def<'a>, from: &'a Source<'a>) -> bool {
        !self.hides(r, def, from) && cargo::may_depend_on(r, from, def.file)
    }

    fn absence(&self) -> &'static Absence {
        &absence::ABSENCE
    }

    fn accepts(&self, space: Space, def: Def<'_>) -> bool {
        match (space, def.kind()) {
            (Space::Any, _) => true,
            (Space::Macro, kind) => {
                kind == SymbolKind::Macro
                    || kind == SymbolKind::Function && def.is(PROCEDURAL_MACRO)
            }
            // A constant parameter is a value, and so is the name of a struct without braces.
            (_, SymbolKind::TypeParameter) => true,
            (Space::Type, SymbolKind::Variant) => {
                def.symbol().members.some().is_some() || def.parameters().is_empty()
            }
            (Space::Type, kind) => kind.is_type() || kind == SymbolKind::Module,
            (_, SymbolKind::Struct | SymbolKind::Variant) => def.symbol().members.some().is_none(),
            (_, kind) => !kind.is_type() && !matches!(kind, SymbolKind::Module | SymbolKind::Macro),
        }
    }

    fn name<'a>(&self, r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
        names::bare(r, place, query)
    }

    fn unbound<'a>(&self, r: &Resolver<'a>, query: Query<'a>) -> Value<'a> {
        let is_module = query.space == Space::Type && !is_capitalised(query.name);
        if is_module { modules::undeclared_crate(r, query.name) } else { r.foreign(query.name) }
    }

    fn member<'a>(&self, r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
        members::member(r, receiver, query)
    }

    fn refine<'a>(&self, r: &Resolver<'a>, found: Lookup<'a>, site: Site<'a>) -> Lookup<'a> {
        overloads::refine(r, found, site)
    }
}

impl TypeRules for Rust {
    fn symbol_value<'a>(&self, r: &Resolver<'a>, hit: Hit<'a>) -> Option<Value<'a>> {
        match hit.def.kind() {
            SymbolKind::Module if hit.def.members().is_none() => Some(r.held_by(hit)),
            SymbolKind::Variant if !hit.def.parameters().is_empty() => {
                Some(Value::Callable(r.slice(&[hit]), &[]))
            }
            SymbolKind::TypeAlias => members::fixed_type(r, hit),
            _ => None,
        }
    }

    fn upcast<'a>(
        &self,
        r: &Resolver<'a>,
        value: Value<'a>,
        ancestor: Def<'a>,
    ) -> Option<&'a [Value<'a>]> {
        operations::upcast(r, value, ancestor)
    }
}

impl CallRules for Rust {
    fn building(&self, declared: &crate::facts::Symbol, _: &str, field: &str) -> Option<char> {
        let has_fields = matches!(declared.kind, SymbolKind::Struct | SymbolKind::Variant);
        (has_fields && !field.contains("#[cfg(")).then_some('{')
    }

    fn call<'a>(
        &self,
        r: &Resolver<'a>,
        callee: Value<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        // A foreign constructor that is given one of our values may wrap it.
        let Value::Type(&Value::Foreign(made)) = callee else { return None };
        let given = (arguments.exprs.len() == 1 && made.arguments.is_empty())
            .then(|| r.aside(|| arguments.value(r, 0)));
        let wrapped = given.filter(|given| given.may_hold_our_types())?;
        Some(Value::Foreign(r.alloc(Foreign { arguments: r.slice(&[wrapped]), ..*made })))
    }

    fn constructors<'a>(&self, _: &Resolver<'a>, object: Value<'a>) -> Vec<Hit<'a>> {
        match object {
            Value::Object(def, _) => vec![def.into()],
            _ => Vec::new(),
        }
    }

    fn call_signatures<'a>(
        &self,
        r: &Resolver<'a>,
        object: Value<'a>,
        from: &'a Source<'a>,
    ) -> Lookup<'a> {
        let signature = members::derefs(r, object, from).find_map(|step| {
            let mut functions = [step].into_iter().chain(hierarchy::given_traits(r, step));
            functions.find(|found| matches!(found, Value::Function(..) | Value::Callable(..)))
        });
        signature.map_or(Lookup::Missing, Lookup::Other)
    }
}

impl HierarchyRules for Rust {}

impl PackageRules for Rust {
    fn test_command(
        &self,
        tests: &[crate::resolve::TestFile<'_>],
        _: &[&str],
    ) -> Option<Vec<String>> {
        let mut words = ["cargo", "test"].map(str::to_owned).to_vec();
        if tests.iter().all(|it| !it.names.is_empty()) {
            words.push("--".to_owned());
            words.extend(tests.iter().flat_map(|it| it.names).map(|it| it.replace('.', "::")));
        }
        Some(words)
    }

    fn package<'a>(&self, r: &Resolver<'a>, from: &'a Source<'a>, name: &'a str) -> Value<'a> {
        let indirect = || Some(modules::as_value(cargo::installed(r, from, name)?.top()));
        modules::external_crate(r, from, name).or_else(indirect).unwrap_or(Value::Unknown)
    }

    fn unit_of<'a>(&self, r: &Resolver<'a>, file: &Source<'a>) -> Option<&'a str> {
        r.nearest_file(file.directory(), "Cargo.toml").map(Source::directory)
    }

    fn files_of_unit(&self, r: &Resolver<'_>, unit: &str) -> Vec<String> {
        modules::installed_files(r, unit)
    }

    fn passes_on(&self, _: &Source<'_>, import: &crate::facts::Import) -> bool {
        import.visibility == crate::facts::Visibility::Public
    }

    fn is_in_library<'a>(&self, r: &Resolver<'a>, file: &'a Source<'a>) -> bool {
        let root = r.nearest_file(file.directory(), "Cargo.toml").map(Source::directory);
        root.is_some_and(|root| r.source_at(&paths::join(root, "src/lib.rs")).is_some())
    }
}

crate::resolve::memos! {
    Blankets,
    Crate,
    Declaration,
    Impls,
    Member,
    Name,
    Parent,
    Root,
    TraitInScope,
    TraitMembers,
}
