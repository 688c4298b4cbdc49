// clang-format off
#define BOTH(a, b) ((a) && (b))
#define STORE(x) failures += x
#define NOTE(x) STORE(x)
#define FAIL(x) NOTE(x)
#define CHECK(c, otherwise) \
    if (c)                  \
        ;                   \
    else                    \
        otherwise(1)
int failures;

int complete(int x, int y) { return BOTH(x, y); }
int lacks_a_pair(int x, int y) { return BOTH(x, y); }

int guard(int a, int b, int c) {
    if ((a < 1 || b) && !c)
        return 1;
    return 0;
}

int pick(int n) {
    switch (n) {
    case 1: n++; break;
    }
    CHECK(n > 0, FAIL);
    return n;
}

template <typename T> struct Box {
    virtual int size() { return sizeof(T); }
    template <typename U> operator Box<U>() const { return {}; }
    template <typename U, typename Box<U>::Flag = 0> int flagged(U) { return 0; }
    using Flag = int;
};
struct AVeryLongNameForATypeThatGoesOnAndOnAndOnAndOnAndOnAndOnAndOnAndOnAndOnAndOnAndOnAndOn {};

int main() {
    complete(0, 0), complete(1, 0), complete(1, 1);
    lacks_a_pair(0, 0), lacks_a_pair(1, 1);
    guard(0, 0, 0), pick(1);
    Box<Box<AVeryLongNameForATypeThatGoesOnAndOnAndOnAndOnAndOnAndOnAndOnAndOnAndOnAndOnAndOnAndOn>> a;
    Box<char> b;
    Box<int> c = b;
    return c.size() + c.flagged(1) - 4;
}

template <typename T> T same(T value) { return value; }
#define GETTER(name) int name() { return 1; }
GETTER(called)
GETTER(forgotten)
[[gnu::constructor]] void early() {
    same('c'), called();
    for (long impl = 0; impl < 1234567; impl++) same(impl);
}

template <typename T> bool any(T a, T b) { return a || b; }
[[gnu::constructor]] void earlier() { any(0, 0), any(1, 0), any(0, 1), any(0L, 0L); }
