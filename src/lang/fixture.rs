//! Small repositories written inline, with what is expected of them beside the code.
//!
//! A line `=== path` starts a file, and `=== path -> target` is a symlink.
//! A line may end in a comment that starts with `=>` and lists the
//! edges that leave it, apart from those that the test ignores:
//!
//! - `Cart.total`: the symbol with this qualified name;
//! - `shop/cart.py::Cart.total`, `total@12`: the same, where the name alone is ambiguous;
//! - `?total`: a site that is left as `name_only`.
//!
//! An edge that no marker lists fails the test, and so does a backward search that disagrees.

use std::collections::BTreeSet;

use super::Dialect;
use crate::facts::{Facts, NameId, Posting, Reference, Role, SymbolKind};
use crate::resolve::{self, FileId, Files, Link, Meaning, Reach, Rules, Symlinks, Target, paths};

pub struct Fixture {
    /// Sorted by path: each file's path, source and facts.
    files: Vec<(String, String, Vec<u8>)>,
    symlinks: Symlinks,
}

impl Fixture {
    pub fn new(text: &str) -> Self {
        let mut files: Vec<_> = format!("\n{text}")
            .split("\n=== ")
            .skip(1)
            .filter(|file| symlink(file).is_none())
            .map(|file| {
                let (path, source) = file.split_once('\n').unwrap_or((file, ""));
                let dialect =
                    Dialect::of_path(path).unwrap_or_else(|| panic!("no dialect for {path}"));
                (path.to_owned(), source.to_owned(), dialect.extract(source.as_bytes()))
            })
            .collect();
        files.sort();
        Self { files, symlinks: Symlinks::new(text.split("\n=== ").skip(1).filter_map(symlink)) }
    }

    fn all(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    pub fn facts_of(&self, file: FileId) -> &Facts {
        Facts::open(&self.files[file.0 as usize].2).unwrap()
    }

    fn targets(&self) -> impl Iterator<Item = Target> {
        self.all().flat_map(|file| {
            self.facts_of(file)
                .symbols()
                .filter(|(_, symbol)| symbol.is_listed())
                .map(move |(symbol, _)| Target { file, symbol })
        })
    }

    /// The ways to write a symbol, shortest first.
    fn spellings(&self, target: Target) -> [String; 4] {
        let facts = self.facts_of(target.file);
        let (name, line) =
            (facts.qualified_name(target.symbol), facts.symbol(target.symbol).name_line.get());
        let path = self.path(target.file);
        [
            name.clone(),
            format!("{path}::{name}"),
            format!("{name}@{line}"),
            format!("{path}::{name}@{line}"),
        ]
    }

    fn marker(&self, target: Target) -> String {
        let is_unique = |spelling: &&String| {
            self.targets().filter(|&other| self.spellings(other).contains(spelling)).count() == 1
        };
        let spellings = self.spellings(target);
        spellings.iter().find(is_unique).unwrap_or(&spellings[3]).clone()
    }

    pub fn target(&self, marker: &str) -> Target {
        self.targets()
            .find(|&target| self.marker(target) == marker)
            .unwrap_or_else(|| panic!("no symbol is written {marker}"))
    }

    pub fn ancestors(&self, marker: &str) -> Vec<String> {
        resolve::ancestors(self, self.target(marker))
            .relatives
            .iter()
            .map(|relative| self.marker(relative.target))
            .collect()
    }

    pub fn descendants(&self, marker: &str) -> Vec<String> {
        resolve::descendants(self, self.target(marker))
            .iter()
            .map(|relative| self.marker(relative.target))
            .collect()
    }

    /// The places, as `path:line`, from which a symbol may be reached without being named.
    pub fn indirect_uses(&self, marker: &str) -> Vec<String> {
        let uses = resolve::uses(self, self.target(marker), Reach::All).indirect;
        uses.iter()
            .map(|(site, _)| format!("{}:{}", self.path(site.file), site.reference.line))
            .collect()
    }

    /// One line for each site that may mean a symbol, with the import that was not followed on the way, if any.
    pub fn uncertain_uses(&self, marker: &str) -> String {
        let mut lines = String::new();
        for site in resolve::uses(self, self.target(marker), Reach::All).uncertain {
            let name = self.facts_of(site.file).name(site.reference.name);
            lines += &format!("{}:{} {name}", self.path(site.file), site.reference.line);
            if let Some(import) = resolve::failed_import(self, &site) {
                lines +=
                    &format!(" by {}:{} {}", self.path(import.file), import.line, import.specifier);
            }
            lines.push('\n');
        }
        lines
    }

    /// One line for each listed symbol: its kind, its qualified name and its lines.
    pub fn outline(&self) -> String {
        let line = |target: Target| {
            let facts = self.facts_of(target.file);
            let symbol = facts.symbol(target.symbol);
            format!(
                "{} {} {}-{}\n",
                symbol.kind.label(),
                facts.qualified_name(target.symbol),
                symbol.start_line.get(),
                symbol.end_line.get()
            )
        };
        self.targets().map(line).collect()
    }

    /// One line for each full name of a route, with what it leads to: its middleware, and then its own.
    pub fn routes(&self) -> String {
        let mut lines = String::new();
        for route in resolve::routes(self, &resolve::files_with_routes(self)) {
            let registered = route
                .middleware
                .iter()
                .flat_map(|(file, span)| resolve::links(self, *file, |site| span.holds(site)));
            let registration = self
                .facts_of(route.target.file)
                .registrations()
                .iter()
                .find(|registration| registration.symbol == route.target.symbol)
                .unwrap();
            let is_of_twin = |site: &Reference| {
                site.role == Role::Implicit && site.within != route.target.symbol
            };
            let own = resolve::links(self, route.target.file, |site| {
                registration.span.holds(site) && !is_of_twin(site)
            });
            let reached: Vec<_> = registered
                .chain(own)
                .filter(|link| link.reference.origin != NameId::NONE)
                .flat_map(|link| self.markers(link))
                .collect();
            for name in route.names {
                lines += &([&[name], &reached[..]].concat().join(" ") + "\n");
            }
        }
        lines
    }

    /// One line for each edge with an origin.
    pub fn framework_edges(&self) -> String {
        let mut lines = String::new();
        for file in self.all() {
            for link in resolve::links(self, file, |_| true)
                .into_iter()
                .filter(|link| link.reference.origin != NameId::NONE)
            {
                let (site, origin) =
                    (link.reference, self.facts_of(file).name(link.reference.origin));
                for marker in self.markers(link) {
                    lines += &format!(
                        "{}:{} {origin} {} {marker}\n",
                        self.path(file),
                        site.line,
                        site.role.label()
                    );
                }
            }
        }
        lines
    }

    /// For each line of the files whose path has this ending, where its names lead.
    /// A template has no comment in which a marker could stand.
    pub fn edges_from(&self, ending: &str) -> String {
        self.check_consistency();

        let mut lines = String::new();
        for file in self.all().filter(|&file| self.path(file).ends_with(ending)) {
            let path = self.path(file);
            assert_eq!(self.facts_of(file).problems(), [], "{path} does not parse cleanly");

            let is_written = |site: &Reference| !matches!(site.role, Role::Implicit | Role::Close);
            let mut links = resolve::links(self, file, is_written);
            links.retain(|link| !matches!(link.meaning, Meaning::Dangling | Meaning::Outside));
            for line in links.chunk_by(|a, b| a.reference.line == b.reference.line) {
                let markers: Vec<_> = line.iter().flat_map(|it| self.markers(it.clone())).collect();
                let (name, number) = (paths::file_name(path), line[0].reference.line);
                lines += &format!("{name}:{number} {}\n", markers.join(" "));
            }
        }
        lines
    }

    fn markers(&self, link: Link) -> Vec<String> {
        match link.meaning {
            Meaning::Linked { targets, .. } => {
                targets.into_iter().map(|target| self.marker(target)).collect()
            }
            Meaning::NameOnly => vec!["?".to_owned()],
            Meaning::Dangling | Meaning::Outside => Vec::new(),
        }
    }

    fn check(&self, is_checked: impl Fn(SymbolKind, Role) -> bool) {
        let mut failures = Vec::new();
        for file in self.all() {
            let (path, source, _) = &self.files[file.0 as usize];
            assert_eq!(self.facts_of(file).problems(), [], "{path} does not parse cleanly");
            let links = resolve::links(self, file, |reference| reference.role != Role::Implicit);
            for (line, text) in (1..).zip(source.lines()) {
                let markers = ["# =>", "// =>"]
                    .iter()
                    .find_map(|start| text.split_once(start))
                    .map_or("", |(_, markers)| markers);
                let expected: BTreeSet<_> = markers
                    .split([',', ' '])
                    .filter(|marker| !marker.is_empty())
                    .map(str::to_owned)
                    .collect();
                let mut found = BTreeSet::new();
                for link in links.iter().filter(|link| link.reference.line == line) {
                    match &link.meaning {
                        Meaning::Linked { targets, .. } => {
                            let kind = |target: &Target| {
                                self.facts_of(target.file).symbol(target.symbol).kind
                            };
                            found.extend(
                                targets
                                    .iter()
                                    .filter(|target| is_checked(kind(target), link.reference.role))
                                    .map(|&target| self.marker(target)),
                            );
                        }
                        Meaning::NameOnly => {
                            _ = found.insert(format!(
                                "?{}",
                                self.facts_of(file).name(link.reference.name)
                            ))
                        }
                        Meaning::Dangling | Meaning::Outside => {}
                    }
                }
                if found != expected {
                    failures.push(format!(
                        "{path}:{line}: {}\n    found: {}",
                        text.trim(),
                        Vec::from_iter(found).join(", ")
                    ));
                }
            }
        }
        assert!(failures.is_empty(), "\n{}", failures.join("\n"));
        self.check_consistency();
    }

    /// Each site asked alone means what it means among all the others, and backward equals forward.
    fn check_consistency(&self) {
        let mut files: Vec<_> = self.all().collect();
        fastrand::Rng::with_seed(files.len() as u64).shuffle(&mut files);
        let forward: Vec<_> = resolve::map_links(self, &files, |file, links| {
            links.into_iter().map(move |link| (file, link))
        })
        .into_iter()
        .flatten()
        .collect();
        for (file, link) in &forward {
            assert_eq!(
                resolve::links(self, *file, |reference| Reference {
                    role: link.reference.role,
                    origin: link.reference.origin,
                    ..*reference
                } == link.reference),
                std::slice::from_ref(link)
            );
        }
        for target in self.targets() {
            let variants = resolve::variants(self, target);
            let leads_here = |meaning: &Meaning| matches!(meaning, Meaning::Linked { targets, .. } if targets.iter().any(|target| variants.contains(target)));
            let linked = forward.iter().filter(|(_, link)| {
                link.reference.role != Role::Implicit && leads_here(&link.meaning)
            });
            let linked: BTreeSet<_> = linked
                .map(|(file, link)| (self.path(*file), link.reference.line, link.reference.column))
                .collect();
            let found = resolve::uses(self, target, Reach::All).direct;
            let found: BTreeSet<_> = found
                .iter()
                .map(|site| (self.path(site.file), site.reference.line, site.reference.column))
                .collect();
            assert_eq!(found, linked, "the uses of {}", self.marker(target));
        }
    }
}

fn symlink(file: &str) -> Option<(String, String)> {
    let (path, target) = file.lines().next()?.split_once(" -> ")?;
    Some((path.to_owned(), target.to_owned()))
}

/// Checks every edge.
pub fn check_edges(text: &str) {
    Fixture::new(text).check(|_, _| true);
}

/// Checks the edges that lead to functions, methods and constructors, apart from imports.
pub fn check_calls(text: &str) {
    Fixture::new(text).check(|kind, role| kind.is_callable() && role != Role::Import);
}

impl Files for Fixture {
    fn path(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].0
    }

    fn facts(&self, file: FileId) -> Option<&Facts> {
        Some(self.facts_of(file))
    }

    fn rules(&self, facts: &Facts) -> &'static dyn Rules {
        Dialect::of_facts(facts).rules()
    }

    fn find(&self, path: &str) -> Option<FileId> {
        self.all().find(|&file| self.path(file) == path)
    }

    fn under(&self, directory: &str) -> Vec<FileId> {
        self.all()
            .filter(|&file| {
                paths::below(self.path(file), directory).is_some_and(|rest| !rest.is_empty())
            })
            .collect()
    }

    fn has_directory(&self, directory: &str) -> bool {
        !self.under(directory).is_empty()
    }

    fn symlinks(&self) -> &Symlinks {
        &self.symlinks
    }

    fn posted(&self, posting: Posting, name: &str) -> Vec<FileId> {
        self.all().filter(|&file| self.facts_of(file).is_posted(posting, name)).collect()
    }
}
