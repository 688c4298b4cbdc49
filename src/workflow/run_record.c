#include "workflow/run_record.h"

#include "os/folder.h"
#include "workflow/report.h"

pt_error *pt_find_last_run(pt_arena *arena, const char **folder) {
    (void)arena;
    *folder = pt_is_folder(PT_DEFAULT_PROFILE_FOLDER) ? PT_DEFAULT_PROFILE_FOLDER : NULL;
    return NULL;
}

pt_error *pt_run_record_read(const char *folder, pt_run_record *record) {
    (void)folder;
    (void)record;
    return NULL;
}

void pt_run_record_free(pt_run_record *record) {
    PT_VECTOR_FREE(&record->places);
    PT_VECTOR_FREE(&record->included);
    PT_VECTOR_FREE(&record->excluded);
    PT_VECTOR_FREE(&record->tests);
    pt_arena_free(&record->arena);
}
