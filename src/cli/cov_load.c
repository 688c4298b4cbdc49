#include "cli/cov_load.h"

#include "base/hash.h"
#include "base/output.h"
#include "base/text.h"
#include "cli/frame/messages.h"
#include "cli/merge_messages.h"
#include "object/finder.h"
#include "profile/correlate/correlate.h"
#include "profile/input/read.h"
#include "profile/merge/merge.h"

#include <sys/stat.h>

typedef struct {
    const load_settings *settings;
    cov_filters filters;
    pt_profile profile;
    pt_finder finder;
    PT_VECTOR(pt_coverage_input) inputs;
    equivalence_list equivalences;
    pt_arena arena;
} load_job;

static void free_job(load_job *job) {
    cov_filters_free(&job->filters);
    pt_profile_free(&job->profile);
    pt_finder_free(&job->finder);
    PT_VECTOR_FREE(&job->inputs);
    PT_VECTOR_FREE(&job->equivalences);
    pt_arena_free(&job->arena);
}

static unsigned thread_count(const load_job *job) {
    return (unsigned)PT_MIN(job->settings->threads, UINT16_MAX);
}

pt_error *parse_path_equivalences(const pt_words *words, pt_arena *arena, equivalence_list *list) {
    for (size_t i = 0; i < words->count; i++) {
        const char *given = words->items[i];
        pt_string from, to;
        if (!pt_split(pt_string_of(given), ',', &from, &to) || !from.size || !to.size)
            return pt_error_new(PT_ERROR_USAGE, "-path-equivalence takes FROM,TO, not '%s'", given);
        pt_path_equivalence equivalence = {pt_arena_string(arena, from), to.data};
        PT_TRY_ALLOC(equivalence.from && PT_PUSH(list, equivalence));
    }
    return NULL;
}

static pt_error *add_input(load_job *job, const char *path) {
    const pt_words *architectures = &job->settings->architectures;
    size_t index = architectures->count == 1 ? 0 : job->inputs.count;
    PT_TRY_ALLOC(PT_PUSH(
        &job->inputs,
        (pt_coverage_input){.path = path,
                            .architecture =
                                index < architectures->count ? architectures->items[index] : NULL,
                            .profile = job->settings->empty_profile ? NULL : &job->profile}));
    return NULL;
}

/* After -sources, further words are sources too, unless one is needed as the program. */
static bool names_binary(const load_settings *settings, const char *first_word) {
    return !settings->filters.sources.count || is_binary(first_word) ||
           !(settings->objects.count || settings->debug_folders.count);
}

static pt_error *list_inputs(load_job *job, load_settings *settings, const pt_words *arguments) {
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

    PT_SCOPED(pt_merge_outcome_free) pt_merge_outcome outcome = {0};
    pt_merge_options options = {.threads = thread_count(job), .correlator = &correlator};
    PT_TRY(pt_merge(&input, 1, &options, &job->profile, &outcome));
    pt_warn_of_outcome(&outcome, &input);
    return NULL;
}

static pt_error *read_profile(load_job *job) {
    const load_settings *settings = job->settings;
    if (!settings->profile == !settings->empty_profile)
        return pt_error_new(PT_ERROR_USAGE, "give either -instr-profile=FILE or -empty-profile");
    if (settings->empty_profile)
        return NULL;
    PT_SCOPED(pt_file_close) pt_file file;
    PT_TRY(pt_file_open(&file, settings->profile));
    uint8_t start[8];
    size_t size = (size_t)PT_MIN(file.size, sizeof start);
    PT_TRY(pt_file_read_at(&file, 0, start, size));
    if (size == 0)
        return pt_error_in_file(pt_error_new(PT_ERROR_TRUNCATED,
                                             "is empty: the program was probably killed before it "
                                             "wrote its profile"),
                                settings->profile);
    /* Other kinds may hold a function more than once. */
    if (pt_profile_file_kind((pt_bytes){start, size}) == PT_FILE_INDEXED)
        return pt_profile_read(&file, NULL, &job->profile);
    return merge_profile(job,
                         (pt_merge_input){settings->profile, 1, {file.memory, (size_t)file.size}});
}

/* Marks the profile's ids that belong to an input, and warns of one that may have been rebuilt. */
static pt_error *mark_present_ids(const load_job *job, const pt_map *ids, const char *path,
                                  bool *present) {
    bool ran = false;
    PT_SCOPED(pt_object_close) pt_object object = {0};
    struct stat status; /* a pipe can be read only once */
    if (ids->count && stat(path, &status) == 0 && S_ISREG(status.st_mode))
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
        pt_warn("%s: profile data may be out of date - object is newer", path);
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
    const load_settings *settings = job->settings;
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
    if (job->finder.debuginfod_problem)
        pt_warn_of(job->finder.debuginfod_problem);
    return error;
}

static pt_error *no_mapping_error(const char *path) {
    const char *advice = pt_ends_with(pt_string_of(path), ".wasm")
                             ? "with clang 16 or older, link with --no-gc-sections"
                             : "do not strip it";
    return pt_error_in_file(
        pt_error_new(PT_ERROR_NOT_FOUND,
                     "no coverage data found: build it with -fprofile-instr-generate "
                     "-fcoverage-mapping or -Cinstrument-coverage, and %s",
                     advice),
        path);
}

static pt_error *check_mappings(const load_job *job) {
    bool any = false, any_known = false;
    for (const pt_coverage_input *input = job->inputs.items;
         input < job->inputs.items + job->inputs.count; input++) {
        any |= input->has_mapping;
        any_known |= input->matched_count || input->mismatched_count;
    }
    if (job->inputs.count == 0)
        return pt_error_in_file(
            pt_error_new(PT_ERROR_NOT_FOUND,
                         "no coverage data found: none of its binaries was found"),
            job->settings->profile);
    if (!any)
        return no_mapping_error(job->inputs.items[0].path);
    if (job->profile.variant & PT_VARIANT_IR)
        pt_warn("%s: is from -fprofile-generate, whose counts do not fit a coverage mapping; use "
                "-fprofile-instr-generate",
                job->settings->profile);
    else if (!any_known && job->profile.functions.count)
        pt_warn("%s: none of its counts belong to %s%s: it is from another program or build",
                job->settings->profile, job->inputs.items[0].path,
                job->inputs.count > 1 ? " or the other objects" : "");
    return NULL;
}

static pt_error *load_model(load_job *job, load_needs needs, pt_coverage *coverage) {
    const load_settings *settings = job->settings;
    bool by_function = needs.is_listing && filters_functions(&settings->filters);
    if (!needs.is_listing && filters_functions(&settings->filters))
        pt_warn("function filters apply only to 'show', and are ignored");
    pt_coverage_options options = {.threads = thread_count(job),
                                   .compilation_dir = settings->compilation_dir,
                                   .equivalences = job->equivalences.items,
                                   .equivalence_count = job->equivalences.count,
                                   .llvm_totals = settings->totals == TOTALS_OF_LLVM,
                                   .skip_names = !needs.names,
                                   .load_all_functions = needs.all_functions,
                                   .borrow_names = true,
                                   .all_warnings = settings->all_warnings,
                                   .context = &job->filters,
                                   .keep_file = cov_keeps_file,
                                   .keep_function = by_function ? cov_keeps_function : NULL};
    PT_TRY(pt_coverage_load(coverage, job->inputs.items, job->inputs.count, &options));
    PT_TRY(check_mappings(job));
    if (needs.sources && !(job->filters.sources.count && coverage->files.count))
        return pt_error_new(
            PT_ERROR_USAGE,
            "source files must be specified with -show-functions, and be in the coverage mapping");
    if (job->filters.sources.count && coverage->files.count == 0) {
        pt_warn("none of the given sources is in the coverage mapping%s",
                needs.is_listing ? "" : ", so all files are reported");
        job->filters.sources.count = 0;
        if (!needs.is_listing) {
            pt_coverage_free(coverage);
            PT_TRY(pt_coverage_load(coverage, job->inputs.items, job->inputs.count, &options));
        }
    }
    pt_arena_adopt(&coverage->arena, &job->profile.arena); /* it has the names */
    cov_order_files(&job->filters, coverage);
    for (size_t i = 0; i < coverage->warnings.count; i++)
        pt_warn("%s", coverage->warnings.items[i]);
    return NULL;
}

static pt_error *print_inputs(const load_job *job) {
    PT_SCOPED(pt_output_free) pt_output output;
    PT_TRY(pt_output_open(&output, "-"));
    bool objects = job->settings->dump_objects;
    for (size_t i = 0; i < (objects ? job->inputs.count : job->filters.sources.count); i++)
        pt_putf(&output, "%s\n",
                objects ? job->inputs.items[i].path : job->filters.sources.items[i]);
    return pt_output_finish(&output);
}

pt_error *cov_load(load_settings *settings, const pt_words *arguments, load_needs needs,
                   pt_coverage *coverage) {
    PT_SCOPED(free_job) load_job job = {
        .settings = settings,
        .finder = {.debug_folders = settings->debug_folders.items,
                   .debug_folder_count = settings->debug_folders.count,
                   .use_debuginfod = settings->debuginfod}};
    PT_TRY(list_inputs(&job, settings, arguments));
    PT_TRY(parse_path_equivalences(&settings->equivalences, &job.arena, &job.equivalences));
    PT_TRY(cov_filters_prepare(&job.filters, &settings->filters, job.equivalences.count != 0));
    if (settings->dump_objects || settings->dump_paths)
        return print_inputs(&job);
    PT_TRY(read_profile(&job));
    PT_TRY(find_other_binaries(&job));
    return load_model(&job, needs, coverage);
}
