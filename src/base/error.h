/* Errors. A function that can fail returns `pt_error *`, which is NULL on success. */
#ifndef PT_BASE_ERROR_H
#define PT_BASE_ERROR_H

#include <stdint.h>

#define PT_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define PT_MUST_USE __attribute__((warn_unused_result))

/* Calls `release(&variable)` when the variable leaves its scope. */
#define PT_SCOPED(release) __attribute__((cleanup(release)))

/* Returns from the calling function if `call` fails. */
#define PT_TRY(call)                                                                               \
    do {                                                                                           \
        pt_error *pt_try_error = (call);                                                           \
        if (pt_try_error)                                                                          \
            return pt_try_error;                                                                   \
    } while (0)

/* Returns an out-of-memory error from the calling function if `result` is NULL or false. */
#define PT_TRY_ALLOC(result)                                                                       \
    do {                                                                                           \
        if (!(result))                                                                             \
            return pt_error_no_memory();                                                           \
    } while (0)

#define PT_NO_OFFSET UINT64_MAX

typedef enum {
    PT_ERROR_NO_MEMORY = 1,
    PT_ERROR_SYSTEM,       /* a system call failed */
    PT_ERROR_USAGE,        /* the caller asked for something impossible */
    PT_ERROR_TRUNCATED,    /* the input ends early */
    PT_ERROR_MALFORMED,    /* the input contradicts itself */
    PT_ERROR_UNSUPPORTED,  /* a valid input of a kind or version that is not handled */
    PT_ERROR_INCOMPATIBLE, /* valid inputs that do not fit together */
    PT_ERROR_LIMIT,        /* the input is past a limit in docs/limits.md */
    PT_ERROR_NOT_FOUND,    /* the input lacks what was asked for */
    PT_ERROR_THRESHOLD,    /* the job is done, but its result is not good enough */
    PT_ERROR_ADVICE,       /* follows another error, and says what to do about it */
} pt_error_code;

typedef struct pt_error {
    pt_error_code code;
    const char *cause;
    char *path;            /* NULL if no file is involved */
    uint64_t offset;       /* PT_NO_OFFSET if unknown */
    int error_number;      /* the errno of a PT_ERROR_SYSTEM; 0 if unknown */
    struct pt_error *next; /* advice, or a further error */
} pt_error;

/* None of these returns NULL: without memory they give the out-of-memory error. */
#define PT_NEVER_NULL __attribute__((returns_nonnull))
PT_NEVER_NULL pt_error *pt_error_no_memory(void);
PT_NEVER_NULL PT_PRINTF(2) pt_error *pt_error_new(pt_error_code code, const char *format, ...);
PT_NEVER_NULL PT_PRINTF(3) pt_error *pt_error_at(pt_error_code code, uint64_t offset,
                                                 const char *format, ...);
PT_NEVER_NULL pt_error *pt_error_system(int error_number, const char *path);

/* Names the file, unless `error` is NULL or already names one. Returns `error`. */
pt_error *pt_error_in_file(pt_error *error, const char *path);

/* Puts `more` at the end of `error`'s list, and returns the list. Either may be NULL. */
pt_error *pt_error_append(pt_error *error, pt_error *more);

/* Appends a sentence of advice, unless `error` is NULL. Returns `error`. */
PT_PRINTF(2) pt_error *pt_error_advise(pt_error *error, const char *format, ...);

void pt_error_free(pt_error *error);

#endif
