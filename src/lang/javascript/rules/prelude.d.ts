// The parts of the standard library, and of the common view libraries, that carry a project's own
// types from one place to another. A member that is left out counts as foreign.

type Partial<T> = T;
type Required<T> = T;
type Readonly<T> = T;
type NonNullable<T> = T;
type NoInfer<T> = T;
type Pick<T, K> = T;
type Omit<T, K> = T;
type Exclude<T, U> = T;
type Extract<T, U> = T;
// The rules compute these four.
type Awaited<T> = unknown;
type ReturnType<F> = unknown;
type Parameters<F> = unknown;
type InstanceType<C> = unknown;

interface Record<K, V> { [key: string]: V }
interface Number { toFixed(): string; toString(): string }
interface Boolean {}
interface Symbol {}
declare class RegExp { test(): boolean; exec(): string[] }
interface String extends Iterable<string> {
  [index: number]: string;
  split(): string[]; match(): string[]; slice(): string; substring(): string; trim(): string; charAt(): string;
  trimStart(): string; trimEnd(): string; toLowerCase(): string; toUpperCase(): string; repeat(): string;
  replace(): string; replaceAll(): string; padStart(): string; padEnd(): string; concat(): string;
}

interface Iterable<T> {}
interface IteratorResult<T> { value: T }
interface Iterator<T> extends Iterable<T> { next(): IteratorResult<T>; toArray(): T[] }
interface Generator<T> extends Iterator<T> {}
type IterableIterator<T> = Iterator<T>;
type AsyncIterable<T> = Iterable<T>;
type AsyncIterator<T> = Iterator<T>;
type AsyncIterableIterator<T> = Iterator<T>;
type AsyncGenerator<T> = Generator<T>;

type ReadonlyArray<T> = T[];
type ArrayLike<T> = T[];
declare class Array<T> implements Iterable<T> {
  static from<T>(items: Iterable<T>): T[];
  static from<T, U>(items: Iterable<T>, map: (item: T, index: number) => U): U[];
  static of<T>(...items: T[]): T[];
  static isArray(value: unknown): value is unknown[];
  [index: number]: T;
  length: number;
  at(): T; pop(): T; shift(): T; join(): string;
  slice(): T[]; splice(): T[]; concat(): T[]; reverse(): T[]; toReversed(): T[]; fill(): T[];
  values(): Iterator<T>; entries(): Iterator<[number, T]>;
  sort(compare?: (one: T, other: T) => number): T[];
  toSorted(compare?: (one: T, other: T) => number): T[];
  map<U>(each: (item: T, index: number, all: T[]) => U): U[];
  flatMap<U>(each: (item: T, index: number, all: T[]) => U | U[]): U[];
  filter(keep: (item: T, index: number, all: T[]) => unknown): T[];
  find(test: (item: T, index: number, all: T[]) => unknown): T;
  findLast(test: (item: T, index: number, all: T[]) => unknown): T;
  findIndex(test: (item: T, index: number, all: T[]) => unknown): number;
  findLastIndex(test: (item: T, index: number, all: T[]) => unknown): number;
  some(test: (item: T, index: number, all: T[]) => unknown): boolean;
  every(test: (item: T, index: number, all: T[]) => unknown): boolean;
  forEach(each: (item: T, index: number, all: T[]) => void): void;
  reduce(step: (total: T, item: T, index: number) => T): T;
  reduce<U>(step: (total: U, item: T, index: number) => U, initial: U): U;
  reduceRight<U>(step: (total: U, item: T, index: number) => U, initial?: U): U;
}

type ReadonlyMap<K, V> = Map<K, V>;
declare class Map<K, V> implements Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>);
  get(): V; set(): this;
  keys(): Iterator<K>; values(): Iterator<V>; entries(): Iterator<[K, V]>;
  forEach(each: (value: V, key: K) => void): void;
}
declare class WeakMap<K, V> { get(): V; set(): this }

type ReadonlySet<T> = Set<T>;
declare class Set<T> implements Iterable<T> {
  constructor(items?: Iterable<T>);
  add(): this; keys(): Iterator<T>; values(): Iterator<T>;
  forEach(each: (item: T) => void): void;
}
declare class WeakRef<T> { constructor(target: T); deref(): T }

interface PromiseLike<T> {
  then<U>(fulfilled?: (value: T) => U | PromiseLike<U>, rejected?: (reason: any) => unknown): Promise<U>;
}
declare class Promise<T> implements PromiseLike<T> {
  static resolve<T>(value?: T | PromiseLike<T>): Promise<T>;
  static reject(): Promise<never>;
  static all<T>(values: Iterable<T | PromiseLike<T>>): Promise<T[]>;
  static race<T>(values: Iterable<T | PromiseLike<T>>): Promise<T>;
  constructor(run: (resolve: (value: T) => void, reject: (reason: any) => void) => void);
  catch(): Promise<T>; finally(): Promise<T>;
}

declare namespace Object {
  function assign<T, U, V>(target: T, source: U, more?: V): V & U & T;
  function create<T>(prototype: T): T;
  function freeze<T>(value: T): T;
  function seal<T>(value: T): T;
  function keys(): string[];
  function values<T>(record: Record<string, T>): T[];
  function entries<T>(record: Record<string, T>): [string, T][];
}
declare function structuredClone<T>(value: T): T;

declare module "react" {
  type FC<P> = (props: P) => unknown;
  type FunctionComponent<P> = FC<P>;
  type PropsWithChildren<P> = P;
  interface RefObject<T> { current: T }
  type MutableRefObject<T> = RefObject<T>;
  interface Context<T> {}
  class Component<P, S> { props: P; state: S }
  class PureComponent<P, S> extends Component<P, S> {}
  function createContext<T>(initial: T): Context<T>;
  function useContext<T>(context: Context<T>): T;
  function useState<T>(initial?: T | (() => T)): [T, (next: T | ((last: T) => T)) => void];
  function useRef<T>(initial?: T): RefObject<T>;
  function useMemo<T>(make: () => T, inputs?: unknown): T;
  function useCallback<F>(callback: F, inputs?: unknown): F;
  function memo<C>(component: C): C;
  function forwardRef<T, P>(render: (props: P, ref: T) => unknown): FC<P>;
}

declare module "solid-js" {
  type Component<P> = (props: P) => unknown;
  type Accessor<T> = () => T;
  interface Context<T> {}
  function createContext<T>(initial?: T): Context<T>;
  function useContext<T>(context: Context<T>): T;
  function createSignal<T>(initial?: T): [() => T, (next: T | ((last: T) => T)) => void];
  function createMemo<T>(make: () => T): () => T;
}

declare module "vue" {
  interface Ref<T> { value: T }
  type ComputedRef<T> = Ref<T>;
  function ref<T>(initial?: T): Ref<T>;
  function shallowRef<T>(initial?: T): Ref<T>;
  function computed<T>(make: () => T): Ref<T>;
  function reactive<T>(value: T): T;
}
