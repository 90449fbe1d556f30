//! The resolver's state: the files it has loaded, its arena and its memo.
//!
//! Invariant: an answer never depends on what was asked before. A result that met a cycle is kept
//! only until the current question ends. A question whose evaluation nests deeper than
//! [`MAX_DEPTH`] is given up whole, and each remembered result knows how deep it went, so that the
//! memo cannot let a question through that would have failed without it. What is certain to be too
//! deep is remembered too, or each link of a long chain would walk the chain again.

use std::cell::{Cell, RefCell};

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::*;
use crate::facts::{ExprId, Facts, OperatorId, Posting, Space, SymbolKind};

const MAX_DEPTH: u32 = 600;

/// A descent that meets no end is stopped here. Its lower part may yet turn back to its upper part, and
/// so be shallow when it is asked first. That leaves the topmost third as certain to be too deep.
const MAX_DESCENT: u32 = 3 * MAX_DEPTH;

const STACK_RED_ZONE: usize = 256 << 10;
const STACK_GROWTH: usize = 4 << 20;

pub struct Resolver<'a> {
    pub files: &'a dyn Files,
    /// What a language keeps for as long as this resolver lives, and which fits no memo.
    pub own: Derived,
    arena: &'a Bump,
    sources: RefCell<FxHashMap<FileId, Option<&'a Source<'a>>>>,
    preludes: RefCell<Vec<&'a Source<'a>>>,
    posted: RefCell<FxHashMap<(Posting, &'a str), &'a [FileId]>>,
    memo: RefCell<FxHashMap<Key<'a>, Entry<'a>>>,
    /// The keys whose entries met a cycle or are unfinished.
    provisional: RefCell<Vec<Key<'a>>>,
    trace: Cell<Trace>,
    depth: Cell<u32>,
    /// Once the question is given up, the height above which an unfinished result is too deep for any question.
    gave_up: Cell<Option<u32>>,
    /// Counted anew inside each remembered result, which must not depend on who asked for it.
    pub(super) nested_fits: Cell<u32>,
    enters_dependencies: Cell<bool>,
}

/// Names a computation whose result depends on nothing else.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key<'a> {
    Value(&'a Source<'a>, ExprId),
    Lookup(&'a Source<'a>, ExprId, Space),
    /// What an operator means with these operands.
    Operation(&'a Source<'a>, OperatorId, &'a [ExprId]),
    /// Something about a symbol.
    Symbol(Topic, Def<'a>),
    /// Something about a text, such as a specifier, in the light of another, such as a directory.
    Text(Topic, &'a str, &'a str),
    Projection(&'a Value<'a>, Def<'a>),
    /// A name behind the wildcard import of this expression.
    Wildcard(&'a Source<'a>, ExprId, &'a Query<'a>),
    /// A member of a value.
    Member(&'a Value<'a>, &'a Query<'a>),
    /// The overloads that a value has or inherits.
    Overloads(&'a Value<'a>, &'a Query<'a>),
    /// Something about a list of the arena, by its address and its length.
    List(Topic, usize, usize),
    /// A name in a module.
    Inside(Topic, Module<'a>, &'a Query<'a>),
}

impl<'a> Key<'a> {
    pub fn symbol(topic: impl Into<Topic>, def: Def<'a>) -> Self {
        Self::Symbol(topic.into(), def)
    }

    pub fn text(topic: impl Into<Topic>, context: &'a str, text: &'a str) -> Self {
        Self::Text(topic.into(), context, text)
    }

    pub fn list(topic: impl Into<Topic>, hits: &'a [Hit<'a>]) -> Self {
        Self::List(topic.into(), hits.as_ptr().addr(), hits.len())
    }
}

#[derive(Clone, Copy)]
enum Entry<'a> {
    InProgress,
    Done(Lookup<'a>, Trace),
}

/// What a computation met on its way.
#[derive(Clone, Copy, Default)]
struct Trace {
    ground: Ground,
    met_cycle: bool,
    height: u32,
}

/// The weakest thing that a result rests on.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Ground {
    #[default]
    Declarations,
    Inference,
    /// An inference that leaves out what is unknown.
    Part,
    Guess,
}

impl Ground {
    fn confidence(self) -> Confidence {
        match self {
            Self::Declarations => Confidence::Exact,
            Self::Inference | Self::Part => Confidence::Scoped,
            Self::Guess => Confidence::Guessed,
        }
    }
}

impl<'a> Resolver<'a> {
    /// Runs `work` with a new resolver, and frees all that it computed.
    pub(super) fn with<T>(files: &dyn Files, work: impl for<'r> FnOnce(&Resolver<'r>) -> T) -> T {
        let arena = Bump::new();
        work(&Resolver {
            files,
            own: Derived::default(),
            arena: &arena,
            sources: RefCell::default(),
            preludes: RefCell::default(),
            posted: RefCell::default(),
            memo: RefCell::default(),
            provisional: RefCell::default(),
            trace: Cell::default(),
            depth: Cell::new(0),
            gave_up: Cell::new(None),
            nested_fits: Cell::new(0),
            enters_dependencies: Cell::new(false),
        })
    }

    /// Lets edges lead into dependencies, also where we have stubs of them. It must precede the first question.
    pub(super) fn enter_dependencies(&self) {
        self.enters_dependencies.set(true);
    }

    pub fn enters_dependencies(&self) -> bool {
        self.enters_dependencies.get()
    }

    /// `None` for what no edge of this resolver can lead to.
    pub(super) fn target_of(&self, def: Def<'a>) -> Option<Target> {
        if self.enters_dependencies() { def.place_in_view() } else { def.target() }
    }

    /// Answers one question, and says how far the answer can be trusted. `None` if it nests too deeply.
    pub(super) fn ask<T>(&self, question: impl FnOnce() -> T) -> Option<(T, Confidence)> {
        self.trace.take();
        let answer = question();
        let mut memo = self.memo.borrow_mut();
        for key in self.provisional.borrow_mut().drain(..) {
            memo.remove(&key);
        }
        let confidence = self.trace.get().ground.confidence();
        self.gave_up.take().is_none().then_some((answer, confidence))
    }

    /// Notes that the result being computed rests on an inference rather than on declarations.
    pub fn infer(&self) {
        self.rest_on(Ground::Inference);
    }

    /// Notes that the result being computed is one possibility beside others that are unknown.
    pub(super) fn leave_out(&self) {
        self.rest_on(Ground::Part);
    }

    /// Whether the current question has met a guess, or has left out a possibility.
    pub(super) fn may_be_otherwise(&self) -> bool {
        self.trace.get().ground >= Ground::Part
    }

    /// Notes that the result being computed rests on nothing but the way things are named.
    pub fn guess(&self) {
        self.rest_on(Ground::Guess);
    }

    /// Whether all that the current question has met so far is declared.
    pub(super) fn rests_on_declarations(&self) -> bool {
        self.trace.get().ground == Ground::Declarations
    }

    fn rest_on(&self, ground: Ground) {
        self.trace.update(|trace| Trace { ground: trace.ground.max(ground), ..trace });
    }

    /// Runs a computation whose inferences do not make the current result any less certain.
    pub fn aside<T>(&self, compute: impl FnOnce() -> T) -> T {
        let ground = self.trace.get().ground;
        let result = compute();
        self.trace.set(Trace { ground, ..self.trace.get() });
        result
    }

    /// Computes once. A computation that needs its own result finds `Missing`.
    pub fn memo(&self, key: Key<'a>, compute: impl FnOnce() -> Lookup<'a>) -> Lookup<'a> {
        if self.gave_up.get().is_some() {
            return Lookup::Unknown;
        }
        let known = self.memo.borrow().get(&key).copied();
        let (result, inner) = match known {
            Some(Entry::Done(result, trace)) => (result, trace),
            Some(Entry::InProgress) => {
                (Lookup::Missing, Trace { met_cycle: true, ..Trace::default() })
            }
            None if self.depth.get() >= MAX_DESCENT => {
                self.gave_up.set(Some(MAX_DESCENT - MAX_DEPTH));
                return Lookup::Unknown;
            }
            None => self.compute(key, compute),
        };
        let outer = self.trace.get();
        self.trace.set(Trace {
            ground: outer.ground.max(inner.ground),
            met_cycle: outer.met_cycle || inner.met_cycle,
            height: outer.height.max(inner.height),
        });
        if inner.height > MAX_DEPTH {
            self.gave_up.update(|certain| certain.or(Some(MAX_DEPTH)));
        }
        result
    }

    fn compute(&self, key: Key<'a>, compute: impl FnOnce() -> Lookup<'a>) -> (Lookup<'a>, Trace) {
        self.memo.borrow_mut().insert(key, Entry::InProgress);
        let outer = self.trace.take();
        self.depth.update(|depth| depth + 1);
        let fits = self.nested_fits.take();
        let result = stacker::maybe_grow(STACK_RED_ZONE, STACK_GROWTH, compute);
        self.nested_fits.set(fits);
        self.depth.update(|depth| depth - 1);
        let mut inner = self.trace.replace(outer);
        inner.height += 1;
        steps::report(&key, &result, inner.ground.confidence());
        self.memo.borrow_mut().insert(key, Entry::Done(result, inner));
        if inner.met_cycle || self.gave_up.get().is_some_and(|certain| inner.height <= certain) {
            self.provisional.borrow_mut().push(key);
        }
        (result, inner)
    }

    /// [`Self::memo`] for a value. A computation that needs its own result finds `Unknown`.
    pub fn memo_value(&self, key: Key<'a>, compute: impl FnOnce() -> Value<'a>) -> Value<'a> {
        match self.memo(key, || Lookup::Other(compute())) {
            Lookup::Other(value) => value,
            _ => Value::Unknown,
        }
    }

    /// [`Self::memo`] for a list. A computation that needs its own result finds an empty one.
    pub fn memo_values(
        &self,
        key: Key<'a>,
        compute: impl FnOnce() -> Vec<Value<'a>>,
    ) -> &'a [Value<'a>] {
        match self.memo_value(key, || Value::Tuple(self.slice(&compute()))) {
            Value::Tuple(values) => values,
            _ => &[],
        }
    }

    /// [`Self::memo`] for a list of symbols.
    pub fn memo_defs(
        &self,
        key: Key<'a>,
        compute: impl FnOnce() -> Vec<Def<'a>>,
    ) -> impl Iterator<Item = Def<'a>> + Clone {
        self.memo(key, || self.symbols(compute().into_iter().map(Hit::from)))
            .hits()
            .iter()
            .map(|hit| hit.def)
    }

    /// [`Self::memo`] for a name inside a module.
    pub fn memo_inside(
        &self,
        topic: impl Into<Topic>,
        module: Module<'a>,
        query: Query<'a>,
        compute: impl FnOnce() -> Lookup<'a>,
    ) -> Lookup<'a> {
        self.memo(Key::Inside(topic.into(), module, self.alloc(query)), compute)
    }

    pub fn alloc<T: Copy>(&self, value: T) -> &'a T {
        self.arena.alloc(value)
    }

    pub fn slice<T: Copy>(&self, values: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(values)
    }

    /// The items may be computed with this resolver, since the arena never moves what it holds.
    pub fn collect<T: Copy>(&self, values: impl ExactSizeIterator<Item = T>) -> &'a [T] {
        self.arena.alloc_slice_fill_iter(values)
    }

    pub fn text(&self, text: &str) -> &'a str {
        self.arena.alloc_str(text)
    }

    /// `Symbols`, or `Missing` if there are none.
    pub fn symbols(&self, hits: impl IntoIterator<Item = Hit<'a>>) -> Lookup<'a> {
        let hits: Vec<_> = hits.into_iter().collect();
        if hits.is_empty() { Lookup::Missing } else { Lookup::Symbols(self.slice(&hits)) }
    }

    pub fn source(&self, id: FileId) -> Option<&'a Source<'a>> {
        *self.sources.borrow_mut().entry(id).or_insert_with(|| {
            let facts = self.files.facts(id)?;
            let (origin, path) = match self.files.installed().filter(|_| id.is_installed()) {
                Some(installed) => (Origin::Dependency, installed.real_path(id)),
                None => (Origin::Repository, self.files.path(id)),
            };
            Some(self.arena.alloc(Source {
                id: Some(id),
                origin,
                path,
                facts,
                rules: self.files.rules(facts),
            }))
        })
    }

    /// Imports leave the extension out or spell it in lower case, whichever case the file has.
    pub fn source_at(&self, path: &str) -> Option<&'a Source<'a>> {
        if paths::is_absolute(path) {
            return self.source(self.files.installed()?.open(path)?);
        }

        let real = self.files.symlinks().follow(path);
        let path = real.as_deref().unwrap_or(path);
        let found = self.files.find(path);
        match found.or_else(|| self.files.find(&paths::with_upper_case_extension(path)?)) {
            Some(file) => self.source(file),
            None => self.source_at(&self.files.installed()?.in_submodule(path)?),
        }
    }

    /// The real path of a directory that has files.
    pub fn directory_at(&self, path: &str) -> Option<String> {
        if paths::is_absolute(path) {
            return self.files.installed()?.directory(path);
        }

        let real = self.files.symlinks().follow(path).unwrap_or_else(|| path.to_owned());
        if self.files.has_directory(&real) {
            return Some(real);
        }
        self.directory_at(&self.files.installed()?.in_submodule(&real)?)
    }

    pub(super) fn def(&self, target: Target) -> Option<Def<'a>> {
        Some(self.source(target.file)?.def(target.symbol))
    }

    /// The stubs of the language that `file` is written in.
    pub fn prelude(&self, file: &Source<'a>) -> &'a Source<'a> {
        self.stubs(file.rules.prelude())
    }

    /// Stubs are read by the rules of their own language, whichever of its family asks for them.
    pub fn stubs(&self, facts: &'static Facts) -> &'a Source<'a> {
        let mut preludes = self.preludes.borrow_mut();
        let loaded = preludes.iter().copied().find(|prelude| std::ptr::eq(prelude.facts, facts));
        loaded.unwrap_or_else(|| {
            *preludes.push_mut(self.arena.alloc(Source {
                id: None,
                origin: Origin::Stub,
                path: "",
                facts,
                rules: self.files.rules(facts),
            }))
        })
    }

    /// The files of `from`'s family that are posted under `name`, in the order of their paths.
    /// An installed file sees its own neighbours before ours.
    pub fn posted(
        &self,
        posting: Posting,
        name: &str,
        from: &Source<'a>,
    ) -> impl Iterator<Item = &'a Source<'a>> + use<'a, '_> {
        let family = from.rules.traits().family;
        let beside =
            if from.is_installed() { self.posted_beside(posting, name, from) } else { Vec::new() };
        beside
            .into_iter()
            .chain(self.posted_ids(posting, name).iter().filter_map(|&id| self.source(id)))
            .filter(move |file| file.rules.traits().family == family)
    }

    pub fn posted_ids(&self, posting: Posting, name: &str) -> &'a [FileId] {
        self.posted
            .borrow_mut()
            .entry((posting, self.text(name)))
            .or_insert_with(|| self.slice(&self.files.posted(posting, name)))
    }

    /// The listed symbols of this name in all files of `from`'s family. A test's title is no name.
    pub fn defs_named(
        &self,
        name: &'a str,
        from: &Source<'a>,
    ) -> impl Iterator<Item = Def<'a>> + use<'a, '_> {
        self.posted(Posting::Defines, name, from)
            .flat_map(move |file| file.defs_named(name))
            .filter(|def| def.symbol().is_listed() && def.kind() != SymbolKind::Test)
    }

    /// The file called `name` in `directory` or in the nearest directory above it.
    pub fn nearest_file(&self, directory: &'a str, name: &'a str) -> Option<&'a Source<'a>> {
        let found = self.memo_value(Key::text(Memo::NearestFile, directory, name), || {
            let file = paths::ancestors(directory)
                .take_while(|above| paths::is_absolute(above) == paths::is_absolute(directory))
                .find_map(|directory| self.source_at(&paths::join(directory, name)));
            file.map_or(Value::Nothing, |file| Value::Module(Module::Frame(file.top())))
        });
        match found {
            Value::Module(Module::Frame(place)) => Some(place.file),
            _ => None,
        }
    }
}
