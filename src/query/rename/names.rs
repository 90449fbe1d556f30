//! Whether a symbol can have another name at all, and whether it can have this one.

use super::{Family, Subject, name_of};
use crate::error::{Error, Result};
use crate::facts::{Flags, SymbolKind};
use crate::index::{Proposed, View};
use crate::query::support::doubt::{Doubter, Need};
use crate::query::support::facts_of;
use crate::resolve::{self, Files, Target};

const ALTERNATIVE: &str = "no file was changed; `check` lists the lines that depend on it";

pub(super) fn subject<'v>(shown: &'v View, selected: Target, name: &str) -> Result<Subject<'v>> {
    let view = shown.unscoped();
    let target = type_of_constructor(view, selected)?.unwrap_or(selected);
    let facts = facts_of(view, target.file)?;
    let (symbol, traits) = (facts.symbol(target.symbol), view.rules(facts).traits());
    let (old, naming, name) = (facts.name(symbol.name), traits.naming, name.trim());

    let sigil = naming.sigil(old);
    let new = format!("{sigil}{}", name.strip_prefix(sigil).unwrap_or(name));
    let subject = Subject { shown, view, target, symbol, traits, naming, old, new };

    let fixed = match symbol.kind {
        _ if target.file.is_installed() => Some("it belongs to a dependency"),
        _ if !view.dialect(target.file).is_built_in() => {
            Some("no use in its language can be proved")
        }
        _ if symbol.is_named_by_string() => Some("its name is a string"),
        _ if facts.name_columns(target.symbol).is_empty() => {
            Some("its name comes from its file or its place")
        }
        SymbolKind::Constructor => Some("the language prescribes the name of a constructor"),
        _ if symbol.is(Flags::IMPLICIT) => Some("the language calls it by this name"),
        _ => None,
    };
    if let Some(cause) = fixed {
        return Err(subject.refusal(cause).hint(ALTERNATIVE));
    }

    let (new, language) = (&subject.new, view.dialect(target.file).language());
    let is_member = facts.is_member(target.symbol);
    if name.is_empty() {
        Err(Error::new("the new name is empty").hint(format!("give one, as in `rename {old} NEW`")))
    } else if new == old {
        Err(subject.conflict("that is its name already"))
    } else if !naming.is_valid(new, symbol.kind) || naming.sigil(new) != sigil {
        Err(subject
            .refusal(format_args!("that is no such name in {language}"))
            .hint("give the bare name: letters, digits and underscores, with no digit first"))
    } else if naming.is_reserved(new, is_member) {
        Err(subject.conflict(format_args!("that word is reserved in {language}")))
    } else if traits.calls.has_overloads
        && facts
            .ancestors(target.symbol)
            .next()
            .is_some_and(|(_, it)| it.kind.is_nominal() && facts.name(it.name) == new)
    {
        Err(subject.conflict("that is the name of its type"))
    } else if let Some(cause) = (naming.misfit)(symbol, old, new) {
        Err(subject.conflict(cause))
    } else {
        Ok(subject)
    }
}

/// A constructor that bears its type's name stands for the type.
fn type_of_constructor(view: &View, target: Target) -> Result<Option<Target>> {
    let facts = facts_of(view, target.file)?;
    let symbol = facts.symbol(target.symbol);
    let owner =
        (symbol.kind == SymbolKind::Constructor).then(|| resolve::owner(view, target)).flatten();

    Ok(owner.filter(|&owner| {
        name_of(view, owner) == Some(facts.name(symbol.name).trim_start_matches('~'))
    }))
}

/// Refuses a name that is taken beside a member of the family, and a family that reaches outside the repository.
pub(super) fn require_free(
    subject: &Subject<'_>,
    before: &Proposed<'_>,
    family: &Family,
) -> Result<()> {
    let doubter = Doubter::new(subject.shown, Need::Verdict);
    for &member in &family.members {
        let facts = facts_of(subject.view, member.file)?;
        let (old, own) = (facts.name(facts.symbol(member.symbol).name), subject.describe(member));
        let Some(new) = family.new_name(subject, old) else { continue };

        if family.leads.contains_key(&member) {
            let above = resolve::overridden_outside(before, member, old);
            if let Some(above) = above.or(doubter.overridden_outside(member)?) {
                let cause = format!("{own} overrides {above}, which is outside the repository");
                return Err(subject.refusal(cause).hint(ALTERNATIVE));
            }
            if let Some(above) = resolve::overridden_outside(before, member, &new) {
                return Err(subject.conflict(format_args!("{own} would override {above}")));
            }
        }
        if let Some(rival) = resolve::rival(before, member, &new).filter(|it| !family.has(*it)) {
            return Err(
                subject.conflict(format_args!("it would collide with {}", subject.describe(rival)))
            );
        }
    }
    Ok(())
}
