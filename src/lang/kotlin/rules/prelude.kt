// The standard library, as far as it carries a repository's types from one place to another or decides
// between its overloads. The collections, strings and numbers are those of Java's stubs. What is declared
// for an Iterable also serves arrays, sequences, maps and strings.

fun <T, R> T.let(block: (T) -> R): R
fun <T, R> T.run(block: T.() -> R): R
fun <T> T.also(block: (T) -> Unit): T
fun <T> T.apply(block: T.() -> Unit): T
fun <T> T.takeIf(predicate: (T) -> Boolean): T
fun <T> T.takeUnless(predicate: (T) -> Boolean): T
fun <T : AutoCloseable, R> T.use(block: (T) -> R): R
fun <T, R> T.runCatching(block: T.() -> R): Result<R>
fun <T> T.toString(): String
fun <T> T.hashCode(): Int
val <T> T.javaClass: Class<T>
fun <R> run(block: () -> R): R
fun <T, R> with(receiver: T, block: T.() -> R): R
fun <R> synchronized(lock: Any, block: () -> R): R
fun <R> Lock.withLock(action: () -> R): R
fun repeat(times: Int, action: (Int) -> Unit)
fun require(value: Boolean, lazyMessage: () -> Any = {})
fun check(value: Boolean, lazyMessage: () -> Any = {})
fun assert(value: Boolean, lazyMessage: () -> Any = {})
fun <T> requireNotNull(value: T, lazyMessage: () -> Any = {}): T
fun <T> checkNotNull(value: T, lazyMessage: () -> Any = {}): T
fun error(message: Any): Nothing
fun TODO(reason: String = ""): Nothing
fun print(message: Any)
fun println(message: Any = "")
fun <T> minOf(vararg values: T): T
fun <T> maxOf(vararg values: T): T
fun <T> enumValues(): Array<T>
fun <T> enumValueOf(name: String): T
fun <T> assertNotNull(actual: T, message: String = ""): T
fun <T> assertIs(value: Any, message: String = ""): T
fun <T> assertFailsWith(message: String = "", block: () -> Unit): T
fun <T> assertFailsWith(exceptionClass: KClass<T>, block: () -> Unit): T

data class Pair<A, B>(val first: A, val second: B)
data class Triple<A, B, C>(val first: A, val second: B, val third: C)
data class IndexedValue<T>(val index: Int, val value: T)
infix fun <A, B> A.to(that: B): Pair<A, B>
interface KClass<T> { val java: Class<T>; val javaObjectType: Class<T>; val simpleName: String }
val <T> Class<T>.kotlin: KClass<T>
interface Lazy<T> { val value: T; fun getValue(owner: Any, property: Any): T }
fun <T> lazy(mode: Any = 0, initializer: () -> T): Lazy<T>
interface ReadOnlyProperty<T, V> { fun getValue(thisRef: T, property: Any): V }
interface ReadWriteProperty<T, V> : ReadOnlyProperty<T, V>
object Delegates {
    fun <T> notNull(): ReadWriteProperty<Any, T>
    fun <T> observable(initialValue: T, onChange: (Any, T, T) -> Unit): ReadWriteProperty<Any, T>
}
fun <R> runCatching(block: () -> R): Result<R>
class Result<T> {
    fun getOrNull(): T; fun getOrThrow(): T; fun getOrDefault(value: T): T
    fun getOrElse(onFailure: (Throwable) -> T): T; fun <R> map(transform: (T) -> R): Result<R>
    fun onSuccess(action: (T) -> Unit): Result<T>; fun onFailure(action: (Throwable) -> Unit): Result<T>
    fun <R> fold(onSuccess: (T) -> R, onFailure: (Throwable) -> R): R
}

fun Any.toInt(radix: Int = 0): Int
fun Any.toLong(radix: Int = 0): Long
fun Any.toByte(): Byte
fun Any.toShort(): Short
fun Any.toChar(): Char
fun Any.toFloat(): Float
fun Any.toDouble(): Double
val Char.code: Int
fun <T : Number> T.coerceAtLeast(least: T): T
fun <T : Number> T.coerceAtMost(most: T): T
fun <T : Number> T.coerceIn(least: T, most: T): T
interface ClosedRange<T> { val start: T; val endInclusive: T }
interface Progression<T> : Iterable<T>, ClosedRange<T> { infix fun step(step: Number): Progression<T> }
typealias IntRange = Progression<Int>
typealias LongRange = Progression<Long>
typealias CharRange = Progression<Char>
fun <T : Comparable<T>> T.rangeTo(other: T): Progression<T>
fun <T : Comparable<T>> T.rangeUntil(other: T): Progression<T>
infix fun <T : Number> T.until(other: Number): Progression<T>
infix fun <T : Number> T.downTo(other: Number): Progression<T>

fun buildString(capacity: Int = 0, action: StringBuilder.() -> Unit): String
fun String.plus(other: Any): String
fun String.orEmpty(): String
fun String.format(vararg arguments: Any): String
fun String.lowercase(vararg locale: Any): String
fun String.uppercase(vararg locale: Any): String
fun String.trimIndent(): String
fun String.trimMargin(prefix: String = ""): String
fun String.toByteArray(vararg charset: Any): ByteArray
fun String.toCharArray(): CharArray
fun String.toIntOrNull(): Int
fun String.toLongOrNull(): Long
fun CharSequence.trim(vararg what: Any): String
fun CharSequence.substring(vararg bounds: Any): String
fun CharSequence.substringAfter(vararg delimiter: Any): String
fun CharSequence.substringBefore(vararg delimiter: Any): String
fun CharSequence.substringAfterLast(vararg delimiter: Any): String
fun CharSequence.substringBeforeLast(vararg delimiter: Any): String
fun CharSequence.removePrefix(prefix: CharSequence): String
fun CharSequence.removeSuffix(suffix: CharSequence): String
fun CharSequence.replace(old: Any, new: Any, ignoreCase: Boolean = false): String
fun CharSequence.replaceFirstChar(transform: (Char) -> Any): String
fun CharSequence.repeat(times: Int): String
fun CharSequence.take(count: Int): String
fun CharSequence.drop(count: Int): String
fun CharSequence.dropLast(count: Int): String
fun CharSequence.split(vararg delimiters: Any): List<String>
fun CharSequence.lines(): List<String>
fun CharSequence.get(index: Int): Char
fun CharSequence.indexOf(what: Any, startIndex: Int = 0, ignoreCase: Boolean = false): Int
fun CharSequence.lastIndexOf(what: Any, startIndex: Int = 0, ignoreCase: Boolean = false): Int
fun CharSequence.startsWith(what: Any, vararg options: Any): Boolean
fun CharSequence.endsWith(what: Any, vararg options: Any): Boolean
fun <C : CharSequence> C.ifBlank(fallback: () -> C): C
fun <C> C.ifEmpty(fallback: () -> C): C

fun <T> arrayOf(vararg elements: T): Array<T>
fun <T> emptyArray(): Array<T>
fun <T> arrayOfNulls(size: Int): Array<T>
fun byteArrayOf(vararg elements: Byte): ByteArray
fun charArrayOf(vararg elements: Char): CharArray
fun intArrayOf(vararg elements: Int): IntArray
fun longArrayOf(vararg elements: Long): LongArray
fun <T> Array<T>.get(index: Int): T
fun <T> Array<T>.copyOf(size: Int = 0): Array<T>
fun <T> listOf(vararg elements: T): List<T>
fun <T> listOfNotNull(vararg elements: T): List<T>
fun <T> mutableListOf(vararg elements: T): List<T>
fun <T> arrayListOf(vararg elements: T): ArrayList<T>
fun <T> emptyList(): List<T>
fun <T> List(size: Int, init: (Int) -> T): List<T>
fun <T> buildList(capacity: Int = 0, action: List<T>.() -> Unit): List<T>
fun <T> setOf(vararg elements: T): Set<T>
fun <T> mutableSetOf(vararg elements: T): Set<T>
fun <T> hashSetOf(vararg elements: T): HashSet<T>
fun <T> linkedSetOf(vararg elements: T): LinkedHashSet<T>
fun <T> sortedSetOf(vararg elements: T): TreeSet<T>
fun <T> emptySet(): Set<T>
fun <T> buildSet(capacity: Int = 0, action: Set<T>.() -> Unit): Set<T>
fun <K, V> mapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> mutableMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> hashMapOf(vararg pairs: Pair<K, V>): HashMap<K, V>
fun <K, V> linkedMapOf(vararg pairs: Pair<K, V>): LinkedHashMap<K, V>
fun <K, V> emptyMap(): Map<K, V>
fun <K, V> buildMap(capacity: Int = 0, action: Map<K, V>.() -> Unit): Map<K, V>

val <T> Array<T>.size: Int
val <T> Iterable<T>.lastIndex: Int
val <T> Iterable<T>.indices: IntRange
fun <T> List<T>.removeAt(index: Int): T
fun <T> List<T>.orEmpty(): List<T>
fun <T> Set<T>.orEmpty(): Set<T>
fun <T> Set<T>.plus(more: Any): Set<T>
fun <T> Set<T>.minus(fewer: Any): Set<T>
fun <T> Iterable<T>.plus(more: Any): List<T>
fun <T> Iterable<T>.minus(fewer: Any): List<T>
fun <T> Iterable<T>.isNotEmpty(): Boolean
fun <T> Iterable<T>.forEach(action: (T) -> Unit)
fun <T> Iterable<T>.forEachIndexed(action: (Int, T) -> Unit)
fun <T> Iterable<T>.onEach(action: (T) -> Unit): List<T>
fun <T> Iterable<T>.any(predicate: (T) -> Boolean = {}): Boolean
fun <T> Iterable<T>.all(predicate: (T) -> Boolean): Boolean
fun <T> Iterable<T>.none(predicate: (T) -> Boolean = {}): Boolean
fun <T> Iterable<T>.removeAll(predicate: (T) -> Boolean): Boolean
fun <T> Iterable<T>.retainAll(predicate: (T) -> Boolean): Boolean
fun <T> Iterable<T>.count(predicate: (T) -> Boolean = {}): Int
fun <T> Iterable<T>.indexOfFirst(predicate: (T) -> Boolean): Int
fun <T> Iterable<T>.indexOfLast(predicate: (T) -> Boolean): Int
fun <T> Iterable<T>.first(predicate: (T) -> Boolean = {}): T
fun <T> Iterable<T>.firstOrNull(predicate: (T) -> Boolean = {}): T
fun <T> Iterable<T>.last(predicate: (T) -> Boolean = {}): T
fun <T> Iterable<T>.lastOrNull(predicate: (T) -> Boolean = {}): T
fun <T> Iterable<T>.single(predicate: (T) -> Boolean = {}): T
fun <T> Iterable<T>.singleOrNull(predicate: (T) -> Boolean = {}): T
fun <T> Iterable<T>.find(predicate: (T) -> Boolean): T
fun <T> Iterable<T>.findLast(predicate: (T) -> Boolean): T
fun <T> Iterable<T>.elementAt(index: Int): T
fun <T> Iterable<T>.getOrNull(index: Int): T
fun <T> Iterable<T>.getOrElse(index: Int, fallback: (Int) -> T): T
fun <T> Iterable<T>.removeFirstOrNull(): T
fun <T> Iterable<T>.removeLastOrNull(): T
fun <T> Iterable<T>.random(): T
fun <T> Iterable<T>.maxOrNull(): T
fun <T> Iterable<T>.minOrNull(): T
fun <T> Iterable<T>.maxBy(selector: (T) -> Any): T
fun <T> Iterable<T>.minBy(selector: (T) -> Any): T
fun <T> Iterable<T>.maxByOrNull(selector: (T) -> Any): T
fun <T> Iterable<T>.minByOrNull(selector: (T) -> Any): T
fun <T> Iterable<T>.reduce(operation: (T, T) -> T): T
fun <T, R> Iterable<T>.fold(initial: R, operation: (R, T) -> R): R
fun <T, R> Iterable<T>.sumOf(selector: (T) -> R): R
fun <T, R> Iterable<T>.maxOf(selector: (T) -> R): R
fun <T, R> Iterable<T>.minOf(selector: (T) -> R): R
fun <T, R> Iterable<T>.maxOfOrNull(selector: (T) -> R): R
fun <T, R> Iterable<T>.firstNotNullOf(transform: (T) -> R): R
fun <T, R> Iterable<T>.firstNotNullOfOrNull(transform: (T) -> R): R
fun <T> Iterable<T>.filter(predicate: (T) -> Boolean): List<T>
fun <T> Iterable<T>.filterNot(predicate: (T) -> Boolean): List<T>
fun <T> Iterable<T>.filterIndexed(predicate: (Int, T) -> Boolean): List<T>
fun <T> Iterable<T>.filterNotNull(): List<T>
fun <T, C> Iterable<T>.filterTo(destination: C, predicate: (T) -> Boolean): C
fun <R> Iterable<Any>.filterIsInstance(): List<R>
fun <T> Iterable<T>.take(count: Int): List<T>
fun <T> Iterable<T>.takeLast(count: Int): List<T>
fun <T> Iterable<T>.takeWhile(predicate: (T) -> Boolean): List<T>
fun <T> Iterable<T>.drop(count: Int): List<T>
fun <T> Iterable<T>.dropLast(count: Int): List<T>
fun <T> Iterable<T>.dropWhile(predicate: (T) -> Boolean): List<T>
fun <T> Iterable<T>.distinct(): List<T>
fun <T> Iterable<T>.distinctBy(selector: (T) -> Any): List<T>
fun <T> Iterable<T>.reversed(): List<T>
fun <T> Iterable<T>.asReversed(): List<T>
fun <T> Iterable<T>.shuffled(): List<T>
fun <T> Iterable<T>.sorted(): List<T>
fun <T> Iterable<T>.sortBy(selector: (T) -> Any)
fun <T> Iterable<T>.sortedBy(selector: (T) -> Any): List<T>
fun <T> Iterable<T>.sortedByDescending(selector: (T) -> Any): List<T>
fun <T> Iterable<T>.sortedWith(comparator: Comparator<T>): List<T>
fun <T> Iterable<T>.toList(): List<T>
fun <T> Iterable<T>.asList(): List<T>
fun <T> Iterable<T>.toMutableList(): List<T>
fun <T> Iterable<T>.asIterable(): Iterable<T>
fun <T> Iterable<T>.asSequence(): Sequence<T>
fun <T> Iterable<T>.toSet(): Set<T>
fun <T> Iterable<T>.toMutableSet(): Set<T>
fun <T> Iterable<T>.toSortedSet(vararg comparator: Any): Set<T>
fun <T> Iterable<T>.toTypedArray(): Array<T>
fun <T> Iterable<T>.withIndex(): List<IndexedValue<T>>
fun <T> Iterable<T>.chunked(size: Int): List<List<T>>
fun <T> Iterable<T>.partition(predicate: (T) -> Boolean): Pair<List<T>, List<T>>
fun <T> Iterable<Iterable<T>>.flatten(): List<T>
fun <T, R> Iterable<T>.zip(other: Iterable<R>): List<Pair<T, R>>
fun <T, R> Iterable<T>.map(transform: (T) -> R): List<R>
fun <T, R> Iterable<T>.mapNotNull(transform: (T) -> R): List<R>
fun <T, R> Iterable<T>.mapIndexed(transform: (Int, T) -> R): List<R>
fun <T, R> Iterable<T>.mapIndexedNotNull(transform: (Int, T) -> R): List<R>
fun <T, C> Iterable<T>.mapTo(destination: C, transform: (T) -> Any): C
fun <T, C> Iterable<T>.mapNotNullTo(destination: C, transform: (T) -> Any): C
fun <T, C> Iterable<T>.flatMapTo(destination: C, transform: (T) -> Any): C
fun <T, R> Iterable<T>.flatMap(transform: (T) -> Iterable<R>): List<R>
fun <T, K> Iterable<T>.groupBy(keySelector: (T) -> K): Map<K, List<T>>
fun <T, K, V> Iterable<T>.groupBy(keySelector: (T) -> K, valueTransform: (T) -> V): Map<K, List<V>>
fun <T, K> Iterable<T>.associateBy(keySelector: (T) -> K): Map<K, T>
fun <T, K, V> Iterable<T>.associateBy(keySelector: (T) -> K, valueTransform: (T) -> V): Map<K, V>
fun <T, V> Iterable<T>.associateWith(valueSelector: (T) -> V): Map<T, V>
fun <T, K, V> Iterable<T>.associate(transform: (T) -> Pair<K, V>): Map<K, V>
fun <K, V> Iterable<Pair<K, V>>.toMap(): Map<K, V>
fun <T> Iterable<T>.joinToString(vararg options: Any, transform: (T) -> Any = {}): String
fun <T, A> Iterable<T>.joinTo(buffer: A, vararg options: Any, transform: (T) -> Any = {}): A
fun <T> compareBy(vararg selectors: (T) -> Any): Comparator<T>
fun <T> Comparator<T>.thenBy(selector: (T) -> Any): Comparator<T>

val <K, V> Map<K, V>.keys: Set<K>
val <K, V> Map<K, V>.entries: Set<Map.Entry<K, V>>
fun <K, V> Map<K, V>.getValue(key: K): V
fun <K, V> Map<K, V>.getOrPut(key: K, fallback: () -> V): V
fun <K, V> Map<K, V>.getOrElse(key: K, fallback: () -> V): V
fun <K, V> Map<K, V>.plus(more: Any): Map<K, V>
fun <K, V> Map<K, V>.minus(fewer: Any): Map<K, V>
fun <K, V> Map<K, V>.orEmpty(): Map<K, V>
fun <K, V> Map<K, V>.toMap(): Map<K, V>
fun <K, V> Map<K, V>.toMutableMap(): Map<K, V>
fun <K, V> Map<K, V>.toSortedMap(vararg comparator: Any): Map<K, V>
fun <K, V> Map<K, V>.toList(): List<Pair<K, V>>
fun <K, V> Map<K, V>.filter(predicate: (Map.Entry<K, V>) -> Boolean): Map<K, V>
fun <K, V> Map<K, V>.filterNot(predicate: (Map.Entry<K, V>) -> Boolean): Map<K, V>
fun <K, V> Map<K, V>.filterKeys(predicate: (K) -> Boolean): Map<K, V>
fun <K, V> Map<K, V>.filterValues(predicate: (V) -> Boolean): Map<K, V>
fun <K, V, R> Map<K, V>.mapKeys(transform: (Map.Entry<K, V>) -> R): Map<R, V>
fun <K, V, R> Map<K, V>.mapValues(transform: (Map.Entry<K, V>) -> R): Map<K, R>

interface Sequence<T> {
    fun iterator(): Iterator<T>; fun filter(predicate: (T) -> Boolean): Sequence<T>
    fun filterNot(predicate: (T) -> Boolean): Sequence<T>; fun <R> filterIsInstance(): Sequence<R>
    fun <R> map(transform: (T) -> R): Sequence<R>; fun <R> mapNotNull(transform: (T) -> R): Sequence<R>
    fun <R> flatMap(transform: (T) -> Iterable<R>): Sequence<R>; fun take(count: Int): Sequence<T>
}
fun <T> sequenceOf(vararg elements: T): Sequence<T>
fun <T> emptySequence(): Sequence<T>
fun <T> generateSequence(next: () -> T): Sequence<T>
fun <T> generateSequence(seed: T, next: (T) -> T): Sequence<T>

interface Deferred<T> { fun await(): T }
fun <T> runBlocking(context: Any = 0, block: CoroutineScope.() -> T): T
fun <T> withContext(context: Any, block: CoroutineScope.() -> T): T
fun <T> coroutineScope(block: CoroutineScope.() -> T): T
fun <T> CoroutineScope.async(vararg options: Any, block: CoroutineScope.() -> T): Deferred<T>
interface Flow<T> {
    fun collect(action: (T) -> Unit = {}); fun collectLatest(action: (T) -> Unit); fun first(): T; fun toList(): List<T>
    fun <R> map(transform: (T) -> R): Flow<R>; fun <R> flatMapLatest(transform: (T) -> Flow<R>): Flow<R>
    fun filter(predicate: (T) -> Boolean): Flow<T>; fun onEach(action: (T) -> Unit): Flow<T>
}
interface SharedFlow<T> : Flow<T>
interface StateFlow<T> : SharedFlow<T> { val value: T }
class MutableStateFlow<T>(value: T) : StateFlow<T> { fun update(change: (T) -> T); fun asStateFlow(): StateFlow<T> }
