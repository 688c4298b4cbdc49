/* Registers its own offload entries, which the linker wrapper would do, for stand_in.c. */
#include "support/openmp.h"

#pragma omp declare target
int global[10];
#pragma omp end declare target

__attribute__((weak)) extern char __start_omp_offloading_entries[], __stop_omp_offloading_entries[],
    __start_llvm_offload_entries[], __stop_llvm_offload_entries[];
void __tgt_register_lib(pt_omp_library *library);

int main(void) {
    static pt_omp_library library;
    library.entries = __start_llvm_offload_entries ?: __start_omp_offloading_entries;
    library.entries_end = __stop_llvm_offload_entries ?: __stop_omp_offloading_entries;
    __tgt_register_lib(&library);

    int array[100] = {0}, *pointer = array, result;
#pragma omp target map(to : pointer[0 : 100]) map(from : result) /* kernel */
    result = pointer[0] + global[0];
}
