//! Which of the candidates of one level take the arguments, and which of those is the most specific.

use super::arguments::{self, Argument, Passing, takes};
use super::conversions::strict_fit;
use super::members;
use crate::facts::{Flags, SymbolKind};
use crate::lang::common::namespaces;
use crate::lang::java;
use crate::lang::java::rules::interop;
use crate::resolve::*;

/// The best candidates of a level.
pub struct Choice<'a> {
    /// Several if they cannot be told apart.
    pub hits: Vec<Hit<'a>>,
    /// Whether too little is known to tell that it extends the receiver.
    pub doubts_receiver: bool,
    pub doubts_arguments: bool,
    /// The types of the parameters that take the arguments.
    pub parameters: Vec<Value<'a>>,
}

/// The type that is declared for a receiver or an argument, and how the one that is given fits it.
type Fitted<'a> = (Value<'a>, Fit);

struct Candidate<'a> {
    hit: Hit<'a>,
    receiver: Option<Fitted<'a>>,
    arguments: Vec<Fitted<'a>>,
    /// Whether it is generic, whether it gathers, and how many defaults it uses. Less is better.
    complexity: (bool, bool, usize),
}

impl<'a> Candidate<'a> {
    fn fitted(&self) -> impl Iterator<Item = &Fitted<'a>> {
        self.receiver.iter().chain(&self.arguments)
    }
}

/// `None` if no candidate applies. Without arguments, a use is no call, and only receivers count.
pub fn choose<'a>(
    r: &Resolver<'a>,
    hits: &[Hit<'a>],
    arguments: Option<&[Argument<'a>]>,
    from: &'a Source<'a>,
) -> Option<Choice<'a>> {
    let mut candidates: Vec<_> =
        hits.iter().flat_map(|&hit| applicable(r, hit, arguments, from)).collect();
    // A function comes before a property that is invoked.
    let is_declared_callable =
        |each: &Candidate<'a>| each.hit.def.kind().is_callable() || each.hit.def.kind().is_type();
    if arguments.is_some() && candidates.iter().any(is_declared_callable) {
        candidates.retain(is_declared_callable);
    }
    if let Some(arguments) = arguments.filter(|_| candidates.len() > 1) {
        let is_sound = |each: &Candidate<'a>| keeps_bounds(r, each.hit, arguments, from);
        if candidates.iter().any(is_sound) {
            candidates.retain(is_sound);
        }
    }
    let is_beaten =
        |loser: &Candidate<'a>| candidates.iter().any(|winner| beats(r, winner, loser, from));
    let best: Vec<_> = candidates.iter().filter(|candidate| !is_beaten(candidate)).collect();
    let first = best.first()?;
    let is_doubted = |fitted: &Fitted<'a>| fitted.1 == Fit::Maybe;
    Some(Choice {
        doubts_receiver: best.iter().all(|each| each.receiver.iter().any(is_doubted)),
        doubts_arguments: best.iter().all(|each| each.arguments.iter().any(is_doubted)),
        parameters: first.arguments.iter().map(|fitted| fitted.0).collect(),
        hits: distinct(r, &best, from),
    })
}

/// Whether what the arguments make of its type parameters is within their bounds, which may name each other.
fn keeps_bounds<'a>(
    r: &Resolver<'a>,
    hit: Hit<'a>,
    arguments: &[Argument<'a>],
    from: &'a Source<'a>,
) -> bool {
    let is_bounded =
        |parameter: Def<'a>| !parameter.file.facts.list(parameter.symbol().bases).is_empty();
    if !hit.def.kind().is_callable() || !hit.def.type_parameters().any(is_bounded) {
        return true;
    }
    let bindings = arguments::infer(r, hit, &[], arguments, from);
    hit.def.type_parameters().all(|parameter| {
        let value = r.substitute(Value::Parameter(parameter), &bindings);
        r.declared_bases(parameter)
            .into_iter()
            .all(|bound| r.fit(value, r.substitute(bound, &bindings), from) != Fit::No)
    })
}

/// One for each symbol. Where modules or source sets each declare the same function, the nearest.
fn distinct<'a>(r: &Resolver<'a>, best: &[&Candidate<'a>], from: &'a Source<'a>) -> Vec<Hit<'a>> {
    let mut hits = Vec::<Hit<'a>>::new();
    for &&Candidate { hit, .. } in best {
        let is_it = |seen: &Hit<'a>| {
            seen.def == hit.def || r.variants(seen.def).any(|variant| variant == hit.def)
        };
        if !hits.iter().any(is_it) {
            hits.push(hit);
        }
    }
    let is_copy = |other: &Hit<'a>| {
        other.def.file != hits[0].def.file
            && other.def.is_ours()
            && r.same_parameters(*other, hits[0])
    };
    if hits.len() > 1 && hits[1..].iter().all(is_copy) {
        let defs: Vec<_> = hits.iter().map(|hit| hit.def).collect();
        let nearest = defs.iter().copied().find(|def| def.file == from);
        if let Some(nearest) =
            nearest.or_else(|| Some(namespaces::choose(r, &defs, from).hits().first()?.def))
        {
            hits.retain(|hit| hit.def == nearest);
        }
    }
    hits
}

/// The ways in which a symbol takes the arguments. A class has one for each constructor.
fn applicable<'a>(
    r: &Resolver<'a>,
    hit: Hit<'a>,
    arguments: Option<&[Argument<'a>]>,
    from: &'a Source<'a>,
) -> Vec<Candidate<'a>> {
    let receiver = arguments::extended(r, hit)
        .map(|(declared, given)| (declared, strict_fit(r, given, declared, from)));
    if receiver.is_some_and(|(_, fit)| matches!(fit, Fit::No | Fit::Converted)) {
        return Vec::new();
    }
    let is_generic = hit.def.type_parameters().next().is_some();
    let plain =
        |arguments| Candidate { hit, receiver, arguments, complexity: (is_generic, false, 0) };
    let Some(arguments) = arguments else { return vec![plain(Vec::new())] };
    let through =
        |function| Some(Candidate { hit, receiver, ..passed(r, function, arguments, from)? });
    if hit.def.kind().is_callable() {
        let direct = passed(r, hit, arguments, from)
            .or_else(|| with_inherited_defaults(r, hit, arguments, from));
        return Vec::from_iter(direct.map(|candidate| Candidate { receiver, ..candidate }));
    }
    let value = r.value_of(r.symbols([hit]));
    let mut functions = arguments::invocations(r, members::as_object(r, value), from);
    let unchecked = |fit| vec![plain(arguments.iter().map(|_| (Value::Unknown, fit)).collect())];
    let is_taken = |(argument, &declared): (&Argument<'a>, &Value<'a>)| {
        !matches!(argument.passing, Passing::Named(_))
            && r.fit(argument.value, declared, from) != Fit::No
    };
    let takes_them = |parameters: &[Value<'a>]| {
        takes(parameters, arguments.len())
            && arguments.iter().rev().zip(parameters.iter().rev()).all(is_taken)
    };
    match (value, arguments) {
        (Value::Function(parameters, _), _) if takes_them(parameters) => {
            return unchecked(Fit::Widened);
        }
        (Value::Foreign(_) | Value::Unknown, _) if hit.def.kind().is_type() => {
            return unchecked(Fit::Maybe);
        }
        (Value::Type(&Value::Object(class, _)), _) if !class.is_known_in_full() => {
            return unchecked(Fit::Maybe);
        }
        (Value::Type(&interface @ Value::Object(class, _)), [lambda])
            if class.kind() == SymbolKind::Interface
                && r.signature(interface, from).is_some()
                && matches!(lambda.value, Value::Function(..) | Value::Unknown) =>
        {
            return vec![plain(vec![(interface, Fit::Converted)])];
        }
        (Value::Type(&object @ Value::Object(class, _)), _) => {
            let constructors = r.own_constructors(object);
            let is_plain_class =
                class.kind() != SymbolKind::Interface && !interop::is_singleton(class);
            if constructors.is_empty() && arguments.is_empty() && is_plain_class {
                return unchecked(Fit::Same);
            }
            functions.extend(
                constructors.into_iter().filter(|each| java::is_accessible(each.def, from)),
            );
        }
        // The component of a record is its accessor too.
        (_, []) if hit.def.kind() == SymbolKind::Property && !interop::is_kotlin(hit.def) => {
            return unchecked(Fit::Same);
        }
        _ => {}
    }
    functions.into_iter().filter_map(through).collect()
}

/// An override cannot repeat defaults, so a call that uses them is one of the function that declares them.
fn with_inherited_defaults<'a>(
    r: &Resolver<'a>,
    hit: Hit<'a>,
    arguments: &[Argument<'a>],
    from: &'a Source<'a>,
) -> Option<Candidate<'a>> {
    let inherited = if hit.def.is(Flags::OVERRIDE) { r.overridden(hit.def) } else { return None };
    inherited.into_iter().find_map(|(def, _)| {
        let owner = def.parent()?;
        let given = hit.receiver.and_then(|&receiver| r.inherited_arguments(receiver, owner));
        let bindings = r.slice(&r.bind(owner, given.unwrap_or(&[])));
        passed(r, Hit { def, bindings, ..hit }, arguments, from)
    })
}

fn passed<'a>(
    r: &Resolver<'a>,
    hit: Hit<'a>,
    arguments: &[Argument<'a>],
    from: &'a Source<'a>,
) -> Option<Candidate<'a>> {
    let (parameters, indexes) = (hit.passed_parameters(), arguments::pair(hit, arguments)?);
    let left_out = || {
        (0..parameters.len())
            .filter(|&index| !indexes.contains(&Some(index)))
            .map(|at| parameters[at].flags)
    };
    if !indexes.contains(&None) && !left_out().all(|flags| flags.has(Flags::OPTIONAL | Flags::REST))
    {
        return None;
    }
    let fitted = |(&argument, index): (&Argument<'a>, &Option<usize>)| match index
        .map(|index| &parameters[index])
    {
        Some(parameter) => {
            let declared = r.parameter_type(hit, parameter);
            Some((
                declared,
                strict_fit(r, arguments::taken(r, argument, parameter, from), declared, from),
            ))
            .filter(|&(_, fit)| fit != Fit::No)
        }
        None => Some((Value::Unknown, Fit::Maybe)),
    };
    let complexity = (
        hit.def.type_parameters().next().is_some(),
        parameters.iter().any(|parameter| parameter.flags.has(Flags::REST)),
        left_out().filter(|flags| flags.has(Flags::OPTIONAL)).count(),
    );
    let arguments = arguments.iter().zip(&indexes).map(fitted).collect::<Option<_>>()?;
    Some(Candidate { hit, receiver: None, arguments, complexity })
}

fn beats<'a>(
    r: &Resolver<'a>,
    winner: &Candidate<'a>,
    loser: &Candidate<'a>,
    from: &'a Source<'a>,
) -> bool {
    let is_as_specific = |one: &Candidate<'a>, other: &Candidate<'a>| {
        one.fitted().zip(other.fitted()).all(|(&(mine, my_fit), &(theirs, their_fit))| {
            match (my_fit, their_fit) {
                _ if mine == theirs => true,
                (Fit::Same, _) => true,
                (_, Fit::Same) => false,
                _ => is_subtype(r, mine, theirs, from),
            }
        })
    };
    // A candidate that only may fit cannot rule out another, unless both stand or fall together.
    let mut pairs = winner.fitted().zip(loser.fitted());
    !std::ptr::eq(winner, loser)
        && pairs.all(|(won, lost)| won.1 != Fit::Maybe || is_alike(r, won.0, lost.0, from))
        && is_as_specific(winner, loser)
        && (winner.complexity < loser.complexity || !is_as_specific(loser, winner))
}

fn is_alike<'a>(r: &Resolver<'a>, one: Value<'a>, other: Value<'a>, from: &'a Source<'a>) -> bool {
    one == other || is_subtype(r, one, other, from) && is_subtype(r, other, one, from)
}

/// Whether a parameter of the type `wide` takes all that one of the type `narrow` does.
fn is_subtype<'a>(
    r: &Resolver<'a>,
    narrow: Value<'a>,
    wide: Value<'a>,
    from: &'a Source<'a>,
) -> bool {
    let has_narrower_arguments = || match wide {
        Value::Object(class, wanted) => {
            let given = r.inherited_arguments(narrow, class).unwrap_or(&[]);
            given
                .iter()
                .zip(wanted)
                .all(|(&given, &wanted)| r.fit(given, wanted, from) > Fit::Maybe || given == wanted)
        }
        _ => true,
    };
    r.fit(narrow, wide, from) > Fit::Maybe && has_narrower_arguments()
}
