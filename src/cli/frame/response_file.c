#include "cli/frame/response_file.h"

#include "base/text.h"
#include "os/file.h"
#include "workflow/run/words.h"

enum { NESTING_LIMIT = 16 };

static pt_error *expand(const char *word, int depth, pt_arena *arena, pt_words *words) {
    const char *path = word + 1;
    if (word[0] != '@' || !pt_exists(path)) {
        PT_TRY_ALLOC(PT_PUSH(words, word));
        return NULL;
    }
    if (depth == NESTING_LIMIT)
        return pt_error_in_file(
            pt_error_new(PT_ERROR_LIMIT, "@files are nested more than %d deep", NESTING_LIMIT),
            path);

    pt_bytes text;
    PT_SCOPED(pt_vector_release) pt_words inner = {0};
    PT_TRY(pt_read_file(path, arena, &text));
    PT_TRY(pt_split_words(text, arena, &inner));
    for (size_t i = 0; i < inner.count; i++)
        PT_TRY(expand(inner.items[i], depth + 1, arena, words));
    return NULL;
}

pt_error *pt_expand_argument(const char *word, pt_arena *arena, pt_words *words) {
    return expand(word, 0, arena, words);
}
