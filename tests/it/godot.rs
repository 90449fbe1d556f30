//! Scenes and signals.
