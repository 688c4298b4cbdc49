/* Dumps the same counts in every way: `work` runs 10 times, and takes its branch 3 times. */
#include "check.h"

volatile int result;

void common(void) { result++; }
void rare(void) { result--; }
void (*volatile target)(void);

__attribute__((noinline)) void call(void) { target(); }

__attribute__((noinline)) void work(int round) {
    target = common;
    if (round < 3)
        target = rare;
    call();
}

static int check_chunk(void *total, const void *bytes, size_t size) {
    CHECK(size > 0 && size <= PROFTALLY_CHUNK_SIZE);
    *(size_t *)total += size;
    return print_raw(NULL, bytes, size);
}

static int refuse(void *calls, const void *bytes, size_t size) {
    (void)bytes, (void)size;
    ++*(int *)calls;
    return 7;
}

static char buffer[8192];

#ifdef CONSTRUCT
extern void (*constructors[])(void), (*constructors_end[])(void);
#endif

int main(void) {
#ifdef CONSTRUCT
    for (void (**constructor)(void) = constructors; constructor != constructors_end; constructor++)
        (*constructor)();
#endif
    size_t size = (size_t)__llvm_profile_get_size_for_buffer();
    CHECK(size + 1 < sizeof buffer);
    for (int round = 0; round < 5; round++)
        work(round);
    __llvm_profile_reset_counters();
    for (int round = 0; round < 10; round++)
        work(round);

    /* Through a buffer at an odd address and back. */
    CHECK(__llvm_profile_get_size_for_buffer() == size);
    buffer[size + 1] = '!';
    CHECK(__llvm_profile_write_buffer(buffer + 1) == 0);
    CHECK(buffer[size + 1] == '!');
    __llvm_profile_reset_counters();
    CHECK(__llvm_profile_check_compatibility(buffer + 1, size) == 0);
    CHECK(__llvm_profile_merge_from_buffer(buffer + 1, 200) != 0);
    CHECK(__llvm_profile_merge_from_buffer(buffer + 1, size) == 0);

    int calls = 0;
    CHECK(proftally_write(refuse, &calls) == 7 && calls == 1);
    size_t total = 0;
    CHECK(proftally_write(check_chunk, &total) == 0 && total <= size);
    print_raw(NULL, buffer + 1, size); /* so the raw lines hold two profiles */
    CHECK(proftally_print(print_line, NULL) == 0);
    CHECK(proftally_print(print_line, NULL) == 0); /* which replaces the first */
    board_print("finished\n");
    return 0;
}
