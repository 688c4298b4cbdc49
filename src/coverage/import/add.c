/*
 * Functions with one name and the same regions become one. Others stand side by side, as the builds
 * of one program do, and views add them up. A file that one input knows only line by line has no
 * regions to add to, so all inputs give their line tables for it.
 */
#include "coverage/import/add.h"

#include "base/messenger.h"
#include "coverage/import/tables.h"
#include "coverage/mcdc.h"
#include "coverage/tabulate.h"

/* By file of the sum. */
typedef struct {
    const char *first_input; /* that counted it */
    bool is_unverified, is_by_line;
} file_state;

typedef struct {
    pt_coverage_builder builder;
    PT_VECTOR(file_state) states;
    PT_VECTOR(pt_coverage_function *) functions;
    pt_map by_shape;         /* indexes `functions` */
    pt_map compiled;         /* the places of those that are no placeholders */
    pt_source_file *nowhere; /* for functions whose own file has become a table */
    pt_tabulator tabulator;
    pt_arena scratch;
} adder;

static void free_adder(adder *self) {
    pt_builder_free(&self->builder);
    PT_VECTOR_FREE(&self->states);
    PT_VECTOR_FREE(&self->functions);
    pt_map_free(&self->by_shape);
    pt_map_free(&self->compiled);
    pt_tabulator_free(&self->tabulator);
    pt_arena_free(&self->scratch);
}

/* The same exclusions come again and again. pt_mark_files drops the repeats. */
static pt_error *add_marks(pt_source_file *sum, const pt_source_file *file, pt_arena *arena) {
    const pt_source_file *longer =
        !sum->line_flags || file->last_line > sum->last_line ? file : sum;
    const pt_source_file *shorter = longer == file ? sum : file;
    for (size_t line = 0; shorter->line_flags && line <= shorter->last_line; line++)
        longer->line_flags[line] |= shorter->line_flags[line];
    sum->line_hashes = longer->line_hashes;
    sum->line_flags = longer->line_flags;
    sum->last_line = longer->last_line;
    sum->has_changed |= file->has_changed;

    pt_exclusion *both =
        PT_ARENA_NEW(arena, pt_exclusion, sum->exclusion_count + file->exclusion_count);
    PT_TRY_ALLOC(both);
    for (size_t i = 0; i < sum->exclusion_count; i++)
        both[i] = sum->exclusions[i];
    for (size_t i = 0; i < file->exclusion_count; i++)
        both[sum->exclusion_count++] = file->exclusions[i];
    sum->exclusions = both;
    return NULL;
}

typedef enum { SAME_VERSION, OTHER_VERSION, ANY_VERSION } version_match;

/* Of a lost version we know only that it is not today's. */
static version_match match_versions(const pt_source_file *a, const pt_source_file *b,
                                    bool is_assumed) {
    bool is_lost = a->source_hash == PT_LOST_VERSION || b->source_hash == PT_LOST_VERSION;
    if (!a->source_hash || !b->source_hash ||
        (is_lost && (is_assumed || (a->has_changed && b->has_changed))))
        return ANY_VERSION;
    return a->source_hash != b->source_hash ? OTHER_VERSION : is_lost ? ANY_VERSION : SAME_VERSION;
}

static pt_error *add_file(adder *self, const pt_source_file *file, const pt_named_coverage *part,
                          pt_source_file **found) {
    const char *input = part->name;
    pt_coverage *coverage = self->builder.coverage;
    PT_TRY(pt_builder_add_file(&self->builder, pt_string_of(file->path), file->is_source, found));
    pt_source_file *sum = *found;
    while (self->states.count < coverage->all_files.count)
        PT_TRY_ALLOC(PT_PUSH(&self->states, (file_state){0}));
    if (!file->kept || !file->is_used)
        return NULL;
    file_state *state = &self->states.items[sum->index];
    version_match match = match_versions(sum, file, part->has_assumed_hashes);
    bool differs = match == OTHER_VERSION;
    if (differs && !part->has_assumed_hashes)
        return pt_error_advise(
            pt_error_new(PT_ERROR_INCOMPATIBLE, "%s and %s are for different versions of %s",
                         state->first_input, input, file->path),
            "add up results of one commit, or leave the file out with --exclude; --baseline "
            "compares two versions");
    state->is_unverified |=
        differs || (state->first_input && !part->has_assumed_hashes && match == ANY_VERSION);
    state->is_by_line |= file->table != NULL;
    state->first_input = sum->source_hash ? state->first_input : input;
    sum->source_hash = sum->source_hash ? sum->source_hash : file->source_hash;
    sum->kept = sum->is_used = true;
    return differs ? NULL : add_marks(sum, file, &coverage->arena);
}

static pt_error *add_tables(adder *self, const pt_named_coverage *part, pt_source_file **files) {
    for (size_t i = 0; i < part->coverage.files.count; i++) {
        const pt_source_file *file = part->coverage.files.items[i];
        if (!self->states.items[files[file->index]->index].is_by_line)
            continue;
        if (!file->table)
            PT_TRY(pt_tabulate(&self->tabulator, &part->coverage, file, false));
        PT_TRY(pt_add_table(&self->builder, files[file->index],
                            file->table ? file->table : &self->tabulator.table, part->name));
    }
    return NULL;
}

static uint64_t mix(uint64_t key, uint64_t value) { return pt_hash_pair(value, key + 1); }

static uint64_t mix_range(uint64_t key, pt_position start, pt_position end) {
    return mix(mix(key, pt_position_key(start)), pt_position_key(end));
}

/* Unlike the key that a function comes with, this does not depend on where it was compiled. */
static uint64_t shape_of(const pt_coverage_function *function) {
    uint64_t key = function->part_count;
    for (const pt_part *part = function->parts; part < function->parts + function->part_count;
         part++)
        key = mix(mix(key, part->file->kept ? part->file->index + 1 : 0),
                  (uint64_t)part[1].first_region << 32 | part[1].first_branch);
    for (const pt_region *region = function->regions;
         region < function->regions + function->region_count; region++)
        key = mix(mix_range(key, region->start, region->end), region->kind);
    for (const pt_branch *branch = function->branches;
         branch < function->branches + function->branch_count; branch++)
        key = mix_range(key, branch->start, branch->end);
    for (uint32_t i = 0; i < function->decision_count; i++)
        key = mix(mix_range(key, function->decisions[i].start, function->decisions[i].end),
                  function->decisions[i].condition_count);
    return key;
}

static uint64_t place_of(const pt_coverage_function *function) {
    return mix(mix(pt_function_name_key(function->name), pt_function_file(function)->index),
               pt_position_key(function->start));
}

static bool have_same_sizes(const pt_coverage_function *a, const pt_coverage_function *b) {
    bool same = a->part_count == b->part_count && a->region_count == b->region_count &&
                a->branch_count == b->branch_count && a->decision_count == b->decision_count;
    for (uint32_t i = 0; i < a->decision_count && same; i++)
        same = a->decisions[i].condition_count == b->decisions[i].condition_count;
    return same;
}

static pt_error *add_counts(pt_coverage_function *sum, const pt_coverage_function *more,
                            pt_arena *arena) {
    for (uint32_t i = 0; i < sum->part_count; i++)
        sum->parts[i].is_excluded |= more->parts[i].is_excluded;
    for (uint32_t i = 0; i < sum->region_count; i++)
        sum->regions[i].count = pt_saturating_add(sum->regions[i].count, more->regions[i].count);
    for (uint32_t i = 0; i < sum->branch_count; i++) {
        pt_branch *branch = &sum->branches[i];
        branch->true_count = pt_saturating_add(branch->true_count, more->branches[i].true_count);
        branch->false_count = pt_saturating_add(branch->false_count, more->branches[i].false_count);
        branch->true_folded &= more->branches[i].true_folded;
        branch->false_folded &= more->branches[i].false_folded;
    }
    for (uint32_t i = 0; i < sum->decision_count; i++)
        PT_TRY(pt_add_test_vectors(&sum->decisions[i], &more->decisions[i], arena));
    sum->count = sum->regions[0].count;
    sum->use_key |= more->use_key; /* an input made without the sources has none */
    sum->never_ran &= more->never_ran;
    return NULL;
}

/* Variants that share their counters must stay together, so they are not added to others. */
static pt_error *add_function(adder *self, pt_coverage_function *function, bool shares_counters) {
    function->shape_key = shape_of(function);
    uint64_t place = place_of(function), key = mix(place, function->shape_key);
    if (!function->is_placeholder && !pt_map_get(&self->compiled, place, &(uint32_t){0}))
        PT_TRY_ALLOC(pt_map_add(&self->compiled, place, 0));
    uint32_t known;
    if (!shares_counters && pt_map_get(&self->by_shape, key, &known) &&
        have_same_sizes(self->functions.items[known], function)) {
        self->functions.items[known]->is_placeholder &= function->is_placeholder;
        return add_counts(self->functions.items[known], function, &self->builder.coverage->arena);
    }
    PT_TRY_ALLOC((shares_counters || pt_map_add(&self->by_shape, key, self->functions.count)) &&
                 PT_PUSH(&self->functions, function));
    return NULL;
}

static pt_error *add_functions(adder *self, const pt_coverage *part, pt_source_file **files) {
    bool *shares_counters = PT_ARENA_NEW(&self->scratch, bool, part->functions.count);
    PT_TRY_ALLOC(shares_counters);
    for (size_t i = 0; i < part->functions.count; i++) {
        const pt_coverage_function *owner = part->functions.items[i]->counter_owner;
        if (owner != part->functions.items[i])
            shares_counters[i] = shares_counters[owner->index] = true;
    }
    for (size_t i = 0; i < part->functions.count; i++) {
        pt_coverage_function *function = part->functions.items[i];
        if (pt_function_file(function)->table)
            continue;
        for (uint32_t j = 0; j < function->part_count; j++) {
            pt_source_file *file = files[function->parts[j].file->index];
            /* An input that left a file out may lack some of its functions. */
            bool is_usable = !file->table && (function->parts[j].file->kept || !file->kept);
            function->parts[j].file = is_usable ? file : self->nowhere;
        }
        PT_TRY(add_function(self, function, shares_counters[i]));
    }
    return NULL;
}

static bool touches_kept_file(const pt_coverage_function *function) {
    for (uint32_t i = 0; i < function->part_count; i++)
        if (function->parts[i].file->kept)
            return true;
    return false;
}

static pt_error *finish(adder *self) {
    for (size_t i = 0; i < self->functions.count; i++) {
        pt_coverage_function *function = self->functions.items[i];
        bool is_replaced = function->is_placeholder && function->counter_owner == function &&
                           pt_map_get(&self->compiled, place_of(function), &(uint32_t){0});
        if (!is_replaced && touches_kept_file(function))
            PT_TRY(pt_builder_add_function(&self->builder, function));
    }
    PT_TRY(pt_add_table_functions(&self->builder));
    size_t count = 0, first = 0;
    for (size_t i = self->states.count; i--;)
        if (self->states.items[i].is_unverified) {
            first = i;
            count++;
        }
    if (count)
        PT_TRY(pt_builder_warn(&self->builder,
                               "cannot tell whether the inputs are for one version of %zu source "
                               "file%s, such as %s; they are added all the same",
                               count, pt_plural(count),
                               self->builder.coverage->all_files.items[first]->path));
    return pt_builder_finish(&self->builder);
}

static pt_error *take_over(pt_coverage *sum, pt_coverage *part) {
    pt_arena_adopt(&sum->arena, &part->arena);
    sum->binary_counts |= part->binary_counts;
    for (size_t i = 0; i < part->warnings.count; i++)
        PT_TRY_ALLOC(PT_PUSH(&sum->warnings, part->warnings.items[i]));
    for (size_t i = 0; i < part->excluded_files.count; i++)
        PT_TRY_ALLOC(PT_PUSH(&sum->excluded_files, part->excluded_files.items[i]));
    return NULL;
}

static bool keep_no_file(void *context, const pt_source_file *file) {
    (void)context;
    (void)file;
    return false;
}

pt_error *pt_add_coverage(pt_named_coverage *parts, size_t count, pt_coverage *sum) {
    pt_coverage_options options = {.threads = parts->coverage.threads, .keep_file = keep_no_file};
    PT_SCOPED(free_adder) adder self = {.builder = pt_builder_start(sum, &options)};
    pt_source_file ***files = PT_ARENA_NEW(&self.scratch, pt_source_file **, count);
    PT_TRY_ALLOC(files);
    PT_TRY(pt_builder_add_file(&self.builder, pt_string_of("<elsewhere>"), false, &self.nowhere));
    for (size_t i = 0; i < count; i++) {
        const pt_coverage *part = &parts[i].coverage;
        PT_TRY_ALLOC(files[i] =
                         PT_ARENA_NEW(&self.scratch, pt_source_file *, part->all_files.count));
        for (size_t j = 0; j < part->all_files.count; j++)
            PT_TRY(add_file(&self, part->all_files.items[j], &parts[i], &files[i][j]));
    }
    for (size_t i = 0; i < count; i++)
        PT_TRY(add_tables(&self, &parts[i], files[i]));
    for (size_t i = 0; i < count; i++)
        PT_TRY(add_functions(&self, &parts[i].coverage, files[i]));
    PT_TRY(finish(&self));
    for (size_t i = 0; i < count; i++) {
        pt_error *error = take_over(sum, &parts[i].coverage);
        pt_coverage_free(&parts[i].coverage);
        PT_TRY(error);
    }
    return NULL;
}
