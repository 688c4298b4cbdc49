/*
 * Runs a kernel's twin. Each lane of a wave is a coroutine that stops at every ballot. The lanes
 * that are earliest in the code go on together, which is how a GPU's lanes meet again.
 */
#include "standin.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { MOST_LANES = 64, MOST_CALLS = 8, STACK_SIZE = 1 << 16 };

typedef struct {
    ucontext_t context;
    uintptr_t position[MOST_CALLS]; /* return addresses, the kernel's first */
    void *first_frame;
    bool finished;
    uint64_t ballot;
    char stack[STACK_SIZE];
} lane;

static lane lanes[MOST_LANES], *running;
static ucontext_t scheduler;
static void (*kernel)(int);
static int kernel_argument;
static unsigned block, first_thread, lanes_per_wave;

/* The twins call these in place of the GPU's instructions. */
unsigned gpu_workitem_id_x(void) { return first_thread + (unsigned)(running - lanes); }
unsigned gpu_workgroup_id_x(void) { return block; }
unsigned gpu_workgroup_id_y(void) { return 0; }
unsigned gpu_workgroup_id_z(void) { return 0; }
unsigned gpu_wavefrontsize(void) { return lanes_per_wave; }

uint64_t gpu_ballot(void) {
    uintptr_t calls[MOST_CALLS];
    size_t count = 0;
    for (void **frame = (void **)__builtin_frame_address(0);
         (void *)frame != running->first_frame && count < MOST_CALLS; frame = (void **)frame[0])
        calls[count++] = (uintptr_t)frame[1];
    for (size_t i = 0; i < MOST_CALLS; i++)
        running->position[i] = i < count ? calls[count - 1 - i] : 0;
    swapcontext(&running->context, &scheduler);
    return running->ballot;
}

static void run_lane(void) {
    running->first_frame = __builtin_frame_address(0);
    kernel(kernel_argument);
    running->finished = true;
}

static int compare_positions(const lane *a, const lane *b) {
    for (size_t i = 0; i < MOST_CALLS; i++)
        if (a->position[i] != b->position[i])
            return a->position[i] < b->position[i] ? -1 : 1;
    return 0;
}

/* The lanes that stand earliest in the code. */
static uint64_t next_lanes(unsigned count) {
    const lane *earliest = NULL;
    uint64_t mask = 0;
    for (unsigned i = 0; i < count; i++) {
        int order = lanes[i].finished ? 1 : earliest ? compare_positions(&lanes[i], earliest) : -1;
        if (order < 0) {
            earliest = &lanes[i];
            mask = 0;
        }
        if (order <= 0)
            mask |= UINT64_C(1) << i;
    }
    return mask;
}

static void run_wave(unsigned count) {
    for (lane *at = lanes; at < lanes + count; at++) {
        getcontext(&at->context);
        at->context.uc_stack = (stack_t){.ss_sp = at->stack, .ss_size = STACK_SIZE};
        at->context.uc_link = &scheduler;
        makecontext(&at->context, run_lane, 0);
        memset(at->position, 0, sizeof at->position);
        at->finished = false;
    }
    for (uint64_t mask; (mask = next_lanes(count));) {
        for (running = lanes; running < lanes + count; running++) {
            running->ballot = mask;
            if (mask >> (running - lanes) & 1)
                swapcontext(&scheduler, &running->context);
        }
    }
}

/* As clang 23 lays it out. The offsets are from the record. */
typedef struct {
    uint64_t name, hash;
    int64_t counters, uniform_counters, bitmap;
    void *function, *values;
    uint32_t counter_count;
    uint16_t value_sites[3], wave_size;
    uint32_t bitmap_size;
} profile_record;

typedef struct {
    void *names[2], *counters[2];
    profile_record *records, *records_end;
} section_table;

static void move_counters(profile_record *to, int64_t to_offset, profile_record *from,
                          int64_t from_offset) {
    uint64_t *sums = (uint64_t *)((char *)to + to_offset);
    uint64_t *counts = (uint64_t *)((char *)from + from_offset);
    for (uint32_t i = 0; i < to->counter_count; i++) {
        sums[i] += counts[i];
        counts[i] = 0;
    }
}

static void move_counts(const section_table *device, const section_table *twin) {
    for (profile_record *from = twin->records; from < twin->records_end; from++) {
        profile_record *to = device->records;
        while (to < device->records_end && (to->name != from->name || to->hash != from->hash))
            to++;
        if (to == device->records_end)
            abort();
        to->wave_size = from->wave_size;
        move_counters(to, to->counters, from, from->counters);
        move_counters(to, to->uniform_counters, from, from->uniform_counters);
        for (uint32_t i = 0; i < to->bitmap_size; i++)
            ((uint8_t *)to)[to->bitmap + i] |= ((uint8_t *)from)[from->bitmap + i];
    }
}

static void *open_twin(const char *kernel_name) {
    glob_t files;
    void *twin = NULL;
    if (glob("./*.twin", 0, NULL, &files) == 0) {
        for (size_t i = 0; !twin && i < files.gl_pathc; i++) {
            twin = dlopen(files.gl_pathv[i], RTLD_NOW);
            if (!twin)
                fprintf(stderr, "%s\n", dlerror());
            if (twin && !dlsym(twin, kernel_name))
                twin = NULL;
        }
        globfree(&files);
    }
    return twin;
}

void run_kernel(code_object *object, const char *name, int argument, unsigned blocks,
                unsigned threads, unsigned wave_size) {
    void *twin = open_twin(name);
    if (!twin)
        abort();
    *(void **)&kernel = dlsym(twin, name);
    kernel_argument = argument;
    lanes_per_wave = wave_size;
    for (block = 0; block < blocks; block++)
        for (first_thread = 0; first_thread < threads; first_thread += wave_size)
            run_wave(threads - first_thread < wave_size ? threads - first_thread : wave_size);
    move_counts((const section_table *)find_symbol(object, "__proftally_gpu_table")->address,
                dlsym(twin, "__proftally_gpu_table"));
}
