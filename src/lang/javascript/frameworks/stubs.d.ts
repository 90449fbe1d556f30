
// The libraries through which applications pass their own objects. `stores.rs` computes some results.

declare module "rxjs" {
  interface Observer<T> { next: (item: T) => void; error: (error: any) => void; complete: () => void }
  class Subscription {}
  class Observable<T> {
    pipe(): Observable<unknown>;
    subscribe(observer?: ((item: T) => void) | Observer<T>): Subscription;
    toPromise(): Promise<T>;
  }
  class Subject<T> extends Observable<T> { asObservable(): Observable<T> }
  class ReplaySubject<T> extends Subject<T> {}
  class BehaviorSubject<T> extends Subject<T> { constructor(initial: T); value: T; getValue(): T }
  function of<T>(item: T): Observable<T>;
  function from(): Observable<unknown>;
  function fromEvent(): Observable<unknown>;
  function interval(): Observable<number>;
  function timer(): Observable<number>;
  function merge(): Observable<unknown>;
  function combineLatest(): Observable<unknown>;
  function forkJoin(): Observable<unknown>;
  function firstValueFrom<T>(source: Observable<T>): Promise<T>;
  function lastValueFrom<T>(source: Observable<T>): Promise<T>;
}

declare module "@angular/core" {
  import { Subject } from "rxjs";
  interface Signal<T> { (): T }
  interface WritableSignal<T> extends Signal<T> { update(change: (value: T) => T): void; asReadonly(): Signal<T> }
  class EventEmitter<T> extends Subject<T> {}
  class QueryList<T> extends Array<T> { first: T; last: T; get(): T; toArray(): T[] }
  function inject<T>(token: unknown): T;
  function signal<T>(initial: T): WritableSignal<T>;
  function computed<T>(make: () => T): Signal<T>;
  function output<T>(): EventEmitter<T>;
  function input<T>(initial?: T): Signal<T>;
  namespace input { function required<T>(): Signal<T> }
  function model<T>(initial?: T): WritableSignal<T>;
  namespace model { function required<T>(): WritableSignal<T> }
}

declare module "@angular/common/http" {
  import { Observable } from "rxjs";
  class HttpClient {
    get<T>(): Observable<T>; post<T>(): Observable<T>; put<T>(): Observable<T>;
    patch<T>(): Observable<T>; delete<T>(): Observable<T>;
  }
}

declare module "zustand" {
  type Creator<T> = (set: (change: (state: T) => unknown) => void, get: () => T) => T;
  interface Store<T> { (): T; <U>(select: (state: T) => U): U; getState(): T }
  function create<T>(): (make: Creator<T>) => Store<T>;
  function create<T>(make: Creator<T>): Store<T>;
  function createStore<T>(): (make: Creator<T>) => Store<T>;
  function createStore<T>(make: Creator<T>): Store<T>;
}

declare module "zustand/middleware" {
  function persist<F>(make: F, options?: unknown): F;
  function devtools<F>(make: F, options?: unknown): F;
  function subscribeWithSelector<F>(make: F): F;
}

declare module "zustand/middleware/immer" {
  function immer<F>(make: F): F;
}

declare module "pinia" {
  function defineStore(): unknown;
}

declare module "@trpc/server" {
  interface Root { router<T>(procedures: T): T; mergeRouters<T, U>(one: T, other: U): T & U }
  interface RootBuilder { context(): RootBuilder; meta(): RootBuilder; create(): Root }
  const initTRPC: RootBuilder;
}

declare module "@trpc/client" {
  function createTRPCClient<R>(): R;
  function createTRPCProxyClient<R>(): R;
}

declare module "@trpc/react-query" {
  function createTRPCReact<R>(): R;
}

declare module "@trpc/next" {
  function createTRPCNext<R>(): R;
}
