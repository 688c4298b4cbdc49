/*
 * Ranks as a tree, and messages of any length between them. A failure inside MPI ends the job, so
 * no MPI call's result needs checking.
 */
#ifndef PT_MPI_EXCHANGE_H
#define PT_MPI_EXCHANGE_H

#include "base/arena.h"
#include "base/error.h"

#include <mpi.h>

/*
 * Each rank heads a run of consecutive ranks, which starts with itself. A run of `subtree_size`
 * ranks is made of PT_FAN_IN shorter ones: of 16 ranks, 0 heads 4, 8 and 12, and below that 1, 2
 * and 3.
 */
enum { PT_FAN_IN = 4 };

typedef struct {
    MPI_Comm communicator;
    int rank;
    int size;
    int parent;       /* of no use for rank 0 */
    int subtree_size; /* a power of PT_FAN_IN; the run may end early, at `size` */
} pt_tree;

pt_tree pt_tree_of(MPI_Comm communicator);

void pt_send(const pt_tree *tree, int rank, pt_bytes bytes);

/* The bytes are followed by a NUL. */
pt_error *pt_receive(const pt_tree *tree, int rank, pt_arena *arena, pt_bytes *bytes);

#endif
