#include "profile/input/read.h"

#include "base/cursor.h"
#include "base/text.h"
#include "format/indexed.h"
#include "format/raw.h"
#include "os/file.h"
#include "profile/indexed/indexed.h"
#include "profile/input/partial.h"
#include "profile/input/serial_log.h"
#include "profile/text/text.h"

#include <inttypes.h>

/* A file is read whole. The largest real profiles are a few hundred megabytes. */
#define PROFILE_SIZE_LIMIT (UINT64_C(4) << 30)

pt_file_kind pt_profile_file_kind(pt_bytes start) {
    if (start.size == 0)
        return PT_FILE_EMPTY;
    /* A file cut inside its magic number still deserves to be called truncated. */
    const uint64_t magics[] = {PT_RAW_MAGIC_64, PT_RAW_MAGIC_32, __builtin_bswap64(PT_RAW_MAGIC_64),
                               __builtin_bswap64(PT_RAW_MAGIC_32), PT_INDEXED_MAGIC};
    for (size_t i = 0; i < PT_COUNT_OF(magics); i++) {
        uint8_t magic[8];
        pt_store64_le(magic, magics[i]);
        if (memcmp(start.data, magic, PT_MIN(start.size, sizeof magic)) == 0)
            return magics[i] == PT_INDEXED_MAGIC ? PT_FILE_INDEXED : PT_FILE_RAW;
    }
    return PT_FILE_OTHER;
}

/* The file is open, and so locked, only while its bytes are read. */
static pt_error *load_file(const char *path, pt_bytes memory, unsigned threads, pt_arena *arena,
                           pt_bytes *bytes) {
    PT_SCOPED(pt_file_close) pt_file file = pt_file_of_memory(memory, path);
    if (!memory.data)
        PT_TRY(pt_file_open_locked(&file, path));
    if (file.size > PROFILE_SIZE_LIMIT)
        return pt_error_new(PT_ERROR_LIMIT, "has %" PRIu64 " bytes, past the limit of 4 GiB",
                            file.size);
    return pt_file_load_all(&file, threads, arena, bytes);
}

pt_error *pt_load_profile_bytes(const char *path, pt_bytes memory, unsigned threads,
                                pt_arena *arena, pt_bytes *bytes) {
    if (memory.data && pt_profile_file_kind(memory) == PT_FILE_RAW)
        *bytes = memory; /* nothing that is decoded from a raw profile points into it */
    else
        PT_TRY(load_file(path, memory, threads, arena, bytes));
    if (pt_profile_file_kind(*bytes) != PT_FILE_OTHER || pt_is_partial(*bytes) ||
        !pt_serial_log_detect(*bytes))
        return NULL;

    PT_SCOPED(pt_output_free) pt_output dumps = {0};
    PT_TRY(pt_serial_log_decode(*bytes, &dumps));
    PT_TRY(pt_output_finish(&dumps));
    *bytes = (pt_bytes){pt_arena_copy(arena, dumps.data, dumps.size), dumps.size};
    PT_TRY_ALLOC(bytes->data);
    return NULL;
}

/* A sample profile in text starts with "function:total:head". */
static bool is_sample_text(pt_bytes bytes) {
    pt_lines lines = pt_lines_of(bytes);
    pt_string line = {0};
    while (pt_next_line(&lines, &line) && (line.size == 0 || line.data[0] == '#')) {
    }
    for (int field = 0; field < 2; field++) {
        const char *colon = line.size ? pt_memrchr(line.data, ':', line.size) : NULL;
        size_t before = colon ? (size_t)(colon - line.data) : 0;
        uint64_t number;
        if (!colon || !pt_parse_u64((pt_string){colon + 1, line.size - before - 1}, 10, &number))
            return false;
        line.size = before;
    }
    return true;
}

/* What kind of LLVM profile, other than an instrumentation profile, this is; or NULL. */
static const char *foreign_kind(pt_bytes bytes) {
    pt_cursor cursor = pt_cursor_on(bytes, false);
    const uint64_t sample_magic = UINT64_C(0x5350524f463432); /* "SPROF42" and a format byte */
    pt_string text = pt_string_of_bytes(bytes);
    if (pt_cursor_uleb128(&cursor) >> 8 == sample_magic || pt_consume_prefix(&text, "adcg*") ||
        is_sample_text(bytes))
        return "sample";
    if (pt_consume_prefix(&text, "\x81rforpm\xff") || pt_consume_prefix(&text, "---"))
        return "memprof";
    return pt_consume_prefix(&text, "CTXP") ? "contextual" : NULL;
}

static pt_error *decode_other(pt_bytes bytes, pt_shortcut *shortcut, pt_profile *profile) {
    pt_error *error = memchr(bytes.data, '\0', bytes.size)
                          ? pt_error_new(PT_ERROR_MALFORMED, "not a profile: unrecognized format")
                          : pt_decode_text(bytes, shortcut, profile);
    const char *kind = error && error->code != PT_ERROR_NO_MEMORY ? foreign_kind(bytes) : NULL;
    if (!kind)
        return error;
    pt_error_free(error);
    return pt_foreign_profile_error(kind);
}

pt_error *pt_decode_profile(pt_bytes bytes, const pt_correlator *correlator, pt_shortcut *shortcut,
                            pt_profile *profile) {
    switch (pt_profile_file_kind(bytes)) {
    case PT_FILE_RAW:
        return pt_decode_raw(bytes, correlator, profile);
    case PT_FILE_INDEXED:
        return pt_decode_indexed(bytes, shortcut, profile);
    case PT_FILE_OTHER:
        return pt_is_partial(bytes) ? pt_decode_partial(bytes, profile)
                                    : decode_other(bytes, shortcut, profile);
    case PT_FILE_EMPTY:
        break;
    }
    return NULL;
}

pt_error *pt_profile_read(const char *path, const pt_correlator *correlator, pt_profile *profile) {
    PT_SCOPED(pt_arena_free) pt_arena contents = {0};
    pt_bytes bytes = {0};
    pt_error *error = pt_load_profile_bytes(path, (pt_bytes){0}, 0, &contents, &bytes);
    if (!error && bytes.size == 0)
        error =
            pt_error_new(PT_ERROR_TRUNCATED, "empty raw profile file; its program may have been "
                                             "killed before it could write one");
    if (!error)
        error = pt_decode_profile(bytes, correlator, NULL, profile);
    if (profile->form != PT_FORM_RAW)
        pt_arena_adopt(&profile->arena, &contents);
    return pt_error_in_file(error, path);
}
