/* The loader has checked the load commands of an image that runs. */
#include "os/posix/macos/image.h"

#include "os/unix/sections.h"

#include <mach-o/loader.h>
#include <string.h>

typedef const struct segment_command_64 load_command; /* only a segment's has all the fields */

static load_command *first_command(const pt_binary *image) {
    return (load_command *)((const struct mach_header_64 *)image->headers + 1);
}

static load_command *next_command(load_command *command) {
    return (load_command *)((const char *)command + command->cmdsize);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the names are declared here
#define FOR_EACH_COMMAND(command, type, image)                                                     \
    for (load_command *command = first_command(image),                                             \
                      *end = (load_command *)((const char *)command +                              \
                                              ((const struct mach_header_64 *)(image)->headers)    \
                                                  ->sizeofcmds);                                   \
         command < end; command = next_command(command))                                           \
        if (command->cmd == (type))

#define FOR_EACH_SECTION(section, image)                                                           \
    FOR_EACH_COMMAND(segment, LC_SEGMENT_64, image)                                                \
    for (const struct section_64 *section = (const struct section_64 *)(segment + 1);              \
         section < (const struct section_64 *)(segment + 1) + segment->nsects; section++)
// NOLINTEND(bugprone-macro-parentheses)

pt_binary pt_image_at(const void *header) {
    pt_binary image = {.path = "",
                       .base = (uintptr_t)header,
                       .headers = header,
                       .header_count = 1,
                       .is_program =
                           ((const struct mach_header_64 *)header)->filetype == MH_EXECUTE};
    uintptr_t last = 0;
    FOR_EACH_COMMAND(segment, LC_SEGMENT_64, &image) {
        if (strcmp(segment->segname, SEG_TEXT) == 0) /* which starts with the header */
            image.bias = image.base - segment->vmaddr;
        last = segment->vmaddr + segment->vmsize > last ? segment->vmaddr + segment->vmsize : last;
    }
    image.span = image.bias + last - image.base;
    FOR_EACH_COMMAND(command, LC_UUID, &image) {
        struct uuid_command *id = (struct uuid_command *)command;
        image.build_id = (pt_range){id->uuid, sizeof id->uuid};
    }
    return image;
}

static bool is_named(const struct section_64 *section, const char *name) {
    return strncmp(section->sectname, name, sizeof section->sectname) == 0;
}

pt_range pt_find_section(const pt_binary *image, const char *name) {
    FOR_EACH_SECTION(section, image) {
        if (is_named(section, name))
            return (pt_range){(uint8_t *)(image->bias + section->addr), section->size};
    }
    return (pt_range){0};
}

bool pt_holds_only_idle_sections(const pt_binary *image, pt_range range) {
    FOR_EACH_SECTION(section, image) {
        char name[sizeof section->sectname + 1] = "";
        memcpy(name, section->sectname, sizeof section->sectname);
        if (section->size && pt_range_has(range, image->bias + section->addr) &&
            !pt_is_idle_section(name))
            return false;
    }
    return true;
}

/* Only for an image that was linked without an id. A debugger's breakpoints change these bytes. */
void pt_os_put_contents(const pt_binary *binary, pt_sink *sink) {
    FOR_EACH_COMMAND(segment, LC_SEGMENT_64, binary) {
        if (strcmp(segment->segname, SEG_TEXT) == 0)
            sink->put(sink->context, binary->headers, segment->filesize);
    }
}
