/*
 * Binaries: ELF, Mach-O, PE/COFF, wasm and LLVM bitcode, alone or inside archives, universal
 * binaries and the offload sections of a host program. Opening reads headers and section tables
 * only, or the constants of bitcode, so probing thousands of files is cheap. Every error names the
 * file.
 */
#ifndef PT_OBJECT_OBJECT_H
#define PT_OBJECT_OBJECT_H

#include "base/vector.h"
#include "os/file.h"

typedef enum {
    PT_IMAGE_ELF,
    PT_IMAGE_MACHO,
    PT_IMAGE_COFF,
    PT_IMAGE_WASM,
    PT_IMAGE_BITCODE
} pt_image_format;

/* What the compiler put in a section, whatever the format calls it. */
typedef enum {
    PT_SECTION_OTHER,
    PT_SECTION_COUNTERS,
    PT_SECTION_BITMAPS,
    PT_SECTION_RECORDS,
    PT_SECTION_NAMES,
    PT_SECTION_CORRELATION_RECORDS, /* from -profile-correlate=binary */
    PT_SECTION_CORRELATION_NAMES,
    PT_SECTION_COVERAGE_FILES,
    PT_SECTION_COVERAGE_FUNCTIONS,
    PT_SECTION_DEBUG_INFO,
    PT_SECTION_DEVICE_IMAGES,
    PT_SECTION_DEBUG_OTHER, /* the rest of the DWARF in a Mach-O image */
    PT_SECTION_LINE_TABLES, /* these two outside Mach-O */
    PT_SECTION_LINE_STRINGS,
    PT_SECTION_SYMBOLS, /* these two in ELF */
    PT_SECTION_SYMBOL_NAMES,
} pt_section_kind;

typedef struct {
    pt_section_kind kind;
    char name[17];   /* its first 16 characters */
    uint64_t offset; /* in the image */
    uint64_t size;
    uint64_t address;
    bool has_contents; /* false if it takes no room in the file, as in a separate debug file */
    const uint8_t *laid_out; /* in bitcode, which holds the contents in another form */
    bool is_compressed;      /* it starts with ELF's compression header */
} pt_section;

/* One program, library or object file. */
typedef struct {
    const pt_file *file;
    uint64_t offset; /* in `file` */
    uint64_t size;
    const char *name;         /* for messages: "prog", "lib.a(member.o)", "prog(device)" */
    const char *architecture; /* as -arch spells it; "" if it is not one we know */
    const char *slice;        /* the architecture of its part of a universal binary, or NULL */
    pt_image_format format;
    bool big_endian;
    uint8_t pointer_size;
    bool is_linked;       /* a program or shared library, not an object file */
    bool is_device;       /* nested in a host image */
    pt_bytes build_id;    /* empty if there is none */
    pt_section *sections; /* all but PT_SECTION_OTHER, in the order of the section table */
    size_t section_count;
} pt_image;

typedef struct {
    PT_VECTOR(pt_image) images; /* a host image comes before its device images */
    const char *unread_reason;  /* if set, why some device images are missing from the list */
    size_t entry_count;
    pt_file *file;
    pt_arena arena;
} pt_object;

enum { PT_OBJECT_MAGIC_SIZE = 16 };

/* Whether a file that starts with `start`, of that size or more, is of a format that we read. */
bool pt_looks_like_object(pt_bytes start);

/*
 * Lists the images in a file. One of another format is PT_ERROR_UNSUPPORTED. On failure there is
 * nothing to close.
 */
pt_error *pt_object_open(pt_object *object, const char *path);

/* The same for `bytes`, which must outlive the object. `name` stands for the path. */
pt_error *pt_object_open_memory(pt_object *object, pt_bytes bytes, const char *name);

/* Safe on a zeroed or closed object. */
void pt_object_close(pt_object *object);

/* Whether `path` is a regular file that pt_object_open accepts. A pipe is left unread. */
bool pt_is_object_file(const char *path);

/* The first section of a kind, or NULL. */
const pt_section *pt_image_find(const pt_image *image, pt_section_kind kind);

/*
 * Loads all sections of a kind, laid end to end as a linker would: an object file has one per
 * function. `contents` is empty if there are none. Thread-safe, given separate arenas.
 */
pt_error *pt_image_load(const pt_image *image, pt_section_kind kind, pt_arena *arena,
                        pt_bytes *contents);

/* The text from `offset` up to a NUL or the end of `table`; empty if `offset` is outside. */
pt_string pt_table_string(pt_bytes table, uint64_t offset);

/* Equal for images of one format and machine. 0 if those are not known, as in bitcode. */
uint64_t pt_image_target(const pt_image *image);

/* Whether `image` is for the architecture that -arch names, under any of its usual spellings. */
bool pt_image_is_for(const pt_image *image, const char *architecture);

#endif
