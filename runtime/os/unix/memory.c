#include "os/unix/calls.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

pt_status pt_map(pt_range *place, int flags, pt_os_file file, size_t offset) {
    if (!place->size)
        return PT_OK;
    long address =
        pt_call_mmap(place->begin, place->size, PROT_READ | PROT_WRITE, flags, file, offset);
    *place = pt_status_of(address) ? (pt_range){0} : (pt_range){(uint8_t *)address, place->size};
    return pt_status_of(address);
}

pt_status pt_os_allocate_pages(pt_range *range, size_t size) {
    *range = (pt_range){NULL, size};
    return pt_map(range, MAP_PRIVATE | PT_MAP_ZEROS, PT_NO_FILE, 0);
}

/*
 * A mapping for each small allocation would be much of what a tiny program pays. So those are runs
 * of blocks in a fixed arena, with a bit for each block. A header lets any copy of the runtime free
 * them, and keeps them off page boundaries, which is how they are told from mappings.
 */
enum { BLOCK_SIZE = 256, BLOCK_COUNT = 64, MOST_BLOCKS = 24 };

typedef struct {
    _Alignas(16) _Atomic uint64_t *in_use;
    uint64_t blocks;
} block_header;

static uint8_t *take_blocks(size_t size) {
    PT_LARGE static _Alignas(BLOCK_SIZE) uint8_t arena[BLOCK_COUNT][BLOCK_SIZE];
    static _Alignas(8) _Atomic uint64_t in_use;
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

void pt_os_shrink(pt_range *range, size_t size) {
    pt_range old = *range;
    size_t kept = pt_whole_pages(size);
    *range = (pt_range){size ? old.begin : NULL, size};
    if ((uintptr_t)old.begin % pt_os_page_size()) {
        const block_header *header = (const block_header *)old.begin - 1;
        if (!size)
            atomic_fetch_and(header->in_use, ~header->blocks);
    } else if (kept < old.size) {
        PT_CALL(munmap, old.begin + kept, pt_whole_pages(old.size) - kept);
    }
}

pt_status pt_os_reserve(pt_range place) {
    pt_range got = place;
    PT_CHECK(pt_map(&got, MAP_PRIVATE | PT_MAP_ZEROS | PT_MAP_IF_FREE, PT_NO_FILE, 0));
    if (got.begin == place.begin)
        return PT_OK;
    pt_os_release(&got);
    return EEXIST;
}

pt_status pt_os_map_zeros(pt_range place) {
    return pt_map(&place, MAP_PRIVATE | PT_MAP_ZEROS | MAP_FIXED, PT_NO_FILE, 0);
}

pt_status pt_os_map_file(pt_range *place, pt_os_file file, size_t offset) {
    return pt_map(place, MAP_SHARED | (place->begin ? MAP_FIXED : 0), file, offset);
}
