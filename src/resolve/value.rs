//! What the resolver computes with: values, and the results of looking up a name.
//!
//! Everything here is `Copy` and lives in the resolver's arena.

use std::hash::{Hash, Hasher};

use super::{FileId, Rules, Target};
use crate::facts::{Facts, Flags, FrameId, Parameter, Symbol, SymbolId, SymbolKind};

/// Where a definition comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Repository,
    Dependency,
    /// Our own sketch of a part of a standard library.
    Stub,
}

/// A file of the repository or of a dependency, or a language's prelude: its stubs of the standard library.
pub struct Source<'a> {
    /// `None` for a prelude.
    pub id: Option<FileId>,
    pub origin: Origin,
    pub path: &'a str,
    pub facts: &'a Facts,
    pub rules: &'static dyn Rules,
}

impl<'a> Source<'a> {
    pub fn is_ours(&self) -> bool {
        self.origin == Origin::Repository
    }

    pub fn is_stub(&self) -> bool {
        self.origin == Origin::Stub
    }

    pub fn is_installed(&self) -> bool {
        self.origin == Origin::Dependency
    }

    pub fn directory(&self) -> &'a str {
        super::paths::parent(self.path)
    }

    /// The scope at the top of the file.
    pub fn top(&'a self) -> Place<'a> {
        Place { file: self, frame: FrameId::FILE }
    }

    pub fn def(&'a self, id: SymbolId) -> Def<'a> {
        Def { file: self, id }
    }

    /// Every symbol of this name, in any scope.
    pub fn defs_named(&'a self, name: &str) -> impl Iterator<Item = Def<'a>> + use<'a> {
        let named =
            self.facts.find_name(name).into_iter().flat_map(|name| self.facts.symbols_named(name));
        named.map(|(id, _)| self.def(id))
    }
}

/// A resolver loads each file once, so files are equal when they are the same object.
impl PartialEq for Source<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Source<'_> {}

impl Hash for Source<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

/// A scope of a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place<'a> {
    pub file: &'a Source<'a>,
    pub frame: FrameId,
}

impl<'a> Place<'a> {
    /// This scope and those around it, innermost first.
    pub fn chain(self) -> impl Iterator<Item = Self> {
        self.file.facts.frame_chain(self.frame).map(move |(frame, _)| Self { frame, ..self })
    }

    pub fn kind(self) -> crate::facts::FrameKind {
        self.file.facts.frame(self.frame).kind
    }

    pub fn owner(self) -> Option<Def<'a>> {
        self.file.facts.frame(self.frame).owner.some().map(|id| self.file.def(id))
    }
}

/// A symbol of a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Def<'a> {
    pub file: &'a Source<'a>,
    pub id: SymbolId,
}

impl<'a> Def<'a> {
    pub fn symbol(self) -> &'a Symbol {
        self.file.facts.symbol(self.id)
    }

    pub fn name(self) -> &'a str {
        self.file.facts.name(self.symbol().name)
    }

    pub fn kind(self) -> SymbolKind {
        self.symbol().kind
    }

    pub fn is(self, flag: Flags) -> bool {
        self.symbol().is(flag)
    }

    pub fn parent(self) -> Option<Self> {
        self.symbol().parent.some().map(|id| self.file.def(id))
    }

    /// The scope in which it is bound.
    pub fn place(self) -> Place<'a> {
        Place { file: self.file, frame: self.symbol().frame }
    }

    pub fn members(self) -> Option<Place<'a>> {
        self.symbol().members.some().map(|frame| Place { file: self.file, frame })
    }

    /// The symbols that are bound among its members.
    pub fn member_defs(self) -> impl Iterator<Item = Self> {
        let members = self.symbol().members.some();
        let inside = self
            .file
            .facts
            .symbols()
            .skip(self.id.index())
            .filter(move |(_, symbol)| Some(symbol.frame) == members);
        inside.map(move |(id, _)| self.file.def(id))
    }

    pub fn parameters(self) -> &'a [Parameter] {
        self.file.facts.parameters(self.symbol())
    }

    pub fn type_parameters(self) -> impl Iterator<Item = Self> {
        self.file.facts.type_parameters(self.symbol()).map(move |id| self.file.def(id))
    }

    /// Whether the repository defines it, so that an edge may lead to it.
    pub fn is_ours(self) -> bool {
        self.file.is_ours()
    }

    /// Whether it is a stub: its name is the standard library's, and its types are only as exact as
    /// inference needs them.
    pub fn is_stub(self) -> bool {
        self.file.is_stub()
    }

    /// Whether its declarations list all of its members, bases, overloads and parameters, so that
    /// one which they lack does not exist.
    pub fn is_known_in_full(self) -> bool {
        match self.file.origin {
            Origin::Repository => true,
            // Another of its files, a macro or a compiled part may add to it.
            Origin::Dependency | Origin::Stub => false,
        }
    }

    /// Whether it is the standard library's symbol of this name.
    pub fn is_builtin(self, name: &str) -> bool {
        self.is_stub() && self.name() == name
    }

    /// `None` for what no edge can lead to.
    pub fn target(self) -> Option<Target> {
        self.place_in_view().filter(|_| self.is_ours())
    }

    /// The same, also for a dependency's symbol.
    pub(super) fn place_in_view(self) -> Option<Target> {
        self.file
            .id
            .filter(|_| self.symbol().is_listed())
            .map(|file| Target { file, symbol: self.id })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Value<'a> {
    /// It could be anything.
    Unknown,
    /// `null`, or no value at all.
    Nothing,
    Foreign(&'a Foreign<'a>),
    Module(Module<'a>),
    /// A module that was not found, with no evidence that it lies outside the repository.
    Unfollowed,
    /// The type whose values are like this one.
    Type(&'a Value<'a>),
    /// A value of a declared type, with as many of its type arguments as are known.
    Object(Def<'a>, &'a [Value<'a>]),
    /// A value of a type parameter. With a type's own symbol, the `Self` or `this` of its members.
    Parameter(Def<'a>),
    /// A value of the associated type that this symbol declares, for a type that is not known yet.
    Projection(&'a Value<'a>, Def<'a>),
    /// `super` inside this type.
    Super(Def<'a>),
    /// A declared function: its overloads, and the type arguments that it was given.
    Callable(&'a [Hit<'a>], &'a [Value<'a>]),
    /// A closure or a value of a function type: its parameters and its result.
    Function(&'a [Value<'a>], &'a Value<'a>),
    Tuple(&'a [Value<'a>]),
    Either(&'a [Value<'a>]),
    Both(&'a [Value<'a>]),
    /// A string with this text.
    Text(&'a str),
    /// A type argument that is given by name: `Item = T`.
    Named(&'a str, &'a Value<'a>),
}

impl<'a> Value<'a> {
    pub fn known(self) -> Option<Self> {
        (self != Self::Unknown).then_some(self)
    }

    /// The value on which all of these agree, or `Unknown`.
    pub fn agreed(mut values: impl Iterator<Item = Self>) -> Self {
        values.next().filter(|&first| values.all(|other| other == first)).unwrap_or(Self::Unknown)
    }

    /// The alternatives of a union, or else the value itself.
    pub fn choices(&self) -> &[Self] {
        match self {
            Self::Either(choices) => choices,
            _ => std::slice::from_ref(self),
        }
    }

    /// The type arguments, if this is an object of the standard library's type `name`.
    pub fn builtin_arguments(self, name: &str) -> Option<&'a [Self]> {
        match self {
            Self::Object(def, arguments) if def.is_builtin(name) => Some(arguments),
            _ => None,
        }
    }

    /// The name of its type, if that is one of the standard library's stubs.
    pub fn builtin_name(self) -> Option<&'a str> {
        match self {
            Self::Object(def, _) if def.is_stub() => Some(def.name()),
            _ => None,
        }
    }

    /// Whether it is a module, a type, a function or an object of some library, installed or not.
    pub fn is_from_outside(self) -> bool {
        match self {
            Self::Foreign(_) => true,
            Self::Module(Module::Frame(place)) => place.file.is_installed(),
            Self::Object(def, _) | Self::Callable(&[Hit { def, .. }, ..], _) => {
                def.file.is_installed()
            }
            Self::Type(inner) => inner.is_from_outside(),
            _ => false,
        }
    }

    /// No stub can declare `void`, so it is a foreign type of that name.
    pub fn is_void(self) -> bool {
        matches!(self, Self::Foreign(Foreign { name: "void", is_instance: true, .. }))
    }

    /// Whether outside code that is handed this value could hand back one of the repository's.
    pub fn may_hold_our_types(self) -> bool {
        self.holds_ours_within(4)
    }

    /// Whether it has at most `left` parts, which are counted off. A part that is shared counts each time.
    pub(super) fn fits_within(self, left: &mut u32) -> bool {
        fn all<'a>(mut values: impl Iterator<Item = &'a Value<'a>>, left: &mut u32) -> bool {
            values.all(|value| value.fits_within(left))
        }
        let Some(rest) = left.checked_sub(1) else { return false };
        *left = rest;
        match self {
            Self::Foreign(&Foreign { arguments: parts, .. })
            | Self::Object(_, parts)
            | Self::Tuple(parts)
            | Self::Either(parts)
            | Self::Both(parts) => all(parts.iter(), left),
            Self::Type(inner) | Self::Projection(inner, _) | Self::Named(_, inner) => {
                inner.fits_within(left)
            }
            Self::Function(parameters, result) => all(parameters.iter().chain([result]), left),
            // Overloads share their receiver, which holds what their bindings do.
            Self::Callable(hits, arguments) => {
                all(arguments.iter().chain(hits.first().and_then(|hit| hit.receiver)), left)
            }
            _ => true,
        }
    }

    fn holds_ours_within(self, depth: u32) -> bool {
        let any = |values: &[Self]| {
            values.iter().any(|value| depth == 0 || value.holds_ours_within(depth - 1))
        };
        match self {
            Self::Nothing | Self::Text(_) | Self::Module(_) => false,
            Self::Foreign(foreign) => any(foreign.arguments),
            Self::Object(def, arguments) => def.is_ours() || any(arguments),
            Self::Tuple(parts) | Self::Either(parts) | Self::Both(parts) => any(parts),
            Self::Type(inner) | Self::Named(_, inner) => any(std::slice::from_ref(inner)),
            _ => true,
        }
    }
}

/// The argument at `index`, or `Unknown`.
pub fn nth<'a>(values: &[Value<'a>], index: usize) -> Value<'a> {
    values.get(index).copied().unwrap_or(Value::Unknown)
}

/// Something outside the repository that no stub describes: a module, a type or a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Foreign<'a> {
    /// The last name by which it was reached. Empty for the result of a call.
    pub name: &'a str,
    pub arguments: &'a [Value<'a>],
    /// Whether it is a value whose type is the one named.
    pub is_instance: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Module<'a> {
    /// A file, or a module inside one.
    Frame(Place<'a>),
    /// A directory, a package or a namespace, which only its language can look into.
    Path(&'a str),
}

/// What type parameters stand for.
pub type Bindings<'a> = &'a [(Def<'a>, Value<'a>)];

/// A symbol, with what the way to it showed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Hit<'a> {
    pub def: Def<'a>,
    pub bindings: Bindings<'a>,
    /// What it was found as a member of: an object, or a `Type` for static access.
    pub receiver: Option<&'a Value<'a>>,
}

impl<'a> From<Def<'a>> for Hit<'a> {
    fn from(def: Def<'a>) -> Self {
        Self { def, bindings: &[], receiver: None }
    }
}

/// The result of looking up a name.
#[derive(Clone, Copy, PartialEq)]
pub enum Lookup<'a> {
    /// It is not there; the search may go on elsewhere.
    Missing,
    /// It cannot be told.
    Unknown,
    /// It is no symbol of ours, and has this value: a whole file, or something foreign.
    Other(Value<'a>),
    /// One symbol, or the overloads and twins that share the name. Never empty.
    Symbols(&'a [Hit<'a>]),
    /// One result for each alternative of a union.
    Several(&'a [Lookup<'a>]),
}

impl<'a> Lookup<'a> {
    /// Goes on searching if this is `Missing`.
    pub fn or_else(self, next: impl FnOnce() -> Self) -> Self {
        if matches!(self, Self::Missing) { next() } else { self }
    }

    pub fn found(self) -> Option<Self> {
        (!matches!(self, Self::Missing)).then_some(self)
    }

    pub fn hits(self) -> &'a [Hit<'a>] {
        match self {
            Self::Symbols(hits) => hits,
            _ => &[],
        }
    }

    /// The first result that is not `Missing`.
    pub fn first(results: impl IntoIterator<Item = Self>) -> Self {
        results.into_iter().find_map(Self::found).unwrap_or(Self::Missing)
    }

    /// The first result that is ours. Failing that, the first that is not `Missing`. This is the
    /// order for places that only might hold the name, such as a wildcard import of foreign code.
    pub fn best(results: impl IntoIterator<Item = Self>) -> Self {
        let mut fallback = Self::Missing;
        for result in results {
            match result {
                Self::Symbols(_) | Self::Several(_) | Self::Other(Value::Module(_)) => {
                    return result;
                }
                _ => fallback = fallback.or_else(|| result),
            }
        }
        fallback
    }
}
