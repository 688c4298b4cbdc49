/*
 * libproftally reads, merges and writes LLVM instrumentation profiles, and reports coverage.
 *
 * Errors. A call that can fail returns `proftally_error *`, which is NULL on success; its results
 * are then NULL or zero. The library never prints, exits or handles a signal.
 *
 * Threads. There is no global state to set up, and no object changes once it is made. So any number
 * of threads may share one, until one of them frees it. The library's own threads end before the
 * call that started them returns.
 *
 * Options. Pass NULL for the defaults. Otherwise set `size` to the size of the struct and leave
 * what you do not need zero. Later versions only add fields at the end.
 *
 * Paths. "-" is standard input or output.
 */
#ifndef PROFTALLY_PROFTALLY_H
#define PROFTALLY_PROFTALLY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct proftally_error proftally_error;
typedef struct proftally_profile proftally_profile;
typedef struct proftally_function proftally_function; /* belongs to its profile */
typedef struct proftally_correlator proftally_correlator;
typedef struct proftally_coverage proftally_coverage;
typedef struct proftally_report proftally_report;

/* Not NUL-terminated: print it with "%.*s". */
typedef struct {
    const char *data;
    size_t size;
} proftally_string;

/* Such as "0.1.0". */
const char *proftally_version(void);

/* Releases bytes or lines that a call returned. Like every _free function here, it accepts NULL. */
void proftally_free(void *memory);

/* ---- Errors and warnings ---- */

typedef enum {
    PROFTALLY_ERROR_NO_MEMORY = 1,
    PROFTALLY_ERROR_SYSTEM,       /* a system call failed */
    PROFTALLY_ERROR_USAGE,        /* the caller asked for something impossible */
    PROFTALLY_ERROR_TRUNCATED,    /* the input ends early */
    PROFTALLY_ERROR_MALFORMED,    /* the input contradicts itself */
    PROFTALLY_ERROR_UNSUPPORTED,  /* a valid input of a kind or version that is not handled */
    PROFTALLY_ERROR_INCOMPATIBLE, /* valid inputs that do not fit together */
    PROFTALLY_ERROR_LIMIT,        /* the input is past a documented limit */
    PROFTALLY_ERROR_NOT_FOUND     /* the input lacks what was asked for */
} proftally_error_kind;

proftally_error_kind proftally_error_kind_of(const proftally_error *error);

/* One line for the user, with the file, the cause and, if it is known, the offset. */
const char *proftally_error_message(const proftally_error *error);

/* NULL if no file is at fault. */
const char *proftally_error_path(const proftally_error *error);

void proftally_error_free(proftally_error *error);

typedef enum {
    PROFTALLY_WARNING_SKIPPED_INPUT = 1, /* one for each input that `skip_bad_inputs` passed over */
    PROFTALLY_WARNING_EMPTY_INPUTS,      /* one for all inputs of no bytes */
    PROFTALLY_WARNING_CONFLICT,          /* counts overflowed, or a function came in two shapes */
    PROFTALLY_WARNING_LEFT_OUT,          /* the format version cannot hold part of the profile */
    PROFTALLY_WARNING_COVERAGE           /* anything about coverage, such as a mismatched binary */
} proftally_warning_kind;

/* Called on the caller's thread. `message` lasts until the handler returns. */
typedef void proftally_warning_handler(void *context, proftally_warning_kind kind,
                                       const char *message);

/* ---- Reading ---- */

/* Reads a raw, indexed or text profile of any version. An empty file is an error. */
proftally_error *proftally_profile_open(const char *path, proftally_profile **profile);

/* The same from memory, which is not needed afterwards. */
proftally_error *proftally_profile_open_memory(const void *data, size_t size,
                                               proftally_profile **profile);

void proftally_profile_free(proftally_profile *profile);

/* True for -fprofile-generate, and false for -fprofile-instr-generate. */
bool proftally_profile_is_ir(const proftally_profile *profile);

/* Each name and hash is there once, in no set order. An index past the end gives NULL. */
size_t proftally_profile_function_count(const proftally_profile *profile);
const proftally_function *proftally_profile_function(const proftally_profile *profile,
                                                     size_t index);

/*
 * Looks a mangled name up in constant time. Functions of one name may differ in hash: pass NULL as
 * `previous` for the first, and each result for the next. NULL if there is no more.
 */
const proftally_function *proftally_profile_find(const proftally_profile *profile, const char *name,
                                                 const proftally_function *previous);

proftally_string proftally_function_name(const proftally_function *function);
uint64_t proftally_function_hash(const proftally_function *function);
const uint64_t *proftally_function_counters(const proftally_function *function, size_t *count);

typedef enum {
    PROFTALLY_CALL_TARGETS,
    PROFTALLY_MEMORY_SIZES,
    PROFTALLY_VTABLES
} proftally_value_kind;

typedef struct {
    uint64_t value; /* a size, or a target for proftally_profile_target_name */
    uint64_t count;
} proftally_value;

/* The values that one site saw, the most frequent first. A site past the end has none. */
size_t proftally_function_site_count(const proftally_function *function, proftally_value_kind kind);
const proftally_value *proftally_function_values(const proftally_function *function,
                                                 proftally_value_kind kind, size_t site,
                                                 size_t *count);

/* The function or vtable that a value stands for; empty if it is outside the profile. */
proftally_string proftally_profile_target_name(const proftally_profile *profile, uint64_t value);

/* ---- Merging ---- */

typedef struct {
    const char *path; /* a file, or a folder of them; with `data`, only an optional name */
    uint64_t weight;  /* multiplies the counts; 0 is taken for 1 */
    const void *data; /* if set, the contents, and no file is opened */
    size_t size;
} proftally_input;

typedef struct {
    uint64_t max_length; /* functions in a trace; 10000 by default */
    uint64_t max_count;  /* traces in the sample; 100 by default */
} proftally_trace_limits;

typedef struct {
    size_t size;
    size_t threads; /* 0 for one per processor */
    proftally_warning_handler *warn;
    void *context; /* for `warn` and `progress` */
    /* Called after each input, on any thread but on one at a time. */
    void (*progress)(void *context, size_t done, size_t total);
    const proftally_trace_limits *trace_limits;
    proftally_correlator *correlator;
    bool skip_bad_inputs;      /* warn of an unreadable input, rather than fail */
    bool accept_huge_counters; /* a raw counter above 2^56 otherwise counts as damage */
} proftally_merge_options;

/* Adds up profiles of any kinds and versions. Neither order nor threads change the result. */
proftally_error *proftally_merge(const proftally_input *inputs, size_t input_count,
                                 const proftally_merge_options *options,
                                 proftally_profile **merged);

/*
 * One step of a merge that is spread over processes. The bytes are an input for a later step, with
 * the same version of the library. They lose nothing, unlike a written profile, so the last step
 * gives exactly what a single merge would, and warns of all conflicts.
 */
proftally_error *proftally_merge_partial(const proftally_input *inputs, size_t input_count,
                                         const proftally_merge_options *options, void **data,
                                         size_t *size);

/*
 * For counter-only profiles, whose function records stay in `binary` or its debug info. This is the
 * one object that changes in use: give it to one merge at a time.
 */
proftally_error *proftally_correlator_open(const char *binary, proftally_correlator **correlator);
void proftally_correlator_free(proftally_correlator *correlator);

/* ---- Writing ---- */

/* With none of `text`, `llvm` and `version`, the file suits the compiler that made the inputs. */
typedef struct {
    size_t size;
    size_t threads;
    proftally_warning_handler *warn;
    void *context;
    unsigned llvm;    /* write for this release of clang, such as 18 */
    unsigned version; /* write this version of the indexed format, from 5 to 14 */
    bool text;
    bool sparse; /* leave out functions that never ran */
    bool keep_vtable_names;
} proftally_write_options;

/* Replaces `path` atomically, or leaves it as it was. */
proftally_error *proftally_profile_write(const proftally_profile *profile, const char *path,
                                         const proftally_write_options *options);
proftally_error *proftally_profile_write_memory(const proftally_profile *profile,
                                                const proftally_write_options *options, void **data,
                                                size_t *size);

/* ---- Coverage ---- */

typedef struct {
    const char *path;                 /* a program, library, object or archive */
    const proftally_profile *profile; /* NULL if it never ran; binaries may share one */
    const char *architecture;         /* needed only for a universal binary */
} proftally_binary;

typedef struct {
    size_t size;
    size_t threads;
    proftally_warning_handler *warn;
    void *context;
} proftally_coverage_options;

/* Fails if no binary has a coverage mapping. The profiles are not needed afterwards. */
proftally_error *proftally_coverage_open(const proftally_binary *binaries, size_t binary_count,
                                         const proftally_coverage_options *options,
                                         proftally_coverage **coverage);
void proftally_coverage_free(proftally_coverage *coverage);

/* Source files are numbered in order of path. A number past the end gives NULL. */
size_t proftally_coverage_file_count(const proftally_coverage *coverage);
const char *proftally_coverage_file_path(const proftally_coverage *coverage, size_t file);

typedef struct {
    uint64_t count, covered;
} proftally_tally;

typedef struct {
    proftally_tally lines, regions, functions, branches, conditions; /* the last are MC/DC's */
} proftally_totals;

proftally_error *proftally_coverage_totals(const proftally_coverage *coverage, size_t file,
                                           proftally_totals *totals);

typedef struct {
    uint64_t count;
    uint32_t number; /* from 1 */
} proftally_line;

/* The lines of a file that are code, in rising order. Release them with proftally_free. */
proftally_error *proftally_coverage_lines(const proftally_coverage *coverage, size_t file,
                                          proftally_line **lines, size_t *line_count);

/* ---- Reports: all that `proftally report` does ---- */

typedef struct {
    const char *const *items;
    size_t count;
} proftally_list;

/* Each field after `context` is the command's option of the same name. */
typedef struct {
    size_t size;
    size_t threads;
    proftally_warning_handler *warn;
    void *context;
    proftally_list binaries; /* folders, files and .build-id trees; with none, the current folder */
    proftally_list ignore_filename_regex;
    proftally_list path_equivalence; /* each is "FROM,TO" */
    const char *source_root;
    const char *diff; /* the path of a unified diff */
    bool all_sources;
    bool skip_bad_inputs; /* --failure-mode=all */
    const char *since, *baseline;
    proftally_list include, exclude, exclude_macro, exclude_line, exclude_function;
    bool include_assertions, include_tests;
    bool per_test;
} proftally_report_options;

/*
 * Pairs profiles, and the profiles in folders, with their binaries, and applies the exclusion
 * markers in the sources. With no paths it takes the profiles of the last `proftally run`.
 */
proftally_error *proftally_report_open(const char *const *paths, size_t path_count,
                                       const proftally_report_options *options,
                                       proftally_report **report);
void proftally_report_free(proftally_report *report);

/* The report's files, lines and totals. It belongs to the report. */
const proftally_coverage *proftally_report_coverage(const proftally_report *report);

/* The sum over all its files. */
proftally_error *proftally_report_totals(const proftally_report *report, proftally_totals *totals);

typedef enum {
    PROFTALLY_FORMAT_TEXT,
    PROFTALLY_FORMAT_HTML,
    PROFTALLY_FORMAT_LCOV,
    PROFTALLY_FORMAT_JSON,
    PROFTALLY_FORMAT_COBERTURA,
    PROFTALLY_FORMAT_MARKDOWN,
    PROFTALLY_FORMAT_SNAPSHOT,
    PROFTALLY_FORMAT_SONARQUBE,
    PROFTALLY_FORMAT_CODECOV,
    PROFTALLY_FORMAT_GITHUB,
    PROFTALLY_FORMAT_BADGE,
    PROFTALLY_FORMAT_TOTALS,
    PROFTALLY_FORMAT_EDITOR,
    PROFTALLY_FORMAT_EXCLUSIONS,
    PROFTALLY_FORMAT_LCOV_TESTS
} proftally_format;

typedef struct {
    size_t size;
    proftally_warning_handler *warn;
    void *context;
    const char *project_title; /* this and the next two are for HTML */
    bool show_expansions;
    bool show_instantiations;
} proftally_report_write_options;

/*
 * Replaces each file atomically. HTML goes into a folder, unless `path` is "-" or ends with
 * ".html". It reads the sources again. A report that a diff limits makes no snapshot.
 */
proftally_error *proftally_report_write(const proftally_report *report, proftally_format format,
                                        const char *path,
                                        const proftally_report_write_options *options);

/* Here HTML is one page. The bytes are not NUL-terminated; release them with proftally_free. */
proftally_error *proftally_report_write_memory(const proftally_report *report,
                                               proftally_format format,
                                               const proftally_report_write_options *options,
                                               void **data, size_t *size);

/* Each is the least percentage that must be covered, as with --fail-under-lines; 0 asks nothing. */
typedef struct {
    size_t size;
    proftally_warning_handler *warn; /* hears of each one that is missed */
    void *context;
    double lines, regions, functions, branches, conditions;
    double file_lines;   /* of every single file */
    bool fail_on_drop;   /* against the report's baseline, */
    double largest_drop; /* by more than this many points of line coverage */
} proftally_thresholds;

proftally_error *proftally_report_check(const proftally_report *report,
                                        const proftally_thresholds *thresholds, bool *passed);

/* ---- Tests: the questions of `proftally tests` ---- */

/* Each field after `context` is the command's option of the same name. */
typedef struct {
    size_t size;
    proftally_warning_handler *warn;
    void *context;
    proftally_list from;   /* snapshots; with none, the last run that kept its tests apart */
    proftally_list places; /* the command's arguments: "FILE", "FILE:LINE" or "FILE:FIRST-LAST" */
    proftally_list function, ignore_changes, exclude;
    const char *diff, *since, *source_root;
    bool minimal;
} proftally_tests_options;

typedef struct {
    const char *name;
    const char *outcome; /* "passed", "failed", "skipped" or "unknown" */
    const char *reason;  /* why it is listed; empty if nothing was asked */
    double seconds;
} proftally_test;

/*
 * The tests that answer any of the questions. Release them, with their texts, by one call of
 * proftally_free. `*all` is set if a change selects every test, also those that are not known.
 */
proftally_error *proftally_tests_find(const proftally_tests_options *options,
                                      proftally_test **tests, size_t *test_count, bool *all);

typedef struct {
    const char *path; /* relative to the project, if it lies there */
    uint32_t first_line, last_line;
} proftally_line_range;

/*
 * The lines that `test` ran and no other did, as with --unique-to. The options may ask no other
 * question. Release the ranges, with their paths, by one call of proftally_free.
 */
proftally_error *proftally_tests_unique_lines(const proftally_tests_options *options,
                                              const char *test, proftally_line_range **ranges,
                                              size_t *range_count);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
