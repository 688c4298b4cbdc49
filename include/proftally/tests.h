/*
 * Marks the tests inside one process, for a suite whose set-up is too costly to repeat. It works
 * with LLVM's runtime and with proftally's, and does nothing outside `proftally run --per-test`.
 * Call it from one thread at a time. A test owns what all threads ran in the calling program or
 * library meanwhile. docs/tests.md has the rest. runtime.h includes this header.
 */
#ifndef PROFTALLY_TESTS_H
#define PROFTALLY_TESTS_H

#pragma GCC system_header

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __cplusplus
extern "C" {
#endif

enum proftally_outcome { PROFTALLY_PASSED = 1, PROFTALLY_FAILED, PROFTALLY_SKIPPED };

/* Returns 0 if `run --affected` leaves the test out. Then skip it, and do not end it. */
static __inline__ int proftally_begin_test(const char *name);
static __inline__ void proftally_end_test(enum proftally_outcome outcome);

/* ---- The rest is private ---- */

/* Weak, so that a build without coverage links too. The program's own references stay strong. */
static uint64_t proftally_profile_size(void)
    __attribute__((weakref("__llvm_profile_get_size_for_buffer")));
static int proftally_write_profile(char *buffer)
    __attribute__((weakref("__llvm_profile_write_buffer")));

#define PROFTALLY_TEXT_OF(word) #word
#define PROFTALLY_SYMBOL(prefix, name) PROFTALLY_TEXT_OF(prefix) name

/* Under a name of our own, since <unistd.h> would take names that the program may use. */
#ifdef _WIN32
int proftally_process_id(void) __asm__(PROFTALLY_SYMBOL(__USER_LABEL_PREFIX__, "_getpid"));
#define PROFTALLY_NOT_INHERITED "N"
#else
int proftally_process_id(void) __asm__(PROFTALLY_SYMBOL(__USER_LABEL_PREFIX__, "getpid"));
#define PROFTALLY_NOT_INHERITED "e"
#endif

/* Strict C99 has only the processor's time, except on Windows. */
static __inline__ uint64_t proftally_microseconds(void) {
#if defined _WIN32 || !(defined CLOCK_MONOTONIC || defined TIME_UTC)
    return (uint64_t)clock() * 1000000 / CLOCKS_PER_SEC;
#else
    struct timespec now;
#ifdef CLOCK_MONOTONIC
    clock_gettime(CLOCK_MONOTONIC, &now);
#else
    timespec_get(&now, TIME_UTC);
#endif
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
#endif
}

struct proftally_marks {
    FILE *file;
    uint64_t *last, *next, word_count; /* the profile at two marks */
    char *unaffected;                  /* names and origins, each with a NUL; then an empty one */
    long process;
    char origin[256]; /* a line end, and the program's file name if the system tells it */
};

#ifdef _WIN32
__declspec(selectany) struct proftally_marks proftally_marks_state = {0};
#else
__attribute__((weak, visibility("hidden"))) struct proftally_marks proftally_marks_state;
#endif

/* The run's files are named like its profiles, with the serial numbers that those start with. */
static __inline__ FILE *proftally_open_run_file(const char *pattern, const char *name,
                                                const char *mode) {
    const char *prefix = strrchr(pattern, '/');
    char path[4200];
    if (!prefix++ || snprintf(path, sizeof path, "%.*s.proftally.%.*s%s", (int)(prefix - pattern),
                              pattern, (int)strcspn(prefix, "%"), prefix, name) >= (int)sizeof path)
        return NULL;
    return fopen(path, mode);
}

/* Programs may have tests of one name. */
static __inline__ void proftally_find_origin(struct proftally_marks *marks) {
    char path[4096] = "";
    FILE *file = fopen("/proc/self/cmdline", "rb" PROFTALLY_NOT_INHERITED);
    if (file && !fread(path, 1, sizeof path - 1, file))
        path[0] = '\0';
    if (file)
        fclose(file);
    snprintf(marks->origin, sizeof marks->origin, "\n%.254s",
             strrchr(path, '/') ? strrchr(path, '/') + 1 : path);
}

static __inline__ void proftally_start_marks(struct proftally_marks *marks) {
    const char *pattern = getenv("PROFTALLY_PER_TEST"), *own = getenv("LLVM_PROFILE_FILE");
    char name[80];
    FILE *list;
    marks->process = proftally_process_id();
    /* With another pattern, this whole process is one test already. */
    if (!pattern || !own || strcmp(pattern, own) != 0 || !proftally_write_profile)
        return;
    if ((list = proftally_open_run_file(pattern, "unaffected", "rb" PROFTALLY_NOT_INHERITED)) !=
        NULL) {
        long size = fseek(list, 0, SEEK_END) == 0 ? ftell(list) : -1;
        rewind(list);
        if (size > 0 && (marks->unaffected = (char *)calloc((size_t)size + 2, 1)) != NULL &&
            fread(marks->unaffected, (size_t)size, 1, list) != 1)
            marks->unaffected[0] = '\0';
        fclose(list);
    }
    proftally_find_origin(marks);
    marks->word_count = (proftally_profile_size() + 7) / 8;
    marks->last = (uint64_t *)calloc(marks->word_count, 8);
    marks->next = (uint64_t *)calloc(marks->word_count, 8);
    snprintf(name, sizeof name, "proftally-marks-%ld-%ld-%p", marks->process,
             (long)(proftally_microseconds() % 1000000), (void *)marks);
    if (marks->last && marks->next)
        marks->file = proftally_open_run_file(pattern, name, "wbx" PROFTALLY_NOT_INHERITED);
}

/* Outcome (0 to begin), time, sizes of the profile and label, name and origin, changed words. */
static __inline__ void proftally_mark(struct proftally_marks *marks, int outcome,
                                      const char *name) {
    uint64_t header[4], i, *held = marks->next;
    if (!marks->file || marks->process != proftally_process_id() ||
        proftally_write_profile((char *)marks->next) != 0)
        return;
    header[0] = (uint64_t)outcome;
    header[1] = proftally_microseconds();
    header[2] = marks->word_count;
    header[3] = strlen(name) + strlen(marks->origin);
    fwrite(header, sizeof header, 1, marks->file);
    fputs(name, marks->file);
    fputs(marks->origin, marks->file);
    for (i = 0; i < marks->word_count; i++) {
        if (marks->next[i] != marks->last[i]) {
            fwrite(&i, 8, 1, marks->file);
            fwrite(&marks->next[i], 8, 1, marks->file);
        }
    }
    fwrite(&i, 8, 1, marks->file);
    fflush(marks->file);
    marks->next = marks->last;
    marks->last = held;
}

static __inline__ int proftally_is_affected(const char *name) {
    struct proftally_marks *marks = &proftally_marks_state;
    const char *other;
    size_t size = strlen(name);
    if (!marks->process)
        proftally_start_marks(marks);
    for (other = marks->unaffected; other && *other; other += strlen(other) + 1)
        if (strncmp(other, name, size) == 0 &&
            (strcmp(other + size, marks->origin) == 0 || strcmp(other + size, "\n") == 0))
            return 0;
    return 1;
}

static __inline__ int proftally_begin_test(const char *name) {
    if (!proftally_is_affected(name))
        return 0;
    proftally_mark(&proftally_marks_state, 0, name);
    return 1;
}

static __inline__ void proftally_end_test(enum proftally_outcome outcome) {
    proftally_mark(&proftally_marks_state, (int)outcome, "");
}

#ifdef __cplusplus
}
#endif

#endif
