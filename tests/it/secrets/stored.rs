//! What the user purges from git is gone from our objects and our cache.

use std::fs;

use crate::repo::Repo;

/// `¤` stands for the secret.
const ANY_SECRET: &[(&str, &str)] = &[
    ("a.ts", "export const client = new Payments('¤');"),
    ("b.js", "export function login() { return connect('admin', \"¤\"); }"),
    ("c.ts", "export const settings = { mail: { password: '¤' } } as const;"),
    ("d.php", "<?php return ['mail' => ['login' => '¤']];"),
    ("e.py", "DATABASE = 'postgres://app:¤@db/shop'"),
    ("f.go", "package f\nconst Address = \"amqp://app:¤@broker/\""),
    ("G.cs", "class G { const string Address = \"https://api.example/v1?password=¤\"; }"),
    ("h.vue", "<script setup>const api = open('¤')</script>"),
    ("i.js", "import run from 'https://deploy:¤@modules.example/run.js';"),
    (
        "Cargo.toml",
        "[package]\nname = 'a'\n[dependencies]\nb = { git = 'https://deploy:¤@git.example/b' }",
    ),
];

/// Here only what looks generated can be told from a name.
const GENERATED_SECRET: &[(&str, &str)] = &[
    ("j.js", "export const users = { '¤': 'alice' };"),
    ("k.php", "<?php function users() { return ['¤' => 1]; }"),
    ("l.py", "from flask import Flask\napp = Flask('a')\n@app.post('/hook/¤')\ndef hook(): ..."),
    (
        "m.js",
        "import express from 'express';\nconst app = express();\napp.get('/hook/¤', () => 1);",
    ),
    ("n.py", "import requests\ndef notify(): requests.post('https://chat.example/hooks/¤')"),
    ("o.ts", "type Key = '¤';\nbus.emit('¤');"),
    ("p.rb", "KEYS = { '¤' => 1 }\nclient.send('¤')"),
    ("q.py", "def check(key: Literal['¤']): return getattr(keys, '¤')"),
];

const NAMED_WORD: &[(&str, &str)] = &[
    ("r.js", "export const password = '¤';"),
    ("s.ts", "export const settings = {\n  dbPassword:\n    '¤',\n};"),
    ("t.php", "<?php class T { const PASSWORD = '¤'; }"),
];

/// Every object, and every file of the cache.
fn everything_stored(repo: &Repo) -> String {
    let mut bytes = repo
        .command("git")
        .args(["cat-file", "--batch-all-objects", "--batch"])
        .output()
        .unwrap()
        .stdout;
    for file in repo.paths_in(".git/codegraph").into_iter().filter(|path| path.is_file()) {
        bytes.extend(fs::read(file).unwrap());
    }
    String::from_utf8_lossy(&bytes).to_lowercase()
}

fn assert_purged(secret: &str, files: &[(&str, &str)]) {
    let repo = Repo::with(&[("first.py", "def first(): ...\n")]);
    for (path, text) in files {
        repo.write(path, text.replace('¤', secret) + "\n");
    }
    repo.write("witness.js", "export function witness_of_the_purged_commit() {}\n");
    repo.commit();
    for command in [&["index"][..], &["ask", "purged commit"], &["report"], &["audit", "--json"]] {
        repo.ok(command);
    }

    repo.git(&["reset", "-q", "--hard", "HEAD~"]);
    repo.git(&["reflog", "expire", "--expire=now", "--all"]);
    repo.git(&["gc", "-q", "--prune=now"]);
    let stored = everything_stored(&repo);
    assert!(stored.contains("witness_of_the_purged_commit"), "the snapshot is still there");
    let end = secret[secret.len() - 8..].to_lowercase();
    let around = |at: usize| {
        &stored[stored.floor_char_boundary(at - 60)..stored.ceil_char_boundary(at + 30)]
    };
    assert_eq!(stored.find(&end).map(around), None, "{secret}");
}

#[test]
fn generated_secrets_are_not_stored() {
    let mut random = fastrand::Rng::with_seed(1);
    let letters: String = (0..24).map(|_| random.alphanumeric()).collect();
    let hexadecimal: String = (0..32).map(|_| random.digit(16)).collect();
    for secret in [format!("sk_live_{letters}"), letters, hexadecimal] {
        assert_purged(&secret, &[ANY_SECRET, GENERATED_SECRET].concat());
    }
}

#[test]
fn chosen_passwords_are_not_stored() {
    assert_purged("Winter2031", ANY_SECRET);
    assert_purged("K3strel!x", ANY_SECRET);
    assert_purged("plumtreeladder", NAMED_WORD);
}

#[test]
fn names_that_resemble_secrets_keep_their_edges() {
    let codecs = "export function convertUtf8ToBase64Url() {}\nexport const codecs = { 'windows1252': () => 1 };\n";
    let user = "import { codecs, convertUtf8ToBase64Url } from './x509v3';\ncodecs['windows1252']();\nconvertUtf8ToBase64Url();\n";
    let exported = "__all__ = ['convertUtf8ToBase64Url']\ndef convertUtf8ToBase64Url(): ...\n";
    let urls = "from django.urls import path\ndef year(request): ...\nurlpatterns = [path('archive2024', year)]\n";
    let repo = Repo::with(&[
        ("x509v3.js", codecs),
        ("user.js", user),
        ("codec.py", exported),
        ("urls.py", urls),
    ]);

    assert!(!repo.export().contains("masked") && repo.ok(&["report"]).contains("/archive2024"));
    assert!(repo.ok(&["refs", "x509v3.js::convertUtf8ToBase64Url"]).contains("user.js"));
    assert!(repo.ok(&["refs", "windows1252"]).contains("user.js"));
}
