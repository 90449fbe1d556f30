//! Finds the macros in the head of a declaration, and blanks them.
//!
//! A declaration has one type and one name. Every further word is a macro that stands for an
//! attribute, a calling convention or a whole declaration of its own.

use std::ops::Range;

use super::body_macros::{Blanker, Context};
use super::draft::{Generated, PLACEHOLDER, Reading};
use super::tokens::{Class, Keyword};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    /// A keyword that names a type, or a type behind its tag.
    Type,
    Pointer,
    Name,
    /// A name with parentheses.
    Call,
    /// What can only be the thing declared: `(*handler)(int)`, `operator+(Sum)`.
    Declarator,
    /// The same, where no type precedes it: a constructor, a destructor or a conversion.
    Untyped,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Piece {
    part: Part,
    start: usize,
    /// Where its parentheses open, or else its end.
    open: usize,
    end: usize,
    is_macro: bool,
}

#[derive(Default)]
struct Head {
    pieces: Vec<Piece>,
    start: usize,
    end: usize,
    has_specifier: bool,
    is_typedef: bool,
}

/// Whether it is spelled like `u32` or `size_t`.
fn is_sized(word: &str) -> bool {
    word.ends_with("_t") || word.ends_with(|last: char| last.is_ascii_digit())
}

impl<'s> Blanker<'_, 's> {
    /// Reads the declaration or the expression that starts `range`, and returns the position after it.
    pub fn declaration(&mut self, range: Range<usize>, context: Context<'s>) -> usize {
        let head = self.head(range.clone(), context);
        let only_names =
            head.pieces.iter().all(|piece| matches!(piece.part, Part::Name | Part::Call));
        let is_cut_off = head.end >= range.end
            || self.keyword(head.end) == Some(Keyword::Statement) && self.text(head.end) != "try";
        if context == Context::Block {
            let has_neighbours = head
                .pieces
                .windows(2)
                .any(|pair| pair.iter().all(|piece| piece.part != Part::Pointer));
            if !head.has_specifier
                && !has_neighbours
                && head.pieces.first().is_none_or(|first| first.part != Part::Type)
            {
                return self.rest(range, false);
            }
        } else if only_names && is_cut_off && head.end > head.start {
            head.pieces.iter().for_each(|piece| self.loosen(piece.start..piece.end));
            return head.end;
        }
        let is_padding = head.pieces.len() == 1
            || head.pieces.last().is_some_and(|last| last.part == Part::Type);
        if is_padding
            && self.text(head.end) == ":"
            && self.token(head.end + 1).class == Class::Number
            && matches!(context, Context::Class(_))
        {
            // The grammars want a name for every bit field.
            let end = self.find(head.end..range.end, &[";", ","]);
            if self.text(end) == ";" {
                self.loosen(head.start..end);
                return end;
            }
        }
        let Some(declared) = self.declared(&head) else {
            self.strip(&head, None);
            return self.rest(head.end..range.end, false);
        };
        let is_typed = |piece: &Piece| {
            piece.end <= declared.start
                && (!piece.is_macro && piece.part != Part::Call
                    || self.has_parameters(declared.open) && piece.part == Part::Name)
        };
        let is_macro_call =
            declared.part == Part::Call && declared.is_macro && !head.pieces.iter().any(is_typed);
        let is_alone =
            head.pieces[0] == declared && matches!(declared.part, Part::Name | Part::Call);
        if (is_macro_call || is_alone) && context != Context::Block && !head.is_typedef {
            return self.macro_declaration(&head, declared, range.end);
        }
        self.strip(&head, Some(declared));
        let is_function = declared.open < declared.end;
        if is_function
            && declared.part == Part::Call
            && context == Context::Block
            && !self.has_parameters(declared.open)
        {
            // The grammar takes `Lock held(mutex)` for a prototype.
            self.arguments(declared.open);
            if self.is_cpp && self.after(declared.open) > declared.open + 1 {
                self.draft.write(self.token(declared.open), "{");
                self.draft.write(self.token(declared.end - 1), "}");
            }
        } else if is_function {
            self.parameters(declared.open);
            self.draft.is_cpp |= declared.part == Part::Call
                && !declared.is_macro
                && matches!(context, Context::Class(_));
        }
        self.rest(head.end..range.end, is_function)
    }

    /// Reads from the end of a head to the end of its declaration.
    fn rest(&mut self, range: Range<usize>, is_function: bool) -> usize {
        let has_initialisers = self.text(range.start) == ":";
        let stops: &[&str] = if is_function { &[";", "{"] } else { &[";"] };
        let mut stop = self.find(range.clone(), stops);
        while has_initialisers
            && stop < range.end
            && self.text(stop) == "{"
            && !matches!(self.text(stop - 1), ")" | "}" | "...")
        {
            stop = self.find(self.after(stop)..range.end, stops);
        }
        if !is_function || has_initialisers {
            self.expression(range.start..stop);
        }
        if stop < range.end && self.text(stop) == "{" {
            self.body(stop, Context::Block)
        } else {
            stop + 1
        }
    }

    pub fn parameters(&mut self, open: usize) {
        self.nested(|this| {
            for parameter in this.listed(open) {
                let head = this.head(parameter.clone(), Context::Parameter);
                let declared = this.declared(&head).filter(|declared| *declared != head.pieces[0]);
                this.strip(&head, declared);
                match declared.filter(|declared| declared.open < declared.end) {
                    Some(function) => this.parameters(function.open),
                    None => this.expression(head.end..parameter.end),
                }
            }
        });
    }

    /// Whether the parentheses at `open` look like a list of parameters rather than of arguments.
    pub fn has_parameters(&self, open: usize) -> bool {
        let (first, next) = (open + 1, self.token(open + 2));
        self.text(open) == "("
            && match self.keyword(first) {
                Some(keyword) => keyword != Keyword::Operator && !matches!(next.text, "(" | "{"),
                None if self.is_name(first) => {
                    let is_pointer = matches!(next.text, "*" | "&") && !self.is_cpp;
                    next.class == Class::Word && self.keyword(open + 2) != Some(Keyword::Operator)
                        || is_pointer
                }
                None => self.text(first) == ")",
            }
    }

    fn head(&mut self, range: Range<usize>, context: Context<'s>) -> Head {
        let (mut head, mut at) = (Head { start: range.start, ..Head::default() }, range.start);
        while at < range.end {
            let plain = |part, end| Piece { part, start: at, open: end, end, is_macro: false };
            let last = head.pieces.last().copied();
            let follows_function = last.is_some_and(|last| last.open < last.end && !last.is_macro);
            // The parameters of an old-style definition are declared after its parentheses.
            if follows_function
                && head.pieces[0].part != Part::Call
                && !self.is_cpp
                && self.token(at).class == Class::Word
                && !self.token(at).looks_like_macro()
                && self.keyword(at) != Some(Keyword::Attribute)
                && self.text(at + 1) != ";"
            {
                break;
            }
            let piece = match (self.keyword(at), self.text(at)) {
                (Some(Keyword::Attribute), _) | (_, "[")
                    if self.text(at) != "[" || self.text(at + 1) == "[" =>
                {
                    at = self.attribute(at);
                    continue;
                }
                (Some(Keyword::Specifier), word) | (_, word @ "throw")
                    if word != "throw" || follows_function =>
                {
                    head.has_specifier = true;
                    head.is_typedef |= word == "typedef";
                    let has_operand = matches!(word, "noexcept" | "throw" | "explicit");
                    at = if has_operand {
                        self.after_call(at)
                    } else {
                        at + 1 + usize::from(self.token(at + 1).class == Class::Text)
                    };
                    continue;
                }
                (_, "&") if follows_function && context != Context::Block => {
                    at += 1;
                    continue;
                }
                (Some(Keyword::Type), "decltype") => plain(Part::Type, self.after_call(at)),
                (Some(Keyword::Type), _) => plain(Part::Type, at + 1),
                (Some(Keyword::Tag), _) => {
                    plain(Part::Type, self.tagged(at..range.end, head.is_typedef))
                }
                (_, "*" | "&") => plain(Part::Pointer, at + 1),
                (_, "(")
                    if last.is_some_and(|last| last.open == last.end) && self.is_declarator(at) =>
                {
                    self.declarator(at)
                }
                (_, word)
                    if self.is_name(at)
                        || self.is_cpp && matches!(word, "::" | "~" | "operator") =>
                {
                    self.name(at, context)
                }
                _ => break,
            };
            head.pieces.push(piece);
            at = piece.end;
        }
        Head { end: at.min(range.end), ..head }
    }

    /// Whether the parentheses at `open` hold the declared name, as in `(*handler)(int)`.
    fn is_declarator(&self, open: usize) -> bool {
        match self.text(self.after(open)) {
            "(" => self.after(open) > open + 2,
            "[" => matches!(self.text(open + 1), "*" | "&"),
            _ => false,
        }
    }

    fn declarator(&mut self, start: usize) -> Piece {
        let (inside, open) = (self.inside(start), self.after(start));
        for at in
            inside.clone().take_while(|&at| !matches!(self.text(at), "(" | "[")).collect::<Vec<_>>()
        {
            if self.is_name(at)
                && (self.text(at + 1) == "*"
                    || self.is_name(at + 1) && self.token(at).looks_like_macro())
            {
                self.loosen(at..at + 1);
            }
        }
        if inside.len() == 1 && self.is_name(inside.start) {
            // The grammar takes `Size (length)(void)` for a call.
            self.blank(start..inside.start);
            self.blank(inside.end..open);
        }
        let end = if self.text(open) == "(" { self.after(open) } else { open };
        Piece { part: Part::Declarator, start, open, end, is_macro: false }
    }

    /// A name with its qualifiers, its template arguments and its parentheses.
    fn name(&mut self, start: usize, context: Context<'s>) -> Piece {
        let (mut at, mut part) = (start + usize::from(self.text(start) == "::"), Part::Name);
        let mut owner = if let Context::Class(name) = context { name } else { "" };
        loop {
            at += usize::from(self.text(at) == "template");
            if self.is_cpp && self.text(at) == "operator" {
                let is_conversion = self.token(at + 1).class == Class::Word
                    && self.keyword(at + 1) != Some(Keyword::Operator);
                part = if is_conversion { Part::Untyped } else { Part::Declarator };
                at = self.find(self.after(at + 1)..self.code.len(), &["(", ";", ")", "}"]);
                break;
            }
            let is_destructor = self.text(at) == "~";
            at += usize::from(is_destructor);
            let word = self.text(at);
            if !self.is_name(at) {
                break;
            }
            at = self.after_angles(at + 1).unwrap_or(at + 1);
            if self.text(at) != "::"
                || self.token(at).starts_line && self.token(at - 1).looks_like_macro()
            {
                if self.is_cpp
                    && (is_destructor || word == owner)
                    && self.text(at) == "("
                    && !self.is_declarator(at)
                {
                    part = Part::Untyped;
                }
                break;
            }
            (owner, at) = (word, at + 1);
        }
        let at = at.clamp(start + 1, self.code.len());
        let is_called = self.text(at) == "(" && (part != Part::Name || !self.is_declarator(at));
        let part = if is_called && part == Part::Name { Part::Call } else { part };
        let is_macro = at == start + 1 && self.token(start).looks_like_macro();
        Piece { part, start, open: at, end: if is_called { self.after(at) } else { at }, is_macro }
    }

    /// Reads `struct Name`, with its body if it has one, and returns the position after it.
    fn tagged(&mut self, range: Range<usize>, is_typedef: bool) -> usize {
        let keyword = self.text(range.start);
        let (mut at, mut names) = (range.start + 1, Vec::new());
        while at < range.end {
            at = match (self.keyword(at), self.text(at)) {
                (Some(Keyword::Attribute), _) => self.attribute(at),
                (_, "[") if self.text(at + 1) == "[" => self.attribute(at),
                (Some(Keyword::Tag), _) if names.is_empty() => at + 1,
                (_, "final") if self.is_cpp => at + 1,
                _ if self.is_name(at) => names.push_mut(self.name(at, Context::File)).end,
                _ => break,
            };
        }
        let is_function =
            names.len() > 1 && names.last().is_some_and(|last| last.part != Part::Name);
        let has_bases = self.text(at) == ":" && self.token(at + 1).class != Class::Number;
        let open = if has_bases { self.find(at..range.end, &["{", ";"]) } else { at };
        let has_body = open < range.end && self.text(open) == "{" && !is_function;
        let is_forward = keyword == "class"
            && self.text(at) == ";"
            && names.first().is_some_and(|first| first.is_macro);
        if !has_body && !is_forward {
            let Some(&first) = names.first() else { return at };
            if first.part == Part::Call && first.is_macro {
                self.loosen(first.open..first.end);
                return first.end;
            }
            return first.open;
        }
        let name = names
            .iter()
            .copied()
            .filter(|name| name.part == Part::Name)
            .max_by_key(|name| !name.is_macro);
        names
            .iter()
            .filter(|other| Some(**other) != name)
            .for_each(|other| self.loosen(other.start..other.end));
        if is_forward {
            return at;
        }
        if keyword == "enum" {
            self.enumerators(open);
        } else {
            let own_name =
                |name: Piece| (name.start..name.end).take_while(|&at| self.text(at) != "<").last();
            self.body(open, Context::Class(name.and_then(own_name).map_or("", |at| self.text(at))));
        }
        let after = self.after(open);
        let is_attribute =
            ["__", "PACK", "ALIGN", "ATTR"].iter().any(|part| self.text(after).contains(part));
        if !is_typedef
            && is_attribute
            && self.is_name(after)
            && self.text(self.after_call(after)) == ";"
        {
            self.loosen(after..self.after_call(after));
            return self.after_call(after);
        }
        after
    }

    fn enumerators(&mut self, open: usize) {
        let end = self.inside(open).end;
        for item in self.listed(open) {
            let mut at = item.start;
            // A macro may stand for any number of enumerators, with their commas.
            while at < item.end
                && (self.text(at + 1) == "("
                    || self.is_name(at + 1) && self.token(at + 1).starts_line)
            {
                self.loosen(at..self.after_call(at));
                at = self.after_call(at);
            }
            if at >= item.end {
                self.blank(item.end..(item.end + 1).min(end));
                continue;
            }
            let value = self.find(at..item.end, &["="]);
            self.loosen(at + 1..value);
            self.expression(value..item.end);
        }
    }

    /// The piece that names what is declared.
    fn declared(&self, head: &Head) -> Option<Piece> {
        let pieces = &head.pieces;
        if let Some(certain) =
            pieces.iter().find(|piece| matches!(piece.part, Part::Declarator | Part::Untyped))
        {
            return Some(*certain);
        }
        let after_type =
            pieces.iter().rposition(|piece| matches!(piece.part, Part::Type | Part::Pointer));
        let candidates = || pieces.iter().skip(after_type.map_or(1, |last| last + 1)).copied();
        let calls = || candidates().filter(|piece| piece.part == Part::Call);
        let names = || candidates().filter(|piece| piece.part == Part::Name);
        let is_type_certain =
            after_type.is_some() || pieces.first().is_some_and(|first| !first.is_macro);
        let is_type_after_macro = |name: &Piece| {
            let word = self.text(name.start);
            !is_type_certain
                && name.end < head.end
                && (is_sized(word) || word.starts_with(char::is_uppercase))
        };
        calls()
            .find(|call| !call.is_macro)
            .or_else(|| calls().find(|call| self.has_parameters(call.open)))
            .or_else(|| names().rfind(|name| !name.is_macro && !is_type_after_macro(name)))
            .or_else(|| calls().find(|call| self.token(call.open + 1).class == Class::Word))
            .or_else(|| if is_type_certain { names().next() } else { names().next_back() })
            .or_else(|| calls().next())
            .or_else(|| pieces.first().copied().filter(|_| after_type.is_none()))
    }

    /// Blanks every piece but the type and the declared name.
    fn strip(&mut self, head: &Head, declared: Option<Piece>) {
        let is_loose = |piece: &Piece| {
            matches!(piece.part, Part::Name | Part::Call) && Some(*piece) != declared
        };
        let is_typed =
            head.pieces.iter().any(|piece| matches!(piece.part, Part::Type | Part::Untyped));
        let leading = head.pieces.iter().copied().take_while(is_loose).filter(|_| !is_typed);
        let of_type = leading.max_by_key(|piece| {
            let word = self.text(piece.start);

            let is_attribute =
                word.starts_with("__") || word.ends_with("API") || word.ends_with("CALL");
            (
                piece.part == Part::Name && !piece.is_macro,
                word.contains("typeof"),
                is_sized(word),
                !is_attribute,
            )
        });
        let function = declared.filter(|declared| declared.part == Part::Call);
        for piece in head.pieces.iter().copied().filter(is_loose) {
            let holds_parameters = piece.part == Part::Call
                && declared.is_some_and(|name| name.part == Part::Name && name.end == piece.start)
                && self.text(piece.open + 1) == "("
                && self.has_parameters(piece.open + 1);
            let holds_result = || {
                function.is_some()
                    && !self.text(piece.start).contains("typeof")
                    && self.text(piece.end) != "*"
                    && self.token(piece.open + 1).class == Class::Word
                    && self.listed(piece.open).len() == 1
            };
            if holds_parameters
                || Some(piece) == of_type && piece.part == Part::Call && holds_result()
            {
                self.loosen(piece.start..piece.open + 1);
                self.blank(piece.end - 1..piece.end);
            } else if Some(piece) == of_type {
                self.loosen(piece.open..piece.end);
            } else {
                self.loosen(piece.start..piece.end);
                // A harmless keyword keeps the line of an attribute, and the comment above it, in the function's span.
                let is_line_above =
                    self.token(piece.end).at.line == self.token(piece.end - 1).at.line + 1;
                let is_bracket =
                    ["BEGIN", "END"].iter().any(|word| self.text(piece.start).contains(word));
                if piece.start == head.start
                    && is_line_above
                    && !is_bracket
                    && function.is_some()
                    && piece.part == Part::Name
                {
                    self.draft.write(self.token(piece.start), "inline");
                }
            }
        }
    }

    /// Reads a declaration that a macro writes, and returns the position after it.
    fn macro_declaration(&mut self, head: &Head, call: Piece, end: usize) -> usize {
        let (name, next) = (self.token(call.start), self.text(head.end));
        let stand_in = format!("{PLACEHOLDER} {PLACEHOLDER}");
        match next {
            "{" if call.part == Part::Call
                && call.open == call.start + 1
                && name.text.len() >= stand_in.len() =>
            {
                let generated = self.generated(call);
                let arguments = self.inside(call.open);
                // Of a test's arguments, only the first names something else.
                let named = if generated.is_test {
                    self.find(arguments.clone(), &[","])
                } else {
                    arguments.end
                };
                self.draft.generated.insert(name.at.line, generated);
                self.loosen(head.start..call.start);
                self.replace(call.start..call.open, Reading::Code, &stand_in);
                self.loosen_as(arguments.start..named, Reading::Header);
                self.blank(named..arguments.end);
                self.loosen(call.end..head.end);
                self.body(head.end, Context::Block)
            }
            "{" | ":" if call.part == Part::Call => self.rest(head.end..end, true),
            "=" | "[" if call.part == Part::Call => {
                self.loosen(head.start..call.start);
                self.replace(call.start..head.end, Reading::Code, &stand_in);
                self.rest(head.end..end, false)
            }
            // A label of access that a macro stands for, such as `signals:`.
            ":" if self.token(head.end + 1).class != Class::Number => {
                self.loosen(head.start..head.end + 1);
                head.end + 1
            }
            ";" => {
                self.loosen(head.start..head.end);
                head.end
            }
            _ => self.rest(head.end..end, false),
        }
    }

    fn generated(&self, call: Piece) -> Generated {
        let (name, arguments) = (self.text(call.start), self.listed(call.open));
        let word = |index: usize| {
            arguments
                .get(index)
                .filter(|argument| argument.len() == 1)
                .map(|argument| self.text(argument.start))
        };
        let is_test = name.split('_').any(|part| matches!(part, "TEST" | "SCENARIO"));
        let fixture =
            word(0).filter(|first| self.is_cpp && !first.starts_with('"')).map(str::to_owned);
        let name = match (word(0), word(1)) {
            (Some(suite), Some(case)) if is_test && !suite.starts_with('"') => {
                format!("{suite}.{}", case.trim_matches('"'))
            }
            (Some(first), _) if !self.has_parameters(call.open) => {
                format!("{name}({})", first.trim_matches('"'))
            }
            _ => name.to_owned(),
        };
        Generated { name, is_test, fixture }
    }
}
