/* A file that has gone was renamed if a new one shares at least half of its lines or functions. */
#include "coverage/compare/follow.h"

#include "base/sort.h"
#include "coverage/outline/outline.h"
#include "coverage/select/selection.h"
#include "coverage/source.h"
#include "os/file.h"

typedef PT_VECTOR(pt_keyed) key_list;

typedef struct {
    PT_VECTOR(const pt_source_file *) gone;
    PT_VECTOR(size_t) key_counts; /* of each */
    PT_VECTOR(size_t) votes;
    pt_map owners; /* from a key to the gone files that have it */
    key_list keys;
    bool by_lines;
} rename_finder;

static void free_finder(rename_finder *self) {
    PT_VECTOR_FREE(&self->gone);
    PT_VECTOR_FREE(&self->key_counts);
    PT_VECTOR_FREE(&self->votes);
    pt_map_free(&self->owners);
    PT_VECTOR_FREE(&self->keys);
}

/* The distinct hashes of the file's lines or function names. */
static pt_error *list_keys(rename_finder *self, const pt_source_file *file) {
    key_list *keys = &self->keys;
    keys->count = 0;
    for (uint32_t line = 1; self->by_lines && file->line_hashes && line <= file->last_line; line++)
        PT_TRY_ALLOC(PT_PUSH(keys, (pt_keyed){file->line_hashes[line], 0}));
    for (size_t i = 0; !self->by_lines && i < file->group_count; i++)
        PT_TRY_ALLOC(
            PT_PUSH(keys, (pt_keyed){pt_function_name_key(file->groups[i].functions[0]->name), 0}));
    PT_TRY_ALLOC(pt_sort_keyed(keys->items, keys->count));
    size_t count = 0;
    for (size_t i = 0; i < keys->count; i++)
        if (!count || keys->items[count - 1].key != keys->items[i].key)
            keys->items[count++] = keys->items[i];
    keys->count = count;
    return NULL;
}

/* A line that many files have, such as a brace, is noted for a few only. */
static pt_error *index_gone_file(rename_finder *self, size_t index) {
    enum { OWNER_LIMIT = 8 };
    PT_TRY(list_keys(self, self->gone.items[index]));
    size_t noted = 0;
    for (size_t i = 0; i < self->keys.count; i++) {
        size_t owners = 0;
        for (pt_map_search search = pt_map_find(&self->owners, self->keys.items[i].key);
             pt_map_next(&search, &(uint32_t){0});)
            owners++;
        noted += owners < OWNER_LIMIT;
        PT_TRY_ALLOC(owners >= OWNER_LIMIT ||
                     pt_map_add(&self->owners, self->keys.items[i].key, index));
    }
    PT_TRY_ALLOC(PT_PUSH(&self->key_counts, noted) && PT_PUSH(&self->votes, 0));
    return NULL;
}

static pt_error *find_old_version(rename_finder *self, const pt_source_file *file,
                                  const pt_source_file **partner) {
    PT_TRY(list_keys(self, file));
    memset(self->votes.items, 0, self->votes.count * sizeof(size_t));
    size_t best = SIZE_MAX, *votes = self->votes.items;
    for (size_t i = 0; i < self->keys.count; i++) {
        pt_map_search search = pt_map_find(&self->owners, self->keys.items[i].key);
        for (uint32_t owner; pt_map_next(&search, &owner);)
            if (self->gone.items[owner] && ++votes[owner] > (best == SIZE_MAX ? 0 : votes[best]))
                best = owner;
    }
    if (best != SIZE_MAX && 2 * votes[best] >= self->key_counts.items[best] &&
        4 * votes[best] >= self->keys.count) {
        *partner = self->gone.items[best];
        self->gone.items[best] = NULL;
    }
    return NULL;
}

/* The path that a diff says the file had, or its own. */
static pt_error *put_old_path(pt_output *path, const pt_source_file *file,
                              const pt_changes *changes) {
    const pt_changed_file *change = changes ? pt_find_change(changes, file->path) : NULL;
    pt_string whole = pt_string_of(file->path);
    path->size = 0;
    if (change && change->old_path && pt_ends_with(whole, change->path)) {
        pt_put_bytes(path, whole.data, whole.size - strlen(change->path));
        pt_put(path, change->old_path);
    } else {
        pt_put_string(path, whole);
    }
    return pt_output_finish(path);
}

static pt_error *pair_by_path(const pt_coverage *baseline, const pt_coverage *current,
                              const pt_changes *changes, const pt_source_file **partners,
                              bool *is_paired) {
    PT_SCOPED(pt_map_free) pt_map by_path = {0};
    PT_SCOPED(pt_output_free) pt_output path = {0};
    for (size_t i = 0; i < baseline->files.count; i++)
        PT_TRY_ALLOC(pt_map_add(
            &by_path, pt_hash(baseline->files.items[i]->path, baseline->files.items[i]->path_size),
            i));
    for (size_t i = 0; i < current->files.count; i++) {
        const pt_source_file *file = current->files.items[i];
        PT_TRY(put_old_path(&path, file, changes));
        uint32_t found;
        if ((pt_map_get(&by_path, pt_hash(path.data, path.size), &found) ||
             pt_map_get(&by_path, pt_hash(file->path, file->path_size), &found)) &&
            !is_paired[found]) {
            partners[i] = baseline->files.items[found];
            is_paired[found] = true;
        }
    }
    return NULL;
}

/* A source may stay behind with nothing to run, such as a header whose functions have moved out. */
static pt_error *still_has_code(const pt_source_file *old, const pt_rules *rules, bool *has_code) {
    if (!pt_is_regular_file(old->local_path))
        return NULL;
    PT_SCOPED(pt_outline_free) pt_outline outline = {0};
    uint64_t hash = 0;
    PT_TRY(pt_source_read(&outline.marks.source, old));
    PT_TRY(pt_source_hash(&outline.marks.source, &hash));
    *has_code = outline.marks.source.line_count;
    if (hash == old->source_hash || pt_language_of(old->path) == PT_LANGUAGE_OTHER)
        return NULL;
    PT_TRY(pt_outline_text(&outline, old->local_path, rules));
    *has_code = pt_has_functions(&outline);
    return NULL;
}

static int compare_with_absent_file(const void *path, const void *file) {
    return strcmp(path, ((const pt_absent_file *)file)->path);
}

static pt_error *find_unmeasured(const pt_coverage *baseline, const pt_absent_files *excluded,
                                 const pt_rules *rules, bool *is_paired, bool *is_unmeasured) {
    for (size_t i = 0; i < baseline->files.count; i++) {
        const pt_source_file *old = baseline->files.items[i];
        if (is_paired[i] ||
            (excluded->count && bsearch(old->path, excluded->items, excluded->count,
                                        sizeof *excluded->items, compare_with_absent_file)))
            continue;
        PT_TRY(still_has_code(old, rules, &is_unmeasured[old->index]));
        is_paired[i] = is_unmeasured[old->index]; /* so it was not renamed */
    }
    return NULL;
}

pt_error *pt_follow_files(const pt_coverage *baseline, const pt_coverage *current,
                          const pt_changes *changes, const pt_rules *rules,
                          const pt_source_file **partners, bool *is_unmeasured) {
    PT_SCOPED(pt_free_pointer) bool *is_paired = calloc(baseline->files.count + 1, sizeof(bool));
    PT_TRY_ALLOC(is_paired);
    PT_TRY(pair_by_path(baseline, current, changes, partners, is_paired));
    if (rules)
        PT_TRY(
            find_unmeasured(baseline, &current->excluded_files, rules, is_paired, is_unmeasured));
    PT_SCOPED(free_finder) rename_finder self = {0};
    bool has_hashes[2] = {false, false};
    for (size_t i = 0; i < baseline->files.count; i++) {
        has_hashes[0] |= !is_paired[i] && baseline->files.items[i]->line_hashes;
        PT_TRY_ALLOC(is_paired[i] || PT_PUSH(&self.gone, baseline->files.items[i]));
    }
    for (size_t i = 0; i < current->files.count; i++)
        has_hashes[1] |= !partners[i] && current->files.items[i]->line_hashes;
    self.by_lines = has_hashes[0] && has_hashes[1];
    for (size_t i = 0; i < self.gone.count; i++)
        PT_TRY(index_gone_file(&self, i));
    for (size_t i = 0; i < current->files.count && self.gone.count; i++)
        if (!partners[i])
            PT_TRY(find_old_version(&self, current->files.items[i], &partners[i]));
    return NULL;
}
