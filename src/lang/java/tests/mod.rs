use crate::lang::fixture::{Fixture, check_calls, check_edges};

#[test]
fn names_follow_packages_imports_and_nesting() {
    check_edges(
        r"
=== shop/Tax.java
package shop;
public class Tax { public static int rate() { return 1; } public static class Band {} }
=== legacy/Tax.java
package legacy;
public class Tax { public static int floor() { return 2; } }
=== legacy/Note.java
package legacy;
public class Note {}
=== shop/Cart.java
package shop;
import legacy.*;
import static legacy.Tax.floor; // => legacy/Tax.java::Tax, Tax.floor
class Cart {
    Note note; // => Note
    Tax.Band band; // => shop/Tax.java::Tax, Tax.Band
    int total() { return Tax.rate() + floor(); } // => shop/Tax.java::Tax, Tax.rate, Tax.floor
}",
    );
}

#[test]
fn a_module_sees_its_own_class_and_then_that_of_a_dependency() {
    check_edges(
        r"
=== app/pom.xml
<project><artifactId>app</artifactId>
<dependencies><dependency><artifactId>core</artifactId></dependency></dependencies></project>
=== app/src/shop/Main.java
package shop;
class Main { Tax tax; } // => core/src/shop/Tax.java::Tax
=== core/pom.xml
<project><artifactId>core</artifactId></project>
=== core/src/shop/Tax.java
package shop;
class Tax {}
=== old/pom.xml
<project><artifactId>old</artifactId></project>
=== old/src/shop/Tax.java
package shop;
class Tax {}
=== old/src/shop/Use.java
package shop;
class Use { Tax tax; } // => old/src/shop/Tax.java::Tax",
    );
}

#[test]
fn widening_beats_boxing_and_boxing_beats_gathering() {
    check_calls(
        r#"
=== Log.java
class Log {
    void put(long n) {}
    void put(Integer n) {}
    void put(Object any) {}
    void put(String text, Object... rest) {}
    void use(Integer boxed) {
        put(1); // => Log.put@2
        put(boxed); // => Log.put@3
        put("a"); // => Log.put@4
        put("a", 1); // => Log.put@5
    }
}"#,
    );
}

#[test]
fn receivers_come_through_containers_patterns_and_lambdas() {
    check_calls(
        r"
=== Use.java
import java.util.*;
class Job { Step run() { return null; } }
class Step { void run() {} }
class Use {
    void go(Map<String, List<Job>> jobs, Object any) {
        for (var job : jobs.get(null)) job.run(); // => Job.run
        jobs.get(null).stream().map(Job::run).forEach(step -> step.run()); // => Job.run, Step.run
        if (any instanceof Step step) step.run(); // => Step.run
        new Thread().run();
    }
}",
    );
}

#[test]
fn overrides_and_constructions_that_do_not_spell_the_name() {
    let fixture = Fixture::new(
        r"
=== A.java
interface Sink<T> { void put(T item); }
class Base implements Sink<String> { Base(int size) {} public void put(String item) {} void put(int other) {} }
class Leaf extends Base {
    Leaf() { super(4); }
    public void put(String item) {}
}",
    );
    assert_eq!(fixture.descendants("Sink.put").len(), 2);
    assert_eq!(fixture.ancestors("Leaf.put").len(), 2);
    assert_eq!(fixture.indirect_uses("Base.Base"), ["A.java:4"]);
}

#[test]
fn cycles_end() {
    check_edges(
        r"
=== A.java
class A extends B {} // => B
class B extends A { <T extends U, U extends T> void run(T t) { t.go(); } } // => A, ?go
class C { void go() {} }",
    );
}

#[test]
fn a_static_import_may_name_a_type_beside_an_unseen_base() {
    check_edges(
        r"
=== a/Doc.java
package a;
public class Doc implements Cloneable { public enum Syntax { XML } }
=== b/Use.java
package b;
import static a.Doc.Syntax; // => Doc, Doc.Syntax
class Use { Object syntax = Syntax.XML; } // => Doc.Syntax, Doc.Syntax.XML
",
    );
}

#[test]
fn a_collected_stream_keeps_its_elements() {
    check_calls(
        r"
=== A.java
import java.util.*;
import java.util.stream.Collectors;
class Job { void run() {} }
class Step { void run() {} }
class Use { void go(Set<Job> jobs) { jobs.stream().collect(Collectors.toList()).get(0).run(); } } // => Job.run
",
    );
}
