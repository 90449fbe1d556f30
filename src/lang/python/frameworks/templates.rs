//! The templates of Django and Jinja: the members that they read, and our own filters and tags.
//!
//! Nothing declares a template's variables, so only their names tell their classes.

use std::sync::LazyLock;

use regex::Regex;

use super::*;
use crate::facts::{Passage, ProblemKind};
use crate::lang::text::LineStarts;

const ORIGIN: &str = "template";

/// A string, or a name behind the sign that says what it is.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""[^"]*"|'[^']*'|(\.|\|[ ]*)?([A-Za-z_][A-Za-z0-9_]*)"#).expect("it is constant")
});

pub fn read(text: &str, facts: &mut Builder) {
    facts.probes.iter_mut().for_each(|(_, passage)| *passage = Passage::String);
    // Many other kinds of page have double braces too.
    if !text.contains("{%") {
        return;
    }

    let (lines, mut at) = (LineStarts::of(text), 0);
    while let Some(found) = text[at..].find('{') {
        let start = at + found + 2;
        let closer = match text.as_bytes().get(start - 1) {
            Some(b'{') => "}}",
            Some(b'%') => "%}",
            Some(b'#') if text[start..].lines().next().is_some_and(|it| it.contains("#}")) => "#}",
            _ => {
                at = start - 1;
                continue;
            }
        };

        let Some(length) = text[start..].find(closer) else {
            // Braces in a script need no partner.
            if closer == "%}" {
                facts.problem(ProblemKind::Syntax, lines.position(start).line);
            }
            return;
        };
        if closer != "#}" {
            read_tag(
                &text[start..start + length],
                closer == "%}",
                |it| lines.position(start + it),
                facts,
            );
        }
        at = start + length;
    }
}

fn read_tag(
    code: &str,
    mut is_statement: bool,
    position: impl Fn(usize) -> crate::facts::Position,
    facts: &mut Builder,
) {
    let mut object = ExprId::UNKNOWN;
    for token in TOKEN.captures_iter(code) {
        let Some(word) = token.get(2) else { continue };
        let (name, at) = (word.as_str(), position(word.start()));

        object = match token.get(1).map(|sign| sign.as_str()) {
            Some(".") => {
                let member = facts.member(object, name, Space::Value);
                facts.refer_by_text(ORIGIN, name, at, member, Role::Read)
            }
            Some(_) => {
                facts.send_by_name(ORIGIN, "filter", name, at);
                ExprId::UNKNOWN
            }
            None if std::mem::take(&mut is_statement) || code[word.end()..].starts_with('(') => {
                if !is_built_in_tag(name) {
                    facts.send_by_name(ORIGIN, "function", name, at);
                }
                ExprId::UNKNOWN
            }
            None => {
                let name = facts.literal_text(name);
                facts.operation(Operator::Context, &[name])
            }
        };
    }
}

fn is_built_in_tag(name: &str) -> bool {
    name.starts_with("end")
        || ["if", "elif", "else", "for", "block", "with", "load"].contains(&name)
}

impl Extract<'_> {
    /// For a decorator such as `@register.filter` or `@app.template_global()`.
    pub(super) fn offer_to_templates(&mut self, call: Called<'_>, function: SymbolId) {
        let sort = match call.name.trim_start_matches("app_") {
            "filter" | "template_filter" => "filter",
            "tag" | "simple_tag" | "simple_block_tag" | "inclusion_tag" | "template_global" => {
                "function"
            }
            _ => return,
        };

        let position = if call.name == "inclusion_tag" { usize::MAX } else { 0 };
        let given = call.argument(self.facts, position, "name").and_then(|(name, _)| text_of(name));
        let name = given.unwrap_or(self.facts.text(self.facts.symbol(function).name)).to_owned();
        self.facts.handle_by_name(function, ORIGIN, sort, &name);
    }
}
