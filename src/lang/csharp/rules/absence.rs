//! When a name that the lookup of C# does not find is certain not to exist.

use super::names::{Using, usings_at};
use crate::facts::{Expr, Flags, NameId, Reference, Role, SymbolKind};
use crate::lang::csharp::USING_STATIC;
use crate::resolve::*;

/// What every object, enum and record has.
const OF_ANY_TYPE: &str = "CompareTo Deconstruct Equals GetHashCode GetType HasFlag HasValue GetValueOrDefault \
    InitializeComponent MemberwiseClone ReferenceEquals ToString Value";

const OF_EXCEPTIONS: &str = "Data GetBaseException GetObjectData HelpLink HResult InnerException Message Source \
    StackTrace TargetSite";

const COLLECTIONS: &str =
    "Collection Dictionary Enumerable Grouping List Lookup Observable Queryable Set";

/// Attributes that no source generator reads.
const PLAIN_ATTRIBUTES: &str = "DebuggerDisplay Obsolete Serializable StructLayout TestFixture";

pub const ABSENCE: Absence = Absence {
    is_builtin: |name| name == "nameof",
    of_name: |r, file, site, _| {
        let brings_methods = |using: Using<'_>| using.1.flags.has(USING_STATIC);
        !usings(r, file).any(|using| brings_methods(using) && !is_ours(r, using))
            && r.is_no_method_around(file, site)
    },
    of_member: |file, holder, name| {
        // A source generator is asked for by an attribute, and a view's compiler by the file's name.
        let is_completed = holder.is_some_and(|it| {
            let is_view = [".xaml.", ".axaml.", ".razor."].iter().any(|it| file.path.contains(it));
            let header = it.symbol().start_line.get()..it.symbol().name_line.get();
            let asks = |site: Reference| {
                site.role == Role::Decorate
                    && header.contains(&site.line)
                    && !is_listed(PLAIN_ATTRIBUTES, file.facts.name(site.name))
            };
            it.is(Flags::PARTIAL) && (is_view || file.facts.references().any(asks))
        });
        !is_completed && !is_listed(OF_ANY_TYPE, name)
    },
    of_inherited: |heir, base, name| match base {
        "Exception" => !is_listed(OF_EXCEPTIONS, name),
        "DynamicObject" => {
            !name.starts_with("Try") && !is_listed("GetDynamicMemberNames GetMetaObject", name)
        }
        "EventArgs" => name != "Empty",
        // A class declares what its interfaces have, but LINQ extends every collection.
        _ => {
            let is_interface =
                base.strip_prefix('I').is_some_and(|it| it.starts_with(char::is_uppercase));
            is_interface
                && heir.kind() != SymbolKind::Interface
                && !COLLECTIONS.split(' ').any(|it| base.ends_with(it))
        }
    },
    sees_extensions: |r, file, _, is_missing| {
        !is_missing && usings(r, file).any(|using| !is_ours(r, using) && !is_of_system(using))
    },
    of_former_locals: true,
    ..Absence::COMPILED
};

fn usings<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> impl Iterator<Item = Using<'a>> {
    let own = file.facts.imports().iter().map(move |import| (file, import));
    own.chain(usings_at(r, file.top())).filter(|using| using.1.name == NameId::NONE)
}

fn is_ours<'a>(r: &Resolver<'a>, (file, import): Using<'a>) -> bool {
    match r.instance_or_same(r.value(file, import.target)) {
        Value::Object(def, _) => def.is_ours(),
        value => matches!(value, Value::Module(_)),
    }
}

fn is_of_system((file, import): Using<'_>) -> bool {
    let steps = std::iter::successors(Some(import.target), |&step| match file.facts.expr(step) {
        Expr::Member { of, .. } => Some(of).filter(|&of| of < step),
        _ => None,
    });
    steps.filter_map(|step| file.facts.last_name(step)).last() == Some("System")
}
