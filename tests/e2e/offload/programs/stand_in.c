/* A stand-in for libomptarget, whose one device finishes `nowait` work only when it is polled. */
#include <dlfcn.h>
#include <omp-tools.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 4096, HOST = 1 };

static ompt_callback_target_data_op_emi_t on_operation;
static ompt_callback_device_initialize_t on_device;
static char device_memory[PAGE];
static void *task_handle;

static int set_callback(ompt_callbacks_t which, ompt_callback_t callback) {
    if (which == ompt_callback_target_data_op_emi)
        on_operation = (ompt_callback_target_data_op_emi_t)callback;
    if (which == ompt_callback_device_initialize)
        on_device = (ompt_callback_device_initialize_t)callback;
    return ompt_set_always;
}

static ompt_interface_fn_t lookup(const char *name) { return (ompt_interface_fn_t)set_callback; }

void connect_tool(void) {
    ompt_start_tool_result_t *(*start)(unsigned, const char *) = dlsym(NULL, "ompt_start_tool");
    start(0, "")->initialize(lookup, HOST, NULL);
    on_device(0, "stand-in", NULL, NULL, NULL);
}

static void report(ompt_target_data_op_t type, void *from, int from_device, void *to,
                   int to_device) {
    for (int end = ompt_scope_begin; on_operation && end <= ompt_scope_end; end++)
        on_operation(end, NULL, NULL, NULL, type, from, from_device, to, to_device, PAGE, NULL);
}

void change_device_memory(void) { device_memory[100]++; }

void __tgt_target_data_begin_mapper(void *location, int64_t device, int count, void **bases) {
    report(ompt_target_data_alloc, bases[0], HOST, device_memory, 0);
    if (on_operation)
        memcpy(device_memory, bases[0], PAGE);
    report(ompt_target_data_transfer_to_device, bases[0], HOST, device_memory, 0);
}

/* Until the copy is complete, reading its destination crashes. */
void __tgt_target_data_update_nowait_mapper(void *location, int64_t device, int count,
                                            void **bases) {
    mprotect(task_handle = bases[0], PAGE, PROT_NONE);
    report(ompt_target_data_transfer_from_device, device_memory, 0, bases[0], HOST);
}

void __tgt_target_nowait_query(void **handle) {
    static int polls;
    if (++polls % 3)
        return;
    mprotect(*handle, PAGE, PROT_READ | PROT_WRITE);
    memcpy(*handle, device_memory, PAGE);
    *handle = NULL;
}

void **__kmpc_omp_get_target_async_handle_ptr(int thread) { return &task_handle; }
int __kmpc_global_thread_num(void *location) { return 0; }
int omp_get_num_devices(void) { return 1; }
int omp_get_default_device(void) { return 0; }
int __tgt_target_kernel(void) { return 0; }
void __tgt_register_lib(void) {}
void __tgt_register_requires(void) {}
