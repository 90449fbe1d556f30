//! What holds for every dialect.

#[cfg(test)]
mod applications;
mod columns;
mod limits;
#[cfg(test)]
mod syntax;
#[cfg(test)]
mod unfollowed;

use super::fixture::Fixture;
use super::*;
use crate::resolve::{self, FileId, Meaning};

#[test]
fn preludes_parse_cleanly() {
    for reader in readers() {
        assert_eq!(reader.rules.prelude().problems(), [], "{}", reader.language);
    }
}

/// What the last reference of a file means when all are asked about, which must be what it means alone.
fn last_meaning(text: &str) -> Meaning {
    let fixture = Fixture::new(text);
    let mut all = resolve::links(&fixture, FileId(0), |_| true);
    for link in all.iter().step_by(all.len() / 7).chain(all.last()) {
        assert!(
            resolve::links(&fixture, FileId(0), |reference| *reference == link.reference)
                .contains(link)
        );
    }
    all.pop().unwrap().meaning
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

const CART: &str = "=== a.py\nclass Cart:\n    def copy(self): return self\n";

#[test]
fn a_long_chain_is_given_up_in_either_direction() {
    let forward = |count| {
        format!(
            "{CART}def f():\n    x = Cart()\n{}",
            lines(count, |_| "    x = x.copy()".to_owned())
        )
    };
    let backward = |count| {
        format!(
            "{CART}{}x{count} = Cart()\nx0.copy()",
            lines(count, |n| format!("x{n} = x{}.copy()", n + 1))
        )
    };
    for (short, long) in [(forward(100), forward(10_000)), (backward(100), backward(10_000))] {
        assert!(matches!(last_meaning(&short), Meaning::Linked { .. }));
        assert_eq!(last_meaning(&long), Meaning::NameOnly);
    }
}

#[test]
fn a_long_line_of_classes_is_followed_to_its_end() {
    let classes =
        lines(1500, |n| format!("class C{}(C{n}):\n    def copy(self): super().copy()", n + 1));
    let text = format!("=== a.py\nclass C0:\n    def copy(self): ...\n{classes}");
    assert_eq!(last_meaning(&text), Meaning::NameOnly);
    let fixture = Fixture::new(&text);
    let (symbol, _) =
        fixture.facts_of(FileId(0)).symbols().find(|(_, symbol)| symbol.is_listed()).unwrap();
    assert_eq!(
        resolve::descendants(&fixture, resolve::Target { file: FileId(0), symbol }).len(),
        1500
    );
}

#[test]
fn a_value_that_doubles_on_each_line_is_cut() {
    let doubling = lines(60, |n| format!("x{} = (x{n}, x{n})", n + 1));
    let text = format!("{CART}x0 = Cart()\n{doubling}y = [x60, x60]\ny[0].copy()\nx2[0][1].copy()");
    assert!(matches!(last_meaning(&text), Meaning::Linked { .. }));
}
