#include "offload/names.h"

#include "base/hash.h"

static const char *keep(pt_offload_profile *profile, pt_location_text text) {
    return text.size ? pt_arena_string(&profile->arena, (pt_string){text.data, text.size})
                     : "unknown";
}

static pt_error *keep_place(pt_offload_profile *profile, pt_source_location location,
                            pt_offload_place *place) {
    *place = (pt_offload_place){keep(profile, location.name), keep(profile, location.file),
                                location.line, location.column};
    PT_TRY_ALLOC(place->name && place->file);
    return NULL;
}

static uint64_t hash_place(const pt_offload_place *place, const char *name) {
    uint64_t texts =
        pt_hash_pair(pt_hash(name, strlen(name)), pt_hash(place->file, strlen(place->file)));
    return pt_hash_pair(texts, (uint64_t)place->line << 32 | place->column);
}

static bool same_position(const pt_offload_place *a, const pt_offload_place *b) {
    return a->line == b->line && a->column == b->column && strcmp(a->file, b->file) == 0;
}

static bool enters_or_exits(uint32_t kind) {
    return kind == PT_SITE_ENTER_DATA || kind == PT_SITE_EXIT_DATA;
}

pt_error *pt_offload_name_site(pt_offload_profile *profile, pt_call_sites *call_sites,
                               const pt_maps_site *site, pt_string text,
                               pt_offload_construct **construct) {
    pt_source_location location =
        site->kind >= PT_SITE_ALLOC
            ? pt_locate_call(call_sites, text.data, site->code_address)
            : pt_parse_source_location((pt_location_text){text.data, text.size},
                                       PT_SOURCE_CONSTRUCT);
    pt_offload_place place;
    PT_TRY(keep_place(profile, location, &place));
    profile->lacks_debug_info |= !place.line && site->kind != PT_SITE_OTHER_CALL;

    uint64_t key = hash_place(&place, place.name);
    pt_map_search search = pt_map_find(&profile->construct_index, key);
    for (uint32_t i; pt_map_next(&search, &i);) {
        pt_offload_construct *known = *construct = profile->constructs.items[i];
        if (!same_position(&known->place, &place) || strcmp(known->place.name, place.name) != 0)
            continue;
        if (known->kind == site->kind)
            return NULL;
        if (place.line && enters_or_exits(known->kind) && enters_or_exits(site->kind)) {
            known->is_data_region = true;
            return NULL;
        }
    }
    PT_TRY_ALLOC(*construct = PT_ARENA_NEW(&profile->arena, pt_offload_construct, 1));
    **construct = (pt_offload_construct){.place = place, .kind = site->kind};
    PT_TRY_ALLOC(PT_PUSH(&profile->constructs, *construct) &&
                 pt_map_add(&profile->construct_index, key, profile->constructs.count - 1));
    return NULL;
}

/* "grid.u" for "grid.u[0:n]". NULL if out of memory. */
static const char *stem_of(pt_arena *arena, const char *expression) {
    char *stem = pt_arena_string(arena, pt_string_of(expression));
    size_t size = 0, depth = 0;
    for (const char *at = expression; stem && *at; at++) {
        depth += *at == '[';
        if (!depth)
            stem[size++] = *at;
        depth -= depth && *at == ']';
    }
    if (stem)
        stem[size] = '\0';
    return stem;
}

/* "grid" for "grid.u[0:n]" and for "grid->u". */
static pt_location_text struct_of(pt_location_text member) {
    size_t depth = 0;
    for (size_t i = 0; i < member.size; i++) {
        char c = member.data[i];
        depth += c == '[' || c == '(';
        depth -= depth && (c == ']' || c == ')');
        if (!depth && (c == '.' || (c == '-' && i + 1 < member.size && member.data[i + 1] == '>')))
            return (pt_location_text){member.data, i};
    }
    return member;
}

static pt_error *place_of_item(pt_offload_profile *profile, pt_variable_kind kind, pt_string text,
                               const pt_offload_construct *allocator, pt_offload_place *place) {
    static const char *const stand_ins[PT_VARIABLE_KINDS] = {
        [PT_VARIABLE_BLOCK] = "(device memory)",
        [PT_VARIABLE_POINTERS] = "(pointers)",
        [PT_VARIABLE_PACKED] = "(firstprivate)",
        [PT_VARIABLE_OTHER] = "(device memory)",
    };
    if (stand_ins[kind]) {
        *place = allocator ? allocator->place : (pt_offload_place){.file = "unknown"};
        bool is_allocated = allocator && allocator->kind == PT_SITE_ALLOC;
        place->name = is_allocated ? "(omp_target_alloc)" : stand_ins[kind];
        return NULL;
    }
    pt_source_location location =
        pt_parse_source_location((pt_location_text){text.data, text.size}, PT_SOURCE_ITEM);
    if (kind == PT_VARIABLE_STRUCT)
        location.name = struct_of(location.name);
    profile->lacks_debug_info |= !text.size;
    return keep_place(profile, location, place);
}

pt_error *pt_offload_name_item(pt_offload_profile *profile, pt_variable_kind kind, pt_string text,
                               const pt_offload_construct *allocator, pt_offload_item *item) {
    pt_offload_place place;
    PT_TRY(place_of_item(profile, kind, text, allocator, &place));
    const char *stem = stem_of(&profile->arena, place.name);
    PT_TRY_ALLOC(stem);
    item->expression = place.name;

    uint64_t key = hash_place(&place, stem);
    pt_map_search search = pt_map_find(&profile->variable_index, key);
    for (uint32_t i; pt_map_next(&search, &i);) {
        item->variable = profile->variables.items[i];
        if (same_position(&item->variable->place, &place) &&
            strcmp(item->variable->stem, stem) == 0)
            return NULL;
    }
    PT_TRY_ALLOC(item->variable = PT_ARENA_NEW(&profile->arena, pt_offload_variable, 1));
    *item->variable = (pt_offload_variable){.place = place, .stem = stem};
    PT_TRY_ALLOC(PT_PUSH(&profile->variables, item->variable) &&
                 pt_map_add(&profile->variable_index, key, profile->variables.count - 1));
    return NULL;
}
