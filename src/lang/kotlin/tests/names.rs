use expect_test::expect;

use crate::facts::Flags;
use crate::lang::fixture::{Fixture, check_calls, check_edges};

#[test]
fn names_follow_imports_aliases_and_packages() {
    check_edges(
        r"
=== tax/Tax.kt
package tax
fun rate() = 1
fun floor() = 2
val ceiling = 3
object Office { fun open() {} }
=== shop/Own.kt
package shop
fun floor() = 4
private val ceiling = 5
=== shop/Cart.kt
package shop
import tax.*
import tax.rate as vat // => rate
import tax.Office.open // => Office, Office.open
fun total() {
    vat() // => rate
    floor() // => shop/Own.kt::floor
    tax.floor() // => tax/Tax.kt::floor
    ceiling // => tax/Tax.kt::ceiling
    open() // => Office.open
}",
    );
}

#[test]
fn a_local_hides_a_property_and_only_a_function_that_it_can_replace() {
    check_edges(
        r"
=== a.kt
class Form(val title: String, width: Int) {
    val width = width + title.length // => Form.title
    fun size(of: Int) = of
    fun done() {}
    fun fill(size: Int, done: () -> Unit, title: String) {
        size(size) // => Form.size
        done()
        title
        width // => Form.width
    }
}",
    );
}

#[test]
fn classes_offer_their_companions_entries_and_nested_classes() {
    check_calls(
        r"
=== a.kt
open class Maker { fun make() = Route() }
class Route {
    fun walk() { make() } // => Maker.make
    class Leg { fun rest() { walk() } } // => walk
    inner class Stop { fun rest() { walk() } } // => Route.walk
    companion object : Maker()
}
enum class Pace { SLOW; fun walk() {} }
fun walk() {
    Route.make().walk() // => Maker.make, Route.walk
    Route().Stop().rest() // => Route.Stop.rest
    Pace.entries.first().walk() // => Pace.walk
}",
    );
}

#[test]
fn overloads_are_told_by_types_names_defaults_and_trailing_lambdas() {
    check_calls(
        r#"
=== a.kt
fun put(count: Int) {}
fun put(count: Long) {}
fun put(text: String, bold: Boolean = false) {}
fun put(text: String, vararg sizes: Int) {}
fun put(depth: Int = 0, body: () -> Unit) {}
fun <T> put() {}
fun put() {}
fun use(other: Outside) {
    put(1) // => put@1
    put(1L) // => put@2
    put(bold = true, text = "a") // => put@3
    put("a", 1, 2) // => put@4
    put { } // => put@5
    put<Int>() // => put@6
    put() // => put@7
    put(other.value) // => ?put
}"#,
    );
}

#[test]
fn a_constructor_competes_with_a_function_of_its_name() {
    check_edges(
        r#"
=== a.kt
class Id(number: Int) {
    constructor(high: Int, low: Int) : this(high + low)
}
fun Id(text: String) = Id(1) // => Id@1
val a = Id("x") // => Id@4
val b = Id(1, 2) // => Id@1, Id.Id"#,
    );
}

#[test]
fn a_call_that_uses_inherited_defaults_leads_to_their_declaration() {
    check_calls(
        r"
=== a.kt
interface Sink { fun put(size: Int = 1) }
class Pipe : Sink { override fun put(size: Int) {} }
fun use(pipe: Pipe) {
    pipe.put(2) // => Pipe.put
    pipe.put() // => Sink.put
}",
    );
}

#[test]
fn expected_and_actual_declarations_are_one_symbol() {
    check_calls(
        r"
=== a/jvm.kt
actual class Clock { actual fun now() = 1 }
actual fun clock(): Clock = Clock()
=== b/common.kt
expect class Clock { fun now(): Int }
expect fun clock(): Clock
fun use() = clock().now() // => b/common.kt::clock, b/common.kt::Clock.now
=== c/js.kt
actual class Clock { actual fun now() = 2 }
actual fun clock(): Clock = Clock()",
    );
}

#[test]
fn operators_and_named_arguments_are_implicit_uses() {
    let fixture = Fixture::new(
        r"
=== a.kt
data class Sum(val cents: Int) { operator fun plus(other: Sum) = this }
val total = Sum(1) + Sum(2)
val copied = total.copy(cents = 3)",
    );
    let plus = fixture.target("Sum.plus");
    assert!(fixture.facts_of(plus.file).symbol(plus.symbol).is(Flags::IMPLICIT));
    assert_eq!(fixture.indirect_uses("Sum.plus"), ["a.kt:2"]);
    assert_eq!(fixture.indirect_uses("Sum.cents"), ["a.kt:3"]);
}

#[test]
fn the_outline_has_accessors_within_their_property() {
    let fixture = Fixture::new(
        r"
=== a.kt
const val LIMIT = 1
sealed interface Shape { object Dot : Shape }
class Box(val side: Int) {
    var area: Int = 0
        get() = field
        private set
    fun `grows a lot`() {}
    companion object { fun unit() = Box(1) }
}
@Marked(1)
@Plain
class First

@Marked(2)
@Plain
class Second

@Marked(3) class Third {
}",
    );
    expect![[r"
        constant LIMIT 1-1
        interface Shape 2-2
        class Shape.Dot 2-2
        class Box 3-9
        property Box.side 3-3
        property Box.area 4-6
        method Box.grows a lot 7-7
        method Box.unit 8-8
        class First 10-12
        class Second 14-16
        class Third 18-19
    "]]
    .assert_eq(&fixture.outline());
}
