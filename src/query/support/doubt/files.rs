//! The doubts that hold for a whole file: it is embedded, loaded by its path, or handed around as a module.

use std::sync::OnceLock;

use super::strays::{self, Text};
use super::{Inquiry, Kind};
use crate::facts::{Sign, StrayKey, Visibility};
use crate::index::View;
use crate::lang::common::strays::words::{Sort, Word, is_in_word};
use crate::query::support::rank::{Standing, standing};
use crate::query::support::sites::INTERACTIVE_REACH;
use crate::resolve::{self, FileId, Files, Target, paths};

/// Of the files that spell a path, this many are read.
const MOST_READ: usize = 16;

/// A folder that is named within this many lines of a call that lists or loads files is taken to be its argument.
const LINES_TO_LOADER: u32 = 3;

/// How many of a file's symbols are tried before it counts as unused.
const MOST_TRIED: usize = 100;

/// The stems of the files that stand for their folder.
const INDEXES: [&str; 2] = ["index", "__init__"];

type Place = (FileId, u32);

pub(super) struct Loaders {
    /// Code that names the file by its path.
    by_path: Option<Place>,
    /// Code or settings that name it as a module, or settings that name it by its path.
    by_name: Option<Place>,
    /// Code that loads the files of a folder that it lies in.
    by_folder: Option<Place>,
    is_used: OnceLock<bool>,
}

/// A file's path in the pieces by which others name it.
struct Named<'v> {
    view: &'v View,
    file: FileId,
    path: &'v str,
    /// The path without its extension, or that of the folder that the file stands for.
    module: &'v str,
}

impl Loaders {
    pub fn of(view: &View, file: FileId) -> Self {
        let named = Named::new(view, file);
        let is_code =
            |&(file, _): &Place| !view.dialect(file).is_text() && !view.dialect(file).is_manifest();
        let (in_code, in_settings): (Vec<_>, Vec<_>) = named.paths().into_iter().partition(is_code);
        Self {
            by_path: in_code.first().copied(),
            by_name: named.as_module().or(in_settings.first().copied()),
            by_folder: named.loader_of_folder(),
            is_used: OnceLock::new(),
        }
    }
}

impl<'v> Named<'v> {
    fn new(view: &'v View, file: FileId) -> Self {
        let path = view.path(file);
        let stem = paths::file_name(path).split('.').next().unwrap_or("");
        let folder = paths::parent(path);
        let module = if INDEXES.contains(&stem) {
            folder
        } else {
            &path[..path.len() - paths::file_name(path).len() + stem.len()]
        };
        Self { view, file, path, module }
    }

    fn places(
        &self,
        sort: Sort,
        word: &str,
        accepts: impl Fn(FileId, &str, &Word<'_>) -> bool,
    ) -> Vec<Place> {
        let (key, mut places) = (StrayKey::of(word), Vec::new());
        let others = strays::files_with(self.view, self.file, key)
            .into_iter()
            .filter(|&file| file != self.file);

        for file in others.take(MOST_READ) {
            let text = Text::of(self.view, file);
            let is_there = |&line: &u32| {
                text.as_ref().is_none_or(|text| {
                    text.find(line, sort, word, |line, word| accepts(file, line, word))
                })
            };
            places.extend(
                strays::lines_with(self.view, file, key).find(is_there).map(|line| (file, line)),
            );
        }
        places
    }

    fn paths(&self) -> Vec<Place> {
        let name = paths::file_name(self.path);
        let last_two = name.rmatch_indices('.').nth(1).map_or(name, |(dot, _)| &name[dot + 1..]);

        self.places(Sort::Dotted, last_two, |from, line, word| {
            let written = written_around(line, word, b"./-");
            let nearby = paths::follow(paths::parent(self.view.path(from)), written);
            match nearby.and_then(|nearby| self.view.find(&nearby)) {
                Some(nearby) => nearby == self.file || written == self.path,
                None => ends_alike(self.path, written.trim_start_matches(['.', '/'])),
            }
        })
    }

    /// A dotted name that ends in the module's, as `shop.urls` does.
    fn as_module(&self) -> Option<Place> {
        let (folder, stem) =
            (paths::file_name(paths::parent(self.module)), paths::file_name(self.module));
        if !self.view.dialect(self.file).rules().traits().is_dynamic {
            return None;
        }

        let ends_like_it = |_, line: &str, word: &Word<'_>| {
            ends_alike(self.module, &written_around(line, word, b".").replace('.', "/"))
        };
        self.places(Sort::Dotted, &format!("{folder}.{stem}"), ends_like_it).first().copied()
    }

    fn loader_of_folder(&self) -> Option<Place> {
        let (view, folder) = (self.view, paths::parent(self.path));
        let folders: Vec<_> = paths::ancestors(folder)
            .take(2)
            .map(paths::file_name)
            .filter(|name| !name.is_empty())
            .collect();
        let patterns = folders.iter().map(|name| StrayKey::of(&format!("{name}/*")));
        let keys: Vec<_> = patterns.chain(folders.first().map(|name| StrayKey::of(name))).collect();
        let own_name = StrayKey::of(paths::file_name(self.module));

        strays::signs(view, self.file, Sign::Files).find(|&(file, line)| {
            let is_near = |key| {
                strays::lines_with(view, file, key)
                    .any(|other| other.abs_diff(line) <= LINES_TO_LOADER)
            };
            let is_index_of_folder = Named::new(view, file).module == folder;
            let names_it = || strays::lines_with(view, file, own_name).any(|other| other == line);
            file != self.file
                && (is_index_of_folder || names_it() || keys.iter().copied().any(is_near))
        })
    }
}

/// The word with all that these characters join to its start.
fn written_around<'l>(line: &'l str, word: &Word<'_>, joiners: &[u8]) -> &'l str {
    let before = line.as_bytes()[..word.range.start].iter().rev();
    let start = word.range.start
        - before.take_while(|&&byte| is_in_word(byte) || joiners.contains(&byte)).count();
    &line[start..word.range.start + word.text.len()]
}

/// Whether one path is the end of the other.
fn ends_alike(one: &str, other: &str) -> bool {
    one.rsplit('/').zip(other.rsplit('/')).all(|(one, other)| one == other)
}

impl Inquiry<'_, '_> {
    pub(super) fn ask_files(&mut self) {
        let loaders = self.doubter.loaders(self.target.file);
        let is_export = self.traits.is_dynamic
            && !self.is_member()
            && self.symbol.visibility == Visibility::Public;

        let loading = [
            (loaders.by_path, "names its file by its path"),
            (loaders.by_folder, "loads files that its own may be among"),
        ];
        for (place, what) in loading {
            // A program takes a module of its own language for what it exports, and any other file as a whole.
            let is_taken = |&(file, _): &Place| {
                is_export || !self.traits.is_dynamic || !self.is_of_family(file)
            };
            let is_product =
                |&(file, _): &Place| standing(self.view.path(file)) == Standing::Product;
            if let Some(place) =
                place.filter(is_taken).filter(|place| self.is_thorough || is_product(place))
            {
                self.doubt_at(Kind::LoadedByPath, place, what);
            }
        }
        if self.traits.is_dynamic && !self.is_member() {
            self.ask_module_values();
        }
        if !is_export || !self.is_thorough {
            return;
        }

        if let Some(place) = loaders.by_name {
            self.doubt_at(
                Kind::LoadedByPath,
                place,
                "names its file, and what loads that may look for it",
            );
        } else if self.found.is_empty()
            && self.uses.uncertain.is_empty()
            && self.may_be_configured()
            && !*loaders.is_used.get_or_init(|| self.is_file_used())
        {
            self.doubt(
                Kind::LoadedByPath,
                "nothing here uses its file, so something may load that by its path",
            );
        }
    }

    fn ask_module_values(&mut self) {
        let (view, home) = (self.view, self.target.file);
        let module = Named::new(view, home).module;

        // The index of a folder may pass its exports on.
        for name in paths::ancestors(module).take(3).map(paths::file_name).chain(INDEXES) {
            let key = StrayKey::of_module_value(name);
            for file in strays::files_with(view, home, key).into_iter().take(MOST_READ) {
                let is_wanted = self.is_thorough || standing(view.path(file)) == Standing::Product;
                let mut lines = strays::lines_with(view, file, key)
                    .filter(|_| is_wanted && self.is_of_family(file));
                if let Some(line) =
                    lines.find(|&line| resolve::takes_whole_module(view, file, line, self.target))
                {
                    return self.doubt_at(
                        Kind::WholeModule,
                        (file, line),
                        "uses its module as a whole",
                    );
                }
            }
        }
    }

    /// Only settings or a dependency could have a file loaded that no code names.
    fn may_be_configured(&self) -> bool {
        let is_manifest = |file| self.view.dialect(file).is_manifest();
        self.view.texts().next().is_some() || self.view.files().into_iter().any(is_manifest)
    }

    /// Whether it is a program, or another file uses one of its symbols.
    fn is_file_used(&self) -> bool {
        let (view, file) = (self.view, self.target.file);
        let stem = paths::file_name(Named::new(view, file).module);
        let is_used = |(symbol, name): (_, &str)| {
            let uses = resolve::uses(view, Target { file, symbol }, INTERACTIVE_REACH);
            uses.direct.iter().any(|site| site.file != file)
                || !Named::new(view, file)
                    .places(Sort::Dotted, &format!("{stem}.{name}"), |_, _, _| true)
                    .is_empty()
        };

        let outermost = self
            .facts
            .symbols()
            .filter(|(_, symbol)| symbol.is_listed() && symbol.parent.some().is_none());
        let mut named =
            outermost.map(|(id, symbol)| (id, self.facts.name(symbol.name))).take(MOST_TRIED);
        self.facts.starts_program() || named.any(is_used)
    }
}
