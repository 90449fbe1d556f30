//! Fuzzes the extractors, and the resolver over what they or a stranger made.

use std::sync::{Arc, LazyLock};

use super::common::ecosystem::{Disk, Project};
use super::{Dialect, ECOSYSTEMS, reader, readers, text};
use crate::facts::{Facts, Posting};
use crate::resolve::{self, FileId, Files, Reach, Rules, Target, paths};

/// Each backward search resolves the file's sites again.
const SYMBOLS_SEARCHED: usize = 4;

/// The first byte picks the dialect, and its highest bit adds the readers that facts do not need.
pub fn source(input: &[u8]) {
    let Some((&first, source)) = input.split_first() else { return };
    let dialect = Dialect::BuiltIn((first & 0x7f) % readers().count() as u8);
    resolve_all(Facts::open(&dialect.extract(source)).expect("a new block is sound"));
    if let Some(decoded) = text::decode(source).filter(|_| first >= 0x80) {
        dialect.moves(&decoded.text);
        dialect.passages(
            &decoded.text,
            &[0, decoded.text.floor_char_boundary(decoded.text.len() / 2)],
        );
    }
}

/// A file of each dialect that holds code inside markup.
pub const TEMPLATES: [&str; 10] = [
    "a.html",
    "a.component.html",
    "a.vue",
    "a.svelte",
    "a.astro",
    "a.mdx",
    "a.erb",
    "a.blade.php",
    "a.cshtml",
    "aMapper.xml",
];

pub const NOTEBOOKS: [&str; 1] = ["a.ipynb"];

/// The files that say where an import of JavaScript leads.
pub const CONFIGURATIONS: [&str; 6] = [
    "vite.config.ts",
    "webpack.config.js",
    ".babelrc",
    "tsconfig.json",
    "package.json",
    "deno.json",
];

/// The first byte picks one of the names, and the rest is that file.
fn block_of<'n>(names: &[&'n str], input: &[u8]) -> Option<(&'n str, Vec<u8>)> {
    let (&first, source) = input.split_first()?;
    let name = names[usize::from(first) % names.len()];
    Some((name, Dialect::of_path(name).expect("a reader takes it").extract(source)))
}

pub fn one_of(names: &[&str], input: &[u8]) {
    if let Some((_, block)) = block_of(names, input) {
        resolve_all(Facts::open(&block).expect("a new block is sound"));
    }
}

/// Resolves imports of every form under the input.
pub fn configuration(input: &[u8]) {
    static IMPORTER: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let specifiers = ["@/b", "~b", "#b", "b", "@shop/b/c", "./b", "../src/b.js"];
        let imports = specifiers.map(|it| format!("import {{ f }} from '{it}';\n")).concat();
        let source = imports + "export function g() { f() }";
        Dialect::of_path("b.ts").expect("a reader takes it").extract(source.as_bytes())
    });

    let Some((name, block)) = block_of(&CONFIGURATIONS, input) else { return };
    let open = |block| Facts::open(block).expect("a new block is sound");
    let files =
        Few(vec![("src/b.ts".to_owned(), open(&IMPORTER)), (name.to_owned(), open(&block))]);
    resolve::links(&files, FileId(0), |_| true);
    resolve::published(&files, &[FileId(0)]);
}

/// A manifest of each of [`ECOSYSTEMS`].
pub const MANIFESTS: [&str; 5] =
    ["pyproject.toml", "package.json", "go.mod", "Cargo.toml", "composer.json"];

/// Looks for installed packages where the input is the manifest, and all that a package manager wrote.
pub fn metadata(input: &[u8]) {
    let Some((_, block)) = block_of(&MANIFESTS, input) else { return };
    let ecosystem = ECOSYSTEMS[usize::from(input[0]) % MANIFESTS.len()];
    let disk = &SameEverywhere(String::from_utf8_lossy(&input[1..]).into_owned());

    let manifests = &[Facts::open(&block).expect("a new block is sound")];
    let project = Project { disk, folder: "/shop", repository: "/shop", manifests, named: None };
    for root in ecosystem.find(&project).roots.iter().take(SYMBOLS_SEARCHED) {
        ecosystem.package_at(disk, root, &format!("{}/tax/rates.py", root.folder));
        ecosystem.folders_of(disk, root, "cart");
    }
}

/// Every path exists, and every file has this text.
struct SameEverywhere(String);

impl Disk for SameEverywhere {
    fn names(&self, directory: &str) -> Arc<[String]> {
        let names: &[&str] = match paths::file_name(directory) {
            "lib" => &["python3.13"],
            "site-packages" => &["cart-1.0.dist-info", "cart.pth"],
            "python3.13" => &["encodings", "os.py"],
            _ => &["Cargo.lock", "cart-1.0.0", "setup.py"],
        };
        names.iter().map(|&name| name.to_owned()).collect()
    }

    fn read(&self, _: &str) -> Option<String> {
        Some(self.0.clone())
    }

    fn real(&self, path: &str) -> Option<String> {
        Some(path.to_owned())
    }

    fn may_be_committed(&self, _: &str) -> bool {
        false
    }
}

/// Asks each kind of question about a repository of this one file.
pub fn resolve_all(facts: &Facts) {
    let (file, files) =
        (FileId(0), Few(vec![(reader(facts.dialect()).patterns[0].replace('*', "a"), facts)]));
    resolve::links(&files, file, |_| true);
    resolve::routes(&files, &resolve::files_with_routes(&files));
    for (index, (symbol, _)) in facts.symbols().filter(|(_, symbol)| symbol.is_listed()).enumerate()
    {
        let target = Target { file, symbol };
        facts.qualified_name(symbol);
        resolve::ancestors(&files, target);
        if index < SYMBOLS_SEARCHED {
            resolve::descendants(&files, target);
            resolve::uses(&files, target, Reach::All);
        }
    }
}

/// Each path with its facts.
struct Few<'f>(Vec<(String, &'f Facts)>);

impl Few<'_> {
    fn those(&self, is_wanted: impl Fn(&str, &Facts) -> bool) -> Vec<FileId> {
        let wanted = (0..).zip(&self.0).filter(|(_, (path, facts))| is_wanted(path, facts));
        wanted.map(|(number, _)| FileId(number)).collect()
    }
}

impl Files for Few<'_> {
    fn path(&self, file: FileId) -> &str {
        &self.0[file.0 as usize].0
    }

    fn facts(&self, file: FileId) -> Option<&Facts> {
        Some(self.0[file.0 as usize].1)
    }

    fn rules(&self, facts: &Facts) -> &'static dyn Rules {
        reader(facts.dialect()).rules
    }

    fn find(&self, path: &str) -> Option<FileId> {
        self.those(|own, _| own == path).pop()
    }

    fn under(&self, directory: &str) -> Vec<FileId> {
        self.those(|path, _| paths::below(paths::parent(path), directory).is_some())
    }

    fn has_directory(&self, directory: &str) -> bool {
        !self.under(directory).is_empty()
    }

    fn posted(&self, posting: Posting, name: &str) -> Vec<FileId> {
        self.those(|_, facts| facts.is_posted(posting, name))
    }
}
