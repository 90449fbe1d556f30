//! C and C++.

use crate::lang::Reader;

pub const READERS: &[Reader] = &[];
