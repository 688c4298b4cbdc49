/* Pages that are shown at a second address through a descriptor, which is kept for a moment. */
#ifndef PT_OS_UNIX_SHARED_OBJECT_H
#define PT_OS_UNIX_SHARED_OBJECT_H

#include "os/unix/calls.h"

typedef struct {
    pt_os_file file;
    pt_range pages; /* empty unless the file is open */
} pt_shared_object;

/* `opened` is the result of the call that made an empty file in memory. */
static inline pt_status pt_object_allocate(pt_shared_object *object, long opened, size_t size) {
    *object = (pt_shared_object){.file = (pt_os_file)opened};
    PT_CHECK(pt_status_of(opened));
    pt_range pages = {NULL, size};
    pt_status status = pt_os_resize(object->file, size);
    status = status ? status : pt_os_map_file(&pages, object->file, 0);
    if (status || !size)
        pt_os_close(object->file);
    else
        object->pages = pages;
    return status;
}

static inline pt_status pt_object_map_again(const pt_shared_object *object, pt_range place,
                                            const uint8_t *shared) {
    if (!pt_range_has(object->pages, (uintptr_t)shared))
        return ENOTSUP;
    return pt_os_map_file(&place, object->file, (size_t)(shared - object->pages.begin));
}

/* The pages stay. */
static inline void pt_object_close(pt_shared_object *object) {
    if (object->pages.size)
        pt_os_close(object->file);
    object->pages = (pt_range){0};
}

#endif
