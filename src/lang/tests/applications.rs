//! Templates, generated members and messages, which take files of several kinds.

use expect_test::expect;

use crate::lang::fixture::Fixture;

#[test]
fn an_angular_template_sees_its_component_and_what_that_injects() {
    let fixture = Fixture::new(
        r#"
=== kites.ts
export class Kite { tail = ''; }
export class Kites { all(): Kite[] { return []; } }
=== list.component.ts
import { Component, inject } from '@angular/core';
import { Kites } from './kites';
@Component({ selector: 'app-list', templateUrl: './list.html' })
export class List {
  kites = inject(Kites);
  title = ''; delete() {}
  launch(tail: string) { this.kites.all(); }
}
@Component({ template: `<b (click)="land()">{{ height }}</b>` })
export class Inline { height = 0; land() {} }
=== unowned.component.html
<b>{{ height }}</b>
=== list.html
<h1 [title]="title | uppercase">launch</h1>
@for (kite of kites.all(); track kite) {
  <a (click)="launch(kite.tail)"></a>
}
<i *ngFor="let title of kites.all()">{{ title.tail }}</i>
<b (click)="delete()">{kites.all().length, plural, =1 {One} other {{{title}} more}}</b>
"#,
    );
    expect![[r#"
        list.component.ts:2 Kites
        list.component.ts:5 Kites
        list.component.ts:7 List.kites Kites.all
        list.component.ts:9 Inline.land Inline.height
    "#]]
    .assert_eq(&fixture.edges_from("component.ts"));
    expect![[r#"
        list.html:1 List.title
        list.html:2 List.kites Kites.all
        list.html:3 List.launch Kite.tail
        list.html:5 List.kites Kites.all Kite.tail
        list.html:6 List.delete List.kites Kites.all List.title
        unowned.component.html:1 ?
    "#]]
    .assert_eq(&fixture.edges_from(".html"));
}

#[test]
fn astro_and_mdx_call_what_they_import() {
    let fixture = Fixture::new(
        r#"
=== tools.ts
export function price() {}
export function Card() {}
=== page.astro
---
import { price, Card } from './tools';
---
<Card>price {price()}</Card>
=== page.mdx
import { price, Card } from './tools'

The price is {price()}, and `{price()}` is code.

<Card />

export const Row = () => (
<Card />
)
"#,
    );
    expect![[r#"
        page.astro:2 price Card
        page.astro:4 Card price
    "#]]
    .assert_eq(&fixture.edges_from(".astro"));
    expect![[r#"
        page.mdx:1 price Card
        page.mdx:3 price
        page.mdx:5 Card
        page.mdx:8 Card
    "#]]
    .assert_eq(&fixture.edges_from(".mdx"));
}

#[test]
fn django_reads_fields_in_lookups_and_templates() {
    let fixture = Fixture::new(
        r#"
=== shop/models.py
from django.db import models
class Maker(models.Model):
    town = models.CharField()
class Jar(models.Model):
    seal = models.IntegerField()
    maker = models.ForeignKey(Maker)
    def label(self): ...
=== shop/templatetags/tags.py
from django import template
register = template.Library()
@register.filter
def shout(text): ...
=== shop/views.py
from .models import Jar
Jar.objects.filter(seal__gte=1, maker__town="x").order_by("-seal")
=== shop/templates/jar.html
{% load tags %}
<p>{{ jar.label|shout }}</p>{# jar.seal #}
"#,
    );
    expect![[r#"
        views.py:1 Jar
        views.py:2 Jar Jar.seal Jar.maker Maker.town Jar.seal
    "#]]
    .assert_eq(&fixture.edges_from("views.py"));
    expect![[r#"
        jar.html:2 Jar.label shout
    "#]]
    .assert_eq(&fixture.edges_from(".html"));
}

#[test]
fn a_notebook_is_the_code_of_its_cells() {
    let fixture = Fixture::new(
        r#"
=== tools.py
def load(): ...
=== study.ipynb
{"cells": [
 {"cell_type": "markdown", "source": [
  "Call load()"
 ]},
 {"cell_type": "code", "outputs": [{"text": [
  "load()"
 ]}], "source": [
  "%matplotlib inline\n",
  "from tools import load\n",
  "def plot():\n",
  "    print(\"x\", load())"
 ]}
], "nbformat": 4}
"#,
    );
    expect![[r#"
        function plot 10-11
        function load 1-1
    "#]]
    .assert_eq(&fixture.outline());
    expect![[r#"
        study.ipynb:9 load
        study.ipynb:11 load
    "#]]
    .assert_eq(&fixture.edges_from(".ipynb"));
}

#[test]
fn razor_sees_its_own_code_and_its_model() {
    let fixture = Fixture::new(
        r#"
=== Cart.cs
namespace Shop;
public class Cart { public int Total { get; } public void Clear() {} }
=== Counter.razor
@using Shop
@inject Cart Basket
<p>Total: @Basket.Total, ask@example.org</p>
<button @onclick="Bump">Bump</button>
@code {
    void Bump() { Basket.Clear(); }
}
=== Show.cshtml
@model Shop.Cart
@if (Model.Total > 0) { <b>@Model.Total</b> }
"#,
    );
    expect![[r#"
        Counter.razor:2 Cart
        Counter.razor:3 Basket Cart.Total
        Counter.razor:4 Bump
        Counter.razor:6 Basket Cart.Clear
    "#]]
    .assert_eq(&fixture.edges_from(".razor"));
    expect![[r#"
        Show.cshtml:1 Cart
        Show.cshtml:2 Cart.Total Cart.Total
    "#]]
    .assert_eq(&fixture.edges_from(".cshtml"));
}

#[test]
fn the_toolkits_members_and_a_mediators_requests_lead_to_their_declarations() {
    let fixture = Fixture::new(
        r#"
=== Player.cs
partial class Player {
    [ObservableProperty] private int _volume;
    [RelayCommand] private Task SeekAsync() {}
}
record Pay(int Sum) : IRequest<int>;
class Paying : IRequestHandler<Pay, int> { public Task<int> Handle(Pay request, CancellationToken token) {} }
=== Use.cs
class Use {
    void Run(Player player, IMediator mediator) {
        player.SeekCommand.Execute(player.Volume);
        mediator.Send(new Pay(1));
    }
}
"#,
    );
    expect![[r#"
        Use.cs:2 Player
        Use.cs:3 Player.SeekAsync Player._volume
        Use.cs:4 Pay
    "#]]
    .assert_eq(&fixture.edges_from("Use.cs"));
}

#[test]
fn blade_is_php_and_eloquent_renames_scopes_and_accessors() {
    let fixture = Fixture::new(
        r#"
=== app/Book.php
<?php
namespace App;
use Illuminate\Database\Eloquent\Model;
class Book extends Model {
    function scopeOpen($query) {}
    function getFullTitleAttribute() {}
}
function price() {}
=== resources/views/book.blade.php
{{-- \App\price() --}}
@if (\App\price())
  <p>{{ \App\Book::open()->first()->full_title }} @{{ price() }}</p>
@endif
=== tests/BookTest.php
<?php
describe('a book', function () { it('opens', function () {}); });
"#,
    );
    expect![[r#"
        book.blade.php:2 price
        book.blade.php:3 Book Book.scopeOpen Book.getFullTitleAttribute
    "#]]
    .assert_eq(&fixture.edges_from(".blade.php"));
    expect![[r#"
        class Book 4-7
        method Book.scopeOpen 5-5
        method Book.getFullTitleAttribute 6-6
        function price 8-8
        test a book 2-2
        test a book.opens 2-2
    "#]]
    .assert_eq(&fixture.outline());
}

#[test]
fn a_url_uses_its_route_and_a_name_its_command_from_another_language() {
    let fixture = Fixture::new(
        r#"
=== api.py
from fastapi import FastAPI
app = FastAPI()
@app.get("/api/jars/{id}")
def one(id): ...
@app.post("/api/jars/{id}")
def change(id): ...
@app.get("/api/jars/new")
def form(): ...
=== src-tauri/src/main.rs
#[tauri::command]
fn read_label() {}
=== package.json
{"dependencies": {"next": "16"}}
=== app/jars/new/page.tsx
export default function Page() {}
=== client.ts
import axios from 'axios';
import { invoke } from '@tauri-apps/api/core';
fetch(`/api/jars/${id}?full=1`);
fetch('/api/jars/3', { method: 'POST' });
axios.get('/api/jars/new');
fetch('https://example.org/api/jars/new');
cache.get('/api/jars/new');
invoke('read_label');
api.get('/jars/new');
"#,
    );
    expect![[r#"
        client.ts:3 GET /api/jars/{id}
        client.ts:4 POST /api/jars/{id}
        client.ts:5 GET /api/jars/new
        client.ts:8 read_label
        client.ts:9 GET /api/jars/new
    "#]]
    .assert_eq(&fixture.edges_from("client.ts"));
}

#[test]
fn members_are_found_in_constants_wrappers_stores_and_props() {
    let fixture = Fixture::new(
        r#"
=== parts.tsx
export const PARCEL = { letter: 1, sizes: { small: 1 } } as const;
export function useTrail() {
  const back = useCallback(() => {}, []);
  const forth = () => {};
  return { back, forth };
}
export const api = router({ list: procedure.query(() => []) });
export function Card({ title }: { title: string }) { return <b>{title}</b>; }
function load() {}
export { load as read };
=== store.ts
import { create } from 'zustand';
import { defineStore } from 'pinia';
export const useBears = create((set) => ({ feed: () => set({}) }));
export const useCart = defineStore('cart', { actions: { empty() {} } });
=== use.tsx
import { PARCEL, useTrail, Card } from './parts';
import { useBears, useCart } from './store';
PARCEL.sizes.small;
function Page() {
  const { back, forth } = useTrail();
  useBears((state) => state.feed);
  useCart().empty();
  return <Card title="x"></Card>;
}
async function later() { const { read: get } = await import('./parts'); get(); }
"#,
    );
    expect![[r#"
        use.tsx:1 PARCEL useTrail Card
        use.tsx:2 useBears useCart
        use.tsx:3 PARCEL PARCEL.sizes PARCEL.sizes.small
        use.tsx:5 useTrail.back useTrail.forth useTrail
        use.tsx:6 useBears useBears.feed
        use.tsx:7 useCart useCart.empty
        use.tsx:8 Card Card.title
        use.tsx:10 load load
    "#]]
    .assert_eq(&fixture.edges_from("use.tsx"));
}

#[test]
fn aliases_are_read_from_configuration() {
    let fixture = Fixture::new(
        r#"
=== vite/vite.config.ts
export default { resolve: { alias: { '@ui': path.resolve(__dirname, 'src/ui') } } };
=== vite/src/ui/a.ts
export function ofVite() {}
=== vite/src/use.ts
import { ofVite } from '@ui/a';
=== babel/babel.config.js
module.exports = { plugins: [['module-resolver', { alias: { parts: './lib' } }]] };
=== babel/lib/a.js
export function ofBabel() {}
=== babel/use.ts
import { ofBabel } from 'parts/a';
=== rails/config/importmap.rb
pin "application"
=== rails/app/javascript/application.js
export function ofRails() {}
=== rails/app/javascript/use.ts
import { ofRails } from 'application';
=== deno/deno.json
{"imports": {"$lib/": "./lib/"}}
=== deno/lib/a.ts
export function ofDeno() {}
=== deno/use.ts
import { ofDeno } from '$lib/a.ts';
"#,
    );
    expect![[r#"
        use.ts:1 ofBabel
        use.ts:1 ofDeno
        use.ts:1 ofRails
        use.ts:1 ofVite
    "#]]
    .assert_eq(&fixture.edges_from("use.ts"));
}

#[test]
fn the_blocks_of_a_javascript_suite_are_tests() {
    let fixture = Fixture::new(
        r#"
=== cart.test.ts
describe('a cart', () => {
  it.each([1])('adds %s', () => {});
  test.skip(`is empty`, async () => {});
});
pattern.test('text', () => {});
"#,
    );
    expect![[r#"
        test a cart 1-4
        test a cart.adds %s 2-2
        test a cart.is empty 3-3
    "#]]
    .assert_eq(&fixture.outline());
}
