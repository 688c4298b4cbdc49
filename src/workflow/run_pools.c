#include "workflow/run_pools.h"

#include "base/output.h"
#include "base/text.h"
#include "workflow/run/strays.h"

bool pt_can_pool_by_build_id(pt_report_job *job, const char *const *command) {
    pt_finder *here = pt_report_new_finder(job);
    pt_error_free(pt_finder_search(here)); /* the command may be about to build them */
    PT_SCOPED(pt_vector_release) pt_words trees = {0};
    if (!here->binaries.count)
        pt_error_free(pt_add_named_build_trees(command, &here->arena, &trees));
    PT_SCOPED(pt_finder_free) pt_finder elsewhere = {
        .places = trees.items, .place_count = trees.count, .threads = here->threads};
    pt_error_free(pt_finder_search(&elsewhere));

    const pt_finder *finder = trees.count ? &elsewhere : here;
    bool all_have_ids = finder->binaries.count > 1;
    for (size_t i = 0; i < finder->binaries.count; i++)
        all_have_ids &= finder->binaries.items[i].build_ids[0].size > 0;
    return all_have_ids;
}

/* Whether the binary ran with LLVM's runtime, and without its build id in its profiles' names. */
static bool ran_in_open_pool(const pt_report_job *job, const pt_words *ours,
                             const pt_paired_binary *paired) {
    if (!paired->groups.count)
        return false;
    for (size_t i = 0; i < ours->count; i++)
        if (pt_same_file(ours->items[i], paired->binary.path))
            return false;
    const pt_profile_group *group = paired->groups.items[0];
    PT_SCOPED(pt_output_free) pt_output id = {0};
    pt_put_hex(&id, paired->binary.build_ids[0]);
    return !pt_contains(pt_string_of(job->profiles.files.items[group->first_input].path),
                        (pt_string){id.data, id.size});
}

pt_error *pt_warn_of_shared_pools(const pt_report_job *job, const pt_words *ours) {
    PT_SCOPED(pt_map_free) pt_map by_shape = {0};
    const pt_paired_binary *binaries = job->pairing.binaries.items;
    for (size_t i = 0; i < job->pairing.binaries.count; i++) {
        const pt_binary *binary = &binaries[i].binary;
        if (binaries[i].is_stale || !binary->shape || !binary->build_ids[0].size)
            continue;
        uint32_t twin;
        if (!pt_map_get(&by_shape, binary->shape, &twin)) {
            PT_TRY_ALLOC(pt_map_add(&by_shape, binary->shape, i));
        } else if (ran_in_open_pool(job, ours, &binaries[i]) ||
                   ran_in_open_pool(job, ours, &binaries[twin])) {
            return PT_SAY_WARNING(
                job->messenger,
                "%s and %s are so alike that LLVM's runtime may have mixed their counts; link "
                "them with $(proftally flags --link), or build them beforehand with LLVM 21 "
                "or later",
                binaries[twin].binary.path, binary->path);
        }
    }
    return NULL;
}
