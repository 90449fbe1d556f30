//! A corpus's source files and symbols, and the cost of merely parsing them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use rayon::prelude::*;

use crate::checkout::{Checkout, output};

/// Makes this program the baseline of the cold index, so that both are whole processes.
pub const PARSE_ONLY: &str = "--parse-only";

/// The index skips larger files, so the baseline does too.
pub const LARGEST_BYTES: u64 = 8 << 20;

fn grammar_of(path: &Path) -> Option<tree_sitter::Language> {
    let grammar = match path.extension()?.to_str()? {
        "py" | "pyi" => tree_sitter_python::LANGUAGE,
        "js" | "mjs" | "cjs" => tree_sitter_javascript::LANGUAGE,
        "c" | "h" => tree_sitter_c::LANGUAGE,
        "cc" | "cpp" => tree_sitter_cpp::LANGUAGE,
        "rs" => tree_sitter_rust::LANGUAGE,
        _ => return None,
    };
    Some(grammar.into())
}

pub fn source_files(root: &Path) -> Vec<(PathBuf, tree_sitter::Language)> {
    let listed = output(Command::new("git").args(["ls-files", "-z"]).current_dir(root));
    let with_grammar = |path: PathBuf| {
        let grammar = grammar_of(&path)?;
        let status = path.symlink_metadata().ok()?;
        (status.is_file() && status.len() <= LARGEST_BYTES).then_some((path, grammar))
    };
    String::from_utf8_lossy(&listed)
        .split('\0')
        .map(|path| root.join(path))
        .filter_map(with_grammar)
        .collect()
}

/// Gives the parser the allocator that it has in the program. It must precede all parsing.
pub fn use_our_allocator() {
    use libmimalloc_sys::{
        mi_calloc as calloc, mi_free as free, mi_malloc as malloc, mi_realloc as realloc,
    };
    // SAFETY: the functions are those of one allocator, and no thread has used tree-sitter yet.
    unsafe {
        tree_sitter::set_allocator(Some(tree_sitter::Allocator { malloc, calloc, realloc, free }))
    };
}

/// The milliseconds for which one file is parsed.
pub fn parsing(path: &Path) -> f64 {
    let (mut parser, started) = (tree_sitter::Parser::new(), Instant::now());
    parser.set_language(&grammar_of(path).unwrap()).unwrap();
    std::hint::black_box(parser.parse(fs::read(path).unwrap(), None).unwrap());
    started.elapsed().as_secs_f64() * 1e3
}

/// Reads and parses every source file, and does nothing with the trees.
pub fn parse_only() {
    source_files(Path::new(".")).into_iter().par_bridge().for_each_init(
        tree_sitter::Parser::new,
        |parser, (path, grammar)| {
            parser.set_language(&grammar).unwrap();
            std::hint::black_box(parser.parse(fs::read(path).unwrap(), None).unwrap());
        },
    );
}

/// Files of the product itself, in a seeded random order, for ever.
pub fn files_to_edit(checkout: &Checkout) -> impl Iterator<Item = PathBuf> + use<> {
    let (directory, extension) = checkout.corpus.edited;
    let mut files: Vec<_> =
        source_files(checkout.root()).into_iter().map(|(path, _)| path).collect();
    let directory = checkout.root().join(directory);
    files.retain(|path| {
        path.starts_with(&directory) && path.extension().is_some_and(|found| found == extension)
    });
    fastrand::Rng::with_seed(1).shuffle(&mut files);
    files.into_iter().cycle()
}
