#include "os/system/machine.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/random.h>
#include <sys/utsname.h>
#include <unistd.h>

const pt_conventions pt_system = {
#ifdef __linux__
    .is_linux = true,
#endif
#ifdef __APPLE__
    .cache_folder = "/Library/Caches/proftally",
#else
    .cache_folder = "/.cache/proftally",
#endif
    .list_separator = ':',
    .program_suffix = "",
    .null_device = "/dev/null"};

static struct utsname host;

static void ask_for_host(void) { uname(&host); }

const char *pt_machine_name(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, ask_for_host);
    return strcmp(host.machine, "amd64") == 0   ? "x86_64"
           : strcmp(host.machine, "arm64") == 0 ? "aarch64"
                                                : host.machine;
}

int64_t pt_nanoseconds_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

void pt_sleep_microseconds(unsigned count) {
    nanosleep(&(struct timespec){(time_t)(count / 1000000), (long)(count % 1000000) * 1000}, NULL);
}

bool pt_calendar_time(time_t seconds, bool is_local, struct tm *parts) {
    return (is_local ? localtime_r : gmtime_r)(&seconds, parts);
}

bool pt_fill_randomly(void *bytes, size_t size) { return getentropy(bytes, size) == 0; }

unsigned pt_online_processors(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

const char *pt_error_text(int error_number, char *buffer, size_t size) {
#if defined(__GLIBC__) && defined(_GNU_SOURCE)
    return strerror_r(error_number, buffer, size);
#else
    return strerror_r(error_number, buffer, size) == 0 ? buffer : "unknown error";
#endif
}

const char *pt_signal_text(int signal) { return strsignal(signal); }
