/*
 * Starts a function of libc with a jump to its hook. The instructions that the jump covers move to
 * a page nearby, where the hook can still call them.
 */
#include "os/linux/hooks/hooks.h"

#include "os/elf/binary.h"

#include <string.h>
#include <sys/mman.h>

/*
 * Each row names a hook, and says where a static link has put its function. libc's other functions
 * go through these. The references are weak, so they add nothing to a link. Those to libc's inner
 * names are hidden too, and so leave no trace in a dynamic one. Releases of glibc differ in them.
 */
#ifdef __x86_64__ /* a distance costs the loader nothing */
typedef struct {
    int32_t place;
    char name[28];
} row;

#define ROW_SECTION ".rodata"
#define ROW_START(symbol) "1: .long 0\n.reloc 1b, R_X86_64_PLT32, " #symbol "\n"
#define ROW_END ".org 1b + 32\n"

static uintptr_t address_in(const row *entry) {
    return (uintptr_t)entry + (uintptr_t)(intptr_t)entry->place;
}
#else
typedef struct {
    uintptr_t place;
    char name[40 - sizeof(uintptr_t)];
} row;

#define ROW_SECTION ".data.rel.ro,\"aw\""
#define ROW_START(symbol) "1: .dc.a " #symbol "\n"
#define ROW_END ".org 1b + 40\n"

static uintptr_t address_in(const row *entry) { return entry->place; }
#endif

#define ROW(name, symbol) ".weak " #symbol "\n" ROW_START(symbol) ".asciz \"" #name "\"\n" ROW_END
#define INNER_ROW(name, symbol) ".hidden " #symbol "\n" ROW(name, symbol)

extern const row pt_libc_rows[] __attribute__((visibility("hidden")));
extern const row pt_libc_rows_end[] __attribute__((visibility("hidden")));
// clang-format off
__asm__(".pushsection " ROW_SECTION "\n"
        ".balign 8\n"
        "pt_libc_rows:\n"
        ROW(sigaction, sigaction)
        ROW(pthread_sigmask, pthread_sigmask)
        ROW(sigsuspend, sigsuspend)
        ROW(ppoll, ppoll)
        ROW(epoll_pwait, epoll_pwait)
        ROW(fexecve, fexecve)
        ROW(syscall, syscall)
        ROW(chroot, chroot)
        ROW(clone, clone)
        ROW(_Fork, _Fork)
        ROW(mprotect, mprotect)
#ifdef __GLIBC__
        INNER_ROW(sigprocmask, __sigprocmask)
        INNER_ROW(pselect, __pselect)
        INNER_ROW(pthread_attr_setsigmask_np, __pthread_attr_setsigmask_internal)
        INNER_ROW(setcontext, __setcontext)
        INNER_ROW(swapcontext, __swapcontext)
        INNER_ROW(timer_create, ___timer_create)
        INNER_ROW(timer_create, __timer_create_new)
        INNER_ROW(execve, __execve)
        INNER_ROW(posix_spawn, __posix_spawn)
        INNER_ROW(posix_spawnp, __posix_spawnp)
        INNER_ROW(prctl, __prctl)
        INNER_ROW(pthread_create, __pthread_create_2_1)
        INNER_ROW(__clone3, __clone3)
        INNER_ROW(mmap, __mmap64)
        ROW(pkey_mprotect, pkey_mprotect)
        INNER_ROW(_dl_open, _dl_open)
        ROW(malloc, malloc)
        INNER_ROW(read, __libc_read)
        INNER_ROW(write, __libc_write)
#ifdef __i386__
        ROW(__ppoll64, __ppoll64)
        ROW(__pselect64, __pselect64)
#endif
        /* These get no hook. They have run, change user ids, ask about CET, or have handlers. */
        INNER_ROW(harmless, __tls_init_tp)
        INNER_ROW(libc, __libc_setup_tls)
        INNER_ROW(harmless, __nptl_setxid)
        INNER_ROW(setxid, __nptl_setxid_sighandler)
        ROW(harmless, __libc_start_main)
        INNER_ROW(harmless, _dl_cet_open_check)
        ROW(fork, fork)
        INNER_ROW(allocator, __malloc_fork_lock_parent)
#else
        ROW(pselect, pselect)
        ROW(timer_create, timer_create)
        ROW(execve, execve)
        ROW(posix_spawn, posix_spawn)
        ROW(prctl, prctl)
        ROW(arch_prctl, arch_prctl)
        ROW(pthread_create, pthread_create)
        ROW(mmap, mmap)
        INNER_ROW(malloc, __libc_malloc_impl)
        ROW(read, read)
        ROW(write, write)
#ifdef __i386__
        ROW(__ppoll_time64, __ppoll_time64)
        ROW(__pselect_time64, __pselect_time64)
#endif
        /* These get no hook. The first has run already. */
        INNER_ROW(libc, __set_thread_area)
        ROW(fork, fork)
#endif
        "pt_libc_rows_end:\n"
        ".popsection\n");
// clang-format on

static bool has_name(const row *entry, const char *name) {
    return entry->name[0] == name[0] && entry->name[1] == name[1] && strcmp(entry->name, name) == 0;
}

static const row *row_named(const char *name) {
    for (const row *entry = pt_libc_rows; entry < pt_libc_rows_end; entry++)
        if (has_name(entry, name))
            return entry;
    return NULL;
}

/* Linkers give an undefined function the address 0, the load address, or a jump through a table. */
static bool is_function(const pt_binary *binary, uintptr_t address) {
    PT_FOR_EACH_HEADER(header, binary) {
        if (header->p_type == PT_LOAD && header->p_flags & PF_X && pt_is_defined(binary, address) &&
            pt_range_has(pt_memory_of(binary, header), address))
            return !pt_is_linker_stub(address);
    }
    return false;
}

/* 0 if the static program lacks it. */
static uintptr_t find_in_rows(const pt_binary *program, const char *name) {
    for (const row *entry = pt_libc_rows; entry < pt_libc_rows_end; entry++)
        if (has_name(entry, name) && is_function(program, address_in(entry)))
            return address_in(entry);
    return 0;
}

/* An older glibc gives this function no name, but has made it a signal's handler by now. */
static uintptr_t setxid_handler;

static void find_setxid_handler(const pt_binary *program) {
    enum { SETXID_SIGNAL = 33 };
    uintptr_t action[5] = {0}; /* as the kernel has it */
    if (PT_IS_GLIBC && find_in_rows(program, "pthread_create") && !find_in_rows(program, "setxid"))
        PT_CALL(rt_sigaction, SETXID_SIGNAL, NULL, action, PT_SIGNAL_SET_SIZE);
    setxid_handler = action[0];
}

bool pt_is_watched_libc_code(uintptr_t address, size_t reach) {
    if (address == setxid_handler)
        return true;
    const row *last = row_named("fork");
    for (const row *entry = pt_libc_rows; entry <= last; entry++)
        if (address - address_in(entry) <= reach)
            return true;
    return false;
}

bool pt_is_in_static_fork(uintptr_t address) {
    enum { MOST_BYTES_BEFORE_THE_CALL = 512 };
    return address - address_in(row_named("fork")) < MOST_BYTES_BEFORE_THE_CALL;
}

bool pt_has_static_libc_allocator(const pt_binary *program) {
    return find_in_rows(program, "allocator");
}

static bool protect_code(const pt_binary *binary, int more_rights) {
    bool succeeded = true;
    PT_FOR_EACH_HEADER(header, binary) {
        if (header->p_type == PT_LOAD && header->p_flags & PF_X)
            succeeded &= !pt_protect_segment(binary, header, more_rights);
    }
    return succeeded;
}

bool pt_install_detours(const pt_binary *libc, pt_hook_list *hooks) {
    if (libc->is_program && !find_in_rows(libc, "libc"))
        return false; /* the rows are not right for any other */
    if (libc->is_program)
        find_setxid_handler(libc);
    size_t size = pt_os_page_size();
    uint8_t *below = (uint8_t *)((libc->base & -size) - size);
    long page = pt_call_mmap(below, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                             PT_NO_FILE, 0);
    if (pt_status_of(page))
        return false;
    pt_detour *end = (pt_detour *)page;
    bool is_whole = true;
    PT_FOR_EACH_HOOK(hook, hooks) {
        const row *entry = row_named(hook->name);
        uintptr_t function = !entry             ? 0
                             : libc->is_program ? find_in_rows(libc, hook->name)
                                                : pt_find_function(libc, hook->name);
        /* A compiler may count on knowing which registers the program's own malloc changes. */
        if (!is_function(libc, function) ||
            (PT_IS_GLIBC && has_name(entry, "malloc") && !pt_has_static_libc_allocator(libc)))
            continue;
        /* From glibc 2.32 on this calls pthread_sigmask, and a mask must be opened only once. */
        if (has_name(entry, "sigprocmask") && &__libc_single_threaded)
            continue;
        if (pt_prepare_detour(end, function, hook->function))
            *hook->target = (uintptr_t)end++->old_start;
        else
            is_whole &= hook->flags & PT_HOOK_OPTIONAL;
    }
    bool may_change =
        !PT_CALL(mprotect, page, size, PROT_READ | PROT_EXEC) && protect_code(libc, PROT_WRITE);
    for (const pt_detour *filled = (pt_detour *)page; may_change && filled < end; filled++)
        pt_divert(filled);
    protect_code(libc, 0);
    if (may_change && pt_real_sigaction())
        pt_own_host.set_action = (pt_action_setter *)pt_real_sigaction();
    hooks->are_in_place = may_change;
    return may_change && is_whole;
}
