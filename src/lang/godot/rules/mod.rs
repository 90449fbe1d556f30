//! GDScript's answers to the resolver.

pub mod members;
pub mod modules;
mod naming;
pub mod nodes;
pub mod standard;
pub mod unseen;

use super::Operator;
use crate::facts::{ExprId, Facts, Flags, FrameKind, Space, SymbolKind};
use crate::lang::Prelude;
use crate::lang::common::projects;
use crate::resolve::*;

pub struct Godot;

/// Typed collections are foreign values with arguments, so they need no stubs.
static PRELUDE: Prelude = Prelude::new("prelude.gd", "");

impl Rules for Godot {
    fn traits(&self) -> &'static Traits {
        &Traits {
            family: "godot",
            is_dynamic: true,
            types: TypeTraits { string_type: "String", ..TypeTraits::PLAIN },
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

    /// In the space of types, what loading the file gives. A loaded scene is the file itself.
    fn module_member<'a>(
        &self,
        r: &Resolver<'a>,
        module: Module<'a>,
        query: Query<'a>,
    ) -> Lookup<'a> {
        let Module::Frame(Place { file, .. }) = module else { return Lookup::Unknown };
        match (query.space, query.name) {
            (Space::Type, _) if paths::has_extension(file.path, &["tres"]) => {
                Lookup::Other(nodes::at(r, file, nodes::ROOT))
            }
            (Space::Type, _) => r
                .symbols(members::of_script(file).map(Hit::from))
                .or_else(|| Lookup::Other(projects::as_value(file))),
            (_, "instantiate" | "instance") => members::giving(r, nodes::at(r, file, nodes::ROOT)),
            _ => Lookup::Other(Value::Unknown),
        }
    }

    fn element<'a>(&self, r: &Resolver<'a>, sequence: Value<'a>, _: &'a Source<'a>) -> Value<'a> {
        r.map_choices(sequence, |sequence| match sequence {
            Value::Foreign(Foreign { name: "Array" | "Dictionary", arguments, .. }) => {
                nth(arguments, 0)
            }
            _ => Value::Unknown,
        })
    }

    fn operate<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Value<'a> {
        let (file, first) = (operation.file, operation.operand(r, 0));
        match (Operator::from(operation.operator), first) {
            (Operator::Element, _) => self.element(r, first, file),
            (Operator::Index, Value::Foreign(Foreign { name: "Dictionary", arguments, .. })) => {
                nth(arguments, 1)
            }
            (Operator::Index, _) => self.element(r, first, file),
            (Operator::Arithmetic, Value::Foreign(Foreign { name, .. }))
                if standard::is_value_type(name) =>
            {
                first
            }
            (Operator::Instantiate, _) => nodes::instantiate(r, first),
            (Operator::SceneNode, Value::Text(path)) => nodes::at(r, file, path),
            (Operator::Node, Value::Text(path)) => {
                nodes::from_object(r, operation.operand(r, 1), path, file)
            }
            // A script on the value says more than the engine's class that it is declared as.
            (Operator::Declared, Value::Foreign(Foreign { name, .. }))
                if !standard::is_value_type(name) || *name == "PackedScene" =>
            {
                match r.aside(|| operation.operand(r, 1)) {
                    held @ (Value::Object(..)
                    | Value::Module(_)
                    | Value::Foreign(Foreign { arguments: [Value::Nothing], .. })) => {
                        r.infer();
                        held
                    }
                    _ => first,
                }
            }
            (Operator::Declared, _) => first,
            _ => Value::Unknown,
        }
    }
}

impl NameRules for Godot {
    /// The compiler rejects a bare name that no class around it has, so one that no script has is the engine's.
    fn name<'a>(&self, r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
        let classes = place
            .chain()
            .filter(|place| place.kind() == FrameKind::Members)
            .filter_map(Place::owner);
        let is_shared = |hit: &Hit<'a>| {
            hit.def.is(Flags::STATIC)
                || hit.def.kind() == SymbolKind::Constant
                || hit.def.kind().is_type()
        };
        let in_classes = classes.enumerate().map(|(depth, class)| {
            match members::declared(r, r.this(class), query) {
                // An inner class has no object of the class around it.
                Lookup::Symbols(hits) if depth > 0 && !hits.iter().all(is_shared) => {
                    Lookup::Missing
                }
                found => found,
            }
        });
        match Lookup::best(in_classes) {
            found @ Lookup::Symbols(_) => found,
            unfound => modules::global(r, query).or_else(|| {
                if query.name.starts_with(char::is_uppercase) { Lookup::Missing } else { unfound }
            }),
        }
    }

    fn member<'a>(&self, r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Lookup<'a> {
        members::member(r, receiver, query)
    }

    fn unfound_member<'a>(
        &self,
        r: &Resolver<'a>,
        _: ExprId,
        query: Query<'a>,
    ) -> Option<Lookup<'a>> {
        if query.space != Space::Call {
            return None;
        }
        let mut namesakes = r.defs_named(query.name, query.from).peekable();
        let is_engines = standard::is_common_member(query.name)
            || namesakes.peek().is_some() && !namesakes.any(|def| def.kind().is_callable());
        is_engines.then_some(Lookup::Other(Value::Unknown))
    }

    fn accepts(&self, space: Space, def: Def<'_>) -> bool {
        space != Space::Call || def.kind().is_callable()
    }

    fn short_name<'a>(&self, def: Def<'a>) -> Option<&'a str> {
        match def.kind() {
            SymbolKind::Constructor => Some("new"),
            SymbolKind::Class if def.parent().is_none() => Some(paths::file_name(def.file.path)),
            _ => None,
        }
    }

    fn variants<'a>(&self, r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
        if def.is(Flags::PARTIAL) {
            members::of_script(def.file)
                .into_iter()
                .chain(def.file.defs_named(members::NAMELESS))
                .collect()
        } else {
            r.namesakes_in_scope(def)
        }
    }

    fn look_up<'a>(&self, r: &Resolver<'a>, operation: Operation<'a>) -> Option<Lookup<'a>> {
        let meanings = operation.operands.iter().map(|&operand| r.lookup(operation.file, operand));
        (operation.operator == Operator::Signal).then(|| Lookup::best(meanings))
    }
}

impl TypeRules for Godot {}

impl CallRules for Godot {
    fn call<'a>(&self, r: &Resolver<'a>, callee: Value<'a>, _: Arguments<'a>) -> Option<Value<'a>> {
        match callee {
            Value::Callable(&[Hit { def, receiver: Some(&Value::Type(&object)), .. }], _)
                if def.kind() == SymbolKind::Constructor =>
            {
                Some(object)
            }
            Value::Foreign(foreign) if standard::is_value_type(foreign.name) => {
                Some(r.instance(callee))
            }
            _ => None,
        }
    }
}

impl HierarchyRules for Godot {
    fn can_override(&self, def: Def<'_>) -> bool {
        def.kind().is_callable()
    }
}

impl PackageRules for Godot {}

crate::resolve::memos! {
    Attachments,
    Node,
}
