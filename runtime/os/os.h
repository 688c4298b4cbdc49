/*
 * Memory, files, the process and its binaries: what the runtime needs from the system. None of it
 * goes through the host's allocator, errno or streams, or through a function that a test may have
 * mocked. host.h has the events that the system reports. One folder implements both for each
 * system, and the link chooses it.
 */
#ifndef PT_OS_OS_H
#define PT_OS_OS_H

#include "core/module.h"

#include <errno.h>

#if (defined(__APPLE__) || defined(__FreeBSD__)) && !defined(PT_PLAIN_POSIX)
#define PT_PLAIN_POSIX
#endif

#ifndef ENODATA /* as on FreeBSD */
#define ENODATA ENOMSG
#endif

/* The result of everything in the hosted runtime that can fail: PT_OK, or a name from errno.h. */
typedef int pt_status;
enum { PT_OK = 0 };

#define PT_CHECK(call)                                                                             \
    do {                                                                                           \
        pt_status failure = (call);                                                                \
        if (failure)                                                                               \
            return failure;                                                                        \
    } while (0)

/* A guest never stops its host, so invariants are checked only in the tests' builds. */
#ifdef PT_CHECK_INVARIANTS
#define PT_ASSERT(condition) ((condition) ? (void)0 : __builtin_trap())
#else
#define PT_ASSERT(condition) ((void)sizeof(condition))
#endif

#define PT_TEXT_OF(number) PT_QUOTE(number)
#define PT_QUOTE(number) #number

#define PT_WEAK_HIDDEN __attribute__((weak, visibility("hidden")))

/*
 * Declare a variable or a text that the compiler may have defined in this binary. Only ELF lets a
 * name stay undefined. Elsewhere these are zeros, which any real definition replaces.
 */
#ifdef __ELF__
#define PT_OPTIONAL(type, name) extern type name PT_WEAK_HIDDEN
#define PT_OPTIONAL_TEXT(name) extern const char(name)[] PT_WEAK_HIDDEN
#else
#define PT_OPTIONAL(type, name) type name __attribute__((common))
#define PT_OPTIONAL_TEXT(name) char name[1] __attribute__((common))
#endif

/* A variable that the program may define instead. On Windows the archive has a member for it. */
#ifdef _WIN32
#define PT_DEFAULT(type, name, value) extern type name
#else
#define PT_DEFAULT(type, name, value) __attribute__((weak)) type name = (value)
#endif
enum { PT_STARTS_BY_ITSELF = 0x50545921 }; /* our value of __llvm_profile_runtime */

/* Keeps a large zeroed variable apart, so that the small ones share a page and cost one fault. */
#ifdef __ELF__
#define PT_LARGE __attribute__((section(".bss.proftally_large")))
#else
#define PT_LARGE
#endif

/* The functions from the first of these to the second are compiled to be small. */
#ifdef __clang__
#define PT_FAVOUR_SIZE _Pragma("clang attribute push(__attribute__((minsize)), apply_to=function)")
#define PT_FAVOUR_SPEED _Pragma("clang attribute pop")
#else
#define PT_FAVOUR_SIZE _Pragma("GCC push_options") _Pragma("GCC optimize(\"Os\")")
#define PT_FAVOUR_SPEED _Pragma("GCC pop_options")
#endif

enum { PT_PATH_SIZE = 4096 };

/* ---- Memory ---- */

PT_INTERNAL size_t pt_os_page_size(void);

/* A link aligns the counters' sections for the largest pages that the processor can have. */
#if defined(__x86_64__) || defined(__i386__) || defined(__arm__) || defined(__riscv)
#define PT_LARGEST_PAGE 4096
#else
#define PT_LARGEST_PAGE 65536
#endif

static inline size_t pt_whole_pages(size_t size) { return pt_round_up(size, pt_os_page_size()); }

static inline bool pt_range_has(pt_range range, uintptr_t address) {
    return address - (uintptr_t)range.begin < range.size;
}

/* Zeroed memory that costs nothing until it is touched. `range` stays empty for size 0. */
PT_INTERNAL pt_status pt_os_allocate(pt_range *range, size_t size);

/* The same in whole pages, which others can be mapped over, and which outlast this module. */
PT_INTERNAL pt_status pt_os_allocate_pages(pt_range *range, size_t size);

/* The same, but pt_os_map_again can show them at a second address. */
PT_INTERNAL pt_status pt_os_allocate_shared(pt_range *range, size_t size);

/* Gives back what lies past `size`, of any kind of allocation or mapping. */
PT_INTERNAL void pt_os_shrink(pt_range *range, size_t size);

static inline void pt_os_release(pt_range *range) { pt_os_shrink(range, 0); }

/* Allocates at this very address. EEXIST if something is there. */
PT_INTERNAL pt_status pt_os_reserve(pt_range place);

/* Each of these replaces the pages at `place` in one step: other threads may be using them. */
PT_INTERNAL pt_status pt_os_map_zeros(pt_range place);
PT_INTERNAL pt_status pt_os_map_again(pt_range place, uint8_t *shared);

/* Follows the last pt_os_map_again of the pages that were just allocated. */
PT_INTERNAL void pt_os_finish_sharing(void);

/* Says that all these pages are about to be written, which saves a fault for each. */
PT_INTERNAL void pt_os_will_write(pt_range pages);

/* Narrows a part of a binary's data to the pages that may have changed since it was loaded. */
PT_INTERNAL pt_range pt_os_changed_part(pt_range data);

/* ---- Files ---- */

typedef int pt_os_file;
enum { PT_NO_FILE = -1 };

typedef enum {
    PT_OPEN_READ,
    PT_OPEN_UPDATE, /* ELOOP for a symbolic link */
    PT_OPEN_NEW,    /* EEXIST if the name is taken. Its owner can use it, whatever the umask */
    PT_OPEN_STREAM, /* to append to a device or pipe. A pipe without a reader is not waited for */
} pt_open_mode;

typedef struct {
    uint64_t device;
    uint64_t inode;
} pt_file_id;

static inline bool pt_is_same_file(pt_file_id a, pt_file_id b) {
    return a.device == b.device && a.inode == b.inode;
}

typedef struct {
    pt_file_id id;
    size_t size;
    bool is_regular;
    unsigned permissions;
    unsigned user;
    unsigned group;
} pt_file_info;

PT_INTERNAL pt_status pt_os_open(const char *path, pt_open_mode mode, pt_os_file *file);
PT_INTERNAL void pt_os_close(pt_os_file file);
PT_INTERNAL pt_status pt_os_describe_file(pt_os_file file, pt_file_info *info);
PT_INTERNAL pt_status pt_os_describe_path(const char *path, pt_file_info *info); /* follows links */
PT_INTERNAL void pt_os_copy_permissions(pt_os_file file, const pt_file_info *model);

/* These raise no signal. Reading past the end gives ENODATA. */
PT_INTERNAL pt_status pt_os_read(pt_os_file file, void *bytes, size_t size, size_t offset);
PT_INTERNAL pt_status pt_os_write(pt_os_file file, const void *bytes, size_t size, size_t offset);
PT_INTERNAL pt_status pt_os_append(pt_os_file stream, const void *bytes, size_t size);
PT_INTERNAL pt_status pt_os_resize(pt_os_file file, size_t size);
PT_INTERNAL bool pt_os_only_appends(pt_os_file file);
PT_INTERNAL void pt_os_print_error(const char *line, size_t size);

/* Maps the file over `place`, or wherever there is room if that has only a size. */
PT_INTERNAL pt_status pt_os_map_file(pt_range *place, pt_os_file file, size_t offset);

/* The lock on a file's structure. ETIMEDOUT after `milliseconds`; ENOLCK if there are no locks. */
PT_INTERNAL pt_status pt_os_lock(pt_os_file file, unsigned milliseconds);
PT_INTERNAL void pt_os_unlock(pt_os_file file);

/* The same for a file that the host opened, and that its children may share. */
PT_INTERNAL pt_status pt_os_lock_for_process(pt_os_file file, unsigned milliseconds);
PT_INTERNAL void pt_os_unlock_for_process(pt_os_file file);

/*
 * A mark is a shared lock on one byte, which says that the file is mapped there. On some file
 * systems it lasts as long as any process has that mapping; on others it ends when the file is
 * closed, and so its absence proves nothing.
 */
PT_INTERNAL bool pt_os_set_mark(pt_os_file file, size_t offset);
PT_INTERNAL bool pt_os_has_mark(pt_os_file file, size_t offset,
                                size_t size); /* size 0: to the end */
PT_INTERNAL bool pt_os_marks_last(pt_os_file file);

/* ENOTSUP where a file that is open cannot be replaced. */
PT_INTERNAL pt_status pt_os_rename(const char *from, const char *to);
PT_INTERNAL pt_status pt_os_remove(const char *path);
PT_INTERNAL pt_status pt_os_make_folder(const char *path, unsigned permissions);
PT_INTERNAL pt_status pt_os_read_link(const char *path, char *target, size_t size);
PT_INTERNAL pt_status pt_os_current_folder(char *path, size_t size);

/* Whether other machines may use the folder, each with its own copy of a file's pages. */
PT_INTERNAL bool pt_os_is_remote(const char *folder);

/* A device or a pipe, which can only be appended to. */
PT_INTERNAL bool pt_os_is_stream(const char *path);

/* A descriptor that can be neither read nor written. A zeroed one holds nothing. */
typedef struct {
    pt_os_file file;
    pt_file_id id;
} pt_held_file;

/* Changes nothing unless the path leads to this very file. */
PT_INTERNAL void pt_os_hold(pt_held_file *held, const char *path, pt_file_id id);
PT_INTERNAL void pt_os_let_go(pt_held_file *held);

/* These need no name, and are false if in doubt. The first makes only pt_os_describe_path's call.
 */
PT_INTERNAL bool pt_os_held_file_is_removed(const pt_held_file *held);
PT_INTERNAL bool pt_os_mapped_file_is_removed(pt_range mapping);

/* Whether a file that somebody has removed may keep its name until it is no longer mapped. */
#ifdef _WIN32
enum { PT_REMOVAL_MAY_WAIT = true };
#else
enum { PT_REMOVAL_MAY_WAIT = false };
#endif

/* Anchoring is false for a path that belongs under the current folder. It may rewrite others. */
#ifdef _WIN32
static inline bool pt_os_is_separator(char letter) { return letter == '/' || letter == '\\'; }
PT_INTERNAL bool pt_os_anchor_path(char path[PT_PATH_SIZE]);
#else
static inline bool pt_os_is_separator(char letter) { return letter == '/'; }
static inline bool pt_os_anchor_path(const char *path) { return path[0] == '/'; }
#endif

/* The system's folder for temporary files, where TMPDIR is not the custom. NULL if there is none.
 */
#ifdef _WIN32
PT_INTERNAL const char *pt_os_temporary_folder(void);
#else
static inline const char *pt_os_temporary_folder(void) { return NULL; }
#endif

/* ---- The process ---- */

/* Enough for any other process that sees it in a file to ask whether this one still runs. */
typedef struct {
    uint64_t
        scope; /* within which `number` has a meaning: a boot and a pid namespace. 0: unknown */
    uint64_t number;
    uint64_t layout;  /* a hash of where the program lies in memory, or on POSIX of its name */
    uint64_t program; /* random; new after exec, and inherited by a fork */
} pt_process_id;

PT_INTERNAL void pt_os_identify_process(pt_process_id *id);
PT_INTERNAL void pt_os_identify_child(pt_process_id *id_of_parent);
PT_INTERNAL uint64_t pt_os_process_number(void);

/* When this process began, in the system's own unit; the same after exec. 0 if unknown. */
PT_INTERNAL uint64_t pt_os_start_time(void);

/* Whether a process that runs has since executed another program, or lost its memory. */
PT_INTERNAL bool pt_os_has_moved_on(const pt_process_id *other);

/*
 * Whether a process that was forked from `holder`, which began at `since` in this pid namespace,
 * may still have mapped a file of this name. Slow.
 */
PT_INTERNAL bool pt_os_may_be_mapped(const pt_process_id *holder, const char *name, uint64_t since);

typedef enum { PT_PROCESS_RUNS, PT_PROCESS_ENDED, PT_PROCESS_OUT_OF_SIGHT } pt_process_fate;
PT_INTERNAL pt_process_fate pt_os_fate_of(const pt_process_id *other, const pt_process_id *self);

PT_INTERNAL uint64_t pt_os_processor_time(void); /* in nanoseconds */

/* False if in doubt. */
PT_INTERNAL bool pt_os_has_one_thread(void);

/* Tells this machine from all others, until it starts again. 0 if unknown. */
PT_INTERNAL uint64_t pt_os_boot_number(void);

PT_INTERNAL pt_status pt_os_host_name(char *name, size_t size);

/* NULL if the variable is unset or empty. */
PT_INTERNAL const char *pt_os_variable(const char *name);

/* Sets a variable that is unset, unless other threads could be using the environment. */
PT_INTERNAL void pt_os_add_variable(const char *name, const char *value);

/* Whether the process has more rights than the user who chose its environment. */
PT_INTERNAL bool pt_os_is_privileged(void);

/* Tell the host's sanitizer, if it has one, of writes that it has not seen or is not to judge. */
PT_INTERNAL void pt_os_note_written(void *bytes, size_t size);
PT_INTERNAL void pt_os_ignore_races(bool ignores);

/* ---- Binaries ---- */

/* A program or shared library, as it lies in memory. */
typedef struct {
    const char *path;
    uintptr_t bias; /* what loading added to the addresses in the file */
    uintptr_t base; /* the lowest address */
    size_t span;
    const void *headers; /* the system's own description */
    size_t header_count;
    bool is_program;
    pt_range build_id;
} pt_binary;

/* The one that this copy of the runtime is linked into. Takes the loader's lock. */
PT_INTERNAL bool pt_os_find_own_binary(pt_binary *binary);

/* The absolute path of its file. */
PT_INTERNAL pt_status pt_os_locate_binary(const pt_binary *binary, char path[PT_PATH_SIZE]);

/* Whether an optional symbol is defined. With gold, one that is not has the load address. */
static inline bool pt_is_defined(const pt_binary *binary, uintptr_t address) {
    return address != 0 && address != binary->bias && address != binary->base;
}

/* Puts all the code and data that the binary's file holds, for telling binaries apart. */
PT_INTERNAL void pt_os_put_contents(const pt_binary *binary, pt_sink *sink);

/* Allocates the zero-terminated notes that the compilers left, one after another. */
PT_INTERNAL pt_status pt_os_read_comments(const pt_binary *binary, pt_range *comments);

/* The section that lists gcov's functions in this binary. */
PT_INTERNAL pt_range pt_os_gcov_section(void);

/* Whether the section has its pages to itself, so that a file can be mapped over it. */
PT_INTERNAL bool pt_os_is_mappable(const pt_binary *binary, pt_range section);

/*
 * Has the code count in other pages than the module's sections, where those cannot be mapped over.
 * Running functions remember the pages, so it is done just once.
 */
#ifdef _WIN32
#define PT_WHY_UNMAPPABLE                                                                          \
    "%s was compiled without `proftally flags --compile --cc=COMPILER`, so only a clean exit "     \
    "writes its counts"
PT_INTERNAL bool pt_os_can_redirect(void);
PT_INTERNAL void pt_os_redirect(const pt_module *sections, pt_range counters, pt_range bitmaps);
#else
#define PT_WHY_UNMAPPABLE                                                                          \
    "the link left the counters of %s on pages with other data, so only a clean exit writes "      \
    "them; moving `proftally flags --link` before or after all the objects prevents that"
static inline bool pt_os_can_redirect(void) { return false; }
static inline void pt_os_redirect(const pt_module *sections, pt_range counters, pt_range bitmaps) {
    (void)sections, (void)counters, (void)bitmaps;
}
#endif

#endif
