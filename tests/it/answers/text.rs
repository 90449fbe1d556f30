//! `grep`, and the masking of secrets in whatever is shown.

use expect_test::expect;

use super::{shop, transcript};
use crate::repo::Repo;

#[test]
fn matches_are_grouped_by_file_and_symbol() {
    let repo = shop();
    repo.write("docs/guide.md", "Cart.total(de)\r\nSubTotal\r\n");
    repo.write("logo.bin", b"\0total(");
    repo.write(".gitignore", "built/\n");
    repo.write("built/out.py", "total(");
    let commands = [
        r"grep \.total\(",
        "grep -iw subtotal -g !shop",
        "grep -F total( shop/checkout.py --context 1",
        "grep total( ",
        "grep -F total( -g *.bin",
        "grep nothing",
        "grep total built",
        "grep total -g *.rs",
        "grep total ../home",
    ];
    expect![[r#"
        $ grep \.total\(
        5 matching lines in 4 files
        shop/cart.py
         in GiftCart.total 19-20
        20|        return super().total(country) + 1
        shop/checkout.py
         in pay 4-5
        5|    return cart.total("de")
         in guess 8-9
        9|    return thing.total("fr")
        docs/guide.md
        1|Cart.total(de)
        tests/test_cart.py
         in test_total 4-6
        6|    assert cart.total("") == 1
        $ grep -iw subtotal -g !shop
        1 matching line in 1 file
        docs/guide.md
        2|SubTotal
        $ grep -F total( shop/checkout.py --context 1
        2 matching lines in 1 file
        shop/checkout.py
         in pay 4-5
        4|def pay(cart: Cart):
        5|    return cart.total("de")
        6|
         in guess 8-9
        8|def guess(thing):
        9|    return thing.total("fr")
        10|
        $ grep total(
        error: the pattern is no valid regular expression: unclosed group
        hint: a match lies within one line; to find the text as it is, add --literal
        [exit 2]
        $ grep -F total( -g *.bin
        0 matching lines in 0 files
        also in 1 binary file, such as logo.bin
        $ grep nothing
        0 matching lines in 0 files
        [exit 1]
        $ grep total built
        error: git ignores everything at built
        hint: `outline` lists a directory, and `lines` reads any file
        [exit 1]
        $ grep total -g *.rs
        error: no file matches *.rs
        hint: a glob with a slash starts at the root; write `*.py` or `src/**`
        [exit 1]
        $ grep total ../home
        error: "../home" is outside the root
        hint: name a path in ROOT
        [exit 2]
    "#]]
    .assert_eq(&transcript(&repo, &commands.map(str::trim_end)));
}

#[test]
fn no_matching_file_disappears_under_any_budget() {
    let repo = Repo::empty();
    (0..90).for_each(|n| repo.write(&format!("d{}/f{n}.txt", n % 3), "needle\n".repeat(n % 4 + 1)));
    for budget in ["120", "400", "900", "1500", "9000"] {
        let answer = repo.ok(&["grep", "needle", "--budget", budget]);
        let listed = (0..90).filter(|n| answer.contains(&format!("/f{n}.txt"))).count();
        let cut = answer
            .lines()
            .find_map(|line| line.strip_prefix("cut: ")?.split_once(" file")?.0.parse().ok());
        assert!(answer.starts_with("223 matching lines in 90 files\n"), "{answer}");
        assert_eq!(listed + cut.unwrap_or(0usize), 90, "{answer}");
    }
}

#[test]
fn no_answer_shows_a_secret() {
    let mut random = fastrand::Rng::with_seed(1);
    let [token, password, key] =
        [36, 14, 64].map(|length| (0..length).map(|_| random.alphanumeric()).collect::<String>());
    let source = format!(
        "TOKEN = 'ghp_{token}'\nKEY = '''-----BEGIN {0} KEY-----\n{key}\n-----END {0} KEY-----'''\n\n\
         def connect(url='db://app:{password}@host'):\n    '''Uses db://app:{password}@host.'''\n    return TOKEN, KEY\n\n\
         def main():\n    connect('db://app:{password}@host')\n",
        "PRIVATE"
    );
    let repo = Repo::with(&[("a.py", &source)]);
    repo.write("a.py", source.replace("def connect(url", "def connect(more, other, url"));
    let commands = [
        "edit-context connect",
        "check connect",
        "search",
        "ask connect",
        "outline a.py",
        "show KEY connect",
        "lines a.py 3 3",
        "grep .",
        "refs connect",
        "impact connect",
        "inspect connect",
        "flow main connect",
        "changes",
    ];
    for (command, format) in
        commands.iter().flat_map(|command| [(command, None), (command, Some("--json"))])
    {
        let answer = repo.run(&command.split(' ').chain(format).collect::<Vec<_>>()).stdout;
        assert!(answer.contains("masked>"), "{command}: {answer}");
        assert!(
            [&token, &password, &key].iter().all(|secret| !answer.contains(&secret[..8])),
            "{command}: {answer}"
        );
    }
    expect![[r#"
        $ lines a.py 1 4
        a.py:1-4 of 11 lines
        1|TOKEN = '<masked>'  [secret masked]
        2|KEY = '''-----BEGIN PRIVATE KEY-----
        3|<masked>  [secret masked]
        4|-----END PRIVATE KEY-----'''
    "#]]
    .assert_eq(&transcript(&repo, &["lines a.py 1 4"]));
}
