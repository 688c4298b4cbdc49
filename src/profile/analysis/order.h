/*
 * Orders functions so that runs like the traced ones touch few pages of code, and touch them late.
 */
#ifndef PT_PROFILE_ANALYSIS_ORDER_H
#define PT_PROFILE_ANALYSIS_ORDER_H

#include "profile/profile.h"

/* A profile does not know how large functions are. This is the guess that llvm-profdata makes. */
enum { PT_FUNCTIONS_PER_PAGE = 32 };

/* Name MD5s. */
typedef PT_VECTOR(uint64_t) pt_function_order;

/* Fills an empty `order` with every function of the traces, once. Free it even after a failure. */
pt_error *pt_order_functions(const pt_trace *traces, size_t trace_count, pt_function_order *order);

/*
 * Replays traces against an order. The area is the number of pages touched so far, summed over
 * every call of every trace. Functions that the order lacks are passed over.
 */
pt_error *pt_page_fault_area(const pt_function_order *order, const pt_trace *traces,
                             size_t trace_count, uint64_t *area);

#endif
