/* Calls the entry points of stand_in.c as no compiler would. */
#include "support/openmp.h"

#include <stdlib.h>
#include <string.h>

void connect_tool(void), change_device_memory(void);
void __tgt_register_lib(pt_omp_library *library);
int __tgt_target_kernel(pt_omp_location *, int64_t, int, int, void *, pt_omp_kernel_arguments *);
typedef void data_call(pt_omp_location *, int64_t, int, void **, void **, int64_t *, int64_t *,
                       const char **, void **);
data_call __tgt_target_data_begin_mapper, __tgt_target_data_update_nowait_mapper;
void **__kmpc_omp_get_target_async_handle_ptr(int thread);
void __tgt_target_nowait_query(void **handle);

static _Alignas(4096) char page[4096] = "not uniform";

static void map(data_call *call, const char *location, const char *name, int64_t type) {
    void *address = page;
    int64_t size = sizeof page;
    call(&(pt_omp_location){.text = location}, -1, 1, &address, &address, &size, &type, &name,
         NULL);
}

int main(int argc, char **argv) {
    if (strcmp(argv[1], "names") == 0) {
        map(__tgt_target_data_begin_mapper, argv[2], argv[3], PT_MAP_TO);
    } else if (strcmp(argv[1], "entries") == 0) {
        pt_omp_long_entry entries[4] = {0};
        for (int i = 0; i < 4; i++)
            entries[i] = (pt_omp_long_entry){.version = 2, .name = (char *)8, .size = 8};
        __tgt_register_lib(
            &(pt_omp_library){.entries = (char *)entries, .entries_end = (char *)(entries + 4)});
    } else if (strcmp(argv[1], "arguments") == 0) {
        __tgt_target_kernel(NULL, -1, 1, 1, NULL, &(pt_omp_kernel_arguments){99, .count = 5});
    } else {
        connect_tool();
        map(__tgt_target_data_begin_mapper, ";a.c;f;1;1;;", ";page;a.c;9;1;;", PT_MAP_TO);
        if (strcmp(argv[1], "changed") == 0)
            change_device_memory();
        map(__tgt_target_data_update_nowait_mapper, ";a.c;f;2;1;;", ";page;a.c;9;1;;", PT_MAP_FROM);
        for (void **handle = __kmpc_omp_get_target_async_handle_ptr(0); *handle;)
            __tgt_target_nowait_query(handle);
    }
}
