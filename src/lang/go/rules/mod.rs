//! Go's rules of lookup, and its operators.

mod absence;
pub mod interfaces;
pub mod members;
pub mod modules;
pub mod names;
mod naming;
pub mod unseen;

use super::{CHANNEL, MAP, Operator, SLICE};
use crate::facts::{Facts, SymbolKind};
use crate::lang::Prelude;
use crate::resolve::*;
use members::{is_defined_type, shape};

pub struct Go;

static PRELUDE: Prelude = Prelude::new("prelude.go", include_str!("prelude.go"));

impl Rules for Go {
    fn traits(&self) -> &'static Traits {
        &Traits {
            family: "go",
            types: TypeTraits { string_type: "string", has_extensions: true, ..TypeTraits::PLAIN },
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
        match module {
            Module::Path(path) => names::member(r, path, query),
            Module::Frame(place) => names::name(r, place, query),
        }
    }

    fn element<'a>(
        &self,
        r: &Resolver<'a>,
        sequence: Value<'a>,
        from: &'a Source<'a>,
    ) -> Value<'a> {
        ranged(r, sequence, from)[1]
    }

    fn operate<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
        let (first, file) = (operation.operand(r, 0), operation.file);
        match Operator::from(operation.operator) {
            Operator::Key => ranged(r, first, file)[0],
            Operator::Element => self.element(r, first, file),
            Operator::Index => index(r, first, operation),
            Operator::HolderOfKey => holder_of_key(r, first, operation),
            // Both operands have one type, unless one is a constant that has none.
            _ if first.builtin_name().is_some() => operation.operand(r, 1),
            _ => first.known().unwrap_or_else(|| {
                Some(operation.operand(r, 1))
                    .filter(|right| right.builtin_name().is_none())
                    .unwrap_or(first)
            }),
        }
    }
}

impl NameRules for Go {
    fn absence(&self) -> &'static Absence {
        &absence::ABSENCE
    }

    fn name<'a>(&self, r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
        names::name(r, place, query)
    }

    fn member<'a>(&self, r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
        members::select(r, receiver, query)
    }

    fn may_see<'a>(&self, _: &Resolver<'a>, def: Def<'a>, from: &'a Source<'a>) -> bool {
        crate::lang::go::is_exported(def.name()) || def.file.directory() == from.directory()
    }

    fn variants<'a>(&self, r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
        names::twins(r, def)
    }
}

impl TypeRules for Go {
    fn symbol_value<'a>(&self, r: &Resolver<'a>, hit: Hit<'a>) -> Option<Value<'a>> {
        self.apply(r, hit.def, &[])
    }

    fn apply<'a>(
        &self,
        r: &Resolver<'a>,
        generic: Def<'a>,
        arguments: &'a [Value<'a>],
    ) -> Option<Value<'a>> {
        is_defined_type(generic).then(|| r.type_of(Value::Object(generic, arguments)))
    }

    /// The type parameters of a receiver have the constraints that its type declares.
    fn bounds<'a>(&self, r: &Resolver<'a>, parameter: Def<'a>) -> Vec<Value<'a>> {
        match names::extension_of(parameter).map(|extension| r.this(extension)) {
            Some(Value::Object(def, arguments)) => {
                let bindings = r.bind(def, arguments);
                let declared = bindings
                    .iter()
                    .filter(|(_, argument)| *argument == Value::Parameter(parameter));
                let bounds = declared.flat_map(|&(declared, _)| r.declared_bases(declared));
                bounds.map(|bound| r.substitute(bound, &bindings)).collect()
            }
            _ => r.declared_bases(parameter),
        }
    }

    fn upcast<'a>(
        &self,
        r: &Resolver<'a>,
        value: Value<'a>,
        ancestor: Def<'a>,
    ) -> Option<&'a [Value<'a>]> {
        let by_name = [value, shape(r, value)]
            .into_iter()
            .find_map(|value| r.inherited_arguments(value, ancestor));
        by_name.or_else(|| interfaces::arguments(r, value, ancestor))
    }
}

impl CallRules for Go {
    fn call<'a>(
        &self,
        r: &Resolver<'a>,
        callee: Value<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        match callee {
            Value::Callable([hit], _)
                if hit.def.is_builtin("new") || hit.def.is_builtin("make") =>
            {
                let operand = arguments.value(r, 0);
                Some(r.instance(operand).known().unwrap_or(operand))
            }
            // Only a generic function can return a type that its package does not know. Those of the
            // standard library have stubs, which leaves the packages that are named after a host.
            Value::Foreign(foreign) => {
                let may_be_generic = !foreign.is_instance
                    && foreign.name.split_once('/').is_some_and(|(host, _)| host.contains('.'));
                (!may_be_generic && !callee.may_hold_our_types()).then(|| r.foreign(""))
            }
            _ => None,
        }
    }

    fn refuses<'a>(&self, r: &Resolver<'a>, callee: Hit<'a>, given: Arguments<'a>) -> Option<bool> {
        // A method expression such as `T.M(t)` takes the receiver as its first argument.
        let is_receiver = |first| matches!(first, Value::Object(def, _) if members::owner(r, callee.def) == Some(def));
        if given.exprs.len() == callee.passed_parameters().len() + 1
            && is_receiver(r.aside(|| given.value(r, 0)))
        {
            return Some(false);
        }

        // In `f(g())`, all that `g` returns is passed on.
        let &[only] = given.exprs else { return None };
        let is_call = matches!(given.file.facts.expr(only), crate::facts::Expr::Call { .. });
        (is_call && callee.passed_parameters().len() > 1).then_some(false)
    }

    fn call_signatures<'a>(
        &self,
        r: &Resolver<'a>,
        object: Value<'a>,
        _: &'a Source<'a>,
    ) -> Lookup<'a> {
        Lookup::Other(shape(r, object))
    }
}

impl HierarchyRules for Go {
    fn implicit_supertypes<'a>(&self, r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
        interfaces::satisfied(r, def)
    }

    fn implicit_subtypes<'a>(&self, r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
        interfaces::implementers(r, def)
    }

    fn overridden<'a>(&self, r: &Resolver<'a>, member: Def<'a>) -> Option<Vec<Def<'a>>> {
        Some(interfaces::implemented(r, member))
    }

    fn overriding<'a>(&self, r: &Resolver<'a>, member: Def<'a>) -> Option<Vec<Def<'a>>> {
        Some(interfaces::implementations(r, member))
    }
}

impl PackageRules for Go {
    fn test_command(
        &self,
        tests: &[crate::resolve::TestFile<'_>],
        _: &[&str],
    ) -> Option<Vec<String>> {
        let mut words = vec!["go".to_owned(), "test".to_owned()];

        let needed = tests.iter().filter_map(|it| it.facts.setting(super::extract::builds::TAGS));
        let tags: std::collections::BTreeSet<_> = needed.flat_map(str::split_whitespace).collect();
        if !tags.is_empty() {
            words.extend(["-tags".to_owned(), Vec::from_iter(tags).join(",")]);
        }

        // A suite's methods run under a function whose name we do not know.
        let is_plain =
            |names: &[String]| !names.is_empty() && names.iter().all(|it| !it.contains('.'));
        if tests.iter().all(|it| is_plain(it.names)) {
            let names: Vec<_> = tests.iter().flat_map(|it| it.names.iter().cloned()).collect();
            words.extend(["-run".to_owned(), format!("^({})$", names.join("|"))]);
        }
        for test in tests {
            let package = format!("./{}", paths::parent(test.path));
            words.extend(Some(package).filter(|it| !words.contains(it)));
        }
        Some(words)
    }

    fn package<'a>(&self, r: &Resolver<'a>, from: &'a Source<'a>, name: &'a str) -> Value<'a> {
        modules::installed(r, from, name)
            .map_or(Value::Unknown, |it| Value::Module(Module::Path(it)))
    }

    fn files_of_package<'a>(
        &self,
        r: &Resolver<'a>,
        from: &'a Source<'a>,
        path: &'a str,
    ) -> Vec<String> {
        let directory = match path.strip_prefix(modules::OUTSIDE) {
            Some(outside) => modules::installed(r, from, outside),
            None => Some(path).filter(|path| paths::is_absolute(path)),
        };
        directory.map(|it| names::installed_files(r, it)).unwrap_or_default()
    }

    fn methods_apart<'a>(&self, r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
        let files = names::installed_files(r, def.file.directory());
        let files = files.iter().filter_map(|path| r.source_holding(path, &[def.name()]));
        let defs = files.flat_map(|file| file.facts.symbols().map(|(id, _)| file.def(id)));
        defs.filter(|&method| members::owner(r, method) == Some(def)).collect()
    }

    fn is_in_library<'a>(&self, r: &Resolver<'a>, file: &'a Source<'a>) -> bool {
        let is_command = r
            .posted(crate::facts::Posting::Key, crate::facts::keys::PROGRAM, file)
            .any(|main| main.directory() == file.directory());
        !is_command && !file.path.split('/').any(|folder| folder == "internal")
    }
}

/// The two values that `range` gives.
fn ranged<'a>(r: &Resolver<'a>, sequence: Value<'a>, from: &'a Source<'a>) -> [Value<'a>; 2] {
    let number = || r.builtin(from, "int", &[]);
    match shape(r, sequence) {
        Value::Object(def, arguments) if def.is_stub() => match def.name() {
            SLICE => [number(), nth(arguments, 0)],
            MAP => [nth(arguments, 0), nth(arguments, 1)],
            CHANNEL => [nth(arguments, 0); 2],
            "string" => [number(); 2],
            _ => [sequence, Value::Unknown],
        },
        foreign @ Value::Foreign(_) => [r.value_of(r.foreign_member(foreign, "")); 2],
        iterator => {
            let yielded = r
                .signature(iterator, from)
                .and_then(|(parameters, _)| r.signature(nth(parameters, 0), from));
            [0, 1].map(|index| {
                yielded.map_or(Value::Unknown, |(parameters, _)| nth(parameters, index))
            })
        }
    }
}

fn index<'a>(r: &Resolver<'a>, operand: Value<'a>, operation: Operation<'a>) -> Value<'a> {
    let indexes = || (1..operation.operands.len()).map(|index| operation.operand(r, index));
    let is_generic = match operand {
        Value::Type(_) | Value::Callable(..) => true,
        Value::Foreign(foreign) => {
            !foreign.is_instance && indexes().any(|index| matches!(index, Value::Type(_)))
        }
        _ => false,
    };
    if is_generic {
        r.with_arguments(operand, r.collect(indexes().map(|index| r.instance(index))))
    } else {
        ranged(r, operand, operation.file)[1]
    }
}

/// Where the name before a colon in a literal of `object` is looked up. The second operand is that
/// name as a variable, and is unknown if it is a local.
fn holder_of_key<'a>(r: &Resolver<'a>, object: Value<'a>, operation: Operation<'a>) -> Value<'a> {
    let variable =
        || operation.operands.get(1).map_or(&[][..], |&name| r.lookup(operation.file, name).hits());
    let is_variable = || {
        variable()
            .iter()
            .any(|hit| matches!(hit.def.kind(), SymbolKind::Constant | SymbolKind::Variable))
    };
    match shape(r, object) {
        // An outside type may be a struct or a map.
        Value::Foreign(_) if is_variable() => Value::Unknown,
        inside if matches!(inside.builtin_name(), Some(MAP | SLICE)) => {
            if is_variable() {
                Value::Module(Module::Frame(operation.file.top()))
            } else {
                r.foreign("")
            }
        }
        inside => inside,
    }
}

crate::resolve::memos! {
    ByOwner, Declarations,
    Embedders,
    Methods,
    Name,
    Package,
}
