/* Each range here is a whole allocation or view, since Windows cannot replace a part of one. */
#include "core/hash.h"
#include "os/windows/windows.h"

#include <stdatomic.h>

/* A view starts at a multiple of this, in the file and in memory. */
enum { GRANULE = 64 << 10, HARDWARE_PAGE = 4 << 10 };

PT_LOCAL bool pt_must_retarget_bitmaps;

size_t pt_os_page_size(void) { return GRANULE; }

static uint8_t *commit(void *address, size_t size) {
    return VirtualAlloc(address, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

pt_status pt_os_allocate(pt_range *range, size_t size) {
    uint8_t *begin = size ? commit(NULL, size) : NULL;
    *range = (pt_range){begin, begin ? size : 0};
    return range->size == size ? PT_OK : ENOMEM;
}

/*
 * These addresses are free for a moment whenever their pages are replaced. Windows hands addresses
 * out from the bottom or the top, so nobody is given them if they lie far from both.
 */
static uintptr_t remote_address(uint64_t random) {
    enum { SPREAD_BITS = 44 };
    return (UINT64_C(5) << SPREAD_BITS) + (random >> (64 - SPREAD_BITS));
}

/* For instructions to name, it can only be about a gigabyte before or after the image. */
static uintptr_t address_in_reach(uint64_t random) {
    enum { GIGABYTE = 1 << 30 };
    uintptr_t distance = GIGABYTE + (random >> 1) % (GIGABYTE / 2);
    return random & 1 ? (uintptr_t)__ImageBase + distance : (uintptr_t)__ImageBase - distance;
}

pt_status pt_os_allocate_pages(pt_range *range, size_t size) {
    enum { MOST_ATTEMPTS = 32 };
    static atomic_uint serial;
    for (unsigned attempt = 0; size && attempt < MOST_ATTEMPTS; attempt++) {
        uint64_t random = pt_hash_word((uintptr_t)&serial, serial++);
        uintptr_t address =
            pt_must_retarget_bitmaps ? address_in_reach(random) : remote_address(random);
        address -= address % GRANULE;
        *range = (pt_range){commit((void *)address, size), size};
        if (range->begin)
            return PT_OK;
    }
    return pt_os_allocate(range, size);
}

static void *map_view(HANDLE section, size_t offset, pt_range place) {
    return MapViewOfFileEx(section, FILE_MAP_WRITE, (DWORD)(offset >> 32), (DWORD)offset,
                           place.size, place.begin);
}

static MEMORY_BASIC_INFORMATION region_of(const void *address) {
    MEMORY_BASIC_INFORMATION region = {0};
    VirtualQuery(address, &region, sizeof region);
    return region;
}

/* A granule in front holds the section's handle, where any copy of the runtime finds it. */
pt_status pt_os_allocate_shared(pt_range *range, size_t size) {
    *range = (pt_range){0};
    size_t whole = GRANULE + size;
    HANDLE section = CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE,
                                        (DWORD)(whole >> 32), (DWORD)whole, NULL);
    HANDLE *front = section ? map_view(section, 0, (pt_range){NULL, whole}) : NULL;
    if (front) {
        *front = section;
        *range = (pt_range){(uint8_t *)front + GRANULE, size};
    } else if (section) {
        CloseHandle(section);
    }
    return front ? PT_OK : ENOMEM;
}

static void give_back(void *begin, const MEMORY_BASIC_INFORMATION *region) {
    if (region->AllocationBase != begin && region->Type == MEM_MAPPED)
        CloseHandle(*(HANDLE *)region->AllocationBase);
    if (region->Type == MEM_MAPPED)
        UnmapViewOfFile(region->AllocationBase);
    else
        VirtualFree(begin, 0, MEM_RELEASE);
}

void pt_os_shrink(pt_range *range, size_t size) {
    pt_range old = *range;
    size_t kept = pt_round_up(size, HARDWARE_PAGE);
    *range = (pt_range){size ? old.begin : NULL, size};
    if (kept >= old.size)
        return;
    MEMORY_BASIC_INFORMATION region = region_of(old.begin);
    if (!size)
        give_back(old.begin, &region);
    else if (region.Type != MEM_MAPPED)
        VirtualFree(old.begin + kept, old.size - kept, MEM_DECOMMIT);
}

pt_status pt_os_reserve(pt_range place) {
    return !place.size || commit(place.begin, place.size) ? PT_OK : EEXIST;
}

/* With zeros if there is no section, and also if mapping it fails. */
static pt_status replace_pages(pt_range place, HANDLE section, size_t offset) {
    if (!place.size)
        return PT_OK;
    MEMORY_BASIC_INFORMATION region = region_of(place.begin);
    pt_begin_gap();
    give_back(place.begin, &region);
    pt_status status = section ? pt_status_unless(map_view(section, offset, place)) : PT_OK;
    if ((status || !section) && !commit(place.begin, place.size))
        status = ENOMEM;
    pt_end_gap();
    return status;
}

pt_status pt_os_map_zeros(pt_range place) { return replace_pages(place, NULL, 0); }

// NOLINTNEXTLINE(readability-non-const-parameter): as the interface has it
pt_status pt_os_map_again(pt_range place, uint8_t *shared) {
    if (!place.size)
        return PT_OK;
    HANDLE *front = region_of(shared).AllocationBase;
    return replace_pages(place, *front, (size_t)(shared - (uint8_t *)front));
}

pt_status pt_os_map_file(pt_range *place, pt_os_file file, size_t offset) {
    if (!place->size)
        return PT_OK;
    HANDLE section = CreateFileMappingW(pt_handle_of(file), NULL, PAGE_READWRITE, 0, 0, NULL);
    pt_status status = pt_status_unless(section);
    if (section && place->begin)
        status = replace_pages(*place, section, offset);
    else if (section)
        status = pt_status_unless(place->begin = map_view(section, offset, *place));
    if (section) /* the view keeps it, and the file */
        CloseHandle(section);
    if (status)
        *place = (pt_range){0};
    return status;
}

void pt_os_finish_sharing(void) {}
