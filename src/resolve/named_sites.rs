//! The sites that spell a name, with what a rename must know of each.

use super::*;
use crate::facts::{Expr, Flags, Posting, Reference, Space, SymbolKind};

/// A reference that spells one of the names in question.
pub struct NamedSite {
    pub file: FileId,
    pub reference: Reference,
    pub meaning: Meaning,
    /// Whether its receiver may as well be of a type outside the repository, which keeps its names.
    pub is_shared: bool,
    /// Whether it is a member of a value, as opposed to a module or a type.
    pub is_of_value: bool,
    /// Whether it is known to mean something that has no symbol: a parameter, or a dependency's definition.
    pub is_explained: bool,
    /// Whether its receiver is a library's stand-in for any object.
    pub is_of_double: bool,
}

/// In the files of a family, in the order of their paths.
pub fn sites_named(files: &dyn Files, family: &str, names: &[&str]) -> Vec<NamedSite> {
    let mut which: Vec<_> =
        names.iter().flat_map(|name| files.posted(Posting::Mentions, name)).collect();
    which.sort_by_key(|file| file.0);
    which.dedup();

    let found = forward::map_files(files, &which, |r, id| {
        let Some(file) = r.source(id).filter(|file| file.rules.traits().family == family) else {
            return Vec::new();
        };
        let named = file.facts.references().filter(|it| names.contains(&file.facts.name(it.name)));
        named.map(|reference| r.named_site(id, file, reference)).collect()
    });
    found.into_iter().flatten().collect()
}

/// Whether code in a file can name one of these symbols.
pub fn is_in_sight(files: &dyn Files, from: FileId, family: &[Target]) -> bool {
    Resolver::with(files, |r| {
        let Some(file) = r.source(from) else { return true };
        let sees = |def: Def<'_>| def.file.id == file.id || !def.file.facts.is_confined(def.id);
        let mut defs = family.iter().filter_map(|&target| r.def(target)).filter(|&def| sees(def));
        defs.any(|def| {
            def.file == file || r.ask(|| def.file.rules.may_see(r, def, file)).is_none_or(|it| it.0)
        })
    })
}

/// Whether the position of an undecided site admits one of these symbols, as that of a call may not admit a field.
pub fn may_be_meant(files: &dyn Files, site: &NamedSite, family: &[Target]) -> bool {
    Resolver::with(files, |r| {
        let Some(file) = r.source(site.file) else { return true };
        let named = unseen::named(file.facts, &site.reference);
        let (Expr::Name { space, .. } | Expr::Member { space, .. }) = named else { return true };

        family.iter().filter_map(|&target| r.def(target)).any(|def| {
            let is_plain = std::ptr::eq(file.rules.traits(), def.file.rules.traits())
                && def.name() == file.facts.name(site.reference.name)
                && !def.kind().is_type()
                && def.kind() != SymbolKind::Constructor;
            let is_selected = site.is_of_value
                && def.file.facts.is_confined(def.id)
                && !def.file.facts.is_member(def.id);
            !is_selected && (!is_plain || space == Space::Any || file.rules.accepts(space, def))
        })
    })
}

/// Whether a type of this name is likely to stand in for another in a test.
pub(super) fn is_double(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["mock", "fake", "stub", "dummy", "spy", "patch", "autospec"].iter().any(|it| name.contains(it))
}

impl<'a> Resolver<'a> {
    fn named_site(&self, id: FileId, file: &'a Source<'a>, reference: Reference) -> NamedSite {
        let meaning = self.meaning(file, reference);
        let judged = self.ask(|| {
            let Named { found, callee, .. } = self.named(file, reference);
            let is_outside = |result: &Lookup<'a>| {
                matches!(result, Lookup::Other(Value::Foreign(_)))
                    || result.hits().first().is_some_and(|hit| !hit.def.is_ours())
            };
            let is_shared =
                matches!(found, Lookup::Several(results) if results.iter().any(is_outside));

            let is_holder = |it: &Value<'a>| matches!(it, Value::Module(_) | Value::Type(_));
            let is_of_value = matches!(file.facts.expr(callee), Expr::Member { of, .. }
                if !self.value(file, of).choices().iter().any(is_holder));

            let is_explained = found == Lookup::Other(Value::Nothing)
                || found.hits().first().is_some_and(|hit| hit.def.file.is_installed());
            let is_of_double = matches!(file.facts.expr(callee), Expr::Member { of, .. }
                if matches!(self.value(file, of), Value::Foreign(it) if is_double(it.name)));
            [is_shared, is_of_value, is_explained, is_of_double]
        });

        let [is_shared, is_of_value, is_explained, is_of_double] =
            judged.map(|(it, _)| it).unwrap_or_default();
        NamedSite {
            file: id,
            reference,
            meaning,
            is_shared,
            is_of_value,
            is_explained,
            is_of_double,
        }
    }

    /// What a keyword argument sets: the field of its name, unless it is a mere parameter.
    pub(super) fn taker_of_keyword(&self, operation: Operation<'a>) -> Lookup<'a> {
        let (from, Value::Text(name)) = (operation.file, operation.operand(self, 1)) else {
            return Lookup::Unknown;
        };
        let takes_it = |hit: &Hit<'a>| {
            let is_called_so = |it| hit.def.file.facts.name(it).trim_start_matches('$') == name;
            hit.def
                .parameters()
                .iter()
                .any(|it| is_called_so(it.name) && !it.flags.has(Flags::REST))
        };
        let parameter = Lookup::Other(Value::Nothing);

        let object = match operation.operand(self, 0) {
            Value::Callable(hits, _) if hits.iter().any(takes_it) => return parameter,
            class @ Value::Type(_) => self.instance(class),
            _ => return Lookup::Unknown,
        };
        let field = self.member(object, Query { name, space: Space::Value, from });
        let declared = field.hits().first().map(|hit| hit.def).filter(|it| !it.is(Flags::ASSIGNED));

        let constructors = from.rules.constructors(self, object);
        let Some(constructor) = constructors.iter().find(|hit| takes_it(hit)).map(|hit| hit.def)
        else {
            return declared
                .filter(|it| !it.kind().is_callable())
                .map_or(Lookup::Unknown, |_| field);
        };
        let header = constructor.symbol().start_line..=constructor.symbol().signature_end_line;
        let is_in_header =
            |it: Def<'a>| it.file == constructor.file && header.contains(&it.symbol().name_line);
        if declared.is_some_and(is_in_header) { field } else { parameter }
    }
}
