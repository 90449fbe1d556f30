//! The doubts that hold for a whole file: it is embedded, loaded by its path, or handed around as a module.

use std::sync::{Arc, OnceLock};

use super::strays::{self, Text};
use super::{Inquiry, Kind};
use crate::facts::{Sign, StrayKey, Visibility};
use crate::index::View;
use crate::lang::common::strays::words::{Sort, Word, is_in_word};
use crate::lang::common::strays::{is_directive, is_document};
use crate::query::support::rank::{Standing, standing};
use crate::query::support::sites::INTERACTIVE_REACH;
use crate::resolve::{self, FileId, Files, Remembered, Target, Traced, WholeModule, paths};

/// Of the files that spell a path, this many are read.
const MOST_READ: usize = 16;

/// Of the places that use some module as a whole, this many are resolved.
const MOST_MODULES: usize = 200;

/// A folder that is named within this many lines of a call that lists or loads files is taken to be its argument.
const LINES_TO_LOADER: u32 = 3;

/// How many of a file's symbols are tried before it counts as unused.
const MOST_TRIED: usize = 100;

/// The stems of the files that stand for their folder.
const INDEXES: [&str; 2] = ["index", "__init__"];

pub const FILE_IS_UNUSED: &str =
    "nothing here uses its file, so something may load that by its path";

type Place = (FileId, u32);

struct Loaders {
    /// Code that names the file by its path.
    by_path: Option<Place>,
    /// Settings that name it by its path.
    in_settings: Option<Place>,
    /// Those, or code or settings that name it as a module.
    by_name: OnceLock<Option<Place>>,
    /// Code that loads the files of a folder that it lies in.
    by_folder: Option<Place>,
    /// The same, where the folder is only named somewhere in that code's file.
    by_distant_folder: OnceLock<Option<Place>>,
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
    fn of(view: &View, file: FileId) -> Arc<Self> {
        view.derived(Remembered::<FileId, Self>::default)
            .get(file, || Self::find(view, file).into())
    }

    fn find(view: &View, file: FileId) -> Self {
        let named = Named::new(view, file);
        let is_code = |&(file, _): &Place| {
            !view.dialect(file).is_markup() && !view.dialect(file).is_manifest()
        };
        let (in_code, in_settings): (Vec<_>, Vec<_>) = named.paths().into_iter().partition(is_code);
        Self {
            by_path: in_code.first().copied(),
            in_settings: in_settings.first().copied(),
            by_name: OnceLock::new(),
            by_folder: named.loader_beside().or_else(|| named.loader_of_folder(LINES_TO_LOADER)),
            by_distant_folder: OnceLock::new(),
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
            if !is_whole_value(line, written) {
                return false;
            }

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
            let written = written_around(line, word, b".");
            is_whole_value(line, written) && ends_alike(self.module, &written.replace('.', "/"))
        };
        self.places(Sort::Dotted, &format!("{folder}.{stem}"), ends_like_it).first().copied()
    }

    /// An import in a file that is not parsed, which may take its default export under any name.
    fn without_extension(&self) -> Option<Place> {
        let leads_here = |from, line: &str, word: &Word<'_>| {
            let written = written_around(line, word, b"./-");
            let nearby = paths::follow(paths::parent(self.view.path(from)), written);
            self.view.dialect(from).is_markup()
                && written.starts_with('.')
                && nearby.is_some_and(|it| it == self.module)
        };
        self.places(Sort::Name, paths::file_name(self.module), leads_here).first().copied()
    }

    /// Code that loads the files around its own.
    fn loader_beside(&self) -> Option<Place> {
        let (view, folder) = (self.view, paths::parent(self.path));
        let home = |&(file, _): &Place| paths::parent(view.path(file));

        let beside =
            strays::signs(view, self.file, Sign::Siblings).filter(|place| home(place) == folder);
        let above = strays::signs(view, self.file, Sign::Descendants);
        let above = above.filter(|place| paths::below(self.path, home(place)).is_some());
        beside.chain(above).find(|&(file, _)| file != self.file)
    }

    /// Code that loads files, and names a folder of this one within `reach` lines of that.
    fn loader_of_folder(&self, reach: u32) -> Option<Place> {
        let view = self.view;
        let folders = paths::ancestors(paths::parent(self.path)).map(paths::file_name);
        let folders: Vec<_> = folders.filter(|name| !name.is_empty()).collect();

        let patterns = folders.iter().map(|name| StrayKey::of(&format!("{name}/*")));
        let near: Vec<_> = patterns.chain(folders.first().map(|name| StrayKey::of(name))).collect();
        let on_its_line: Vec<_> = folders
            .iter()
            .copied()
            .chain([paths::file_name(self.module)])
            .map(StrayKey::of)
            .collect();

        strays::signs(view, self.file, Sign::Files).find(|&(file, line)| {
            let has = |keys: &[StrayKey], reach| {
                keys.iter().any(|&key| {
                    strays::lines_with(view, file, key).any(|it| it.abs_diff(line) <= reach)
                })
            };
            file != self.file && (has(&near, reach) || has(&on_its_line, 0))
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

/// Whether `written`, a part of `line`, is a string, a setting or a directive's operand by itself. In a message or a
/// command, or as a page's script, a file is only named or run.
fn is_whole_value(line: &str, written: &str) -> bool {
    let start = written.as_ptr().addr() - line.as_ptr().addr();
    let (before, after) = (&line[..start], &line[start + written.len()..]);

    // What is put before a path, such as `${root}` or `res:`, is part of the value.
    let lead = before.trim_end_matches(|letter: char| !"\"'`>=, \t".contains(letter));
    let opens = lead.ends_with(['"', '\'', '`', '>', '=', ','])
        || lead.trim_end().ends_with([':', '=', '-'])
        || lead.trim().is_empty();
    let closes =
        after.trim().is_empty() || after.starts_with(['"', '\'', '`', '?', '<', '\\', ',']);
    opens && closes && !before.ends_with("src=\"") && !before.contains("mock(")
        || is_directive(line)
}

/// Whether one path is the end of the other.
fn ends_alike(one: &str, other: &str) -> bool {
    one.rsplit('/').zip(other.rsplit('/')).all(|(one, other)| one == other)
}

/// Most questions look at the same few lines, so a view keeps what they gave.
fn whole_modules(view: &View, (file, line): Place) -> Arc<[WholeModule]> {
    let known = view.derived_from_paths(Traced::<Place, Arc<[WholeModule]>>::default);
    known.get((file, line), view, |files| {
        let mut calls = strays::lines_with(view, file, StrayKey::of_sign(Sign::Modules));
        let has_loaders = view.dialect(file).rules().traits().unseen.takes_whole.is_some();
        let text =
            (has_loaders && calls.any(|it| it == line)).then(|| Text::of(view, file)).flatten();
        let written = text.iter().flat_map(|text| text.lines_from(line).take(1));
        let strings: Vec<_> =
            written.flat_map(|line| line.split(['"', '\'', '`']).skip(1).step_by(2)).collect();

        // It reads the facts of that file too, so the trace has it.
        resolve::whole_modules(files, file, line, &strings).into()
    })
}

impl Inquiry<'_, '_> {
    pub(super) fn ask_files(&mut self) {
        let (view, file) = (self.view, self.target.file);
        let (loaders, named) = (Loaders::of(view, file), Named::new(view, file));
        let distant =
            || *loaders.by_distant_folder.get_or_init(|| named.loader_of_folder(u32::MAX));
        let is_export = self.traits.is_dynamic
            && !self.is_member()
            && self.symbol.visibility == Visibility::Public;

        let among = "loads files that its own may be among";
        let loading = [
            (loaders.by_path, "names its file by its path"),
            (loaders.by_folder.or_else(|| self.is_thorough.then(distant).flatten()), among),
        ];
        for (place, what) in loading {
            // A program takes a module of its own language for what it exports, and any other file as a whole.
            // One that it names by its path it may also read as text.
            let is_taken = |&(file, _): &Place| {
                is_export
                    || !self.traits.is_dynamic
                    || !self.is_of_family(file)
                    || self.is_thorough && what != among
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

        let by_name =
            || named.as_module().or(loaders.in_settings).or_else(|| named.without_extension());
        if let Some(place) = *loaders.by_name.get_or_init(by_name) {
            self.doubt_at(
                Kind::LoadedByPath,
                place,
                "has its file loaded, and the loader may look it up",
            );
        } else if self.found.is_empty()
            && self.uses.uncertain.is_empty()
            && self.may_be_configured()
            && !*loaders.is_used.get_or_init(|| self.is_file_used())
        {
            self.doubt(Kind::LoadedByPath, FILE_IS_UNUSED);
        }
    }

    /// Of the ways in which a file is loaded, those in which the loader picks its exports by their names.
    pub(super) fn ask_loaders_by_name(&mut self) {
        let loaders = Loaders::of(self.view, self.target.file);
        let is_product = |&(file, _): &Place| standing(self.view.path(file)) == Standing::Product;

        if let Some(place) = loaders.by_folder.filter(is_product) {
            self.doubt_at(Kind::LoadedByPath, place, "loads files that its own may be among");
        }
        self.is_thorough = false;
        self.ask_module_values();
        self.is_thorough = true;
    }

    fn ask_module_values(&mut self) {
        let (view, home) = (self.view, self.target.file);
        let module = Named::new(view, home).module;

        // A folder's index may pass its exports on, and so may any other file.
        let names = paths::ancestors(module).take(2).map(paths::file_name);
        let by_name = names.map(StrayKey::of_module_value).map(|key| (key, MOST_READ));
        let others = (
            StrayKey::of_sign(Sign::Modules),
            if self.is_thorough { MOST_MODULES } else { MOST_READ },
        );

        for (key, most) in by_name.chain([others]) {
            let mut files = strays::files_with(view, home, key);
            files.retain(|&file| {
                self.is_of_family(file)
                    && (self.is_thorough || standing(view.path(file)) == Standing::Product)
            });

            let places = files
                .into_iter()
                .flat_map(|file| strays::lines_with(view, file, key).map(move |line| (file, line)));
            if let Some(place) = places.take(most).find(|&place| self.is_taken_at(place)) {
                return self.doubt_at(Kind::WholeModule, place, "uses its module as a whole");
            }
        }
    }

    fn is_taken_at(&self, (file, line): Place) -> bool {
        // A module that is this one symbol is used wherever the symbol is.
        let is_listed =
            self.uses.direct.iter().any(|site| (site.file, site.reference.line) == (file, line));
        let modules = whole_modules(self.view, (file, line));
        !is_listed && modules.iter().any(|module| module.offers(self.view, file, self.target))
    }

    /// Only settings or a dependency could have a file loaded that no code names.
    fn may_be_configured(&self) -> bool {
        let is_manifest = |file| self.view.dialect(file).is_manifest();
        let is_setting = |file| {
            !paths::file_name(self.view.path(file)).starts_with('.')
                && !is_document(self.view.path(file))
        };
        *self.doubter.has_settings.get_or_init(|| {
            self.view.texts().any(is_setting) || self.view.files().into_iter().any(is_manifest)
        })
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
