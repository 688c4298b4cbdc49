#include "core/hash.h"
#include "os/posix/bsd.h"
#include "os/posix/identity.h"
#include "os/unix/host_state.h"

bool pt_os_has_one_thread(void) { return !pthread_is_threaded_np(); }
bool pt_has_started_threads(void) { return pthread_is_threaded_np(); }

bool pt_os_is_privileged(void) { return issetugid(); }

uint64_t pt_find_scope(void) {
    char boot[40] = "";
    return pt_ask_kernel("kern.bootsessionuuid", boot, sizeof boot)
               ? pt_hash_bytes(0, boot, sizeof boot)
               : 0;
}

/* The guard is one word, so the address of the arguments, which is random too, helps to hide it. */
uint64_t pt_seed_of_program(void) {
    return pt_hash_word((uint64_t)__stack_chk_guard[0], (uintptr_t)*_NSGetArgv());
}

/* The kernel gives every SIGBUS the same code, so only the address can tell. */
pt_bus_cause pt_cause_of(const siginfo_t *info) {
    (void)info;
    return PT_BUS_UNKNOWN;
}
