#include "os/linux/system_call.h"

#include <elf.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

/* Older headers lack these. A kernel that does so too refuses the advice, and ignores the flag. */
enum { POPULATE_FOR_WRITING = 23, KEEP_WHAT_IS_THERE = 0x100000 };

enum { ZEROS = MAP_ANONYMOUS | MAP_NORESERVE, FEWEST_PAGES_WORTH_A_CALL = 32 };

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

pt_status pt_os_allocate_pages(pt_range *range, size_t size) {
    *range = (pt_range){NULL, size};
    return map(range, MAP_PRIVATE | ZEROS, PT_NO_FILE, 0);
}

/*
 * A mapping for each small allocation would be much of what a tiny program pays. So those are runs
 * of blocks in a fixed arena, with a bit for each block. A header lets any copy of the runtime free
 * them, and keeps them off page boundaries, which is how they are told from mappings.
 */
enum { BLOCK_SIZE = 256, BLOCK_COUNT = 64, MOST_BLOCKS = 24 };

typedef struct {
    _Atomic uint64_t *in_use;
    uint64_t blocks;
} block_header;

static uint8_t *take_blocks(size_t size) {
    PT_LARGE static _Alignas(BLOCK_SIZE) uint8_t arena[BLOCK_COUNT][BLOCK_SIZE];
    static _Atomic uint64_t in_use;
    size_t count = (size + sizeof(block_header) + BLOCK_SIZE - 1) / BLOCK_SIZE;
    uint64_t seen = in_use;
    for (size_t first = 0; size && size <= MOST_BLOCKS * BLOCK_SIZE && first + count <= BLOCK_COUNT;
         first++) {
        uint64_t blocks = ((UINT64_C(1) << count) - 1) << first;
        if (!(seen & blocks) && atomic_compare_exchange_strong(&in_use, &seen, seen | blocks)) {
            block_header *header = (block_header *)((uint8_t *)arena + first * BLOCK_SIZE);
            *header = (block_header){&in_use, blocks};
            return memset(header + 1, 0, size);
        }
    }
    return NULL;
}

pt_status pt_os_allocate(pt_range *range, size_t size) {
    *range = (pt_range){take_blocks(size), size};
    return range->begin ? PT_OK : pt_os_allocate_pages(range, size);
}

pt_status pt_os_allocate_shared(pt_range *range, size_t size) {
    *range = (pt_range){NULL, size};
    return map(range, MAP_SHARED | ZEROS, PT_NO_FILE, 0);
}

void pt_os_shrink(pt_range *range, size_t size) {
    pt_range old = *range;
    size_t kept = pt_whole_pages(size);
    *range = (pt_range){size ? old.begin : NULL, size};
    if ((uintptr_t)old.begin % pt_os_page_size()) {
        const block_header *header = (const block_header *)old.begin - 1;
        if (!size)
            atomic_fetch_and(header->in_use, ~header->blocks);
    } else if (kept < old.size) {
        PT_CALL(munmap, old.begin + kept, old.size - kept);
    }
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
