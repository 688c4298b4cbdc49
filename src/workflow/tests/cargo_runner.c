#include "workflow/tests/cargo_runner.h"

#include "base/path.h"
#include "base/text.h"
#include "os/output_file.h"
#include "os/process.h"
#include "os/system/machine.h"
#include "workflow/cargo/cargo.h"
#include "workflow/run/ask.h"
#include "workflow/run/json.h"
#include "workflow/tests/quick_wrap.h"

#include <ctype.h>

typedef struct {
    const cJSON *config;
    const pt_run_files *run;
    pt_arena *arena;
    const char *target;
    pt_words runner;
} search;

static void free_search(search *self) { PT_VECTOR_FREE(&self->runner); }

static bool may_have_runner(const cJSON *config) {
    const cJSON *table;
    cJSON_ArrayForEach(table, pt_json_member(config, "target")) {
        if (pt_json_member(table, "runner"))
            return true;
    }
    for (const char *const *variable = pt_environment(); *variable; variable++)
        if (strncmp(*variable, "CARGO_TARGET_", strlen("CARGO_TARGET_")) == 0 &&
            strstr(*variable, "_RUNNER="))
            return true;
    return false;
}

static pt_error *find_target(search *self, const char *const *command) {
    PT_SCOPED(pt_cargo_command_free) pt_cargo_command parsed = {0};
    PT_TRY(pt_cargo_parse_command(command, &parsed));
    if ((self->target = pt_cargo_triple(&parsed, self->config)))
        return NULL;
    pt_rustc_version rustc;
    PT_TRY(pt_ask_rustc_version(NULL, self->arena, &rustc));
    self->target = rustc.host;
    return *rustc.host ? NULL
                       : pt_error_new(PT_ERROR_NOT_FOUND, "'%s -vV' does not name its target",
                                      pt_rustc_program());
}

/* `key` is such as cfg(unix). rustc is asked, as only it knows what holds for a target. */
static pt_error *holds_for_target(const search *self, const char *key, bool *holds) {
    const char *source = pt_side_file(self->run, "condition", self->arena);
    const char *emit = source ? pt_arena_format(self->arena, "--emit=dep-info=%s.d", source) : NULL;
    PT_TRY_ALLOC(emit);
    PT_SCOPED(pt_output_free) pt_output text = {0};
    PT_TRY(pt_output_open(&text, source));
    pt_putf(&text, "#[cfg(not(all%s))] compile_error!(\"\");\n", key + strlen("cfg"));
    PT_TRY(pt_output_finish(&text));
    const char *const command[] = {
        pt_rustc_program(), source, "--crate-type=lib", "--crate-name=condition", emit, "--target",
        self->target,       NULL};
    pt_bytes printed, complaints;
    return pt_run_capturing(command, NULL, self->arena, &printed, &complaints, holds);
}

/* A runner is a list of words, or one text with spaces. */
static pt_error *take_runner(search *self, const cJSON *setting) {
    if (cJSON_IsString(setting))
        return pt_add_parts(&self->runner, self->arena, pt_string_of(setting->valuestring), ' ');
    const cJSON *word;
    cJSON_ArrayForEach(word, setting) {
        PT_TRY_ALLOC(!cJSON_IsString(word) || PT_PUSH(&self->runner, word->valuestring));
    }
    return NULL;
}

/* In Cargo's order: the variable, the target's own table, and a table whose condition holds. */
static pt_error *find_runner(search *self, const char *variable) {
    if (getenv(variable))
        return pt_add_parts(&self->runner, self->arena, pt_string_of(getenv(variable)), ' ');
    const cJSON *tables = pt_json_member(self->config, "target"), *table;
    PT_TRY(take_runner(self, pt_json_member(pt_json_member(tables, self->target), "runner")));
    cJSON_ArrayForEach(table, tables) {
        bool holds = false;
        if (!self->runner.count && pt_json_member(table, "runner") && table->string &&
            strncmp(table->string, "cfg(", strlen("cfg(")) == 0)
            PT_TRY(holds_for_target(self, table->string, &holds));
        PT_TRY(holds ? take_runner(self, pt_json_member(table, "runner")) : NULL);
    }
    return NULL;
}

/* Cargo splits the variable at spaces, so a wrapper whose path has any is found through PATH. */
static pt_error *add_variables(const search *self, const char *variable, const char *quick_wrapper,
                               pt_words *variables) {
    if (strpbrk(quick_wrapper, " \t")) {
        PT_TRY(pt_add_word(variables, self->arena, "PATH=%s%c%.*s",
                           getenv("PATH") ? getenv("PATH") : "", pt_system.list_separator,
                           PT_STRING_ARGS(pt_folder_of(pt_string_of(quick_wrapper)))));
        quick_wrapper = pt_file_name_of(quick_wrapper);
    }
    PT_TRY(pt_add_word(variables, self->arena, "%s=%s cargo", variable, quick_wrapper));
    PT_SCOPED(pt_output_free) pt_output setting = {0};
    const char *former = getenv(variable);
    pt_putf(&setting, "%s%s%s", variable, former ? "=" : "", former ? former : "");
    for (size_t i = 0; i < self->runner.count; i++) {
        const char *word = self->runner.items[i];
        PT_TRY_ALLOC(i || (word = pt_locate_configured(word, self->arena)));
        pt_putf(&setting, "%c%s", PT_RUNNER_WORD_END, word);
    }
    PT_TRY(pt_output_finish(&setting));
    return pt_add_word(variables, self->arena, PT_CARGO_RUNNER_VARIABLE "=%.*s",
                       PT_STRING_ARGS(pt_output_text(&setting)));
}

/* A runner on the command line would win over the variable. */
static pt_error *copy_without_runner(const char *const *command, pt_words *changed) {
    bool is_cargos = true;
    for (size_t i = 0; command[i]; i++) {
        size_t first = i;
        is_cargos &= strcmp(command[i], "--") != 0;
        const char *setting = is_cargos ? pt_take_option(command, &i, "--config") : NULL;
        bool is_runner = setting && strncmp(setting, "target.", strlen("target.")) == 0 &&
                         strstr(setting, ".runner");
        for (; !is_runner && first <= i; first++)
            PT_TRY_ALLOC(PT_PUSH(changed, command[first]));
    }
    return NULL;
}

pt_error *pt_replace_cargo_runner(const char *const *command, pt_bytes settings,
                                  const char *quick_wrapper, const pt_run_files *run,
                                  pt_arena *arena, pt_words *changed, pt_words *variables) {
    PT_SCOPED(pt_json_free) cJSON *config = pt_json_parse(settings);
    if (!may_have_runner(config))
        return NULL;
    PT_SCOPED(free_search) search self = {config, run, .arena = arena};
    PT_TRY(find_target(&self, command));
    char *variable = pt_arena_format(arena, "CARGO_TARGET_%s_RUNNER", self.target);
    PT_TRY_ALLOC(variable);
    for (char *at = variable; *at; at++)
        *at = (char)(isalnum((uint8_t)*at) ? toupper((uint8_t)*at) : '_');
    PT_TRY(find_runner(&self, variable));
    if (!self.runner.count)
        return NULL;
    PT_TRY(add_variables(&self, variable, quick_wrapper, variables));
    return copy_without_runner(command, changed);
}
