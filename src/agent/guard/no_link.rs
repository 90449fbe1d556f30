//! Where there are no Unix sockets there is no screen, so a hook has nobody to ask.

use std::path::PathBuf;

use super::enforce::Question;
use crate::error::{Error, Result};
use crate::index::Workspace;
use crate::scope::Tier;

pub enum Link {}

impl Link {
    pub fn to_screen<'p>(_: impl Iterator<Item = &'p PathBuf>) -> Option<Self> {
        None
    }

    pub fn log(&mut self, _: &str, _: &str, _: &str) {}

    pub fn ask(&mut self, _: &Question<'_>) -> Tier {
        match *self {}
    }
}

pub fn watch(_: &Workspace) -> Result<()> {
    Err(Error::new("the guard's screen needs Unix sockets")
        .hint("widen the scope with `git codegraph scope add`"))
}
