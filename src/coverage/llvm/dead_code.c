/*
 * Clang gives the code after a jump the counter zero. Such a region is only noted here, since it
 * takes the text to tell a stray `break` from a statement that is a real miss. The constants in
 * conditions need no text. All this goes by counters and not by counts, so that a function has the
 * same regions whichever tests ran.
 */
#include "coverage/llvm/repairs.h"

enum { REACH = 64 }; /* of each search, which keeps the work linear */

static bool is_at(pt_position a, pt_position b) { return pt_position_key(a) == pt_position_key(b); }

static bool is_before(pt_position a, pt_position b) {
    return pt_position_key(a) < pt_position_key(b);
}

static bool is_zero(pt_counter counter) { return (counter & PT_TAG_MASK) == PT_TAG_ZERO; }

/* The operands of a counter that is a difference, or NULL. */
static const uint32_t *difference_of(const pt_function_mapping *mapping, pt_counter counter) {
    return (counter & PT_TAG_MASK) == PT_TAG_SUBTRACT &&
                   counter >> PT_TAG_BITS < mapping->expression_count
               ? mapping->expressions[counter >> PT_TAG_BITS].operands
               : NULL;
}

/* After a `do` loop that returns, the counter is zero less the loop's further rounds. */
static bool is_never_positive(const pt_function_mapping *mapping, pt_counter counter, int reach) {
    for (const uint32_t *operands; reach-- && (operands = difference_of(mapping, counter));)
        counter = operands[0];
    return is_zero(counter);
}

static void note_dead_regions(const pt_function_mapping *mapping, pt_coverage_function *function) {
    int reach = 0;
    for (size_t i = 0; i < mapping->expression_count && !reach; i++)
        reach = is_zero(mapping->expressions[i].operands[0]) ? REACH : 0;
    for (uint32_t i = 1; i < mapping->region_count; i++) {
        pt_region *region = &function->regions[i];
        region->is_dead = region->kind == PT_REGION_CODE && !region->count &&
                          is_never_positive(mapping, mapping->regions[i].counter, reach);
        function->has_dead_regions |= region->is_dead;
    }
}

/* The first region of a part that starts at or after `at`. */
static uint32_t first_region_from(const pt_coverage_function *function, uint32_t part,
                                  pt_position at) {
    uint32_t first = function->parts[part].first_region;
    for (uint32_t end = function->parts[part + 1].first_region; first < end;) {
        uint32_t middle = (first + end) / 2;
        if (is_before(function->regions[middle].start, at))
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* The 0 of `do { return; } while (0)`. */
static void drop_unreached_constant(pt_coverage_function *function, pt_branch *branch) {
    branch->false_folded = true;
    uint32_t first = first_region_from(function, branch->part, branch->start);
    uint32_t end = PT_MIN(first + REACH, function->parts[branch->part + 1].first_region);
    for (uint32_t i = first; i < end && is_at(function->regions[i].start, branch->start); i++)
        if (function->regions[i].is_dead && is_at(function->regions[i].end, branch->end))
            function->regions[i].kind = PT_REGION_GAP;
}

static void fold(pt_branch *branch) {
    branch->true_folded |= !branch->true_count;
    branch->false_folded |= !branch->false_count;
}

/* Skipped code takes its lines with it. Those of a macro stay, as its other uses may run them. */
static void drop_region(pt_region *region, uint32_t part) {
    if (!region->count && region->kind != PT_REGION_SKIPPED)
        region->kind = part == PT_MAIN_PART ? PT_REGION_SKIPPED : PT_REGION_GAP;
}

/* Drops what starts from the region `first` up to `end`, with the macros that are used there. */
static void drop_range(pt_coverage_function *function, uint32_t part, uint32_t first,
                       pt_position end) {
    const pt_part *range = &function->parts[part];
    for (uint32_t i = first; i < range[1].first_region; i++) {
        pt_region *region = &function->regions[i];
        if (!is_before(region->start, end))
            break;
        if (region->kind == PT_REGION_EXPANSION)
            drop_range(function, region->expanded_part,
                       function->parts[region->expanded_part].first_region,
                       (pt_position){UINT32_MAX, UINT32_MAX});
        else
            drop_region(region, part);
    }
    if (first == range[1].first_region)
        return;
    pt_position start = function->regions[first].start;
    for (pt_branch *branch = function->branches + range->first_branch;
         branch < function->branches + range[1].first_branch && is_before(branch->start, end);
         branch++)
        if (!is_before(branch->start, start))
            fold(branch);
}

/* The first region from `at` on that has `counter`, if only skipped code comes before it. */
static const pt_region_mapping *find_next(const pt_function_mapping *mapping, uint32_t first,
                                          uint32_t end, pt_position at, pt_counter counter) {
    for (const pt_region_mapping *region = mapping->regions + first;
         region < mapping->regions + end; region++) {
        if (region->counter == counter && region->kind != PT_REGION_EXPANSION &&
            region->kind != PT_REGION_SKIPPED)
            return region;
        if (!is_at(region->start, at) && region->kind != PT_REGION_SKIPPED &&
            (region + 1 == mapping->regions + end || !is_at(region[1].start, region->start)))
            break;
    }
    return NULL;
}

/*
 * Drops the operand that follows `at`, if it has `counter`. The gap before an operand starts right
 * there, unlike that before the body of an `if`, which stays a miss. Macros have no gaps.
 */
static bool drop_operand_after(const pt_function_mapping *mapping, pt_coverage_function *function,
                               uint32_t part, pt_position at, pt_counter counter) {
    const pt_region_mapping *regions = mapping->regions;
    uint32_t first = first_region_from(function, part, at);
    uint32_t end = PT_MIN(first + REACH, mapping->parts[part + 1].first_region);
    const pt_region_mapping *next = find_next(mapping, first, end, at, counter);
    if (!next || (part == PT_MAIN_PART && (next->kind != PT_REGION_GAP || !is_at(next->start, at))))
        return false;
    pt_position start = next->kind == PT_REGION_GAP ? next->end : next->start, last = start;
    first = first_region_from(function, part, start);
    for (uint32_t i = first; i < end && is_at(regions[i].start, start); i++)
        if (is_before(last, regions[i].end) &&
            (regions[i].counter == counter || regions[i].kind == PT_REGION_EXPANSION))
            last = regions[i].end;
    if (function->regions[next - regions].count || is_at(last, start))
        return false;
    drop_region(&function->regions[next - regions], part);
    drop_range(function, part, first, last);
    return true;
}

/* The expansion that leads to `*part`, which becomes the part that has it. NULL if it is far. */
static const pt_region *leave_macro(const pt_coverage_function *function, uint32_t *part) {
    const pt_part *inner = &function->parts[*part];
    if (inner->depth == 1 && inner->site != PT_NO_SITE) {
        *part = PT_MAIN_PART;
        return &function->regions[inner->site];
    }
    for (uint32_t outer = *part, left = REACH; inner->depth && --outer && left--;)
        for (uint32_t i = function->parts[outer].first_region;
             function->parts[outer].depth + 1 == inner->depth &&
             i < function->parts[outer + 1].first_region;
             i++)
            if (function->regions[i].expanded_part == *part) {
                *part = outer;
                return &function->regions[i];
            }
    return NULL;
}

/* In `0 && x` and `1 || x`, the constant's outcome is the count before it less that of `x`. */
static void drop_unevaluated_operand(const pt_function_mapping *mapping,
                                     pt_coverage_function *function,
                                     const pt_branch_mapping *constant, pt_counter outcome) {
    const uint32_t *operands = difference_of(mapping, outcome);
    uint32_t part = constant->part;
    pt_position end = constant->end;
    if (!operands || (operands[1] & PT_TAG_MASK) != PT_TAG_COUNTER)
        return;
    while (!drop_operand_after(mapping, function, part, end, operands[1])) {
        const pt_region *use = leave_macro(function, &part);
        if (!use)
            return;
        end = use->end;
    }
}

void pt_find_dead_code(const pt_function_mapping *mapping, pt_coverage_function *function) {
    if (function->is_placeholder || is_zero(mapping->regions[0].counter))
        return;
    note_dead_regions(mapping, function);
    for (uint32_t i = 0; i < mapping->branch_count; i++) {
        const pt_branch_mapping *branch = &mapping->branches[i];
        if (is_zero(branch->if_true) && is_never_positive(mapping, branch->if_false, REACH))
            drop_unreached_constant(function, &function->branches[i]);
        else if (is_zero(branch->if_true) || is_zero(branch->if_false))
            drop_unevaluated_operand(mapping, function, branch,
                                     is_zero(branch->if_true) ? branch->if_false : branch->if_true);
    }
}
