//! Where a reference leads in a language in which one name may be several symbols.

use super::*;
use crate::facts::{Expr, ExprId, Role};

impl<'a> Resolver<'a> {
    /// The symbols among `hits`, which `callee` names, that a reference means. `None` if it cannot be told.
    pub(super) fn among_overloads(
        &self,
        hits: &'a [Hit<'a>],
        role: Role,
        file: &'a Source<'a>,
        callee: ExprId,
        arguments: Option<Arguments<'a>>,
    ) -> Option<Vec<Def<'a>>> {
        match arguments {
            _ if file.rules.traits().calls.chooses_overloads => {
                Some(hits.iter().map(|hit| self.representative(hit.def)).collect())
            }
            _ if hits[0].def.kind().is_nominal() => {
                Some(self.type_and_constructor(hits, file, callee, arguments))
            }
            _ if !hits[0].def.kind().is_callable() => Some(vec![self.representative(hits[0].def)]),
            None if role == Role::Import => {
                Some(hits.iter().map(|hit| self.representative(hit.def)).collect())
            }
            None => self.only(hits).map(|def| vec![def]),
            Some(arguments) => self.called(file, callee, arguments).map(|def| vec![def]),
        }
    }

    /// The constructors that `this(...)` or `super(...)` may run, given the value of that keyword.
    pub fn delegated_constructors(&self, receiver: Value<'a>) -> Lookup<'a> {
        let class = self.ancestors_of(receiver).first().copied();
        self.symbols(class.map(|class| self.own_constructors(class)).unwrap_or_default())
            .or_else(|| Lookup::Unknown)
    }

    fn type_and_constructor(
        &self,
        hits: &'a [Hit<'a>],
        file: &'a Source<'a>,
        named: ExprId,
        arguments: Option<Arguments<'a>>,
    ) -> Vec<Def<'a>> {
        if arguments.is_none() && !matches!(file.facts.expr(named), Expr::Apply { .. }) {
            return vec![self.representative(hits[0].def)];
        }
        // Type arguments choose among types of one name.
        let object = self.aside(|| self.instance(self.value(file, named)));
        let Value::Object(def, _) = object else { return Vec::new() };
        let constructor = arguments.and_then(|arguments| {
            let constructors = self.own_constructors(object);
            self.only(&self.fitting_or_counted(&constructors, &[], arguments))
        });
        [self.representative(def)].into_iter().chain(constructor).collect()
    }

    fn called(
        &self,
        file: &'a Source<'a>,
        callee: ExprId,
        arguments: Arguments<'a>,
    ) -> Option<Def<'a>> {
        let Value::Callable(hits, explicit) = self.callee(file, callee, arguments) else {
            return None;
        };
        let is_inherited = hits[0].def.kind() != crate::facts::SymbolKind::Constructor;
        if is_inherited
            && hits[0].receiver.is_some_and(|&receiver| self.has_foreign_ancestor(receiver))
        {
            // If none of these fits, one that a foreign base declares must, unless we misjudged an argument.
            let chosen = self.select(hits, explicit, arguments);
            return self.only(if hits.iter().all(|hit| !hit.def.is_ours()) {
                hits
            } else {
                &chosen
            });
        }
        // A call that fits nothing still means the only function of its name, whose signature has changed.
        self.only(hits).or_else(|| self.only(&self.fitting_or_counted(hits, explicit, arguments)))
    }

    /// Where nothing fits, the types of the arguments were misjudged, but their number was not.
    fn fitting_or_counted(
        &self,
        hits: &[Hit<'a>],
        explicit: &[Value<'a>],
        arguments: Arguments<'a>,
    ) -> Vec<Hit<'a>> {
        let counted = self.counted(hits, explicit, arguments);
        let chosen =
            if counted.len() > 1 { self.select(&counted, explicit, arguments) } else { Vec::new() };
        if chosen.is_empty() { counted } else { chosen }
    }

    /// The symbol that all of `hits` are. Stubs need not be told apart, since no edge leads to one.
    fn only(&self, hits: &[Hit<'a>]) -> Option<Def<'a>> {
        let mut defs = hits.iter().map(|hit| self.representative(hit.def));
        let first = defs.next()?;
        (hits.iter().all(|hit| !hit.def.is_ours()) || defs.all(|def| def == first)).then_some(first)
    }

    pub(super) fn has_foreign_ancestor(&self, receiver: Value<'a>) -> bool {
        self.ancestors_of(self.instance_or_same(receiver)).iter().any(|ancestor| match *ancestor {
            Value::Object(def, _) => {
                !def.is_known_in_full() && def.name() != def.file.rules.traits().types.root_type
            }
            _ => true,
        })
    }
}
