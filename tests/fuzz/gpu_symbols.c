/* The runtime lists the symbols of any file that a program gives to hipModuleLoad. */
#include "support/fuzz.h"

#include <stdlib.h>

/* The runtime is not part of the tools' libraries. */
#include "../../runtime/device/hip/expand.c"  // NOLINT(bugprone-suspicious-include)
#include "../../runtime/device/hip/symbols.c" // NOLINT(bugprone-suspicious-include)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pt_symbols symbols = {0};
    if (pt_list_symbols(data, size, "gfx90a:sramecc+:xnack-", &symbols) && symbols.count)
        abort();
    for (size_t i = 0; i < symbols.count; i++)
        if (!pt_is_profile_name(symbols.names[i]) || !pt_has_symbol(&symbols, symbols.names[i]))
            abort();
    pt_free_symbols(&symbols);
    return 0;
}
