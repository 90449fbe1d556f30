//! The type expressions of JSDoc: TypeScript's everyday forms, and Closure's `?T`, `T=`, `*` and `Array.<T>`.

use super::*;
use crate::facts::Space;

const MAX_NESTING: u32 = 32;

pub fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

impl Extract<'_> {
    /// `UNKNOWN` for a form that is not understood.
    pub fn documented_type(&mut self, text: &str) -> ExprId {
        let mut parser = TypeParser { extract: self, rest: text, nesting: 0 };
        parser.union().filter(|_| parser.rest.trim().is_empty()).unwrap_or(ExprId::UNKNOWN)
    }
}

struct TypeParser<'e, 'f, 't> {
    extract: &'e mut Extract<'f>,
    rest: &'t str,
    nesting: u32,
}

impl<'t> TypeParser<'_, '_, 't> {
    fn skip_space(&mut self) {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        // A type may go on behind the star of the comment's next line.
        while let Some(line) = self.rest.strip_prefix('\n') {
            let line = line.trim_start_matches([' ', '\t']);
            self.rest = line.strip_prefix('*').unwrap_or(line).trim_start_matches([' ', '\t']);
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.skip_space();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }

    fn word(&mut self) -> Option<&'t str> {
        self.skip_space();
        let word;
        (word, self.rest) =
            self.rest.split_at(self.rest.find(|c| !is_name_part(c)).unwrap_or(self.rest.len()));
        (!word.is_empty()).then_some(word)
    }

    fn string(&mut self) -> Option<&'t str> {
        self.skip_space();
        let quote = self.rest.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
        let text;
        (text, self.rest) = self.rest[1..].split_once(quote)?;
        Some(text)
    }

    fn union(&mut self) -> Option<ExprId> {
        self.nesting = Some(self.nesting + 1).filter(|&nesting| nesting <= MAX_NESTING)?;
        let mut choices = Vec::new();
        while choices.is_empty() || self.eat("|") {
            let mut parts = vec![self.decorated()?];
            while self.eat("&") {
                parts.push(self.decorated()?);
            }
            choices.push(self.extract.facts.both(&parts));
        }
        self.nesting -= 1;
        Some(self.extract.facts.either(&choices))
    }

    fn decorated(&mut self) -> Option<ExprId> {
        let mut dimensions = usize::from(self.eat("..."));
        while self.eat("?") || self.eat("!") || self.eat("readonly ") {}
        let element = self.primary()?;
        while self.eat("[]") {
            dimensions += 1;
        }
        while self.eat("?") || self.eat("!") || self.eat("=") {}
        Some(
            (0..dimensions)
                .fold(element, |element, _| self.extract.facts.builtin("Array", &[element])),
        )
    }

    /// Types up to `close`, each with the name that stands before it, if any.
    fn items(&mut self, close: &str) -> Option<Vec<(&'t str, ExprId)>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            let start = self.rest;
            self.eat("...");
            let name = self.word().filter(|_| self.eat("?:") || self.eat(":"));
            if name.is_none() {
                self.rest = start;
            }
            items.push((name.unwrap_or(""), self.union()?));
            let _ = self.eat(",") || self.eat(";");
        }
        Some(items)
    }

    fn types(&mut self, close: &str) -> Option<Vec<ExprId>> {
        Some(self.items(close)?.into_iter().map(|(_, value)| value).collect())
    }

    fn primary(&mut self) -> Option<ExprId> {
        if self.eat("*") {
            Some(ExprId::UNKNOWN)
        } else if self.string().is_some() {
            self.extract.predefined("string")
        } else if self.eat("{") {
            let fields = self.items("}")?;
            Some(self.extract.documented_object(&fields))
        } else if self.eat("[") {
            let items = self.types("]")?;
            Some(self.extract.facts.tuple(&items))
        } else if self.eat("function(") || self.eat("function (") {
            let parameters = self.types(")")?;
            let result = if self.eat(":") { self.decorated()? } else { ExprId::UNKNOWN };
            Some(self.extract.facts.function(&parameters, result))
        } else if self.eat("(") {
            let inner = self.types(")")?;
            if !self.eat("=>") {
                return inner.first().copied();
            }
            let result = self.union()?;
            Some(self.extract.facts.function(&inner, result))
        } else {
            self.named()
        }
    }

    fn named(&mut self) -> Option<ExprId> {
        let space = if self.eat("typeof ") { Space::Value } else { Space::Type };
        let first = self.word()?;
        self.skip_space();
        let is_generic = self.rest.starts_with('<') || self.rest.starts_with(".<");
        let mut name = match first {
            "import" => {
                self.expect("(")?;
                let specifier = self.string()?;
                self.expect(")")?;
                let module = self.extract.facts.module(specifier);
                self.extract.facts.member(module, WHOLE_EXPORT, Space::Any)
            }
            "this" => return Some(self.extract.routine.this.value),
            "Object" | "object" if is_generic => self.extract.facts.name("Record", space),
            _ => match self.extract.predefined(first) {
                Some(predefined) => return Some(predefined),
                None => self.extract.facts.name(first, space),
            },
        };
        while !self.rest.starts_with(".<") && self.eat(".") {
            let member = self.word()?;
            name = self.extract.facts.member(name, member, space);
        }
        if space == Space::Value {
            return Some(name);
        }
        let arguments = if self.eat(".<") || self.eat("<") { self.types(">")? } else { Vec::new() };
        let applied = self.extract.facts.apply(name, &arguments);
        Some(self.extract.facts.operation(Operator::Documented, &[applied, name]))
    }
}
