//! What Java allows a symbol to be called, and what depends on that name.

use crate::facts::Visibility;
use crate::resolve::{Case, Naming};

pub const NAMING: Naming = Naming {
    reserved: "_ abstract assert boolean break byte case catch char class const continue default do double else \
        enum extends false final finally float for goto if implements import instanceof int interface long native \
        new null package private protected public return short static strictfp super switch synchronized this \
        throw throws transient true try void volatile while",
    letters: "$",
    misfit: |symbol, _, new| match new {
        "getClass" | "notify" | "notifyAll" | "wait" if symbol.kind.is_callable() => {
            Some("every object has a final method of that name")
        }
        "permits" | "record" | "sealed" | "var" | "yield" if symbol.kind.is_type() => {
            Some("no type may be called so")
        }
        _ => None,
    },
    names_file: |symbol| {
        (symbol.kind.is_nominal() && symbol.visibility == Visibility::Public).then_some(Case::Same)
    },
    serialisers: "ObjectMapper Gson ObjectOutputStream Mapping( @RequestBody @ResponseBody valueOf( @Enumerated",
    nameless_marks: "Test Before* After* RunWith ExtendWith Rule Mock Inject Autowired Transactional *Mapping \
        Immutable ThreadSafe GuardedBy FormatMethod CanIgnoreReturnValue CheckReturnValue Retention Target \
        Data Getter Setter Value Builder With *ArgsConstructor ToString EqualsAndHashCode Accessors",
    stored_types: "Entity Document Bean",
    ..Naming::PLAIN
};
