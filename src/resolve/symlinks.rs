//! The symbolic links of a view. A file has facts under its own path alone, and a link is another way to it.

use super::paths;

/// As many as Linux follows. A longer chain is a cycle.
const MAX_LINKS: usize = 40;

pub struct Symlinks {
    /// Each link's path with that of its target, both from the root. Sorted.
    links: Vec<(String, String)>,
    /// The last names of their paths, sorted.
    names: Vec<String>,
}

impl Symlinks {
    /// Takes each link's path with its target as it is written. Those that lead out of the root are left out.
    pub fn new(links: impl IntoIterator<Item = (String, String)>) -> Self {
        let relative = links.into_iter().filter(|(_, target)| !target.starts_with(['/', '\\']));
        let mut links: Vec<_> = relative
            .filter_map(|(path, target)| {
                paths::follow(paths::parent(&path), &target).map(|target| (path, target))
            })
            .collect();
        links.sort();

        let mut names: Vec<_> =
            links.iter().map(|(path, _)| paths::file_name(path).to_owned()).collect();
        names.sort();
        Self { links, names }
    }

    pub fn none() -> &'static Self {
        static NONE: Symlinks = Symlinks { links: Vec::new(), names: Vec::new() };
        &NONE
    }

    /// Whether any directory has a link of this name.
    pub fn has_named(&self, name: &str) -> bool {
        self.names.binary_search_by(|other| other.as_str().cmp(name)).is_ok()
    }

    /// Where a path really leads. `None` if there is no link on its way.
    pub fn follow(&self, path: &str) -> Option<String> {
        let steps =
            std::iter::successors(self.through_first(path), |path| self.through_first(path));
        steps.take(MAX_LINKS).last()
    }

    /// Where the links that lie in `directory` itself lead.
    pub fn targets_in<'s>(&'s self, directory: &'s str) -> impl Iterator<Item = String> {
        let start = self.links.partition_point(|(path, _)| path.as_str() < directory);
        let near =
            self.links[start..].iter().take_while(move |(path, _)| path.starts_with(directory));
        near.filter(move |(path, _)| paths::parent(path) == directory)
            .filter_map(|(path, _)| self.follow(path))
    }

    fn through_first(&self, path: &str) -> Option<String> {
        if self.links.is_empty() {
            return None;
        }
        let mut ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        ends.find_map(|end| {
            let index =
                self.links.binary_search_by(|(link, _)| link.as_str().cmp(&path[..end])).ok()?;
            Some(paths::join(&self.links[index].1, path[end..].trim_start_matches('/')))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_followed_through_each_other_and_never_out_of_the_root() {
        let links = [
            ("a/lib", "../b"),
            ("b/x.py", "y.py"),
            ("out", "../b"),
            ("root", "/b"),
            ("loop", "loop/on"),
        ];
        let links = Symlinks::new(links.map(|(path, target)| (path.to_owned(), target.to_owned())));

        assert_eq!(links.follow("a/lib/x.py").as_deref(), Some("b/y.py"));
        assert_eq!(
            ["a/library/x.py", "out/y.py", "root/y.py"].map(|path| links.follow(path)),
            [None, None, None]
        );
        assert!(links.follow("loop").is_some_and(|path| path.starts_with("loop/")));
        assert_eq!(links.targets_in("b").collect::<Vec<_>>(), ["b/y.py"]);
    }
}
