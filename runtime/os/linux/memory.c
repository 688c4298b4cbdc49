#include "os/linux/system_call.h"

#include <elf.h>
#include <sys/mman.h>

/* Older headers lack these. A kernel that does so too refuses the advice, and ignores the flag. */
enum { POPULATE_FOR_READING = 22, POPULATE_FOR_WRITING = 23, KEEP_WHAT_IS_THERE = 0x100000 };

enum { ZEROS = MAP_ANONYMOUS | MAP_NORESERVE, FEWEST_PAGES_WORTH_A_CALL = 8 };

size_t pt_os_page_size(void) {
#ifdef __x86_64__
    return 4096;
#else
    return pt_auxiliary_value(AT_PAGESZ);
#endif
}

static pt_status map(pt_range *place, int flags, pt_os_file file, size_t offset) {
    if (!place->size)
        return PT_OK;
    long address =
        PT_CALL(mmap, place->begin, place->size, PROT_READ | PROT_WRITE, flags, file, offset);
    *place = pt_status_of(address) ? (pt_range){0} : (pt_range){(uint8_t *)address, place->size};
    return pt_status_of(address);
}

pt_status pt_os_allocate(pt_range *range, size_t size) {
    *range = (pt_range){NULL, size};
    return map(range, MAP_PRIVATE | ZEROS, PT_NO_FILE, 0);
}

pt_status pt_os_allocate_shared(pt_range *range, size_t size) {
    *range = (pt_range){NULL, size};
    return map(range, MAP_SHARED | ZEROS, PT_NO_FILE, 0);
}

void pt_os_shrink(pt_range *range, size_t size) {
    pt_range old = *range;
    size_t kept = pt_whole_pages(size);
    *range = (pt_range){size ? old.begin : NULL, size};
    if (kept < old.size)
        PT_CALL(munmap, old.begin + kept, old.size - kept);
}

pt_status pt_os_reserve(pt_range place) {
    pt_range got = place;
    PT_CHECK(map(&got, MAP_PRIVATE | ZEROS | KEEP_WHAT_IS_THERE, PT_NO_FILE, 0));
    if (got.begin == place.begin)
        return PT_OK;
    pt_os_release(&got);
    return EEXIST;
}

pt_status pt_os_map_zeros(pt_range place) {
    return map(&place, MAP_PRIVATE | ZEROS | MAP_FIXED, PT_NO_FILE, 0);
}

pt_status pt_os_map_again(pt_range place, uint8_t *shared) {
    if (!place.size)
        return PT_OK;
    return pt_status_of(
        PT_CALL(mremap, shared, 0, place.size, MREMAP_MAYMOVE | MREMAP_FIXED, place.begin));
}

pt_status pt_os_map_file(pt_range *place, pt_os_file file, size_t offset) {
    return map(place, MAP_SHARED | (place->begin ? MAP_FIXED : 0), file, offset);
}

void pt_os_will_touch(pt_range pages, bool writing) {
    if (pages.size >= FEWEST_PAGES_WORTH_A_CALL * pt_os_page_size())
        PT_CALL(madvise, pages.begin, pages.size,
                writing ? POPULATE_FOR_WRITING : POPULATE_FOR_READING);
}
