//! Which of the candidates of one level take the arguments, and which of those is the most specific.

use super::arguments::{self, Argument, takes};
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

/// `None` if no candidate applies. Without arguments, a use is no call, and only receivers count.
pub fn choose<'a>(
    r: &Resolver<'a>,
    hits: &[Hit<'a>],
    arguments: Option<&[Argument<'a>]>,
    from: &'a Source<'a>,
) -> Option<Choice<'a>> {
    let mut candidates: Vec<_> =
        hits.iter().flat_map(|&hit| applicable(r, hit, arguments, from)).collect();

    if let Some(arguments) = arguments {
        // A function comes before a property that is invoked.
        prefer(&mut candidates, |it| {
            it.hit.def.kind().is_callable() || it.hit.def.kind().is_type()
        });
        if candidates.len() > 1 {
            prefer(&mut candidates, |it| keeps_bounds(r, it.hit, arguments, from));
        }
    }

    let best = Specificity { r, from }.most_specific(&candidates);
    let first = best.first()?;
    let is_doubted = |fitted: &Fitted<'a>| fitted.fit == Fit::Maybe;
    Some(Choice {
        doubts_receiver: best.iter().all(|each| each.receiver.iter().any(is_doubted)),
        doubts_arguments: best.iter().all(|each| each.arguments.iter().any(is_doubted)),
        parameters: first.arguments.iter().map(|fitted| fitted.declared).collect(),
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
    let receiver = arguments::extended(r, hit).map(|(declared, given)| Fitted {
        callee: hit.def,
        given,
        declared,
        fit: strict_fit(r, given, declared, from),
    });
    if receiver.is_some_and(|receiver| matches!(receiver.fit, Fit::No | Fit::Converted)) {
        return Vec::new();
    }

    let ways = match arguments {
        None => vec![Candidate::plain(hit, Vec::new())],
        Some(arguments) if hit.def.kind().is_callable() => {
            let direct = passed(r, hit, arguments, from);
            Vec::from_iter(direct.or_else(|| with_inherited_defaults(r, hit, arguments, from)))
        }
        Some(arguments) => invoked(r, hit, arguments, from),
    };
    ways.into_iter().map(|candidate| Candidate { receiver, ..candidate }).collect()
}

/// The ways in which a class or a property takes the arguments.
fn invoked<'a>(
    r: &Resolver<'a>,
    hit: Hit<'a>,
    arguments: &[Argument<'a>],
    from: &'a Source<'a>,
) -> Vec<Candidate<'a>> {
    let value = r.value_of(r.symbols([hit]));
    let mut functions = arguments::invocations(r, members::as_object(r, value), from);

    if let Some((declared, fit)) = undeclared_parameters(r, hit.def, value, arguments, from) {
        let fitted =
            arguments.iter().map(|it| Fitted { callee: hit.def, given: it.value, declared, fit });
        return vec![Candidate::plain(hit, fitted.collect())];
    }

    if let Value::Type(&object @ Value::Object(..)) = value {
        let constructors = r.own_constructors(object).into_iter();
        functions.extend(constructors.filter(|each| java::is_accessible(each.def, from)));
    }
    let ways = functions.into_iter().filter_map(|function| passed(r, function, arguments, from));
    ways.map(|candidate| Candidate { hit, ..candidate }).collect()
}

/// The type and the fit of every argument, where `value` takes them though no function is declared.
fn undeclared_parameters<'a>(
    r: &Resolver<'a>,
    def: Def<'a>,
    value: Value<'a>,
    arguments: &[Argument<'a>],
    from: &'a Source<'a>,
) -> Option<(Value<'a>, Fit)> {
    let fit = match (value, arguments) {
        (Value::Function(parameters, _), _) if takes_all(r, parameters, arguments, from) => {
            Fit::Widened
        }
        (Value::Foreign(_) | Value::Unknown, _) if def.kind().is_type() => Fit::Maybe,
        (Value::Type(&Value::Object(class, _)), _) if !class.is_known_in_full() => Fit::Maybe,

        // An interface with one method is made of a lambda.
        (Value::Type(&interface @ Value::Object(class, _)), [lambda])
            if class.kind() == SymbolKind::Interface
                && r.signature(interface, from).is_some()
                && matches!(lambda.value, Value::Function(..) | Value::Unknown) =>
        {
            return Some((interface, Fit::Converted));
        }

        // A class that declares no constructor has one without parameters.
        (Value::Type(&object @ Value::Object(class, _)), []) => {
            let is_plain = class.kind() != SymbolKind::Interface && !interop::is_singleton(class);
            (is_plain && r.own_constructors(object).is_empty()).then_some(Fit::Same)?
        }

        // The component of a record is its accessor too.
        (_, []) if def.kind() == SymbolKind::Property && !interop::is_kotlin(def) => Fit::Same,
        _ => return None,
    };
    Some((Value::Unknown, fit))
}

/// Whether a value of a function type with these parameters takes the arguments.
fn takes_all<'a>(
    r: &Resolver<'a>,
    parameters: &[Value<'a>],
    arguments: &[Argument<'a>],
    from: &'a Source<'a>,
) -> bool {
    let mut pairs = arguments.iter().rev().zip(parameters.iter().rev());
    takes(parameters, arguments.len())
        && pairs.all(|(argument, &declared)| {
            !matches!(argument.passing, Passing::Named(_))
                && r.fit(argument.value, declared, from) != Fit::No
        })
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
    // An argument that a stub has no name for may be meant for any parameter that is left out.
    let pairing =
        arguments::pair(hit, arguments).filter(|it| it.is_complete() || !it.places_all())?;

    let candidate = Candidate::paired(&pairing, |index, parameter| {
        let (callee, argument) = (hit.def, arguments[index]);
        let Some(parameter) = parameter else {
            return Some(Fitted {
                callee,
                given: argument.value,
                declared: Value::Unknown,
                fit: Fit::Maybe,
            });
        };
        let declared = r.parameter_type(hit, parameter);
        let given = arguments::taken(r, argument, parameter, from);
        Some(Fitted { callee, given, declared, fit: strict_fit(r, given, declared, from) })
    });
    Some(candidate).filter(Candidate::applies)
}

struct Specificity<'r, 'a> {
    r: &'r Resolver<'a>,
    from: &'a Source<'a>,
}

impl<'a> Ranking<'a> for Specificity<'_, 'a> {
    fn rank(&self, mine: Fitted<'a>, theirs: Fitted<'a>) -> Rank {
        Rank::by_types(mine, theirs, |narrow, wide| self.is_subtype(narrow.declared, wide.declared))
    }

    fn breaks_tie(&self, one: &Candidate<'a>, other: &Candidate<'a>) -> bool {
        (one.is_generic, one.gathers, one.defaults)
            < (other.is_generic, other.gathers, other.defaults)
    }

    /// Types that differ only in the names of their type parameters leave the same doubt.
    fn are_alike(&self, mine: Fitted<'a>, theirs: Fitted<'a>) -> bool {
        mine.declared == theirs.declared
            || mine.fit == Fit::Maybe && self.rank(mine, theirs) == Rank::Alike
    }
}

impl<'a> Specificity<'_, 'a> {
    /// Whether a parameter of the type `wide` takes all that one of the type `narrow` does.
    fn is_subtype(&self, narrow: Value<'a>, wide: Value<'a>) -> bool {
        let fits = |given, wanted| self.r.fit(given, wanted, self.from) > Fit::Maybe;
        if !fits(narrow, wide) {
            return false;
        }

        let Value::Object(class, wanted) = wide else { return true };
        let given = self.r.inherited_arguments(narrow, class).unwrap_or(&[]);
        given.iter().zip(wanted).all(|(&given, &wanted)| fits(given, wanted) || given == wanted)
    }
}
