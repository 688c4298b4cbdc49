/* Ordered sets of addresses. The nodes are embedded in their owners. A tree is its root pointer. */
#ifndef PT_OMP_PROFILER_TREE_H
#define PT_OMP_PROFILER_TREE_H

#include <stdint.h>

typedef struct pt_node {
    uintptr_t key;
    struct pt_node *left, *right;
} pt_node;

/* The key must not be in the tree yet. */
void pt_tree_insert(pt_node **tree, pt_node *node);

/* Does nothing if this very node is not in the tree. */
void pt_tree_remove(pt_node **tree, const pt_node *node);

/* The nearest node on that side of `key`, or NULL. */
pt_node *pt_tree_at_or_before(pt_node *tree, uintptr_t key);
pt_node *pt_tree_after(pt_node *tree, uintptr_t key);

#endif
