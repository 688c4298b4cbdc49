/*
 * LLVM bitcode, which is what an object file holds in a build with LTO. It has no sections yet, but
 * its global variables name the ones that they will go to. Those of a coverage mapping are made of
 * integers and arrays of bytes, without padding or addresses, so they can be laid out here.
 *
 * A module lists its types, then its globals, and then their constants. Globals and constants are
 * numbered together, in the order of the file. The code comes last, and is never read.
 */
#include "base/output.h"
#include "base/text.h"
#include "object/bitstream.h"
#include "object/formats.h"

enum { BLOCK_MODULE = 8, BLOCK_CONSTANTS = 11, BLOCK_TYPES = 17 };
enum {
    MODULE_DATA_LAYOUT = 3,
    MODULE_SECTION_NAME = 5,
    MODULE_VARIABLE = 7,
    MODULE_FUNCTION = 8,
    MODULE_ALIAS = 14,
    MODULE_IFUNC = 15,
};
enum { VARIABLE_INITIALISER = 4, VARIABLE_SECTION = 7 }; /* operands; both count from 1 */
enum { TYPE_COUNT = 1, TYPE_INTEGER = 7, TYPE_ARRAY = 11, TYPE_STRUCT_NAME = 19 };
enum {
    CONSTANT_SET_TYPE = 1,
    CONSTANT_ZERO = 2,
    CONSTANT_INTEGER = 4,
    CONSTANT_AGGREGATE = 7,
    CONSTANT_BYTES = 8,
    CONSTANT_BYTES_AND_NUL = 9,
};

/* Equal constants are stored once, so a layout can be larger than its file, but not by this much.
 */
enum { GROWTH_LIMIT = 256, DEPTH_LIMIT = 4 };

static const pt_section_kind wanted_kinds[] = {PT_SECTION_COVERAGE_FILES,
                                               PT_SECTION_COVERAGE_FUNCTIONS, PT_SECTION_NAMES,
                                               PT_SECTION_CORRELATION_NAMES};

typedef struct {
    uint8_t code;   /* CONSTANT_*, or 0 for one of another kind */
    uint64_t size;  /* in bytes, or an aggregate's number of members */
    uint64_t value; /* of an integer; otherwise where the bytes or members start in their list */
} constant;

typedef struct {
    pt_output *section;
    uint64_t initialiser;
} variable;

typedef struct {
    pt_bitstream *stream;
    pt_image *image;
    pt_output *sections; /* by wanted kind */
    uint64_t *budget;    /* of bytes and constants to lay out */

    PT_VECTOR(uint64_t) type_sizes; /* 0 for all but integers and their arrays */
    PT_VECTOR(pt_output *) named_sections;
    PT_VECTOR(variable) variables;
    uint64_t global_count;
    PT_VECTOR(constant) constants;
    PT_VECTOR(uint64_t) members;
    pt_output bytes;
} module;

static void free_module(module *self) {
    PT_VECTOR_FREE(&self->type_sizes);
    PT_VECTOR_FREE(&self->named_sections);
    PT_VECTOR_FREE(&self->variables);
    PT_VECTOR_FREE(&self->constants);
    PT_VECTOR_FREE(&self->members);
    pt_output_free(&self->bytes);
}

static bool next_record(pt_bitstream *stream, pt_bit_block *block) {
    pt_bit_block inner;
    pt_bit_entry entry;
    while ((entry = pt_next_bit_entry(stream, block, &inner)) == PT_ENTRY_IS_BLOCK) {
        pt_skip_bit_block(stream, &inner);
        pt_bit_block_free(&inner);
    }
    return entry == PT_ENTRY_IS_RECORD;
}

static uint64_t size_of_type(const module *self, uint64_t type) {
    return type < self->type_sizes.count ? self->type_sizes.items[type] : 0;
}

static pt_error *read_types(module *self, pt_bit_block *block) {
    pt_bitstream *stream = self->stream;
    while (next_record(stream, block)) {
        uint64_t size = stream->code == TYPE_INTEGER ? pt_operand(stream, 0) / 8 : 0;
        if (stream->code == TYPE_ARRAY && size_of_type(self, pt_operand(stream, 1)) == 1)
            size = pt_operand(stream, 0);
        if (stream->code != TYPE_COUNT && stream->code != TYPE_STRUCT_NAME)
            PT_TRY_ALLOC(PT_PUSH(&self->type_sizes, size));
    }
    return NULL;
}

static void put_operands_as_bytes(pt_output *output, const pt_bitstream *stream) {
    char *at = pt_output_room(output, stream->operands.count);
    for (size_t i = 0; at && i < stream->operands.count; i++)
        at[i] = (char)stream->operands.items[i];
    output->size += at ? stream->operands.count : 0;
}

/* The sign is the lowest bit. Minus zero stands for the smallest number. */
static uint64_t decode_signed(uint64_t number) {
    if (!(number & 1))
        return number >> 1;
    return number == 1 ? UINT64_C(1) << 63 : 0 - (number >> 1);
}

static pt_error *add_constant(module *self, uint64_t type_size) {
    const pt_bitstream *stream = self->stream;
    size_t count = stream->operands.count;
    constant found = {0};
    if (stream->code == CONSTANT_ZERO && type_size) {
        found = (constant){CONSTANT_ZERO, type_size, 0};
    } else if (stream->code == CONSTANT_INTEGER && type_size && type_size <= sizeof(uint64_t)) {
        found = (constant){CONSTANT_INTEGER, type_size, decode_signed(pt_operand(stream, 0))};
    } else if (stream->code == CONSTANT_AGGREGATE) {
        found = (constant){CONSTANT_AGGREGATE, count, self->members.count};
        for (size_t i = 0; i < count; i++)
            PT_TRY_ALLOC(PT_PUSH(&self->members, stream->operands.items[i]));
    } else if (stream->code == CONSTANT_BYTES || stream->code == CONSTANT_BYTES_AND_NUL) {
        size_t start = self->bytes.size;
        put_operands_as_bytes(&self->bytes, stream);
        pt_put_repeated(&self->bytes, '\0', stream->code == CONSTANT_BYTES_AND_NUL);
        found = (constant){self->bytes.size > start ? CONSTANT_BYTES : 0, self->bytes.size - start,
                           start};
    }
    PT_TRY_ALLOC(PT_PUSH(&self->constants, found));
    return NULL;
}

static pt_error *read_constants(module *self, pt_bit_block *block) {
    uint64_t type_size = sizeof(uint32_t); /* until a record sets the type */
    while (next_record(self->stream, block)) {
        if (self->stream->code == CONSTANT_SET_TYPE)
            type_size = size_of_type(self, pt_operand(self->stream, 0));
        else
            PT_TRY(add_constant(self, type_size));
    }
    return pt_output_finish(&self->bytes);
}

/* Mach-O has "SEGMENT,section,flags", and COFF ".section$ORDER". */
static pt_error *add_section_name(module *self) {
    PT_SCOPED(pt_output_free) pt_output text = {0};
    put_operands_as_bytes(&text, self->stream);
    PT_TRY(pt_output_finish(&text));
    pt_string name, rest;
    if (pt_split(pt_output_text(&text), ',', &name, &rest))
        pt_split(rest, ',', &name, &rest);
    pt_split(name, '$', &name, &rest);
    pt_output *section = NULL;
    for (size_t i = 0; name.size && i < PT_COUNT_OF(wanted_kinds); i++)
        section = pt_section_kind_of(name) == wanted_kinds[i] ? &self->sections[i] : section;
    PT_TRY_ALLOC(PT_PUSH(&self->named_sections, section));
    return NULL;
}

static pt_error *read_module_record(module *self) {
    const pt_bitstream *stream = self->stream;
    uint64_t code = stream->code, section = pt_operand(stream, VARIABLE_SECTION) - 1;
    if (code == MODULE_DATA_LAYOUT)
        self->image->big_endian = pt_operand(stream, 0) == 'E';
    if (code == MODULE_SECTION_NAME)
        return add_section_name(self);
    self->global_count += code == MODULE_VARIABLE || code == MODULE_FUNCTION ||
                          code == MODULE_ALIAS || code == MODULE_IFUNC;
    if (code == MODULE_VARIABLE && pt_operand(stream, VARIABLE_INITIALISER) &&
        section < self->named_sections.count && self->named_sections.items[section])
        PT_TRY_ALLOC(
            PT_PUSH(&self->variables, (variable){self->named_sections.items[section],
                                                 pt_operand(stream, VARIABLE_INITIALISER) - 1}));
    return NULL;
}

static bool lay_out(const module *self, uint64_t number, unsigned depth, pt_output *section) {
    if (number - self->global_count >= self->constants.count || depth > DEPTH_LIMIT)
        return false;
    constant found = self->constants.items[number - self->global_count];
    if (!found.code || found.size >= *self->budget)
        return false;
    *self->budget -= found.size + 1;
    if (found.code == CONSTANT_ZERO)
        pt_put_repeated(section, '\0', (size_t)found.size);
    if (found.code == CONSTANT_BYTES)
        pt_put_bytes(section, self->bytes.data + found.value, (size_t)found.size);
    for (uint64_t i = 0; found.code == CONSTANT_INTEGER && i < found.size; i++)
        pt_put_char(section,
                    (char)(found.value >> 8 * (self->image->big_endian ? found.size - 1 - i : i)));
    for (size_t i = 0; found.code == CONSTANT_AGGREGATE && i < found.size; i++)
        if (!lay_out(self, self->members.items[found.value + i], depth + 1, section))
            return false;
    return true;
}

static pt_error *lay_out_variables(const module *self) {
    for (size_t i = 0; i < self->variables.count && !self->stream->is_damaged; i++) {
        pt_output *section = self->variables.items[i].section;
        pt_put_repeated(section, '\0', (size_t)pt_align_up(section->size, 8) - section->size);
        if (!lay_out(self, self->variables.items[i].initialiser, 0, section))
            return pt_error_new(PT_ERROR_MALFORMED,
                                "its LLVM bitcode holds a coverage mapping of an unknown form");
    }
    return NULL;
}

static pt_error *read_module(module start, pt_bit_block *block) {
    PT_SCOPED(free_module) module self = start;
    for (;;) {
        PT_SCOPED(pt_bit_block_free) pt_bit_block inner = {0};
        pt_bit_entry entry = pt_next_bit_entry(self.stream, block, &inner);
        if (entry == PT_ENTRY_IS_RECORD) {
            PT_TRY(read_module_record(&self));
        } else if (entry == PT_BLOCK_ENDS) {
            return lay_out_variables(&self);
        } else if (inner.id == BLOCK_CONSTANTS) {
            PT_TRY(self.variables.count ? read_constants(&self, &inner) : NULL);
            return lay_out_variables(&self);
        } else {
            PT_TRY(inner.id == BLOCK_TYPES ? read_types(&self, &inner) : NULL);
            pt_skip_bit_block(self.stream, &inner);
        }
    }
}

/* ThinLTO may split one unit into two modules. */
static pt_error *read_modules(pt_bitstream *stream, pt_image *image, pt_output *sections) {
    uint64_t budget = GROWTH_LIMIT * stream->size;
    PT_SCOPED(pt_bit_block_free) pt_bit_block top = pt_top_block(stream);
    for (;;) {
        PT_SCOPED(pt_bit_block_free) pt_bit_block block = {0};
        if (pt_next_bit_entry(stream, &top, &block) != PT_ENTRY_IS_BLOCK)
            return NULL;
        if (block.id == BLOCK_MODULE)
            PT_TRY(read_module((module){stream, image, sections, .budget = &budget}, &block));
        pt_skip_bit_block(stream, &block);
    }
}

/* For Apple's targets a header says where the stream is. */
static pt_error *find_stream(pt_image_reader *reader, pt_bitstream *stream) {
    enum { WRAPPER_MAGIC = 0x0b17c0de, WRAPPER_SIZE = 16 };
    pt_image inner = reader->image;
    pt_cursor header;
    PT_TRY(pt_reader_load(reader, 0, WRAPPER_SIZE, &header));
    if (pt_cursor_u32(&header) == WRAPPER_MAGIC) {
        pt_cursor_u32(&header); /* version */
        uint32_t offset = pt_cursor_u32(&header);
        PT_TRY(pt_reader_inner_image(reader, offset, pt_cursor_u32(&header), &inner));
    }
    *stream = (pt_bitstream){.file = inner.file, .offset = inner.offset, .size = inner.size};
    return NULL;
}

static pt_error *keep_section(pt_image_reader *reader, pt_section_kind kind, pt_output *contents) {
    PT_TRY(pt_output_finish(contents));
    if (!contents->size)
        return NULL;
    pt_section section = {.kind = kind, .size = contents->size, .has_contents = true};
    section.laid_out = pt_arena_copy(&reader->object->arena, contents->data, contents->size);
    PT_TRY_ALLOC(section.laid_out && PT_PUSH(&reader->sections, section));
    return NULL;
}

pt_error *pt_read_bitcode(pt_image_reader *reader) {
    reader->image.format = PT_IMAGE_BITCODE;
    reader->image.pointer_size = 8; /* nothing that is laid out depends on it */
    pt_bitstream stream;
    PT_TRY(find_stream(reader, &stream));
    pt_output sections[PT_COUNT_OF(wanted_kinds)] = {0};
    pt_error *error = read_modules(&stream, &reader->image, sections);
    error = pt_error_append(error, pt_bitstream_close(&stream));
    for (size_t i = 0; i < PT_COUNT_OF(wanted_kinds); i++) {
        error = error ? error : keep_section(reader, wanted_kinds[i], &sections[i]);
        pt_output_free(&sections[i]);
    }
    return error;
}
