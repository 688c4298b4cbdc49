#include "cli/merge_steps.h"

#include "cli/frame/messages.h"
#include "cli/merge_messages.h"
#include "library/write.h"
#include "os/file.h"
#include "profile/edit.h"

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

pt_error *pt_check_merge_settings(const pt_merge_settings *settings) {
    if (!settings->text && strcmp(settings->output, "-") == 0)
        return pt_error_new(PT_ERROR_USAGE, "cannot write an indexed profile to standard output; "
                                            "name a file with -o, or use --text");
    pt_version_request request;
    return pt_requested_version(settings, &request);
}

pt_error *pt_list_merge_inputs(pt_merge_settings *settings, const pt_words *paths,
                               pt_input_list *list) {
    list->excluded = settings->output;
    for (size_t i = 0; i < paths->count; i++)
        PT_TRY(pt_add_input_path(list, paths->items[i], 1));
    for (size_t i = 0; i < settings->weighted_inputs.count; i++)
        PT_TRY(pt_add_weighted_input(list, settings->weighted_inputs.items[i]));
    if (is_set(settings->input_list))
        PT_TRY(pt_add_listed_inputs(list, settings->input_list));
    for (size_t i = 0; i < list->files.count; i++)
        settings->output_is_an_input |= pt_same_file(list->files.items[i].path, settings->output);
    return NULL;
}

pt_error *pt_print_input_list(const pt_input_list *list) {
    PT_SCOPED(pt_output_free) pt_output output;
    PT_TRY(pt_output_open(&output, "-"));
    for (size_t i = 0; i < list->files.count; i++) {
        pt_put_u64(&output, list->files.items[i].weight);
        pt_putf(&output, ",%s\n", list->files.items[i].path);
    }
    return pt_output_finish(&output);
}

static pt_error *apply_edits(const pt_merge_settings *settings, pt_profile *profile) {
    PT_SCOPED(edits_free) edits parsed = {0};
    PT_TRY(parse_edits(settings, &parsed));
    if (parsed.renaming.new_names.count) {
        PT_SCOPED(pt_merge_outcome_free) pt_merge_outcome outcome = {0};
        PT_TRY(pt_profile_rename(profile, &parsed.renaming, &outcome.conflicts));
        pt_warn_of_outcome(&outcome, NULL);
    }
    if (is_set(settings->function) || is_set(settings->no_function)) {
        size_t before = profile->functions.count;
        PT_TRY(pt_profile_filter(profile, is_set(settings->function) ? &parsed.wanted : NULL,
                                 is_set(settings->no_function) ? &parsed.unwanted : NULL));
        pt_note("%zu of %zu functions in the original profile are filtered",
                before - profile->functions.count, before);
    }
    return NULL;
}

pt_error *pt_write_merged(const pt_merge_settings *settings, pt_profile *profile) {
    PT_TRY(apply_edits(settings, profile));
    pt_version_request request;
    PT_TRY(pt_requested_version(settings, &request));
    proftally_write_options options = {.threads = pt_import_threads(settings->threads),
                                       .warn = pt_print_warning,
                                       .llvm = request.llvm,
                                       .version = request.version,
                                       .text = settings->text,
                                       .sparse = settings->sparse,
                                       .keep_vtable_names = settings->keep_vtable_symbols};
    PT_SCOPED(pt_output_free) pt_output output;
    PT_TRY(pt_output_open(&output, settings->output));
    output.durable = settings->output_is_an_input;
    PT_TRY(pt_write_and_spend(profile, &options, &output));
    return pt_output_finish(&output);
}
