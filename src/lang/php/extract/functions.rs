//! Functions, methods and closures.

use super::docs::Doc;
use super::*;
use crate::facts::{Expr, Flags, Parameter, SymbolKind};
use crate::lang::common::extractor::Extractor;
use crate::lang::php::frameworks::models;

/// The first few exits of a function show what it returns.
const MAX_EXITS: usize = 8;

/// The declared types that do not say what they hold.
const CONTAINERS: [&str; 4] = [ARRAY, "Generator", "Iterator", "Traversable"];

impl Extract<'_> {
    /// Runs `read` as the body of `symbol`, which sees only the variables of the scopes in `visible`.
    /// Returns what its statements gave.
    pub fn in_frame(
        &mut self,
        symbol: SymbolId,
        mut visible: Vec<FrameId>,
        read: impl FnOnce(&mut Self),
    ) -> ExprId {
        self.inside(symbol, |this| {
            visible.push(this.facts.frame);
            let outer = std::mem::replace(
                &mut this.routine,
                Routine { frames: visible, ..Routine::default() },
            );
            let names = this.doc_names.len();
            read(this);
            this.doc_names.truncate(names);
            let Routine { returned, yielded, .. } = std::mem::replace(&mut this.routine, outer);
            let mut any =
                |exits: &[ExprId]| this.facts.either(&exits[..exits.len().min(MAX_EXITS)]);
            if yielded.is_empty() {
                return any(&returned);
            }
            let item = any(&yielded);
            this.facts.builtin("Generator", &[ExprId::UNKNOWN, item])
        })
    }

    pub fn function_declaration(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else { return };
        let (body, is_method) = (node.field(Field::Body), node.is(Kind::MethodDeclaration));
        let extent = node.extent(name, body);
        let id = if is_method {
            let is_constructor = name.text().eq_ignore_ascii_case("__construct");
            let kind = if is_constructor { SymbolKind::Constructor } else { SymbolKind::Method };
            self.facts.define(self.facts.frame, name.text(), kind, extent)
        } else {
            self.define_global(name.text(), SymbolKind::Function, extent)
        };
        self.set_modifiers(id, node);
        let is_magic = is_method && name.text().starts_with("__");
        self.facts.flag(id, Flags::BODILESS.when(body.is_none()) | Flags::IMPLICIT.when(is_magic));
        let class = self.class;
        self.class = if is_method { class } else { Class::NONE };
        let (doc, mut declared) = (Doc::above(node), ExprId::UNKNOWN);
        let returned = self.in_frame(id, Vec::new(), |this| {
            let is_test = this.attributes(node) || !doc.tags(&["test"]).is_empty();
            this.facts.flag(id, Flags::TEST.when(is_test));
            this.templates(id, &doc);
            let parameters = this.parameters(node, &doc, |this, index, declared| {
                this.or_inherited(id, Some(index), declared)
            });
            this.facts.set_parameters(id, &parameters);
            let (tagged, written) =
                (this.tagged_type(&doc, "return"), this.of_type(node.field(Field::ReturnType)));
            declared = this.documented(tagged, written);
            this.value(body);
        });
        let is_vague = models::lacks_its_model(self.facts.last_name(declared));
        let may_be_of_model = class.has_bases
            || class
                .id
                .some()
                .is_some_and(|class| self.facts.symbol(class).kind == SymbolKind::Trait);
        let returned = self.facts.inferred(returned);
        let result = if is_vague {
            self.documented(returned, declared)
        } else {
            declared.known().unwrap_or(returned)
        };
        let result = if doc.tags(&["return"]).is_empty() {
            self.or_inherited(id, None, result)
        } else {
            result
        };
        self.facts.set_value(id, result);
        if self.class.has_bases && name.text() == "getFacadeAccessor" {
            self.facade(node);
        }
        self.class = class;
        if is_method && may_be_of_model {
            self.offer_by_convention(id, node, declared);
        }
    }

    /// A method that does not document a parameter, or else its result, takes over what the method
    /// that it overrides says, where its own type says less.
    fn or_inherited(&mut self, method: SymbolId, parameter: Option<usize>, own: ExprId) -> ExprId {
        let says_enough = match self.facts.expr(own) {
            Expr::Instance(_) => !CONTAINERS.contains(&self.facts.last_name(own)),
            Expr::Unknown | Expr::Inferred(_) | Expr::Function { .. } => false,
            _ => true,
        };
        if says_enough
            || !self.class.has_bases
            || self.facts.symbol(method).kind != SymbolKind::Method
        {
            return own;
        }
        let method = self.facts.add(Expr::Symbol(method));
        let position =
            parameter.map_or(ExprId::UNKNOWN, |index| self.facts.literal_text(&index.to_string()));
        self.facts.operation(Operator::Inherited, &[own, method, position])
    }

    /// Declares the parameters of a function. `undocumented` completes the type of one that has no `@param`.
    pub fn parameters(
        &mut self,
        function: Node<'_>,
        doc: &Doc,
        undocumented: impl Fn(&mut Self, usize, ExprId) -> ExprId,
    ) -> Vec<Parameter> {
        let (tags, mut parameters) = (self.tagged_variables(doc, "param"), Vec::new());
        for (index, node) in function.children_in(Field::Parameters).enumerate() {
            let name = node
                .field(Field::Name)
                .and_then(|name| if name.is(Kind::ByRef) { name.first() } else { Some(name) });
            let Some(name) = name else { continue };
            let is_promoted =
                node.is(Kind::PropertyPromotionParameter) && self.class.id.some().is_some();
            let tagged =
                tags.iter().find(|(tagged, _)| tagged == name.text()).map(|&(_, value)| value);
            let tagged = tagged.or_else(|| {
                is_promoted.then(|| self.tagged_type(&Doc::above(node), "var").known())?
            });
            self.attributes(node);
            let declared = self.of_type(node.field(Field::Type));
            let value = match tagged {
                Some(tagged) => self.documented(tagged, declared),
                None => undocumented(self, index, declared),
            };
            let (default, is_rest) =
                (node.field(Field::DefaultValue), node.is(Kind::VariadicParameter));
            self.value(default);
            let held = if is_rest { self.array_of(value) } else { value };
            self.facts.declare(name.text(), held, ExprId::UNKNOWN);
            let (bare, flags) =
                (name.first().unwrap_or(name), Flags::OPTIONAL.when(default.is_some()));
            parameters.push(self.facts.parameter(
                bare.text(),
                value,
                flags | Flags::REST.when(is_rest),
            ));
            if is_promoted {
                let id = self.define_property(bare, SymbolKind::Field, node.extent(bare, None));
                self.set_modifiers(id, node);
                self.facts.set_value(id, value);
                self.hooks(id, node);
            }
        }
        parameters
    }

    pub fn closure(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let is_arrow = node.is(Kind::ArrowFunction);
        let used =
            node.child(Kind::AnonymousFunctionUseClause).into_iter().flat_map(Node::descendants);
        let used = used.filter(|part| part.is(Kind::VariableName));
        let captured: Vec<_> = used.map(|name| (name.text(), self.variable(name.text()))).collect();
        let visible = if is_arrow { self.routine.frames.clone() } else { Vec::new() };
        let (mut parameters, mut declared) = (Vec::new(), ExprId::UNKNOWN);
        let returned = self.in_frame(self.facts.within, visible, |this| {
            this.attributes(node);
            for (name, value) in captured {
                this.facts.declare(name, value, ExprId::UNKNOWN);
            }
            let given = |this: &mut Self, index, declared: ExprId| {
                declared.known().unwrap_or_else(|| this.facts.parameter_of(expected, index))
            };
            parameters = this.parameters(node, &Doc::above(node), given);
            declared = this.of_type(node.field(Field::ReturnType));
            let value = this.value(node.field(Field::Body));
            this.routine.returned.extend(is_arrow.then_some(value));
        });
        let parameters: Vec<_> = parameters.iter().map(|parameter| parameter.value).collect();
        let result = declared.known().unwrap_or_else(|| self.facts.inferred(returned));
        self.facts.function(&parameters, result)
    }
}
