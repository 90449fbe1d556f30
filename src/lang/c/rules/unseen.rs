//! How C and C++ use a symbol without a reference that leads to it.

use crate::facts::{Quoted, Sign};
use crate::lang::c::extract::directives::Directives;
use crate::lang::c::extract::tokens::{Class, Token};
use crate::resolve::{Convention, Unseen};

pub const UNSEEN: Unseen = Unseen {
    conventions: &[
        Convention::top_level("a board's runtime", "*", "setup loop app_main"),
        Convention::top_level(
            "the linker",
            "*",
            "main wmain WinMain wWinMain DllMain _start LLVMFuzzer* __wrap_*",
        ),
        Convention::top_level(
            "a host that loads the library",
            "*",
            "Java_* JNI_On* PyInit_* luaopen_* Init_*",
        ),
        Convention::top_level("a table of interrupts", "*", "*_IRQHandler *_Handler"),
        Convention::top_level(
            "a template of a library",
            "*",
            "swap begin end to_json from_json hash_value PrintTo",
        ),
        Convention::member(
            "the language or a template of a library",
            "*",
            "~* begin end swap size data lock unlock try_lock push_back *_type iterator* const_iterator pointer reference \
             is_transparent await_* *_suspend get_return_object return_void return_value yield_value unhandled_exception",
        ),
    ],
    signs: &[(Sign::BuiltNames, r"##|\b(dlsym|GetProcAddress)\(")],
    is_linkable: true,
    overrides_private: true,
    has_positional_fields: true,
    ..Unseen::NONE
};

/// The strings, and the bodies of the macros without their parameters.
pub fn quoted(code: &[Token<'_>], directives: &Directives<'_, '_>) -> Quoted {
    let span = |token: &Token<'_>| token.start..token.end();
    let strings = code.iter().filter(|token| token.class == Class::Text);
    let mut quoted = Quoted { texts: strings.map(span).collect(), holes: Vec::new() };

    for line in &directives.macros {
        let (parameters, body) = crate::lang::c::extract::macros::parameters_and_body(line);
        quoted
            .texts
            .extend(body.first().zip(body.last()).map(|(first, last)| first.start - 1..last.end()));

        let is_parameter =
            |token: &&Token<'_>| parameters.iter().any(|parameter| parameter.text == token.text);
        quoted.holes.extend(
            body.iter().filter(|token| token.class == Class::Word).filter(is_parameter).map(span),
        );
    }
    quoted
}
