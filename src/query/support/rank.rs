//! Which files matter less to a reader. They are listed later, never left out.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Product,
    Test,
    /// Generated or vendored.
    Foreign,
}

const TEST_FOLDERS: &[&str] = &[
    "test",
    "tests",
    "__tests__",
    "spec",
    "testdata",
    "fixtures",
    "examples",
    "_examples",
    "benches",
];
const TEST_MARKS: &[&str] =
    &["_test.", "_tests.", ".test.", ".test-d.", ".spec.", "_spec.", "Test.", "Tests."];
const FOREIGN_FOLDERS: &[&str] =
    &["vendor", "vendored", "third_party", "node_modules", "generated", "dist"];
const FOREIGN_MARKS: &[&str] = &[".min.", ".generated.", ".pb.", "_pb2.", ".Designer."];

/// Judges by the conventions of paths alone.
pub fn standing(path: &str) -> Standing {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let is = |known: &[&str], marks: &[&str]| {
        folders
            .split('/')
            .any(|folder| known.iter().any(|known| known.eq_ignore_ascii_case(folder)))
            || marks.iter().any(|mark| name.contains(mark))
    };
    // Only a copy of a library bears its version, as in `jquery-1.10.2.js`.
    let is_versioned = name.rsplit_once('-').is_some_and(|(_, rest)| {
        rest.split('.').take_while(|part| part.parse::<u32>().is_ok()).count() >= 2
    });
    if is_versioned || is(FOREIGN_FOLDERS, FOREIGN_MARKS) {
        Standing::Foreign
    } else if is(TEST_FOLDERS, TEST_MARKS)
        || folders.split('/').any(|folder| folder.ends_with("Tests"))
        || name.starts_with("test_")
        || name.starts_with("tests.")
    {
        Standing::Test
    } else {
        Standing::Product
    }
}
