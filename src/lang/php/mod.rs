//! PHP, with `composer.json`.

use crate::lang::Reader;

pub const READERS: &[Reader] = &[];
