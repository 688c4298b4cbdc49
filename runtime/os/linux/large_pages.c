/*
 * qemu makes large pages of small ones, and so must be asked for whole ones. It cannot put a file's
 * last page at a given address, but can move it there.
 */
#include "os/unix/calls.h"

#include <sys/mman.h>

#ifdef PT_PAGE_SIZE_VARIES
long pt_call_mmap(void *address, size_t size, int rights, int flags, int file, size_t offset) {
    enum { SMALL_PAGE = 4096 };
    size_t whole = pt_whole_pages(size);
    long result = PT_CALL(mmap, address, whole, rights, flags, file, offset);
    if (!pt_status_of(result) || !(flags & MAP_FIXED) || flags & MAP_ANONYMOUS ||
        pt_round_up(size, SMALL_PAGE) == whole || !pt_is_under_qemu())
        return result;
    long elsewhere = PT_CALL(mmap, NULL, whole, rights, flags & ~MAP_FIXED, file, offset);
    if (pt_status_of(elsewhere))
        return elsewhere;
    result = PT_CALL(mremap, elsewhere, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, address);
    size_t left = pt_status_of(result) ? whole : pt_os_page_size();
    PT_CALL(munmap, (size_t)elsewhere + whole - left, left);
    return result;
}
#endif
