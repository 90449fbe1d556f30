use crate::lang::fixture::{Fixture, check_calls, check_edges};

#[test]
fn names_follow_namespaces_usings_and_aliases() {
    check_edges(
        r"
=== Shop/Tax.cs
namespace Shop.Billing { public static class Tax { public static int Rate() => 1; } public class Note {} }
=== Shop/Other.cs
namespace Elsewhere;
public class Tax { public static int Rate() => 2; }
=== Shop/Cart.cs
using Shop.Billing;
using Foreign = Elsewhere.Tax; // => Shop/Other.cs::Tax
using static Elsewhere.Tax; // => Shop/Other.cs::Tax
namespace Shop.Front;
class Cart {
    int A() => Tax.Rate(); // => Shop/Tax.cs::Tax, Shop/Tax.cs::Tax.Rate
    int B() => Foreign.Rate(); // => Shop/Other.cs::Tax, Shop/Other.cs::Tax.Rate
    int C() => Rate(); // => Shop/Other.cs::Tax.Rate
    Billing.Note D() => new global::Shop.Billing.Note(); // => Note
}",
    );
}

#[test]
fn global_usings_and_references_stay_within_their_projects() {
    check_edges(
        r#"
=== App/App.csproj
<Project><ItemGroup><ProjectReference Include="..\Lib\Lib.csproj" /><Using Include="Tools" /></ItemGroup></Project>
=== App/Usings.cs
global using Text;
=== App/Main.cs
class Main { Saw saw; Pen pen; } // => Lib/Saw.cs::Saw, Pen
=== Lib/Lib.csproj
<Project />
=== Lib/Saw.cs
namespace Tools { public class Saw {} }
namespace Text { public class Pen {} }
=== Old/Old.csproj
<Project />
=== Old/Saw.cs
using System;
namespace Tools { public class Saw { Pen pen; } }"#,
    );
}

#[test]
fn partial_types_are_one_and_generic_namesakes_are_not() {
    check_edges(
        r"
=== A.cs
partial class Form { private void Draw() {} }
class Box {}
class Box<T> { public T Item; }
=== B.cs
partial class Form {
    Box plain; // => Box@2
    void Show(Box<Form> box) { // => Box@3, A.cs::Form
        box.Item.Draw(); // => Box.Item, Form.Draw
    }
}",
    );
}

#[test]
fn arguments_select_the_overload() {
    check_calls(
        r#"
=== Log.cs
using System;
struct Id { public static implicit operator Id(Guid raw) => default; }
class Log {
    void Put(int n) {}
    void Put(long n) {}
    void Put(string text) {}
    void Put(Id id) {}
    void Put(out Log made) { made = this; }
    void Put(string text, params object[] rest) {}
    void Use(uint count, Guid raw) {
        Put(1); // => Log.Put@4
        Put(count); // => Log.Put@5
        Put($"{count}"); // => Log.Put@6
        Put(raw); // => Log.Put@7
        Put(out var log); // => Log.Put@8
        log.Put("a", 1, 2); // => Log.Put@9
    }
}"#,
    );
}

#[test]
fn declared_conversions_do_not_chain_and_an_array_fills_a_rest_parameter() {
    check_calls(
        r#"
=== A.cs
class Token {
    public static implicit operator Token(int? n) => null;
    public static implicit operator int?(Token token) => null;
}
class Log {
    void Put(Token token) {}
    void Put(Log log) {}
    void Write<T>(T one) {}
    void Write(params object?[]? all) {}
    void Use(Token token, Log log, params object?[]? all) {
        Put(1); // => Log.Put@6
        Put(log); // => Log.Put@7
        Write(token); // => Log.Write@8
        Write(all); // => Log.Write@9
    }
}"#,
    );
}

#[test]
fn a_bare_call_passes_the_receiver_and_needs_inferable_type_parameters() {
    check_calls(
        r"
=== A.cs
class Panel {}
static class Panels {
    static Panel Title(this Panel panel) => Title(panel, null); // => Panels.Title@4
    static Panel Title(this Panel panel, string? text) => Make(1); // => Panels.Make@5
    static Panel Make(int size) => Make<Panel>(size); // => Panels.Make@6
    static T Make<T>(int size) => default;
}",
    );
}

#[test]
fn an_extension_needs_its_namespace_and_yields_to_the_own_member() {
    check_calls(
        r"
=== Lib.cs
using System.Collections.Generic;
namespace Lib { public class Cart { public void Pay() {} } }
namespace Helpers {
    static class Carts {
        public static void Pay(this Lib.Cart cart) {}
        public static void Pay(this Lib.Cart cart, int tip) {}
        public static T Pick<T>(this IEnumerable<T> all) => default;
    }
}
namespace Unused { static class More { public static T Pick<T>(this List<T> all) => default; } }
=== Use.cs
using System.Collections.Generic;
using Helpers;
class Use {
    void Run(List<Lib.Cart> carts) {
        carts.Pick().Pay(); // => Carts.Pick, Cart.Pay
        carts[0].Pay(5); // => Carts.Pay@6
    }
}",
    );
}

#[test]
fn receivers_come_through_containers_tasks_patterns_and_callbacks() {
    check_calls(
        r"
=== A.cs
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
class Job { public Step Run() => null; }
class Step { public void Run() {} }
record Pair(Job Job, Step Step);
class Use {
    async Task Go(Dictionary<string, Job> jobs, Task<Job> later, object any, Pair pair, (Job first, int) tuple) {
        foreach (var (_, job) in jobs) job.Run(); // => Job.Run
        if (jobs.TryGetValue(null, out var found)) found?.Run().Run(); // => Job.Run, Step.Run
        (await later.ConfigureAwait(false)).Run(); // => Job.Run
        jobs.Values.Select(each => each.Run()).First().Run(); // => Job.Run, Step.Run
        if (any is Step step) step.Run(); // => Step.Run
        var (_, second) = pair;
        second.Run(); // => Step.Run
        tuple.first.Run(); // => Job.Run
        foreach (var made in from each in jobs select each.Value) made.Run(); // => Job.Run
    }
}",
    );
}

#[test]
fn arrays_nullables_and_queries_hold_their_elements() {
    check_calls(
        r"
=== A.cs
using System.Linq;
struct Job { public void Run() {} }
class Step { public void Run() {} }
class Use {
    void Go(Job[] jobs, Job? maybe, Step[][] steps) {
        jobs[0].Run(); // => Job.Run
        maybe.Value.Run(); // => Job.Run
        foreach (var row in steps) row.First().Run(); // => Step.Run
    }
}",
    );
}

#[test]
fn attributes_and_members_named_after_their_type() {
    check_edges(
        r"
=== A.cs
class MarkAttribute : System.Attribute { public int Level; }
enum Color { Red }
[Mark(Level = 1)] // => MarkAttribute, MarkAttribute.Level
class Pen {
    Color Color; // => Color
    object A() => Color.Red; // => Color, Color.Red
    object B() => Color.ToString(); // => Pen.Color
}",
    );
}

#[test]
fn every_branch_of_a_conditional_is_read() {
    check_calls(
        r"
=== A.cs
class A {
    void Old() {}
    void New() {}
    void Run() {
#if LEGACY
        Old(); // => A.Old
#else
        New(); // => A.New
#endif
    }
}",
    );
}

#[test]
fn overrides_and_constructions_that_do_not_spell_the_name() {
    let fixture = Fixture::new(
        r"
=== A.cs
interface IShape { int Area(); }
class Shape : IShape { public Shape(int sides) {} public virtual int Area() => 0; }
class Square : Shape {
    Square() : base(4) {}
    public override int Area() => 1;
    Shape Make() => new(3);
}
class Dot : IShape { int IShape.Area() => 0; }",
    );
    assert_eq!(fixture.descendants("IShape.Area"), ["Shape.Area", "Dot.Area", "Square.Area"]);
    assert_eq!(fixture.indirect_uses("Shape.Shape"), ["A.cs:4", "A.cs:6"]);
}

#[test]
fn cycles_end() {
    check_calls(
        r"
=== A.cs
using X = X;
class A : B { void Run(X x) { Go(); x.Go(); } } // => ?Go
class B : A {}
class C { void Go() {} }",
    );
}

#[test]
fn alternative_parameters_count_once() {
    check_calls(
        r#"
=== A.cs
class A {
    void Put(
#if SPAN
        System.ReadOnlySpan<char> text,
#else
        string text,
#endif
        int count) {}
    void Put(string text, string other, int count) {}
    void Use() => Put("x", 1); // => A.Put@2
}"#,
    );
}
