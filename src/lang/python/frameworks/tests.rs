use expect_test::expect;

use crate::lang::fixture::Fixture;

#[test]
fn flask_joins_blueprints_and_runs_hooks() {
    let fixture = Fixture::new(
        r#"
=== shop/__init__.py
from flask import Flask
from . import users
def create_app() -> Flask:
    app = Flask(__name__)
    app.register_blueprint(users.bp)
    app.register_blueprint(users.bp, url_prefix="/v2", name="v2")
    @app.before_request
    def log(): ...
    @app.get(location())
    def late(): ...
    return app
=== shop/users.py
from flask import Blueprint
from flask.views import MethodView
from unittest import mock
bp = Blueprint("users", __name__, url_prefix="/users")
@bp.route("/<int:id>", methods=["GET", "POST"])
def user(id): ...
class Items(MethodView):
    def get(self): ...
bp.add_url_rule("/items", view_func=Items.as_view("items"))
@mock.patch("shop.users.user")
def test_user(): ...
"#,
    );
    expect![[r#"
        GET /… create_app.log create_app.late
        GET /users/<int:id> create_app.log user
        GET /v2/<int:id> create_app.log user
        POST /users/<int:id> create_app.log user
        POST /v2/<int:id> create_app.log user
        ANY /users/items create_app.log Items Items.get
        ANY /v2/items create_app.log Items Items.get
    "#]]
    .assert_eq(&fixture.routes());
}

#[test]
fn fastapi_joins_routers_constants_and_dependencies() {
    let fixture = Fixture::new(
        r#"
=== config.py
class Settings:
    API: str = "/api/v1"
settings = Settings()
=== main.py
from fastapi import Depends, FastAPI
from config import settings
import items
app = FastAPI()
def token(): ...
class Timing:
    async def dispatch(self, request, call_next): ...
app.add_middleware(Timing)
app.include_router(items.router, prefix=settings.API, dependencies=[Depends(token)])
@app.get(f"{settings.API}/health")
def health(): ...
=== items.py
from fastapi import APIRouter, Depends
router: APIRouter = APIRouter(prefix="/items")
def session(): ...
@router.get("/{id}")
def read(id: int, db = Depends(session)): ...
@router.post("")
def create(): ...
"#,
    );
    expect![[r#"
        GET /api/v1/items/{id} Timing Timing.dispatch token read
        POST /api/v1/items Timing Timing.dispatch token create
        GET /api/v1/health Timing Timing.dispatch health
    "#]]
    .assert_eq(&fixture.routes());
    expect![[r#"
        items.py:4 fastapi implicit read
        items.py:5 fastapi read session
        items.py:6 fastapi implicit create
        main.py:8 fastapi read Timing
        main.py:8 fastapi implicit Timing.dispatch
        main.py:9 fastapi read token
        main.py:10 fastapi implicit health
    "#]]
    .assert_eq(&fixture.framework_edges());
}

#[test]
fn django_follows_includes_and_dotted_paths() {
    let fixture = Fixture::new(
        r#"
=== site/settings.py
MIDDLEWARE = ["django.middleware.common.CommonMiddleware", "blog.middleware.Clock"]
AUTH_USER_MODEL = "blog.Author"
=== site/urls.py
from django.urls import include, path
from blog import views
extra = [path("about/", views.about)]
urlpatterns = [
    path("blog/", include("blog.urls")),
    path("a/", include([path("b/", include(extra))])),
    path("loop/", include("site.urls")),
]
=== blog/middleware.py
class Clock:
    def __call__(self, request): ...
=== blog/views.py
from django.views import View
class Post(View):
    def get(self, request): ...
class Other:
    def dispatch(self): ...
def about(request): ...
=== blog/urls.py
from django.urls import path, re_path
from . import views
urlpatterns = [path("<int:id>/", views.Post.as_view())]
urlpatterns += [re_path(r"^old/(?P<id>\d+)$", views.about)]
def more():
    return [path("late/", views.about)]
"#,
    );
    expect![[r#"
        ANY /blog/<int:id>/ Post.get Post
        ANY /blog/old/(?P<id>\d+) about
        ANY /…/late/ about
        ANY /a/b/about/ about
    "#]]
    .assert_eq(&fixture.routes());
    expect![[r#"
        blog/urls.py:3 django implicit Post.get
        blog/urls.py:3 django read Post
        blog/urls.py:4 django read about
        blog/urls.py:6 django read about
        site/settings.py:1 django implicit Clock.__call__
        site/settings.py:1 django read Clock
        site/urls.py:3 django read about
    "#]]
    .assert_eq(&fixture.framework_edges());
}

#[test]
fn signals_are_events_and_sockets_are_not() {
    let fixture = Fixture::new(
        r#"
=== a.py
from django.dispatch import Signal, receiver
paid = Signal()
shipped = Signal()
sock = open_socket()
@receiver([paid, shipped])
def note(sender): ...
@bus.on("order.lost")
def mourn(): ...
class Till:
    def ring(self): ...
    def pay(self):
        paid.send(sender=self)
        sock.send(b"")
        getattr(self, "ring")()
=== b.py
import a
a.shipped.connect(a.note)
a.sock.connect(address)
bus.emit("order.lost")
"#,
    );
    expect![[r#"
        a.py:5 django listen paid
        a.py:5 django listen shipped
        a.py:5 django implicit note
        a.py:7 event listen a.py::order.lost
        a.py:7 event implicit mourn
        a.py:12 event emit paid
        a.py:14 literal read Till.ring
        b.py:2 event listen shipped
        b.py:4 event emit a.py::order.lost
    "#]]
    .assert_eq(&fixture.framework_edges());
}
