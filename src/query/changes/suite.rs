//! The tests that may run what a change touched, and the commands that run them.

use std::fmt;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::comparison::Comparison;
use crate::answer::page::{joined, word};
use crate::error::Result;
use crate::facts::{Expr, Facts, Flags, Posting, Role, StrayKey, Symbol, SymbolId, SymbolKind};
use crate::index::View;
use crate::query::support::Cancellation;
use crate::query::support::graph::{is_run_by_runner, is_test, sites_among};
use crate::query::support::source::Source;
use crate::resolve::{self, FileId, Files, Health, Reach, Searches, Target, TestFile, paths};

/// A change that reaches more symbols than this reaches most of a project.
const MOST_FOLLOWED: usize = 3000;

/// Of the files that spell the name of a changed data file, this many are read.
const MOST_READERS: usize = 50;

#[derive(Serialize)]
pub struct Tests {
    pub path: String,
    /// Empty where the change reaches the top level or a fixture for all, so that the whole file should run.
    pub names: Vec<String>,
    #[serde(skip)]
    file: FileId,
}

#[derive(Serialize)]
pub struct TestCommand {
    /// Where it runs, from the root.
    pub directory: String,
    pub words: Vec<String>,
}

impl fmt::Display for TestCommand {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.directory.is_empty() {
            write!(formatter, "cd {} && ", word(&self.directory))?;
        }
        formatter.write_str(&joined(self.words.iter().map(|it| word(it)), " "))
    }
}

/// The tests that reach any of `seeds`, the nearest first. Also says whether the search was cut short.
pub fn reaching(
    view: &View,
    seeds: Vec<Target>,
    cancellation: &Cancellation,
) -> Result<(Vec<Tests>, bool)> {
    // What is certain to reach the change is followed first, so that its tests come first.
    let (mut certain, mut possible) = (seeds, Vec::new());
    let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
    let searches = Searches::default();
    while !certain.is_empty() && seen.len() < MOST_FOLLOWED {
        cancellation.heed()?;
        certain.retain(|&target| seen.insert(target));
        certain.truncate(MOST_FOLLOWED);

        let steps: Vec<_> =
            certain.par_iter().map(|&target| step(&searches, view, target)).collect();
        certain.clear();
        for step in steps {
            found.extend(step.tests);
            certain.extend(step.certain);
            possible.extend(step.possible);
        }
        certain.retain(|target| !seen.contains(target));
        if certain.is_empty() {
            certain = possible.drain(..).filter(|target| !seen.contains(target)).collect();
        }
    }
    Ok((by_file(view, found), !certain.is_empty()))
}

#[derive(Default)]
struct Step {
    /// One with no symbol is a whole file.
    tests: Vec<Target>,
    certain: Vec<Target>,
    possible: Vec<Target>,
}

fn step(searches: &Searches, view: &View, target: Target) -> Step {
    let (mut step, file) = (Step::default(), target.file);
    let Some(facts) = view.facts(file) else { return step };
    let (symbol, is_of_tests) = (facts.symbol(target.symbol), is_test(view, target));

    if target.symbol.some().is_none() {
        if is_of_tests {
            step.tests = served_by(view, file);
        }
        // Code at the top runs for whoever uses anything of the file.
        let outermost =
            facts.symbols().filter(|(_, it)| it.is_listed() && it.parent.some().is_none());
        step.possible = outermost.map(|(symbol, _)| Target { file, symbol }).collect();
        return step;
    }

    let uses = sites_among(searches, view, target, Reach::All);
    let caller = |site: &resolve::Use| {
        (site.reference.role != Role::Import)
            .then_some(Target { file: site.file, symbol: site.reference.within })
    };
    let callers = uses.direct.iter().chain(uses.indirect.iter().map(|it| &it.0));
    step.certain = callers.filter_map(caller).filter(|&it| it != target).collect();
    let is_uncalled = step.certain.is_empty();

    if let Some(test) = test_around(view, facts, target) {
        // A helper may be named like a test, and then the tests are its callers.
        let is_helper = test == target && symbol.kind.is_callable() && !is_uncalled;
        if !is_helper || symbol.is(Flags::TEST) {
            step.tests = with_heirs(view, facts, test);
        }
        return step;
    }
    step.certain.extend(maker_of(facts, target));
    step.possible.extend(uses.uncertain.iter().filter_map(caller));

    let whole_file = Target { symbol: SymbolId::NONE, file };
    if symbol.is(Flags::PROVIDER) {
        if is_uncalled || symbol.is(Flags::IMPLICIT) {
            step.tests = served_by(view, file);
        }
    } else if is_of_tests && is_uncalled {
        // A runner calls it, as it does `setUp` or a function with a test's attribute.
        let is_marked = symbol.is(Flags::TEST) && symbol.kind.is_callable();
        step.tests.push(if is_marked { target } else { whole_file });
    } else if symbol.parent.some().is_none() {
        step.possible.extend(symbol.is(Flags::IMPLICIT).then_some(whole_file));
    } else if is_run_through_owner(view, facts, target, is_uncalled) {
        let around = Target { symbol: symbol.parent, file };
        step.possible.push(resolve::owner(view, target).unwrap_or(around));
    }
    step
}

/// A test that other classes inherit runs under their names, and perhaps not under its own. So whole files are named.
fn with_heirs(view: &View, facts: &Facts, test: Target) -> Vec<Target> {
    let class = facts.symbol(test.symbol).parent.some();
    let class = class.filter(|&it| facts.symbol(it).kind == SymbolKind::Class);
    let heirs = class.map(|symbol| resolve::descendants(view, Target { symbol, ..test }));
    let Some(heirs) = heirs.filter(|heirs| !heirs.is_empty()) else { return vec![test] };

    let files = [test.file].into_iter().chain(heirs.iter().map(|heir| heir.target.file));
    files.map(|file| Target { file, symbol: SymbolId::NONE }).collect()
}

/// The function that makes a route, or whose assignment to a property looks like the definition of a field.
fn maker_of(facts: &Facts, target: Target) -> Option<Target> {
    let symbol = facts.symbol(target.symbol);
    let is_assignment = |it: &&Symbol| {
        it.is(Flags::ASSIGNED) && (it.name, it.parent) == (symbol.name, symbol.parent)
    };
    let made = match symbol.kind {
        SymbolKind::Route => symbol,
        SymbolKind::Property => facts.symbols().map(|it| it.1).find(is_assignment)?,
        _ => return None,
    };

    let mut around = facts.symbols().filter(|(_, it)| {
        it.kind.is_callable() && it.start_line < made.start_line && made.end_line <= it.end_line
    });
    around.next().map(|(symbol, _)| Target { symbol, ..target })
}

/// Whether code that only has the object, or the function around it, may run it.
fn is_run_through_owner(view: &View, facts: &Facts, target: Target, is_uncalled: bool) -> bool {
    let symbol = facts.symbol(target.symbol);
    is_uncalled
        || facts.is_local(target.symbol)
        || symbol.is(Flags::IMPLICIT)
        || symbol.kind.is_callable() && !resolve::ancestors(view, target).outside.is_empty()
}

/// The innermost test that a symbol is, or lies in.
fn test_around(view: &View, facts: &Facts, target: Target) -> Option<Target> {
    let nest = [target.symbol].into_iter().chain(facts.ancestors(target.symbol).map(|(id, _)| id));
    let is_case = |it: &Target| {
        let symbol = facts.symbol(it.symbol);
        let is_named_so = is_run_by_runner(view, *it) && symbol.kind != SymbolKind::Module;
        is_named_so && !symbol.is(Flags::PROVIDER) && !facts.is_local(it.symbol)
            || symbol.kind == SymbolKind::Test
    };
    nest.map(|symbol| Target { symbol, ..target }).find(is_case)
}

pub fn has_tests(view: &View, file: FileId) -> bool {
    let mut symbols = view.facts(file).into_iter().flat_map(Facts::symbols);
    symbols.any(|(symbol, it)| {
        it.is(Flags::TEST)
            || !it.is(Flags::PROVIDER) && is_run_by_runner(view, Target { file, symbol })
    })
}

/// The file, or for one with no test of its own, those in its folder, for which it is the setup.
fn served_by(view: &View, file: FileId) -> Vec<Target> {
    let files =
        if has_tests(view, file) { vec![file] } else { view.under(paths::parent(view.path(file))) };
    let family = view.dialect(file).family();
    let tests =
        files.into_iter().filter(|&it| view.dialect(it).family() == family && has_tests(view, it));
    tests.map(|file| Target { file, symbol: SymbolId::NONE }).collect()
}

fn by_file(view: &View, targets: Vec<Target>) -> Vec<Tests> {
    let (mut tests, mut positions) = (Vec::<Tests>::new(), FxHashMap::default());
    let whole: FxHashSet<_> =
        targets.iter().filter(|it| it.symbol.some().is_none()).map(|it| it.file).collect();
    for Target { file, symbol } in
        targets.into_iter().filter(|it| view.is_readable(it.file) && has_tests(view, it.file))
    {
        let position = *positions.entry(file).or_insert_with(|| {
            tests.push(Tests { path: view.path(file).to_owned(), names: Vec::new(), file });
            tests.len() - 1
        });

        let name =
            view.facts(file).filter(|_| !whole.contains(&file)).map(|it| it.qualified_name(symbol));
        let names = &mut tests[position].names;
        names.extend(name.filter(|name| !names.contains(name)));
    }
    tests
}

/// The code at the top of each changed file that the change touched.
pub fn changed_tops(comparison: &Comparison<'_>) -> Vec<Target> {
    let is_touched = |&file: &FileId| {
        let mut sites = comparison.new.facts(file).into_iter().flat_map(Facts::references);
        sites.any(|it| {
            it.within.some().is_none()
                && it.role != Role::Import
                && comparison.has_edited(file, it.line)
        })
    };
    let files = comparison.files.iter().filter_map(|file| file.2);
    files.filter(is_touched).map(|file| Target { file, symbol: SymbolId::NONE }).collect()
}

/// The code that uses a name whose import now leads elsewhere.
pub fn redirected(comparison: &Comparison<'_>) -> Vec<Target> {
    let mut seeds = Vec::new();
    for &(_, before, after) in &comparison.files {
        let (Some(before), Some(file)) = (before, after) else { continue };
        let Some((was, facts)) = comparison.old.facts(before).zip(comparison.new.facts(file))
        else {
            continue;
        };

        let earlier = import_paths(was);
        for import in import_paths(facts) {
            if !earlier.contains(&import) && earlier.iter().any(|it| it.0 == import.0) {
                seeds.extend(affected_by_import(comparison.new, file, facts, import.0));
            }
        }
    }
    seeds
}

/// The symbols that use an imported name. For one that is only passed on, what it leads to.
fn affected_by_import(view: &View, file: FileId, facts: &Facts, name: &str) -> Vec<Target> {
    let sites =
        facts.references().filter(|it| facts.name(it.name) == name && it.role != Role::Import);
    let users: Vec<_> = sites.map(|it| Target { file, symbol: it.within }).collect();
    if !users.is_empty() {
        return users;
    }

    let found = resolve::health(view, &[file], |_, _, it| facts.name(it.name) == name);
    let targets = found.into_iter().flatten().filter_map(|(_, health)| match health {
        Health::Linked(target, _) => Some(target),
        _ => None,
    });
    targets.collect()
}

/// Each name that an import binds, with the names that lead to what it stands for.
fn import_paths(facts: &Facts) -> Vec<(&str, Vec<&str>)> {
    let path = |target| {
        let names = facts.steps_back(target).filter_map(|step| match facts.expr(step) {
            Expr::Module { specifier } => Some(facts.name(specifier)),
            _ => facts.last_name(step),
        });
        names.collect()
    };
    facts.imports().iter().map(|it| (facts.name(it.name), path(it.target))).collect()
}

/// The symbols that spell the name of a file that no language reads.
pub fn readers_of(view: &View, path: &str) -> Vec<Target> {
    let name = paths::file_name(path);
    let stem = name.split('.').find(|it| !it.is_empty()).unwrap_or(name);
    let keys = [StrayKey::of_imported(name), StrayKey::of(stem)];
    let mut files = keys.map(|key| view.posted(Posting::Strays, key.as_str())).concat();
    files.retain(|&file| !view.dialect(file).is_text());
    files.sort_by_key(|&file| std::cmp::Reverse(paths::nearness(view.path(file), path)));

    let mut readers = Vec::new();
    for file in files.into_iter().take(MOST_READERS) {
        let (Some(facts), Ok(source)) = (view.facts(file), Source::of(view, file)) else {
            continue;
        };
        let spells_it =
            |&line: &u32| source.lines(line..=line, usize::MAX).any(|it| it.text.contains(name));
        for line in keys.iter().flat_map(|&key| facts.stray_lines(key)).filter(spells_it) {
            let around = facts
                .symbols()
                .filter(|(_, it)| (it.start_line.get()..=it.end_line.get()).contains(&line));
            let symbol =
                around.filter(|(_, it)| it.is_listed()).last().map_or(SymbolId::NONE, |it| it.0);
            readers.push(Target { file, symbol });
        }
    }
    readers
}

/// One for each language and project that has a known runner. With `is_by_file`, whole files are run.
pub fn commands(view: &View, tests: &[Tests], is_by_file: bool) -> Vec<TestCommand> {
    let whole = view.unscoped();
    let (all, mut groups) = (whole.manifests(), Vec::<(Vec<FileId>, Vec<&Tests>)>::new());
    for test in tests {
        let family = whole.dialect(test.file).family();
        let mut above = all.clone();
        above.retain(|&it| {
            whole.dialect(it).family() == family
                && paths::below(&test.path, paths::parent(whole.path(it))).is_some()
        });

        let is_alike = |it: &&mut (Vec<FileId>, Vec<&Tests>)| {
            it.0 == above && whole.dialect(it.1[0].file).family() == family
        };
        match groups.iter_mut().find(is_alike) {
            Some((_, group)) => group.push(test),
            None => groups.push((above, vec![test])),
        }
    }
    groups.iter().filter_map(|(above, group)| command(whole, above, group, is_by_file)).collect()
}

fn command(
    view: &View,
    manifests: &[FileId],
    tests: &[&Tests],
    is_by_file: bool,
) -> Option<TestCommand> {
    // A tool's configuration may lie in any folder of a project.
    let projects = manifests.iter().map(|&it| view.path(it));
    let projects = projects.filter(|path| !paths::file_name(path).contains("config"));
    let directory = projects.map(paths::parent).max_by_key(|it| it.len()).unwrap_or("");
    let settings = manifests.iter().filter_map(|&it| view.facts(it)).flat_map(Facts::settings);
    let declared: Vec<_> = settings.map(|(_, value)| value).collect();

    let paths = tests.iter().map(|it| paths::below(&it.path, directory).unwrap_or(&it.path));
    // No runner may take a file's name for an option.
    let paths: Vec<_> = paths
        .map(|it| if it.starts_with('-') { format!("./{it}") } else { it.to_owned() })
        .collect();
    let listed = paths.iter().zip(tests).filter_map(|(path, it)| {
        let names = if is_by_file { &[][..] } else { &it.names };
        Some(TestFile { path, names, facts: view.facts(it.file)? })
    });
    let listed: Vec<_> = listed.collect();

    let words = view.dialect(tests[0].file).rules().test_command(&listed, &declared)?;
    Some(TestCommand { directory: directory.to_owned(), words })
}
