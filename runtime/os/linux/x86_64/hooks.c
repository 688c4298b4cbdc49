/* What stands between the host and those functions of libc that the runtime must know about. */
#include "os/linux/x86_64/watch.h"

#include "os/linux/system_call.h"

#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>

/* ---- Functions that are only looked at. The hook then jumps to them, and leaves no frame. ---- */

enum {
    /* Otherwise a function's kind is the number of the system call that it makes. */
    ANY_SYSTEM_CALL = -1,
    LIBC_CLONE = -2,
    THREAD_SETUP = -3,
    LOADER = -4,
    LOOKUP = -5,
    COMMON = -6,
};

static const struct {
    char name[24];
    int kind;
} observed[] = {
    /* glibc calls one of these two in the loader for every thread, also for its own helpers. */
    {"_dl_allocate_tls", THREAD_SETUP},
    {"_dl_allocate_tls_init", THREAD_SETUP},
    {"syscall", ANY_SYSTEM_CALL},
    {"clone", LIBC_CLONE},
    {"__clone", LIBC_CLONE},
    {"_Fork", SYS_fork},
    {"prctl", SYS_prctl},
    {"arch_prctl", SYS_arch_prctl},
    {"modify_ldt", SYS_modify_ldt},
    {"mmap", SYS_mmap},
    {"mmap64", SYS_mmap},
    {"mprotect", SYS_mprotect},
    {"pkey_mprotect", SYS_mprotect},
    {"dlopen", LOADER},
    {"dlmopen", LOADER},
    {"dlclose", LOADER},
    {"dlsym", LOOKUP},
    {"dlvsym", LOOKUP},
    /* These are only chances for a tick. */
    {"malloc", COMMON},
    {"calloc", COMMON},
    {"realloc", COMMON},
    {"read", COMMON},
    {"write", COMMON},
    {"fread", COMMON},
    {"fwrite", COMMON},
    {"fgets", COMMON},
};
enum { OBSERVED_COUNT = sizeof observed / sizeof observed[0], ENTRY_SIZE = 32 };
__attribute__((used)) uintptr_t pt_observed_targets[OBSERVED_COUNT];

/* An entry of ENTRY_SIZE bytes for each. None of the functions takes a floating-point argument. */
extern const char pt_hook_entries[] __attribute__((visibility("hidden")));
_Static_assert(OBSERVED_COUNT == 26, "below are 26 entries, of which the last 8 are COMMON");
__asm__(".text\n"
        ".balign 32\n"
        ".hidden pt_hook_entries\n"
        ".type pt_hook_entries, @function\n"
        "pt_hook_entries:\n"
        ".cfi_startproc\n"
        ".set .Lindex, 0\n"
        ".rept 26\n"
        "endbr64\n"
        ".if .Lindex >= 18\n"
        "cmpq $0, pt_own_watch(%rip)\n"
        "jne 2f\n"
        "jmp *pt_observed_targets + 8 * .Lindex(%rip)\n"
        "2:\n"
        ".endif\n"
        "mov $.Lindex, %r11d\n"
        "jmp 1f\n"
        ".balign 32\n"
        ".set .Lindex, .Lindex + 1\n"
        ".endr\n"
        "1:\n"
        ".irp name, rax, r9, r8, rcx, rdx, rsi, rdi\n"
        "push %\\name\n"
        ".cfi_adjust_cfa_offset 8\n"
        ".endr\n"
        "mov %r11d, %edi\n"
        "mov %rsp, %rsi\n"
        "call pt_observe_call\n"
        "mov %rax, %r11\n"
        ".irp name, rdi, rsi, rdx, rcx, r8, r9, rax\n"
        "pop %\\name\n"
        ".cfi_adjust_cfa_offset -8\n"
        ".endr\n"
        "jmp *%r11\n"
        ".cfi_endproc\n");

static void pass_hazard(pt_host *host, const void *reason) {
    host->events->hazard(host->process, reason);
}

static void report_hazard(const char *reason) {
    if (pt_own_watch.is_active)
        pt_call_locked(&pt_own_host, pass_hazard, reason);
}

static void pass_bare_fork(pt_host *host, const void *unused) {
    (void)unused;
    host->events->before_bare_fork(host->process);
}

static void before_clone(unsigned long flags) {
    if (flags & CLONE_VM && flags & CLONE_VFORK) /* the child runs in its parent's place */
        return;
    report_hazard("the program starts a thread or process past libc's own calls");
    if (!(flags & CLONE_THREAD))
        pt_call_locked(&pt_own_host, pass_bare_fork, NULL);
}

static void before_seccomp(void) {
    report_hazard("the program has a seccomp filter");
    if (!pt_own_host.is_sandboxed &&
        pt_os_process_number() == pt_own_host.process_number) /* and not its child of vfork */
        pt_own_host.is_sandboxed = true;
}

static void before_prctl(int option) {
    enum { DISPATCH_SYSTEM_CALLS = 59, DENY_WRITABLE_CODE = 65 };
    if (option == PR_SET_SECCOMP)
        before_seccomp();
    else if (option == DISPATCH_SYSTEM_CALLS || option == DENY_WRITABLE_CODE)
        report_hazard("the program restricts itself");
}

static void before_system_call(long number, const unsigned long *arguments) {
    enum {
        SET_STRICT = 0,
        SET_FILTER = 1,
        FIRST_GS_OR_FS_CODE = 0x1001,
        LAST_GS_OR_FS_CODE = 0x1004
    };
    int first = (int)arguments[0];
    if (number == SYS_clone)
        before_clone(arguments[0]);
    else if (number == SYS_clone3 && arguments[0] && arguments[1])
        before_clone(*(const unsigned long *)arguments[0]);
    else if (number == SYS_fork)
        before_clone(0);
    else if (number == SYS_prctl)
        before_prctl(first);
    else if (number == SYS_seccomp &&
             ((first == SET_STRICT && !(int)arguments[1]) || (first == SET_FILTER && arguments[2])))
        before_seccomp(); /* the other forms only ask what the kernel can do */
    else if (number == SYS_modify_ldt ||
             (number == SYS_arch_prctl && first >= FIRST_GS_OR_FS_CODE &&
              first <= LAST_GS_OR_FS_CODE))
        report_hazard("the program uses the GS register");
    else if ((number == SYS_mmap || number == SYS_mprotect) && arguments[2] & PROT_EXEC)
        report_hazard("the program makes or changes code as it runs");
}

/* A function that the host looks up by name is called past the hooks. */
static void before_lookup(const char *name) {
    for (size_t i = 0; name && i < OBSERVED_COUNT; i++)
        if (observed[i].kind != COMMON && strcmp(name, observed[i].name) == 0)
            report_hazard("the program looks up a function that the runtime must watch");
}

/* Returns the function to go on to. */
uintptr_t pt_observe_call(unsigned index, const unsigned long *arguments);
uintptr_t pt_observe_call(unsigned index, const unsigned long *arguments) {
    switch (observed[index].kind) {
    case ANY_SYSTEM_CALL:
        before_system_call((int)arguments[0], arguments + 1);
        break;
    case LIBC_CLONE:
        before_clone((unsigned)arguments[2]);
        break;
    case THREAD_SETUP:
        if (!pt_thread_was_announced(pt_own_host.watch))
            report_hazard("libc starts a thread that the program's pthread_create did not ask for");
        break;
    case LOADER:
        report_hazard("the program loads libraries as it runs");
        pt_wait_for_inspection();
        break;
    case LOOKUP:
        before_lookup((const char *)arguments[1]);
        break;
    case COMMON:
        pt_tick_if_due();
        break;
    default:
        before_system_call(observed[index].kind, arguments);
    }
    return pt_observed_targets[index];
}

/* ---- Functions that are wrapped ---- */

enum { PTHREAD_CREATE, THRD_CREATE, WRAPPED_COUNT };
static uintptr_t wrapped_targets[WRAPPED_COUNT];

static int hook_pthread_create(void *handle, const void *attributes, void *(*routine)(void *),
                               void *argument) {
    return pt_create_thread((pt_thread_creator *)wrapped_targets[PTHREAD_CREATE], handle,
                            attributes, routine, argument);
}

/* A C11 thread returns an int, in the register that a pointer would be in. Success is 0. */
static int create_c11_thread(void *handle, const void *attributes, void *(*routine)(void *),
                             void *argument) {
    (void)attributes;
    return ((int (*)(void *, void *(*)(void *), void *))wrapped_targets[THRD_CREATE])(
        handle, routine, argument);
}

static int hook_thrd_create(void *handle, void *(*routine)(void *), void *argument) {
    return pt_create_thread(create_c11_thread, handle, NULL, routine, argument);
}

static pt_import wrap(const char *name, uintptr_t hook, size_t function) {
    return (pt_import){.name = name, .hook = hook, .target = &wrapped_targets[function]};
}

const char *pt_install_hooks(void) {
    pt_watch *watch = pt_own_host.watch;
    enum { IMPORT_COUNT = WRAPPED_COUNT + OBSERVED_COUNT + PT_SIGNAL_HOOK_COUNT + 1 };
    pt_import imports[IMPORT_COUNT] = {
        wrap("pthread_create", (uintptr_t)hook_pthread_create, PTHREAD_CREATE),
        wrap("thrd_create", (uintptr_t)hook_thrd_create, THRD_CREATE),
    };
    pt_import *first_observed = imports + WRAPPED_COUNT;
    for (size_t i = 0; i < OBSERVED_COUNT; i++)
        first_observed[i] = (pt_import){.name = observed[i].name,
                                        .hook = (uintptr_t)pt_hook_entries + i * ENTRY_SIZE,
                                        .target = &pt_observed_targets[i],
                                        .is_optional = observed[i].kind == COMMON};
    pt_list_signal_hooks(first_observed + OBSERVED_COUNT);
    pt_import *fork_handlers = &imports[IMPORT_COUNT - 1];
    fork_handlers->name = "__register_atfork";
    if (!pt_redirect_imports(watch, imports, IMPORT_COUNT))
        return "a library's calls to libc cannot be watched";
    /* An allocator is called, and may add handlers, before its own binary's constructors. */
    watch->has_early_fork_handlers = fork_handlers->is_imported;
    for (const pt_binary *at = pt_binaries_of(watch);
         at < pt_binaries_of(watch) + watch->binary_count; at++)
        watch->has_early_fork_handlers |= pt_has_runtime(at) && pt_find_function(at, "malloc");
    for (size_t i = 0; i < OBSERVED_COUNT; i++)
        watch->may_have_cloned |=
            first_observed[i].is_imported &&
            (observed[i].kind == LIBC_CLONE || observed[i].kind == ANY_SYSTEM_CALL);
    if (pt_find_function(pt_binaries_of(watch), "pthread_create"))
        return "the program defines pthread_create";
    if (!first_observed[0].is_imported || !first_observed[1].is_imported)
        return "this libc can start threads unseen";
    return NULL;
}
