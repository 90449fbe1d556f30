//! What every answer is made of: a page of text within a budget of tokens, or the same data as JSON.
//!
//! Invariant: nothing here knows the graph. A question says what matters most, and this decides how much of it fits.

pub mod budget;
pub mod cut;
pub mod escape;
pub mod page;
pub mod tokens;

use serde::Serialize;

pub use budget::Budget;
pub use escape::escaped;

use crate::error::Result;

/// How many bytes are shown of a line that is only context, so that minified code cannot flood an answer.
pub const CONTEXT_WIDTH: usize = 240;

/// The list of them in an answer's JSON.
pub const WARNINGS_FIELD: &str = "warnings";

/// Stands in the first bytes of every page, so that an audit does not take the names in it for uses.
pub const GENERATOR: &str = r#"<meta name="generator" content="git-codegraph">"#;

/// The result of a query. Its serialised form is what `--json` prints.
pub trait Answer: Serialize {
    /// Opens with one line of totals. Usually a call of [`Budget::fit`].
    fn text(&self, budget: Budget) -> Result<String>;

    /// How many tokens an agent would have read in its place, where there is a fair thing to compare with.
    fn baseline(&self) -> Option<usize> {
        None
    }

    /// Whether its text is for other programs, and so has no line of totals and no place for a warning.
    fn is_data(&self) -> bool {
        false
    }

    /// Whether nothing matched or a check found problems, which the exit status reports.
    fn is_negative(&self) -> bool {
        false
    }
}

#[derive(Debug, Serialize)]
pub struct Line {
    pub line: u32,
    pub text: String,
    /// How `text` differs from the file, so that nobody writes it back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub altered: Option<String>,
}
