use expect_test::expect;

use crate::lang::fixture::{Fixture, check_calls, check_edges};

#[test]
fn attribute_macros_do_not_take_the_place_of_names() {
    let text = r#"
=== lamp.h
BEGIN_LIBRARY
class LAMP_API Lamp FINAL : public Light {
    Q_OBJECT
  public slots:
    LAMP_API Lamp(int watts) : watts_(watts) {}
    void dim() const REQUIRES(lock_) OVERRIDE;
  signals:
    int watts_ GUARDED_BY(lock_) = 0;
    DISALLOW_COPY(Lamp);
};
END_LIBRARY
=== probe.c
static DEFINE_LOCK(guard);
struct __packed frame { __le32 __user *data; u8 kind __aligned(4); } __aligned(8);
__printf(1, 2) static noinline int __init note(const char __user *text, ...) { return 0; }
API(int) count(void);
API Size (length) (void);
UNUSED(static int spare(int n)) { return n; }
typedef void (CALLBACK *handler)(int);
enum mode { MODES(ENTRY) FAST DEPRECATED = 1 };
int old(a, b) int a; char *b; { return a; }
__read_mostly u64 __offset;
module_init(note)
"#;
    check_calls(&text.replace("module_init(note)", "module_init(note) // => note"));
    expect![[r#"
        class Lamp 2-10
        constructor Lamp.Lamp 5-5
        method Lamp.dim 6-6
        field Lamp.watts_ 8-8
        struct frame 2-2
        field frame.data 2-2
        field frame.kind 2-2
        function note 3-3
        function count 4-4
        function length 5-5
        function spare 6-6
        type handler 7-7
        enum mode 8-8
        variant mode.FAST 8-8
        function old 9-9
        variable __offset 10-10
    "#]]
    .assert_eq(&Fixture::new(text).outline());
}

#[test]
fn names_in_the_arguments_of_macros_are_references() {
    check_edges(
        r#"
=== queue.c
#define EACH(item, list) for (item = list; item; item = item->next)
#define UNIT "ms"
struct job { struct job *next; int link; }; // => job
int link, run(struct job *, const char *); // => job
void drain(struct job *first, void *raw) { // => job
    struct job *job; // => job
    EACH(job, first->next) // => EACH, job.next
        run(job, "1" UNIT UNIT); // => run, UNIT
    job = container_of(raw, struct job, link); // => job, job.link
    COMPARE(link, <, offsetof(struct job, next)); // => link, job, job.next
}"#,
    );
}

#[test]
fn every_branch_of_a_conditional_is_read() {
    check_calls(
        r"
=== wait.c
#ifdef _WIN32
static void nap(int ms) {}
#else
static void doze(int ms) {}
#endif
#if 0
it's not code
#endif
void wait(int ms) {
#ifdef _WIN32
    if (ms) { nap(ms); // => nap
#else
    if (!ms) { doze(ms); // => doze
#endif
    }
}",
    );
}

#[test]
fn the_last_definition_of_a_macro_before_a_use_is_in_force() {
    check_edges(
        r#"
=== fast.h
#undef STEP // => fast.h::STEP
#define STEP 3
=== run.c
#define STEP 1
int slow(void) { return STEP; } // => run.c::STEP
#include "fast.h"
int fast(void) { return STEP; } // => fast.h::STEP"#,
    );
}

#[test]
fn what_only_a_macro_calls_is_used() {
    let fixture = Fixture::new(
        "=== log.c\nvoid flush(void) {}\n#define DONE(flush) flush()\n#define END() flush()",
    );
    assert_eq!(fixture.indirect_uses("flush"), ["log.c:3"]);
}

#[test]
fn a_test_is_a_function_among_the_members_of_its_fixture() {
    let text = r"
=== cart_test.cc
struct CartTest : testing::Test { void Fill(); };
TEST_F(CartTest, Fill) {
    Fill(); // => CartTest.Fill@1
}";
    check_calls(text);
    assert!(Fixture::new(text).outline().ends_with("function CartTest.Fill 2-4\n"));
}

#[test]
fn a_namespace_that_a_macro_opens_is_seen_through() {
    check_calls(
        r#"
=== text.h
TEXT_BEGIN_NAMESPACE
int width();
TEXT_END_NAMESPACE
=== main.cc
#include "text.h"
int main() { return text::width(); } // => width"#,
    );
}

#[test]
fn forms_of_system_headers_are_read() {
    check_calls(
        r"
=== cpu.h
#ifndef __ASSEMBLER__
struct flags { unsigned on : 1; unsigned long : 7; u8 : 8; };
static int test(int bit) {
    BITMAP(seen, 8) = { 0 };
    each_bit(bit, seen)
        ++bit;
    switch (bit) { case FIELD(struct flags, on): case 1 ... 3: return test(0); } // => test
    IF_KNOWN(bit) { return 1; } else { asm volatile(NOP : : : ); }
}
#else
.macro save reg
.endm
#endif",
    );
}

#[test]
fn a_macro_may_stand_for_a_field() {
    check_edges(
        r"
=== peer.c
struct peer { struct { int value; } common; };
#define state common.value
int read(struct peer *peer) { return peer->state; } // => peer, state",
    );
}
