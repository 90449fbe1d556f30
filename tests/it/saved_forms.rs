//! Source files and manifests in the forms that editors really save give the graph of the clean ones.

use crate::repo::Repo;

/// Each caller reaches its callee only by way of the manifest beside it, if there is one.
const FILES: [(&str, &str); 33] = [
    ("py/pyproject.toml", "# é\n[tool.setuptools.packages.find]\nwhere = [\"code\"]\n"),
    ("py/code/shop/tax.py", "# é\nclass Größe:\n    def prüfe(self):\n        return 'é'\n"),
    ("py/main.py", "from shop.tax import Größe\ndef run():\n    Größe().prüfe()\n"),
    (
        "ts/tsconfig.json",
        "{\n    // é\n    \"compilerOptions\": {\"paths\": {\"#lib/*\": [\"./deep/*\"],}},\n}\n",
    ),
    ("ts/deep/tax.ts", "export function prüfe() {\n    return 'é';\n}\n"),
    (
        "ts/main.ts",
        "import { prüfe } from '#lib/tax';\nimport { rate } from 'rates';\nprüfe(rate());\n",
    ),
    (
        "js/package.json",
        "{\n    \"name\": \"rates\", \"description\": \"é\", \"main\": \"entry.js\"\n}\n",
    ),
    ("js/entry.js", "export function rate() {\n    return 'é';\n}\n"),
    ("go/go.mod", "// é\nmodule example.com/shop\n"),
    ("go/tax/tax.go", "package tax\n\nfunc Prüfe() string {\n    return \"é\"\n}\n"),
    (
        "go/main.go",
        "package main\n\nimport \"example.com/shop/tax\"\n\nfunc main() {\n    tax.Prüfe()\n}\n",
    ),
    ("rs/Cargo.toml", "# é\n[package]\nname = \"shop\"\n[lib]\nname = \"store\"\n"),
    ("rs/src/lib.rs", "mod tax;\npub use tax::prüfe;\n"),
    ("rs/src/tax/mod.rs", "// é\npub fn prüfe() {\n    super::prüfe();\n}\n"),
    ("rs/src/main.rs", "fn main() {\n    store::prüfe();\n}\n"),
    ("java/pom.xml", "<project>\n    <!-- é --><artifactId>shop</artifactId>\n</project>\n"),
    ("java/Tax.java", "// é\nclass Tax {\n    static void prüfe() { prüfe(); }\n}\n"),
    ("java/Pay.java", "class Pay {\n    void pay() { UseKt.use(); }\n}\n"),
    ("java/Use.kt", "// é\nfun use() {\n    Tax.prüfe()\n}\n"),
    (
        "cs/Shop.csproj",
        "<Project>\n    <!-- é --><ItemGroup><Using Include=\"Shop\" /></ItemGroup>\n</Project>\n",
    ),
    ("cs/Tax.cs", "namespace Shop {\n    class Tax { public static void Prüfe() {} } // é\n}\n"),
    ("cs/Use.cs", "class Use {\n    void Run() { Tax.Prüfe(); }\n}\n"),
    (
        "php/composer.json",
        "{\n    \"description\": \"é\", \"autoload\": {\"psr-4\": {\"Shop\\\\\": \"\"}}\n}\n",
    ),
    ("php/tax.php", "<?php // é\nfunction prüfe() {\n    prüfe();\n}\n"),
    ("c/tax.c", "// é\n#define RATE \\\n    2\nint rate(void) {\n    return rate() * RATE;\n}\n"),
    ("c/headers/shop/cart.h", "static inline int total(void) {\n    return 0;\n}\n"),
    ("c/cart.c", "#include <shop/cart.h>\nint pay(void) {\n    return total();\n}\n"),
    ("c/tax.cpp", "// é\nstruct Tax {\n    int due() { return due(); }\n};\n"),
    ("swift/Tax.swift", "// é\nfunc prüfe() {\n    prüfe()\n}\n"),
    ("rb/tax.rb", "# é\ndef prüfe\n    prüfe\nend\n"),
    ("gd/project.godot", "; é\n[autoload]\nTax=\"*res://tax.gd\"\n"),
    ("gd/tax.gd", "# é\nfunc rate():\n    Tax.rate()\n"),
    (
        "vue/Tax.vue",
        "<script setup>\nfunction prüfe() {} // é\n</script>\n<template>\n    <p @click=\"prüfe\"/>\n</template>\n",
    ),
];

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes_of).collect()
}

/// Without the columns, which indentation moves.
fn graph(path_of: impl Fn(&str) -> String, save: impl Fn(&str) -> Vec<u8>) -> Vec<String> {
    let repo = Repo::empty();
    FILES.iter().for_each(|(path, text)| repo.write(&path_of(path), save(text)));
    repo.commit();
    let clean_path = |path: &serde_json::Value| {
        FILES.iter().map(|(clean, _)| *clean).find(|clean| path_of(clean) == *path)
    };
    let rows = |table: &str, paths: &[&str], fields: &[&str]| -> Vec<String> {
        let describe = |row: &serde_json::Value| {
            let paths: Vec<_> =
                paths.iter().map(|field| clean_path(&row[field]).unwrap_or("-")).collect();
            format!(
                "{paths:?} {:?}",
                fields.iter().map(|field| row[field].to_string()).collect::<Vec<_>>()
            )
        };
        repo.json(&["export", table])[table].as_array().unwrap().iter().map(describe).collect()
    };
    let mut all = rows("symbols", &["path"], &["name", "kind", "start_line", "end_line"]);
    all.extend(rows(
        "edges",
        &["ref_path", "def_path"],
        &["ref_line", "name", "def_line", "confidence"],
    ));
    all.sort();
    all
}

#[track_caller]
fn assert_same(form: &str, clean: &[String], other: &[String]) {
    let lacking = |all: &[String], part: &[String]| {
        all.iter().filter(|row| !part.contains(row)).cloned().collect::<Vec<_>>()
    };
    assert!(
        clean == other,
        "{form} lacks {:#?} and adds {:#?}",
        lacking(clean, other),
        lacking(other, clean)
    );
}

fn clean() -> Vec<String> {
    let clean = graph(str::to_owned, |text| text.into());
    for caller in [
        "py/main.py",
        "ts/main.ts",
        "go/main.go",
        "rs/src/main.rs",
        "java/Use.kt",
        "cs/Use.cs",
        "gd/tax.gd",
    ] {
        let calls: Vec<_> =
            clean.iter().filter(|row| row.starts_with(&format!("[\"{caller}\", "))).collect();
        assert!(
            !calls.is_empty() && calls.iter().all(|row| !row.contains("name_only")),
            "{caller}: {calls:#?}"
        );
    }
    clean
}

#[test]
fn encodings_and_line_endings_change_nothing() {
    type Save = fn(&str) -> Vec<u8>;
    let forms: [(&str, Save); 8] = [
        ("CRLF", |text| text.replace('\n', "\r\n").into()),
        ("lone CR", |text| text.replace('\n', "\r").into()),
        ("a byte-order mark", |text| format!("\u{feff}{text}").into()),
        ("UTF-16LE", |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
        ("UTF-16BE", |text| utf16(text, u16::to_be_bytes)),
        ("Latin-1", |text| text.chars().map(|letter| letter as u8).collect()),
        ("no final newline", |text| text.trim_end().into()),
        ("tabs", |text| text.replace("    ", "\t").into()),
    ];
    let clean = clean();
    for (form, save) in forms {
        assert_same(form, &clean, &graph(str::to_owned, save));
    }
}

#[test]
#[cfg(unix)]
fn odd_paths_change_nothing() {
    let clean = clean();
    assert_same(
        "an odd folder",
        &clean,
        &graph(|path| format!("my \"wörk\"\n\tcopy/{path}"), |text| text.into()),
    );
    let shouted = |path: &str| {
        let (stem, extension) = path.rsplit_once('.').unwrap();
        format!("{stem}.{}", extension.to_uppercase())
    };
    assert_same("upper-case extensions", &clean, &graph(shouted, |text| text.into()));
}

#[test]
fn a_script_is_known_by_its_shebang_at_any_revision_and_is_in_no_snapshot() {
    let script = "#!/usr/bin/env python3\nfrom tax import rate\ndef deploy():\n    rate()\n";
    let repo = Repo::with(&[
        ("tax.py", "def rate(): ...\n"),
        ("deploy", script),
        ("LICENSE", "def rate(): ...\n"),
    ]);
    assert_eq!(repo.index(), (2, 0));
    assert_eq!(repo.snapshot(), Repo::with(&[("tax.py", "def rate(): ...\n")]).snapshot());
    assert!(repo.ok(&["outline", "deploy"]).contains("def deploy()"));
    repo.write("deploy", script.replace("python3", "sh"));
    assert!(
        repo.ok(&["refs", "rate"]).contains("0 uses")
            && repo.ok(&["refs", "rate", "--at", "HEAD"]).contains("in deploy")
    );
}

#[test]
fn a_declared_encoding_is_read() {
    let repo = Repo::empty();
    repo.write("a.py", b"# -*- coding: cp1251 -*-\ndef \xf6\xe5\xed\xe0(): ...\n");
    repo.assert_symbols(&["цена"], &[]);
}

#[test]
fn an_ignore_file_may_be_saved_in_any_form() {
    let forms = [
        "b.py\rc.py\r".into(),
        "\u{feff}b.py\r\nc.py".into(),
        utf16("b.py\r\nc.py\r\n", u16::to_le_bytes),
    ];
    for form in forms {
        let repo = Repo::with(&[
            ("a.py", "def kept(): ...\n"),
            ("b.py", "def gone(): ...\n"),
            ("c.py", "def gone(): ...\n"),
        ]);
        repo.write(".codegraphignore", form);
        repo.commit();
        repo.assert_symbols(&["kept"], &["gone"]);
        assert!(!repo.ok(&["export", "symbols", "--at", "HEAD"]).contains("gone"));
    }
}
