//! From an import's specifier to a file, as Node, TypeScript and bundlers agree on it.

use super::platforms;
use crate::facts::Posting;
use crate::lang::javascript::extract::aliases;
use crate::lang::javascript::extract::manifests::{
    self, BASE_URL, DEPENDENCY, ENTRY, EXPORT, EXTENDS, IMPORT, PATH, REDIRECTED, REFERENCE,
};
use crate::resolve::{Resolver, Source, paths};

/// Configurations may extend each other in a circle.
const MAX_CONFIGS: usize = 16;

const TYPED_FIRST: &[&str] =
    &[".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".cts", ".d.mts", ".d.cts", ".mjs", ".cjs"];
/// JavaScript runs the implementation, even where a declaration file stands beside it.
const UNTYPED_FIRST: &[&str] =
    &[".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts"];

/// Imports spell these out, except that bundlers can be told to try `.vue`.
const COMPONENTS: &[&str] = &[".vue", ".svelte", ".astro", ".mdx"];

/// The aliases of Vite, Nuxt and SvelteKit, each with the folders of a package that it may stand for.
const CUSTOMARY_ALIASES: &[(&str, &[&str])] = &[
    ("@", &["src", "app", ""]),
    ("~", &["src", "app", ""]),
    ("@@", &[""]),
    ("~~", &[""]),
    ("$lib", &["src/lib"]),
];

/// Folders that hold what a package's `src` is compiled to.
const OUTPUT_FOLDERS: &[&str] = &["dist", "build", "lib", "out", "esm", "es", "cjs", "types"];

/// Packages below these are copies or test data, which no import by name means.
const NO_WORKSPACE: &[&str] = &["node_modules", "fixtures", "__fixtures__", "__mocks__"];

const NODE_MODULES: &str = "assert async_hooks buffer child_process cluster console constants crypto dgram \
    diagnostics_channel dns domain events fs http http2 https inspector module net os path perf_hooks process punycode \
    querystring readline repl stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads \
    zlib assert/strict dns/promises fs/promises inspector/promises path/posix path/win32 readline/promises \
    stream/consumers stream/promises stream/web timers/promises util/types";

/// What starts the specifier of a module that a runtime or a framework provides, or that is downloaded.
const OUTSIDE_STARTS: &[&str] = &[
    "node:",
    "bun:",
    "npm:",
    "jsr:",
    "http:",
    "https:",
    "data:",
    "cloudflare:",
    "astro:",
    "$app/",
    "$env/",
];

/// Finds files for the importers in one directory.
pub struct Finder<'r, 'a> {
    pub r: &'r Resolver<'a>,
    pub from: &'a Source<'a>,
    pub is_typed: bool,
}

type File<'a> = &'a Source<'a>;

/// A dependency that leads back into the repository.
enum Inside<'a> {
    Package(File<'a>),
    Somewhere,
}

pub fn is_of_node(specifier: &str) -> bool {
    specifier.starts_with("node:") || NODE_MODULES.split_whitespace().any(|it| it == specifier)
}

pub fn is_relative(specifier: &str) -> bool {
    matches!(specifier, "." | "..") || specifier.starts_with("./") || specifier.starts_with("../")
}

/// The folders that the specifier's first name may stand for, and the rest of it.
fn customary_alias(specifier: &str) -> Option<(&'static [&'static str], &str)> {
    let (first, rest) = specifier.split_once('/').unwrap_or((specifier, "."));
    CUSTOMARY_ALIASES.iter().find(|(alias, _)| *alias == first).map(|&(_, folders)| (folders, rest))
}

pub fn is_customary_alias(specifier: &str) -> bool {
    customary_alias(specifier).is_some()
}

impl<'a> Finder<'_, 'a> {
    pub fn find(&self, specifier: &str) -> Option<File<'a>> {
        if is_relative(specifier) {
            return self.module_at(self.from.directory(), specifier);
        }
        let private = || {
            let package = self.package()?;
            targets(package, IMPORT, specifier)
                .iter()
                .find_map(|target| self.source_of(package, target))
        };
        if self.from.is_installed() {
            return private();
        }
        self.configured(specifier)
            .or_else(private)
            .or_else(|| self.in_workspace(specifier))
            .or_else(|| self.by_alias(specifier))
            .or_else(|| self.pinned_by_rails(specifier))
    }

    /// The import map of Rails looks for a name in the application's folder of scripts.
    fn pinned_by_rails(&self, specifier: &str) -> Option<File<'a>> {
        let mut folders = paths::ancestors(self.from.directory());
        let scripts = folders.find(|folder| folder.ends_with("app/javascript"))?;
        let root = paths::parent(paths::parent(scripts));
        self.r.files.find(&paths::join(root, "config/importmap.rb"))?;

        self.module_at(scripts, specifier).inspect(|_| self.r.infer())
    }

    /// The file that a bundler's customary alias would give, whose configuration we cannot read.
    pub fn by_custom(&self, specifier: &str) -> Option<File<'a>> {
        let (folders, path) = customary_alias(specifier)?;
        let package = self.package().map_or("", Source::directory);
        let mut roots = folders.iter().filter_map(|folder| paths::follow(package, folder));
        let (root, file) =
            roots.find_map(|root| self.module_at(&root, path).map(|file| (root, file)))?;

        // SvelteKit itself defines `$lib`. The others are only what bundlers are usually told.
        if specifier.starts_with("$lib") {
            return Some(file);
        }
        let is_rival = |other: &File<'a>| {
            let is_inside = root != package && paths::below(other.path, &root).is_some();
            let has_path = paths::ancestors(other.directory())
                .any(|root| self.module_at(root, path) == Some(other));
            *other != file
                && !is_inside
                && has_path
                && self.r.nearest_file(other.directory(), "package.json") == self.package()
        };
        if self.named_like(path).iter().any(is_rival)
            || self.aliased(specifier).iter().any(|&other| other != file)
        {
            self.r.guess();
        } else {
            self.r.infer();
        }
        Some(file)
    }

    /// Whether there is evidence that a module which was not found lies outside the repository.
    pub fn is_outside(&self, specifier: &str) -> bool {
        if !self.aliased(specifier).is_empty() {
            return false;
        }
        let name = package_name(specifier);
        if OUTSIDE_STARTS.iter().any(|start| specifier.starts_with(start)) || is_of_node(specifier)
        {
            return true;
        }

        let types = format!("@types/{}", name.trim_start_matches('@').replace('/', "__"));
        let declares = |package: &File<'a>| {
            package.facts.values_of(DEPENDENCY).any(|it| it == name || it == types)
        };
        self.packages().any(|package| declares(&package)) && self.inside(name).is_none()
    }

    /// Whether what is installed under a specifier may stand for code of the repository.
    pub fn may_lead_inside(&self, specifier: &str) -> bool {
        !self.from.is_installed()
            && (!self.aliased(specifier).is_empty()
                || self.inside(package_name(specifier)).is_some())
    }

    /// The manifests around the importer, nearest first.
    fn packages(&self) -> impl Iterator<Item = File<'a>> {
        paths::ancestors(self.from.directory())
            .flat_map(|it| {
                ["package.json"]
                    .into_iter()
                    .chain(manifests::DENO_FILES)
                    .map(move |name| paths::join(it, name))
            })
            .filter_map(|path| self.r.source_at(&path))
    }

    /// Where a package lies, if it is part of the repository.
    fn inside(&self, name: &str) -> Option<Inside<'a>> {
        let version_in = |package: File<'a>| {
            let version = package
                .facts
                .values_of(REDIRECTED)
                .find_map(|it| it.strip_prefix(name)?.strip_prefix(' '));
            Some((package, version?))
        };
        let member = |name| self.workspace_package(name).map(Inside::Package);
        let Some((package, version)) = self.packages().find_map(version_in) else {
            return member(name);
        };

        match version.split_once(':').unwrap_or(("file", version)) {
            ("workspace", other) => {
                member(name).or_else(|| member(without_version(other))).or(Some(Inside::Somewhere))
            }
            ("npm", other) => member(without_version(other)),
            (_, path) => {
                let directory = paths::follow(package.directory(), path)
                    .and_then(|it| self.r.directory_at(&it));
                let manifest = |it: String| self.r.source_at(&paths::join(&it, "package.json"));
                directory
                    .map(|it| manifest(it).map_or(Inside::Somewhere, Inside::Package))
                    .or_else(|| member(name))
            }
        }
    }

    /// The modules that a specifier which was not followed may mean.
    pub fn possible(&self, specifier: &str) -> Vec<File<'a>> {
        [self.aliased(specifier), self.named_like(specifier)].concat()
    }

    fn aliased(&self, specifier: &str) -> Vec<File<'a>> {
        aliases::paths_for(self.r, self.from, specifier)
            .iter()
            .filter_map(|(path, _)| self.module_at("", path))
            .collect()
    }

    /// The one module to which the aliases of the importer's own package lead.
    fn by_alias(&self, specifier: &str) -> Option<File<'a>> {
        let paths = aliases::paths_for(self.r, self.from, specifier);
        let own = paths.iter().filter(|(_, is_own)| *is_own);
        let mut files = own.filter_map(|(path, _)| self.module_at("", path));

        let only = files.next().filter(|&first| files.all(|other| other == first))?;
        self.r.infer();
        Some(only)
    }

    /// The modules anywhere in the repository that are called like the last segment of a specifier.
    fn named_like(&self, specifier: &str) -> Vec<File<'a>> {
        let mut segments = specifier.rsplit(['/', '!', ':']).filter_map(|segment| {
            segment
                .trim_start_matches(['@', '~', '#', '$'])
                .split('.')
                .next()
                .filter(|name| !name.is_empty())
        });
        // Any folder has an index, so the folder's name is the one that tells.
        let Some(name) = segments.find(|&name| name != "index") else { return Vec::new() };
        let module = |path| self.r.source_at(path).or_else(|| self.module_at(path, "."));
        self.r
            .paths_named(name)
            .into_iter()
            .filter_map(module)
            .filter(|file| is_module_path(file.path))
            .collect()
    }

    fn package(&self) -> Option<File<'a>> {
        self.r.nearest_file(self.from.directory(), "package.json")
    }

    /// A file with or without its extension, or a directory.
    pub fn module_at(&self, directory: &str, relative: &str) -> Option<File<'a>> {
        let path = paths::follow(directory, relative)?;
        let is_directory =
            relative.ends_with('/') || matches!(paths::file_name(relative), "." | "..");
        let as_package =
            || self.package_entry(self.r.source_at(&paths::join(&path, "package.json"))?, ".");
        let as_file = if is_directory { None } else { self.file_at(&path) };
        as_file.or_else(as_package).or_else(|| self.file_at(&paths::join(&path, "index")))
    }

    fn file_at(&self, path: &str) -> Option<File<'a>> {
        let with = |stem: &str, extensions: &[&str]| {
            extensions.iter().find_map(|extension| self.r.source_at(&[stem, extension].concat()))
        };
        let (stem, written) = path.split_at(path.rfind('.').unwrap_or(path.len()));
        let written = &*written.to_ascii_lowercase();
        // TypeScript has imports name the file that it will emit.
        let emitted_from: &[&str] = match written {
            ".js" | ".jsx" => &[".ts", ".tsx", ".d.ts"],
            ".mjs" => &[".mts", ".d.mts"],
            ".cjs" => &[".cts", ".d.cts"],
            _ => &[],
        };
        let exact = || {
            self.r
                .source_at(path)
                .filter(|_| TYPED_FIRST.contains(&written) || COMPONENTS.contains(&written))
        };
        let found = match self.is_typed {
            true => with(stem, emitted_from).or_else(exact),
            false => exact().or_else(|| with(stem, emitted_from)),
        };
        found
            .or_else(|| with(path, if self.is_typed { TYPED_FIRST } else { UNTYPED_FIRST }))
            .or_else(|| with(path, &[".vue"]))
            .or_else(|| {
                platforms::files_for(self.r, if emitted_from.is_empty() { path } else { stem })
                    .first()
                    .copied()
            })
    }

    /// Through the `paths` and `baseUrl` of the nearest project that has an answer.
    fn configured(&self, specifier: &str) -> Option<File<'a>> {
        let names =
            [["tsconfig.json", "jsconfig.json", "tsconfig.base.json"], manifests::DENO_FILES]
                .concat();
        let mut configs = paths::ancestors(self.from.directory()).flat_map(|directory| {
            names.iter().filter_map(move |name| self.r.source_at(&paths::join(directory, name)))
        });
        configs.find_map(|config| {
            // A solution file may leave its options to the projects beside it.
            let projects =
                config.facts.values_of(REFERENCE).filter_map(|path| self.config_at(config, path));
            let beside = projects.filter(|project| project.directory() == config.directory());
            [config]
                .into_iter()
                .chain(beside)
                .find_map(|config| self.through_config(config, specifier))
        })
    }

    fn through_config(&self, config: File<'a>, specifier: &str) -> Option<File<'a>> {
        let (mut chain, mut pending) = (Vec::new(), vec![config]);
        while let Some(config) = pending.pop().filter(|_| chain.len() < MAX_CONFIGS) {
            chain.push(config);
            pending.extend(
                config.facts.values_of(EXTENDS).filter_map(|path| self.config_at(config, path)),
            );
        }
        let base = chain
            .iter()
            .find_map(|config| paths::follow(config.directory(), config.facts.setting(BASE_URL)?));
        let mapping = chain
            .iter()
            .find(|config| config.facts.settings().any(|(key, _)| key.starts_with(PATH)));
        let mapped = mapping.and_then(|&mapping| {
            targets(mapping, PATH, specifier).iter().find_map(|target| {
                match target.strip_prefix("${configDir}/") {
                    Some(target) => self.module_at(config.directory(), target),
                    None => self.module_at(base.as_deref().unwrap_or(mapping.directory()), target),
                }
            })
        });
        mapped.or_else(|| self.module_at(&base?, specifier))
    }

    fn config_at(&self, naming: File<'a>, specifier: &str) -> Option<File<'a>> {
        let name = package_name(specifier);
        let path = match self.workspace_package(name).filter(|_| !is_relative(specifier)) {
            Some(package) => paths::follow(package.directory(), &specifier[name.len()..])?,
            None => paths::follow(naming.directory(), specifier)?,
        };
        [path.clone(), format!("{path}.json"), paths::join(&path, "tsconfig.json")]
            .iter()
            .find_map(|path| self.r.source_at(path))
    }

    fn workspace_package(&self, name: &str) -> Option<File<'a>> {
        let is_member = |package: &File<'a>| {
            paths::below(self.from.path, package.directory()).is_some()
                || !package.path.split('/').any(|folder| NO_WORKSPACE.contains(&folder))
        };
        let packages =
            self.r.posted(Posting::Key, &manifests::package_key(name), self.from).filter(is_member);
        packages
            .min_by_key(|package| std::cmp::Reverse(paths::nearness(package.path, self.from.path)))
    }

    fn in_workspace(&self, specifier: &str) -> Option<File<'a>> {
        let name = package_name(specifier);
        let Inside::Package(package) = self.inside(name)? else { return None };
        self.package_entry(package, &format!(".{}", &specifier[name.len()..]))
    }

    /// The files that the importer's own package offers. `None` if a pattern may offer any, or none is found.
    pub fn entry_points(&self) -> Option<Vec<File<'a>>> {
        let package = self.r.nearest_file(self.from.directory(), "package.json")?;
        let targets =
            || package.facts.settings().filter(|(key, _)| *key == ENTRY || key.starts_with(EXPORT));
        let files: Vec<_> =
            targets().filter_map(|(_, target)| self.source_of(package, target)).collect();
        let has_source = files
            .iter()
            .any(|file| file.facts.symbols().next().is_some() || !file.facts.imports().is_empty());
        (has_source && targets().all(|(_, target)| !target.contains('*'))).then_some(files)
    }

    /// `subpath` is `.` or starts with `./`.
    fn package_entry(&self, package: File<'a>, subpath: &str) -> Option<File<'a>> {
        let mut candidates = targets(package, EXPORT, subpath);
        match subpath {
            "." => candidates
                .extend(package.facts.values_of(ENTRY).chain(["index"]).map(str::to_owned)),
            _ => candidates.push(subpath.to_owned()),
        }
        candidates.iter().find_map(|target| self.source_of(package, target))
    }

    /// The file that a path in a package's manifest stands for: its source, if it is a built one.
    fn source_of(&self, package: File<'a>, target: &str) -> Option<File<'a>> {
        let target = target.trim_start_matches("./");
        let at = |path: &str| {
            let path = paths::follow(package.directory(), path)?;
            self.file_at(&path).or_else(|| self.file_at(&paths::join(&path, "index")))
        };
        let is_built =
            target.split_once('/').is_some_and(|(folder, _)| OUTPUT_FOLDERS.contains(&folder));
        let in_src = || {
            // Bundlers add to a file's name, as in `index.esm.js`, and put each format in a folder.
            let name_start = target.len() - paths::file_name(target).len();
            let stems = target[name_start..]
                .rmatch_indices('.')
                .map(|(dot, _)| &target[..name_start + dot]);
            [target].into_iter().chain(stems).find_map(|stem| {
                let mut tails =
                    std::iter::successors(Some(stem), |tail| Some(tail.split_once('/')?.1));
                tails.find_map(|tail| at(&paths::join("src", tail)))
            })
        };
        if is_built { in_src().or_else(|| at(target)) } else { at(target).or_else(in_src) }
    }
}

fn is_module_path(path: &str) -> bool {
    TYPED_FIRST.iter().chain(COMPONENTS).any(|ending| paths::without_ending(path, ending).is_some())
}

fn without_version(dependency: &str) -> &str {
    dependency
        .rsplit_once('@')
        .filter(|(name, _)| !name.is_empty())
        .map_or(dependency, |(name, _)| name)
}

pub fn package_name(specifier: &str) -> &str {
    let end = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    &specifier[..end.map_or(specifier.len(), |(end, _)| end)]
}

/// What the best of a manifest's patterns maps `text` to: an exact one, or that with the longest start.
pub fn targets(manifest: File<'_>, prefix: &str, text: &str) -> Vec<String> {
    let matches = manifest.facts.settings().filter_map(|(key, target)| {
        let pattern = key.strip_prefix(prefix)?;
        match pattern.split_once('*') {
            None => (pattern == text).then(|| (usize::MAX, target.to_owned())),
            Some((start, end)) => Some((
                start.len(),
                target.replace('*', text.strip_prefix(start)?.strip_suffix(end)?),
            )),
        }
    });
    let matches: Vec<_> = matches.collect();
    let best = matches.iter().map(|&(rank, _)| rank).max();
    matches.into_iter().filter(|&(rank, _)| Some(rank) == best).map(|(_, target)| target).collect()
}
