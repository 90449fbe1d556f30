//! GDScript, scenes and `project.godot`.

use crate::lang::Reader;

pub const READERS: &[Reader] = &[];
