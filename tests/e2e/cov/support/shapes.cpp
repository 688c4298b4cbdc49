// Templates, lambdas and unused inline functions, all of which llvm-cov counts correctly.
template <class T> T larger(T a, T b) {
    if (a > b && b != 0)
        return a;
    return b;
}

template <class T> struct Box {
    T get() { return T(); }
    void unused() {}
};

inline int never() { return 1; }

int main(int argc, char **) {
    auto twice = [](int n) { return n > 3 ? n : 2 * n; };
    if (argc > 5)
        larger('a', 'b');
    return larger(2, 1) + int(larger(1.0, 2.0)) + twice(1) + Box<int>().get() != 6;
}
