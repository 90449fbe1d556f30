
// Foundation, XCTest and SwiftUI, to the same ends. Any method of a view that is not listed gives a view.

struct CGFloat: BinaryFloatingPoint {}
typealias TimeInterval = Double
struct JSONDecoder { func decode<T>(_ type: T.Type, from: Data) -> T {} }
struct PropertyListDecoder { func decode<T>(_ type: T.Type, from: Data) -> T {} }

func XCTAssertEqual<T>(_ one: T, _ other: T, _ message: String = "", file: Any = 0, line: Any = 0) {}
func XCTAssertNotEqual<T>(_ one: T, _ other: T, _ message: String = "", file: Any = 0, line: Any = 0) {}
func XCTUnwrap<T>(_ value: T?, _ message: String = "", file: Any = 0, line: Any = 0) -> T {}
macro require<T>(_ value: T?, _ comment: String = "") -> T

protocol ObservableObject { var objectWillChange: ObservableObjectPublisher { get } }
protocol View {
  func onChange<T>(of: T, initial: Bool = false, _ action: (T, T) -> Void) -> View
  func onChange<T>(of: T, perform: (T) -> Void) -> View
  func sheet<T>(item: Binding<T?>, onDismiss: () -> Void = _, content: (T) -> View) -> View
  func fullScreenCover<T>(item: Binding<T?>, onDismiss: () -> Void = _, content: (T) -> View) -> View
  func navigationDestination<T>(for: T.Type, destination: (T) -> View) -> View
  func environment<T>(_ key: KeyPath<EnvironmentValues, T>, _ value: T) -> View
}
protocol ViewModifier { typealias Content = View }
struct ForEach<Item>: View {
  init(_ items: some Sequence<Item>, id: KeyPath<Item, Any> = _, content: (Item) -> View)
}
struct List<Item>: View {
  init(_ items: some Sequence<Item>, id: KeyPath<Item, Any> = _, selection: Any = 0, rowContent: (Item) -> View)
}
struct AnyView: View {}
struct Button: View {}
struct Color: View {}
struct Divider: View {}
struct EmptyView: View {}
struct Form: View {}
struct Group: View {}
struct HStack: View {}
struct Image: View {}
struct Label: View {}
struct LazyHStack: View {}
struct LazyVStack: View {}
struct Menu: View {}
struct NavigationLink: View {}
struct NavigationStack: View {}
struct Picker: View {}
struct ProgressView: View {}
struct ScrollView: View {}
struct Section: View {}
struct Spacer: View {}
struct TabView: View {}
struct Text: View {}
struct TextField: View {}
struct Toggle: View {}
struct VStack: View {}
struct ZStack: View {}

struct Binding<Value> {
  var wrappedValue: Value
  init(get: () -> Value, set: (Value) -> Void) {}
  subscript<T>(dynamicMember path: KeyPath<Value, T>) -> T {}
  static func constant(_ value: Value) -> Binding<Value> {}
}
struct Environment<Value> {
  var wrappedValue: Value
  init(_ key: KeyPath<EnvironmentValues, Value>)
  init(_ type: Value.Type)
}
