#include "profile/merge/inputs.h"

#include "base/path.h"
#include "base/text.h"
#include "os/file.h"
#include "os/folder.h"
#include "os/output_file.h"
#include "profile/input/read.h"

#include <ctype.h>
#include <errno.h>

typedef struct {
    pt_input_list *list;
    uint64_t weight;
} folder_scan;

static pt_error *add_file(pt_input_list *list, const char *path, uint64_t weight, bool may_vanish) {
    pt_merge_input input = {.path = pt_arena_string(&list->arena, pt_string_of(path)),
                            .weight = weight,
                            .may_vanish = may_vanish};
    PT_TRY_ALLOC(input.path && PT_PUSH(&list->files, input));
    return NULL;
}

bool pt_is_same_input(const char *a, const char *b) {
    return strcmp(pt_file_name_of(a), pt_file_name_of(b)) == 0 && pt_same_file(a, b);
}

static bool is_never_a_profile(pt_string name) {
    pt_string without_number = name;
    while (without_number.size && isdigit((unsigned char)name.data[without_number.size - 1]))
        without_number.size--;
    return pt_ends_with(without_number, ".damaged") ||
           pt_string_equal(name, pt_string_of(".gitignore")) ||
           pt_consume_prefix(&name, PT_TEMPORARY_PREFIX);
}

static pt_file_kind kind_among_other_files(const char *path, pt_string name) {
    if (pt_ends_with(name, ".profraw"))
        return PT_FILE_RAW;
    if (pt_contains(name, pt_string_of(".profraw."))) /* a copy, such as a.profraw.bak */
        return PT_FILE_OTHER;
    uint8_t start[sizeof(uint64_t)];
    return pt_profile_file_kind(pt_peek_file(path, start, sizeof start));
}

pt_error *pt_add_found_file(pt_input_list *list, const char *path, uint64_t weight) {
    pt_string name = pt_string_of(pt_file_name_of(path));
    if (is_never_a_profile(name) || (list->excluded && pt_is_same_input(path, list->excluded)))
        return NULL;
    if (!list->folders_hold_other_files)
        return add_file(list, path, weight, true);

    pt_file_kind kind = kind_among_other_files(path, name);
    if (kind == PT_FILE_OTHER && !pt_ends_with(name, ".profdata") &&
        !pt_ends_with(name, ".proftext"))
        return NULL;
    PT_TRY(add_file(list, path, weight, true));
    list->has_raw |= kind == PT_FILE_RAW;
    if (kind == PT_FILE_INDEXED && !list->first_indexed)
        list->first_indexed = list->files.items[list->files.count - 1].path;
    return NULL;
}

static pt_error *visit_file(void *context, const char *path) {
    const folder_scan *scan = context;
    return pt_add_found_file(scan->list, path, scan->weight);
}

static bool enter_folder(void *context, const char *path, const char *name) {
    (void)context;
    (void)path;
    return strcmp(name, ".git") != 0;
}

pt_error *pt_add_input_path(pt_input_list *list, const char *path, uint64_t weight) {
    list->has_raw = false;
    list->first_indexed = NULL;
    pt_file_status status = {0};
    if (strcmp(path, "-") != 0 && !pt_stat(path, &status))
        return pt_error_system(errno, path);
    if (status.kind != PT_NODE_FOLDER)
        return add_file(list, path, weight, false);
    folder_scan scan = {list, weight};

    return pt_walk_folder(path, &(pt_walk){visit_file, enter_folder, .context = &scan});
}

/* Splits "WEIGHT,PATH". False, with nothing changed, if `*text` does not start with a weight. */
static bool consume_weight(pt_string *text, uint64_t *weight) {
    pt_string digits;
    pt_string path;
    uint64_t number;
    if (!pt_split(*text, ',', &digits, &path) || !pt_parse_u64(pt_trim(digits), 10, &number) ||
        number == 0)
        return false;
    *text = path;
    *weight = number;
    return true;
}

static pt_error *bad_weight(const char *entry) {
    return pt_error_new(PT_ERROR_USAGE,
                        "'%s': the input weight must be a positive integer, as in "
                        "'3,a.profraw'",
                        entry);
}

pt_error *pt_add_weighted_input(pt_input_list *list, const char *argument) {
    pt_string path = pt_string_of(argument);
    uint64_t weight;
    if (!consume_weight(&path, &weight))
        return bad_weight(argument);
    return pt_add_input_path(list, path.data, weight);
}

static pt_error *add_line(pt_input_list *list, pt_string line, const char *list_path,
                          pt_arena *arena) {
    uint64_t weight = 1;
    bool weighted = consume_weight(&line, &weight);
    const char *path = pt_arena_string(arena, pt_trim(line));
    PT_TRY_ALLOC(path);
    pt_error *error = pt_add_input_path(list, path, weight);
    if (!error || weighted || error->code != PT_ERROR_SYSTEM || !strchr(path, ','))
        return error;
    /* The comma was not part of a file's name, so a weight was meant. */
    pt_error_free(error);
    return pt_error_in_file(bad_weight(path), list_path);
}

pt_error *pt_add_listed_inputs(pt_input_list *list, const char *list_path) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    pt_bytes text;
    PT_TRY(pt_read_file(list_path, &arena, &text));
    if (text.size && memchr(text.data, '\0', text.size))
        return pt_error_in_file(pt_error_new(PT_ERROR_MALFORMED, "not a list of paths in UTF-8"),
                                list_path);
    pt_lines lines = pt_lines_of(text);
    for (pt_string line; pt_next_line(&lines, &line);) {
        line = pt_trim(line);
        if (line.size && line.data[0] != '#')
            PT_TRY(add_line(list, line, list_path, &arena));
    }
    return NULL;
}

void pt_input_list_free(pt_input_list *list) {
    PT_VECTOR_FREE(&list->files);
    pt_arena_free(&list->arena);
}
