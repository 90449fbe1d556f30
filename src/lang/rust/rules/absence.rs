//! When a name that Rust's lookup does not find is certain not to exist.

use super::standard;
use crate::facts::{Expr, NameId, Posting, Reference, Role, Space, StrayKey};
use crate::resolve::*;

/// What the derives and the blanket implementations of the standard library give any type.
const OF_ANY_TYPE: &str = "as_mut as_ref borrow borrow_mut clamp clone clone_from clone_into cmp default eq fmt from ge \
    gt hash into into_iter le lt max min ne partial_cmp to_owned to_string try_from try_into type_id";

const OF_WRITERS: &str =
    "by_ref flush write write_all write_char write_fmt write_str write_vectored";
const OF_ERRORS: &str = "cause description downcast downcast_mut downcast_ref is source";

/// The macros of the standard library whose arguments are plain expressions.
const PLAIN_MACROS: &str = "assert assert_eq assert_ne dbg debug_assert debug_assert_eq debug_assert_ne eprint \
    eprintln format format_args panic print println todo unimplemented unreachable vec write writeln";

pub const ABSENCE: Absence = Absence {
    is_builtin: |name| is_listed("align_of align_of_val drop size_of size_of_val", name),
    of_name: |r, file, site, is_missing| {
        let name = file.facts.name(site.name);
        let is_in_macro =
            || !r.files.posted(Posting::Strays, StrayKey::of(name).as_str()).is_empty();
        let has_glob = file.facts.imports_named(NameId::NONE).next().is_some();

        // What looks like a variable may be any word of a macro's own syntax.
        let is_beside = |other: &Reference| other.within == site.within && other.line <= site.line;
        is_missing
            && name.starts_with(char::is_lowercase)
            && !(has_glob && is_in_macro())
            && (site.role == Role::Call || !calls_macro(file, is_beside))
    },
    of_member: |file, holder, name| {
        let holder = holder.and_then(Def::target).map(|it| it.symbol);
        !is_listed(OF_ANY_TYPE, name) && !calls_macro(file, |it| Some(it.within) == holder)
    },
    of_inherited: |_, base, name| match base {
        "Deref" | "DerefMut" => false,
        "Write" => !is_listed(OF_WRITERS, name),
        "Error" => !is_listed(OF_ERRORS, name),
        _ => {
            standard::adds_no_methods(base)
                || is_listed("Drop From Hash Ord PartialEq PartialOrd", base)
        }
    },
    enforces_interfaces: true,
    ..Absence::NONE
};

/// Whether one of the chosen sites calls a macro that may define anything.
fn calls_macro(file: &Source<'_>, is_chosen: impl Fn(&Reference) -> bool) -> bool {
    file.facts.references().filter(is_chosen).any(|site| {
        let is_macro = matches!(
            file.facts.expr(site.expr),
            Expr::Name { space: Space::Macro, .. } | Expr::Member { space: Space::Macro, .. }
        );
        is_macro && site.role == Role::Call && !is_listed(PLAIN_MACROS, file.facts.name(site.name))
    })
}
