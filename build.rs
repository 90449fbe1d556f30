//! Lays out a tokenizer's vocabulary as a hash table that the program can use with no start-up cost.

#[path = "src/answer/tokens/table.rs"]
mod table;

/// The ordinary tokens of `cl100k_base`. Those after them are markers that no text is split into.
const TOKENS: u32 = 100_256;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src/answer/tokens/table.rs");
    let tokenizer = tiktoken_rs::cl100k_base()?;
    let mut slots = vec![0; table::SLOTS];
    for rank in 0..TOKENS {
        let (mut probes, fingerprint) = table::locate(&tokenizer.decode_bytes(&[rank])?);
        let free = probes.find(|&slot| slots[slot] == 0).expect("there are more slots than tokens");
        slots[free] = fingerprint << table::RANK_BITS | rank;
    }
    let bytes: Vec<u8> = slots.into_iter().flat_map(u32::to_le_bytes).collect();
    let directory =
        std::path::PathBuf::from(std::env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    Ok(std::fs::write(directory.join("vocabulary"), bytes)?)
}
