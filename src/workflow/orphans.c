/* Says why a profile found no binary, and what to do next. */
#include "workflow/merge.h"
#include "workflow/report_job.h"

#define WHERE_TO_LOOK "--binaries=DIR says where the programs are"

enum { NAMED_LIMIT = 5, LAST_OUTDATED_RAW = 5 };

/* A program that was named may also have been found in a folder. */
static bool is_among(const pt_words *paths, const char *path) {
    for (size_t i = 0; i < PT_MIN(paths->count, (size_t)NAMED_LIMIT); i++)
        if (pt_same_file(paths->items[i], path))
            return true;
    return false;
}

/* Before LLVM 11 a mapping was one section, so the search passes over such a binary. */
static pt_error *warn_of_old_mappings(const pt_report_job *job, pt_words *outdated) {
    for (size_t i = 0; i < job->finder.binaries.count; i++) {
        const pt_binary *binary = &job->finder.binaries.items[i];
        if (!pt_binary_has(binary, PT_SECTION_COVERAGE_FILES) ||
            pt_binary_has(binary, PT_SECTION_COVERAGE_FUNCTIONS) ||
            is_among(outdated, binary->path))
            continue;
        PT_SCOPED(pt_mapping_free) pt_coverage_mapping *mapping =
            pt_mapping_new(&(pt_mapping_options){.only_files = true, .skip_names = true});
        PT_TRY_ALLOC(mapping);
        pt_mapping_input input = {.path = binary->path, .architecture = binary->architecture};
        pt_error *problem = pt_mapping_add(mapping, &input, 1), *error = NULL;
        if (problem && problem->code == PT_ERROR_UNSUPPORTED) {
            if (outdated->count < NAMED_LIMIT)
                error = pt_say_error(job->messenger, PT_MESSAGE_WARNING, problem);
            if (!error && !PT_PUSH(outdated, binary->path))
                error = pt_error_no_memory();
        }
        pt_error_free(problem);
        PT_TRY(error);
    }
    return NULL;
}

/* The profiles of those compilers have no build id, and raw versions up to 5. */
static bool may_be_outdated(const pt_orphan *orphan, const pt_words *outdated) {
    const pt_profile *profile = &orphan->group->profile;
    return outdated->count && !orphan->build_id.size && !orphan->lookalike &&
           (profile->form != PT_FORM_RAW || profile->version <= LAST_OUTDATED_RAW);
}

static void put_reason(pt_output *text, const pt_report_job *job, const pt_orphan *orphan,
                       const pt_words *outdated) {
    if (orphan->group->profile.variant & PT_VARIANT_IR) {
        pt_put(text, "a PGO profile (-fprofile-generate) says nothing about source lines");
        return;
    }
    if (orphan->unmapped) {
        pt_putf(text, "its binary %s has no coverage mapping; rebuild it with -fcoverage-mapping",
                orphan->unmapped);
        return;
    }
    if (may_be_outdated(orphan, outdated)) {
        pt_putf(text, "its binary may be %s%s, whose coverage mapping is too old",
                outdated->items[0], outdated->count > 1 ? " or another" : "");
        return;
    }
    pt_put(text, orphan->build_id.size ? "found no binary with build id "
                                       : "found no binary with the same functions");
    pt_put_hex(text, orphan->build_id);
    if (orphan->lookalike)
        pt_putf(text, "; %s seems to have been rebuilt since, so run it again for a new profile",
                orphan->lookalike);
    else
        pt_putf(text, " in '%s'%s", job->places.items[0],
                job->settings->binaries.count > 1 ? " or the others" : "");
}

static pt_error *warn_of_orphan(const pt_report_job *job, const pt_orphan *orphan,
                                const pt_words *outdated) {
    PT_SCOPED(pt_output_free) pt_output text = {0};
    const pt_profile_group *group = orphan->group;
    pt_put(&text, job->profiles.files.items[group->first_input].path);
    if (group->input_count > 1)
        pt_putf(&text, " and %zu more", group->input_count - 1);
    pt_put(&text, ": ");
    put_reason(&text, job, orphan, outdated);
    PT_TRY(pt_output_finish(&text));
    return PT_SAY_WARNING(job->messenger, "%.*s", PT_STRING_ARGS(pt_output_text(&text)));
}

pt_error *pt_tell_of_orphans(const pt_report_job *job) {
    const pt_pairing *pairing = &job->pairing;
    PT_TRY(pt_tell_finder_problem(&job->finder, job->messenger));
    PT_SCOPED(pt_vector_release) pt_words outdated = {0};
    PT_TRY(warn_of_old_mappings(job, &outdated));
    bool any_is_lost = false;
    for (size_t i = 0; i < pairing->orphans.count; i++) {
        const pt_orphan *orphan = &pairing->orphans.items[i];
        if (i < NAMED_LIMIT)
            PT_TRY(warn_of_orphan(job, orphan, &outdated));
        any_is_lost |= !orphan->unmapped && !orphan->lookalike &&
                       !may_be_outdated(orphan, &outdated) &&
                       !(orphan->group->profile.variant & PT_VARIANT_IR);
    }
    if (pairing->orphans.count > NAMED_LIMIT)
        PT_TRY(PT_SAY_WARNING(job->messenger, "the profiles of %zu binaries are left out in all",
                              pairing->orphans.count));
    if (pairing->paired_count)
        return any_is_lost ? PT_SAY_NOTE(job->messenger, WHERE_TO_LOOK) : NULL;

    pt_error *error =
        pt_error_new(PT_ERROR_NOT_FOUND, "no profile belongs to a binary with a coverage mapping%s",
                     outdated.count ? " that can be read" : "");
    if (any_is_lost)
        pt_error_advise(error, WHERE_TO_LOOK);
    return pairing->binaries.count || outdated.count ? error
                                                     : pt_error_advise(error, PT_HOW_TO_INSTRUMENT);
}
