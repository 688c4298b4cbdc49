#include "core/hash.h"
#include "os/posix/bsd.h"
#include "os/posix/identity.h"
#include "os/unix/host_state.h"

#include <link.h>

/* <stdio.h> declares __isthreaded, which is set before a second thread starts. */
bool pt_os_has_one_thread(void) { return !__isthreaded; }
bool pt_has_started_threads(void) { return __isthreaded; }

bool pt_os_is_privileged(void) { return issetugid(); }

static bool is_on(const char *setting) {
    int value = 0;
    return pt_ask_kernel(setting, &value, sizeof value) && value;
}

/*
 * The kernel denies that a process exists if it is in another jail, or if a setting hides it. A
 * jail does not know its own number, so its root and its name stand for it.
 */
uint64_t pt_find_scope(void) {
    struct {
        uint8_t boot[16];
        uint64_t user, group;
        pt_file_id root;
        char jail[256];
    } scope = {0};
    if (!pt_ask_kernel("kern.boot_id", scope.boot, sizeof scope.boot))
        return 0;
    if (!is_on("security.bsd.see_other_uids") || !is_on("security.bsd.see_other_gids")) {
        scope.user = getuid();
        scope.group = getgid();
    }
    struct stat root;
    if (is_on("security.jail.jailed")) {
        if (pt_call_stat("/", &root) ||
            !pt_ask_kernel("kern.hostname", scope.jail, sizeof scope.jail))
            return 0;
        scope.root = (pt_file_id){root.st_dev, root.st_ino};
    }
    return pt_hash_bytes(0, &scope, sizeof scope);
}

/* A static program sets the guard up after the runtime, but has only one copy of that. */
uint64_t pt_seed_of_program(void) {
    uint64_t seed = 0;
    if (__stack_chk_guard[0])
        return pt_hash_bytes(0, __stack_chk_guard, sizeof __stack_chk_guard);
    PT_CALL(getentropy, &seed, sizeof seed);
    return seed;
}

pt_bus_cause pt_cause_of(const siginfo_t *info) {
    if (info->si_code == SI_NOINFO || info->si_code >= SI_USER)
        return PT_BUS_WAS_SENT;
    return info->si_code == BUS_OBJERR ? PT_BUS_LACKS_DATA : PT_BUS_OTHER_FAULT;
}

static _Atomic uintptr_t program_headers, program_header_count;

static int note_program(struct dl_phdr_info *first, size_t size, void *unused) {
    (void)size, (void)unused;
    program_header_count = first->dlpi_phnum;
    program_headers = (uintptr_t)first->dlpi_phdr;
    return 1;
}

/* elf_aux_info does not give these, so the first call asks the loader, and takes its lock. */
uintptr_t pt_auxiliary_value(unsigned long type) {
    if (!program_headers)
        dl_iterate_phdr(note_program, NULL);
    return type == AT_PHDR ? program_headers : type == AT_PHNUM ? program_header_count : 0;
}
