#include "coverage/select/rules.h"

#include "coverage/select/rust_tests.h"

pt_error *pt_rules_prepare(pt_rules *rules) {
    const pt_rule_settings *settings = rules->settings;
    for (size_t i = 0; i < settings->lines.count; i++)
        PT_TRY(pt_patterns_add(&rules->lines, settings->lines.items[i]));
    for (size_t i = 0; i < settings->functions.count; i++)
        PT_TRY(pt_patterns_add(&rules->functions, settings->functions.items[i]));
    return NULL;
}

void pt_rules_free(pt_rules *rules) {
    pt_patterns_free(&rules->lines);
    pt_patterns_free(&rules->functions);
}

static pt_error *exclude_matching_lines(const pt_rules *rules, pt_marks *marks) {
    const pt_source_text *source = &marks->source;
    for (size_t i = 0; i < rules->lines.count; i++) {
        const char *reason =
            pt_option_as_reason(marks, "exclude-line", rules->settings->lines.items[i]);
        PT_TRY_ALLOC(reason);
        for (uint32_t line = 1; line <= PT_MIN(source->line_count, marks->file->last_line); line++)
            if (pt_pattern_matches(&rules->lines.items[i], pt_source_line(source, line)))
                PT_TRY(pt_exclude_lines(marks, line, line, PT_EXCLUDES_LINES, reason));
    }
    return NULL;
}

pt_error *pt_apply_users_rules(const pt_rules *rules, pt_marks *marks) {
    PT_TRY(exclude_matching_lines(rules, marks));
    return rules->settings->macros.count && marks->source.line_count
               ? pt_exclude_macros(marks, &rules->settings->macros)
               : NULL;
}

pt_error *pt_apply_text_rules(const pt_rules *rules, pt_marks *marks) {
    const pt_rule_settings *settings = rules->settings;
    if (!marks->source.line_count)
        return NULL;
    PT_TRY(pt_apply_markers(marks, rules->messenger));
    PT_TRY(pt_apply_users_rules(rules, marks));
    if (pt_is_rust(marks) && !settings->include_tests)
        PT_TRY(pt_exclude_rust_tests(marks));
    const pt_source_file *file = marks->file;
    if (!settings->include_assertions &&
        (!file->table || pt_language_of(file->local_path) != PT_LANGUAGE_OTHER))
        PT_TRY(pt_spare_assertions(marks));
    PT_TRY(pt_find_streamed_messages(marks, !settings->include_assertions));
    /* The tool that wrote a table has judged what is code. */
    return file->table ? NULL : pt_mark_what_is_not_code(marks);
}

/* Sets `*found` to the first expression that matches any name of the group, or leaves it. */
static pt_error *match_names(const pt_rules *rules, const pt_function_group *group,
                             const char **found) {
    PT_SCOPED(pt_output_free) pt_output name = {0};
    for (size_t i = 0; i < group->count && !*found; i++) {
        name.size = 0;
        rules->put_name(NULL, group->functions[i], &name);
        PT_TRY(pt_output_finish(&name));
        for (size_t j = 0; j < rules->functions.count && !*found; j++)
            if (pt_pattern_matches(&rules->functions.items[j], pt_output_text(&name)) ||
                pt_pattern_matches(&rules->functions.items[j], group->functions[i]->name))
                *found = rules->settings->functions.items[j];
    }
    return NULL;
}

pt_error *pt_apply_name_rules(const pt_rules *rules, pt_marks *marks) {
    const pt_source_file *file = marks->file;
    for (size_t i = 0; i < file->group_count && rules->functions.count; i++) {
        const char *expression = NULL;
        PT_TRY(match_names(rules, &file->groups[i], &expression));
        if (!expression)
            continue;
        const char *reason = pt_option_as_reason(marks, "exclude-function", expression);
        PT_TRY_ALLOC(reason);
        PT_TRY(pt_exclude_group(marks, i, reason));
    }
    return NULL;
}
