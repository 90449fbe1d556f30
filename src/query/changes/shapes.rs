//! Untouched code that takes a result, or builds a value, in a shape that the change took away.
//!
//! Facts do not say what a statement does with a call, so the text around each site is read.

use super::breaks::{Break, Fault};
use super::comparison::Comparison;
use crate::error::Result;
use crate::facts::{Expr, Facts, Flags, Reference, Role, Symbol, SymbolKind};
use crate::index::View;
use crate::lang::common::embedded::closing_bracket;
use crate::query::support::facts_of;
use crate::query::support::graph::{qualified_name, uses_of};
use crate::query::support::source::Sources;
use crate::resolve::{self, Confidence, Files, Reach, Target, Use, is_listed};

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

    /// What the braces hold in `name: Type = {…}`, unless a cast follows them.
    fn assigned_literal(&self) -> Option<&str> {
        let value = self.rest.trim_start_matches(char::is_alphanumeric).strip_prefix(" = ")?;
        let close = closing_bracket(value, 0).filter(|_| value.starts_with('{'))?;
        let is_cast = value[close + 1..].starts_with(" as ");
        (self.before.trim_end().ends_with(':') && !is_cast).then(|| &value[1..close])
    }

    /// Whether the braces after the name hold a body, and not a value's fields.
    fn is_header(&self) -> bool {
        let lead = self.lead().trim_end_matches("mut").trim_end_matches(['&', ' ']);
        ["->", "impl", "for"].iter().any(|it| lead.ends_with(it))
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
        {
            return Ok(());
        }

        let lack = || format!("it lacks the new field {name}");
        let reason = || Some((lack(), true));
        let names_it = |text: &str| {
            text.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| it == name)
        };
        let fields = facts
            .symbols()
            .filter(|(_, it)| it.parent == owner.symbol && it.kind == SymbolKind::Field);
        let position = fields.take_while(|&(id, _)| id != field.symbol).count();
        let whole = text(symbol.start_line.get(), symbol.end_line.get());
        let rules = view.rules(facts);
        let builds = rules.building(declared, &header, &whole);
        let lacks_it = |inside: &str| !inside.contains("..") && !names_it(inside);

        self.sites(cause, owner, Fault::Arguments, |site, around| {
            if builds == Some('=') {
                return reason().filter(|_| around.assigned_literal().is_some_and(lacks_it));
            }

            let (bracket, inside, _) = around.brackets().filter(|it| Some(it.0) == builds)?;
            let is_spread = inside.contains('*') && bracket == '(';
            let is_in_place = bracket == '(' && argument_count(view, site) > position;
            reason()
                .filter(|_| !is_spread && !is_in_place && !around.is_header() && lacks_it(inside))
        })?;

        if let Some(word) = rules.absence().own_type.filter(|_| builds.is_some()) {
            for (method, line) in self.built_by_word(owner, word, lacks_it)? {
                let found =
                    Break::at(&mut self.sources, method, line, word, Fault::Arguments, lack())?;
                self.breaks.push(Break { cause: Some(cause), ..found });
            }
        }
        for component in components_taking(view, owner) {
            self.sites(cause, component, Fault::Arguments, |_, around| {
                let tag = around.before.ends_with('<').then(|| tag_of(around.rest))??;
                reason().filter(|_| !names_it(tag) && !tag.contains("...") && name != "children")
            })?;
        }
        Ok(())
    }

    /// The lines of a type's methods where `word` is followed by braces whose content is chosen.
    fn built_by_word(
        &mut self,
        owner: Target,
        word: &str,
        is_chosen: impl Fn(&str) -> bool,
    ) -> Result<Vec<(Target, u32)>> {
        let view = self.sources.view;
        let uses = resolve::uses(view, owner, Reach::All).direct;
        let mut files: Vec<_> = uses.iter().map(|site| site.file).collect();
        files.dedup();

        let mut found = Vec::new();
        for file in files {
            let source = self.sources.get(file)?;
            for (symbol, method) in facts_of(view, file)?.symbols() {
                let target = Target { file, symbol };
                if !method.kind.is_callable() || resolve::owner(view, target) != Some(owner) {
                    continue;
                }

                let lines = source.lines(method.start_line.get()..=method.end_line.get(), WIDEST);
                let text = lines.map(|line| line.text).collect::<Vec<_>>().join("\n");
                for (at, _) in text.match_indices(&format!("{word} {{")) {
                    let around = Around { before: &text[..at], rest: &text[at..] };
                    // The braces after a result's type hold the body.
                    let is_in_body = around.before.contains('{') && !around.is_header();
                    if is_in_body && around.brackets().is_some_and(|it| is_chosen(it.1)) {
                        let above = around.before.matches('\n').count() as u32;
                        found.push((target, method.start_line.get() + above));
                    }
                }
            }
        }
        Ok(found)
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
        let component = Target { file: site.file, symbol: site.reference.within };
        if is_props_of_type(facts, view.rules(facts).absence().component_types, &site) {
            return Some(component);
        }

        let [parameter] = facts.parameters(facts.symbol(site.reference.within)) else {
            return None;
        };
        let is_plain =
            matches!(facts.expr(parameter.value), Expr::Instance(of) if of == site.reference.expr);
        is_plain.then_some(component)
    };
    resolve::uses(view, props, Reach::All).direct.into_iter().filter_map(takes_it).collect()
}

/// As in `const Tag: FC<Props> = …`, where the site is the only name between the brackets.
fn is_props_of_type(facts: &Facts, types: &str, site: &Use) -> bool {
    let own = site.reference;
    let on_line: Vec<_> = facts.references().filter(|it| it.line == own.line).collect();
    let end_of = |it: &Reference| it.column + facts.name(it.name).len() as u32;

    let is_opener =
        |it: &Reference| is_listed(types, facts.name(it.name)) && end_of(it) + 1 == own.column;
    let is_joined = |it: &Reference| it.role == Role::Type && it.column == end_of(&own) + 3;
    facts.symbol(own.within).name_line.get() == own.line
        && on_line.iter().any(is_opener)
        && !on_line.iter().any(is_joined)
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
