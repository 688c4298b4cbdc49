#include "mpi/exchange.h"

/* MPI counts in int. */
enum { PIECE_SIZE = 1 << 20, TAG = 1 };

pt_tree pt_tree_of(MPI_Comm communicator) {
    pt_tree tree = {.communicator = communicator, .subtree_size = 1};
    MPI_Comm_rank(communicator, &tree.rank);
    MPI_Comm_size(communicator, &tree.size);
    while (tree.subtree_size < tree.size && tree.rank % (tree.subtree_size * PT_FAN_IN) == 0)
        tree.subtree_size *= PT_FAN_IN;
    tree.parent = tree.rank - tree.rank % (tree.subtree_size * PT_FAN_IN);
    return tree;
}

static int piece_size(uint64_t left) { return (int)PT_MIN(left, (uint64_t)PIECE_SIZE); }

void pt_send(const pt_tree *tree, int rank, pt_bytes bytes) {
    uint64_t size = bytes.size;
    MPI_Send(&size, 1, MPI_UINT64_T, rank, TAG, tree->communicator);
    for (size_t done = 0; done < size; done += PIECE_SIZE)
        MPI_Send(bytes.data + done, piece_size(size - done), MPI_BYTE, rank, TAG,
                 tree->communicator);
}

pt_error *pt_receive(const pt_tree *tree, int rank, pt_arena *arena, pt_bytes *bytes) {
    uint64_t size;
    MPI_Recv(&size, 1, MPI_UINT64_T, rank, TAG, tree->communicator, MPI_STATUS_IGNORE);
    uint8_t *data = size < SIZE_MAX ? pt_arena_alloc(arena, (size_t)size + 1) : NULL;
    PT_TRY_ALLOC(data);
    for (size_t done = 0; done < size; done += PIECE_SIZE)
        MPI_Recv(data + done, piece_size(size - done), MPI_BYTE, rank, TAG, tree->communicator,
                 MPI_STATUS_IGNORE);
    data[size] = '\0';
    *bytes = (pt_bytes){data, (size_t)size};
    return NULL;
}
