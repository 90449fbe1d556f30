//! What Rust allows a symbol to be called, and what depends on that name.

use crate::facts::SymbolKind;
use crate::resolve::Naming;

pub const NAMING: Naming = Naming {
    reserved: "_ Self abstract as async await become box break const continue crate do dyn else enum extern false \
        final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static \
        struct super trait true try type typeof unsafe unsized use virtual where while yield",
    has_shorthands: true,
    runs_examples: true,
    // Nothing is looked up at run time, so only an attribute or a format string can name it.
    may_be_quoted: |symbol, before, _| {
        let is_setting = before.ends_with("= \"") || before.ends_with("::");
        before.contains("#[")
            || is_setting && !before.contains(['(', '.']) && !before.contains("let ")
            || before.ends_with('{') && symbol.kind != SymbolKind::Field && symbol.kind.is_data()
    },
    may_stand: |kind, is_member, before, after| {
        let (is_selected, is_called) =
            (before.ends_with('.') && !before.ends_with(".."), after.starts_with('('));
        let path = before
            .rsplit(|it: char| !it.is_alphanumeric() && !"_:".contains(it))
            .next()
            .unwrap_or("");
        match kind {
            _ if before.ends_with('$') || path.trim_start_matches(':').starts_with("std::") => {
                false
            }
            SymbolKind::Field if is_selected => !is_called,
            // In a literal or a pattern, a field follows a brace or starts its line.
            SymbolKind::Field => {
                let is_in_braces =
                    before.contains('{') || before.trim_matches([' ', '/', '!', '\t']).is_empty();
                is_in_braces
                    && (after.is_empty() || after.trim_start().starts_with([':', ',', '}']))
            }
            _ if is_member && kind.is_callable() => {
                is_selected && (is_called || after.starts_with("::"))
                    || before.ends_with("::")
                    || before.ends_with("fn ")
            }
            _ => !is_selected,
        }
    },
    nameless_marks: "test bench cfg_attr default",
    spans_files: false,
    ..Naming::PLAIN
};
