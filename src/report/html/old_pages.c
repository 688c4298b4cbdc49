#include "report/html/old_pages.h"

#include "base/hash.h"
#include "base/text.h"
#include "os/file.h"
#include "os/folder.h"

#include <inttypes.h>
#include <stdio.h>

enum { HEAD_SIZE = 256 };

typedef struct {
    const pt_map *kept;
    size_t top_size; /* of the report's folder, with its slash */
} sweep;

uint64_t pt_html_page_key(const char *name) { return pt_stored_hash(pt_string_of(name)); }

pt_html_stamp pt_html_stamp_of(const char *name) {
    pt_html_stamp stamp;
    snprintf(stamp.text, sizeof stamp.text,
             "<meta name=\"proftally-page\" content=\"%016" PRIx64 "\">\n", pt_html_page_key(name));
    return stamp;
}

static pt_error *remove_if_stamped(const char *path, const char *stamp, size_t top_size) {
    if (!pt_is_regular_file(path) || pt_is_link(path))
        return NULL;
    uint8_t head[HEAD_SIZE];
    pt_peek_file(path, head, sizeof head);
    return pt_contains((pt_string){(const char *)head, sizeof head}, pt_string_of(stamp))
               ? pt_remove_file_and_empty_folders(path, top_size)
               : NULL;
}

static pt_error *remove_if_old(void *context, const char *path) {
    const sweep *self = context;
    const char *name = path + self->top_size;
    uint32_t unused;
    if (!pt_ends_with(pt_string_of(name), ".html") ||
        pt_map_get(self->kept, pt_html_page_key(name), &unused))
        return NULL;
    pt_html_stamp stamp = pt_html_stamp_of(name);
    return remove_if_stamped(path, stamp.text, self->top_size);
}

pt_error *pt_html_remove_old_file(const char *folder, const char *name, const char *stamp) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    const char *path = pt_arena_format(&arena, "%s/%s", folder, name);
    PT_TRY_ALLOC(path);
    return remove_if_stamped(path, stamp, strlen(path));
}

pt_error *pt_html_remove_old_pages(const char *folder, const pt_map *kept) {
    static const char *const places[] = {"coverage", "other"};
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    sweep self = {kept, strlen(folder) + 1};
    pt_walk walk = {.visit_file = remove_if_old, .skip_unreadable_folders = true, .context = &self};
    for (size_t i = 0; i < PT_COUNT_OF(places); i++) {
        const char *path = pt_arena_format(&arena, "%s/%s", folder, places[i]);
        PT_TRY_ALLOC(path);
        if (pt_is_folder(path))
            PT_TRY(pt_walk_folder(path, &walk));
    }
    return NULL;
}
