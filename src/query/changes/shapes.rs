//! Untouched code that takes a result, or builds a value, in a shape that the change took away.
//!
//! Facts do not say what a statement does with a call, so the text around each site is read.

use super::breaks::{Break, Fault};
use super::comparison::Comparison;
use crate::error::Result;
use crate::facts::{Expr, Facts, Flags, Role, Symbol, SymbolKind};
use crate::index::View;
use crate::lang::common::embedded::closing_bracket;
use crate::query::support::facts_of;
use crate::query::support::graph::{qualified_name, uses_of};
use crate::query::support::source::Sources;
use crate::resolve::{self, Confidence, Files, Reach, Target, Use};

/// So many lines of a call or a literal are read.
const MOST_LINES: u32 = 80;
const WIDEST: usize = 2000;

/// The reason, and whether it is certain.
type Misfit = Option<(String, bool)>;

/// The text before a site on its line, and from its name on.
struct Around<'t> {
    before: &'t str,
    rest: &'t str,
}

impl Around<'_> {
    /// What stands in the first brackets after the name, and what follows them on that line.
    fn brackets(&self) -> Option<(char, &str, &str)> {
        let open = self.rest.find(|it: char| !it.is_alphanumeric() && !"_$ ".contains(it))?;
        let bracket = self.rest[open..].chars().next().filter(|it| "({".contains(*it))?;
        let close = closing_bracket(self.rest, open)?;
        Some((
            bracket,
            &self.rest[open + 1..close],
            self.rest[close + 1..].lines().next().unwrap_or("").trim(),
        ))
    }

    /// What precedes the path that ends with the name.
    fn lead(&self) -> &str {
        self.before.trim_end_matches(|it: char| it.is_alphanumeric() || "_$.:".contains(it)).trim()
    }
}

pub fn misfits(comparison: &Comparison<'_>) -> Result<Vec<Break>> {
    let (old, new) = comparison.unscoped();
    let mut search = Search { comparison, sources: Sources::new(new), breaks: Vec::new() };

    for (cause, difference) in comparison.differences.iter().enumerate() {
        let Some(now) = difference.new else { continue };
        let facts = facts_of(new, now.file)?;
        let (symbol, name) = (facts.symbol(now.symbol), qualified_name(new, now)?);

        let Some(was) = difference.old else {
            if symbol.kind == SymbolKind::Field && !difference.is_implied {
                search.required_field(cause, now)?;
            }
            continue;
        };
        let earlier = facts_of(old, was.file)?;
        let before = earlier.symbol(was.symbol);

        if symbol.kind.is_callable()
            && symbol.is(Flags::ASYNC)
            && !before.is(Flags::ASYNC)
            && symbol.start_line == symbol.name_line
        {
            search.sites(cause, now, Fault::Result, |_, around| unawaited(&name, around))?;
        }
        let count = results(facts, symbol)
            .filter(|&count| results(earlier, before).is_some_and(|was| was != count));
        if let Some(count) = count.filter(|_| new.rules(facts).absence().counts_results) {
            let is_dynamic = new.rules(facts).traits().is_dynamic;
            search.sites(cause, now, Fault::Result, |_, around| {
                miscounted(&name, count, is_dynamic, around)
            })?;
        }
    }
    Ok(search.breaks)
}

struct Search<'c> {
    comparison: &'c Comparison<'c>,
    sources: Sources<'c>,
    breaks: Vec<Break>,
}

impl Search<'_> {
    fn sites(
        &mut self,
        cause: usize,
        target: Target,
        fault: Fault,
        judge: impl Fn(&Use, &Around<'_>) -> Misfit,
    ) -> Result<()> {
        let view = self.sources.view;
        for site in uses_of(view, target, Reach::All).direct {
            let Use { file, reference, confidence } = site;
            if confidence == Confidence::Guessed || reference.role == Role::Import {
                continue;
            }

            let source = self.sources.get(file)?;
            let lines = source.lines(reference.line..=reference.line + MOST_LINES, WIDEST);
            let text = lines.map(|line| line.text).collect::<Vec<_>>().join("\n");
            let Some((before, rest)) = text.split_at_checked(reference.column as usize) else {
                continue;
            };
            let Some((reason, is_proven)) = judge(&site, &Around { before, rest }) else {
                continue;
            };

            let (around, name) = (
                Target { file, symbol: reference.within },
                facts_of(view, file)?.name(reference.name),
            );
            let found = Break::at(&mut self.sources, around, reference.line, name, fault, reason)?;
            // Whoever edited the line knew of the change.
            if is_proven || !self.comparison.has_edited(file, reference.line) {
                self.breaks.push(Break { is_proven, cause: Some(cause), ..found });
            }
        }
        Ok(())
    }

    /// For a field that was added to a type, the places that build that type without it.
    fn required_field(&mut self, cause: usize, field: Target) -> Result<()> {
        let (view, facts) = (self.sources.view, facts_of(self.sources.view, field.file)?);
        let (symbol, source) = (facts.symbol(field.symbol), self.sources.get(field.file)?);
        let (name, owner) = (facts.name(symbol.name), Target { symbol: symbol.parent, ..field });
        let text = |from: u32, to: u32| {
            source.lines(from..=to, WIDEST).map(|it| it.text).collect::<String>()
        };

        let own = text(symbol.name_line.get(), symbol.end_line.get());
        let rest = own.get(symbol.name_column.index() + name.len()..).unwrap_or("");
        let declared = facts.symbol(owner.symbol);
        let header = text(declared.start_line.get(), declared.name_line.get());
        if !rest.starts_with(':')
            || rest.replace("=>", "").contains('=')
            || symbol.is(Flags::ASSIGNED)
            || rest.contains("ClassVar")
        {
            return Ok(());
        }

        let reason = || Some((format!("it lacks the new field {name}"), true));
        let names_it = |text: &str| {
            text.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| it == name)
        };
        let fields = facts
            .symbols()
            .filter(|(_, it)| it.parent == owner.symbol && it.kind == SymbolKind::Field);
        let position = fields.take_while(|&(id, _)| id != field.symbol).count();
        let builds = view.rules(facts).building(declared, &header);

        self.sites(cause, owner, Fault::Arguments, |site, around| {
            let (bracket, inside, _) = around.brackets().filter(|it| Some(it.0) == builds)?;
            let is_spread = inside.contains("..") || inside.contains('*') && bracket == '(';
            let is_in_place = bracket == '(' && argument_count(view, site) > position;
            let is_header = around.lead().ends_with("->")
                || around.lead().ends_with("impl")
                || around.lead().ends_with("for");
            reason().filter(|_| !is_spread && !is_in_place && !is_header && !names_it(inside))
        })?;

        for component in components_taking(view, owner) {
            self.sites(cause, component, Fault::Arguments, |_, around| {
                let tag = around.before.ends_with('<').then(|| tag_of(around.rest))??;
                reason().filter(|_| !names_it(tag) && !tag.contains("...") && name != "children")
            })?;
        }
        Ok(())
    }
}

/// The arguments of a call that are passed by position.
fn argument_count(view: &View, site: &Use) -> usize {
    let Some(facts) = view.facts(site.file) else { return 0 };
    let Expr::Call { arguments, .. } = facts.expr(site.reference.expr) else { return usize::MAX };
    facts
        .list(arguments)
        .iter()
        .filter(|&&it| !matches!(facts.expr(it), Expr::Named { .. }))
        .count()
}

/// The functions whose one parameter is declared as just this type.
fn components_taking(view: &View, props: Target) -> Vec<Target> {
    let takes_it = |site: Use| {
        let facts = view.facts(site.file)?;
        let [parameter] = facts.parameters(facts.symbol(site.reference.within)) else {
            return None;
        };
        let is_plain =
            matches!(facts.expr(parameter.value), Expr::Instance(of) if of == site.reference.expr);
        is_plain.then_some(Target { file: site.file, symbol: site.reference.within })
    };
    resolve::uses(view, props, Reach::All).direct.into_iter().filter_map(takes_it).collect()
}

/// The text of an opening tag, from its name to its `>`.
fn tag_of(rest: &str) -> Option<&str> {
    let mut depth = 0;
    let end = rest.find(|it| {
        depth += i32::from(it == '{') - i32::from(it == '}');
        it == '>' && depth == 0
    })?;
    Some(&rest[..end])
}

fn unawaited(name: &str, around: &Around<'_>) -> Misfit {
    let (_, _, after) = around.brackets()?;
    let lead = around.lead();
    let is_settled =
        [".await", ".then", ".catch", ".finally"].iter().any(|it| after.starts_with(it));
    if is_settled
        || around.before.contains("await")
        || after.is_empty() && lead.is_empty() && around.rest.contains(".await")
    {
        return None;
    }

    let is_operand =
        after.starts_with(['+', '-', '*', '<', '>', '[', '.', '%']) || after.starts_with("==");
    let is_tested = matches!(lead, "if" | "if (" | "while" | "if not" | "if (!" | "assert")
        || lead.ends_with(" in");
    Some((
        format!("{name} is now asynchronous, and its result is not awaited"),
        is_operand || is_tested,
    ))
}

/// How many values a function returns, if that is certain.
fn results(facts: &Facts, function: &Symbol) -> Option<usize> {
    let mut value = facts.expr(function.value);
    if let Expr::Instance(inner) | Expr::Inferred(inner) = value {
        value = Some(facts.expr(inner)).filter(|it| matches!(it, Expr::Tuple(_))).unwrap_or(value);
    }
    match value {
        _ if !function.kind.is_callable() => None,
        Expr::Tuple(items) => Some(facts.list(items).len()),
        Expr::Unknown | Expr::Either(_) => None,
        _ => Some(1).filter(|_| !function.is(Flags::INFERRED)),
    }
}

fn miscounted(name: &str, count: usize, is_dynamic: bool, around: &Around<'_>) -> Misfit {
    let (_, _, after) = around.brackets()?;
    let targets = around.lead().strip_suffix('=')?.trim_end_matches(':');
    let taken = targets.matches(',').count() + 1;

    let is_plain = !targets.contains(['(', '[', '*', '=', '<', '>', '!'])
        && (after.is_empty() || after.starts_with([';', '/', '#']));
    // One name takes a whole tuple, and one value may be any sequence.
    let is_free = is_dynamic && (taken == 1 || count == 1);
    (is_plain && !is_free && taken != count)
        .then(|| (format!("{name} now returns {count} values, not {taken}"), true))
}
