//! Every edge of a view at once, for the answers that are about all of it.

pub mod cycles;
pub mod units;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Cancellation;
use super::graph::stored_name;
use super::rank::{Standing, standing};
use super::selector::files_at;
use crate::error::Result;
use crate::facts::{Flags, Role};
use crate::index::{View, Workspace};
use crate::resolve::{self, Confidence, FileId, Files, Link, Meaning, Target};

/// So many imports that were not followed share a resolver, since they may all fail at the end of one long way.
const SITES_AT_ONCE: usize = 256;

#[derive(Clone, Copy)]
pub struct Edge {
    /// Its symbol is `NONE` at the top of a file.
    pub from: Target,
    pub to: Target,
    pub role: Role,
    pub line: u32,
}

pub struct Whole<'v> {
    pub view: &'v View,
    /// In the order of paths, and then of positions.
    pub edges: Vec<Edge>,
    /// Those that the scope withholds. They still keep a symbol from being unused.
    pub withheld: Vec<Edge>,
    /// The names that some site spells without it being proven what that site means.
    pub doubted: FxHashSet<&'v str>,
    /// Those of them that a site spells of which nothing is known, each behind the family of its language.
    pub undecided: FxHashSet<(&'static str, &'v str)>,
}

impl<'v> Whole<'v> {
    pub fn new(shown: &'v View, cancellation: &Cancellation) -> Result<Self> {
        let view = shown.unscoped();
        let found = resolve::map_links(view, &view.files(), |file, links| {
            let (mut edges, mut doubted, mut undecided) =
                (Vec::new(), FxHashSet::default(), FxHashSet::default());
            let (family, mut unfollowed) = (view.dialect(file).family(), Vec::new());
            for Link { reference, meaning } in links {
                let from = Target { file, symbol: reference.within };
                if !matches!(meaning, Meaning::Linked { confidence, .. } if confidence <= Confidence::Exact)
                {
                    doubted.extend(view.facts(file).map(|facts| facts.name(reference.name)));
                }
                // An import that could not be followed may take a symbol under a name of its own choosing.
                if meaning == Meaning::NameOnly
                    && matches!(reference.role, Role::Import | Role::Implicit)
                {
                    unfollowed.push((file, reference));
                }
                if meaning == Meaning::NameOnly {
                    undecided
                        .extend(view.facts(file).map(|facts| (family, facts.name(reference.name))));
                }
                if let Meaning::Linked { targets, .. } = meaning {
                    edges.extend(targets.into_iter().map(|to| Edge {
                        from,
                        to,
                        role: reference.role,
                        line: reference.line,
                    }));
                }
            }
            (edges, doubted, undecided, unfollowed)
        });
        cancellation.heed()?;
        let mut whole = Self {
            view: shown,
            edges: Vec::new(),
            withheld: Vec::new(),
            doubted: FxHashSet::default(),
            undecided: FxHashSet::default(),
        };
        let mut unfollowed = Vec::new();
        for (edges, doubted, undecided, sites) in found {
            unfollowed.extend(sites);
            whole.undecided.extend(undecided);
            whole.edges.extend(edges);
            whole.doubted.extend(doubted);
        }

        let possible = unfollowed
            .par_chunks(SITES_AT_ONCE)
            .flat_map_iter(|it| resolve::possible_targets(view, it));
        whole.doubted.par_extend(possible.map(|target| stored_name(view, target)));

        if shown.is_scoped() {
            let is_withheld =
                |edge: &mut Edge| !(shown.admits(edge.from.file) && shown.shows(edge.to));
            whole.withheld = whole.edges.extract_if(.., is_withheld).collect();
        }
        Ok(whole)
    }
}

/// The files that an answer about the whole is restricted to.
pub struct Region {
    /// From the root. Empty for all of it.
    pub path: String,
    /// Without manifests, sorted.
    pub sources: Vec<FileId>,
    /// Those of them that are neither tests, nor generated, nor vendored.
    pub product: Vec<FileId>,
    is_product: Vec<bool>,
}

/// Only a tool puts a definition this many bytes into a line.
const MINIFIED_COLUMN: u32 = 2000;

fn is_minified(view: &View, file: FileId) -> bool {
    view.facts(file).is_some_and(|facts| {
        facts.symbols().any(|(_, symbol)| symbol.name_column.get() > MINIFIED_COLUMN)
    })
}

impl Region {
    pub fn new(workspace: &Workspace, view: &View, path: Option<&str>) -> Result<Self> {
        let path = path
            .map(|typed| workspace.confine(typed).map(|path| (typed, path)))
            .transpose()?
            .filter(|(_, path)| !path.is_empty());
        let mut sources = path
            .as_ref()
            .map_or_else(|| Ok(view.files()), |(typed, _)| files_at(workspace, view, typed))?;
        sources.retain(|&file| !view.dialect(file).is_manifest());
        let path = path.map(|(_, path)| path).unwrap_or_default();
        // One who asks about `tests/unit` means that code.
        let inside =
            |file| resolve::paths::below(view.path(file), &path).unwrap_or(view.path(file));
        let is_written = |&file: &FileId| {
            standing(inside(file)) == Standing::Product && !is_minified(view, file)
        };
        let mut product: Vec<_> = sources.iter().copied().filter(is_written).collect();
        let mut generated = resolve::generated(view.unscoped(), &product).into_iter();
        product.retain(|_| generated.next() == Some(false));
        let mut is_product = vec![false; view.unscoped().files().len()];
        product.iter().for_each(|file| is_product[file.0 as usize] = true);
        Ok(Self { path, sources, product, is_product })
    }

    pub fn has_product_file(&self, file: FileId) -> bool {
        self.is_product[file.0 as usize]
    }

    /// Tests may also lie in the product's own files.
    pub fn has_product(&self, view: &View, target: Target) -> bool {
        self.has_product_file(target.file)
            && view
                .facts(target.file)
                .is_some_and(|facts| !facts.symbol(target.symbol).is(Flags::TEST))
    }

    pub fn title(&self) -> &str {
        if self.path.is_empty() { "." } else { &self.path }
    }
}
