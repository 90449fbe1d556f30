// The standard library and Guava, as far as they carry a repository's types from one place to another
// or decide between its overloads. A record is a class that nothing extends. A method with a body is one
// that no lambda implements.

class Object {
  String toString(); boolean equals(Object o); int hashCode(); Class<?> getClass(); protected Object clone();
}
record Array$<T>() implements Serializable, Cloneable { int length; T[] clone(); }
interface Serializable {}
interface Cloneable {}
interface Comparable<T> { int compareTo(T o); }
interface AutoCloseable { void close(); }
interface Closeable extends AutoCloseable {}
interface Appendable { Appendable append(char c); Appendable append(CharSequence s); }
interface CharSequence { int length(); char charAt(int i); }
record String() implements CharSequence, Comparable<String>, Serializable {
  static String format(Object... a); static String valueOf(Object... a); static String join(Object... a);
  String substring(int... a); String trim(); String strip(); String replace(Object a, Object b); String intern();
  String replaceAll(String a, String b); String toLowerCase(Object... a); String toUpperCase(Object... a);
  String repeat(int n); String formatted(Object... a); String concat(String s); String[] split(Object... a);
  int indexOf(Object... a); int lastIndexOf(Object... a); int codePointAt(int i); char[] toCharArray();
  byte[] getBytes(Object... a); boolean isEmpty(); boolean contains(Object s); boolean startsWith(Object... a);
  boolean endsWith(String s);
}
record StringBuilder() implements CharSequence, Appendable, Serializable { StringBuilder append(Object... a); }
class Number implements Serializable {
  int intValue(); long longValue(); float floatValue(); double doubleValue(); short shortValue(); byte byteValue();
}
record Boolean() implements Comparable<Boolean>, Serializable {
  static Boolean TRUE, FALSE; static Boolean valueOf(Object o); static boolean parseBoolean(String s);
  boolean booleanValue();
}
record Character() implements Comparable<Character>, Serializable {
  static char MIN_VALUE, MAX_VALUE; static Character valueOf(char c); char charValue();
}
record Byte() implements Number, Comparable<Byte> { static byte MIN_VALUE, MAX_VALUE; static Byte valueOf(Object... a); }
record Short() implements Number, Comparable<Short> {
  static short MIN_VALUE, MAX_VALUE; static Short valueOf(Object... a);
}
record Integer() implements Number, Comparable<Integer> {
  static int MIN_VALUE, MAX_VALUE; static Integer valueOf(Object... a); static int parseInt(Object... a);
  static int compare(int a, int b); static String toString(Object a); static String toHexString(int a);
}
record Long() implements Number, Comparable<Long> {
  static long MIN_VALUE, MAX_VALUE; static Long valueOf(Object... a); static long parseLong(Object... a);
  static String toString(Object a);
}
record Float() implements Number, Comparable<Float> {
  static float MIN_VALUE, MAX_VALUE, NaN, POSITIVE_INFINITY, NEGATIVE_INFINITY; static Float valueOf(Object o);
  static float parseFloat(String s); static int floatToIntBits(float f); static float intBitsToFloat(int i);
}
record Double() implements Number, Comparable<Double> {
  static double MIN_VALUE, MAX_VALUE, NaN, POSITIVE_INFINITY, NEGATIVE_INFINITY; static Double valueOf(Object o);
  static double parseDouble(String s); static long doubleToLongBits(double d); static double longBitsToDouble(long l);
}
class BigInteger extends Number implements Comparable<BigInteger> {
  static BigInteger ZERO, ONE, TEN; static BigInteger valueOf(long l); BigInteger negate(); BigInteger abs();
  BigInteger add(BigInteger b); BigInteger subtract(BigInteger b); BigInteger multiply(BigInteger b);
  BigInteger divide(BigInteger b); BigInteger remainder(BigInteger b); BigInteger mod(BigInteger b);
  BigInteger and(BigInteger b); BigInteger or(BigInteger b); BigInteger xor(BigInteger b); BigInteger not();
  BigInteger shiftLeft(int n); BigInteger shiftRight(int n); BigInteger pow(int n); int signum();
}
class BigDecimal extends Number implements Comparable<BigDecimal> {
  static BigDecimal ZERO, ONE, TEN; static BigDecimal valueOf(Object... a); BigInteger toBigInteger();
}
record Math() {
  static int min(int a, int b); static long min(long a, long b); static double min(double a, double b);
  static int max(int a, int b); static long max(long a, long b); static double max(double a, double b);
  static int abs(int a); static long abs(long a); static double abs(double a); static double floor(double a);
  static double ceil(double a); static double sqrt(double a); static double pow(double a, double b);
}
record System() { static long currentTimeMillis(); static long nanoTime(); static String getProperty(String... a); }
record Class<T>() implements Type, Serializable {
  T cast(Object o); T newInstance(); T[] getEnumConstants(); String getName(); String getSimpleName();
  Class<?> getSuperclass(); Class<?> getComponentType(); Constructor<T> getConstructor(Object... a);
  Constructor<T> getDeclaredConstructor(Object... a); <A> A getAnnotation(Class<A> c);
  <U> Class<U> asSubclass(Class<U> c);
}
interface Type {}
record Constructor<T>() implements Executable { T newInstance(Object... a); }
record Method() implements Executable { Class<?> getReturnType(); Object invoke(Object... a); }
record Field() implements AccessibleObject { Class<?> getType(); Object get(Object o); }
class Executable extends AccessibleObject { Class<?>[] getParameterTypes(); }
class AccessibleObject implements AnnotatedElement, Member {}
interface Member { String getName(); Class<?> getDeclaringClass(); }
interface AnnotatedElement { <A> A getAnnotation(Class<A> c) {} }
class Enum<E> implements Comparable<E>, Serializable {
  String name(); int ordinal(); static <T> T valueOf(Class<T> c, String name);
}
class Throwable implements Serializable { String getMessage(); Throwable getCause(); }
class Error extends Throwable {}
class AssertionError extends Error {}
class Exception extends Throwable {}
class IOException extends Exception {}
class InterruptedException extends Exception {}
class RuntimeException extends Exception {}
class IllegalArgumentException extends RuntimeException {}
class IllegalStateException extends RuntimeException {}
class NullPointerException extends RuntimeException {}
class UnsupportedOperationException extends RuntimeException {}
class Thread implements Runnable { static Thread currentThread(); }
record Objects() {
  static <T> T requireNonNull(T t, Object... a); static <T> T requireNonNullElse(T t, T u);
  static String toString(Object a);
}

interface Runnable { void run(); }
interface Callable<V> { V call(); }
interface Supplier<T> { T get(); }
interface Consumer<T> { void accept(T t); }
interface BiConsumer<T, U> { void accept(T t, U u); }
interface Predicate<T> {
  boolean test(T t); Predicate<T> and(Predicate<T> p) {} Predicate<T> or(Predicate<T> p) {} Predicate<T> negate() {}
}
interface BiPredicate<T, U> { boolean test(T t, U u); }
interface Function<T, R> {
  R apply(T t); <V> Function<T, V> andThen(Function<R, V> f) {} static <A> Function<A, A> identity();
}
interface BiFunction<T, U, R> { R apply(T t, U u); }
interface UnaryOperator<T> extends Function<T, T> {}
interface BinaryOperator<T> extends BiFunction<T, T, T> {}
interface IntFunction<R> { R apply(int i); }
interface ToIntFunction<T> { int applyAsInt(T t); }
interface ToLongFunction<T> { long applyAsLong(T t); }
interface ToDoubleFunction<T> { double applyAsDouble(T t); }
interface Comparator<T> {
  int compare(T a, T b); Comparator<T> reversed() {} <K> Comparator<T> thenComparing(Function<T, K> f) {}
  static <A, K> Comparator<A> comparing(Function<A, K> f, Object... a);
  static <A> Comparator<A> comparingInt(ToIntFunction<A> f); static <A> Comparator<A> comparingLong(ToLongFunction<A> f);
}

interface Iterable<T> { Iterator<T> iterator(); void forEach(Consumer<T> c) {} }
interface Iterator<E> { boolean hasNext(); E next(); void forEachRemaining(Consumer<E> c); }
interface ListIterator<E> extends Iterator<E> { E previous(); }
interface Enumeration<E> { boolean hasMoreElements(); E nextElement(); }
interface Collection<E> extends Iterable<E> {
  int size(); boolean isEmpty(); boolean contains(Object o); boolean add(E e); boolean addAll(Collection<E> c);
  boolean remove(Object o); void clear(); boolean removeIf(Predicate<E> p); Stream<E> stream();
  Stream<E> parallelStream(); Object[] toArray(); <T> T[] toArray(T[] a); <T> T[] toArray(IntFunction<T[]> f);
}
interface List<E> extends Collection<E> {
  E get(int i); E set(int i, E e); E remove(int i); void add(int i, E e); E getFirst(); E getLast(); E removeFirst();
  E removeLast(); int indexOf(Object o); List<E> subList(int a, int b); List<E> reversed();
  ListIterator<E> listIterator(int... i); void sort(Comparator<E> c); void replaceAll(UnaryOperator<E> f);
  static <T> List<T> of(T... a); static <T> List<T> copyOf(Collection<T> c);
}
interface Set<E> extends Collection<E> { static <T> Set<T> of(T... a); static <T> Set<T> copyOf(Collection<T> c); }
interface SortedSet<E> extends Set<E> { E first(); E last(); }
interface NavigableSet<E> extends SortedSet<E> { E floor(E e); E ceiling(E e); E pollFirst(); E pollLast(); }
interface Queue<E> extends Collection<E> { E peek(); E poll(Object... a); E remove(); E element(); }
interface BlockingQueue<E> extends Queue<E> { E take(); }
interface Deque<E> extends Queue<E> {
  E pop(); E getFirst(); E getLast(); E peekFirst(); E peekLast(); E pollFirst(); E pollLast(); E removeFirst();
  E removeLast(); Iterator<E> descendingIterator();
}
class AbstractCollection<E> implements Collection<E> {}
class AbstractList<E> extends AbstractCollection<E> implements List<E> {}
class AbstractSet<E> extends AbstractCollection<E> implements Set<E> {}
class ArrayList<E> extends AbstractList<E> implements Serializable { ArrayList(Collection<E> c) {} }
class CopyOnWriteArrayList<E> implements List<E>, Serializable {}
class LinkedList<E> extends AbstractList<E> implements Deque<E>, Serializable { LinkedList(Collection<E> c) {} }
class Vector<E> extends AbstractList<E> implements Serializable { E elementAt(int i); E lastElement(); }
class Stack<E> extends Vector<E> { E pop(); E peek(); }
class ArrayDeque<E> extends AbstractCollection<E> implements Deque<E>, Serializable {}
class PriorityQueue<E> extends AbstractCollection<E> implements Queue<E>, Serializable {}
class ConcurrentLinkedQueue<E> extends AbstractCollection<E> implements Queue<E>, Serializable {}
class LinkedBlockingQueue<E> extends AbstractCollection<E> implements BlockingQueue<E>, Serializable {}
class HashSet<E> extends AbstractSet<E> implements Serializable { HashSet(Collection<E> c) {} }
class LinkedHashSet<E> extends HashSet<E> { LinkedHashSet(Collection<E> c) {} }
class TreeSet<E> extends AbstractSet<E> implements NavigableSet<E>, Serializable {}
class EnumSet<E> extends AbstractSet<E> implements Serializable {
  static <T> EnumSet<T> of(T... a); static <T> EnumSet<T> allOf(Class<T> c); static <T> EnumSet<T> noneOf(Class<T> c);
}
interface Map<K, V> {
  interface Entry<K, V> { K getKey(); V getValue(); V setValue(V v); }
  int size(); boolean isEmpty(); boolean containsKey(Object k); V get(Object k); V getOrDefault(Object k, V v);
  V put(K k, V v); V putIfAbsent(K k, V v); V remove(Object k); void clear(); void putAll(Map<K, V> m);
  V computeIfAbsent(K k, Function<K, V> f); V compute(K k, BiFunction<K, V, V> f);
  V computeIfPresent(K k, BiFunction<K, V, V> f); V merge(K k, V v, BiFunction<V, V, V> f); Set<K> keySet();
  Collection<V> values(); Set<Entry<K, V>> entrySet(); void forEach(BiConsumer<K, V> c);
  static <A, B> Map<A, B> of(); static <A, B> Map<A, B> of(A k, B v, Object... a);
  static <A, B> Map<A, B> copyOf(Map<A, B> m); static <A, B> Entry<A, B> entry(A k, B v);
}
interface SortedMap<K, V> extends Map<K, V> { K firstKey(); K lastKey(); }
interface NavigableMap<K, V> extends SortedMap<K, V> {
  Map.Entry<K, V> firstEntry(); Map.Entry<K, V> lastEntry(); Map.Entry<K, V> floorEntry(K k);
  Map.Entry<K, V> ceilingEntry(K k);
}
interface ConcurrentMap<K, V> extends Map<K, V> {}
class AbstractMap<K, V> implements Map<K, V> {}
class HashMap<K, V> extends AbstractMap<K, V> implements Serializable { HashMap(Map<K, V> m) {} }
class LinkedHashMap<K, V> extends HashMap<K, V> { LinkedHashMap(Map<K, V> m) {} }
class TreeMap<K, V> extends AbstractMap<K, V> implements NavigableMap<K, V>, Serializable {}
class EnumMap<K, V> extends AbstractMap<K, V> implements Serializable {}
class IdentityHashMap<K, V> extends AbstractMap<K, V> implements Serializable {}
class WeakHashMap<K, V> extends AbstractMap<K, V> {}
class Hashtable<K, V> implements Map<K, V>, Serializable {}
class ConcurrentHashMap<K, V> extends AbstractMap<K, V> implements ConcurrentMap<K, V>, Serializable {}
record Arrays() {
  static <T> List<T> asList(T... a); static <T> Stream<T> stream(T[] a); static <A> A copyOf(A a, int n);
  static <A> A copyOfRange(A a, int i, int j); static <T> void sort(T[] a, Comparator<T> c);
  static String toString(Object a);
}
record Collections() {
  static <T> List<T> emptyList(); static <T> Set<T> emptySet(); static <K, V> Map<K, V> emptyMap();
  static <T> List<T> singletonList(T t); static <T> Set<T> singleton(T t); static <K, V> Map<K, V> singletonMap(K k, V v);
  static <T> List<T> unmodifiableList(List<T> c); static <T> Set<T> unmodifiableSet(Set<T> c);
  static <T> Collection<T> unmodifiableCollection(Collection<T> c); static <K, V> Map<K, V> unmodifiableMap(Map<K, V> m);
  static <T> void sort(List<T> c, Comparator<T> by); static <T> T max(Collection<T> c, Comparator<T>... by);
  static <T> T min(Collection<T> c, Comparator<T>... by);
}
record Optional<T>() {
  static <A> Optional<A> of(A a); static <A> Optional<A> ofNullable(A a); static <A> Optional<A> empty(); T get();
  T orElse(T t); T orElseGet(Supplier<T> s); T orElseThrow(Object... a); boolean isPresent(); Stream<T> stream();
  void ifPresent(Consumer<T> c); void ifPresentOrElse(Consumer<T> c, Runnable r); Optional<T> filter(Predicate<T> p);
  <R> Optional<R> map(Function<T, R> f); <R> Optional<R> flatMap(Function<T, Optional<R>> f);
}
interface Stream<T> extends AutoCloseable {
  static <A> Stream<A> of(A... a); static <A> Stream<A> concat(Stream<A> a, Stream<A> b);
  Stream<T> filter(Predicate<T> p); Stream<T> peek(Consumer<T> c); Stream<T> sorted(Comparator<T>... c);
  Stream<T> distinct(); Stream<T> limit(long n); Stream<T> skip(long n); Stream<T> parallel();
  Stream<T> takeWhile(Predicate<T> p); Stream<T> dropWhile(Predicate<T> p); <R> Stream<R> map(Function<T, R> f);
  <R> Stream<R> flatMap(Function<T, Stream<R>> f); IntStream mapToInt(ToIntFunction<T> f);
  LongStream mapToLong(ToLongFunction<T> f); DoubleStream mapToDouble(ToDoubleFunction<T> f);
  void forEach(Consumer<T> c); void forEachOrdered(Consumer<T> c); boolean anyMatch(Predicate<T> p);
  boolean allMatch(Predicate<T> p); boolean noneMatch(Predicate<T> p); Optional<T> findFirst(); Optional<T> findAny();
  Optional<T> min(Comparator<T> c); Optional<T> max(Comparator<T> c); Optional<T> reduce(BinaryOperator<T> f);
  T reduce(T t, BinaryOperator<T> f); long count(); List<T> toList(); Iterator<T> iterator();
  <A> A[] toArray(IntFunction<A[]> f); <R, A> R collect(Collector<T, A, R> c);
  List<T> collect(ToList<T> c); Set<T> collect(ToSet<T> c);
}
interface IntStream { static IntStream range(int a, int b); <R> Stream<R> mapToObj(IntFunction<R> f); }
interface Collector<T, A, R> {}
// These take their element from the stream, which no argument of theirs tells.
interface ToList<T> extends Collector<T, Object, List<T>> {} interface ToSet<T> extends Collector<T, Object, Set<T>> {}
record Collectors() {
  static <T> ToList<T> toList(); static <T> ToSet<T> toSet();
  static <T> ToList<T> toUnmodifiableList(); static <T> Collector<T, ?, String> joining(Object... a);
  static <T, K, V> Collector<T, ?, Map<K, V>> toMap(Function<T, K> k, Function<T, V> v, Object... a);
  static <T, K> Collector<T, ?, Map<K, List<T>>> groupingBy(Function<T, K> k);
  static <T, K, A, V> Collector<T, ?, Map<K, V>> groupingBy(Function<T, K> k, Collector<T, A, V> c);
}
class Reference<T> { T get(); }
class WeakReference<T> extends Reference<T> { WeakReference(T t) {} }
class SoftReference<T> extends Reference<T> {}
class ThreadLocal<T> { T get(); static <A> ThreadLocal<A> withInitial(Supplier<A> s); }
class AtomicReference<V> implements Serializable {
  AtomicReference(V v) {} V get(); V getAndSet(V v); V updateAndGet(UnaryOperator<V> f);
}
class AtomicInteger extends Number { int get(); int incrementAndGet(); int getAndIncrement(); }
class AtomicLong extends Number { long get(); long incrementAndGet(); long getAndIncrement(); }
class ServiceLoader<S> implements Iterable<S> { static <A> ServiceLoader<A> load(Class<A> c, Object... a); }
interface Future<V> { V get(Object... a); boolean isDone(); }
interface CompletionStage<T> {
  <U> CompletableFuture<U> thenApply(Function<T, U> f); CompletableFuture<Void> thenAccept(Consumer<T> c);
  <U> CompletableFuture<U> thenCompose(Function<T, CompletionStage<U>> f);
  <U> CompletableFuture<U> handle(BiFunction<T, Throwable, U> f);
  CompletableFuture<T> whenComplete(BiConsumer<T, Throwable> c);
}
class CompletableFuture<T> implements Future<T>, CompletionStage<T> {
  T join(); static <U> CompletableFuture<U> completedFuture(U u);
  static <U> CompletableFuture<U> supplyAsync(Supplier<U> s, Object... a);
}

record Preconditions() { static <T> T checkNotNull(T t, Object... a); }
class ImmutableCollection<E> extends AbstractCollection<E> implements Serializable { ImmutableList<E> asList(); }
class ImmutableList<E> extends ImmutableCollection<E> implements List<E> {
  class Builder<E> { Builder<E> add(E... a); Builder<E> addAll(Object a); ImmutableList<E> build(); }
  static <T> ImmutableList<T> of(T... a); static <T> ImmutableList<T> copyOf(Iterable<T> a);
  static <T> ImmutableList<T> copyOf(T[] a); static <T> Builder<T> builder(); ImmutableList<E> reverse();
  static <T> Collector<T, ?, ImmutableList<T>> toImmutableList(); ImmutableList<E> subList(int a, int b);
}
class ImmutableSet<E> extends ImmutableCollection<E> implements Set<E> {
  class Builder<E> { Builder<E> add(E... a); Builder<E> addAll(Object a); ImmutableSet<E> build(); }
  static <T> ImmutableSet<T> of(T... a); static <T> ImmutableSet<T> copyOf(Iterable<T> a);
  static <T> ImmutableSet<T> copyOf(T[] a); static <T> Builder<T> builder();
  static <T> Collector<T, ?, ImmutableSet<T>> toImmutableSet();
}
class ImmutableMap<K, V> implements Map<K, V>, Serializable {
  class Builder<K, V> { Builder<K, V> put(Object... a); Builder<K, V> putAll(Object a); ImmutableMap<K, V> build(); }
  static <A, B> ImmutableMap<A, B> of(); static <A, B> ImmutableMap<A, B> of(A k, B v, Object... a);
  static <A, B> ImmutableMap<A, B> copyOf(Map<A, B> m); static <A, B> Builder<A, B> builder();
  ImmutableSet<K> keySet(); ImmutableCollection<V> values();
}
interface Multimap<K, V> {
  Collection<V> get(K k); Set<K> keySet(); Collection<V> values(); Collection<Map.Entry<K, V>> entries();
  Map<K, Collection<V>> asMap();
}
record Iterables() {
  static <T> T getOnlyElement(Iterable<T> a, T... b); static <T> T getLast(Iterable<T> a, T... b);
  static <T> T getFirst(Iterable<T> a, T b); static <T> T get(Iterable<T> a, int i);
  static <T> Iterable<T> concat(Iterable<T>... a); static <T, R> Iterable<R> transform(Iterable<T> a, Function<T, R> f);
  static <T> Iterable<T> filter(Iterable<T> a, Predicate<T> p); static <T> Iterable<T> filter(Object a, Class<T> c);
}
record Lists() {
  static <T> ArrayList<T> newArrayList(T... a); static <T> ArrayList<T> newArrayList(Iterable<T> a);
  static <T, R> List<R> transform(List<T> a, Function<T, R> f); static <T> List<T> reverse(List<T> a);
}
