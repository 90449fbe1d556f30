//! Runs tests and linters, and keeps only what failed.
