#include "workflow/tests/ctest.h"

#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "os/file.h"
#include "os/folder.h"
#include "os/output_file.h"
#include "workflow/tests/journal.h"

#include <errno.h>

#define SCRIPT "CTestTestfile.cmake"
#define LABEL "proftally-unaffected"

/* The first is a folder that must exist. */
static const char *const linked[] = {
    "Testing",           "DartConfiguration.tcl", "CTestConfiguration.ini",
    "CTestCustom.cmake", "CTestCustom.ctest",     "CMakeCache.txt"};

/* Arguments are passed on by reference, since a list would lose empty ones and semicolons. */
static const char redefinition[] =
    "function(add_test)\n"
    "  set(call [[_add_test(\"${ARGV0}\"]])\n"
    "  if(NOT ARGV1 MATCHES \"^NOT_AVAILABLE$|_NOT_BUILT\")\n"
    "    string(APPEND call [[ \"${proftally}\" test --runner=ctest -- \"${ARGV0}\" --]])\n"
    "  endif()\n"
    "  math(EXPR last \"${ARGC} - 1\")\n"
    "  foreach(i RANGE 1 ${last})\n"
    "    string(APPEND call \" \\\"\\${ARGV${i}}\\\"\")\n"
    "  endforeach()\n"
    "  cmake_language(EVAL CODE \"${call})\")\n"
    "  string(HEX \"${ARGV0}\" key)\n"
    "  if(unaffected_${key})\n"
    "    set_tests_properties(\"${ARGV0}\" PROPERTIES LABELS " LABEL ")\n"
    "  endif()\n"
    "endfunction()\n";

static void put_quoted(pt_output *output, const char *text) {
    pt_put_char(output, '"');
    for (; *text; text++) {
        pt_put(output, strchr("\\\"$", *text) ? "\\" : "");
        pt_put_char(output, *text);
    }
    pt_put_char(output, '"');
}

static pt_error *write_script(pt_per_test_run *run, const char *self_path) {
    pt_arena *arena = &run->folder->arena;
    PT_TRY_ALLOC(run->ctest_script = pt_side_file(&run->folder->own, "ctest", arena));
    PT_SCOPED(pt_output_free) pt_output script = {0};
    PT_TRY(pt_output_open_in(&script, run->ctest_script, SCRIPT));
    pt_put(&script, "set(proftally ");
    put_quoted(&script, self_path);
    pt_put(&script, ")\n");
    for (size_t i = 0; i < run->unaffected.count; i++) {
        pt_put(&script, "set(unaffected_");
        pt_put_hex(&script, pt_bytes_of_string(pt_string_of(run->unaffected.items[i])));
        pt_put(&script, " 1)\n");
    }
    pt_put(&script, redefinition);
    pt_put(&script, "subdirs(");
    put_quoted(&script, run->ctest_folder);
    pt_put(&script, ")\n");
    PT_TRY(pt_output_finish(&script));
    for (size_t i = 0; i < PT_COUNT_OF(linked); i++) {
        const char *target = pt_arena_format(arena, "%s/%s", run->ctest_folder, linked[i]);
        const char *link = pt_arena_format(arena, "%s/%s", run->ctest_script, linked[i]);
        PT_TRY_ALLOC(target && link);
        PT_TRY(i ? NULL : pt_make_folders(target));
        if (pt_exists(target) && !pt_symlink(target, link))
            return pt_error_system(errno, link);
    }
    return NULL;
}

/* Takes `--name=VALUE` or `--name VALUE`, and leaves `*at` at the last word used. */
static const char *take_value(const char *const **at, const char *names) {
    pt_string name, value;
    bool is_joined = pt_split(pt_string_of(**at), '=', &name, &value);
    if (!pt_is_listed(names, name))
        return NULL;
    return is_joined ? value.data : (*at)[1] ? *++*at : NULL;
}

pt_error *pt_redirect_ctest(pt_per_test_run *run, const char *const *command,
                            const char *self_path) {
    pt_arena *arena = &run->folder->arena;
    pt_words *words = &run->command;
    const char *folder = ".", *junit = NULL, *value;
    size_t label_count = 0;
    for (const char *const *at = command; *at; at++) {
        if (take_value(&at, " --preset -S --script --build-and-test "))
            return pt_error_advise(
                pt_error_new(PT_ERROR_UNSUPPORTED,
                             "--per-test cannot follow ctest's presets or scripts"),
                "name the build folder: ctest --test-dir DIR");
        if ((value = take_value(&at, " --test-dir "))) {
            folder = value;
        } else if ((value = take_value(&at, " --output-junit "))) {
            junit = value;
        } else if (run->unaffected.count && (value = take_value(&at, " -LE --label-exclude "))) {
            /* A test is left out only if it matches every one of these. */
            label_count++;
            PT_TRY_ALLOC(PT_PUSH(words, "-LE"));
            PT_TRY(pt_add_word(words, arena, "^" LABEL "$|%s", value));
        } else {
            PT_TRY_ALLOC(PT_PUSH(words, *at));
        }
    }
    PT_TRY(pt_resolve_path(folder, arena, &run->ctest_folder));
    const char *real_script = pt_arena_format(arena, "%s/" SCRIPT, run->ctest_folder);
    PT_TRY_ALLOC(real_script);
    if (!pt_is_regular_file(real_script))
        return pt_error_new(PT_ERROR_NOT_FOUND, "ctest has no tests in %s", run->ctest_folder);
    PT_TRY(write_script(run, self_path));
    PT_TRY_ALLOC(PT_PUSH(words, "--test-dir") && PT_PUSH(words, run->ctest_script) &&
                 (!run->is_selective || PT_PUSH(words, "--no-tests=ignore")) &&
                 (!run->unaffected.count || label_count ||
                  (PT_PUSH(words, "-LE") && PT_PUSH(words, "^" LABEL "$"))) &&
                 (!junit || PT_PUSH(words, "--output-junit")));
    if (!junit)
        return NULL;
    return pt_is_rooted(junit) ? pt_add_word(words, arena, "%s", junit)
                               : pt_add_word(words, arena, "%s/%s", run->ctest_folder, junit);
}

pt_error *pt_note_ctest_verdicts(const pt_per_test_run *run, const pt_child_ending *ending) {
    const pt_run_files *files = &run->folder->own;
    pt_arena *arena = &run->folder->arena;
    const char *log =
        pt_arena_format(arena, "%s/Testing/Temporary/LastTestsFailed.log", run->ctest_folder);
    const char *script = pt_arena_format(arena, "%s/" SCRIPT, run->ctest_script);
    PT_TRY_ALLOC(log && script);
    if (ending->interrupted || ending->signal ||
        (ending->exit_code && pt_modification_time(log) < pt_modification_time(script)))
        return NULL;
    pt_bytes failures = {0};
    PT_TRY(ending->exit_code ? pt_read_file(log, arena, &failures) : NULL);
    PT_TRY(
        pt_journal_append(files, &(pt_journal_entry){PT_ENTRY_VERDICT, .outcome = PT_TEST_PASSED}));
    pt_lines lines = pt_lines_of(failures);
    for (pt_string line, number, name; pt_next_line(&lines, &line);)
        if (pt_split(line, ':', &number, &name) && name.size)
            PT_TRY(pt_journal_append(
                files,
                &(pt_journal_entry){PT_ENTRY_VERDICT, .outcome = PT_TEST_FAILED, .text = name}));
    return NULL;
}

void pt_remove_ctest_script(const pt_per_test_run *run) {
    pt_remove_flat_folder(run->ctest_script);
}
