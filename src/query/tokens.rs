//! Estimates how many tokens a text costs.

pub(super) fn estimate(text: &str) -> usize {
    text.len().div_ceil(3)
}
