//! `composer.json`: the packages of a repository, and where their autoloaders look for a class.

use serde_json::Value as Json;

use crate::facts::Builder;
use crate::lang::common::{manifest, namespaces, projects};
use crate::lang::php::FAMILY;
use crate::resolve::*;

/// Settings whose key starts so map the prefix of class names behind it to a folder.
const PSR_4: &str = "psr-4";
const PSR_0: &str = "psr-0";

pub fn read(source: &str, facts: &mut Builder) {
    projects::declare(facts, FAMILY);
    let Some(package) = manifest::json(source, facts) else { return };
    if let Some(name) = package["name"].as_str() {
        facts.setting(projects::NAME, name);
    }
    for list in ["require", "require-dev"].map(|key| package[key].as_object()).into_iter().flatten()
    {
        list.keys().for_each(|name| facts.setting(projects::NEEDS_NAME, name));
    }
    for (section, standard) in
        ["autoload", "autoload-dev"].into_iter().flat_map(|key| [(key, PSR_4), (key, PSR_0)])
    {
        for (prefix, folders) in package[section][standard].as_object().into_iter().flatten() {
            let folders = folders.as_array().map_or(std::slice::from_ref(folders), Vec::as_slice);
            for folder in folders.iter().filter_map(Json::as_str) {
                facts.setting(&format!("{standard}{}", prefix.replace('\\', ".")), folder);
            }
        }
    }
}

/// Whether a class stands in the file in which its package's autoloader looks for it.
pub fn is_autoloaded<'a>(r: &Resolver<'a>, class: Def<'a>) -> bool {
    let namespace = namespaces::around(class.place());
    let full = namespaces::join(namespace, class.name());
    projects::manifests(r, class.file).any(|manifest| {
        manifest.facts.settings().any(|(key, folder)| {
            let by_psr_4 = key
                .strip_prefix(PSR_4)
                .and_then(|prefix| full.strip_prefix(prefix))
                .map(str::to_owned);
            let by_psr_0 = || {
                let prefix = key.strip_prefix(PSR_0)?;
                full.starts_with(prefix)
                    .then(|| namespaces::join(namespace, &class.name().replace('_', ".")))
            };
            let path = by_psr_4
                .or_else(by_psr_0)
                .map(|rest| format!("{folder}/{}.php", rest.replace('.', "/")));
            path.and_then(|path| paths::follow(manifest.directory(), &path))
                .is_some_and(|path| path == class.file.path)
        })
    })
}

/// The file in `vendor` from which Composer would load a class.
pub fn installed<'a>(
    r: &Resolver<'a>,
    from: &Source<'a>,
    namespace: &str,
    name: &str,
) -> Option<&'a Source<'a>> {
    let full = namespaces::join(namespace, name);
    let roots = if from.is_stub() { &[] } else { r.installed_roots(from) };
    roots.iter().find_map(|root| {
        root.notes.iter().find_map(|(prefix, folder)| {
            let rest = full.strip_prefix(prefix)?.replace('.', "/");
            r.source_at(&paths::follow(&root.folder, &format!("{folder}/{rest}.php"))?)
        })
    })
}
