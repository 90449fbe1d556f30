//! End-to-end tests: the real binary on real git repositories.

mod repo;
