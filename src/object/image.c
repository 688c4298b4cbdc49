/* Questions about an image that has been listed. */
#include "object/object.h"

#include "base/hash.h"

const pt_section *pt_image_find(const pt_image *image, pt_section_kind kind) {
    for (size_t i = 0; i < image->section_count; i++)
        if (image->sections[i].kind == kind)
            return &image->sections[i];
    return NULL;
}

/* Sections that follow one another in the file, to be fetched by one read. */
typedef struct {
    uint64_t offset, size;
} section_run;

/* The run that starts at or after section `*next`; empty at the end. */
static section_run next_run(const pt_image *image, pt_section_kind kind, size_t *next) {
    section_run run = {0};
    for (; *next < image->section_count; ++*next) {
        const pt_section *section = &image->sections[*next];
        if (section->kind != kind || !section->has_contents)
            continue;
        if (!run.size)
            run.offset = section->offset;
        else if (section->offset != run.offset + pt_align_up(run.size, 8))
            break;
        run.size = section->offset - run.offset + section->size;
    }
    return run;
}

pt_error *pt_image_load(const pt_image *image, pt_section_kind kind, pt_arena *arena,
                        pt_bytes *contents) {
    const pt_section *only = image->format == PT_IMAGE_BITCODE ? pt_image_find(image, kind) : NULL;
    if (only) {
        contents->size = (size_t)only->size;
        PT_TRY_ALLOC(contents->data = pt_arena_copy(arena, only->laid_out, contents->size));
        return NULL;
    }
    /* Counters and records abut; what else comes in several sections is padded to 8 bytes. */
    uint64_t alignment = kind == PT_SECTION_COUNTERS || kind == PT_SECTION_BITMAPS ? 1 : 8;
    size_t after_first = 0;
    section_run run = next_run(image, kind, &after_first);
    if (!next_run(image, kind, &after_first).size)
        return pt_file_load(image->file, image->offset + run.offset, run.size, arena, contents);

    uint64_t total = 0;
    for (size_t next = 0; (run = next_run(image, kind, &next)).size;) {
        total = pt_align_up(total, alignment) + run.size;
        if (total > 2 * image->size || total > SIZE_MAX)
            return pt_error_in_file(pt_error_new(PT_ERROR_MALFORMED, "its sections overlap"),
                                    image->name);
    }
    uint8_t *data = pt_arena_alloc(arena, (size_t)total);
    PT_TRY_ALLOC(data);
    size_t used = 0;
    for (size_t next = 0; (run = next_run(image, kind, &next)).size; used += (size_t)run.size) {
        while (used % alignment)
            data[used++] = 0;
        PT_TRY(pt_file_read_at(image->file, image->offset + run.offset, data + used,
                               (size_t)run.size));
    }
    *contents = (pt_bytes){data, used};
    return NULL;
}

static const char *usual_spelling(const char *architecture) {
    static const char *const spellings[][2] = {
        {"aarch64", "arm64"}, {"amd64", "x86_64"}, {"i486", "i386"},     {"i586", "i386"},
        {"i686", "i386"},     {"powerpc", "ppc"},  {"thumb", "arm"},     {"powerpc64", "ppc64"},
        {"ppc64le", "ppc64"}, {"mipsel", "mips"},  {"systemz", "s390x"}, {"powerpc64le", "ppc64"},
    };
    for (size_t i = 0; i < PT_COUNT_OF(spellings); i++)
        if (strcmp(architecture, spellings[i][0]) == 0)
            return spellings[i][1];
    return architecture;
}

/* What an image's own header says of a subtype that only a universal binary tells apart. */
static const char *family_of(const char *architecture) {
    if (strncmp(architecture, "armv", 4) == 0 || strncmp(architecture, "thumbv", 6) == 0)
        return "arm";
    if (strcmp(architecture, "arm64e") == 0)
        return "arm64";
    return strcmp(architecture, "x86_64h") == 0 ? "x86_64" : architecture;
}

uint64_t pt_image_target(const pt_image *image) {
    const char *family = family_of(image->architecture);
    return image->format == PT_IMAGE_BITCODE
               ? 0
               : pt_hash_pair(pt_hash(family, strlen(family)), image->format + 1U) | 1;
}

bool pt_image_is_for(const pt_image *image, const char *architecture) {
    architecture = usual_spelling(architecture);
    if (image->slice)
        return strcmp(image->slice, architecture) == 0;
    return !*image->architecture ||
           strcmp(family_of(image->architecture), family_of(architecture)) == 0;
}
