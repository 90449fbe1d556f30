//! `scopes`
