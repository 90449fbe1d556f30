//! What a file that no language reads can do with a name, as far as its path tells.

use crate::lang::Dialect;
use crate::resolve::paths;

const DOCUMENT_EXTENSIONS: &[&str] =
    &["md", "markdown", "rst", "txt", "adoc", "asciidoc", "org", "tex", "po", "pot"];
const DOCUMENT_NAMES: &[&str] = &[
    "README",
    "CHANGELOG",
    "CHANGES",
    "NEWS",
    "LICENSE",
    "AUTHORS",
    "NOTICE",
    "COPYING",
    "PKG-INFO",
];

const MANUAL_FOLDERS: &[&str] = &["doc", "docs", "Documentation", "documentation"];

/// Media, archives, fonts and the like.
const OPAQUE_EXTENSIONS: &[&str] = &[
    "png",
    "jpg",
    "jpeg",
    "gif",
    "webp",
    "avif",
    "ico",
    "bmp",
    "tif",
    "tiff",
    "psd",
    "pdf",
    "mp3",
    "mp4",
    "mov",
    "wav",
    "ogg",
    "webm",
    "woff",
    "woff2",
    "ttf",
    "otf",
    "eot",
    "zip",
    "gz",
    "tgz",
    "bz2",
    "xz",
    "zst",
    "7z",
    "tar",
    "mo",
    "onnx",
    "safetensors",
    "parquet",
];

/// What tools write for themselves, and tables, drawings and style sheets.
const INERT_EXTENSIONS: &[&str] = &[
    "lock", "sum", "map", "snap", "log", "css", "scss", "sass", "less", "csv", "tsv", "svg", "swp",
    "swo", "tmp", "out", "pid", "db", "sqlite", "sqlite3", "pyc", "class", "o", "so", "jar",
];
const INERT_NAMES: &[&str] =
    &["package-lock.json", "pnpm-lock.yaml", ".gitignore", ".gitattributes", ".git"];

/// Whether it is only read by people, so that a name in it can go stale but breaks nothing.
pub fn is_document(path: &str) -> bool {
    let name = paths::file_name(path);
    let is_run = || name == "CMakeLists.txt" || path.split('/').any(|folder| folder == "templates");
    (paths::has_extension(name, DOCUMENT_EXTENSIONS) || DOCUMENT_NAMES.contains(&name)) && !is_run()
}

/// Whether its words are worth indexing: a template, a schema, a schedule, settings.
pub fn may_name_code(path: &str) -> bool {
    let name = paths::file_name(path);
    let is_inert = paths::has_extension(name, INERT_EXTENSIONS)
        || INERT_NAMES.contains(&name)
        || name.ends_with('~');
    !is_inert && !paths::has_extension(name, OPAQUE_EXTENSIONS) && !is_document(path)
}

/// A mail or a doctest may be written as a document. Those of a manual only quote such things.
fn may_be_template(path: &str) -> bool {
    let name = paths::file_name(path);
    let is_of_manual = path.split('/').any(|folder| MANUAL_FOLDERS.contains(&folder))
        || DOCUMENT_NAMES.iter().any(|known| name.starts_with(known));
    paths::has_extension(name, &["txt", "md", "rst"]) && !is_of_manual
}

impl Dialect {
    /// For a file that no language reads.
    pub fn of_text(path: &str) -> Option<Self> {
        let of_document = || may_be_template(path).then_some(Self::Document);
        may_name_code(path).then_some(Self::Text).or_else(of_document)
    }
}
