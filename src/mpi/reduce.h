/* Adds up the sums of all ranks. */
#ifndef PT_MPI_REDUCE_H
#define PT_MPI_REDUCE_H

#include "mpi/exchange.h"
#include "workflow/merge.h"

/* The merge of one rank's share, as bytes. */
typedef struct {
    pt_output bytes;
    char name[1024]; /* stands for its files in an error; empty if it has none */
} pt_partial_sum;

static inline void pt_partial_sum_free(pt_partial_sum *sum) { pt_output_free(&sum->bytes); }

/* Passes every rank's `own` sum up the tree. Fills the empty `merged` on rank 0. */
pt_error *pt_reduce(const pt_tree *tree, pt_merge_options options, const pt_messenger *messenger,
                    pt_partial_sum *own, pt_profile *merged);

#endif
