/*
 * With -profile-correlate=debug-info, clang describes each function's counters as a variable named
 * __profc_* inside the function, and hangs the record's fields on it as annotations. From clang 23
 * a variable named __profbm_* just before it does the same for an MC/DC bitmap.
 */
#include "base/hash.h"
#include "base/text.h"
#include "profile/correlate/debug_file.h"
#include "profile/correlate/records.h"

#include <dwarf.h>
#include <inttypes.h>

enum { TAG_LLVM_ANNOTATION = 0x6000, MAX_NESTING = 1000 };

typedef struct {
    const char *function_name;
    uint64_t address;
    uint64_t hash;
    uint64_t counter_count;
    uint64_t bitmap_bits;
    bool has_address;
    bool has_hash;
} variable;

typedef struct {
    const pt_image *image;
    const pt_probe_visitor *visitor;
    pt_address_range counters;
    pt_address_range bitmaps;
    bool in_c_family; /* the language of the current unit */
    variable last_bitmap;
    size_t probe_count;
} walk;

static bool find_address(Dwarf_Die *entry, uint64_t *address) {
    Dwarf_Attribute location;
    Dwarf_Op *steps;
    size_t step_count;
    if (!dwarf_attr(entry, DW_AT_location, &location) ||
        dwarf_getlocation(&location, &steps, &step_count) != 0 || step_count == 0)
        return false;

    Dwarf_Attribute indexed;
    Dwarf_Addr found = steps[0].number;
    if (steps[0].atom == DW_OP_addrx || steps[0].atom == DW_OP_GNU_addr_index) {
        if (dwarf_getlocation_attr(&location, &steps[0], &indexed) != 0 ||
            dwarf_formaddr(&indexed, &found) != 0)
            return false;
    } else if (steps[0].atom != DW_OP_addr) {
        return false;
    }
    /* Variables that the compiler has merged share a base address. */
    *address = found + (step_count > 1 && steps[1].atom == DW_OP_plus_uconst ? steps[1].number : 0);
    return true;
}

static bool read_number(Dwarf_Attribute *attribute, uint64_t *number) {
    Dwarf_Word word;
    if (dwarf_formudata(attribute, &word) != 0)
        return false;
    *number = word;
    return true;
}

/* Clang keeps these strings in a table. One in line might not end, and libdw would not notice. */
static const char *text_of(Dwarf_Attribute *attribute) {
    return attribute && attribute->form != DW_FORM_string ? dwarf_formstring(attribute) : NULL;
}

static const char *own_text(Dwarf_Die *entry, unsigned name) {
    Dwarf_Attribute attribute;
    return text_of(dwarf_attr(entry, name, &attribute));
}

static variable read_variable(Dwarf_Die *entry) {
    variable found = {0};
    found.has_address = find_address(entry, &found.address);
    Dwarf_Die child;
    for (int end = dwarf_child(entry, &child); !end; end = dwarf_siblingof(&child, &child)) {
        Dwarf_Attribute value;
        const char *key =
            dwarf_tag(&child) == TAG_LLVM_ANNOTATION ? own_text(&child, DW_AT_name) : NULL;
        if (!key || !dwarf_attr(&child, DW_AT_const_value, &value))
            continue;
        if (strcmp(key, "Function Name") == 0)
            found.function_name = text_of(&value);
        else if (strcmp(key, "CFG Hash") == 0)
            found.has_hash = read_number(&value, &found.hash);
        else if (strcmp(key, "Num Counters") == 0)
            read_number(&value, &found.counter_count);
        else if (strcmp(key, "Num BitmapBits") == 0)
            read_number(&value, &found.bitmap_bits);
    }
    return found;
}

/* Relative to the compilation's folder, if it is inside. */
static const char *find_file(Dwarf_Die *function) {
    /* dwarf_decl_file would do, but before elfutils 0.189 it misses DWARF 5's file number 0. */
    Dwarf_Attribute attribute;
    uint64_t number;
    Dwarf_Die unit;
    Dwarf_Files *files;
    if (!read_number(dwarf_attr_integrate(function, DW_AT_decl_file, &attribute), &number) ||
        !dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return NULL;
    const char *path = dwarf_filesrc(files, (size_t)number, NULL, NULL);
    const char *folder = text_of(dwarf_attr_integrate(&unit, DW_AT_comp_dir, &attribute));
    if (!path || !folder)
        return path;
    pt_string rest = pt_string_of(path);
    return pt_consume_prefix(&rest, folder) && pt_consume_prefix(&rest, "/") ? rest.data : path;
}

static void find_source(Dwarf_Die *function, pt_probe *probe) {
    static const unsigned names[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};
    Dwarf_Attribute attribute;
    for (size_t i = 0; i < PT_COUNT_OF(names) && !probe->linkage_name; i++)
        probe->linkage_name = text_of(dwarf_attr_integrate(function, names[i], &attribute));
    probe->file = find_file(function);
    read_number(dwarf_attr_integrate(function, DW_AT_decl_line, &attribute), &probe->line);
}

static void attach_bitmap(const walk *state, pt_probe *probe) {
    const variable *bitmap = &state->last_bitmap;
    uint64_t offset = bitmap->address - state->bitmaps.start;
    if (bitmap->function_name && strcmp(bitmap->function_name, probe->name) == 0 &&
        offset < state->bitmaps.size && bitmap->bitmap_bits <= UINT32_MAX) {
        probe->record.bitmap_offset = offset;
        probe->record.bitmap_size = (uint32_t)((bitmap->bitmap_bits + 7) / 8);
    }
}

/* Why the counters cannot be used, or NULL. */
static pt_error *find_fault(const walk *state, const variable *counters) {
    if (!counters->function_name || !counters->has_hash || counters->counter_count == 0 ||
        counters->counter_count > UINT32_MAX)
        return pt_error_new(PT_ERROR_MALFORMED, "the debug info for function %s is incomplete",
                            counters->function_name ? counters->function_name : "(unnamed)");
    if (counters->address - state->counters.start >= state->counters.size)
        return pt_error_new(PT_ERROR_MALFORMED,
                            "function %s has its counters at 0x%" PRIx64 ", outside their section",
                            counters->function_name, counters->address);
    return NULL;
}

static pt_error *visit_counters(walk *state, Dwarf_Die *function, const variable *counters) {
    if (!counters->has_address || pt_is_discarded(state->image, counters->address))
        return NULL;
    pt_error *fault = find_fault(state, counters);
    if (fault) {
        pt_warn_of_record(state->visitor->warnings, state->image, fault);
        return NULL;
    }
    pt_probe probe = {
        .record = {.name_md5 = pt_md5(pt_string_of(counters->function_name)),
                   .hash = counters->hash,
                   .counters_offset = counters->address - state->counters.start,
                   .counter_count = (uint32_t)counters->counter_count},
        .name = counters->function_name,
    };
    attach_bitmap(state, &probe);
    if (state->visitor->wants_source)
        find_source(function, &probe);
    state->probe_count++;
    return state->visitor->visit(state->visitor->context, &probe);
}

static pt_error *visit_variable(walk *state, Dwarf_Die *function, Dwarf_Die *entry) {
    const char *text = own_text(entry, DW_AT_name);
    pt_string name = pt_string_of(text ? text : "");
    if (pt_consume_prefix(&name, "__profbm_")) {
        state->last_bitmap = read_variable(entry);
    } else if (pt_consume_prefix(&name, "__profc_")) {
        variable counters = read_variable(entry);
        PT_TRY(visit_counters(state, function, &counters));
        state->last_bitmap = (variable){0};
    }
    return NULL;
}

static bool is_c_family(Dwarf_Die *unit) {
    int language = dwarf_srclang(unit);
    return language == DW_LANG_C99 || language == DW_LANG_C11 || language == DW_LANG_C_plus_plus ||
           language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

/* Types are most of C++'s debug info, and clang defines their methods outside them. */
static bool may_hold_probes(const walk *state, Dwarf_Die *entry, int tag) {
    if (tag == DW_TAG_subprogram)
        return !dwarf_hasattr(entry, DW_AT_declaration);
    return tag == DW_TAG_namespace || tag == DW_TAG_module || !state->in_c_family;
}

static pt_error *visit_children(walk *state, Dwarf_Die *parent, unsigned depth) {
    if (depth > MAX_NESTING)
        return pt_error_new(PT_ERROR_LIMIT, "its debug info is nested over %d deep", MAX_NESTING);
    bool in_function = dwarf_tag(parent) == DW_TAG_subprogram;
    Dwarf_Die child;
    int end = dwarf_child(parent, &child);
    for (; !end; end = dwarf_siblingof(&child, &child)) {
        if (dwarf_haschildren(&child) <= 0)
            continue;
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_variable && in_function)
            PT_TRY(visit_variable(state, parent, &child));
        else if (may_hold_probes(state, &child, tag))
            PT_TRY(visit_children(state, &child, depth + 1));
    }
    return end < 0 ? pt_debug_file_error() : NULL;
}

static pt_error *visit_units(walk *state, Dwarf *dwarf) {
    Dwarf_CU *unit = NULL;
    uint8_t type;
    Dwarf_Die root;
    Dwarf_Die split_root;
    int end;
    while (!(end = dwarf_get_units(dwarf, unit, &unit, NULL, &type, &root, &split_root))) {
        if (type == DW_UT_skeleton && !split_root.addr)
            return pt_error_new(PT_ERROR_NOT_FOUND,
                                "unable to correlate profile: a .dwo file of its debug info is "
                                "missing or out of date");
        if (type == DW_UT_skeleton) {
            root = split_root;
            PT_TRY(pt_check_debug_strings(dwarf_cu_getdwarf(root.cu)));
        } else if (type != DW_UT_compile && type != DW_UT_partial) {
            continue;
        }
        state->in_c_family = is_c_family(&root);
        PT_TRY(visit_children(state, &root, 0));
    }
    return end < 0 ? pt_debug_file_error() : NULL;
}

static pt_error *visit_image(const pt_image *image, const pt_probe_visitor *visitor) {
    walk state = {.image = image,
                  .visitor = visitor,
                  .counters = pt_profiled_range(image, PT_SECTION_COUNTERS),
                  .bitmaps = pt_profiled_range(image, PT_SECTION_BITMAPS)};
    if (state.counters.size == 0)
        return pt_error_new(PT_ERROR_NOT_FOUND,
                            "unable to correlate profile: it has no counters, so it is not "
                            "instrumented");
    if (pt_image_find(image, PT_SECTION_DEBUG_INFO)) {
        PT_SCOPED(pt_debug_file_close) pt_debug_file debug = {0};
        PT_TRY(pt_debug_file_open(&debug, image));
        PT_TRY(visit_units(&state, debug.dwarf));
    }
    if (state.probe_count == 0)
        return pt_error_new(PT_ERROR_NOT_FOUND,
                            "unable to correlate profile: no debug info describes its counters; "
                            "that takes -g -mllvm -profile-correlate=debug-info, and no stripping");
    return NULL;
}

pt_error *pt_visit_probes(const pt_image *image, const pt_probe_visitor *visitor) {
    return pt_error_in_file(visit_image(image, visitor), image->name);
}
