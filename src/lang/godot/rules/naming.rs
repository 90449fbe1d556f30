//! What GDScript allows a symbol to be called, and what depends on that name.

use crate::resolve::Naming;

pub const NAMING: Naming = Naming {
    reserved: "INF NAN PI TAU and as assert await break breakpoint class class_name const continue elif else enum \
        extends false for func if in is match not null or pass preload return self signal static super true var \
        void when while yield",
    spans_files: false,
    ..Naming::PLAIN
};
