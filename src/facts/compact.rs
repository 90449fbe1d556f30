//! Turns what a [`Builder`] collected into a block: only what a symbol, an import or a reference
//! can reach is kept, equal expressions become one, and names are sorted.

use rustc_hash::FxHashMap;

use super::expr::Operand;
use super::secrecy::Uses;
use super::*;

/// An expression that nests deeper is cut to `Unknown`. Inner references are compacted first, so
/// only a long chain of locals that spells no name gets this far.
const MAX_DEPTH: usize = 200;

impl Builder {
    /// Returns the block that [`Facts::open`] reads.
    pub fn finish(mut self) -> Vec<u8> {
        self.post_relations();
        self.strays.sort_unstable();
        self.strays.dedup();
        let mut facts = Compactor::new(&self).run();
        sort_names(&self, &mut facts);
        let block =
            rkyv::api::high::to_bytes_in::<_, rkyv::rancor::Failure>(&facts.facts, Vec::new());
        block.expect("the size limit keeps a block within rkyv's 32-bit offsets")
    }

    /// Files the keys by which backward searches find aliases, subtypes and extensions.
    fn post_relations(&mut self) {
        let mut found = Vec::new();
        for import in self.imports.iter().filter(|import| import.name != NameId::NONE) {
            let original = self.last_name(import.target);
            if !original.is_empty() && original != self.text(import.name) {
                found.push(keys::renames(original));
            }
        }
        for symbol in self.symbols.iter().filter(|symbol| symbol.kind != SymbolKind::TypeParameter)
        {
            found.extend(symbol.has_shape().then(|| keys::shape(symbol.shape_hash.get())));
            let is_free = symbol.is(Flags::STATIC) || symbol.parent.some().is_none();
            if symbol.kind.is_callable()
                && is_free
                && !symbol.is(Flags::BODILESS)
                && matches!(self.text(symbol.name), "main" | "Main")
            {
                found.push(keys::PROGRAM.to_owned());
            }
            if symbol.may_stand_for_type()
                && matches!(self.expr(symbol.value), Expr::Name { .. } | Expr::Member { .. })
            {
                found.push(keys::stands_for(self.last_name(symbol.value)));
            }
            if symbol.kind == SymbolKind::Extension {
                found.push(keys::extends(self.text(symbol.name)));
            }
            found.extend(
                self.items(symbol.bases).iter().map(|&base| keys::inherits(self.last_name(base))),
            );
        }
        for key in found {
            self.post(Posting::Key, &key);
        }
    }
}

/// Facts whose names still have the builder's ids.
struct Unsorted {
    facts: FileFacts,
    references: Vec<Reference>,
}

struct Compactor<'a> {
    builder: &'a Builder,
    /// For each of the builder's scopes, the nearest one that is kept.
    frame_ids: Vec<FrameId>,
    frames: Vec<Frame>,
    expr_ids: Vec<Option<ExprId>>,
    exprs: Vec<Expr>,
    distinct_exprs: FxHashMap<Expr, ExprId>,
    lists: Vec<ExprId>,
    distinct_lists: FxHashMap<Vec<ExprId>, ListId>,
    depth: usize,
}

impl<'a> Compactor<'a> {
    fn new(builder: &'a Builder) -> Self {
        let mut kept: Vec<_> =
            builder.frames.iter().map(|frame| frame.kind != FrameKind::Block).collect();
        let binding = builder
            .symbols
            .iter()
            .map(|symbol| symbol.frame)
            .chain(builder.imports.iter().map(|import| import.frame));
        for frame in binding.filter_map(FrameId::some) {
            kept[frame.index()] = true;
        }
        let (mut frame_ids, mut frames) = (Vec::<FrameId>::new(), Vec::new());
        for (frame, kept) in builder.frames.iter().zip(kept) {
            let parent =
                frame.parent.some().map_or(FrameId::NONE, |parent| frame_ids[parent.index()]);
            frame_ids.push(if kept { frames.len().into() } else { parent });
            if kept {
                frames.push(Frame { parent, ..*frame });
            }
        }
        Self {
            builder,
            frame_ids,
            frames,
            expr_ids: vec![None; builder.exprs.len()],
            exprs: vec![Expr::Unknown],
            distinct_exprs: FxHashMap::from_iter([(Expr::Unknown, ExprId::UNKNOWN)]),
            lists: vec![ExprId::new(0)],
            distinct_lists: FxHashMap::from_iter([(Vec::new(), ListId::EMPTY)]),
            depth: 0,
        }
    }

    fn run(mut self) -> Unsorted {
        let builder = self.builder;
        let mut references = Vec::with_capacity(builder.references.len());
        for reference in &builder.references {
            if reference.name != NameId::NONE && !self.means_later_local(reference.expr) {
                references.push(Reference {
                    expr: self.expr(reference.expr),
                    within: self.listed(reference.within),
                    is_compared: reference.is_compared && reference.role == Role::Read,
                    ..*reference
                });
            }
        }
        // An extractor may read a piece of syntax twice; the first reading stands.
        references.sort_by_key(|reference| (reference.line, reference.column));
        references.dedup_by_key(|reference| {
            // Several routes may stand at one place, each with its own way to the handler.
            let route = reference
                .within
                .some()
                .filter(|&within| builder.symbol(within).kind == SymbolKind::Route);
            // A shorthand is both a key and a value.
            let at = Position { line: reference.line, column: reference.column };
            let is_value = builder.abbreviated.contains(&(at.line, at.column))
                && matches!(self.exprs[reference.expr.index()], Expr::Name { .. });
            (at, reference.name, route, is_value)
        });
        self.hand_to_routes(&mut references);
        for &(span, origin) in &builder.origins {
            within(&mut references, span)
                .filter(|reference| reference.origin == NameId::NONE)
                .for_each(|reference| reference.origin = origin);
        }

        let symbols = builder.symbols.iter().map(|symbol| Symbol {
            frame: self.frame(symbol.frame),
            members: self.frame(symbol.members),
            value: self.expr(symbol.value),
            bases: self.list(symbol.bases),
            ..*symbol
        });
        let symbols = symbols.collect();
        let parameters = builder
            .parameters
            .iter()
            .map(|parameter| Parameter { value: self.expr(parameter.value), ..*parameter })
            .collect();
        let imports = builder
            .imports
            .iter()
            .map(|import| Import {
                frame: self.frame(import.frame),
                target: self.expr(import.target),
                ..*import
            })
            .collect();
        let registrations = builder.registrations.iter().map(|registration| Registration {
            subject: self.expr(registration.subject),
            path: self.expr(registration.path),
            child: self.expr(registration.child),
            ..*registration
        });
        let registrations = registrations.collect();
        let mut problems = builder.problems.clone();
        problems.sort_by_key(|problem| (problem.line, problem.kind));
        let facts = FileFacts {
            dialect: builder.dialect,
            line_count: Number::new(builder.line_count),
            name_text: String::new(),
            name_ends: Vec::new(),
            name_postings: Vec::new(),
            symbols,
            symbols_by_name: Vec::new(),
            written_names: builder.written_names.clone(),
            parameters,
            frames: self.frames,
            imports,
            exprs: self.exprs,
            lists: self.lists,
            references: Vec::new(),
            registrations,
            strays: builder.strays.clone(),
            settings: builder.settings.clone(),
            problems,
        };
        Unsorted { facts, references }
    }

    /// A route is known only after its handlers were read. It takes the references that no symbol inside it holds.
    fn hand_to_routes(&self, references: &mut [Reference]) {
        let routes = self
            .builder
            .registrations
            .iter()
            .filter(|registration| registration.kind == RegistrationKind::Route);
        for registration in routes
            .filter(|registration| !self.builder.symbol(registration.symbol).is(Flags::ASSIGNED))
        {
            for reference in within(references, registration.span) {
                let is_inside = |around: &Symbol| {
                    around.kind == SymbolKind::Route
                        || (around.name_line.get(), around.name_column.get())
                            >= registration.span.start()
                };
                if !reference
                    .within
                    .some()
                    .is_some_and(|within| is_inside(self.builder.symbol(within)))
                {
                    reference.within = registration.symbol;
                }
            }
        }
    }

    fn frame(&self, id: FrameId) -> FrameId {
        id.some().map_or(id, |id| self.frame_ids[id.index()])
    }

    fn listed(&self, mut id: SymbolId) -> SymbolId {
        while let Some(unlisted) =
            id.some().map(|id| self.builder.symbol(id)).filter(|symbol| !symbol.is_listed())
        {
            id = unlisted.parent;
        }
        id
    }

    fn later_local(&self, expr: Expr) -> Option<ExprId> {
        match expr {
            Expr::Name { space: Space::Any | Space::Value | Space::Call, name, frame } => {
                self.builder.locals.declared_later(&self.builder.frames, frame, name)
            }
            _ => None,
        }
    }

    fn means_later_local(&self, mut id: ExprId) -> bool {
        while let Expr::Call { callee: inner, .. }
        | Expr::Construct { class: inner, .. }
        | Expr::Apply { generic: inner, .. } = self.builder.expr(id)
        {
            id = inner;
        }
        self.later_local(self.builder.expr(id)).is_some()
    }

    fn expr(&mut self, id: ExprId) -> ExprId {
        if let Some(done) = self.expr_ids[id.index()] {
            return done;
        }
        if self.depth == MAX_DEPTH {
            return ExprId::UNKNOWN;
        }
        // A local that was declared later may hold an expression that mentions it.
        self.expr_ids[id.index()] = Some(ExprId::UNKNOWN);
        self.depth += 1;
        let mut expr = self.builder.expr(id);
        let compacted = match self.later_local(expr) {
            Some(value) => self.expr(value),
            None => {
                expr.for_each_operand(|operand| match operand {
                    Operand::Expr(id) => *id = self.expr(*id),
                    Operand::List(id) => *id = self.list(*id),
                    Operand::Frame(id) => *id = self.frame(*id),
                    Operand::Name(_) => {}
                });
                *self.distinct_exprs.entry(expr).or_insert_with(|| {
                    self.exprs.push(expr);
                    (self.exprs.len() - 1).into()
                })
            }
        };
        self.depth -= 1;
        self.expr_ids[id.index()] = Some(compacted);
        compacted
    }

    fn list(&mut self, id: ListId) -> ListId {
        let items: Vec<_> = self.builder.items(id).iter().map(|&item| self.expr(item)).collect();
        *self.distinct_lists.entry(items).or_insert_with_key(|items| {
            let id = self.lists.len().into();
            self.lists.push(items.len().into());
            self.lists.extend(items);
            id
        })
    }
}

/// The references are sorted by position.
fn within(references: &mut [Reference], span: Span) -> impl Iterator<Item = &mut Reference> {
    let first =
        references.partition_point(|reference| (reference.line, reference.column) < span.start());
    references[first..].iter_mut().take_while(move |reference| span.holds(reference))
}

impl Unsorted {
    fn for_each_name(&mut self, mut visit: impl FnMut(&mut NameId, Option<Posting>)) {
        let facts = &mut self.facts;
        for symbol in &mut facts.symbols {
            let posting = symbol.is_listed().then_some(Posting::Defines);
            visit(&mut symbol.name, posting);
            visit(&mut symbol.parameter_types, None);
        }
        for reference in &mut self.references {
            visit(&mut reference.name, Some(Posting::Mentions));
            visit(&mut reference.origin, None);
        }
        facts.parameters.iter_mut().for_each(|parameter| visit(&mut parameter.name, None));
        facts.imports.iter_mut().for_each(|import| visit(&mut import.name, None));
        for setting in &mut facts.settings {
            visit(&mut setting.key, None);
            visit(&mut setting.value, None);
        }
        for expr in &mut facts.exprs {
            expr.for_each_operand(|operand| {
                if let Operand::Name(name) = operand {
                    visit(name, None);
                }
            });
        }
    }
}

/// Writes the name table, and then the tables whose order or encoding depends on it.
fn sort_names(builder: &Builder, unsorted: &mut Unsorted) {
    let mut postings: Vec<Option<u8>> = vec![None; builder.names.len()];
    let mut keep = |name: NameId, posting: Option<Posting>| {
        *postings[name.index()].get_or_insert(0) |= posting.map_or(0, Posting::bit)
    };
    keep(NameId::NONE, None);
    builder.posted.iter().for_each(|&(name, posting)| keep(name, Some(posting)));
    unsorted.for_each_name(|name, posting| keep(*name, posting));

    let uses = Uses::of(builder, &unsorted.facts, &unsorted.references);
    let kept = postings.iter().enumerate().filter_map(|(index, bits)| Some((index, (*bits)?)));
    let mut kept: Vec<_> =
        kept.map(|(index, bits)| (uses.text(builder, index.into()), index, bits)).collect();
    kept.sort_unstable();

    // Names that were masked may have become one.
    let mut new_ids = vec![NameId::NONE; postings.len()];
    for (new, same) in kept.chunk_by(|one, other| one.0 == other.0).enumerate() {
        same.iter().for_each(|&(_, old, _)| new_ids[old] = new.into());
        unsorted.facts.name_text.push_str(&same[0].0);
        unsorted.facts.name_ends.push(unsorted.facts.name_text.len().into());
        unsorted.facts.name_postings.push(same.iter().fold(0, |all, (.., bits)| all | bits));
    }
    unsorted.for_each_name(|name, _| *name = new_ids[name.index()]);

    let facts = &mut unsorted.facts;
    facts.drop_implied_lengths(&mut unsorted.references);
    facts.references = reference::encode(&unsorted.references);
    facts.imports.sort_by_key(|import| import.name);
    facts.symbols_by_name = (0..facts.symbols.len()).map(SymbolId::from).collect();
    facts.symbols_by_name.sort_by_key(|id| facts.symbols[id.index()].name);
}
