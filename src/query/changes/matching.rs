//! Pairs the symbols of two views, and says what became of each.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::error::Result;
use crate::facts::{Facts, Flags, SymbolKind};
use crate::index::View;
use crate::query::support::facts_of;
use crate::query::support::pairing::{Pairing, Partners, Version};
use crate::resolve::{FileId, Files, Target};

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

struct Item {
    target: Target,
    /// Renaming a type updates the owner of its old members.
    version: Version,
    language: &'static str,
    /// Of what it is, whatever it is called: for a type, the names of its members.
    fingerprint: u64,
}

impl Item {
    fn kind(&self) -> SymbolKind {
        self.version.symbol.kind
    }

    /// A constructor may bear its type's name, and is the same one under another.
    fn own_name(&self) -> &str {
        if self.kind() == SymbolKind::Constructor { "" } else { self.version.name() }
    }

    fn full_name(&self) -> (&str, &str, &str) {
        (self.language, self.version.owner(), self.own_name())
    }

    fn place(&self) -> (&str, (&str, &str, &str)) {
        (&self.version.path, self.full_name())
    }

    fn parent(&self) -> Target {
        Target { symbol: self.version.symbol.parent, ..self.target }
    }
}

struct Sides {
    old: Vec<Item>,
    new: Vec<Item>,
    partners: Partners,
}

/// `files` are those that differ, with their id in each view.
pub fn differences(
    old: &View,
    new: &View,
    files: &[(&str, Option<FileId>, Option<FileId>)],
) -> Result<Vec<Difference>> {
    let old = items(old, files.iter().filter_map(|file| file.1))?;
    let new = items(new, files.iter().filter_map(|file| file.2))?;
    let mut sides = Sides { partners: Partners::among([&old[..], &new[..]]), old, new };

    sides.pair_by_name();
    sides.pair_by_content(|kind| kind.is_nominal());
    sides.follow_renamed_types();
    sides.pair_by_name();
    sides.pair_by_content(|_| true);
    Ok(sides.differences())
}

fn items(view: &View, files: impl Iterator<Item = FileId>) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for file in files {
        let (path, facts) = (Rc::from(view.path(file)), facts_of(view, file)?);
        let members = member_hashes(facts);

        for (id, symbol) in facts.symbols() {
            if !symbol.is_listed() || symbol.kind == SymbolKind::Module || facts.is_confined(id) {
                continue;
            }

            let version = Version::of(&path, facts, id);
            let fingerprint = match members[id.index()] {
                hash if hash != 0 && symbol.kind.is_nominal() => hash,
                _ => FxBuildHasher.hash_one(version.hashes()),
            };
            let (target, language) = (Target { file, symbol: id }, view.dialect(file).family());
            items.push(Item { target, version, language, fingerprint });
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

impl Sides {
    /// Overloads are paired by the most that they have in common.
    fn pair_by_name(&mut self) {
        use Pairing::{InOrder, Unique};
        let (sides, partners) = ([&self.old[..], &self.new[..]], &mut self.partners);

        partners.pair(sides, InOrder, |item| Some((item.place(), item.version.hashes())));
        partners.pair(sides, InOrder, |item| Some((item.place(), item.version.hashes().0)));
        partners.pair(sides, InOrder, |item| Some((item.place(), item.version.hashes().1)));
        partners.pair(sides, InOrder, |item| Some(item.place()));

        // What is left has moved to another file.
        partners.pair(sides, InOrder, |item| {
            Some((item.full_name(), item.kind(), item.version.hashes()))
        });
        partners.pair(sides, Unique, |item| Some((item.full_name(), item.kind())));
    }

    fn pair_by_content(&mut self, admits: impl Fn(SymbolKind) -> bool) {
        let sides = [&self.old[..], &self.new[..]];
        let content = |item: &Item| {
            admits(item.kind()).then_some((item.language, item.kind(), item.fingerprint))
        };

        self.partners.pair(sides, Pairing::Unique, |item| {
            Some((content(item)?, &item.version.path, item.version.owner()))
        });
        self.partners.pair(sides, Pairing::Unique, |item| {
            content(item).filter(|_| item.version.is_distinctive())
        });
    }

    fn follow_renamed_types(&mut self) {
        let mut renamed = FxHashMap::default();
        for (old, partner) in self.old.iter().zip(&self.partners.of_old) {
            let Some(new) = partner.filter(|_| old.kind().is_nominal()) else { continue };
            let (was, now) = (&old.version.qualified_name, &self.new[new].version.qualified_name);
            if was != now {
                renamed
                    .insert((Rc::clone(&old.version.path), format!("{was}.")), format!("{now}."));
            }
        }
        if renamed.is_empty() {
            return;
        }

        let alone = self.old.iter_mut().zip(&self.partners.of_old).filter(|(_, it)| it.is_none());
        for (Item { version, .. }, _) in alone {
            let owner = version.owner();
            let innermost = owner.rmatch_indices('.').find_map(|(dot, _)| {
                Some((dot, renamed.get(&(Rc::clone(&version.path), owner[..=dot].to_owned()))?))
            });
            if let Some((dot, now)) = innermost {
                version.qualified_name.replace_range(..=dot, now);
            }
        }
    }

    fn differences(&self) -> Vec<Difference> {
        let Self { old, new, partners } = self;
        let removed = old.iter().zip(&partners.of_old).filter(|(_, partner)| partner.is_none());
        let removed = removed.map(|(item, _)| (Some(item), None));
        let kept = new.iter().zip(&partners.of_new);
        let kept = kept.map(|(item, partner)| (partner.map(|index| &old[index]), Some(item)));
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
fn compare(old: Option<&Item>, new: Option<&Item>) -> Option<Difference> {
    let sides = Difference {
        old: old.map(|old| old.target),
        new: new.map(|new| new.target),
        ..Difference::default()
    };
    let Some((old, new)) = old.zip(new) else { return Some(sides) };
    let (old, new) = (&old.version, &new.version);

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
        is_moved: new.is_moved_from(old),
        is_renamed: new.is_renamed_from(old),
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
