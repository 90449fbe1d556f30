//! Which paths two scopes may both write, whether or not such a file exists yet.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::Scope;
use super::pattern::{Glob, Letter, Name, Step, plain_path};

/// Two read-write patterns of different scopes that match the same path.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct WriteConflict {
    /// The positions of the two scopes among those that were compared.
    pub scopes: [usize; 2],
    /// The pattern of each, as it is written.
    pub patterns: [String; 2],
    /// A path that both match. It need not exist.
    pub example: String,
}

/// Every pair of patterns that lets two of `scopes` write the same path.
///
/// Patterns are compared from each scope's own directory, so the scopes may lie in different worktrees.
pub fn write_conflicts(scopes: &[Scope]) -> Vec<WriteConflict> {
    let mut conflicts = Vec::new();
    for (first, one) in scopes.iter().enumerate() {
        for (second, other) in scopes.iter().enumerate().skip(first + 1) {
            let theirs = writable(other);
            for (pattern, reaches) in writable(one) {
                for (their_pattern, their_reaches) in &theirs {
                    let mut pairs =
                        reaches.iter().flat_map(|a| their_reaches.iter().map(move |b| (a, b)));
                    let example = pairs
                        .find_map(|(a, b)| shared_path(a, b).filter(|path| !one.protects(path)));
                    conflicts.extend(example.map(|example| WriteConflict {
                        scopes: [first, second],
                        patterns: [pattern.to_owned(), (*their_pattern).to_owned()],
                        example,
                    }));
                }
            }
        }
    }
    conflicts
}

/// Each read-write pattern, with globs that spell out the files below a directory.
fn writable(scope: &Scope) -> Vec<(&str, Vec<Glob>)> {
    let reach = |glob: &Glob| {
        let below = may_name_directory(&scope.root, glob).then_some(Step::Many);
        glob.iter().cloned().chain(below).collect()
    };
    scope.lists[0]
        .all
        .iter()
        .map(|pattern| (pattern.text.as_str(), pattern.globs.iter().map(reach).collect()))
        .collect()
}

/// Without this, `*.py` and `*.ts` would meet in `a.py/b.ts`.
fn may_name_directory(root: &Path, glob: &Glob) -> bool {
    if let Some(status) = plain_path(glob).and_then(|path| root.join(path).metadata().ok()) {
        return status.is_dir();
    }
    !matches!(glob.last(), Some(Step::One(name)) if name[1..].contains(&Step::One(Letter::Is('.'))))
}

fn shared_path(a: &Glob, b: &Glob) -> Option<String> {
    let anything = vec![Step::Many];
    let meet =
        |a: &[Step<Name>], b: &[Step<Name>]| Some(shared(a, b, &anything, &shared_name)?.join("/"));
    // A name that one pattern spells out as a directory is one, whatever it looks like.
    let enters = |outer: &Glob, inner: &Glob| {
        let mut ends = (1..inner.len()).filter(|&end| plain_path(&inner[end - 1..end]).is_some());
        ends.find_map(|end| {
            Some(format!("{}/{}", meet(outer, &inner[..end])?, meet(&inner[end..], &[Step::Many])?))
        })
    };
    let path = meet(a, b).or_else(|| enters(a, b)).or_else(|| enters(b, a))?;
    Some(if path.is_empty() { ".".to_owned() } else { path })
}

fn shared_name(a: &Name, b: &Name) -> Option<String> {
    let anything = Letter::Among { ranges: Vec::new(), is_negated: true };
    let name: String = shared(a, b, &anything, &shared_letter)?.into_iter().collect();
    Some(if name.is_empty() { "x".to_owned() } else { name })
}

/// If two sets of ranges meet, they do so at the edge of a range or beside it.
fn shared_letter(a: &Letter, b: &Letter) -> Option<char> {
    let edges = [a, b].into_iter().flat_map(|letter| match letter {
        Letter::Is(letter) => vec![u32::from(*letter)],
        Letter::Among { ranges, .. } => {
            let edges =
                ranges.iter().flat_map(|&(first, last)| [u32::from(first), u32::from(last)]);
            edges.flat_map(|edge| [edge, edge + 1, edge.saturating_sub(1)]).collect()
        }
    });
    let mut candidates = std::iter::once('x').chain(edges.filter_map(char::from_u32));
    candidates.find(|&letter| letter != '/' && a.admits(letter) && b.admits(letter))
}

/// A sequence that both patterns match. It is a search over pairs of positions, each visited once.
fn shared<T, W: Clone>(
    a: &[Step<T>],
    b: &[Step<T>],
    anything: &T,
    meet: &impl Fn(&T, &T) -> Option<W>,
) -> Option<Vec<W>> {
    let (mut open, mut seen) = (vec![(0, 0, Vec::new())], FxHashSet::default());
    while let Some((i, j, items)) = open.pop() {
        if (i, j) == (a.len(), b.len()) {
            return Some(items);
        }
        if !seen.insert((i, j)) {
            continue;
        }
        let taken = match (a.get(i), b.get(j)) {
            (Some(Step::One(x)), Some(Step::One(y))) => meet(x, y).map(|item| (i + 1, j + 1, item)),
            (Some(Step::One(x)), Some(Step::Many)) => {
                meet(x, anything).map(|item| (i + 1, j, item))
            }
            (Some(Step::Many), Some(Step::One(y))) => {
                meet(anything, y).map(|item| (i, j + 1, item))
            }
            _ => None,
        };
        open.extend(taken.map(|(i, j, item)| (i, j, [&items[..], &[item]].concat())));
        open.extend(matches!(a.get(i), Some(Step::Many)).then(|| (i + 1, j, items.clone())));
        open.extend(matches!(b.get(j), Some(Step::Many)).then_some((i, j + 1, items)));
    }
    None
}
