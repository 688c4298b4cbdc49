/*
 * Calls __llvm_write_custom_profile as a GPU plug-in does, with a copy of this program's own
 * sections for the device's. The argument: "device-pointers", "host-pointers" or "short".
 */
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

extern char __start___llvm_prf_data[], __stop___llvm_prf_data[];
extern char __start___llvm_prf_cnts[], __stop___llvm_prf_cnts[];
extern char __start___llvm_prf_names[], __stop___llvm_prf_names[];
uint64_t __llvm_profile_get_version(void);

enum { RECORD_SIZE = __clang_major__ >= 23 ? 72 : 64, COUNTERS_AT = 16, UNIFORM_AT = 24 };

volatile int result;

void kernel(int value) {
    if (value < 2)
        result = value;
}

__attribute__((no_profile_instrument_function)) int main(int count, char **words) {
    for (int value = 0; value < 5; value++)
        kernel(value);
    static int64_t copy[1024];
    char *records = (char *)copy, *counters = records + RECORD_SIZE, *uniform = counters + 16;
    memcpy(records, __start___llvm_prf_data, RECORD_SIZE);
    memcpy(counters, __start___llvm_prf_cnts, 16);
    memcpy(uniform, counters, 8);
    if (count < 2 || strcmp(words[1], "device-pointers") != 0)
        copy[COUNTERS_AT / 8] = counters - records;
    char *counters_end = counters + (strcmp(words[1], "short") == 0 ? 8 : 16);
    uint64_t version = __llvm_profile_get_version();

    /* As libomptarget finds it. */
    int (*write)(const char *, ...) = dlsym(RTLD_DEFAULT, "__llvm_write_custom_profile");
#if __clang_major__ >= 23
    copy[UNIFORM_AT / 8] = uniform - records;
#define SECTIONS records, counters, counters, counters_end, uniform, uniform + 16
#else
#define SECTIONS records, counters, counters, counters_end
#endif
    /* Once for each of two devices. */
    const char *target = "amdgcn-amd-amdhsa";
    return write(target, SECTIONS, __start___llvm_prf_names, __stop___llvm_prf_names, &version) ||
           write(target, SECTIONS, __start___llvm_prf_names, __stop___llvm_prf_names, NULL);
}
