//! Routes and events in the answers.

use expect_test::expect;

use super::transcript;
use crate::repo::Repo;

fn server() -> Repo {
    let app = "const app = require('express')();
const { bus } = require('./bus');
function auth(req, res, next) {}
function notify() {}
app.use('/users', auth, require('./users'));
app.get(process.env.HEALTH, (req, res) => {});
bus.on('saved', notify);
";
    let users = "const router = require('express').Router();
const { bus } = require('./bus');
function save(req, res) {
  bus.emit('saved');
}
router.put('/:id', save);
module.exports = router;
";
    Repo::with(&[
        ("app.js", app),
        ("users.js", users),
        ("bus.js", "exports.bus = new EventEmitter();\n"),
    ])
}

#[test]
fn a_route_is_found_by_its_full_path_in_any_spelling() {
    let commands = [
        "search --kind route",
        "search /users/{id}",
        "refs save",
        "impact auth",
        "refs /…",
        "show /people",
    ];
    expect![[r#"
        $ search --kind route
        2 symbols found
        app.js:6-6 route GET /…
        users.js:6-6 route PUT /users/:id
        $ search /users/{id}
        1 symbol found
        users.js:6-6 route PUT /users/:id
        $ refs save
        users.js:3-5 function save: 1 use, 0 uncertain
        ## Uses
        users.js
         in PUT /users/:id (express)
        6|router.put('/:id', save);
        $ impact auth
        app.js:3-3 function auth: 2 callers, 0 tests, 0 callees within distance 2; 0 uncertain sites
        ## Callers
        app.js
         top level, line 5
        3|function auth(req, res, next) {}
        4|function notify() {}
        5|app.use('/users', auth, require('./users'));
        6|app.get(process.env.HEALTH, (req, res) => {});
        7|bus.on('saved', notify);
        users.js
         6-6 PUT /users/:id, line 6
        4|  bus.emit('saved');
        5|}
        6|router.put('/:id', save);
        7|module.exports = router;
        $ refs /…
        app.js:6-6 route GET /…: 0 uses, 0 uncertain
        note: clients request it by its path
        warning: the … in its path is built at run time
        $ show /people
        error: no symbol matches `/people`
        hint: `search --kind route` lists the routes
        [exit 1]
    "#]]
    .assert_eq(&transcript(&server(), &commands));
    for selector in
        ["PUT /users/:id", "put /users/<int:id>/", "users.js::PUT /users/:id", "PUT /:id"]
    {
        assert_eq!(
            server().json(&["refs", selector])["symbol"]["selector"],
            "users.js::PUT /users/:id"
        );
    }
}

#[test]
fn an_event_joins_its_emitters_to_its_listeners() {
    let commands = ["flow /users/:id notify", "refs saved", "impact notify", "check saved"];
    expect![[r#"
        $ flow /users/:id notify
        users.js:6-6 route PUT /users/:id reaches app.js:4-4 function notify in 3 calls, by 1 path
        users.js:6 -> save (exact, express)
        6|router.put('/:id', save);
        users.js:4 -> saved (scoped, event)
        4|  bus.emit('saved');
        app.js:7 -> notify (exact)
        7|bus.on('saved', notify);
        $ refs saved
        app.js:7-7 event saved: 2 uses in 2 files, 0 uncertain
        ## Uses
        app.js
         at top level (listen, scoped)
        7|bus.on('saved', notify);
        users.js
         in save (emit, scoped)
        4|  bus.emit('saved');
        $ impact notify
        app.js:4-4 function notify: 3 callers, 0 tests, 0 callees within distance 2; 0 uncertain sites
        ## Callers
        app.js
         top level, line 7
        5|app.use('/users', auth, require('./users'));
        6|app.get(process.env.HEALTH, (req, res) => {});
        7|bus.on('saved', notify);
        users.js
         3-5 save, line 4, through saved (scoped)
        2|const { bus } = require('./bus');
        3|function save(req, res) {
        4|  bus.emit('saved');
        5|}
        6|router.put('/:id', save);
        ## Callers at distance 2
        users.js
         6-6 PUT /users/:id, line 6 -> save (scoped)
        $ check saved
        app.js:7-7 event saved: in use
        the word is on 2 lines: 2 using it
        ## Uses
        app.js
        7|bus.on('saved', notify);
        users.js
        4|  bus.emit('saved');
        [exit 1]
    "#]]
    .assert_eq(&transcript(&server(), &commands));
    assert!(server().ok(&["edit-context", "notify"]).contains("through saved (emit, scoped)"));
}

#[test]
fn what_only_a_framework_runs_is_in_use() {
    let page = ("app/about/page.tsx", "export default function About() { return <p/>; }\n");
    let repo = Repo::with(&[page, ("next.config.js", "")]);
    expect![[r#"
        $ check About
        app/about/page.tsx:1-1 function About: in use
        the word is on 1 line: 1 defining it
        note: it runs for GET /about (nextjs)
        [exit 1]
    "#]]
    .assert_eq(&transcript(&repo, &["check About"]));
}

#[test]
fn a_dependency_is_followed_through_its_alias() {
    let main = r#"from fastapi import Depends, FastAPI
def session(): ...
Session = Annotated[object, Depends(session)]
def user(db: Session): ...
User = Annotated[object, Depends(user)]
app = FastAPI()
@app.get("/me")
def me(user: User): ...
"#;
    let repo = Repo::with(&[("main.py", main)]);
    expect![[r#"
        $ flow /me session
        main.py:7-7 route GET /me reaches main.py:2-2 function session in 5 calls, by 1 path
        main.py:7 -> me (exact, fastapi)
        7|@app.get("/me")
        main.py:8 -> User (exact, fastapi)
        8|def me(user: User): ...
        main.py:5 -> user (exact, fastapi)
        5|User = Annotated[object, Depends(user)]
        main.py:4 -> Session (exact, fastapi)
        4|def user(db: Session): ...
        main.py:3 -> session (exact, fastapi)
        3|Session = Annotated[object, Depends(session)]
    "#]]
    .assert_eq(&transcript(&repo, &["flow /me session"]));
    assert!(repo.ok(&["impact", "session", "--depth", "5"]).contains("GET /me"));
}

#[test]
fn a_broken_route_has_its_full_path() {
    let repo = server();
    let users = std::fs::read_to_string(repo.path("users.js")).unwrap();
    repo.write("users.js", users.replace("function save", "function store"));
    expect![[r#"
        $ changes
        worktree against HEAD: 1 symbol changed in 1 source file, 1 reference broken
        ## Broken
        users.js
         in PUT /users/:id: save is now store
        6|router.put('/:id', save);
        ## High risk
        users.js:3-5 function store: renamed from save; breaks 1 reference
    "#]]
    .assert_eq(&transcript(&repo, &["changes"]));
}

#[test]
fn a_lazy_import_uses_the_default_export() {
    let repo = Repo::with(&[
        ("Home.vue", "<template><p /></template>\n"),
        ("Chart.jsx", "export default function Chart() {}\n"),
        (
            "router.js",
            "route({ component: () => import('./Home.vue') });\nlazy(() => import('./Chart'));\n",
        ),
    ]);
    expect![[r#"
        $ refs Home.vue::default
        Home.vue:1-1 class default: 0 uses, 1 indirect, 0 uncertain, 1 of other symbols with this name
        ## Indirect: may reach it at run time
        router.js
         in component, through default (literal)
        1|route({ component: () => import('./Home.vue') });
        $ refs Chart
        Chart.jsx:1-1 function Chart: 0 uses, 1 indirect, 0 uncertain
        ## Indirect: may reach it at run time
        router.js
         at top level, through Chart (literal)
        2|lazy(() => import('./Chart'));
    "#]]
    .assert_eq(&transcript(&repo, &["refs Home.vue::default", "refs Chart"]));
}

#[test]
fn a_route_calls_only_its_own_handler_on_a_line_of_several() {
    let app = "function read() {}\nfunction save() {}\napp.route('/a').get(read).put(save);\n";
    let context = Repo::with(&[("app.js", app)]).json(&["edit-context", "PUT /a"]);
    assert_eq!(
        Vec::from_iter(context["callees"].as_array().unwrap().iter().map(|each| &each["name"])),
        ["save"]
    );
}
