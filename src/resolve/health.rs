//! Whether references are sound. Comparing two views by it tells what a change broke.

use super::*;
use crate::facts::{Expr, ExprId, Facts, Flags, Import, Reference, Role, SymbolKind};

/// What the stubs of several languages call their numbers.
const NUMBERS: &str = "int float Number double long Int32 Int64 Double int64 float64";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    Linked(Target, Confidence),
    /// It calls this function, which does not take that many arguments, or none of these names.
    Miscalled(Target, Confidence),
    /// It names this symbol, which is private to another place.
    Hidden(Target),
    /// The place that must hold the name is known, and lacks it.
    Missing,
    Undecided,
    Outside,
}

/// For each file, the health of the references that `keep` admits.
pub fn health(
    files: &dyn Files,
    which: &[FileId],
    keep: impl Fn(FileId, &Facts, &Reference) -> bool + Sync,
) -> Vec<Vec<(Reference, Health)>> {
    forward::map_files(files, which, |r, id| {
        let Some(file) = r.source(id) else { return Vec::new() };
        let kept = file.facts.references().filter(|reference| keep(id, file.facts, reference));
        kept.map(|reference| (reference, r.health(file, reference))).collect()
    })
}

/// Those of a file's imports that lead to no symbol of the repository.
pub fn foreign_imports<'i>(
    files: &dyn Files,
    file: FileId,
    imports: impl Iterator<Item = &'i Import>,
) -> Vec<&'i Import> {
    Resolver::with(files, |r| {
        let is_ours = |import: &Import| {
            let found = r.source(file).and_then(|file| r.ask(|| r.lookup(file, import.target)));
            found.is_some_and(|(found, _)| found.hits().iter().any(|hit| hit.def.is_ours()))
        };
        imports.filter(|import| !is_ours(import)).collect()
    })
}

impl<'a> Resolver<'a> {
    pub(super) fn health(&self, file: &'a Source<'a>, reference: Reference) -> Health {
        let judge = || {
            let Named { found, callee, arguments, .. } = self.named(file, reference);
            let is_call = matches!(reference.role, Role::Call | Role::Implicit);
            (
                found,
                arguments
                    .filter(|_| is_call && !found.hits().is_empty())
                    .and_then(|given| self.miscalled(file, callee, given)),
            )
        };
        let judged = self.ask(judge);

        // A stub answers to its name whether or not that is imported.
        let is_ours =
            judged.is_some_and(|((found, _), _)| found.hits().iter().any(|it| it.def.is_ours()));
        if !is_ours && (file.rules.absence().lacks_import)(file, reference) {
            return Health::Missing;
        }
        match judged {
            // A guess that the call does not fit, or that lacks the name, is most likely a wrong one.
            Some(((_, Some(callee)), Confidence::Guessed)) => {
                Health::Linked(callee, Confidence::Guessed)
            }
            Some(((Lookup::Missing, _), Confidence::Guessed)) => Health::Undecided,
            Some(((_, Some(callee)), confidence)) => Health::Miscalled(callee, confidence),
            Some(((Lookup::Missing, _), _)) => Health::Missing,
            Some(((Lookup::Unknown | Lookup::Other(Value::Unknown), _), _)) | None => {
                Health::Undecided
            }
            Some(((found, _), _)) => match self.meaning(file, reference) {
                Meaning::Linked { targets, confidence } => {
                    let hidden = self.ask(|| self.out_of_reach(file, reference, found.hits()));
                    match hidden.and_then(|it| it.0).filter(|_| confidence != Confidence::Guessed) {
                        Some(target) => Health::Hidden(target),
                        None => Health::Linked(targets[0], confidence),
                    }
                }
                Meaning::NameOnly => Health::Undecided,
                Meaning::Dangling | Meaning::Outside => Health::Outside,
            },
        }
    }

    /// Whether a number is written for a parameter that is declared as a string, or the reverse.
    fn is_given_wrong_literal(&self, callee: Hit<'a>, arguments: Arguments<'a>) -> bool {
        let (file, types) = (arguments.file, &arguments.file.rules.traits().types);
        let is_text = |value: Value<'a>| {
            let name = self.widened(value, file).builtin_name()?;
            let is_number = NUMBERS.split(' ').any(|it| it == name);
            (is_number || name == types.string_type).then_some(!is_number)
        };
        let is_literal = |expr| match file.facts.expr(expr) {
            Expr::Instance(class) => matches!(file.facts.expr(class), Expr::Builtin(_)),
            other => matches!(other, Expr::Text(_)),
        };

        let pairing = arguments.pair_with(callee);
        !arguments.has_spread()
            && pairing.takers().enumerate().any(|(index, parameter)| {
                let declared = parameter.filter(|_| is_literal(arguments.exprs[index]));
                let wanted = declared
                    .and_then(|it| is_text(self.aside(|| self.value(callee.def.file, it.value))));
                wanted.is_some_and(|wanted| is_text(arguments.value(self, index)) == Some(!wanted))
            })
    }

    fn miscalled(
        &self,
        file: &'a Source<'a>,
        callee: ExprId,
        arguments: Arguments<'a>,
    ) -> Option<Target> {
        let traits = file.rules.traits();
        let hits = match self.callee(file, callee, arguments) {
            // A base that we cannot see into may have further overloads.
            Value::Callable([Hit { receiver: Some(receiver), .. }, ..], _)
                if traits.calls.has_overloads
                    && !traits.calls.chooses_overloads
                    && self.has_foreign_ancestor(**receiver) =>
            {
                return None;
            }
            Value::Callable(hits, _) => hits,
            // A struct can be made with no arguments, whatever constructors it declares.
            Value::Type(Value::Object(def, _))
                if def.kind() == SymbolKind::Struct && arguments.exprs.is_empty() =>
            {
                return None;
            }
            class @ Value::Type(_) => {
                self.slice(&file.rules.constructors(self, self.instance(class)))
            }
            _ => return None,
        };
        // A parameter that is given the type `void` may be left out.
        let lacks_only_void = |hit: &Hit<'a>| {
            let left_out = hit.passed_parameters().get(arguments.exprs.len()..).unwrap_or(&[]);
            let is_void = |value: Value<'a>| value.is_void() || value == Value::Nothing;
            !left_out.is_empty()
                && left_out.iter().all(|parameter| is_void(self.parameter_type(*hit, parameter)))
        };
        let refuses = |hit: &Hit<'a>| {
            file.rules.refuses(self, *hit, arguments).unwrap_or_else(|| {
                hit.def.kind().is_callable()
                    && !hit.def.is(Flags::PROVIDER)
                    && (!overloads::takes_count(*hit, arguments) && !lacks_only_void(hit)
                        || self.is_given_wrong_literal(*hit, arguments))
            })
        };
        let refusing = self.representative(hits.first().filter(|_| hits.iter().all(refuses))?.def);
        // A constructor that is declared in its type's header is no symbol of its own.
        refusing.target().or_else(|| refusing.parent()?.target())
    }
}
