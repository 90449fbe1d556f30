// The standard library, as far as it carries a repository's types from one place to another, decides between its
// overloads, or is extended by it. A protocol's members stand for its requirements and its extensions alike.

protocol Any {}
protocol AnyObject {}
protocol Sendable {}
protocol Equatable {}
protocol Comparable: Equatable {}
protocol Hashable: Equatable {
  var hashValue: Int { get }
  func hash(into: inout Hasher)
}
protocol Identifiable {
  associatedtype ID
  var id: ID { get }
}
protocol CustomStringConvertible { var description: String { get } }
protocol Error: Sendable { var localizedDescription: String { get } }
protocol CaseIterable { static var allCases: [Self] { get } }
protocol RawRepresentable {
  associatedtype RawValue
  var rawValue: RawValue { get }
  init?(rawValue: RawValue)
}
protocol OptionSet: RawRepresentable {
  func contains(_ member: Self) -> Bool
  func insert(_ member: Self)
  func remove(_ member: Self)
  func union(_ other: Self) -> Self
}
protocol Encodable { func encode(to: Encoder) }
protocol Decodable { init(from: Decoder) }
protocol Codable: Encodable, Decodable {}
protocol Encoder { func container<K>(keyedBy: K.Type) -> KeyedEncodingContainer<K> }
protocol Decoder {
  func container<K>(keyedBy: K.Type) -> KeyedDecodingContainer<K>
  func singleValueContainer() -> SingleValueDecodingContainer
}
protocol SingleValueDecodingContainer { func decode<T>(_ type: T.Type) -> T }
struct KeyedEncodingContainer<K> {
  func encode<T>(_ value: T, forKey: K) {}
  func encodeIfPresent<T>(_ value: T?, forKey: K) {}
}
struct KeyedDecodingContainer<K> {
  func contains(_ key: K) -> Bool {}
  func decode<T>(_ type: T.Type, forKey: K) -> T {}
  func decodeIfPresent<T>(_ type: T.Type, forKey: K) -> T? {}
  func nestedContainer<N>(keyedBy: N.Type, forKey: K) -> KeyedDecodingContainer<N> {}
}

protocol Numeric: Equatable {}
protocol BinaryInteger: Numeric, Comparable, Hashable, Codable, CustomStringConvertible {}
protocol FixedWidthInteger: BinaryInteger {}
protocol FloatingPoint: Numeric, Comparable, Hashable, Codable, CustomStringConvertible {}
protocol BinaryFloatingPoint: FloatingPoint {}
struct Bool: Hashable, Codable {}
struct Int: FixedWidthInteger {}
struct Int8: FixedWidthInteger {}
struct Int16: FixedWidthInteger {}
struct Int32: FixedWidthInteger {}
struct Int64: FixedWidthInteger {}
struct UInt: FixedWidthInteger {}
struct UInt8: FixedWidthInteger {}
struct UInt16: FixedWidthInteger {}
struct UInt32: FixedWidthInteger {}
struct UInt64: FixedWidthInteger {}
struct Double: BinaryFloatingPoint {}
struct Float: BinaryFloatingPoint {}
struct Character: Comparable, Hashable {}

// The types of expressions that convert further than their usual types do.
struct IntegerLiteral: Int {}
struct FloatLiteral: Double {}
struct StringLiteral: String {}
struct ArrayLiteral<Element>: Array<Element> {}
struct DictionaryLiteral<Key, Value>: Dictionary<Key, Value> {}
struct LeadingDot<Name> {}

enum Optional<Wrapped> {
  case none
  case some(Wrapped)
  func map<T>(_ transform: (Wrapped) -> T) -> T? {}
  func flatMap<T>(_ transform: (Wrapped) -> T?) -> T? {}
}
enum Result<Success, Failure> {
  case success(Success)
  case failure(Failure)
  init(catching: () -> Success) where Failure == Error
  func get() -> Success {}
  func map<T>(_ transform: (Success) -> T) -> Result<T, Failure> {}
  func mapError<E>(_ transform: (Failure) -> E) -> Result<Success, E> {}
  func flatMap<T>(_ transform: (Success) -> Result<T, Failure>) -> Result<T, Failure> {}
  func flatMapError<E>(_ transform: (Failure) -> Result<Success, E>) -> Result<Success, E> {}
}
struct KeyPath<Root, Value> {}
typealias WritableKeyPath<Root, Value> = KeyPath<Root, Value>
typealias ReferenceWritableKeyPath<Root, Value> = KeyPath<Root, Value>
typealias PartialKeyPath<Root> = KeyPath<Root, Any>

protocol IteratorProtocol<Element> {
  associatedtype Element
  func next() -> Element?
}
protocol Sequence<Element> {
  associatedtype Element
  var lazy: Self { get }
  func makeIterator() -> any IteratorProtocol<Element>
  func map<T>(_ transform: (Element) -> T) -> [T]
  func compactMap<T>(_ transform: (Element) -> T?) -> [T]
  func flatMap<T>(_ transform: (Element) -> some Sequence<T>) -> [T]
  func filter(_ test: (Element) -> Bool) -> [Element]
  func forEach(_ body: (Element) -> Void)
  func reduce<T>(_ initial: T, _ next: (T, Element) -> T) -> T
  func reduce<T>(into: T, _ update: (T, Element) -> Void) -> T
  func first(where: (Element) -> Bool) -> Element?
  func contains(_ element: Element) -> Bool
  func contains(where: (Element) -> Bool) -> Bool
  func count(where: (Element) -> Bool) -> Int
  func allSatisfy(_ test: (Element) -> Bool) -> Bool
  func min(by: (Element, Element) -> Bool = _) -> Element?
  func max(by: (Element, Element) -> Bool = _) -> Element?
  func sorted(by: (Element, Element) -> Bool = _) -> [Element]
  func reversed() -> [Element]
  func shuffled() -> [Element]
  func enumerated() -> [(offset: Int, element: Element)]
  func joined(separator: String) -> String
  func dropFirst(_ count: Int = 1) -> Self
  func dropLast(_ count: Int = 1) -> Self
  func drop(while: (Element) -> Bool) -> Self
  func prefix(_ count: Int) -> Self
  func prefix(while: (Element) -> Bool) -> Self
  func suffix(_ count: Int) -> Self
  func split(separator: Element, maxSplits: Int = 1, omittingEmptySubsequences: Bool = true) -> [Self]
}
protocol Collection<Element>: Sequence {
  var first: Element? { get }
  var last: Element? { get }
  var count: Int { get }
  var isEmpty: Bool { get }
  subscript(range: Range) -> Self { get }
  subscript(range: ClosedRange) -> Self { get }
  func popFirst() -> Element?
  func last(where: (Element) -> Bool) -> Element?
  func firstIndex(where: (Element) -> Bool) -> Index?
  func firstIndex(of: Element) -> Index?
  func lastIndex(where: (Element) -> Bool) -> Index?
  func randomElement() -> Element?
  func prefix(upTo: Index) -> Self
  func suffix(from: Index) -> Self
}
protocol BidirectionalCollection<Element>: Collection {}
protocol RandomAccessCollection<Element>: BidirectionalCollection {}
protocol MutableCollection<Element>: Collection { func sort(by: (Element, Element) -> Bool = _) }
protocol RangeReplaceableCollection<Element>: Collection {
  subscript(index: Int) -> Element { get }
  func append(_ element: Element)
  func append(contentsOf: [Element])
  func insert(_ element: Element, at: Int)
  func remove(at: Int) -> Element
  func removeFirst() -> Element
  func removeLast() -> Element
  func popLast() -> Element?
  func removeAll(where: (Element) -> Bool)
}
struct Array<Element>: RandomAccessCollection, MutableCollection, RangeReplaceableCollection {
  init(_ elements: some Sequence<Element>)
  init(repeating: Element, count: Int)
}
struct ArraySlice<Element>: RandomAccessCollection, MutableCollection, RangeReplaceableCollection {}
struct Set<Element>: Collection {
  init(_ elements: some Sequence<Element>)
  func insert(_ element: Element) -> (inserted: Bool, memberAfterInsert: Element) {}
  func remove(_ element: Element) -> Element? {}
  func union(_ other: Self) -> Self {}
  func intersection(_ other: Self) -> Self {}
  func subtracting(_ other: Self) -> Self {}
}
struct Dictionary<Key, Value>: Collection {
  typealias Element = (key: Key, value: Value)
  var keys: [Key]
  var values: [Value]
  subscript(key: Key) -> Value? { get }
  subscript(key: Key, default fallback: Value) -> Value { get }
  func filter(_ test: (Element) -> Bool) -> Self {}
  func mapValues<T>(_ transform: (Value) -> T) -> [Key: T] {}
  func compactMapValues<T>(_ transform: (Value) -> T?) -> [Key: T] {}
  func removeValue(forKey: Key) -> Value? {}
  func updateValue(_ value: Value, forKey: Key) -> Value? {}
}
struct Range<Bound>: RandomAccessCollection {
  typealias Element = Bound
  var lowerBound, upperBound: Bound
}
struct ClosedRange<Bound>: RandomAccessCollection {
  typealias Element = Bound
  var lowerBound, upperBound: Bound
}
protocol StringProtocol: BidirectionalCollection, Comparable, Hashable, CustomStringConvertible {
  typealias Element = Character
  func lowercased() -> String
  func uppercased() -> String
  func hasPrefix(_ prefix: String) -> Bool
  func hasSuffix(_ suffix: String) -> Bool
  func contains(_ other: String) -> Bool
  func components(separatedBy: Any) -> [String]
  func trimmingCharacters(in: CharacterSet) -> String
  func replacingOccurrences(of: String, with: String) -> String
}
struct String: StringProtocol, RangeReplaceableCollection, Codable { func append(_ other: String) {} }
struct Substring: StringProtocol, RangeReplaceableCollection {}

protocol AsyncSequence<Element> { associatedtype Element }
struct AsyncStream<Element>: AsyncSequence {}
struct AsyncThrowingStream<Element, Failure>: AsyncSequence {}
struct Mutex<Value> {
  init(_ value: Value)
  func withLock<T>(_ body: (Value) -> T) -> T {}
}
struct Task<Success, Failure> {
  var value: Success
  init(priority: TaskPriority? = nil, operation: () -> Success)
}

func type<T>(of: T) -> T.Type {}
func min<T>(_ first: T, _ others: T...) -> T {}
func max<T>(_ first: T, _ others: T...) -> T {}
func zip<A, B>(_ first: some Sequence<A>, _ second: some Sequence<B>) -> [(A, B)] {}
func print(_ items: Any..., separator: String = "", terminator: String = "") {}
