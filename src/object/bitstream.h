/*
 * LLVM's bitstream: nested blocks of records, each a code and some numbers. A block may define
 * abbreviations, which say how the numbers of a record are packed. The file is read piece by piece,
 * so a block that is skipped costs nothing.
 */
#ifndef PT_OBJECT_BITSTREAM_H
#define PT_OBJECT_BITSTREAM_H

#include "object/object.h"

typedef struct {
    uint8_t encoding;
    uint64_t value; /* a literal, or a width */
} pt_abbreviated_field;

typedef struct {
    uint64_t block_id;
    size_t first_field, field_count;
} pt_abbreviation;

typedef PT_VECTOR(pt_abbreviation) pt_abbreviations;

/* Set the first three fields, and zero the rest. */
typedef struct {
    const pt_file *file;
    uint64_t offset, size; /* in bytes */

    uint64_t position; /* in bits */
    bool is_damaged;   /* every later read gives zero */
    pt_error *failure; /* of the system */
    uint8_t *window;
    uint64_t window_start, window_end;
    PT_VECTOR(pt_abbreviated_field) fields;
    pt_abbreviations shared; /* that blocks of some id start with */

    /* The record that was read last. */
    uint64_t code;
    PT_VECTOR(uint64_t) operands;
} pt_bitstream;

typedef struct {
    uint64_t id, end;
    unsigned id_width; /* of the number that starts each entry */
    pt_abbreviations abbreviations;
} pt_bit_block;

typedef enum { PT_BLOCK_ENDS, PT_ENTRY_IS_RECORD, PT_ENTRY_IS_BLOCK } pt_bit_entry;

/* What holds the outermost blocks, after the four bytes of the magic number. */
pt_bit_block pt_top_block(pt_bitstream *stream);

/*
 * Reads on to the next record or inner block. An inner block must be read to its end or skipped,
 * and then freed. Damage ends every block.
 */
pt_bit_entry pt_next_bit_entry(pt_bitstream *stream, pt_bit_block *block, pt_bit_block *inner);

static inline void pt_skip_bit_block(pt_bitstream *stream, const pt_bit_block *block) {
    stream->position = block->end;
}

static inline void pt_bit_block_free(pt_bit_block *block) { PT_VECTOR_FREE(&block->abbreviations); }

/* An operand of the last record, or 0 if it has none there. */
static inline uint64_t pt_operand(const pt_bitstream *stream, size_t index) {
    return index < stream->operands.count ? stream->operands.items[index] : 0;
}

/* Frees the stream, and tells whether all that was read was sound. */
pt_error *pt_bitstream_close(pt_bitstream *stream);

#endif
