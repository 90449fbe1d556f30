use crate::lang::fixture::{Fixture, check_edges};

#[test]
fn kotlin_spells_the_accessors_of_java_as_properties() {
    check_edges(
        r#"
=== Page.java
public class Page {
    private String title;
    public Page getNext() { return null; } // => Page
    public String getURLPath() { return ""; }
    public String getTitle() { return ""; }
    public void setTitle(String text) {}
    public boolean isOpen() { return true; }
    public void setOpen(boolean open) {}
    public static void each(java.util.function.Consumer<Page> action) {} // => Page
}
=== use.kt
fun use(page: Page) { // => Page
    page.next.title // => Page.getNext, Page.getTitle
    page.title = page.urlPath // => Page.setTitle, Page.getURLPath
    page.isOpen = !page.isOpen // => Page.setOpen, Page.isOpen
    Page.each { it.next } // => Page, Page.each, Page.getNext
}"#,
    );
}

#[test]
fn java_calls_properties_objects_companions_and_facades() {
    check_edges(
        r#"
=== shop/carts.kt
package shop
class Cart(var total: Int, @get:JvmName("owner") val buyer: String) {
    @JvmName("addLong") fun add(size: Long) {}
    fun add(size: Int) {}
    companion object { @JvmStatic fun empty() = Cart(0, ""); fun String.read() {} // => Cart
        fun Int.read() {}
    }
}
object Till { fun ring() {} }
fun Cart.ship() {} // => Cart
=== shop/Tax.kt
@file:JvmName("Taxes")
package shop
val rate = 1
=== app/Main.java
package app;
import shop.*;
class Main {
    void run(Cart cart) { // => Cart
        cart.setTotal(cart.getTotal()); // => Cart.total
        cart.owner(); // => Cart.buyer
        cart.addLong(1); // => Cart.add@3
        cart.add(1); // => Cart.add@4
        Cart.empty(); // => Cart, Cart.empty
        Cart.Companion.empty(); // => Cart, Cart.empty
        Cart.Companion.read("a"); // => Cart, Cart.read@5
        Till.INSTANCE.ring(); // => Till, Till.ring
        CartsKt.ship(cart); // => ship
        Taxes.getRate(); // => rate
    }
}"#,
    );
}

#[test]
fn each_language_overrides_the_other() {
    let fixture = Fixture::new(
        r"
=== Sink.java
interface Sink { void put(int size, java.util.List<String> lines); }
class Tag implements Named { public String getName() { return null; } }
=== a.kt
interface Named { val name: String }
class Pipe : Sink { override fun put(size: Int, lines: MutableList<String>) {} }",
    );
    assert_eq!(fixture.descendants("Sink.put"), ["Pipe.put"]);
    assert_eq!(fixture.descendants("Named.name"), ["Tag.getName"]);
    assert_eq!(fixture.ancestors("Tag.getName"), ["Named.name"]);
}
