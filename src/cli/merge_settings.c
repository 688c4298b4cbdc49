#include "cli/merge_settings.h"

#include "base/text.h"
#include "format/indexed.h"

#include <inttypes.h>

#define SAMPLE_ONLY .unsupported = "it is for sample profiles, which need LLVM's llvm-profdata"
#define MEMPROF_ONLY .unsupported = "it is for memprof profiles, which need LLVM's llvm-profdata"

pt_merge_settings pt_merge_flags = {
    .output = "-",
    .failure_mode = PT_FAIL_IF_ANY,
    .trace_limits = {PT_DEFAULT_TRACE_LENGTH, PT_DEFAULT_TRACE_COUNT},
};

static bool instrumentation_is_the_only_kind;

const pt_option pt_merge_option_table[] = {
    {"output", "o", "FILE", "Where to write the profile; with --text, - is standard output",
     .text = &pt_merge_flags.output},
    {"input-files", "f", "FILE",
     "Read inputs from a list of [WEIGHT,]PATH lines; - is standard input",
     .text = &pt_merge_flags.input_list},
    {"weighted-input", NULL, "WEIGHT,PATH", "An input whose counts are multiplied",
     .list = &pt_merge_flags.weighted_inputs},
    {"dump-input-file-list", .help = "List the inputs and their weights, and stop",
     .flag = &pt_merge_flags.dump_input_list},
    {"failure-mode", .help = "Fail on any bad input (the default), only if all are bad, or never",
     .choice = &pt_merge_flags.failure_mode,
     .choices = (const char *const[]){"warn", "any", "all", NULL}},
    {"num-threads", "j", "N", "Threads to use; one per processor by default",
     .number = &pt_merge_flags.threads},
    {"sparse", .help = "Leave out functions that never ran", .flag = &pt_merge_flags.sparse},
    {"function", NULL, "REGEX", "Keep only functions whose name matches",
     .text = &pt_merge_flags.function},
    {"no-function", NULL, "REGEX", "Leave out functions whose name matches",
     .text = &pt_merge_flags.no_function},
    {"remapping-file", "r", "FILE", "Rename functions by a list of 'OLD NEW' lines",
     .text = &pt_merge_flags.remapping_file},
    {"text", .help = "Write the text format", .choice = &pt_merge_flags.text, .sets = true},
    {"binary", "extbinary", .help = "Write the indexed format (the default)",
     .choice = &pt_merge_flags.text, .sets = false},
    {"instr", .help = "Merge instrumentation profiles (the default)",
     .flag = &instrumentation_is_the_only_kind},
    {"for", NULL, "clang-N", "Write for this compiler, not for the one that made the inputs",
     .text = &pt_merge_flags.compiler},
    {"format-version", NULL, "N", "Write this version of the indexed format, from 5 to 14",
     .number = &pt_merge_flags.format_version, .given = &pt_merge_flags.format_version_given},
    {"keep-vtable-symbols", .help = "Store the names of vtables, not only their MD5s",
     .flag = &pt_merge_flags.keep_vtable_symbols},
    {"temporal-profile-max-trace-length", NULL, "N",
     "Cut each temporal trace to N functions (10000)",
     .number = &pt_merge_flags.trace_limits.max_length},
    {"temporal-profile-trace-reservoir-size", NULL, "N", "Keep a sample of N temporal traces (100)",
     .number = &pt_merge_flags.trace_limits.max_count},

    {"sample", SAMPLE_ONLY},
    {"gcc", SAMPLE_ONLY},
    {"compress-all-sections", SAMPLE_ONLY},
    {"convert-sample-profile-layout", SAMPLE_ONLY},
    {"drop-profile-symbol-list", SAMPLE_ONLY},
    {"gen-partial-profile", SAMPLE_ONLY},
    {"instr-prof-cold-threshold", SAMPLE_ONLY},
    {"output-size-limit", SAMPLE_ONLY},
    {"prof-sym-list", SAMPLE_ONLY},
    {"sample-frame-depth-for-cold-context", SAMPLE_ONLY},
    {"sample-merge-cold-context", SAMPLE_ONLY},
    {"sample-trim-cold-context", SAMPLE_ONLY},
    {"split-layout", SAMPLE_ONLY},
    {"suppl-min-size-threshold", SAMPLE_ONLY},
    {"supplement-instr-with-sample", SAMPLE_ONLY},
    {"use-md5", SAMPLE_ONLY},
    {"zero-counter-threshold", SAMPLE_ONLY},
    {"memprof-full-schema", MEMPROF_ONLY},
    {"memprof-random-hotness", MEMPROF_ONLY},
    {"memprof-random-hotness-seed", MEMPROF_ONLY},
    {"memprof-version", MEMPROF_ONLY},
    {"profiled-binary", MEMPROF_ONLY},
    {0},
};

pt_error *pt_requested_version(const pt_merge_settings *settings, pt_version_request *request) {
    *request = (pt_version_request){0};
    if (settings->compiler && settings->format_version_given)
        return pt_error_new(PT_ERROR_USAGE, "give either --for or --format-version, not both");
    if ((settings->compiler || settings->format_version_given) && settings->text)
        return pt_error_new(PT_ERROR_USAGE, "the text format has no versions to choose from");

    if (settings->format_version_given) {
        if (settings->format_version < PT_INDEXED_OLDEST_WRITTEN ||
            settings->format_version > PT_INDEXED_NEWEST)
            return pt_error_new(PT_ERROR_USAGE, "--format-version takes %d to %d, not %" PRIu64,
                                PT_INDEXED_OLDEST_WRITTEN, PT_INDEXED_NEWEST,
                                settings->format_version);
        request->version = (unsigned)settings->format_version;
    }
    if (settings->compiler) {
        pt_string name = pt_string_of(settings->compiler);
        uint64_t llvm;
        if (!(pt_consume_prefix(&name, "clang-") || pt_consume_prefix(&name, "llvm-")) ||
            !pt_parse_u64(name, 10, &llvm) || llvm < PT_OLDEST_LLVM || llvm > PT_NEWEST_LLVM)
            return pt_error_new(PT_ERROR_USAGE, "--for takes clang-%d to clang-%d, not '%s'",
                                PT_OLDEST_LLVM, PT_NEWEST_LLVM, settings->compiler);
        request->llvm = (unsigned)llvm;
    }
    return NULL;
}
