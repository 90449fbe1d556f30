//! Compiles the program's C, and lays out a tokenizer's vocabulary.

use std::error::Error;
use std::path::PathBuf;

#[path = "src/answer/tokens/table.rs"]
mod table;

/// The ordinary tokens of `cl100k_base`. Those after them are markers that no text is split into.
const TOKENS: u32 = 100_256;

const INTERNALS: &str = "src/lang/common/syntax/internals.c";

fn main() -> Result<(), Box<dyn Error>> {
    compile_internals()?;
    write_vocabulary()
}

fn directory(variable: &str) -> Result<PathBuf, String> {
    std::env::var_os(variable).map(PathBuf::from).ok_or(format!("cargo sets {variable}"))
}

fn compile_internals() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={INTERNALS}");
    let public = directory("DEP_TREE_SITTER_INCLUDE")?;
    let headers = [public.with_file_name("src"), public];
    Ok(cc::Build::new().std("c11").includes(headers).file(INTERNALS).try_compile("internals")?)
}

/// As a hash table that the program can use with no start-up cost.
fn write_vocabulary() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/answer/tokens/table.rs");
    let tokenizer = tiktoken_rs::cl100k_base()?;
    let mut slots = vec![0; table::SLOTS];
    for rank in 0..TOKENS {
        let (mut probes, fingerprint) = table::locate(&tokenizer.decode_bytes(&[rank])?);
        let free = probes.find(|&slot| slots[slot] == 0).expect("there are more slots than tokens");
        slots[free] = fingerprint << table::RANK_BITS | rank;
    }
    let bytes: Vec<u8> = slots.into_iter().flat_map(u32::to_le_bytes).collect();
    Ok(std::fs::write(directory("OUT_DIR")?.join("vocabulary"), bytes)?)
}
