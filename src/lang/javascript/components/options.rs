//! Vue's options: the object whose `props`, `data`, `computed` and `methods` become the members of a component.

use super::template::{camel_case, pascal_case};
use super::*;
use crate::facts::{Expr, Role};
use crate::lang::javascript::extract::functions::Context;
use crate::lang::javascript::extract::objects::{Data, Holder, is_method};

/// What the scripts of a file have shown of its component.
pub(super) struct Component {
    /// `NONE` if the file exports something that is not written as options.
    pub id: SymbolId,
    /// What `this` is, in parts: the class, and the type of its properties.
    pub instance: Vec<ExprId>,
    /// Binds the registered components, and the directives as `vName`.
    pub registry: FrameId,
    pub bases: Vec<ExprId>,
}

/// The object in `{…}`, `defineComponent({…})` or `Vue.extend({…})`.
pub(super) fn options_in(mut node: Node<'_>) -> Option<Node<'_>> {
    while !node.is(Kind::Object) {
        node = match node.kind() {
            Kind::CallExpression => node.children_in(Field::Arguments).next()?,
            Kind::ParenthesizedExpression | Kind::AsExpression | Kind::SatisfiesExpression => {
                node.first()?
            }
            _ => return None,
        };
    }
    Some(node)
}

/// The key and the value of an entry. A method and a shorthand are their own values.
pub(super) fn key_and_value<'t>(entry: Node<'t>) -> Option<(Node<'t>, Node<'t>)> {
    match entry.kind() {
        Kind::Pair => {
            entry.field(Field::Key).zip(entry.field(Field::Value).map(without_parentheses))
        }
        Kind::MethodDefinition => Some((entry.field(Field::Name)?, entry)),
        Kind::ShorthandPropertyIdentifier => Some((entry, entry)),
        _ => None,
    }
}

impl Component {
    fn holder(&self, extract: &mut Extract<'_>) -> Holder {
        let this = Receiver::of(extract.facts.add(Expr::This(self.id)));
        Holder { frame: extract.facts.members_of(self.id), this, data: Data::Members }
    }

    pub fn read_options(&mut self, extract: &mut Extract<'_>, options: Node<'_>) {
        let holder = self.holder(extract);
        // Unlike members, hooks cannot be named through `this`.
        let hooks = Holder { frame: FrameId::NONE, ..holder };
        for entry in options.children() {
            let Some((key, value)) = key_and_value(entry) else {
                self.leave_open(extract, entry);
                continue;
            };
            match (unquoted(key), value.kind()) {
                ("props" | "inject", Kind::Object | Kind::Array) => {
                    self.read_properties(extract, value)
                }
                ("methods" | "filters" | "computed", Kind::Object) => {
                    let kind = if unquoted(key) == "computed" {
                        SymbolKind::Property
                    } else {
                        SymbolKind::Method
                    };
                    value.children().for_each(|member| self.read_member(extract, member, kind));
                }
                ("data" | "setup" | "asyncData", _) if is_method(entry) => {
                    self.read_state(extract, entry, key, value)
                }
                ("components", Kind::Object) => self.register(extract, value, ""),
                ("directives", Kind::Object) => self.register(extract, value, "v"),
                ("mixins", Kind::Array) => {
                    value.children().for_each(|mixin| self.mix_in(extract, mixin))
                }
                ("extends", _) => self.mix_in(extract, value),
                ("props" | "methods" | "computed" | "data", _) => self.leave_open(extract, value),
                ("watch", Kind::Object) => {
                    let id =
                        extract.define(naming(entry, key, hooks), SymbolKind::Field, Some(value));
                    extract.facts.flag(id, Flags::IMPLICIT);
                    extract.within(id, |extract| {
                        value.children().for_each(|watcher| watch(extract, watcher, hooks))
                    });
                }
                _ if is_method(entry) => hook(extract, entry, hooks),
                _ => _ = extract.value(value),
            }
        }
    }

    /// For code that gives the component members which cannot be seen here.
    fn leave_open(&mut self, extract: &mut Extract<'_>, code: Node<'_>) {
        extract.value(code);
        self.bases.push(ExprId::UNKNOWN);
    }

    /// `['title']` or `{ title: String }`
    pub fn read_properties(&mut self, extract: &mut Extract<'_>, list: Node<'_>) {
        let holder = self.holder(extract);
        for entry in list.children() {
            let Some((key, value)) =
                key_and_value(entry).or(entry.is(Kind::String).then_some((entry, entry)))
            else {
                self.leave_open(extract, entry);
                continue;
            };
            let extent = entry.extent(key, None);
            let id = extract.facts.define(
                holder.frame,
                &camel_case(unquoted(key)),
                SymbolKind::Field,
                extent,
            );
            extract.within(id, |extract| {
                with_receiver(extract, value, holder.this);
                let is_wrapper = |node: &Node<'_>| {
                    node.is(Kind::GenericType)
                        && node.first().is_some_and(|name| name.text() == "PropType")
                };
                let declared = value
                    .descendants()
                    .find(is_wrapper)
                    .and_then(|it| it.children_in(Field::TypeArguments).next());
                let declared =
                    declared.map_or(ExprId::UNKNOWN, |declared| extract.annotation(declared));
                extract.facts.set_value(id, declared);
            });
        }
    }

    fn read_member(&mut self, extract: &mut Extract<'_>, entry: Node<'_>, kind: SymbolKind) {
        let holder = self.holder(extract);
        let Some((key, value)) = key_and_value(entry) else {
            return self.leave_open(extract, entry);
        };
        if is_method(entry) {
            let id = extract.define(naming(entry, key, holder), kind, value.field(Field::Body));
            extract.function(
                value,
                id,
                Context { expected: ExprId::UNKNOWN, this: holder.this, lead: entry },
            );
        } else if is_path(value) || key == value {
            extract.add_member(naming(entry, key, holder), value, holder, ExprId::UNKNOWN);
        } else {
            // `{ get() {}, set() {} }` or `debounce(function () {})`
            let id = extract.define(naming(entry, key, holder), kind, Some(value));
            let rest = extract.facts.parameter("", ExprId::UNKNOWN, Flags::REST);
            extract.facts.set_parameters(id, &[rest]);
            extract.within(id, |extract| with_receiver(extract, value, holder.this));
        }
    }

    /// `data() { return {…} }`: the entries of the result are members.
    fn read_state(
        &mut self,
        extract: &mut Extract<'_>,
        entry: Node<'_>,
        key: Node<'_>,
        function: Node<'_>,
    ) {
        let (holder, body) =
            (self.holder(extract), function.field(Field::Body).map(without_parentheses));
        let id = extract.define(
            naming(entry, key, Holder { frame: FrameId::NONE, ..holder }),
            SymbolKind::Method,
            body,
        );
        extract.facts.flag(id, Flags::IMPLICIT);
        let read = |extract: &mut Extract<'_>| {
            let parameters: Vec<_> = function
                .field(Field::Parameter)
                .into_iter()
                .chain(function.children_in(Field::Parameters))
                .collect();
            // The first parameter is the component, or its properties.
            extract.declare_patterns(&parameters, &[holder.this.value]);
            let steps: Vec<_> = body
                .into_iter()
                .flat_map(|body| {
                    if body.is(Kind::StatementBlock) {
                        body.children().collect()
                    } else {
                        vec![body]
                    }
                })
                .collect();
            for step in steps {
                let result = if step.is(Kind::ReturnStatement) {
                    step.first()
                } else {
                    Some(step).filter(|&step| Some(step) == body)
                };
                match result.map(without_parentheses) {
                    Some(state) if state.is(Kind::Object) => self.add_state(extract, state, holder),
                    Some(other) => self.leave_open(extract, other),
                    None => _ = extract.statement(step),
                }
            }
        };
        extract.inside(id, |extract| {
            extract.in_frame(Routine::new(extract.facts.frame, holder.this), read)
        });
    }

    fn add_state(&mut self, extract: &mut Extract<'_>, state: Node<'_>, holder: Holder) {
        for entry in state.children() {
            let Some((key, value)) = key_and_value(entry) else {
                self.leave_open(extract, entry);
                continue;
            };
            let name = extract.facts.intern(value.text());
            if is_method(entry) || key == value && extract.facts.local(name).is_none() {
                extract.add_member(naming(entry, key, holder), value, holder, ExprId::UNKNOWN);
                continue;
            }
            let id = extract.define(
                naming(entry, key, holder),
                SymbolKind::Field,
                Some(value).filter(|_| key != value),
            );
            let initial = extract.value(value);
            extract.facts.infer_value(id, initial);
            extract.facts.flag(id, Flags::ASSIGNED);
        }
    }

    fn register(&mut self, extract: &mut Extract<'_>, list: Node<'_>, prefix: &str) {
        for entry in list.children() {
            let Some((key, value)) = key_and_value(entry) else {
                extract.value(entry);
                continue;
            };
            let written = extract.value(value);
            let lazy = value.descendants().find_map(|call| extract.imported_module(call));
            let target = match lazy {
                Some(module) if !value.is(Kind::Object) => {
                    let default = extract.facts.member(module, "default", Space::Any);
                    let name = extract.facts.intern(&pascal_case(unquoted(key)));
                    extract.facts.refer(name, key.position(), default, Role::Import);
                    default
                }
                _ => written,
            };
            let name = [prefix, &pascal_case(unquoted(key))].concat();
            extract.facts.import(self.registry, &name, target, entry.lines());
        }
    }

    /// A mixin is another component, or an object of options in a file of plain JavaScript.
    fn mix_in(&mut self, extract: &mut Extract<'_>, mixin: Node<'_>) {
        let value = extract.value(mixin);
        extract.facts.set_role(value, Role::Inherit);
        let parts =
            ["methods", "computed"].map(|part| extract.facts.member(value, part, Space::Value));
        self.bases.splice(0..0, [extract.facts.instance(value), parts[0], parts[1]]);
        self.bases.push(ExprId::UNKNOWN);
    }
}

fn naming<'t>(entry: Node<'t>, key: Node<'t>, holder: Holder) -> Naming<'t> {
    Naming { name: key, frame: holder.frame, lead: entry, whole: entry }
}

/// A function that Vue calls.
fn hook(extract: &mut Extract<'_>, entry: Node<'_>, holder: Holder) {
    let Some((key, value)) = key_and_value(entry) else {
        extract.value(entry);
        return;
    };
    let id = extract.define(
        naming(entry, key, holder),
        SymbolKind::Method,
        value.field(Field::Body).or(Some(value)),
    );
    extract.facts.flag(id, Flags::IMPLICIT);
    if is_method(entry) {
        extract.function(
            value,
            id,
            Context { expected: ExprId::UNKNOWN, this: holder.this, lead: entry },
        );
    } else {
        extract.within(id, |extract| with_receiver(extract, value, holder.this));
    }
}

/// A watcher's key names the member that it watches, and its handler may be a method's name.
fn watch(extract: &mut Extract<'_>, entry: Node<'_>, holder: Holder) {
    hook(extract, entry, holder);
    let Some((key, value)) = key_and_value(entry) else { return };
    let handler =
        value.children().filter_map(key_and_value).find(|(key, _)| key.text() == "handler");
    let handler = Some(handler.map_or(value, |(_, handler)| handler))
        .filter(|handler| handler.is(Kind::String));
    for written in [key].into_iter().chain(handler) {
        let name = unquoted(written).split('.').next().unwrap_or("");
        let (member, at) =
            (extract.facts.member(holder.this.value, name, Space::Value), written.position());
        let (name, column) =
            (extract.facts.intern(name), at.column + u32::from(written.is(Kind::String)));
        extract.facts.refer(name, Position { column, ..at }, member, Role::Read);
    }
}

/// Reads a value whose functions, also those that it wraps or holds, Vue calls with the component as `this`.
fn with_receiver(extract: &mut Extract<'_>, value: Node<'_>, this: Receiver) {
    match value.kind() {
        Kind::FunctionExpression | Kind::MethodDefinition => {
            extract.function(
                value,
                SymbolId::NONE,
                Context { expected: ExprId::UNKNOWN, this, lead: value },
            );
        }
        Kind::Object | Kind::Array | Kind::Pair | Kind::Arguments => {
            value.children().for_each(|part| with_receiver(extract, part, this));
        }
        Kind::CallExpression => {
            let callee = extract.value(value.field(Field::Function));
            extract.facts.set_role(callee, Role::Call);
            value
                .fields(Field::Arguments)
                .for_each(|arguments| with_receiver(extract, arguments, this));
        }
        _ => _ = extract.value(value),
    }
}
