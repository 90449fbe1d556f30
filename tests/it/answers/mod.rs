//! What the commands answer, on small repositories.

mod applications;
mod ask;
mod audit;
mod bad_input;
mod budgets;
mod changes;
mod check;
mod dataflow;
mod dependencies;
mod doubts;
mod edit_context;
mod graph;
mod history;
mod reading;
mod rename;
mod report;
mod savings;
mod scip;
mod slips;
mod suites;
mod text;
mod wiring;

use crate::repo::Repo;

const TAX: &str = r#"RATE = 0.2


def rate(country):
    """The tax rate of a country."""
    return RATE if country else 0
"#;

const CART: &str = r#"from .tax import rate as vat


class Cart:
    limit = 10

    def __init__(self, items):
        self.items = items

    # The price with tax.
    def total(self, country):
        return self.subtotal() * (1 + vat(country))

    def subtotal(self):
        return sum(self.items[: self.limit])


class GiftCart(Cart):
    def total(self, country):
        return super().total(country) + 1


class FreeCart(Cart):
    def total(self, country):
        return 0
"#;

const CHECKOUT: &str = r#"from .cart import Cart


def pay(cart: Cart):
    return cart.total("de")


def guess(thing):
    return thing.total("fr")


def main():
    pay(Cart([1]))
"#;

const TEST_CART: &str = r#"from shop.cart import Cart


def test_total():
    cart = Cart([1])
    assert cart.total("") == 1
"#;

fn shop() -> Repo {
    Repo::with(&[
        ("shop/__init__.py", ""),
        ("shop/tax.py", TAX),
        ("shop/cart.py", CART),
        ("shop/checkout.py", CHECKOUT),
        ("tests/test_cart.py", TEST_CART),
    ])
}

/// The commands, each with all that it prints and any exit status but 0.
fn transcript(repo: &Repo, commands: &[&str]) -> String {
    let run = |command: &&str| {
        let outcome = repo.run(&command.split(' ').collect::<Vec<_>>());
        let status = outcome
            .code
            .filter(|&code| code != 0)
            .map_or(String::new(), |code| format!("[exit {code}]\n"));
        format!("$ {command}\n{}{}{status}", outcome.stdout, outcome.stderr)
    };
    let text: String = commands.iter().map(run).collect();
    text.replace(repo.root().to_str().unwrap(), "ROOT")
        .replace("ROOT\\", "ROOT/")
        .replace('\t', "|")
}
