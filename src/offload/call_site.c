#include "offload/call_site.h"

#include "os/file.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>
#include <string.h>

void pt_call_sites_close(pt_call_sites *sites) {
    if (sites->debug_info)
        dwarf_end(sites->debug_info);
    if (sites->path && sites->descriptor >= 0)
        pt_close(sites->descriptor);
    *sites = (pt_call_sites){0};
}

static Dwarf *debug_info_of(pt_call_sites *sites, const char *path) {
    if (!sites->path || strcmp(sites->path, path) != 0) {
        pt_call_sites_close(sites);
        sites->path = path;
        sites->descriptor = pt_open(path, PT_OPEN_PEEK);
        if (sites->descriptor >= 0)
            sites->debug_info = dwarf_begin(sites->descriptor, DWARF_C_READ);
    }
    return sites->debug_info;
}

static pt_location_text text_of(const char *text) {
    return (pt_location_text){text ? text : "", text ? strlen(text) : 0};
}

/* The path as the compiler was given it, which is how constructs spell it. */
static const char *as_compiled(Dwarf_Die *unit, const char *path) {
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    const char *name = dwarf_diename(unit);
    if (!path || !folder || !name || name[0] == '/')
        return path;
    size_t size = strlen(folder);
    return strncmp(path, folder, size) == 0 && path[size] == '/' ? path + size + 1 : path;
}

static const char *function_at(Dwarf_Die *unit, uint64_t address) {
    Dwarf_Die *scopes = NULL;
    const char *name = NULL;
    int count = dwarf_getscopes(unit, address, &scopes);
    for (int i = 0; i < count && !name; i++) {
        int tag = dwarf_tag(&scopes[i]);
        if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)
            name = dwarf_diename(&scopes[i]);
    }
    free(scopes);
    return name;
}

pt_source_location pt_locate_call(pt_call_sites *sites, const char *path, uint64_t address) {
    pt_source_location location = {text_of(NULL), text_of(NULL), 0, 0};
    Dwarf *debug_info = debug_info_of(sites, path);
    uint64_t call = address - 1;

    /* Clang writes no address index, so each unit is asked in turn. */
    Dwarf_Die unit;
    for (Dwarf_CU *at = NULL;
         debug_info && dwarf_get_units(debug_info, at, &at, NULL, NULL, &unit, NULL) == 0;) {
        Dwarf_Line *row = dwarf_haspc(&unit, call) == 1 ? dwarf_getsrc_die(&unit, call) : NULL;
        int line, column;
        if (!row || dwarf_lineno(row, &line) != 0 || dwarf_linecol(row, &column) != 0)
            continue;
        return (pt_source_location){text_of(function_at(&unit, call)),
                                    text_of(as_compiled(&unit, dwarf_linesrc(row, NULL, NULL))),
                                    (uint32_t)line, (uint32_t)column};
    }
    return location;
}
