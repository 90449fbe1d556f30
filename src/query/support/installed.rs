//! The symbols of installed dependencies, for the questions that take them.

use super::facts_of;
use super::selector::{Selected, Selector, select};
use crate::error::Result;
use crate::facts::{Flags, Reference};
use crate::index::{View, Workspace};
use crate::resolve::{self, FileId, Files, Link, Meaning, Offered, Target};

/// The symbol of ours that `text` names, or else that of a dependency.
pub fn select_anywhere(workspace: &Workspace, view: &View, text: &str) -> Result<Selected> {
    let ours = select(workspace, view, text);
    if !ours.as_ref().is_err_and(|error| error.is_miss()) {
        return ours;
    }

    let selector = Selector::parse(text)?;
    let matched = match selector.path.and_then(|path| view.find_installed(path)) {
        Some(file) => {
            let symbols = selector.matches_in(facts_of(view, file)?);
            symbols.into_iter().map(|symbol| Target { file, symbol }).collect()
        }
        None => named(view, text, false).map(|found| found.symbols).unwrap_or_default(),
    };

    let has_body = |target: &&Target| {
        view.facts(target.file).is_some_and(|it| !it.symbol(target.symbol).is(Flags::BODILESS))
    };
    match matched.iter().find(has_body).or(matched.first()) {
        Some(&target) => Ok(Selected { target, variants: matched.clone(), matched }),
        None => ours,
    }
}

/// What a dependency offers under a name, and if `lists`, inside it. What the scope hides is not there.
pub fn named(view: &View, text: &str, lists: bool) -> Option<Offered> {
    view.installed()?;
    let dotted = text.trim().trim_end_matches("()").replace("::", ".").replace(['\\', '#'], ".");

    // Any file of a language stands for a project that has no manifest.
    let mut importers = view.manifests();
    let mut families = Vec::new();
    for file in view.unscoped().files() {
        let family = view.dialect(file).family();
        if !families.contains(&family) {
            families.push(family);
            importers.push(file);
        }
    }

    let mut found = resolve::offered(view.unscoped(), &importers, dotted.trim_matches('.'), lists)?;
    for list in [&mut found.symbols, &mut found.inside] {
        list.retain(|target| view.is_readable(target.file));
    }
    Some(found).filter(|found| !found.symbols.is_empty() || !found.inside.is_empty())
}

/// For each file, its references into dependencies, less those that the scope hides.
pub fn links(
    view: &View,
    files: &[FileId],
    keep: impl Fn(&Reference) -> bool + Sync,
) -> Vec<Vec<Link>> {
    let mut found = resolve::installed_links(view.unscoped(), files, keep);
    for (links, &file) in found.iter_mut().zip(files) {
        let is_shown = |link: &Link| matches!(&link.meaning, Meaning::Linked { targets, .. } if targets.iter().all(|it| view.is_readable(it.file)));
        links.retain(|link| view.is_readable(file) && is_shown(link));
    }
    found
}
