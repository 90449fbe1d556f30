//! Calls that declare things: mixins, attributes, aliases, access, and the macros of Rails and RSpec.

use super::calls::Call;
use super::*;
use crate::facts::{Extent, Flags, Role, Space, SymbolKind};
use crate::lang::common::registrations::LITERAL;
use crate::lang::ruby::rules::members;

/// All their positional arguments name methods of the class's objects.
const NAME_METHODS: &str =
    "validate validates validates_presence_of helper_method memoize ruby2_keywords undef_method
    remove_method layout";

impl Extract<'_> {
    /// Takes note of what a call declares. Says whether its arguments and its block were read too.
    pub fn declaration(&mut self, call: Call<'_>, object: ExprId) -> bool {
        if let Some(relation) = Relation::named(call.name) {
            return self.mixin(call, object, relation);
        }
        if self.routine.method.is_some()
            || self.routine.owner.some().is_none()
            || !call.is_on_self()
        {
            return false;
        }
        let side = self.routine.defines_on;
        match (call.name, call.word(0)) {
            (
                "private" | "protected" | "public" | "module_function" | "private_class_method",
                _,
            ) => {
                self.set_access(call);
                return true;
            }
            ("define_method" | "let" | "let!" | "subject" | "subject!", Some(name)) => {
                return self.block_as_method(call, name, side);
            }
            ("define_singleton_method" | "scope", Some(name)) => {
                return self.block_as_method(call, name, Side::Class);
            }
            ("subject" | "subject!", None) => {
                return self.block_as_method(
                    call,
                    Word { text: "subject", at: call.node.position() },
                    side,
                );
            }
            ("test", Some(title)) => {
                let name =
                    Vec::from_iter(["test"].into_iter().chain(title.text.split_whitespace()))
                        .join("_");
                return self.block_as_method(call, Word { text: &name, ..title }, side);
            }
            ("alias_method" | "alias_attribute", Some(name)) => {
                call.word(1).into_iter().for_each(|original| self.alias(call.node, name, original));
            }
            ("attr" | "attr_reader" | "attr_writer" | "attr_accessor", _) => {
                _ = self.attributes(call, side)
            }
            ("class_attribute" | "mattr_reader" | "mattr_writer" | "mattr_accessor", _)
            | ("cattr_reader" | "cattr_writer" | "cattr_accessor", _) => {
                self.class_attributes(call)
            }
            ("belongs_to" | "has_one" | "has_many" | "has_and_belongs_to_many", Some(name)) => {
                self.association(call, name)
            }
            ("delegate" | "def_delegators" | "def_delegator", _) => self.delegation(call),
            _ => {}
        }
        self.callbacks(call);
        false
    }

    fn mixin(&mut self, call: Call<'_>, object: ExprId, relation: Relation) -> bool {
        let is_module = |argument: Node<'_>| constant_name(argument).is_some() || is_self(argument);
        if relation == Relation::Superclass
            || !call.arguments().any(is_module)
            || call.block().is_some()
        {
            return false;
        }
        let hook = self.routine.method.map(|id| self.facts.text(self.facts.symbol(id).name));
        let is_hook = matches!(hook, Some("included" | "prepended"));
        let is_on_class = call.receiver.and_then(constant_name).is_some();
        let (heir, relation) = match (self.routine.owner.some(), relation) {
            _ if is_on_class => (self.part_for(call, object), relation),
            (Some(owner), Relation::Extend) if is_hook || self.routine.is_for_includer => {
                (owner, Relation::ExtendIncluder)
            }
            (Some(owner), _) if is_hook => (owner, relation),
            // An expectation in a test is also written `include(A)`.
            _ if hook.is_some()
                || !call.is_on_self()
                || self.routine.state_on == Side::Instance =>
            {
                return false;
            }
            (Some(owner), _) if self.routine.defines_on == Side::Class => (owner, Relation::Extend),
            (Some(owner), _) => (owner, relation),
            (None, _) => return false,
        };
        call.arguments().rev().for_each(|module| self.inherit(heir, relation, module));
        true
    }

    /// Reads a bare `private` and its kin.
    pub fn set_default_access(&mut self, word: &str) {
        let visibility = match word {
            "private" | "private_class_method" => Visibility::Private,
            "protected" => Visibility::Protected,
            "public" | "module_function" => Visibility::Public,
            _ => return,
        };
        (self.routine.visibility, self.routine.defines_module_functions) =
            (visibility, word == "module_function");
    }

    fn set_access(&mut self, call: Call<'_>) {
        if call.arguments().next().is_none() {
            return self.set_default_access(call.name);
        }
        let side =
            if call.name == "private_class_method" { Side::Class } else { self.routine.defines_on };
        self.in_frame(self.routine, |this| {
            this.set_default_access(call.name);
            let first_new = this.facts.symbol_count();
            this.values(call.arguments());
            let mut named: Vec<_> = (first_new < this.facts.symbol_count())
                .then(|| first_new.into())
                .into_iter()
                .collect();
            let object = this.this_of(this.routine.owner, side);
            for name in call.words() {
                this.mention_method(object, name);
                named.extend(
                    this.facts.defined_in(this.facts.symbol(this.routine.owner).members, name.text),
                );
            }
            named.retain(|&id| this.facts.symbol(id).is(Flags::STATIC) == (side == Side::Class));
            for id in named {
                this.facts.symbol_mut(id).visibility = this.routine.visibility;
                this.facts
                    .flag(id, members::ON_BOTH_SIDES.when(this.routine.defines_module_functions));
            }
        });
    }

    /// Defines a method whose body is the call's block or lambda, and says whether it has one.
    fn block_as_method(&mut self, call: Call<'_>, name: Word<'_>, side: Side) -> bool {
        let lambda = call.arguments().find(|argument| argument.is(Kind::Lambda));
        let Some(code) = lambda
            .or(call.block())
            .or(call.arguments().nth(1).and_then(|made| made.field(Field::Block)))
        else {
            return false;
        };
        let extent = Extent {
            name: name.at,
            ..call.node.extent(call.node.first().unwrap_or(code), Some(code))
        };
        let id = self.define_method(name.text, SymbolKind::Method, side, extent);
        self.facts.flag(
            id,
            Flags::TEST.when(call.name == "test")
                | Flags::IMPLICIT.when(call.name.ends_with('!') || call.name == "subject"),
        );
        let routine = self.frame_of_method(id);
        self.inside(id, |this| {
            this.values(call.arguments().filter(|argument| {
                *argument != code && argument.field(Field::Block) != Some(code)
            }));
            this.in_frame(routine, |this| this.method_body(id, code));
        });
        if call.name == "scope" {
            let model = self.this_of(self.routine.owner, Side::Instance);
            let records = self.facts.operation(Operator::Records, &[model]);
            self.facts.set_value(id, records);
        }
        if call.name.starts_with("let") || call.name.starts_with("subject") {
            self.facts.set_parameters(id, &[]);
        }
        true
    }

    pub fn alias_or_undef(&mut self, node: Node<'_>) {
        let word = |node| Word::quoted(node).unwrap_or(Word::bare(node));
        match node.field(Field::Name).zip(node.field(Field::Alias)) {
            Some((name, _)) if name.is(Kind::GlobalVariable) => {}
            Some((name, original)) => self.alias(node, word(name), word(original)),
            None => {
                let object = self.this_of(self.routine.owner, self.routine.defines_on);
                node.children().for_each(|name| self.mention_method(object, word(name)));
            }
        }
    }

    fn alias(&mut self, whole: Node<'_>, name: Word<'_>, original: Word<'_>) {
        let object = self.this_of(self.routine.owner, self.routine.defines_on);
        self.forwarder(whole, name, object, original);
    }

    /// Defines a method that hands its arguments to the method `original` of `object`.
    fn forwarder(&mut self, whole: Node<'_>, name: Word<'_>, object: ExprId, original: Word<'_>) {
        let id = self.define_method(
            name.text,
            SymbolKind::Method,
            self.routine.defines_on,
            extent_of(whole, name),
        );
        let rest = self.facts.parameter("arguments", ExprId::UNKNOWN, Flags::REST);
        self.facts.set_parameters(id, &[rest]);
        self.inside(id, |this| {
            let (callee, arguments) =
                (this.refer_to_method(object, original), this.any_arguments());
            let result = this.facts.call(callee, &[arguments]);
            this.facts.infer_value(id, result);
        });
    }

    fn delegation(&mut self, call: Call<'_>) {
        let is_target_first = call.name != "delegate";
        let Some(target) =
            (if is_target_first { call.arguments().next() } else { call.option("to") })
        else {
            return;
        };
        let (this, word) =
            (self.this_of(self.routine.owner, self.routine.defines_on), Word::quoted(target));
        let object = match word {
            Some(variable) if variable.text.starts_with('@') => {
                let held = self.facts.member(this, variable.text, Space::Value);
                self.refer(variable, held, Role::Read)
            }
            Some(method) => {
                let callee = self.refer_to_method(this, method);
                self.facts.call(callee, &[])
            }
            None => self.value(target),
        };
        let prefix = call
            .option("prefix")
            .and_then(|prefix| if prefix.is(Kind::True) { word } else { Word::quoted(prefix) });
        let mut names = call.arguments().skip(usize::from(is_target_first)).flat_map(Word::all_in);
        while let Some(original) = names.next() {
            let name =
                (call.name == "def_delegator").then(|| names.next()).flatten().unwrap_or(original);
            let text = prefix
                .map_or(name.text.to_owned(), |prefix| format!("{}_{}", prefix.text, name.text));
            self.forwarder(call.node, Word { text: &text, ..name }, object, original);
        }
    }

    fn attributes(&mut self, call: Call<'_>, side: Side) -> Vec<SymbolId> {
        let is_writable = !call.name.ends_with("reader") && call.name != "attr";
        call.words().map(|name| self.define_attribute(call, name, side, is_writable)).collect()
    }

    /// Attributes of a class that its objects can use too.
    fn class_attributes(&mut self, call: Call<'_>) {
        for id in self.attributes(call, Side::Class) {
            self.facts.flag(id, members::ON_BOTH_SIDES);
        }
    }

    pub fn define_attribute(
        &mut self,
        call: Call<'_>,
        name: Word<'_>,
        side: Side,
        is_writable: bool,
    ) -> SymbolId {
        let spelled = [name.text, if call.name.ends_with("writer") { "=" } else { "" }].concat();
        let id =
            self.define_method(&spelled, SymbolKind::Property, side, extent_of(call.node, name));
        if is_writable {
            let value = self.facts.parameter("value", ExprId::UNKNOWN, Flags::OPTIONAL);
            self.facts.set_parameters(id, &[value]);
        }
        if call.name.starts_with("attr") {
            let (object, variable) =
                (self.this_of(self.routine.owner, side), format!("@{}", name.text));
            let held = self.facts.member(object, &variable, Space::Value);
            self.inside(id, |this| {
                this.refer(Word { text: &variable, ..name }, held, Role::Implicit)
            });
            self.facts.infer_value(id, held);
        }
        id
    }

    fn association(&mut self, call: Call<'_>, name: Word<'_>) {
        let id = self.define_attribute(call, name, Side::Instance, true);
        let is_many = call.name.ends_with("many");
        let given = call.option("class_name").map(Word::quoted);
        let class_name = match given {
            Some(Some(class)) => class.text.to_owned(),
            None if call.option("polymorphic").or(call.option("source")).is_none() => {
                camel_case(&if is_many { singular(name.text) } else { name.text.to_owned() })
            }
            _ => return,
        };
        let mut class = None;
        for step in class_name.split("::") {
            class = Some(match class {
                None if step.is_empty() => self.core_class("Object"),
                None => self.facts.name(step, Space::Value),
                Some(outer) => self.facts.member(outer, step, Space::Value),
            });
        }
        let (class, last) =
            (class.unwrap_or(ExprId::UNKNOWN), class_name.rsplit(':').next().unwrap_or(""));
        match given.flatten() {
            Some(Word { text, at }) => {
                let at = Position { column: at.column + (text.len() - last.len()) as u32, ..at };
                self.refer(Word { text: last, at }, class, Role::Read)
            }
            None => self.refer(Word { text: last, ..name }, class, Role::Implicit),
        };
        let record = self.facts.instance(class);
        let value =
            if is_many { self.facts.operation(Operator::Records, &[record]) } else { record };
        self.facts.infer_value(id, value);
    }

    /// Reads the methods that a macro is told to run, as in `before_action :load, if: :ready?`.
    fn callbacks(&mut self, call: Call<'_>) {
        let is_symbol = |argument: &Node<'_>| !argument.is(Kind::String);
        let mut run: Vec<_> = call
            .arguments()
            .filter(|_| call.is_callback() || lists(NAME_METHODS, call.name))
            .collect();
        run.extend(["if", "unless"].into_iter().filter_map(|option| call.option(option)));
        run.extend(call.option("with").filter(|_| call.name == "rescue_from"));
        let actions = ["only", "except"]
            .into_iter()
            .filter(|_| call.is_callback())
            .filter_map(|option| call.option(option));
        let object = self.this_of(self.routine.owner, self.routine.defines_on);
        let is_run = !call.name.starts_with("skip_") && !call.name.ends_with("_method");
        for name in run.into_iter().filter(is_symbol).flat_map(Word::all_in) {
            let method = self.refer_to_method(object, name);
            self.facts.set_role(method, if is_run { Role::Call } else { Role::Read });
            self.facts.attribute_to(LITERAL, method);
        }
        actions.flat_map(Word::all_in).for_each(|name| self.mention_method(object, name));
    }
}

/// Of one of the names that a statement declares. The others have no part in its signature.
fn extent_of(whole: Node<'_>, name: Word<'_>) -> Extent {
    Extent { name: name.at, signature_hash: 0, ..whole.extent(whole, None) }
}
