#include "workflow/cov.h"

#include "base/hash.h"
#include "coverage/llvm/mapping.h"
#include "os/parallel.h"
#include "profile/input/read.h"
#include "workflow/merge.h"

typedef struct {
    const pt_cov_settings *settings;
    const pt_messenger *messenger;
    pt_filters filters;
    pt_profile profile;
    pt_finder finder;
    PT_VECTOR(pt_mapping_input) inputs;
    pt_coverage_mapping *mapping;
    pt_path_equivalences equivalences;
    pt_arena arena;
} load_job;

static void free_job(load_job *job) {
    pt_filters_free(&job->filters);
    pt_profile_free(&job->profile);
    pt_finder_free(&job->finder);
    PT_VECTOR_FREE(&job->inputs);
    pt_mapping_free(&job->mapping);
    PT_VECTOR_FREE(&job->equivalences);
    pt_arena_free(&job->arena);
}

static unsigned thread_count(const load_job *job) {
    return pt_requested_threads(job->settings->threads);
}

static pt_error *add_input(load_job *job, const char *path) {
    const pt_words *architectures = &job->settings->architectures;
    size_t index = architectures->count == 1 ? 0 : job->inputs.count;
    const char *architecture = index < architectures->count ? architectures->items[index] : NULL;
    PT_TRY_ALLOC(
        PT_PUSH(&job->inputs, (pt_mapping_input){.path = path, .architecture = architecture}));
    return NULL;
}

/* After -sources, further words are sources too, unless one is needed as the program. */
static bool names_binary(const pt_cov_settings *settings, const char *first_word) {
    return !settings->filters.sources.count || pt_is_object_file(first_word) ||
           !(settings->objects.count || settings->debug_folders.count);
}

static pt_error *list_inputs(load_job *job, pt_cov_settings *settings, const pt_words *arguments) {
    size_t first_source = arguments->count && names_binary(settings, arguments->items[0]);
    if (first_source)
        PT_TRY(add_input(job, arguments->items[0]));
    for (size_t i = 0; i < settings->objects.count; i++)
        PT_TRY(add_input(job, settings->objects.items[i]));
    for (size_t i = first_source; i < arguments->count; i++)
        PT_TRY_ALLOC(PT_PUSH(&settings->filters.sources, arguments->items[i]));

    if (job->inputs.count == 0 && !settings->debug_folders.count &&
        !(settings->debuginfod && getenv("DEBUGINFOD_URLS")))
        return pt_error_new(PT_ERROR_USAGE, "no program given: name one, and others with -object");
    if (settings->architectures.count > 1 && settings->architectures.count != job->inputs.count)
        return pt_error_new(PT_ERROR_USAGE, "give -arch once, or once for each object");
    return NULL;
}

/* A profile of counters alone is completed from the binaries that were named. */
static pt_error *merge_profile(load_job *job, pt_merge_input input) {
    const char **paths = PT_ARENA_NEW(&job->arena, const char *, job->inputs.count);
    PT_TRY_ALLOC(paths);
    for (size_t i = 0; i < job->inputs.count; i++)
        paths[i] = job->inputs.items[i].path;
    PT_SCOPED(pt_finder_free) pt_finder finder = job->finder;
    finder.places = paths;
    finder.place_count = job->inputs.count;
    PT_SCOPED(pt_record_source_free) pt_record_source records = {
        .origin = PT_FROM_EITHER,
        .path = job->inputs.count == 1 ? paths[0] : NULL,
        .finder = &finder};
    pt_correlator correlator = pt_correlator_of(&records);

    pt_merge_options options = {.threads = thread_count(job), .correlator = &correlator};
    return pt_add_up(&input, 1, options, job->messenger, &job->profile, NULL);
}

static pt_error *read_profile(load_job *job) {
    const pt_cov_settings *settings = job->settings;
    if (settings->empty_profile)
        return NULL;
    PT_SCOPED(pt_arena_free) pt_arena contents = {0};
    pt_bytes bytes = {0};
    PT_TRY(pt_error_in_file(pt_load_profile_bytes(settings->profile, (pt_bytes){0},
                                                  thread_count(job), &contents, &bytes),
                            settings->profile));
    if (bytes.size == 0)
        return pt_error_in_file(pt_error_new(PT_ERROR_TRUNCATED,
                                             "is empty: the program was probably killed before it "
                                             "wrote its profile"),
                                settings->profile);
    /* Other kinds may hold a function more than once. */
    if (pt_profile_file_kind(bytes) != PT_FILE_INDEXED)
        return merge_profile(
            job, (pt_merge_input){.path = settings->profile, .weight = 1, .memory = bytes});
    pt_arena_adopt(&job->profile.arena, &contents);
    return pt_error_in_file(pt_decode_profile(bytes, NULL, NULL, &job->profile), settings->profile);
}

/* Marks the profile's ids that belong to an input, and warns of one that may have been rebuilt. */
static pt_error *mark_present_ids(const load_job *job, const pt_map *ids, const char *path,
                                  bool *present) {
    bool ran = false;
    PT_SCOPED(pt_object_close) pt_object object = {0};
    if (ids->count && pt_is_regular_file(path))
        PT_TRY(pt_object_open(&object, path));
    for (size_t i = 0; i < object.images.count; i++) {
        const pt_image *image = &object.images.items[i];
        pt_map_search search =
            pt_map_find(ids, pt_hash(image->build_id.data, image->build_id.size));
        for (uint32_t index; pt_map_next(&search, &index); ran = true)
            present[index] |= pt_image_find(image, PT_SECTION_COVERAGE_FILES) != NULL;
    }
    int64_t profiled = pt_modification_time(job->settings->profile);
    if (!ran && profiled && pt_modification_time(path) > profiled)
        return PT_SAY_WARNING(job->messenger,
                              "%s: profile data may be out of date - object is newer", path);
    return NULL;
}

static pt_error *missing_binary_error(const load_job *job, pt_bytes id) {
    PT_SCOPED(pt_output_free) pt_output hex = {0};
    pt_put_hex(&hex, id);
    PT_TRY(pt_output_finish(&hex));
    return pt_error_in_file(pt_error_new(PT_ERROR_NOT_FOUND, "Missing binary ID: %.*s",
                                         (int)hex.size, hex.size ? hex.data : ""),
                            job->settings->profile);
}

/* Adds the binaries that ran but were not named, if they can be found by their ids. */
static pt_error *find_other_binaries(load_job *job) {
    const pt_cov_settings *settings = job->settings;
    const pt_bytes *ids = job->profile.binary_ids.items;
    size_t count = job->profile.binary_ids.count;
    PT_SCOPED(pt_map_free) pt_map index = {0};
    bool *present = PT_ARENA_NEW(&job->arena, bool, count);
    PT_TRY_ALLOC(present);
    for (size_t i = 0; i < count; i++)
        PT_TRY_ALLOC(pt_map_add(&index, pt_hash(ids[i].data, ids[i].size), i));
    for (size_t i = 0; i < job->inputs.count && settings->profile; i++)
        PT_TRY(mark_present_ids(job, &index, job->inputs.items[i].path, present));

    pt_error *error = NULL;
    for (size_t i = 0; i < count && !error; i++) {
        const char *path = NULL;
        if (!present[i])
            error = pt_finder_find(&job->finder, ids[i], PT_SECTION_COVERAGE_FUNCTIONS, &path);
        if (path)
            error = add_input(job, path);
        else if (!error && !present[i] && settings->check_binary_ids)
            error = missing_binary_error(job, ids[i]);
    }
    return pt_error_append(error, pt_tell_finder_problem(&job->finder, job->messenger));
}

static pt_error *load_task(void *context, size_t item, unsigned worker) {
    (void)worker;
    load_job *job = context;
    return item == 0 ? read_profile(job)
                     : pt_mapping_add(job->mapping, job->inputs.items, job->inputs.count);
}

/*
 * The profile and the binaries that were named do not depend on each other, so they load at once.
 */
static pt_error *load_inputs(load_job *job, pt_cov_needs needs) {
    if (!job->settings->profile == !job->settings->empty_profile)
        return pt_error_new(PT_ERROR_USAGE, "give either -instr-profile=FILE or -empty-profile");
    pt_mapping_options options = {.threads = thread_count(job),
                                  .compilation_dir = job->settings->compilation_dir,
                                  .skip_names = !needs.names};
    PT_TRY_ALLOC(job->mapping = pt_mapping_new(&options));
    PT_TRY(pt_parallel_for(thread_count(job), 2, load_task, job));

    size_t named_count = job->inputs.count;
    PT_TRY(find_other_binaries(job));
    if (job->inputs.count == 0)
        return pt_error_in_file(
            pt_error_new(PT_ERROR_NOT_FOUND,
                         "no coverage data found: none of its binaries was found"),
            job->settings->profile);
    PT_TRY(pt_mapping_add(job->mapping, job->inputs.items + named_count,
                          job->inputs.count - named_count));
    return pt_mapping_require_data(job->mapping);
}

static pt_error *warn_of_foreign_profile(const load_job *job, const pt_profiled_binary *binaries) {
    if (job->profile.variant & PT_VARIANT_IR)
        return PT_SAY_WARNING(
            job->messenger,
            "%s: is from -fprofile-generate, whose counts do not fit a coverage mapping; use "
            "-fprofile-instr-generate",
            job->settings->profile);
    bool any_known = false;
    for (size_t i = 0; i < job->inputs.count; i++)
        any_known |= binaries[i].matched_count || binaries[i].mismatched_count;
    if (any_known || !job->profile.functions.count)
        return NULL;
    return PT_SAY_WARNING(
        job->messenger,
        "%s: none of its counts belong to %s%s: it is from another program or build",
        job->settings->profile, job->inputs.items[0].path,
        job->inputs.count > 1 ? " or the other objects" : "");
}

static pt_error *evaluate(load_job *job, pt_cov_needs needs, pt_coverage *coverage) {
    const pt_cov_settings *settings = job->settings;
    bool by_function = pt_filters_functions(&settings->filters);
    if (by_function && !needs.is_listing)
        PT_TRY(PT_SAY_WARNING(job->messenger,
                              "function filters apply only to 'show', and are ignored"));
    size_t count = job->inputs.count;
    pt_profiled_binary *binaries = PT_ARENA_NEW(&job->arena, pt_profiled_binary, count);
    PT_TRY_ALLOC(binaries);
    for (size_t i = 0; i < count; i++)
        binaries[i] = (pt_profiled_binary){
            .binary = i, .profile = settings->empty_profile ? NULL : &job->profile};
    pt_evaluation_options options = {
        .model = {.threads = thread_count(job),
                  .equivalences = job->equivalences,
                  .context = &job->filters,
                  .keep_file = pt_filters_keep_file},
        .llvm_totals = settings->totals == PT_TOTALS_OF_LLVM,
        .load_all_functions = needs.all_functions,
        .borrow_names = true,
        .unrun_vectors = needs.unrun_vectors,
        .all_warnings = settings->all_warnings,
        .keep_function = by_function && needs.is_listing ? pt_filters_keep_function : NULL,
    };
    PT_TRY(pt_mapping_evaluate(job->mapping, binaries, count, &options, coverage));
    PT_TRY(warn_of_foreign_profile(job, binaries));

    if (needs.sources && !(job->filters.sources.count && coverage->files.count))
        return pt_error_new(
            PT_ERROR_USAGE,
            "source files must be specified with -show-functions, and be in the coverage mapping");
    if (!job->filters.sources.count || coverage->files.count)
        return NULL;
    PT_TRY(PT_SAY_WARNING(job->messenger, "none of the given sources is in the coverage mapping%s",
                          needs.is_listing ? "" : ", so all files are reported"));
    job->filters.sources.count = 0;
    if (needs.is_listing)
        return NULL;
    pt_coverage_free(coverage);
    return pt_mapping_evaluate(job->mapping, binaries, count, &options, coverage);
}

static pt_error *start_job(load_job *job, pt_cov_settings *settings, const pt_words *arguments,
                           const pt_messenger *messenger) {
    *job = (load_job){.settings = settings,
                      .messenger = messenger,
                      .finder = {.debug_folders = settings->debug_folders.items,
                                 .debug_folder_count = settings->debug_folders.count,
                                 .use_debuginfod = settings->debuginfod}};
    PT_TRY(list_inputs(job, settings, arguments));
    PT_TRY(pt_parse_path_equivalences(&settings->equivalences, &job->arena, &job->equivalences));
    return pt_filters_prepare(&job->filters, &settings->filters, job->equivalences.count != 0,
                              messenger);
}

pt_error *pt_cov_load(pt_cov_settings *settings, const pt_words *arguments, pt_cov_needs needs,
                      const pt_messenger *messenger, pt_coverage *coverage) {
    PT_SCOPED(free_job) load_job job;
    PT_TRY(start_job(&job, settings, arguments, messenger));
    PT_TRY(load_inputs(&job, needs));
    PT_TRY(evaluate(&job, needs, coverage));
    pt_arena_adopt(&coverage->arena, &job.profile.arena); /* it has the names */
    pt_filters_order_files(&job.filters, coverage);
    for (size_t i = 0; i < coverage->warnings.count; i++)
        PT_TRY(PT_SAY_WARNING(messenger, "%s", coverage->warnings.items[i]));
    return NULL;
}

pt_error *pt_cov_dump_inputs(pt_cov_settings *settings, const pt_words *arguments,
                             const pt_messenger *messenger, pt_output *output) {
    PT_SCOPED(free_job) load_job job;
    PT_TRY(start_job(&job, settings, arguments, messenger));
    bool objects = settings->dump_objects;
    for (size_t i = 0; i < (objects ? job.inputs.count : job.filters.sources.count); i++)
        pt_putf(output, "%s\n", objects ? job.inputs.items[i].path : job.filters.sources.items[i]);
    return NULL;
}
