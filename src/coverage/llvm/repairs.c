/*
 * Clang gives some regions the wrong counter. Where the mapping then contradicts itself, it can be
 * told which part is right. A gap leads up to a statement and has its counter, except that a label
 * adds the jumps to it.
 *
 * - A macro use ends an operand, or an unbraced body of an `if` or a loop. It can get the counter
 *   of the code around the whole statement, and seem to run whenever that does. The body's own
 *   region is right, or if the macro is all of the body, the gap before it.
 * - A macro's text can get a region for each construct that begins or ends in it, all at its start.
 *   The innermost is right, which is the first of the shortest. If the macro starts with another,
 *   only that other can be trusted: a macro runs as often as its first word.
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
    const pt_region_mapping **open; /* the code regions around the current one, with room for all */
    bool saw_constant_if;           /* its head is skipped code that ends where a body begins */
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

static bool starts_alike(const pt_region_mapping *a, const pt_region_mapping *b) {
    return pt_position_key(a->start) == pt_position_key(b->start);
}

static bool ends_alike(const pt_region_mapping *a, const pt_region_mapping *b) {
    return pt_position_key(a->end) == pt_position_key(b->end);
}

static bool ends_before(const pt_region_mapping *a, const pt_region_mapping *b) {
    return pt_position_key(a->end) < pt_position_key(b->end);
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

/*
 * Gives the start of a macro, and its use, the count of its first word. The uses inside it have
 * theirs already.
 */
static void repair_entry(repairer *self, size_t use) {
    const pt_region_mapping *regions = self->mapping->regions;
    const pt_part_mapping *part = &self->mapping->parts[regions[use].expanded_part];
    size_t first = part->first_region, end = first, model = first;
    for (; end < part[1].first_region && starts_alike(&regions[end], &regions[first]); end++)
        if (regions[end].kind == PT_REGION_EXPANSION ||
            (regions[end].kind == PT_REGION_CODE && ends_before(&regions[end], &regions[model])))
            model = end;
    if (first == end || is_empty(&regions[model]) ||
        counter_of(self->mapping, &regions[model]) == PT_TAG_ZERO)
        return;
    uint64_t count = self->regions[model].count;
    /* A region that ends in a use ends with its name, and leaves the arguments to a wider one. */
    bool ends_in_use = regions[model].kind == PT_REGION_EXPANSION;
    for (size_t i = end; end > first + 1 && !ends_in_use && i < part[1].first_region; i++)
        ends_in_use =
            regions[i].kind == PT_REGION_EXPANSION && ends_alike(&regions[i], &regions[model]);
    for (size_t i = first; i < end; i++)
        if (regions[i].kind == PT_REGION_CODE && regions[i].counter != PT_TAG_ZERO &&
            (ends_in_use || ends_alike(&regions[i], &regions[model])))
            set_count(self, i, count);
    set_count(self, use, count);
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

/*
 * `open` holds `depth` code regions around a macro use. Those from `base` on are in its own part,
 * and the others around the uses that lead there.
 */
static void repair_use_in_region(repairer *self, const pt_region_mapping *use, size_t base,
                                 size_t depth) {
    enum { REACH = 64 }; /* keeps the work linear */
    const pt_region_mapping *regions = self->mapping->regions, **open = self->open;
    const pt_region_mapping *inner = open[depth - 1];
    pt_counter counter = counter_of(self->mapping, use);
    if (depth > base + 1 && (ends_alike(use, inner) || counter == open[depth - 2]->counter))
        repair_macro_use(self, (size_t)(use - regions), inner, open[depth - 2]);
    if (starts_alike(use, inner) || counter == PT_TAG_ZERO ||
        (counter == inner->counter && (depth == base + 1 || !starts_alike(open[depth - 2], inner))))
        return;
    /* Of the regions with one start, the first of the shortest that reach this far is innermost. */
    size_t lowest = depth - PT_MIN(depth, REACH);
    bool has_outer_counter = false;
    for (size_t i = depth; i-- > lowest;) {
        has_outer_counter |= open[i]->counter == counter;
        if (i >= base && starts_alike(open[i], inner) && !ends_before(inner, open[i]) &&
            pt_position_key(open[i]->end) > pt_position_key(use->start))
            inner = open[i];
    }
    if (has_outer_counter && counter != inner->counter)
        replace_counter(self, (size_t)(use - regions), counter,
                        self->regions[inner - regions].count);
}

/* And the macros in it. `self->open` has `base` regions around it. */
static void repair_part(repairer *self, const pt_part_mapping *part, size_t base) {
    const pt_region_mapping *regions = self->mapping->regions, **open = self->open;
    const pt_region_mapping *end = regions + part[1].first_region;
    size_t depth = base;
    uint64_t skipped_end = 0;
    for (const pt_region_mapping *region = regions + part->first_region; region != end; region++) {
        while (depth > base &&
               pt_position_key(open[depth - 1]->end) <= pt_position_key(region->start))
            depth--;
        if (region->kind == PT_REGION_SKIPPED) {
            skipped_end = PT_MAX(skipped_end, pt_position_key(region->end));
            continue;
        }
        self->saw_constant_if |= skipped_end == pt_position_key(region->start);
        if (is_macro_use(region)) {
            if (depth > base)
                repair_use_in_region(self, region, base, depth);
        } else if (region->kind == PT_REGION_CODE) {
            open[depth++] = region;
        } else if (region->kind == PT_REGION_GAP && depth > base && !is_empty(region)) {
            repair_gap(self, region, end, open[depth - 1]);
        }
        bool saw_constant_if = self->saw_constant_if; /* one in a macro ends with it */
        if (region->kind == PT_REGION_EXPANSION)
            repair_part(self, &self->mapping->parts[region->expanded_part], depth);
        self->saw_constant_if = saw_constant_if;
    }
}

pt_error *pt_repair_counts(const pt_function_mapping *mapping, pt_coverage_function *function,
                           pt_region_stack *open, bool *is_repaired) {
    PT_TRY_ALLOC(PT_RESERVE(open, mapping->region_count));
    repairer self = {.mapping = mapping, .regions = function->regions, .open = open->items};
    for (uint32_t i = 0; i < mapping->part_count; i++)
        if (mapping->parts[i].depth == 0)
            repair_part(&self, &mapping->parts[i], 0);
    /* A part comes after the one that expands it. */
    for (size_t i = mapping->part_count > 1 ? mapping->region_count : 0; i--;)
        if (mapping->regions[i].kind == PT_REGION_EXPANSION)
            repair_entry(&self, i);
    *is_repaired |= self.is_repaired;
    return NULL;
}
