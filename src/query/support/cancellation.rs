//! Lets a front stop a long query that nobody waits for any more.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::error::{Error, Result};

#[derive(Default)]
pub struct Cancellation(AtomicBool);

impl Cancellation {
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Fails once it is cancelled. A query calls it between steps.
    pub fn heed(&self) -> Result<()> {
        if self.0.load(Relaxed) { Err(Error::new("the call was cancelled")) } else { Ok(()) }
    }
}
