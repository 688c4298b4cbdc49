/* What happens to a sum: the warnings about it, its edits, and its file. */
#include "base/text.h"
#include "format/indexed.h"
#include "os/file.h"
#include "os/output_file.h"
#include "os/parallel.h"
#include "profile/edit.h"
#include "profile/indexed/indexed.h"
#include "profile/text/text.h"
#include "workflow/merge.h"

#include <inttypes.h>
#include <stdio.h>

static pt_error *tell_conflicts(const pt_conflicts *conflicts, const pt_merge_input *inputs,
                                const pt_messenger *messenger) {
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
        const pt_conflict *conflict = &conflicts->of[kind];
        if (conflict->count == 0)
            continue;
        char others[32] = "";
        if (conflict->count > 1)
            snprintf(others, sizeof others, " and %zu more", conflict->count - 1);
        const char *path = inputs && conflict->input ? inputs[conflict->input - 1].path : "";
        PT_TRY(pt_say(messenger, PT_MESSAGE_CONFLICT, "%s%s%s%s: %s", path, *path ? ": " : "",
                      conflict->function, others, descriptions[kind]));
    }
    return NULL;
}

pt_error *pt_tell_outcome(const pt_merge_outcome *outcome, const pt_merge_input *inputs,
                          const pt_messenger *messenger) {
    PT_TRY(tell_conflicts(&outcome->conflicts, inputs, messenger));
    if (outcome->empty_count)
        PT_TRY(pt_say(
            messenger, PT_MESSAGE_EMPTY_INPUTS,
            "skipped %zu empty file%s (%s%s); the program was probably killed, crashed or "
            "called _exit or exec before LLVM's runtime wrote its profile",
            outcome->empty_count, pt_plural(outcome->empty_count),
            inputs[outcome->first_empty].path, outcome->empty_count > 1 ? " and others" : ""));
    for (size_t i = 0; i < outcome->skipped.count; i++)
        PT_TRY(pt_say_error(messenger, PT_MESSAGE_SKIPPED_INPUT, outcome->skipped.items[i].error));
    return NULL;
}

static pt_error *requested_version(const pt_merge_settings *settings, pt_version_request *request) {
    *request = (pt_version_request){0};
    if (settings->compiler && settings->format_version_given)
        return pt_error_new(PT_ERROR_USAGE, "give either --for or --format-version, not both");
    if ((settings->compiler || settings->format_version_given) && settings->text)
        return pt_error_new(PT_ERROR_USAGE, "the text format has no versions to choose from");

    if (settings->format_version_given) {
        if (settings->format_version < PT_INDEXED_OLDEST_WRITTEN ||
            settings->format_version > PT_INDEXED_NEWEST)
            return pt_error_new(PT_ERROR_USAGE, "--format-version takes %d to %d, not %" PRIu64,
                                PT_INDEXED_OLDEST_WRITTEN, PT_INDEXED_NEWEST,
                                settings->format_version);
        request->version = (unsigned)settings->format_version;
    }
    if (settings->compiler) {
        pt_string name = pt_string_of(settings->compiler);
        uint64_t llvm;
        if (!(pt_consume_prefix(&name, "clang-") || pt_consume_prefix(&name, "llvm-")) ||
            !pt_parse_u64(name, 10, &llvm) || llvm < PT_OLDEST_LLVM || llvm > PT_NEWEST_LLVM)
            return pt_error_new(PT_ERROR_USAGE, "--for takes clang-%d to clang-%d, not '%s'",
                                PT_OLDEST_LLVM, PT_NEWEST_LLVM, settings->compiler);
        request->llvm = (unsigned)llvm;
    }
    return NULL;
}

pt_error *pt_check_merge_settings(const pt_merge_settings *settings) {
    if (!settings->text && strcmp(settings->output, "-") == 0)
        return pt_error_new(PT_ERROR_USAGE, "cannot write an indexed profile to standard output; "
                                            "name a file with -o, or use --text");
    pt_version_request request;
    return requested_version(settings, &request);
}

/* The ways in which the user asked to change the merged profile. */
typedef struct {
    pt_arena arena;
    pt_renaming renaming;
    pt_pattern wanted;
    pt_pattern unwanted;
} edits;

static void edits_free(edits *parsed) {
    pt_renaming_free(&parsed->renaming);
    pt_pattern_free(&parsed->wanted);
    pt_pattern_free(&parsed->unwanted);
    pt_arena_free(&parsed->arena);
}

static bool is_set(const char *text) { return text && *text; }

static pt_error *parse_edits(const pt_merge_settings *settings, edits *parsed) {
    if (is_set(settings->function))
        PT_TRY(pt_pattern_compile(&parsed->wanted, settings->function));
    if (is_set(settings->no_function))
        PT_TRY(pt_pattern_compile(&parsed->unwanted, settings->no_function));
    if (!is_set(settings->remapping_file))
        return NULL;
    pt_bytes text;
    PT_TRY(pt_read_file(settings->remapping_file, &parsed->arena, &text));
    return pt_error_in_file(pt_renaming_parse(text, &parsed->renaming), settings->remapping_file);
}

static pt_error *apply_edits(const pt_merge_settings *settings, pt_profile *profile,
                             const pt_messenger *messenger) {
    PT_SCOPED(edits_free) edits parsed = {0};
    PT_TRY(parse_edits(settings, &parsed));
    if (parsed.renaming.new_names.count) {
        PT_SCOPED(pt_conflicts_free) pt_conflicts conflicts = {0};
        PT_TRY(pt_profile_rename(profile, &parsed.renaming, &conflicts));
        PT_TRY(tell_conflicts(&conflicts, NULL, messenger));
    }
    if (!is_set(settings->function) && !is_set(settings->no_function))
        return NULL;
    size_t before = profile->functions.count;
    PT_TRY(pt_profile_filter(profile, is_set(settings->function) ? &parsed.wanted : NULL,
                             is_set(settings->no_function) ? &parsed.unwanted : NULL));
    return PT_SAY_NOTE(messenger, "%zu of %zu functions in the original profile are filtered",
                       before - profile->functions.count, before);
}

pt_error *pt_write_merged_profile(pt_profile *profile, const pt_write_options *options,
                                  const pt_messenger *messenger, pt_output *output) {
    /* Functions that never ran still tell which compiler made them, so the version comes first. */
    pt_output_version chosen = {0};
    if (!options->text)
        PT_TRY(pt_choose_output_version(profile, options->request, &chosen));
    for (size_t i = 0; i < chosen.loss_count; i++)
        PT_TRY(pt_say(messenger, PT_MESSAGE_LEFT_OUT, "format version %u %s", chosen.version,
                      chosen.losses[i]));
    if (options->sparse)
        PT_TRY(pt_profile_drop_unrun(profile));
    if (!options->keep_vtable_names)
        pt_profile_drop_vtable_names(profile);
    if (options->text)
        return pt_write_text_profile(profile, options->threads, output);
    return pt_write_indexed_profile(
        profile, &(pt_indexed_options){chosen.version, options->threads}, output);
}

pt_error *pt_conclude_merge(const pt_merge_settings *settings, pt_profile *sum,
                            pt_merge_counts counts, const pt_messenger *messenger) {
    if (counts.skipped && counts.skipped == counts.inputs &&
        settings->failure_mode == PT_FAIL_IF_ALL)
        return pt_error_new(PT_ERROR_NOT_FOUND, "no profile can be merged");
    PT_TRY(apply_edits(settings, sum, messenger));
    pt_write_options options = {.threads = pt_requested_threads(settings->threads),
                                .text = settings->text,
                                .sparse = settings->sparse,
                                .keep_vtable_names = settings->keep_vtable_symbols};
    PT_TRY(requested_version(settings, &options.request));

    PT_SCOPED(pt_output_free) pt_output output;
    PT_TRY(settings->output_is_an_input ? pt_output_open_durable(&output, settings->output)
                                        : pt_output_open(&output, settings->output));
    PT_TRY(pt_write_merged_profile(sum, &options, messenger, &output));
    PT_TRY(pt_output_finish(&output));
    if (!counts.skipped)
        return NULL;
    return PT_SAY_WARNING(messenger, "%" PRIu64 " of %" PRIu64 " input%s %s skipped",
                          counts.skipped, counts.inputs, pt_plural(counts.inputs),
                          counts.skipped == 1 ? "was" : "were");
}
