//! What Kotlin allows a symbol to be called, and what depends on that name.

use crate::resolve::Naming;

pub const NAMING: Naming = Naming {
    reserved: "as break class continue do else false for fun if in interface is null object package return super \
        this throw true try typealias typeof val var when while",
    serialisers: "ObjectMapper Gson ObjectOutputStream Mapping( @RequestBody @ResponseBody valueOf( @Enumerated",
    nameless_marks: "Test Before* After* Composable Preview Inject Autowired Transactional *Mapping",
    stored_types: "Entity Document Bean",
    ..Naming::PLAIN
};
