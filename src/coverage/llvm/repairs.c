/*
 * Clang gives some regions the wrong counter. Where the mapping then contradicts itself, it can be
 * told which part is right. A gap leads up to a statement and has its counter, except that a label
 * adds the jumps to it.
 *
 * - A macro use ends an operand, or an unbraced body of an `if` or a loop. It can get the counter
 *   of the code around the whole statement, and seem to run whenever that does. The body's own
 *   region is right, or if the macro is all of the body, the gap before it.
 * - Inside a macro there are no gaps. If such a body is a macro that starts with another, only the
 *   innermost has the right counter, and a macro cannot run more often than its first word.
 * - The gap after a `break` can keep the count from before it, which then shows on the next `case`.
 *   The label is right: a gap never runs more often than what it leads to.
 * - Before clang 21, the gap after a statement that holds a `do` loop with a `break` can be zero,
 *   although no region follows to say that the count has changed. The region around it is right.
 *   The same happens after an `if constexpr` that returns, but there the zero may be right.
 */
#include "coverage/llvm/repairs.h"

typedef struct {
    const pt_function_mapping *mapping;
    pt_region *regions;
    bool saw_constant_if; /* its head is skipped code that ends where a body begins */
    bool is_repaired;
} repairer;

/* An expansion has the counter of the first region in it. */
static pt_counter counter_of(const pt_function_mapping *mapping, const pt_region_mapping *region) {
    while (region->kind == PT_REGION_EXPANSION) {
        const pt_part_mapping *part = &mapping->parts[region->expanded_part];
        if (part->first_region == part[1].first_region ||
            (part->first_counter & PT_TAG_MASK) != PT_TAG_ZERO)
            return part->first_counter;
        region = &mapping->regions[part->first_region];
    }
    return region->counter;
}

static void set_count(repairer *self, size_t index, uint64_t count) {
    self->is_repaired |= self->regions[index].count != count;
    self->regions[index].count = count;
}

/* Gives `count` to a region and all that it expands to, wherever they have a `wrong` counter. */
static void replace_counter(repairer *self, size_t index, pt_counter wrong, uint64_t count) {
    const pt_region_mapping *region = &self->mapping->regions[index];
    if (counter_of(self->mapping, region) == wrong)
        set_count(self, index, count);
    if (region->kind != PT_REGION_EXPANSION)
        return;
    const pt_part_mapping *part = &self->mapping->parts[region->expanded_part];
    for (size_t i = part->first_region; i < part[1].first_region; i++)
        replace_counter(self, i, wrong, count);
}

static bool is_empty(const pt_region_mapping *region) {
    return pt_position_key(region->start) == pt_position_key(region->end);
}

static bool is_macro_use(const pt_region_mapping *region) {
    return region->kind == PT_REGION_EXPANSION ||
           (region->kind == PT_REGION_CODE && is_empty(region));
}

/* `inner` is the region that a macro use is in, or the gap before it. `outer` is around that. */
static void repair_macro_use(repairer *self, size_t use, const pt_region_mapping *inner,
                             const pt_region_mapping *outer) {
    const pt_region_mapping *regions = self->mapping->regions;
    /* Regions with one start come in any order, so neither is known to be the inner one. */
    if (inner->counter != outer->counter && outer->counter != PT_TAG_ZERO &&
        pt_position_key(inner->start) > pt_position_key(outer->start))
        replace_counter(self, use, outer->counter, self->regions[inner - regions].count);
}

/* The macro use that a macro's text starts with, or NULL. */
static const pt_region_mapping *leading_use(const pt_function_mapping *mapping,
                                            const pt_region_mapping *use) {
    const pt_part_mapping *part = &mapping->parts[use->expanded_part];
    const pt_region_mapping *first = &mapping->regions[part->first_region];
    for (const pt_region_mapping *region = first;
         region != &mapping->regions[part[1].first_region] &&
         pt_position_key(region->start) == pt_position_key(first->start);
         region++)
        if (region->kind == PT_REGION_EXPANSION)
            return region;
    return NULL;
}

static void repair_nested_use(repairer *self, const pt_region_mapping *use) {
    const pt_function_mapping *mapping = self->mapping;
    pt_counter outer = counter_of(mapping, use);
    const pt_region_mapping *inner = use;
    while (inner && counter_of(mapping, inner) == outer)
        inner = leading_use(mapping, inner);
    if (!inner || counter_of(mapping, inner) == PT_TAG_ZERO)
        return;
    size_t index = (size_t)(use - mapping->regions);
    uint64_t count = self->regions[inner - mapping->regions].count;
    if (count < self->regions[index].count)
        replace_counter(self, index, outer, count);
}

/* The first region in a macro, which its use takes after, may be only one of those at its start. */
static uint64_t entry_count(const repairer *self, size_t index) {
    const pt_region *regions = self->regions;
    uint64_t count = regions[index].count;
    if (regions[index].kind != PT_REGION_EXPANSION)
        return count;
    const pt_part_mapping *part = &self->mapping->parts[regions[index].expanded_part];
    for (size_t i = part->first_region;
         i < part[1].first_region &&
         pt_position_key(regions[i].start) == pt_position_key(regions[part->first_region].start);
         i++)
        count = PT_MAX(count, regions[i].count);
    return count;
}

/* Looks at what follows a gap, up to `end`. `around` holds it. */
static void repair_gap(repairer *self, const pt_region_mapping *gap, const pt_region_mapping *end,
                       const pt_region_mapping *around) {
    const pt_region_mapping *regions = self->mapping->regions, *next = gap + 1;
    uint64_t gap_end = pt_position_key(gap->end), highest = 0;
    while (next != end && next->kind == PT_REGION_SKIPPED && pt_position_key(next->start) < gap_end)
        next++;
    if (next != end && pt_position_key(next->start) < gap_end)
        return; /* it is the body of a switch */
    bool has_code = false;
    for (; next != end && pt_position_key(next->start) == gap_end; next++) {
        if (next->kind > PT_REGION_EXPANSION)
            continue;
        if (gap->counter != PT_TAG_ZERO && is_macro_use(next)) {
            repair_macro_use(self, (size_t)(next - regions), gap, around);
            /* A system macro that uses one of the program's can be left without a counter. */
            if (next->kind == PT_REGION_CODE && next->counter == PT_TAG_ZERO)
                set_count(self, (size_t)(next - regions), self->regions[gap - regions].count);
        }
        highest = PT_MAX(highest, entry_count(self, (size_t)(next - regions)));
        has_code = true;
    }
    size_t index = (size_t)(gap - regions);
    if (has_code)
        set_count(self, index, PT_MIN(self->regions[index].count, highest));
    else if (gap->counter == PT_TAG_ZERO && !self->saw_constant_if)
        set_count(self, index, self->regions[around - regions].count);
}

/* `open` has room for all the regions, and holds the code regions around the current one. */
static void repair_part(repairer *self, const pt_part_mapping *part,
                        const pt_region_mapping **open) {
    const pt_region_mapping *regions = self->mapping->regions;
    const pt_region_mapping *end = regions + part[1].first_region;
    size_t depth = 0;
    uint64_t skipped_end = 0;
    for (const pt_region_mapping *region = regions + part->first_region; region != end; region++) {
        while (depth && pt_position_key(open[depth - 1]->end) <= pt_position_key(region->start))
            depth--;
        if (region->kind == PT_REGION_SKIPPED) {
            skipped_end = PT_MAX(skipped_end, pt_position_key(region->end));
            continue;
        }
        self->saw_constant_if |= skipped_end == pt_position_key(region->start);
        if (region->kind == PT_REGION_EXPANSION && part->depth &&
            self->regions[region - regions].count)
            repair_nested_use(self, region);
        if (is_macro_use(region)) {
            if (depth > 1 &&
                (pt_position_key(region->end) == pt_position_key(open[depth - 1]->end) ||
                 counter_of(self->mapping, region) == open[depth - 2]->counter))
                repair_macro_use(self, (size_t)(region - regions), open[depth - 1],
                                 open[depth - 2]);
        } else if (region->kind == PT_REGION_CODE) {
            open[depth++] = region;
        } else if (region->kind == PT_REGION_GAP && depth && !is_empty(region)) {
            repair_gap(self, region, end, open[depth - 1]);
        }
    }
}

pt_error *pt_repair_counts(const pt_function_mapping *mapping, pt_coverage_function *function,
                           pt_region_stack *open, bool *is_repaired) {
    PT_TRY_ALLOC(PT_RESERVE(open, mapping->region_count));
    repairer self = {.mapping = mapping, .regions = function->regions};
    for (uint32_t i = 0; i < mapping->part_count; i++)
        if (mapping->parts[i + 1].first_region - mapping->parts[i].first_region > 1)
            repair_part(&self, &mapping->parts[i], open->items);
    *is_repaired |= self.is_repaired;
    return NULL;
}
