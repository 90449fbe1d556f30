//! The log of tokens, and the sample that stands in for it.

use std::fs;

use expect_test::expect;

use super::{shop, transcript};

#[test]
fn a_sample_is_measured_until_answers_are_logged() {
    let repo = shop();
    let mut text = transcript(&repo, &["savings"]);
    for arguments in [["outline", "shop/cart.py"], ["show", "subtotal"], ["show", "pay"], ["refs", "subtotal"]] {
        repo.ok(&arguments);
    }
    text += &transcript(&repo, &["savings"]);
    expect![[""]].assert_eq(&text);

    let log = fs::read_to_string(repo.path(".git/codegraph/savings.log")).unwrap();
    assert!(!log.contains("cart") && !log.contains("subtotal"), "{log}");
    repo.ok(&["gc"]);
    assert_eq!(repo.json(&["savings"])["sampled"], false);
    assert_eq!(repo.json(&["savings", "--reset"])["sampled"], true);
}

#[test]
fn the_log_can_be_turned_off() {
    let repo = shop();
    repo.git(&["config", "codegraph.savingsLog", "false"]);
    repo.ok(&["outline", "shop/cart.py"]);
    assert!(!repo.path(".git/codegraph/savings.log").exists());
}
