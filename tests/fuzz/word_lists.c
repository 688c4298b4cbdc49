/* The small texts that users write for the command line: @files and remapping files. */
#include "support/fuzz.h"

#include "cli/frame/response_file.h"
#include "profile/edit.h"
#include "workflow/run/words.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pt_bytes text = {data, size};
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    PT_SCOPED(pt_vector_release) pt_words words = {0};
    pt_error_free(pt_split_words(text, &arena, &words));
    size_t letters = 0;
    for (size_t i = 0; i < words.count; i++)
        letters += strlen(words.items[i]);
    if (letters > size)
        abort();

    PT_SCOPED(pt_renaming_free) pt_renaming renaming = {0};
    pt_error_free(pt_renaming_parse(text, &renaming));
    return 0;
}
