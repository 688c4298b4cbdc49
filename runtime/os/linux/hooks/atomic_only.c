/* Processors other than x86-64 have the hooks, but no private counters for them to guard. */
#include "os/linux/hooks/hooks.h"

#include "os/unix/unwatched.c" // NOLINT(bugprone-suspicious-include)

// NOLINTBEGIN(misc-unused-parameters)
bool pt_is_early_child(void) { return false; }
void pt_report_hazard(const pt_binary *culprit, const char *reason) {}
void pt_start_threads(pt_watch *watch) {}
pt_thread *pt_announced_thread(pt_watch *watch) { return NULL; }
const char *pt_search_code(pt_watch *watch, const pt_binary **culprit) { return REASON; }
void pt_tick_if_due(void) {}
void pt_before_dlclose(const void *handle) {}

uintptr_t pt_before_dlopen(uintptr_t real, const char *name, int mode, uintptr_t caller) {
    return real;
}

int pt_create_thread(pt_thread_creator *create, void *handle, const void *attributes,
                     void *(*routine)(void *), void *argument) {
    return create(handle, attributes, routine, argument);
}
// NOLINTEND(misc-unused-parameters)
