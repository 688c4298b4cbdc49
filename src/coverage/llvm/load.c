#include "base/prefetch.h"
#include "os/parallel.h"

#include "base/workers.h"
#include "coverage/llvm/decode.h"
#include "coverage/llvm/loader.h"
#include "coverage/source.h"
#include "coverage/totals.h"
#include "object/object.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum { RECORDS_PER_TASK = 64 };

typedef struct {
    _Alignas(64) pt_decoder decoder;
    PT_VECTOR(uint64_t) counters;
    PT_VECTOR(uint8_t) bitmap;
    pt_view view;
    pt_arena arena, part_arena;
} decode_worker;

typedef struct {
    pt_loader *loader;
    decode_worker *workers;
    pt_coverage_function *functions; /* one per ordered record */
} decode_job;

pt_error *pt_loader_warn(pt_loader *loader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = pt_arena_vformat(&loader->coverage->arena, format, arguments);
    va_end(arguments);
    PT_TRY_ALLOC(text && PT_PUSH(&loader->coverage->warnings, text));
    return NULL;
}

/* Adds `more` to `counts`, which moves into the worker's buffers. */
static pt_error *add_counts(decode_worker *worker, pt_function_counts *counts,
                            const pt_function *more) {
    bool is_borrowed = counts->counters != worker->counters.items;
    PT_TRY_ALLOC(PT_RESERVE(&worker->counters, counts->counter_count + 1) &&
                 PT_RESERVE(&worker->bitmap, counts->bitmap.size + 1));
    for (size_t i = 0; i < counts->counter_count; i++)
        worker->counters.items[i] =
            pt_saturating_add(is_borrowed ? counts->counters[i] : worker->counters.items[i],
                              i < more->counter_count ? more->counters[i] : 0);
    for (size_t i = 0; i < counts->bitmap.size; i++)
        worker->bitmap.items[i] = (is_borrowed ? counts->bitmap.data[i] : worker->bitmap.items[i]) |
                                  (i < more->bitmap_size ? more->bitmap[i] : 0);
    counts->counters = worker->counters.items;
    counts->bitmap.data = worker->bitmap.items;
    return NULL;
}

static pt_error *gather_counts(const pt_record *record, decode_worker *worker,
                               pt_function_counts *counts) {
    *counts = (pt_function_counts){0};
    for (const pt_claim *claim = record->claims; claim; claim = claim->next) {
        const pt_function *found = claim->counts;
        if (!found || claim->withdrawn || pt_function_is_pseudo(found))
            continue;
        if (counts->counters)
            PT_TRY(add_counts(worker, counts, found));
        else
            *counts = (pt_function_counts){.counters = found->counters,
                                           .counter_count = found->counter_count,
                                           .bitmap = {found->bitmap, found->bitmap_size}};
    }
    return NULL;
}

static pt_error *set_name(const pt_record *record, bool may_borrow, pt_arena *arena) {
    char unknown[32];
    pt_string name = pt_record_name(record);
    if (name.size == 0) {
        snprintf(unknown, sizeof unknown, "unnamed_%016" PRIx64, record->name_md5);
        name = pt_string_of(unknown);
    }
    if (name.data == unknown || (!may_borrow && !record->name.size))
        PT_TRY_ALLOC(name.data = pt_arena_copy(arena, name.data, name.size));
    /* A local function's name starts with its file, which is not repeated when it is the path. */
    size_t prefix = record->file->path_size;
    if (prefix && name.size > prefix && name.data[0] == record->file->path[0] &&
        memcmp(name.data, record->file->path, prefix) == 0)
        name = (pt_string){name.data + prefix + 1, name.size - prefix - 1};
    record->function->name = name;
    return NULL;
}

/* llvm-cov takes a negative count for a huge one, and so for covered. */
static pt_error *find_llvm_totals(decode_worker *worker, pt_record *record,
                                  pt_function_counts counts) {
    PT_TRY_ALLOC(record->llvm_totals = PT_ARENA_NEW(&worker->arena, pt_totals, 1));
    if (!worker->decoder.evaluator.saw_negative)
        return pt_function_totals(&worker->view, record->function, record->llvm_totals);
    PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
    pt_coverage_function wrapped = {0};
    counts.keep_negative = true;
    PT_TRY(pt_decode_function(&worker->decoder, record->mapping, record->table, &counts,
                              (pt_function_arenas){&scratch, &scratch}, &wrapped));
    return pt_function_totals(&worker->view, &wrapped, record->llvm_totals);
}

static pt_error *decode_record(const pt_loader *loader, decode_worker *worker, pt_record *record) {
    const pt_coverage_options *options = loader->options;
    pt_coverage_function *function = record->function;
    *function = (pt_coverage_function){.name_md5 = record->name_md5,
                                       .hash = record->hash,
                                       .shape_key = record->shape_key,
                                       .is_placeholder = record->is_placeholder,
                                       .counter_owner = function};
    if (!options->skip_names)
        PT_TRY(set_name(record, options->borrow_names, &worker->arena));

    pt_function_counts counts;
    PT_TRY(gather_counts(record, worker, &counts));
    PT_TRY(pt_decode_function(&worker->decoder, record->mapping, record->table, &counts,
                              (pt_function_arenas){&worker->part_arena, &worker->arena}, function));
    if (worker->decoder.evaluator.lacks_counter) {
        record->is_short_of_counters = true;
        record->is_listed = record->is_in_llvm_totals = false;
        return NULL;
    }
    if (record->is_in_llvm_totals)
        PT_TRY(find_llvm_totals(worker, record, counts));
    if (options->keep_function) {
        pt_totals totals;
        PT_TRY(pt_function_totals(&worker->view, function, &totals));
        record->is_refused = !options->keep_function(options->context, function, &totals);
    }
    return NULL;
}

/* A profile is in another order, so each step towards its counters would wait for memory. */
static void prefetch_counts(pt_record *const *records, size_t count, bool with_names) {
    for (size_t i = 0; i < count; i++) {
        pt_prefetch(records[i]->mapping.data);
        const pt_function *counts = records[i]->claims ? records[i]->claims->counts : NULL;
        if (counts) {
            pt_prefetch(&counts->name);
            pt_prefetch(&counts->counter_count);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const pt_function *counts = records[i]->claims ? records[i]->claims->counts : NULL;
        if (counts)
            pt_prefetch(counts->counters);
        if (with_names)
            pt_prefetch(counts ? counts->name.data : records[i]->name.data);
    }
}

static pt_error *decode_task(void *context, size_t item, unsigned worker) {
    const decode_job *job = context;
    size_t first = item * RECORDS_PER_TASK;
    size_t end = PT_MIN(first + RECORDS_PER_TASK, job->loader->ordered.count);
    prefetch_counts(job->loader->ordered.items + first, end - first,
                    !job->loader->options->skip_names);
    for (size_t i = first; i < end; i++) {
        pt_record *record = job->loader->ordered.items[i];
        record->function = &job->functions[i];
        PT_TRY(pt_error_in_file(decode_record(job->loader, &job->workers[worker], record),
                                record->image_name));
    }
    return NULL;
}

static pt_error *decode_records(pt_loader *loader) {
    size_t task_count = (loader->ordered.count + RECORDS_PER_TASK - 1) / RECORDS_PER_TASK;
    unsigned threads = pt_thread_count(loader->options->threads, task_count);
    decode_job job = {.loader = loader};
    PT_TRY_ALLOC(job.functions =
                     pt_arena_alloc(&loader->coverage->arena,
                                    loader->ordered.count * sizeof(pt_coverage_function)));
    PT_TRY_ALLOC(job.workers = pt_new_workers(threads, sizeof(decode_worker)));
    pt_error *error = pt_parallel_for(threads, task_count, decode_task, &job);
    for (decode_worker *worker = job.workers; worker < job.workers + threads; worker++) {
        pt_arena_adopt(&loader->coverage->arena, &worker->arena);
        pt_arena_adopt(&loader->coverage->arena, &worker->part_arena);
        pt_decoder_free(&worker->decoder);
        pt_view_free(&worker->view);
        PT_VECTOR_FREE(&worker->counters);
        PT_VECTOR_FREE(&worker->bitmap);
    }
    free(job.workers);
    return error;
}

static pt_error *warn_of_missing_counters(pt_loader *loader) {
    size_t count = 0;
    for (size_t i = 0; i < loader->ordered.count; i++) {
        const pt_record *record = loader->ordered.items[i];
        if (record->is_short_of_counters && count++ < pt_warning_limit(loader))
            PT_TRY(pt_loader_warn(loader,
                                  "%s: function %.*s has mismatched data and is left out: the "
                                  "profile has too few counters for it",
                                  record->image_name, PT_STRING_ARGS(pt_record_name(record))));
    }
    return NULL;
}

static void free_loader(pt_loader *loader) {
    PT_VECTOR_FREE(&loader->records);
    PT_VECTOR_FREE(&loader->namesakes);
    PT_VECTOR_FREE(&loader->later_claims);
    PT_VECTOR_FREE(&loader->tables);
    PT_VECTOR_FREE(&loader->ordered);
    pt_map_free(&loader->name_index);
    pt_map_free(&loader->namesake_index);
    pt_map_free(&loader->claim_index);
    pt_map_free(&loader->table_index);
    pt_map_free(&loader->file_index);
    pt_map_free(&loader->name_block_index);
    pt_output_free(&loader->name_blocks);
    pt_arena_free(&loader->arena);
}

pt_error *pt_coverage_load(pt_coverage *coverage, pt_coverage_input *inputs, size_t input_count,
                           const pt_coverage_options *options) {
    *coverage = (pt_coverage){.threads = options->threads,
                              .llvm_totals = options->llvm_totals,
                              .has_all_functions = options->load_all_functions};
    for (pt_coverage_input *input = inputs; input < inputs + input_count; input++) {
        input->has_mapping = false;
        input->function_count = input->matched_count = input->mismatched_count = 0;
        coverage->binary_counts |=
            input->profile && (input->profile->variant & PT_VARIANT_ONE_BYTE);
    }
    PT_SCOPED(free_loader) pt_loader loader = {.coverage = coverage,
                                               .options = options,
                                               .inputs = inputs,
                                               .input_count = input_count,
                                               .lock = PTHREAD_MUTEX_INITIALIZER};
    PT_TRY(pt_collect_records(&loader));
    PT_TRY(pt_resolve_records(&loader));
    PT_TRY(pt_find_names(&loader));
    PT_TRY(decode_records(&loader));
    PT_TRY(warn_of_missing_counters(&loader));
    PT_TRY(pt_relate_variants(&loader));
    return pt_index_files(&loader);
}

void pt_coverage_free(pt_coverage *coverage) {
    for (size_t i = 0; i < coverage->all_files.count; i++) {
        pt_source_text *source = coverage->all_files.items[i]->cached_source;
        if (source)
            pt_source_free(source);
        free(source);
    }
    PT_VECTOR_FREE(&coverage->files);
    PT_VECTOR_FREE(&coverage->functions);
    PT_VECTOR_FREE(&coverage->warnings);
    PT_VECTOR_FREE(&coverage->all_files);
    pt_arena_free(&coverage->arena);
    *coverage = (pt_coverage){0};
}

pt_error *pt_coverage_list_files(const pt_coverage_input *input,
                                 const pt_coverage_options *options) {
    PT_SCOPED(pt_coverage_free) pt_coverage coverage = {0};
    pt_coverage_input copy = *input;
    PT_SCOPED(free_loader) pt_loader loader = {.coverage = &coverage,
                                               .options = options,
                                               .inputs = &copy,
                                               .input_count = 1,
                                               .only_files = true,
                                               .lock = PTHREAD_MUTEX_INITIALIZER};
    return pt_collect_records(&loader);
}

pt_error *pt_coverage_list_functions(const char *path, pt_function_key **keys, size_t *count) {
    PT_SCOPED(pt_object_close) pt_object object;
    PT_SCOPED(pt_vector_release) PT_VECTOR(pt_function_key) list = {0};
    PT_TRY(pt_object_open(&object, path));
    for (size_t i = 0; i < object.images.count; i++) {
        const pt_image *image = &object.images.items[i];
        PT_SCOPED(pt_arena_free) pt_arena arena = {0};
        pt_bytes section;
        PT_TRY(pt_image_load(image, PT_SECTION_COVERAGE_FUNCTIONS, &arena, &section));
        for (pt_cursor cursor = pt_cursor_on(section, image->big_endian);
             pt_cursor_left(&cursor);) {
            pt_encoded_function function;
            PT_TRY(pt_error_in_file(pt_next_encoded_function(&cursor, &function), image->name));
            if (!pt_is_placeholder(&function))
                PT_TRY_ALLOC(PT_PUSH(&list, (pt_function_key){function.name_md5, function.hash}));
        }
    }
    *keys = list.items;
    *count = list.count;
    list.items = NULL;
    return NULL;
}
