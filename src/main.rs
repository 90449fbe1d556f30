//! The `git-codegraph` program, which git runs as `git codegraph`.

use std::ffi::c_void;

use libmimalloc_sys::{mi_free, mi_malloc, mi_realloc, mi_zalloc};

/// Parsing and resolving make many small allocations on all threads at once.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    let allocator = tree_sitter::Allocator { malloc: mi_malloc, calloc: zeroed, realloc: mi_realloc, free: mi_free };
    // SAFETY: the functions are those of one allocator, and no thread has used tree-sitter yet.
    unsafe { tree_sitter::set_allocator(Some(allocator)) };
    git_codegraph::run()
}

extern "C" fn zeroed(count: usize, size: usize) -> *mut c_void {
    // SAFETY: any size may be asked for.
    unsafe { mi_zalloc(count.saturating_mul(size)) }
}
