//! The stubs of libraries whose results no signature of ours can describe.

use crate::facts::Space;
use crate::resolve::*;

/// The operators of RxJS that hand on the items that they get.
const KEEP_ITEMS: &str = "first last take takeUntil takeUntilDestroyed takeWhile skip filter tap \
    debounceTime throttleTime delay distinctUntilChanged share shareReplay finalize retry timeout";

pub fn call<'a>(
    r: &Resolver<'a>,
    callee: Value<'a>,
    arguments: Arguments<'a>,
) -> Option<Value<'a>> {
    let Value::Callable([hit, ..], []) = callee else { return None };
    match hit.def.is_stub().then(|| hit.def.name())? {
        "inject" => Some(r.instance(arguments.value(r, 0))),
        "defineStore" => Some(Value::Function(&[], r.alloc(pinia_store(r, arguments)))),
        "pipe" => {
            let keeps = |&operator| {
                let name = arguments.file.facts.last_name(operator).unwrap_or("");
                KEEP_ITEMS.split_whitespace().any(|known| known == name)
            };
            hit.receiver.copied().filter(|_| arguments.exprs.iter().all(keeps))
        }
        _ => None,
    }
}

/// What its function returns, or all that its options declare.
fn pinia_store<'a>(r: &Resolver<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let (from, given) =
        (arguments.file, arguments.value(r, arguments.exprs.len().min(2).wrapping_sub(1)));
    let result = |function| r.signature(function, from).map(|(_, result)| result);
    let option = |name| r.value_of(r.member(given, Query { name, space: Space::Value, from }));

    result(given).unwrap_or_else(|| {
        let state = result(option("state")).unwrap_or(Value::Unknown);
        Value::Both(r.slice(&[option("actions"), option("getters"), state]))
    })
}
