/* Everything that reads the text of a source, as C++ and as Rust. */
#include "coverage/select/definitions.h"
#include "support/fuzz.h"
#include "support/marked_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *globs[] = {"LOG*", "trace!"};
    static const char *const paths[] = {"a.cpp", "a.rs"};
    pt_rule_settings settings = {.macros = {globs, PT_COUNT_OF(globs), 0}};
    for (size_t i = 0; i < PT_COUNT_OF(paths); i++) {
        PT_SCOPED(marked_text_free) marked_text text = {0};
        if (marked_text_make(&text, paths[i], (pt_string){(const char *)data, size}, &settings) ||
            text.marks.flags[0])
            abort();
        PT_SCOPED(pt_vector_release) pt_definitions found = {0};
        pt_error_free(pt_list_definitions(&text.marks, &found));
    }
    return 0;
}
