#include "cli/frame/options.h"

#include "base/output.h"
#include "base/text.h"
#include "cli/frame/response_file.h"

#include <math.h>

bool pt_option_takes_value(const pt_option *option) {
    return option->text || option->number || option->real || option->list || option->choices;
}

static bool is_named(const char *candidate, pt_string name) {
    return candidate && pt_string_equal(pt_string_of(candidate), name);
}

const pt_option *pt_find_option(const pt_option *const *tables, pt_string name) {
    for (const pt_option *const *table = tables; table && *table; table++)
        for (const pt_option *option = *table; option->name; option++)
            if (is_named(option->name, name) || is_named(option->alias, name))
                return option;
    return NULL;
}

static pt_error *bad_value(const pt_option *option, const char *value, const char *expected) {
    return pt_error_new(PT_ERROR_USAGE, "--%s takes %s, not '%s'", option->name, expected, value);
}

static pt_error *store_flag(const pt_option *option, const char *value) {
    bool on = !value || !*value || pt_strcasecmp(value, "true") == 0 || strcmp(value, "1") == 0;
    if (!on && pt_strcasecmp(value, "false") != 0 && strcmp(value, "0") != 0)
        return bad_value(option, value, "true or false");
    *option->flag = on;
    return NULL;
}

static pt_error *store_choice(const pt_option *option, const char *value) {
    PT_SCOPED(pt_output_free) pt_output expected = {0};
    for (int i = 0; option->choices[i]; i++) {
        if (strcmp(option->choices[i], value) == 0) {
            *option->choice = i;
            return NULL;
        }
        pt_put(&expected, i == 0 ? "" : option->choices[i + 1] ? ", " : " or ");
        pt_put(&expected, option->choices[i]);
    }
    pt_put_char(&expected, '\0');
    PT_TRY(pt_output_finish(&expected));
    return bad_value(option, value, expected.data);
}

static pt_error *store_list(const pt_option *option, const char *value, pt_arena *arena) {
    pt_string item;
    pt_string rest = pt_string_of(value);
    while (option->comma_separated && pt_split(rest, ',', &item, &rest)) {
        const char *copy = pt_arena_string(arena, item);
        PT_TRY_ALLOC(copy && PT_PUSH(option->list, copy));
        value = rest.data;
    }
    PT_TRY_ALLOC(PT_PUSH(option->list, value));
    return NULL;
}

static pt_error *store_value(const pt_option *option, const char *value, pt_arena *arena) {
    if (option->choices)
        return store_choice(option, value);
    if (option->list)
        return store_list(option, value, arena);
    if (option->text)
        *option->text = value;
    if (option->number && !pt_parse_u64(pt_string_of(value), 0, option->number))
        return bad_value(option, value, "a whole number");
    if (option->real) {
        char *end;
        *option->real = strtod(value, &end);
        if (end == value || *end || !isfinite(*option->real))
            return bad_value(option, value, "a number");
    }
    return NULL;
}

pt_error *pt_set_option(const pt_option *option, const char *value, pt_arena *arena) {
    if (option->unsupported)
        return pt_error_new(PT_ERROR_UNSUPPORTED, "--%s is not supported: %s", option->name,
                            option->unsupported);
    if (option->given)
        *option->given = true;
    if (option->flag)
        return store_flag(option, value);
    if (!pt_option_takes_value(option)) {
        *option->choice = option->sets;
        return value ? bad_value(option, value, "no value") : NULL;
    }
    return store_value(option, value, arena);
}

bool pt_option_was_given(const pt_parsed_arguments *parsed, const pt_option *option) {
    for (size_t i = 0; i < parsed->options.count; i++)
        if (parsed->options.items[i] == option)
            return true;
    return false;
}

static pt_error *complete_options(const pt_command *command, pt_parsed_arguments *parsed) {
    for (const pt_option *const *table = command->tables; table && *table; table++)
        for (const pt_option *option = *table; option->name; option++)
            PT_TRY(option->complete ? option->complete(command, parsed) : NULL);
    return NULL;
}

/* Handles the option at `words->items[*position]`, and steps over its value if that follows. */
static pt_error *parse_option(const pt_command *command, const pt_words *words, size_t *position,
                              pt_parsed_arguments *parsed) {
    const char *word = words->items[*position];
    pt_string name;
    pt_string rest;
    bool has_value = pt_split(pt_string_of(word + (word[1] == '-' ? 2 : 1)), '=', &name, &rest);
    const char *value = has_value ? rest.data : NULL;

    const pt_option *option = pt_find_option(command->tables, name);
    if (!option && word[2] >= '0' && word[2] <= '9') { /* such as -j4 */
        option = pt_find_option(command->tables, (pt_string){word + 1, 1});
        value = word + 2;
    }
    if (!option) {
        if (is_named("help", name) || is_named("h", name) || is_named("help-hidden", name))
            parsed->wants_help = true;
        else if (is_named("version", name))
            parsed->wants_version = true;
        else
            return pt_error_new(PT_ERROR_USAGE, "unknown option '%s'", word);
        return NULL;
    }

    if (!pt_option_was_given(parsed, option))
        PT_TRY_ALLOC(PT_PUSH(&parsed->options, option));
    else if (option->only_once)
        return pt_error_new(PT_ERROR_USAGE, "--%s is given twice; %s", option->name,
                            option->only_once);
    if (!value && pt_option_takes_value(option)) {
        if (++*position == words->count)
            return pt_error_new(PT_ERROR_USAGE, "'%s' needs a value", word);
        value = words->items[*position];
    }
    return pt_set_option(option, value, &parsed->arena);
}

pt_error *pt_parse_arguments(const pt_command *command, int word_count, char **words,
                             pt_parsed_arguments *parsed) {
    PT_SCOPED(pt_vector_release) pt_words expanded = {0};
    for (int i = 0; i < word_count; i++) {
        if (command->wrap)
            PT_TRY_ALLOC(PT_PUSH(&expanded, words[i]));
        else
            PT_TRY(pt_expand_argument(words[i], &parsed->arena, &expanded));
    }

    bool options_ended = false;
    for (size_t i = 0; i < expanded.count; i++) {
        const char *word = expanded.items[i];
        if (options_ended || word[0] != '-' || word[1] == '\0') {
            PT_TRY_ALLOC(PT_PUSH(&parsed->positionals, word));
            options_ended |= command->wrap != NULL;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else {
            PT_TRY(parse_option(command, &expanded, &i, parsed));
        }
    }
    PT_TRY_ALLOC(PT_PUSH(&parsed->positionals, NULL));
    parsed->positionals.count--;
    return parsed->wants_help || parsed->wants_version ? NULL : complete_options(command, parsed);
}

void pt_parsed_arguments_free(const pt_command *command, pt_parsed_arguments *parsed) {
    for (const pt_option *const *table = command->tables; table && *table; table++)
        for (const pt_option *option = *table; option->name; option++)
            if (option->list)
                PT_VECTOR_FREE(option->list);
    PT_VECTOR_FREE(&parsed->positionals);
    PT_VECTOR_FREE(&parsed->options);
    pt_arena_free(&parsed->arena);
}
