use crate::facts::Facts;
use crate::lang::Dialect;
use crate::lang::fixture::{Fixture, check_calls};
use crate::resolve::{self, FileId, Meaning};

#[test]
fn cycles_end() {
    check_calls(
        r#"
=== a.h
#include "b.h"
#define LOOP LOOP
typedef B A;
struct Up : Down { Up operator->(); };
namespace one { using namespace two; using two::gone; }
=== b.h
#include "a.h"
typedef A B;
struct Down : Up {};
namespace two { using namespace one; using one::gone; }
struct Other { void run(); };
void use(A a, Up up) { a.run(); up->run(); LOOP.run(); one::gone(); } // => ?run"#,
    );
}

#[test]
fn long_chains_of_includes_and_of_calls_are_followed() {
    let headers: String =
        (0..300).map(|index| format!("=== h{index}.h\n#include \"h{}.h\"\n", index + 1)).collect();
    let chain = "->next".repeat(150);
    check_calls(&format!(
        "{headers}=== h300.h\nstruct Link {{ Link* next; void end(); }};
=== main.cc\n#include \"h0.h\"\nvoid use(Link* link) {{ link{chain}->end(); }} // => Link.end"
    ));
}

#[test]
fn an_unclosed_bracket_costs_no_later_function() {
    let fixture = Fixture::new(
        "=== a.c\nint first(int n) {\n    if (n) {\n        n++;\n}\nint second(void) {\n    return 2;\n}",
    );
    assert_eq!(fixture.outline(), "function first 1-4\nfunction second 5-7\n");
    assert!(!fixture.facts_of(FileId(0)).problems().is_empty());
}

#[test]
fn the_content_decides_between_the_two_languages() {
    check_calls(
        r"
=== plain.h
int new(int class);
static int use(int private) { return new(private); } // => new
=== object.c
class Cart { public: int total() { return total(); } }; // => Cart.total",
    );
}

#[test]
fn another_language_gives_a_problem_and_no_edge() {
    let fixture = Fixture::new(
        "=== a.c\ndef total(cart):\n    return cart.rate()\n=== b.c\nstatic int rate(void) { return 1; }",
    );
    assert!(!fixture.facts_of(FileId(0)).problems().is_empty());
    assert!(
        resolve::links(&fixture, FileId(0), |_| true)
            .iter()
            .all(|link| !matches!(link.meaning, Meaning::Linked { .. }))
    );
}

#[test]
fn any_run_of_tokens_gives_sound_facts() {
    let words = r#"( ) ( ) { } { } [ ] < > ; ; , : :: * & = ~ . -> ... API API x x Cart é "s" ' " R"( /* \ 1 int const struct
        class enum typedef template typename namespace using operator new case if return public friend offsetof asm
        __attribute__ decltype extern #if #else #endif #define #include"#;
    let (words, mut random): (Vec<_>, _) =
        (words.split_whitespace().collect(), fastrand::Rng::with_seed(1));
    for round in 0..4000 {
        let text: String = (0..random.usize(..24))
            .flat_map(|_| [words[random.usize(..words.len())], [" ", " ", "\n"][random.usize(..3)]])
            .collect();
        let block = Dialect::of_path(["a.c", "a.cc"][round % 2])
            .unwrap()
            .extract(text.trim_end().as_bytes());
        assert!(Facts::open(&block).is_ok(), "{text}");
    }
}

#[test]
fn a_comment_that_is_never_closed_is_a_problem() {
    for (end, problems) in [("", 1), ("*/", 0)] {
        let source = format!("int a;\n#define B 1\n/* to do\nint c(void) {{ return a; }}\n{end}");
        let block = crate::lang::Dialect::of_path("a.c").unwrap().extract(source.as_bytes());
        assert_eq!(crate::facts::Facts::open(&block).unwrap().problems().len().min(1), problems);
    }
}
