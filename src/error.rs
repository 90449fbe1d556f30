//! The error that users see: what went wrong, what to do next, and which exit status it means.

use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

/// A failure, with the next step as data so that every front can show it.
#[derive(Debug)]
pub struct Error {
    message: String,
    hints: Vec<String>,
    miss: bool,
    transient: bool,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), hints: Vec::new(), miss: false, transient: false }
    }

    /// The question was sound, but there is no such symbol or match.
    pub(crate) fn miss(message: impl Into<String>) -> Self {
        Self { miss: true, ..Self::new(message) }
    }

    /// The same work is likely to succeed if it starts over.
    pub(crate) fn transient(message: impl Into<String>) -> Self {
        Self { transient: true, ..Self::new(message) }
    }

    pub(crate) fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    pub(crate) fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn hints(&self) -> &[String] {
        &self.hints
    }

    pub(crate) fn is_miss(&self) -> bool {
        self.miss
    }

    pub(crate) fn is_transient(&self) -> bool {
        self.transient
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Says what was being done when a lower layer failed.
pub trait Context<T> {
    /// `doing` completes "cannot …", for example "read src/main.rs".
    fn cannot<S: fmt::Display>(self, doing: impl FnOnce() -> S) -> Result<T>;
}

impl<T, E: fmt::Display> Context<T> for std::result::Result<T, E> {
    fn cannot<S: fmt::Display>(self, doing: impl FnOnce() -> S) -> Result<T> {
        self.map_err(|cause| Error::new(format!("cannot {}: {cause}", doing())))
    }
}
