//! The types, templates and members that doc comments declare.
//!
//! A comment gives types to the code, but a name in it is no reference.

use super::docs::{self, Doc};
use super::*;
use crate::facts::{Expr, Extent, Flags, SymbolKind};

/// A type that nests deeper is unknown.
const MAX_NESTING: usize = 24;

/// Lookups among the names of doc comments are linear, so a comment declares no more than this.
const MAX_NAMES: usize = 64;

/// Reads one type from the start of a text. Each step gives `None` where the text is no type.
struct Parser<'e, 'f, 't> {
    extract: &'e mut Extract<'f>,
    rest: &'t str,
    depth: usize,
}

impl<'t> Parser<'_, '_, 't> {
    /// Takes `token` if it comes next, after any white space.
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    /// The same where no white space may precede it, since a description might start that way.
    fn eat_adjoining(&mut self, token: &str) -> bool {
        self.rest.starts_with(token) && self.eat(token)
    }

    fn word(&mut self) -> &'t str {
        let text = self.rest.trim_start();
        let is_part =
            |character: char| docs::is_name_character(character) || "\\-$".contains(character);
        let word;
        (word, self.rest) =
            text.split_at(text.find(|character| !is_part(character)).unwrap_or(text.len()));
        word
    }

    fn quoted(&mut self) -> Option<&'t str> {
        let quote = ["'", "\""].into_iter().find(|quote| self.eat(quote))?;
        let text;
        (text, self.rest) = self.rest.split_once(quote)?;
        Some(text)
    }

    fn union(&mut self) -> Option<ExprId> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return None;
        }
        let mut choices = vec![self.intersection()?];
        while self.eat("|") {
            choices.push(self.intersection()?);
        }
        self.depth -= 1;
        Some(self.extract.facts.either(&choices))
    }

    fn intersection(&mut self) -> Option<ExprId> {
        let mut parts = vec![self.postfixed()?];
        while docs::variable(self.rest).is_none() && self.eat("&") {
            parts.push(self.postfixed()?);
        }
        Some(self.extract.facts.both(&parts))
    }

    fn postfixed(&mut self) -> Option<ExprId> {
        self.eat("?");
        let mut value = self.atom()?;
        while self.eat_adjoining("[]") {
            value = self.extract.array_of(value);
        }
        Some(value)
    }

    fn atom(&mut self) -> Option<ExprId> {
        if self.eat("(") {
            let inner = self.conditional()?;
            return self.eat(")").then_some(inner);
        }
        if self.eat("*") {
            return Some(ExprId::UNKNOWN);
        }
        if self.quoted().is_some() {
            return Some(self.extract.nothing);
        }
        let word = Some(self.word()).filter(|word| !word.is_empty())?;
        if self.eat_adjoining("::") {
            self.word();
            self.eat_adjoining("*");
            return Some(ExprId::UNKNOWN);
        }
        if self.eat_adjoining("{") {
            let entries = self.list("}", Self::shape_entry)?;
            return Some(if word == "object" {
                ExprId::UNKNOWN
            } else {
                self.extract.facts.tuple(&entries)
            });
        }
        if (word.ends_with("callable") || word.ends_with("Closure")) && self.eat_adjoining("(") {
            let parameters = self.list(")", Self::callable_parameter)?;
            let result = if self.eat(":") { self.result()? } else { ExprId::UNKNOWN };
            return Some(self.extract.facts.function(&parameters, result));
        }
        let arguments =
            if self.eat_adjoining("<") { self.list(">", Self::argument)? } else { Vec::new() };
        Some(self.extract.documented_name(word, &arguments))
    }

    fn result(&mut self) -> Option<ExprId> {
        self.depth += 1;
        let result = (self.depth <= MAX_NESTING).then(|| self.postfixed())?;
        self.depth -= 1;
        result
    }

    /// A test for `class-string<T>` takes care of itself: where it fails, `T` stays unknown. Other
    /// conditions are not evaluated.
    fn conditional(&mut self) -> Option<ExprId> {
        let subject = self.union()?;
        if !self.eat("is ") {
            return Some(subject);
        }
        let asks_for_class = self.rest.trim_start().starts_with("class-string<");
        self.eat("not ");
        self.union()?;
        let then = self.eat("?").then(|| self.union())??;
        self.eat(":").then(|| self.union())??;
        Some(if asks_for_class { then } else { ExprId::UNKNOWN })
    }

    fn list(&mut self, closer: &str, item: fn(&mut Self) -> Option<ExprId>) -> Option<Vec<ExprId>> {
        let mut items = Vec::new();
        while !self.eat(closer) {
            if !self.eat("...") {
                items.push(item(self)?);
            }
            self.eat(",");
        }
        Some(items)
    }

    fn argument(&mut self) -> Option<ExprId> {
        let _variance = self.eat("covariant ") || self.eat("contravariant ");
        self.union()
    }

    fn shape_entry(&mut self) -> Option<ExprId> {
        let start = self.rest;
        let key = self.quoted().unwrap_or_else(|| self.word());
        self.eat("?");
        if self.rest.starts_with("::") || !self.eat(":") {
            self.rest = start;
            return self.union();
        }
        let value = self.union()?;
        Some(self.extract.facts.named(key, value))
    }

    fn callable_parameter(&mut self) -> Option<ExprId> {
        let value = self.union()?;
        self.rest = &self.rest[self.rest.find([',', ')'])?..];
        Some(value)
    }
}

impl Extract<'_> {
    /// Some value of the type that a text starts with, and the rest of the text.
    pub fn doc_type<'t>(&mut self, text: &'t str) -> (ExprId, &'t str) {
        let mut parser = Parser { extract: self, rest: text, depth: 0 };
        parser.union().map_or((ExprId::UNKNOWN, ""), |value| (value, parser.rest.trim_start()))
    }

    fn documented_name(&mut self, word: &str, arguments: &[ExprId]) -> ExprId {
        if let Some(&(_, value)) = self.doc_names.iter().rfind(|(name, _)| name == word) {
            return value;
        }
        if word.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
            return self.nothing;
        }
        let class = match (word, self.class.id.some()) {
            ("$this", _) => return self.relative_object("static").unwrap_or_default(),
            _ if word.starts_with('$') => return ExprId::UNKNOWN,
            ("self" | "static", Some(class)) if !arguments.is_empty() => {
                let own = self.relative_object(word).unwrap_or_default();
                let generic = self.facts.add(Expr::Symbol(class));
                let applied = self.facts.apply(generic, arguments);
                let applied = self.facts.instance(applied);
                // The arguments are those of this class, and the members those of the class that was called.
                return if word == "self" {
                    applied
                } else {
                    self.facts.operation(Operator::Reapplied, &[own, applied])
                };
            }
            _ => match self.keyword_type(word, arguments) {
                Some(value) => return value,
                None => self.by_full_name(&self.full_name(word), Space::Type),
            },
        };
        let class = self.facts.apply(class, arguments);
        self.facts.instance(class)
    }

    /// The type that the first tag of this name gives.
    pub fn tagged_type(&mut self, doc: &Doc, tag: &str) -> ExprId {
        doc.tags(&[tag]).first().map_or(ExprId::UNKNOWN, |text| self.doc_type(text).0)
    }

    /// Each variable that such a tag gives a type. Its name is empty if the tag has none.
    pub fn tagged_variables(&mut self, doc: &Doc, tag: &str) -> Vec<(String, ExprId)> {
        let typed = doc.tags(&[tag]).into_iter().take(MAX_NAMES).map(|text| {
            // Older code names the variable first.
            let leading = docs::variable(text)
                .filter(|name| text.starts_with(name) && !text[1..].contains('$'));
            let (value, rest) = match leading {
                Some(name) if tag == "var" => self.doc_type(&text[name.len()..]),
                _ => self.doc_type(text),
            };
            (leading.or(docs::variable(rest)).unwrap_or("").to_owned(), value)
        });
        typed.filter(|(_, value)| value.known().is_some()).collect()
    }

    /// What a declaration holds, given its type in a doc comment and its type in the code.
    pub fn documented(&mut self, tagged: ExprId, declared: ExprId) -> ExprId {
        match (tagged.known(), declared.known()) {
            (Some(_), Some(_)) if declared != self.nothing => {
                self.facts.operation(Operator::Documented, &[tagged, declared])
            }
            _ => tagged.known().unwrap_or(declared),
        }
    }

    /// Declares the templates and the type aliases of `owner`, which is being read.
    pub fn templates(&mut self, owner: SymbolId, doc: &Doc) {
        let (first, mut bounds) = (self.facts.symbol_count(), Vec::new());
        let (outer, tags) =
            (self.doc_names.len(), ["template", "template-covariant", "template-contravariant"]);
        for (name, rest) in doc.tags(&tags).into_iter().take(MAX_NAMES).map(docs::identifier) {
            if self.doc_names[outer..].iter().all(|(seen, _)| seen != name) {
                let at = Extent::at(doc.position(name));
                let id = self.facts.define(FrameId::NONE, name, SymbolKind::TypeParameter, at);
                let value = self.own_instance(id);
                self.doc_names.push((name.to_owned(), value));
                let bound = ["of ", "as "]
                    .into_iter()
                    .find_map(|keyword| rest.trim_start().strip_prefix(keyword));
                bounds.extend(bound.map(|bound| (id, bound)));
            }
        }
        self.facts.symbol_mut(owner).type_parameters = (first..self.facts.symbol_count()).into();
        for text in doc.tags(&["import-type"]).into_iter().take(MAX_NAMES) {
            let (name, _) =
                docs::identifier(text.split_once(" as ").map_or(text, |(_, alias)| alias));
            self.doc_names.push((name.to_owned(), ExprId::UNKNOWN));
        }
        for (name, rest) in doc.tags(&["type"]).into_iter().take(MAX_NAMES).map(docs::identifier) {
            let (value, _) = self.doc_type(rest.trim_start().trim_start_matches('='));
            self.doc_names.push((name.to_owned(), value));
        }
        for (id, bound) in bounds {
            let (bound, _) = self.doc_type(bound);
            self.facts.set_bases(id, bound.known().as_slice());
        }
    }

    /// The class `base` with the arguments that `@extends`, `@implements` or `@use` gives it.
    pub fn with_tagged_arguments(&mut self, base: ExprId, written: &str, doc: &Doc) -> ExprId {
        let tags = [
            "extends",
            "implements",
            "use",
            "template-extends",
            "template-implements",
            "template-use",
        ];
        let is_about_it = |text: &&str| {
            text.split_once('<')
                .is_some_and(|(name, _)| self.full_name(name.trim()) == self.full_name(written))
        };
        let Some(text) = doc.tags(&tags).into_iter().find(is_about_it) else { return base };
        let rest = text.split_once('<').map_or("", |(_, arguments)| arguments);
        let arguments = Parser { extract: self, rest, depth: 0 }
            .list(">", Parser::argument)
            .unwrap_or_default();
        self.facts.apply(base, &arguments)
    }

    /// Defines what `@property`, `@method` and `@mixin` add to the class whose members are being read.
    pub fn tagged_members(&mut self, doc: &Doc) {
        for text in doc.tags(&["property", "property-read", "property-write"]) {
            let (value, rest) =
                if text.starts_with('$') { (ExprId::UNKNOWN, text) } else { self.doc_type(text) };
            if let Some(name) = docs::variable(rest) {
                self.tagged_member(doc, &name[1..], SymbolKind::Property, value);
            }
        }
        for text in doc.tags(&["method"]) {
            // In `static make()`, the word is the type of the result.
            let is_signature =
                |text: &str| docs::identifier(text).1.starts_with('(') && !text.starts_with('(');
            let after_static = text
                .strip_prefix("static ")
                .map(str::trim_start)
                .filter(|rest| !is_signature(rest));
            let text = after_static.unwrap_or(text);
            let (value, rest) =
                if is_signature(text) { (ExprId::UNKNOWN, text) } else { self.doc_type(text) };
            if is_signature(rest)
                && let Some(id) =
                    self.tagged_member(doc, docs::identifier(rest).0, SymbolKind::Method, value)
            {
                let any = self.facts.parameter("", ExprId::UNKNOWN, Flags::REST);
                self.facts.set_parameters(id, &[any]);
                self.facts.flag(id, Flags::STATIC.when(after_static.is_some()));
            }
        }
        let mixins: Vec<_> =
            doc.tags(&["mixin"]).into_iter().map(|text| self.doc_type(text).0).collect();
        if !mixins.is_empty() {
            let all = self.facts.tuple(&mixins);
            self.hidden_member(MIXINS, SymbolKind::Field, all);
        }
    }

    fn tagged_member(
        &mut self,
        doc: &Doc,
        name: &str,
        kind: SymbolKind,
        value: ExprId,
    ) -> Option<SymbolId> {
        let earlier = self.facts.defined_in(self.facts.frame, name);
        if earlier.is_some_and(|earlier| self.facts.symbol(earlier).kind == kind) {
            return None;
        }
        let id = self.facts.define(self.facts.frame, name, kind, Extent::at(doc.position(name)));
        self.facts.set_value(id, value);
        self.facts.flag(id, Flags::BODILESS);
        Some(id)
    }
}
