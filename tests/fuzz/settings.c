#include "base/pattern.h"
#include "cli/frame/ini.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    PT_SCOPED(pt_vector_release) pt_ini_entries entries = {0};
    pt_error_free(pt_parse_ini((pt_bytes){data, size}, &arena, &entries));
    for (size_t i = 0; i < entries.count; i++) {
        const pt_ini_entry *entry = &entries.items[i];
        if (!entry->line || entry->line > size || !(entry->key ? entry->value : entry->section))
            abort();
        pt_glob_matches(entry->key ? entry->value : entry->section, pt_string_of("/src/a/b.c"));
    }
    return 0;
}
