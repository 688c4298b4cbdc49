#include "base/text.h"
#include "report/profile/profile.h"

/* A local function's name is "FILE;SYMBOL". The linker wants the symbol alone. */
static void put_symbol(pt_output *output, pt_string name) {
    pt_string file;
    pt_string symbol;
    if (pt_split(name, ';', &file, &symbol) && symbol.size) {
        if (file.size) {
            pt_put(output, "# ");
            pt_put_string(output, file);
            pt_put_char(output, '\n');
        }
        name = symbol;
    }
    pt_put_string(output, name);
    pt_put_char(output, '\n');
}

void pt_put_function_order(pt_output *output, const pt_profile *profile,
                           const pt_function_order *order, const uint64_t *page_fault_area) {
    pt_putf(output, "# Ordered %zu functions\n", order->count);
    if (page_fault_area)
        pt_putf(output, "# Total area under the page fault curve: %e\n", (double)*page_fault_area);
    pt_put(output, "# Warning: Mach-O may prefix symbols with \"_\" depending on the linkage and "
                   "this output does not take that into account. Some post-processing may be "
                   "required before passing to the linker via -order_file.\n");
    for (size_t i = 0; i < order->count; i++)
        put_symbol(output, pt_profile_name(profile, order->items[i]));
}
