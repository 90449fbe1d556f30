//! What is measured of each candidate, and the weights that add it up to a score.

use std::ops::{Index, IndexMut};
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::resolve::{FileId, Target};

macro_rules! signals {
    ($($(#[$comment:meta])* $name:ident,)*) => {
        /// Each lies between 0 and about 1.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Signal {
            $($(#[$comment])* $name,)*
        }

        impl Signal {
            pub const ALL: &[Self] = &[$(Self::$name,)*];
        }
    };
}

signals! {
    /// BM25 of the passage for the title: with synonyms, without them, and for having its words at all.
    Title, TitleTyped, TitleCovered,
    /// The same for the other parts of a report.
    Prose, Code, Error,
    /// BM25 of its file, of its path alone, and of the best file of its directory.
    FileTitle, PathTitle, PathProse, PathCode, Directory,
    /// The share of the words of its name, of its owner's and of its file's that the text has.
    NameCovered, NameCoveredBody, OwnerCovered, StemCovered,
    /// What those words of its owner's name are worth.
    OwnerTitle,
    /// The text spells its name as code, that of its owner, or others that its file defines.
    NamedInTitle, NamedInProse, NamedInCode, OwnerNamedInTitle, OwnerNamedInProse,
    FileNamedInTitle, FileNamedInProse, FileNamedInCode,
    /// The text has its file's path, its dotted module, or the number of one of its lines.
    PathNamed, ModuleNamed, Pointed,
    /// It is in a stack trace, and how near it and its file are to the frame that failed.
    Frame, InnerFrame, FileFrame,
    /// Its file's commits: the votes of the most similar ones, the words of all, and how many are recent.
    Precedent, PastWords, Recent,
    /// What matches or is named uses it, a test that matches does, or it uses what matches.
    Callee, CalleeOfNamed, Tested, Caller, FileCallee, FileTested,
    /// Its source was read, and shares with the text whole lines, runs of words in a string, or pairs of words.
    Read, Quoted, Message, TitlePhrases, BodyPhrases,
    /// How much of the title it has within a few lines.
    Together,
    /// What it is, whatever the text.
    Size, FileSize, Declaration, TopLevel, Aside, Private, Bodiless, Local, Branches, Popular, Type,
}

#[derive(Clone, Copy)]
pub struct Signals(pub [f32; Signal::ALL.len()]);

impl Default for Signals {
    fn default() -> Self {
        Self([0.0; Signal::ALL.len()])
    }
}

impl Index<Signal> for Signals {
    type Output = f32;

    fn index(&self, signal: Signal) -> &f32 {
        &self.0[signal as usize]
    }
}

impl IndexMut<Signal> for Signals {
    fn index_mut(&mut self, signal: Signal) -> &mut f32 {
        &mut self.0[signal as usize]
    }
}

impl Signals {
    pub fn raise(&mut self, signal: Signal, value: f32) {
        self[signal] = self[signal].max(value);
    }

    pub fn raise_all(&mut self, other: &Self) {
        Signal::ALL.iter().for_each(|&signal| self.raise(signal, other[signal]));
    }

    pub fn weighed(&self, weights: &Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] * weights.0[at]))
    }

    pub fn sum(&self) -> f32 {
        self.0.iter().sum()
    }
}

/// Maps a sum of any size into 0..1. `half` gives one half.
pub fn saturated(sum: f32, half: f32) -> f32 {
    sum / (sum + half)
}

/// Signals that were found for symbols and for whole files, before it is known which are candidates.
#[derive(Default)]
pub struct Evidence {
    pub symbols: FxHashMap<Target, Signals>,
    pub files: FxHashMap<FileId, Signals>,
}

impl Evidence {
    pub fn of_symbol(&mut self, target: Target) -> &mut Signals {
        self.symbols.entry(target).or_default()
    }

    pub fn of_file(&mut self, file: FileId) -> &mut Signals {
        self.files.entry(file).or_default()
    }
}

/// For a question and for a report. `benches/accuracy/fit-ask` writes the table.
static WEIGHTS: LazyLock<[Signals; 2]> = LazyLock::new(|| {
    let mut weights = [Signals::default(); 2];
    for (row, &signal) in rows().zip(Signal::ALL) {
        for (column, cell) in weights.iter_mut().zip(row.split('\t').skip(1)) {
            column[signal] = cell.parse().expect("a weight is a number");
        }
    }
    weights
});

fn rows() -> impl Iterator<Item = &'static str> {
    include_str!("weights.tsv").lines().skip(2)
}

pub fn weights(is_report: bool) -> &'static Signals {
    &WEIGHTS[usize::from(is_report)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_were_fitted_for_these_signals() {
        let fitted: Vec<_> = rows().filter_map(|row| row.split('\t').next()).collect();
        let known: Vec<_> = Signal::ALL.iter().map(|signal| format!("{signal:?}")).collect();
        assert_eq!(fitted, known);
    }
}
