//! What a module or a type of a dependency offers.

use serde::Serialize;

use super::support::installed;
use super::support::listing::Listing;
use super::support::source::Sources;
use crate::answer::page::counted;
use crate::answer::{Answer, Budget};
use crate::error::Result;
use crate::index::View;

#[derive(Serialize)]
pub struct Offer {
    /// As it was asked for.
    name: String,
    total: usize,
    symbols: Vec<Listing>,
}

/// `None` if no dependency has such a module or type.
pub fn offer(view: &View, name: &str, budget: Budget) -> Result<Option<Offer>> {
    let Some(found) = installed::named(view, name, true) else { return Ok(None) };
    let targets = if found.inside.is_empty() { found.symbols } else { found.inside };

    let mut sources = Sources::new(view);
    let shown = targets.iter().take(budget.most_lines());
    let symbols = shown.map(|&it| Listing::signed_of(&mut sources, it)).collect::<Result<_>>()?;
    Ok(Some(Offer { name: name.to_owned(), total: targets.len(), symbols }))
}

impl Answer for Offer {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| {
            let shown = page.take_list(&self.symbols, "symbol");
            let signatures = page.take_details(shown.len(), "signature");

            page.row(format_args!("{}: {}", self.name, counted(self.total, "symbol")));
            for (index, symbol) in shown.iter().enumerate() {
                if index == 0 || shown[index - 1].path != symbol.path {
                    page.row(&symbol.path);
                }
                let declaration = symbol.declaration(&symbol.qualified_name, index < signatures);
                page.row(format_args!(" {} {declaration}", symbol.span()));
            }
            page.leave_out(self.total - self.symbols.len(), "symbol");
            page.cut(format_args!("raise --budget, or see `search {}.NAME`", self.name));
        })
    }
}
