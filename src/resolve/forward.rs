//! What does this name mean?

use rayon::prelude::*;

use super::*;
use crate::facts::{
    Expr, ExprId, Flags, FrameKind, NameId, Posting, Reference, Role, Space, SymbolKind, keys,
};

/// Each batch of files gets a resolver of its own. Larger batches share more of the memo and hold
/// more memory.
const MAX_BATCH: usize = 96;
const MIN_BATCH: usize = 16;

/// The meanings of those references of a file that `keep` admits.
pub fn links(files: &dyn Files, file: FileId, keep: impl Fn(&Reference) -> bool) -> Vec<Link> {
    Resolver::with(files, |r| r.links(file, keep))
}

/// The same for many files, in parallel. The results are in the order of `which`.
pub fn chosen_links(
    files: &dyn Files,
    which: &[FileId],
    keep: impl Fn(FileId, &crate::facts::Facts, &Reference) -> bool + Sync,
) -> Vec<Vec<Link>> {
    map_files(files, which, |r, id| {
        r.source(id).map_or_else(Vec::new, |file| r.links(id, |it| keep(id, file.facts, it)))
    })
}

/// Hands the links of each file to `each`, in parallel. The results are in the order of `which`.
pub fn map_links<T: Send>(
    files: &dyn Files,
    which: &[FileId],
    each: impl Fn(FileId, Vec<Link>) -> T + Sync,
) -> Vec<T> {
    map_files(files, which, |r, file| each(file, r.links(file, |_| true)))
}

pub(super) fn map_files<T: Send>(
    files: &dyn Files,
    which: &[FileId],
    each: impl for<'r> Fn(&Resolver<'r>, FileId) -> T + Sync,
) -> Vec<T> {
    let run = |batch: &[FileId]| {
        Resolver::with(files, |r| batch.iter().map(|&file| each(r, file)).collect::<Vec<_>>())
    };
    if which.len() <= MIN_BATCH {
        return run(which);
    }
    let size = which.len().div_ceil(rayon::current_num_threads() * 2).clamp(MIN_BATCH, MAX_BATCH);
    which.par_chunks(size).flat_map_iter(run).collect()
}

/// What the name of a reference stands for, before its arguments choose among overloads.
pub(super) struct Named<'a> {
    pub found: Lookup<'a>,
    /// Whether no receiver or qualifier precedes it.
    is_bare: bool,
    pub callee: ExprId,
    pub arguments: Option<Arguments<'a>>,
}

/// What a reference leads to, before the repository is asked about its name.
enum Resolved<'a> {
    Symbols(Vec<Def<'a>>),
    Undecided,
    Missing,
}

impl<'a> Resolver<'a> {
    pub(super) fn links(&self, file: FileId, keep: impl Fn(&Reference) -> bool) -> Vec<Link> {
        let Some(file) = self.source(file) else { return Vec::new() };
        file.facts
            .references()
            .filter(keep)
            .map(|reference| {
                self.with_true_role(Link { reference, meaning: self.meaning(file, reference) })
            })
            .collect()
    }

    /// Only what a site leads to shows whether it emits or listens to an event.
    fn with_true_role(&self, mut link: Link) -> Link {
        let is_event = matches!(&link.meaning, Meaning::Linked { targets, .. }
            if self.def(targets[0]).is_some_and(|def| def.kind() == SymbolKind::Event));
        let Reference { role, origin, .. } = link.reference;
        (link.reference.role, link.reference.origin) = match (role, is_event) {
            (Role::Call, true) => (Role::Emit, origin),
            (Role::Write, true) if origin != NameId::NONE => (Role::Listen, origin),
            (Role::Emit | Role::Listen, false) => (Role::Read, NameId::NONE),
            (Role::Write, false) => (Role::Write, NameId::NONE),
            _ => (role, origin),
        };
        link
    }

    pub(super) fn meaning(&self, file: &'a Source<'a>, reference: Reference) -> Meaning {
        self.overruled(file, reference, self.own_meaning(file, reference))
    }

    fn own_meaning(&self, file: &'a Source<'a>, reference: Reference) -> Meaning {
        let (resolved, confidence) = self
            .ask(|| self.resolve(file, reference))
            .unwrap_or((Resolved::Undecided, Confidence::NameOnly));
        let may_be_ours = || {
            self.enters_dependencies()
                || self.ask(|| self.has_candidate(file, reference)).is_some_and(|(found, _)| found)
        };
        match resolved {
            Resolved::Symbols(defs)
                if defs.len() > 1 && messages::is_request(file.facts, &reference) =>
            {
                Meaning::NameOnly
            }
            // A guess does not show that a site leaves the repository.
            Resolved::Symbols(defs)
                if confidence == Confidence::Guessed
                    && reference.role != Role::Implicit
                    && defs.iter().all(|def| def.target().is_none())
                    && may_be_ours() =>
            {
                Meaning::NameOnly
            }
            Resolved::Symbols(defs)
                if !self.enters_dependencies()
                    && reference.role != Role::Implicit
                    && defs.iter().all(|def| !def.is_ours())
                    && !self.installed_roots(file).is_empty()
                    && may_be_ours()
                    && self.ask(|| self.may_reach_heir(file, reference)).is_some_and(|it| it.0) =>
            {
                Meaning::NameOnly
            }
            Resolved::Symbols(defs) => {
                let mut targets = Vec::new();
                for target in defs.into_iter().filter_map(|def| self.target_of(def)) {
                    if !targets.contains(&target) {
                        targets.push(target);
                    }
                }
                if targets.is_empty() {
                    Meaning::Outside
                } else {
                    Meaning::Linked { targets, confidence }
                }
            }
            _ if reference.role != Role::Implicit && may_be_ours() => Meaning::NameOnly,
            _ if self.may_rename(file, reference) => Meaning::NameOnly,
            _ if reference.role == Role::Implicit => Meaning::Outside,
            // A string may name what is only probed for.
            Resolved::Missing
                if reference.origin != NameId::NONE && reference.role == Role::Read =>
            {
                Meaning::Outside
            }
            Resolved::Missing if file.rules.traits().names.has_unseen_names => Meaning::Outside,
            Resolved::Undecided => Meaning::Outside,
            Resolved::Missing => Meaning::Dangling,
        }
    }

    /// Whether the repository defines something that this reference could mean.
    fn has_candidate(&self, file: &'a Source<'a>, reference: Reference) -> bool {
        let name = file.facts.name(reference.name);
        let (traits, is_call) = (file.rules.traits(), reference.role == Role::Call);
        let topic = if is_call { Memo::CalledCandidate } else { Memo::Candidate };

        let found = self.memo(Key::text(topic, traits.family, name), || {
            // A function's own helpers are found by scope or not at all.
            let is_reachable = |def: &Def<'a>| {
                def.place().kind() != FrameKind::Block
                    || def.file.facts.is_handed_out(def.id)
                    || def.symbol().frame.some().is_none() && !def.symbol().is_named_by_string()
            };
            let fits = |def: &Def<'a>| !(is_call && traits.is_dynamic && holds_plain_data(*def));

            let generating = self.posted(Posting::Key, &keys::generated(name), file);
            let generated = generating.flat_map(|file| file.defs_named(name));
            let mut named = self.defs_named(name, file).filter(is_reachable).chain(generated);
            self.symbols(named.find(fits).map(Hit::from))
        });
        found != Lookup::Missing
    }

    pub(super) fn named(&self, file: &'a Source<'a>, reference: Reference) -> Named<'a> {
        let (callee, arguments) = match file.facts.expr(reference.expr) {
            Expr::Call { callee, arguments } | Expr::Construct { class: callee, arguments } => {
                (callee, Some(Arguments { file, exprs: file.facts.list(arguments) }))
            }
            _ => (reference.expr, None),
        };
        let named = match file.facts.expr(callee) {
            Expr::Apply { generic, .. } => generic,
            _ => callee,
        };
        let site =
            Site { file, named, arguments, within: reference.within.some().map(|id| file.def(id)) };
        let is_bare = matches!(file.facts.expr(named), Expr::Name { .. });
        let (found, is_sent) =
            (self.lookup(file, named), messages::is_sent(file.facts, &reference));
        Named {
            found: if is_sent { found } else { file.rules.refine(self, found, site) },
            is_bare,
            callee,
            arguments,
        }
    }

    fn resolve(&self, file: &'a Source<'a>, reference: Reference) -> Resolved<'a> {
        let Named { found, is_bare, callee, arguments } = self.named(file, reference);
        if found == Lookup::Missing {
            return if is_bare && file.rules.traits().is_dynamic {
                Resolved::Symbols(Vec::new())
            } else {
                Resolved::Missing
            };
        }
        if found.hits().first().is_some_and(|hit| hit.def.symbol().is_named_channel()) {
            self.infer();
        }
        let results = match found {
            Lookup::Several(results) => results,
            _ => std::slice::from_ref(&found),
        };
        let (mut defs, mut is_undecided) = (Vec::new(), false);
        for &result in results {
            match result {
                Lookup::Symbols(hits) if file.rules.traits().calls.has_overloads => {
                    match self.among_overloads(hits, reference.role, file, callee, arguments) {
                        Some(chosen) => defs.extend(chosen),
                        None => is_undecided = true,
                    }
                }
                Lookup::Symbols(hits) => defs.extend(self.among_namesakes(hits, reference.role)),
                Lookup::Other(_) => {}
                _ => is_undecided = true,
            }
        }
        if is_undecided && defs.iter().all(|def| def.target().is_none()) {
            Resolved::Undecided
        } else {
            Resolved::Symbols(defs)
        }
    }

    /// One declaration for each symbol: all uses lead to the same one of its variants.
    fn among_namesakes(&self, hits: &'a [Hit<'a>], role: Role) -> Vec<Def<'a>> {
        let representatives = || {
            let mut defs: Vec<_> = hits.iter().map(|hit| self.representative(hit.def)).collect();
            defs.dedup();
            defs
        };
        let mut defs = match hits {
            [_] => representatives(),
            _ => self.memo_defs(Key::list(Memo::Representatives, hits), representatives).collect(),
        };

        // Where a type and a value share a name, only an import means both.
        if role != Role::Import && defs.iter().any(|def| def.kind() != defs[0].kind()) {
            let first = defs[0];
            defs.retain(|def| {
                def.file.rules.accepts(Space::Type, *def)
                    == first.file.rules.accepts(Space::Type, first)
            });
        }
        defs
    }

    /// The variant that edges lead to: the first that has a body and is more than an assignment.
    pub(super) fn representative(&self, def: Def<'a>) -> Def<'a> {
        let variants = self.variant_list(def);
        if let [only] = variants {
            return only.def;
        }

        let rank = |hit: &&Hit<'a>| {
            [Flags::GENERATED, Flags::ASSIGNED, Flags::BODILESS].map(|flag| hit.def.is(flag))
        };
        let best = self.memo(Key::list(Memo::Representative, variants), || {
            self.symbols(variants.iter().min_by_key(rank).copied())
        });
        best.hits().first().map_or(def, |hit| hit.def)
    }
}

/// Whether it is a variable of a type that is written as a literal or a keyword, which nothing can call.
fn holds_plain_data(def: Def<'_>) -> bool {
    let facts = def.file.facts;
    let class = match facts.expr(def.symbol().value) {
        _ if !def.kind().is_data() => return false,
        Expr::Text(_) => return true,
        Expr::Instance(class) => facts.expr(class),
        _ => return false,
    };
    let generic = if let Expr::Apply { generic, .. } = class { facts.expr(generic) } else { class };
    matches!(generic, Expr::Builtin(_))
}
