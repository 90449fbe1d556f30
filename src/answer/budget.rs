//! Fits an answer into a number of tokens.
//!
//! An answer lays itself out on a [`Page`], and first asks it, stage by stage and most important
//! first, how many items of each optional kind it may show. [`Budget::fit`] repeats the layout to
//! find the most that each stage can have. Only a text that was measured to fit is returned.

use serde_json::{Map, Value};

use super::WARNINGS_FIELD;
use super::page::Page;
use super::tokens::{self, Meter};
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    tokens: usize,
    /// What the user gave, and how much of it a text needs that is added afterwards.
    given: usize,
    set_aside: usize,
}

impl Budget {
    pub const UNLIMITED: Self = Self::of_tokens(usize::MAX);

    pub const fn of_tokens(tokens: usize) -> Self {
        Self { tokens, given: tokens, set_aside: 0 }
    }

    /// What is left beside a text that is added afterwards.
    pub fn less(self, text: &str) -> Self {
        let cost = tokens::estimate(text) + 1;
        Self { tokens: self.tokens.saturating_sub(cost), set_aside: self.set_aside + cost, ..self }
    }

    /// Whether such a text leaves the answer at least half.
    pub fn can_spare(self, text: &str) -> bool {
        tokens::estimate(text) <= self.tokens / 2
    }

    /// No answer can show more lines than this, so a query need not read more.
    pub fn most_lines(self) -> usize {
        self.tokens / 2
    }

    /// Beyond this many bytes a line is clipped, since it might leave room for nothing else.
    pub fn widest_line(self) -> usize {
        self.tokens.max(super::CONTEXT_WIDTH)
    }

    fn holds(self, meter: &mut Meter, text: &str) -> bool {
        // A token is at least one byte.
        text.len() <= self.tokens || meter.estimate(text, self.tokens) <= self.tokens
    }

    /// Whether `layout` needs no cut.
    pub fn holds_whole(self, layout: impl Fn(&mut Page)) -> bool {
        let mut page = Page::new(&[], usize::MAX);
        layout(&mut page);
        self.holds(&mut Meter::default(), &page.finish().0)
    }

    /// The fullest text that `layout` can write within the budget.
    pub fn fit(self, layout: impl Fn(&mut Page)) -> Result<String> {
        let write = |limits: &[usize], beyond: usize| {
            let mut page = Page::new(limits, beyond);
            layout(&mut page);
            page.finish()
        };
        let meter = &mut Meter::default();
        let (whole, wanted) = write(&[], usize::MAX);
        if self.holds(meter, &whole) {
            return Ok(whole);
        }
        let mut best = write(&[], 0).0;
        if !self.holds(meter, &best) {
            return Err(self.too_small(&best));
        }
        let mut limits = Vec::new();
        for (stage, &wanted) in wanted.iter().enumerate() {
            limits.push(0);
            limits[stage] = greatest(wanted, |count| {
                limits[stage] = count;
                let text = write(&limits, 0).0;
                self.holds(meter, &text).then(|| best = text).is_some()
            });
            // Later stages may fill a wide gap that one large item left, but crumbs are not worth the time.
            if limits[stage] < wanted
                && meter.estimate(&best, self.tokens) >= self.tokens - self.tokens / 16
            {
                break;
            }
        }
        Ok(best)
    }

    /// `answer` as one line of JSON. Over budget, every list is cut to the same greatest length, and
    /// the object that holds a cut list counts what is missing under `omitted`.
    pub fn fit_json(self, answer: &impl serde::Serialize) -> Result<String> {
        const PLAIN: &str = "answers are plain data with string keys";
        let meter = &mut Meter::default();
        let whole = serde_json::to_string(answer).expect(PLAIN) + "\n";
        if self.holds(meter, &whole) {
            return Ok(whole);
        }
        let value = serde_json::to_value(answer).expect(PLAIN);
        let write = |length: usize| format!("{}\n", shortened(&value, length));
        let text = write(greatest(self.tokens, |length| self.holds(meter, &write(length))));
        if self.holds(meter, &text) { Ok(text) } else { Err(self.too_small(&text)) }
    }

    fn too_small(self, shortest: &str) -> Error {
        Error::new(format!(
            "a budget of {} is too small for even the totals of this answer",
            self.given
        ))
        .hint(format!("give it at least {} tokens", tokens::estimate(shortest) + self.set_aside))
    }
}

/// The greatest count up to `most` that `fits`, or 0. It is also the last one for which `fits` said so.
fn greatest(most: usize, mut fits: impl FnMut(usize) -> bool) -> usize {
    if most == 0 || fits(most) {
        return most;
    }
    let (mut low, mut high) = (0, most);
    while low + 1 < high {
        let middle = usize::midpoint(low, high);
        if fits(middle) { low = middle } else { high = middle }
    }
    low
}

fn shortened(value: &Value, length: usize) -> Value {
    match value {
        Value::Array(items) => {
            items.iter().take(length).map(|item| shortened(item, length)).collect()
        }
        Value::Object(fields) => {
            // An empty list of warnings would say that all is well.
            let length_of = |key: &str| if key == WARNINGS_FIELD { length.max(1) } else { length };
            let mut kept: Map<_, _> = fields
                .iter()
                .map(|(key, field)| (key.clone(), shortened(field, length_of(key))))
                .collect();
            let missing = |key, field: &Value| {
                field.as_array()?.len().checked_sub(length_of(key)).filter(|&count| count > 0)
            };
            let omitted: Map<_, _> = fields
                .iter()
                .filter_map(|(key, field)| Some((key.clone(), missing(key, field)?.into())))
                .collect();
            if !omitted.is_empty() {
                kept.insert("omitted".to_owned(), omitted.into());
            }
            kept.into()
        }
        scalar => scalar.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(page: &mut Page) {
        let (small, large, last) = (page.take(3), page.take(2), page.take(100));
        page.row(format_args!("{small} {large} {last}"));
        (0..small + last).for_each(|_| page.row("a short row"));
        (0..large).for_each(|_| page.row("a long row ".repeat(100)));
    }

    #[test]
    fn earlier_stages_are_served_first_and_later_ones_fill_the_gap() {
        let counts = |tokens| -> Vec<usize> {
            let text = Budget::of_tokens(tokens).fit(layout).unwrap();
            text.lines().next().unwrap().split(' ').map(|count| count.parse().unwrap()).collect()
        };
        assert_eq!(counts(9000), [3, 2, 100]);
        assert!(matches!(counts(200)[..], [3, 0, 20..100]));
        assert!(matches!(counts(550)[..], [3, 1, 1..100]));
    }

    #[test]
    fn a_budget_below_the_totals_is_refused() {
        assert!(
            Budget::of_tokens(1).fit(layout).unwrap_err().hints()[0]
                .starts_with("give it at least")
        );
    }

    #[test]
    fn cut_json_counts_what_is_missing() {
        let answer = serde_json::json!({ "rows": vec!["a short row"; 500] });
        let cut: Value =
            serde_json::from_str(&Budget::of_tokens(100).fit_json(&answer).unwrap()).unwrap();
        let shown = cut["rows"].as_array().unwrap().len();
        assert!((5..40).contains(&shown));
        assert_eq!(cut["omitted"]["rows"], 500 - shown);
    }
}
