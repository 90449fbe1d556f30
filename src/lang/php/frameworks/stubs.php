<?php
// What carries an application's classes through Laravel's collections, queries and relations.

namespace Illuminate\Support;

/** @template K @template V @implements \IteratorAggregate<K, V> @implements \ArrayAccess<K, V> */
class Collection implements \IteratorAggregate, \ArrayAccess {
    /** @param callable(V): mixed $callback @return V */
    function first($callback = null, ...$more) {}
    /** @param callable(V): mixed $callback @return V */
    function last($callback = null, ...$more) {}
    /** @param callable(V): mixed $callback @return V */
    function sole($callback = null, ...$more) {}
    /** @return V */
    function firstWhere(...$arguments) {}
    /** @return V */
    function get(...$arguments) {}
    /** @return V */
    function pop(...$arguments) {}
    /** @return V */
    function shift(...$arguments) {}
    /** @return V[] */
    function all(...$arguments) {}
    /** @param callable(V): mixed $callback @return static */
    function each($callback = null, ...$more) {}
    /** @param callable(V): mixed $callback @return static */
    function filter($callback = null, ...$more) {}
    /** @param callable(V): mixed $callback @return static */
    function keyBy($callback = null, ...$more) {}
    /** @param callable(V): mixed $callback @return static */
    function reject($callback = null, ...$more) {}
    /** @param callable(V): mixed $callback @return static */
    function sortBy($callback = null, ...$more) {}
    /** @param callable(V): mixed $callback @return static */
    function sortByDesc($callback = null, ...$more) {}
    /** @param callable(V): mixed $callback @return static */
    function unique($callback = null, ...$more) {}
    /** @return static */
    function reverse(...$arguments) {}
    /** @return static */
    function slice(...$arguments) {}
    /** @return static */
    function take(...$arguments) {}
    /** @return static */
    function values(...$arguments) {}
    /** @return static */
    function where(...$arguments) {}
    /** @return static */
    function whereIn(...$arguments) {}
    /** @template R @param callable(V): R $callback @return Collection<K, R> */
    function map($callback) {}
    /** @param callable(V): mixed $callback @return mixed */
    function contains($callback = null, ...$more) {}
    /** @param callable(V): mixed $callback @return mixed */
    function every($callback = null, ...$more) {}
    /** @param callable(V): mixed $callback @return mixed */
    function flatMap($callback = null, ...$more) {}
    /** @param callable(V): mixed $callback @return mixed */
    function groupBy($callback = null, ...$more) {}
    /** @param callable(V): mixed $callback @return mixed */
    function mapWithKeys($callback = null, ...$more) {}
    /** @param callable(V): mixed $callback @return mixed */
    function sum($callback = null, ...$more) {}
}

namespace Illuminate\Database\Eloquent;

/** @template K @template V @extends \Illuminate\Support\Collection<K, V> */
class Collection extends \Illuminate\Support\Collection {}

/** @template M */
class Builder {
    /** @return M */
    function create(...$arguments) {}
    /** @return M */
    function find(...$arguments) {}
    /** @return M */
    function findOrFail(...$arguments) {}
    /** @return M */
    function first(...$arguments) {}
    /** @return M */
    function firstOrCreate(...$arguments) {}
    /** @return M */
    function firstOrFail(...$arguments) {}
    /** @return M */
    function firstOrNew(...$arguments) {}
    /** @return M */
    function firstWhere(...$arguments) {}
    /** @return M */
    function forceCreate(...$arguments) {}
    /** @return M */
    function make(...$arguments) {}
    /** @return M */
    function sole(...$arguments) {}
    /** @return M */
    function updateOrCreate(...$arguments) {}
    /** @return Collection<int, M> */
    function get(...$arguments) {}
}

class Model {
    /** @return Builder<static> */
    static function query() {}
    /** @return Collection<int, static> */
    static function all(...$arguments) {}
    /** @return Builder<static> */
    function newQuery() {}
    /** @return static */
    function fill(...$arguments) {}
    /** @return static */
    function forceFill(...$arguments) {}
    /** @return static */
    function fresh(...$arguments) {}
    /** @return static */
    function load(...$arguments) {}
    /** @return static */
    function loadMissing(...$arguments) {}
    /** @return static */
    function refresh(...$arguments) {}
    /** @return static */
    function replicate(...$arguments) {}
    /** @template M @param class-string<M> $related @return Relations\BelongsTo<M> */
    function belongsTo($related, ...$keys) {}
    /** @template M @param class-string<M> $related @return Relations\BelongsToMany<M> */
    function belongsToMany($related, ...$keys) {}
    /** @template M @param class-string<M> $related @return Relations\HasMany<M> */
    function hasMany($related, ...$keys) {}
    /** @template M @param class-string<M> $related @return Relations\HasManyThrough<M> */
    function hasManyThrough($related, ...$keys) {}
    /** @template M @param class-string<M> $related @return Relations\HasOne<M> */
    function hasOne($related, ...$keys) {}
    /** @template M @param class-string<M> $related @return Relations\HasOneThrough<M> */
    function hasOneThrough($related, ...$keys) {}
    /** @template M @param class-string<M> $related @return Relations\MorphMany<M> */
    function morphMany($related, ...$keys) {}
    /** @template M @param class-string<M> $related @return Relations\MorphOne<M> */
    function morphOne($related, ...$keys) {}
    /** @template M @param class-string<M> $related @return Relations\MorphToMany<M> */
    function morphToMany($related, ...$keys) {}
    /** @return Relations\MorphTo */
    function morphTo(...$arguments) {}
}

namespace Illuminate\Database\Eloquent\Relations;

use Illuminate\Database\Eloquent\Builder;

/** @template M @extends Builder<M> */
class BelongsTo extends Builder {}
/** @template M @extends Builder<M> */
class BelongsToMany extends Builder {}
/** @template M @extends Builder<M> */
class HasMany extends Builder {}
/** @template M @extends Builder<M> */
class HasManyThrough extends Builder {}
/** @template M @extends Builder<M> */
class HasOne extends Builder {}
/** @template M @extends Builder<M> */
class HasOneThrough extends Builder {}
/** @template M @extends Builder<M> */
class MorphMany extends Builder {}
/** @template M @extends Builder<M> */
class MorphOne extends Builder {}
/** @template M @extends Builder<M> */
class MorphToMany extends Builder {}
/** @template M @extends Builder<M> */
class MorphTo extends Builder {}

namespace Illuminate\Foundation\Auth;

class User extends \Illuminate\Database\Eloquent\Model {}
