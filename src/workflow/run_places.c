#include "workflow/run_places.h"

#include "base/path.h"
#include "os/folder.h"
#include "os/parallel.h"
#include "os/process.h"
#include "workflow/run/strays.h"

void pt_run_free(pt_run *run) {
    pt_per_test_run_free(&run->tests);
    PT_VECTOR_FREE(&run->noted);
    pt_run_record_free(&run->record);
    pt_cargo_build_free(&run->cargo);
    pt_run_folder_close(&run->folder);
}

static pt_error *add_real_path(pt_run_record *record, pt_words *list, const char *path) {
    PT_SCOPED(pt_free_pointer) char *real = pt_realpath(path);
    return real ? pt_add_word(list, &record->arena, "%s", real) : NULL;
}

static pt_error *describe_cargo_build(const pt_report_job *job, pt_run *run) {
    pt_run_record *record = &run->record;
    PT_TRY(pt_cargo_collect(&run->cargo, &run->folder.own, &run->noted,
                            pt_requested_threads(job->settings->threads), &record->arena,
                            &record->places, &record->replaces_places));
    /* Without an exact list, or with --binaries, folders are searched as for any other build. */
    bool has_given = job->settings->binaries.count;
    record->replaces_places &= !has_given;
    if (!record->replaces_places)
        record->places.count = 0;
    for (size_t i = 0; !record->replaces_places && !has_given && i < run->cargo.folders.count; i++)
        PT_TRY(add_real_path(record, &record->searched, run->cargo.folders.items[i]));
    return pt_cargo_classify_sources(
        &run->cargo, &(pt_cargo_sources){&record->selected, &record->unselected, &record->tests,
                                         &record->excluded, &record->arena});
}

/* The command itself may be the instrumented program, and lie outside the current folder. */
static pt_error *add_command(const pt_report_job *job, pt_run *run) {
    const char *path = pt_find_command(run->command[0], &run->record.arena);
    if (!path || !pt_is_linked_binary(path))
        return NULL;
    PT_SCOPED(pt_finder_free) pt_finder finder = {
        .places = &path, .place_count = 1, .threads = pt_requested_threads(job->settings->threads)};
    PT_TRY(pt_finder_search(&finder));
    return finder.binaries.count ? add_real_path(&run->record, &run->record.places, path) : NULL;
}

static pt_error *describe_run(const pt_report_job *job, pt_run *run) {
    pt_run_record *record = &run->record;
    const pt_words *given = &job->settings->binaries;
    PT_TRY(run->cargo.is_active ? describe_cargo_build(job, run) : add_command(job, run));
    for (size_t i = 0; i < given->count; i++)
        PT_TRY(add_real_path(record, &record->searched, given->items[i]));
    return given->count || run->cargo.is_active ? NULL
                                                : add_real_path(record, &record->searched, ".");
}

/* The enclosing run gets one record for this run and those inside it. */
static pt_error *share_record(pt_run *run) {
    const pt_run_files *outer = &run->folder.outer;
    if (!outer->folder || !pt_is_folder(outer->folder))
        return NULL;
    PT_SCOPED(pt_run_record_free) pt_run_record all = {0};
    PT_TRY(pt_run_record_join(&run->folder.own, &all));
    pt_run_files shared = {outer->folder, pt_arena_format(&run->folder.arena, "%s%s", outer->prefix,
                                                          run->folder.own.prefix)};
    PT_TRY_ALLOC(shared.prefix);
    return pt_run_record_write(&shared, &all);
}

static pt_error *apply_records(pt_report_job *job, const pt_run *run) {
    PT_SCOPED(pt_run_record_free) pt_run_record all = {0};
    PT_TRY(pt_run_record_read_one(&run->folder.own, &all));
    return pt_report_apply_record(job, &all);
}

pt_error *pt_gather_run(pt_report_job *job, pt_run *run) {
    const pt_run_files *files = &run->folder.own;
    if (!pt_is_folder(files->folder)) /* the command cleaned it away */
        return NULL;
    PT_TRY(pt_take_noted_binaries(&run->folder, &run->noted));
    PT_TRY(describe_run(job, run));
    PT_SCOPED(pt_vector_release) pt_words profiles = {0};
    PT_TRY(pt_list_run_profiles(&(pt_run_files){run->folder.path, files->prefix},
                                &run->folder.arena, &profiles));
    bool has_own = false;
    for (size_t i = 0; i < profiles.count; i++) {
        has_own |= !pt_is_from_inner_run(files, profiles.items[i]);
        PT_TRY(pt_add_found_file(&job->profiles, profiles.items[i], 1));
    }
    /* If all that ran was in inner runs, their records say it all. */
    PT_TRY(has_own ? pt_run_record_write(files, &run->record) : NULL);
    PT_TRY(profiles.count ? share_record(run) : NULL);
    PT_TRY(pt_share_with_outer_run(&run->folder));
    return apply_records(job, run);
}

static bool is_lost(const pt_orphan *orphan) {
    return !orphan->unmapped && !(orphan->group->profile.variant & PT_VARIANT_IR);
}

static bool has_lost_profile(const pt_pairing *pairing) {
    for (size_t i = 0; i < pairing->orphans.count; i++)
        if (is_lost(&pairing->orphans.items[i]))
            return true;
    return false;
}

static bool explains_lost_profile(const pt_pairing *pairing, const pt_paired_binary *found) {
    for (size_t i = 0; i < pairing->orphans.count; i++)
        for (size_t j = 0; is_lost(&pairing->orphans.items[i]) && j < found->groups.count; j++)
            if (found->groups.items[j] == pairing->orphans.items[i].group)
                return true;
    return false;
}

/* A program brings its whole build tree, so the result is the same wherever that tree is. */
static pt_error *search_for_strays(pt_report_job *job, pt_run *run, const pt_words *places) {
    PT_SCOPED(pt_finder_free) pt_finder finder = {
        .places = places->items, .place_count = places->count, .threads = job->finder.threads};
    PT_SCOPED(pt_pairing_free) pt_pairing pairing = {0};
    PT_TRY(pt_pair_profiles(&pairing, &job->groups, &finder));
    pt_run_record *record = &run->record;
    PT_SCOPED(pt_vector_release) pt_words found = {0};
    for (size_t i = 0; i < pairing.binaries.count; i++) {
        if (!explains_lost_profile(&job->pairing, &pairing.binaries.items[i]))
            continue;
        const char *path = pairing.binaries.items[i].binary.path;
        const char *place = pt_build_tree_or_binary(path, &record->arena);
        PT_TRY_ALLOC(place && PT_PUSH(&found, place));
        /* A search of the tree would pass over some folders. */
        if (pt_is_folder(place))
            PT_TRY(pt_add_word(&found, &record->arena, "%s", path));
        record->replaces_places &= !pt_is_folder(place);
        job->inputs.is_whole_build &= !pt_is_folder(place);
    }
    if (!found.count)
        return NULL;
    pt_sort_words(&found);
    PT_TRY_ALLOC(pt_copy_words(&record->places, &found, &record->arena) &&
                 pt_copy_words(&job->places, &found, &job->profiles.arena));
    PT_TRY(pt_run_record_write(&run->folder.own, record));
    PT_TRY(share_record(run));
    pt_pairing_free(&job->pairing);
    return pt_pair_profiles(&job->pairing, &job->groups, pt_report_new_finder(job));
}

static pt_error *add_noted(pt_run *run, pt_words *places) {
    for (size_t i = 0; i < run->noted.count; i++)
        if (pt_is_linked_binary(run->noted.items[i]))
            PT_TRY_ALLOC(PT_PUSH(places, run->noted.items[i]));
    return NULL;
}

static pt_error *add_guesses(pt_run *run, pt_words *places) {
    return pt_guess_places(run->command, &run->folder.arena, places);
}

static pt_error *add_surroundings(pt_run *run, pt_words *places) {
    return pt_add_surroundings(&run->folder.arena, places);
}

pt_error *pt_find_strays(pt_report_job *job, pt_run *run) {
    /* From the surest and quickest to the least so. */
    static pt_error *(*const ways[])(pt_run *, pt_words *) = {add_noted, add_guesses,
                                                              add_surroundings};
    for (size_t i = 0; i < PT_COUNT_OF(ways) && has_lost_profile(&job->pairing); i++) {
        PT_SCOPED(pt_vector_release) pt_words places = {0};
        PT_TRY(ways[i](run, &places));
        PT_TRY(places.count ? search_for_strays(job, run, &places) : NULL);
    }
    return NULL;
}
