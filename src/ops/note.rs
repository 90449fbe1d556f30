//! `note`
