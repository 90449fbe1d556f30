//! How Python uses a symbol without a reference that leads to it.

use crate::facts::{Sign, SymbolKind};
use crate::resolve::{Case, Convention, Derivation, Unseen};

const TESTS: &str = "*/test*.py *_test.py *_tests.py */tests/* */conftest.py";

pub const UNSEEN: Unseen = Unseen {
    conventions: &[
        Convention::top_level("Python", "*", "__*__"),
        Convention::member(
            "Python",
            "*",
            "__*__ _missing_ _generate_next_value_ _ignore_ _fields_",
        ),
        Convention::top_level(
            "Alembic",
            "*/versions/* */revisions/* *migration* *alembic*",
            "upgrade* downgrade* revision down_revision branch_labels depends_on",
        ),
        Convention::top_level("Django", "*/management/commands/*", "Command"),
        Convention::top_level("Django", "*/migrations/*", "Migration"),
        Convention::top_level(
            "Django",
            "*urls*",
            "urlpatterns app_name handler400 handler403 handler404 handler500",
        ),
        Convention::member(
            "Django",
            "*/apps.py",
            "ready name label verbose_name default_auto_field",
        ),
        Convention::member(
            "Django",
            "*",
            "Meta Media get_queryset get_context_data get_object form_valid dispatch \
             queryset *_class *_classes filter_backends to_representation to_internal_value \
             has_*permission perform_* validate validate_*",
        )
        .with("django Django"),
        Convention::member("Django", "*/management/commands/*", "help add_arguments handle"),
        Convention::member("Django", "*/migrations/*", "*"),
        Convention::member("Django", "*/admin.py", "list_* *_fields fieldsets inlines ordering"),
        Convention::top_level("Django", "*/templatetags/*", "register"),
        Convention::top_level("Django", "*/apps.py */__init__.py", "*Config default_app_config")
            .with("django Django"),
        Convention::settings(
            "a framework",
            "*/settings.py */settings/* *_settings.py */settings_*.py */local.py",
        ),
        Convention::settings(
            "a tool",
            "*/conf.py *.conf.py *_conf.py *_config.py */celeryconfig.py */gunicorn*",
        ),
        Convention::top_level(
            "Sphinx",
            "*/conf.py */_ext/* */doc/* */docs/*",
            "setup linkcode_resolve",
        ),
        Convention::top_level(
            "gunicorn",
            "*gunicorn*",
            "on_* pre_* post_* worker_* when_ready child_exit nworkers_changed ssl_context",
        ),
        Convention::top_level("an application server", "*wsgi.py *asgi.py", "application app"),
        Convention::top_level("Flask", "*/app.py */wsgi.py */__init__.py", "create_app make_app")
            .with("flask Flask"),
        Convention::top_level("a function host", "*", "lambda_handler"),
        Convention::top_level("a function host", "*/api/* */index.py */handler.py", "handler"),
        Convention::top_level(
            "pytest",
            "*",
            "pytest_* pytestmark collect_ignore collect_ignore_glob",
        ),
        Convention::member("pytest", "*", "pytest_* pytestmark"),
        Convention::top_level(
            "a test runner",
            TESTS,
            "test* Test* setup* teardown* setUpModule tearDownModule load_tests",
        ),
        Convention::member("a test runner", TESTS, "test* setup* teardown* setUp* tearDown*"),
        Convention::top_level("doit", "*/dodo.py", "task_* DOIT_CONFIG"),
        Convention::top_level("IPython", "*", "load_ipython_extension unload_ipython_extension"),
        Convention::member("IPython", "*", "_repr_*_ _ipython_*_"),
    ],
    derivations: &[
        Derivation::new(SymbolKind::is_data, "*", "*_id", Case::Same),
        Derivation::new(SymbolKind::is_nominal, "*", "*_set", Case::Lower),
        Derivation::new(|_| true, "__*", "_@__*", Case::Same),
        Derivation::new(SymbolKind::is_data, "*", "get_*_display", Case::Same),
        Derivation::new(SymbolKind::is_data, "*", "get_next_by_*", Case::Same),
        Derivation::new(SymbolKind::is_data, "*", "get_previous_by_*", Case::Same),
        Derivation::new(SymbolKind::is_callable, "*", "*", Case::Kebab).if_marked(),
    ],
    signs: &[
        (
            Sign::Siblings,
            r#"\biter_modules\(\s*(__path__|\[|path=)|\b(listdir|scandir|glob|iterdir)\([^\n]*__file__|__file__[^\n]*\.(glob|iterdir)\(|\bimport_module\(\s*(f?["'](\.\{|\.["']|\{__)|__)"#,
        ),
        (Sign::Descendants, r"\bwalk_packages\(\s*__path__"),
        (
            Sign::OwnMembers,
            r#"\b(getattr|hasattr)\(\s*(self|cls|type\(self\)|self\.__class__),\s*([^"'\s]|["'][^"']*["']\s*[%+.])|\bdir\((self|cls)\)"#,
        ),
        (
            Sign::AnyMembers,
            r#"\bgetattr\(\s*[^,\n]+,\s*([^"'\s]|["'][^"']*["']\s*[%+.])|\b(methodcaller|attrgetter|getmembers)\("#,
        ),
        (
            Sign::TopLevel,
            r#"\b(globals|locals|vars)\(\)([^\[.]|\.(items|values|keys|copy)|(\[|\.get\()([^"']|["'][^"']*["']\s*[%+.]))|\bsys\.modules\[__name__\]|\bFire\(\)"#,
        ),
        // Beside the others, it would keep the search from skipping ahead to a fixed start.
        (Sign::TopLevel, r"(?:^|[^.\w])(eval|exec)\([^,\n]*\n"),
        (Sign::Fields, r"\.__dict__\b|\bvars\(\w"),
        (Sign::Subtypes, r"\b(__subclasses__|__init_subclass__|issubclass)\(|\bmetaclass="),
        (
            Sign::Files,
            r"\b(import_module|__import__|iter_modules|walk_packages|spec_from_file_location|run_path|run_module|from_object|autodiscover\w*|listdir|i?r?glob)\(",
        ),
    ],
    inert_marks: "property cached_property staticmethod classmethod abstractmethod setter getter deleter overload \
        override final wraps cache lru_cache contextmanager asynccontextmanager total_ordering deprecated dataclass \
        runtime_checkable ABC Generic Protocol NamedTuple TypedDict Enum IntEnum StrEnum *Error *Exception *Warning",
    finds_methods: true,
    ..Unseen::NONE
};
