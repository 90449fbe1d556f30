//! Rewrites the few forms of plain C++ that its grammar rejects, into ones that name the same things.

use super::body_macros::Blanker;
use super::tokens::Keyword;

impl Blanker<'_, '_> {
    pub fn mend_quirks(&mut self) {
        for at in 1..self.code.len() {
            let (previous, token, next) = (self.token(at - 1), self.token(at), self.token(at + 1));
            let touches_next = token.end() == next.start;
            match (previous.text, token.text, next.text) {
                // A pointer to a member is read as any other pointer, and its use as a product.
                (_, "::", "*") if self.is_name(at - 1) => self.loosen(at - 1..at + 1),
                (_, "->", "*") if previous.text != "operator" => self.blank(at..at + 1),
                // A parameter with a default and no name: `Tag* = nullptr`.
                (_, "*" | "&", "=") if !touches_next => self.blank(at..at + 1),
                ("struct" | "class" | "enum", "::", _) => self.blank(at - 1..at),
                (_, "typename", _)
                    if self.is_name(at + 1) && matches!(self.text(at + 2), "::" | "<") =>
                {
                    self.blank(at..at + 1)
                }
                ("(" | ",", "throw", _) if next.text != ")" => self.blank(at..at + 1),
                (_, "new", _) if previous.text != "operator" => self.mend_new(at),
                ("(" | "," | "=" | "return", _, "{")
                    if self.keyword(at) == Some(Keyword::Type) && self.after(at + 1) > at + 2 =>
                {
                    self.draft.write(next, "(");
                    self.draft.write(self.token(self.after(at + 1) - 1), ")");
                }
                ("decltype", "(", _) => self.mend_commas(at),
                ("(" | "?" | ":", "(", _)
                    if self.text(at + 2) == "=" && self.text(at + 3) != "=" =>
                {
                    self.mend_commas(at)
                }
                _ => {}
            }
        }
    }

    /// The type after `new` may be neither `const` nor a pointer.
    fn mend_new(&mut self, mut at: usize) {
        loop {
            at = self.after_angles(at + 1).unwrap_or(at + 1);
            match self.text(at) {
                "const" | "*" => self.blank(at..at + 1),
                "::" => {}
                _ if self.is_name(at) || self.keyword(at) == Some(Keyword::Type) => {}
                _ => return,
            }
        }
    }

    /// The comma operator is not accepted in `decltype`, nor after an assignment in parentheses.
    fn mend_commas(&mut self, open: usize) {
        for operand in self.listed(open).into_iter().skip(1) {
            self.draft.write(self.token(operand.start - 1), "|");
        }
    }
}
