//! From what a user types to the one symbol that it names.
//!
//! Every selector and every place that an answer prints is accepted back. A selector that names
//! several symbols is an error that lists them: none is ever picked by guessing.

use rustc_hash::FxHashSet;

use super::listing::Listing;
use super::matching::Pattern;
use super::rank::standing;
use super::visible;
use super::warnings::describe;
use super::{facts_of, require_files, routes};
use crate::answer::escape::unescaped;
use crate::answer::page::{anchored, counted, last_word, path_word};
use crate::error::{Error, Result};
use crate::facts::{Facts, Flags, Posting, Symbol, SymbolId, SymbolKind};
use crate::index::{View, Workspace};
use crate::lang::Dialect;
use crate::resolve::{FileId, Files, Target};

/// An error lists this many candidates and counts the rest.
const CANDIDATES: usize = 12;

#[derive(Debug, PartialEq)]
pub struct Selector<'a> {
    pub path: Option<&'a str>,
    pub wanted: Wanted,
}

#[derive(Debug, PartialEq)]
pub enum Wanted {
    /// The end of a qualified name, and the line that tells twins apart.
    Name(String, Option<u32>),
    Line(u32),
    Range(u32, u32),
}

/// One symbol, which may be declared several times.
pub struct Selected {
    /// The declaration that was asked for, or else the first that has a body.
    pub target: Target,
    /// The declarations that the selector matched, in the order of the source.
    pub matched: Vec<Target>,
    /// All declarations.
    pub variants: Vec<Target>,
}

impl<'a> Selector<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let text = text.trim();
        if let Some((path, place)) =
            text.rsplit_once(':').filter(|(path, _)| !path.is_empty() && !path.ends_with(':'))
        {
            if let Ok(line) = place.parse() {
                check_range(line, line)?;
                return Ok(Self { path: Some(path), wanted: Wanted::Line(line) });
            }
            if let Some((Ok(start), Ok(end))) =
                place.split_once('-').map(|(start, end)| (start.parse(), end.parse()))
            {
                check_range(start, end)?;
                return Ok(Self { path: Some(path), wanted: Wanted::Range(start, end) });
            }
        }
        let (path, name) = split_path(text);
        let (name, line) = match name.rsplit_once('@').map(|(name, line)| (name, line.parse())) {
            Some((name, Ok(line))) => (name, Some(line)),
            _ => (name, None),
        };
        if name.is_empty() {
            return Err(Error::new(format!("the selector `{text}` has no name"))
                .hint("write name, Class.method, path::Class.method or path:LINE"));
        }
        let name =
            name.strip_suffix("()").filter(|name| !name.ends_with("operator")).unwrap_or(name);
        // `Cart#total` is a member, and `Cart.#total` a private one.
        let name = match name.split_once('#') {
            Some((owner, member)) if owner.ends_with(char::is_alphanumeric) => {
                &format!("{owner}.{member}")
            }
            _ => name,
        };
        Ok(Self { path, wanted: Wanted::Name(name.replace("::", "."), line) })
    }

    /// The symbols of one file that it matches, with no regard to its path.
    pub fn matches_in(&self, facts: &Facts) -> Vec<SymbolId> {
        match self.wanted {
            Wanted::Name(ref name, line) => {
                let mut found = named(facts, name, |qualified| is_suffix(qualified, name, '.'));
                if let Some(line) = line {
                    found.retain(|&id| {
                        (facts.symbol(id).start_line.get()..=facts.symbol(id).end_line.get())
                            .contains(&line)
                    });
                    prefer(&mut found, |&id| facts.symbol(id).name_line.get() == line);
                }
                if self.path.is_some() {
                    prefer(&mut found, |&id| facts.qualified_name(id) == *name);
                }
                // Where a constructor bears its type's name, that name alone means the type.
                let all = found.clone();
                found.retain(|&id| {
                    facts.symbol(id).kind != SymbolKind::Constructor
                        || !all.contains(&facts.symbol(id).parent)
                });
                found
            }
            // A field that is assigned in a method is meant only by its very span.
            Wanted::Line(line) => innermost(facts, line, line, |_| false),
            Wanted::Range(start, end) => innermost(facts, start, end, |symbol| {
                (symbol.start_line.get(), symbol.end_line.get()) == (start, end)
            }),
        }
    }
}

pub fn check_range(start: u32, end: u32) -> Result<()> {
    if start == 0 {
        Err(Error::new("there is no line 0").hint("lines count from 1"))
    } else if end < start {
        Err(Error::new(format!("the range {start}-{end} is reversed"))
            .hint("give the first line, then the last"))
    } else {
        Ok(())
    }
}

/// Splits `path::name`, but not `Class::method`.
pub fn split_path(text: &str) -> (Option<&str>, &str) {
    match text.split_once("::") {
        Some((path, name))
            if path.contains(['/', '\\', '.']) || Dialect::of_path(path).is_some() =>
        {
            (Some(path), name)
        }
        _ => (None, text),
    }
}

/// A user's path from the root. One that was printed with escapes is accepted back.
pub fn confine(workspace: &Workspace, path: &str) -> Result<String> {
    let literal = workspace.confine(path)?;
    match unescaped(path) {
        Some(plain) if !workspace.exists(&literal) => workspace.confine(&plain),
        _ => Ok(literal),
    }
}

/// The file at `path`, the files below it, or else the files whose paths end that way.
pub fn files_at(workspace: &Workspace, view: &View, path: &str) -> Result<Vec<FileId>> {
    let confined = confine(workspace, path)?;
    let mut files = view.find(&confined).map_or_else(|| view.under(&confined), |file| vec![file]);
    if files.is_empty() && workspace.exists(&confined) {
        return Err(Error::miss(format!("nothing at {confined} is indexed"))
            .hint("it is ignored or in no supported language; `lines` still reads a file"));
    }
    if files.is_empty() {
        files = view.files();
        files.retain(|&file| is_suffix(view.path(file), path, '/'));
    }
    if files.is_empty() {
        let name = path.rsplit('/').next().unwrap_or(path);
        let namesakes = view
            .files()
            .into_iter()
            .map(|file| view.path(file))
            .filter(|path| is_suffix(path, name, '/'));
        let error = Error::miss(format!("there is no file or directory {path}"));
        return Err(namesakes
            .take(3)
            .fold(error, |error, path| error.hint(format!("did you mean {path}?"))));
    }
    Ok(files)
}

/// The symbol that `text` names.
pub fn select(workspace: &Workspace, view: &View, text: &str) -> Result<Selected> {
    select_among(workspace, view, text, |_| Vec::new())
}

/// The same, where `text` may also name what goes with the first of its matches.
pub fn select_among(
    workspace: &Workspace,
    view: &View,
    text: &str,
    companions: impl Fn(Target) -> Vec<Target>,
) -> Result<Selected> {
    let selector = Selector::parse(text)?;
    require_files(view)?;
    let files = selector.path.map(|path| files_at(workspace, view, path)).transpose()?;
    let matched = matches(view, &selector, files.as_deref())?;
    let Some(&first) = matched.first() else {
        return Err(miss(view, text, &selector, files.as_deref())?);
    };
    let variants = visible::variants(view, first);
    let are_among = |all: &[Target]| {
        let all = FxHashSet::from_iter(all);
        matched.iter().all(|target| all.contains(target))
    };
    if !are_among(&variants) && !are_among(&companions(first)) {
        let error = Error::new(format!("`{text}` names {} symbols; pick one", matched.len()));
        return with_candidates(error, view, matched).and_then(Err);
    }
    let has_body = |target: &&Target| {
        view.facts(target.file)
            .is_some_and(|facts| !facts.symbol(target.symbol).is(Flags::BODILESS))
    };
    Ok(Selected { target: *matched.iter().find(has_body).unwrap_or(&first), matched, variants })
}

fn matches(view: &View, selector: &Selector<'_>, files: Option<&[FileId]>) -> Result<Vec<Target>> {
    if let Wanted::Name(name, line) = &selector.wanted
        && routes::is_route(name)
    {
        let mut found = routes::named(view, name, files);
        let line_of = |route: &Target| {
            view.facts(route.file).map(|facts| facts.symbol(route.symbol).name_line.get())
        };
        found.retain(|route| line.is_none() || *line == line_of(route));
        if !found.is_empty() {
            return Ok(found);
        }
    }
    let files = match (files, &selector.wanted) {
        (Some(files), _) => files.to_vec(),
        (None, Wanted::Name(name, _)) => defining(view, name),
        (None, _) => Vec::new(),
    };
    let search = |find: &dyn Fn(&str, &Facts) -> Vec<SymbolId>| -> Result<Vec<Target>> {
        let mut found = Vec::new();
        for &file in &files {
            found.extend(
                find(view.path(file), facts_of(view, file)?)
                    .into_iter()
                    .map(|symbol| Target { file, symbol }),
            );
        }
        Ok(found)
    };
    let mut found = search(&|_, facts| selector.matches_in(facts))?;
    if let Wanted::Name(name, None) = &selector.wanted {
        if found.is_empty() {
            found = search(&|path, facts| {
                named(facts, name, |qualified| is_behind_modules(name, qualified, path))
            })?;
        }
        let facts = |target: &Target| view.facts(target.file);
        prefer(&mut found, |target| {
            facts(target).is_some_and(|facts| !facts.symbol(target.symbol).is_named_by_string())
        });
        prefer(&mut found, |target| {
            facts(target).is_some_and(|facts| !facts.is_confined(target.symbol))
        });
    }
    Ok(found)
}

/// Every way to read the last name of `dotted`, since a name may itself hold dots.
fn last_names(dotted: &str) -> impl Iterator<Item = &str> {
    std::iter::once(dotted).chain(dotted.match_indices('.').map(|(dot, _)| &dotted[dot + 1..]))
}

fn defining(view: &View, dotted: &str) -> Vec<FileId> {
    let mut files: Vec<_> =
        last_names(dotted).flat_map(|name| view.posted(Posting::Defines, name)).collect();
    files.sort_by_key(|&file| view.path(file));
    files.dedup();
    files
}

fn named(facts: &Facts, dotted: &str, accepts: impl Fn(&str) -> bool) -> Vec<SymbolId> {
    let namesakes = last_names(dotted)
        .filter_map(|name| facts.find_name(name))
        .flat_map(|name| facts.symbols_named(name));
    namesakes
        .filter(|&(id, symbol)| symbol.is_listed() && accepts(&facts.qualified_name(id)))
        .map(|(id, _)| id)
        .collect()
}

fn is_suffix(whole: &str, end: &str, separator: char) -> bool {
    whole.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with(separator))
}

/// Whether `dotted` is `qualified` behind names that `path` holds in that order: `shop.cart.Cart`.
fn is_behind_modules(dotted: &str, qualified: &str, path: &str) -> bool {
    let Some(modules) = dotted.strip_suffix(qualified).and_then(|rest| rest.strip_suffix('.'))
    else {
        return false;
    };
    let mut parts = path.split(['/', '.']);
    modules.split('.').all(|module| parts.any(|part| part == module))
}

/// Keeps only the items that are `better`, if there are any.
fn prefer<T>(items: &mut Vec<T>, better: impl Fn(&T) -> bool) {
    if items.iter().any(&better) {
        items.retain(better);
    }
}

/// The smallest symbols around the lines. Of several that nest on the same lines, it is the outermost.
fn innermost(
    facts: &Facts,
    start: u32,
    end: u32,
    admits_assigned: impl Fn(&Symbol) -> bool,
) -> Vec<SymbolId> {
    let is_around =
        |symbol: &Symbol| symbol.comment_line.get() <= start && end <= symbol.end_line.get();
    let is_eligible = |symbol: &Symbol| {
        symbol.is_listed() && (!symbol.is(Flags::ASSIGNED) || admits_assigned(symbol))
    };
    let height =
        |id| facts.symbol(id).end_line.get().saturating_sub(facts.symbol(id).start_line.get());
    let mut around: Vec<_> = facts
        .symbols()
        .filter(|(_, symbol)| is_around(symbol) && is_eligible(symbol))
        .map(|(id, _)| id)
        .collect();
    // A line may hold a whole function beside the route or the event that it mentions.
    let is_rival =
        |id: SymbolId| !facts.symbol(id).is_named_by_string() && height(id) == end - start;
    if around.iter().any(|&id| is_rival(id)) {
        around.retain(|&id| !facts.symbol(id).is_named_by_string());
    }
    let least = around.iter().map(|&id| height(id)).min();
    around.retain(|&id| Some(height(id)) == least);
    let is_nested = |id| facts.ancestors(id).any(|(outer, _)| around.binary_search(&outer).is_ok());
    around.iter().copied().filter(|&id| !is_nested(id)).collect()
}

fn with_candidates(mut error: Error, view: &View, mut candidates: Vec<Target>) -> Result<Error> {
    candidates.sort_by_cached_key(|target| standing(view.path(target.file)));
    for &target in candidates.iter().take(CANDIDATES) {
        let listing = Listing::of(view, target)?;
        error = error.hint(format!("{} ({})", anchored(&listing.selector), listing.kind));
    }
    if let Some(&next) = candidates.get(CANDIDATES) {
        let (more, name) = (candidates.len() - CANDIDATES, Listing::of(view, next)?.name);
        error = error.hint(format!(
            "and {more} more; see `search --limit {} {}`",
            candidates.len(),
            last_word(&name)
        ));
    }
    Ok(error)
}

fn miss(
    view: &View,
    text: &str,
    selector: &Selector<'_>,
    files: Option<&[FileId]>,
) -> Result<Error> {
    let mut error = Error::miss(format!("no symbol matches `{text}`"));
    let problems = view.problems();
    let nearby: Vec<_> = problems
        .iter()
        .filter(|(file, _)| files.is_none_or(|files| files.contains(file)))
        .collect();
    error = match (&selector.wanted, selector.path) {
        (Wanted::Name(name, _), None) if view.find(name).is_some() => {
            return Ok(error.hint(format!("that is a file; see `outline {}`", path_word(name))));
        }
        (Wanted::Name(name, _), _) if routes::is_route(name) => {
            error.hint("`search --kind route` lists the routes")
        }
        (Wanted::Name(name, _), _) => suggest(error, view, name, files)?,
        (_, path) => {
            // What was typed may be only the end of the path.
            let path =
                if let Some(&[file]) = files { view.path(file) } else { path.unwrap_or(".") };
            error.hint(format!("no definition spans that place; see `outline {}`", path_word(path)))
        }
    };
    Ok(match nearby[..] {
        [] => error,
        [(file, problem)] => error.hint(describe(view.path(*file), problem)),
        _ => error.hint(format!(
            "{} could not be read in full; see `status`",
            counted(nearby.len(), "file")
        )),
    })
}

fn suggest(error: Error, view: &View, dotted: &str, files: Option<&[FileId]>) -> Result<Error> {
    let (owner, name) = dotted.rsplit_once('.').unwrap_or(("", dotted));
    let find = |name: &str, files| {
        matches(view, &Selector { path: None, wanted: Wanted::Name(name.to_owned(), None) }, files)
    };
    let mut namesakes = find(name, None)?;
    let owners = if owner.is_empty() { Vec::new() } else { find(owner, files)? };
    if let [owner_target] = owners[..] {
        let bases = visible::ancestors(view, owner_target).relatives;
        let parent = |member: &Target| {
            Some(Target {
                symbol: view.facts(member.file)?.symbol(member.symbol).parent,
                ..*member
            })
        };
        if let Some(&inherited) = bases
            .iter()
            .find_map(|base| namesakes.iter().find(|member| parent(member) == Some(base.target)))
        {
            return Ok(error
                .hint(format!("{owner} inherits it: {}", Listing::of(view, inherited)?.selector)));
        }
        let facts = facts_of(view, owner_target.file)?;
        let members = facts.symbols().filter(|(_, symbol)| {
            symbol.is_listed()
                && facts.name(facts.symbol(symbol.parent).name)
                    == facts.name(facts.symbol(owner_target.symbol).name)
        });
        let near = Pattern::new(name).nearest(members.map(|(_, symbol)| facts.name(symbol.name)));
        if !near.is_empty() {
            return Ok(
                error.hint(format!("did you mean {owner}.{}?", near.join(&format!(", {owner}."))))
            );
        }
    }
    if !namesakes.is_empty() {
        prefer(&mut namesakes, |target| files.is_some_and(|files| files.contains(&target.file)));
        return with_candidates(error.hint("these have that name:"), view, namesakes);
    }
    Ok(match Pattern::new(name).nearest_in(view)[..] {
        [] => error.hint("`search` finds symbols by a part of their name"),
        ref near => error.hint(format!("did you mean {}?", near.join(", "))),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_is_parsed() {
        let name = |name: &str, line| Wanted::Name(name.to_owned(), line);
        for (text, path, wanted) in [
            ("total()", None, name("total", None)),
            ("Cart::total", None, name("Cart.total", None)),
            ("cart.py::Cart::total@12", Some("cart.py"), name("Cart.total", Some(12))),
            ("a b/c.cs::@default", Some("a b/c.cs"), name("@default", None)),
            ("cart.py:12", Some("cart.py"), Wanted::Line(12)),
            (r"C:\shop\cart.py:3-9", Some(r"C:\shop\cart.py"), Wanted::Range(3, 9)),
        ] {
            assert_eq!(Selector::parse(text).unwrap(), Selector { path, wanted }, "{text}");
        }
        for text in ["", "cart.py::", "cart.py:0", "cart.py:9-3"] {
            assert!(Selector::parse(text).is_err(), "{text}");
        }
    }
}
