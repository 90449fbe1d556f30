//! Expressions as text, for a person who debugs an edge.
//!
//! The text of a string is never spelled, since only its place in the source tells whether it is a secret.

use super::expr::Operand;
use super::{Expr, ExprId, Facts, ListId};

/// Expressions share their parts, so one that is spelled in full may be of any length.
const MOST_PARTS: usize = 24;

impl Facts {
    /// `Instance(Cart).total(tax)`
    pub fn spelled(&self, expr: ExprId) -> String {
        Speller { facts: self, parts_left: MOST_PARTS }.expr(expr)
    }
}

struct Speller<'f> {
    facts: &'f Facts,
    parts_left: usize,
}

impl Speller<'_> {
    fn expr(&mut self, id: ExprId) -> String {
        let Some(left) = self.parts_left.checked_sub(1) else { return "…".to_owned() };
        self.parts_left = left;

        let facts = self.facts;
        match facts.expr(id) {
            Expr::Unknown => "?".to_owned(),
            Expr::Text(_) => "Text".to_owned(),
            Expr::Name { name, .. } => facts.name(name).to_owned(),
            Expr::Member { name, of, .. } => format!("{}.{}", self.expr(of), facts.name(name)),
            Expr::Call { callee, arguments } => {
                format!("{}({})", self.expr(callee), self.list(arguments))
            }
            Expr::Symbol(symbol) => format!("Symbol({})", facts.qualified_name(symbol)),
            Expr::This(owner) => format!("This({})", facts.qualified_name(owner)),
            Expr::Super(owner) => format!("Super({})", facts.qualified_name(owner)),
            Expr::Operation { operator, operands } => {
                format!("Operation({operator:?}, {})", self.list(operands))
            }
            other => self.by_operands(other),
        }
    }

    /// The name of the variant, and what it is built from.
    fn by_operands(&mut self, mut expr: Expr) -> String {
        let variant: String =
            format!("{expr:?}").chars().take_while(char::is_ascii_alphabetic).collect();

        let mut operands = Vec::new();
        expr.for_each_operand(|operand| match operand {
            Operand::Expr(inner) => operands.push(self.expr(*inner)),
            Operand::List(list) => operands.push(format!("[{}]", self.list(*list))),
            Operand::Name(name) => operands.push(self.facts.name(*name).to_owned()),
            Operand::Frame(_) => {}
        });
        format!("{variant}({})", operands.join(", "))
    }

    fn list(&mut self, list: ListId) -> String {
        let items = self.facts.list(list);

        // The first item for which there is no room stands for the rest.
        let items = items.iter().take(self.parts_left + 1);
        items.map(|&item| self.expr(item)).collect::<Vec<_>>().join(", ")
    }
}
