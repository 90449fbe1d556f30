//! Finding a name among the definitions and imports of a scope.

use super::*;
use crate::facts::{Expr, ExprId, Flags, FrameKind, Import, NameId, Space, Symbol, SymbolId};

/// Among more symbols than this, the wanted ones are found by bisection.
const MOST_SCANNED: usize = 128;

/// The symbols of large files, sorted once for all resolvers of a view.
#[derive(Default)]
struct Sorted(Remembered<(FileId, Order), [SymbolId]>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Order {
    /// All, by their frames.
    All,
    /// Those of a name, by their frames.
    Named(NameId),
    /// The same, and then by the types of their parameters.
    Overloads(NameId),
}

impl OfPaths for Sorted {
    fn follow(&mut self, _: &Saves) {
        *self = Self::default();
    }
}

impl<'a> Resolver<'a> {
    /// What a name or a member means. For any other expression, its value.
    pub fn lookup(&self, file: &'a Source<'a>, expr: ExprId) -> Lookup<'a> {
        self.lookup_as(file, expr, Space::Any)
    }

    /// An import binds a name in every space, so its target is looked up in the space of each use.
    pub fn lookup_as(&self, file: &'a Source<'a>, expr: ExprId, wanted: Space) -> Lookup<'a> {
        let query = |name, space| Query {
            name: file.facts.name(name),
            space: if space == Space::Any { wanted } else { space },
            from: file,
        };
        match file.facts.expr(expr) {
            Expr::Name { space, name, frame } => self.memo(Key::Lookup(file, expr, wanted), || {
                file.rules.name(self, Place { file, frame }, query(name, space))
            }),
            Expr::Member { space, name, of } => self.memo(Key::Lookup(file, expr, wanted), || {
                let query = query(name, space);
                match self.member(self.value(file, of), query) {
                    unfound @ (Lookup::Missing | Lookup::Unknown) if !file.is_installed() => {
                        file.rules.unfound_member(self, of, query).unwrap_or(unfound)
                    }
                    found => found,
                }
            }),
            Expr::Symbol(id) => Lookup::Symbols(self.slice(&[file.def(id).into()])),
            Expr::Request { method, path } => self.requested(file, file.facts.name(method), path),
            Expr::Dispatch(message) => self.handlers(file, message),
            Expr::Builtin(name) => self.builtin_types(file, file.facts.name(name)),
            Expr::Operation {
                operator: operator @ crate::facts::OperatorId::Keyword,
                operands,
            } => {
                let operands = file.facts.list(operands);
                self.taker_of_keyword(Operation { operator, file, operands })
            }
            Expr::Operation { operator, operands } => {
                self.memo(Key::Lookup(file, expr, Space::Any), || {
                    let operands = file.facts.list(operands);
                    let meant = file.rules.look_up(self, Operation { operator, file, operands });
                    meant.unwrap_or_else(|| Lookup::Other(self.value(file, expr)))
                })
            }
            _ => Lookup::Other(self.value(file, expr)),
        }
    }

    /// A name that `place` itself defines or imports.
    pub fn bound_in(&self, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
        self.named_in(place, query).or_else(|| self.through_wildcards(place, query, |_| true))
    }

    /// The same, leaving out wildcard imports.
    pub fn named_in(&self, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
        let Some(name) = place.file.facts.find_name(query.name) else { return Lookup::Missing };
        let defined = self.symbols(self.defined_as(place, name, query.space).map(Hit::from));
        defined.or_else(|| {
            let imports =
                place.file.facts.imports_named(name).filter(|import| import.frame == place.frame);
            Lookup::best(imports.map(|import| self.imported(place.file, import, query.space)))
        })
    }

    /// The symbols that `place` itself defines under this name.
    pub fn defined_in(
        &self,
        place: Place<'a>,
        query: Query<'a>,
    ) -> impl Iterator<Item = Def<'a>> + use<'a> {
        let name = place.file.facts.find_name(query.name);
        name.map(|name| self.defined_as(place, name, query.space)).into_iter().flatten()
    }

    pub(super) fn defined_as(
        &self,
        place: Place<'a>,
        name: NameId,
        space: Space,
    ) -> impl Iterator<Item = Def<'a>> + use<'a> {
        let Place { file, frame } = place;
        let bisected = self.bisect(file, Order::Named(name), |it| it.frame.index(), frame.index());
        let scanned = bisected.is_none().then(|| {
            let named = file.facts.symbols_named(name).filter(move |(_, it)| it.frame == frame);
            named.map(|(id, _)| file.def(id))
        });

        let defs = scanned.into_iter().flatten().chain(bisected.into_iter().flatten());
        defs.filter(move |&def| space == Space::Any || file.rules.accepts(space, def))
    }

    /// [`Def::member_defs`] for a question that may be asked of each type of a large file.
    pub fn member_defs(&self, def: Def<'a>) -> Vec<Def<'a>> {
        let Some(Place { file, frame }) = def.members() else { return Vec::new() };
        self.bisect(file, Order::All, |it| it.frame.index(), frame.index())
            .map_or_else(|| def.member_defs().collect(), Vec::from_iter)
    }

    /// The symbols in `order` that have this key. `None` if they are so few that a scan is cheaper.
    fn bisect<K: Ord, F: Fn(&Symbol) -> K>(
        &self,
        file: &'a Source<'a>,
        order: Order,
        key: F,
        wanted: K,
    ) -> Option<impl Iterator<Item = Def<'a>> + use<'a, K, F>> {
        let (facts, count) = (file.facts, file.facts.symbols().size_hint().0);
        let name = match order {
            // Sorting all symbols costs as much as many scans.
            Order::All if count > 16 * MOST_SCANNED => None,
            Order::Named(name) | Order::Overloads(name) if count > MOST_SCANNED => {
                facts.symbols_named(name).nth(MOST_SCANNED)?;
                Some(name)
            }
            _ => return None,
        };

        let key_of = |&id: &SymbolId| key(facts.symbol(id));
        let kept = self.files.shared_by_paths().unwrap_or(&self.own).of_paths(Sorted::default);
        let sorted = kept.0.get((file.id?, order), || {
            let mut ids: Vec<_> = match name {
                Some(name) => facts.symbols_named(name).map(|(id, _)| id).collect(),
                None => facts.symbols().map(|(id, _)| id).collect(),
            };
            ids.sort_by_cached_key(key_of);
            ids.into()
        });

        let start = sorted.partition_point(|id| key_of(id) < wanted);
        let end = sorted.partition_point(|id| key_of(id) <= wanted);
        Some((start..end).map(move |at| file.def(sorted[at])))
    }

    /// What an import by name leads to. It is `Missing` only in a space that the import does not fill.
    pub fn imported(&self, file: &'a Source<'a>, import: &Import, space: Space) -> Lookup<'a> {
        self.lookup_as(file, import.target, space).or_else(|| {
            match self.lookup(file, import.target) {
                Lookup::Missing => Lookup::Unknown,
                _ => Lookup::Missing,
            }
        })
    }

    /// A name that one of the wildcard imports of `place` brings in.
    pub fn through_wildcards(
        &self,
        place: Place<'a>,
        query: Query<'a>,
        admit: impl Fn(&Import) -> bool,
    ) -> Lookup<'a> {
        let wildcards = place
            .file
            .facts
            .imports_named(NameId::NONE)
            .filter(|import| import.frame == place.frame && admit(import));
        let mut is_open = false;
        let results = wildcards.map(|import| self.through_wildcard(place.file, import, query));
        match Lookup::best(results.inspect(|&found| is_open |= found == Lookup::Unknown)) {
            // A module that was not found is as likely to hold the name as a foreign one.
            Lookup::Other(Value::Foreign(_)) if is_open => Lookup::Unknown,
            found => found,
        }
    }

    pub(super) fn through_wildcard(
        &self,
        file: &'a Source<'a>,
        import: &Import,
        query: Query<'a>,
    ) -> Lookup<'a> {
        // The memo cuts cycles of modules that import all of each other.
        let key = Key::Wildcard(file, import.target, self.alloc(query));
        self.memo(key, || file.rules.wildcard(self, self.value(file, import.target), query))
    }

    pub fn in_prelude(&self, query: Query<'a>) -> Lookup<'a> {
        let file = self.prelude(query.from);
        // A language may read the top of a file as the inside of the namespace that has no name.
        let is_top = |place: &Place<'a>| {
            matches!(place.kind(), FrameKind::File | FrameKind::Module)
                && place.owner().is_none_or(|owner| owner.name().is_empty())
        };
        let tops = file.facts.frames().map(|(frame, _)| Place { file, frame }).take_while(is_top);
        Lookup::first(tops.map(|place| self.named_in(place, query)))
    }

    /// The standard library's types of this name. Where `List` and `List<T>` differ, the plain one is first.
    pub(super) fn builtin_types(&self, from: &'a Source<'a>, name: &'a str) -> Lookup<'a> {
        self.memo(Key::text(Memo::Builtin, from.rules.traits().family, name), || {
            let [plain, generic] = [Space::Type, Space::Generic]
                .map(|space| self.in_prelude(Query { name, space, from }));
            let further = generic
                .hits()
                .iter()
                .filter(|hit| hit.def.kind().is_type() && !plain.hits().contains(hit));
            if further.clone().next().is_none() {
                plain
            } else {
                self.symbols(plain.hits().iter().chain(further).copied())
            }
        })
    }

    /// The symbols that share the name and the scope of `def`, leaving out true overloads.
    pub fn namesakes_in_scope(&self, def: Def<'a>) -> Vec<Def<'a>> {
        let symbol = def.symbol();
        if symbol.frame.some().is_none() {
            return vec![def];
        }
        let rules = def.file.rules;
        let same_space = |other: &Def<'a>| {
            [Space::Type, Space::Value, Space::Call, Space::Macro]
                .into_iter()
                .all(|space| rules.accepts(space, *other) == rules.accepts(space, def))
        };
        let same_signature = |other: &Def<'a>| {
            let values = |def: Def<'a>| def.parameters().iter().map(|parameter| parameter.value);
            !rules.traits().calls.has_overloads
                || values(*other).eq(values(def))
                    && other.symbol().type_parameters.len == symbol.type_parameters.len
                    && other.is(Flags::STATIC) == def.is(Flags::STATIC)
        };
        let same_side = |other: &Def<'a>| {
            !def.file.rules.traits().types.has_static_side
                || other.is(Flags::STATIC) == def.is(Flags::STATIC)
        };

        let signature = |it: &Symbol| {
            let types = def.file.facts.parameters(it).iter().map(|it| it.value.index());
            (it.frame.index(), Vec::from_iter(types))
        };
        let alike = rules.traits().calls.has_overloads.then(|| {
            self.bisect(def.file, Order::Overloads(symbol.name), signature, signature(symbol))
        });
        let all = || self.defined_as(def.place(), symbol.name, Space::Any).collect();
        let namesakes = alike.flatten().map_or_else(all, Vec::from_iter);
        namesakes.into_iter().filter(same_signature).filter(same_space).filter(same_side).collect()
    }
}
