/* What the readers of the single formats share. */
#ifndef PT_OBJECT_FORMATS_H
#define PT_OBJECT_FORMATS_H

#include "base/cursor.h"
#include "object/object.h"

/* The reading of one image or container. `image` starts with its place and name filled in. */
typedef struct {
    pt_object *object;
    pt_image image;
    unsigned depth; /* how many containers are around it */
    /* Recognises and reads what a container holds, which may be a container again. */
    pt_error *(*add_image)(pt_object *object, pt_image image, unsigned depth);
    PT_VECTOR(pt_section) sections;
    pt_arena scratch;
} pt_image_reader;

/* A cursor, in the image's byte order, on a range of the image. It lasts as long as the reader. */
pt_error *pt_reader_load(pt_image_reader *reader, uint64_t offset, uint64_t size,
                         pt_cursor *cursor);

/* The same for up to `size` bytes: fewer if the image ends sooner. */
pt_error *pt_reader_peek(pt_image_reader *reader, uint64_t offset, uint64_t size,
                         pt_cursor *cursor);

pt_section_kind pt_section_kind_of(pt_string name);

/* Records a section if its name is one that we know. */
pt_error *pt_reader_add_section(pt_image_reader *reader, pt_string name, pt_section section);

pt_error *pt_reader_set_build_id(pt_image_reader *reader, pt_bytes id);

/* A copy of the container's image, cut down to a range in it. */
pt_error *pt_reader_inner_image(pt_image_reader *reader, uint64_t offset, uint64_t size,
                                pt_image *inner);

/* Makes `image` stand for `bytes`, which must be in the object's arena. */
pt_error *pt_reader_move_to_memory(pt_image_reader *reader, pt_bytes bytes, pt_image *image);

/* Lists what is in `inner`, as "CONTAINER(label)". Contents of other formats are passed over. */
pt_error *pt_reader_add_inner(pt_image_reader *reader, pt_image inner, pt_string label);

/* An address or size as wide as the image's pointers. */
static inline uint64_t pt_reader_word(const pt_image_reader *reader, pt_cursor *cursor) {
    return reader->image.pointer_size == 8 ? pt_cursor_u64(cursor) : pt_cursor_u32(cursor);
}

/* These fill in `reader->image` and its sections. */
pt_error *pt_read_elf(pt_image_reader *reader);
pt_error *pt_read_macho(pt_image_reader *reader);
pt_error *pt_read_coff(pt_image_reader *reader);
pt_error *pt_read_wasm(pt_image_reader *reader);
pt_error *pt_read_bitcode(pt_image_reader *reader);

/* COFF object files have no magic number, only a plausible header. */
bool pt_looks_like_coff(pt_bytes start);

/* These add the images in a container. */
pt_error *pt_read_universal(pt_image_reader *reader);
pt_error *pt_read_archive(pt_image_reader *reader);
pt_error *pt_read_device_images(pt_image_reader *reader);

#endif
