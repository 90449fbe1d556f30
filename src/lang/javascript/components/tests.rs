//! In markup, a marker is plain text.

use expect_test::expect;

use crate::facts::{Facts, Passage, ProblemKind};
use crate::lang::Dialect;
use crate::lang::fixture::{Fixture, check_calls, check_edges};

#[test]
fn a_setup_script_shares_its_names_with_the_template() {
    check_edges(
        r#"
=== user.ts
export class User { greet() {} }
export function load(): User[] { return [] } // => User
=== Card.vue
<script setup lang="ts">
import type { User } from './user' // => User
const props = withDefaults(defineProps<{ owner: User }>(), {}) // => User
props.owner.greet() // => props, owner, User.greet
</script>
<template><b @click="owner.greet()" /></template> // => owner, User.greet
=== List.vue
<template>
  <UserCard v-for="(user, load) in users" :key="load" @pick="user.greet(); picked = user" /> // => Card.vue::default, users, User.greet, picked
  <user-card #default="{ users }">{{ users }} // => Card.vue::default, ?users
  </user-card> // => Card.vue::default
  <p v-if="users.some(picked => picked.greet())">{{ load().length < 2 }}</p> // => users, User.greet, load
  <button v-focus :picked :[users]="1" title="load" ref="input">load</button> // => vFocus, picked, users, input
  <!-- {{ load() }} -->
  <i v-pre>{{ load() }}</i>
</template>
<script setup lang="ts">
import { ref } from 'vue'
import UserCard from './Card.vue' // => Card.vue::default
import Button from './Card.vue' // => Card.vue::default
import { load } from './user' // => load
const users = ref(load()), picked = ref(), input = ref(), vFocus = {} // => load
</script>
<style>p { color: v-bind(picked) }</style> // => picked
"#,
    );
}

#[test]
fn options_become_members_and_the_template_sees_only_those() {
    check_edges(
        r#"
=== tools.js
export function format() {}
export const paging = { methods: { turn() {} } }
=== Row/index.vue
<script>export default { name: 'Row', methods: { blink() {} } }</script>
=== Lazy.vue
<template><p /></template>
=== Table.vue
<template>
  <table-row v-for="row in rows" :n="total | money" @click="save" /> // => Row, Table.rows, Table.total, Table.money, Table.save
  <lazy slot-scope="{ rows }" :rows="rows" @next="turn(pageSize, blink)" /> // => default, ?rows, paging.methods.turn, Table.pageSize, Row.blink
  {{ format(data) }} // => ?format, Table.data@17
</template>
<script>
import TableRow from './Row' // => Row
import { format, paging } from './tools' // => format, paging
export default {
  name: 'Table',
  components: { TableRow, Lazy: () => import('./Lazy.vue') }, // => Row, default
  mixins: [paging], // => paging
  extends: TableRow, // => Row
  filters: { money() {} },
  data() { return { rows: [], size: this.pageSize } }, // => Table.pageSize
  props:
    ['page-size', 'data'],
  computed: { total: { get() { return this.rows } } }, // => Table.rows
  watch: { size: 'save' }, // => Table.size, Table.save
  created() { this.save(this.data) }, // => Table.save, Table.data@17
  methods: {
    save: debounce(function () { format(this.total) }), // => format, Table.total
  },
}
</script>
"#,
    );
}

#[test]
fn setup_functions_and_classes_are_components_too() {
    check_calls(
        r#"
=== A.vue
<script>
export default defineComponent({ setup() { function open() {} const shut = () => {}; return { open, close: shut } } }) // => default.setup.open, default.setup.shut
</script>
<template><a @click="open()" @blur="shut()" /></template> // => default.setup.open
=== B.vue
<script lang="ts">export default class B extends Vue { run() {} }</script>
<template><a @click="run" /></template> // => B.run
"#,
    );
}

#[test]
fn what_a_framework_imports_is_found_by_its_conventions() {
    check_edges(
        r#"
=== site/package.json
{ "devDependencies": { "nuxt": "4" } }
=== site/app/components/user/Card.vue
<template><Avatar /></template> // => site/app/components/Avatar.vue::default
=== site/app/components/Avatar.vue
<template><LazyUserCard /></template> // => site/app/components/user/Card.vue::default
=== site/app/composables/cart.ts
export function useCart() {}
=== site/app/pages/index.vue
<script setup>useCart()</script> // => useCart
<template>{{ useCart() }}</template> // => useCart
=== plain/package.json
{}
=== plain/components/Tag.vue
<script>export default { name: 'Tag' }</script>
=== plain/components/SvgIcon/index.vue
<script setup>useCart()</script>
<template><Tag /><svg-icon /><Avatar /></template> // => ?Tag, ?Avatar, plain/components/SvgIcon/index.vue::default
"#,
    );
}

#[test]
fn svelte_markup_sees_scripts_stores_and_its_own_locals() {
    check_edges(
        r#"
=== src/lib/cart.svelte.ts
import { writable } from 'svelte/store'
export class Item { price() {} }
export const items = writable<Item[]>([]) // => Item
export const first = $state(new Item()) // => Item
export async function load() { return first } // => first
=== src/lib/Row.svelte
<script context="module">export function reset() {}</script>
<script>export let value; reset()</script> // => reset
<svelte:self bind:value /> // => src/lib/Row.svelte::default, value
=== src/routes/+page.svelte
<script lang="ts">
  import Row, { reset } from '$lib/Row.svelte' // => src/lib/Row.svelte::default, reset
  import { items, first, load } from '$lib/cart.svelte' // => items, first, load
  $: count = $items.length // => items
</script>
{#each $items as first, load (first.price())} // => items, Item.price
  <Row {first} on:click={() => { reset('}') }} title="a {count} reset" use:reset /> // => src/lib/Row.svelte::default, reset, count
  {@const items = load} {items}
{:else}
  {first.price()} {count} // => first, Item.price, count
{/each}
{#await load() then reset} {reset.price()} {:catch count} {count} {/await} // => load, Item.price
<p>{@render reset(`${count}`)} // => count
{#snippet reset(count)} {count} {/snippet}</p>
<Row let:load {...first}>{load} // => src/lib/Row.svelte::default, first
</Row> // => src/lib/Row.svelte::default
<svelte:head><script src={count}>reset()</script></svelte:head> // => count
<style>p { color: count }</style>
"#,
    );
}

#[test]
fn symbols_stand_at_their_true_places() {
    let source = "<template>\n  <p>é {{ total }}</p>\n</template>\n<script>const a = 1</script><script setup>\nfunction total() {}\n</script>\n";
    expect![[r#"
        class default 1-6
        constant a 4-4
        function total 5-5
        constructor default.<template> 1-3
    "#]]
    .assert_eq(&Fixture::new(&format!("=== A.vue\n{source}")).outline());
    let block = Dialect::of_path("A.vue").unwrap().extract(source.as_bytes());
    let facts = Facts::open(&block).unwrap();
    assert_eq!(
        facts.references().map(|site| (site.line, site.column)).collect::<Vec<_>>(),
        [(2, 11)]
    );
    assert_eq!(
        facts.symbols_named(facts.find_name("a").unwrap()).next().unwrap().1.name_column.get(),
        14
    );
}

#[test]
fn a_tag_runs_the_template_and_components_may_form_chains_and_cycles() {
    let link = |n: usize| {
        let (base, methods) =
            (format!("C{}.vue", (n + 1) % 30), if n == 0 { "go() {}" } else { "" });
        format!(
            "=== C{n}.vue\n<script>import B from './{base}'\nexport default {{ extends: B, methods: {{ {methods} }} }}</script>\n\
             <template><p @click=\"go\" /></template> // => default.go\n"
        )
    };
    check_calls(&(0..30).map(link).collect::<String>());
    let pair = Fixture::new(
        "=== A.svelte\n<p />\n=== B.svelte\n<script>import A from './A.svelte'</script>\n<A />\n",
    );
    assert_eq!(pair.indirect_uses("A.svelte::default.<template>"), ["B.svelte:2"]);
}

#[test]
fn text_and_comments_of_the_markup_are_no_code() {
    let source = "<script>total // total\n</script><!-- total --><p>total</p>";
    let offsets: Vec<_> = source.match_indices("total").map(|(offset, _)| offset).collect();
    let passages = Dialect::of_path("A.svelte").unwrap().passages(source, &offsets);
    assert_eq!(passages, [Passage::Code, Passage::Comment, Passage::Comment, Passage::String]);
}

#[test]
fn bad_input_gives_a_problem_and_the_rest_of_the_facts() {
    let deep = format!("<template>{}</template>", "<b>".repeat(5000));
    for (path, source, kind) in [
        (
            "a.vue",
            "<script>function f() {\n  g(\n}\nfunction kept() {}</script>",
            ProblemKind::Syntax,
        ),
        (
            "a.vue",
            "<template lang=\"pug\">p {{ a }}</template><script>function kept() {}</script>",
            ProblemKind::Syntax,
        ),
        (
            "a.vue",
            "<template><p :a=\"(\"></template><script>function kept() {}</script>",
            ProblemKind::Syntax,
        ),
        ("a.vue", &format!("{deep}<script>function kept() {{}}"), ProblemKind::Syntax),
        ("a.vue", "def f():\n  pass\n<script>function kept() {}</script>", ProblemKind::Syntax),
        ("a.svelte", "{#if a <script>function kept() {}</script>", ProblemKind::Syntax),
        ("a.svelte", &format!("{deep}<script>function kept() {{}}</script>"), ProblemKind::TooDeep),
        (
            "a.svelte",
            "def f():\n  return {1: 2 3}\n<script>function kept() {}</script>",
            ProblemKind::Syntax,
        ),
    ] {
        let block = Dialect::of_path(path).unwrap().extract(source.as_bytes());
        let facts = Facts::open(&block).unwrap();
        assert!(facts.problems().iter().any(|problem| problem.kind == kind), "{source:.80}");
        assert!(facts.find_name("kept").is_some(), "{source:.80}");
    }
}

#[test]
fn no_jumble_of_markup_panics() {
    let pieces = "<|>|</|/>|{|}|{{|}}|\"|'|`|${|\\|/|=| |\n|é|<!--|<template>|</template>|<script>|</script>|<style>v-bind(|)|(|<A | v-for=\"| in | as |{#each |{#await |{:then |{#snippet |{/each}|:[|]|#a|let:|$a|use:|,";
    let (pieces, mut random): (Vec<_>, _) =
        (pieces.split('|').collect(), fastrand::Rng::with_seed(6));
    for _ in 0..1500 {
        let source: String = ["<template>"]
            .into_iter()
            .chain((0..20).map(|_| pieces[random.usize(..pieces.len())]))
            .collect();
        for path in ["a.vue", "a.svelte"] {
            assert!(
                Facts::open(&Dialect::of_path(path).unwrap().extract(source.as_bytes())).is_ok(),
                "{source}"
            );
        }
    }
}
