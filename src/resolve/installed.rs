//! Installed dependencies: further files, which an import opens and no backward search enters.
//!
//! Their paths are absolute, so the arithmetic that finds our modules finds theirs too. An edge leads
//! into them only for a question that is about them. For any other, such a site is outside.

use std::sync::Arc;

use super::*;
use crate::facts::{Expr, Posting, Reference, Space};

/// A folder of installed code.
#[derive(Clone, Default)]
pub struct Root {
    /// What its language makes of it.
    pub kind: &'static str,
    /// Absolute, with no symlink in it.
    pub folder: String,
    /// Both are empty where the folder holds many packages.
    pub name: String,
    pub version: String,
    /// What else its language wants to remember.
    pub notes: Vec<(String, String)>,
}

/// Nothing is found outside the roots.
pub trait Installed: Sync {
    /// Those that a file of the repository or of a dependency imports from, in the order of the search.
    fn roots(&self, family: &str, path: &str) -> &[Root];

    fn open(&self, path: &str) -> Option<FileId>;

    /// Whether the file holds this text, which is known without parsing it.
    fn holds(&self, path: &str, text: &str) -> bool;

    /// The real path of a directory.
    fn directory(&self, path: &str) -> Option<String>;

    /// What a directory holds, sorted.
    fn names(&self, directory: &str) -> Arc<[String]>;

    fn real_path(&self, file: FileId) -> &str;

    /// The absolute form of a path of the repository, if it lies in a submodule.
    fn in_submodule(&self, path: &str) -> Option<String>;

    /// Whether the versions are those that the files being asked about were written for.
    fn is_for_worktree(&self) -> bool;
}

/// The references of a file that lead into a dependency, of those that `keep` admits.
pub fn installed_links(
    files: &dyn Files,
    which: &[FileId],
    keep: impl Fn(&Reference) -> bool + Sync,
) -> Vec<Vec<Link>> {
    forward::map_files(files, which, |r, file| {
        r.enter_dependencies();
        let mut links = r.links(file, &keep);
        links.retain_mut(|link| match &mut link.meaning {
            Meaning::Linked { targets, .. } => {
                targets.retain(|target| target.file.is_installed());
                !targets.is_empty()
            }
            _ => false,
        });
        links
    })
}

/// What the bases in dependencies make of a member of ours.
#[derive(Clone, Copy, PartialEq)]
pub enum Inherited {
    Overrides(Target),
    /// All bases are in sight, and none declares it.
    Nothing {
        /// Whether one of them may use it all the same, by its name or by a computed one.
        may_be_sought: bool,
    },
    Unknown,
}

pub fn inherited(files: &dyn Files, target: Target) -> Inherited {
    Resolver::with(files, |r| {
        let found = r.def(target).and_then(|member| r.ask(|| r.inherited(member))?.0);
        found.unwrap_or(Inherited::Unknown)
    })
}

impl<'a> Resolver<'a> {
    pub fn installed_roots(&self, from: &Source<'a>) -> &'a [Root] {
        let family = from.rules.traits().family;
        self.files.installed().map_or(&[], |installed| installed.roots(family, from.path))
    }

    /// The paths of what an installed directory holds.
    pub fn installed_in(&self, directory: &str) -> Vec<String> {
        let names = self.files.installed().map(|installed| installed.names(directory));
        names.iter().flat_map(|names| names.iter()).map(|it| paths::join(directory, it)).collect()
    }

    /// The installed file at a path, if it holds one of these texts. No other is parsed.
    pub fn source_holding(&self, path: &str, texts: &[&str]) -> Option<&'a Source<'a>> {
        let installed = self.files.installed()?;
        texts.iter().any(|text| installed.holds(path, text)).then(|| self.source_at(path))?
    }

    /// The files that are compiled together with an installed one and are posted under `name`.
    pub(super) fn posted_beside(
        &self,
        posting: Posting,
        name: &str,
        from: &Source<'a>,
    ) -> Vec<&'a Source<'a>> {
        let Some(unit) = from.rules.unit_of(self, from).filter(|_| from.is_installed()) else {
            return Vec::new();
        };
        let paths = self.memo_values(Key::text(Memo::Unit, unit, ""), || {
            let files = from.rules.files_of_unit(self, unit);
            files.iter().map(|path| Value::Text(self.text(path))).collect()
        });

        // A key is a word of the source behind the name of its kind.
        let word = name.rsplit(':').next().unwrap_or(name);
        let files = paths.iter().filter_map(|path| match path {
            Value::Text(path) => self.source_holding(path, &[word]),
            _ => None,
        });
        files.filter(|file| file.facts.is_posted(posting, name)).collect()
    }

    /// For the key of a result that depends on which files [`Self::posted`] sees from there.
    pub fn sight_of(&self, from: &Source<'a>) -> &'a str {
        let unit = from.is_installed().then(|| from.rules.unit_of(self, from)).flatten();
        unit.unwrap_or(from.rules.traits().family)
    }

    /// A module of which we have stubs. They speak first, since rules know their names.
    pub fn behind_stubs(&self, stubs: Value<'a>, installed: Option<Value<'a>>) -> Value<'a> {
        match installed {
            Some(module) if self.enters_dependencies() => module,
            Some(module) => Value::Both(self.slice(&[stubs, module])),
            None => stubs,
        }
    }

    /// A member of what [`Self::behind_stubs`] gave.
    pub(super) fn member_behind_stubs(
        &self,
        [stubs, installed]: [Value<'a>; 2],
        query: Query<'a>,
    ) -> Lookup<'a> {
        let stub = self.member(stubs, query);
        if !stub.hits().is_empty() {
            return stub;
        }

        let real = self.member(installed, query);
        match (stub, self.aside(|| self.value_of(real))) {
            (Lookup::Other(inner @ Value::Module(_)), module @ Value::Module(_)) => {
                Lookup::Other(self.behind_stubs(inner, Some(module)))
            }
            (Lookup::Other(Value::Module(_)), _) => stub,
            _ => real,
        }
    }

    /// Whether a site that leads into a dependency may run a member of ours all the same, because its
    /// receiver may be of a subclass.
    pub(super) fn may_reach_heir(&self, file: &'a Source<'a>, reference: Reference) -> bool {
        let named = match file.facts.expr(reference.expr) {
            Expr::Call { callee, .. } => file.facts.expr(callee),
            other => other,
        };
        let Expr::Member { of, name, .. } = named else { return false };

        let is_above_ours = |receiver: &Value<'a>| {
            let (Value::Object(class, _) | Value::Parameter(class)) = *receiver else {
                return false;
            };
            if class.kind() != crate::facts::SymbolKind::Class {
                return false;
            }
            let is_class = |base: &Value<'a>| matches!(*base, Value::Object(it, _) if it == class);
            let namesakes = self.defs_named(file.facts.name(name), file);
            namesakes
                .filter_map(|member| self.owner_of(member))
                .any(|owner| self.ancestors_of(Value::Object(owner, &[]))[1..].iter().any(is_class))
        };
        self.value(file, of).choices().iter().any(is_above_ours)
    }

    fn inherited(&self, member: Def<'a>) -> Option<Inherited> {
        let owner = member.parent().filter(|owner| owner.kind().is_nominal())?;
        let query = Query { name: member.name(), space: Space::Any, from: member.file };
        let receiver = Value::Object(self.canonical(owner), &[]);
        let side =
            if member.is(crate::facts::Flags::STATIC) { self.type_of(receiver) } else { receiver };

        let (mut is_whole, mut may_be_sought, mut has_any) = (true, false, false);
        for ancestor in self.ancestors_of(receiver) {
            let Value::Object(base, _) = ancestor else {
                is_whole = false;
                continue;
            };
            if !base.file.is_installed() {
                is_whole &= base.is_ours() || member.file.rules.is_inert_base(base);
                continue;
            }
            if let Some(hit) = self.own_member(ancestor, side, query).hits().first() {
                return Some(Inherited::Overrides(hit.def.place_in_view()?));
            }
            has_any = true;
            // A base that hands itself on lets any other file of its package call the member.
            may_be_sought = may_be_sought
                || base.file.rules.may_seek(base.file, query.name)
                || Handed::of(base.file.facts).has_this(base.id);
        }

        let is_trusted = self.files.installed()?.is_for_worktree();
        (has_any && is_whole && is_trusted).then_some(Inherited::Nothing { may_be_sought })
    }
}
