//! When a name that the lookup of JavaScript does not find is certain not to exist.

use super::{modules, specifiers};
use crate::facts::{Flags, Posting, Reference, SymbolKind};
use crate::resolve::*;

/// The globals of browsers, Node and test runners that are written in camel case.
const GLOBALS: &str = "addEventListener afterAll afterEach assertType beforeAll beforeEach cancelAnimationFrame \
    cancelIdleCallback clearImmediate clearInterval clearTimeout createImageBitmap crossOriginIsolated customElements \
    dataLayer decodeURI decodeURIComponent devicePixelRatio dispatchEvent encodeURI encodeURIComponent expectAsync \
    expectTypeOf getComputedStyle getSelection globalThis importScripts indexedDB innerHeight innerWidth isFinite isNaN \
    isSecureContext jQuery localStorage matchMedia onTestFinished outerHeight outerWidth pageXOffset pageYOffset \
    parseFloat parseInt postMessage queueMicrotask removeEventListener reportError requestAnimationFrame \
    requestIdleCallback scrollBy scrollTo scrollX scrollY sessionStorage setImmediate setInterval setTimeout \
    speechSynthesis spyOn spyOnProperty structuredClone suiteSetup suiteTeardown trustedTypes visualViewport";

/// Those that are one word in lower case.
const SHORT_GLOBALS: &str = "after alert arguments assert atob before blur browser btoa caches chrome close confirm \
    console context crypto cy describe document escape eval event expect exports fetch focus frames global history it \
    jest length location module name navigation navigator open opener origin parent performance print process prompt \
    require screen scroll self status stop suite test top undefined unescape vi window";

const OF_ANY_OBJECT: &str = "apply bind call constructor hasOwnProperty isPrototypeOf length name \
    propertyIsEnumerable prototype toLocaleString toString valueOf";

pub const ABSENCE: Absence = Absence {
    is_builtin: |name| is_listed(GLOBALS, name) || is_listed(SHORT_GLOBALS, name),
    component_types: "FC FunctionComponent VFC",
    of_name: |r, file, site, is_missing| {
        is_missing && is_undefined(r, file, file.facts.name(site.name))
    },
    of_member: |file, holder, name| {
        // In plain JavaScript these give a class or `module.exports` members that nothing declares.
        let adds_members = |site: Reference| {
            let within = site.within.some().map(|it| file.def(it));
            is_listed("assign defineProperty defineProperties Proxy", file.facts.name(site.name))
                && within.is_none_or(|it| {
                    it.kind() == SymbolKind::Constructor || !it.kind().is_callable()
                })
        };
        let is_declared = modules::is_typed(file)
            || !file.facts.references().any(adds_members)
                && (holder.is_some() || file.facts.symbols().any(|it| it.1.is(Flags::EXPORTED)));
        // What describes a platform may leave out most of it.
        let is_ambient = file.path.ends_with(".d.ts")
            || file.defs_named("global").any(|it| it.kind() == SymbolKind::Module);
        is_plain(file) && is_declared && !is_ambient && !is_listed(OF_ANY_OBJECT, name)
    },
    waivers: &["as any", "@ts-"],
    of_module: |_, from, specifier| {
        let path = specifier.split('?').next().filter(|it| specifiers::is_relative(it))?;
        let path = paths::follow(from.directory(), path)?;
        let emitted = [".js", ".jsx", ".mjs", ".cjs"].iter().find_map(|it| path.strip_suffix(it));
        Some(emitted.unwrap_or(&path).to_owned())
    },
    of_former_locals: true,
    ..Absence::COMPILED
};

/// A component's compiler provides names of its own.
fn is_plain(file: &Source<'_>) -> bool {
    paths::has_extension(file.path, &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"])
}

/// The platform's globals are too many to list, but nearly all are one word or capitalised. Such a name
/// counts only where the repository exports it, so that an import is what is missing.
fn is_undefined(r: &Resolver<'_>, file: &Source<'_>, name: &str) -> bool {
    let is_camel_case =
        name.starts_with(|it: char| it.is_ascii_lowercase()) && name.contains(char::is_uppercase);
    let is_exported = || {
        let mut files =
            r.files.posted(Posting::Defines, name).into_iter().filter_map(|it| r.source(it));
        files.any(|other| {
            other.defs_named(name).any(|def| def.is(Flags::EXPORTED) && def.kind().is_callable())
        })
    };

    is_plain(file)
        && file.facts.setting(modules::SCRIPT).is_none()
        && !file.rules.traits().names.importable_globals.contains(&name)
        && (is_camel_case || is_exported())
}
