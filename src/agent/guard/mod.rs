//! The hook that a client asks before each tool call.
