//! Modules with a file for each platform. React Native's bundler takes `x.ios.ts` or `x.native.ts` for `./x`.

use rustc_hash::FxHashMap;

use crate::resolve::{FileId, Files, Module, OfPaths, Resolver, Source, Value, paths};

const PLATFORMS: &[&str] = &["native", "ios", "android", "web", "macos", "windows"];
const EXTENSIONS: &[&str] = &["ts", "tsx", "js", "jsx", "mjs"];

/// The files for one platform each, by their path less the platform and the extension.
struct Twins(FxHashMap<String, Vec<FileId>>);

impl OfPaths for Twins {}

impl Twins {
    fn new(files: &dyn Files) -> Self {
        let mut twins = FxHashMap::<String, Vec<_>>::default();
        for file in files.listed() {
            if let Some(stem) = stem_of_twin(files.path(file)) {
                twins.entry(stem.to_owned()).or_default().push(file);
            }
        }
        Self(twins)
    }
}

fn stem_of_twin(path: &str) -> Option<&str> {
    let (stem, platform) = path.rsplit_once('.')?.0.rsplit_once('.')?;
    (PLATFORMS.contains(&platform) && paths::has_extension(path, EXTENSIONS)).then_some(stem)
}

/// The platforms' files for a path that has no extension.
pub fn files_for<'a>(r: &Resolver<'a>, stem: &str) -> Vec<&'a Source<'a>> {
    let twins = r.files.shared_by_paths().unwrap_or(&r.own).of_paths(|| Twins::new(r.files));
    let real = r.files.symlinks().follow(stem);
    twins
        .0
        .get(real.as_deref().unwrap_or(stem))
        .into_iter()
        .flatten()
        .filter_map(|&file| r.source(file))
        .collect()
}

/// A file and those that a bundler may take in its place.
pub fn with_twins<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> Vec<&'a Source<'a>> {
    let plain = || {
        paths::without_ending(file.path, ".d.ts").or_else(|| Some(file.path.rsplit_once('.')?.0))
    };
    let twins =
        stem_of_twin(file.path).or_else(plain).map(|stem| files_for(r, stem)).unwrap_or_default();
    [file].into_iter().chain(twins.into_iter().filter(|&twin| twin != file)).collect()
}

/// What a specifier that leads to `file` means on any platform.
pub fn module<'a>(r: &Resolver<'a>, file: &'a Source<'a>, specifier: &str) -> Value<'a> {
    let names_platform =
        paths::file_name(specifier).split('.').skip(1).any(|part| PLATFORMS.contains(&part));
    let files = if names_platform { vec![file] } else { with_twins(r, file) };

    // Whether a bundler looks for platforms' files is in a configuration that we do not read.
    if files.len() > 1 {
        r.infer();
    }
    r.either(files.into_iter().map(|file| Value::Module(Module::Frame(file.top()))))
}
