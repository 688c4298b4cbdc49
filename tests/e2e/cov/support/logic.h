#define BOTH(a, b) ((a) && (b))
#define SAME(x) x
#define CLAMP(x)                                                                                   \
    do {                                                                                           \
        if ((BOTH(x > 5, x != 7)))                                                                 \
            x = 5;                                                                                 \
    } while (0)

#define STOP()                                                                                     \
    do {                                                                                           \
        return 0;                                                                                  \
    } while (0)

static inline int unused(int n) { return n ? 1 : 2; }
