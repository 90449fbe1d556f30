use expect_test::expect;

use crate::lang::fixture::Fixture;

#[test]
fn controllers_are_routed_by_attributes_bases_and_patterns() {
    let fixture = Fixture::new(
        r#"
=== Program.cs
app.MapControllerRoute(name: "default", pattern: "{controller=Home}/{action=Index}/{id?}");
=== Base.cs
[ApiController, Route("api/[controller]")]
public abstract class ApiControllerBase : ControllerBase {}
=== Controllers.cs
public class UsersController : ApiControllerBase {
    [HttpGet("{id}")] public void One(int id) {}
    [HttpPost] public void Create() {}
    [HttpGet("/health")] public void Health() {}
    [NonAction] public void Helper() {}
}
[Route("shop/[action]")]
public class ShopController : Controller { [HttpGet, Route("{page}")] public void ListAsync() {} }
public class HomeController : Controller { public void Index() {} void Hidden() {} }
"#,
    );
    expect![[r#"
        GET /api/Users/{id} UsersController.One
        POST /api/Users UsersController.Create
        GET /health UsersController.Health
        GET /shop/List/{page} ShopController.ListAsync
        ANY /Home/Index/{id?} HomeController.Index
    "#]]
    .assert_eq(&fixture.routes());
}

#[test]
fn minimal_apis_join_groups_across_methods() {
    let fixture = Fixture::new(
        r#"
=== Program.cs
builder.Services.AddScoped<IStore, Store>();
app.UseMiddleware<Timing>();
var api = app.MapGroup("/api").WithTags("api");
api.MapGroup("todos").MapTodos();
app.MapGet("/", () => "hi");
=== Todos.cs
interface IStore {}
class Store : IStore { public Store() {} }
class Timing { public void InvokeAsync(HttpContext context) {} }
static class Todos {
    public static void MapTodos(this RouteGroupBuilder group) { group.MapGet("/{id}", One); }
    static void One(int id) {}
}
"#,
    );
    expect![[r#"
        GET / Timing.InvokeAsync Timing
        GET /api/todos/{id} Timing.InvokeAsync Timing Todos.One
    "#]]
    .assert_eq(&fixture.routes());
    assert_eq!(fixture.indirect_uses("Store.Store"), ["Program.cs:1"]);
}

#[test]
fn events_are_told_from_numbers_and_messages_are_references() {
    let fixture = Fixture::new(
        r#"
=== Door.cs
class Door {
    public event Action Opened;
    int count, step;
    void Open() {
        Opened?.Invoke();
        var copy = Opened;
        copy();
        count += step;
        SendMessage("Ring");
    }
}
class Bell { Bell(Door door) { door.Opened += Ring; } void Ring() {} }
"#,
    );
    expect![[r#"
        Door.cs:5 event emit Door.Opened
        Door.cs:6 event emit Door.Opened
        Door.cs:9 literal read Bell.Ring
        Door.cs:12 event listen Door.Opened
    "#]]
    .assert_eq(&fixture.framework_edges());
}
