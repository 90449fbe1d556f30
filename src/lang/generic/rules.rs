//! The rules of a language of which nothing is known: every name may mean any of its namesakes.

use std::sync::LazyLock;

use crate::facts::{Builder, Facts};
use crate::lang::INSTALLED;
use crate::resolve::*;

pub struct NamesOnly(&'static Traits);

/// For the files that no language reads.
pub static TEXT_RULES: NamesOnly = NamesOnly(&Traits { family: "text", ..Traits::PLAIN });

impl NamesOnly {
    /// Each language is a family of its own.
    pub fn of(family: &'static str) -> Self {
        Self(Box::leak(Box::new(Traits { family, is_dynamic: true, ..Traits::PLAIN })))
    }
}

impl Rules for NamesOnly {
    fn traits(&self) -> &'static Traits {
        self.0
    }

    fn prelude(&self) -> &'static Facts {
        static EMPTY: LazyLock<Vec<u8>> = LazyLock::new(|| Builder::new(INSTALLED, 0).finish());
        Facts::open(&EMPTY).expect("a new block is sound")
    }

    fn module<'a>(&self, _: &Resolver<'a>, _: &'a Source<'a>, _: &'a str) -> Value<'a> {
        Value::Unknown
    }

    fn module_member<'a>(&self, _: &Resolver<'a>, _: Module<'a>, _: Query<'a>) -> Lookup<'a> {
        Lookup::Unknown
    }

    fn operate<'a>(&self, _: &Resolver<'a>, _: Operation<'a>) -> Value<'a> {
        Value::Unknown
    }

    fn element<'a>(&self, _: &Resolver<'a>, _: Value<'a>, _: &'a Source<'a>) -> Value<'a> {
        Value::Unknown
    }
}

impl NameRules for NamesOnly {
    fn name<'a>(&self, _: &Resolver<'a>, _: Place<'a>, _: Query<'a>) -> Lookup<'a> {
        Lookup::Unknown
    }
}

impl TypeRules for NamesOnly {}

impl CallRules for NamesOnly {}

impl HierarchyRules for NamesOnly {}

impl PackageRules for NamesOnly {}
