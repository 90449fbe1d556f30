//! Fuzzes the reader and the editor of scope files.

use super::document::Document;
use super::{Editor, FILE_NAME, Scope, Tier, write_conflicts};

pub fn scope_file(input: &[u8]) {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join(FILE_NAME);
    std::fs::write(&file, input).unwrap();
    let Ok(scope) = Scope::load(&file) else { return };
    for path in ["a.py", "src/auth/login.py", ".git/config", "größe/a b.md"] {
        scope.tier_of(path);
    }
    let written = Document::new(&file, scope.to_yaml())
        .scope(scope.root())
        .expect("a scope that we write is read");
    write_conflicts(&[scope, written]);

    // An edit may be refused, but one that is made must hold.
    let mut editor = Editor::open(&file, None).expect("a valid scope opens");
    let edits = editor.add(Tier::ReadWrite, &["a.py"]).and_then(|()| editor.remove("src/auth"));
    if edits
        .and_then(|_| editor.set_active(false))
        .and_then(|()| editor.set_original_count(3))
        .is_ok()
    {
        editor.save().expect("an edited scope is valid");
        assert_eq!(
            Scope::load(&file).expect("a saved scope is read").tier_of("a.py"),
            Tier::ReadWrite
        );
    }
}
