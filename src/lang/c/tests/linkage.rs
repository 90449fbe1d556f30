use crate::lang::fixture::{Fixture, check_calls, check_edges};
use crate::resolve;

#[test]
fn a_prototype_leads_to_its_definition_and_a_static_function_stays_in_its_file() {
    check_calls(
        r#"
=== include/pump/pump.h
int prime(int litres);
=== src/pump.c
#include <pump/pump.h>
static int drain(void);
int prime(int litres) { return drain(); } // => drain@4
int drain(void) { return 0; }
=== src/spare.c
static int prime(int litres) { return litres; }
int spare(void) { return prime(1); } // => src/spare.c::prime
=== app/main.c
#include "pump/pump.h"
int apply(int (*prime)(int)) { return prime(1); }
int main(void) { return apply(prime) + spare() + drain(); } // => apply, src/pump.c::prime, spare, ?drain"#,
    );
}

#[test]
fn a_header_is_found_by_the_end_of_its_path_and_namesakes_are_not_guessed() {
    check_edges(
        r#"
=== one/config.h
#define DEPTH 1
=== two/config.h
#define DEPTH 2
=== vendor/zip/api/zip.h
#define LEVEL 9
=== one/src/near.c
#include "config.h"
int near = DEPTH; // => one/config.h::DEPTH
=== far.c
#include "config.h"
#include <api/zip.h>
int far = DEPTH + LEVEL; // => ?DEPTH, LEVEL"#,
    );
}

#[test]
fn a_header_may_rely_on_what_its_includer_includes() {
    check_edges(
        r#"
=== size.h
typedef int Size;
=== box.h
struct box { Size width; }; // => Size
=== box.c
#include "size.h"
#include "box.h""#,
    );
}

#[test]
fn versions_for_platforms_are_one_function_and_those_of_other_programs_are_not() {
    let text = r#"
=== clock.h
int now(void);
=== unix/clock.c
#include "clock.h"
int now(void) { return 1; }
=== win/clock.c
#include "clock.h"
int now(void) { return 2; }
=== win/timer.c
#include "clock.h"
int tick(void) { return now(); } // => win/clock.c::now
=== tool/main.c
int now(void) { return 3; }
int main(void) { return now(); } // => tool/main.c::now"#;
    check_calls(text);
    let fixture = Fixture::new(text);
    assert_eq!(resolve::variants(&fixture, fixture.target("unix/clock.c::now")).len(), 3);
    assert_eq!(resolve::variants(&fixture, fixture.target("tool/main.c::now")).len(), 1);
}

#[test]
fn fields_are_reached_through_typedefs_pointers_and_designators() {
    check_edges(
        r#"
=== list.h
typedef struct node node_t; // => node
typedef struct { int x; union { int y; float z; }; } Point;
=== list.c
#include "list.h"
struct node { node_t *next; Point at[2]; int (*visit)(Point); }; // => node_t, Point
struct other { int x; struct other *next; }; // => other
static int show(Point p) { return p.y; } // => Point, Point.y
static node_t all[] = { // => node_t
    { .at = { { .x = 1 } }, .visit = show }, // => node.at, Point.x, node.visit, show
    [1].next = 0, // => node.next
};
int walk(node_t **head) { // => node_t
    return (*head)->next->at[1].x + (all + 1)->visit((Point){ .z = 1 }); // => node.next, node.at, Point.x, all, node.visit, Point, Point.z
}"#,
    );
}

#[test]
fn a_tag_is_not_the_function_of_its_name() {
    check_edges(
        r"
=== probe.c
struct probe { int depth; };
struct stamp { int day; };
int probe(struct probe *out); // => probe@1
int use(struct probe *p) { stamp(p); return probe(p); } // => probe@1, probe@3, ?stamp",
    );
}

#[test]
fn namespaces_are_open_and_can_be_used() {
    check_calls(
        r#"
=== shop.h
namespace shop { int open(int hour = 9); namespace tax { int rate(); } }
namespace old { int open(); int close(); }
=== shop.cc
#include "shop.h"
namespace { int close() { return 0; } }
int shop::open(int hour) { return tax::rate() + close(); } // => shop.cc::rate, shop.cc::close
namespace shop::tax { int rate() { return open(); } } // => shop.open
=== main.cc
#include "shop.h"
namespace levy = shop::tax;
using old::close;
int main() {
    using namespace shop;
    return open() + levy::rate() + close() + ::old::open(); // => shop.open, shop.cc::rate, shop.h::close, open@2
}"#,
    );
}

#[test]
fn what_the_versions_of_a_header_share_is_visible() {
    check_edges(
        r"
=== include/common/word.h
typedef unsigned word;
=== arm/include/cpu/word.h
#include <common/word.h>
#define BITS 32
=== sparc/include/cpu/word.h
#include <common/word.h>
#define BITS 64
=== main.c
#include <cpu/word.h>
word all = BITS; // => word, ?BITS",
    );
}

#[test]
fn the_platform_may_overload_a_global_function() {
    check_calls("=== io.cc\nint open(int name) { return ::open(name, 1) + 1; } // => ?open");
}
