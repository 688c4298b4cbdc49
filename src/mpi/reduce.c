#include "mpi/reduce.h"

#include <stdio.h>

/* The sums that meet at one level of the tree. The first is this rank's own. */
typedef struct {
    pt_merge_input inputs[PT_FAN_IN];
    size_t count;
    pt_arena arena;
} level;

static void level_free(level *sums) { pt_arena_free(&sums->arena); }

static pt_bytes bytes_of(const pt_partial_sum *sum) {
    return pt_bytes_of_string(pt_output_text(&sum->bytes));
}

/* Receives the sums of the children whose subtrees have `subtree_size` ranks each. */
static pt_error *gather(const pt_tree *tree, int subtree_size, pt_partial_sum *own, level *sums) {
    sums->inputs[sums->count++] =
        (pt_merge_input){.path = own->name, .weight = 1, .memory = bytes_of(own)};
    int end = PT_MIN(tree->rank + subtree_size * PT_FAN_IN, tree->size);
    for (int child = tree->rank + subtree_size; child < end; child += subtree_size) {
        pt_bytes name;
        pt_bytes sum;
        PT_TRY(pt_receive(tree, child, &sums->arena, &name));
        PT_TRY(pt_receive(tree, child, &sums->arena, &sum));
        sums->inputs[sums->count++] =
            (pt_merge_input){.path = (const char *)name.data, .weight = 1, .memory = sum};
        if (!own->name[0])
            snprintf(own->name, sizeof own->name, "%s", (const char *)name.data);
    }
    return NULL;
}

pt_error *pt_reduce(const pt_tree *tree, pt_merge_options options, const pt_messenger *messenger,
                    pt_partial_sum *own, pt_profile *merged) {
    options.skip_bad_inputs = false; /* a sum must never be skipped */
    for (int size = 1; tree->rank == 0 || size < tree->subtree_size; size *= PT_FAN_IN) {
        PT_SCOPED(level_free) level sums = {0};
        PT_TRY(gather(tree, size, own, &sums));
        if (tree->rank == 0 && size * PT_FAN_IN >= tree->size)
            return pt_add_up(sums.inputs, sums.count, options, messenger, merged, NULL);
        if (sums.count == 1)
            continue;
        PT_SCOPED(pt_output_free) pt_output earlier = own->bytes;
        own->bytes = (pt_output){0};
        PT_TRY(pt_add_up_partial(sums.inputs, sums.count, options, messenger, &own->bytes, NULL));
    }
    pt_send(tree, tree->parent, pt_bytes_of_string(pt_string_of(own->name)));
    pt_send(tree, tree->parent, bytes_of(own));
    return NULL;
}
