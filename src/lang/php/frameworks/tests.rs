use expect_test::expect;

use crate::lang::fixture::{Fixture, check_calls};

const APPLICATION: &str = r"
=== app/Http.php
<?php
namespace App\Http\Controllers;
class Users { function index() {} function show() {} function update() {} }
class Ping { function __invoke() {} }
namespace App\Http\Controllers\Admin;
class Users { function index() {} }
namespace App;
class Auth { function handle() {} }
class Log { function handle() {} }
class Role { function handle() {} }";

#[test]
fn routes_join_groups_files_and_middleware() {
    let fixture = Fixture::new(&format!(
        r"{APPLICATION}
=== bootstrap/app.php
<?php
use Illuminate\Foundation\Configuration\Middleware;
Application::configure()
    ->withRouting(web: __DIR__ . '/../routes/web.php', api: base_path('routes/api.php'))
    ->withMiddleware(function (Middleware $middleware) {{
        $middleware->alias(['auth' => App\Auth::class]);
        $middleware->api(append: [App\Log::class]);
    }});
=== routes/api.php
<?php
use App\Http\Controllers\{{Users, Ping}};
Route::match(['get', 'post'], 'ping', Ping::class)->middleware('auth:token');
Route::prefix('v2')->middleware(App\Role::class . ':admin')->group(function () {{
    require __DIR__ . '/users.php';
}});
=== routes/users.php
<?php
use App\Http\Controllers\Users;
use Illuminate\Support\Facades\Route;
Route::controller(Users::class)->group(fn () => Route::put('/users/{{id}}/', 'update'));
=== routes/web.php
<?php
Route::get('/', [App\Http\Controllers\Users::class, 'show'])->name('home');
Route::any($path, fn () => 1);
Route::view('about', 'pages.about');"
    ));
    expect![[r#"
        GET /api/ping Log.handle Auth.handle Ping.__invoke
        POST /api/ping Log.handle Auth.handle Ping.__invoke
        PUT /api/v2/users/{id} Log.handle Role.handle Users.update
        GET / Users.show
        ANY /…
        GET /about
    "#]]
    .assert_eq(&fixture.routes());
}

#[test]
fn older_applications_name_controllers_in_strings() {
    let fixture = Fixture::new(&format!(
        r"{APPLICATION}
=== app/Kernel.php
<?php
class Kernel extends HttpKernel {{
    protected $middlewareGroups = ['web' => [App\Log::class, 'auth', 'web']];
    protected $routeMiddleware = ['auth' => App\Auth::class];
}}
class Provider {{ function map() {{
    Route::middleware('web')->namespace($this->namespace)->group(base_path('routes/web.php'));
    Route::namespace($this->namespace . '\Admin')->group(base_path('routes/moved.php'));
}} }}
=== routes/moved.php
<?php
Route::get('moved', 'Users@index');
=== routes/web.php
<?php
Route::get('users', 'Users@index');
Route::group(['prefix' => 'admin', 'namespace' => 'Admin'], function ($router) {{
    $router->post('users', ['uses' => 'Users@index', 'middleware' => App\Role::class]);
}});"
    ));
    expect![[r#"
        GET /moved ?
        GET /users Log.handle Auth.handle Users.index@3
        POST /admin/users Log.handle Auth.handle Role.handle Users.index@6 Role.handle
    "#]]
    .assert_eq(&fixture.routes());
}

#[test]
fn resources_stand_for_their_actions() {
    let fixture = Fixture::new(&format!(
        r"{APPLICATION}
=== routes/web.php
<?php
use App\Http\Controllers\Users;
Route::resource('admin/categories', Users::class)->except('store', 'destroy');
Route::apiResource('teams.team-members', Users::class, ['only' => ['index', 'show']])->middleware(App\Auth::class);
Route::apiResource('a.boxes', Users::class)->shallow()->only('show')->parameters(['boxes' => 'id']);"
    ));
    expect![[r#"
        GET /admin/categories Users.index@3
        GET /admin/categories/create
        GET /admin/categories/{category} Users.show
        GET /admin/categories/{category}/edit
        PUT /admin/categories/{category} Users.update
        PATCH /admin/categories/{category} Users.update
        GET /teams/{team}/team-members Auth.handle Users.index@3
        GET /teams/{team}/team-members/{team_member} Auth.handle Users.show
        GET /boxes/{id} Users.show
    "#]]
    .assert_eq(&fixture.routes());
}

#[test]
fn another_class_called_route_registers_nothing() {
    let source =
        "=== a.php\n<?php use Maps\\Route; Route::get('a', 'b'); $router->get('c', fn () => 1);";
    assert_eq!(Fixture::new(source).routes(), "");
}

#[test]
fn the_container_constructs_what_is_bound_and_gives_what_is_asked_for() {
    let source = r"
=== a.php
<?php
interface Store { function put(); }
class Disk implements Store { function __construct() {} function put() {} }
class Cache { function put() {} }
class Provider extends ServiceProvider { function register() {
    $this->app->bind(Store::class, Disk::class);
    $this->app->singleton('cache', fn () => new Cache);
    $this->app->make(Disk::class)->put(); // => Disk.put
} }
/** @method static put() */
class Cached extends Facade { static function getFacadeAccessor() { return 'cache'; } }
app(Store::class)->put(); // => Store.put
resolve('cache')->put(); // => Cache.put
Cached::put(); // => Cache.put
Field::make(Disk::class)->put(); // => ?put";
    check_calls(source);
    assert_eq!(Fixture::new(source).indirect_uses("Disk.__construct"), ["a.php:6", "a.php:8"]);
}

#[test]
fn queries_and_relations_give_their_models() {
    let source = r"
=== a.php
<?php
use Illuminate\Database\Eloquent\{Model, Relations\BelongsTo};
class Author extends Model { function url() {} function books() { return $this->hasMany(Book::class); } }
class Book extends Model {
    function url() {}
    function author(): BelongsTo { return $this->belongsTo(Author::class); }
    function scopeOpen($query) {}
}
Book::findOrFail(1)->author->url(); // => Book.author, Author.url
Book::open()->whereId(1)->first()->url(); // => Book.scopeOpen, Book.url
foreach (Author::query()->first()->books as $book) $book->url(); // => Author.books, Book.url
Author::all()->each(fn ($author) => $author->url()); // => Author.url";
    check_calls(source);
}
