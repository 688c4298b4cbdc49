/* Reads the function records of an instrumented binary. Errors name the binary. */
#ifndef PT_PROFILE_CORRELATE_RECORDS_H
#define PT_PROFILE_CORRELATE_RECORDS_H

#include "format/raw.h"
#include "object/object.h"
#include "profile/raw/raw.h"

/* Hears of each record that is damaged and passed over. `warn` may be NULL. */
typedef struct {
    void (*warn)(void *context, const pt_error *problem);
    void *context;
} pt_record_warnings;

/* Frees `problem`. */
static inline void pt_warn_of_record(const pt_record_warnings *warnings, const pt_image *image,
                                     pt_error *problem) {
    if (warnings && warnings->warn)
        warnings->warn(warnings->context, pt_error_in_file(problem, image->name));
    pt_error_free(problem);
}

/* The addresses that a raw profile's counters or bitmaps had in the binary. */
typedef struct {
    uint64_t start;
    uint64_t size;
} pt_address_range;

/* Empty if the image lacks that section. */
pt_address_range pt_profiled_range(const pt_image *image, pt_section_kind kind);

/* A linker gives these addresses to what it has discarded. */
static inline bool pt_is_discarded(const pt_image *image, uint64_t address) {
    return address == 0 || address == (image->pointer_size == 8 ? UINT64_MAX : UINT32_MAX);
}

/* One function, as debug info describes it. The strings last only as long as the visit. */
typedef struct {
    pt_raw_record record;
    const char *name;
    const char *linkage_name; /* this and the next two may be missing */
    const char *file;
    uint64_t line;
} pt_probe;

typedef struct {
    pt_error *(*visit)(void *context, const pt_probe *probe);
    void *context;
    bool wants_source; /* the linkage name, file and line, which take time to find */
    const pt_record_warnings *warnings;
} pt_probe_visitor;

/* In the order of the debug info, where several units may describe one function. */
pt_error *pt_visit_probes(const pt_image *image, const pt_probe_visitor *visitor);

/* For -profile-correlate=debug-info. The result lives in `arena`. */
pt_error *pt_records_from_debug_info(const pt_image *image, const pt_record_warnings *warnings,
                                     pt_arena *arena, pt_correlation *found);

/* For -profile-correlate=binary. `format` is that of the binary's raw profiles. */
pt_error *pt_records_from_sections(const pt_image *image, const pt_raw_format *format,
                                   const pt_record_warnings *warnings, pt_arena *arena,
                                   pt_correlation *found);

/*
 * Adds the name and hash of each function of an instrumented image to `build`, without counters,
 * wherever it keeps its records. PT_ERROR_NOT_FOUND if it has none.
 */
pt_error *pt_list_instrumented_functions(const pt_image *image, pt_profile *build);

#endif
