//! Who uses this?
//!
//! Postings give the files that spell the symbol's name or an alias of it, and each such site is
//! resolved forward. So a backward search finds exactly what the forward one links.

use std::cmp::Reverse;

use super::*;
use crate::facts::{FrameKind, NameId, Posting, Reference, Role, SymbolKind, keys};

/// What to look for, as plain data that every thread can share.
#[derive(Default)]
struct Search {
    family: &'static str,
    own_name: String,
    names: Vec<String>,
    /// Those of `names` by which another language knows it, such as that of its getter.
    twin_names: Vec<String>,
    /// Further names, which imports that could not be followed may give it.
    undecided_aliases: Vec<String>,
    variants: Vec<Target>,
    /// Members that the symbol overrides: any use of one may reach it.
    overridden: Vec<Target>,
    /// Types whose construction runs the symbol.
    constructed: Vec<Target>,
    /// Its overloads. A construction that selects none of them may run this one.
    other_constructors: Vec<Target>,
    /// Whether a request or a message may lead to it, from any language.
    is_receiver: bool,
    is_installed: bool,
    candidates: Vec<FileId>,
}

/// Every name under which a site may use the symbol.
pub fn spellings(files: &dyn Files, target: Target) -> Vec<String> {
    Search::plan(files, target).names
}

pub fn uses(files: &dyn Files, target: Target, reach: Reach) -> Uses {
    Searches::default().uses(files, target, reach)
}

/// For many searches in one view. Those for namesakes, and all for routes, resolve the same sites.
#[derive(Default)]
pub struct Searches(Remembered<Wanted, [Link]>);

/// Some sites of a file.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Wanted {
    file: FileId,
    names: Vec<NameId>,
    with_messages: bool,
    enters_dependencies: bool,
}

impl Searches {
    pub fn uses(&self, files: &dyn Files, target: Target, reach: Reach) -> Uses {
        let mut search = Search::plan(files, target);
        let mut uses = Uses::default();
        if let Reach::Nearest(limit) = reach {
            search.candidates.sort_by_cached_key(|&file| {
                Reverse(paths::nearness(files.path(file), files.path(target.file)))
            });
            uses.files_left = search.candidates.len().saturating_sub(limit);
            search.candidates.truncate(limit);
            search.candidates.sort_by_key(|&file| files.path(file));
        }

        let found =
            forward::map_files(files, &search.candidates, |r, file| search.sites_in(r, file, self));
        for (file, may_mean_it, link) in found.into_iter().flatten() {
            search.sort(&mut uses, file, may_mean_it, link);
        }
        uses
    }
}

impl Search {
    fn plan(files: &dyn Files, target: Target) -> Self {
        Resolver::with(files, |r| {
            if target.file.is_installed() {
                r.enter_dependencies();
            }
            r.def(target).and_then(|def| r.ask(|| r.plan_search(def))).map(|(search, _)| search)
        })
        .unwrap_or_default()
    }

    /// The sites of a file that spell one of the names, each with whether its name alone may mean the symbol.
    fn sites_in(
        &self,
        r: &Resolver<'_>,
        id: FileId,
        searches: &Searches,
    ) -> Vec<(FileId, bool, Link)> {
        if self.is_installed {
            r.enter_dependencies();
        }

        let Some(file) = r.source(id) else { return Vec::new() };
        let is_of_family = file.rules.traits().family == self.family;
        let names = self.names.iter().chain(&self.undecided_aliases).filter(|_| is_of_family);
        let wanted = Wanted {
            file: id,
            names: names.filter_map(|name| file.facts.find_name(name)).collect(),
            with_messages: self.is_receiver,
            enters_dependencies: self.is_installed,
        };

        let is_sent = |reference: &Reference| messages::is_sent(file.facts, reference);
        let is_wanted = |reference: &Reference| {
            wanted.names.contains(&reference.name) || wanted.with_messages && is_sent(reference)
        };
        let links = searches.0.get(wanted.clone(), || r.links(id, is_wanted).into());

        let mut sites = Vec::new();
        for link in links.iter().cloned() {
            if is_sent(&link.reference) {
                let routes = (link.meaning == Meaning::NameOnly)
                    .then(|| r.possible_routes(file, link.reference));
                let may_mean_it =
                    routes.into_iter().flatten().any(|it| self.variants.contains(&it));
                sites.push((id, may_mean_it, link));
                continue;
            }

            let name = file.facts.name(link.reference.name);
            let is_undecided_twin = matches!(link.meaning, Meaning::NameOnly | Meaning::Outside)
                && self.twin_names.iter().any(|twin| twin == name)
                && r.health(file, link.reference) == Health::Undecided;
            if is_undecided_twin {
                sites.push((id, true, Link { meaning: Meaning::NameOnly, ..link }));
                continue;
            }

            let has_own_name = name == self.own_name;
            let is_told_by_import = link.meaning == Meaning::NameOnly
                && (!has_own_name || file.rules.traits().names.nameless_exports.contains(&name));
            let possible =
                is_told_by_import.then(|| r.possible_targets(file, link.reference.expr)).flatten();
            let may_mean_it = possible.map_or(has_own_name, |targets| {
                targets.iter().any(|target| self.variants.contains(target))
            });
            sites.push((id, may_mean_it, link));
        }
        sites
    }

    fn sort(
        &self,
        uses: &mut Uses,
        file: FileId,
        may_mean_it: bool,
        Link { reference, meaning }: Link,
    ) {
        let site = |confidence| Use { file, reference, confidence };
        match meaning {
            Meaning::Linked { targets, confidence } => {
                let among = |wanted: &[Target]| {
                    targets.iter().copied().find(|target| wanted.contains(target))
                };
                let constructed = || {
                    let runs_another = among(&self.other_constructors).is_some();
                    among(&self.constructed).filter(|_| {
                        // A framework that is given a class makes its objects.
                        let has_origin = reference.origin != NameId::NONE;
                        !runs_another
                            && (has_origin
                                || matches!(
                                    reference.role,
                                    Role::Call | Role::Decorate | Role::Implicit
                                ))
                    })
                };
                let implied = among(&self.variants).filter(|_| reference.role == Role::Implicit);
                if implied.is_none() && among(&self.variants).is_some() {
                    uses.direct.push(site(confidence));
                } else if let Some(through) =
                    implied.or_else(|| among(&self.overridden)).or_else(constructed)
                {
                    uses.indirect.push((site(confidence), through));
                } else if may_mean_it && confidence == Confidence::Guessed {
                    uses.uncertain.push(site(Confidence::NameOnly));
                } else if may_mean_it {
                    uses.others.push((site(confidence), targets[0]));
                }
            }
            _ if !may_mean_it => {}
            Meaning::NameOnly => uses.uncertain.push(site(Confidence::NameOnly)),
            Meaning::Dangling | Meaning::Outside => uses.outside.push(site(Confidence::Exact)),
        }
    }
}

impl<'a> Resolver<'a> {
    fn plan_search(&self, def: Def<'a>) -> Search {
        let targets = |defs: &[Def<'a>]| {
            defs.iter()
                .flat_map(|&def| self.variants(def))
                .filter_map(|def| self.target_of(def))
                .collect()
        };
        let is_constructor = def.kind() == SymbolKind::Constructor;
        let constructed = if is_constructor { self.constructed_by(def) } else { Vec::new() };
        let overridden: Vec<_> = if is_constructor || def.kind().is_type() {
            Vec::new()
        } else {
            self.overridden(def).into_iter().map(|(def, _)| def).collect()
        };

        // A constructor that bears its type's name is also reached through that type's aliases.
        let owner = def.parent().filter(|_| is_constructor);
        let own_constructors =
            owner.map(|owner| self.own_constructors(Value::Object(self.canonical(owner), &[])));
        let other_constructors: Vec<_> = own_constructors
            .iter()
            .flatten()
            .map(|hit| hit.def)
            .filter(|&other| other != def)
            .collect();
        let mut names: Vec<_> = [def]
            .iter()
            .chain(&constructed)
            .chain(&owner)
            .flat_map(|&def| self.spellings(def))
            .collect();
        if is_constructor || def.kind().is_type() {
            names.extend(def.file.rules.traits().names.stand_ins);
        }
        names.sort_unstable();
        names.dedup();

        let is_local = def.place().kind() == FrameKind::Block
            && def.symbol().frame.some().is_some()
            && !def.file.facts.is_handed_out(def.id)
            && names.len() == 1;
        let undecided_aliases =
            if is_local { Vec::new() } else { self.undecided_aliases(def, &names) };
        let mentioning = names
            .iter()
            .chain(&undecided_aliases)
            .flat_map(|name| self.posted_ids(Posting::Mentions, name))
            .copied();
        let mut candidates: Vec<_> =
            mentioning.filter(|&file| !is_local || Some(file) == def.file.id).collect();
        let is_receiver = messages::is_receiver(def);
        if is_receiver {
            candidates.extend(self.posted_ids(Posting::Key, keys::SENDS));
        }
        candidates.sort_by_key(|&file| self.files.path(file));
        candidates.dedup();
        Search {
            family: def.file.rules.traits().family,
            own_name: def.name().to_owned(),
            names: names.into_iter().map(str::to_owned).collect(),
            twin_names: self.hidden_variants(def).map(|twin| twin.name().to_owned()).collect(),
            undecided_aliases: undecided_aliases.into_iter().map(str::to_owned).collect(),
            variants: targets(&[def]),
            overridden: targets(&overridden),
            constructed: targets(&constructed),
            other_constructors: targets(&other_constructors),
            is_receiver,
            is_installed: def.file.is_installed(),
            candidates,
        }
    }

    /// The types whose construction may run this constructor.
    fn constructed_by(&self, constructor: Def<'a>) -> Vec<Def<'a>> {
        let Some(owner) = constructor.parent() else { return Vec::new() };
        if owner.name() == constructor.name() {
            return vec![owner];
        }
        let inherits_it = |subtype: &Def<'a>| {
            subtype
                .file
                .rules
                .constructors(self, Value::Object(*subtype, &[]))
                .iter()
                .any(|hit| hit.def == constructor)
        };
        self.subtypes(owner)
            .into_iter()
            .map(|(subtype, _)| subtype)
            .filter(inherits_it)
            .chain([owner])
            .collect()
    }
}
