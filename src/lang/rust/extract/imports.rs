//! `use` and `extern crate`.

use super::attributes::Item;
use super::*;
use crate::facts::{Role, Space};
use crate::lang::rust::rules::{modules, names};

impl Extract<'_> {
    pub fn use_declaration(&mut self, item: Item<'_, '_>) {
        if let Some(tree) = item.node.field(Field::Argument) {
            self.use_tree(item, None, tree);
        }
    }

    fn use_tree(&mut self, item: Item<'_, '_>, prefix: Option<ExprId>, tree: Node<'_>) {
        match tree.kind() {
            Kind::UseList => tree.children().for_each(|tree| self.use_tree(item, prefix, tree)),
            Kind::ScopedUseList => {
                let prefix = tree
                    .field(Field::Path)
                    .map(|path| self.use_path(prefix, path, Space::Type))
                    .or(prefix);
                tree.children_in(Field::List).for_each(|tree| self.use_tree(item, prefix, tree));
            }
            Kind::UseWildcard => {
                if let Some(module) =
                    tree.first().map(|path| self.use_path(prefix, path, Space::Type)).or(prefix)
                {
                    self.import(item, "", module);
                }
            }
            _ => {
                let path =
                    if tree.is(Kind::UseAsClause) { tree.field(Field::Path) } else { Some(tree) };
                let Some(target) = path.map(|path| self.use_path(prefix, path, Space::Any)) else {
                    return;
                };
                let original = self.facts.last_name(target);
                let name = match tree.field(Field::Alias).map(Node::text) {
                    Some("_") => names::anonymous(original),
                    alias => alias.unwrap_or(original).to_owned(),
                };
                if !name.is_empty() {
                    self.import(item, &name, target);
                }
            }
        }
    }

    fn use_path(&mut self, prefix: Option<ExprId>, path: Node<'_>, space: Space) -> ExprId {
        let (prefix, name) = match (path.field(Field::Path), path.field(Field::Name)) {
            (Some(outer), Some(name)) => (Some(self.use_path(prefix, outer, Space::Type)), name),
            (None, Some(name)) => (Some(self.facts.module(modules::CRATES)), name),
            _ => (prefix, path),
        };
        match (prefix, name.text()) {
            (Some(prefix), "self") => prefix,
            (_, keyword @ ("self" | "super" | "crate")) => self.step(prefix, keyword, Space::Type),
            (_, text) => {
                let step = self.step(prefix, text, space);
                self.facts.refer_at(name, step, Role::Import)
            }
        }
    }

    pub fn extern_crate(&mut self, item: Item<'_, '_>) {
        let Some(name) = item.node.field(Field::Name) else { return };
        let target = match name.text() {
            "self" => self.facts.name("crate", Space::Type),
            name => self.facts.module(&format!("{}{name}", modules::CRATES)),
        };
        let bound = item.node.field(Field::Alias).unwrap_or(name).text();
        self.import(item, bound, target).flags |= EXTERN_CRATE;
        if item.has("macro_use") {
            self.facts.setting(names::MACRO_USE, name.text());
        }
    }

    fn import(
        &mut self,
        item: Item<'_, '_>,
        name: &str,
        target: ExprId,
    ) -> &mut crate::facts::Import {
        let import = self.facts.import(self.facts.frame, name, target, item.node.lines());
        import.visibility = definitions::visibility(item.node);
        import.flags = CONDITIONAL.when(self.macro_depth > 0 || item.has("cfg"))
            | UNUSUAL.when(!item.is_in_usual_build());
        import
    }
}
