//! What a language's extractor tells about a file, in the order in which it meets things.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::locals::{Hoisting, Locals};
use super::secrecy::Written;
use super::*;

/// More than this many problems in one file tell a reader nothing new.
const MAX_PROBLEMS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Where a definition stands. See the fields of [`Symbol`].
#[derive(Clone, Copy)]
pub struct Extent {
    pub name: Position,
    pub comment_line: u32,
    pub start_line: u32,
    pub signature_end_line: u32,
    pub end_line: u32,
    pub signature_hash: u32,
    pub body_hash: u32,
    pub shape_hash: u32,
    pub branches: u8,
}

impl Extent {
    /// For a definition that is no more than its name.
    pub fn at(name: Position) -> Self {
        let line = name.line;
        Self {
            name,
            comment_line: line,
            start_line: line,
            signature_end_line: line,
            end_line: line,
            signature_hash: 0,
            body_hash: 0,
            shape_hash: 0,
            branches: 0,
        }
    }
}

/// What kind of text stands at some place in a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passage {
    Code,
    /// A word in code that is a keyword, declares a parameter, or is a label, a package's or an element's.
    Label,
    String,
    /// A docstring too.
    Comment,
}

pub struct Builder {
    pub(super) dialect: u8,
    pub(super) line_count: u32,
    pub(super) names: Names,
    pub(super) strings: FxHashMap<NameId, Written>,
    pub(super) symbols: Vec<Symbol>,
    pub(super) written_names: Vec<WrittenName>,
    pub(super) parameters: Vec<Parameter>,
    pub(super) frames: Vec<Frame>,
    pub(super) imports: Vec<Import>,
    pub(super) exprs: Vec<Expr>,
    pub(super) lists: Vec<ExprId>,
    pub(super) references: Vec<Reference>,
    pub(super) registrations: Vec<Registration>,
    pub(super) strays: Vec<Stray>,
    /// `None` if the reader does not tell code from text.
    pub quoted: Option<Quoted>,
    /// The references in each span are to get this origin.
    pub(super) origins: Vec<(Span, NameId)>,
    pub(super) settings: Vec<Setting>,
    pub(super) problems: Vec<Problem>,
    pub(super) posted: Vec<(NameId, Posting)>,
    pub(super) locals: Locals,
    /// For each expression, the reference that it is the subject of, counted from 1.
    subject_of: Vec<u32>,
    /// The scope that lookups start from and that definitions go into.
    pub frame: FrameId,
    /// The symbol whose source is being read.
    pub within: SymbolId,
    /// If there are any, the reader extracts nothing and only says what stands at these byte offsets.
    pub probes: Vec<(usize, Passage)>,
    /// If it is there, the reader extracts nothing and only lists these.
    pub moves: Option<Vec<Move>>,
    pub inspection: Option<Inspection>,
    /// The line and the column of each shorthand.
    pub(super) abbreviated: rustc_hash::FxHashSet<(u32, u32)>,
}

impl Builder {
    pub fn new(dialect: u8, line_count: u32) -> Self {
        Self {
            dialect,
            line_count,
            names: Names::new(),
            strings: FxHashMap::default(),
            symbols: Vec::new(),
            written_names: Vec::new(),
            parameters: Vec::new(),
            frames: vec![Frame {
                kind: FrameKind::File,
                parent: FrameId::NONE,
                owner: SymbolId::NONE,
            }],
            imports: Vec::new(),
            exprs: vec![Expr::Unknown],
            lists: vec![ExprId::new(0)],
            references: Vec::new(),
            registrations: Vec::new(),
            strays: Vec::new(),
            quoted: None,
            origins: Vec::new(),
            settings: Vec::new(),
            problems: Vec::new(),
            posted: Vec::new(),
            locals: Locals::new(Hoisting::No),
            subject_of: vec![0],
            frame: FrameId::FILE,
            within: SymbolId::NONE,
            probes: Vec::new(),
            moves: None,
            inspection: None,
            abbreviated: Default::default(),
        }
    }

    pub fn intern(&mut self, name: &str) -> NameId {
        self.names.intern(name)
    }

    pub fn text(&self, name: NameId) -> &str {
        self.names.text(name)
    }

    /// Makes a scope inside `parent`, without entering it.
    pub fn new_frame(&mut self, kind: FrameKind, parent: FrameId, owner: SymbolId) -> FrameId {
        self.frames.push(Frame { kind, parent, owner });
        (self.frames.len() - 1).into()
    }

    /// Enters a new block and returns the scope to go back to.
    pub fn enter_block(&mut self) -> FrameId {
        let block = self.new_frame(FrameKind::Block, self.frame, self.within);
        std::mem::replace(&mut self.frame, block)
    }

    pub fn frame_at(&self, id: FrameId) -> Frame {
        self.frames[id.index()]
    }

    /// The scope of a symbol's members, made inside the current scope when first asked for.
    pub fn members_of(&mut self, id: SymbolId) -> FrameId {
        if let Some(members) = self.symbol(id).members.some() {
            return members;
        }
        let kind = if self.symbol(id).kind == SymbolKind::Module {
            FrameKind::Module
        } else {
            FrameKind::Members
        };
        let members = self.new_frame(kind, self.frame, id);
        self.symbol_mut(id).members = members;
        members
    }

    /// Defines `name` in `scope`. A member belongs to the scope's owner, anything else to the
    /// symbol being read.
    pub fn define(
        &mut self,
        frame: FrameId,
        name: &str,
        kind: SymbolKind,
        extent: Extent,
    ) -> SymbolId {
        let id = SymbolId::from(self.symbols.len());
        let name = self.intern(name);
        let owner = frame
            .some()
            .map(|frame| self.frame_at(frame))
            .filter(|frame| frame.kind == FrameKind::Members);
        let parent = owner.map_or(self.within, |frame| frame.owner);
        let in_test = parent.some().is_some_and(|parent| self.symbol(parent).is(Flags::TEST));
        self.symbols.push(Symbol {
            name,
            kind,
            flags: Flags::TEST.when(in_test)
                | Flags::HIDDEN.when(name == NameId::NONE || kind == SymbolKind::TypeParameter),
            parent,
            frame,
            comment_line: Number::new(extent.comment_line),
            start_line: Number::new(extent.start_line),
            name_line: Number::new(extent.name.line),
            name_column: Number::new(extent.name.column),
            signature_end_line: Number::new(extent.signature_end_line),
            end_line: Number::new(extent.end_line),
            signature_hash: Number::new(extent.signature_hash),
            body_hash: Number::new(extent.body_hash),
            shape_hash: Number::new(if kind.is_callable() { extent.shape_hash } else { 0 }),
            branches: if kind.is_callable() { extent.branches } else { 0 },
            ..Symbol::BLANK
        });
        self.locals.note_declared(frame, name, id);
        id
    }

    /// Defines in `frame` a member that a tool makes of `original`.
    pub fn generate(
        &mut self,
        original: SymbolId,
        frame: FrameId,
        name: &str,
        kind: SymbolKind,
        value: ExprId,
    ) -> SymbolId {
        let of = *self.symbol(original);
        let at = Position { line: of.name_line.get(), column: of.name_column.get() };

        // It hides no local, so it is bound only afterwards.
        let id = self.define(FrameId::NONE, name, kind, Extent::at(at));
        let parent = self.frame_at(frame).owner;
        let flags = Flags::HIDDEN | Flags::GENERATED;
        *self.symbol_mut(id) = Symbol { frame, parent, value, flags, ..*self.symbol(id) };
        self.post(Posting::Key, keys::GENERATES);
        self.post(Posting::Key, &keys::generated(name));
        id
    }

    /// Takes each name to the column that it has in the file, where other text was read in its place.
    /// One that has none there is dropped, or hidden.
    pub fn move_columns(&mut self, column_of: impl Fn(u32, u32) -> Option<u32>) {
        for reference in &mut self.references {
            match column_of(reference.line, reference.column) {
                Some(column) => reference.column = column,
                None => reference.name = NameId::NONE,
            }
        }
        for symbol in &mut self.symbols {
            let column = column_of(symbol.name_line.get(), symbol.name_column.get());
            symbol.name_column = Number::new(column.unwrap_or(0));
            symbol.flags |= Flags::HIDDEN.when(column.is_none());
        }
        for shorthand in self.inspection.iter_mut().flat_map(|it| &mut it.shorthands) {
            let Shorthand { name, whole, value, .. } = shorthand;
            let shift = name.column - column_of(name.line, name.column).unwrap_or(name.column);
            for column in [&mut name.column, &mut whole.start, &mut whole.end, value] {
                *column = column.saturating_sub(shift);
            }
        }
    }

    /// Gives each reference to the innermost of these symbols around it, unless it stands in a
    /// symbol further inside. They are in the order of their starts, each after its parent.
    pub fn hand_references_to(&mut self, blocks: &[(SymbolId, Span)]) {
        let Some(&(first, _)) = blocks.first() else { return };
        for reference in &mut self.references {
            let at = (reference.line, reference.column);
            let last = blocks.partition_point(|(_, span)| span.start() <= at).checked_sub(1);
            let mut around = std::iter::successors(last.map(|last| blocks[last]), |(id, _)| {
                let parent = self.symbols[id.index()].parent.some()?;
                blocks.get(parent.index().checked_sub(first.index())?).copied()
            });
            let Some((block, span)) = around.find(|(_, span)| span.holds(reference)) else {
                continue;
            };

            let mut holders = std::iter::successors(reference.within.some(), |id| {
                self.symbols[id.index()].parent.some()
            })
            .map(|id| &self.symbols[id.index()]);
            let is_inside = |it: &Symbol| (it.name_line.get(), it.name_column.get()) > span.start();
            if !holders.any(|holder| holder.is_listed() && is_inside(holder)) {
                reference.within = block;
            }
        }
    }

    pub fn parameters_of(&self, id: SymbolId) -> &[Parameter] {
        &self.parameters[self.symbol(id).parameters.range()]
    }

    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.index()]
    }

    pub fn symbol_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.symbols[id.index()]
    }

    pub fn symbol_count(&self) -> usize {
        self.symbols.len()
    }

    pub fn flag(&mut self, id: SymbolId, flags: Flags) {
        self.symbol_mut(id).flags |= flags;
    }

    pub fn set_value(&mut self, id: SymbolId, value: ExprId) {
        self.symbol_mut(id).value = value;
    }

    /// Gives a symbol the value of its initialiser or of its `return` statements.
    pub fn infer_value(&mut self, id: SymbolId, value: ExprId) {
        self.set_value(id, value);
        self.flag(id, Flags::INFERRED);
    }

    pub fn set_parameters(&mut self, id: SymbolId, parameters: &[Parameter]) {
        let start = self.parameters.len();
        self.parameters.extend(parameters);
        self.symbol_mut(id).parameters = (start..self.parameters.len()).into();
    }

    pub fn set_bases(&mut self, id: SymbolId, bases: &[ExprId]) {
        self.symbol_mut(id).bases = self.list(bases);
    }

    /// Binds `name` in `scope` to `target`; an empty name binds all of its members.
    pub fn import(
        &mut self,
        frame: FrameId,
        name: &str,
        target: ExprId,
        lines: (u32, u32),
    ) -> &mut Import {
        let name = self.intern(name);
        self.locals.note_declared(frame, name, SymbolId::NONE);
        let (start_line, end_line) = (Number::new(lines.0), Number::new(lines.1));
        self.imports.push_mut(Import {
            name,
            frame,
            target,
            visibility: Visibility::Public,
            flags: Flags::NONE,
            start_line,
            end_line,
        })
    }

    /// Whether an import so far takes something from a module whose specifier starts this way.
    pub fn mentions_module(&self, start: &str) -> bool {
        self.imports.iter().any(|import| {
            matches!(self.expr(import.target), Expr::Member { of, .. }
                if matches!(self.expr(of), Expr::Module { specifier } if self.text(specifier).starts_with(start)))
        })
    }

    /// Says that the file loads a module, where no import of a name says so.
    pub fn load(&mut self, module: ExprId, lines: (u32, u32)) {
        self.import(FrameId::NONE, "(loaded)", module, lines);
    }

    pub fn imports(&self) -> &[Import] {
        &self.imports
    }

    pub fn add(&mut self, expr: Expr) -> ExprId {
        self.exprs.push(expr);
        self.subject_of.push(0);
        (self.exprs.len() - 1).into()
    }

    pub fn expr(&self, id: ExprId) -> Expr {
        self.exprs[id.index()]
    }

    pub fn list(&mut self, items: &[ExprId]) -> ListId {
        if items.is_empty() {
            return ListId::EMPTY;
        }
        let id = self.lists.len().into();
        self.lists.push(items.len().into());
        self.lists.extend(items);
        id
    }

    pub fn items(&self, list: ListId) -> &[ExprId] {
        list_at(&self.lists, list)
    }

    /// The last name that an expression spells, or an empty string.
    pub fn last_name(&self, id: ExprId) -> &str {
        last_name(&self.exprs, id).map_or("", |name| self.text(name))
    }

    /// A name to be looked up from the current scope. This records no reference.
    pub fn name(&mut self, name: &str, space: Space) -> ExprId {
        let name = self.intern(name);
        self.add(Expr::Name { space, name, frame: self.frame })
    }

    /// A member of `of`. This records no reference.
    pub fn member(&mut self, of: ExprId, name: &str, space: Space) -> ExprId {
        let name = self.intern(name);
        self.add(Expr::Member { space, name, of })
    }

    /// Records that `written`, at this position, means `expr`.
    pub fn refer(&mut self, written: NameId, at: Position, expr: ExprId, role: Role) {
        self.references.push(Reference {
            line: at.line,
            column: at.column,
            name: written,
            written_len: None,
            role,
            is_compared: false,
            expr,
            within: self.within,
            origin: NameId::NONE,
        });
        self.subject_of[expr.index()] = self.references.len() as u32;
    }

    /// Notes that the names at these places, which have been read, are only compared.
    pub fn only_compare(&mut self, places: &[Position]) {
        let places: rustc_hash::FxHashSet<_> =
            places.iter().map(|at| (at.line, at.column)).collect();
        for reference in &mut self.references {
            reference.is_compared |= places.contains(&(reference.line, reference.column));
        }
    }

    /// Changes the role of the reference that `expr` was just built for.
    pub fn set_role(&mut self, expr: ExprId, role: Role) {
        if let Some(reference) = self.reference_of(expr) {
            reference.role = role;
        }
    }

    /// The reference that `expr` was just built for. The value of a local has none.
    pub fn reference_of(&mut self, mut expr: ExprId) -> Option<&mut Reference> {
        while let (0, Expr::Instance(inner) | Expr::Noted { value: inner, .. }) =
            (self.subject_of[expr.index()], self.expr(expr))
        {
            expr = inner;
        }
        let index = self.subject_of[expr.index()].checked_sub(1)?;
        Some(&mut self.references[index as usize])
    }

    /// Gives an origin to every reference in `span` that has none, whether or not it has been read yet.
    pub fn attribute_all_to(&mut self, origin: &str, span: Span) {
        let origin = self.intern(origin);
        self.origins.push((span, origin));
    }

    /// Takes back the references in a span that was just read, so that it can be read again.
    pub fn retract(&mut self, span: Span) {
        self.just_read(span).for_each(|reference| reference.name = NameId::NONE);
    }

    /// The references in a span after which nothing on an earlier line has been read.
    pub fn just_read(&mut self, span: Span) -> impl Iterator<Item = &mut Reference> {
        let recent = self
            .references
            .iter_mut()
            .rev()
            .take_while(move |reference| reference.line >= span.start().0);
        recent.filter(move |reference| span.holds(reference))
    }

    pub fn register(&mut self, registration: Registration) {
        self.post(Posting::Key, registration.kind.key());
        self.registrations.push(registration);
    }

    /// A declared type, with the note that its initial value has.
    pub fn noted_as(&mut self, declared: ExprId, initial: ExprId) -> ExprId {
        match self.expr(initial) {
            Expr::Noted { note, .. } => self.add(Expr::Noted { value: declared, note }),
            _ => declared,
        }
    }

    /// Stops `expr` from standing for its reference, so that calling a local which holds it is not
    /// taken for a call at the place where the local got its value.
    pub(super) fn detach(&mut self, expr: ExprId) {
        self.subject_of[expr.index()] = 0;
    }

    /// Adds `outer`, and moves the reference of `inner` to it so that overloads see the arguments.
    fn wrap(&mut self, inner: ExprId, outer: Expr, role: Option<Role>) -> ExprId {
        let outer = self.add(outer);
        // In `f(a)(b)`, the name `f` is called with `a` alone.
        if matches!(self.expr(inner), Expr::Call { .. } | Expr::Construct { .. }) {
            return outer;
        }
        let subject = std::mem::take(&mut self.subject_of[inner.index()]);
        if let Some(index) = subject.checked_sub(1) {
            let reference = &mut self.references[index as usize];
            reference.expr = outer;
            reference.role =
                role.filter(|_| reference.role != Role::Implicit).unwrap_or(reference.role);
            self.subject_of[outer.index()] = subject;
        }
        outer
    }

    pub fn call(&mut self, callee: ExprId, arguments: &[ExprId]) -> ExprId {
        self.pass_keywords(callee, arguments);
        let arguments = self.list(arguments);
        self.wrap(callee, Expr::Call { callee, arguments }, Some(Role::Call))
    }

    pub fn construct(&mut self, class: ExprId, arguments: &[ExprId]) -> ExprId {
        self.pass_keywords(class, arguments);
        let arguments = self.list(arguments);
        self.wrap(class, Expr::Construct { class, arguments }, Some(Role::Call))
    }

    pub fn apply(&mut self, generic: ExprId, arguments: &[ExprId]) -> ExprId {
        if arguments.is_empty() {
            return generic;
        }
        let arguments = self.list(arguments);
        self.wrap(generic, Expr::Apply { generic, arguments }, None)
    }

    pub fn instance(&mut self, of: ExprId) -> ExprId {
        of.known().map_or(of, |of| self.add(Expr::Instance(of)))
    }

    pub fn module(&mut self, specifier: &str) -> ExprId {
        let specifier = self.intern(specifier);
        self.add(Expr::Module { specifier })
    }

    /// Some value of a type of the standard library.
    pub fn builtin(&mut self, name: &str, arguments: &[ExprId]) -> ExprId {
        let name = self.intern(name);
        let generic = self.add(Expr::Builtin(name));
        let class = self.apply(generic, arguments);
        self.instance(class)
    }

    pub fn literal_text(&mut self, text: &str) -> ExprId {
        let text = self.intern(text);
        self.add(Expr::Text(text))
    }

    pub fn operation(&mut self, operator: impl Into<OperatorId>, operands: &[ExprId]) -> ExprId {
        let (operator, operands) = (operator.into(), self.list(operands));
        self.add(Expr::Operation { operator, operands })
    }

    pub fn tuple(&mut self, items: &[ExprId]) -> ExprId {
        let items = self.list(items);
        self.add(Expr::Tuple(items))
    }

    pub fn nth(&mut self, of: ExprId, index: usize) -> ExprId {
        of.known().map_or(of, |of| self.add(Expr::Nth { of, index: index.into() }))
    }

    pub fn either(&mut self, choices: &[ExprId]) -> ExprId {
        match choices {
            [] => ExprId::UNKNOWN,
            [first, rest @ ..] if rest.iter().all(|choice| choice == first) => *first,
            _ => {
                let choices = self.list(choices);
                self.add(Expr::Either(choices))
            }
        }
    }

    pub fn both(&mut self, parts: &[ExprId]) -> ExprId {
        match parts {
            [] => ExprId::UNKNOWN,
            [only] => *only,
            _ => {
                let parts = self.list(parts);
                self.add(Expr::Both(parts))
            }
        }
    }

    pub fn function(&mut self, parameters: &[ExprId], result: ExprId) -> ExprId {
        let parameters = self.list(parameters);
        self.add(Expr::Function { parameters, result })
    }

    pub fn parameter_of(&mut self, function: ExprId, index: usize) -> ExprId {
        function.known().map_or(function, |function| {
            self.add(Expr::ParameterOf { function, index: index.into() })
        })
    }

    pub fn named(&mut self, name: &str, value: ExprId) -> ExprId {
        let name = self.intern(name);
        self.add(Expr::Named { name, value })
    }

    pub fn inferred(&mut self, value: ExprId) -> ExprId {
        value.known().map_or(value, |value| self.add(Expr::Inferred(value)))
    }

    /// Lets an index find this file by `name`.
    pub fn post(&mut self, posting: Posting, name: &str) {
        let name = self.intern(name);
        self.posted.push((name, posting));
    }

    pub fn setting(&mut self, key: &str, value: &str) {
        let setting = Setting { key: self.intern(key), value: self.intern(value) };
        self.settings.push(setting);
    }

    pub fn problem(&mut self, kind: ProblemKind, line: u32) {
        let problem = Problem { kind, line: Number::new(line) };
        if self.problems.len() < MAX_PROBLEMS && !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }
}

/// Interns strings into one buffer.
pub(super) struct Names {
    text: String,
    ends: Vec<usize>,
    /// From a name's hash to its id. A name whose slot is taken by another uses the next free hash.
    by_hash: FxHashMap<u64, NameId>,
}

impl Names {
    fn new() -> Self {
        let mut names =
            Self { text: String::new(), ends: Vec::new(), by_hash: FxHashMap::default() };
        names.intern("");
        names
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn text(&self, id: NameId) -> &str {
        let start = id.index().checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.text[start..self.ends[id.index()]]
    }

    pub(super) fn find(&self, name: &str) -> Option<NameId> {
        self.search(name).ok()
    }

    /// The id of a name, or else the hash that is free for it.
    fn search(&self, name: &str) -> Result<NameId, u64> {
        let mut hash = FxBuildHasher.hash_one(name);
        while let Some(&id) = self.by_hash.get(&hash) {
            if self.text(id) == name {
                return Ok(id);
            }
            hash = hash.wrapping_add(1);
        }
        Err(hash)
    }

    fn intern(&mut self, name: &str) -> NameId {
        let hash = match self.search(name) {
            Ok(id) => return id,
            Err(free) => free,
        };
        let id = self.ends.len().into();
        self.text.push_str(name);
        self.ends.push(self.text.len());
        self.by_hash.insert(hash, id);
        id
    }
}
