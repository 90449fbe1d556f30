//! When a name that Go's lookup does not find is certain not to exist.

use crate::facts::Role;
use crate::resolve::*;

const PREDECLARED: &str = "any append bool byte cap clear close comparable complex complex64 complex128 copy delete \
    error false float32 float64 imag int int8 int16 int32 int64 iota len make max min new nil panic print println real \
    recover rune string true uint uint8 uint16 uint32 uint64 uintptr C _";

/// Types that are often embedded, and whose names no other common package has.
const SMALL_BASES: &str =
    "Closer Locker Mutex ReadCloser RWMutex Seeker Stringer WriteCloser error";
const OF_SMALL_BASES: &str =
    "Close Error Lock RLock RLocker RUnlock Read Seek String TryLock TryRLock Unlock Write";

pub const ABSENCE: Absence = Absence {
    is_builtin: |name| is_listed(PREDECLARED, name),
    // An import with a dot brings in only exported names.
    of_name: |r, file, site, is_missing| {
        let name = file.facts.name(site.name);
        is_missing
            || site.role == Role::Call
                && name.starts_with(char::is_lowercase)
                && r.defs_named(name, file).next().is_none()
    },
    of_member: |_, _, _| true,
    of_inherited: |_, base, name| is_listed(SMALL_BASES, base) && !is_listed(OF_SMALL_BASES, name),
    has_complete_grammar: true,
    enforces_interfaces: true,
    counts_results: true,
    of_former_locals: true,
    ..Absence::NONE
};
