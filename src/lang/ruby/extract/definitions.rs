//! Classes, modules, methods and their parameters.

use super::*;
use crate::facts::{Expr, Extent, Flags, FrameKind, Parameter, Posting, Role, Space, SymbolKind};
use crate::lang::ruby::rules::{members, names};

/// Further mixins of one declaration are left out.
const MAX_BASES: usize = 128;

/// The first few exits of a method show what it gives.
const MAX_RESULTS: usize = 8;

/// The module whose methods, by convention, the includers of the module around it get as their own.
const CLASS_METHODS: &str = "ClassMethods";

/// What the interpreter, its library and the common frameworks call by themselves.
const CALLED_IMPLICITLY: &str = "initialize initialize_copy initialize_dup initialize_clone method_missing
    respond_to_missing? const_missing const_added inherited included extended prepended append_features
    prepend_features extend_object method_added singleton_method_added to_s to_str to_a to_ary to_h to_hash to_i to_int
    to_proc to_io to_path inspect hash eql? coerce each succ call deconstruct deconstruct_keys marshal_dump marshal_load
    encode_with init_with to_json as_json to_param perform validate_each setup teardown";

impl Extract<'_> {
    pub fn class_or_module(&mut self, node: Node<'_>) {
        let kind = if node.is(Kind::Class) { SymbolKind::Class } else { SymbolKind::Module };
        let Some(id) =
            node.field(Field::Name).and_then(|name| self.define_constant(node, name, kind))
        else {
            self.walk(node);
            return;
        };
        self.inside(id, |this| {
            if let Some(superclass) = node.field(Field::Superclass).and_then(Node::first) {
                this.inherit(id, Relation::Superclass, superclass);
            }
            let members = this.facts.symbol(id).members;
            let routine = Routine::new(members, id, this.this_of(id, Side::Class));
            this.in_new_locals(routine, |this| this.value(node.field(Field::Body)));
        });
    }

    /// Defines the constant that `path` spells. For a class or a module, the value is the `A` of `A::B`.
    pub fn define_constant(
        &mut self,
        whole: Node<'_>,
        path: Node<'_>,
        kind: SymbolKind,
    ) -> Option<SymbolId> {
        let name = constant_name(path)?;
        let qualifier = path.is(Kind::ScopeResolution).then(|| self.qualifier(path, Space::Type));
        if kind == SymbolKind::Constant && qualifier.is_some() {
            // It belongs to the module that is named, so that is reopened for it.
            let part = self.reopen(whole, path.field(Field::Scope), qualifier?);
            let id = self.facts.define(
                self.facts.symbol(part).members,
                name.text(),
                kind,
                whole.extent(name, None),
            );
            self.publish(id, None);
            return Some(id);
        }
        let body =
            whole.field(Field::Body).or_else(|| whole.field(Field::Right)?.field(Field::Block));
        let extent = whole.extent(name, body.filter(|_| kind != SymbolKind::Constant));
        let id = self.facts.define(self.routine.nesting, name.text(), kind, extent);
        self.publish(id, qualifier);
        if kind != SymbolKind::Constant {
            self.facts.set_value(id, qualifier.unwrap_or(ExprId::UNKNOWN));
            self.facts.flag(id, Flags::PARTIAL);
            self.open_members(id);
        }
        if kind == SymbolKind::Module && name.text() == CLASS_METHODS {
            self.give_to_includers(id);
        }
        Some(id)
    }

    /// Lets other files find a constant, and the namespaces that only its qualifier speaks of.
    fn publish(&mut self, id: SymbolId, qualifier: Option<ExprId>) {
        let symbol = *self.facts.symbol(id);
        let around = self.facts.frame_at(symbol.frame).owner.some();
        let around = around.map_or("", |owner| self.facts.text(self.facts.symbol(owner).name));
        let holder = qualifier.map_or(around, |qualifier| self.facts.last_name(qualifier));
        let mut keys = vec![names::constant_key(holder, self.facts.text(symbol.name))];
        let mut step = qualifier.unwrap_or(ExprId::UNKNOWN);
        while let Expr::Member { name, of, .. } = self.facts.expr(step) {
            keys.push(names::namespace_key(self.facts.last_name(of), self.facts.text(name)));
            step = of;
        }
        if let Expr::Name { name, .. } = self.facts.expr(step) {
            keys.push(names::namespace_key("", self.facts.text(name)));
        }
        keys.iter().for_each(|key| self.facts.post(Posting::Key, key));
    }

    fn open_members(&mut self, id: SymbolId) {
        self.facts.symbol_mut(id).members =
            self.facts.new_frame(FrameKind::Members, self.routine.nesting, id);
    }

    /// A class with no name, for the methods that a block defines.
    pub fn anonymous_class(&mut self, node: Node<'_>) -> SymbolId {
        let id = self.facts.define(FrameId::NONE, "", SymbolKind::Class, node.extent(node, None));
        self.open_members(id);
        id
    }

    /// A part that adds to `class` from outside its declarations.
    pub fn reopen(
        &mut self,
        whole: Node<'_>,
        written: Option<Node<'_>>,
        class: ExprId,
    ) -> SymbolId {
        let name = written.and_then(constant_name);
        let extent = whole.extent(name.unwrap_or(whole), whole.field(Field::Block));
        let id = self.facts.define(
            FrameId::NONE,
            name.map_or("", Node::text),
            SymbolKind::Extension,
            extent,
        );
        let object = self.facts.instance(class);
        self.facts.set_value(id, object);
        self.open_members(id);
        id
    }

    /// A part of the owner's `ClassMethods`.
    pub fn class_methods(&mut self, at: Position) -> SymbolId {
        let members = self.facts.symbol(self.routine.owner).members;
        self.facts
            .defined_in(members, CLASS_METHODS)
            .filter(|&id| self.facts.symbol(id).members.some().is_some())
            .unwrap_or_else(|| {
                let id =
                    self.facts.define(members, CLASS_METHODS, SymbolKind::Module, Extent::at(at));
                self.facts.flag(id, Flags::HIDDEN | Flags::PARTIAL);
                self.open_members(id);
                self.give_to_includers(id);
                id
            })
    }

    fn give_to_includers(&mut self, id: SymbolId) {
        let is_module = |parent: &SymbolId| self.facts.symbol(*parent).kind == SymbolKind::Module;
        if let Some(parent) = self.facts.symbol(id).parent.some().filter(is_module) {
            let module = self.facts.add(Expr::Symbol(id));
            self.relate(parent, Relation::ExtendIncluder, module);
        }
    }

    /// Reads `base`, which `heir` takes in.
    pub fn inherit(&mut self, heir: SymbolId, relation: Relation, base: Node<'_>) {
        let value = if constant_name(base).is_some() {
            let class = self.constant(base, Space::Type);
            self.facts.set_role(class, Role::Inherit);
            class
        } else {
            self.value(base)
        };
        match self.class_maker(base) {
            Some(call) if relation == Relation::Superclass => self.take_made_members(heir, call),
            _ => self.relate(heir, relation, value),
        }
    }

    pub fn relate(&mut self, heir: SymbolId, relation: Relation, class: ExprId) {
        let mut bases = self.facts.items(self.facts.symbol(heir).bases).to_vec();
        if bases.len() < MAX_BASES {
            let word = self.facts.literal_text(relation.word());
            let arguments = self.facts.list(&[word]);
            bases.push(self.facts.add(Expr::Construct { class, arguments }));
            self.facts.set_bases(heir, &bases);
            self.note_content(heir);
        }
    }

    /// Most declarations of a namespace hold only constants, and need not be opened to find a method.
    fn note_content(&mut self, part: SymbolId) {
        let key = names::content_key(self.facts.text(self.facts.symbol(part).name));
        self.facts.post(Posting::Key, &key);
    }

    /// What `self` is on one side of a part.
    pub fn this_of(&mut self, owner: SymbolId, side: Side) -> ExprId {
        let Some(owner) = owner.some() else { return self.facts.builtin("Object", &[]) };
        let object = self.facts.add(Expr::This(owner));
        if side == Side::Class { self.facts.add(Expr::TypeOf(object)) } else { object }
    }

    pub fn in_frame<T>(&mut self, routine: Routine, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.routine, routine);
        let result = read(self);
        self.routine = outer;
        result
    }

    /// Reads the body of a `class` or a `def`, which sees none of the locals around it.
    fn in_new_locals<T>(&mut self, routine: Routine, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.facts.frame, routine.nesting);
        let result = self.in_block(|this| this.in_frame(routine, read));
        self.facts.frame = outer;
        result
    }

    /// The part and the side that hold the methods of one object alone.
    fn singleton(&mut self, whole: Node<'_>, object: Node<'_>) -> (SymbolId, Side) {
        let owner = self.routine.owner.some();
        let is_owner = |owner: &SymbolId| {
            is_self(object) && self.routine.state_on == Side::Class
                || object.text() == self.facts.text(self.facts.symbol(*owner).name)
        };
        let owner = owner.filter(is_owner);
        let value = self.value(object);
        match owner {
            Some(owner) => (owner, Side::Class),
            None if constant_name(object).is_some() => {
                (self.reopen(whole, Some(object), value), Side::Class)
            }
            None => {
                let (id, class) =
                    (self.anonymous_class(whole), self.facts.add(Expr::TypeOf(value)));
                self.relate(id, Relation::Superclass, class);
                (id, Side::Instance)
            }
        }
    }

    pub fn singleton_class(&mut self, node: Node<'_>) {
        let Some(object) = node.field(Field::Value) else { return };
        let (owner, side) = self.singleton(node, object);
        let this = self.this_of(owner, Side::Class);
        let is_for_includer = self.routine.is_for_includer;
        let routine = Routine {
            defines_on: side,
            is_for_includer,
            ..Routine::new(self.routine.nesting, owner, this)
        };
        self.in_new_locals(routine, |this| this.value(node.field(Field::Body)));
    }

    pub fn method(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            self.walk(node);
            return;
        };
        let mut routine = self.routine;
        if let Some(object) = node.field(Field::Object) {
            (routine.owner, routine.defines_on) = self.singleton(node, object);
            (routine.visibility, routine.defines_module_functions) = (Visibility::Public, false);
        }
        self.in_frame(routine, |this| {
            let extent = node.extent(name, node.field(Field::Body).or_else(|| node.token("end")));
            let id = this.define_method(
                name.text(),
                SymbolKind::Method,
                this.routine.defines_on,
                extent,
            );
            let routine = this.frame_of_method(id);
            this.inside(id, |this| this.in_new_locals(routine, |this| this.method_body(id, node)));
        });
    }

    pub fn define_method(
        &mut self,
        name: &str,
        kind: SymbolKind,
        side: Side,
        extent: Extent,
    ) -> SymbolId {
        let (owner, side) = match self.routine.owner.some() {
            Some(_) if side == Side::Class && self.routine.is_for_includer => {
                (Some(self.class_methods(extent.name)), Side::Instance)
            }
            owner => (owner, side),
        };
        let kind = match (owner, kind) {
            (None, SymbolKind::Method) => SymbolKind::Function,
            (_, SymbolKind::Method) if name == "initialize" && side == Side::Instance => {
                SymbolKind::Constructor
            }
            _ => kind,
        };
        let id = self.define_member(owner, name, kind, side, extent);
        let class = owner.map_or("", |owner| self.facts.text(self.facts.symbol(owner).name));
        let is_public = self.routine.visibility == Visibility::Public;
        // Routes name the actions of a controller, and a mailer's are called on its class.
        let is_action = is_public
            && kind == SymbolKind::Method
            && side == Side::Instance
            && (class.ends_with("Controller") || class.ends_with("Mailer"));
        let is_operator = !name.starts_with(|first: char| first.is_alphabetic() || first == '_');
        let flags = Flags::IMPLICIT
            .when(is_action || is_operator || lists(CALLED_IMPLICITLY, name))
            | Flags::TEST.when(
                name.starts_with("test_") && (class.starts_with("Test") || class.ends_with("Test")),
            )
            | members::ON_BOTH_SIDES.when(self.routine.defines_module_functions);
        self.facts.flag(id, flags);
        self.facts.symbol_mut(id).visibility = self.routine.visibility;
        id
    }

    pub fn define_member(
        &mut self,
        owner: Option<SymbolId>,
        name: &str,
        kind: SymbolKind,
        side: Side,
        extent: Extent,
    ) -> SymbolId {
        let frame = owner.map_or(FrameId::FILE, |owner| self.facts.symbol(owner).members);
        if let Some(owner) = owner {
            self.note_content(owner);
        }
        let id = self.facts.define(frame, name, kind, extent);
        self.facts.flag(id, Flags::STATIC.when(side == Side::Class && owner.is_some()));
        id
    }

    pub fn frame_of_method(&mut self, id: SymbolId) -> Routine {
        let symbol = *self.facts.symbol(id);
        let owner = self.facts.frame_at(symbol.frame).owner;
        let side = if symbol.is(Flags::STATIC) { Side::Class } else { Side::Instance };
        let mut this = self.this_of(owner, side);
        if symbol.is(members::ON_BOTH_SIDES) {
            let module = self.this_of(owner, Side::Class);
            this = self.facts.both(&[module, this]);
        }
        Routine {
            state_on: side,
            method: Some(id),
            ..Routine::new(self.routine.nesting, owner, this)
        }
    }

    /// Reads the parameters and the body of a `def`, or of a block that serves as a method.
    pub fn method_body(&mut self, id: SymbolId, node: Node<'_>) {
        let outer = std::mem::take(&mut self.results);
        let mut parameters = self.parameters(node.field(Field::Parameters), ExprId::UNKNOWN);
        let last = self.value(node.field(Field::Body));
        let Results { mut returned, yielded } = std::mem::replace(&mut self.results, outer);
        returned.truncate(MAX_RESULTS);
        returned.push(last);
        let value = self.facts.either(&returned);
        self.facts.infer_value(id, value);
        // Required parameters are filled first, wherever they stand.
        parameters.sort_by_key(|parameter| parameter.flags != Flags::NONE);
        if !yielded.is_empty() {
            let given = self.facts.sample(&yielded);
            parameters.push(self.facts.parameter(
                members::BLOCK,
                given,
                Flags::KEYWORD | Flags::OPTIONAL,
            ));
        }
        self.facts.set_parameters(id, &parameters);
    }

    /// Declares parameters as locals. `given` is a tuple of what they receive.
    pub fn parameters(&mut self, list: Option<Node<'_>>, given: ExprId) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for (index, parameter) in list.into_iter().flat_map(Node::children).enumerate() {
            let default = parameter.field(Field::Value).map(|default| self.value(default));
            let name = parameter.field(Field::Name).unwrap_or(parameter);
            let (flags, value) = match parameter.kind() {
                Kind::SplatParameter | Kind::ForwardParameter => {
                    (Some(Flags::REST), self.facts.builtin("Array", &[]))
                }
                Kind::HashSplatParameter => {
                    (Some(Flags::REST | Flags::KEYWORD), self.facts.builtin("Hash", &[]))
                }
                Kind::BlockParameter => (None, self.facts.builtin("Proc", &[])),
                Kind::KeywordParameter => (Some(Flags::KEYWORD), ExprId::UNKNOWN),
                Kind::Identifier | Kind::OptionalParameter => {
                    (Some(Flags::NONE), self.facts.nth(given, index))
                }
                Kind::DestructuredParameter => {
                    self.parameters(Some(parameter), ExprId::UNKNOWN);
                    (Some(Flags::NONE), ExprId::UNKNOWN)
                }
                _ => continue,
            };
            if name.is(Kind::Identifier) {
                let value = self.called(name.text(), value);
                self.facts.declare(name.text(), ExprId::UNKNOWN, value);
            }
            let flags = flags.map(|flags| flags | Flags::OPTIONAL.when(default.is_some()));
            parameters.extend(
                flags.map(|flags| self.facts.parameter(name.text(), ExprId::UNKNOWN, flags)),
            );
        }
        parameters
    }
}
