/* The binaries that the process has when the runtime starts. */
#include "os/linux/hooks/hooks.h"

__attribute__((used)) PT_LOCAL PT_LARGE pt_watch pt_own_watch;

static int note_binary(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    pt_watch *watch = context;
    pt_binary binary = pt_binary_of(info);
    watch->searched_loads = pt_load_count(info, watch->binary_count + 1);
    if (!binary.is_program && pt_find_function(&binary, "gconv_init"))
        return 0; /* iconv's own, which libc unloads unseen */
    if (watch->binaries.size >= (watch->binary_count + 1) * sizeof(pt_binary))
        pt_binaries_of(watch)[watch->binary_count] = binary;
    watch->binary_count++;
    return 0;
}

pt_status pt_list_binaries(pt_watch *watch) {
    static pt_binary few[16];
    watch->binaries = (pt_range){(uint8_t *)few, sizeof few};
    for (;;) {
        watch->binary_count = 0;
        dl_iterate_phdr(note_binary, watch);
        if (watch->binary_count * sizeof(pt_binary) <= watch->binaries.size)
            return PT_OK;
        PT_CHECK(pt_os_allocate(&watch->binaries, watch->binary_count * sizeof(pt_binary)));
    }
}

/* Until 2.34, glibc starts its threads from a library that imports `clone` as any other may. */
static pt_range thread_library;

bool pt_is_in_thread_library(uintptr_t address) { return pt_range_has(thread_library, address); }

const pt_binary *pt_find_thread_library(const pt_watch *watch) {
    for (size_t i = 1; i < watch->binary_count; i++) {
        const pt_binary *binary = &pt_binaries_of(watch)[i];
        if (pt_find_function(binary, "__pthread_initialize_minimal")) {
            thread_library = (pt_range){(uint8_t *)binary->base, binary->span};
            return binary;
        }
    }
    return NULL;
}

static int ask_if_libc(struct dl_phdr_info *info, size_t size, void *resident) {
    (void)size;
    pt_binary binary = pt_binary_of(info);
    uintptr_t function = pt_find_function(&binary, PT_MEETING_PLACE);
    void *found = function ? ((pt_meeting_function *)function)(PT_QUESTION, ~PT_QUESTION) : NULL;
    if (!pt_binary_has(&binary, (uintptr_t)found)) /* or else it is libc's own answer */
        *(void **)resident = found;
    return function != 0;
}

pt_host *pt_find_resident(void) {
    pt_host *resident = NULL;
    dl_iterate_phdr(ask_if_libc, (void *)&resident);
    return resident;
}
