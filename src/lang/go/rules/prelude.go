// Go's predeclared names, and the parts of its standard library that are generic or often embedded.
// A package's member is named after the import path: sync_atomic_Pointer is Pointer in "sync/atomic".
// Pointers are left out, and so are the parameters that no result depends on.

//go:build ignore

package builtin

type (
	_slice[E any]   struct{}
	_map[K, V any]  struct{}
	_channel[E any] struct{}
	_empty          struct{}

	bool       struct{}
	string     struct{}
	int        struct{}
	int8       struct{}
	int16      struct{}
	int32      struct{}
	int64      struct{}
	uint       struct{}
	uint8      struct{}
	uint16     struct{}
	uint32     struct{}
	uint64     struct{}
	uintptr    struct{}
	float32    struct{}
	float64    struct{}
	complex64  struct{}
	complex128 struct{}
	byte       = uint8
	rune       = int32
	any        interface{}
	comparable interface{}
	error      interface{ Error() string }
)

var nil any

func append[S any](S) S
func cap() int
func clear()
func close()
func complex() complex128
func copy() int
func delete()
func imag() float64
func len() int
func make()
func max[T any](T) T
func min[T any](T) T
func new()
func panic()
func print()
func println()
func real() float64
func recover() any

type (
	fmt_Stringer       interface{ String() string }
	io_Reader          interface{ Read([]byte) (int, error) }
	io_ReaderAt        interface{ ReadAt([]byte, int64) (int, error) }
	io_Writer          interface{ Write([]byte) (int, error) }
	io_Closer          interface{ Close() error }
	io_Seeker          interface{ Seek(int64, int) (int64, error) }
	io_ReadCloser      interface{ io_Reader; io_Closer }
	io_ReadSeeker      interface{ io_Reader; io_Seeker }
	io_ReadWriter      interface{ io_Reader; io_Writer }
	io_WriteCloser     interface{ io_Writer; io_Closer }
	io_ReadWriteCloser interface{ io_Reader; io_WriteCloser }
	sync_Locker        interface{ Lock(); Unlock() }
	sync_Mutex         interface{ sync_Locker; TryLock() bool }
	sync_RWMutex       interface{ sync_Mutex; RLock(); RUnlock(); TryRLock() bool; RLocker() sync_Locker }

	sync_atomic_Pointer[T any] interface{ Load() T; Store(); Swap() T; CompareAndSwap() bool }
	unique_Handle[T any]       interface{ Value() T }
	weak_Pointer[T any]        interface{ Value() T }

	iter_Seq[V any]     = func(func(V) bool)
	iter_Seq2[K, V any] = func(func(K, V) bool)
)

func cmp_Or[T any](...T) T
func errors_AsType[E any]() (E, bool)
func iter_Pull[V any](iter_Seq[V]) (func() (V, bool), func())
func iter_Pull2[K, V any](iter_Seq2[K, V]) (func() (K, V, bool), func())
func maps_All[K, V any](map[K]V) iter_Seq2[K, V]
func maps_Clone[M any](M) M
func maps_Collect[K, V any](iter_Seq2[K, V]) map[K]V
func maps_Keys[K, V any](map[K]V) iter_Seq[K]
func maps_Values[K, V any](map[K]V) iter_Seq[V]
func reflect_TypeAssert[T any]() (T, bool)
func slices_All[E any]([]E) iter_Seq2[int, E]
func slices_AppendSeq[S any](S) S
func slices_Backward[E any]([]E) iter_Seq2[int, E]
func slices_Chunk[S any](S) iter_Seq[S]
func slices_Clip[S any](S) S
func slices_Clone[S any](S) S
func slices_Collect[E any](iter_Seq[E]) []E
func slices_Compact[S any](S) S
func slices_CompactFunc[S any](S) S
func slices_Concat[S any](...S) S
func slices_Delete[S any](S) S
func slices_DeleteFunc[S any](S) S
func slices_Grow[S any](S) S
func slices_Insert[S any](S) S
func slices_Max[E any]([]E) E
func slices_MaxFunc[E any]([]E) E
func slices_Min[E any]([]E) E
func slices_MinFunc[E any]([]E) E
func slices_Repeat[S any](S) S
func slices_Replace[S any](S) S
func slices_Sorted[E any](iter_Seq[E]) []E
func slices_SortedFunc[E any](iter_Seq[E]) []E
func slices_SortedStableFunc[E any](iter_Seq[E]) []E
func slices_Values[E any]([]E) iter_Seq[E]
func sync_OnceValue[F any](F) F
func sync_OnceValues[F any](F) F
func unique_Make[T any](T) unique_Handle[T]
func weak_Make[T any](T) weak_Pointer[T]
