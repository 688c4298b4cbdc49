/* A treap. A node's priority is a hash of its key, which keeps the depth logarithmic. */
#include "support/tree.h"

#include <stddef.h>

static uint64_t priority(const pt_node *node) {
    uint64_t mixed = node->key * UINT64_C(0x9e3779b97f4a7c15);
    return (mixed ^ mixed >> 32) * UINT64_C(0xd6e8feb86659fd93);
}

void pt_tree_insert(pt_node **tree, pt_node *node) {
    while (*tree && priority(*tree) > priority(node))
        tree = node->key < (*tree)->key ? &(*tree)->left : &(*tree)->right;

    /* The subtree that the node displaces is split into its two children. */
    pt_node *rest = *tree, **smaller = &node->left, **larger = &node->right;
    while (rest) {
        if (rest->key < node->key) {
            *smaller = rest;
            smaller = &rest->right;
            rest = rest->right;
        } else {
            *larger = rest;
            larger = &rest->left;
            rest = rest->left;
        }
    }
    *smaller = *larger = NULL;
    *tree = node;
}

void pt_tree_remove(pt_node **tree, const pt_node *node) {
    while (*tree && *tree != node)
        tree = node->key < (*tree)->key ? &(*tree)->left : &(*tree)->right;
    if (!*tree)
        return;

    pt_node *smaller = node->left, *larger = node->right;
    while (smaller && larger) {
        if (priority(smaller) > priority(larger)) {
            *tree = smaller;
            tree = &smaller->right;
            smaller = smaller->right;
        } else {
            *tree = larger;
            tree = &larger->left;
            larger = larger->left;
        }
    }
    *tree = smaller ? smaller : larger;
}

pt_node *pt_tree_at_or_before(pt_node *tree, uintptr_t key) {
    pt_node *best = NULL;
    while (tree) {
        if (tree->key <= key)
            best = tree;
        tree = tree->key <= key ? tree->right : tree->left;
    }
    return best;
}

pt_node *pt_tree_after(pt_node *tree, uintptr_t key) {
    pt_node *best = NULL;
    while (tree) {
        if (tree->key > key)
            best = tree;
        tree = tree->key > key ? tree->left : tree->right;
    }
    return best;
}
