#include "report/listing_options.h"

#include "base/path.h"

/* Catches edits that leave code past the end of the file, or a function past that of its line. */
static bool still_fits(const pt_view *view, const pt_source_text *source) {
    pt_line_walk walk = pt_walk_lines(view);
    if (pt_view_last_line(view) > source->line_count + 1 ||
        pt_line_at(&walk, source->line_count + 1).mapped)
        return false;
    for (size_t i = 0; i < view->file->group_count; i++) {
        pt_position start = view->file->groups[i].functions[0]->start;
        if (start.line == 0 || start.line > source->line_count ||
            start.column > pt_source_line(source, start.line).size + 1)
            return false;
    }
    return true;
}

bool pt_read_listed_source(const pt_listing_options *options, const pt_view *view,
                           pt_source_text *source) {
    const char *path = view->file->local_path;
    pt_error *error = pt_source_read(source, view->file);
    if (error && error->code == PT_ERROR_SYSTEM) {
        pt_error *advice = pt_error_new(
            PT_ERROR_NOT_FOUND, "%s; if the sources have moved, use -path-equivalence=OLD,NEW",
            error->cause);
        pt_error_free(error);
        error = pt_error_in_file(advice, path);
    }
    if (error) {
        pt_listing_warn(options, error);
        return false;
    }
    if (!still_fits(view, source))
        pt_listing_warn(options,
                        pt_error_in_file(pt_error_new(PT_ERROR_INCOMPATIBLE,
                                                      "has changed since it was compiled, so "
                                                      "counts may stand at the wrong lines"),
                                         path));
    return true;
}

void pt_put_page_path(pt_output *output, const char *source_path, const char *extension) {
    /* Cleaned as a path from the root, it has no ".." left. */
    PT_SCOPED(pt_output_free) pt_output rooted = {0};
    pt_string path = pt_without_drive(pt_string_of(source_path));
    while (path.size && pt_is_slash(*path.data))
        path = (pt_string){path.data + 1, path.size - 1};
    pt_putf(&rooted, "/%s.%s", path.data, extension + (*extension == '.'));
    for (size_t i = 0; pt_system.is_windows && i < rooted.size; i++)
        if (strchr("<>:\"|?*", rooted.data[i])) /* no name there can have these */
            rooted.data[i] = '_';
    output->error_number = rooted.error_number ? rooted.error_number : output->error_number;
    pt_put(output, "coverage");
    pt_put_portable_path(output, (pt_string){rooted.data, rooted.size});
    pt_put_char(output, '\0');
}
