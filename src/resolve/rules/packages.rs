//! What lies beyond the imports that were followed: other modules, and users outside the repository.

use crate::resolve::*;

pub trait PackageRules {
    /// The modules of the repository that an import may mean which [`Rules::module`] could not follow.
    fn possible_modules<'a>(
        &self,
        _r: &Resolver<'a>,
        _from: &'a Source<'a>,
        _specifier: &'a str,
    ) -> Vec<Value<'a>> {
        Vec::new()
    }

    /// Whether code outside the repository is meant to use what this file makes public.
    fn is_in_library<'a>(&self, r: &Resolver<'a>, file: &'a Source<'a>) -> bool {
        !r.has_program("", file)
    }

    /// Whether a generator's settings say that it writes this file.
    fn is_generated<'a>(&self, _: &Resolver<'a>, _: &'a Source<'a>) -> bool {
        false
    }

    /// Whether a library's entry points lead to a public symbol of it.
    fn is_offered<'a>(&self, _: &Resolver<'a>, _: Def<'a>) -> bool {
        true
    }
}
