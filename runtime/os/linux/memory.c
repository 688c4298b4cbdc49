#include "os/unix/shared_object.h"

#include <sys/mman.h>

/* Older headers lack this. A kernel that does so too refuses the advice. */
enum { POPULATE_FOR_WRITING = 23 };

enum { FEWEST_PAGES_WORTH_A_CALL = 32 };

/* Only for qemu, whose mremap refuses to duplicate pages. The lock guards it. */
static pt_shared_object shared_object;

pt_status pt_os_allocate_shared(pt_range *range, size_t size) {
    enum { CLOSE_ON_EXEC = 1 };
    if (pt_is_under_qemu() &&
        !pt_object_allocate(&shared_object, PT_CALL(memfd_create, "proftally", CLOSE_ON_EXEC),
                            size)) {
        *range = shared_object.pages;
        return PT_OK;
    }
    *range = (pt_range){NULL, size};
    return pt_map(range, MAP_SHARED | PT_MAP_ZEROS, PT_NO_FILE, 0);
}

pt_status pt_os_map_again(pt_range place, uint8_t *shared) {
    if (!place.size)
        return PT_OK;
    if (shared_object.pages.size)
        return pt_object_map_again(&shared_object, place, shared);
    return pt_status_of(
        PT_CALL(mremap, shared, 0, place.size, MREMAP_MAYMOVE | MREMAP_FIXED, place.begin));
}

void pt_os_finish_sharing(void) { pt_object_close(&shared_object); }

static bool is_large(pt_range range) {
    return range.size >= FEWEST_PAGES_WORTH_A_CALL * pt_os_page_size();
}

void pt_os_will_write(pt_range pages) {
    if (is_large(pages))
        PT_CALL(madvise, pages.begin, pages.size, POPULATE_FOR_WRITING);
}

/* The kernel's page map says which pages are still the file's own, without touching them. */
pt_range pt_os_changed_part(pt_range data) {
    enum { IS_FILES = 61, IS_SWAPPED = 62, IS_PRESENT = 63 };
    size_t page = pt_os_page_size();
    pt_os_file map_file;
    if (!is_large(data) || (uintptr_t)data.begin % page ||
        pt_os_open("/proc/thread-self/pagemap", PT_OPEN_READ, &map_file))
        return data;
    size_t start = data.size;
    size_t end = 0;
    uint64_t entries[128];
    for (size_t done = 0; done < data.size; done += sizeof entries / 8 * page) {
        bool is_read = !pt_os_read(map_file, entries, sizeof entries,
                                   ((uintptr_t)data.begin + done) / page * 8);
        for (size_t i = 0, at = done; i < sizeof entries / 8 && at < data.size; i++, at += page)
            if (!is_read || entries[i] >> IS_SWAPPED & 1 ||
                (entries[i] >> IS_PRESENT && !(entries[i] >> IS_FILES & 1))) {
                start = at < start ? at : start;
                end = at + page < data.size ? at + page : data.size;
            }
    }
    pt_os_close(map_file);
    return (pt_range){data.begin + start, end > start ? end - start : 0};
}
