//! The package clause, imports, functions, constants and variables.

use super::*;
use crate::facts::{Flags, FrameId, Parameter, Posting, SymbolId, SymbolKind, Visibility};
use crate::lang::common::extractor::Extractor;
use crate::lang::go::rules::{modules, names};

/// Methods that the standard library calls through interfaces of its own.
const CALLED_BY_LIBRARY: &str = "As Close Error Format GoString Is Len Less LogValue MarshalBinary MarshalJSON \
    MarshalText MarshalXML Read RoundTrip Scan ServeHTTP String Swap UnmarshalBinary UnmarshalJSON UnmarshalText \
    UnmarshalXML Unwrap Value Write";

pub struct Signature<'t> {
    pub parameters: Vec<Parameter>,
    /// A tuple, unless there is exactly one result.
    pub result: ExprId,
    /// The names that it declares for the body, with their types.
    locals: Vec<(&'t str, ExprId)>,
}

impl Extract<'_> {
    pub fn package(&mut self, clause: Node<'_>) {
        let name = clause.first().map_or("", Node::text);
        self.has_tests |= name.ends_with("_test");
        self.facts.setting(names::NAME, name);
        self.facts.post(Posting::Key, &names::key(name));
    }

    /// An import with no name of its own is bound to the name that its path suggests, as an inference.
    pub fn imports(&mut self, declaration: Node<'_>) {
        for spec in declaration.descendants().filter(|part| part.is(Kind::ImportSpec)) {
            let path = spec.field(Field::Path).map_or("", Node::text).trim_matches(['"', '`']);
            self.has_tests |= path == "testing";
            self.note_library(path);
            let written = spec.field(Field::Name).map(Node::text);
            let name = written.unwrap_or_else(|| modules::suggested_name(path));
            let module = self.facts.module(path);
            let import = self.facts.import(
                FrameId::FILE,
                if name == "." { "" } else { name },
                module,
                spec.lines(),
            );
            import.visibility = Visibility::Private;
            import.flags = GUESSED_NAME.when(written.is_none());
        }
    }

    pub fn define(
        &mut self,
        frame: FrameId,
        kind: SymbolKind,
        whole: Node<'_>,
        name: Node<'_>,
        body: Option<Node<'_>>,
    ) -> SymbolId {
        let text = if name.text() == "_" { "" } else { name.text() };
        let id = self.facts.define(frame, text, kind, whole.extent(name, body));
        self.facts.symbol_mut(id).visibility =
            if is_exported(text) { Visibility::Public } else { Visibility::Internal };
        id
    }

    pub fn function(&mut self, node: Node<'_>) -> ExprId {
        let Some(name) = node.field(Field::Name) else { return self.walk(node) };
        // A package may have any number of `init` functions, and nothing can name them.
        let frame = if name.text() == "init" { FrameId::NONE } else { FrameId::FILE };
        let id = self.define(frame, SymbolKind::Function, node, name, node.field(Field::Body));
        let is_entry = matches!(name.text(), "init" | "main");
        // A file of examples needs no import of `testing`.
        let is_example = name.text().starts_with("Example") && node.text().contains("utput:");
        self.facts.flag(
            id,
            Flags::IMPLICIT.when(is_entry)
                | Flags::TEST.when((self.has_tests || is_example) && is_test(name, node)),
        );
        self.inside(id, |this| this.callable(id, node, None));
        ExprId::UNKNOWN
    }

    pub fn method(&mut self, node: Node<'_>) -> ExprId {
        let receiver = node.children_in(Field::Receiver).next();
        let written = receiver.and_then(|receiver| receiver.field(Field::Type));
        let mut names = written
            .into_iter()
            .flat_map(Node::descendants)
            .filter(|part| part.is(Kind::TypeIdentifier));
        let (Some(name), Some(owner)) = (node.field(Field::Name), names.next()) else {
            return self.function(node);
        };
        let body = node.field(Field::Body);
        let extension = self.define(FrameId::NONE, SymbolKind::Extension, node, owner, body);
        let members = self.facts.members_of(extension);
        self.inside(extension, |this| {
            this.facts.define_type_parameters(extension, names);
            let id = this.define(members, SymbolKind::Method, node, name, body);
            this.facts.flag(
                id,
                Flags::IMPLICIT
                    .when(CALLED_BY_LIBRARY.split(' ').any(|known| known == name.text())),
            );
            this.inside(id, |this| {
                let object = this.typed(written);
                this.facts.set_value(extension, object);
                let variable = receiver.and_then(|receiver| receiver.field(Field::Name));
                this.callable(id, node, variable.map(|variable| (variable.text(), object)));
            });
        });
        ExprId::UNKNOWN
    }

    pub fn callable<'t>(
        &mut self,
        id: SymbolId,
        node: Node<'t>,
        receiver: Option<(&'t str, ExprId)>,
    ) {
        self.type_parameters(id, node);
        let mut signature = self.signature(node);
        self.facts.set_parameters(id, &signature.parameters);
        self.facts.set_value(id, signature.result);
        // A function with no body is written in assembly, and is as much a definition as its twins.
        self.facts.flag(id, Flags::BODILESS.when(node.is(Kind::MethodElem)));
        signature.locals.extend(receiver);
        self.body(node, &signature, id);
    }

    /// A function literal, or some value of a function type.
    pub fn closure(&mut self, node: Node<'_>) -> ExprId {
        let signature = self.signature(node);
        self.body(node, &signature, SymbolId::NONE);
        let parameters: Vec<_> =
            signature.parameters.iter().map(|parameter| parameter.value).collect();
        self.facts.function(&parameters, signature.result)
    }

    /// Parameters are declared only now, since in `url *url.URL` the type does not see the name.
    fn body(&mut self, function: Node<'_>, signature: &Signature<'_>, id: SymbolId) {
        let Some(body) = function.field(Field::Body) else { return };
        self.in_block(|this| {
            for &(name, declared) in &signature.locals {
                let given = this.given_router(declared, function, id);
                this.facts.declare(name, declared, given);
            }
            this.walk(body);
        });
    }

    fn signature<'t>(&mut self, node: Node<'t>) -> Signature<'t> {
        let mut locals = Vec::new();
        let parameters = self.parameters(node.field(Field::Parameters), &mut locals);
        let result = match node.field(Field::Result) {
            Some(single) if !single.is(Kind::ParameterList) => self.typed(single),
            list => match &self.parameters(list, &mut locals)[..] {
                [only] => only.value,
                results => {
                    self.facts.tuple(&Vec::from_iter(results.iter().map(|result| result.value)))
                }
            },
        };
        Signature { parameters, result, locals }
    }

    fn parameters<'t>(
        &mut self,
        list: Option<Node<'t>>,
        locals: &mut Vec<(&'t str, ExprId)>,
    ) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for group in list.into_iter().flat_map(Node::children) {
            let declared = self.typed(group.field(Field::Type));
            let is_rest = group.is(Kind::VariadicParameterDeclaration);
            let held = if is_rest { self.facts.builtin(SLICE, &[declared]) } else { declared };
            locals.extend(names(group).map(|name| (name.text(), held)));
            let unnamed = names(group).next().is_none().then_some("");
            for name in names(group).map(Node::text).chain(unnamed) {
                parameters.push(self.facts.parameter(name, declared, Flags::REST.when(is_rest)));
            }
        }
        parameters
    }

    /// A `const` or `var` declaration, at the top of the file or inside a function.
    pub fn variables(&mut self, declaration: Node<'_>) {
        let list = declaration.child(Kind::VarSpecList).unwrap_or(declaration);
        let is_top = self.facts.frame == FrameId::FILE;
        let (mut declared, mut values) = (ExprId::UNKNOWN, Vec::new());
        for spec in list.children() {
            let whole = if list.has_token("(") { spec } else { declaration };
            let kind =
                if spec.is(Kind::ConstSpec) { SymbolKind::Constant } else { SymbolKind::Variable };
            let (written, right) = (spec.field(Field::Type), spec.field(Field::Value));
            let symbols = names(spec)
                .filter(|_| is_top)
                .map(|name| self.define(FrameId::FILE, kind, whole, name, right));
            let symbols: Vec<_> = symbols.collect();
            // A constant with neither a type nor a value repeats the one before it.
            if written.is_some() || right.is_some() {
                let owner = symbols.first().copied().unwrap_or(self.facts.within);
                (declared, values) = self.inside(owner, |this| {
                    (this.typed(written), this.assigned_values(right, names(spec).count()))
                });
            }
            for (index, name) in names(spec).enumerate() {
                let value = values.get(index).copied().unwrap_or(ExprId::UNKNOWN);
                match symbols.get(index) {
                    Some(&id) => {
                        let text =
                            right.and_then(|it| frameworks::text_of(it.children().nth(index)?));
                        let value = text.map_or(value, |text| self.facts.path_literal(value, text));
                        self.facts.set_declared_or_inferred(id, declared, value)
                    }
                    None => self.facts.declare(name.text(), declared, value),
                }
            }
        }
    }
}

/// The names that a declaration lists. The grammar puts some of their commas in the same field.
pub fn names<'t>(node: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    node.fields(Field::Name).filter(|name| !name.is_token())
}

/// Whether `go test` runs this function.
fn is_test(name: Node<'_>, function: Node<'_>) -> bool {
    let parameters = function.children_in(Field::Parameters).count();
    [("Test", 1), ("Benchmark", 1), ("Fuzz", 1), ("Example", 0)].iter().any(
        |&(prefix, expected)| {
            parameters == expected
                && name
                    .text()
                    .strip_prefix(prefix)
                    .is_some_and(|rest| !rest.starts_with(char::is_lowercase))
        },
    )
}
