#include "coverage/mcdc.h"

/* The one condition that both vectors evaluate with different results, or `width`. */
static size_t only_difference(const uint8_t *a, const uint8_t *b, size_t width) {
    size_t found = width;
    for (size_t i = 0; i < width; i++) {
        if (a[i] + b[i] != PT_CONDITION_FALSE + PT_CONDITION_TRUE)
            continue;
        if (found != width)
            return width;
        found = i;
    }
    return found;
}

void pt_find_independence_pairs(pt_decision *decision) {
    size_t width = decision->condition_count, open = width;
    for (uint32_t i = decision->false_vector_count; i < decision->vector_count && open; i++)
        for (uint32_t j = 0; j < decision->false_vector_count && open; j++) {
            size_t column = only_difference(decision->vectors + i * width,
                                            decision->vectors + j * width, width);
            if (column == width || decision->conditions[column].covered)
                continue;
            pt_condition *condition = &decision->conditions[column];
            condition->covered = true;
            condition->pair[0] = j + 1;
            condition->pair[1] = i + 1;
            open--;
        }
}
