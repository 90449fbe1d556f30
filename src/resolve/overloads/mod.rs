//! Telling overloads apart, in three steps that all languages share.
//!
//! A [`Pairing`] gives each argument its parameter. A [`Candidate`] is an overload with the fit of
//! each argument, and applies if none is refused. A [`Ranking`] leaves the most specific of those.
//!
//! `usual` drives these for most languages. One whose lookup and selection are interwoven drives
//! them itself, with a `Ranking` of its own.

mod pairing;
mod ranking;
mod usual;

pub use pairing::{Pairing, Passing};
pub use ranking::{Candidate, Fitted, Rank, Ranking, prefer};
pub(super) use usual::takes_count;
