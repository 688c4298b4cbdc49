/* The options of `merge`, for every program that takes them. */
#ifndef PT_CLI_MERGE_SETTINGS_H
#define PT_CLI_MERGE_SETTINGS_H

#include "cli/frame/options.h"
#include "profile/indexed/output_version.h"
#include "profile/merge/merge.h"

enum { PT_FAIL_NEVER, PT_FAIL_IF_ANY, PT_FAIL_IF_ALL };

typedef struct {
    const char *output;
    bool output_is_an_input; /* then it holds the only copy of earlier counts */
    const char *input_list;
    pt_words weighted_inputs;
    bool dump_input_list;
    int failure_mode;
    uint64_t threads;
    pt_trace_limits trace_limits;

    const char *remapping_file;
    const char *function;
    const char *no_function;
    bool sparse;

    int text;
    const char *compiler;
    uint64_t format_version;
    bool format_version_given;
    bool keep_vtable_symbols;
} pt_merge_settings;

extern pt_merge_settings pt_merge_flags;
extern const pt_option pt_merge_option_table[];

/* Checks --for and --format-version. */
pt_error *pt_requested_version(const pt_merge_settings *settings, pt_version_request *request);

#endif
