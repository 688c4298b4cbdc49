// A little of everything that a profile or a coverage mapping can hold.
#define BOTH(a, b) ((a) && (b))

template <class T> static T twice(T x) { return x + x; }

struct Shape {
    virtual int sides() const { return 0; }
};

struct Square : Shape {
    int sides() const override { return 4; }
};

int unused(int x) { return x ? twice(x) : 1; }

int main(int argc, char **) {
    Shape shape;
    Square square;
    const Shape *volatile shapes[] = {&shape, &square};
    int total = 0;
    for (int i = 0; i < 5; i++) {
#if 0
        total--;
#endif
        if ((BOTH(argc > 0, i > 1)) || total < 0)
            total += shapes[i % 2]->sides();
    }
    return twice(total) + static_cast<int>(twice(0.0)) - 8;
}
