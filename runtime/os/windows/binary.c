/* PE images, as they lie in memory: this module's, and the program's. */
#include "os/windows/windows.h"

/*
 * From release 18 on, lld takes this name from the first library that has it, and then points it
 * at the binary's id. rustc also links LLVM's runtime, which must not be that library.
 */
__attribute__((selectany, used)) uint8_t __buildid[16] = {0};

typedef struct {
    uint32_t signature;
    uint16_t machine, section_count;
    uint32_t time_stamp, symbols_at, symbol_count;
    uint16_t optional_size, characteristics;
    uint32_t before_size[14];
    uint32_t image_size;
    uint32_t before_directories[12];
    uint32_t directory_count;
    struct {
        uint32_t at, size;
    } directories[16];
} pe_header;

typedef struct {
    char name[8];
    uint32_t size, at, size_in_file, at_in_file;
    uint32_t unused[3], characteristics;
} pe_section;

typedef struct {
    uint32_t characteristics, time_stamp, version, type, size, at, at_in_file;
} pe_debug_entry;

static const pe_header *header_of(const uint8_t *base) {
    enum { HEADER_OFFSET_AT = 0x3c };
    return (const pe_header *)(base + *(const pt_any_u32 *)(base + HEADER_OFFSET_AT));
}

static const pe_section *sections_of(const pe_header *header) {
    return (const pe_section *)((const uint8_t *)header->before_size + header->optional_size);
}

static const void *find_section(const uint8_t *base, const char *name) {
    const pe_header *header = header_of(base);
    const pe_section *sections = sections_of(header);
    for (size_t i = 0; i < header->section_count; i++)
        if (strncmp(sections[i].name, name, sizeof sections[i].name) == 0)
            return base + sections[i].at;
    return NULL;
}

static const pt_signpost *programs_signpost(void) {
    const pt_signpost *found = find_section(GetModuleHandleW(NULL), SIGNPOST_SECTION);
    return found && found->version == STATE_VERSION ? found : NULL;
}

pt_process *pt_os_process_of_program(void) {
    const pt_signpost *found = programs_signpost();
    return found ? found->own_process() : NULL;
}

pt_host *pt_host_in_use(void) {
    const pt_signpost *found = programs_signpost();
    return found ? found->host : &pt_own_host;
}

/* The GUID of the CodeView record, which is what LLVM's runtime writes too. */
static pt_range find_build_id(uint8_t *base) {
    enum { DEBUG_DIRECTORY = 6, CODEVIEW = 2, GUID_AT = 4, GUID_SIZE = 16 };
    const pe_header *header = header_of(base);
    if (header->directory_count <= DEBUG_DIRECTORY)
        return (pt_range){0};
    const pe_debug_entry *entries = (const void *)(base + header->directories[DEBUG_DIRECTORY].at);
    for (size_t i = 0; i < header->directories[DEBUG_DIRECTORY].size / sizeof *entries; i++)
        if (entries[i].type == CODEVIEW && entries[i].at &&
            entries[i].size >= GUID_AT + GUID_SIZE &&
            memcmp(base + entries[i].at, "RSDS", GUID_AT) == 0)
            return (pt_range){base + entries[i].at + GUID_AT, GUID_SIZE};
    return (pt_range){0};
}

bool pt_next_own_code(size_t *cursor, pt_range *code) {
    enum { IS_EXECUTABLE = 0x20000000 };
    const pe_header *header = header_of(__ImageBase);
    while (*cursor < header->section_count) {
        const pe_section *section = &sections_of(header)[(*cursor)++];
        *code = (pt_range){__ImageBase + section->at, section->size};
        if (section->characteristics & IS_EXECUTABLE)
            return true;
    }
    return false;
}

const pt_unwind_entry *pt_own_unwind_table(size_t *count) {
    enum { EXCEPTION_DIRECTORY = 3 };
    const pe_header *header = header_of(__ImageBase);
    *count = header->directory_count > EXCEPTION_DIRECTORY
                 ? header->directories[EXCEPTION_DIRECTORY].size / sizeof(pt_unwind_entry)
                 : 0;
    return (const void *)(__ImageBase + header->directories[EXCEPTION_DIRECTORY].at);
}

bool pt_is_in_program(void) { return GetModuleHandleW(NULL) == __ImageBase; }

bool pt_os_find_own_binary(pt_binary *binary) {
    static char path[PT_PATH_SIZE];
    pt_wide wide;
    DWORD length = GetModuleFileNameW(__ImageBase, wide.text, PT_PATH_SIZE);
    if (!length || length >= PT_PATH_SIZE || pt_narrow(wide.text, path, sizeof path))
        path[0] = '\0';
    const pe_header *header = header_of(__ImageBase);
    *binary = (pt_binary){.path = path,
                          .base = (uintptr_t)__ImageBase,
                          .span = header->image_size,
                          .headers = sections_of(header),
                          .header_count = header->section_count,
                          .is_program = pt_is_in_program(),
                          .build_id = find_build_id(__ImageBase)};
    return true;
}

pt_status pt_os_locate_binary(const pt_binary *binary, char path[PT_PATH_SIZE]) {
    memcpy(path, binary->path, strlen(binary->path) + 1);
    return path[0] ? PT_OK : ENOENT;
}

/* From the file, since loading changes the copy in memory in another way each time. */
void pt_os_put_contents(const pt_binary *binary, pt_sink *sink) {
    pt_os_file file;
    if (pt_os_open(binary->path, PT_OPEN_READ, &file))
        return;
    const pe_section *sections = binary->headers;
    for (size_t i = 0; i < binary->header_count; i++) {
        pt_range bytes;
        if (!pt_os_allocate(&bytes, sections[i].size_in_file) &&
            !pt_os_read(file, bytes.begin, bytes.size, sections[i].at_in_file))
            sink->put(sink->context, bytes.begin, bytes.size);
        pt_os_release(&bytes);
    }
    pt_os_close(file);
}

/* An image does not name its compilers. The runtime is built with PT_STATED_VERSION instead. */
pt_status pt_os_read_comments(const pt_binary *binary, pt_range *comments) {
    (void)binary, (void)comments;
    return ENOENT;
}

/* No view can take the place of a part of an image. */
bool pt_os_is_mappable(const pt_binary *binary, pt_range section) {
    (void)binary;
    return !section.size;
}
