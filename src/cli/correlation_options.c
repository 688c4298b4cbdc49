#include "cli/correlation_options.h"

#include "cli/frame/messages.h"

#include <inttypes.h>

static struct {
    const char *debug_info;
    const char *binary_file;
    int origin; /* a pt_record_origin */
    bool has_origin;
    bool debuginfod;
    pt_words folders;
    uint64_t max_warnings;
} settings = {.max_warnings = PT_DEFAULT_CORRELATION_WARNINGS};

const pt_option pt_correlation_options[] = {
    {"debug-info", NULL, "FILE", "Complete counter-only profiles from FILE's debug info",
     .text = &settings.debug_info},
    {"binary-file", NULL, "FILE", "Complete counter-only profiles from FILE's sections",
     .text = &settings.binary_file},
    {"correlate", NULL, "SOURCE", "The same, with each profile's binary found by its build id",
     .choice = &settings.origin, .choices = (const char *const[]){"debug-info", "binary", NULL},
     .given = &settings.has_origin},
    {"debug-file-directory", NULL, "DIR", "For --correlate, look in DIR/.build-id",
     .list = &settings.folders},
    {"debuginfod", NULL, NULL, "For --correlate, ask the servers in DEBUGINFOD_URLS",
     .flag = &settings.debuginfod},
    PT_CORRELATION_WARNINGS_OPTION(&settings.max_warnings),
    {0},
};

static void warn(void *context, const pt_error *problem) {
    pt_warning_limiter *limiter = context;
    if (++limiter->count <= limiter->limit || limiter->limit == 0)
        pt_warn_of(problem);
}

pt_record_warnings pt_warnings_through(pt_warning_limiter *limiter) {
    return (pt_record_warnings){warn, limiter};
}

void pt_warning_limiter_finish(pt_warning_limiter *limiter) {
    if (limiter->limit && limiter->count > limiter->limit)
        pt_warn("%" PRIu64 " more damaged record%s passed over", limiter->count - limiter->limit,
                pt_plural(limiter->count - limiter->limit));
}

/* What is wrong with the options, or NULL. */
static const char *find_misuse(void) {
    bool searches = settings.debuginfod || settings.folders.count;
    if (settings.debug_info && settings.binary_file)
        return "give only one of --debug-info and --binary-file";
    if ((settings.debug_info || settings.binary_file) && (searches || settings.has_origin))
        return "--debug-info and --binary-file name the binary, so they do not go with "
               "--correlate, --debug-file-directory or --debuginfod, which look for it";
    if (searches && !settings.has_origin)
        return "--debug-file-directory and --debuginfod need --correlate=debug-info or "
               "--correlate=binary";
    if (settings.has_origin && !searches)
        return "--correlate needs --debug-file-directory or --debuginfod";
    return NULL;
}

pt_error *pt_correlation_start(pt_correlation_setup *setup) {
    const char *misuse = find_misuse();
    if (misuse)
        return pt_error_new(PT_ERROR_USAGE, "%s", misuse);
    const char *path = settings.debug_info ? settings.debug_info : settings.binary_file;
    if (!path && !settings.has_origin)
        return NULL;

    /* A mistyped name is the command line's fault, not that of each profile in turn. */
    PT_SCOPED(pt_object_close) pt_object object = {0};
    if (path)
        PT_TRY(pt_open_linked_object(&object, path));

    setup->warnings.limit = settings.max_warnings;
    setup->finder = (pt_finder){.debug_folders = settings.folders.items,
                                .debug_folder_count = settings.folders.count,
                                .use_debuginfod = settings.debuginfod};
    setup->source = (pt_record_source){
        .origin = settings.binary_file ? PT_FROM_SECTIONS : (pt_record_origin)settings.origin,
        .path = path,
        .finder = &setup->finder,
        .warnings = pt_warnings_through(&setup->warnings),
    };
    setup->callback = pt_correlator_of(&setup->source);
    setup->correlator = &setup->callback;
    return NULL;
}

void pt_correlation_finish(pt_correlation_setup *setup) {
    if (setup->finder.debuginfod_problem)
        pt_warn_of(setup->finder.debuginfod_problem);
    pt_warning_limiter_finish(&setup->warnings);
    pt_record_source_free(&setup->source);
    pt_finder_free(&setup->finder);
}
