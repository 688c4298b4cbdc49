/* Does what each argument says, in order. */
#define _GNU_SOURCE
#include "hip.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : (fputs(#condition "\n", stderr), exit(3)))

__attribute__((weak)) void launch_split(int blocks, int limit, void *stream);
__attribute__((weak)) void launch_repeat(int rounds);

static void *stream, *module, *lazy, *function;

static void split(void) { launch_split(1, 10, stream); }

static void *two[] = {&(int){2}};

static void *kernel(void) {
    CHECK((lazy ? hipLibraryGetKernel(&function, lazy, "repeat")
                : hipModuleGetFunction(&function, module, "repeat")) == hipSuccess);
    return function;
}

static void run_module(void) {
    CHECK(hipModuleLaunchKernel(kernel(), 1, 1, 1, 64, 1, 1, 0, stream, two, NULL) == 0);
}

static void run_extended(void) {
    CHECK(hipExtModuleLaunchKernel(kernel(), 64, 1, 1, 64, 1, 1, 0, stream, two, 0, 0, 0, 0) == 0);
}

static void run_list(void) {
    hipFunctionLaunchParams list[] = {{kernel(), {1, 1, 1}, {64, 1, 1}, 0, NULL, two},
                                      {kernel(), {1, 1, 1}, {64, 1, 1}, 0, stream, two}};
    CHECK(hipModuleLaunchCooperativeKernelMultiDevice(list, 2, 3) == hipSuccess);
}

static void run_cooperative(void) {
    CHECK(hipModuleLaunchCooperativeKernel(function, 1, 1, 1, 64, 1, 1, 0, stream, two) == 0);
}

static void run_configured(void) {
    HIP_LAUNCH_CONFIG configuration = {{1, 1, 1}, {64, 1, 1}, 0, stream};
    CHECK(hipDrvLaunchKernelEx(&configuration, function, two, NULL) == hipSuccess);
}

static char image[1 << 20];

static const void *read_image(const char *path) {
    FILE *file = fopen(path, "rb");
    CHECK(file && fread(image, 1, sizeof image, file) && fclose(file) == 0);
    return image;
}

static void load_from_memory(const char *path) {
    CHECK(hipModuleLoadData(&module, read_image(path)) == hipSuccess);
    memset(image, 0, sizeof image);
}

static void use_library(const char *path) {
    void *library = dlopen(path, RTLD_NOW);
    CHECK(library);
    ((void (*)(int))dlsym(library, "launch_repeat"))(2);
    dlclose(library);
}

/* As from a library that was not linked with the runtime. */
static void launch_unseen(void) {
    __typeof__(hipLaunchKernel) *launch =
        dlsym(dlopen("libamdhip64.so", RTLD_NOW), "hipLaunchKernel");
    dim3 grid = {1, 1, 1}, block = {64, 1, 1};
    CHECK(launch(dlsym(RTLD_DEFAULT, "split"), grid, block, (void *[]){&(int){10}}, 0, NULL) == 0);
}

/* As with a launch call that has no wrapper. */
static void launch_by_handle(void) {
    __typeof__(hipModuleLaunchKernel) *launch =
        dlsym(dlopen("libamdhip64.so", RTLD_NOW), "hipModuleLaunchKernel");
    CHECK(hipGetFuncBySymbol(&function, dlsym(RTLD_DEFAULT, "split")) == hipSuccess);
    CHECK(launch(function, 1, 1, 1, 64, 1, 1, 0, stream, (void *[]){&(int){10}}, NULL) == 0);
}

static void *split_per_thread(void *result) {
    dim3 grid = {1, 1, 1}, block = {64, 1, 1};
    CHECK(hipLaunchKernel_spt(dlsym(RTLD_DEFAULT, "split"), grid, block, (void *[]){&(int){10}}, 0,
                              NULL) == 0);
    return result;
}

static void split_on_two_threads(void) {
    pthread_t other;
    CHECK(!pthread_create(&other, NULL, split_per_thread, NULL) && !pthread_join(other, NULL));
    split_per_thread(NULL);
}

static void unload_unseen(void) {
    __typeof__(hipModuleUnload) *unload =
        dlsym(dlopen("libamdhip64.so", RTLD_NOW), "hipModuleUnload");
    CHECK(unload(module) == hipSuccess);
}

static void collect(void) {
    int before, after;
    hipGetDevice(&before);
    CHECK(__llvm_profile_hip_collect_device_data() == 0);
    hipGetDevice(&after);
    CHECK(before == after && hipGetLastError() == hipSuccess);
}

static void *captured;

/* `unseen`: as from a library that was not linked with the runtime. */
static void begin_capture(unsigned flags, int mode, int unseen) {
    __typeof__(hipStreamBeginCapture) *begin = hipStreamBeginCapture;
    if (unseen)
        begin = dlsym(dlopen("libamdhip64.so", RTLD_NOW), "hipStreamBeginCapture");
    hipStreamCreateWithFlags(&captured, flags);
    CHECK(begin(captured, mode) == hipSuccess);
}

static void capture_stream(void) {
    CHECK(hipStreamBeginCapture(captured = stream, hipStreamCaptureModeGlobal) == hipSuccess);
}

static void unload_in_vain(void) {
    begin_capture(hipStreamNonBlocking, hipStreamCaptureModeGlobal, 0);
    CHECK(hipModuleUnload(module) == hipErrorStreamCaptureUnsupported);
    CHECK(hipStreamEndCapture(captured, &(void *){NULL}) == hipErrorStreamCaptureInvalidated);
}

static void collect_after_error(void) {
    CHECK(hipSetDevice(99) == hipErrorInvalidDevice);
    CHECK(__llvm_profile_hip_collect_device_data() == 0);
    CHECK(hipGetLastError() == hipErrorInvalidDevice);
}

static void fork_and_exit(void) {
    if (fork() == 0)
        exit(0);
    int status;
    CHECK(wait(&status) > 0 && status == 0);
}

static void act(const char *action, const char *value) {
#define ON(name, statement)                                                                        \
    if (strcmp(action, name) == 0) {                                                               \
        statement;                                                                                 \
        return;                                                                                    \
    }
    ON("device", CHECK(hipSetDevice(atoi(value)) == hipSuccess))
    ON("stream", hipStreamCreateWithFlags(&stream, hipStreamNonBlocking))
    ON("legacy-stream", stream = hipStreamLegacy)
    ON("thread-stream", stream = hipStreamPerThread)
    ON("wait", CHECK(hipDeviceSynchronize() == hipSuccess))
    ON("capture", begin_capture(hipStreamNonBlocking, hipStreamCaptureModeRelaxed, 0))
    ON("capture-unseen", begin_capture(0, hipStreamCaptureModeRelaxed, 1))
    ON("capture-stream", capture_stream())
    ON("duration", standin_set_duration(atol(value)))
    ON("await-host", standin_set_duration(-1))
    ON("release", standin_release())
    ON("release-at-exit", atexit(standin_release))
    ON("sleep", nanosleep(&(struct timespec){.tv_sec = 1}, NULL))
    ON("quit", _exit(0))
    ON("abandon-capture", hipStreamDestroy(captured))
    ON("destroy-stream", hipStreamDestroy(stream))
    ON("fault", standin_fault())
    ON("end-capture", CHECK(hipStreamEndCapture(captured, &(void *){NULL}) == hipSuccess))
    ON("collect-after-error", collect_after_error())
    ON("split", split())
    ON("split-all", launch_split(atoi(value), 64, NULL))
    ON("split-at-exit", atexit(split))
    ON("split-unseen", launch_unseen())
    ON("split-by-handle", launch_by_handle())
    ON("split-on-two-threads", split_on_two_threads())
    ON("repeat", launch_repeat(2))
    ON("load", CHECK(hipModuleLoad(&module, value) == hipSuccess))
    ON("load-missing", CHECK(hipModuleLoad(&module, "missing") == hipErrorFileNotFound))
    ON("load-data", load_from_memory(value))
    ON("run-module", run_module())
    ON("run-extended", run_extended())
    ON("run-list", run_list())
    ON("look-up", CHECK(hipModuleGetGlobal(&(void *){0}, &(size_t){0}, module, "total") == 0))
    ON("cooperative-at-exit", atexit(run_cooperative))
    ON("configured-at-exit", atexit(run_configured))
    ON("lazy", CHECK(hipLibraryLoadFromFile(&lazy, value, 0, 0, 0, 0, 0, 0) == hipSuccess))
    ON("lazy-data", CHECK(hipLibraryLoadData(&lazy, read_image(value), 0, 0, 0, 0, 0, 0) == 0))
    ON("unload", CHECK((lazy ? hipLibraryUnload(lazy) : hipModuleUnload(module)) == hipSuccess))
    ON("unload-again", CHECK(hipModuleUnload(module) == hipErrorNotFound))
    ON("unload-unseen", unload_unseen())
    ON("unload-in-vain", unload_in_vain())
    ON("library", use_library(value))
    ON("collect", collect())
    ON("collect-in-vain", CHECK(__llvm_profile_hip_collect_device_data() == -1))
    ON("fork", fork_and_exit())
    CHECK(!"a known action");
}

int main(int count, char **words) {
    for (int i = 1; i < count; i++) {
        char *value = strchr(words[i], '=');
        if (value)
            *value++ = '\0';
        act(words[i], value);
    }
    return 0;
}
