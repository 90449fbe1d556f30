//! Arithmetic on paths that are relative to the root and separated by `/`.

/// The directory of a file or a directory. The root is its own parent.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// `directory` and the directories above it, ending with the root.
pub fn ancestors(directory: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(directory), |directory| (!directory.is_empty()).then(|| parent(directory)))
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
    if directory.is_empty() || name.is_empty() { [directory, name].concat() } else { [directory, "/", name].concat() }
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
    fn a_shared_prefix_is_not_a_shared_directory() {
        assert_eq!(below("ab/c", "a"), None);
        assert_eq!(below("a/b/c", "a"), Some("b/c"));
        assert_eq!(below("a/b", ""), Some("a/b"));
    }
}
