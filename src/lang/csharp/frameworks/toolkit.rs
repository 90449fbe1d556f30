//! The properties and commands that the MVVM toolkit generates.

use super::*;
use crate::facts::SymbolKind;

fn has_attribute(declaration: Node<'_>, name: &str) -> bool {
    let mut attributes = declaration.children_of(Kind::AttributeList).flat_map(Node::children);
    attributes.any(|attribute| {
        let written = attribute.field(Field::Name).map_or("", Node::text);
        written.trim_end_matches("Attribute").rsplit('.').next() == Some(name)
    })
}

impl Extract<'_> {
    /// `_name`, `m_name` and `name` become `Name`.
    pub(in super::super) fn observable_property(&mut self, field: SymbolId, declaration: Node<'_>) {
        if !has_attribute(declaration, "ObservableProperty") {
            return;
        }

        let symbol = *self.facts.symbol(field);
        let name = self.facts.text(symbol.name);
        let mut letters = name.strip_prefix("m_").unwrap_or(name).trim_start_matches('_').chars();
        let name: String =
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        self.facts.generate(field, symbol.frame, &name, SymbolKind::Property, symbol.value);
    }

    /// `Save`, `OnSave` and `SaveAsync` become `SaveCommand`.
    pub(in super::super) fn relay_command(&mut self, method: SymbolId, declaration: Node<'_>) {
        if !has_attribute(declaration, "RelayCommand") {
            return;
        }

        let symbol = *self.facts.symbol(method);
        let name = self.facts.text(symbol.name);
        let bare = name.strip_prefix("On").filter(|rest| !rest.starts_with(char::is_lowercase));
        let name = format!("{}Command", bare.unwrap_or(name).trim_end_matches("Async"));
        let command = self.facts.builtin("IRelayCommand", &[]);
        self.facts.generate(method, symbol.frame, &name, SymbolKind::Property, command);
    }
}
