//! When a name that Java's lookup does not find is certain not to exist.

use crate::facts::{Import, NameId, Symbol};
use crate::lang::java::STATIC_IMPORT;
use crate::resolve::*;

/// What every object, enum and record has.
const OF_ANY_TYPE: &str = "clone compareTo describeConstable equals finalize getClass getDeclaringClass hashCode length \
    name notify notifyAll ordinal toString valueOf values wait";

/// Common bases, with all that they add.
const STANDARD_BASES: [(&str, &str); 4] = [
    (
        "AutoCloseable Callable Cloneable Closeable Comparable Runnable Serializable",
        "call close run",
    ),
    ("Iterable Iterator", "forEach forEachRemaining hasNext iterator next remove spliterator"),
    ("Number", "byteValue doubleValue floatValue intValue longValue shortValue"),
    (
        "Error Exception IOException IllegalArgumentException IllegalStateException RuntimeException Throwable",
        "addSuppressed fillInStackTrace getCause getLocalizedMessage getMessage getStackTrace getSuppressed initCause \
         printStackTrace setStackTrace",
    ),
];

/// Common types outside `java.lang`, after which no base is likely to name a nested type.
const IMPORTED: &str = "ArrayDeque ArrayList Arrays BigDecimal BigInteger Collection Collections Collectors Comparator \
    CompletableFuture ConcurrentHashMap Deque Files HashMap HashSet IOException InputStream Instant LinkedHashMap \
    LinkedHashSet LinkedList List LocalDate LocalDateTime Map Objects Optional OutputStream Paths Set TreeMap TreeSet UUID";

pub const ABSENCE: Absence = Absence {
    // A compact source file, whose methods stand at its top, imports all of `java.base`.
    lacks_import: |file, site| {
        let is_at_top = |(_, it): (_, &Symbol)| it.kind.is_callable() && it.parent.some().is_none();
        is_unimported(file, site, IMPORTED) && !file.facts.symbols().any(is_at_top)
    },
    of_name: |r, file, site, _| {
        let is_outside = |import: &Import| {
            let holder = r.instance_or_same(r.value(file, import.target));
            import.flags.has(STATIC_IMPORT)
                && !matches!(holder, Value::Object(def, _) if def.is_ours())
        };
        !file.facts.imports_named(NameId::NONE).any(is_outside) && r.is_no_method_around(file, site)
    },
    of_inherited: |_, base, name| {
        let base = base.rsplit('.').next().unwrap_or(base);
        STANDARD_BASES
            .iter()
            .any(|(bases, members)| is_listed(bases, base) && !is_listed(members, name))
    },
    of_member: |file, _, name| is_undeclared(file, name),
    has_complete_grammar: true,
    of_former_locals: true,
    ..Absence::COMPILED
};

fn is_undeclared(file: &Source<'_>, name: &str) -> bool {
    // Lombok makes more than we know of.
    let is_generated = file.facts.find_name("lombok").is_some();
    !is_generated && !is_listed(OF_ANY_TYPE, name)
}
