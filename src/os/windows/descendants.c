/* This process joins a job, and so does all that it starts from then on. */
#include "os/system/processes.h"

#include <windows.h>

static HANDLE job;

void pt_watch_descendants(void) {
    if (job || !(job = CreateJobObjectW(NULL, NULL)))
        return;
    /* A child that asks to leave would otherwise fail to start. */
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_BREAKAWAY_OK};
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, GetCurrentProcess());
}

bool pt_has_descendants(void) {
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION counts;
    return !QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &counts,
                                      sizeof counts, NULL) ||
           counts.ActiveProcesses != 1;
}
