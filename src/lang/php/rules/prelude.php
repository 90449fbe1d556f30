<?php
// What carries the repository's types through the standard library, and what takes a function by its name.

/** @template V */
class __Array {}

/** @template K @template V */
interface Traversable {}

/** @template K @template V @extends Traversable<K, V> */
interface Iterator extends Traversable {
    /** @return V */
    function current();
}

/** @template K @template V @extends Traversable<K, V> */
interface IteratorAggregate extends Traversable {
    /** @return Traversable<K, V> */
    function getIterator();
}

/** @template K @template V */
interface ArrayAccess {
    /** @return V */
    function offsetGet($offset);
}

/** @template K @template V @implements Iterator<K, V> */
class Generator implements Iterator {}

/** @template K @template V @implements Iterator<K, V> @implements ArrayAccess<K, V> */
class ArrayIterator implements Iterator, ArrayAccess {
    /** @param V[] $array */
    function __construct($array = []) {}
}

/** @template K @template V @implements IteratorAggregate<K, V> @implements ArrayAccess<K, V> */
class ArrayObject implements IteratorAggregate, ArrayAccess {}

/** @template V @implements Iterator<int, V> @implements ArrayAccess<int, V> */
class SplDoublyLinkedList implements Iterator, ArrayAccess {
    /** @return V */
    function pop() {}
    /** @return V */
    function shift() {}
    /** @return V */
    function top() {}
    /** @return V */
    function bottom() {}
}

/** @template V @extends SplDoublyLinkedList<V> */
class SplStack extends SplDoublyLinkedList {}

/** @template V @extends SplDoublyLinkedList<V> */
class SplQueue extends SplDoublyLinkedList {
    /** @return V */
    function dequeue() {}
}

/** @template K @template V @implements Iterator<int, K> @implements ArrayAccess<K, V> */
class SplObjectStorage implements Iterator, ArrayAccess {}

class Exception { protected $message, $code, $file, $line; }
class ErrorException extends Exception {}
class InvalidArgumentException extends Exception {}
class LogicException extends Exception {}
class RuntimeException extends Exception {}
class UnexpectedValueException extends Exception {}

/** @template T @param T $object @return class-string<T> */
function get_class($object = null) {}

/** @template V @template R @param callable(V): R $callback @param V[] $array @return R[] */
function array_map($callback, $array, ...$arrays) {}

/** @template V @template R @param V[] $array @param callable(R, V): R $callback @param R $initial @return R */
function array_reduce($array, $callback, $initial = null) {}

/** @template V @param V[] $values @return V[] */
function array_combine($keys, $values) {}

/** @template V @param V[] $array @return V[][] */
function array_chunk($array, ...$options) {}

function array_merge(...$arrays) {}

/** @template V @param V[] $array @return V[] */
function array_values($array, ...$more) {}
/** @template V @param V[] $array @return V[] */
function array_reverse($array, ...$more) {}
/** @template V @param V[] $array @return V[] */
function array_slice($array, ...$more) {}
/** @template V @param V[] $array @return V[] */
function array_splice($array, ...$more) {}
/** @template V @param V[] $array @return V[] */
function array_unique($array, ...$more) {}
/** @template V @param V[] $array @return V[] */
function array_diff($array, ...$more) {}
/** @template V @param V[] $array @return V[] */
function array_diff_key($array, ...$more) {}
/** @template V @param V[] $array @return V[] */
function array_intersect($array, ...$more) {}
/** @template V @param V[] $array @return V[] */
function array_intersect_key($array, ...$more) {}
/** @template V @param V[] $array @return V[] */
function iterator_to_array($array, ...$more) {}

/** @template V @param V[] $array @return V */
function array_pop($array) {}
/** @template V @param V[] $array @return V */
function array_shift($array) {}
/** @template V @param V[] $array @return V */
function array_first($array) {}
/** @template V @param V[] $array @return V */
function array_last($array) {}
/** @template V @param V[] $array @return V */
function current($array) {}
/** @template V @param V[] $array @return V */
function end($array) {}
/** @template V @param V[] $array @return V */
function next($array) {}
/** @template V @param V[] $array @return V */
function prev($array) {}
/** @template V @param V[] $array @return V */
function reset($array) {}

/** @template V @param V[] $array @param callable(V): bool $callback @return V[] */
function array_filter($array, $callback = null, $mode = 0) {}

/** @template V @param V[] $array @param callable(V): bool $callback @return V */
function array_find($array, $callback) {}

/** @template V @param V[] $array @param callable(V): bool $callback */
function array_any($array, $callback, ...$more) {}
/** @template V @param V[] $array @param callable(V): bool $callback */
function array_all($array, $callback, ...$more) {}
/** @template V @param V[] $array @param callable(V): bool $callback */
function array_walk($array, $callback, ...$more) {}

/** @template V @param V[] $array @param callable(V, V): int $callback */
function usort($array, $callback) {}
/** @template V @param V[] $array @param callable(V, V): int $callback */
function uasort($array, $callback) {}

/** @template R @param callable(): R $callback @return R */
function call_user_func($callback, ...$arguments) {}
/** @template R @param callable(): R $callback @return R */
function call_user_func_array($callback, ...$arguments) {}

function function_exists(callable $callback, ...$more) {}
function is_callable(callable $callback, ...$more) {}
function ob_start(callable $callback, ...$more) {}
function register_shutdown_function(callable $callback, ...$more) {}
function set_error_handler(callable $callback, ...$more) {}
function set_exception_handler(callable $callback, ...$more) {}
function spl_autoload_register(callable $callback, ...$more) {}

function array_walk_recursive($subject, callable $callback, ...$more) {}
function pcntl_signal($subject, callable $callback, ...$more) {}
function preg_replace_callback($subject, callable $callback, ...$more) {}
function uksort($subject, callable $callback, ...$more) {}
