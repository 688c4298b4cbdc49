/*
 * Supplies the function records that a counter-only profile leaves behind: in its binary's debug
 * info, or in sections that are not loaded.
 */
#ifndef PT_PROFILE_CORRELATE_CORRELATE_H
#define PT_PROFILE_CORRELATE_CORRELATE_H

#include "object/finder.h"
#include "profile/correlate/records.h"

typedef enum { PT_FROM_DEBUG_INFO, PT_FROM_SECTIONS, PT_FROM_EITHER } pt_record_origin;

/* Zero one, set its first fields, and free it after the merge. */
typedef struct {
    pt_record_origin origin;
    const char *path;  /* the one binary, or NULL */
    pt_finder *finder; /* borrowed; without `path`, looks each binary up by its build id */
    pt_record_warnings warnings;

    PT_VECTOR(struct pt_known_binary) known;
    pt_map known_by_id;
    pt_arena arena;
} pt_record_source;

/* The source must stay where it is while the correlator is in use. */
pt_correlator pt_correlator_of(pt_record_source *source);

void pt_record_source_free(pt_record_source *source);

/* Opens a program, a shared library or a .dSYM bundle that holds one. */
pt_error *pt_open_linked_object(pt_object *object, const char *path);

/*
 * The object's one linked image, or the one with `build_id` if that is not empty. An image without
 * an id passes for any.
 */
pt_error *pt_choose_image(const pt_object *object, pt_bytes build_id, const pt_image **image);

/* Tries to open it, so that a mistyped name is not taken for the fault of each profile in turn. */
pt_error *pt_check_linked_object(const char *path);

#endif
