// clang-format off
template <class T> concept Small = sizeof(T) < 9 && requires(T t) { t + t; { -t } noexcept; };
template <bool B, class T> struct If { using type = T; };
template <class... T> struct List {};
struct Pair { int a, b; };

template <Small T, auto N, template <class...> class C>
    requires(N > 1)
void constrained(T, Small auto) requires requires(T x) { x * x; } {}
template <class T, typename If<sizeof(T) != 0, int>::type = 0> void enabled(T &&) {}
template <Pair P> void by_value() {}
template <class... T> void spread(List<T *...>, const T &...) {}
template <class T, int N> auto first(T (&a)[N]) -> T (&)[N] { return a; }
template <class T> auto callback(T) -> T (*)(int) noexcept { return nullptr; }
template <class T> auto sum(T a, T b) -> decltype(a + b) { return a + b; }
template <class F> void call(F &&f) { f(1); }
template <class T> void outer(T &&) { call([](auto &&) {}); }

struct Any {
    template <class T> operator T *() const { return nullptr; }
    template <class R, class... A> operator List<R(A...)>() && { return {}; }
    bool operator<(Any) const { return true; }
    void member(int (Any::*)(char) const &, int Pair::*) {}
};
struct Base { Base(int) {} };
struct Derived : Base { using Base::Base; ~Derived() {} };

int main() {
    constrained<int, 3, List>(1, 'c'), enabled(1), by_value<Pair{1, 2}>();
    spread(List<int *, char *>(), 1, 'c'), spread(List<>());
    int two[2];
    first(two), callback('c'), sum(1L, 2L), outer(1.0);
    int *pointer = Any();
    List<void(int, char)> list = Any();
    Any() < Any(), Any().member(nullptr, nullptr);
    Derived derived(1);
}
