#include "profile/name_order.h"

static pt_string function_name(const void *functions, uint64_t position) {
    return ((const pt_function *)functions)[position].name;
}

pt_error *pt_order_by_name(const pt_profile *profile, pt_function_order *order) {
    const pt_function *functions = profile->functions.items;
    size_t count = profile->functions.count;
    PT_TRY_ALLOC(PT_RESERVE(order, count));
    order->count = count;
    pt_keyed *items = order->items;
    for (size_t i = 0; i < count; i++)
        items[i].value = i;
    PT_TRY_ALLOC(pt_sort_by_text(items, count, function_name, functions));

    for (size_t start = 0, end; profile->function_index.count && start < count; start = end) {
        uint64_t name_md5 = functions[items[start].value].name_md5;
        for (end = start; end < count && functions[items[end].value].name_md5 == name_md5; end++)
            items[end].key = functions[items[end].value].hash;
        PT_TRY_ALLOC(pt_sort_keyed(items + start, end - start));
    }
    return NULL;
}
