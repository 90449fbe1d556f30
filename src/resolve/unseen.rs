//! The ways in which a language and its frameworks use a symbol without a reference that leads to it.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::*;
use crate::facts::{
    Expr, ExprId, Facts, FrameId, Reference, Role, Sign, Space, Symbol, SymbolId, SymbolKind,
    Visibility,
};

type TakesWhole = fn(&str, Range<usize>) -> bool;

/// One language's table. Lists of names and paths are separated by spaces, and a `*` in them stands for any text.
pub struct Unseen {
    pub conventions: &'static [Convention],
    pub derivations: &'static [Derivation],
    /// Regular expressions over the source. They go by the look of a call, since most lead outside the repository.
    pub signs: &'static [(Sign, &'static str)],
    /// The decorators, annotations, attributes and bases that make nothing use a symbol.
    pub inert_marks: &'static str,
    /// Whether code that is handed an object can call a method that none of its bases declares.
    pub finds_methods: bool,
    /// Whether a type implements any interface whose methods it has.
    pub conforms_implicitly: bool,
    /// The members that a base outside the repository may call.
    pub overridable: &'static str,
    /// Whether such a base may call a private one.
    pub overrides_private: bool,
    /// Whether the call whose argument is the string at this range of a source loads a module and uses it as a whole.
    pub takes_whole: Option<TakesWhole>,
    /// Whether other languages call into it by name.
    pub is_linkable: bool,
    /// Whether fields are filled by their position, so that each of them matters.
    pub has_positional_fields: bool,
    /// The modules whose declarations merge into those of another file or package.
    pub merged_modules: &'static str,
    /// The files in which that holds for every module, and for the top level if it exports nothing.
    pub merged_files: &'static str,
}

impl Unseen {
    pub const NONE: Self = Self {
        conventions: &[],
        derivations: &[],
        signs: &[],
        inert_marks: "",
        finds_methods: false,
        conforms_implicitly: false,
        overridable: "*",
        overrides_private: false,
        takes_whole: None,
        is_linkable: false,
        has_positional_fields: false,
        merged_modules: "",
        merged_files: "",
    };
}

/// Symbols that something finds by their name and their place.
pub struct Convention {
    pub finder: &'static str,
    /// Each is matched against the path behind a slash.
    pub paths: &'static str,
    pub names: &'static str,
    pub is_member: bool,
    pub of: fn(&Symbol) -> bool,
    /// If there are any, it holds only where a manifest names one of them.
    pub packages: &'static str,
}

impl Convention {
    pub const fn top_level(finder: &'static str, paths: &'static str, names: &'static str) -> Self {
        Self { finder, paths, names, is_member: false, of: |_| true, packages: "" }
    }

    pub const fn member(finder: &'static str, paths: &'static str, names: &'static str) -> Self {
        Self { is_member: true, ..Self::top_level(finder, paths, names) }
    }

    /// Whatever the files export.
    pub const fn exports(finder: &'static str, paths: &'static str) -> Self {
        Self {
            of: |symbol| symbol.visibility == Visibility::Public,
            ..Self::top_level(finder, paths, "*")
        }
    }

    /// The public variables of the files.
    pub const fn settings(finder: &'static str, paths: &'static str) -> Self {
        let of = |symbol: &Symbol| symbol.kind.is_data() && symbol.visibility == Visibility::Public;
        Self { of, ..Self::top_level(finder, paths, "*") }
    }

    pub const fn with(self, packages: &'static str) -> Self {
        Self { packages, ..self }
    }
}

/// Another name that something makes of a symbol's.
pub struct Derivation {
    pub of: fn(SymbolKind) -> bool,
    /// The names that it applies to. What the `*` stands for is the stem.
    pub from: &'static str,
    /// With `*` for the stem, and `@` for the name of the symbol's type.
    pub to: &'static str,
    pub case: Case,
    /// Whether only an annotation on the symbol or its type brings it about.
    pub needs_mark: bool,
    /// Whether code calls it, so that even an ordinary word counts outside templates and settings.
    pub is_called: bool,
}

impl Derivation {
    pub const fn new(
        of: fn(SymbolKind) -> bool,
        from: &'static str,
        to: &'static str,
        case: Case,
    ) -> Self {
        Self { of, from, to, case, needs_mark: false, is_called: false }
    }

    pub const fn called(self) -> Self {
        Self { is_called: true, ..self }
    }

    pub const fn if_marked(self) -> Self {
        Self { needs_mark: true, ..self }
    }
}

/// How the words of a stem are joined.
#[derive(Clone, Copy)]
pub enum Case {
    Same,
    Camel,
    Pascal,
    Snake,
    Kebab,
    /// With nothing between them.
    Lower,
}

/// The type of which a symbol is a member, also through an extension.
pub fn owner(files: &dyn Files, target: Target) -> Option<Target> {
    Resolver::with(files, |r| r.ask(|| r.owner_of(r.def(target)?)?.target())?.0)
}

/// Whether a file imports anything that is not known to be the repository's.
pub fn imports_from_outside(files: &dyn Files, file: FileId) -> bool {
    Resolver::with(files, |r| {
        let Some(file) = r.source(file) else { return true };
        let is_ours = |target| match r.lookup(file, target) {
            Lookup::Other(Value::Module(Module::Frame(_))) => true,
            Lookup::Other(Value::Module(Module::Path(path))) => files.has_directory(path),
            found => found.hits().iter().any(|hit| hit.def.is_ours()),
        };
        !file
            .facts
            .imports()
            .iter()
            .all(|import| r.ask(|| is_ours(import.target)).is_some_and(|(is_ours, _)| is_ours))
    })
}

/// A module of the repository that some code uses as a value, as plain data.
pub enum WholeModule {
    Frame(FileId, FrameId),
    Path(String),
}

/// The modules that a line of `file` hands around as values, or loads by one of these specifiers.
pub fn whole_modules(
    files: &dyn Files,
    file: FileId,
    line: u32,
    specifiers: &[&str],
) -> Vec<WholeModule> {
    Resolver::with(files, |r| {
        let Some(file) = r.source(file) else { return Vec::new() };
        let from_line = file.facts.references().skip_while(|each| each.line < line);
        let on_line: Vec<_> = from_line.take_while(|each| each.line == line).collect();
        let is_receiver = |index: usize| {
            let next = on_line.get(index + 1).map(|next| named(file.facts, next));
            matches!(next, Some(Expr::Member { of, name, .. })
                if of == on_line[index].expr && !crate::facts::opens_all_members(file.facts.name(name)))
        };

        // A module may have a file for each platform, or be known only by a failed import.
        let read = (0..on_line.len())
            .filter(|&index| on_line[index].role == Role::Read && !is_receiver(index))
            .map(|index| on_line[index].expr)
            .filter_map(|expr| r.ask(|| (r.value(file, expr), r.possible_modules(file, expr))));
        let loaded = specifiers.iter().map(|text| r.text(text)).filter_map(|text| {
            r.ask(|| (file.rules.module(r, file, text), file.rules.possible_modules(r, file, text)))
        });

        let values = read
            .chain(loaded)
            .flat_map(|((found, possible), _)| [found.choices(), &possible].concat());
        values.filter_map(WholeModule::of).collect()
    })
}

impl WholeModule {
    fn of(value: Value<'_>) -> Option<Self> {
        match value {
            Value::Module(Module::Frame(place)) => Some(Self::Frame(place.file.id?, place.frame)),
            Value::Module(Module::Path(path)) => Some(Self::Path(path.to_owned())),
            _ => None,
        }
    }

    /// Whether code in `from` finds the symbol in it.
    pub fn offers(&self, files: &dyn Files, from: FileId, target: Target) -> bool {
        let offers = |r: &Resolver<'_>| {
            let (from, def) = (r.source(from)?, r.def(target)?);
            let module = match self {
                // A default export is offered under another name than its own.
                Self::Frame(file, _)
                    if *file == target.file && def.symbol().visibility == Visibility::Public =>
                {
                    return Some(true);
                }
                &Self::Frame(file, frame) => Module::Frame(Place { file: r.source(file)?, frame }),
                Self::Path(path) => Module::Path(r.text(path)),
            };

            let query = Query { name: def.name(), space: Space::Any, from };
            let (found, _) = r.ask(|| r.member(Value::Module(module), query))?;
            Some(found.hits().iter().any(|hit| hit.def == def))
        };
        Resolver::with(files, offers) == Some(true)
    }
}

/// The name or the member of a reference, without its arguments.
pub(super) fn named(facts: &Facts, reference: &Reference) -> Expr {
    match facts.expr(reference.expr) {
        Expr::Call { callee, .. } | Expr::Construct { class: callee, .. } => facts.expr(callee),
        other => other,
    }
}

/// What a file does with its values.
pub struct Handed {
    /// Those that it passes to a call, returns or keeps, and so lets out of sight.
    passed: FxHashSet<ExprId>,
    /// Those whose members it names.
    receivers: FxHashSet<ExprId>,
    /// The symbols that are passed as values, and the types whose own object is.
    symbols: FxHashSet<SymbolId>,
    objects: FxHashSet<SymbolId>,
}

impl Handed {
    pub fn of(facts: &Facts) -> Self {
        let holders = facts.symbols().filter(|(_, symbol)| symbol.kind != SymbolKind::Extension);
        let (mut passed, mut receivers): (Vec<_>, _) =
            (holders.map(|(_, symbol)| symbol.value).collect(), Vec::new());

        for reference in facts.references() {
            let mut named = facts.expr(reference.expr);
            if let Expr::Call { callee, arguments } | Expr::Construct { class: callee, arguments } =
                named
            {
                named = facts.expr(callee);
                passed.extend(facts.list(arguments));
                passed.extend(matches!(named, Expr::Apply { .. }).then_some(callee));
            }
            if let Expr::Member { of, .. } = named {
                receivers.push(of);
            }
        }

        let passed = with_parts(facts, passed);
        let (mut symbols, mut objects) = (FxHashSet::default(), FxHashSet::default());
        for &id in &passed {
            match facts.expr(id) {
                Expr::Symbol(symbol) => _ = symbols.insert(symbol),
                Expr::This(holder) => _ = objects.insert(holder),
                _ => {}
            }
        }
        Self { passed, receivers: with_parts(facts, receivers), symbols, objects }
    }

    /// Facts do not tell every way in which a value leaves, so one of which nothing is asked is taken to.
    pub fn has(&self, reference: &Reference) -> bool {
        let is_idle = reference.role != Role::Type && !self.receivers.contains(&reference.expr);
        is_idle || self.passed.contains(&reference.expr)
    }

    pub fn has_symbol(&self, symbol: SymbolId) -> bool {
        self.symbols.contains(&symbol)
    }

    pub fn has_this(&self, holder: SymbolId) -> bool {
        self.objects.contains(&holder)
    }
}

fn with_parts(facts: &Facts, mut pending: Vec<ExprId>) -> FxHashSet<ExprId> {
    let mut all = FxHashSet::default();
    while let Some(id) = pending.pop() {
        if all.insert(id) {
            add_parts(facts, id, &mut pending);
        }
    }
    all
}

/// What a value is or holds.
fn add_parts(facts: &Facts, id: ExprId, parts: &mut Vec<ExprId>) {
    match facts.expr(id) {
        Expr::Instance(inner)
        | Expr::TypeOf(inner)
        | Expr::Spread(inner)
        | Expr::Inferred(inner) => parts.push(inner),
        Expr::Construct { class, .. } => parts.push(class),
        Expr::Named { value, .. }
        | Expr::Noted { value, .. }
        | Expr::Function { result: value, .. } => parts.push(value),
        Expr::Narrowed { value, to: other } | Expr::Assigned { value, declared: other } => {
            parts.extend([value, other])
        }
        Expr::Tuple(list) | Expr::Either(list) | Expr::Both(list) => parts.extend(facts.list(list)),
        Expr::Apply { arguments: list, .. } | Expr::Operation { operands: list, .. } => {
            parts.extend(facts.list(list))
        }
        _ => {}
    }
}
