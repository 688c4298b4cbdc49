#include "mpi/shares.h"

#include "base/cursor.h"
#include "base/hash.h"
#include "base/output.h"
#include "os/file.h"

#include <limits.h>

static pt_error *send_inputs(const pt_tree *tree, int rank, const pt_input_list *list, size_t first,
                             size_t end) {
    PT_SCOPED(pt_output_free) pt_output message = {0};
    for (size_t i = first; i < end; i++) {
        const pt_merge_input *input = &list->files.items[i];
        pt_put_word(&message, input->weight);
        pt_put_char(&message, (char)input->may_vanish);
        pt_put_bytes(&message, input->path, strlen(input->path) + 1);
    }
    PT_TRY(pt_output_finish(&message));
    pt_send(tree, rank, (pt_bytes){(const uint8_t *)message.data, message.size});
    return NULL;
}

static pt_error *receive_inputs(const pt_tree *tree, pt_input_list *list) {
    pt_bytes message;
    PT_TRY(pt_receive(tree, tree->parent, &list->arena, &message));
    for (pt_cursor cursor = pt_cursor_on(message, false); pt_cursor_left(&cursor);) {
        pt_merge_input input = {.weight = pt_cursor_u64(&cursor)};
        input.may_vanish = pt_cursor_u8(&cursor);
        input.path = (const char *)cursor.data + cursor.position;
        pt_cursor_skip(&cursor, strlen(input.path) + 1);
        PT_TRY_ALLOC(PT_PUSH(&list->files, input));
    }
    return NULL;
}

/* Where the share of `rank` starts in the part of the list that this rank holds. */
static size_t share_start(const pt_tree *tree, uint64_t total, int rank) {
    uint64_t size = (uint64_t)tree->size;
    return (size_t)(total * (uint64_t)PT_MIN(rank, tree->size) / size -
                    total * (uint64_t)tree->rank / size);
}

pt_error *pt_deal_inputs(const pt_tree *tree, pt_input_list *list) {
    uint64_t total = list->files.count;
    MPI_Bcast(&total, 1, MPI_UINT64_T, 0, tree->communicator);
    if (tree->rank != 0)
        PT_TRY(receive_inputs(tree, list));
    for (int subtree_size = tree->subtree_size / PT_FAN_IN; subtree_size > 0;
         subtree_size /= PT_FAN_IN) {
        int end = PT_MIN(tree->rank + subtree_size * PT_FAN_IN, tree->size);
        for (int child = tree->rank + subtree_size; child < end; child += subtree_size)
            PT_TRY(send_inputs(tree, child, list, share_start(tree, total, child),
                               share_start(tree, total, child + subtree_size)));
    }
    list->files.count = share_start(tree, total, tree->rank + 1);
    return NULL;
}

/* The same for one file on any node. Device numbers are not. */
static uint64_t identity_of(const char *path) {
    pt_file_status status;
    pt_stat(path, &status);
    const uint64_t facts[] = {status.inode, status.size, (uint64_t)status.changed};
    return pt_hash(facts, sizeof facts);
}

/* Replaces each identity by 1 if the list has such a file, and by 0 if not. */
static pt_error *mark_known(const pt_input_list *list, uint64_t *identities, size_t count) {
    PT_SCOPED(pt_map_free) pt_map known = {0};
    uint32_t index;
    for (size_t i = 0; i < list->files.count; i++) {
        uint64_t identity = identity_of(list->files.items[i].path);
        PT_TRY_ALLOC(pt_map_get(&known, identity, &index) || pt_map_add(&known, identity, i));
    }
    for (size_t i = 0; i < count; i++)
        identities[i] = pt_map_get(&known, identities[i], &index);
    return NULL;
}

static pt_error *find_common_file(const pt_tree *listers, const pt_input_list *list) {
    int count = (int)PT_MIN(list->files.count, (size_t)INT_MAX);
    MPI_Bcast(&count, 1, MPI_INT, 0, listers->communicator);
    PT_SCOPED(pt_free_pointer) uint64_t *files = calloc((size_t)count + 1, sizeof *files);
    PT_TRY_ALLOC(files);
    for (int i = 0; listers->rank == 0 && i < count; i++)
        files[i] = identity_of(list->files.items[i].path);
    MPI_Bcast(files, count, MPI_UINT64_T, 0, listers->communicator);
    PT_TRY(mark_known(list, files, (size_t)count));
    MPI_Allreduce(MPI_IN_PLACE, files, count, MPI_UINT64_T, MPI_BAND, listers->communicator);
    for (int i = 0; listers->rank == 0 && i < count; i++)
        if (files[i])
            return pt_error_in_file(
                pt_error_new(PT_ERROR_USAGE,
                             "all %d nodes see this one file, so --node-local would count it %d "
                             "times; merge shared files without that option",
                             listers->size, listers->size),
                list->files.items[i].path);
    return NULL;
}

pt_error *pt_check_lists_are_local(const pt_tree *world, bool is_lister,
                                   const pt_input_list *list) {
    MPI_Comm communicator;
    MPI_Comm_split(world->communicator, is_lister ? 0 : MPI_UNDEFINED, world->rank, &communicator);
    if (!is_lister)
        return NULL;
    pt_tree listers = pt_tree_of(communicator);
    if (listers.size > 1)
        PT_TRY(find_common_file(&listers, list));
    MPI_Comm_free(&communicator);
    return NULL;
}
