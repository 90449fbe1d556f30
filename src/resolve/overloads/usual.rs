//! The choice among the overloads that one name led to, as most languages make it.

use crate::facts::{Flags, Parameter};
use crate::resolve::calls::mentions_parameters;
use crate::resolve::*;

/// Among fewer, trying each is as quick as looking one up.
const MANY_OVERLOADS: usize = 48;

impl<'a> Resolver<'a> {
    /// Of many overloads, as a visitor has, the one that declares the very class of the first argument and takes the
    /// others as they are. No other can be more specific.
    pub(in crate::resolve) fn by_first_argument(
        &self,
        hits: &'a [Hit<'a>],
        explicit: &[Value<'a>],
        arguments: Arguments<'a>,
    ) -> Option<Hit<'a>> {
        if hits.len() < MANY_OVERLOADS || arguments.name(0).is_some() {
            return None;
        }

        let class = |value| match value {
            Value::Object(def, []) => def.target().map(|it| (it.file.0, it.symbol)),
            _ => None,
        };
        let declared =
            |hit: &Hit<'a>| class(self.value(hit.def.file, hit.passed_parameters().first()?.value));

        self.aside(|| {
            let given = Some(class(arguments.value(self, 0))?);
            let sorted = self.memo(Key::list(Memo::Sorted, hits), || {
                // Where they come from several types, a language may put the nearest before the most specific.
                let rank = |hit: &Hit<'a>| (hit.def.parent(), hit.def.is(Flags::OVERRIDE));
                if hits.iter().any(|hit| rank(hit) != rank(&hits[0])) {
                    return Lookup::Missing;
                }

                let mut sorted = hits.to_vec();
                sorted.sort_by_cached_key(declared);
                self.symbols(sorted)
            });
            let later = &sorted.hits()[sorted.hits().partition_point(|it| declared(it) < given)..];
            let exact = &later[..later.partition_point(|it| declared(it) == given)];

            let [only] = self.select(exact, explicit, arguments)[..] else { return None };
            let call = Call { r: self, from: arguments.file, count: arguments.exprs.len() };
            let taken = call.candidate(only, explicit, arguments);
            let is_plain = !taken.gathers && taken.defaults == 0;
            (is_plain && !taken.has(Fit::Maybe) && !taken.has(Fit::Converted)).then_some(only)
        })
    }

    /// The overloads that the arguments may select: one if that can be told, none if none fits.
    pub(in crate::resolve) fn select(
        &self,
        hits: &[Hit<'a>],
        explicit: &[Value<'a>],
        arguments: Arguments<'a>,
    ) -> Vec<Hit<'a>> {
        let has_overloads = arguments.file.rules.traits().calls.has_overloads;
        let counted = self.counted(hits, explicit, arguments);
        if !has_overloads && counted.len() <= 1 && hits.len() > 1 {
            return counted;
        }

        let call = Call { r: self, from: arguments.file, count: arguments.exprs.len() };
        self.aside(|| {
            let candidates = counted.iter().map(|&hit| call.candidate(hit, explicit, arguments));
            let candidates: Vec<_> = candidates.filter(Candidate::applies).collect();
            if has_overloads {
                call.best(&candidates)
            } else {
                candidates.iter().map(|candidate| candidate.hit).collect()
            }
        })
    }

    /// The overloads that the caller can see and that take this many arguments.
    pub(in crate::resolve) fn counted(
        &self,
        hits: &[Hit<'a>],
        explicit: &[Value<'a>],
        arguments: Arguments<'a>,
    ) -> Vec<Hit<'a>> {
        let from = arguments.file;
        let mut counted = hits.to_vec();
        counted.retain(|&hit| {
            hit.def.kind().is_callable()
                && takes_count(hit, arguments)
                && self.takes_type_arguments(hit, explicit.len(), from)
                && from.rules.is_accessible(self, hit.def, from)
        });
        counted
    }

    /// The overloads that a function with these parameters may stand for.
    pub fn select_by_signature(
        &self,
        hits: &[Hit<'a>],
        given: &[Value<'a>],
        from: &'a Source<'a>,
    ) -> Vec<Hit<'a>> {
        let call = Call { r: self, from, count: given.len() };
        self.aside(|| {
            let candidates = hits.iter().filter_map(|&hit| call.standing_for(hit, given));
            call.best(&candidates.collect::<Vec<_>>())
        })
    }

    fn takes_type_arguments(&self, hit: Hit<'a>, count: usize, from: &'a Source<'a>) -> bool {
        let traits = from.rules.traits();
        let declared = hit.def.symbol().type_parameters.len.index();
        match count {
            0 => declared == 0 || !traits.calls.infers_before_selecting || self.can_infer(hit),
            _ if traits.calls.has_overloads => declared == count,
            _ => declared >= count,
        }
    }

    /// Whether the arguments can decide its type parameters, so that a call need not spell them out.
    fn can_infer(&self, hit: Hit<'a>) -> bool {
        hit.def.parameters().iter().any(|parameter| {
            let declared = self.aside(|| self.value(hit.def.file, parameter.value));
            declared == Value::Unknown || mentions_parameters(declared)
        })
    }
}

pub(in crate::resolve) fn takes_count<'a>(hit: Hit<'a>, arguments: Arguments<'a>) -> bool {
    arguments.has_spread() || arguments.pair_with(hit).is_complete()
}

struct Call<'r, 'a> {
    r: &'r Resolver<'a>,
    from: &'a Source<'a>,
    /// How many arguments it passes.
    count: usize,
}

impl<'a> Call<'_, 'a> {
    fn best(&self, candidates: &[Candidate<'a>]) -> Vec<Hit<'a>> {
        self.most_specific(candidates).into_iter().map(|candidate| candidate.hit).collect()
    }

    fn candidate(
        &self,
        hit: Hit<'a>,
        explicit: &[Value<'a>],
        arguments: Arguments<'a>,
    ) -> Candidate<'a> {
        let r = self.r;
        let mut bindings = hit.bindings.to_vec();
        bindings.extend(hit.def.type_parameters().zip(explicit.iter().copied()));

        let extended = hit.bound_receiver().filter(|_| hit.def.is(Flags::STATIC));
        let receiver = extended.map(|(parameter, receiver)| {
            self.fitted(hit, receiver, r.value(hit.def.file, parameter.value))
        });

        let mut is_passed_whole = false;
        let candidate = Candidate::paired(&arguments.pair_with(hit), |index, parameter| {
            let parameter = parameter?;
            let given = arguments.value(r, index);
            let declared = r.substitute(r.value(hit.def.file, parameter.value), &bindings);

            let whole = self.passed_whole(hit, parameter, given, declared);
            is_passed_whole |= whole.is_some();
            Some(whole.unwrap_or_else(|| self.passed(hit, given, declared)))
        });
        Candidate { receiver, gathers: candidate.gathers && !is_passed_whole, ..candidate }
    }

    /// An overload as a function with the `given` parameters, which has no defaults.
    fn standing_for(&self, hit: Hit<'a>, given: &[Value<'a>]) -> Option<Candidate<'a>> {
        let pairing = Pairing::new(hit, given.iter().map(|_| Passing::InOrder));
        if !pairing.places_all() || self.uses_defaults(hit) {
            return None;
        }

        let candidate = Candidate::paired(&pairing, |index, parameter| {
            Some(self.fitted(hit, given[index], self.r.parameter_type(hit, parameter?)))
        });
        (candidate.applies() && self.from.rules.is_accessible(self.r, hit.def, self.from))
            .then_some(candidate)
    }

    fn fitted(&self, callee: Hit<'a>, given: Value<'a>, declared: Value<'a>) -> Fitted<'a> {
        Fitted { callee: callee.def, given, declared, fit: self.r.fit(given, declared, self.from) }
    }

    /// A rest parameter may take a single argument as the whole of what it would gather.
    fn passed_whole(
        &self,
        callee: Hit<'a>,
        parameter: &Parameter,
        given: Value<'a>,
        element: Value<'a>,
    ) -> Option<Fitted<'a>> {
        if !parameter.flags.has(Flags::REST) || self.count != callee.passed_parameters().len() {
            return None;
        }
        let whole = self.from.rules.gathered(self.r, element, self.from)?;
        Some(self.fitted(callee, given, whole)).filter(|fitted| fitted.fit > Fit::Maybe)
    }

    fn passed(&self, callee: Hit<'a>, given: Value<'a>, declared: Value<'a>) -> Fitted<'a> {
        let fitted = self.fitted(callee, given, declared);
        let is_typed = !matches!(given, Value::Unknown | Value::Nothing);

        if is_typed && fitted.fit == Fit::Widened && self.is_inferred(fitted) {
            Fitted { declared: self.r.widened(given, self.from), fit: Fit::Same, ..fitted }
        } else {
            fitted
        }
    }

    /// Whether the parameter competes with the type of its argument in the place of its own.
    fn is_inferred(&self, fitted: Fitted<'a>) -> bool {
        self.from.rules.traits().calls.infers_before_selecting && fitted.is_generic()
    }

    fn uses_defaults(&self, hit: Hit<'a>) -> bool {
        self.count < hit.passed_parameters().iter().filter(|it| !it.flags.has(Flags::REST)).count()
    }

    fn is_as_narrow(&self, mine: Fitted<'a>, theirs: Fitted<'a>) -> bool {
        // Whatever an unknown argument is, a type that is inferred from it fits it best.
        if self.is_inferred(theirs) {
            return false;
        }

        // A closure that gives a value prefers a function type that wants one.
        let keeps_result = (mine.fit, theirs.fit) == (Fit::Widened, Fit::Converted)
            && self.r.signature(theirs.declared, self.from).is_some();
        keeps_result || self.r.fit(mine.declared, theirs.declared, self.from) > Fit::Maybe
    }
}

impl<'a> Ranking<'a> for Call<'_, 'a> {
    fn rank(&self, mine: Fitted<'a>, theirs: Fitted<'a>) -> Rank {
        Rank::by_types(mine, theirs, |mine, theirs| self.is_as_narrow(mine, theirs))
    }

    fn breaks_tie(&self, one: &Candidate<'a>, other: &Candidate<'a>) -> bool {
        let cost = |it: &Candidate<'a>| (it.is_generic, it.gathers, self.uses_defaults(it.hit));
        let gathers_less = one.gathers
            && other.gathers
            && one.hit.def.parameters().len() > other.hit.def.parameters().len();
        cost(one) < cost(other) || gathers_less
    }

    fn precedes(&self, one: &Candidate<'a>, other: &Candidate<'a>) -> Option<bool> {
        let rules = self.from.rules;
        rules.prefers(self.r, one.hit, other.hit).or_else(|| {
            // Candidates of an earlier phase win, whatever their parameters.
            let [mine, theirs] = [one, other].map(|it| (it.gathers, it.has(Fit::Converted)));
            (rules.traits().calls.selects_in_phases && mine != theirs).then_some(mine < theirs)
        })
    }
}
