//! Which files a task may see and change.
