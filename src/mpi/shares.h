/* Which rank reads which files. Every rank of the tree makes each of these calls. */
#ifndef PT_MPI_SHARES_H
#define PT_MPI_SHARES_H

#include "mpi/exchange.h"
#include "profile/merge/inputs.h"

/*
 * Deals rank 0's list out, and leaves each rank's `list` with its share. Shares are consecutive,
 * because neighbours in a list tend to come from one binary, whose records a rank decodes once.
 */
pt_error *pt_deal_inputs(const pt_tree *tree, pt_input_list *list);

/*
 * Fails on rank 0 if one of its files is in the list of every rank that `is_lister`, and there are
 * several. Such a file is on a shared file system, and would count once per node.
 */
pt_error *pt_check_lists_are_local(const pt_tree *world, bool is_lister, const pt_input_list *list);

#endif
