/* Everything that reads the text of a source, as C++ and as Rust. */
#include "coverage/outline/outline.h"
#include "support/fuzz.h"
#include "support/marked_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *globs[] = {"LOG*", "trace!"};
    static const char *const paths[] = {"a.cpp", "a.rs"};
    pt_rule_settings settings = {.macros = {globs, PT_COUNT_OF(globs), 0}};
    for (size_t i = 0; i < PT_COUNT_OF(paths); i++) {
        PT_SCOPED(pt_outline_free) pt_outline outline = {0};
        if (source_text_make(&outline.marks.source, (pt_string){(const char *)data, size}) ||
            pt_outline_text(&outline, paths[i], &(pt_rules){.settings = &settings}) ||
            outline.marks.flags[0])
            abort();
    }
    return 0;
}
