//! Fuzzes the reader of selectors.

use std::sync::LazyLock;

use super::matching::Pattern;
use super::selector::Selector;
use crate::answer::escape::{escaped, unescaped};
use crate::facts::Facts;
use crate::lang::Dialect;

static BLOCK: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let source = "class Cart:\n    def __init__(self):\n        self.größe = 0\n    def total(self):\n        \
                  def rate(): ...\n@app.get('/items/{id}')\ndef total(): ...\n";
    Dialect::of_path("cart.py").unwrap().extract(source.as_bytes())
});

pub fn selector(input: &[u8]) {
    let (text, facts) = (String::from_utf8_lossy(input), Facts::open(&BLOCK).unwrap());
    if let Ok(selector) = Selector::parse(&text) {
        assert!(selector.matches_in(facts).iter().all(|&id| facts.symbol(id).is_listed()));
        selector.path.map(unescaped);
    }
    // What a miss does with the text.
    Pattern::new(&text).nearest(facts.symbols().map(|(_, symbol)| facts.name(symbol.name)));
    crate::resolve::tidy_path(&text);
    assert!(!escaped(&crate::answer::page::word(&text)).contains(char::is_control));
}
