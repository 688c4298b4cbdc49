/* Linux stands in for the other systems, so that the tests can run this back end. */
#include "core/hash.h"
#include "os/posix/identity.h"
#include "os/unix/host_state.h"

#include <sys/auxv.h>

extern char __libc_single_threaded __attribute__((weak));

bool pt_os_has_one_thread(void) { return &__libc_single_threaded && __libc_single_threaded; }
bool pt_has_started_threads(void) { return &__libc_single_threaded && !__libc_single_threaded; }

uintptr_t pt_auxiliary_value(unsigned long type) {
    return (uintptr_t)PT_RESULT_OF(getauxval(type));
}

bool pt_os_is_privileged(void) { return pt_auxiliary_value(AT_SECURE); }

uint64_t pt_os_start_time(void) { return 0; }

/* Each boot mounts /proc anew. */
uint64_t pt_find_scope(void) {
    struct stat boot;
    struct stat namespace;
    if (pt_call_stat("/proc", &boot) || pt_call_stat("/proc/self/ns/pid", &namespace))
        return 0;
    return pt_hash_word((uint64_t)boot.st_ctime, namespace.st_ino);
}

uint64_t pt_seed_of_program(void) {
    return pt_hash_bytes(0, (const void *)pt_auxiliary_value(AT_RANDOM), 16);
}

pt_bus_cause pt_cause_of(const siginfo_t *info) {
    return info->si_code > 0 ? PT_BUS_LACKS_DATA : PT_BUS_WAS_SENT;
}
