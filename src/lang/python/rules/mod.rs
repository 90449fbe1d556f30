//! Python's rules of lookup, and its protocols.

mod absence;
pub mod dependencies;
pub mod guesses;
pub mod models;
pub mod modules;
mod naming;
pub mod standard;
pub mod unseen;
pub mod untyped;

use super::Operator;
use crate::facts::{Calculation, Expr, ExprId, Facts, Flags, FrameKind, Space, SymbolKind};
use crate::lang::Prelude;
use crate::resolve::*;

pub struct Python;

static PRELUDE: Prelude = Prelude::new("prelude.pyi", include_str!("prelude.pyi"));

impl Rules for Python {
    fn traits(&self) -> &'static Traits {
        &Traits {
            family: "python",
            is_dynamic: true,
            names: NameTraits {
                stand_ins: &["cls"],
                importable_globals: &[
                    "ConnectionError",
                    "FileNotFoundError",
                    "ModuleNotFoundError",
                    "ExceptionGroup",
                    "TimeoutError",
                    "ascii",
                    "bytes",
                    "callable",
                    "chr",
                    "dict",
                    "filter",
                    "hex",
                    "input",
                    "int",
                    "list",
                    "map",
                    "max",
                    "min",
                    "next",
                    "object",
                    "oct",
                    "open",
                    "pow",
                    "range",
                    "round",
                    "str",
                    "super",
                    "zip",
                ],
                ..NameTraits::PLAIN
            },
            types: TypeTraits {
                string_type: "str",
                root_type: "object",
                protocol_base: "Protocol",
                ..TypeTraits::PLAIN
            },
            calls: CallTraits { call_member: "__call__", ..CallTraits::PLAIN },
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
        let call = |receiver, name| r.call_member(receiver, name, Arguments::none(from));
        r.map_choices(sequence, |sequence| match sequence {
            Value::Tuple(items) => r.either(items.iter().copied()),
            // Iterating over an enumeration gives its members.
            Value::Type(member) => *member,
            _ => {
                let iterator = call(sequence, "__iter__")
                    .known()
                    .unwrap_or_else(|| call(sequence, "__aiter__"));
                call(iterator, "__next__")
                    .known()
                    .unwrap_or_else(|| awaited(r, call(iterator, "__anext__")))
            }
        })
    }

    fn operate<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
        let file = operation.file;
        if operation.operator == Operator::TypeVariable {
            let variable = operation
                .operands
                .first()
                .and_then(|&variable| r.lookup(file, variable).hits().first());
            return variable.map_or(Value::Unknown, |hit| r.type_of(Value::Parameter(hit.def)));
        }
        let (first, rest) = (operation.operand(r, 0), operation.arguments(1));
        match Operator::from(operation.operator) {
            Operator::Parameter => untyped::parameter(r, operation),
            Operator::ModelField => r.value_of(models::named_field(r, operation)),
            Operator::IfAction => super::frameworks::rest::if_action(r, operation),
            Operator::LookupName => super::frameworks::rest::lookup_name(r, operation),
            Operator::MadeBase => made_base(r, operation),
            Operator::Element => self.element(r, first, file),
            Operator::Await => awaited(r, first),
            Operator::With => {
                r.map_choices(first, |manager| r.call_member(manager, "__enter__", rest))
            }
            Operator::AsyncWith => r.map_choices(first, |manager| {
                awaited(r, r.call_member(manager, "__aenter__", rest))
            }),
            Operator::Slice => r.map_choices(first, |sequence| {
                if sequence.builtin_name().is_some() || matches!(sequence, Value::Both(_)) {
                    sequence
                } else {
                    Value::Unknown
                }
            }),
            Operator::Index => r.map_choices(first, |container| match container {
                Value::Type(&Value::Object(def, _)) if r.type_parameters(def).next().is_some() => r
                    .with_arguments(
                        container,
                        r.collect(
                            (0..rest.exprs.len()).map(|index| r.instance(rest.value(r, index))),
                        ),
                    ),
                Value::Type(member) => *member,
                _ => r.call_member(container, "__getitem__", rest),
            }),
            Operator::Calculation(Calculation::BitOr)
                if first.choices().iter().all(|choice| matches!(choice, Value::Type(_))) =>
            {
                r.either([first, operation.operand(r, 1)])
            }
            Operator::Calculation(calculation) => {
                r.map_choices(first, |left| match left.builtin_name() {
                    Some("str" | "bytes" | "list" | "set" | "dict") => left,
                    _ => operator_method(calculation)
                        .map_or(Value::Unknown, |method| r.call_member(left, method, rest)),
                })
            }
            _ => Value::Unknown,
        }
    }
}

impl NameRules for Python {
    fn absence(&self) -> &'static Absence {
        &absence::ABSENCE
    }

    fn wildcard<'a>(&self, r: &Resolver<'a>, value: Value<'a>, query: Query<'a>) -> Lookup<'a> {
        match value {
            Value::Module(Module::Frame(place)) if modules::exports(place.file, query.name) => {
                r.bound_in(place, query)
            }
            Value::Unknown | Value::Unfollowed if r.unfollowed_member(query) == Lookup::Unknown => {
                Lookup::Unknown
            }
            _ => Lookup::Missing,
        }
    }

    fn name<'a>(&self, r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
        if query.space == Space::Provided {
            return fixture(r, place, query);
        }
        let in_frame = |place: Place<'a>| match place.kind() {
            // What methods assign to `self` is no name of the class body.
            FrameKind::Members => r.symbols(
                r.named_in(place, query)
                    .hits()
                    .iter()
                    .copied()
                    .filter(|hit| !hit.def.is(Flags::ASSIGNED)),
            ),
            _ => r.bound_in(place, query),
        };
        Lookup::first(place.chain().map(in_frame)).or_else(|| r.in_prelude(query))
    }

    fn member<'a>(&self, r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
        if guesses::is_proxy(receiver) {
            return Lookup::Unknown;
        }
        let object = as_object(r, receiver, query.from);
        let found = match r.inherited_member(object, query) {
            Lookup::Other(_) if standard::lacks(r, object, query.name) => Lookup::Missing,
            Lookup::Other(_) if guesses::is_installed_proxy(r, object, query) => Lookup::Unknown,
            found => found,
        };
        match found {
            Lookup::Symbols(hits)
                if hits
                    .iter()
                    .all(|hit| hit.def.is(Flags::ASSIGNED) && hit.def.is(Flags::INFERRED)) =>
            {
                declared_above(r, receiver, query).unwrap_or(Lookup::Symbols(hits))
            }
            // Stubs of a model's base declare its manager without the model.
            Lookup::Symbols([hit, ..])
                if hit.def.file.is_installed() && hit.def.kind().is_data() =>
            {
                let implicit = models::implicit_member(r, receiver, query);
                implicit.filter(|_| !query.name.ends_with("_set")).map_or(found, Lookup::Other)
            }
            absent @ (Lookup::Missing | Lookup::Unknown) => {
                models::implicit_member(r, receiver, query)
                    .map(Lookup::Other)
                    .or_else(|| untyped::in_heirs(r, receiver, query))
                    .unwrap_or(absent)
            }
            found => found,
        }
    }

    fn unfound_member<'a>(
        &self,
        r: &Resolver<'a>,
        receiver: ExprId,
        query: Query<'a>,
    ) -> Option<Lookup<'a>> {
        guesses::member(r, receiver, query)
    }

    fn look_up<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Option<Lookup<'a>> {
        (operation.operator == Operator::ModelField).then(|| models::named_field(r, operation))
    }

    fn variants<'a>(&self, r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
        let mut variants = r.namesakes_in_scope(def);
        if let Some(other) = def.file.id.and_then(|_| modules::counterpart(r, def.file)) {
            let name = def.file.facts.qualified_name(def.id);
            variants.extend(
                other
                    .defs_named(def.name())
                    .filter(|twin| other.facts.qualified_name(twin.id) == name),
            );
            variants.sort_by_key(|variant| (variant.file.path, variant.id));
        }
        variants
    }
}

impl TypeRules for Python {
    fn symbol_value<'a>(&self, r: &Resolver<'a>, hit: Hit<'a>) -> Option<Value<'a>> {
        let class = hit
            .def
            .parent()
            .filter(|_| hit.def.kind() == SymbolKind::Field && !hit.def.is(Flags::ASSIGNED))?;
        let is_enum = r
            .ancestors_of(Value::Object(class, &[]))
            .iter()
            .any(|base| base.builtin_name() == Some("Enum"));
        if is_enum && hit.def.is(Flags::INFERRED) {
            return Some(Value::Object(class, &[]));
        }
        let held = r.held_by(hit);
        if let Some(value) = models::field(r, hit, held) {
            return Some(value);
        }
        // A descriptor in a class body stands for what its `__get__` returns.
        let is_instance = hit.receiver.is_some_and(|receiver| !matches!(receiver, Value::Type(_)));
        let getter = if is_instance && matches!(held, Value::Object(..)) {
            r.member(held, Query { name: "__get__", space: Space::Call, from: hit.def.file })
        } else {
            Lookup::Missing
        };
        let for_instances = getter
            .hits()
            .iter()
            .rfind(|getter| getter.def.is(Flags::BODILESS))
            .or(getter.hits().first());
        Some(for_instances.map_or(held, |&getter| r.held_by(getter)))
    }

    fn type_parameters<'a>(&self, r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
        let mut parameters: Vec<_> = def.type_parameters().collect();
        if parameters.is_empty() && def.kind() == SymbolKind::Class {
            let is_generic = |base: &&_| matches!(def.file.facts.expr(**base), Expr::Instance(class) if matches!(def.file.facts.expr(class), Expr::Apply { .. }));
            let mut bases: Vec<_> = def
                .file
                .facts
                .list(def.symbol().bases)
                .iter()
                .filter(is_generic)
                .map(|&base| r.value(def.file, base))
                .collect();
            bases.sort_by_key(|base| !matches!(base.builtin_name(), Some("Generic" | "Protocol")));
            bases.iter().for_each(|&base| collect_variables(base, &mut parameters));
        }
        parameters
    }

    fn upcast<'a>(
        &self,
        r: &Resolver<'a>,
        value: Value<'a>,
        ancestor: Def<'a>,
    ) -> Option<&'a [Value<'a>]> {
        let by_protocol = || {
            ancestor
                .is_builtin("Iterable")
                .then(|| r.slice(&[self.element(r, value, ancestor.file)]))
        };
        r.inherited_arguments(as_object(r, value, ancestor.file), ancestor).or_else(by_protocol)
    }
}

impl CallRules for Python {
    fn building(&self, _: &crate::facts::Symbol, header: &str, field: &str) -> Option<char> {
        let is_record = header.contains("dataclass") || header.contains("(NamedTuple)");
        let is_marker = field.contains("ClassVar") || field.contains("KW_ONLY");
        (is_record && !is_marker && !header.contains("init=False")).then_some('(')
    }

    fn refuses<'a>(&self, _: &Resolver<'a>, callee: Hit<'a>, _: Arguments<'a>) -> Option<bool> {
        // A method without `self` has no place for the object that it is called on.
        let is_on_object = callee.receiver.is_some_and(|it| !matches!(it, Value::Type(_)));
        let is_method = callee.def.kind() == SymbolKind::Method && !callee.def.is(Flags::STATIC);
        (is_on_object && is_method && callee.def.parameters().is_empty()).then_some(true)
    }

    fn call<'a>(
        &self,
        r: &Resolver<'a>,
        callee: Value<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        // By convention a capitalised name is a class, whose instances are as foreign as it is.
        let is_class = matches!(callee, Value::Foreign(foreign) if !foreign.is_instance && foreign.name.starts_with(char::is_uppercase));
        is_class.then(|| r.instance(callee)).or_else(|| models::call(r, callee, arguments.file))
    }

    fn conversion<'a>(
        &self,
        _: &Resolver<'a>,
        argument: Value<'a>,
        parameter: Value<'a>,
    ) -> Option<Fit> {
        match (argument, parameter) {
            (Value::Nothing, Value::Object(def, _)) if !def.is_builtin("object") => {
                Some(Fit::Maybe)
            }
            _ => None,
        }
    }
}

impl HierarchyRules for Python {}

impl PackageRules for Python {
    fn test_command(
        &self,
        tests: &[crate::resolve::TestFile<'_>],
        _: &[&str],
    ) -> Option<Vec<String>> {
        let mut words = vec!["pytest".to_owned()];
        for &crate::resolve::TestFile { path, names, .. } in tests {
            words.extend(names.is_empty().then(|| path.to_owned()));
            words.extend(names.iter().map(|name| format!("{path}::{}", name.replace('.', "::"))));
        }
        Some(words)
    }

    fn package<'a>(&self, r: &Resolver<'a>, from: &'a Source<'a>, name: &'a str) -> Value<'a> {
        modules::installed(r, from, name).unwrap_or(Value::Unknown)
    }

    fn passes_on(&self, file: &Source<'_>, import: &crate::facts::Import) -> bool {
        let is_package = paths::file_name(file.path).starts_with("__init__.");
        let name = file.facts.name(import.name);
        (is_package || file.facts.setting(modules::EXPORTED).is_some())
            && (name.is_empty() || modules::exports(file, name))
    }

    fn is_inert_base(&self, base: Def<'_>) -> bool {
        matches!(base.name(), "object" | "Generic" | "Protocol" | "ABC")
    }

    /// A stub leaves out the code that would show it.
    fn may_seek(&self, file: &Source<'_>, name: &str) -> bool {
        paths::has_extension(file.path, &["pyi"]) || seeks(file, name)
    }

    fn is_in_library<'a>(&self, r: &Resolver<'a>, file: &'a Source<'a>) -> bool {
        let projects =
            r.posted(crate::facts::Posting::Key, modules::PROJECT, file).map(Source::directory);
        let is_application = |root: &str| {
            ["manage.py", "main.py", "app.py", "wsgi.py", "app/main.py", "src/manage.py"]
                .iter()
                .any(|name| r.source_at(&paths::join(root, name)).is_some())
        };
        projects
            .filter(|root| paths::below(file.path, root).is_some())
            .max()
            .is_some_and(|root| !is_application(root))
    }

    fn possible_modules<'a>(
        &self,
        r: &Resolver<'a>,
        _: &'a Source<'a>,
        specifier: &'a str,
    ) -> Vec<Value<'a>> {
        modules::possible(r, specifier)
    }
}

/// A base that a call makes, as `with_metaclass(Meta, Base)` does, has the members of the classes that
/// went into it. The operands are the call's result, its receiver and its arguments.
fn made_base<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
    let is_class = |object: &Value<'a>| {
        let is_metaclass = |base: &Value<'a>| {
            matches!(base, Value::Foreign(Foreign { name: "type" | "ABCMeta", .. }))
        };
        matches!(object, Value::Object(..)) && !r.ancestors_of(*object).iter().any(is_metaclass)
    };
    let class = |index| match operation.operand(r, index) {
        Value::Type(object) => Some(*object).filter(is_class),
        _ => None,
    };
    class(0).unwrap_or_else(|| {
        r.infer();
        Value::Both(r.slice(&Vec::from_iter(
            (1..operation.operands.len()).filter_map(class).chain([Value::Unknown]),
        )))
    })
}

fn operator_method(calculation: Calculation) -> Option<&'static str> {
    Some(match calculation {
        Calculation::Add => "__add__",
        Calculation::Subtract => "__sub__",
        Calculation::Multiply => "__mul__",
        Calculation::Divide => "__truediv__",
        Calculation::MatrixProduct => "__matmul__",
        Calculation::Remainder => "__mod__",
        Calculation::BitAnd => "__and__",
        Calculation::BitOr => "__or__",
        Calculation::BitXor => "__xor__",
        Calculation::ShiftLeft => "__lshift__",
        Calculation::ShiftRight => "__rshift__",
        _ => return None,
    })
}

fn as_object<'a>(r: &Resolver<'a>, value: Value<'a>, from: &'a Source<'a>) -> Value<'a> {
    match value {
        Value::Tuple(items) => r.builtin(from, "tuple", &[r.either(items.iter().copied())]),
        _ => value,
    }
}

/// An assignment to `self.x` does not redeclare an `x` that a base gave a type.
fn declared_above<'a>(
    r: &Resolver<'a>,
    receiver: Value<'a>,
    query: Query<'a>,
) -> Option<Lookup<'a>> {
    let mut found = r
        .ancestors_of(r.instance_or_same(receiver))
        .into_iter()
        .map(|ancestor| r.own_member(ancestor, receiver, query));
    found.find(|found| {
        found
            .hits()
            .iter()
            .any(|hit| !hit.def.is(Flags::INFERRED) || hit.def.kind() == SymbolKind::Property)
    })
}

fn awaited<'a>(r: &Resolver<'a>, value: Value<'a>) -> Value<'a> {
    r.map_choices(value, |value| {
        let mut ancestors = r.ancestors_of(value).into_iter();
        ancestors
            .find_map(|ancestor| ancestor.builtin_arguments("Awaitable"))
            .map_or(Value::Unknown, |arguments| nth(arguments, 0))
    })
}

fn collect_variables<'a>(value: Value<'a>, found: &mut Vec<Def<'a>>) {
    match value {
        Value::Parameter(def) if !found.contains(&def) => found.push(def),
        Value::Object(_, parts)
        | Value::Tuple(parts)
        | Value::Either(parts)
        | Value::Foreign(&Foreign { arguments: parts, .. }) => {
            parts.iter().for_each(|&part| collect_variables(part, found));
        }
        _ => {}
    }
}

/// The pytest fixture that fills a parameter: the class's, the module's, or the nearest `conftest.py`'s.
fn fixture<'a>(r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
    let query = Query { space: Space::Value, ..query };
    let in_frame =
        |place: Place<'a>| match place.owner().filter(|_| place.kind() == FrameKind::Members) {
            Some(class) => r.member(r.this(class), query),
            None => r.bound_in(place, query),
        };
    let conftests = paths::ancestors(place.file.directory())
        .filter_map(|directory| r.source_at(&paths::join(directory, "conftest.py")));
    let places =
        place.chain().chain(conftests.filter(|conftest| *conftest != place.file).map(Source::top));
    let provider = places
        .map(in_frame)
        .find(|found| found.hits().iter().any(|hit| hit.def.is(Flags::PROVIDER)));
    provider.unwrap_or(Lookup::Unknown)
}

crate::resolve::memos! {
    Arguments,
    Heirs,
    Module,
    Namesakes,
    Roots,
}
