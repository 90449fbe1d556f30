//! No secret is shown, and none is stored.

mod spellings;
mod stored;
