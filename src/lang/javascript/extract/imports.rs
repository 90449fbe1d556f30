//! Imports and exports, of ES modules and of CommonJS.

use super::functions::Context;
use super::objects::{Data, Holder};
use super::*;
use crate::facts::{Expr, Flags, NameId, Role, Space, Symbol};
use crate::lang::common::extractor::Extractor;
use crate::lang::common::registrations::LITERAL;
use crate::lang::javascript::rules::modules;

#[derive(Default)]
pub struct Exports {
    /// Whether the file imports or exports anything. If not, its declarations are global.
    is_module: bool,
    /// The names of the file's scope that an export mentions.
    names: Vec<NameId>,
    /// The variables that hold `module.exports`.
    aliases: Vec<String>,
    /// The definition that `module.exports` is.
    whole: Option<SymbolId>,
}

impl Extract<'_> {
    pub fn import(&mut self, node: Node<'_>) {
        self.exports.is_module |= self.facts.frame == FrameId::FILE;
        let required = node.child(Kind::ImportRequireClause);
        let Some(source) = required.unwrap_or(node).field(Field::Source) else { return };
        let (module, frame, lines) =
            (self.facts.module(unquoted(source)), self.facts.frame, node.lines());
        if required.or(node.child(Kind::ImportClause)).is_none() {
            self.facts.load(module, lines);
        }
        for clause in
            required.or(node.child(Kind::ImportClause)).into_iter().flat_map(Node::children)
        {
            match clause.kind() {
                Kind::Identifier => {
                    let export = if required.is_some() { WHOLE_EXPORT } else { "default" };
                    let target = self.facts.member(module, export, Space::Any);
                    self.facts.refer_at(clause, target, Role::Import);
                    self.facts.import(frame, clause.text(), target, lines);
                }
                Kind::NamespaceImport => {
                    clause.first().map(|name| self.facts.import(frame, name.text(), module, lines));
                }
                Kind::NamedImports => clause
                    .children()
                    .for_each(|item| self.specifier(item, Some(module), frame, lines)),
                _ => {}
            }
        }
    }

    /// `name` or `name as alias`, taken from `module` or else from the current scope.
    fn specifier(
        &mut self,
        node: Node<'_>,
        module: Option<ExprId>,
        frame: FrameId,
        lines: (u32, u32),
    ) {
        let mut names = node.parts().filter(|part| !part.is_token() || part.text() == "default");
        let Some(name) = names.next() else { return };
        let alias = names.last().unwrap_or(name);
        let target = match module {
            Some(module) => self.facts.member(module, unquoted(name), Space::Any),
            None => self.facts.name(unquoted(name), Space::Any),
        };
        let written = [name, alias]
            .into_iter()
            .find(|name| name.is(Kind::Identifier) && name.text() != "default");
        written.map(|written| self.facts.refer_at(written, target, Role::Import));
        // In a namespace, `export { name }` would otherwise bind the name to itself.
        if module.is_some() || frame == EXPORTS || name != alias {
            self.facts.import(frame, unquoted(alias), target, lines);
        }
        self.note_exported(target);
    }

    /// `import A = B.C`.
    pub fn import_alias(&mut self, node: Node<'_>) {
        let (Some(name), Some(path)) = (node.first(), node.children().nth(1)) else { return };
        let parts = path
            .descendants()
            .filter(|part| matches!(part.kind(), Kind::Identifier | Kind::PropertyIdentifier));
        let target = parts.fold(None, |outer, part| {
            Some(match outer {
                Some(outer) => self.facts.refer_to_member(outer, part, Space::Any, Role::Import),
                None => self.facts.refer_to_name(part, Space::Any, Role::Import),
            })
        });
        self.facts.import(
            self.facts.frame,
            name.text(),
            target.unwrap_or(ExprId::UNKNOWN),
            node.lines(),
        );
    }

    pub fn export(&mut self, node: Node<'_>) {
        let at_top = self.facts.frame == FrameId::FILE;
        self.exports.is_module |= at_top;
        let (frame, lines) = (if at_top { EXPORTS } else { self.facts.frame }, node.lines());
        let module = node.field(Field::Source).map(|source| self.facts.module(unquoted(source)));
        if let Some(declaration) = node.field(Field::Declaration) {
            self.export_declaration(node, declaration, frame);
        } else if let Some((name, value)) = node.token("default").zip(node.field(Field::Value)) {
            self.export_value(Naming { name, frame, lead: node, whole: node }, "default", value);
        } else if let Some(clause) = node.child(Kind::ExportClause) {
            clause.children().for_each(|item| self.specifier(item, module, frame, lines));
        } else if let Some(module) = module {
            let name = node.child(Kind::NamespaceExport).and_then(|export| export.parts().last());
            self.facts.import(frame, name.map_or("", unquoted), module, lines);
        } else if let Some((name, value)) =
            node.token("export").zip(node.last()).filter(|_| node.has_token("="))
        {
            self.export_value(Naming { name, frame, lead: node, whole: node }, WHOLE_EXPORT, value);
        } else if !node.has_token("namespace") {
            self.statements(node.children());
        }
    }

    fn export_declaration(&mut self, statement: Node<'_>, declaration: Node<'_>, frame: FrameId) {
        let first = self.facts.symbol_count();
        self.declaration(declaration, statement);
        if declaration.is(Kind::ImportAlias) && frame == EXPORTS {
            let name = declaration.first().map_or("", Node::text);
            let target = self.facts.name(name, Space::Any);
            self.facts.import(frame, name, target, statement.lines());
        }
        let is_default = statement.has_token("default");
        for id in (first..self.facts.symbol_count()).map(SymbolId::from) {
            let Symbol { frame: bound_in, name, .. } = *self.facts.symbol(id);
            if bound_in != self.facts.frame {
                continue;
            }
            self.facts.symbol_mut(id).visibility = Visibility::Public;
            self.facts.flag(id, Flags::EXPORTED.when(!is_default));
            if is_default {
                let target =
                    self.facts.add(Expr::Name { space: Space::Any, name, frame: bound_in });
                let line = statement.lines().0;
                self.facts.import(frame, "default", target, (line, line));
            }
        }
    }

    /// Binds `export` to a value. One with no name of its own is called as `naming` says.
    fn export_value(&mut self, naming: Naming<'_>, export: &str, value: Node<'_>) -> ExprId {
        let inner = without_parentheses(value);
        let line = naming.lead.lines().0;
        if is_path(inner) && !self.is_local(inner) || self.is_required(inner) {
            let target = match inner.kind() {
                Kind::Identifier => self.facts.refer_to_name(inner, Space::Any, Role::Import),
                _ => self.value(inner),
            };
            self.facts.import(naming.frame, export, target, naming.whole.lines());
            self.note_exported(target);
            return target;
        }
        let is_definition = is_function(inner) || inner.is(Kind::Class);
        let naming = match inner.field(Field::Name).filter(|_| is_definition) {
            Some(name) => Naming {
                name,
                frame: self.facts.new_frame(FrameKind::Block, self.facts.frame, SymbolId::NONE),
                ..naming
            },
            None => naming,
        };
        let id = SymbolId::from(self.facts.symbol_count());
        if is_function(inner) {
            self.define(naming, SymbolKind::Function, inner.field(Field::Body));
            let this = self.receiver_of_function(id);
            self.function(
                inner,
                id,
                Context { expected: ExprId::UNKNOWN, this, lead: naming.lead },
            );
        } else {
            let holder =
                Holder { frame: naming.frame, this: Receiver::UNKNOWN, data: Data::Members };
            self.add_member(naming, value, holder, ExprId::UNKNOWN);
        }
        let name = self.facts.intern(naming.name.text());
        let target = self.facts.add(Expr::Name { space: Space::Any, name, frame: naming.frame });
        if naming.name.text() != export {
            self.facts.import(
                if naming.frame == self.facts.frame { naming.frame } else { EXPORTS },
                export,
                target,
                (line, line),
            );
        }
        if id.index() < self.facts.symbol_count() {
            self.facts.symbol_mut(id).visibility = Visibility::Public;
        }
        target
    }

    /// `module.exports = value`.
    pub fn export_whole(&mut self, naming: Naming<'_>, mut value: Node<'_>) -> ExprId {
        self.exports.is_module = true;
        while let Some(inner) = self.passed_through(value) {
            value = inner;
        }
        if value.is(Kind::Object) {
            let this = Receiver::of(self.own_exports());
            self.fill(value, Holder { frame: EXPORTS, this, data: Data::Members });
        } else {
            let first = self.facts.symbol_count();
            let target = self.export_value(naming, WHOLE_EXPORT, value);
            if value.is(Kind::Identifier) && !self.is_local(value) {
                // From here on, `exports` is another name of the exported symbol.
                let alias = self.facts.add(self.facts.expr(target));
                self.facts.refer_at(naming.name, alias, Role::Import);
                self.facts.import(EXPORTS, naming.name.text(), target, naming.name.lines());
            }
            self.exports.whole = match value.kind() {
                Kind::Identifier => self.visible_symbol(value.text()),
                _ => (first < self.facts.symbol_count()).then(|| first.into()),
            };
        }
        self.own_exports()
    }

    /// The value inside `(…)`, `exports = …` or `Object.freeze(…)`.
    fn passed_through<'t>(&mut self, node: Node<'t>) -> Option<Node<'t>> {
        match node.kind() {
            Kind::ParenthesizedExpression => node.first(),
            Kind::AssignmentExpression if self.is_exports_object(node.field(Field::Left)?) => {
                node.field(Field::Right)
            }
            Kind::CallExpression if node.field(Field::Function)?.text() == "Object.freeze" => {
                node.children_in(Field::Arguments).next()
            }
            _ => None,
        }
    }

    /// After `module.exports = A`, a further export is a member of `A` too.
    pub fn attach_to_whole_export(&mut self, name: Node<'_>, statement: Node<'_>) {
        self.exports.is_module = true;
        if let Some(whole) = self.exports.whole {
            let (members, id) = (self.facts.members_of(whole), self.facts.intern(name.text()));
            let target = self.facts.add(Expr::Name { space: Space::Any, name: id, frame: EXPORTS });
            self.facts.import(
                members,
                name.text(),
                target,
                (statement.lines().0, statement.lines().0),
            );
        }
    }

    /// Notes a variable of the file that is initialised as in `var app = module.exports = …`.
    pub fn note_initializer(
        &mut self,
        id: SymbolId,
        name: Node<'_>,
        initializer: Option<Node<'_>>,
    ) {
        let target = initializer.map(|value| {
            value
                .field(Field::Left)
                .filter(|_| value.is(Kind::AssignmentExpression))
                .unwrap_or(value)
        });
        if target.is_some_and(|target| self.is_exports_object(target)) {
            self.exports.aliases.push(name.text().to_owned());
            self.facts.symbol_mut(id).visibility = Visibility::Public;
        }
    }

    pub fn is_exports_object(&mut self, node: Node<'_>) -> bool {
        match node.text() {
            _ if self.typing == Typing::Ambient => false,
            "module.exports" => true,
            // The `exports` that a wrapper function receives is the module's; a variable of that name is not.
            "exports" => {
                let name = self.facts.intern("exports");
                self.typing == Typing::Documented
                    && self.facts.local(name).is_none_or(|value| value.known().is_none())
            }
            name => self.exports.aliases.iter().any(|alias| alias == name) && !self.is_local(node),
        }
    }

    /// What `require` of this very file gives.
    pub fn own_exports(&mut self) -> ExprId {
        let module = self.facts.module("");
        self.facts.member(module, WHOLE_EXPORT, Space::Any)
    }

    /// The module of `require("…")` or `import("…")`.
    pub fn imported_module(&mut self, call: Node<'_>) -> Option<ExprId> {
        let specifier = required_specifier(call, true)?;
        self.exports.is_module |= required_specifier(call, false).is_some();
        let module = self.facts.module(specifier);
        self.facts.load(module, call.lines());
        Some(module)
    }

    /// The module of an `import("…")` that the grammar was shown as a name.
    pub fn inline_import(&mut self, name: Node<'_>) -> Option<ExprId> {
        let quoted = name.text().strip_prefix("import(")?.strip_suffix(')')?;
        let module = self.facts.module(quoted.trim_matches(['"', '\'']));
        self.facts.load(module, name.lines());
        Some(module)
    }

    /// Routers, `lazy` and their like take `() => import("…")` to mean the module's default export.
    pub fn lazy_import(&mut self, body: Node<'_>) {
        if let (Some(specifier), None) =
            (required_specifier(body, true), required_specifier(body, false))
        {
            let module = self.facts.module(specifier);
            let default = self.facts.member(module, "default", Space::Any);
            self.facts.reach(LITERAL, "default", body.position(), default);
        }
    }

    /// Whether it is `require("…")` or a member of that.
    pub fn is_required(&self, mut node: Node<'_>) -> bool {
        while let Some(object) =
            node.field(Field::Object).filter(|_| node.is(Kind::MemberExpression))
        {
            node = object;
        }
        required_specifier(node, false).is_some()
    }

    pub fn note_exported(&mut self, target: ExprId) {
        if let Expr::Name { name, .. } = self.facts.expr(target) {
            self.exports.names.push(name);
        }
    }

    pub fn finish_exports(&mut self) {
        if !self.exports.is_module {
            self.facts.setting(modules::SCRIPT, "");
            return self.publish_globals(FrameId::FILE);
        }
        self.exports.names.sort_unstable();
        for id in (0..self.facts.symbol_count()).map(SymbolId::from) {
            let symbol = self.facts.symbol_mut(id);
            if symbol.frame == FrameId::FILE
                && self.exports.names.binary_search(&symbol.name).is_ok()
            {
                symbol.visibility = Visibility::Public;
            }
            symbol.flags |= Flags::EXPORTED
                .when(symbol.frame == FrameId::FILE && self.typing == Typing::Ambient);
        }
    }
}

fn required_specifier<'t>(call: Node<'t>, or_imported: bool) -> Option<&'t str> {
    let function = call.field(Field::Function).filter(|_| call.is(Kind::CallExpression))?;
    let is_loader = function.text() == "require" || or_imported && function.is(Kind::Import);
    let argument = call.children_in(Field::Arguments).next().filter(|_| is_loader)?;
    let is_literal = argument.is(Kind::String)
        || argument.is(Kind::TemplateString) && !argument.text().contains("${");
    Some(unquoted(argument)).filter(|specifier| is_literal && !specifier.is_empty())
}
