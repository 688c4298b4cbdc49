#include "os/unix/calls.h"

#include <signal.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

uint64_t pt_os_process_number(void) { return (uint64_t)PT_CALL(getpid); }

uint64_t pt_os_processor_time(void) {
    PT_CALL_TIME time = {0};
    PT_CALL(clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

pt_process_fate pt_fate_of_number(const pt_process_id *other, const pt_process_id *self) {
    if (other->number == self->number && other->program == self->program)
        return PT_PROCESS_RUNS;
    if (!self->scope || other->scope != self->scope || !other->number || other->number > INT32_MAX)
        return PT_PROCESS_OUT_OF_SIGHT;
    bool ended = other->number == self->number || PT_CALL(kill, (pid_t)other->number, 0) == -ESRCH;
    return ended ? PT_PROCESS_ENDED : PT_PROCESS_RUNS;
}

pt_status pt_os_host_name(char *name, size_t size) {
    struct utsname system = {0};
    PT_CHECK(pt_status_of(PT_CALL(uname, &system)));
    if (strlen(system.nodename) >= size)
        return ENAMETOOLONG;
    memcpy(name, system.nodename, strlen(system.nodename) + 1);
    return PT_OK;
}
