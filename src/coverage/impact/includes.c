#include "coverage/impact/includes.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "coverage/select/lexer.h"
#include "os/file.h"
#include "os/folder.h"

enum { ANY_NAME = 0 }; /* the key of an include whose name is a macro */

void pt_include_graph_free(pt_include_graph *graph) {
    PT_VECTOR_FREE(&graph->paths);
    pt_map_free(&graph->by_include);
    pt_arena_free(&graph->arena);
}

static uint64_t name_key(pt_string path) {
    size_t folder_size = pt_folder_of(path).size;
    return pt_hash(path.data + folder_size, path.size - folder_size);
}

/* Comments and conditions are not looked at, which can only add includers. */
static bool find_include(pt_string line, uint64_t *key) {
    line = pt_trim(line);
    if (!pt_consume_prefix(&line, "#"))
        return false;
    line = pt_trim(line);
    if (!pt_consume_prefix(&line, "include_next") && !pt_consume_prefix(&line, "include") &&
        !pt_consume_prefix(&line, "import"))
        return false;
    line = pt_trim(line);
    pt_string name, rest;
    bool is_named = pt_consume_prefix(&line, "<")
                        ? pt_split(line, '>', &name, &rest)
                        : pt_consume_prefix(&line, "\"") && pt_split(line, '"', &name, &rest);
    *key = is_named ? name_key(name) : ANY_NAME;
    return true;
}

static pt_error *add_file(void *context, const char *path) {
    pt_include_graph *graph = context;
    if (pt_language_of(path) != PT_LANGUAGE_C && !pt_ends_with(pt_string_of(path), ".def"))
        return NULL;
    PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
    PT_SCOPED(pt_output_free) pt_output clean = {0};
    pt_bytes text;
    PT_TRY(pt_read_file(path, &scratch, &text));
    pt_put_clean_path(&clean, (pt_string){0}, pt_string_of(path));
    PT_TRY(pt_output_finish(&clean));
    PT_TRY_ALLOC((path = pt_arena_string(&graph->arena, pt_output_text(&clean))) &&
                 PT_PUSH(&graph->paths, path));
    pt_lines lines = pt_lines_of(text);
    uint64_t key;
    for (pt_string line; pt_next_line(&lines, &line);)
        PT_TRY_ALLOC(!find_include(line, &key) ||
                     pt_map_add(&graph->by_include, key, graph->paths.count - 1));
    return NULL;
}

/* CMake's precompiled headers are in CMakeFiles, but its probes are no part of the build. */
static bool may_hold_sources(void *context, const char *path, const char *name) {
    (void)context;
    (void)path;
    return name[0] != '.' && strncmp(name, "CompilerId", strlen("CompilerId")) != 0;
}

pt_error *pt_load_include_graph(pt_include_graph *graph, const char *root) {
    if (graph->is_loaded)
        return NULL;
    graph->is_loaded = true;
    return pt_walk_folder(root, &(pt_walk){add_file, may_hold_sources, true, .context = graph});
}

pt_error *pt_find_includers(pt_include_graph *graph, const char *root, const char *path,
                            pt_words *includers) {
    PT_TRY(pt_load_include_graph(graph, root));
    PT_SCOPED(pt_free_pointer) bool *is_found = calloc(graph->paths.count + 1, sizeof *is_found);
    PT_TRY_ALLOC(is_found);
    bool is_header = !pt_ends_with(pt_string_of(path), ".c");
    uint64_t keys[] = {name_key(pt_string_of(path)), ANY_NAME};
    size_t first_count = is_header ? 2 : 1;
    for (size_t step = 0; step < first_count + includers->count; step++) {
        pt_map_search search = pt_map_find(
            &graph->by_include, step < first_count
                                    ? keys[step]
                                    : name_key(pt_string_of(includers->items[step - first_count])));
        for (uint32_t i; pt_map_next(&search, &i); is_found[i] = true)
            PT_TRY_ALLOC(is_found[i] || PT_PUSH(includers, graph->paths.items[i]));
    }
    return NULL;
}
