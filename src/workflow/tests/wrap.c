#include "workflow/tests/wrap.h"

#include "os/file.h"
#include "workflow/tests/harness.h"
#include "workflow/tests/meson.h"

const char *const pt_test_runner_names[] = {"none", "meson", "program", NULL};

static pt_error *read_unaffected(pt_wrapper *self) {
    const char *path = pt_side_file(&self->run, PT_UNAFFECTED_FILE, &self->arena);
    PT_TRY_ALLOC(path);
    pt_bytes names = {0};
    PT_TRY(pt_is_regular_file(path) ? pt_read_file(path, &self->arena, &names) : NULL);
    return pt_add_parts(&self->unaffected, &self->arena, pt_string_of_bytes(names), '\0');
}

pt_error *pt_wrap_test(pt_test_runner runner, const pt_words *launcher, const char *const *words,
                       pt_child_ending *ending) {
    const char *first = runner != PT_RUNNER_PROGRAM && *words ? *words++ : NULL;
    words += first && *words && strcmp(*words, "--") == 0;
    if (!*words || (first && !*first))
        return pt_error_new(PT_ERROR_USAGE,
                            "give a name and a command: 'proftally test NAME -- COMMAND'");
    PT_SCOPED(pt_wrapper_free) pt_wrapper self = {0};
    PT_SCOPED(pt_vector_release) pt_words command = {0};
    PT_TRY(pt_start_wrapper(&self));
    PT_TRY_ALLOC(pt_copy_words(&self.launcher, launcher, &self.arena));
    PT_TRY(pt_add_launched(&self, words, &command));
    if (!self.run.folder)
        return pt_become(command.items, (const char *const[]){NULL}, ending);
    PT_TRY(read_unaffected(&self));
    if (!first)
        return pt_wrap_program(&self, words, ending);
    if (runner == PT_RUNNER_MESON)
        return pt_wrap_meson_test(&self, first, command.items, ending);
    return pt_is_unaffected(&self, first, "")
               ? NULL
               : pt_run_test(&self, first, "", command.items, ending);
}
