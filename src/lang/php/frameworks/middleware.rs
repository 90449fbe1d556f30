//! Middleware: classes, their aliases and their groups, each of which leads to `handle`.

use super::*;

const MIDDLEWARE: &str = "middleware";
const HANDLE: &str = "handle";

/// Groups may list each other, so no more names than this are followed from one.
const MAX_NAMES: usize = 64;

impl Extract<'_> {
    /// Records what each class or name in `listed` runs, and returns them all.
    pub(super) fn run_middleware(&mut self, listed: Node<'_>) -> ExprId {
        let mut all = Vec::new();
        for item in items(listed) {
            // Parameters follow a colon: `'can:edit'`, `Role::class . ':admin'`.
            let item = item.field(Field::Left).filter(|_| item.operator() == ".").unwrap_or(item);
            let name = plain_text(item).and_then(|text| text.split(':').next());
            let meant = self.class_literal(item).or_else(|| Some(self.facts.literal_text(name?)));
            if let Some(meant) = meant {
                self.reach_handlers(meant, end_of(item));
                all.push(meant);
            }
        }
        self.facts.tuple(&all)
    }

    pub(super) fn reach_handlers(&mut self, meant: ExprId, at: Position) {
        let handlers = self.facts.operation(Operator::Middleware, &[meant]);
        self.facts.reach(ORIGIN, HANDLE, at, handlers);
    }

    fn name_middleware(&mut self, name: &str, listed: Node<'_>) {
        let all = self.run_middleware(listed);
        self.register(MIDDLEWARE, name, all, listed);
    }

    pub(super) fn middleware_property(&mut self, name: &str, listed: Node<'_>) {
        match name {
            "middlewareAliases" | "routeMiddleware" | "middlewareGroups" => {
                options(listed).for_each(|(name, listed)| self.name_middleware(name, listed));
            }
            "middleware" => _ = self.run_middleware(listed),
            _ => {}
        }
    }

    /// The configuration of an application or a router, and what a controller asks for.
    pub(super) fn middleware_call(&mut self, call: CallSyntax<'_>) -> Option<()> {
        let receiver = call.receiver()?.text();
        let configures = receiver.starts_with("$middleware")
            && self.imports_from("Illuminate.Foundation.Configuration.");
        match (call.name(), configures) {
            (
                "aliasMiddleware"
                | "middlewareGroup"
                | "pushMiddlewareToGroup"
                | "prependMiddlewareToGroup",
                _,
            )
            | ("group" | "appendToGroup" | "prependToGroup", true) => {
                let mut arguments = call.arguments();
                self.name_middleware(plain_text(arguments.next()?)?, arguments.next()?);
            }
            ("alias", true) => {
                self.middleware_property("middlewareAliases", call.arguments().next()?)
            }
            (group @ ("web" | "api"), true) => {
                let added = [
                    call.argument(0, "append"),
                    call.argument(1, "prepend"),
                    call.argument(3, "replace"),
                ];
                added.into_iter().flatten().for_each(|listed| self.name_middleware(group, listed));
            }
            ("append" | "prepend" | "use", true) => {
                _ = self.run_middleware(call.arguments().next()?)
            }
            ("middleware", _) if receiver == "$this" => {
                _ = self.run_middleware(call.arguments().next()?)
            }
            _ => {}
        }
        None
    }

    pub(super) fn imports_from(&self, namespace: &str) -> bool {
        self.aliases.values().any(|full| full.starts_with(namespace))
    }
}

/// The `handle` of each class behind the operand.
pub fn handlers<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Lookup<'a> {
    let (from, mut found, mut names) = (operation.file, Vec::new(), Vec::new());
    let mut pending = vec![operation.operand(r, 0)];
    while let Some(meant) = pending.pop() {
        match meant {
            Value::Text(name) if !names.contains(&name) && names.len() < MAX_NAMES => {
                names.push(name);
                pending.extend(registered(r, MIDDLEWARE, name, from).into_iter().rev());
            }
            Value::Tuple(listed) => pending.extend(listed.iter().rev()),
            Value::Type(_) => found
                .extend(r.member(meant, Query { name: HANDLE, space: Space::Call, from }).hits()),
            _ => {}
        }
    }
    r.several(found.into_iter().map(|hit: Hit<'a>| r.symbols([hit.def.into()])))
}
