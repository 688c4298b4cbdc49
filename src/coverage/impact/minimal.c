/*
 * Weighted set cover. Sites with the same tests are one demand. The greedy rule takes the test with
 * the most new sites for its time, which is within a logarithmic factor of the best. A test's gain
 * can only shrink, so only the top of the heap is ever brought up to date. Last, the tests that
 * later ones have made needless are dropped.
 */
#include "coverage/impact/choice.h"
#include "coverage/impact/survey.h"

enum { START_UP_MICROSECONDS = 1000 }; /* so that noise among quick tests decides nothing */

typedef struct {
    uint64_t site_count;
    uint32_t cover_count; /* tests that are taken */
} demand;

typedef struct {
    double worth;
    uint32_t test;
} offer;

typedef PT_VECTOR(uint32_t) numbers;

typedef struct {
    const pt_test_index *index;
    PT_VECTOR(demand) demands;
    numbers *demands_of; /* by test */
    PT_VECTOR(offer) heap;
} cover;

static void free_cover(cover *self) {
    for (size_t i = 0; self->demands_of && i < self->index->tests.count; i++)
        PT_VECTOR_FREE(&self->demands_of[i]);
    free(self->demands_of);
    PT_VECTOR_FREE(&self->demands);
    PT_VECTOR_FREE(&self->heap);
}

static pt_error *add_demand(cover *self, pt_gathered_set set) {
    for (size_t i = 0; i < set.tests.count; i++)
        PT_TRY_ALLOC(PT_PUSH(&self->demands_of[set.tests.ids[i]], (uint32_t)self->demands.count));
    PT_TRY_ALLOC(PT_PUSH(&self->demands, (demand){.site_count = set.site_count}));
    return NULL;
}

static offer offer_of(const cover *self, uint32_t test) {
    uint64_t gain = 0;
    for (size_t i = 0; i < self->demands_of[test].count; i++) {
        demand each = self->demands.items[self->demands_of[test].items[i]];
        gain += each.cover_count ? 0 : each.site_count;
    }
    double time =
        (double)self->index->tests.items[test].microseconds + (double)START_UP_MICROSECONDS;
    return (offer){(double)gain / time, test};
}

static bool is_better(offer a, offer b) {
    return a.worth > b.worth || (a.worth >= b.worth && a.test < b.test);
}

static void sift_down(cover *self, size_t at) {
    offer *heap = self->heap.items;
    for (size_t child; (child = 2 * at + 1) < self->heap.count; at = child) {
        child += child + 1 < self->heap.count && is_better(heap[child + 1], heap[child]);
        if (!is_better(heap[child], heap[at]))
            return;
        offer held = heap[at];
        heap[at] = heap[child];
        heap[child] = held;
    }
}

static void count_cover(cover *self, uint32_t test, int change) {
    for (size_t i = 0; i < self->demands_of[test].count; i++)
        self->demands.items[self->demands_of[test].items[i]].cover_count += (uint32_t)change;
}

static pt_error *take_greedily(cover *self, pt_test_order *order) {
    for (size_t i = self->heap.count; i--;)
        sift_down(self, i);
    while (self->heap.count && self->heap.items[0].worth > 0) {
        offer *top = &self->heap.items[0], fresh = offer_of(self, top->test);
        if (fresh.worth >= top->worth) {
            PT_TRY_ALLOC(PT_PUSH(order, top->test));
            count_cover(self, top->test, 1);
            fresh.worth = 0;
        }
        *top = fresh;
        sift_down(self, 0);
    }
    return NULL;
}

static void drop_needless(cover *self, pt_test_order *order) {
    size_t count = 0;
    for (size_t i = 0; i < order->count; i++) {
        const numbers *demands = &self->demands_of[order->items[i]];
        bool is_needed = false;
        for (size_t j = 0; j < demands->count; j++)
            is_needed |= self->demands.items[demands->items[j]].cover_count == 1;
        if (is_needed)
            order->items[count++] = order->items[i];
        else
            count_cover(self, order->items[i], -1);
    }
    order->count = count;
}

pt_error *pt_find_minimal_tests(const pt_test_choice *choice, pt_path_test *counts,
                                const void *context, pt_test_order *order) {
    const pt_test_index *index = choice->index;
    PT_SCOPED(free_cover) cover self = {.index = index};
    PT_SCOPED(pt_survey_free) pt_survey survey = {index, .wants_file = counts, .context = context};
    PT_TRY_ALLOC(self.demands_of = calloc(index->tests.count + 1, sizeof *self.demands_of));
    PT_TRY(pt_run_survey(&survey));
    for (size_t i = 0; i < survey.sets.count; i++)
        PT_TRY(add_demand(&self, survey.sets.items[i]));
    for (uint32_t test = 0; test < index->tests.count; test++)
        PT_TRY_ALLOC(!pt_is_chosen(choice, test) || PT_PUSH(&self.heap, offer_of(&self, test)));
    PT_TRY(take_greedily(&self, order));
    drop_needless(&self, order);
    return NULL;
}
