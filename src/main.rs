//! The `git-codegraph` program, which git runs as `git codegraph`.

use libmimalloc_sys::{
    mi_calloc as calloc, mi_free as free, mi_malloc as malloc, mi_realloc as realloc,
};

/// Parsing and resolving make many small allocations on all threads at once.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // SAFETY: the functions are those of one allocator, and no thread has used tree-sitter yet.
    unsafe {
        tree_sitter::set_allocator(Some(tree_sitter::Allocator { malloc, calloc, realloc, free }))
    };
    git_codegraph::run()
}
