//! Imports that could not be followed.
//!
//! Such an import is outside the repository only on evidence, which each language's rules weigh. Any other
//! is undecided, and so is each use of what it binds, under whatever name.

use rustc_hash::{FxHashMap, FxHashSet};

use super::*;
use crate::facts::{
    Expr, ExprId, Facts, Import, NameId, Posting, Reference, Role, Space, SymbolKind, keys,
};

/// A longer way through members, variables and re-exports is a cycle.
const MAX_STEPS: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FailedImport {
    /// The site's own file, or one that passes the name on to it.
    pub file: FileId,
    pub line: u32,
    /// The module, as the import spells it.
    pub specifier: String,
}

/// The import that an uncertain use rests on, if it is for want of following one that the use is undecided.
pub fn failed_import(files: &dyn Files, site: &Use) -> Option<FailedImport> {
    Resolver::with(files, |r| {
        let file = r.source(site.file)?;
        let failure = r.ask(|| r.failure(file, site.reference.expr))?.0?;
        Some(FailedImport {
            file: failure.file.id?,
            line: failure.line.unwrap_or(site.reference.line),
            specifier: specifier_of(failure.file.facts, failure.target),
        })
    })
}

/// The symbols that undecided sites may mean by way of a failed import. They may have other names than the sites spell.
pub fn possible_targets(files: &dyn Files, sites: &[(FileId, Reference)]) -> Vec<Target> {
    Resolver::with(files, |r| {
        let of_site =
            |&(file, site): &(_, Reference)| r.possible_targets(r.source(file)?, site.expr);
        sites.iter().filter_map(of_site).flatten().collect()
    })
}

/// Where the way from a site to its definition breaks off.
#[derive(Clone, Copy)]
struct Failure<'a> {
    file: &'a Source<'a>,
    /// What the import takes, or else the module that a path starts with.
    target: ExprId,
    /// `None` for a path that needs no import.
    line: Option<u32>,
    /// The name under which the site's own symbol was asked for. `None` if the site is only a member of what failed.
    taken: Option<&'a str>,
}

impl<'a> Failure<'a> {
    fn of(file: &'a Source<'a>, import: &Import, taken: Option<&'a str>) -> Self {
        Self { file, target: import.target, line: Some(import.start_line.get()), taken }
    }
}

impl<'a> Resolver<'a> {
    /// A name inside a module that was not found. It is foreign if the repository has nothing that it could be.
    pub fn unfollowed_member(&self, query: Query<'a>) -> Lookup<'a> {
        self.memo(Key::text(Memo::Unfollowed, query.from.rules.traits().family, query.name), || {
            let is_importable =
                |def: Def<'a>| def.parent().is_none_or(|outer| outer.kind() == SymbolKind::Module);
            if self.defs_named(query.name, query.from).any(is_importable) {
                Lookup::Unknown
            } else if self.paths_named(query.name).is_empty() {
                Lookup::Other(self.foreign(query.name))
            } else {
                Lookup::Other(Value::Unfollowed)
            }
        })
    }

    /// The paths of the folders called `name`, and of the files called so up to their first dot.
    pub fn paths_named(&self, name: &str) -> Vec<&'a str> {
        let index = self
            .files
            .shared_by_paths()
            .unwrap_or(&self.own)
            .of_paths(|| PathsByName::new(self.files));
        let found = index.0.get(name).into_iter().flatten();
        found.map(|&(file, length)| &self.files.path(file)[..length]).collect()
    }

    /// Whether a site may mean a symbol of another name, if it is undecided.
    pub(super) fn may_rename(&self, file: &'a Source<'a>, reference: Reference) -> bool {
        let is_bound = match file.facts.expr(named_in(file.facts, reference.expr)) {
            Expr::Member { of, name, .. } => {
                matches!(reference.role, Role::Import | Role::Implicit)
                    || file.rules.traits().names.nameless_exports.contains(&file.facts.name(name))
                    || matches!(self.ask(|| self.value(file, of)), Some((Value::Module(_), _)))
            }
            _ => true,
        };
        is_bound
            && self
                .possible_targets(file, reference.expr)
                .is_some_and(|targets| !targets.is_empty())
    }

    /// `None` if the expression rests on no failed import.
    pub(super) fn possible_targets(
        &self,
        file: &'a Source<'a>,
        expr: ExprId,
    ) -> Option<Vec<Target>> {
        let (defs, _) = self.ask(|| self.possible_defs(file, expr))?;
        Some(defs?.into_iter().filter_map(Def::target).collect())
    }

    /// The modules that a name may stand for which a failed import binds.
    pub(super) fn possible_modules(&self, file: &'a Source<'a>, expr: ExprId) -> Vec<Value<'a>> {
        let Some(Failure { file: from, target, .. }) = self.failure_at(file, expr) else {
            return Vec::new();
        };
        let is_whole = from
            .facts
            .last_name(target)
            .is_some_and(|name| from.rules.traits().names.nameless_exports.contains(&name));
        match from.facts.expr(if is_whole { root_of(from.facts, target) } else { target }) {
            Expr::Module { specifier: name } | Expr::Member { name, .. } => {
                from.rules.possible_modules(self, from, from.facts.name(name))
            }
            _ => Vec::new(),
        }
    }

    fn possible_defs(&self, file: &'a Source<'a>, expr: ExprId) -> Option<Vec<Def<'a>>> {
        let failure = self.failure(file, expr)?;
        let (from, name) = (failure.file, failure.taken.or(file.facts.last_name(expr))?);

        let mut defs = Vec::new();
        if let Expr::Module { specifier } = from.facts.expr(root_of(from.facts, failure.target)) {
            for module in from.rules.possible_modules(self, from, from.facts.name(specifier)) {
                let found = self.member(module, Query { name, space: Space::Any, from });
                defs.extend(found.hits().iter().map(|hit| hit.def));
            }
        }
        if !from.rules.traits().names.nameless_exports.contains(&name) {
            defs.extend(self.defs_named(name, from));
        }
        Some(defs)
    }

    /// The further names that failed imports may give a symbol which is known as `names`.
    pub(super) fn undecided_aliases(&self, def: Def<'a>, names: &[&'a str]) -> Vec<&'a str> {
        let (mut all, mut next) = (names.to_vec(), 0);
        all.extend(def.file.rules.traits().names.nameless_exports.iter().filter(|export| {
            // Either system of modules takes the other's export as its own.
            !names.contains(export)
                && names
                    .iter()
                    .any(|name| def.file.rules.traits().names.nameless_exports.contains(name))
        }));

        while let Some(&name) = all.get(next) {
            next += 1;
            for file in self.posted(Posting::Key, &keys::renames(name), def.file) {
                for import in file.facts.imports() {
                    let alias = file.facts.name(import.name);
                    let is_new = file.facts.last_name(import.target) == Some(name)
                        && !alias.is_empty()
                        && !all.contains(&alias);
                    if is_new && self.may_take(file, import, def) {
                        all.push(alias);
                    }
                }
            }
        }
        all.split_off(names.len())
    }

    fn may_take(&self, file: &'a Source<'a>, import: &Import, def: Def<'a>) -> bool {
        self.has_failed(file, import.target)
            && self
                .possible_defs(file, import.target)
                .is_some_and(|defs| self.variants(def).any(|variant| defs.contains(&variant)))
    }

    fn has_failed(&self, file: &'a Source<'a>, expr: ExprId) -> bool {
        matches!(
            self.lookup(file, expr),
            Lookup::Missing | Lookup::Unknown | Lookup::Other(Value::Unknown | Value::Unfollowed)
        )
    }

    /// The last failed import on the way, since one that only passes another's name on is not at fault.
    fn failure(&self, file: &'a Source<'a>, expr: ExprId) -> Option<Failure<'a>> {
        let mut failure = self.nearest_failure(file, expr)?;
        for _ in 0..MAX_STEPS {
            let Some(next) = self.behind(failure) else { break };
            failure =
                Failure { taken: failure.taken.map(|taken| next.taken.unwrap_or(taken)), ..next };
        }
        Some(failure)
    }

    fn behind(&self, Failure { file, target, taken, .. }: Failure<'a>) -> Option<Failure<'a>> {
        let next = match self.value(file, target) {
            // Only a wildcard fails although its module was found.
            Value::Module(Module::Frame(place)) => {
                self.failed_binding(place.file, taken?, |_| true)
            }
            _ => self.nearest_failure(file, target),
        };
        next.filter(|next| next.line.is_some() && (next.file != file || next.target != target))
    }

    /// Follows an expression to the import that it starts with.
    fn nearest_failure(&self, file: &'a Source<'a>, site: ExprId) -> Option<Failure<'a>> {
        let named = named_in(file.facts, site);
        let (mut holder, mut expr) = (file, named);
        for step in 0..MAX_STEPS {
            let found = self.failure_at(holder, expr);
            if found.is_some() {
                return found
                    .map(|found| Failure { taken: found.taken.filter(|_| step == 0), ..found });
            }
            (holder, expr) = self.source_of(holder, expr)?;
        }
        None
    }

    fn failure_at(&self, file: &'a Source<'a>, expr: ExprId) -> Option<Failure<'a>> {
        let facts = file.facts;
        let is_named = matches!(
            facts.expr(expr),
            Expr::Name { .. } | Expr::Member { .. } | Expr::Module { .. }
        );
        if !is_named || !self.has_failed(file, expr) {
            return None;
        }

        let bound = match facts.expr(expr) {
            Expr::Name { name, frame, .. } => {
                self.failed_binding(file, facts.name(name), |import| {
                    import.frame.some().is_none()
                        || facts.frame_chain(frame).any(|(outer, _)| outer == import.frame)
                })
            }
            Expr::Member { name, of, .. } => match self.value(file, of) {
                Value::Module(Module::Frame(place)) => {
                    self.failed_binding(place.file, facts.name(name), |_| true)
                }
                _ => None,
            },
            _ => None,
        };
        let taken = facts.last_name(expr);
        let itself = || facts.imports().iter().find(|import| import.target == expr);
        bound.or_else(|| Some(Failure::of(file, itself()?, taken))).or_else(|| {
            let is_path =
                root_of(facts, expr) == expr && self.value(file, expr) == Value::Unfollowed;
            is_path.then_some(Failure { file, target: expr, line: None, taken })
        })
    }

    /// The import by which a file has a name that it cannot follow.
    fn failed_binding(
        &self,
        file: &'a Source<'a>,
        name: &'a str,
        is_in_sight: impl Fn(&Import) -> bool,
    ) -> Option<Failure<'a>> {
        let imports = |name| file.facts.imports_named(name).filter(|import| is_in_sight(import));
        let mut named = file.facts.find_name(name).into_iter().flat_map(imports);
        if let Some(import) = named.find(|import| self.has_failed(file, import.target)) {
            return Some(Failure::of(file, import, file.facts.last_name(import.target)));
        }

        let query = Query { name, space: Space::Any, from: file };
        let may_bring_it = |import: &&Import| match self.value(file, import.target) {
            Value::Unknown | Value::Unfollowed => true,
            Value::Module(Module::Frame(_)) => {
                self.through_wildcard(file, import, query) == Lookup::Unknown
            }
            _ => false,
        };
        imports(NameId::NONE).find(may_bring_it).map(|import| Failure::of(file, import, Some(name)))
    }

    /// The expression from which this one has its value.
    fn source_of(&self, file: &'a Source<'a>, expr: ExprId) -> Option<(&'a Source<'a>, ExprId)> {
        let inner = match file.facts.expr(expr) {
            Expr::Name { .. } | Expr::Member { .. }
                if !self.lookup(file, expr).hits().is_empty() =>
            {
                let def = self.lookup(file, expr).hits()[0].def;
                return def.kind().is_data().then(|| (def.file, def.symbol().value));
            }
            Expr::Member { of, .. }
            | Expr::Nth { of, .. }
            | Expr::Instance(of)
            | Expr::Inferred(of) => of,
            Expr::Call { callee, .. } | Expr::Construct { class: callee, .. } => callee,
            Expr::Apply { generic, .. } => generic,
            Expr::Noted { value, .. } | Expr::Assigned { declared: value, .. } => value,
            Expr::Operation { operands, .. } => *file.facts.list(operands).first()?,
            _ => return None,
        };
        Some((file, inner))
    }
}

/// The name or the member of a reference, without its arguments.
fn named_in(facts: &Facts, mut expr: ExprId) -> ExprId {
    while let Expr::Call { callee: inner, .. }
    | Expr::Construct { class: inner, .. }
    | Expr::Apply { generic: inner, .. } = facts.expr(expr)
        && inner < expr
    {
        expr = inner;
    }
    expr
}

/// What a path starts with.
fn root_of(facts: &Facts, mut expr: ExprId) -> ExprId {
    while let Expr::Member { of, .. } = facts.expr(expr)
        && of < expr
    {
        expr = of;
    }
    expr
}

/// The module that a path starts with. Where that is the global namespace, the whole path.
fn specifier_of(facts: &Facts, mut expr: ExprId) -> String {
    let mut names = Vec::new();
    loop {
        match facts.expr(expr) {
            Expr::Member { name, of, .. } if of < expr => {
                names.insert(0, facts.name(name));
                expr = of;
            }
            Expr::Module { specifier: name } | Expr::Name { name, .. } if name != NameId::NONE => {
                return facts.name(name).to_owned();
            }
            _ => return names.join("."),
        }
    }
}

/// Each path is the start of a file's, and is given by its length.
struct PathsByName(FxHashMap<String, Vec<(FileId, usize)>>);

impl OfPaths for PathsByName {}

impl PathsByName {
    fn new(files: &dyn Files) -> Self {
        let (mut by_name, mut folders) =
            (FxHashMap::<String, Vec<_>>::default(), FxHashSet::default());
        for file in files.listed() {
            let path = files.path(file);
            let stem = paths::file_name(path).split('.').next().unwrap_or("");
            by_name.entry(stem.to_owned()).or_default().push((file, path.len()));

            for folder in
                paths::ancestors(paths::parent(path)).take_while(|&folder| folders.insert(folder))
            {
                by_name
                    .entry(paths::file_name(folder).to_owned())
                    .or_default()
                    .push((file, folder.len()));
            }
        }
        Self(by_name)
    }
}
