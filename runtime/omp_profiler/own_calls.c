#include "own_calls.h"

#include "call.h"
#include "support/real.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* What libomptarget logs, if the program has changed it from LIBOMPTARGET_INFO. */
static _Atomic int64_t chosen_log_level = -1;

PT_EXPORT void __tgt_set_info_flag(uint32_t level) {
    chosen_log_level = level;
    PT_REAL(__tgt_set_info_flag)(level);
}

static void log_copies(bool wanted) {
    const char *setting = getenv("LIBOMPTARGET_INFO");
    int64_t chosen = chosen_log_level;
    uint32_t level = (uint32_t)(chosen >= 0 ? chosen : setting ? strtol(setting, NULL, 10) : 0);
    __typeof__(&__tgt_set_info_flag) set =
        level & PT_LOG_COPIES ? PT_REAL(__tgt_set_info_flag) : NULL;
    if (set)
        set(wanted ? level : level & ~(uint32_t)PT_LOG_COPIES);
}

typedef struct {
    pt_call *interrupted;
    int error_number;
    uint64_t start;
    bool copies;
} interlude;

/* OMPT's callbacks pass over whatever happens within a call of this kind. */
static pt_call unreported = {.kind = PT_SITE_OTHER_CALL, .phase = PT_UPDATING};

static interlude begin_interlude(bool copies) {
    interlude state = {pt_current_call, errno, pt_now(), copies};
    pt_current_call = &unreported;
    if (copies)
        log_copies(false);
    return state;
}

static void end_interlude(const interlude *state) {
    if (state->copies)
        log_copies(true);
    pt_current_call = state->interrupted;
    if (state->interrupted) {
        uint64_t ticks = pt_interval_ticks((pt_interval){state->start, pt_now()});
        state->interrupted->own_ticks += ticks;
        state->interrupted->later_ticks += ticks;
    }
    errno = state->error_number;
}

#define INTERLUDE(copies)                                                                          \
    __attribute__((cleanup(end_interlude), unused)) interlude kept = begin_interlude(copies)

/* OMPT reports pinned memory like any allocation, but it is the host's. */
PT_EXPORT void *llvm_omp_target_alloc_host(size_t size, int device) {
    INTERLUDE(false);
    __typeof__(&llvm_omp_target_alloc_host) real = PT_REAL(llvm_omp_target_alloc_host);
    return real ? real(size, device) : NULL;
}

static bool copy(pt_activity direction, int device, uintptr_t address, void *host, size_t size) {
    __typeof__(&omp_target_memcpy) real = PT_REAL(omp_target_memcpy);
    __typeof__(&omp_get_initial_device) host_number = PT_LIBOMPTARGET(omp_get_initial_device);
    if (!real || !host_number)
        return false;
    return (direction == PT_ACTIVITY_TO_DEVICE
                ? real((void *)address, host, size, 0, 0, device, host_number())
                : real(host, (void *)address, size, 0, 0, host_number(), device)) == 0;
}

PT_COLD pt_content pt_read_back(uint32_t device, bool on_host, uintptr_t address, uint64_t size) {
    INTERLUDE(!on_host);
    pt_content content = {0};
    size_t piece = size < PT_CONTENT_PIECE ? (size_t)size : PT_CONTENT_PIECE;
    char *buffer = on_host ? NULL : malloc(piece);
    for (uint64_t done = 0; (on_host || buffer) && done < size; done += piece) {
        piece = size - done < piece ? (size_t)(size - done) : piece;
        if (buffer && !copy(PT_ACTIVITY_FROM_DEVICE, (int)device, address + done, buffer, piece)) {
            content.known = false;
            break;
        }
        pt_content_extend(&content, buffer ? buffer : (const char *)(uintptr_t)(address + done),
                          piece);
    }
    free(buffer);
    return content;
}

/* The best of a few tries, since the first also touches fresh pages. Zero on failure. */
static uint64_t time_copy(pt_activity direction, int device, uintptr_t address, void *host,
                          size_t size) {
    enum { TRIES = 4 };
    uint64_t best = UINT64_MAX;
    for (int i = 0; i < TRIES; i++) {
        uint64_t start = pt_now();
        if (!copy(direction, device, address, host, size))
            return 0;
        uint64_t ticks = pt_interval_ticks((pt_interval){start, pt_now()}) + 1;
        best = ticks < best ? ticks : best;
    }
    return best;
}

PT_COLD bool pt_measure_rates(int device, pt_maps_rate rates[PT_DIRECTIONS]) {
    INTERLUDE(true);
    __typeof__(&omp_target_alloc) allocate = PT_REAL(omp_target_alloc);
    __typeof__(&omp_target_free) release = PT_REAL(omp_target_free);
    char *host = allocate && release ? malloc(PT_RATE_BYTES) : NULL;
    void *block = host ? allocate(PT_RATE_BYTES, device) : NULL;
    bool measured = block;
    if (block)
        memset(host, 1, PT_RATE_BYTES);
    for (unsigned direction = 0; measured && direction < PT_DIRECTIONS; direction++) {
        uint64_t small = time_copy(direction, device, (uintptr_t)block, host, sizeof(double));
        uint64_t large = time_copy(direction, device, (uintptr_t)block, host, PT_RATE_BYTES);
        rates[direction] = (pt_maps_rate){small, large > small ? large - small : 1};
        measured = small && large;
    }
    if (block)
        release(block, device);
    free(host);
    return measured;
}
