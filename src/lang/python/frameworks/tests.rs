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
    expect![[""]].assert_eq(&fixture.routes());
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
    expect![[""]].assert_eq(&fixture.routes());
    expect![[""]].assert_eq(&fixture.wired_edges());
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
    expect![[""]].assert_eq(&fixture.routes());
    expect![[""]].assert_eq(&fixture.wired_edges());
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
    expect![[""]].assert_eq(&fixture.wired_edges());
}
