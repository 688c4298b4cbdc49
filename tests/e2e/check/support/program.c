/* -DEDITED changes the body of `busy`, and -Dbusy=NAME renames it. */
static volatile int sink;

__attribute__((noinline)) void busy(void) {
    for (int i = 0; i < 1000; i++)
        sink = i;
#ifdef EDITED
    while (sink > 5)
        sink /= 2;
#endif
}

__attribute__((noinline)) static void helper(int round) {
    if (round & sink)
        sink = 0;
}

int main(void) {
    for (int round = 0; round < 100; round++) {
        busy();
        helper(round);
    }
    return 0;
}
