//! How JavaScript uses a symbol without a reference that leads to it.

use std::ops::Range;

use crate::facts::{Sign, SymbolKind};
use crate::lang::common::strays::words::is_in_word;
use crate::resolve::{Case, Convention, Derivation, Unseen};

pub const UNSEEN: Unseen = Unseen {
    conventions: &[
        Convention::top_level("a test runner", "*", "mochaHooks mochaGlobal*"),
        Convention::top_level("the platform, into whose type it merges,", "*.ts", "Window ImportMeta ImportMetaEnv *EventMap *TagNameMap"),

        Convention::member(
            "JavaScript",
            "*",
            "toString toJSON valueOf toLocaleString then handleEvent *connectedCallback adoptedCallback \
             attributeChangedCallback observedAttributes",
        ),
        Convention::exports(
            "a tool",
            "*.config.* *.conf.* */.*rc.* */gulpfile.* */Gruntfile.* */gatsby-* */.storybook/*",
        ),
        Convention::member("Angular", "*.ts", "ngOn* ngAfter* ngDoCheck").with("angular"),
        Convention::member(
            "React",
            "*",
            "componentDid* componentWill* shouldComponentUpdate getDerivedState* getSnapshotBeforeUpdate",
        ),
        Convention::top_level("the site's generator", "*.mdx", "*"),
        Convention::exports("Storybook", "*.stories.* *.story.*"),
        Convention::exports("a test runner", "*/__mocks__/*"),
        Convention::exports(
            "Next.js",
            "*/page.* */layout.* */route.* */loading.* */error.* */global-error.* */not-found.* */template.* \
             */default.* */sitemap.* */robots.* */manifest.* *icon.* *-image.* */middleware.* */proxy.* \
             */instrumentation* */mdx-components.*",
        )
        .with("next"),
        Convention::exports("the router", "*/pages/*").with("next nuxt astro gatsby vike"),
        Convention::exports("the router", "*/routes/* */root.* */entry.*")
            .with("remix-run react-router builder solidjs tanstack fresh"),
        Convention::exports("Expo's router", "*/app/*").with("expo-router"),
        Convention::exports("SvelteKit", "*/+* */hooks.* */params/*").with("sveltejs"),
        Convention::exports(
            "Nuxt",
            "*/composables/* */utils/* */stores/* */plugins/* */middleware/* */server/* */layouts/* */components/*",
        )
        .with("nuxt"),
        Convention::exports("Ember", "*/app/*").with("ember-source"),
        Convention::exports("Stimulus", "*_controller.* *-controller.*"),
        Convention::top_level("a tool for migrations", "*/migrations/* */seeds/* */seeders/*", "up down seed config"),
        Convention::top_level(
            "a function host",
            "*/api/* */functions/* *lambda* */handler.*",
            "handler config onRequest* GET POST PUT PATCH DELETE",
        ),
    ],
    derivations: &[
        Derivation::new(|kind| !kind.is_data(), "*", "*", Case::Kebab),
        Derivation::new(|kind| kind == SymbolKind::Field, "*", "*", Case::Kebab),
    ],
    signs: &[
        (Sign::AnyMembers, r"\b(const|let|var) \w+ = \w+\[[a-z_]\w"),
        (Sign::Siblings, r#"\b(import|require|glob\w*)(<[^>\n]*>)?\(\s*\[?\s*["'`]\./(\*|\$\{|["'`]\s*\+)|\breaddir(Sync)?\(\s*__dirname\s*[,)]"#),
        (Sign::Descendants, r#"\bglob\w*(<[^>\n]*>)?\(\s*\[?\s*["'`]\./\*\*/|\brequire\.context\(\s*["']\./?["']"#),

        (Sign::OwnMembers, r#"\bthis( as \w+\))?(\?\.)?\[([^\]"'\d]|["'][^"']*["']\s*\+)"#),
        (
            Sign::AnyMembers,
            r#"[\w)]\[([^\]"'\d]|["'][^"']*["']\s*\+)[^\]\n]*\](\?\.)?(\(|\.call\(|\.apply\(|\.bind\()|\bReflect\.(get|ownKeys)\(|\bgetOwnPropertyNames\("#,
        ),
        (Sign::TopLevel, r#"\b(window|globalThis|global|exports)\[([^\]"'\d]|["'][^"']*["']\s*\+)|(^|[^.\w])eval\("#),
        (Sign::BuiltNames, r#"[\w)]\[(`|["']\w+["']\s*\+|\w+\s*\+\s*["'])"#),
        (Sign::Fields, r"\bJSON\.stringify\(|\bObject\.(keys|values|entries|assign)\("),
        (
            Sign::Files,
            r#"\bimport\.meta\.glob|\brequire\.context\(|\b(import|require)\(\s*([^"')/\s]|/\*.*\*/\s*[^"'\s]|["'][^"']*["']\s*\+)|\b(readdirSync|readdir|globSync|glob)\("#,
        ),
    ],
    inert_marks: "*Error",
    finds_methods: true,
    takes_whole: Some(takes_whole),
    merged_modules: "\"* '* global",
    merged_files: "*.d.ts *.d.mts *.d.cts",
    ..Unseen::NONE
};

/// For `require("…")` and `import("…")`, whose result is often kept in a local, of which facts tell nothing.
fn takes_whole(source: &str, specifier: Range<usize>) -> bool {
    let call = source
        .get(..specifier.start)
        .and_then(|before| before.strip_suffix("require(").or(before.strip_suffix("import(")));
    let (Some(before), Some(after)) =
        (call, source.get(specifier.end..).and_then(|rest| rest.strip_prefix(')')))
    else {
        return false;
    };

    if let Some(callback) = after.trim_start().strip_prefix(".then(") {
        let callback = callback.trim_start_matches("async ").trim_start_matches('(');
        let (parameter, body) =
            callback.split_at(callback.bytes().take_while(|&byte| is_in_word(byte)).count());
        return is_used_whole(parameter, body);
    }

    let before = before.trim_end().trim_end_matches("await").trim_end();
    match before.strip_suffix('=').map(str::trim_end) {
        _ if after.trim_start_matches(')').starts_with('.') && !before.ends_with('(')
            || after.starts_with('.') =>
        {
            false
        }
        _ if after.starts_with(['(', '[']) => true,
        Some(target) => {
            let length = target.bytes().rev().take_while(|&byte| is_in_word(byte)).count();
            is_used_whole(&target[target.len() - length..], after)
        }
        None => before.ends_with(['(', ',']) && !after.starts_with(").") || before.ends_with("..."),
    }
}

/// Whether `code` indexes the variable, spreads it, iterates over it or passes it on.
fn is_used_whole(variable: &str, code: &str) -> bool {
    if variable.is_empty() {
        return false;
    }
    memchr::memmem::find_iter(code.as_bytes(), variable).any(|at| {
        let (before, after) = (code[..at].trim_end_matches(' '), &code[at + variable.len()..]);
        let starts_word =
            !code[..at].bytes().next_back().is_some_and(|last| is_in_word(last) || last == b'.');
        let is_passed =
            before.ends_with(['(', ',']) || before.ends_with("...") || before.ends_with(" in");
        starts_word && after.starts_with('[')
            || is_passed && after.trim_start().starts_with([')', ',', '}'])
    })
}
