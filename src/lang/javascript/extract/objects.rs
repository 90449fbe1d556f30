//! Object literals, and the other ways in which a value is given members.

use super::classes::method_kind;
use super::functions::Context;
use super::*;
use crate::facts::{Expr, Flags};
use crate::lang::common::extractor::Extractor;

/// A literal with more entries and no function is a table: its keys are data, not members.
const MAX_DATA_MEMBERS: usize = 64;

/// Those of a larger constant are a table too.
const MAX_KEYS: usize = 1000;

/// Something that members are added to.
#[derive(Clone, Copy)]
pub struct Holder {
    pub frame: FrameId,
    pub this: Receiver,
    pub data: Data,
}

/// What the members that are no functions become.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Data {
    /// They only carry their values, as in most literals.
    Unlisted,
    /// Definitions, as the keys of a constant are.
    Keys,
    /// The same, but one that is given a name is another name of that, as an export is.
    Members,
}

/// Each returns a function that runs the one that it is given first.
const WRAPPERS: &str =
    "useCallback useMemoizedFn useEvent memoize memo debounce throttle once cache forwardRef";

/// The function that `useCallback(() => …)` and its like are given.
pub fn wrapped_function(call: Node<'_>) -> Option<Node<'_>> {
    let name = frameworks::last_name(call.field(Field::Function)?);
    let first = call.children_in(Field::Arguments).next().filter(|&it| is_function(it));
    first.filter(|_| WRAPPERS.split(' ').any(|wrapper| wrapper == name))
}

/// `procedure.input(…).query(() => …)`, whose value is no function but has its code.
fn is_procedure(call: Node<'_>) -> bool {
    let name = call.field(Field::Function).map_or("", frameworks::last_name);
    let is_handler = |it: Node<'_>| is_function(it) || is_path(it);
    matches!(name, "query" | "mutation" | "subscription")
        && call.children_in(Field::Arguments).next().is_some_and(|it| {
            is_function(it) || is_handler(it) && call.text().to_lowercase().contains("procedure")
        })
}

/// The literal inside `{…} as const`, `{…} satisfies T` or `Object.freeze({…})`, if its keys are few enough to list.
fn constant_literal(mut node: Node<'_>) -> Option<Node<'_>> {
    loop {
        node = match node.kind() {
            Kind::Object => {
                return (1..=MAX_KEYS).contains(&node.children().count()).then_some(node);
            }
            Kind::AsExpression if node.text().ends_with("const") => node.first()?,
            Kind::SatisfiesExpression | Kind::ParenthesizedExpression => node.first()?,
            Kind::CallExpression if node.field(Field::Function)?.text() == "Object.freeze" => {
                node.children_in(Field::Arguments).next()?
            }
            _ => return None,
        };
    }
}

pub fn is_method(entry: Node<'_>) -> bool {
    entry.is(Kind::MethodDefinition)
        || entry.field(Field::Value).map(without_parentheses).is_some_and(is_function)
}

/// Whether it could not hold anything that the repository defines.
fn is_plain_data(node: Node<'_>) -> bool {
    match node.kind() {
        Kind::String
        | Kind::TemplateString
        | Kind::Number
        | Kind::True
        | Kind::False
        | Kind::Null
        | Kind::Regex => true,
        Kind::Undefined | Kind::UnaryExpression => true,
        Kind::Array | Kind::Object => node.children().all(is_plain_data),
        Kind::Pair => node.field(Field::Value).is_none_or(is_plain_data),
        _ => false,
    }
}

impl Extract<'_> {
    pub fn object(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        self.inspect_keys(node, expected);
        let has_methods = node.children().any(is_method);
        let lists_keys = self.constant_literal.take_if(|at| *at == node.position()).is_some();
        let is_table = !has_methods && node.children().count() > MAX_DATA_MEMBERS;
        if !lists_keys && (is_table || is_plain_data(node)) {
            self.walk_data(node);
            return self.facts.builtin("Record", &[ExprId::UNKNOWN; 2]);
        }
        let id = self.define_anonymous(node, SymbolKind::Struct);
        let own = self.anonymous_object(id);
        // A literal that is declared to be of a type implements that type's methods.
        let declared = Some(expected)
            .filter(|&it| has_methods && matches!(self.facts.expr(it), Expr::Instance(_)));
        self.facts.set_bases(id, declared.as_slice());
        let holder = Holder {
            frame: self.facts.members_of(id),
            this: Receiver::of(declared.unwrap_or(own)),
            data: if lists_keys { Data::Keys } else { Data::Unlisted },
        };
        let mut parts = self.entries(node, holder, expected);
        parts.push(own);
        parts.reverse();
        self.facts.both(&parts)
    }

    /// Has the keys of `value` listed, if it is an object literal that is read next.
    pub fn list_keys(&mut self, value: Option<Node<'_>>) {
        self.constant_literal = value.and_then(constant_literal).map(Node::position);
    }

    /// Reads the references in a literal, and keeps nothing else of it.
    fn walk_data(&mut self, node: Node<'_>) {
        for child in node.children() {
            match child.kind() {
                Kind::Pair | Kind::Array => self.walk_data(child),
                Kind::Object if !child.children().any(is_method) => self.walk_data(child),
                Kind::String
                | Kind::Number
                | Kind::PropertyIdentifier
                | Kind::True
                | Kind::False => {}
                Kind::ShorthandPropertyIdentifier => {
                    self.facts.entry_shorthand(child);
                    self.value(child);
                }
                _ => _ = self.value(child),
            }
        }
    }

    /// Adds the entries of a literal to `holder`. Returns the values that it spreads.
    pub fn entries(&mut self, node: Node<'_>, holder: Holder, expected: ExprId) -> Vec<ExprId> {
        let mut spreads = Vec::new();
        for entry in node.children() {
            let naming = |name| Naming { name, frame: holder.frame, lead: entry, whole: entry };
            let name = entry.field(Field::Key).or(entry.field(Field::Name));
            match (entry.kind(), name) {
                (Kind::SpreadElement, _) => spreads.push(self.value(entry.first())),
                (Kind::ShorthandPropertyIdentifier, _) => {
                    // An export's name changes with that of the symbol.
                    if holder.frame != EXPORTS {
                        self.facts.entry_shorthand(entry);
                    }
                    self.add_member(naming(entry), entry, holder, expected);
                }
                (Kind::Pair | Kind::MethodDefinition, Some(name)) => {
                    let value =
                        if entry.is(Kind::Pair) { entry.field(Field::Value) } else { Some(entry) };
                    if name.is(Kind::ComputedPropertyName) {
                        self.value(name);
                    }
                    let expected = self.expected_member(expected, unquoted(name));
                    value.map(|value| self.add_member(naming(name), value, holder, expected));
                }
                _ => _ = self.walk(entry),
            }
        }
        spreads
    }

    /// Gives `holder` a member whose value is written as `value`, and returns that value.
    pub fn add_member(
        &mut self,
        naming: Naming<'_>,
        value: Node<'_>,
        holder: Holder,
        expected: ExprId,
    ) -> ExprId {
        let (inner, name) = (without_parentheses(value), unquoted(naming.name));
        let side = Flags::STATIC.when(holder.this.is_static)
            | Flags::IMPLICIT.when(naming.name.is(Kind::ComputedPropertyName));
        if is_function(inner) || inner.is(Kind::MethodDefinition) {
            let kind = match method_kind(inner) {
                SymbolKind::Method if holder.frame == EXPORTS => SymbolKind::Function,
                kind => kind,
            };
            let id = self.define(naming, kind, inner.field(Field::Body));
            self.facts.flag(id, side);
            return self.function(
                inner,
                id,
                Context { expected, this: holder.this, lead: naming.lead },
            );
        }
        if holder.frame != EXPORTS && (wrapped_function(inner).is_some() || is_procedure(inner)) {
            let kind = if is_procedure(inner) { SymbolKind::Property } else { SymbolKind::Field };
            let id = self.define(naming, kind, Some(value));
            let value = self.within(id, |this| this.value_as(value, expected));
            self.facts.flag(id, side);
            self.facts.infer_value(id, value);
            return value;
        }
        if inner.is(Kind::Class) {
            let first = SymbolId::from(self.facts.symbol_count());
            let class = self.class(inner, Some(naming));
            self.facts.flag(first, side);
            return class;
        }
        let is_alias = match inner.kind() {
            Kind::ShorthandPropertyIdentifier | Kind::Identifier => {
                holder.data == Data::Members || inner.text() == name
            }
            _ => holder.frame == EXPORTS && (is_path(inner) || self.is_required(inner)),
        };
        let is_key = holder.data == Data::Keys && !naming.name.is(Kind::ComputedPropertyName);
        if (is_key || holder.data == Data::Members) && !is_alias {
            self.list_keys(Some(value).filter(|_| is_key));
            let kind =
                if holder.frame == EXPORTS { SymbolKind::Variable } else { SymbolKind::Field };
            let id = self.define(naming, kind, Some(value));
            self.facts.flag(id, side);
            let declared = self.documented(&self.doc_of(naming.lead), "type");
            let expected = if is_key { expected } else { declared };
            let value = self.within(id, |this| this.value_as(value, expected));
            self.facts.set_declared_or_inferred(id, declared, value);
            return value;
        }
        let value = self.value_as(value, expected);
        // A bare name or member as the target would make uses of this member into uses of that one.
        let is_local = inner.first().is_none() && {
            let name = self.facts.intern(inner.text());
            self.facts.local(name).is_some()
        };
        let target = if is_alias && !is_local { value } else { self.facts.inferred(value) };
        if !name.is_empty() {
            self.facts.import(holder.frame, name, target, naming.whole.lines());
        }
        if holder.frame == EXPORTS {
            self.note_exported(target);
        }
        value
    }

    /// The calls that give an object members or a base: `Object.assign(A.prototype, {…})`, `inherits(A, B)`.
    pub fn object_plumbing(&mut self, function: Node<'_>, list: Node<'_>) -> Option<ExprId> {
        if self.typing != Typing::Documented {
            return None;
        }
        let (target, source) = list.first().zip(list.children().nth(1))?;
        match function.text() {
            "Object.assign" if source.is(Kind::Object) && list.children().count() == 2 => {
                let holder = self.holder_of(target)?;
                let value = self.value(target);
                self.fill(source, holder);
                Some(value)
            }
            "Object.setPrototypeOf" | "util.inherits" | "inherits" => {
                let heir = self.holder_of(target)?.this.owner.some()?;
                self.inherit(heir, source);
                None
            }
            _ => None,
        }
    }

    /// Adds the entries of a literal, and the members of what it spreads, to `holder`.
    pub fn fill(&mut self, literal: Node<'_>, holder: Holder) {
        for spread in self.entries(literal, holder, ExprId::UNKNOWN) {
            self.facts.import(holder.frame, "", spread, literal.lines());
        }
    }

    /// Makes `Base` or `Base.prototype` the base of a constructor function.
    pub fn inherit(&mut self, heir: SymbolId, base: Node<'_>) {
        let class = prototype_owner(base).unwrap_or(base);
        if is_path(class) {
            let class = self.value(class);
            let base = self.constructed(class);
            self.facts.set_bases(heir, &[base]);
        }
    }
}

/// `A` in `A.prototype`.
pub fn prototype_owner(node: Node<'_>) -> Option<Node<'_>> {
    node.field(Field::Object)
        .filter(|_| node.field(Field::Property).is_some_and(|name| name.text() == "prototype"))
}
