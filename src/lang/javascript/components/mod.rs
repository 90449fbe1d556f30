//! Vue and Svelte components.

use crate::lang::Reader;

pub const READERS: &[Reader] = &[];
