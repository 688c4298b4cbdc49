/*
 * LLVM's runtime pools programs of one shape, such as two small tests of one library, in one file.
 * From LLVM 21 on, %b in the pattern keeps them apart, but a program without a build id then
 * ignores the whole pattern. Our runtime never mixes programs.
 */
#ifndef PT_WORKFLOW_RUN_POOLS_H
#define PT_WORKFLOW_RUN_POOLS_H

#include "workflow/report_job.h"

/* Before the run: whether %b is needed and safe, judging by the binaries that exist already. */
bool pt_can_pool_by_build_id(pt_report_job *job, const char *const *command);

/*
 * After the report: names two programs whose counts may have been mixed, if there are any. `ours`
 * are binaries that are known to have our runtime.
 */
pt_error *pt_warn_of_shared_pools(const pt_report_job *job, const pt_words *ours);

#endif
