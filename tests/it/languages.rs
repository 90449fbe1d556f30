//! Languages whose grammars are installed.
