/*
 * Starts a function of libc with a jump to its hook. The instructions that the jump covers move to
 * a page nearby, where the hook can still call them.
 */
#include "os/linux/x86_64/hooks.h"

#include "os/elf/binary.h"
#include "os/linux/x86_64/decode.h"

#include <string.h>
#include <sys/mman.h>

/*
 * Each row names a hook, and says where a static link has put its function. libc's other functions
 * go through these. The references are weak, so they add nothing to a link. Those to glibc's inner
 * names are hidden too, and so leave no trace in a dynamic one.
 */
typedef struct {
    int32_t distance;
    char name[28];
} row;

#define ROW(name, symbol)                                                                          \
    ".weak " #symbol "\n"                                                                          \
    "1: .long 0\n"                                                                                 \
    ".reloc 1b, R_X86_64_PLT32, " #symbol "\n"                                                     \
    ".asciz \"" #name "\"\n"                                                                       \
    ".org 1b + 32\n"
#define INNER_ROW(name, symbol) ".hidden " #symbol "\n" ROW(name, symbol)

extern const row pt_libc_rows[] __attribute__((visibility("hidden")));
extern const row pt_libc_rows_end[] __attribute__((visibility("hidden")));
// clang-format off
__asm__(".pushsection .rodata\n"
        ".balign 4\n"
        "pt_libc_rows:\n"
        ROW(sigaction, sigaction)
        INNER_ROW(sigprocmask, __sigprocmask)
        INNER_ROW(pthread_sigmask, __pthread_sigmask)
        ROW(sigsuspend, sigsuspend)
        ROW(ppoll, ppoll)
        INNER_ROW(pselect, __pselect)
        ROW(epoll_pwait, epoll_pwait)
        INNER_ROW(pthread_attr_setsigmask_np, __pthread_attr_setsigmask_internal)
        INNER_ROW(setcontext, __setcontext)
        INNER_ROW(swapcontext, __swapcontext)
        INNER_ROW(timer_create, ___timer_create)
        INNER_ROW(execve, __execve)
        ROW(fexecve, fexecve)
        INNER_ROW(posix_spawn, __posix_spawn)
        INNER_ROW(posix_spawnp, __posix_spawnp)
        INNER_ROW(prctl, __prctl)
        ROW(syscall, syscall)
        INNER_ROW(pthread_create, __pthread_create_2_1)
        ROW(clone, clone)
        INNER_ROW(__clone3, __clone3)
        ROW(_Fork, _Fork)
        INNER_ROW(mmap, __mmap64)
        ROW(mprotect, mprotect)
        ROW(pkey_mprotect, pkey_mprotect)
        INNER_ROW(_dl_open, _dl_open)
        ROW(malloc, malloc)
        INNER_ROW(read, __libc_read)
        INNER_ROW(write, __libc_write)
        /* These get no hook. The first two have run already, and two more only change user ids. */
        INNER_ROW(harmless, __tls_init_tp)
        INNER_ROW(glibc, __libc_setup_tls)
        INNER_ROW(harmless, __nptl_setxid)
        INNER_ROW(harmless, __nptl_setxid_sighandler)
        ROW(fork, fork)
        INNER_ROW(allocator, __malloc_fork_lock_parent)
        "pt_libc_rows_end:\n"
        ".popsection\n");
// clang-format on

enum { CALL = 0xe8, JUMP = 0xe9, JUMP_SIZE = 5, NO_OPERATION = 0x90 };

static uintptr_t address_in(const row *entry) {
    return (uintptr_t)entry + (uintptr_t)(intptr_t)entry->distance;
}

static const row *row_named(const char *name) {
    for (const row *entry = pt_libc_rows; entry < pt_libc_rows_end; entry++)
        if (strcmp(entry->name, name) == 0)
            return entry;
    return NULL;
}

/* Linkers give an undefined function the address 0, the load address, or a jump through a table. */
static bool is_function(const pt_binary *binary, uintptr_t address) {
    PT_FOR_EACH_HEADER(header, binary) {
        if (header->p_type == PT_LOAD && header->p_flags & PF_X && pt_is_defined(binary, address) &&
            pt_range_has(pt_memory_of(binary, header), address)) {
            const uint8_t *start = pt_skip_branch_target((const uint8_t *)address);
            return pt_decode(start).opcode != 0xff || pt_decode(start).modrm != 0x25;
        }
    }
    return false;
}

bool pt_is_watched_libc_function(uintptr_t address) {
    for (const row *entry = pt_libc_rows; entry < row_named("fork"); entry++)
        if (address_in(entry) == address)
            return true;
    return false;
}

bool pt_is_in_static_fork(uintptr_t address) {
    enum { MOST_BYTES_BEFORE_THE_CALL = 512 };
    return address - address_in(row_named("fork")) < MOST_BYTES_BEFORE_THE_CALL;
}

bool pt_has_static_libc_allocator(const pt_binary *program) {
    return is_function(program, address_in(row_named("allocator")));
}

/* Stores the distance from `end` to `to` at `field`, if it fits. */
static bool aim(uint8_t *field, const uint8_t *end, uintptr_t to) {
    intptr_t distance = (intptr_t)(to - (uintptr_t)end);
    if (distance != (int32_t)distance)
        return false;
    *(pt_any_u32 *)field = (uint32_t)distance;
    return true;
}

/* A breakpoint, or anything that may not go on to the next instruction. */
static bool must_stay(const pt_instruction *instruction) {
    unsigned opcode = instruction->opcode;
    return !instruction->size || opcode >> 4 == 7 || (opcode >> 4 == 0xe && opcode != CALL) ||
           opcode >> 4 == (PT_TWO_BYTES + 0x80) >> 4 || opcode == 0xc3 || opcode == 0xcc ||
           (opcode == 0xff && (instruction->modrm & 0x30) && (instruction->modrm & 0x38) != 0x30);
}

/* Returns how many bytes it has copied, enough for a jump; or 0. */
static size_t move_start(uint8_t *copy, const uint8_t *start) {
    size_t size = 0;
    while (size < JUMP_SIZE) {
        const uint8_t *at = start + size;
        pt_instruction instruction = pt_decode(at);
        uintptr_t operand = pt_relative_operand(&instruction, at, (uintptr_t)at);
        memcpy(copy + size, at, instruction.size);
        size += instruction.size;
        if (instruction.opcode == CALL) {
            instruction.immediate_size = 0; /* it is a distance, as a relative operand's is */
            operand = (uintptr_t)(start + size + (int32_t)*(const pt_any_u32 *)(start + size - 4));
        }
        if (must_stay(&instruction) ||
            (operand && !aim(copy + size - instruction.immediate_size - 4, copy + size, operand)))
            return 0;
    }
    copy[size] = JUMP;
    return aim(copy + size + 1, copy + size + JUMP_SIZE, (uintptr_t)start + size) ? size : 0;
}

/* A slot holds a jump to the hook, which may be far away, and then the function's old start. */
typedef struct {
    uint8_t jump[6];
    uint16_t moved_size;
    uintptr_t hook;
    uint8_t old_start[40];
    uint8_t *start;
} detour_slot;

static bool fill_slot(detour_slot *new, const pt_hook *hook, uintptr_t function) {
    uint8_t *start = (uint8_t *)pt_skip_branch_target((const uint8_t *)function);
    size_t skipped = (uintptr_t)start - function;
    *new = (detour_slot){.jump = {0xff, 0x25, 2}, .hook = hook->function, .start = start};
    memcpy(new->old_start, (const void *)function, skipped);
    new->moved_size = (uint16_t)move_start(new->old_start + skipped, start);
    uint8_t trial[4];
    return new->moved_size && aim(trial, start + JUMP_SIZE, (uintptr_t)new);
}

/* ThreadSanitizer, in the tests' build of the runtime, takes code for read-only. */
__attribute__((no_sanitize("thread"))) static void divert(const detour_slot *filled) {
    uint32_t distance = (uint32_t)((const uint8_t *)filled - (filled->start + JUMP_SIZE));
    volatile uint8_t *bytes = filled->start;
    for (size_t i = 0; i < filled->moved_size; i++)
        bytes[i] = i == 0          ? JUMP
                   : i < JUMP_SIZE ? (uint8_t)(distance >> 8 * (i - 1))
                                   : NO_OPERATION;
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
    if (libc->is_program && !is_function(libc, address_in(row_named("glibc"))))
        return false; /* the rows are not right for any other */
    size_t size = pt_os_page_size();
    long page = PT_CALL(mmap, (libc->base & -size) - size, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, PT_NO_FILE, 0);
    if (pt_status_of(page))
        return false;
    detour_slot *end = (detour_slot *)page;
    bool is_whole = true;
    PT_FOR_EACH_HOOK(hook, hooks) {
        const row *entry = row_named(hook->name);
        uintptr_t function = !entry             ? 0
                             : libc->is_program ? address_in(entry)
                                                : pt_find_function(libc, hook->name);
        /* A compiler may count on knowing which registers the program's own malloc changes. */
        if (!is_function(libc, function) ||
            (entry == row_named("malloc") && !pt_has_static_libc_allocator(libc)))
            continue;
        if (fill_slot(end, hook, function))
            *hook->target = (uintptr_t)end++->old_start;
        else
            is_whole &= hook->flags & PT_HOOK_OPTIONAL;
    }
    bool may_change =
        !PT_CALL(mprotect, page, size, PROT_READ | PROT_EXEC) && protect_code(libc, PROT_WRITE);
    for (const detour_slot *filled = (detour_slot *)page; may_change && filled < end; filled++)
        divert(filled);
    protect_code(libc, 0);
    if (may_change && pt_real_sigaction())
        pt_own_host.set_action = (pt_action_setter *)pt_real_sigaction();
    return may_change && is_whole;
}
