//! A file in a legacy encoding reads as its UTF-8 twin does.

use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, Encoding, GBK, KOI8_R, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251,
    WINDOWS_1252,
};

use crate::repo::Repo;

/// In the first three, the last byte of the comment is a backslash, which in C would swallow the next line.
const COMMENTS: [(&Encoding, &str, &str); 9] = [
    (SHIFT_JIS, "注文の合計金額を計算して画面に表示する機能", "合計金額"),
    (GBK, "计算订单的总金额并且返回给调用者，保持真誠", "总金额"),
    (BIG5, "計算訂單的總金額並且回報是否成功", "總金額"),
    (EUC_JP, "注文の合計金額を計算して画面に表示します", "合計金額"),
    (EUC_KR, "주문의 합계 금액을 계산하여 화면에 표시합니다", "합계"),
    (WINDOWS_1251, "Считает общую сумму заказа и возвращает её", "сумму"),
    (KOI8_R, "Считает общую сумму заказа и возвращает результат", "сумму"),
    (WINDOWS_1250, "Spočítá celkovou částku objednávky a vrátí výsledek", "částku"),
    (WINDOWS_1252, "Berechnet die Größe der Bestellung für den Käufer", "Größe"),
];

#[test]
fn every_reader_gives_what_it_gives_for_the_twin() {
    for (encoding, comment, word) in COMMENTS {
        let source = format!(
            "// {comment}\nint total(void) {{ return 1; }}\nint pay(void) {{ return total(); }}\n"
        );
        let (twin, legacy) = (Repo::with(&[("a.c", &source)]), Repo::empty());
        legacy.write("a.c", encoding.encode(&source).0);
        legacy.commit();

        let commands: [&[&str]; 6] = [
            &["show", "total"],
            &["lines", "a.c", "1", "3"],
            &["grep", word],
            &["ask", word],
            &["edit-context", "total"],
            &["export", "edges"],
        ];
        for command in commands {
            let answer = legacy.ok(command);
            let rows: Vec<_> = answer
                .lines()
                .filter(|row| !row.starts_with("warning: a.c is not UTF-8"))
                .collect();
            assert_eq!(
                rows,
                twin.ok(command).lines().collect::<Vec<_>>(),
                "{}: {command:?}",
                encoding.name()
            );
        }
        assert!(legacy.ok(&["show", "total"]).contains(comment), "{}", encoding.name());
    }
}

#[test]
fn a_name_is_found_behind_a_character_whose_last_byte_is_a_letter() {
    let repo = Repo::with(&[("a.py", "def _nightly(): ...\n")]);
    repo.write("jobs.ini", SHIFT_JIS.encode("毎晩実行する処理は「_nightly」です\n").0);

    let checked = repo.run(&["check", "_nightly"]);
    assert!(
        checked.code == Some(1) && checked.stdout.contains("処理は「_nightly」です"),
        "{checked:#?}"
    );
}

#[test]
fn text_that_rests_on_the_guess_says_so() {
    let repo = Repo::with(&[("b.txt", "plain\n")]);
    repo.write("a.txt", WINDOWS_1252.encode("Größe\nwidth\n").0);

    let warns = |command: &str| {
        repo.run(&command.split(' ').collect::<Vec<_>>()).stdout.contains("a.txt is not UTF-8")
    };
    for command in
        ["lines a.txt 1 2", "lines a.txt 1 2 --json", "show a.txt:1-2", "grep Gr", "grep Maß"]
    {
        assert!(warns(command), "{command}");
    }
    for command in ["lines a.txt 2 2", "grep plain"] {
        assert!(!warns(command), "{command}");
    }
}
