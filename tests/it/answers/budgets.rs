//! Budgets, as real tokenizers count them.

use tiktoken_rs::{cl100k_base_singleton, o200k_base_singleton};

use crate::repo::Repo;

/// A class with a long method, many overrides and many callers, whose names and comments come from `word`.
fn repository(mut word: impl FnMut() -> String, mut remark: impl FnMut() -> String) -> Repo {
    let body: String =
        (0..200).map(|n| format!("        step{}({})  # {}\n", n % 40, word(), remark())).collect();
    let mut source = format!("class Base:\n    def work(self):\n{body}");
    for n in 0..120 {
        let (name, argument, next) = (word(), word(), n + 1);
        source += &format!(
            "class Sub{n}{name}(Base):\n    def work(self, {argument}):  # {}\n        pass\n",
            remark()
        );
        source += &format!(
            "def step{n}({argument}: Base):\n    {argument}.work(step{next}())  # {}\n",
            remark()
        );
    }
    let repo = Repo::with(&[("a.py", &source)]);
    (0..100)
        .for_each(|_| repo.write(&format!("many/{}.py", word()), format!("def {}(): (\n", word())));
    repo
}

fn assert_budgets_hold(repo: &Repo) {
    let commands = [
        "edit-context Base.work",
        "check Base.work",
        "refs Base.work",
        "impls Base.work",
        "impact Base.work",
        "inspect Base.work",
        "flow step0 step100 --depth 200",
        "search --limit 999",
        "outline a.py --signatures",
        "outline many",
        "show Base.work step1",
        "lines a.py 1 999",
        "status",
        "index",
        "refs Base.work --json",
        "ask work --limit 999",
        "grep work",
        "changes",
        "log Base.work",
    ];
    let mut cut = 0;
    for (command, budget) in
        commands.iter().flat_map(|command| [300, 700, 2000].map(|budget| (command, budget)))
    {
        let outcome =
            repo.run(&format!("{command} --budget {budget}").split(' ').collect::<Vec<_>>());
        assert!(outcome.code < Some(2), "{command} {budget}: {outcome:?}");
        let answer = outcome.stdout;
        let [tokens, other] = [cl100k_base_singleton(), o200k_base_singleton()]
            .map(|bpe| bpe.count_ordinary(&answer));
        assert!(
            tokens.max(other) <= budget,
            "{command}: {tokens} and {other} tokens exceed {budget}\n{answer}"
        );
        if answer.contains("\ncut: ") {
            cut += 1;
            assert!(
                tokens * 4 >= budget * 3,
                "{command}: only {tokens} tokens of {budget}\n{answer}"
            );
        }
    }
    assert!(cut >= 30, "only {cut} answers were cut");
}

#[test]
fn budgets_hold_on_dense_code() {
    let (mut names, mut remarks) = (fastrand::Rng::with_seed(1), fastrand::Rng::with_seed(2));
    let name = || format!("_{}", (0..8).map(|_| names.alphanumeric()).collect::<String>());
    assert_budgets_hold(&repository(name, || (0..40).map(|_| remarks.char('!'..='~')).collect()));
}

#[test]
fn budgets_hold_on_chinese() {
    let words = [
        "计算",
        "购物车",
        "商品",
        "总价",
        "按照",
        "会员",
        "等级",
        "折扣",
        "如果",
        "库存",
        "不足",
        "返回",
        "错误",
        "繁體",
        "饕餮",
    ];
    let phrases = |seed, length| {
        let mut random = fastrand::Rng::with_seed(seed);
        move || (0..length).map(|_| random.choice(words).unwrap()).collect::<String>()
    };
    assert_budgets_hold(&repository(phrases(1, 3), phrases(2, 8)));
}
