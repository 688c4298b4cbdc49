/* Coverage by file and line. */
#include "library/boundary.h"

#include "coverage/llvm/mapping.h"
#include "coverage/totals.h"

static pt_error *load(const proftally_binary *binaries, size_t count,
                      const proftally_coverage_options *given_options, pt_coverage *model) {
    proftally_coverage_options given = {0};
    PT_TRY(pt_import_options(given_options, &given, sizeof given));
    if (count == 0)
        return pt_error_new(PT_ERROR_USAGE, "coverage needs at least one binary");
    PT_SCOPED(pt_free_pointer) pt_mapping_input *inputs = calloc(count, sizeof *inputs);
    PT_SCOPED(pt_free_pointer) pt_profiled_binary *profiled = calloc(count, sizeof *profiled);
    PT_TRY_ALLOC(inputs && profiled);
    for (size_t i = 0; i < count; i++) {
        const pt_profile *profile = binaries[i].profile ? &binaries[i].profile->model : NULL;
        if (profile && (profile->variant & PT_VARIANT_IR))
            return pt_error_in_file(
                pt_error_new(PT_ERROR_INCOMPATIBLE,
                             "its profile is from -fprofile-generate, whose counts do not fit a "
                             "coverage mapping"),
                binaries[i].path);
        inputs[i] =
            (pt_mapping_input){.path = binaries[i].path, .architecture = binaries[i].architecture};
        profiled[i] = (pt_profiled_binary){.binary = i, .profile = profile};
    }

    unsigned threads = pt_requested_threads(given.threads);
    PT_SCOPED(pt_mapping_free) pt_coverage_mapping *mapping =
        pt_mapping_new(&(pt_mapping_options){.threads = threads, .skip_names = true});
    PT_TRY_ALLOC(mapping);
    PT_TRY(pt_mapping_add(mapping, inputs, count));
    PT_TRY(pt_mapping_require_data(mapping));
    PT_TRY(pt_mapping_evaluate(mapping, profiled, count,
                               &(pt_evaluation_options){.model.threads = threads}, model));
    for (size_t i = 0; given.warn && i < model->warnings.count; i++)
        given.warn(given.context, PROFTALLY_WARNING_COVERAGE, model->warnings.items[i]);
    return NULL;
}

proftally_error *proftally_coverage_open(const proftally_binary *binaries, size_t binary_count,
                                         const proftally_coverage_options *options,
                                         proftally_coverage **coverage) {
    *coverage = calloc(1, sizeof **coverage);
    pt_error *error = *coverage ? load(binaries, binary_count, options, &(*coverage)->model)
                                : pt_error_no_memory();
    if (error) {
        proftally_coverage_free(*coverage);
        *coverage = NULL;
    }
    return pt_publish_error(error);
}

void proftally_coverage_free(proftally_coverage *coverage) {
    if (coverage)
        pt_coverage_free(&coverage->model);
    free(coverage);
}

size_t proftally_coverage_file_count(const proftally_coverage *coverage) {
    return coverage->model.files.count;
}

const char *proftally_coverage_file_path(const proftally_coverage *coverage, size_t file) {
    return file < coverage->model.files.count ? coverage->model.files.items[file]->path : NULL;
}

static pt_error *view_file(const pt_coverage *model, size_t file, pt_view *view) {
    if (file >= model->files.count)
        return pt_error_new(PT_ERROR_USAGE, "there is no file %zu among %zu", file,
                            model->files.count);
    return pt_view_file(view, model, model->files.items[file], PT_VIEW_SEGMENTS);
}

proftally_error *proftally_coverage_totals(const proftally_coverage *coverage, size_t file,
                                           proftally_totals *totals) {
    *totals = (proftally_totals){0};
    PT_SCOPED(pt_view_free) pt_view view = {0};
    pt_totals sums;
    pt_error *error = view_file(&coverage->model, file, &view);
    if (!error && !(error = pt_view_totals(&view, &coverage->model, &sums)))
        *totals = pt_publish_totals(&sums);
    return pt_publish_error(error);
}

static pt_error *list_lines(const pt_coverage *model, size_t file, proftally_line **lines,
                            size_t *line_count) {
    PT_SCOPED(pt_view_free) pt_view view = {0};
    PT_TRY(view_file(model, file, &view));
    PT_SCOPED(pt_vector_release) PT_VECTOR(proftally_line) found = {0};
    pt_line_walk walk = pt_walk_lines(&view);
    for (uint32_t number = 0; walk.next != walk.end;) {
        /* Lines between functions are stepped over, however many a #line directive makes them. */
        bool in_code = walk.next != walk.first && walk.next[-1].has_count;
        number = in_code ? number + 1 : walk.next->start.line;
        pt_line line = pt_line_at(&walk, number);
        PT_TRY_ALLOC(!line.mapped || PT_PUSH(&found, (proftally_line){line.count, number}));
    }
    *lines = found.items;
    *line_count = found.count;
    found.items = NULL;
    return NULL;
}

proftally_error *proftally_coverage_lines(const proftally_coverage *coverage, size_t file,
                                          proftally_line **lines, size_t *line_count) {
    *lines = NULL;
    *line_count = 0;
    return pt_publish_error(list_lines(&coverage->model, file, lines, line_count));
}
