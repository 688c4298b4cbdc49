/*
 * Reading every record is most of what a short run of a large program would pay at start-up. A
 * pool that the same binary has written to already holds the answers.
 */
#ifndef PT_POSIX_RECALL_H
#define PT_POSIX_RECALL_H

#include "posix/records.h"

/* Whether the module is large, and its build id can stand for its records in its identity. */
bool pt_is_worth_recalling(const pt_module *module);

/* Does the work of pt_survey_records, if the pattern's pool shows that there are no value sites. */
bool pt_recall_survey(pt_module *module, const char *pattern, uint64_t identity,
                      pt_record_survey *survey);

#endif
