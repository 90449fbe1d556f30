//! The modules of a build, which decide between classes of one name.

use crate::facts::Builder;
use crate::lang::common::{manifest, projects};
use crate::lang::java::FAMILY;

pub fn read_maven(source: &str, facts: &mut Builder) {
    projects::declare(facts, FAMILY);
    let Some(document) = manifest::xml(source, facts) else { return };
    for artifact in document.descendants().filter(|node| node.tag_name().name() == "artifactId") {
        let above: Vec<_> =
            artifact.ancestors().skip(1).take(3).map(|node| node.tag_name().name()).collect();
        let key = match above[..] {
            ["project", ..] => projects::NAME,
            ["dependency", "dependencies", "project" | "profile"] => projects::NEEDS_NAME,
            _ => continue,
        };
        facts.setting(key, artifact.text().unwrap_or("").trim());
    }
}

/// A build script is a program, so only its literal `project(":a:b")` calls are read.
pub fn read_gradle(source: &str, facts: &mut Builder) {
    projects::declare(facts, FAMILY);
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    for call in code.flat_map(|line| line.split("project(").skip(1)) {
        if let Some(name) = call.split(['"', '\'']).nth(1).and_then(|path| path.rsplit(':').next())
        {
            facts.setting(projects::NEEDS_NAME, name);
        }
    }
}
