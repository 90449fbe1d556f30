//! What keeps an agent on the short path.

pub mod guard;
pub mod run;
pub mod wire;
