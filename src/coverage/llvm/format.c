#include "coverage/llvm/format.h"

pt_error *pt_mapping_error(const char *cause) {
    return pt_error_new(PT_ERROR_MALFORMED, "damaged coverage mapping: %s", cause);
}

/* Items start at multiples of 8, and some linkers leave whole words of zeros between them. */
static void skip_padding(pt_cursor *section) {
    pt_cursor_align(section, 8);
    while (pt_cursor_left(section) >= 8 && !pt_load64(section->data + section->position, false))
        pt_cursor_skip(section, 8);
}

pt_error *pt_next_encoded_table(pt_cursor *section, pt_encoded_table *table) {
    pt_cursor_u32(section); /* a count that only older versions use */
    uint32_t size = pt_cursor_u32(section);
    pt_cursor_u32(section); /* likewise */
    table->version = pt_cursor_u32(section);
    PT_TRY(pt_cursor_check(section, "the coverage mapping's file names"));
    if (table->version < PT_MAPPING_OLDEST || table->version > PT_MAPPING_NEWEST)
        return pt_error_new(PT_ERROR_UNSUPPORTED,
                            "its coverage mapping has version %llu, which is too %s; only those "
                            "of LLVM 11 to 23, versions 4 to 7, are supported",
                            table->version + 1ULL,
                            table->version < PT_MAPPING_OLDEST ? "old" : "new");
    table->bytes = pt_cursor_bytes(section, size);
    skip_padding(section);
    return pt_cursor_check(section, "the coverage mapping's file names");
}

pt_error *pt_next_encoded_function(pt_cursor *section, pt_encoded_function *function) {
    *function = pt_read_encoded_function(section);
    skip_padding(section);
    return pt_cursor_check(section, "the coverage mapping of a function");
}

bool pt_is_placeholder(const pt_encoded_function *function) {
    if (function->hash != 0)
        return false;
    pt_cursor cursor = pt_cursor_on(function->bytes, false);
    for (uint64_t files = pt_cursor_uleb128(&cursor); files && !cursor.overrun; files--)
        pt_cursor_uleb128(&cursor);
    uint64_t expression_count = pt_cursor_uleb128(&cursor);
    uint64_t region_count = pt_cursor_uleb128(&cursor);
    /* Compiled code always starts with a region that counts its calls. */
    return expression_count == 0 && region_count && pt_cursor_uleb128(&cursor) == PT_TAG_ZERO;
}
