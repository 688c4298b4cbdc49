#include "coverage/source.h"

#include "base/hash.h"
#include "base/output.h"
#include "base/text.h"
#include "coverage/language.h"
#include "os/file.h"

#include <errno.h>
#include <stdatomic.h>

static pt_error *read_text(pt_source_text *source, const char *path) {
    /* The path comes from a binary, and reading a pipe or a device might never end. */
    pt_file_status status;
    if (!pt_stat(path, &status))
        return pt_error_system(errno, path);
    if (status.kind != PT_NODE_FILE || strcmp(path, "-") == 0)
        return pt_error_new(PT_ERROR_UNSUPPORTED, "the source is not a regular file");
    PT_SCOPED(pt_file_close) pt_file file;
    PT_TRY(pt_file_open(&file, path));
    if (file.size > INT32_MAX)
        return pt_error_new(PT_ERROR_LIMIT, "the source is larger than the limit of 2 GiB");
    if (file.size >=
        source->text.capacity) { /* aligned like the file, which makes reading faster */
        size_t capacity = (size_t)pt_align_up(file.size + file.size / 2 + 1, PT_FILE_ALIGNMENT);
        PT_VECTOR_FREE(&source->text);
        PT_TRY_ALLOC(source->text.items = pt_alloc_aligned(PT_FILE_ALIGNMENT, capacity));
        source->text.capacity = capacity;
    }
    source->text.count = (size_t)file.size;
    source->text.items[source->text.count] = '\0';
    return pt_file_read_at(&file, 0, source->text.items, source->text.count);
}

/* Clang ends a line at a CR without an LF too. rustc and git do not. */
static pt_error *replace_lone_returns(pt_source_text *source) {
    char *text = source->text.items, *end = text + source->text.count;
    for (char *at = text; at < end && (at = memchr(at, '\r', (size_t)(end - at))); at++)
        if (at[1] != '\n') {
            PT_TRY_ALLOC(PT_PUSH(&source->lone_returns, (uint32_t)(at - text)));
            *at = '\n';
        }
    return NULL;
}

pt_error *pt_source_read_path(pt_source_text *source, const char *path) {
    source->line_starts.count = source->lone_returns.count = source->line_count = 0;
    PT_TRY(pt_error_in_file(read_text(source, path), path));
    PT_TRY(pt_language_of(path) == PT_LANGUAGE_C ? replace_lone_returns(source) : NULL);
    return pt_source_find_lines(source);
}

/* A bit for each line feed among 64 bytes. Lines are too short for memchr to pay for its calls. */
static inline uint64_t find_line_feeds(const char *block) {
    typedef uint8_t bytes __attribute__((vector_size(16)));
    const uint64_t lowest_bits = UINT64_C(0x0101010101010101),
                   gather = UINT64_C(0x0102040810204080);
    uint8_t equal[64];
    for (size_t i = 0; i < sizeof equal; i += sizeof(bytes)) {
        bytes some;
        memcpy(&some, block + i, sizeof some);
        some = (bytes)(some == '\n');
        memcpy(equal + i, &some, sizeof some);
    }
    uint64_t bits = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < sizeof equal; i += 8)
        bits |= (pt_load64(equal + i, false) & lowest_bits) * gather >> 56 << i;
    return bits;
}

pt_error *pt_source_find_lines(pt_source_text *source) {
    enum { BLOCK = 64 };
    size_t size = source->text.count, count = 1;
    PT_TRY_ALLOC(PT_RESERVE(&source->line_starts, 1));
    for (size_t start = 0; start < size; start += BLOCK) {
        char last[BLOCK];
        const char *block = source->text.items + start;
        if (size - start < BLOCK)
            block = memcpy(memset(last, 0, BLOCK), block, size - start);
        PT_TRY_ALLOC(PT_RESERVE(&source->line_starts, count + BLOCK + 1));
        /* Four at a time, found or not, since no processor can predict how many there are. */
        uint32_t *starts = source->line_starts.items;
        for (uint64_t bits = find_line_feeds(block); bits;) {
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++, bits &= bits - 1) {
                starts[count] =
                    (uint32_t)start + (uint32_t)__builtin_ctzll(bits | UINT64_C(1) << 63) + 1;
                count += bits != 0;
            }
        }
    }
    source->line_starts.items[0] = 0;
    if (source->line_starts.items[count - 1] != size)
        source->line_starts.items[count++] = (uint32_t)size;
    source->line_starts.count = count;
    source->line_count = (uint32_t)source->line_starts.count - 1;
    return NULL;
}

const char *pt_source_find(const pt_source_text *source, const char *from, const char *word) {
    /* strstr is several times faster than memmem, but stops at a NUL. */
    for (const char *end = source->text.items + source->text.count; from < end;
         from += strlen(from) + 1) {
        const char *found = strstr(from, word);
        if (found)
            return found;
    }
    return NULL;
}

pt_position pt_source_position(const pt_source_text *source, const char *at) {
    uint32_t offset = (uint32_t)(at - source->text.items), line = 0;
    for (uint32_t end = source->line_count; end - line > 1;) {
        uint32_t middle = line + (end - line) / 2;
        *(source->line_starts.items[middle] <= offset ? &line : &end) = middle;
    }
    return (pt_position){.line = line + 1, .column = offset - source->line_starts.items[line] + 1};
}

const char *pt_source_at(const pt_source_text *source, pt_position position) {
    if (!position.line || position.line > source->line_count || !position.column)
        return NULL;
    pt_string line = pt_source_line(source, position.line);
    return position.column - 1 <= line.size ? line.data + position.column - 1 : NULL;
}

uint32_t pt_line_hash(pt_string line) {
    pt_consume_prefix(&line, "\xef\xbb\xbf");
    return (uint32_t)pt_stored_hash(pt_trim(line)) | 1;
}

pt_error *pt_source_hash(const pt_source_text *source, uint64_t *hash) {
    pt_string text = pt_lines_of(pt_bytes_of_string(pt_source_whole(source))).rest;
    PT_SCOPED(pt_output_free) pt_output plain = {0};
    if (text.size && memchr(text.data, '\r', text.size)) {
        for (size_t i = 0; i < text.size; i++)
            if (text.data[i] != '\r' || text.data[i + 1] != '\n')
                pt_put_char(&plain, text.data[i]);
        PT_TRY(pt_output_finish(&plain));
        text = pt_output_text(&plain);
    }
    *hash = PT_MAX(pt_stored_hash(text), 1);
    return NULL;
}

void pt_source_free(pt_source_text *source) {
    PT_VECTOR_FREE(&source->text);
    PT_VECTOR_FREE(&source->line_starts);
    PT_VECTOR_FREE(&source->lone_returns);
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
