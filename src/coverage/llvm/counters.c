/*
 * Counter expressions. Each is evaluated once, on an explicit stack, since a chain of them is as
 * deep as a switch is long.
 *
 * A difference can be negative: counts are lost to threads, and fork or longjmp enter a function
 * in its middle. The compiler reorders terms freely, so only the final value is cut off at zero.
 */
#include "coverage/llvm/decode.h"

enum { UNVISITED, IN_PROGRESS, DONE };

static bool are_all_zero(const pt_function_counts *counts) {
    for (size_t i = 0; i < counts->counter_count; i++)
        if (counts->counters[i])
            return false;
    return true;
}

/* A number ends with its first byte below 0x80, and those can be counted eight at a time. */
static const uint8_t *skip_numbers(const uint8_t *at, const uint8_t *end, uint64_t count) {
    const uint64_t low_bits = UINT64_C(0x0101010101010101);
    for (; count >= 8 && at < end; at += 8)
        count -= (~pt_load64(at, false) >> 7 & low_bits) * low_bits >> 56;
    for (; count && at < end; at++)
        count -= *at < 0x80;
    return at;
}

pt_error *pt_evaluator_start(pt_evaluator *evaluator, const uint8_t **at, const uint8_t *end) {
    evaluator->problem = NULL;
    evaluator->lacks_counter = evaluator->saw_negative = false;
    evaluator->is_all_zero = are_all_zero(&evaluator->counts);
    const uint8_t *next = *at;
    uint64_t count = pt_read_number(&next);
    if (next > end || count > (size_t)(end - next) / 2)
        return pt_mapping_error("a function has fewer expressions than it says");
    if (evaluator->is_all_zero) {
        *at = skip_numbers(next, end, 2 * count);
        return NULL;
    }
    PT_TRY_ALLOC(PT_RESERVE(&evaluator->expressions, (size_t)count) &&
                 PT_RESERVE(&evaluator->states, (size_t)count + 1) &&
                 PT_RESERVE(&evaluator->stack, (size_t)count));
    memset(evaluator->states.items, UNVISITED, (size_t)count);
    evaluator->expressions.count = (size_t)count;
    for (size_t i = 0; i < count; i++) {
        uint64_t left = pt_read_number(&next);
        uint64_t right = pt_read_number(&next);
        if ((left | right) > UINT32_MAX || next > end)
            return pt_mapping_error("an expression is invalid");
        evaluator->expressions.items[i] =
            (pt_expression){.operands = {(uint32_t)left, (uint32_t)right}};
    }
    *at = next;
    return NULL;
}

/* Gives the value of a counter, or false if it is an expression that has just been stacked. */
static inline bool value_or_push(pt_evaluator *evaluator, uint64_t counter, int64_t *value) {
    *value = 0;
    if ((counter & PT_TAG_MASK) < PT_TAG_SUBTRACT) {
        uint64_t count = pt_evaluate(evaluator, counter);
        *value = (int64_t)PT_MIN(count, (uint64_t)INT64_MAX);
        return true;
    }
    if (counter >> PT_TAG_BITS >= evaluator->expressions.count) {
        evaluator->problem = "a counter refers to an expression that does not exist";
        return true;
    }
    uint8_t *state = &evaluator->states.items[counter >> PT_TAG_BITS];
    if (*state == UNVISITED) {
        *state = IN_PROGRESS;
        evaluator->stack.items[evaluator->stack.count++] = (uint32_t)counter;
        return false;
    }
    if (*state == IN_PROGRESS)
        evaluator->problem = "a counter expression is cyclic";
    else
        *value = evaluator->expressions.items[counter >> PT_TAG_BITS].value;
    return true;
}

static int64_t combine(int64_t left, int64_t right, bool add) {
    int64_t result;
    if (add ? __builtin_add_overflow(left, right, &result)
            : __builtin_sub_overflow(left, right, &result))
        return left < 0 ? INT64_MIN : INT64_MAX;
    return result;
}

uint64_t pt_evaluate_expression(pt_evaluator *evaluator, uint64_t counter) {
    int64_t value;
    evaluator->stack.count = 0;
    value_or_push(evaluator, counter, &value);
    while (evaluator->stack.count) {
        uint32_t top = evaluator->stack.items[evaluator->stack.count - 1];
        pt_expression *expression = &evaluator->expressions.items[top >> PT_TAG_BITS];
        int64_t left, right;
        if (!value_or_push(evaluator, expression->operands[0], &left) ||
            !value_or_push(evaluator, expression->operands[1], &right))
            continue;
        value = expression->value = combine(left, right, (top & PT_TAG_MASK) == PT_TAG_ADD);
        evaluator->states.items[top >> PT_TAG_BITS] = DONE;
        evaluator->stack.count--;
    }
    evaluator->saw_negative |= value < 0;
    return value < 0 && !evaluator->counts.keep_negative ? 0 : (uint64_t)value;
}
