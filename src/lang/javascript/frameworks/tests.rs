use expect_test::expect;

use crate::lang::fixture::Fixture;

#[test]
fn express_joins_routers_and_keeps_the_order_of_middleware() {
    let fixture = Fixture::new(
        r"
=== app.js
const express = require('express');
const axios = require('axios');
const API = '/api';
const app = module.exports = express();
function log(req, res, next) {}
function auth(req, res, next) {}
function home(req, res) {}
app.get('/', home);
app.use(log);
app.use(`${API}/users`, auth, require('./users'));
app.use('/admin', require('./admin').make());
app.get(where() + '/late', home);
[{ path: '/people', route: require('./users') }].forEach((row) => app.use(row.path, row.route));
axios.get('/users', options);
app.get('env');
=== users.js
const router = require('express').Router();
function show(req, res) {}
function drop(req, res) {}
router.get('/', show);
router.route('/:id')
  .get(show)
  .delete(drop);
module.exports = router;
=== admin.ts
import { Router } from 'express';
export function make() {
  const one: Router = Router(), other = Router();
  one.get('/one', (req, res) => {});
  other.get('/other', (req, res) => {});
  return one;
}
",
    );
    expect![[r#"
        GET /admin/one log
        GET /other
        GET / home
        GET /…/late log home
        GET /api/users log auth show
        GET /people log auth show
        GET /api/users/:id log auth show
        GET /people/:id log auth show
        DELETE /api/users/:id log auth drop
        DELETE /people/:id log auth drop
    "#]]
    .assert_eq(&fixture.routes());
}

#[test]
fn a_chain_of_registrations_is_its_router() {
    let fixture = Fixture::new(
        r"
=== main.ts
import routes from './routes';
function log(req, res, next) {}
app.use(log).use('/v1', routes).get('/ping', ping);
=== routes.ts
import { Router } from 'express';
const tags = Router().get('/tags', list).post('/tags', add);
const api = Router().use(tags);
export default Router().use('/api', api);
",
    );
    expect![[r#"
        GET /ping
        GET /v1/api/tags
        POST /v1/api/tags
    "#]]
    .assert_eq(&fixture.routes());
}

#[test]
fn nest_wires_controllers_guards_and_providers() {
    let fixture = Fixture::new(
        r"
=== src/main.ts
app.setGlobalPrefix('api');
=== src/cats.ts
import { Controller, Get, Module, UseGuards } from '@nestjs/common';
class Guard { canActivate() {} }
class Cats { constructor() {} }
@Controller('cats')
@UseGuards(Guard)
export class CatsController {
  constructor(private cats: Cats) {}
  @Get() all() {}
  @Get(':id') one() {}
  @OnEvent('cat.fed') purr() {}
}
@Module({ controllers: [CatsController], providers: [{ provide: 'CATS', useClass: Cats }] })
class CatsModule {}
",
    );
    expect![[r#"
        GET /api/cats Guard Guard.canActivate CatsController.all
        GET /api/cats/:id Guard Guard.canActivate CatsController.one
    "#]]
    .assert_eq(&fixture.routes());
    expect![[r#"
        src/cats.ts:5 nestjs read Guard
        src/cats.ts:5 nestjs implicit Guard.canActivate
        src/cats.ts:7 nestjs type Cats
        src/cats.ts:8 nestjs implicit CatsController.all
        src/cats.ts:9 nestjs implicit CatsController.one
        src/cats.ts:10 nestjs listen cat.fed
        src/cats.ts:10 nestjs implicit CatsController.purr
        src/cats.ts:12 nestjs read CatsController
        src/cats.ts:12 nestjs read Cats
    "#]]
    .assert_eq(&fixture.framework_edges());
    assert_eq!(fixture.indirect_uses("Cats.constructor"), ["src/cats.ts:7", "src/cats.ts:12"]);
}

#[test]
fn next_takes_paths_from_folders_and_only_in_its_app_folder() {
    let fixture = Fixture::new(
        r#"
=== package.json
{ "dependencies": { "next": "15" } }
=== src/app/layout.tsx
export default function Root() { return <html/>; }
=== src/app/(shop)/layout.tsx
export default function Shop() { return <main/>; }
=== src/app/(shop)/items/[id]/page.tsx
export default function Item() { return <p/>; }
=== src/app/page.jsx
export default () => <p/>;
=== src/app/api/items/route.ts
export async function GET() {}
const save = () => {};
export { save as POST };
=== src/app/_parts/page.tsx
export default function Private() { return <p/>; }
=== src/parts/page.tsx
export default function Plain() { return <p/>; }
"#,
    );
    expect![[r#"
        GET /items/[id] Shop Root Item
        POST /api/items save
        GET /api/items GET
        GET / Root default
    "#]]
    .assert_eq(&fixture.routes());
    assert!(fixture.indirect_uses("Plain").is_empty());
}

#[test]
fn one_string_is_one_event_only_on_one_bus() {
    let fixture = Fixture::new(
        r"
=== a.js
const { EventEmitter } = require('events');
exports.bus = new EventEmitter();
class Job extends EventEmitter { run() { this.emit('done'); } }
exports.Job = Job;
exports.bus.emit('done');
socket.on('chat message', show);
=== b.js
const { bus, Job } = require('./a');
bus.on('done', () => {});
new Job().once('done', () => {});
stream.on('done', () => {});
io.emit('chat message');
button.addEventListener('click', () => {});
new Job()['run']();
",
    );
    expect![[r#"
        a.js:3 event emit a.js::done@3
        a.js:5 event emit done@5
        a.js:6 event listen a.js::chat message
        b.js:2 event listen done@5
        b.js:3 event listen a.js::done@3
        b.js:4 event listen done@4
        b.js:5 event emit a.js::chat message
        b.js:7 literal call Job.run
    "#]]
    .assert_eq(&fixture.framework_edges());
}
