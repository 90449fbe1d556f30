//! The resolver's findings, less what the scope withholds.
//!
//! Resolution runs on the whole view, since a link between two shown files may pass through a blocked
//! one. What it finds in files that are not shown is counted here, and goes no further.

use crate::facts::Reference;
use crate::index::{View, WITHHELD, Withheld};
use crate::resolve::{
    self, Ancestry, FileId, Files, Link, Meaning, Relative, Route, Target, Use, Uses,
};

/// A reference to something that is withheld seems to lead outside the repository.
pub fn links(view: &View, file: FileId, keep: impl Fn(&Reference) -> bool) -> Vec<Link> {
    admitted(view, file, resolve::links(view.unscoped(), file, keep))
}

pub fn map_links<T: Send>(
    view: &View,
    files: &[FileId],
    each: impl Fn(FileId, Vec<Link>) -> T + Sync,
) -> Vec<T> {
    resolve::map_links(view.unscoped(), files, |file, links| {
        each(file, admitted(view, file, links))
    })
}

fn admitted(view: &View, file: FileId, mut links: Vec<Link>) -> Vec<Link> {
    if !view.admits(file) {
        return Vec::new();
    }
    for link in links.iter_mut().filter(|_| view.is_scoped()) {
        if let Meaning::Linked { targets, .. } = &mut link.meaning {
            targets.retain(|&target| admits(view, target, Withheld::Definitions));
            if targets.is_empty() {
                link.meaning = Meaning::Outside;
            }
        }
    }
    links
}

/// Takes the uses of `target` that the whole view has.
pub fn withhold_uses(view: &View, target: Target, uses: &mut Uses) {
    if !view.is_scoped() {
        return;
    }
    let admits = |site: &Use| {
        let is_readable = view.is_readable(site.file);
        if !is_readable {
            view.withhold(
                Withheld::Uses,
                (view.unscoped().path(site.file), site.reference.line, site.reference.column),
            );
        }
        is_readable
    };
    uses.direct.retain(admits);
    uses.uncertain.retain(admits);
    uses.indirect.retain(|(site, _)| admits(site));
    uses.indirect
        .iter_mut()
        .filter(|(_, through)| !view.shows(*through))
        .for_each(|(_, through)| *through = target);
    uses.others.retain(|&(site, other)| view.is_readable(site.file) && view.shows(other));
    uses.outside.retain(|site| view.is_readable(site.file));
}

pub fn ancestors(view: &View, target: Target) -> Ancestry {
    let Ancestry { mut relatives, mut outside } = resolve::ancestors(view.unscoped(), target);
    // The header of a withheld base may be where a base outside the repository is named.
    if view.is_scoped() && !outside.is_empty() {
        let shown = resolve::ancestors(view, target).outside;
        outside
            .iter_mut()
            .filter(|base| !shown.contains(base))
            .for_each(|base| WITHHELD.clone_into(base));
        outside.dedup();
    }
    relatives.retain(|relative| admits(view, relative.target, Withheld::Relatives));
    Ancestry { relatives, outside }
}

pub fn descendants(view: &View, target: Target) -> Vec<Relative> {
    let mut relatives = resolve::descendants(view.unscoped(), target);
    relatives.retain(|relative| admits(view, relative.target, Withheld::Relatives));
    relatives
}

pub fn variants(view: &View, target: Target) -> Vec<Target> {
    let mut variants = resolve::variants(view.unscoped(), target);
    variants.retain(|&variant| variant == target || admits(view, variant, Withheld::Definitions));
    variants
}

/// A route's name is made of strings from several files, so it lacks those of the files that are withheld.
pub fn routes(view: &View, files: &[FileId]) -> Vec<Route> {
    resolve::routes(&view.readable(), files)
}

/// Whether the symbol is shown. If not, it is counted.
pub fn admits(view: &View, target: Target, sort: Withheld) -> bool {
    let is_shown = view.shows(target);
    if !is_shown {
        view.withhold(sort, (view.unscoped().path(target.file), target.symbol));
    }
    is_shown
}
