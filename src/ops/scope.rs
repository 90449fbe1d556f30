//! `scope`
