//! Finds the macros that break the grammar in statements and expressions, and blanks them.
//!
//! It follows no more of the syntax than brackets and the starts of statements. Declarations are
//! the job of [`super::heads`].

use std::ops::Range;

use super::draft::{Draft, PLACEHOLDER, Reading};
use super::tokens::{Class, Keyword, Token};

/// Code that nests deeper goes to the parser as it is.
const MAX_NESTING: usize = 100;

/// A `<` that nothing closes within this many tokens is a comparison.
const MAX_TEMPLATE_TOKENS: usize = 400;

/// How many macros in a row may continue a string literal.
const MAX_JOINED_NAMES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context<'s> {
    File,
    /// The body of the class of this name.
    Class(&'s str),
    Block,
    Parameter,
}

pub struct Blanker<'d, 's> {
    pub code: &'d [Token<'s>],
    /// For an opening bracket that is closed, its closer. For any other token, itself.
    closers: Vec<usize>,
    pub draft: &'d mut Draft<'s>,
    pub is_cpp: bool,
    nesting: usize,
}

pub fn blank<'s>(code: &[Token<'s>], draft: &mut Draft<'s>) {
    let (mut closers, mut open): (Vec<_>, Vec<usize>) = ((0..code.len()).collect(), Vec::new());
    for (index, token) in code.iter().enumerate() {
        let opener = match token.text {
            "(" | "[" | "{" => {
                open.push(index);
                continue;
            }
            ")" => "(",
            "]" => "[",
            "}" => "{",
            _ => continue,
        };
        while opener == "{" && open.pop_if(|top| code[*top].text != "{").is_some() {}
        if let Some(top) = open.pop_if(|top| code[*top].text == opener) {
            closers[top] = index;
        }
    }
    let mut blank = Blanker { code, closers, is_cpp: draft.is_cpp, draft, nesting: 0 };
    if blank.is_cpp {
        blank.mend_quirks();
    }
    blank.items(0..code.len(), Context::File);
}

impl<'s> Blanker<'_, 's> {
    pub fn token(&self, at: usize) -> Token<'s> {
        self.code.get(at).copied().unwrap_or(Token::END)
    }

    pub fn text(&self, at: usize) -> &'s str {
        self.code.get(at).map_or("", |token| token.text)
    }

    pub fn keyword(&self, at: usize) -> Option<Keyword> {
        self.code.get(at)?.keyword(self.is_cpp)
    }

    pub fn is_name(&self, at: usize) -> bool {
        self.code.get(at).is_some_and(|token| token.is_name(self.is_cpp))
    }

    /// The position after a token, or after the brackets that it opens.
    pub fn after(&self, at: usize) -> usize {
        self.closers.get(at).map_or(at, |&closer| closer) + 1
    }

    /// The position after a word and the parentheses that it may have.
    pub fn after_call(&self, at: usize) -> usize {
        if self.text(at + 1) == "(" { self.after(at + 1) } else { at + 1 }
    }

    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..(self.after(open) - 1).max(open + 1)
    }

    /// The first position in `range`, outside brackets, that holds one of these tokens, or else its end.
    pub fn find(&self, range: Range<usize>, wanted: &[&str]) -> usize {
        let mut at = range.start;
        while at < range.end && !wanted.contains(&self.text(at)) {
            at = self.after(at);
        }
        at.min(range.end)
    }

    /// The position after the template arguments that start at `open`, if any do.
    pub fn after_angles(&self, open: usize) -> Option<usize> {
        if !self.is_cpp || self.text(open) != "<" || matches!(self.text(open + 1), "<" | "=") {
            return None;
        }
        let (mut at, mut depth) = (open, 0);
        for _ in 0..MAX_TEMPLATE_TOKENS {
            match self.text(at) {
                "<" => depth += 1,
                ">" if depth == 1 => return Some(at + 1),
                ">" => depth -= 1,
                ";" | ")" | "]" | "}" | "" => return None,
                _ => {}
            }
            at = self.after(at);
        }
        None
    }

    /// The items of the list in the brackets at `open`.
    pub fn listed(&self, open: usize) -> Vec<Range<usize>> {
        let Range { mut start, end } = self.inside(open);
        let (mut items, mut at) = (Vec::new(), start);
        while at < end {
            if self.text(at) == "," {
                items.push(start..at);
                start = at + 1;
            }
            at = self.after_angles(at).unwrap_or_else(|| self.after(at));
        }
        items.extend((start < end || !items.is_empty()).then_some(start..end));
        items
    }

    pub fn blank(&mut self, range: Range<usize>) {
        self.draft.blank(self.code.get(range).unwrap_or(&[]));
    }

    pub fn loosen(&mut self, range: Range<usize>) {
        self.loosen_as(range, Reading::Code);
    }

    pub fn loosen_as(&mut self, range: Range<usize>, reading: Reading) {
        self.draft.loosen(self.code.get(range).unwrap_or(&[]), reading);
    }

    /// Puts one token that the grammar accepts in the place of several.
    pub fn replace(&mut self, range: Range<usize>, reading: Reading, text: &str) {
        let first = self.token(range.start);
        self.loosen_as(range, reading);
        self.draft.write(first, text);
    }

    pub fn nested(&mut self, read: impl FnOnce(&mut Self)) {
        if self.nesting < MAX_NESTING {
            self.nesting += 1;
            read(self);
            self.nesting -= 1;
        }
    }

    fn items(&mut self, range: Range<usize>, context: Context<'s>) {
        self.nested(|this| {
            let mut at = range.start;
            while at < range.end {
                at = this.item(at..range.end, context).max(at + 1);
            }
        });
    }

    /// Reads what the brackets at `open` hold, and returns the position after them.
    pub fn body(&mut self, open: usize, context: Context<'s>) -> usize {
        self.items(self.inside(open), context);
        self.after(open)
    }

    /// Reads the first declaration or statement of `range`, or its header, and returns where the next starts.
    fn item(&mut self, range: Range<usize>, context: Context<'s>) -> usize {
        let (at, end, in_block) = (range.start, range.end, context == Context::Block);
        match self.text(at) {
            ";" if !in_block => self.blank(at..at + 1),
            ";" | "}" | ")" => {}
            "{" => return self.body(at, Context::Block),
            "extern" if self.token(at + 1).class == Class::Text && self.text(at + 2) == "{" => {
                return self.body(at + 2, Context::File);
            }
            "asm" | "__asm" | "__asm__" => {
                let after = self.after(self.find(range, &["(", "{", ";"])).min(end);
                self.loosen(at..after);
                return after;
            }
            _ if self.keyword(at) == Some(Keyword::Statement) => return self.statement(range),
            _ if in_block && self.is_name(at) && self.text(at + 1) == ":" => return at + 2,
            _ if in_block && self.declares_aggregate(at) => {
                let after = self.after_call(at);
                self.replace(at..after, Reading::Code, &format!("{PLACEHOLDER} {PLACEHOLDER}"));
                return self.group(after + 1);
            }
            _ if in_block && self.stands_for_if(at) => {
                self.replace(at..at + 1, Reading::Code, "if");
                return self.body(at + 1, Context::Block);
            }
            _ if in_block && self.is_statement_macro(at) => {
                self.loosen(at..self.after_call(at));
                return self.after_call(at);
            }
            _ if !in_block && self.wraps_function(at) => {
                let (inside, after) = (self.inside(at + 1), self.after(at + 1));
                self.loosen(at..inside.start);
                self.blank(inside.end..after);
                self.declaration(inside, context);
                return after + usize::from(self.text(after) == ";");
            }
            _ => return self.declaration(range, context),
        }
        at + 1
    }

    /// Whether a macro here has the whole header of a function as its argument: `UNUSED(int twice(int n))`.
    fn wraps_function(&self, at: usize) -> bool {
        if self.text(at + 1) != "(" || !self.token(at).looks_like_macro() || !self.is_name(at) {
            return false;
        }
        let inside = self.inside(at + 1);
        let open = self.find(inside.clone(), &["(", ","]);
        open > inside.start + 1
            && self.is_name(open - 1)
            && self.has_parameters(open)
            && self.after(open) == inside.end
            && (self.token(open - 2).class == Class::Word || self.text(open - 2) == "*")
    }

    /// Whether a macro here declares a variable that a list initialises: `BITMAP(seen, 8) = { 0 }`.
    fn declares_aggregate(&self, at: usize) -> bool {
        let after = self.after_call(at);
        self.token(at).looks_like_macro()
            && after > at + 1
            && self.text(after) == "="
            && self.text(after + 1) == "{"
    }

    fn stands_for_if(&self, at: usize) -> bool {
        let block = self.after_call(at);
        self.is_name(at)
            && block > at + 3
            && self.text(block) == "{"
            && self.text(self.after(block)) == "else"
            && self.text(at.wrapping_sub(1)) != ")"
    }

    /// Whether a macro here is a statement without its semicolon, or the header of a loop.
    fn is_statement_macro(&self, at: usize) -> bool {
        let (token, after) = (self.token(at), self.after_call(at));
        let next = self.token(after);
        let precedes_statement = next.class == Class::Word || matches!(next.text, "{" | "}");
        if !self.is_name(at)
            || token.text.contains("typeof")
            || self.keyword(after) == Some(Keyword::Operator) && !next.starts_line
        {
            return false;
        }
        if after == at + 1 {
            let is_emit = self.is_cpp && token.text == "emit" && next.class == Class::Word;
            return is_emit
                || token.looks_like_macro()
                    && precedes_statement
                    && (next.starts_line || next.text == "{");
        }
        let is_type = token.looks_like_macro()
            && !next.starts_line
            && self.is_name(after)
            && self.text(after + 1) != "(";
        let is_prefix =
            next.text == "*" || matches!(next.text, "+" | "-") && self.text(after + 1) == next.text;
        let starts_expression =
            next.starts_line && is_prefix && self.token(after + 1).start == next.end();
        precedes_statement && !is_type || starts_expression
    }

    /// Reads what starts with a keyword.
    fn statement(&mut self, range: Range<usize>) -> usize {
        let (at, end) = (range.start, range.end);
        match self.text(at) {
            "if" | "while" | "for" | "switch" | "catch" => {
                let open = at + 1 + usize::from(self.token(at + 1).class == Class::Word);
                if self.is_name(at + 1) && self.text(open) == "(" {
                    self.loosen(at + 1..open);
                }
                if self.text(open) == "(" { self.body(open, Context::Block) } else { open }
            }
            "else" | "do" | "try" => at + 1,
            "template" => self.template_clause(at),
            "namespace" => {
                let open = self.find(range, &["{", ";"]);
                if self.text(open) != "{" {
                    return open + 1;
                }
                if self.is_name(at + 1) && self.token(at + 2).looks_like_macro() {
                    self.loosen(at + 2..open);
                }
                self.body(open, Context::File)
            }
            "public" | "protected" | "private"
                if self.is_name(at + 1) && self.text(at + 2) == ":" =>
            {
                self.loosen(at + 1..at + 2);
                at + 3
            }
            "public" | "protected" | "private" | "default" => at + 2,
            "case" => {
                let colon = self.find(range, &[":", ";"]);
                let dots = self.find(at..colon, &["..."]);
                self.expression(at + 1..dots);
                self.loosen(dots..colon);
                colon + 1
            }
            "using" => self.find(range, &[";"]) + 1,
            _ => {
                let stop = self.find(range, &[";"]);
                self.expression(at + 1..stop);
                (stop + 1).min(end)
            }
        }
    }

    /// Blanks the macros that stand for whole parameters, and returns the position after the clause.
    fn template_clause(&mut self, keyword: usize) -> usize {
        let after = self.after_angles(keyword + 1).unwrap_or(keyword + 1);
        for at in keyword + 2..after {
            let (end, is_first) = (self.after_call(at), at == keyword + 2);
            if end > at + 1
                && end + 1 == after
                && self.token(at).looks_like_macro()
                && (is_first || self.text(at - 1) == ",")
            {
                self.loosen(at - usize::from(!is_first)..end);
            }
        }
        after
    }

    pub fn expression(&mut self, range: Range<usize>) {
        self.nested(|this| {
            let mut at = range.start;
            while at < range.end {
                at = match this.text(at) {
                    "(" | "[" | "{" => this.group(at),
                    _ if this.token(at).class != Class::Word => at + 1,
                    _ if this.keyword(at) == Some(Keyword::Attribute) => this.attribute(at),
                    _ if this.is_name(at) => this.operand(at, range.clone()),
                    _ => at + 1,
                };
            }
        });
    }

    /// Blanks an attribute of the compiler's, and returns the position after it.
    pub fn attribute(&mut self, at: usize) -> usize {
        let after = if self.text(at) == "[" { self.after(at) } else { self.after_call(at) };
        self.blank(at..after);
        let hands_over = |word: &str| {
            matches!(word.trim_matches('_'), "constructor" | "destructor" | "used" | "dllexport")
        };
        if (at..after).any(|index| hands_over(self.text(index))) {
            let line = self.token(at).at.line;
            self.draft.handed_over.push(line);
        }
        // The words of the attribute itself are the compiler's. Only their arguments may be ours.
        let is_argument = |index: usize| {
            index > at + 3 && self.text(index - 1) == "(" || self.token(index).looks_like_macro()
        };
        for index in (at + 1..after).filter(|&index| is_argument(index)).collect::<Vec<_>>() {
            self.draft.loose.extend(super::draft::names(
                &self.code[index..=index],
                Reading::Code,
                self.is_cpp,
            ));
        }
        after
    }

    fn group(&mut self, open: usize) -> usize {
        let inside = self.inside(open);
        let is_word_or_star =
            |at: usize| self.token(at).class == Class::Word || self.text(at) == "*";
        match self.text(open) {
            "{" if self.find(inside.clone(), &[";", "if", "for", "while", "switch"])
                < inside.end =>
            {
                _ = self.body(open, Context::Block)
            }
            "(" if self.is_cpp
                && self.text(open.wrapping_sub(1)) == "]"
                && self.has_parameters(open) =>
            {
                self.parameters(open)
            }
            "(" if inside.len() > 1 && inside.clone().all(is_word_or_star) => self.cast(inside),
            "(" if self.text(open + 1).contains("typeof") => {
                self.replace(inside, Reading::Code, "int")
            }
            _ => self.expression(inside),
        }
        self.after(open)
    }

    /// Takes the annotations out of what may be a type in parentheses: `(void __user *)`.
    fn cast(&mut self, range: Range<usize>) {
        let first_star = self.find(range.clone(), &["*"]);
        let is_type = |at: usize| self.is_name(at) || self.keyword(at) == Some(Keyword::Type);
        let mut words: Vec<_> = (range.start..first_star).filter(|&at| is_type(at)).collect();
        if range.clone().any(|at| self.keyword(at) == Some(Keyword::Operator)) {
            return;
        }
        let is_tagged = |at: usize| self.keyword(at.wrapping_sub(1)) == Some(Keyword::Tag);
        let kept = words.iter().copied().max_by_key(|&at| {
            let token = self.token(at);
            (
                is_tagged(at),
                !token.looks_like_macro(),
                token.text.ends_with(|last: char| last.is_ascii_digit()),
            )
        });
        words.retain(|&at| Some(at) != kept && self.token(at).looks_like_macro());
        words.into_iter().for_each(|at| self.loosen(at..at + 1));
    }

    /// Reads a name, with its arguments if it has any.
    fn operand(&mut self, at: usize, range: Range<usize>) -> usize {
        let (token, after) = (self.token(at), self.after_call(at));
        let (previous, next) = (self.token(at.wrapping_sub(1)), self.token(after));
        let is_macro = token.looks_like_macro();
        let before_names =
            (range.start..at).rev().take(MAX_JOINED_NAMES).find(|&earlier| !self.is_name(earlier));
        let joins_text = next.class == Class::Text
            || before_names.is_some_and(|earlier| {
                self.token(earlier).class == Class::Text
                    && self.text(earlier.wrapping_sub(1)) != "operator"
            });
        let precedes_item = after < range.end
            && (self.is_name(after) && !(after == at + 1 && next.looks_like_macro() && !is_macro)
                || next.starts_line
                    && (next.text == "{" || next.text == "." && self.text(after + 2) == "="));
        let trails = at > range.start
            && (previous.text == "]" || self.is_name(at - 1) && !previous.looks_like_macro());
        if joins_text || is_macro && (precedes_item || trails) {
            self.loosen(at..after);
        } else if token.text.ends_with("offsetof") && after > at + 1 {
            for (index, argument) in self.listed(at + 1).into_iter().enumerate() {
                self.loosen_as(argument, if index == 0 { Reading::Code } else { Reading::Field });
            }
            self.blank(at..after);
            self.draft.write(token, "0");
        } else if after > at + 1 && (next.text != ">" || !matches!(previous.text, "<" | "::")) {
            self.arguments(at + 1);
        }
        after
    }

    /// A macro takes any tokens as an argument: a type, an operator, a statement or nothing.
    pub fn arguments(&mut self, open: usize) {
        let mut follows_tag = false;
        for (index, argument) in self.listed(open).into_iter().enumerate() {
            let Range { start, end } = argument;
            if argument.is_empty() {
                let comma = if index == 0 { start } else { start - 1 };
                self.blank(comma..comma + 1);
            } else if follows_tag && argument.len() == 1 && self.is_name(start) {
                self.replace(argument, Reading::Field, PLACEHOLDER);
            } else if self.is_expression(argument.clone()) {
                self.expression(argument);
            } else {
                self.replace(argument, Reading::Code, PLACEHOLDER);
            }
            follows_tag = end == start + 2 && self.keyword(start) == Some(Keyword::Tag);
        }
    }

    fn is_expression(&self, range: Range<usize>) -> bool {
        let (first, last) = (self.token(range.start), self.token(range.end - 1));
        let starts_well = match self.keyword(range.start) {
            Some(Keyword::Type) => self.is_cpp && matches!(self.text(range.start + 1), "(" | "{"),
            Some(keyword) => keyword == Keyword::Operator,
            None if first.text == "{" => {
                self.is_cpp
                    && self.find(self.inside(range.start), &[";"]) == self.inside(range.start).end
            }
            None => {
                first.text != "."
                    && (first.looks_like_macro()
                        || !self.is_name(range.start)
                        || !self.is_name(range.start + 1))
            }
        };
        let ends_well = last.class != Class::Mark
            || matches!(last.text, ")" | "]" | "}")
            || range.len() > 2 && matches!(last.text, "+" | "-" | ">")
            || range.len() > 1 && last.text == "...";
        starts_well && ends_well && self.find(range.clone(), &[";"]) == range.end
    }
}
