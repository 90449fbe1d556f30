//! The warnings that hold for a whole call, whichever query it runs, and their place in its answer.

use std::cell::RefCell;

use serde_json::{Map, Value};

use crate::answer::page::counted;
use crate::answer::{Answer, Budget, WARNINGS_FIELD, escaped};
use crate::error::{Error, Result};

/// Text shows at most this many and counts the rest.
const SHOWN: usize = 3;

/// What the front has to say, and then what the views that are open lack.
#[derive(Default)]
pub struct Caveats(RefCell<Vec<String>>);

impl FromIterator<String> for Caveats {
    fn from_iter<I: IntoIterator<Item = String>>(warnings: I) -> Self {
        Self(RefCell::new(warnings.into_iter().collect()))
    }
}

impl Caveats {
    /// Adds `warnings` while `query` runs. A miss gets them as hints, since they may be its cause.
    pub(super) fn during<T>(
        &self,
        warnings: &[String],
        query: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let before = self.0.borrow().len();
        let new: Vec<_> =
            warnings.iter().filter(|warning| !self.0.borrow().contains(warning)).cloned().collect();
        self.0.borrow_mut().extend(new);

        let outcome = query();

        let added = self.0.borrow_mut().split_off(before);
        outcome.map_err(|error| match error.is_miss() {
            true => summed_up(&added, SHOWN).fold(error, Error::hint),
            false => error,
        })
    }

    pub(super) fn all(&self) -> Vec<String> {
        self.0.borrow().clone()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    /// The text of `answer`, with `remark` at the end of its first line and the warnings below that line.
    pub(super) fn text(
        &self,
        answer: &impl Answer,
        remark: &str,
        budget: Budget,
    ) -> Result<String> {
        let warnings = self.0.borrow();
        let mut shown = warnings.len().min(SHOWN);
        loop {
            let rows = summed_up(&warnings, shown)
                .map(|warning| format!("\nwarning: {}", escaped(&warning)));
            let insertion: String = std::iter::once(remark.to_owned()).chain(rows).collect();

            // Warnings give way to their count where they would crowd out the answer.
            if shown == 0 || budget.can_spare(&insertion) {
                match answer.text(budget.less(&insertion)) {
                    Ok(mut text) => {
                        text.insert_str(text.find('\n').unwrap_or(text.len()), &insertion);
                        return Ok(text);
                    }
                    Err(error) if shown == 0 => return Err(error),
                    Err(_) => {}
                }
            }
            shown -= 1;
        }
    }

    /// Puts them before the warnings that the answer has itself.
    pub(super) fn add_to(&self, fields: &mut Map<String, Value>) {
        let mut all: Vec<_> = self.all().into_iter().map(Value::from).collect();
        if all.is_empty() {
            return;
        }

        let own = fields.get(WARNINGS_FIELD).and_then(Value::as_array).into_iter().flatten();
        let own: Vec<_> = own.filter(|warning| !all.contains(warning)).cloned().collect();
        all.extend(own);
        fields.insert(WARNINGS_FIELD.to_owned(), all.into());
    }
}

/// The first `shown`, and a count of the rest.
fn summed_up(warnings: &[String], shown: usize) -> impl Iterator<Item = String> {
    let (first, rest) = warnings.split_at(shown.min(warnings.len()));
    let count = (!rest.is_empty())
        .then(|| format!("{} not shown; see `status`", counted(rest.len(), "warning")));
    first.iter().cloned().chain(count)
}
