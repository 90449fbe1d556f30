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
/// Each mark ends in a dot.
const TEST_MARKS: &[&str] =
    &["_test.", "_tests.", ".test.", ".test-d.", ".spec.", "_spec.", "Test.", "Tests."];
const FOREIGN_FOLDERS: &[&str] =
    &["vendor", "vendored", "third_party", "node_modules", "generated", "dist"];
const FOREIGN_MARKS: &[&str] = &[".min.", ".generated.", ".pb.", "_pb2.", ".Designer."];

/// Judges by the conventions of paths alone.
pub fn standing(path: &str) -> Standing {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let is = |known: &[&str], marks: &[&str]| {
        let mut folders = folders.as_bytes().split(|&byte| byte == b'/');
        let mut up_to_dots = memchr::memchr_iter(b'.', name.as_bytes()).map(|dot| &name[..=dot]);
        folders.any(|folder| known.iter().any(|it| it.as_bytes().eq_ignore_ascii_case(folder)))
            || up_to_dots.any(|start| marks.iter().any(|mark| start.ends_with(mark)))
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
