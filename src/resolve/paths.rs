//! Arithmetic on paths that are relative to the root and separated by `/`.

/// The directory of a file or a directory. The root is its own parent.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// Only installed files have such paths.
pub fn is_absolute(path: &str) -> bool {
    std::path::Path::new(path).is_absolute()
}

/// The path in a `file://` URL, less the slash that stands before a drive.
pub fn of_url(url: &str) -> Option<String> {
    let path =
        percent_encoding::percent_decode_str(url.strip_prefix("file://")?).decode_utf8().ok()?;
    Some(path.strip_prefix('/').filter(|rest| is_absolute(rest)).unwrap_or(&path).to_owned())
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// `path` less an ending such as `.go` or `_test.go`, in whose extension case does not matter.
pub fn without_ending<'p>(path: &'p str, ending: &str) -> Option<&'p str> {
    let (mark, extension) = ending.split_at(ending.find('.').unwrap_or(ending.len()));
    let (stem, found) = path.split_at_checked(path.len().checked_sub(extension.len())?)?;
    stem.strip_suffix(mark).filter(|_| found.eq_ignore_ascii_case(extension))
}

/// Whether the name's last dot is followed by one of these, in any case.
pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let found = file_name(path).rsplit_once('.');
    found.is_some_and(|(_, found)| {
        extensions.iter().any(|extension| extension.eq_ignore_ascii_case(found))
    })
}

/// The path as Windows' older programs save it, unless that is how it is spelled already.
pub fn with_upper_case_extension(path: &str) -> Option<String> {
    let (_, extension) = file_name(path).rsplit_once('.')?;
    let mut spelled = path.to_owned();
    spelled[path.len() - extension.len()..].make_ascii_uppercase();
    Some(spelled).filter(|spelled| spelled != path)
}

/// `directory` and the directories above it, ending with the root.
pub fn ancestors(directory: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(directory), |directory| {
        (!directory.is_empty()).then(|| parent(directory))
    })
}

/// Follows `relative`, with its `.` and `..`, from `directory`. `None` if it leaves the root.
pub fn follow(directory: &str, relative: &str) -> Option<String> {
    let mut path = directory.to_owned();
    for step in relative.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." if path.is_empty() => return None,
            ".." => path.truncate(parent(&path).len()),
            name => path = join(&path, name),
        }
    }
    Some(path)
}

pub fn join(directory: &str, name: &str) -> String {
    if directory.is_empty() || name.is_empty() {
        [directory, name].concat()
    } else {
        [directory, "/", name].concat()
    }
}

/// What is left of `path` below `directory`, if it lies there.
pub fn below<'p>(path: &'p str, directory: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(directory)?;
    if directory.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// How many leading components two paths share: the greater, the nearer they are.
pub fn nearness(one: &str, other: &str) -> usize {
    one.split('/').zip(other.split('/')).take_while(|(one, other)| one == other).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relative_path_cannot_leave_the_root() {
        assert_eq!(follow("a/b", "../c/./d").as_deref(), Some("a/c/d"));
        assert_eq!(follow("a", "..\\c").as_deref(), Some("c"));
        assert_eq!(follow("a", "../../c"), None);
    }

    #[test]
    fn case_matters_in_a_name_and_not_in_its_extension() {
        assert_eq!(without_ending("é/a_test.GO", "_test.go"), Some("é/a"));
        assert_eq!(
            (without_ending("a_TEST.go", "_test.go"), without_ending("éé", ".go")),
            (None, None)
        );
        assert!(has_extension("a.b/c.Md", &["md"]) && !has_extension("a.md/c", &["md/c"]));
        assert_eq!(with_upper_case_extension("a.b/c.d.ts").as_deref(), Some("a.b/c.d.TS"));
        assert_eq!(
            (with_upper_case_extension("a.b/c"), with_upper_case_extension("c.TS")),
            (None, None)
        );
    }

    #[test]
    fn a_shared_prefix_is_not_a_shared_directory() {
        assert_eq!(below("ab/c", "a"), None);
        assert_eq!(below("a/b/c", "a"), Some("b/c"));
        assert_eq!(below("a/b", ""), Some("a/b"));
    }
}
