/* Everything that reads the text of a source, as C++ and as Rust. */
#include "coverage/outline/definitions.h"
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
        for (size_t j = 0; j < outline.macros.count; j++)
            for (size_t k = 0; k < PT_MIN(outline.uses.count, (size_t)4); k++) {
                pt_lexer use = pt_outline_lexer(&outline, pt_source_whole(&outline.marks.source));
                use.at = outline.uses.items[k].name.data + outline.uses.items[k].name.size;
                pt_takes_rule(&outline.macros.items[j], use);
            }
    }
    return 0;
}
