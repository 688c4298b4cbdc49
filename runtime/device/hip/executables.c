#include "device/hip/executables.h"

#include "device/hip/array.h"

typedef hsa_status_t executable_visitor(hsa_executable_t executable, void *context);

/* No executable can be destroyed while it is visited. */
static void visit_executables(executable_visitor *visit, void *context) {
    const pt_hip_library *hip = pt_hip();
    /* The loader's table of functions, up to the one that is needed. */
    hsa_status_t (*table[PT_HSA_ITERATE_EXECUTABLES + 1])(executable_visitor *, void *) = {0};
    if (hip && hip->hsa_system_get_major_extension_table && hip->hsa_executable_iterate_symbols &&
        hip->hsa_executable_symbol_get_info &&
        hip->hsa_system_get_major_extension_table(PT_HSA_LOADER, 1, sizeof table, (void *)table) ==
            PT_HSA_SUCCESS &&
        table[PT_HSA_ITERATE_EXECUTABLES])
        table[PT_HSA_ITERATE_EXECUTABLES](visit, context);
}

static hsa_status_t add_executable(hsa_executable_t executable, void *context) {
    pt_executables *list = context;
    if (pt_make_room((void *)&list->items, list->count, &list->capacity, sizeof executable))
        list->items[list->count++] = executable;
    return PT_HSA_SUCCESS;
}

pt_executables pt_list_executables(void) {
    pt_executables list = {0};
    visit_executables(add_executable, &list);
    return list;
}

typedef struct {
    const pt_executables *old;
    const char *name; /* or else: */
    bool (*is_wanted)(const char *name);
    size_t matches;
    uint64_t address;
} variable_search;

static bool get_info(hsa_executable_symbol_t symbol, int attribute, void *value) {
    return pt_hip()->hsa_executable_symbol_get_info(symbol, attribute, value) == PT_HSA_SUCCESS;
}

static hsa_status_t match_symbol(__attribute__((unused)) hsa_executable_t executable,
                                 hsa_executable_symbol_t symbol, void *context) {
    variable_search *search = context;
    char name[128] = ""; /* HSA adds no final zero */
    uint32_t length;
    if (get_info(symbol, PT_HSA_SYMBOL_NAME_LENGTH, &length) && length < sizeof name &&
        get_info(symbol, PT_HSA_SYMBOL_NAME, name) &&
        (search->name ? strcmp(name, search->name) == 0 : search->is_wanted(name)) &&
        get_info(symbol, PT_HSA_SYMBOL_ADDRESS, &search->address))
        search->matches++;
    return PT_HSA_SUCCESS;
}

static hsa_status_t search_executable(hsa_executable_t executable, void *context) {
    const variable_search *search = context;
    for (size_t i = 0; i < search->old->count; i++)
        if (search->old->items[i].handle == executable.handle)
            return PT_HSA_SUCCESS;
    pt_hip()->hsa_executable_iterate_symbols(executable, match_symbol, context);
    return PT_HSA_SUCCESS;
}

void *pt_find_new_variable(const pt_executables *old, const char *name) {
    variable_search search = {.old = old, .name = name};
    visit_executables(search_executable, &search);
    return search.matches == 1 ? (void *)(uintptr_t)search.address : NULL;
}

bool pt_is_symbol_loaded(bool (*is_wanted)(const char *name)) {
    variable_search search = {.old = &(pt_executables){0}, .is_wanted = is_wanted};
    visit_executables(search_executable, &search);
    return search.matches > 0;
}
