/* The runtime lists the symbols of any file that a program gives to hipModuleLoad. */
#include "support/fuzz.h"

#include <stdlib.h>

/* The runtime is not part of the tools' libraries. */
#include "../../runtime/device/hip/symbols.c" // NOLINT(bugprone-suspicious-include)

static void check_name(void *image_size, const char *name) {
    if (strlen(name) >= *(size_t *)image_size)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pt_list_profile_symbols(data, size, "gfx90a", check_name, &size);
    return 0;
}
