#include "library/outcome.h"

#include "base/error_text.h"

typedef struct {
    pt_output sentence;
    proftally_warning_handler *warn;
    void *context;
} speaker;

static void speaker_free(speaker *voice) { pt_output_free(&voice->sentence); }

static pt_error *end_sentence(speaker *voice, proftally_warning_kind kind) {
    pt_put_char(&voice->sentence, '\0');
    PT_TRY(pt_output_finish(&voice->sentence));
    voice->warn(voice->context, kind, voice->sentence.data);
    voice->sentence.size = 0;
    return NULL;
}

static pt_error *describe_conflicts(const pt_merge_outcome *outcome, speaker *voice) {
    static const char *const descriptions[PT_CONFLICT_KIND_COUNT] = {
        [PT_CONFLICT_OVERFLOW] = "counter overflow; the count stops at its maximum",
        [PT_CONFLICT_COUNTER_COUNT] = "function basic block count change detected (counter "
                                      "mismatch); the profiles with the most counters are kept",
        [PT_CONFLICT_BITMAP_SIZE] =
            "function bitmap size change detected (bitmap size mismatch); the largest is kept",
        [PT_CONFLICT_SITE_COUNT] = "function value site count change detected (counter mismatch); "
                                   "values are kept from the profiles with the most sites",
    };
    for (size_t kind = 0; kind < PT_CONFLICT_KIND_COUNT; kind++) {
        const pt_conflict *conflict = &outcome->conflicts.of[kind];
        if (conflict->count == 0)
            continue;
        pt_put(&voice->sentence, conflict->function);
        if (conflict->count > 1)
            pt_putf(&voice->sentence, " and %zu more", conflict->count - 1);
        pt_putf(&voice->sentence, ": %s", descriptions[kind]);
        PT_TRY(end_sentence(voice, PROFTALLY_WARNING_CONFLICT));
    }
    return NULL;
}

pt_error *pt_describe_outcome(const pt_merge_outcome *outcome, const pt_merge_input *inputs,
                              proftally_warning_handler *warn, void *context) {
    PT_SCOPED(speaker_free) speaker voice = {.warn = warn, .context = context};
    PT_TRY(describe_conflicts(outcome, &voice));
    if (outcome->empty_count) {
        bool several = outcome->empty_count > 1;
        pt_putf(&voice.sentence,
                "skipped %zu empty file%s (%s%s); the program was probably killed, crashed or "
                "called _exit or exec before LLVM's runtime wrote its profile",
                outcome->empty_count, several ? "s" : "", inputs[outcome->first_empty].path,
                several ? " and others" : "");
        PT_TRY(end_sentence(&voice, PROFTALLY_WARNING_EMPTY_INPUTS));
    }
    for (size_t i = 0; i < outcome->skipped.count; i++) {
        pt_put_error(&voice.sentence, outcome->skipped.items[i].error);
        PT_TRY(end_sentence(&voice, PROFTALLY_WARNING_SKIPPED_INPUT));
    }
    return NULL;
}
