// The base class library, as far as it carries a repository's types from one place to another or decides
// between its overloads. A struct here is any type that nothing extends.

class Object {
  string ToString(); bool Equals(object o); int GetHashCode(); Type GetType();
  static bool Equals(object a, object b); static bool ReferenceEquals(object a, object b);
}
class Enum { bool HasFlag(Enum flag); static T Parse<T>(params object[] a); static T[] GetValues<T>(); }
class Delegate {}
class Attribute {}
class Exception { string Message; string StackTrace; Exception InnerException; }
class Type { string Name; string FullName; string Namespace; Type BaseType; Type DeclaringType; Type GetElementType();
  Type[] GetGenericArguments(); Type[] GetInterfaces(); Type GetGenericTypeDefinition(); Type MakeGenericType(params Type[] a); }
interface IDisposable { void Dispose(); }
interface IComparable<T> { int CompareTo(T other); }
interface IEquatable<T> { bool Equals(T other); }

struct Boolean {} struct Char {} struct SByte {} struct Byte {} struct Int16 {} struct UInt16 {} struct UInt32 {}
struct Int32 { static int MaxValue, MinValue; static int Parse(params object[] a); }
struct Int64 { static long MaxValue, MinValue; static long Parse(params object[] a); }
struct UInt64 {} struct Single {} struct Double {} struct Decimal {} struct ZeroLiteral {} struct IntegerLiteral {}
struct IntPtr { static IntPtr Zero; static int Size; int ToInt32(); long ToInt64(); }
struct UIntPtr { static UIntPtr Zero; }
struct String : IEnumerable<char> {
  static string Empty; int Length; char this[int i] { get; }
  static string Format(params object[] a); static string Join(params object[] a); static string Concat(params object[] a);
  static bool IsNullOrEmpty(string s); static bool IsNullOrWhiteSpace(string s);
  string Substring(params int[] a); string Trim(params char[] a); string TrimEnd(params char[] a);
  string TrimStart(params char[] a); string Replace(params object[] a); string ToLower(params object[] a);
  string ToUpper(params object[] a); string ToLowerInvariant(); string ToUpperInvariant(); string[] Split(params object[] a);
  int IndexOf(params object[] a); int LastIndexOf(params object[] a); bool StartsWith(params object[] a);
  bool EndsWith(params object[] a); bool Contains(params object[] a);
  static implicit operator ReadOnlySpan<char>(string s);
}
struct StringBuilder { int Length; StringBuilder Append(params object[] a); StringBuilder AppendLine(params object[] a); }

struct DateTime { static DateTime Now, UtcNow, Today, MinValue, MaxValue; }
struct DateTimeOffset { static DateTimeOffset Now, UtcNow, MinValue, MaxValue; static implicit operator DateTimeOffset(DateTime d); }
struct TimeSpan { static TimeSpan Zero; static TimeSpan FromSeconds(double n); static TimeSpan FromMilliseconds(double n); }
struct Guid { static Guid Empty; static Guid NewGuid(); }
struct DateOnly {} struct TimeOnly {} struct Uri {}
interface IFormatProvider {}
class CultureInfo : IFormatProvider { static CultureInfo CurrentCulture, CurrentUICulture, InvariantCulture; }
class Convert {
  static bool ToBoolean(params object[] a); static char ToChar(params object[] a); static byte ToByte(params object[] a);
  static short ToInt16(params object[] a); static int ToInt32(params object[] a); static long ToInt64(params object[] a);
  static uint ToUInt32(params object[] a); static ulong ToUInt64(params object[] a); static float ToSingle(params object[] a);
  static double ToDouble(params object[] a); static decimal ToDecimal(params object[] a); static string ToString(params object[] a);
  static DateTime ToDateTime(params object[] a); static string ToBase64String(params object[] a);
}

struct ReferenceTo<T> {}
struct PointerTo<T> {}
struct Nullable<T> { T Value; bool HasValue; T GetValueOrDefault(); T GetValueOrDefault(T fallback); }
class Array : IEnumerable {
  int Length; static T[] Empty<T>(); static T Find<T>(T[] a, Predicate<T> p); static T[] FindAll<T>(T[] a, Predicate<T> p);
  static void ForEach<T>(T[] a, Action<T> f); static R[] ConvertAll<T, R>(T[] a, Func<T, R> f);
}
struct ArrayOf<T> : Array, IList<T>, IReadOnlyList<T> { Span<T> AsSpan(params int[] a); }
struct Span<T> {
  int Length; T this[int i] { get; } Span<T> Slice(params int[] a); T[] ToArray(); IEnumerator<T> GetEnumerator();
  static implicit operator Span<T>(T[] a); static implicit operator ReadOnlySpan<T>(Span<T> s);
}
struct ReadOnlySpan<T> {
  int Length; T this[int i] { get; } ReadOnlySpan<T> Slice(params int[] a); T[] ToArray(); IEnumerator<T> GetEnumerator();
  static implicit operator ReadOnlySpan<T>(T[] a);
}
struct Memory<T> { Span<T> Span; } struct ReadOnlyMemory<T> { ReadOnlySpan<T> Span; }
class Lazy<T> { Lazy(Func<T> make); Lazy(Func<T> make, object mode); T Value; }
class ThreadLocal<T> { ThreadLocal(Func<T> make); T Value; } struct AsyncLocal<T> { T Value; }
struct WeakReference<T> { bool TryGetTarget(out T target); }
class Tuple<A, B> { A Item1; B Item2; } class Tuple<A, B, C> { A Item1; B Item2; C Item3; }
class Tuple { static Tuple<A, B> Create<A, B>(A a, B b); static Tuple<A, B, C> Create<A, B, C>(A a, B b, C c); }
class Activator { static T CreateInstance<T>(); }
class Interlocked { static T Exchange<T>(ref T at, T value); static T CompareExchange<T>(ref T at, T value, T expected); }
class Volatile { static T Read<T>(ref T at); }

delegate void Action(); delegate void Action<A>(A a); delegate void Action<A, B>(A a, B b);
delegate void Action<A, B, C>(A a, B b, C c); delegate void Action<A, B, C, D>(A a, B b, C c, D d);
delegate void Action<A, B, C, D, E>(A a, B b, C c, D d, E e);
delegate R Func<R>(); delegate R Func<A, R>(A a); delegate R Func<A, B, R>(A a, B b);
delegate R Func<A, B, C, R>(A a, B b, C c); delegate R Func<A, B, C, D, R>(A a, B b, C c, D d);
delegate R Func<A, B, C, D, E, R>(A a, B b, C c, D d, E e);
delegate bool Predicate<T>(T item); delegate int Comparison<T>(T a, T b);
delegate void EventHandler<T>(object sender, T e);
struct Expression<D> { D Compile(); }

struct TaskAwaiter<T> { T GetResult(); }
class Task {
  static Task CompletedTask; static Task<T> FromResult<T>(T result); static Task Delay(params object[] a);
  static Task Run(Action work, params object[] a); static Task<T> Run<T>(Func<Task<T>> work, params object[] a);
  static Task<T> Run<T>(Func<T> work, params object[] a); static Task<T[]> WhenAll<T>(IEnumerable<Task<T>> tasks);
  TaskAwaiter<void> GetAwaiter(); Task ConfigureAwait(bool resume);
}
class Task<T> : Task {
  T Result; TaskAwaiter<T> GetAwaiter(); Task<T> ConfigureAwait(bool resume); Task<T> WaitAsync(params object[] a);
  Task<R> ContinueWith<R>(Func<Task<T>, R> next, params object[] a);
}
struct ValueTask { TaskAwaiter<void> GetAwaiter(); ValueTask ConfigureAwait(bool resume); Task AsTask(); }
struct ValueTask<T> { T Result; TaskAwaiter<T> GetAwaiter(); ValueTask<T> ConfigureAwait(bool resume); Task<T> AsTask(); }
class TaskCompletionSource<T> { Task<T> Task; void SetResult(T result); bool TrySetResult(T result); }
struct CancellationToken { static CancellationToken None; }
class CancellationTokenSource : IDisposable { CancellationToken Token; }

interface IEnumerable {}
interface IEnumerator<T> : IDisposable { T Current; }
interface IEnumerable<T> : IEnumerable { IEnumerator<T> GetEnumerator(); }
interface IAsyncEnumerable<T> { IAsyncEnumerable<T> ConfigureAwait(bool resume); IAsyncEnumerable<T> WithCancellation(object t); }
interface IReadOnlyCollection<T> : IEnumerable<T> { int Count; }
interface IReadOnlyList<T> : IReadOnlyCollection<T> { T this[int i] { get; } }
interface ICollection<T> : IEnumerable<T> { int Count; void Add(T item); bool Contains(T item); bool Remove(T item); void Clear(); }
interface IList<T> : ICollection<T> { T this[int i] { get; } void Insert(int i, T item); int IndexOf(T item); }
interface ISet<T> : ICollection<T> {} interface IReadOnlySet<T> : IReadOnlyCollection<T> {}
interface IGrouping<K, T> : IEnumerable<T> { K Key; }
interface ILookup<K, T> : IEnumerable<IGrouping<K, T>> { IEnumerable<T> this[K key] { get; } }
interface IQueryable<T> : IEnumerable<T> {} interface IOrderedEnumerable<T> : IEnumerable<T> {}
class List<T> : IList<T>, IReadOnlyList<T> {
  List(IEnumerable<T> items); void AddRange(IEnumerable<T> items); T Find(Predicate<T> p); T FindLast(Predicate<T> p);
  List<T> FindAll(Predicate<T> p); int FindIndex(Predicate<T> p); bool Exists(Predicate<T> p); int RemoveAll(Predicate<T> p);
  bool TrueForAll(Predicate<T> p); void ForEach(Action<T> f); void Sort(Comparison<T> order); List<T> GetRange(int at, int n);
  List<R> ConvertAll<R>(Func<T, R> f); ReadOnlyCollection<T> AsReadOnly(); T[] ToArray();
}
class Collection<T> : IList<T>, IReadOnlyList<T> { IList<T> Items; } class ObservableCollection<T> : Collection<T> {}
class ReadOnlyCollection<T> : IList<T>, IReadOnlyList<T> {} class KeyedCollection<K, T> : Collection<T> { T this[K key] { get; } }
class HashSet<T> : ISet<T>, IReadOnlySet<T> {} class SortedSet<T> : ISet<T>, IReadOnlySet<T> { T Min, Max; }
class Queue<T> : IReadOnlyCollection<T> {
  void Enqueue(T item); T Dequeue(); T Peek(); bool TryDequeue(out T item); bool TryPeek(out T item);
}
class Stack<T> : IReadOnlyCollection<T> { void Push(T item); T Pop(); T Peek(); bool TryPop(out T item); bool TryPeek(out T item); }
class ConcurrentQueue<T> : Queue<T> {} class ConcurrentStack<T> : Stack<T> {}
class ConcurrentBag<T> : IReadOnlyCollection<T> { void Add(T item); bool TryTake(out T item); }
struct LinkedListNode<T> { T Value; LinkedListNode<T> Next, Previous; }
class LinkedList<T> : ICollection<T> { LinkedListNode<T> First, Last; }
struct ImmutableArray<T> : IReadOnlyList<T> { static ImmutableArray<T> Empty; int Length; ImmutableArray<T> Add(T item); }
struct ImmutableList<T> : IReadOnlyList<T> { static ImmutableList<T> Empty; ImmutableList<T> Add(T item); }
struct KeyValuePair<K, V> { K Key; V Value; void Deconstruct(out K key, out V value); }
interface IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>> {
  V this[K key] { get; } IEnumerable<K> Keys; IEnumerable<V> Values; bool TryGetValue(K key, out V value);
  bool ContainsKey(K key); V GetValueOrDefault(K key, params V[] fallback);
}
interface IDictionary<K, V> : ICollection<KeyValuePair<K, V>> {
  V this[K key] { get; } ICollection<K> Keys; ICollection<V> Values; bool TryGetValue(K key, out V value);
  bool ContainsKey(K key); void Add(K key, V value); bool TryAdd(K key, V value); bool Remove(K key);
  bool Remove(K key, out V value);
}
class Dictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> {}
class SortedDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> {}
class SortedList<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> {}
class ReadOnlyDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> {}
struct ImmutableDictionary<K, V> : IReadOnlyDictionary<K, V> {}
class ConcurrentDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> {
  V GetOrAdd(K key, Func<K, V> make); V GetOrAdd(K key, V value); bool TryRemove(K key, out V value);
  V AddOrUpdate(K key, object added, Func<K, V, V> update);
}

static class Enumerable {
  static IEnumerable<T> Empty<T>(); static IEnumerable<T> Repeat<T>(T item, int n); static IEnumerable<int> Range(int at, int n);
  static IEnumerable<R> Cast<R>(this IEnumerable s); static IEnumerable<R> OfType<R>(this IEnumerable s);
  static IEnumerable<R> Select<T, R>(this IEnumerable<T> s, Func<T, R> f);
  static IEnumerable<R> Select<T, R>(this IEnumerable<T> s, Func<T, int, R> f);
  static IEnumerable<R> SelectMany<T, R>(this IEnumerable<T> s, Func<T, IEnumerable<R>> f);
  static IEnumerable<R> SelectMany<T, C, R>(this IEnumerable<T> s, Func<T, IEnumerable<C>> f, Func<T, C, R> g);
  static IEnumerable<(T First, U Second)> Zip<T, U>(this IEnumerable<T> s, IEnumerable<U> t);
  static IEnumerable<R> Zip<T, U, R>(this IEnumerable<T> s, IEnumerable<U> t, Func<T, U, R> f);
  static IEnumerable<R> Join<T, U, K, R>(this IEnumerable<T> s, IEnumerable<U> t, Func<T, K> f, Func<U, K> g, Func<T, U, R> h);
  static IEnumerable<IGrouping<K, T>> GroupBy<T, K>(this IEnumerable<T> s, Func<T, K> key);
  static IEnumerable<IGrouping<K, E>> GroupBy<T, K, E>(this IEnumerable<T> s, Func<T, K> key, Func<T, E> item);
  static ILookup<K, T> ToLookup<T, K>(this IEnumerable<T> s, Func<T, K> key);
  static Dictionary<K, T> ToDictionary<T, K>(this IEnumerable<T> s, Func<T, K> key);
  static Dictionary<K, V> ToDictionary<T, K, V>(this IEnumerable<T> s, Func<T, K> key, Func<T, V> value, object by = null);
  static A Aggregate<T, A>(this IEnumerable<T> s, A seed, Func<A, T, A> f);
  static T Aggregate<T>(this IEnumerable<T> s, Func<T, T, T> f);
  static T ElementAt<T>(this IEnumerable<T> s, int i); static T ElementAtOrDefault<T>(this IEnumerable<T> s, int i);
  static IEnumerable<T> Where<T>(this IEnumerable<T> s, Func<T, int, bool> p);
  static bool Contains<T>(this IEnumerable<T> s, T item, object by = null);
  static T Min<T>(this IEnumerable<T> s); static T Max<T>(this IEnumerable<T> s);
  static IEnumerable<T> Where<T>(this IEnumerable<T> s, Func<T, bool> p);
  static IEnumerable<T> SkipWhile<T>(this IEnumerable<T> s, Func<T, bool> p);
  static IEnumerable<T> TakeWhile<T>(this IEnumerable<T> s, Func<T, bool> p);
  static T First<T>(this IEnumerable<T> s, Func<T, bool> p = null);
  static T FirstOrDefault<T>(this IEnumerable<T> s, Func<T, bool> p = null);
  static T Last<T>(this IEnumerable<T> s, Func<T, bool> p = null);
  static T LastOrDefault<T>(this IEnumerable<T> s, Func<T, bool> p = null);
  static T Single<T>(this IEnumerable<T> s, Func<T, bool> p = null);
  static T SingleOrDefault<T>(this IEnumerable<T> s, Func<T, bool> p = null);
  static bool Any<T>(this IEnumerable<T> s, Func<T, bool> p = null);
  static bool All<T>(this IEnumerable<T> s, Func<T, bool> p = null);
  static int Count<T>(this IEnumerable<T> s, Func<T, bool> p = null);
  static IOrderedEnumerable<T> OrderBy<T, K>(this IEnumerable<T> s, Func<T, K> key, object by = null);
  static IOrderedEnumerable<T> OrderByDescending<T, K>(this IEnumerable<T> s, Func<T, K> key, object by = null);
  static IOrderedEnumerable<T> ThenBy<T, K>(this IEnumerable<T> s, Func<T, K> key, object by = null);
  static IOrderedEnumerable<T> ThenByDescending<T, K>(this IEnumerable<T> s, Func<T, K> key, object by = null);
  static IOrderedEnumerable<T> DistinctBy<T, K>(this IEnumerable<T> s, Func<T, K> key, object by = null);
  static T MinBy<T, K>(this IEnumerable<T> s, Func<T, K> key);
  static T MaxBy<T, K>(this IEnumerable<T> s, Func<T, K> key);
  static R Min<T, R>(this IEnumerable<T> s, Func<T, R> f);
  static R Max<T, R>(this IEnumerable<T> s, Func<T, R> f);
  static R Sum<T, R>(this IEnumerable<T> s, Func<T, R> f);
  static R Average<T, R>(this IEnumerable<T> s, Func<T, R> f);
  static IEnumerable<T> Skip<T>(this IEnumerable<T> s, params object[] a);
  static IEnumerable<T> Take<T>(this IEnumerable<T> s, params object[] a);
  static IEnumerable<T> SkipLast<T>(this IEnumerable<T> s, params object[] a);
  static IEnumerable<T> TakeLast<T>(this IEnumerable<T> s, params object[] a);
  static IEnumerable<T> Distinct<T>(this IEnumerable<T> s, params object[] a);
  static IEnumerable<T> Reverse<T>(this IEnumerable<T> s, params object[] a);
  static IEnumerable<T> Concat<T>(this IEnumerable<T> s, params object[] a);
  static IEnumerable<T> Union<T>(this IEnumerable<T> s, params object[] a);
  static IEnumerable<T> Except<T>(this IEnumerable<T> s, params object[] a);
  static IEnumerable<T> Intersect<T>(this IEnumerable<T> s, params object[] a);
  static IEnumerable<T> Append<T>(this IEnumerable<T> s, params object[] a);
  static IEnumerable<T> Prepend<T>(this IEnumerable<T> s, params object[] a);
  static IEnumerable<T> DefaultIfEmpty<T>(this IEnumerable<T> s, params object[] a);
  static IEnumerable<T> AsEnumerable<T>(this IEnumerable<T> s, params object[] a);
  static IEnumerable<T> AsQueryable<T>(this IEnumerable<T> s, params object[] a);
  static IEnumerable<T> AsParallel<T>(this IEnumerable<T> s, params object[] a);
  static T[] ToArray<T>(this IEnumerable<T> s);
  static List<T> ToList<T>(this IEnumerable<T> s);
  static HashSet<T> ToHashSet<T>(this IEnumerable<T> s);
  static ImmutableArray<T> ToImmutableArray<T>(this IEnumerable<T> s);
  static ImmutableList<T> ToImmutableList<T>(this IEnumerable<T> s);
}

interface IServiceProvider { T GetService<T>(); T GetRequiredService<T>(); IEnumerable<T> GetServices<T>(); }
