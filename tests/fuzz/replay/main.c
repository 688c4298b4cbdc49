/* Runs a fuzz target without libFuzzer: on each file in a folder, and on mutations of each. */
#include "cli/frame/messages.h"
#include "os/file.h"
#include "os/folder.h"
#include "support/fuzz.h"
#include "support/random.h"

#include <stdio.h>

enum { MUTATIONS_PER_INPUT = 200 };

static pt_error *replay(void *input_count, const char *path) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    pt_bytes original;
    PT_TRY(pt_read_file(path, &arena, &original));
    ++*(size_t *)input_count;

    for (uint64_t round = 0; round <= MUTATIONS_PER_INPUT && original.size; round++) {
        uint64_t seed = round;
        size_t size = round % 4 == 1 ? 1 + random_below(&seed, original.size) : original.size;
        /* A buffer of the exact size lets AddressSanitizer see a read past the end. */
        PT_SCOPED(pt_free_pointer) uint8_t *copy = malloc(size);
        PT_TRY_ALLOC(copy);
        memcpy(copy, original.data, size);
        for (uint64_t edits = round ? 1 + random_below(&seed, 3) : 0; edits; edits--)
            copy[random_below(&seed, size)] = (uint8_t)random_next(&seed);
        LLVMFuzzerTestOneInput(copy, size);
    }
    return NULL;
}

int main(int argc, char **argv) {
    if (argc != 2)
        return pt_exit_status(pt_error_new(PT_ERROR_USAGE, "usage: %s FOLDER", argv[0]));
    size_t input_count = 0;
    pt_walk walk = {.visit_file = replay, .context = &input_count};
    if (pt_exit_status(pt_walk_folder(argv[1], &walk)))
        return 1;
    printf("replayed %zu inputs\n", input_count);
    return input_count == 0;
}
