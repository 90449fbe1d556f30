use crate::lang::fixture::{check_calls, check_edges};

/// Checks `code` beside two classes whose methods share their names.
fn check_with_jobs(code: &str) {
    let classes = "class Job { fun go() = Step() }\nclass Step { fun go() = Job() }";
    check_calls(&format!("=== jobs.kt\n{classes}\n=== use.kt{code}"));
}

#[test]
fn scope_functions_pass_their_receiver_as_this_or_it() {
    check_with_jobs(
        r"
fun use(job: Job?, step: Step) {
    job?.let { it.go() } // => Job.go
    step.apply { go() }.also { it.go() } // => Step.go
    with(step) { job?.run { go() } } // => Job.go
    step.let { run { it.go() } } // => Step.go
    step.run { listOf(1).forEach { this.go() } } // => Step.go
    step.run outer@{ job?.run { this@outer.go() } } // => Step.go
}",
    );
}

#[test]
fn collections_keep_their_elements() {
    check_with_jobs(
        r#"
data class Plan(val job: Job, val step: Step)
val later by lazy { Step() }
fun use(jobs: Map<String, List<Job>>, steps: Array<Step>, plan: Plan) {
    jobs["a"]!![0].go() // => Job.go
    for ((_, listed) in jobs) listed.first().go() // => Job.go
    steps.filter { true }.map(Step::go).last().go() // => Step.go, Job.go
    steps.asSequence().map { Job() }.toList().single().go() // => Job.go
    val (_, step) = plan
    step.go() // => Step.go
    later.go() // => Step.go
    val found = plan ?: steps.toList().filterIsInstance<Job>().first().go() // => Job.go
}"#,
    );
}

#[test]
fn a_test_of_a_type_holds_where_it_was_passed() {
    check_with_jobs(
        r"
fun use(any: Any, other: Any, outside: Outside) {
    if (any is Job && any.go() != null) any.go() // => Job.go
    when (any) {
        is Job -> any.go() // => Job.go
        is Step -> any.go() // => Step.go
    }
    if (other !is Step) return
    other.go() // => Step.go
    outside.find { }.go() // => ?go
}
fun Any.either() = if (this is Job) go() else null // => Job.go",
    );
}

#[test]
fn a_member_comes_before_an_extension_and_the_nearest_type_wins() {
    check_edges(
        r"
=== a.kt
open class Base { fun own() {} }
class Leaf : Base() // => Base
fun Base.own() {} // => Base
fun Base.own(times: Int) {} // => Base
fun Base.tell() {} // => Base
fun Leaf.tell() {} // => Leaf
val List<Leaf>.head get() = first() // => Leaf
val List<String>.head get() = first()
fun use(leaf: Leaf) { // => Leaf
    leaf.own() // => Base.own
    leaf.own(2) // => own@4
    leaf.tell() // => tell@6
    listOf(leaf).head.tell() // => head@7, tell@6
}",
    );
}

#[test]
fn a_builder_gives_its_lambda_a_receiver_with_member_extensions() {
    check_calls(
        r#"
=== a.kt
class Row { fun text() {} }
class Table {
    fun row(span: Int = 1, body: Row.() -> Unit) = Row().body()
    fun text() {}
    infix fun String.labels(row: Int) {}
}
fun table(body: Table.() -> Unit) {}
fun use() = table { // => table
    text() // => Table.text
    row { // => Table.row
        text() // => Row.text
        "a" labels 1 // => Table.labels
    }
}"#,
    );
}

#[test]
fn what_cannot_be_told_is_not_linked() {
    check_edges(
        r"
=== a.kt
class Door { fun shut() {} }
val Door.width get() = 1 // => Door
val String.width get() = 2
class Room {
    fun shut() {}
    fun flush(stream: Outside) = with(stream) { flush(stream) } // => ?flush
    fun leave(outside: Outside) {
        outside.find { }.apply { shut() } // => ?shut
        outside.find { }.width // => ?width
    }
}",
    );
}

#[test]
fn the_operators_of_numbers_come_before_extensions() {
    check_calls(
        r"
=== a.kt
infix fun Int.and(mask: Long) = mask
fun use(bits: Int) {
    bits and 1
    bits and 1L // => and
}",
    );
}

#[test]
fn a_companion_may_extend_a_class_that_is_nested_beside_it() {
    check_edges(
        r"
=== a.kt
class Mode {
    open class Plain
    companion object : Plain() // => Mode.Plain
}",
    );
}
