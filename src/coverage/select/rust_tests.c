#include "coverage/select/rust_tests.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "os/file.h"

/* Whether the condition that `lexer` holds is false without `test`. It takes one condition. */
static bool needs_test(pt_lexer *lexer, unsigned depth) {
    enum { DEPTH_LIMIT = 32 };
    pt_token name = pt_next_token(lexer);
    if (pt_take_sign(lexer, "="))
        pt_next_token(lexer);
    if (!pt_take_sign(lexer, "("))
        return pt_is_word(name, " test doctest ");
    bool any = false, all = true;
    while (depth < DEPTH_LIMIT && pt_peek_token(*lexer).kind == PT_TOKEN_WORD) {
        bool needs = needs_test(lexer, depth + 1);
        any |= needs;
        all &= needs;
        pt_take_sign(lexer, ",");
    }
    pt_skip_brackets(lexer);
    return pt_is_word(name, " cfg all ") ? any : pt_is_word(name, " any ") && any && all;
}

/* `inside` holds what stands between the brackets. */
static void read_attribute(pt_lexer inside, pt_test_item *item) {
    pt_token name = pt_peek_token(inside);
    if (pt_is_word(name, " cfg ")) {
        item->reason = needs_test(&inside, 0) ? "#[cfg(test)]" : item->reason;
        return;
    }
    do /* to the end of a path such as tokio::test */
        name = pt_next_token(&inside);
    while (pt_take_operator(&inside, "::"));
    if (pt_is_word(name, " test bench rstest test_case ") && !item->reason)
        item->reason = "#[test]";
    if (pt_is_word(name, " path ") && pt_take_sign(&inside, "=")) {
        pt_string quoted = pt_next_token(&inside).text;
        if (quoted.size >= 2)
            item->path = (pt_string){quoted.data + 1, quoted.size - 2};
    }
}

bool pt_take_test_item(pt_lexer *lexer, pt_test_item *item) {
    *item = (pt_test_item){.text.data = lexer->at - 1};
    bool is_inner;
    do {
        is_inner = pt_take_sign(lexer, "!");
        if (!pt_take_sign(lexer, "["))
            break;
        pt_lexer inside = *lexer;
        pt_skip_brackets(lexer);
        inside.end = lexer->at;
        read_attribute(inside, item);
    } while (!is_inner && pt_take_sign(lexer, "#"));
    if (!item->reason)
        return false;
    if (is_inner)
        pt_skip_brackets(lexer); /* to the end of the module or file */
    else
        item->module = pt_skip_rust_item(lexer);
    item->text.size = (size_t)(lexer->at - item->text.data);
    return true;
}

static bool next_test_item(pt_lexer *lexer, pt_test_item *item) {
    for (pt_token token; (token = pt_next_token(lexer)).kind != PT_TOKEN_END;)
        if (pt_is_sign(token, "#") && pt_take_test_item(lexer, item))
            return true;
    return false;
}

pt_error *pt_exclude_rust_tests(pt_marks *marks) {
    pt_lexer lexer = pt_lexer_from(marks, marks->source.text.items);
    for (pt_test_item item; next_test_item(&lexer, &item);)
        PT_TRY(pt_exclude_text(marks, item.text.data, item.text.data + item.text.size,
                               PT_EXCLUDES_CODE, PT_LINE_EXCLUDED, item.reason));
    return NULL;
}

/* A module is known by its path without ".rs" or "/mod.rs", which is also its children's folder. */
static pt_string module_of(pt_string path) {
    if (pt_ends_with(path, "/mod.rs"))
        path.size -= strlen("/mod.rs");
    else if (pt_ends_with(path, ".rs"))
        path.size -= strlen(".rs");
    return path;
}

/* Reads `folder` + `suffix`, once, and notes the test modules that it declares. */
static pt_error *read_declarations(pt_test_modules *known, pt_string folder, const char *suffix) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    const char *path = pt_arena_format(&arena, "%.*s%s", PT_STRING_ARGS(folder), suffix);
    PT_TRY_ALLOC(path);
    uint32_t unused;
    if (pt_map_get(&known->read_files, pt_hash(path, strlen(path)), &unused))
        return NULL;
    PT_TRY_ALLOC(pt_map_add(&known->read_files, pt_hash(path, strlen(path)), 0));
    pt_bytes text = {0};
    pt_error *error = pt_is_regular_file(path) ? pt_read_file(path, &arena, &text) : NULL;
    if (error && error->code == PT_ERROR_NO_MEMORY)
        return error;
    pt_error_free(error);

    pt_lexer lexer = pt_lexer_on(pt_string_of_bytes(text), true);
    for (pt_test_item item; next_test_item(&lexer, &item);) {
        PT_SCOPED(pt_output_free) pt_output child = {0};
        if (!item.module.size)
            continue;
        pt_put_clean_path(&child, item.path.size ? pt_folder_of(pt_string_of(path)) : folder,
                          item.path.size ? item.path : item.module);
        PT_TRY(pt_output_finish(&child));
        pt_string module = module_of(pt_output_text(&child));
        PT_TRY_ALLOC(pt_map_add(&known->test_modules, pt_hash(module.data, module.size), 0));
    }
    return NULL;
}

pt_error *pt_is_test_module(pt_test_modules *known, const char *path, const char *root,
                            bool *is_test) {
    static const char *const parents[] = {".rs", "/mod.rs", "/lib.rs", "/main.rs"};
    *is_test = false;
    pt_string whole = pt_string_of(path), module = module_of(whole);
    size_t top = pt_common_folder(pt_string_of(root), whole).size;
    for (pt_string folder = pt_folder_of(whole); folder.size > 1 && folder.size >= top;
         folder = pt_folder_of((pt_string){folder.data, folder.size - 1}))
        for (size_t i = 0; i < PT_COUNT_OF(parents); i++)
            PT_TRY(read_declarations(known, (pt_string){folder.data, folder.size - 1}, parents[i]));
    for (uint32_t unused; module.size > top && !*is_test;) {
        *is_test = pt_map_get(&known->test_modules, pt_hash(module.data, module.size), &unused);
        module.size = PT_MAX(pt_folder_of(module).size, 1) - 1;
    }
    return NULL;
}

void pt_test_modules_free(pt_test_modules *known) {
    pt_map_free(&known->read_files);
    pt_map_free(&known->test_modules);
}
