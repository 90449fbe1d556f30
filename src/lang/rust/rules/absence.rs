//! When a name that Rust's lookup does not find is certain not to exist.

use super::{hierarchy, standard};
use crate::facts::{Expr, Import, NameId, Posting, Reference, Role, Space, StrayKey, SymbolKind};
use crate::resolve::*;

/// What the derives and the blanket implementations of the standard library give any type.
const OF_ANY_TYPE: &str = "as_mut as_ref borrow borrow_mut clamp clone clone_from clone_into cmp default eq fmt from ge \
    gt hash into into_iter le lt max min ne partial_cmp to_owned to_string try_from try_into type_id";

/// Crates whose traits serve every type. Others are known to only where their source is installed.
const LENDING_CRATES: &str = "az conv easy_cast either owo_colors pipe_trait tap tracing yansi";

const OF_WRITERS: &str =
    "by_ref flush write write_all write_char write_fmt write_str write_vectored";
const OF_ERRORS: &str = "cause description downcast downcast_mut downcast_ref is source";

/// The macros of the standard library whose arguments are plain expressions.
const PLAIN_MACROS: &str = "assert assert_eq assert_ne dbg debug_assert debug_assert_eq debug_assert_ne eprint \
    eprintln format format_args panic print println todo unimplemented unreachable vec write writeln";

/// Common types that the prelude lacks.
const IMPORTED: &str = "Arc BTreeMap BTreeSet BinaryHeap Cow Duration HashMap HashSet Instant Mutex OnceLock Path \
    PathBuf Rc RefCell RwLock VecDeque";

pub const ABSENCE: Absence = Absence {
    lacks_import: |file, site| {
        let may_import =
            |other: &Reference| other.within == site.within || other.within.some().is_none();
        is_unimported(file, site, IMPORTED) && !calls_macro(file, may_import)
    },
    own_type: Some("Self"),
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
        let is_in_holder = |site: &Reference| match holder {
            Some(holder) => site.within == holder,
            None => site.within.some().is_none_or(|it| file.def(it).kind() == SymbolKind::Module),
        };
        !is_listed(OF_ANY_TYPE, name)
            && !calls_macro(file, is_in_holder)
            && (holder.is_some() || !may_be_derived(file, name))
    },
    of_inherited: |_, base, name| match base {
        "Deref" | "DerefMut" => false,
        "Write" => !is_listed(OF_WRITERS, name),
        "Error" => !is_listed(OF_ERRORS, name),
        _ => adds_nothing(base),
    },
    unlisted_bases: |r, object, from| {
        let blocks = hierarchy::blocks_of(r, object, from).into_iter();
        let traits = blocks.filter_map(|block| hierarchy::trait_of(r, block));
        traits.chain(hierarchy::given_traits(r, object)).collect()
    },
    sees_extensions: |r, file, name, _| {
        file.facts.imports().iter().any(|it| may_lend(r, file, it, name))
    },
    enforces_interfaces: true,
    of_former_locals: true,
    ..Absence::NONE
};

/// Whether an import brings a trait of another crate that may give any type a method of this name.
fn may_lend<'a>(r: &Resolver<'a>, file: &'a Source<'a>, import: &Import, name: &str) -> bool {
    let root =
        file.facts.steps_back(import.target).last().and_then(|root| file.facts.last_name(root));
    let has_it =
        |hit: &Hit<'a>| !hit.def.is_ours() && hit.def.member_defs().any(|it| it.name() == name);

    root.is_some_and(|root| is_listed(LENDING_CRATES, root))
        || r.aside(|| r.lookup(file, import.target)).hits().iter().any(has_it)
}

/// Whether a name is formed from that of a type with a derive that may make types, as `CartBuilder` is.
fn may_be_derived(file: &Source<'_>, name: &str) -> bool {
    let is_plain = |&base| file.facts.last_name(base).is_some_and(adds_nothing);
    file.facts.symbols().any(|(_, symbol)| {
        symbol.kind.is_nominal()
            && name.contains(file.facts.name(symbol.name))
            && !file.facts.list(symbol.bases).iter().all(is_plain)
    })
}

fn adds_nothing(name: &str) -> bool {
    standard::adds_no_methods(name) || is_listed("Drop From Hash Ord PartialEq PartialOrd", name)
}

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
