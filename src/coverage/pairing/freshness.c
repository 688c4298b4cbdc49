/*
 * A mapping holds no digest of its sources, so this takes the best evidence that there is:
 *
 *   1. The source's hash, as a run noted it when the source was older than its binary.
 *   2. Its MD5 in the binary's debug info.
 *   3. A mapping that does not fit the text.
 *   4. A source that is newer than its binary, unless a checkout explains that: git has no edit to
 *      it, not even in a commit made since, or without git, all the sources are newer.
 */
#include "coverage/pairing/freshness.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "object/source_digests.h"
#include "os/git.h"
#include "os/output_file.h"

#include <ctype.h>
#include <inttypes.h>

#define NOTES_FILE PT_TEMPORARY_PREFIX "sources"

static bool is_within_word(const char *at) {
    return (isalnum((uint8_t)at[-1]) || at[-1] == '_') && (isalnum((uint8_t)at[0]) || at[0] == '_');
}

/* rustc's columns leave out a byte-order mark, so the first line proves nothing. */
static bool range_fits(const pt_source_text *source, pt_position start, pt_position end) {
    if (start.line <= 1 || !end.column || pt_position_key(start) >= pt_position_key(end))
        return end.line <= source->line_count + 1;
    const char *first = pt_source_at(source, start), *after = pt_source_at(source, end);
    if (!first || !after || pt_is_space(*first))
        return false;
    /* `= default` has its last letter for a body, and a case label reaches to its colon. */
    return (!is_within_word(first) || after == first + 1) &&
           (end.column == 1 || *after == ':' ||
            (!pt_is_space(after[-1]) && !is_within_word(after)));
}

/* Other regions start and end in too many ways, such as after a macro's name. */
static bool function_fits(const pt_coverage_function *function, const pt_source_text *source) {
    const pt_region *body = function->regions;
    for (uint32_t i = 0; i < function->parts[1].first_region; i++)
        if (function->regions[i].kind == PT_REGION_CODE &&
            pt_position_key(function->regions[i].end) > pt_position_key(body->end))
            body = &function->regions[i];
    bool fits = range_fits(source, function->start, body->end);
    for (uint32_t i = 0; i < function->parts[1].first_branch && fits; i++)
        fits = range_fits(source, function->branches[i].start, function->branches[i].end);
    return fits;
}

bool pt_mapping_fits(const pt_source_file *file, const pt_source_text *source) {
    if (file->table)
        return file->last_line <= source->line_count;
    for (size_t i = 0; i < file->group_count; i++)
        for (size_t j = 0; j < file->groups[i].count; j++) {
            const pt_coverage_function *function = file->groups[i].functions[j];
            if ((j == 0 || function->is_variant) && !function_fits(function, source))
                return false;
        }
    return true;
}

typedef struct {
    pt_source_file *file;
    const pt_binary *binary; /* the oldest that has it */
    bool is_newer, is_settled;
    uint64_t digest; /* of the file as it is; 0 until it is needed */
} suspect;

typedef struct {
    const pt_freshness_options *options;
    PT_VECTOR(suspect) suspects;
    pt_map by_path, names;   /* index the suspects */
    const pt_binary *binary; /* whose digests are being visited */
    pt_output path;
    pt_arena arena;
} inquiry;

static void free_inquiry(inquiry *self) {
    PT_VECTOR_FREE(&self->suspects);
    pt_map_free(&self->by_path);
    pt_map_free(&self->names);
    pt_output_free(&self->path);
    pt_arena_free(&self->arena);
}

static suspect *find_suspect(const inquiry *self, pt_string path) {
    uint32_t index;
    return pt_map_get(&self->by_path, pt_hash(path.data, path.size), &index)
               ? &self->suspects.items[index]
               : NULL;
}

static void settle(suspect *found, bool has_changed) {
    found->file->has_changed = has_changed;
    found->is_settled = true;
}

static uint64_t name_key(pt_string path) {
    size_t start = pt_folder_of(path).size;
    return pt_hash(path.data + start, path.size - start);
}

static pt_error *add_suspect(inquiry *self, suspect found) {
    pt_string path = pt_string_of(found.file->local_path);
    PT_TRY_ALLOC(pt_map_add(&self->by_path, pt_hash(path.data, path.size), self->suspects.count) &&
                 pt_map_add(&self->names, name_key(path), self->suspects.count) &&
                 PT_PUSH(&self->suspects, found));
    return NULL;
}

/* Each line has a source's hash, its binary's time and its path. Lines that do not are ignored. */
static pt_error *consult_notes(inquiry *self) {
    const char *path =
        pt_arena_format(&self->arena, "%s/" NOTES_FILE, self->options->profile_folder);
    PT_TRY_ALLOC(path);
    pt_bytes text = {0};
    if (pt_is_regular_file(path))
        PT_TRY(pt_read_file(path, &self->arena, &text));
    pt_lines lines = pt_lines_of(text);
    for (pt_string line, field; pt_next_line(&lines, &line);) {
        uint64_t hash, built;
        if (!pt_split(line, ' ', &field, &line) || !pt_parse_u64(field, 16, &hash) ||
            !pt_split(line, ' ', &field, &line) || !pt_parse_u64(field, 10, &built))
            continue;
        suspect *found = find_suspect(self, line);
        if (!found)
            continue;
        bool is_same = hash == found->file->source_hash;
        if (built == (uint64_t)found->binary->modified)
            settle(found, !is_same || found->file->has_changed);
        else if (is_same) /* the binary may be a copy */
            found->is_newer = false;
    }
    return NULL;
}

static pt_error *compare_digest(void *context, pt_string compiled, uint64_t digest) {
    inquiry *self = context;
    uint32_t unused;
    if (!pt_map_get(&self->names, name_key(compiled), &unused))
        return NULL;
    const char *path = NULL;
    PT_TRY(pt_find_local_path(self->options->options, compiled, &self->path, &path));
    suspect *found = find_suspect(self, pt_string_of(path));
    if (!found || found->binary != self->binary)
        return NULL;
    bool is_first = !found->digest;
    if (is_first) {
        PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
        pt_bytes contents;
        PT_TRY(pt_read_file(found->file->local_path, &scratch, &contents));
        found->digest = pt_md5(pt_string_of_bytes(contents));
    }
    settle(found, digest != found->digest || (!is_first && found->file->has_changed));
    return NULL;
}

static pt_error *consult_debug_info(inquiry *self) {
    PT_SCOPED(pt_map_free) pt_map visited = {0};
    for (size_t i = 0; i < self->suspects.count; i++) {
        const suspect *next = &self->suspects.items[i];
        uint32_t unused;
        if ((next->is_settled && !next->file->has_changed && !self->options->checks_all) ||
            pt_map_get(&visited, (uintptr_t)next->binary, &unused))
            continue;
        self->binary = next->binary;
        PT_TRY_ALLOC(pt_map_add(&visited, (uintptr_t)next->binary, 0));
        PT_TRY(pt_visit_source_digests(next->binary->path, compare_digest, self));
    }
    return NULL;
}

static pt_error *consult_times(inquiry *self, bool all_are_newer) {
    int64_t built = INT64_MAX;
    for (size_t i = 0; i < self->suspects.count; i++)
        if (self->suspects.items[i].is_newer && !self->suspects.items[i].is_settled)
            built = PT_MIN(built, self->suspects.items[i].binary->modified);
    if (built == INT64_MAX)
        return NULL;
    PT_SCOPED(pt_output_free) pt_output edited = {0};
    pt_error *no_git = pt_git_edited_files(self->options->root, built / 1000000000, &edited);
    if (self->options->untracked)
        pt_put_string(&edited, pt_output_text(self->options->untracked));
    else if (!no_git)
        no_git = pt_git_untracked_files(self->options->root, &edited);
    if (no_git) {
        pt_error_free(no_git);
        for (suspect *next = self->suspects.items;
             next < self->suspects.items + self->suspects.count; next++)
            next->file->has_changed |= next->is_newer && !next->is_settled && !all_are_newer;
        return NULL;
    }
    PT_TRY(pt_output_finish(&edited));
    for (pt_string rest = pt_output_text(&edited), name; pt_split(rest, '\0', &name, &rest);) {
        self->path.size = 0;
        pt_putf(&self->path, "%s%s", self->options->root, name.data);
        PT_TRY(pt_output_finish(&self->path));
        suspect *found = find_suspect(self, pt_output_text(&self->path));
        if (found && found->is_newer && !found->is_settled)
            settle(found, true);
    }
    return NULL;
}

pt_error *pt_find_changed_sources(pt_coverage *coverage, const pt_freshness_options *options) {
    PT_SCOPED(free_inquiry) inquiry self = {.options = options};
    bool all_are_newer = true;
    for (size_t i = 0; i < coverage->files.count; i++) {
        pt_source_file *file = coverage->files.items[i];
        if (!file->source_hash)
            continue;
        suspect found = {.file = file, .binary = pt_oldest_user(options->pairing, file)};
        found.is_newer = pt_modification_time(file->local_path) > found.binary->modified;
        all_are_newer &= found.is_newer;
        if (found.is_newer || file->has_changed || options->checks_all)
            PT_TRY(add_suspect(&self, found));
    }
    if (!self.suspects.count)
        return NULL;
    if (options->profile_folder)
        PT_TRY(consult_notes(&self));
    PT_TRY(consult_debug_info(&self));
    return consult_times(&self, all_are_newer);
}

pt_error *pt_note_sources(const pt_coverage *coverage, const pt_pairing *pairing,
                          const char *profile_folder) {
    PT_SCOPED(pt_output_free) pt_output output;
    PT_TRY(pt_output_open_own(&output, profile_folder, NOTES_FILE));
    for (size_t i = 0; i < coverage->files.count; i++) {
        const pt_source_file *file = coverage->files.items[i];
        if (file->source_hash && !file->has_changed && !strchr(file->local_path, '\n'))
            pt_putf(&output, "%" PRIx64 " %" PRId64 " %s\n", file->source_hash,
                    pt_oldest_user(pairing, file)->modified, file->local_path);
    }
    return pt_output_finish(&output);
}
