/*
 * Hooks are for good, but glibc can unload a library. So in a host without the runtime, the first
 * library that is loaded at run time maps its own image a second time, where the loader does not
 * know it. The runtime in that copy, the resident, has no counters. It holds the hooks and the
 * SIGBUS handler for all the libraries that come and go.
 *
 * The copy has the same layout, so its code finds its own constants and variables.
 */
#include "os/linux/hooks/hooks.h"

#include <string.h>
#include <sys/mman.h>

/* From this library to the copy, for as long as that has pages of the library's file. */
static uintptr_t distance_to_copy;

static pt_range pages_of(pt_range range) {
    size_t skew = (uintptr_t)range.begin % pt_os_page_size();
    return (pt_range){range.begin - skew, pt_whole_pages(range.size + skew)};
}

static pt_range stored_pages(const pt_binary *binary, const pt_program_header *header) {
    return pages_of((pt_range){pt_memory_of(binary, header).begin, header->p_filesz});
}

static bool is_constant(const pt_program_header *header) {
    return header->p_type == PT_LOAD && !(header->p_flags & PF_W) && header->p_filesz;
}

static int rights_of(const pt_program_header *header) {
    return PROT_READ | (header->p_flags & PF_X ? PROT_EXEC : 0);
}

/* In one step, as other threads may be running the code there. */
static pt_status replace_with_bytes(pt_range place, const uint8_t *bytes, int rights) {
    pt_range fresh;
    PT_CHECK(pt_os_allocate_pages(&fresh, place.size));
    pt_os_will_write(fresh);
    memcpy(fresh.begin, bytes, place.size);
    pt_status status = pt_status_of(PT_CALL(mprotect, fresh.begin, fresh.size, rights));
    if (!status)
        status = pt_status_of(PT_CALL(mremap, fresh.begin, fresh.size, fresh.size,
                                      MREMAP_MAYMOVE | MREMAP_FIXED, place.begin));
    if (status)
        pt_os_release(&fresh);
    return status;
}

/* The name may lead to another file by now. The first bytes have the layout and the build id. */
static pt_os_file open_own_file(const pt_binary *binary) {
    uint8_t start[1024];
    pt_os_file file;
    if (pt_open_binary(binary, &file))
        return PT_NO_FILE;
    if (!pt_os_read(file, start, sizeof start, 0) &&
        memcmp(start, (const void *)binary->base, sizeof start) == 0)
        return file;
    pt_os_close(file);
    return PT_NO_FILE;
}

/* Mapping the file costs nothing for the pages that the resident never touches. */
static pt_status copy_constants(const pt_binary *binary, const pt_program_header *header,
                                pt_os_file file, uintptr_t distance) {
    pt_range from = stored_pages(binary, header);
    pt_range to = {(uint8_t *)((uintptr_t)from.begin + distance), from.size};
    if (file == PT_NO_FILE)
        return replace_with_bytes(to, from.begin, rights_of(header));
    return pt_status_of(pt_call_mmap(to.begin, to.size, rights_of(header), MAP_PRIVATE | MAP_FIXED,
                                     file, header->p_offset & -pt_os_page_size()));
}

/* Pointers into the library come to lead into the copy. Variables that start at zero do so again.
 */
static void copy_variables(const pt_binary *binary, const pt_program_header *header,
                           uintptr_t distance) {
    pt_module unneeded = {0};
    pt_module_find_sections(&unneeded);
    uintptr_t start = (uintptr_t)pt_memory_of(binary, header).begin;
    for (uintptr_t at = pt_round_up(start, sizeof at); at + sizeof at <= start + header->p_filesz;
         at += sizeof at) {
        if (pt_range_has(unneeded.counters, at) || pt_range_has(unneeded.records, at))
            continue;
        uintptr_t word = *(const pt_any_address *)at;
        *(pt_any_address *)(at + distance) =
            word + (word - binary->base < binary->span ? distance : 0);
    }
}

static pt_status copy_image(const pt_binary *binary, uintptr_t distance) {
    pt_os_file file = open_own_file(binary);
    pt_status status = PT_OK;
    PT_FOR_EACH_HEADER(header, binary) {
        if (is_constant(header) && !status)
            status = copy_constants(binary, header, file, distance);
        else if (header->p_type == PT_LOAD && header->p_flags & PF_W)
            copy_variables(binary, header, distance);
    }
    if (file != PT_NO_FILE)
        pt_os_close(file);
    return status;
}

/* The file is free to be overwritten once its library is unloaded, so the copy lets go of it. */
void pt_leave_resident(pt_host *host) {
    pt_binary own;
    if (!distance_to_copy || pt_os_is_sandboxed(host) || !pt_os_find_own_binary(&own))
        return;
    own.bias += distance_to_copy;
    PT_FOR_EACH_HEADER(header, &own) {
        pt_range pages = stored_pages(&own, header);
        if (is_constant(header))
            replace_with_bytes(pages, pages.begin, rights_of(header));
    }
}

pt_host *pt_make_resident(const pt_binary *libc, pt_host *(*start)(void)) {
    pt_binary own;
    pt_range copy;
    if (!pt_os_find_own_binary(&own))
        return NULL;
    pt_range image = pages_of((pt_range){(uint8_t *)own.base, own.span});
    if (pt_os_allocate_pages(&copy, image.size))
        return NULL;
    uintptr_t distance = (uintptr_t)copy.begin - (uintptr_t)image.begin;
    pt_host *resident = NULL;
    if (!copy_image(&own, distance)) {
        pt_bind_calls_to_libc(&own, distance, libc);
        resident = ((pt_host * (*)(void))((uintptr_t)start + distance))();
    }
    if (resident)
        distance_to_copy = distance;
    else
        pt_os_release(&copy);
    return resident;
}

static uintptr_t real_meeting_place;

static void *answer(uintptr_t question, uintptr_t complement) {
    return question == PT_QUESTION && complement == ~PT_QUESTION
               ? &pt_own_host
               : ((pt_meeting_function *)real_meeting_place)(question, complement);
}

bool pt_announce_resident(const pt_watch *watch) {
    pt_hook_list hooks = {0};
    pt_add_hook(&hooks, PT_MEETING_PLACE, (uintptr_t)answer, &real_meeting_place, 0);
    return pt_redirect_exports(pt_binaries_of(watch), watch->binary_count, &hooks) &&
           real_meeting_place;
}
