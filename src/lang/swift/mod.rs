//! Swift.

use crate::lang::Reader;

pub const READERS: &[Reader] = &[];
