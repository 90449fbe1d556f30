//! What lies beyond the imports that were followed: other modules, and users outside the repository.

use crate::facts::{Import, Posting, Sign, StrayKey};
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

    /// The installed package that a user who works in `from`'s project means by a name.
    fn package<'a>(&self, _: &Resolver<'a>, _from: &'a Source<'a>, _name: &'a str) -> Value<'a> {
        Value::Unknown
    }

    /// The installed files of a [`Module::Path`].
    fn files_of_package<'a>(
        &self,
        _: &Resolver<'a>,
        _from: &'a Source<'a>,
        _path: &'a str,
    ) -> Vec<String> {
        Vec::new()
    }

    /// The folder of the installed files that add to each other without an import, as those of a crate do.
    fn unit_of<'a>(&self, _: &Resolver<'a>, _: &Source<'a>) -> Option<&'a str> {
        None
    }

    fn files_of_unit(&self, r: &Resolver<'_>, unit: &str) -> Vec<String> {
        r.installed_in(unit)
    }

    /// The methods of an installed type that none of its parts holds.
    fn methods_apart<'a>(&self, _: &Resolver<'a>, _: Def<'a>) -> Vec<Def<'a>> {
        Vec::new()
    }

    /// Whether a module's users are meant to take from it what an import of it binds.
    fn passes_on(&self, _: &Source<'_>, _: &Import) -> bool {
        false
    }

    /// Whether a stub of a base stands for one that calls nothing.
    fn is_inert_base(&self, base: Def<'_>) -> bool {
        base.name() == base.file.rules.traits().types.root_type
    }

    /// Whether the code of an installed base may use a member of this name that it does not declare.
    fn may_seek(&self, file: &Source<'_>, name: &str) -> bool {
        seeks(file, name)
    }

    /// The command that runs these tests.
    /// It runs in the folder of the nearest manifest, where the paths start. `declared` is what the manifests above say.
    fn test_command(&self, _tests: &[TestFile<'_>], _declared: &[&str]) -> Option<Vec<String>> {
        None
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

/// Whether a file spells a name, or looks up members by computed ones.
pub fn seeks(file: &Source<'_>, name: &str) -> bool {
    file.facts.is_posted(Posting::Mentions, name)
        || file.facts.stray_lines(StrayKey::of(name)).next().is_some()
        || has_sign(file, &[Sign::OwnMembers, Sign::AnyMembers, Sign::BuiltNames])
}

pub struct TestFile<'t> {
    pub path: &'t str,
    /// The tests in it that should run. With none, all of them should.
    pub names: &'t [String],
    pub facts: &'t crate::facts::Facts,
}
