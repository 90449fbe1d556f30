//! How JavaScript uses a symbol without a reference that leads to it.

use crate::facts::{Sign, SymbolKind};
use crate::resolve::{Case, Convention, Derivation, Unseen};

pub const UNSEEN: Unseen = Unseen {
    conventions: &[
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
    merged_modules: "\"* '* global",
    merged_files: "*.d.ts *.d.mts *.d.cts",
    ..Unseen::NONE
};
