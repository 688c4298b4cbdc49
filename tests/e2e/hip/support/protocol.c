/*
 * Registers a code object by hand, as the compiler's constructors would, with the fault that the
 * arguments name: FILE KERNELS ORDER [threads | failing=N]. ORDER spells each kernel's calls: d for
 * its record, c for counters, u for uniform counters, n for names, D for the next kernel's record.
 */
#include "hip.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void **__hipRegisterFatBinary(const void *wrapper);
void __hipRegisterVar(void **binary, void *shadow, const char *name, const char *device_name,
                      int external, size_t size, int constant, int global);
void __llvm_profile_offload_register_shadow_variable(void *shadow);
void __llvm_profile_offload_register_section_shadow_variable(void *shadow);

enum { THREADS = 8 };
static void **binary;
static int kernel_count, thread_count = 1;
static const char *order;
static pthread_mutex_t standin_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t start;

/* The link sends the runtime's allocations, and no others, through here. */
static _Atomic long allocations_left = -1;
#define FAILING(name, parameters, arguments)                                                       \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        return allocations_left-- == 0 ? NULL : __real_##name arguments;                           \
    }
FAILING(malloc, (size_t size), (size))
FAILING(calloc, (size_t count, size_t size), (count, size))
FAILING(strdup, (const char *text), (text))
FAILING(realloc, (void *old, size_t size), (old, size))

static void *shadow_of(const char *format, int kernel) {
    char name[64];
    snprintf(name, sizeof name, format, kernel);
    void *shadow = __real_malloc(1);
    pthread_mutex_lock(&standin_lock);
    __hipRegisterVar(binary, shadow, name, name, 0, 8, 0, 0);
    pthread_mutex_unlock(&standin_lock);
    return shadow;
}

static void register_kernel(int kernel) {
    for (const char *letter = order; *letter; letter++) {
        const char *format = *letter == 'c'   ? "__profc_k%d"
                             : *letter == 'u' ? "__llvm_prf_unifcnt_k%d"
                             : *letter == 'n' ? "__llvm_prf_nm_unit"
                                              : "__profd_k%d";
        __llvm_profile_offload_register_section_shadow_variable(
            shadow_of(format, *letter == 'D' ? (kernel + 1) % kernel_count : kernel));
    }
}

static void *register_unit(void *mode) {
    pthread_barrier_wait(&start);
    if (strcmp(mode, "late") == 0)
        register_kernel(0);
    __llvm_profile_offload_register_shadow_variable(shadow_of(
        strcmp(mode, "no-table") == 0 ? "__profd_k0" : "__llvm_profile_sections_unit", 0));
    for (int kernel = 0; kernel < kernel_count; kernel++)
        register_kernel(kernel);
    return NULL;
}

int main(int count, char **words) {
    static char image[64 << 20];
    FILE *file = fopen(words[1], "rb");
    if (!file || !fread(image, 1, sizeof image, file))
        return 2;
    kernel_count = atoi(words[2]);
    order = words[3];
    char *mode = count > 4 ? words[4] : "";
    if (strcmp(mode, "threads") == 0)
        thread_count = THREADS;
    if (strncmp(mode, "failing=", 8) == 0)
        allocations_left = atol(mode + 8);

    binary = __hipRegisterFatBinary((const void *[]){NULL, image});
    pthread_t threads[THREADS];
    pthread_barrier_init(&start, NULL, (unsigned)thread_count);
    for (int i = 0; i < thread_count; i++)
        pthread_create(&threads[i], NULL, register_unit, mode);
    for (int i = 0; i < thread_count; i++)
        pthread_join(threads[i], NULL);

    /* An empty grid: the counts are in the code object already. */
    hipLaunchKernel(shadow_of("kernel", 0), (dim3){0}, (dim3){0}, NULL, 0, NULL);
    int status = __llvm_profile_hip_collect_device_data();
    printf("%s\n", allocations_left < 0 ? "an allocation failed" : "none failed");
    fflush(stdout);
    _Exit(status != 0); /* so that there is no second try at exit */
}
