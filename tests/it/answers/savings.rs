//! The log of tokens, and the sample that stands in for it.

use std::fs;

use expect_test::expect;

use super::{shop, transcript};

#[test]
fn a_sample_is_measured_until_answers_are_logged() {
    let repo = shop();
    let mut text = transcript(&repo, &["savings"]);
    for arguments in
        [["outline", "shop/cart.py"], ["show", "subtotal"], ["show", "pay"], ["refs", "subtotal"]]
    {
        repo.ok(&arguments);
    }
    text += &transcript(&repo, &["savings"]);
    expect![[r#"
        $ savings
        775 tokens against 485, 59.8% more on a sample of this repository, since nothing is logged
        check: 3 calls, 233 tokens against 83, 180.7% more (every match of the word with two lines either side)
        edit-context: 3 calls, 390 tokens against 201, 94.0% more (the symbol's whole file)
        outline: 3 calls, 152 tokens against 201, 24.4% saved (the whole file)
        $ savings
        148 tokens against 294, 49.7% saved in the logged answers that have a baseline
        outline: 1 call, 94 tokens against 124, 24.2% saved (the whole file)
        show: 2 calls, 54 tokens against 170, 68.2% saved (the symbols' whole files)
        refs: 1 call, 45 tokens, no baseline
    "#]]
    .assert_eq(&text);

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
