#include "os/git.h"

#include "base/text.h"
#include "os/file.h"
#include "os/process.h"

#include <inttypes.h>
#include <stdio.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A failure carries the first line of git's own complaint. */
static pt_error *ask(const char *folder, const char *const *arguments, pt_arena *arena,
                     pt_bytes *answer) {
    const char *command[24] = {"git", "--no-optional-locks", "-C", folder};
    for (size_t i = 0; arguments[i]; i++)
        command[4 + i] = arguments[i];
    pt_bytes complaint = {0};
    bool succeeded = false;
    PT_TRY(pt_error_in_file(pt_run_capturing(command, NULL, arena, answer, &complaint, &succeeded),
                            "git"));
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

pt_error *pt_git_changes_since(const char *folder, const char *revision, bool as_text,
                               pt_arena *arena, pt_bytes *diff) {
    const char *base = NULL;
    pt_error *error = ask_for_word(
        folder, WORDS("merge-base", "--end-of-options", revision, "HEAD"), arena, &base);
    if (error)
        return explain_missing_base(error, folder, revision, arena);
    /* Each of these overrides a setting that the user may have. */
    return ask(folder,
               WORDS("diff", "--no-color", "--no-ext-diff", "--no-textconv", "--relative",
                     "--find-renames", "--submodule=diff", "--ignore-submodules=untracked",
                     "--src-prefix=a/", "--dst-prefix=b/", "--unified=0",
                     as_text ? "--text" : "--patch", base, "--"),
               arena, diff);
}

/* Appends the answer to `paths`. */
static pt_error *ask_for_paths(const char *folder, const char *const *arguments, const char *prefix,
                               pt_output *paths) {
    PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
    pt_bytes answer = {0};
    PT_TRY(ask(folder, arguments, &scratch, &answer));
    for (pt_string rest = pt_string_of_bytes(answer), path; pt_split(rest, '\0', &path, &rest);) {
        pt_putf(paths, "%s%s", prefix, path.data);
        pt_put_char(paths, '\0');
    }
    return NULL;
}

static pt_error *list_untracked(const char *root, const char *prefix, pt_output *paths) {
    PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
    const char *folder = pt_arena_format(&scratch, "%s%s", root, prefix);
    const char *list = pt_arena_format(&scratch, "%s%s.gitmodules", root, prefix);
    PT_TRY_ALLOC(folder && list);
    PT_TRY(ask_for_paths(folder, WORDS("ls-files", "-z", "--others", "--exclude-standard"), prefix,
                         paths));
    pt_bytes index = {0};
    if (pt_is_regular_file(list))
        PT_TRY(ask(folder, WORDS("ls-files", "-z", "--stage"), &scratch, &index));
    for (pt_string rest = pt_string_of_bytes(index), entry, path;
         pt_split(rest, '\0', &entry, &rest);) {
        if (!pt_consume_prefix(&entry, "160000 ") || !pt_split(entry, '\t', &entry, &path))
            continue;
        const char *submodule = pt_arena_format(&scratch, "%s%s/", prefix, path.data);
        const char *mark = pt_arena_format(&scratch, "%s%s/.git", folder, path.data);
        PT_TRY_ALLOC(submodule && mark);
        if (pt_modification_time(mark)) /* it is checked out */
            PT_TRY(list_untracked(root, submodule, paths));
    }
    return NULL;
}

pt_error *pt_git_untracked_files(const char *folder, pt_output *paths) {
    PT_TRY(list_untracked(folder, "", paths));
    return pt_output_finish(paths);
}

pt_error *pt_git_worktrees(const char *folder, pt_arena *arena, pt_words *roots) {
    pt_bytes answer = {0};
    PT_TRY(ask(folder, WORDS("worktree", "list", "--porcelain"), arena, &answer));
    pt_lines lines = pt_lines_of(answer);
    for (pt_string line; pt_next_line(&lines, &line);) {
        if (!pt_consume_prefix(&line, "worktree "))
            continue;
        const char *root = pt_arena_string(arena, line);
        PT_TRY_ALLOC(root);
        PT_TRY(pt_resolve_path(root, arena, &root)); /* which on Windows also sets its case */
        root = pt_arena_format(arena, "%s/", root);
        PT_TRY_ALLOC(root && PT_PUSH(roots, root));
    }
    return NULL;
}

const char *pt_git_commit(const char *folder, pt_arena *arena) {
    const char *commit = NULL;
    pt_error_free(ask_for_word(folder, WORDS("rev-parse", "--verify", "HEAD"), arena, &commit));
    return commit;
}

pt_error *pt_git_edited_files(const char *folder, int64_t since, pt_output *paths) {
    char option[48];
    snprintf(option, sizeof option, "--since=@%" PRId64, since + 1);
    PT_TRY(ask_for_paths(folder, WORDS("diff", "--name-only", "-z", "--relative", "HEAD", "--"), "",
                         paths));
    PT_TRY(ask_for_paths(folder,
                         WORDS("log", "--format=", "--no-show-signature", "--name-only", "-z",
                               "--relative", "--min-parents=1", option, "HEAD", "--"),
                         "", paths));
    return pt_output_finish(paths);
}
