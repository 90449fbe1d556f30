//! The rules of lookup of JavaScript and TypeScript.

mod absence;
mod installed;
pub mod modules;
mod naming;
pub mod operations;
pub mod platforms;
pub mod specifiers;
pub mod unseen;

use super::components::angular;
use super::extract::manifests;
use super::frameworks::{next, props, stores};
use super::{CALL_SIGNATURE, CONSTRUCT_SIGNATURE, INDEX_SIGNATURE, Operator, WHOLE_EXPORT};
use crate::facts::{Facts, Flags, FrameKind, Space, SymbolKind};
use crate::lang::Prelude;
use crate::resolve::*;

pub struct JavaScript;

static PRELUDE: Prelude = Prelude::new(
    "prelude.d.ts",
    concat!(include_str!("prelude.d.ts"), include_str!("../frameworks/stubs.d.ts")),
);

impl Rules for JavaScript {
    fn traits(&self) -> &'static Traits {
        &Traits {
            family: "javascript",
            is_dynamic: true,
            names: NameTraits {
                stand_ins: &["super"],
                importable_globals: &[
                    "AbortController",
                    "AbortSignal",
                    "Blob",
                    "Buffer",
                    "Event",
                    "EventTarget",
                    "File",
                    "FormData",
                    "Headers",
                    "JSX",
                    "Map",
                    "Promise",
                    "React",
                    "ReadableStream",
                    "Request",
                    "Response",
                    "Set",
                    "Symbol",
                    "TextDecoder",
                    "TextEncoder",
                    "URL",
                    "URLSearchParams",
                    "WebSocket",
                    "afterAll",
                    "afterEach",
                    "beforeAll",
                    "beforeEach",
                    "clearInterval",
                    "clearTimeout",
                    "console",
                    "crypto",
                    "describe",
                    "expect",
                    "fetch",
                    "it",
                    "jest",
                    "performance",
                    "process",
                    "setImmediate",
                    "setInterval",
                    "setTimeout",
                    "structuredClone",
                    "test",
                    "vi",
                ],
                nameless_exports: &["default", WHOLE_EXPORT],
                ..NameTraits::PLAIN
            },
            types: TypeTraits { string_type: "String", has_static_side: true, ..TypeTraits::PLAIN },
            calls: CallTraits {
                call_member: CALL_SIGNATURE,
                ignores_arity: true,
                checked_in: &["ts", "tsx", "mts", "cts"],
                ..CallTraits::PLAIN
            },
            unseen: &unseen::UNSEEN,
            naming: &naming::NAMING,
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
        modules::member(r, module, query)
    }

    fn element<'a>(
        &self,
        r: &Resolver<'a>,
        sequence: Value<'a>,
        from: &'a Source<'a>,
    ) -> Value<'a> {
        r.map_choices(sequence, |sequence| {
            let sequence = as_object(r, sequence, from);
            let listed = |value: Value<'a>| {
                r.ancestors_of(value)
                    .into_iter()
                    .find_map(|base| base.builtin_arguments("Iterable"))
                    .map(|arguments| nth(arguments, 0))
            };
            let through_iterator =
                || listed(r.call_member(sequence, "[Symbol.iterator]", Arguments::none(from)));
            listed(sequence)
                .or_else(through_iterator)
                .or_else(|| indexed(r, sequence, from))
                .unwrap_or(Value::Unknown)
        })
    }

    fn operate<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
        match Operator::from(operation.operator) {
            Operator::NextPath => next::path(r, operation.file),
            Operator::NextPagePath => next::page_path(r, operation.file),
            Operator::TemplateOwner => angular::owner(r, operation.file),
            Operator::Emitted => operations::emitted(r, operation.operand(r, 0)),
            _ => operations::operate(r, operation),
        }
    }
}

impl NameRules for JavaScript {
    fn absence(&self) -> &'static Absence {
        &absence::ABSENCE
    }

    fn accepts(&self, space: Space, def: Def<'_>) -> bool {
        match (space, def.kind()) {
            (Space::Any, _)
            | (
                _,
                SymbolKind::Class | SymbolKind::Enum | SymbolKind::Module | SymbolKind::Variant,
            ) => true,
            // JSDoc names a constructor function as a type.
            (Space::Type, SymbolKind::Function)
                if def.members().is_some() && !modules::is_typed(def.file) =>
            {
                true
            }
            (space, kind) => kind.is_type() == (space == Space::Type),
        }
    }

    fn name<'a>(&self, r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
        let in_frame = |place: Place<'a>| match place.kind() {
            FrameKind::Module => modules::in_namespace(r, place, query),
            _ => r.named_in(place, query),
        };
        Lookup::first(place.chain().map(in_frame))
            .or_else(|| r.in_prelude(query))
            .or_else(|| modules::global(r, query))
    }

    fn member<'a>(&self, r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
        match receiver {
            Value::Type(instance) if query.name == "prototype" => Lookup::Other(*instance),
            Value::Type(&Value::Object(def, _)) => modules::in_merged_namespace(r, def, query)
                .or_else(|| r.inherited_member(receiver, query)),
            Value::Callable([first, ..], _) => {
                let object = Value::Object(first.def, &[]);
                let own = match query.name {
                    "prototype" => Lookup::Other(object),
                    _ => r.own_member(object, r.type_of(object), query),
                };
                own.or_else(|| modules::in_merged_namespace(r, first.def, query))
                    .or_else(|| function_member(r, receiver, query))
            }
            Value::Function(..) => function_member(r, receiver, query),
            _ => object_member(r, as_object(r, receiver, query.from), query),
        }
    }

    fn variants<'a>(&self, r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
        if !def.is(Flags::PARTIAL) {
            return r.namesakes_in_scope(def);
        }
        let query = Query { name: def.name(), space: Space::Type, from: def.file };
        let mut parts: Vec<_> =
            r.defined_in(def.place(), query).filter(|part| part.kind().is_nominal()).collect();
        parts.sort_by_key(|part| part.kind() != SymbolKind::Class);
        parts
    }

    fn look_up<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Option<Lookup<'a>> {
        match Operator::from(operation.operator) {
            Operator::NextRun | Operator::NextPageRun => Some(next::run(r, operation)),
            Operator::Prop | Operator::Binding => Some(props::look_up(r, operation)),
            _ => None,
        }
    }
}

impl TypeRules for JavaScript {
    fn symbol_value<'a>(&self, r: &Resolver<'a>, hit: Hit<'a>) -> Option<Value<'a>> {
        let is_variable = matches!(hit.def.kind(), SymbolKind::Constant | SymbolKind::Variable);
        // Assignments beside a variable gave it members of its own.
        (is_variable && hit.def.members().is_some())
            .then(|| Value::Both(r.slice(&[Value::Object(hit.def, &[]), r.held_by(hit)])))
    }

    fn apply<'a>(
        &self,
        r: &Resolver<'a>,
        generic: Def<'a>,
        arguments: &'a [Value<'a>],
    ) -> Option<Value<'a>> {
        let (argument, file) = (nth(arguments, 0), generic.file);
        let computed = match generic.is_stub().then(|| generic.name())? {
            "Awaited" => operations::awaited(r, argument),
            "ReturnType" => operations::result(r, argument, file),
            "Parameters" => r
                .signature(argument, file)
                .map_or(Value::Unknown, |(parameters, _)| Value::Tuple(parameters)),
            "InstanceType" => r.construct(argument, Arguments::none(file)),
            _ => return None,
        };
        Some(r.type_of(computed))
    }

    fn type_parameters<'a>(&self, _: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
        let is_anonymous = def.name().is_empty() && def.kind().is_nominal();
        let owners =
            std::iter::successors(Some(def), |owner| owner.parent().filter(|_| is_anonymous));
        owners.flat_map(Def::type_parameters).collect()
    }

    fn upcast<'a>(
        &self,
        r: &Resolver<'a>,
        value: Value<'a>,
        ancestor: Def<'a>,
    ) -> Option<&'a [Value<'a>]> {
        let from = ancestor.file;
        r.inherited_arguments(as_object(r, value, from), ancestor).or_else(|| {
            match ancestor.name() {
                _ if !ancestor.is_stub() => None,
                "Iterable" => Some(r.slice(&[self.element(r, value, from)])),
                "Record" => Some(r.slice(&[Value::Unknown, indexed(r, value, from)?])),
                _ => None,
            }
        })
    }
}

impl CallRules for JavaScript {
    fn building(&self, declared: &crate::facts::Symbol, _: &str, _: &str) -> Option<char> {
        (declared.kind == crate::facts::SymbolKind::Interface).then_some('=')
    }

    fn refuses<'a>(&self, _: &Resolver<'a>, callee: Hit<'a>, _: Arguments<'a>) -> Option<bool> {
        callee.def.is(super::TYPED_APART).then_some(false)
    }

    fn call<'a>(
        &self,
        r: &Resolver<'a>,
        callee: Value<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        if let Value::Callable([Hit { def, .. }, ..], []) = callee
            && def.is_builtin("all")
        {
            return Some(operations::all_awaited(r, arguments.value(r, 0), arguments.file));
        }
        let Value::Function(parameters, result) = callee else {
            return stores::call(r, callee, arguments);
        };
        // A generic function type owns its type parameters through a hidden symbol.
        let is_own = |def: Def<'a>| {
            def.parent().is_some_and(|owner| owner.is(Flags::HIDDEN) && owner.name().is_empty())
        };
        if !operations::mentions(*result, &is_own) {
            return None;
        }
        let mut bindings = Vec::new();
        for (index, &parameter) in parameters.iter().enumerate().take(arguments.exprs.len()) {
            r.unify(parameter, arguments.value(r, index), &mut bindings, arguments.file);
        }
        bindings.retain(|&(def, _)| is_own(def));
        Some(r.substitute(*result, &bindings))
    }

    fn construct<'a>(
        &self,
        r: &Resolver<'a>,
        callee: Value<'a>,
        arguments: Arguments<'a>,
    ) -> Value<'a> {
        match callee {
            Value::Callable([first, ..], _) if first.def.members().is_some() => {
                Value::Object(first.def, &[])
            }
            Value::Function(_, result) => *result,
            Value::Callable(..) => Value::Unknown,
            Value::Both(parts) => parts
                .iter()
                .find_map(|&part| r.construct(part, arguments).known())
                .unwrap_or(Value::Unknown),
            Value::Parameter(_)
                if r.bounds(callee).iter().all(|bound| !matches!(bound, Value::Parameter(_))) =>
            {
                r.either(r.bounds(callee).iter().map(|&bound| r.construct(bound, arguments)))
            }
            _ => r.call_member(callee, CONSTRUCT_SIGNATURE, arguments),
        }
    }

    fn conversion<'a>(
        &self,
        _: &Resolver<'a>,
        argument: Value<'a>,
        parameter: Value<'a>,
    ) -> Option<Fit> {
        let is_primitive = |value: Value<'a>| {
            matches!(value, Value::Text(_))
                || matches!(value.builtin_name(), Some("String" | "Number" | "Boolean"))
        };
        // Types are structural, so only primitives can be told from each other and from the rest.
        match (argument, parameter) {
            (_, Value::Text("true" | "false")) => Some(Fit::Maybe),
            (Value::Object(..) | Value::Tuple(_), Value::Object(..) | Value::Tuple(_))
                if !is_primitive(argument) && !is_primitive(parameter) =>
            {
                Some(Fit::Maybe)
            }
            _ => None,
        }
    }
}

impl HierarchyRules for JavaScript {}

impl PackageRules for JavaScript {
    fn test_command(
        &self,
        tests: &[crate::resolve::TestFile<'_>],
        declared: &[&str],
    ) -> Option<Vec<String>> {
        let runner: &[&str] = match ["vitest", "jest"].map(|it| declared.contains(&it)) {
            [true, _] => &["npx", "vitest", "run"],
            [_, true] => &["npx", "jest", "--runTestsByPath"],
            _ => return None,
        };

        // These belong to a runner of their own, and fail under any other.
        let is_of_browser = |facts: &crate::facts::Facts| {
            let mut sites = facts.references().filter(|it| facts.name(it.name) == "cy");
            let is_global = |site: crate::facts::Reference| {
                matches!(facts.expr(site.expr), crate::facts::Expr::Name { .. })
                    && facts.imports_named(site.name).next().is_none()
                    && facts.symbols_named(site.name).next().is_none()
            };
            facts.find_name("@playwright/test").is_some() || sites.any(is_global)
        };
        let files: Vec<_> =
            tests.iter().filter(|it| !is_of_browser(it.facts)).map(|it| it.path).collect();
        (!files.is_empty())
            .then(|| runner.iter().chain(&files).map(|&word| word.to_owned()).collect())
    }

    fn package<'a>(&self, r: &Resolver<'a>, from: &'a Source<'a>, name: &'a str) -> Value<'a> {
        let Some(module) = installed::module(r, from, name) else { return Value::Unknown };
        // `export = React` stands for the module.
        let whole =
            r.value_of(r.member(module, Query { name: WHOLE_EXPORT, space: Space::Any, from }));
        if matches!(whole, Value::Module(_)) { whole } else { module }
    }

    fn passes_on(&self, _: &Source<'_>, import: &crate::facts::Import) -> bool {
        import.frame == super::EXPORTS
    }

    fn is_in_library<'a>(&self, r: &Resolver<'a>, file: &'a Source<'a>) -> bool {
        r.nearest_file(file.directory(), "package.json").is_some_and(|package| {
            let has_entry = package
                .facts
                .settings()
                .any(|(key, _)| key == manifests::ENTRY || key.starts_with(manifests::EXPORT));
            has_entry
                && package.facts.setting(manifests::PRIVATE).is_none()
                && !r.has_program(package.directory(), file)
        })
    }

    /// Any object may be handed out, so only what a module exports can be out of reach.
    fn is_offered<'a>(&self, r: &Resolver<'a>, def: Def<'a>) -> bool {
        def.parent().is_some() || modules::is_offered(r, def)
    }

    fn possible_modules<'a>(
        &self,
        r: &Resolver<'a>,
        from: &'a Source<'a>,
        specifier: &'a str,
    ) -> Vec<Value<'a>> {
        modules::possible(r, from, specifier)
    }
}

fn as_object<'a>(r: &Resolver<'a>, value: Value<'a>, from: &'a Source<'a>) -> Value<'a> {
    match value {
        Value::Tuple(items) => r.builtin(from, "Array", &[r.either(items.iter().copied())]),
        Value::Named(..) => r.builtin(from, "Boolean", &[]),
        _ => r.widened(value, from),
    }
}

/// What an index signature says that every member of `object` holds.
pub fn indexed<'a>(r: &Resolver<'a>, object: Value<'a>, from: &'a Source<'a>) -> Option<Value<'a>> {
    let signature = r.inherited_member(
        as_object(r, object, from),
        Query { name: INDEX_SIGNATURE, space: Space::Value, from },
    );
    signature.hits().first().map(|&hit| r.held_by(hit))
}

fn object_member<'a>(r: &Resolver<'a>, object: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    match r.inherited_member(object, query) {
        Lookup::Symbols(hits) if hits[0].def.is(Flags::ASSIGNED) => {
            let mut declarations = r
                .ancestors_of(object)
                .into_iter()
                .map(|ancestor| r.own_member(ancestor, object, query));
            let mut nearest = hits;
            // `this.name = …` redeclares a base's field only in a constructor, and never a method or an accessor.
            while let Some(Lookup::Symbols(above)) =
                declarations.find(|found| !found.hits().is_empty())
            {
                let assigned = nearest[0].def;
                if assigned.is(Flags::ASSIGNED)
                    && !(above[0].def.is(Flags::ASSIGNED) && is_in_constructor(assigned))
                {
                    nearest = above;
                }
            }
            Lookup::Symbols(nearest)
        }
        found @ (Lookup::Symbols(_) | Lookup::Several(_)) => found,
        found => {
            let parts = if let Value::Both(parts) = object { parts } else { &[] };
            // `inherited_member` sees only objects, not the modules, classes and functions among the parts.
            let others = parts.iter().filter(|part| {
                matches!(part, Value::Module(_) | Value::Type(_) | Value::Callable(..))
            });
            match Lookup::best(others.map(|&part| r.member(part, query))) {
                better @ Lookup::Symbols(_) => better,
                _ => match (found, object.builtin_arguments("Record")) {
                    // A plain literal may be given any member later, a function of the repository too.
                    (_, Some([Value::Unknown, Value::Unknown]))
                        if query.name != INDEX_SIGNATURE =>
                    {
                        Lookup::Unknown
                    }
                    (_, Some(arguments)) => Lookup::Other(nth(arguments, 1)),
                    (Lookup::Missing, _) => {
                        indexed(r, object, query.from).map_or(found, Lookup::Other)
                    }
                    _ => found,
                },
            }
        }
    }
}

fn function_member<'a>(r: &Resolver<'a>, function: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    let returning = |result| Lookup::Other(Value::Function(&[], r.alloc(result)));
    match query.name {
        "bind" => returning(function),
        "call" | "apply" => returning(operations::result(r, function, query.from)),
        "name" | "length" | "toString" => Lookup::Other(r.foreign(query.name)),
        _ => Lookup::Unknown,
    }
}

fn is_in_constructor(field: Def<'_>) -> bool {
    let holds_it = |def: Def<'_>| {
        (def.symbol().start_line..=def.symbol().end_line).contains(&field.symbol().name_line)
    };
    field.parent().is_some_and(|class| {
        class.member_defs().any(|def| def.kind() == SymbolKind::Constructor && holds_it(def))
    })
}

crate::resolve::memos! {
    Export,
    Global,
    GlobalFiles,
    Tag,
    TypedModule,
    UntypedModule,
}
