// Pointers, cells, locks and other wrappers.

struct Box<T> {}
impl<T> Deref for Box<T> { type Target = T; }
impl<T> Pointer for Box<T> {}
impl<T> Clone for Box<T> { fn clone(self) -> Self; }
impl<T> Default for Box<T> { fn default() -> Self; }
impl<T> Box<T> {
    fn new(value: T) -> Self;
    fn pin(value: T) -> Pin<Self>;
    fn from_raw(raw: *const T) -> Self;
    fn into_raw(this: Self) -> *const T;
    fn leak(this: Self) -> T;
}
struct Rc<T> {}
impl<T> Deref for Rc<T> { type Target = T; }
impl<T> Pointer for Rc<T> {}
impl<T> Clone for Rc<T> { fn clone(self) -> Self; }
impl<T> Default for Rc<T> { fn default() -> Self; }
impl<T> Rc<T> {
    fn new(value: T) -> Self;
    fn pin(value: T) -> Pin<Self>;
    fn from_raw(raw: *const T) -> Self;
    fn into_raw(this: Self) -> *const T;
    fn as_ptr(this: Self) -> *const T;
    fn downgrade(this: Self) -> Weak<T>;
    fn get_mut(this: Self) -> Option<T>;
    fn into_inner(this: Self) -> Option<T>;
    fn make_mut(this: Self) -> T;
    fn unwrap_or_clone(this: Self) -> T;
    fn try_unwrap(this: Self) -> Result<T, Self>;
}
struct Arc<T> {}
impl<T> Deref for Arc<T> { type Target = T; }
impl<T> Pointer for Arc<T> {}
impl<T> Clone for Arc<T> { fn clone(self) -> Self; }
impl<T> Default for Arc<T> { fn default() -> Self; }
impl<T> Arc<T> {
    fn new(value: T) -> Self;
    fn pin(value: T) -> Pin<Self>;
    fn from_raw(raw: *const T) -> Self;
    fn into_raw(this: Self) -> *const T;
    fn as_ptr(this: Self) -> *const T;
    fn downgrade(this: Self) -> Weak<T>;
    fn get_mut(this: Self) -> Option<T>;
    fn into_inner(this: Self) -> Option<T>;
    fn make_mut(this: Self) -> T;
    fn unwrap_or_clone(this: Self) -> T;
    fn try_unwrap(this: Self) -> Result<T, Self>;
}
struct Weak<T> {}
impl<T> Weak<T> { fn upgrade(self) -> Option<Arc<T>>; }
enum Cow<T> { Borrowed(T), Owned(T) }
impl<T> Deref for Cow<T> { type Target = T; }
impl<T> Pointer for Cow<T> {}
impl<T> Clone for Cow<T> {}
impl<T> Cow<T> {
    fn into_owned(self) -> T;
    fn to_mut(self) -> T;
}
struct Pin<T> {}
impl<T> Deref for Pin<T> { type Target = T; }
impl<T> Pin<T> {
    fn new(pointer: T) -> Self;
    fn new_unchecked(pointer: T) -> Self;
    fn as_ref(self) -> Self;
    fn as_mut(self) -> Self;
    fn get_ref(self) -> T;
    fn get_mut(self) -> T;
    fn get_unchecked_mut(self) -> T;
    fn into_inner(this: Self) -> T;
    fn into_inner_unchecked(this: Self) -> T;
    fn set(self, value: T);
    fn map_unchecked<U>(self, f: impl Fn(T) -> U) -> Pin<U>;
    fn map_unchecked_mut<U>(self, f: impl Fn(T) -> U) -> Pin<U>;
}
struct ManuallyDrop<T> {}
impl<T> Deref for ManuallyDrop<T> { type Target = T; }
impl<T> ManuallyDrop<T> {
    fn new(value: T) -> Self;
    fn into_inner(this: Self) -> T;
    fn take(this: Self) -> T;
}
struct MaybeUninit<T> {}
impl<T> MaybeUninit<T> {
    fn new(value: T) -> Self;
    fn assume_init(self) -> T;
    fn assume_init_ref(self) -> T;
    fn assume_init_mut(self) -> T;
    fn assume_init_read(self) -> T;
    fn as_ptr(self) -> *const T;
    fn as_mut_ptr(self) -> *const T;
}
struct pointer<T> {}
impl<T> pointer<T> {
    fn as_ref(self) -> Option<T>;
    fn as_mut(self) -> Option<T>;
    fn read(self) -> T;
    fn add(self, count: usize) -> Self;
    fn sub(self, count: usize) -> Self;
    fn offset(self, count: usize) -> Self;
    fn cast<U>(self) -> *const U;
    fn cast_mut(self) -> Self;
    fn cast_const(self) -> Self;
}
struct NonNull<T> {}
impl<T> NonNull<T> {
    fn new(raw: *const T) -> Option<Self>;
    fn new_unchecked(raw: *const T) -> Self;
    fn from(value: T) -> Self;
    fn as_ref(self) -> T;
    fn as_mut(self) -> T;
    fn as_ptr(self) -> *const T;
    fn cast<U>(self) -> NonNull<U>;
}
struct AtomicPtr<T> {}
impl<T> AtomicPtr<T> {
    fn new(raw: *const T) -> Self;
    fn load<O>(self, order: O) -> *const T;
    fn swap<O>(self, raw: *const T, order: O) -> *const T;
    fn get_mut(self) -> *const T;
    fn compare_exchange(self) -> Result<*const T, *const T>;
    fn compare_exchange_weak(self) -> Result<*const T, *const T>;
}
mod ptr {
    fn read<T>(raw: *const T) -> T;
    fn read_volatile<T>(raw: *const T) -> T;
    fn null<T>() -> *const T;
    fn null_mut<T>() -> *const T;
}
mod mem {
    fn take<T>(place: T) -> T;
    fn replace<T>(place: T, value: T) -> T;
    fn transmute<T, U>(value: T) -> U;
}
mod cmp {
    fn min<T>(one: T, other: T) -> T;
    fn max<T>(one: T, other: T) -> T;
}

struct UnsafeCell<T> {}
impl<T> UnsafeCell<T> {
    fn new(value: T) -> Self;
    fn get(self) -> *const T;
    fn get_mut(self) -> T;
    fn into_inner(self) -> T;
}
struct Cell<T> {}
impl<T> Cell<T> {
    fn new(value: T) -> Self;
    fn get(self) -> T;
    fn get_mut(self) -> T;
    fn take(self) -> T;
    fn into_inner(self) -> T;
    fn replace(self, value: T) -> T;
}
struct RefCell<T> {}
impl<T> RefCell<T> {
    fn new(value: T) -> Self;
    fn borrow(self) -> Guard<T>;
    fn borrow_mut(self) -> Guard<T>;
    fn try_borrow(self) -> Result<Guard<T>>;
    fn try_borrow_mut(self) -> Result<Guard<T>>;
    fn get_mut(self) -> T;
    fn take(self) -> T;
    fn into_inner(self) -> T;
    fn replace(self, value: T) -> T;
}
struct Guard<T> {}
impl<T> Deref for Guard<T> { type Target = T; }
type Ref<T> = Guard<T>;
type RefMut<T> = Guard<T>;
type MutexGuard<T> = Guard<T>;
type RwLockReadGuard<T> = Guard<T>;
type RwLockWriteGuard<T> = Guard<T>;
struct PoisonError<T> {}
impl<T> PoisonError<T> { fn into_inner(self) -> T; }
type LockResult<T> = Result<T, PoisonError<T>>;
struct Mutex<T> {}
impl<T> Mutex<T> {
    fn new(value: T) -> Self;
    fn lock(self) -> LockResult<Guard<T>>;
    fn try_lock(self) -> LockResult<Guard<T>>;
    fn get_mut(self) -> LockResult<T>;
    fn into_inner(self) -> LockResult<T>;
}
struct RwLock<T> {}
impl<T> RwLock<T> {
    fn new(value: T) -> Self;
    fn read(self) -> LockResult<Guard<T>>;
    fn write(self) -> LockResult<Guard<T>>;
    fn try_read(self) -> LockResult<Guard<T>>;
    fn try_write(self) -> LockResult<Guard<T>>;
    fn get_mut(self) -> LockResult<T>;
    fn into_inner(self) -> LockResult<T>;
}
// Another crate's lock, which may give its guard at once, in a `Result` or in a future.
struct AnyLock<T> {}
impl<T> AnyLock<T> {
    fn new(value: T) -> Self;
    fn lock(self) -> AnyGuard<T>;
    fn read(self) -> AnyGuard<T>;
    fn write(self) -> AnyGuard<T>;
    fn try_lock(self) -> AnyGuard<T>;
    fn try_read(self) -> AnyGuard<T>;
    fn try_write(self) -> AnyGuard<T>;
    fn get_mut(self) -> AnyGuard<T>;
    fn into_inner(self) -> AnyGuard<T>;
}
struct AnyGuard<T> {}
impl<T> Deref for AnyGuard<T> { type Target = T; }
impl<T> AnyGuard<T> {
    fn unwrap(self) -> Guard<T>;
    fn expect(self, message: str) -> Guard<T>;
}
impl<T> Future for AnyGuard<T> { type Output = Guard<T>; }
struct OnceCell<T> {}
type OnceLock<T> = OnceCell<T>;
impl<T> OnceCell<T> {
    fn new() -> Self;
    fn get(self) -> Option<T>;
    fn get_mut(self) -> Option<T>;
    fn take(self) -> Option<T>;
    fn into_inner(self) -> Option<T>;
    fn get_or_init(self, f: impl Fn() -> T) -> T;
    fn get_or_try_init<F>(self, f: F) -> Result<T>;
}
struct LazyLock<T> {}
type LazyCell<T> = LazyLock<T>;
impl<T> Deref for LazyLock<T> { type Target = T; }
impl<T> LazyLock<T> { fn new(f: impl Fn() -> T) -> Self; }
struct LocalKey<T> {}
impl<T> LocalKey<T> {
    fn with<R>(self, f: impl Fn(T) -> R) -> R;
    fn try_with<R>(self, f: impl Fn(T) -> R) -> Result<R>;
    fn with_borrow<U, R>(self: LocalKey<RefCell<U>>, f: impl Fn(U) -> R) -> R;
    fn with_borrow_mut<U, R>(self: LocalKey<RefCell<U>>, f: impl Fn(U) -> R) -> R;
}
struct Receiver<T> {}
impl<T> IntoIterator for Receiver<T> { type Item = T; }
impl<T> Receiver<T> {
    fn recv(self) -> Result<T>;
    fn try_recv(self) -> Result<T>;
    fn iter(self) -> Iter<T>;
    fn try_iter(self) -> Iter<T>;
}
mod mpsc { fn channel<T>() -> (Sender<T>, Receiver<T>); }
struct JoinHandle<T> {}
impl<T> JoinHandle<T> { fn join(self) -> Result<T>; }
mod thread { fn spawn<T>(f: impl Fn() -> T) -> JoinHandle<T>; }
struct AssertUnwindSafe<T>(T);
impl<T> Deref for AssertUnwindSafe<T> { type Target = T; }
mod panic { fn catch_unwind<T>(f: impl Fn() -> T) -> Result<T>; }
struct BufReader<T> {}
impl<T> BufReader<T> {
    fn new(inner: T) -> Self;
    fn get_ref(self) -> T;
    fn get_mut(self) -> T;
}
struct BufWriter<T> {}
impl<T> BufWriter<T> {
    fn new(inner: T) -> Self;
    fn get_ref(self) -> T;
    fn get_mut(self) -> T;
}
struct Cursor<T> {}
impl<T> Cursor<T> {
    fn new(inner: T) -> Self;
    fn get_ref(self) -> T;
    fn get_mut(self) -> T;
}
