#ifndef PT_MPI_REDUCE_H
#define PT_MPI_REDUCE_H

#include "cli/merge_run.h"
#include "mpi/exchange.h"

/*
 * Merges this rank's `input_count` of the job's `total` inputs, and passes the sums up the tree.
 * Sets `*merged` on rank 0. Returns the exit status, having printed any error.
 */
int pt_reduce(const pt_tree *tree, pt_merge_run *run, size_t input_count, size_t total,
              proftally_profile **merged);

#endif
