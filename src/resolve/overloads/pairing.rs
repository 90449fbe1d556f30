//! Which parameter takes each argument of a call.

use crate::facts::{Flags, Parameter};
use crate::resolve::Hit;

/// How an argument finds its parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing<'a> {
    InOrder,
    /// A sequence whose items are passed in order.
    Spread,
    /// By the parameter's name, wherever that stands.
    Named(&'a str),
    /// In order, passing over parameters that may be left out until one has this label, or none.
    Labelled(&'a str),
    /// A closure after the parentheses, which goes to the last parameter.
    Last,
    /// A closure after the parentheses, which goes to the next parameter that can take it.
    Trailing,
}

/// The parameters of one callee, matched with the arguments of one call.
pub struct Pairing<'a> {
    callee: Hit<'a>,
    /// For each argument, the index of its parameter among those that are passed.
    takers: Vec<Option<usize>>,
    /// The first parameter that the arguments in order have not gone past.
    next: usize,
}

impl<'a> Pairing<'a> {
    pub fn new(callee: Hit<'a>, arguments: impl ExactSizeIterator<Item = Passing<'a>>) -> Self {
        Self::with_closures(callee, arguments, |_| true)
    }

    /// The same, where `takes_closure` says which parameters can take a [`Passing::Trailing`].
    pub fn with_closures(
        callee: Hit<'a>,
        arguments: impl ExactSizeIterator<Item = Passing<'a>>,
        takes_closure: impl Fn(&Parameter) -> bool,
    ) -> Self {
        let count = arguments.len();
        let mut pairing = Self { callee, takers: Vec::with_capacity(count), next: 0 };

        for (index, passing) in arguments.enumerate() {
            let taker = match passing {
                Passing::InOrder | Passing::Spread => pairing.in_order(),
                Passing::Named(name) => pairing.named(name),
                Passing::Labelled(label) => pairing.labelled(label),
                Passing::Last => pairing.parameters().len().checked_sub(1),
                Passing::Trailing => pairing.trailing(count - index, &takes_closure),
            };
            pairing.takers.push(taker);
        }
        pairing
    }

    pub fn callee(&self) -> Hit<'a> {
        self.callee
    }

    /// For each argument, the index of its parameter among those that are passed.
    pub fn indexes(&self) -> &[Option<usize>] {
        &self.takers
    }

    /// The parameter that takes the argument at `index`.
    pub fn taker(&self, index: usize) -> Option<&'a Parameter> {
        self.parameters().get((*self.takers.get(index)?)?)
    }

    /// For each argument, the parameter that takes it.
    pub fn takers(&self) -> impl Iterator<Item = Option<&'a Parameter>> {
        (0..self.takers.len()).map(|index| self.taker(index))
    }

    /// The parameters that get no argument.
    pub fn left_out(&self) -> impl Iterator<Item = &'a Parameter> {
        let parameters = self.parameters().iter().enumerate();
        parameters.filter(|&(index, _)| !self.takers.contains(&Some(index))).map(|(_, it)| it)
    }

    /// Whether each argument has a parameter.
    pub fn places_all(&self) -> bool {
        !self.takers.contains(&None)
    }

    /// Whether each argument has a parameter, and each parameter that needs one an argument.
    pub fn is_complete(&self) -> bool {
        self.places_all() && self.left_out().all(Parameter::may_be_left_out)
    }

    fn parameters(&self) -> &'a [Parameter] {
        self.callee.passed_parameters()
    }

    fn name_at(&self, index: usize) -> &'a str {
        self.callee.def.file.facts.name(self.parameters()[index].name)
    }

    fn gathers_at(&self, index: usize) -> bool {
        self.parameters()[index].flags.has(Flags::REST)
    }

    /// The next parameter that needs no name.
    fn next_positional(&self) -> Option<usize> {
        let parameters = self.parameters();
        (self.next..parameters.len()).find(|&index| !parameters[index].flags.has(Flags::KEYWORD))
    }

    fn in_order(&mut self) -> Option<usize> {
        let index = self.next_positional()?;
        self.next = index + usize::from(!self.gathers_at(index));
        Some(index)
    }

    fn named(&mut self, name: &str) -> Option<usize> {
        // Positional arguments may follow a named one that stands in its own place.
        if self.next_positional().is_some_and(|index| self.name_at(index) == name) {
            self.in_order();
        }

        let parameters = self.parameters();
        let gathers_names =
            |it: &Parameter| it.flags.has(Flags::REST) && it.flags.has(Flags::KEYWORD);
        (0..parameters.len())
            .find(|&index| self.name_at(index) == name)
            .or_else(|| parameters.iter().position(gathers_names))
    }

    fn labelled(&mut self, label: &str) -> Option<usize> {
        // Only the first of the arguments that a rest parameter gathers bears its label.
        if let Some(&Some(previous)) = self.takers.last()
            && label.is_empty()
            && self.gathers_at(previous)
        {
            return Some(previous);
        }

        let index = self.within_reach().find(|&index| self.name_at(index) == label)?;
        self.next = index + 1;
        Some(index)
    }

    /// `closures` counts this one and those after it.
    fn trailing(
        &mut self,
        closures: usize,
        takes_closure: impl Fn(&Parameter) -> bool,
    ) -> Option<usize> {
        let parameters = self.parameters();

        // A closure passes over a default if those after it could not fill what is then left.
        let index = self.within_reach().find(|&index| {
            let required = parameters[index + 1..].iter().filter(|it| !it.may_be_left_out());
            required.count() < closures && takes_closure(&parameters[index])
        })?;
        self.next = index + 1;
        Some(index)
    }

    /// The parameters from the next one up to the first that cannot be left out.
    fn within_reach(&self) -> std::ops::Range<usize> {
        let parameters = self.parameters();
        let optional = parameters[self.next..].iter().take_while(|it| it.may_be_left_out()).count();
        self.next..parameters.len().min(self.next + optional + 1)
    }
}
