//! What is done to the index on request or ahead of time, and never for a query.
pub mod maintenance;
pub mod sharing;
