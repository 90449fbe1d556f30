//! What a use means: the first level that has a candidate for its receiver and its arguments.
//!
//! Locals come first. Then, for the explicit receiver or for each implicit one, come its members and the
//! extensions in scope. What needs no receiver comes last.

use std::ops::ControlFlow::{self, Break, Continue};

use super::arguments::{self, Argument};
use super::names::{self, Level};
use super::overloads::{self, Choice};
use super::{members, standard};
use crate::facts::{Expr, ExprId, Flags, FrameKind, Space, Visibility};
use crate::lang::java;
use crate::lang::java::rules::conversions::box_name;
use crate::lang::java::rules::interop;
use crate::lang::kotlin::Operator;
use crate::resolve::*;

/// The receiver of a lambda that is passed to a function of which nothing is known. Most have none.
pub const UNTOLD: Value<'static> = Value::Tuple(&[]);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Read,
    Write,
    Call,
    Reference,
}

/// An operation that `uses` wrote.
#[derive(Clone, Copy)]
pub struct Usage<'a> {
    pub mode: Mode,
    pub name: &'a str,
    operation: Operation<'a>,
    place: Place<'a>,
    implicit: &'a [ExprId],
    pub explicit: Option<ExprId>,
    pub arguments: Arguments<'a>,
    local: Option<ExprId>,
}

impl<'a> Usage<'a> {
    pub fn of(operation: Operation<'a>) -> Option<Self> {
        let Operation { operator, file, operands } = operation;
        let mode = match Operator::from(operator) {
            Operator::Read => Mode::Read,
            Operator::Write => Mode::Write,
            Operator::Call | Operator::GenericCall => Mode::Call,
            Operator::Reference => Mode::Reference,
            _ => return None,
        };
        let Expr::Name { name, frame, .. } = file.facts.expr(*operands.first()?) else {
            return None;
        };
        let listed = |index| listed(file, operands.get(index).copied());
        Some(Self {
            mode,
            name: file.facts.name(name),
            operation,
            place: Place { file, frame },
            implicit: listed(1),
            explicit: operands
                .get(2)
                .copied()
                .filter(|&receiver| !matches!(file.facts.expr(receiver), Expr::Tuple(_))),
            arguments: Arguments { file, exprs: listed(3) },
            local: operands.get(4).copied(),
        })
    }

    /// Both a reference and the value of its expression ask this.
    pub fn look_up(self, r: &Resolver<'a>) -> Lookup<'a> {
        let Operation { operator, file, operands } = self.operation;
        r.memo(Key::Operation(file, operator, operands), || self.search(r))
    }

    /// Whether it stands in a lambda whose receiver is outside the repository, and may be a member of that.
    pub fn may_be_of_foreign_receiver(self, r: &Resolver<'a>) -> bool {
        let file = self.place.file;
        let mut lambdas = self
            .implicit
            .iter()
            .take_while(|&&it| matches!(file.facts.expr(it), Expr::Operation { .. }));
        self.explicit.is_none()
            && lambdas.any(|&it| matches!(r.aside(|| r.value(file, it)), Value::Foreign(_)))
    }

    fn search(self, r: &Resolver<'a>) -> Lookup<'a> {
        let given = r.aside(|| match self.mode {
            Mode::Call => Some(arguments::evaluate(r, self.arguments)),
            Mode::Reference => {
                r.signature(self.arguments.value(r, 0), self.place.file).map(|(parameters, _)| {
                    parameters
                        .iter()
                        .map(|&value| Argument { passing: Passing::InOrder, value })
                        .collect()
                })
            }
            Mode::Read | Mode::Write => None,
        });
        let mut search = Search {
            r,
            usage: self,
            from: self.place.file,
            given,
            extensions: None,
            tentative: None,
            unfit: Vec::new(),
            unseen: Lookup::Missing,
            is_blind: false,
            is_imported_from_outside: false,
        };
        search.run().break_value().unwrap_or_else(|| search.conclude())
    }
}

/// The items of a tuple.
pub fn listed<'a>(file: &'a Source<'a>, tuple: Option<ExprId>) -> &'a [ExprId] {
    match tuple.map(|tuple| file.facts.expr(tuple)) {
        Some(Expr::Tuple(items)) => file.facts.list(items),
        _ => &[],
    }
}

type Step<'a> = ControlFlow<Lookup<'a>>;

struct Search<'r, 'a> {
    r: &'r Resolver<'a>,
    usage: Usage<'a>,
    from: &'a Source<'a>,
    given: Option<Vec<Argument<'a>>>,
    /// The extensions of this name that are in scope, by level.
    extensions: Option<Vec<Vec<Hit<'a>>>>,
    /// The first candidates that may apply, unless a later level has a rival.
    tentative: Option<Choice<'a>>,
    /// The first candidates of ours that do not apply.
    unfit: Vec<Hit<'a>>,
    /// What the places that we cannot see into may hold.
    unseen: Lookup<'a>,
    /// Whether a receiver of an unknown type was passed.
    is_blind: bool,
    is_imported_from_outside: bool,
}

impl<'a> Search<'_, 'a> {
    fn run(&mut self) -> Step<'a> {
        let r = self.r;
        match self.usage.explicit.map(|receiver| r.value(self.from, receiver)) {
            None => self.bare(),
            Some(Value::Module(Module::Path(package))) => {
                let found = self.in_spaces(|query| names::in_package(r, package, query));
                self.offer(plain(found))?;
                self.pass(found);
                Continue(())
            }
            Some(class @ (Value::Type(_) | Value::Foreign(Foreign { is_instance: false, .. })))
                if self.usage.mode == Mode::Reference && is_class(class) =>
            {
                // In `Class::member`, the first argument is the receiver.
                let given = self.given.clone();
                self.given = given.as_ref().map(|given| given.iter().skip(1).copied().collect());
                self.on(r.instance(class))?;
                self.given = given;
                self.on_class(class)
            }
            Some(class @ Value::Type(_)) => self.on_class(class),
            Some(receiver) => self.on(receiver),
        }
    }

    fn on_class(&mut self, class: Value<'a>) -> Step<'a> {
        self.members(class)?;
        let object = members::as_object(self.r, class);
        if object == class { Continue(()) } else { self.on(object) }
    }

    fn bare(&mut self) -> Step<'a> {
        let r = self.r;
        if let Some(local) = self.local().filter(|&local| self.can_invoke(local)) {
            return Break(Lookup::Other(local));
        }
        for block in self.blocks() {
            self.offer(plain(self.in_spaces(|query| r.named_in(block, query))))?;
        }
        for &receiver in self.usage.implicit {
            for receiver in self.receivers(receiver) {
                match receiver {
                    Value::Nothing => {}
                    UNTOLD => {
                        r.infer();
                        self.unseen = Lookup::Unknown;
                    }
                    Value::Type(_) => self.members(receiver)?,
                    Value::Foreign(_) => {
                        r.infer();
                        self.on(receiver)?;
                    }
                    _ => self.on(receiver)?,
                }
            }
        }
        for level in Level::ALL {
            let found = self.at_level(level);
            if let Lookup::Other(value) = found
                && level == Level::Standard
                && self.tentative.is_none()
            {
                return Break(Lookup::Other(value));
            }
            self.offer(plain(found))?;
        }
        match names::root_package(r, self.query(Space::Type)) {
            package @ Lookup::Other(_)
                if self.usage.mode == Mode::Read && self.tentative.is_none() =>
            {
                Break(package)
            }
            _ => Continue(()),
        }
    }

    fn blocks(&self) -> impl Iterator<Item = Place<'a>> + use<'a> {
        self.usage.place.chain().filter(|place| place.kind() == FrameKind::Block)
    }

    fn local(&self) -> Option<Value<'a>> {
        self.usage.local.map(|local| self.r.aside(|| self.r.value(self.from, local)))
    }

    fn can_invoke(&self, value: Value<'a>) -> bool {
        matches!(value, Value::Function(..))
            || !arguments::invocations(self.r, value, self.from).is_empty()
    }

    /// An implicit receiver, and after a class its companions.
    fn receivers(&self, receiver: ExprId) -> Vec<Value<'a>> {
        let value = self.r.value(self.from, receiver);
        let mut receivers = vec![value];
        if let Value::Type(&Value::Object(class, _)) = value {
            receivers.extend(interop::is_singleton(class).then(|| self.r.instance(value)));
            receivers.extend(members::inherited_companions(self.r, value));
        }
        receivers
    }

    fn query(&self, space: Space) -> Query<'a> {
        Query { name: self.usage.name, space, from: self.from }
    }

    /// What `find` has in all the spaces that the use may draw on.
    fn in_spaces(&self, find: impl Fn(Query<'a>) -> Lookup<'a>) -> Lookup<'a> {
        let spaces: &[Space] = match self.usage.mode {
            Mode::Read => &[Space::Value, Space::Type],
            Mode::Write => &[Space::Value],
            Mode::Call | Mode::Reference => &[Space::Call, Space::Type, Space::Value],
        };
        java::merged(self.r, spaces.iter().map(|&space| find(self.query(space))))
    }

    fn at_level(&mut self, level: Level) -> Lookup<'a> {
        let found = self.in_spaces(|query| level.find(self.r, query));
        if found.hits().is_empty() && level != Level::Standard {
            self.is_imported_from_outside |=
                level == Level::ImportedByName && matches!(found, Lookup::Other(_));
            self.pass(found);
        }
        found
    }

    /// Notes a place that may hold the name.
    fn pass(&mut self, found: Lookup<'a>) {
        match found {
            Lookup::Unknown => self.unseen = found,
            Lookup::Other(_) => self.unseen = self.unseen.or_else(|| found),
            _ => {}
        }
    }

    /// A private member is seen inside its class, and that of a companion inside the class around it.
    fn can_see(&self, member: Def<'a>) -> bool {
        let Some(owner) =
            member.parent().filter(|_| member.symbol().visibility == Visibility::Private)
        else {
            return true;
        };
        let class = owner.parent().filter(|_| owner.is(java::COMPANION)).unwrap_or(owner);
        self.usage.place.chain().any(|place| place.owner() == Some(class))
    }

    fn members(&mut self, receiver: Value<'a>) -> Step<'a> {
        let r = self.r;
        let found = self.in_spaces(|query| members::declared(r, receiver, query));
        let mut hits = plain(found);
        hits.retain(|hit| self.can_see(hit.def));
        if hits.is_empty() && self.usage.mode != Mode::Call {
            hits.extend(members::accessor(
                r,
                receiver,
                self.query(Space::Call),
                self.usage.mode == Mode::Write,
            ));
        }
        self.offer(hits)?;
        self.pass(if found.hits().is_empty() {
            found
        } else {
            members::unseen(r, receiver, self.query(Space::Call))
        });
        Continue(())
    }

    fn on(&mut self, receiver: Value<'a>) -> Step<'a> {
        let r = self.r;
        match receiver {
            Value::Unknown | Value::Nothing => {
                (self.is_blind, self.unseen) = (true, Lookup::Unknown)
            }
            Value::Function(..) if self.usage.name == "invoke" => {
                return Break(Lookup::Other(receiver));
            }
            _ => {
                self.arithmetic(receiver)?;
                self.members(receiver)?;
            }
        }
        if let Some(local @ Value::Function([Value::Named(..), ..], _)) = self.local() {
            return Break(Lookup::Other(local));
        }
        let receiver = if receiver == Value::Nothing { Value::Unknown } else { receiver };
        for level in self.extensions() {
            let on = |receiver| {
                level.iter().map(|&hit| Hit { receiver: Some(r.alloc(receiver)), ..hit }).collect()
            };
            self.offer(on(receiver))?;
            if let Some(list) =
                level[0].def.is_stub().then(|| standard::as_list(r, receiver)).flatten()
            {
                self.offer(on(list))?;
            }
        }
        Continue(())
    }

    /// The operators of numbers have no stubs, since there is one for each pair of types.
    fn arithmetic(&mut self, receiver: Value<'a>) -> Step<'a> {
        let (r, name) = (self.r, self.usage.name);
        if self.usage.mode != Mode::Call
            || !standard::is_numeric_operator(name)
            || box_name(receiver).is_none()
        {
            return Continue(());
        }
        let operands: Vec<_> =
            [receiver].into_iter().chain(self.given.iter().flatten().map(|it| it.value)).collect();
        let giving = |result| Break(Lookup::Other(Value::Function(&[], r.alloc(result))));
        let is_untyped = |value: &Value<'a>| {
            matches!(value, Value::Unknown | Value::Foreign(Foreign { is_instance: false, .. }))
        };
        match standard::arithmetic(r, name, &operands) {
            Some(result) => giving(result),
            None if !operands.iter().any(is_untyped) => Continue(()),
            None if self.extensions().iter().all(|level| level[0].def.is_stub()) => {
                giving(r.foreign(""))
            }
            None => Break(Lookup::Unknown),
        }
    }

    fn extensions(&mut self) -> Vec<Vec<Hit<'a>>> {
        if self.extensions.is_none() {
            self.extensions = Some(self.r.aside(|| self.find_extensions()));
        }
        self.extensions.clone().unwrap_or_default()
    }

    fn find_extensions(&mut self) -> Vec<Vec<Hit<'a>>> {
        let r = self.r;
        let mut levels: Vec<_> =
            self.blocks().map(|block| self.in_spaces(|query| r.named_in(block, query))).collect();
        if members::may_name_extension(r, self.usage.name, self.from) {
            let holders = self.usage.implicit.iter().flat_map(|&receiver| self.receivers(receiver));
            levels.extend(
                holders.map(|holder| self.in_spaces(|query| members::declared(r, holder, query))),
            );
        }
        levels.extend(Level::ALL.map(|level| self.at_level(level)));
        // A property whose function type has a receiver is called like an extension.
        let is_called_on_receiver = |hit: &Hit<'a>| {
            let may_hold_function = self.usage.mode == Mode::Call
                && !hit.def.kind().is_callable()
                && !hit.def.kind().is_type();
            interop::is_extension(hit.def)
                || may_hold_function
                    && matches!(r.held_by(*hit), Value::Function([Value::Named(..), ..], _))
        };
        let each = levels
            .into_iter()
            .map(|found| found.hits().iter().copied().filter(is_called_on_receiver).collect());
        each.filter(|level: &Vec<_>| !level.is_empty()).collect()
    }

    fn offer(&mut self, mut hits: Vec<Hit<'a>>) -> Step<'a> {
        if self.usage.operation.operator == Operator::GenericCall {
            hits.retain(|hit| {
                hit.def.kind().is_type() || hit.def.type_parameters().next().is_some()
            });
        }
        let Some(first) = hits.first() else { return Continue(()) };
        let is_checked = |hit: &Hit<'a>| {
            self.usage.mode == Mode::Call || hit.def.kind().is_callable() && hits.len() > 1
        };
        let given = self.given.as_deref().filter(|_| hits.iter().any(is_checked));
        let Some(choice) = self.r.aside(|| overloads::choose(self.r, &hits, given, self.from))
        else {
            if self.unfit.is_empty() && first.def.is_known_in_full() {
                self.unfit = hits;
            }
            return Continue(());
        };
        let choice = match self.tentative.take() {
            None => choice,
            Some(earlier) => match prevailing(earlier, choice) {
                Some(choice) => choice,
                None => return Break(Lookup::Unknown),
            },
        };
        if choice.doubts_receiver || choice.doubts_arguments {
            self.tentative = Some(choice);
            return Continue(());
        }
        Break(self.accept(choice))
    }

    fn accept(&self, choice: Choice<'a>) -> Lookup<'a> {
        let (r, first) = (self.r, choice.hits[0].def);
        let is_outdone = self.is_imported_from_outside
            && !self.is_imported(first)
            && first.place().kind() == FrameKind::Module;
        if is_outdone && (choice.doubts_receiver || first.is_ours()) {
            return if choice.doubts_receiver { self.unseen } else { Lookup::Unknown };
        }
        // Only functions can be left to the caller to tell apart. A property comes before a class of its name.
        let is_tie = choice.hits.len() > 1
            && choice.hits.iter().any(|hit| !hit.def.kind().is_callable())
            && !(self.usage.mode == Mode::Read && choice.hits[1].def.kind().is_type());
        if is_tie && first.is_ours() || self.is_blind && self.may_be_other_member(&choice) {
            return Lookup::Unknown;
        }
        if choice.doubts_receiver || self.is_blind {
            r.infer();
        }
        r.symbols(choice.hits)
    }

    fn is_imported(&self, def: Def<'a>) -> bool {
        self.in_spaces(|query| Level::ImportedByName.find(self.r, query))
            .hits()
            .iter()
            .any(|hit| hit.def == def)
    }

    /// Whether a receiver of an unknown type might have a member that comes before the choice.
    fn may_be_other_member(&self, choice: &Choice<'a>) -> bool {
        let (r, name) = (self.r, self.usage.name);
        let is_other_member = |def: Def<'a>| {
            def.place().kind() == FrameKind::Members
                && !interop::is_extension(def)
                && !def.is(Flags::OVERRIDE)
                && !def.kind().is_type()
                && def.kind().is_callable() == choice.hits[0].def.kind().is_callable()
                && java::is_accessible(def, self.from)
                && choice.hits.iter().all(|hit| hit.def != def && hit.def.parent() != def.parent())
        };
        r.defs_named(name, self.from).any(is_other_member)
            || !choice.hits[0].def.is_stub()
                && r.prelude(self.from).defs_named(name).any(is_other_member)
    }

    fn conclude(mut self) -> Lookup<'a> {
        if let Some(choice) = self.tentative.take() {
            return self.accept(choice);
        }
        match (self.local().filter(|_| self.usage.explicit.is_none()), self.unfit.first()) {
            (Some(local), None) => Lookup::Other(local),
            (_, None) => self.unseen,
            (None, Some(_)) if self.is_imported_from_outside => self.unseen,
            // A call that fits nothing still means the only function of its name, whose signature has changed.
            (None, Some(&first))
                if self.unseen == Lookup::Missing && self.extends_its_receiver(first) =>
            {
                self.r.infer();
                let is_like_first =
                    |hit: &Hit<'a>| hit.def.kind().is_callable() == first.def.kind().is_callable();
                self.r.symbols(self.unfit.iter().copied().filter(is_like_first))
            }
            _ => Lookup::Unknown,
        }
    }

    fn extends_its_receiver(&self, hit: Hit<'a>) -> bool {
        overloads::choose(self.r, &[hit], None, self.from).is_some()
    }
}

/// Those that take no receiver as a parameter.
fn plain(found: Lookup<'_>) -> Vec<Hit<'_>> {
    found.hits().iter().copied().filter(|hit| !interop::is_extension(hit.def)).collect()
}

/// Of something foreign, only the spelling tells.
fn is_class(value: Value<'_>) -> bool {
    !matches!(value, Value::Foreign(foreign) if !foreign.name.starts_with(char::is_uppercase) && !standard::is_primitive(foreign.name))
}

/// Between candidates that only may apply and those of a later level. `None` if it cannot be told.
fn prevailing<'a>(earlier: Choice<'a>, later: Choice<'a>) -> Option<Choice<'a>> {
    let (one, other) = (earlier.hits[0].def, later.hits[0].def);
    match (earlier.doubts_receiver, later.doubts_receiver) {
        (true, false) if one == other || one.is_stub() => Some(later),
        _ if one == other || !one.is_ours() && !other.is_ours() => Some(earlier),
        (true, _) => None,
        (false, true) => Some(earlier),
        (false, false) => {
            (other.is_stub() || earlier.parameters == later.parameters).then_some(earlier)
        }
    }
}
