//! From the signals of the candidates to the order in which they are listed.

use rustc_hash::FxHashMap;

use super::candidates::Candidate;
use super::signals::weights;
use crate::resolve::FileId;

/// For a question, which wants a choice of files, and for a report, whose fix stays in few. `fit-ask` has them too.
/// The first is how far a file's best symbol moves up towards the likelihood of the whole file. The second is what a
/// symbol loses for each better one of its file.
const SPREADS: [(f32, f32); 2] = [(0.7, 0.1), (0.3, 0.0)];

/// The best first, each with its score. That is the logarithm of how likely it is, beside the likeliest.
pub fn ordered(candidates: Vec<Candidate>, is_report: bool) -> Vec<(f32, Candidate)> {
    let (weights, (file_share, repeat)) = (weights(is_report), SPREADS[usize::from(is_report)]);
    let scored = candidates.into_iter().map(|it| (it.signals.weighed(weights).sum(), it));
    let mut scored: Vec<_> = scored.collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = scored.first().map_or(0.0, |first| first.0);

    let mut files = FxHashMap::<FileId, (f32, f32)>::default();
    for (score, candidate) in &mut scored {
        *score -= best;
        files.entry(candidate.target.file).or_default().0 += score.exp();
    }

    let keyed = scored.into_iter().map(|(score, candidate)| {
        let (of_file, earlier) = files.entry(candidate.target.file).or_default();
        let shift =
            if *earlier == 0.0 { file_share * (of_file.ln() - score) } else { -repeat * *earlier };
        *earlier += 1.0;
        (score + shift, (score, candidate))
    });
    let mut keyed: Vec<_> = keyed.collect();
    keyed.sort_by(|a, b| b.0.total_cmp(&a.0));
    keyed.into_iter().map(|(_, scored)| scored).collect()
}
