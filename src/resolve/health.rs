//! Whether references are sound. Comparing two views by it tells what a change broke.

use super::*;
use crate::facts::{Facts, Reference, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    Linked(Target, Confidence),
    /// It calls this function, which does not take that many arguments, or none of these names.
    Miscalled(Target),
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

impl<'a> Resolver<'a> {
    fn health(&self, file: &'a Source<'a>, reference: Reference) -> Health {
        let judge = || {
            let Named { found, callee, arguments, .. } = self.named(file, reference);
            let is_call = matches!(reference.role, Role::Call | Role::Implicit);
            match found {
                Lookup::Missing => Some(Health::Missing),
                Lookup::Unknown => Some(Health::Undecided),
                Lookup::Other(Value::Unknown) => Some(Health::Undecided),
                Lookup::Symbols(_) if is_call => self.miscalled(file, callee, arguments?).map(Health::Miscalled),
                _ => None,
            }
        };
        self.ask(judge).map_or(Some(Health::Undecided), |(health, _)| health).unwrap_or_else(|| {
            match self.meaning(file, reference) {
                Meaning::Linked { targets, confidence } => Health::Linked(targets[0], confidence),
                Meaning::NameOnly => Health::Undecided,
                Meaning::Dangling | Meaning::Outside => Health::Outside,
            }
        })
    }

    fn miscalled(
        &self,
        file: &'a Source<'a>,
        callee: crate::facts::ExprId,
        arguments: Arguments<'a>,
    ) -> Option<Target> {
        let hits = match self.callee(file, callee, arguments) {
            Value::Callable(hits, _) => hits,
            class @ Value::Type(_) => self.slice(&file.rules.constructors(self, self.instance(class))),
            _ => return None,
        };
        // A parameter that is given the type `void` may be left out.
        let lacks_only_void = |hit: &Hit<'a>| {
            let left_out = hit.passed_parameters().get(arguments.exprs.len()..).unwrap_or(&[]);
            let is_void = |value: Value<'a>| value.is_void() || value == Value::Nothing;
            !left_out.is_empty() && left_out.iter().all(|parameter| is_void(self.parameter_type(*hit, parameter)))
        };
        let refuses = |hit: &Hit<'a>| {
            hit.def.kind().is_callable() && !overloads::takes_count(*hit, arguments) && !lacks_only_void(hit)
        };
        hits.iter().all(refuses).then(|| self.representative(hits.first()?.def).target()).flatten()
    }
}
