//! Values followed forwards and backwards.

use expect_test::expect;

use super::transcript;
use crate::repo::Repo;

/// In each, `input` of `start` goes through a variable, into `clean` and out again, into the field `kept`, and from
/// there to `sink`. `other` goes through `clean` too, but no further.
const PROGRAMS: [(&str, &str); 14] = [
    (
        "a.py",
        "def clean(raw):\n    return raw\ndef sink(last): ...\nclass Box:\n    def start(self, input, other):\n        copy = input\n        \
         self.kept = clean(copy)\n        clean(other)\n    def finish(self):\n        sink(self.kept)\n",
    ),
    (
        "a.js",
        "const clean = (raw) => raw;\nfunction sink(last) {}\nclass Box {\n  kept;\n  start(input, other) {\n    const copy = input;\n    \
         this.kept = clean(copy);\n    clean(other);\n  }\n  finish() { sink(this.kept); }\n}\n",
    ),
    (
        "a.ts",
        "function clean(raw: string): string { return raw; }\nfunction sink(last: string) {}\nclass Box {\n  kept = '';\n  \
         start(input: string, other: string) {\n    const copy: string = input;\n    this.kept = clean(copy);\n    clean(other);\n  }\n  \
         finish() { sink(this.kept); }\n}\n",
    ),
    (
        "a.go",
        "package a\nfunc clean(raw string) string { return raw }\nfunc sink(last string) {}\ntype Box struct{ kept string }\n\
         func (b *Box) start(input, other string) {\n\tcopied := input\n\tb.kept = clean(copied)\n\tclean(other)\n}\n\
         func (b *Box) finish() { sink(b.kept) }\n",
    ),
    (
        "lib.rs",
        "fn clean(raw: u8) -> u8 { raw }\nfn sink(last: u8) {}\nstruct Box { kept: u8 }\nimpl Box {\n    fn start(&mut self, input: u8, other: u8) {\n        \
         let copy = input;\n        self.kept = clean(copy);\n        clean(other);\n    }\n    fn finish(&self) { sink(self.kept); }\n}\n",
    ),
    (
        "Box.java",
        "class Box {\n  int kept;\n  static int clean(int raw) { return raw; }\n  static void sink(int last) {}\n  void start(int input, int other) {\n    \
         int copy = input;\n    kept = clean(copy);\n    clean(other);\n  }\n  void finish() { sink(this.kept); }\n}\n",
    ),
    (
        "Box.cs",
        "class Box {\n  int kept;\n  static int clean(int raw) => raw;\n  static void sink(int last) {}\n  void start(int input, int other) {\n    \
         var copy = input;\n    kept = clean(copy);\n    clean(other);\n  }\n  void finish() { sink(this.kept); }\n}\n",
    ),
    (
        "a.php",
        "<?php\nfunction clean($raw) { return $raw; }\nfunction sink($last) {}\nclass Box {\n  public $kept;\n  function start($input, $other) {\n    \
         $copy = $input;\n    $this->kept = clean($copy);\n    clean($other);\n  }\n  function finish() { sink($this->kept); }\n}\n",
    ),
    (
        "a.c",
        "struct Box { int kept; };\nint clean(int raw) { return raw; }\nvoid sink(int last) {}\nvoid start(struct Box *box, int input, int other) {\n  \
         int copy = input;\n  box->kept = clean(copy);\n  clean(other);\n}\nvoid finish(struct Box *box) { sink(box->kept); }\n",
    ),
    (
        "a.cpp",
        "int clean(int raw) { return raw; }\nvoid sink(int last) {}\nstruct Box {\n  int kept;\n  void start(int input, int other) {\n    \
         auto copy = input;\n    kept = clean(copy);\n    clean(other);\n  }\n  void finish() { sink(this->kept); }\n};\n",
    ),
    (
        "a.swift",
        "func clean(_ raw: Int) -> Int { raw }\nfunc sink(of last: Int) {}\nclass Box {\n  var kept = 0\n  func start(input: Int, other: Int) {\n    \
         let copy = input\n    self.kept = clean(copy)\n    clean(other)\n  }\n  func finish() { sink(of: kept) }\n}\n",
    ),
    (
        "a.kt",
        "fun clean(raw: Int) = raw\nfun sink(last: Int) {}\nclass Box {\n  var kept = 0\n  fun start(input: Int, other: Int) {\n    \
         val copy = input\n    kept = clean(copy)\n    clean(other)\n  }\n  fun finish() { sink(this.kept) }\n}\n",
    ),
    (
        "a.rb",
        "class Box\n  def clean(raw)\n    raw\n  end\n  def sink(last)\n  end\n  def start(input, other)\n    copy = input\n    \
         @kept = clean(copy)\n    clean(other)\n  end\n  def finish\n    sink(@kept)\n  end\nend\n",
    ),
    (
        "a.gd",
        "var kept\nfunc clean(raw):\n\treturn raw\nfunc sink(last):\n\tpass\nfunc start(input, other):\n\tvar copy := input\n\t\
         self.kept = clean(copy)\n\tclean(other)\nfunc finish():\n\tsink(kept)\n",
    ),
];

#[test]
fn in_every_language_a_value_is_followed_both_ways_and_only_through_its_own_call() {
    let questions = [
        ("dataflow start.input sink", true),
        ("dataflow start.other sink", false),
        ("dataflow sink.last start.input --back", true),
        ("dataflow sink.last start.other --back", false),
    ];
    let mut wrong = String::new();
    for program in PROGRAMS {
        let repo = Repo::with(&[program]);
        for (command, is_reached) in questions {
            let answer = transcript(&repo, &[command]);
            if !answer.contains(if is_reached { "in 5 hops" } else { "is not seen to" }) {
                wrong += &answer;
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn each_hop_has_its_site_and_each_end_its_reason() {
    let handler = "import os
from store import save

def handle(request, callback):
    name = request.strip()
    save(name=name)
    callback(name)
    os.system('ls ' + name)
";
    let store = "SEEN = []\n\ndef save(flag=0, name=''):\n    SEEN.append(name)\n\ndef seed():\n    save(0, 'root')\n";
    let commands = [
        "dataflow handle.request",
        "dataflow handle.request os.system",
        "dataflow SEEN --back",
        "dataflow handle.request --depth 1",
        "dataflow handle.nothing",
    ];
    expect![[r#"
        $ dataflow handle.request
        handle.request goes on by 5 hops; tracking stopped at 2
        handler.py:5 assigned through strip() -> handle.name
        5|    name = request.strip()
         handler.py:6 argument -> save.name
        6|    save(name=name)
          store.py:4 stored -> SEEN
        4|    SEEN.append(name)
         handler.py:7 argument; stops: into callback(), which is a function that is passed around
        7|    callback(name)
         handler.py:8 argument; stops: into system(), which is outside the repository
        8|    os.system('ls ' + name)
        $ dataflow handle.request os.system
        handle.request can reach os.system, in 2 hops
        handler.py:5 assigned through strip() -> handle.name
        5|    name = request.strip()
         handler.py:8 argument; stops: into system(), which is outside the repository
        8|    os.system('ls ' + name)
        $ dataflow SEEN --back
        SEEN comes by 8 hops; tracking stopped at 5
        store.py:1 assigned; stops: from a literal
        1|SEEN = []
        store.py:4 stored <- save.name
        4|    SEEN.append(name)
         store.py:3 assigned; stops: from a literal
        3|def save(flag=0, name=''):
         store.py:7 argument; stops: from a literal
        7|    save(0, 'root')
         handler.py:6 argument <- handle.name
        6|    save(name=name)
          handler.py:5 assigned through strip() <- handle.request
        5|    name = request.strip()
           handler.py:4 argument; stops: no call in the repository passes it
        4|def handle(request, callback):
          handler.py:5 assigned; stops: from strip(), which is outside the repository
        $ dataflow handle.request --depth 1
        handle.request goes on by 1 hop; tracking stopped at 1
        handler.py:5 assigned through strip() -> handle.name; stops: --depth is reached
        5|    name = request.strip()
        $ dataflow handle.nothing
        error: handle has no parameter or variable `nothing`
        hint: it has: request, callback, name, return
        [exit 1]
    "#]]
    .assert_eq(&transcript(
        &Repo::with(&[("handler.py", handler), ("store.py", store)]),
        &commands,
    ));
}

#[test]
fn a_macro_and_a_mere_declaration_end_the_trail_with_a_reason() {
    let java = "interface Store {\n  int find(int key);\n}\nclass Shop {\n  int show(Store store, int id) { return store.find(id); }\n}\n";
    let repo = Repo::with(&[
        ("a.c", "#define keep(x) (x)\nvoid run(int size) { keep(size); }\n"),
        ("Shop.java", java),
    ]);
    expect![[r#"
        $ dataflow run.size
        run.size goes on by 1 hop; tracking stopped at 1
        a.c:2 argument; stops: into keep(), which is a macro
        2|void run(int size) { keep(size); }
        $ dataflow show.id
        Shop.show.id goes on by 2 hops; tracking stopped at 1
        Shop.java:5 argument -> Store.find.key
        5|  int show(Store store, int id) { return store.find(id); }
         Shop.java:2 argument; stops: no body for it is known
        2|  int find(int key);
        $ dataflow show --back
        Shop.show.return comes by 2 hops; tracking stopped at 1
        Shop.java:5 returned <- Store.find.return
        5|  int show(Store store, int id) { return store.find(id); }
         Shop.java:2 returned; stops: no body for it is known
        2|  int find(int key);
    "#]]
    .assert_eq(&transcript(
        &repo,
        &["dataflow run.size", "dataflow show.id", "dataflow show --back"],
    ));
}

#[test]
fn a_call_through_super_enters_no_override() {
    let source = "class Base:\n    def put(self, kept): ...\nclass Other(Base):\n    def put(self, stray): ...\n\
                  class Own(Base):\n    def start(self, given):\n        super().put(given)\n";
    let answer = Repo::with(&[("a.py", source)]).ok(&["dataflow", "start.given"]);
    assert!(answer.contains("put.kept") && !answer.contains("stray"), "{answer}");
}
