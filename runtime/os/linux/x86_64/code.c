/*
 * Finds counter updates and hazards in a binary's code, and rewrites the updates.
 *
 * Bytes that look like an update can be the end of one instruction and the start of the next. So
 * only a function that the unwind table delimits is changed, and only if decoding it from its first
 * byte ends exactly on its last. An update that is passed over stays atomic, and so stays right.
 */
#include "os/linux/hooks/hooks.h"

#include "os/elf/binary.h"
#include "os/linux/system_call.h"
#include "os/linux/x86_64/constants.h"

#include <emmintrin.h>
#include <string.h>
#include <sys/mman.h>

#define USES_GS "uses the GS register"
#define MAKES_OWN_CALLS "makes system calls of its own that could start threads"

enum {
    SYSCALL = PT_TWO_BYTES + 0x05,
    GROUP_15 = PT_TWO_BYTES + 0xae,
    BREAKPOINT = 0xcc,
    LEA = 0x8d
};

static bool is_code(const pt_program_header *header) {
    return header->p_type == PT_LOAD && header->p_flags & PF_X;
}

/* ---- The unwind table: pairs of distances from its own start, to a function and its entry. ----
 */

typedef struct {
    const uint8_t *start;
    const int32_t (*rows)[2];
    size_t count;
} function_table;

static function_table functions_of(const pt_binary *binary) {
    /* Version 1, and the encodings that every linker writes. */
    static const uint8_t usual[] = {1, 0x1b, 0x03, 0x3b};
    pt_range table = pt_find_header(binary, PT_GNU_EH_FRAME);
    if (table.size < 12 || memcmp(table.begin, usual, sizeof usual) != 0)
        return (function_table){0};
    size_t count = ((const pt_any_u32 *)table.begin)[2];
    return (function_table){table.begin, (const void *)(table.begin + 12),
                            count <= (table.size - 12) / 8 ? count : 0};
}

/* Empty unless the function lies within `code`, and its entry has the usual encoding. */
static pt_range function_at(const function_table *table, size_t row, pt_range code) {
    uint8_t *start = (uint8_t *)table->start + table->rows[row][0];
    const pt_any_u32 *entry = (const pt_any_u32 *)(table->start + table->rows[row][1]);
    if (!pt_range_has(code, (uintptr_t)start) ||
        ((const uint8_t *)(entry + 2) + (int32_t)entry[2] != start &&
         entry[2] != (uintptr_t)start) ||
        entry[3] > (size_t)(code.begin + code.size - start))
        return (pt_range){0};
    return (pt_range){start, entry[3]};
}

/* The last function that starts at or before the address. */
static pt_range function_before(const function_table *table, const uint8_t *address,
                                pt_range code) {
    size_t below = 0; /* how many start at or before the address */
    for (size_t above = table->count; below < above;) {
        size_t middle = below + (above - below) / 2;
        if (table->start + table->rows[middle][0] <= address)
            below = middle + 1;
        else
            above = middle;
    }
    return below ? function_at(table, below - 1, code) : (pt_range){0};
}

/* Never reads past the end of `code`. */
static inline __attribute__((always_inline)) pt_instruction decode_in(pt_range code,
                                                                      const uint8_t *at) {
    size_t left = (size_t)(code.begin + code.size - at);
    uint8_t padded[PT_DECODER_REACH];
    if (left < sizeof padded) {
        memset(padded, 0, sizeof padded);
        at = memcpy(padded, at, left);
    }
    pt_instruction instruction = pt_decode(at);
    instruction.size = instruction.size <= left ? instruction.size : 0;
    return instruction;
}

/* ---- Hazards ---- */

/* Whether private counters would survive this system call, whatever its arguments. */
static bool is_harmless_call(long number) {
    static const long harmful[] = {SYS_clone,   SYS_clone3,     SYS_fork,      SYS_prctl,
                                   SYS_seccomp, SYS_arch_prctl, SYS_modify_ldt};
    for (size_t i = 0; i < sizeof harmful / sizeof harmful[0]; i++)
        if (number == harmful[i])
            return false;
    return true;
}

/* Whether this system call could block SIGBUS, or set its action. */
static bool is_signal_call(const pt_constants *constants) {
    long first = constants->of[PT_RDI];
    if (constants->of[PT_RAX] == SYS_rt_sigprocmask)
        return first == SIG_BLOCK || first == SIG_SETMASK || first < 0;
    return constants->of[PT_RAX] == SYS_rt_sigaction && (first == SIGBUS || first < 0);
}

/* RDGSBASE and WRGSBASE, if the prefix f3 comes first. */
static bool is_base_access(uint8_t modrm) { return (modrm & 0xe8) == 0xc8; }

/* The next pair of bytes that SYSCALL and the instructions for the GS base have. */
static const uint8_t *find_suspect(const uint8_t *at, const uint8_t *end) {
    for (; end - at > 16; at += 16) {
        __m128i first = _mm_loadu_si128((const __m128i *)at);
        __m128i second = _mm_loadu_si128((const __m128i *)(at + 1));
        __m128i either = _mm_or_si128(_mm_cmpeq_epi8(second, _mm_set1_epi8(0x05)),
                                      _mm_cmpeq_epi8(second, _mm_set1_epi8((char)0xae)));
        if (_mm_movemask_epi8(_mm_and_si128(_mm_cmpeq_epi8(first, _mm_set1_epi8(0x0f)), either)))
            break;
    }
    for (; end - at > 1; at++)
        if (at[0] == 0x0f && (at[1] == 0x05 || at[1] == 0xae))
            return at;
    return NULL;
}

/* `*decoded` says whether the function decoded cleanly; if not, the result means nothing. */
static const char *hazard_in_function(pt_range function, pt_range code, bool *decoded,
                                      bool *has_signal_call) {
    const char *hazard = NULL;
    pt_constants constants = pt_no_constants();
    const uint8_t *at = function.begin;
    while (at < function.begin + function.size) {
        pt_instruction instruction = decode_in(code, at);
        if (!instruction.size)
            break;
        long number = constants.of[PT_RAX];
        if (instruction.opcode == SYSCALL && (number < 0 || !is_harmless_call(number)))
            hazard = MAKES_OWN_CALLS;
        *has_signal_call |= instruction.opcode == SYSCALL && is_signal_call(&constants);
        if (instruction.opcode == GROUP_15 && instruction.prefixes && *at == 0xf3 &&
            is_base_access(instruction.modrm))
            hazard = USES_GS;
        pt_follow_constants(&constants, &instruction, at);
        at += instruction.size;
    }
    *decoded = function.size && at == function.begin + function.size;
    return hazard;
}

/* Bytes outside every function may be data, so a hazard needs more of them to look like one. */
static const char *hazard_in_bytes(const uint8_t *suspect, pt_range code) {
    enum { LOOK_BACK = 96 };
    size_t before = (size_t)(suspect - code.begin);
    if (suspect[1] != 0x05) {
        bool has_prefix = before >= 2 && suspect[(suspect[-1] & 0xf0) == 0x40 ? -2 : -1] == 0xf3;
        return has_prefix && before + 2 < code.size && is_base_access(suspect[2]) ? USES_GS : NULL;
    }
    for (size_t back = 5; back <= LOOK_BACK && back <= before; back++) {
        const uint8_t *move = suspect - back;
        if ((*move == 0xb8 || *move == 0xc0) && !is_harmless_call(*(const pt_any_u32 *)(move + 1)))
            return MAKES_OWN_CALLS;
    }
    return NULL;
}

/* glibc's unwind table ends `clone` just before its system call. musl's code has no such table. */
static bool is_in_watched_function(pt_range function, const uint8_t *at) {
    enum { LONGEST_IN_MUSL = 256 };
    if (function.size && at <= function.begin + function.size)
        return pt_is_watched_libc_code((uintptr_t)function.begin, 0);
    return !PT_IS_GLIBC && pt_is_watched_libc_code((uintptr_t)at, LONGEST_IN_MUSL);
}

/* The unwind table starts libc's return from a signal one byte early, so it decodes out of step. */
static bool is_signal_return(pt_range function) {
    static const uint8_t bytes[] = {0x48, 0xc7, 0xc0, SYS_rt_sigreturn, 0, 0, 0, 0x0f, 0x05};
    return function.size == 1 + sizeof bytes &&
           memcmp(function.begin + 1, bytes, sizeof bytes) == 0;
}

static const char *hazard_in(const function_table *functions, pt_range code, pt_range trusted,
                             bool has_libc, bool *has_signal_call) {
    const uint8_t *end = code.begin + code.size;
    const uint8_t *undecodable_end = NULL;
    for (const uint8_t *at = code.begin; (at = find_suspect(at, end));) {
        if (pt_range_has(trusted, (uintptr_t)at)) {
            at = trusted.begin + trusted.size;
            continue;
        }
        bool decoded = false;
        const char *hazard = NULL;
        pt_range function = function_before(functions, at, code);
        if (has_libc && (is_in_watched_function(function, at) || is_signal_return(function))) {
            at++;
            continue;
        }
        function = pt_range_has(function, (uintptr_t)at) ? function : (pt_range){0};
        if (function.size && function.begin + function.size != undecodable_end)
            hazard = hazard_in_function(function, code, &decoded, has_signal_call);
        if (!decoded) {
            hazard = hazard_in_bytes(at, code);
            undecodable_end = function.size ? function.begin + function.size : NULL;
        }
        if (hazard)
            return hazard;
        at = decoded ? function.begin + function.size : at + 1;
    }
    return NULL;
}

/* The hooks watch what libc does; the loader and the kernel's page do nothing unasked. */
static bool is_part_of_system(const pt_binary *binary) {
    static const char *const names[] = {"/libc.so.6", "/libpthread.so.0"};
    size_t size = strlen(binary->path);
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++)
        if (size >= strlen(names[i]) &&
            strcmp(binary->path + size - strlen(names[i]), names[i]) == 0)
            return true;
    return pt_binary_has(binary, pt_auxiliary_value(AT_BASE)) ||
           pt_binary_has(binary, pt_auxiliary_value(AT_SYSINFO_EHDR));
}

const char *pt_hazard_in_binary(pt_watch *watch, const pt_binary *binary) {
    if (is_part_of_system(binary))
        return NULL;
    function_table functions = functions_of(binary);
    bool has_signal_call = false;
    PT_FOR_EACH_HEADER(header, binary) {
        if (!is_code(header))
            continue;
        if ((header->p_flags & (PF_R | PF_W)) != PF_R)
            return "has code that cannot be read, or that can be written";
        const char *hazard =
            hazard_in(&functions, pt_memory_of(binary, header), pt_runtime_code_in(binary),
                      watch->is_static, &has_signal_call);
        if (hazard)
            return hazard;
    }
    /* libc and other libraries block signals around their own code, which does not count. */
    if (has_signal_call && !watch->is_static && pt_has_runtime(binary))
        watch->has_signal_call = true;
    return NULL;
}

const char *pt_search_code(pt_watch *watch, const pt_binary **culprit) {
    for (size_t i = watch->harmless_count; i < watch->binary_count; watch->harmless_count = ++i) {
        *culprit = &pt_binaries_of(watch)[i];
        const char *hazard = pt_hazard_in_binary(watch, *culprit);
        if (hazard)
            return hazard;
    }
    return NULL;
}

const char *pt_os_find_hazard(pt_host *host, const pt_binary **culprit) {
    const char *hazard = pt_search_code(host->watch, culprit);
    if (!hazard && host->watch->has_signal_call)
        host->events->unguarded(
            host->process, "the program makes system calls of its own that could block SIGBUS");
    return hazard;
}

static size_t size_of_code(const pt_binary *binary) {
    size_t size = 0;
    PT_FOR_EACH_HEADER(header, binary) { size += is_code(header) ? header->p_memsz : 0; }
    return size - pt_runtime_code_in(binary).size;
}

uint64_t pt_os_hazard_search_time(const pt_host *host) {
    const pt_watch *watch = host->watch;
    size_t size = 0;
    for (size_t i = watch->harmless_count; i < watch->binary_count; i++)
        if (!is_part_of_system(&pt_binaries_of(watch)[i]))
            size += size_of_code(&pt_binaries_of(watch)[i]);
    return size / 8;
}

uint64_t pt_os_rewriting_time(const pt_binary *binary) { return 2 * size_of_code(binary); }

/* ---- Updates ---- */

typedef struct {
    const pt_binary *binary;
    pt_range counters;
    pt_range address_table; /* what the loader has filled in and sealed */
    pt_range code;
    pt_updates *updates;
    unsigned seen;
} update_search;

/* Either bound of the counters can also be the address of something else, but hardly both. */
enum { SEEN_START = 1, SEEN_END = 2, SEEN_GS = 4 };

/* `lock incq`, or `lock addq` of a constant or a register, with nothing else before the opcode. */
static bool is_atomic_addition(const pt_instruction *instruction, const uint8_t *bytes) {
    if (bytes[0] != PT_LOCK_PREFIX || instruction->prefixes != 2 || !(instruction->rex & 8))
        return false;
    unsigned opcode = instruction->opcode;
    return opcode == 0x01 ||
           ((opcode == 0xff || opcode == 0x83 || opcode == 0x81) && !(instruction->modrm & 0x38));
}

/* The address that an instruction puts in a register, if it is of a kind that does. */
static uintptr_t address_taken(const update_search *search, const pt_instruction *instruction,
                               const uint8_t *bytes, uintptr_t operand) {
    enum { LOAD = 0x8b };
    if (instruction->opcode == LEA)
        return operand;
    if (instruction->opcode == LOAD && operand && pt_range_has(search->address_table, operand + 7))
        return *(const pt_any_address *)operand;
    /* Without position-independent code, an address is a constant. */
    return instruction->immediate_size == 4 && !search->binary->bias
               ? *(const pt_any_u32 *)(bytes + instruction->size - 4)
               : 0;
}

static void search_function(update_search *search, pt_range function) {
    uintptr_t counters = (uintptr_t)search->counters.begin;
    uint32_t *offsets = (uint32_t *)search->updates->offsets.begin;
    size_t count = search->updates->count;
    unsigned seen = 0;
    const uint8_t *at = function.begin;
    while (at < function.begin + function.size) {
        pt_instruction instruction = decode_in(search->code, at);
        /* A debugger's breakpoint would put the decoding out of step. */
        if (!instruction.size || instruction.opcode == BREAKPOINT)
            return;
        uintptr_t operand = pt_relative_operand(&instruction, at, (uintptr_t)at);
        if (is_atomic_addition(&instruction, at)) {
            if (pt_range_has(search->counters, operand) && operand % 8 == 0)
                offsets[count++] = (uint32_t)((uintptr_t)at - search->binary->base);
        } else if (operand || instruction.immediate_size == 4) {
            uintptr_t address = address_taken(search, &instruction, at, operand);
            seen |= address == counters ? SEEN_START : 0;
            seen |= address == counters + search->counters.size ? SEEN_END : 0;
        }
        seen |= instruction.has_gs ? SEEN_GS : 0;
        at += instruction.size;
    }
    if (at != function.begin + function.size)
        return;
    search->updates->count = count;
    search->seen |= seen;
}

__asm__(".text\n"
        ".hidden pt_os_increment\n"
        ".type pt_os_increment, @function\n"
        "pt_os_increment:\n"
        ".cfi_startproc\n"
        "lock incq (%rdi)\n"
        "ret\n"
        ".cfi_endproc\n");

const char *pt_os_find_updates(const pt_binary *binary, pt_range counters,
                               pt_incrementer *incrementer, pt_updates *updates) {
    enum { SHORTEST_UPDATE = 8 };
    *updates = (pt_updates){0};
    if (binary->span > UINT32_MAX)
        return NULL;
    if (pt_os_allocate(&updates->offsets, binary->span / SHORTEST_UPDATE * sizeof(uint32_t)))
        return "is too large for the memory that is left";
    function_table functions = functions_of(binary);
    pt_range runtime_code = pt_runtime_code_in(binary);
    update_search search = {.binary = binary,
                            .counters = counters,
                            .address_table = pt_find_header(binary, PT_GNU_RELRO),
                            .updates = updates};
    PT_FOR_EACH_HEADER(header, binary) {
        search.code = pt_memory_of(binary, header);
        const uint8_t *done = search.code.begin;
        for (size_t row = 0; is_code(header) && row < functions.count; row++) {
            pt_range function = function_at(&functions, row, search.code);
            if (!function.size || function.begin < done ||
                pt_range_has(runtime_code, (uintptr_t)function.begin))
                continue;
            search_function(&search, function);
            done = function.begin + function.size;
        }
        if (is_code(header) && pt_range_has(search.code, (uintptr_t)incrementer))
            ((uint32_t *)updates->offsets.begin)[updates->count++] =
                (uint32_t)((uintptr_t)incrementer - binary->base);
    }
    pt_os_shrink(&updates->offsets, updates->count * sizeof(uint32_t));
    if (search.seen & SEEN_GS)
        return USES_GS;
    return search.seen == (SEEN_START | SEEN_END) ? "reads its own counters" : NULL;
}

/*
 * One byte changes, so a thread sees each update either as it was or as it will be, and both are
 * right. The code stays executable throughout.
 */
pt_status pt_os_rewrite_updates(const pt_binary *binary, const pt_updates *updates, bool private) {
    const uint32_t *offsets = (const uint32_t *)updates->offsets.begin;
    uint8_t from = private ? PT_LOCK_PREFIX : PT_GS_PREFIX;
    size_t next = 0;
    pt_status status = PT_OK;
    PT_FOR_EACH_HEADER(header, binary) {
        pt_range code = pt_memory_of(binary, header);
        if (!is_code(header) || next == updates->count ||
            !pt_range_has(code, binary->base + offsets[next]))
            continue;
        PT_CHECK(pt_protect_segment(binary, header, PROT_WRITE));
        for (; next < updates->count && pt_range_has(code, binary->base + offsets[next]); next++) {
            volatile uint8_t *prefix = (uint8_t *)(binary->base + offsets[next]);
            if (*prefix == from)
                *prefix = private ? PT_GS_PREFIX : PT_LOCK_PREFIX;
            else if (!private &&
                     *prefix == BREAKPOINT) /* the debugger will put the GS prefix back */
                status = EBUSY;
        }
        pt_protect_segment(binary, header, 0);
    }
    return status;
}
