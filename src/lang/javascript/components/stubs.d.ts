// What carries a project's own types through the compilers of Vue and Svelte.

import { Ref } from "vue";
import { Readable } from "svelte/store";

// Markup sees through Vue's refs, and `$store` is what a store holds.
export function unwrapped<T>(value: T | Ref<T>): T;
export function held<T>(store: Readable<T>): T;

export function defineModel<T>(): Ref<T>;

export function $state<T>(initial?: T): T;
export namespace $state {
    function raw<T>(initial?: T): T;
    function snapshot<T>(state: T): T;
}
export function $derived<T>(value: T): T;
export namespace $derived {
    function by<T>(make: () => T): T;
}

declare module "svelte/store" {
    interface Readable<T> { subscribe(run: (value: T) => void): unknown }
    interface Writable<T> extends Readable<T> { update(next: (value: T) => T): void }
    function readable<T>(initial?: T): Readable<T>;
    function writable<T>(initial?: T): Writable<T>;
    function get<T>(store: Readable<T>): T;
}
