#include "object/bitstream.h"

enum { END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, PLAIN_RECORD, FIRST_ABBREVIATION };
enum { LITERAL, FIXED, VARIABLE, ARRAY, CHARACTER, BLOB };
enum { BLOCK_INFO = 0, INFO_SET_BLOCK = 1 };

enum {
    WINDOW_SIZE = 16 << 10,
    WIDTH_LIMIT = 32,
    /* A literal field takes no bits, so these keep the work in step with the input. */
    FIELD_LIMIT = 64,
    SHARED_LIMIT = 256,
};

static bool check(pt_bitstream *stream, bool is_sound) {
    stream->is_damaged |= !is_sound;
    return !stream->is_damaged;
}

static bool check_memory(pt_bitstream *stream, bool has_memory) {
    if (!has_memory && !stream->failure)
        stream->failure = pt_error_no_memory();
    return check(stream, has_memory);
}

static uint64_t bits_left(const pt_bitstream *stream) {
    return 8 * stream->size - PT_MIN(stream->position, 8 * stream->size);
}

/* The window has room after its end, so that a whole word can be loaded from any of its bytes. */
static bool move_window(pt_bitstream *stream) {
    if (!stream->window)
        stream->window = calloc(1, WINDOW_SIZE + sizeof(uint64_t));
    if (!check_memory(stream, stream->window))
        return false;
    stream->window_start = stream->position / 8;
    stream->window_end = PT_MIN(stream->window_start + WINDOW_SIZE, stream->size);
    stream->failure =
        pt_file_read_at(stream->file, stream->offset + stream->window_start, stream->window,
                        (size_t)(stream->window_end - stream->window_start));
    return check(stream, !stream->failure);
}

/* `width` is from 1 to WIDTH_LIMIT. */
static inline uint64_t read_fixed(pt_bitstream *stream, unsigned width) {
    uint64_t at = stream->position;
    bool is_loaded = at >= 8 * stream->window_start && at + width <= 8 * stream->window_end;
    if (stream->is_damaged ||
        (!is_loaded && !(check(stream, width <= bits_left(stream)) && move_window(stream))))
        return 0;
    stream->position += width;
    return pt_load64(stream->window + (at / 8 - stream->window_start), false) >> at % 8 &
           ((UINT64_C(1) << width) - 1);
}

/* In pieces whose highest bit says that another follows. */
static inline uint64_t read_variable(pt_bitstream *stream, unsigned width) {
    uint64_t value = 0, more = UINT64_C(1) << (width - 1);
    for (unsigned shift = 0; check(stream, shift < 64); shift += width - 1) {
        uint64_t piece = read_fixed(stream, width);
        value |= (piece & (more - 1)) << shift;
        if (!(piece & more))
            break;
    }
    return value;
}

static void align_to_word(pt_bitstream *stream) {
    stream->position = pt_align_up(stream->position, 32);
}

static inline uint64_t read_scalar(pt_bitstream *stream, pt_abbreviated_field field) {
    static const char characters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    switch (field.encoding) {
    case FIXED:
        return read_fixed(stream, (unsigned)field.value);
    case VARIABLE:
        return read_variable(stream, (unsigned)field.value);
    case CHARACTER:
        return (uint8_t)characters[read_fixed(stream, 6)];
    default:
        check(stream, field.encoding == LITERAL);
        return field.value;
    }
}

/* Appends `count` operands, of at least a bit each. */
static void read_array(pt_bitstream *stream, pt_abbreviated_field element, uint64_t count) {
    size_t first = stream->operands.count;
    if (!check(stream, count <= bits_left(stream) && element.encoding != LITERAL) ||
        !check_memory(stream, PT_RESERVE(&stream->operands, first + count)))
        return;
    for (size_t i = 0; i < count; i++)
        stream->operands.items[first + i] = read_scalar(stream, element);
    stream->operands.count += count;
}

static void read_plain_record(pt_bitstream *stream) {
    stream->code = read_variable(stream, 6);
    read_array(stream, (pt_abbreviated_field){VARIABLE, 6}, read_variable(stream, 6));
}

static void read_abbreviated_record(pt_bitstream *stream, pt_abbreviation abbreviation) {
    const pt_abbreviated_field *field = stream->fields.items + abbreviation.first_field;
    const pt_abbreviated_field *end = field + abbreviation.field_count;
    stream->code = read_scalar(stream, *field);
    while (++field < end && !stream->is_damaged) {
        if (field->encoding == BLOB) {
            uint64_t size = read_variable(stream, 6);
            align_to_word(stream);
            read_array(stream, (pt_abbreviated_field){FIXED, 8}, size);
            align_to_word(stream);
        } else if (field->encoding != ARRAY) {
            check_memory(stream, PT_PUSH(&stream->operands, read_scalar(stream, *field)));
        } else if (check(stream, ++field < end)) {
            read_array(stream, *field, read_variable(stream, 6));
        }
    }
}

static pt_abbreviated_field read_field_definition(pt_bitstream *stream) {
    if (read_fixed(stream, 1))
        return (pt_abbreviated_field){LITERAL, read_variable(stream, 8)};
    uint8_t encoding = (uint8_t)read_fixed(stream, 3);
    if (encoding != FIXED && encoding != VARIABLE) {
        check(stream, encoding >= ARRAY && encoding <= BLOB);
        return (pt_abbreviated_field){encoding, 0};
    }
    uint64_t width = read_variable(stream, 5);
    check(stream, width <= WIDTH_LIMIT && !(encoding == VARIABLE && width == 1));
    return (pt_abbreviated_field){width ? encoding : LITERAL, width};
}

static void define_abbreviation(pt_bitstream *stream, uint64_t block_id, pt_abbreviations *list) {
    uint64_t count = read_variable(stream, 5);
    pt_abbreviation defined = {block_id, stream->fields.count, (size_t)count};
    for (size_t i = 0; check(stream, count && count <= FIELD_LIMIT) && i < count; i++)
        check_memory(stream, PT_PUSH(&stream->fields, read_field_definition(stream)));
    check_memory(stream, PT_PUSH(list, defined));
}

/* Its abbreviations are for the blocks that its records name. */
static void read_block_info(pt_bitstream *stream, unsigned id_width) {
    stream->shared.count = 0;
    for (uint64_t block_id = 0, id; (id = read_fixed(stream, id_width)) != END_BLOCK;) {
        stream->operands.count = 0;
        if (id == DEFINE_ABBREVIATION && check(stream, stream->shared.count < SHARED_LIMIT)) {
            define_abbreviation(stream, block_id, &stream->shared);
        } else if (check(stream, id == PLAIN_RECORD)) {
            read_plain_record(stream);
            block_id = stream->code == INFO_SET_BLOCK ? pt_operand(stream, 0) : block_id;
        }
    }
    align_to_word(stream);
}

static bool enter_block(pt_bitstream *stream, const pt_bit_block *outer, pt_bit_block *inner) {
    *inner = (pt_bit_block){.id = read_variable(stream, 8)};
    uint64_t id_width = read_variable(stream, 4);
    align_to_word(stream);
    uint64_t word_count = read_fixed(stream, 32);
    inner->id_width = (unsigned)id_width;
    inner->end = stream->position + 32 * word_count;
    if (!check(stream, id_width && id_width <= WIDTH_LIMIT && inner->end <= outer->end))
        return false;
    if (inner->id == BLOCK_INFO) {
        read_block_info(stream, inner->id_width);
        return false;
    }
    for (size_t i = 0; i < stream->shared.count; i++)
        if (stream->shared.items[i].block_id == inner->id)
            check_memory(stream, PT_PUSH(&inner->abbreviations, stream->shared.items[i]));
    return true;
}

pt_bit_block pt_top_block(pt_bitstream *stream) {
    stream->position = 32;
    return (pt_bit_block){.id = UINT64_MAX, .end = 8 * stream->size, .id_width = 2};
}

pt_bit_entry pt_next_bit_entry(pt_bitstream *stream, pt_bit_block *block, pt_bit_block *inner) {
    /* The file has no end mark, and archives pad it with less than any block's size. */
    enum { SMALLEST_BLOCK = 3 * 32 };
    if (block->id == UINT64_MAX && bits_left(stream) < SMALLEST_BLOCK)
        return PT_BLOCK_ENDS;
    for (uint64_t id; (id = read_fixed(stream, block->id_width)) != END_BLOCK;) {
        if (id == ENTER_BLOCK) {
            if (enter_block(stream, block, inner))
                return PT_ENTRY_IS_BLOCK;
            continue;
        }
        if (id == DEFINE_ABBREVIATION) {
            define_abbreviation(stream, block->id, &block->abbreviations);
            continue;
        }
        stream->operands.count = 0;
        if (id == PLAIN_RECORD)
            read_plain_record(stream);
        else if (check(stream, id - FIRST_ABBREVIATION < block->abbreviations.count))
            read_abbreviated_record(stream, block->abbreviations.items[id - FIRST_ABBREVIATION]);
        if (check(stream, stream->position <= block->end))
            return PT_ENTRY_IS_RECORD;
    }
    align_to_word(stream);
    return PT_BLOCK_ENDS;
}

pt_error *pt_bitstream_close(pt_bitstream *stream) {
    free(stream->window);
    PT_VECTOR_FREE(&stream->fields);
    PT_VECTOR_FREE(&stream->shared);
    PT_VECTOR_FREE(&stream->operands);
    if (stream->failure || !stream->is_damaged)
        return stream->failure;
    return pt_error_at(PT_ERROR_MALFORMED, stream->position / 8,
                       "its LLVM bitcode is damaged or truncated");
}
