/* POSIX can show pages at a second address only through a descriptor. */
#include "os/unix/shared_object.h"

static pt_shared_object shared_object; /* the lock guards it */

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

pt_status pt_os_allocate_shared(pt_range *range, size_t size) {
    pt_status status = pt_object_allocate(&shared_object, open_shared_object(), size);
    *range = shared_object.pages;
    return status;
}

pt_status pt_os_map_again(pt_range place, uint8_t *shared) {
    return place.size ? pt_object_map_again(&shared_object, place, shared) : PT_OK;
}

void pt_os_finish_sharing(void) { pt_object_close(&shared_object); }
