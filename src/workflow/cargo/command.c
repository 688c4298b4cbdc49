#include "workflow/cargo/command.h"

#include "base/path.h"
#include "base/text.h"

const char *pt_take_option(const char *const *words, size_t *index, const char *name) {
    const char *word = words[*index];
    size_t size = strlen(name);
    if (strncmp(word, name, size) != 0)
        return NULL;
    if (!word[size])
        return words[*index + 1] ? words[++*index] : NULL;
    bool is_short = name[1] != '-';
    return word[size] == '=' ? word + size + 1 : is_short ? word + size : NULL;
}

static bool is_one_of(const char *word, const char *list) {
    return word && pt_is_listed(list, pt_string_of(word));
}

/* Short options may follow flags in one word, as in -qp NAME. */
static const char *take_package(const char *const *words, size_t *index) {
    const char *word = words[*index];
    const char *letter = word[0] == '-' ? word + 1 + strspn(word + 1, "qrv") : "";
    if (*letter != 'p')
        return pt_take_option(words, index, "--package");
    if (letter[1])
        return letter + (letter[1] == '=' ? 2 : 1);
    return words[*index + 1] ? words[++*index] : NULL;
}

/* Steps to the option's last word. */
static pt_error *read_option(const char *const *words, size_t *index, pt_cargo_command *parsed) {
    static const char *const for_launcher[] = {"--config", "-Z", "-C"};
    /* The value of one of these must not be taken for a subcommand, or for a program's argument. */
    static const char *const with_value[] = {
        "--color",          "--bin", "--example", "--features",   "-F", "--jobs", "--profile",
        "--message-format", "-j",    "-P",        "--config-file"};
    const char *value;
    for (size_t i = 0; i < PT_COUNT_OF(for_launcher); i++)
        if ((value = pt_take_option(words, index, for_launcher[i]))) {
            PT_TRY_ALLOC(PT_PUSH(&parsed->launcher, for_launcher[i]) &&
                         PT_PUSH(&parsed->launcher, value));
            return NULL;
        }
    for (size_t i = 0; i < PT_COUNT_OF(with_value); i++)
        if (pt_take_option(words, index, with_value[i]))
            return NULL;
    if ((value = take_package(words, index)))
        PT_TRY_ALLOC(PT_PUSH(&parsed->packages, value));
    else if ((value = pt_take_option(words, index, "--exclude")))
        PT_TRY_ALLOC(PT_PUSH(&parsed->excluded_packages, value));
    else if ((value = pt_take_option(words, index, "--manifest-path")))
        parsed->manifest_path = value;
    else if ((value = pt_take_option(words, index, "--target")))
        parsed->triple = parsed->triple ? parsed->triple : value;
    else
        parsed->all_packages |= is_one_of(words[*index], " --workspace --all ");
    return NULL;
}

static pt_error *read_cargo_words(const char *const *words, size_t *index,
                                  pt_cargo_command *parsed) {
    const char *subcommand = NULL;
    const char *second = NULL;
    bool is_prebuilt = false;
    for (; words[*index] && strcmp(words[*index], "--") != 0; ++*index) {
        size_t first = *index;
        const char *word = words[first];
        const char *folder = pt_take_option(words, index, "--target-dir");
        if (folder) {
            parsed->target_folder = folder;
            continue;
        }
        if (word[0] == '+' && first == 1)
            PT_TRY_ALLOC(PT_PUSH(&parsed->launcher, word));
        else if (pt_take_option(words, index, "--archive-file"))
            is_prebuilt = true;
        else if (word[0] == '-')
            PT_TRY(read_option(words, index, parsed));
        else if (!subcommand)
            subcommand = word;
        else if (is_one_of(subcommand, " run r "))
            break; /* the rest is the program's */
        else if (!second)
            second = word;
        for (size_t i = first; i <= *index; i++)
            PT_TRY_ALLOC(PT_PUSH(&parsed->rest, words[i]));
    }
    parsed->runs_tests =
        is_one_of(subcommand, " test t run r bench ") ||
        (is_one_of(subcommand, " nextest ") && is_one_of(second, " run r ") && !is_prebuilt);
    return NULL;
}

pt_error *pt_cargo_parse_command(const char *const *command, pt_cargo_command *parsed) {
    bool is_cargo = pt_names_program(command[0], "cargo");
    PT_TRY_ALLOC(PT_PUSH(&parsed->launcher, is_cargo ? command[0] : "cargo") &&
                 PT_PUSH(&parsed->rest, command[0]));
    size_t index = 1;
    if (is_cargo)
        PT_TRY(read_cargo_words(command, &index, parsed));
    for (; command[index]; index++)
        PT_TRY_ALLOC(PT_PUSH(&parsed->rest, command[index]));
    parsed->all_packages |= !parsed->runs_tests && !parsed->packages.count;
    return NULL;
}

void pt_cargo_command_free(pt_cargo_command *parsed) {
    PT_VECTOR_FREE(&parsed->launcher);
    PT_VECTOR_FREE(&parsed->rest);
    PT_VECTOR_FREE(&parsed->packages);
    PT_VECTOR_FREE(&parsed->excluded_packages);
}
