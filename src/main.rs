//! The `git-codegraph` program, which git runs as `git codegraph`.

/// Parsing and resolving make many small allocations on all threads at once.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    git_codegraph::run()
}
