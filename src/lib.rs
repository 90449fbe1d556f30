//! A code graph kept in git, which gives coding agents exactly the context that an edit needs.
//!
//! [`run`] is the whole program. The rest of the API is for programs that share a task among agents:
//! look up a path's [`Tier`] in a [`Scope`], [narrow](Scope::narrow) the scope for each agent, and
//! find their [`write_conflicts`].
//!
//! ```
//! use git_codegraph::{Scope, Tier, write_conflicts};
//!
//! # let directory = tempfile::tempdir()?;
//! # let file = directory.path().join(".consurg.yaml");
//! std::fs::write(&file, "version: 1\nworking_set: [src/auth]\nreference: ['*.md']\n")?;
//! let scope = Scope::load(&file)?;
//! assert_eq!(scope.tier("src/auth/login.py"), Tier::ReadWrite);
//! assert_eq!(scope.tier("src/auth/../billing.py"), Tier::Blocked);
//!
//! let login = scope.narrow(["src/auth/login.py", "README.md"])?;
//! let logout = scope.narrow(["src/auth/logout.py", "README.md"])?;
//! assert_eq!(login.tier("src/auth/logout.py"), Tier::Blocked);
//! assert!(write_conflicts(&[login, logout]).is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each module uses only those that `docs/architecture.md` lists above it.
mod agent;
mod answer;
mod cli;
mod disk;
mod error;
mod facts;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
mod git;
mod grammar_pack;
mod index;
mod lang;
mod mcp;
mod ops;
mod query;
mod ration;
mod resolve;
mod scope;
mod secrets;
mod store;

pub use cli::run;
pub use error::Error;
pub use scope::{Scope, Tier, WriteConflict, write_conflicts};
