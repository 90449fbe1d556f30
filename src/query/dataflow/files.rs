//! The moves of the files that a search visits, joined to what the graph knows of their names.

use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{CallSite, End, Holder, Step};
use crate::answer::page::counted;
use crate::error::Result;
use crate::facts::{
    Argument, Destination, Facts, Flags, Move, Parameter, Posting, Role, Symbol, SymbolId,
    SymbolKind, Term,
};
use crate::index::View;
use crate::lang::text::decode;
use crate::query::support::facts_of;
use crate::query::support::graph::{dispatch_of, is_through_super, uses_of};
use crate::query::support::sites::INTERACTIVE_REACH;
use crate::query::support::visible;
use crate::query::support::warnings::Warnings;
use crate::resolve::{FileId, Files, Link, Meaning, Target};

pub(super) struct Parsed<'v> {
    pub view: &'v View,
    files: FxHashMap<FileId, Rc<File<'v>>>,
}

pub(super) struct File<'v> {
    pub id: FileId,
    pub facts: &'v Facts,
    pub moves: Vec<Move>,
    view: &'v View,
    links: Vec<Link>,
    /// By line, the functions around it, the innermost first.
    functions: FxHashMap<u32, Vec<SymbolId>>,
    /// By line, the symbols whose names stand there.
    definitions: FxHashMap<u32, Vec<SymbolId>>,
}

/// What a term means.
pub(super) enum Meant {
    Holder(Holder),
    /// The functions that a call of it may run. For a type these are its constructors, and it makes an object.
    Callees {
        functions: Vec<Target>,
        makes: Option<Target>,
    },
    Macro,
    Undecided,
    Outside,
}

impl<'v> Parsed<'v> {
    pub fn new(view: &'v View) -> Self {
        Self { view, files: FxHashMap::default() }
    }

    pub fn file(&mut self, id: FileId) -> Result<Rc<File<'v>>> {
        if let Some(file) = self.files.get(&id) {
            return Ok(Rc::clone(file));
        }
        let (view, bytes) =
            (self.view, if self.view.admits(id) { self.view.source(id)? } else { Vec::new() });
        let moves =
            decode(&bytes).map_or(Vec::new(), |decoded| view.dialect(id).moves(&decoded.text));
        let links = visible::links(view, id, |reference| reference.role != Role::Implicit);
        let facts = facts_of(view, id)?;
        let (functions, definitions) = (functions_by_line(facts), definitions_by_line(facts));
        let file = Rc::new(File { id, facts, moves, view, links, functions, definitions });
        self.files.insert(id, Rc::clone(&file));
        Ok(file)
    }

    /// The end of a trail at a function that is only declared, as a method that a framework implements is.
    pub fn stop_at_declaration(&self, function: Target, how: &'static str) -> Result<Option<Step>> {
        let symbol = facts_of(self.view, function.file)?.symbol(function.symbol);
        let is_end = symbol.is(Flags::BODILESS) && dispatch_of(self.view, function)?.is_empty();
        let to = End::Stop(None, "no body for it is known".to_owned());
        Ok(is_end.then(|| Step {
            file: function.file,
            line: symbol.name_line.get(),
            how,
            through: None,
            to,
        }))
    }

    pub fn is_mentioned(&self, dotted: &str) -> bool {
        !self.view.posted(Posting::Mentions, dotted.rsplit('.').next().unwrap_or(dotted)).is_empty()
    }

    /// The parameters of a function, and then its variables.
    pub fn locals(&mut self, function: Target) -> Result<Vec<String>> {
        let file = self.file(function.file)?;
        let mut names: Vec<_> =
            file.parameter_names(function.symbol).into_iter().map(str::to_owned).collect();
        for each in file.moves_in(function.symbol) {
            for term in each.terms.iter().chain(targets(each)).flat_map(flattened) {
                if matches!(file.meant(term)?, Meant::Holder(Holder::Local(owner, _)) if owner == function)
                    && !names.contains(&term.name)
                {
                    names.push(term.name.clone());
                }
            }
        }
        names.retain(|name| !name.is_empty());
        Ok(names)
    }

    /// The files that use a symbol, its own first. Sites that may use it are counted in a warning.
    pub fn users(&mut self, target: Target, warnings: &mut Warnings) -> Result<Vec<Rc<File<'v>>>> {
        let (uses, name) = (
            uses_of(self.view, target, INTERACTIVE_REACH),
            super::qualified_name(self.view, target)?,
        );
        if let Some(first) = uses.uncertain.first() {
            let (count, path) =
                (counted(uses.uncertain.len(), "undecided site"), self.view.path(first.file));
            warnings.add(format!(
                "{count} may mean {name} and were not followed, such as {path}:{}",
                first.reference.line
            ));
        }
        if uses.files_left > 0 {
            warnings.add(format!(
                "{} that may use {name} were not examined",
                counted(uses.files_left, "file")
            ));
        }
        let mut files: Vec<_> = uses
            .direct
            .iter()
            .chain(uses.indirect.iter().map(|(site, _)| site))
            .filter(|site| site.reference.role != Role::Import)
            .map(|site| site.file)
            .chain([target.file])
            .collect();
        files.sort_by_key(|&file| {
            (
                file != target.file,
                crate::query::support::rank::standing(self.view.path(file)),
                file.0,
            )
        });
        files.dedup();
        files.into_iter().map(|file| self.file(file)).collect()
    }
}

fn functions_by_line(facts: &Facts) -> FxHashMap<u32, Vec<SymbolId>> {
    let runs = |symbol: &Symbol| {
        symbol.kind.is_callable()
            || matches!(symbol.kind, SymbolKind::Property | SymbolKind::Route | SymbolKind::Test)
                && !symbol.is(Flags::ASSIGNED)
    };
    let mut functions: Vec<_> =
        facts.symbols().filter(|(_, it)| it.is_listed() && runs(it)).collect();
    functions.sort_by_key(|(id, it)| {
        (it.end_line.get().saturating_sub(it.start_line.get()), Reverse(*id))
    });

    let mut by_line = FxHashMap::<_, Vec<_>>::default();
    for (id, symbol) in functions {
        for line in symbol.start_line.get()..=symbol.end_line.get().min(facts.line_count()) {
            by_line.entry(line).or_default().push(id);
        }
    }
    by_line
}

fn definitions_by_line(facts: &Facts) -> FxHashMap<u32, Vec<SymbolId>> {
    let mut by_line = FxHashMap::<_, Vec<_>>::default();
    for (id, symbol) in facts.symbols() {
        by_line.entry(symbol.name_line.get()).or_default().push(id);
    }
    by_line
}

pub(super) fn targets(each: &Move) -> &[Term] {
    if let Destination::Variables(targets) = &each.to { targets } else { &[] }
}

/// A term and all those inside it.
pub(super) fn flattened(term: &Term) -> Vec<&Term> {
    let (mut all, mut next) = (vec![term], 0);
    while let Some(&term) = all.get(next) {
        next += 1;
        all.extend(
            term.receiver
                .iter()
                .flatten()
                .chain(term.arguments.iter().flatten().flat_map(|argument| &argument.terms)),
        );
    }
    all
}

/// Whether a call of this name, on something from outside, puts its arguments into that thing.
pub(super) fn stores(name: &str) -> bool {
    [
        "append",
        "push",
        "push_back",
        "push_str",
        "add",
        "addall",
        "insert",
        "extend",
        "put",
        "set",
        "update",
        "unshift",
        "enqueue",
    ]
    .iter()
    .any(|known| known.eq_ignore_ascii_case(name))
}

impl File<'_> {
    pub fn site(&self, term: &Term) -> CallSite {
        (self.id, term.line, term.columns.start)
    }

    fn label(&self, parameter: &Parameter) -> &str {
        self.facts.name(parameter.name).trim_start_matches('$')
    }

    /// As the function's body calls them.
    pub fn parameter_names(&self, function: SymbolId) -> Vec<&str> {
        let symbol = self.facts.symbol(function);
        let is_own = |each: &&Move| {
            matches!(each.to, Destination::Parameters)
                && each.line <= symbol.signature_end_line.get()
        };
        match self.moves_in(function).find(is_own).filter(|_| function.some().is_some()) {
            Some(inner) => inner.terms.iter().map(|term| term.name.as_str()).collect(),
            None => self
                .facts
                .parameters(symbol)
                .iter()
                .map(|parameter| self.label(parameter))
                .collect(),
        }
    }

    pub fn moves_in(&self, function: SymbolId) -> impl Iterator<Item = &Move> {
        let lines = function
            .some()
            .map(|id| self.facts.symbol(id))
            .map_or(0..=u32::MAX, |symbol| symbol.start_line.get()..=symbol.end_line.get());
        self.moves.iter().filter(move |each| lines.contains(&each.line))
    }

    fn functions_at(&self, line: u32) -> &[SymbolId] {
        self.functions.get(&line).map_or(&[], Vec::as_slice)
    }

    /// What a move returns from: `Some(None)` for a closure that has no name.
    pub fn returner(&self, each: &Move) -> Option<Option<Holder>> {
        let (lines, is_closure) = match each.to {
            Destination::Returned { lines, is_closure } => (lines, is_closure),
            Destination::Last { lines, is_closure }
                if self.view.rules(self.facts).traits().calls.returns_last_value =>
            {
                (lines, is_closure)
            }
            _ => return None,
        };
        let is_it = |&id: &SymbolId| {
            let symbol = self.facts.symbol(id);
            !is_closure
                || symbol.end_line.get() == lines.1
                    && symbol.name_line.get().abs_diff(lines.0) <= 1
                    && symbol.kind != SymbolKind::Route
        };
        let holder = |symbol| match self.facts.symbol(symbol).kind {
            SymbolKind::Property => Holder::Symbol(Target { file: self.id, symbol }),
            _ => Holder::Result(Target { file: self.id, symbol }),
        };
        Some(self.functions_at(each.line).first().copied().filter(is_it).map(holder))
    }

    pub fn meant(&self, term: &Term) -> Result<Meant> {
        let first = self.links.partition_point(|link| {
            (link.reference.line, link.reference.column) < (term.line, term.columns.start)
        });
        let link = self.links.get(first).filter(|link| {
            link.reference.line == term.line && term.columns.contains(&link.reference.column)
        });
        let targets = match link.map(|link| &link.meaning) {
            Some(Meaning::Linked { targets, .. }) => targets,
            Some(Meaning::NameOnly) => return Ok(Meant::Undecided),
            Some(_) => return Ok(Meant::Outside),
            None => return Ok(self.unlinked(term)),
        };
        let kind = |target: &Target| {
            self.view
                .facts(target.file)
                .map_or(SymbolKind::Module, |facts| facts.symbol(target.symbol).kind)
        };
        if kind(&targets[0]).is_data() || kind(&targets[0]) == SymbolKind::Property {
            return Ok(Meant::Holder(Holder::Symbol(targets[0])));
        }
        if kind(&targets[0]) == SymbolKind::Macro {
            return Ok(Meant::Macro);
        }

        // A call through `super` runs no override, and a type that is only named runs no constructor.
        let is_fixed = link.is_some_and(|link| is_through_super(self.facts, link.reference));
        let dispatches = |target: &&Target| {
            if kind(target).is_nominal() { term.arguments.is_some() } else { !is_fixed }
        };
        let mut functions = targets.clone();
        for &target in targets.iter().filter(dispatches) {
            functions.extend(dispatch_of(self.view, target)?);
        }
        let makes = targets.iter().copied().find(|target| kind(target).is_nominal());
        functions.retain(|function| kind(function).is_callable());
        Ok(if functions.is_empty() && makes.is_none() {
            Meant::Outside
        } else {
            Meant::Callees { functions, makes }
        })
    }

    /// A definition, or else a local: of the innermost function that has it as a parameter, or that assigns it.
    fn unlinked(&self, term: &Term) -> Meant {
        let on_line = self.definitions.get(&term.line).into_iter().flatten();
        let mut namesakes = (on_line.map(|&id| (id, self.facts.symbol(id))))
            .filter(|(_, symbol)| term.columns.contains(&symbol.name_column.get()));
        match namesakes.find(|(_, symbol)| symbol.is_listed() && !symbol.is_named_by_string()) {
            Some((symbol, found)) if found.kind.is_data() || found.kind == SymbolKind::Property => {
                return Meant::Holder(Holder::Symbol(Target { file: self.id, symbol }));
            }
            Some(_) => return Meant::Outside,
            None if term.receiver.is_some()
                || matches!(term.name.as_str(), "self" | "this" | "cls" | "_") =>
            {
                return Meant::Outside;
            }
            None => {}
        }
        let around = self.functions_at(term.line);
        let binds = |&id: &SymbolId| {
            self.parameter_names(id).contains(&term.name.as_str())
                || self
                    .moves_in(id)
                    .flat_map(targets)
                    .any(|target| target.name == term.name && target.receiver.is_none())
        };
        let owner = if around.len() > 1 { around.iter().copied().find(binds) } else { None };
        let symbol = owner.or(around.first().copied()).unwrap_or(SymbolId::NONE);
        Meant::Holder(Holder::Local(Target { file: self.id, symbol }, term.name.clone()))
    }

    /// The parameter of a function of this file that takes the argument at `index` of a call.
    pub fn parameter_for(&self, function: SymbolId, call: &Term, index: usize) -> Option<&str> {
        let (symbol, arguments): (_, &[Argument]) =
            (self.facts.symbol(function), call.arguments.as_ref()?);
        let all = self.facts.parameters(symbol);
        // `Type.method(object, x)` passes the receiver itself.
        let positional = arguments.iter().filter(|argument| argument.keyword.is_none()).count();
        let is_bound = all.first().is_some_and(|first| first.flags.has(Flags::RECEIVER))
            && (positional < all.len() || all.iter().any(|each| each.flags.has(Flags::REST)));
        let passed = &all[usize::from(is_bound)..];
        let rest = |by_name: bool| {
            passed.iter().find(|parameter| {
                parameter.flags.has(Flags::REST) && parameter.flags.has(Flags::KEYWORD) == by_name
            })
        };
        let found = match &arguments[index].keyword {
            Some(keyword) => passed
                .iter()
                .find(|parameter| self.label(parameter) == keyword)
                .or_else(|| rest(true)),
            None => passed
                .iter()
                .take_while(|parameter| !parameter.flags.has(Flags::REST))
                .nth(index)
                .or_else(|| rest(false)),
        };
        let position = all
            .iter()
            .position(|parameter| found.is_some_and(|found| std::ptr::eq(found, parameter)))?;
        self.parameter_names(function).get(position).copied().filter(|name| !name.is_empty())
    }
}
