// The members of `std` that carry a project's types from one place to another, or choose among its overloads.
// An iterator is described as a pointer.

template <class T> struct Pointer$ {};
template <class T> struct Const$ {};

template <class A, class B> struct pair { A first; B second; };
template <class... T> struct tuple {};
template <class F> using function = F;
template <class T> using decay_t = T;
template <class T> using remove_cv_t = T;
template <class T> using remove_const_t = T;
template <class T> using remove_cvref_t = T;
template <class T> using remove_reference_t = T;
template <bool B, class T> using enable_if_t = T;
template <bool B, class T, class F> using conditional_t = decltype(B ? T() : F());

template <class T> T move(T value);
template <class T> T forward(T value);
template <class T> T declval();
template <class T> T* addressof(T value);
template <class T> T min(T one, T other);
template <class T> T max(T one, T other);
template <class T, class U> T exchange(T place, U value);
template <class A, class B> pair<A, B> make_pair(A first, B second);
template <class I> I next(I at, ...);
template <class I> I prev(I at, ...);
template <class I> I find(I first, ...);
template <class I> I find_if(I first, ...);
template <class I> I lower_bound(I first, ...);
template <class I> I upper_bound(I first, ...);
template <class I> I min_element(I first, ...);
template <class I> I max_element(I first, ...);

template <class T> struct Holder$ {
    typedef T element_type;
    T* get() const;
    T* release();
    T* operator->() const;
    T& operator*() const;
    T& operator[](size_t) const;
};
template <class T> struct unique_ptr : Holder$<T> { unique_ptr(unique_ptr<T>&&); };
template <class T> struct auto_ptr : Holder$<T> {};
template <class T> struct shared_ptr : Holder$<T> { template <class U> shared_ptr(Holder$<U>); };
template <class T> struct weak_ptr { shared_ptr<T> lock() const; };
template <class T> struct enable_shared_from_this { shared_ptr<T> shared_from_this(); };
template <class T> unique_ptr<T> make_unique(...);
template <class T> shared_ptr<T> make_shared(...);
template <class T> shared_ptr<T> static_pointer_cast(...);
template <class T> shared_ptr<T> dynamic_pointer_cast(...);

template <class T> struct optional : Holder$<T> { optional(T); T& value(); T value_or(...); T& emplace(...); };
template <class T> struct reference_wrapper { reference_wrapper(T); T& get() const; operator T() const; };
template <class T> struct atomic { T load(...) const; T exchange(...); T operator->() const; operator T() const; };
template <class T> struct future { T get(); };

template <class T> struct Items$ {
    typedef T value_type;
    typedef T& reference;
    typedef const T& const_reference;
    typedef T* iterator;
    typedef T* reverse_iterator;
    typedef const T* const_iterator;
    typedef const T* const_reverse_iterator;
    typedef size_t size_type;
    T* begin(); const T* begin() const;
    T* end(); const T* end() const;
    T* rbegin(); const T* rbegin() const;
    T* rend(); const T* rend() const;
    const T* cbegin() const;
    const T* cend() const;
    T* erase(...);
    size_t size() const;
    bool empty() const;
};

template <class T> struct Sequence$ : Items$<T> {
    T& operator[](size_t); const T& operator[](size_t) const;
    T& at(size_t); const T& at(size_t) const;
    T& front(); const T& front() const;
    T& back(); const T& back() const;
    T& top(); const T& top() const;
    T* data(); const T* data() const;
    T& emplace_back(...);
    T* insert(...);
};
template <class T> struct vector : Sequence$<T> {};
template <class T> struct array : Sequence$<T> {};
template <class T> struct deque : Sequence$<T> {};
template <class T> struct list : Sequence$<T> {};
template <class T> struct forward_list : Sequence$<T> {};
template <class T> struct span : Sequence$<T> {};
template <class T> struct initializer_list : Sequence$<T> {};
template <class T> struct queue : Sequence$<T> {};
template <class T> struct priority_queue : Sequence$<T> {};
template <class T> struct stack : Sequence$<T> {};

template <class T> struct Sorted$ : Items$<T> {
    T* find(...); const T* find(...) const;
    T* lower_bound(...); const T* lower_bound(...) const;
    T* upper_bound(...); const T* upper_bound(...) const;
    pair<T*, T*> equal_range(...);
    pair<T*, bool> insert(...);
    pair<T*, bool> emplace(...);
    pair<T*, bool> try_emplace(...);
    size_t count(...) const;
};
template <class T> struct set : Sorted$<T> {};
template <class T> struct multiset : Sorted$<T> {};
template <class T> struct unordered_set : Sorted$<T> {};

template <class K, class V> struct Keyed$ : Sorted$<pair<K, V>> {
    typedef K key_type;
    typedef V mapped_type;
    V& operator[](K);
    V& at(K); const V& at(K) const;
};
template <class K, class V> struct map : Keyed$<K, V> {};
template <class K, class V> struct multimap : Keyed$<K, V> {};
template <class K, class V> struct unordered_map : Keyed$<K, V> {};
template <class K, class V> struct unordered_multimap : Keyed$<K, V> {};

struct string : Sequence$<char> {
    string(const char*);
    const char* c_str() const;
    size_t length() const;
    string substr(...) const;
};
struct string_view : Sequence$<char> {
    string_view(const char*);
    string_view(const string&);
    size_t length() const;
    string_view substr(...) const;
};
string to_string(...);
struct stringstream { string str() const; };
struct ostringstream { string str() const; };
