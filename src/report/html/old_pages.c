#include "report/html/old_pages.h"

#include "base/escape.h"
#include "base/hash.h"
#include "base/text.h"
#include "os/file.h"
#include "os/folder.h"
#include "report/html/unstamped.h"

#include <inttypes.h>
#include <stdio.h>

enum { STAMP_REACH = 256, HEAD_SIZE = 16 << 10 };

typedef struct {
    const pt_map *kept;
    size_t top_size;             /* of the report's folder, with its slash */
    pt_string shared_folders[2]; /* of the sources, in the new report and in the last, as markup */
} sweep;

uint64_t pt_html_page_key(const char *name) { return pt_stored_hash(pt_string_of(name)); }

pt_html_stamp pt_html_stamp_of(const char *name) {
    pt_html_stamp stamp;
    snprintf(stamp.text, sizeof stamp.text,
             "<meta name=\"proftally-page\" content=\"%016" PRIx64 "\">\n", pt_html_page_key(name));
    return stamp;
}

/* Empty for a link, which no report makes. */
static pt_string read_head(const char *path, uint8_t head[HEAD_SIZE]) {
    bool is_own = pt_is_regular_file(path) && !pt_is_link(path);
    return (pt_string){(const char *)head, is_own ? pt_peek_file(path, head, HEAD_SIZE).size : 0};
}

static bool has_stamp(pt_string head, const char *stamp) {
    return pt_contains((pt_string){head.data, PT_MIN(head.size, STAMP_REACH)}, pt_string_of(stamp));
}

static pt_error *remove_if_old(void *context, const char *path) {
    const sweep *self = context;
    const char *name = path + self->top_size;
    uint32_t unused;
    if (!pt_ends_with(pt_string_of(name), ".html") ||
        pt_map_get(self->kept, pt_html_page_key(name), &unused))
        return NULL;
    uint8_t buffer[HEAD_SIZE];
    pt_string head = read_head(path, buffer);
    pt_html_stamp stamp = pt_html_stamp_of(name);
    bool is_page = has_stamp(head, stamp.text);
    for (size_t i = 0; i < PT_COUNT_OF(self->shared_folders) && !is_page; i++)
        PT_TRY(pt_html_is_unstamped_page(head, name, self->shared_folders[i], &is_page));
    return is_page ? pt_remove_file_and_empty_folders(path, self->top_size) : NULL;
}

pt_error *pt_html_remove_old_file(const char *folder, const char *name, const char *stamp) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    const char *path = pt_arena_format(&arena, "%s/%s", folder, name);
    PT_TRY_ALLOC(path);
    uint8_t buffer[HEAD_SIZE];
    return has_stamp(read_head(path, buffer), stamp)
               ? pt_remove_file_and_empty_folders(path, strlen(path))
               : NULL;
}

pt_error *pt_html_remove_old_pages(const char *folder, const pt_map *kept,
                                   pt_string shared_folder) {
    static const char *const places[] = {"coverage", "other"};
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    PT_SCOPED(pt_output_free) pt_output markup = {0};
    pt_put_markup_text(&markup, shared_folder);
    PT_TRY(pt_output_finish(&markup));
    const char *index = pt_arena_format(&arena, "%s/index.html", folder);
    PT_TRY_ALLOC(index);
    uint8_t buffer[HEAD_SIZE];
    sweep self = {kept,
                  strlen(folder) + 1,
                  {markup.size ? pt_output_text(&markup) : pt_string_of(""),
                   pt_html_shared_folder_of(read_head(index, buffer))}};
    pt_walk walk = {.visit_file = remove_if_old, .skip_unreadable_folders = true, .context = &self};
    for (size_t i = 0; i < PT_COUNT_OF(places); i++) {
        const char *path = pt_arena_format(&arena, "%s/%s", folder, places[i]);
        PT_TRY_ALLOC(path);
        if (pt_is_folder(path))
            PT_TRY(pt_walk_folder(path, &walk));
    }
    return NULL;
}
