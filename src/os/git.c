#include "os/git.h"

#include "base/text.h"
#include "os/process.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A failure carries the first line of git's own complaint. */
static pt_error *ask(const char *folder, const char *const *arguments, pt_arena *arena,
                     pt_bytes *answer) {
    const char *command[24] = {"git", "--no-optional-locks", "-C", folder};
    for (size_t i = 0; arguments[i]; i++)
        command[4 + i] = arguments[i];
    pt_bytes complaint = {0};
    bool succeeded = false;
    PT_TRY(
        pt_error_in_file(pt_run_capturing(command, arena, answer, &complaint, &succeeded), "git"));
    pt_string line = {0};
    pt_lines lines = pt_lines_of(complaint);
    pt_next_line(&lines, &line);
    return succeeded ? NULL
                     : pt_error_new(PT_ERROR_NOT_FOUND, "git %s failed%s%.*s", arguments[0],
                                    line.size ? ": " : "", PT_STRING_ARGS(line));
}

static pt_error *ask_for_word(const char *folder, const char *const *arguments, pt_arena *arena,
                              const char **word) {
    pt_bytes answer = {0};
    PT_TRY(ask(folder, arguments, arena, &answer));
    PT_TRY_ALLOC(*word = pt_arena_string(arena, pt_trim(pt_string_of_bytes(answer))));
    return NULL;
}

static pt_error *explain_missing_base(pt_error *error, const char *folder, const char *revision,
                                      pt_arena *arena) {
    const char *is_shallow = "";
    pt_error_free(
        ask_for_word(folder, WORDS("rev-parse", "--is-shallow-repository"), arena, &is_shallow));
    pt_error *explained =
        pt_error_new(error->code, "cannot find where HEAD parted from '%s' (%s%s)", revision,
                     error->path ? "git: " : "", error->cause);
    pt_error_free(error);
    if (strcmp(is_shallow, "true") != 0)
        return explained;
    return pt_error_advise(explained,
                           "this clone is shallow, and lacks that history; run 'git fetch "
                           "--unshallow' and fetch the branch, or in GitHub Actions check out with "
                           "'fetch-depth: 0'");
}

pt_error *pt_git_changes_since(const char *folder, const char *revision, pt_arena *arena,
                               pt_bytes *diff, pt_bytes *untracked) {
    const char *base = NULL;
    pt_error *error = ask_for_word(
        folder, WORDS("merge-base", "--end-of-options", revision, "HEAD"), arena, &base);
    if (error)
        return explain_missing_base(error, folder, revision, arena);
    /* Each of these overrides a setting that the user may have. */
    PT_TRY(ask(folder,
               WORDS("diff", "--no-color", "--no-ext-diff", "--no-textconv", "--relative",
                     "--find-renames", "--submodule=diff", "--src-prefix=a/", "--dst-prefix=b/",
                     "--unified=0", base, "--"),
               arena, diff));
    return ask(folder, WORDS("ls-files", "-z", "--others", "--exclude-standard", "--directory"),
               arena, untracked);
}

const char *pt_git_commit(const char *folder, pt_arena *arena) {
    const char *commit = NULL;
    pt_error_free(ask_for_word(folder, WORDS("rev-parse", "--verify", "HEAD"), arena, &commit));
    return commit;
}

bool pt_git_modified_files(const char *folder, pt_arena *arena, pt_bytes *paths) {
    pt_bytes changed = {0}, untracked = {0};
    pt_error *error = ask(folder, WORDS("diff", "--name-only", "-z", "--relative", "HEAD", "--"),
                          arena, &changed);
    if (!error)
        error = ask(folder, WORDS("ls-files", "-z", "--others", "--exclude-standard"), arena,
                    &untracked);
    pt_error_free(error);
    uint8_t *both = error ? NULL : pt_arena_alloc(arena, changed.size + untracked.size + 1);
    if (both && changed.size)
        memcpy(both, changed.data, changed.size);
    if (both && untracked.size)
        memcpy(both + changed.size, untracked.data, untracked.size);
    *paths = (pt_bytes){both, changed.size + untracked.size};
    return both != NULL;
}
