#include "mpi/command_merge.h"
#include "os/system/machine.h"

#include <mpi.h>

int main(int argc, char **argv) {
    pt_tune_heap();
    /* The library's threads never call MPI. */
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    int status = pt_mpi_dispatch(argc, argv);
    MPI_Finalize();
    return status;
}
