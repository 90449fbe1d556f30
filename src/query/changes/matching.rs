//! Pairs the symbols of two views, and says what became of each.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::error::Result;
use crate::facts::{Facts, Flags, Symbol, SymbolKind};
use crate::index::View;
use crate::query::support::facts_of;
use crate::resolve::{FileId, Files, Target};

/// A shorter definition is too likely to equal an unrelated one in another place.
const DISTINCTIVE_LINES: u32 = 3;

/// A symbol that differs. One of the two sides is always there.
#[derive(Clone, Copy, Default)]
pub struct Difference {
    pub old: Option<Target>,
    pub new: Option<Target>,
    pub is_moved: bool,
    pub is_renamed: bool,
    pub has_new_signature: bool,
    pub has_new_body: bool,
    /// Whether the difference of a symbol around it or inside it says all that this one does.
    pub is_implied: bool,
}

impl Difference {
    /// Whether the older symbol is no longer where it was, under its name.
    pub fn is_gone(&self) -> bool {
        self.old.is_some() && (self.new.is_none() || self.is_renamed || self.is_moved)
    }
}

struct Item<'v> {
    target: Target,
    symbol: &'v Symbol,
    path: &'v str,
    language: &'static str,
    /// What qualifies its name, with the last dot. Renaming a type updates that of its old members.
    owner: String,
    name: &'v str,
    /// Of what it is, whatever it is called: for a type, the names of its members.
    fingerprint: u64,
    partner: Option<usize>,
}

impl Item<'_> {
    fn hashes(&self) -> (u32, u32) {
        (self.symbol.signature_hash.get(), self.symbol.body_hash.get())
    }

    fn is_distinctive(&self) -> bool {
        self.symbol.end_line.get() + 1 >= self.symbol.start_line.get() + DISTINCTIVE_LINES
    }

    /// A constructor may bear its type's name, and is the same one under another.
    fn own_name(&self) -> &str {
        if self.symbol.kind == SymbolKind::Constructor { "" } else { self.name }
    }

    fn parent(&self) -> Target {
        Target { symbol: self.symbol.parent, ..self.target }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Pairing {
    InOrder,
    /// Only where each side has one item with that key.
    Unique,
}

struct Sides<'v> {
    old: Vec<Item<'v>>,
    new: Vec<Item<'v>>,
}

/// `files` are those that differ, with their id in each view.
pub fn differences(
    old: &View,
    new: &View,
    files: &[(&str, Option<FileId>, Option<FileId>)],
) -> Result<Vec<Difference>> {
    let mut sides = Sides {
        old: items(old, files.iter().filter_map(|file| file.1))?,
        new: items(new, files.iter().filter_map(|file| file.2))?,
    };
    sides.pair_by_name();
    sides.pair_by_content(|kind| kind.is_nominal());
    sides.follow_renamed_types();
    sides.pair_by_name();
    sides.pair_by_content(|_| true);
    Ok(sides.differences())
}

fn items(view: &View, files: impl Iterator<Item = FileId>) -> Result<Vec<Item<'_>>> {
    let mut items = Vec::new();
    for file in files {
        let facts = facts_of(view, file)?;
        let members = member_hashes(facts);
        for (id, symbol) in facts.symbols() {
            if symbol.is_listed() && symbol.kind != SymbolKind::Module && !facts.is_local(id) {
                let (name, mut owner) = (facts.name(symbol.name), facts.qualified_name(id));
                owner.truncate(owner.len() - name.len());
                let text =
                    FxBuildHasher.hash_one((symbol.signature_hash.get(), symbol.body_hash.get()));
                items.push(Item {
                    target: Target { file, symbol: id },
                    symbol,
                    path: view.path(file),
                    language: view.dialect(file).family(),
                    owner,
                    name,
                    fingerprint: Some(members[id.index()])
                        .filter(|&hash| hash != 0 && symbol.kind.is_nominal())
                        .unwrap_or(text),
                    partner: None,
                });
            }
        }
    }
    Ok(items)
}

/// By symbol, a hash of the names of its members, or 0.
fn member_hashes(facts: &Facts) -> Vec<u64> {
    let mut hashes = vec![0u64; facts.symbols().count()];
    for (_, member) in facts
        .symbols()
        .filter(|(_, member)| member.is_listed() && member.kind != SymbolKind::Constructor)
    {
        if let Some(parent) = member.parent.some() {
            hashes[parent.index()] = hashes[parent.index()]
                .wrapping_add(FxBuildHasher.hash_one(facts.name(member.name)));
        }
    }
    hashes
}

impl<'v> Sides<'v> {
    /// Pairs the items that are still alone and have the same key.
    fn pair<K: Hash + Eq>(&mut self, how: Pairing, key: impl Fn(&Item<'v>) -> Option<K>) {
        let mut groups = FxHashMap::<K, [Vec<usize>; 2]>::default();
        for (side, items) in [&self.old, &self.new].into_iter().enumerate() {
            for (index, item) in items.iter().enumerate().filter(|(_, item)| item.partner.is_none())
            {
                if let Some(key) = key(item) {
                    groups.entry(key).or_default()[side].push(index);
                }
            }
        }
        for [old, new] in groups.into_values() {
            if how == Pairing::InOrder || old.len() == 1 && new.len() == 1 {
                for (old, new) in old.into_iter().zip(new) {
                    (self.old[old].partner, self.new[new].partner) = (Some(new), Some(old));
                }
            }
        }
    }

    /// Overloads are paired by the most that they have in common.
    fn pair_by_name(&mut self) {
        let name =
            |item: &Item<'v>| (item.language, item.owner.clone(), item.own_name().to_owned());
        self.pair(Pairing::InOrder, |item| Some((item.path, name(item), item.hashes())));
        self.pair(Pairing::InOrder, |item| Some((item.path, name(item), item.hashes().0)));
        self.pair(Pairing::InOrder, |item| Some((item.path, name(item), item.hashes().1)));
        self.pair(Pairing::InOrder, |item| Some((item.path, name(item))));
        self.pair(Pairing::InOrder, |item| {
            Some((name(item), item.symbol.kind as u8, item.hashes()))
        });
        self.pair(Pairing::Unique, |item| Some((name(item), item.symbol.kind as u8)));
    }

    fn pair_by_content(&mut self, admits: impl Fn(SymbolKind) -> bool) {
        let content = |item: &Item<'v>| {
            admits(item.symbol.kind).then_some((
                item.language,
                item.symbol.kind as u8,
                item.fingerprint,
            ))
        };
        self.pair(Pairing::Unique, |item| Some((content(item)?, item.path, item.owner.clone())));
        self.pair(Pairing::Unique, |item| content(item).filter(|_| item.is_distinctive()));
    }

    fn follow_renamed_types(&mut self) {
        let prefix = |item: &Item<'_>| format!("{}{}.", item.owner, item.name);
        let pairs = self.old.iter().filter_map(|old| Some((old, &self.new[old.partner?])));
        let renamed: FxHashMap<_, _> = pairs
            .filter(|(old, new)| {
                old.symbol.kind.is_nominal() && (&old.owner, old.name) != (&new.owner, new.name)
            })
            .map(|(old, new)| ((old.path, prefix(old)), prefix(new)))
            .collect();
        for item in self.old.iter_mut().filter(|item| item.partner.is_none() && !renamed.is_empty())
        {
            let mut ends = item.owner.rmatch_indices('.').map(|(dot, _)| dot + 1);
            if let Some((end, new)) = ends.find_map(|end| {
                Some((end, renamed.get(&(item.path, item.owner[..end].to_owned()))?))
            }) {
                item.owner.replace_range(..end, new);
            }
        }
    }

    fn differences(&self) -> Vec<Difference> {
        let removed =
            self.old.iter().filter(|old| old.partner.is_none()).map(|old| (Some(old), None));
        let kept = self.new.iter().map(|new| (new.partner.map(|old| &self.old[old]), Some(new)));
        let mut all: Vec<_> = kept
            .chain(removed)
            .filter_map(|(old, new)| Some((compare(old, new)?, old, new)))
            .collect();

        let targets = |is_wanted: &dyn Fn(&Difference) -> bool| -> [FxHashSet<Target>; 2] {
            let wanted = all
                .iter()
                .map(|(difference, ..)| difference)
                .filter(|difference| is_wanted(difference));
            [
                wanted.clone().filter_map(|each| each.old).collect(),
                wanted.filter_map(|each| each.new).collect(),
            ]
        };
        let [removed, added] = targets(&|each| each.old.is_none() || each.new.is_none());
        let [_, relocated] = targets(&|each| each.is_moved || each.is_renamed);
        let old_owners: FxHashSet<_> =
            all.iter().filter_map(|(_, old, _)| old.map(Item::parent)).collect();
        let new_owners: FxHashSet<_> =
            all.iter().filter_map(|(.., new)| new.map(Item::parent)).collect();
        for (difference, old, new) in &mut all {
            difference.is_implied = match (old, new) {
                (Some(old), Some(new)) => {
                    difference.has_new_body &=
                        !old_owners.contains(&old.target) && !new_owners.contains(&new.target);
                    let follows =
                        relocated.contains(&new.parent()) && old.own_name() == new.own_name();
                    let is_relocated = (difference.is_moved || difference.is_renamed) && !follows;
                    !(is_relocated || difference.has_new_signature || difference.has_new_body)
                }
                (Some(old), None) => removed.contains(&old.parent()),
                (_, new) => new.is_some_and(|new| added.contains(&new.parent())),
            };
        }
        all.into_iter().map(|(difference, ..)| difference).collect()
    }
}

/// `None` if nothing differs.
fn compare(old: Option<&Item<'_>>, new: Option<&Item<'_>>) -> Option<Difference> {
    let sides = Difference {
        old: old.map(|old| old.target),
        new: new.map(|new| new.target),
        ..Difference::default()
    };
    let Some((old, new)) = old.zip(new) else { return Some(sides) };
    // The lines of an assigned field belong to a method, which answers for them.
    let has_text = !old.symbol.is(Flags::ASSIGNED) || !new.symbol.is(Flags::ASSIGNED);
    let is_other_header = has_text && old.hashes().0 != new.hashes().0;
    let is_value = new.symbol.kind.is_data()
        && old.symbol.kind == new.symbol.kind
        && old.symbol.visibility == new.symbol.visibility
        && (new.symbol.is(Flags::INFERRED)
            || new.symbol.value.known().is_none()
            || new.symbol.kind == SymbolKind::Constant);
    let difference = Difference {
        is_moved: (old.path, &old.owner) != (new.path, &new.owner),
        is_renamed: old.name != new.name,
        has_new_signature: is_other_header && !is_value,
        has_new_body: has_text && old.hashes().1 != new.hashes().1 || is_other_header && is_value,
        ..sides
    };
    (difference.is_moved
        || difference.is_renamed
        || difference.has_new_signature
        || difference.has_new_body)
        .then_some(difference)
}
