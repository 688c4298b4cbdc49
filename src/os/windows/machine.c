#include "os/system/machine.h"

#include "os/windows/win32.h"

#include <ntsecapi.h>
#include <signal.h>
#include <string.h>

const pt_conventions pt_system = {.is_windows = true,
                                  .list_separator = ';',
                                  .program_suffix = ".exe",
                                  .null_device = "NUL",
                                  .cache_folder = "/proftally"};

const char *pt_machine_name(void) {
    SYSTEM_INFO machine;
    GetNativeSystemInfo(&machine);
    return machine.wProcessorArchitecture == PROCESSOR_ARCHITECTURE_ARM64 ? "aarch64" : "x86_64";
}

int64_t pt_nanoseconds_now(void) {
    const int64_t second = 1000000000;
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return ticks.QuadPart / rate.QuadPart * second +
           ticks.QuadPart % rate.QuadPart * second / rate.QuadPart;
}

void pt_sleep_microseconds(unsigned count) { Sleep((count + 999) / 1000); }

bool pt_calendar_time(time_t seconds, bool is_local, struct tm *parts) {
    return (is_local ? localtime_s(parts, &seconds) : gmtime_s(parts, &seconds)) == 0;
}

bool pt_fill_randomly(void *bytes, size_t size) {
    return pt_win32_check(RtlGenRandom(bytes, (ULONG)size));
}

unsigned pt_online_processors(void) { return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS); }

const char *pt_error_text(int error_number, char *buffer, size_t size) {
    return strerror_s(buffer, size, error_number) == 0 ? buffer : "unknown error";
}

const char *pt_signal_text(int signal) {
    return signal == SIGINT ? "Interrupt" : signal == SIGABRT ? "Aborted" : "Unhandled exception";
}
