/* For run.py: the calls whose numbers or structures differ on macOS, as far as the tests need. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <sys/stat.h>
#include <unistd.h>

// NOLINTBEGIN: the names and types are macOS's
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define FLAG(flags, theirs, ours) ((flags) & (theirs) ? (ours) : 0)

/* ---- The process ---- */

void *program_header;
long macos___stack_chk_guard[8];
int macos_mach_task_self_;
__attribute__((constructor)) static void start(void) {
    memcpy(macos___stack_chk_guard, (void *)getauxval(AT_RANDOM), 8);
}

void *macos__NSGetMachExecuteHeader(void) { return program_header; }
void *macos__NSGetArgv(void) { return &program_header; }
void *macos__NSGetEnviron(void) { return &environ; }
int *macos___error(void) { return &errno; }
int macos_issetugid(void) { return 0; }
int macos_pthread_is_threaded_np(void) { return !__libc_single_threaded; }
int macos_pthread_setcancelstate(int state, int *old) { return 0; }
int macos_clock_gettime(int clock, void *time) {
    return clock_gettime(CLOCK_PROCESS_CPUTIME_ID, time);
}
int macos_sysctl(void) { return -1; }
int macos_sysctlbyname(const char *name, char *answer) { return *answer = 1, 0; }
int macos_pthread_atfork(void (*a)(void), void (*b)(void), void (*c)(void)) {
    return pthread_atfork(a, b, c);
}
void macos___bzero(void *bytes, size_t size) { memset(bytes, 0, size); }

/* ---- Exit and unloading ---- */

static struct {
    void (*function)(void *), *argument, *image;
} handlers[32];
static int handler_count;
static void (*on_removal)(void *header, long slide);

void macos__dyld_register_func_for_remove_image(void (*function)(void *, long)) {
    on_removal = function;
}

int macos___cxa_atexit(void (*function)(void *), void *argument, void *image) {
    handlers[handler_count++] = (__typeof__(handlers[0])){function, argument, image};
    return 0;
}

void macos___cxa_finalize(void *image) {
    for (int i = handler_count; i--;) {
        void (*function)(void *) = handlers[i].function;
        if (function && (!image || handlers[i].image == image)) {
            handlers[i].function = NULL;
            function(handlers[i].argument);
        }
    }
}

void macos_exit(int status) { macos___cxa_finalize(NULL), fflush(NULL), _exit(status); }

void unload(void *header, size_t size) {
    macos___cxa_finalize(header);
    on_removal(header, 0);
    munmap(header, size);
}

/* ---- Signals. Only SIGBUS is handled, and none is blocked. ---- */

static void (*bus_handler)(int number, void *info, void *context);

static void on_bus_error(int number, siginfo_t *info, void *context) {
    bus_handler(10, (void *[13]){[3] = info->si_addr}, context);
}

int macos_sigaction(int number, void **action, void **old) {
    if (old)
        old[0] = bus_handler, old[1] = NULL;
    if (action)
        bus_handler = action[0];
    return sigaction(SIGBUS,
                     &(struct sigaction){.sa_sigaction = bus_handler ? on_bus_error : NULL,
                                         .sa_flags = SA_SIGINFO},
                     NULL);
}

int macos_pthread_sigmask(int how, void *set, uint32_t *old) { return old ? *old = 0 : 0; }

/* ---- Files and memory ---- */

static int translate(int result, struct stat *ours, uint64_t *theirs) {
    theirs[0] = (uint32_t)ours->st_dev | (uint64_t)ours->st_mode << 32;
    theirs[1] = ours->st_ino;
    theirs[2] = ours->st_uid | (uint64_t)ours->st_gid << 32;
    theirs[12] = (uint64_t)ours->st_size;
    return result;
}

int macos_stat(const char *path, void *theirs) {
    struct stat ours = {0};
    return translate(stat(path, &ours), &ours, theirs);
}

int macos_fstat(int file, void *theirs) {
    struct stat ours = {0};
    return translate(fstat(file, &ours), &ours, theirs);
}

int macos_openat(int folder, const char *path, int flags, mode_t mode) {
    return open(path,
                (flags & 3) | FLAG(flags, 8, O_APPEND) | FLAG(flags, 0x200, O_CREAT) |
                    FLAG(flags, 0x800, O_EXCL),
                mode);
}

int macos_flock(int file, int how) { return flock(file, how) ? errno = 35, -1 : 0; }
int macos_fcntl(void) { return 0; }
int macos_mkdirat(int folder, const char *path, mode_t mode) { return mkdir(path, mode); }
int macos_unlinkat(int folder, const char *path) { return unlink(path); }

void *macos_mmap(void *place, size_t size, int rights, int flags, int file, off_t offset) {
    return mmap(place, size, rights, (flags & 0x13) | FLAG(flags, 0x1000, MAP_ANONYMOUS), file,
                offset);
}

int macos_vm_remap(int task, void **to, size_t size, size_t mask, int flags, int from_task,
                   void *from) {
    return mremap(from, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, *to) == MAP_FAILED;
}
// NOLINTEND
