//! From a reference to its definition, and back.
//!
//! Nothing that depends on two files is stored, so there is nothing to invalidate: every answer is
//! computed on demand from the facts that [`Files`] shows. One engine evaluates the expressions of
//! all languages; a language adds only its [`Rules`].
//!
//! Invariant: resolution sees facts, never a syntax tree or the disk, and an answer never depends
//! on what was asked before it.

mod absence;
mod backward;
mod calls;
mod casing;
mod channels;
mod derived;
mod edges;
mod evaluate;
mod files;
mod fit;
mod forward;
mod frames;
mod generics;
mod health;
mod hierarchy;
mod identity;
mod imports;
mod installed;
mod members;
mod messages;
mod named_sites;
mod namesakes;
mod naming;
mod offered;
mod overloads;
pub mod paths;
mod precise;
mod published;
mod requests;
mod resolver;
mod routes;
mod rules;
mod selection;
mod steps;
mod symlinks;
mod topic;
mod traces;
mod unfollowed;
mod unseen;
mod value;
mod wildcards;

pub use absence::{
    Absence, Absent, absence_of, has_sign, is_listed, is_unimported, unfulfilled, unmet_imports,
};
pub use backward::{Searches, spellings, uses};
pub use calls::Arguments;
pub use casing::miscased;
pub use derived::{Derived, OfPaths, Remembered};
pub use edges::{Ancestry, Confidence, Link, Meaning, Reach, Relative, Target, Use, Uses};
pub use files::{FileId, Files, Precise};
pub use fit::Fit;
use forward::Named;
pub use forward::{chosen_links, links, map_links};
pub use health::{Health, foreign_imports, health};
pub use hierarchy::{ancestors, continued, descendants, further_ancestors, overrides, variants};
pub use imports::imported_files;
pub use installed::{Inherited, Installed, Root, inherited, installed_links};
pub use members::may_be_same;
pub use messages::is_sent;
pub use named_sites::{NamedSite, is_in_sight, may_be_meant, sites_named};
pub use namesakes::{inherits_nothing_called_so, lookalikes, namesakes, overridden_outside, rival};
pub use naming::Naming;
pub use offered::{Offered, offered};
pub use overloads::{Candidate, Fitted, Pairing, Passing, Rank, Ranking, prefer};
pub use published::{generated, is_in_application, published};
pub use resolver::{Key, Resolver};
pub use routes::{Route, UNKNOWN_PIECE, files_with_routes, routes, tidy_path};
pub use rules::{
    CallRules, CallTraits, HierarchyRules, NameRules, NameTraits, Operation, PackageRules, Query,
    Rules, Site, TestFile, Traits, TypeRules, TypeTraits, seeks,
};
pub use steps::{STEPS, steps};
pub use symlinks::Symlinks;
use topic::Memo;
pub use topic::Topic;
pub(crate) use topic::memos;
pub use traces::{Saves, Traced};
pub use unfollowed::{FailedImport, failed_import, possible_targets};
pub use unseen::{
    Case, Convention, Derivation, Handed, Unseen, WholeModule, imports_from_outside, owner,
    whole_modules,
};
pub use value::{Def, Foreign, Hit, Lookup, Module, Origin, Place, Source, Value, nth};
pub use wildcards::relying_on;
