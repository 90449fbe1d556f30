//! What keeps an agent on the short path.

pub mod guard;
pub mod notes;
pub mod run;
pub mod wire;
