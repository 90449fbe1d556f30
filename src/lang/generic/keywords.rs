//! The words by which languages, and the authors of their grammars, call the kinds of definitions.

use crate::facts::SymbolKind;

/// What a word announces, as a keyword or in the name of a kind of node.
pub fn announced_by(word: &str) -> Option<SymbolKind> {
    Some(match word {
        "function" | "func" | "fun" | "fn" | "def" | "sub" | "subroutine" | "proc"
        | "procedure" | "rule" | "recipe" => SymbolKind::Function,
        "method" | "constructor" | "getter" | "setter" | "rpc" | "modifier" => SymbolKind::Method,
        "macro" | "mixin" => SymbolKind::Macro,
        "class" | "object" | "contract" | "library" => SymbolKind::Class,
        "struct" | "record" | "message" | "union" | "table" | "model" => SymbolKind::Struct,
        "interface" | "protocol" | "service" => SymbolKind::Interface,
        "trait" => SymbolKind::Trait,
        "enum" => SymbolKind::Enum,
        "module" | "namespace" => SymbolKind::Module,
        "type" | "typedef" | "newtype" | "data" | "synonym" => SymbolKind::TypeAlias,
        "const" | "constant" => SymbolKind::Constant,
        "var" | "variable" | "val" | "value" | "let" | "bind" | "field" => SymbolKind::Variable,
        _ => return None,
    })
}

/// What a call defines in languages where definitions look like calls, as in Elixir and the Lisps.
pub fn defined_by_calling(word: &str) -> Option<SymbolKind> {
    match word.strip_prefix("def")? {
        "" | "p" | "n" | "n-" | "un" | "ine" | "multi" | "guard" | "guardp" | "delegate" => {
            Some(SymbolKind::Function)
        }
        "macrop" => Some(SymbolKind::Macro),
        "impl" => Some(SymbolKind::Module),
        "parameter" | "custom" | "once" => Some(SymbolKind::Variable),
        rest => announced_by(rest),
    }
}
