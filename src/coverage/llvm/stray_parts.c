/*
 * Clang writes an expansion only inside text that has a region of its own. A macro that is nothing
 * but the use of another can have none, and then no expansion leads to the inner macro's part. Such
 * a stray part has depth 0. Its counts are in the mapping, but the place of its use is not.
 *
 * The counters tell where that is. A stray part is nearly always a condition, and the region that
 * it guards starts right after it and has the counter of one of its outcomes.
 */
#include "coverage/llvm/repairs.h"

#include "base/hash.h"
#include "base/map.h"

static uint64_t key_of(pt_counter counter) { return pt_hash_pair(counter, 1); }

/* Notes where the counters of a part first appear in the function's own text. */
static pt_error *note_counters(const pt_function_mapping *function, uint32_t index, pt_map *sites) {
    const pt_part_mapping *part = &function->parts[index];
    for (uint32_t i = part->first_region; i < part[1].first_region; i++) {
        const pt_region_mapping *region = &function->regions[i];
        uint32_t known;
        if ((region->counter & PT_TAG_MASK) != PT_TAG_ZERO &&
            !pt_map_get(sites, key_of(region->counter), &known))
            PT_TRY_ALLOC(
                pt_map_add(sites, key_of(region->counter), index == PT_MAIN_PART ? i : part->site));
    }
    return NULL;
}

/* Counters are numbered in the order of the text, so the one just before is not far off. */
static bool find_near(const pt_map *sites, pt_counter counter, uint32_t *site) {
    enum { REACH = 16 };
    for (int step = 0; step < REACH; step++, counter -= 1 << PT_TAG_BITS) {
        if (pt_map_get(sites, key_of(counter), site))
            return true;
        if ((counter & PT_TAG_MASK) != PT_TAG_COUNTER || counter >> PT_TAG_BITS <= 1)
            break;
    }
    return false;
}

/* Failing all else, it is the region that the part is in, or the start of the function. */
static uint32_t find_site(const pt_function_mapping *function, const pt_part_mapping *part,
                          const pt_map *sites) {
    const pt_branch_mapping *branches = function->branches;
    uint32_t site = 0;
    for (uint32_t i = part->first_branch; i < part[1].first_branch; i++)
        if (pt_map_get(sites, key_of(branches[i].if_true), &site))
            return site;
    for (uint32_t i = part->first_branch; i < part[1].first_branch; i++)
        if (find_near(sites, branches[i].if_true, &site) ||
            find_near(sites, branches[i].if_false, &site))
            return site;
    return pt_map_get(sites, key_of(part->first_counter), &site) ? site : 0;
}

static void pass_site_inwards(const pt_function_mapping *function, pt_part_mapping *parts,
                              uint32_t index) {
    for (uint32_t i = parts[index].first_region; i < parts[index + 1].first_region; i++)
        if (function->regions[i].kind == PT_REGION_EXPANSION)
            parts[function->regions[i].expanded_part].site = parts[index].site;
}

pt_error *pt_place_stray_parts(pt_function_mapping *function) {
    pt_part_mapping *parts = function->parts;
    for (uint32_t i = 1; i < function->part_count; i++)
        function->has_stray_parts |= parts[i].depth == 0;
    if (!function->has_stray_parts)
        return NULL;

    PT_SCOPED(pt_map_free) pt_map sites = {0};
    for (uint32_t i = 0; i < function->part_count; i++)
        if (i == PT_MAIN_PART || parts[i].site != PT_NO_SITE)
            PT_TRY(note_counters(function, i, &sites));
    for (uint32_t i = 1; i < function->part_count; i++) {
        if (parts[i].depth == 0)
            parts[i].site = find_site(function, &parts[i], &sites);
        pass_site_inwards(function, parts, i);
    }
    return NULL;
}

void pt_unplace_stray_parts(const pt_function_mapping *function, pt_part_mapping *parts) {
    for (uint32_t i = 1; i < function->part_count; i++) {
        if (parts[i].depth == 0)
            parts[i].site = PT_NO_SITE;
        pass_site_inwards(function, parts, i);
    }
}
