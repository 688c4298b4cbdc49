#ifndef PT_MPI_COMMAND_MERGE_H
#define PT_MPI_COMMAND_MERGE_H

#include "cli/frame/options.h"

extern const pt_command pt_mpi_program;

/*
 * Runs the command line on every rank, between MPI_Init and MPI_Finalize. A rank that fails once
 * the others are at work ends the whole job, and does not return.
 */
int pt_mpi_dispatch(int argc, char **argv);

#endif
