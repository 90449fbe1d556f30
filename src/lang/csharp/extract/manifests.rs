//! Project files: what a project depends on, and the usings that it gives all of its files.

use crate::facts::{Builder, FrameId, Posting, Space};
use crate::lang::common::{manifest, projects};
use crate::lang::csharp::{FAMILY, GLOBAL_USINGS, USING_GLOBAL, USING_STATIC};

/// The files whose items MSBuild adds to every project below them.
pub const SHARED: [&str; 2] = ["Directory.Build.props", "Directory.Build.targets"];

pub fn read_project(source: &str, facts: &mut Builder) {
    projects::declare(facts, FAMILY);
    SHARED.iter().for_each(|name| facts.setting(projects::INHERITS, name));
    read_items(source, facts, true);
}

pub fn read_shared(source: &str, facts: &mut Builder) {
    read_items(source, facts, false);
}

fn read_items(source: &str, facts: &mut Builder, is_project: bool) {
    let Some(document) = manifest::xml(source, facts) else { return };
    let mut is_complete = true;
    for item in document.descendants() {
        let included = item.attribute("Include").unwrap_or("");
        match item.tag_name().name() {
            "ProjectReference" if is_project => {
                included
                    .split(';')
                    .for_each(|path| facts.setting(projects::NEEDS_PATH, path.trim()));
            }
            "Using" if !included.is_empty() => {
                let line = document.text_pos_at(item.range().start).row;
                let root = facts.module("");
                let target = included
                    .split('.')
                    .fold(root, |outer, name| facts.member(outer, name, Space::Type));
                let is_static = item
                    .attribute("Static")
                    .is_some_and(|value| value.eq_ignore_ascii_case("true"));
                let import = facts.import(
                    FrameId::NONE,
                    item.attribute("Alias").unwrap_or(""),
                    target,
                    (line, line),
                );
                import.flags = USING_GLOBAL | USING_STATIC.when(is_static);
                facts.post(Posting::Key, GLOBAL_USINGS);
            }
            // Each of these may bring in code from elsewhere in the repository.
            "ProjectReference" | "Reference" | "Import" => is_complete = false,
            "Compile" if included.contains("..") || included.contains('$') => is_complete = false,
            "PackageReference" if is_project => facts.setting(projects::NEEDS_NAME, included),
            _ => {}
        }
    }
    if is_complete {
        facts.setting(projects::IS_COMPLETE, "");
    }
}
