/* Pages can be shown at a second address only through a descriptor, which is kept for a moment. */
#include "os/unix/calls.h"

/* The lock guards these. */
static pt_os_file shared_object = PT_NO_FILE;
static pt_range shared_pages;

static long open_shared_object(void) {
#ifdef SHM_ANON
    return PT_CALL(shm_open, SHM_ANON, O_RDWR, 0600);
#else
    char name[] = "/proftally-0123456789abcdef";
    uint64_t number = pt_os_process_number() << 40 ^ pt_os_processor_time();
    for (size_t i = 0; i < 16; i++)
        name[sizeof name - 2 - i] = (char)('a' + (number >> 4 * i & 15));
    long opened = PT_CALL(shm_open, name, O_RDWR | O_CREAT | O_EXCL, 0600);
    if (opened >= 0)
        PT_RESULT_OF(shm_unlink(name));
    return opened;
#endif
}

void pt_os_finish_sharing(void) {
    if (shared_object != PT_NO_FILE)
        pt_os_close(shared_object);
    shared_object = PT_NO_FILE;
    shared_pages = (pt_range){0};
}

pt_status pt_os_allocate_shared(pt_range *range, size_t size) {
    *range = (pt_range){0};
    long opened = open_shared_object();
    PT_CHECK(pt_status_of(opened));
    shared_object = (pt_os_file)opened;
    shared_pages = (pt_range){NULL, size};
    pt_status status = pt_os_resize(shared_object, size);
    status = status ? status : pt_os_map_file(&shared_pages, shared_object, 0);
    if (status)
        pt_os_finish_sharing();
    *range = shared_pages;
    return status;
}

pt_status pt_os_map_again(pt_range place, uint8_t *shared) {
    if (!place.size)
        return PT_OK;
    if (!pt_range_has(shared_pages, (uintptr_t)shared))
        return ENOTSUP;
    return pt_os_map_file(&place, shared_object, (size_t)(shared - shared_pages.begin));
}
