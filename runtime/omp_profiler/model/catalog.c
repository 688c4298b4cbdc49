/*
 * Entries are found by the addresses of the compiler's strings, which is fast, and only failing
 * that by their text, which stays true when libraries come and go.
 */
#include "model/catalog.h"

#include "format/source_location.h"
#include "model/session.h"
#include "support/content.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    uint64_t first, second;
    uint32_t third;
    uint16_t type, kind;
} key;

typedef struct {
    key key;
    void *value;
} slot;

typedef struct {
    slot *slots;
    size_t capacity; /* zero or a power of two */
    size_t count;
} dictionary;

static dictionary by_address, by_text;
static uint32_t site_count, variable_count, usage_count;

static slot *slot_for(const dictionary *table, key wanted) {
    uint64_t mixed = (wanted.first + wanted.third + wanted.kind) * UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ wanted.second) * UINT64_C(0xd6e8feb86659fd93);
    for (size_t at = (size_t)(mixed >> 32);; at++) {
        slot *candidate = &table->slots[at & (table->capacity - 1)];
        if (!candidate->value || memcmp(&candidate->key, &wanted, sizeof wanted) == 0)
            return candidate;
    }
}

static void *find(const dictionary *table, key wanted) {
    return table->capacity ? slot_for(table, wanted)->value : NULL;
}

/* Returns `value`, which may be NULL. */
PT_COLD static void *remember(dictionary *table, key new_key, void *value) {
    if (value && table->count >= table->capacity / 2) {
        dictionary larger = {NULL, table->capacity ? 2 * table->capacity : 64, table->count};
        if (!(larger.slots = pt_new(larger.capacity * sizeof(slot))))
            return NULL;
        for (size_t i = 0; i < table->capacity; i++)
            if (table->slots[i].value)
                *slot_for(&larger, table->slots[i].key) = table->slots[i];
        free(table->slots);
        *table = larger;
    }
    if (value) {
        *slot_for(table, new_key) = (slot){new_key, value};
        table->count++;
    }
    return value;
}

void pt_catalog_forget_addresses(void) {
    free(by_address.slots);
    by_address = (dictionary){0};
}

PT_COLD static pt_source_location parse(const char *text, pt_source_kind kind) {
    return pt_parse_source_location((pt_location_text){text, strlen(text)}, kind);
}

/* `detail` tells apart sites with the same text. */
PT_COLD static pt_site *intern_site(pt_maps_site record, const char *text, uint64_t detail) {
    key name = {pt_hash_bytes(text, strlen(text)), detail, record.device, PT_MAPS_SITE,
                (uint16_t)record.kind};
    pt_site *site = find(&by_text, name);
    if (site || !(site = pt_new(sizeof *site)))
        return site;
    site->id = site_count++;
    site->record = pt_needed(pt_record_add(PT_MAPS_SITE, &record, sizeof record, text));
    return site->record ? remember(&by_text, name, site) : NULL;
}

pt_site *pt_construct_site(pt_site_kind kind, uint32_t device, const char *location,
                           const void *anchor) {
    key address = {(uintptr_t)location, (uintptr_t)anchor, device, PT_MAPS_SITE, (uint16_t)kind};
    pt_site *site = find(&by_address, address);
    if (site)
        return site;
    const char *text = location ? location : "";
    uint64_t detail = parse(text, PT_SOURCE_CONSTRUCT).line ? 0 : (uintptr_t)anchor;
    site = intern_site((pt_maps_site){.kind = kind, .device = device}, text, detail);
    return remember(&by_address, address, site);
}

/* The absolute path of the file that holds `code`, to be freed, and the address within it. */
static char *locate_code(const void *code, uint64_t *address) {
    int saved_errno = errno;
    Dl_info symbol;
    struct link_map *library;
    char *path = NULL;
    if (dladdr1(code, &symbol, (void **)&library, RTLD_DL_LINKMAP)) {
        path = realpath(library->l_name[0] ? library->l_name : "/proc/self/exe", NULL);
        *address = (uintptr_t)code - library->l_addr;
    }
    errno = saved_errno;
    return path;
}

pt_site *pt_call_site(pt_site_kind kind, uint32_t device, const void *return_address,
                      bool *locked) {
    key address = {(uintptr_t)return_address, 0, device, PT_MAPS_SITE, (uint16_t)kind};
    pt_site *site = find(&by_address, address);
    if (site)
        return site;

    /* A thread in a library's constructor holds the dynamic linker's lock and may want ours. */
    pt_unlock();
    pt_maps_site record = {.kind = kind, .device = device};
    char *path = locate_code(return_address, &record.code_address);
    if ((*locked = pt_lock()))
        site = remember(&by_address, address,
                        intern_site(record, path ? path : "", record.code_address));
    free(path);
    return site;
}

PT_COLD static pt_variable *intern_variable(pt_variable_kind kind, uint32_t site,
                                            const char *text) {
    key name = {pt_hash_bytes(text, strlen(text)), 0, site, PT_MAPS_VARIABLE, (uint16_t)kind};
    pt_variable *variable = find(&by_text, name);
    if (variable || !(variable = pt_new(sizeof *variable)))
        return variable;
    pt_source_location where = parse(text, PT_SOURCE_ITEM);
    if (where.line)
        variable->declaration = pt_hash_bytes(where.file.data, where.file.size) ^
                                ((uint64_t)where.line << 32 | where.column);
    else if (kind == PT_VARIABLE_BLOCK)
        variable->declaration = (uintptr_t)variable;
    variable->id = variable_count++;
    pt_maps_variable record = {.kind = kind, .site = site, .alias = PT_MAPS_NONE};
    variable->record = pt_needed(pt_record_add(PT_MAPS_VARIABLE, &record, sizeof record, text));
    return variable->record ? remember(&by_text, name, variable) : NULL;
}

pt_variable *pt_named_variable(pt_variable_kind kind, const char *name) {
    return intern_variable(kind, PT_MAPS_NONE, name ? name : "");
}

/* `position` tells apart the items of a variable that has no declaration. */
PT_COLD static pt_variable_usage *intern_usage(const pt_site *site, const pt_variable *variable,
                                               uint32_t position) {
    if (!variable)
        return NULL;
    key name = {site->id, variable->id, variable->declaration ? 0 : position, PT_MAPS_USAGE, 0};
    pt_variable_usage *usage = find(&by_text, name);
    if (usage || !(usage = pt_new(sizeof *usage)))
        return usage;
    pt_maps_usage blank = {.site = site->id, .variable = variable->id};
    pt_maps_usage *record = pt_needed(pt_record_add(PT_MAPS_USAGE, &blank, sizeof blank, NULL));
    if (!record)
        return NULL;
    *usage = (pt_variable_usage){
        .id = usage_count++, .site = site, .variable = variable, .counts = &record->counts};
    usage->identity = variable->declaration ? variable->declaration : (uintptr_t)usage;
    return remember(&by_text, name, usage);
}

pt_variable_usage *pt_item_usage(const pt_site *site, pt_variable_kind kind, const char *name,
                                 uint32_t position) {
    key address = {(uintptr_t)site, (uintptr_t)name, position, PT_MAPS_USAGE, (uint16_t)kind};
    pt_variable_usage *usage = find(&by_address, address);
    return usage ? usage
                 : remember(&by_address, address,
                            intern_usage(site, pt_named_variable(kind, name), position));
}

pt_variable_usage *pt_block_usage(const pt_site *site) {
    return intern_usage(site, intern_variable(PT_VARIABLE_BLOCK, site->id, ""), 0);
}

pt_variable_usage *pt_usage_of_variable(const pt_site *site, const pt_variable *variable) {
    return intern_usage(site, variable, 0);
}
