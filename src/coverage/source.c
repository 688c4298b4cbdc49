#include "coverage/source.h"

#include "os/file.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/stat.h>

static pt_error *read_text(pt_source_text *source, const char *path) {
    /* The path comes from a binary, and reading a pipe or a device might never end. */
    struct stat status;
    if (stat(path, &status) != 0)
        return pt_error_system(errno, path);
    if (!S_ISREG(status.st_mode) || strcmp(path, "-") == 0)
        return pt_error_new(PT_ERROR_UNSUPPORTED, "the source is not a regular file");
    PT_SCOPED(pt_file_close) pt_file file;
    PT_TRY(pt_file_open(&file, path));
    if (file.size > INT32_MAX)
        return pt_error_new(PT_ERROR_LIMIT, "the source is larger than the limit of 2 GiB");
    if (file.size >=
        source->text.capacity) { /* aligned like the file, which makes reading faster */
        size_t capacity = (size_t)pt_align_up(file.size + file.size / 2 + 1, PT_FILE_ALIGNMENT);
        PT_VECTOR_FREE(&source->text);
        PT_TRY_ALLOC(source->text.items = aligned_alloc(PT_FILE_ALIGNMENT, capacity));
        source->text.capacity = capacity;
    }
    source->text.count = (size_t)file.size;
    return pt_file_read_at(&file, 0, source->text.items, source->text.count);
}

pt_error *pt_source_read(pt_source_text *source, const pt_source_file *file) {
    source->line_starts.count = source->line_count = 0;
    PT_TRY(pt_error_in_file(read_text(source, file->local_path), file->local_path));
    const char *text = source->text.items, *end = text + source->text.count;
    for (const char *line = text; line != end;) {
        PT_TRY_ALLOC(PT_PUSH(&source->line_starts, (uint32_t)(line - text)));
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        line = newline ? newline + 1 : end;
    }
    PT_TRY_ALLOC(PT_PUSH(&source->line_starts, (uint32_t)source->text.count));
    source->line_count = (uint32_t)source->line_starts.count - 1;
    return NULL;
}

void pt_source_free(pt_source_text *source) {
    PT_VECTOR_FREE(&source->text);
    PT_VECTOR_FREE(&source->line_starts);
    source->line_count = 0;
}

pt_error *pt_source_cached(pt_source_file *file, const pt_source_text **source) {
    if ((*source = atomic_load(&file->cached_source)))
        return NULL;
    pt_source_text *fresh = calloc(1, sizeof *fresh), *earlier = NULL;
    PT_TRY_ALLOC(fresh);
    pt_error *error = pt_source_read(fresh, file);
    if (error || !atomic_compare_exchange_strong(&file->cached_source, &earlier, fresh)) {
        pt_source_free(fresh);
        free(fresh);
    }
    *source = atomic_load(&file->cached_source);
    return error;
}
