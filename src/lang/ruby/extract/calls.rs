//! Calls, and the methods that their arguments name.

use super::*;
use crate::facts::{Expr, Posting, Role, Space};
use crate::lang::common::registrations::LITERAL;
use crate::lang::ruby::rules::models;

/// They run the receiver's method that their first argument names.
const SENDERS: &str = "send __send__ public_send try try!";

/// Their first argument names a method of the receiver.
const REFLECTORS: &str =
    "method public_method singleton_method respond_to? enum_for to_enum stub stubs expects";

/// Their first argument names a method of the receiver's objects.
const CLASS_REFLECTORS: &str =
    "instance_method public_instance_method method_defined? private_method_defined?";

/// Their first argument names a method of some object that a test names elsewhere.
const MATCHERS: &str = "receive have_received respond_to";

/// They have the `perform` of a job's class run.
const ENQUEUERS: &str = "perform_later perform_now perform_async perform_in perform_at";

/// On the `t` of a schema, they add a column.
const COLUMN_TYPES: &str = "string text integer bigint float decimal boolean date datetime time binary json jsonb uuid enum inet column";

/// The parts of a call.
#[derive(Clone, Copy)]
pub struct Call<'t> {
    pub node: Node<'t>,
    pub receiver: Option<Node<'t>>,
    pub name: &'t str,
    /// The number of leading arguments that only say which method is meant.
    skipped: usize,
}

impl<'t> Call<'t> {
    pub fn new(node: Node<'t>) -> Self {
        let name = node.field(Field::Method).map_or("call", Node::text);
        Self { node, receiver: node.field(Field::Receiver), name, skipped: 0 }
    }

    /// `send(:f, a)` as `f(a)`.
    fn unsent(self) -> Self {
        let sent = self.word(0).filter(|_| lists(SENDERS, self.name));
        sent.map_or(self, |sent| Self { name: sent.text, skipped: 1, ..self })
    }

    pub fn arguments(self) -> impl DoubleEndedIterator<Item = Node<'t>> + Clone {
        Vec::from_iter(self.node.children_in(Field::Arguments).skip(self.skipped)).into_iter()
    }

    pub fn word(self, index: usize) -> Option<Word<'t>> {
        self.node.children_in(Field::Arguments).nth(self.skipped + index).and_then(Word::quoted)
    }

    /// The symbols and strings among the positional arguments.
    pub fn words(self) -> impl Iterator<Item = Word<'t>> {
        self.arguments().flat_map(Word::all_in)
    }

    pub fn option(self, name: &str) -> Option<Node<'t>> {
        let is_named = |key: Node<'_>| key.text().trim_start_matches(':') == name;
        self.arguments()
            .find(|pair| pair.field(Field::Key).is_some_and(is_named))?
            .field(Field::Value)
    }

    pub fn block(self) -> Option<Node<'t>> {
        self.node.field(Field::Block)
    }

    pub fn is_on_self(self) -> bool {
        self.receiver.is_none_or(is_self)
    }
}

impl Extract<'_> {
    /// A bare name is a local if one is in sight, and a call otherwise.
    pub fn identifier(&mut self, node: Node<'_>) -> ExprId {
        self.local(node.text()).unwrap_or_else(|| {
            if self.routine.method.is_none() {
                self.set_default_access(node.text());
            }
            let callee = self.refer_to_method(self.routine.this, Word::bare(node));
            self.facts.call(callee, &[])
        })
    }

    pub fn refer_to_method(&mut self, object: ExprId, name: Word<'_>) -> ExprId {
        let method = self.facts.member(object, name.text, Space::Call);
        self.refer(name, method, Role::Call)
    }

    /// A method that is named without being called here.
    pub fn mention_method(&mut self, object: ExprId, name: Word<'_>) {
        let method = self.refer_to_method(object, name);
        self.facts.set_role(method, Role::Read);
    }

    pub fn refer_to_super(&mut self, keyword: Node<'_>) -> ExprId {
        let Some(method) = self.routine.method else { return ExprId::UNKNOWN };
        // The method says both in which ancestor the search stands and on which side.
        let above = self.facts.add(Expr::Super(method));
        let name = self.facts.symbol(method).name;
        let inherited = self.facts.add(Expr::Member { space: Space::Call, name, of: above });
        self.facts.refer(name, keyword.position(), inherited, Role::Implicit);
        inherited
    }

    pub fn any_arguments(&mut self) -> ExprId {
        self.facts.add(Expr::Spread(ExprId::UNKNOWN))
    }

    pub fn call(&mut self, node: Node<'_>) -> ExprId {
        let written = Call::new(node);
        if let Some(maker) = self.class_maker(node) {
            let id = self.anonymous_class(node);
            return self.made_class(id, maker);
        }
        let object = written.receiver.map_or(self.routine.this, |receiver| self.value(receiver));
        let mut callee = match node.field(Field::Method) {
            Some(keyword) if keyword.is(Kind::Super) && written.receiver.is_none() => {
                self.refer_to_super(keyword)
            }
            Some(name) => self.refer_to_method(object, Word::bare(name)),
            None => self.facts.member(object, written.name, Space::Call),
        };
        let call = written.unsent();
        if let Some(sent) = written.word(0).filter(|_| call.skipped > 0) {
            callee = self.refer_to_method(object, sent);
            self.facts.attribute_to(LITERAL, callee);
        }
        if self.declaration(call, object) {
            return ExprId::UNKNOWN;
        }
        self.named_methods(call, object);
        if let Some(name) = node.field(Field::Method).filter(|_| lists(ENQUEUERS, call.name)) {
            let job = self.facts.instance(object);
            let perform = self.facts.member(job, "perform", Space::Call);
            self.refer(Word { text: "perform", at: name.position() }, perform, Role::Implicit);
        }
        let mut arguments = Vec::new();
        let mut produced = None;
        for argument in call.arguments() {
            let value = self.value(argument);
            match argument.kind() {
                Kind::BlockArgument => produced = self.symbol_as_block(argument, callee),
                // Keywords become one hash for a method that takes none, so their number says nothing.
                Kind::Pair
                | Kind::SplatArgument
                | Kind::HashSplatArgument
                | Kind::ForwardArgument => {
                    arguments.push(self.any_arguments());
                }
                _ => arguments.push(value),
            }
        }
        if node.field(Field::Arguments).is_none() && call.name == "super" {
            arguments.push(self.any_arguments());
        }
        let result = self.facts.call(callee, &arguments);
        if let Some(block) = call.block() {
            produced = Some(self.block_of(call, block, object, callee));
        }
        self.register_call(call);
        match produced.filter(|_| matches!(call.name, "map" | "collect" | "filter_map")) {
            Some(item) => self.facts.operation(Operator::Mapped, &[result, item]),
            // Given a number, these give several items.
            None if !arguments.is_empty()
                && lists("first last take pop shift sample min max", call.name) =>
            {
                self.facts.operation(Operator::Combined, &[object])
            }
            None if call.name == "raise" && call.receiver.is_none() => self.facts.nothing(),
            None => result,
        }
    }

    /// Reads `&:name`, and returns what that block gives.
    fn symbol_as_block(&mut self, argument: Node<'_>, callee: ExprId) -> Option<ExprId> {
        let name = argument.first().and_then(Word::quoted)?;
        let given = self.facts.operation(Operator::Yielded, &[callee]);
        let item = self.facts.nth(given, 0);
        let (method, arguments) = (self.refer_to_method(item, name), self.any_arguments());
        Some(self.facts.call(method, &[arguments]))
    }

    fn named_methods(&mut self, call: Call<'_>, object: ExprId) {
        let Some(word) = call.word(0) else { return };
        match call.name {
            "require" | "require_relative" | "load" if call.receiver.is_none() => {
                let is_relative = call.name == "require_relative";
                let file =
                    self.facts.module(&[if is_relative { "./" } else { "" }, word.text].concat());
                self.facts.import(FrameId::FILE, "", file, call.node.lines());
            }
            "autoload" | "const_get" | "const_defined?" | "private_constant"
                if is_constant(word.text) =>
            {
                let constant = self.facts.member(object, word.text, Space::Value);
                self.refer(word, constant, Role::Read);
            }
            "instance_variable_get" | "instance_variable_set" | "instance_variable_defined?" => {
                let variable = self.facts.member(object, word.text, Space::Value);
                self.refer(
                    word,
                    variable,
                    if call.name.ends_with("set") { Role::Write } else { Role::Read },
                );
            }
            name if call.receiver.is_some_and(|table| table.text() == "t")
                && lists(COLUMN_TYPES, name) =>
            {
                self.facts.post(Posting::Key, &models::column_key(word.text));
            }
            name if lists(REFLECTORS, name) => self.mention_method(object, word),
            name if lists(CLASS_REFLECTORS, name) => {
                let instance = self.facts.instance(object);
                self.mention_method(instance, word);
            }
            name if lists(MATCHERS, name) && call.receiver.is_none() => {
                self.mention_method(ExprId::UNKNOWN, word)
            }
            _ => {}
        }
    }
}

pub fn is_constant(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}
