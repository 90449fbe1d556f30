//! The names of the standard library's members, of which the prelude declares only a few.

use crate::resolve::{Resolver, Value};

/// The types whose members [`OF_VALUES`] lists in full.
const VALUE_TYPES: [&str; 9] =
    ["bool", "bytes", "dict", "float", "int", "list", "set", "str", "tuple"];

const OF_VALUES: &str = "add append as_integer_ratio bit_count bit_length capitalize casefold center clear conjugate \
    copy count decode denominator difference difference_update discard encode endswith expandtabs extend find format \
    format_map from_bytes fromhex fromkeys get hex imag index insert intersection intersection_update is_integer \
    isalnum isalpha isascii isdecimal isdigit isdisjoint isidentifier islower isnumeric isprintable isspace issubset \
    issuperset istitle isupper items join keys ljust lower lstrip maketrans move_to_end numerator partition pop \
    popitem real remove removeprefix removesuffix replace reverse rfind rindex rjust rpartition rsplit rstrip \
    setdefault sort split splitlines startswith strip swapcase symmetric_difference symmetric_difference_update title \
    to_bytes translate union update upper values zfill";

/// Of files, paths, patterns, locks, futures, parsers and mocks.
const OF_COMMON_OBJECTS: &str = "acquire add_argument add_argument_group add_done_callback as_posix assert_called \
    call_args call_count call_later call_soon cancel close exc_info flush group is_alive is_dir is_file is_set match \
    most_common name open parse_args parse_known_args read read_bytes read_text readline relative_to release \
    return_value search seek set_defaults set_exception set_result side_effect tell total_seconds wait write \
    write_bytes write_text";

fn lists(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

/// Whether so many objects of the standard library have this member that it says nothing of ours.
pub fn is_common(name: &str) -> bool {
    name.starts_with("__") || lists(OF_VALUES, name) || lists(OF_COMMON_OBJECTS, name)
}

/// Whether a built-in value is known to have no such member, so that the code must have another
/// value in mind: the type was inferred from a placeholder, or a mixin counts on a later base.
pub fn lacks<'a>(r: &Resolver<'a>, object: Value<'a>, name: &str) -> bool {
    match (object, object.builtin_name()) {
        _ if name.starts_with("__") => false,
        (_, Some(kind)) => {
            kind == "object" || VALUE_TYPES.contains(&kind) && !lists(OF_VALUES, name)
        }
        (Value::Super(_), _) => {
            let is_empty = |base: &Value<'a>| {
                matches!(base.builtin_name(), Some("object" | "ABC" | "Generic"))
            };
            r.ancestors_of(object).iter().all(is_empty)
        }
        _ => false,
    }
}
