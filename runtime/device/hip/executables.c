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
    pt_executables skipped;
    hsa_executable_t only; /* unless its handle is 0 */
    const char *name;      /* or else: */
    bool (*is_wanted)(const char *name);

    size_t matches;
    hsa_executable_t owner; /* of the last match */
    uint64_t address;
} symbol_search;

static bool get_info(hsa_executable_symbol_t symbol, int attribute, void *value) {
    return pt_hip()->hsa_executable_symbol_get_info(symbol, attribute, value) == PT_HSA_SUCCESS;
}

static hsa_status_t match_symbol(hsa_executable_t executable, hsa_executable_symbol_t symbol,
                                 void *context) {
    symbol_search *search = context;
    char name[128] = ""; /* HSA adds no final zero */
    uint32_t length;
    if (get_info(symbol, PT_HSA_SYMBOL_NAME_LENGTH, &length) && length < sizeof name &&
        get_info(symbol, PT_HSA_SYMBOL_NAME, name) &&
        (search->name ? strcmp(name, search->name) == 0 : search->is_wanted(name)) &&
        get_info(symbol, PT_HSA_SYMBOL_ADDRESS, &search->address)) {
        search->matches++;
        search->owner = executable;
    }
    return PT_HSA_SUCCESS;
}

static hsa_status_t search_executable(hsa_executable_t executable, void *context) {
    const symbol_search *search = context;
    if (search->only.handle && search->only.handle != executable.handle)
        return PT_HSA_SUCCESS;
    for (size_t i = 0; i < search->skipped.count; i++)
        if (search->skipped.items[i].handle == executable.handle)
            return PT_HSA_SUCCESS;
    pt_hip()->hsa_executable_iterate_symbols(executable, match_symbol, context);
    return PT_HSA_SUCCESS;
}

hsa_executable_t pt_find_new_executable(const pt_executables *old, const char *symbol) {
    symbol_search search = {.skipped = *old, .name = symbol};
    visit_executables(search_executable, &search);
    return search.matches == 1 ? search.owner : (hsa_executable_t){0};
}

void *pt_find_in_executable(hsa_executable_t executable, const char *name) {
    symbol_search search = {.only = executable, .name = name};
    if (executable.handle)
        visit_executables(search_executable, &search);
    return (void *)(uintptr_t)search.address;
}

bool pt_is_symbol_loaded(bool (*is_wanted)(const char *name)) {
    symbol_search search = {.is_wanted = is_wanted};
    visit_executables(search_executable, &search);
    return search.matches > 0;
}
