#include "profile/kind.h"

static const struct {
    uint64_t flag;
    const char *with;
    const char *without;
} kinds[] = {
    {PT_VARIANT_IR, "IR instrumentation (-fprofile-generate)",
     "front-end instrumentation (-fprofile-instr-generate)"},
    {PT_VARIANT_ENTRY_ONLY, "function-entry coverage", "counters for blocks"},
    {PT_VARIANT_ONE_BYTE, "one-byte coverage", "full counters"},
    {PT_VARIANT_ENTRY_FIRST, "entry-first counters", "counters in the usual order"},
    {PT_VARIANT_LOOP_ENTRIES, "loop-entry counters", "no loop-entry counters"},
};

pt_error *pt_check_kinds_mix(uint64_t variant, uint64_t other, const char *other_name) {
    for (size_t i = 0; i < PT_COUNT_OF(kinds); i++) {
        bool set = variant & kinds[i].flag;
        if ((variant ^ other) & kinds[i].flag)
            return pt_error_new(PT_ERROR_INCOMPATIBLE,
                                "has %s, but %s has %s; merge each kind on its own",
                                set ? kinds[i].with : kinds[i].without, other_name,
                                set ? kinds[i].without : kinds[i].with);
    }
    return NULL;
}
