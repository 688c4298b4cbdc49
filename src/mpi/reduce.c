/* Each step is a call of libproftally on partial sums, which this file only moves about. */
#include "mpi/reduce.h"

#include "cli/frame/messages.h"

#include <stdio.h>

enum { NAME_SIZE = 1024 };

typedef struct {
    void *data;
    size_t size;
    char name[NAME_SIZE]; /* stands for its files in an error; empty if it has none */
} partial_sum;

static void partial_sum_free(partial_sum *sum) { proftally_free(sum->data); }

/* The sums that meet at one level of the tree. The first is this rank's own. */
typedef struct {
    proftally_input inputs[PT_FAN_IN];
    size_t count;
    pt_arena arena;
} meeting;

static void meeting_free(meeting *sums) { pt_arena_free(&sums->arena); }

static void send_sum(const pt_tree *tree, const partial_sum *sum) {
    pt_send(tree, tree->parent, pt_bytes_of_string(pt_string_of(sum->name)));
    pt_send(tree, tree->parent, (pt_bytes){sum->data, sum->size});
}

static pt_error *gather(const pt_tree *tree, int span, partial_sum *own, meeting *sums) {
    sums->inputs[sums->count++] = (proftally_input){own->name, 1, own->data, own->size};
    int end = PT_MIN(tree->rank + span * PT_FAN_IN, tree->size);
    for (int child = tree->rank + span; child < end; child += span) {
        pt_bytes name;
        pt_bytes sum;
        PT_TRY(pt_receive(tree, child, &sums->arena, &name));
        PT_TRY(pt_receive(tree, child, &sums->arena, &sum));
        sums->inputs[sums->count++] =
            (proftally_input){(const char *)name.data, 1, sum.data, sum.size};
        if (!own->name[0])
            snprintf(own->name, sizeof own->name, "%s", (const char *)name.data);
    }
    return NULL;
}

/* Adds the sums of the children that head `span` ranks each. The last level gives `*merged`. */
static int add_level(const pt_tree *tree, int span, const proftally_merge_options *options,
                     partial_sum *own, proftally_profile **merged) {
    PT_SCOPED(meeting_free) meeting sums = {0};
    if (pt_exit_status(gather(tree, span, own, &sums)))
        return 1;
    if (tree->rank == 0 && span * PT_FAN_IN >= tree->size)
        return pt_merge_status(proftally_merge(sums.inputs, sums.count, options, merged), 0);
    if (sums.count == 1)
        return 0;
    PT_SCOPED(partial_sum_free) partial_sum earlier = *own;
    return pt_merge_status(
        proftally_merge_partial(sums.inputs, sums.count, options, &own->data, &own->size), 0);
}

int pt_reduce(const pt_tree *tree, pt_merge_run *run, size_t input_count, size_t total,
              proftally_profile **merged) {
    proftally_merge_options options = run->options;
    options.progress = NULL;
    PT_SCOPED(partial_sum_free) partial_sum own = {0};
    if (input_count)
        snprintf(own.name, sizeof own.name, "the share of rank %d (from %s on)", tree->rank,
                 run->inputs[0].path);
    if (pt_merge_status(
            proftally_merge_partial(run->inputs, input_count, &options, &own.data, &own.size),
            total))
        return 1;

    /* What follows is about sums, which belong to no one machine and must never be skipped. */
    options.skip_bad_inputs = false;
    run->place = NULL;
    for (int span = 1; tree->rank == 0 ? !*merged : span < tree->span; span *= PT_FAN_IN)
        if (add_level(tree, span, &options, &own, merged))
            return 1;
    if (tree->rank != 0)
        send_sum(tree, &own);
    return 0;
}
