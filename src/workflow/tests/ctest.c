#include "workflow/tests/ctest.h"

#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "os/file.h"
#include "os/folder.h"
#include "os/output_file.h"
#include "os/process.h"
#include "workflow/tests/journal.h"

#define SCRIPT "CTestTestfile.cmake"
#define LABEL "proftally-unaffected"

/* The script lists tests in these: those that others rely on, and those that may pass with any exit
 * code. */
#define FIXTURES "fixtures"
#define MAY_FAIL "may-fail"

/* The first is a folder that must exist. */
static const char *const linked[] = {"Testing", "DartConfiguration.tcl", "CTestConfiguration.ini",
                                     "CMakeCache.txt"};

/*
 * Arguments are passed on by reference, since a list would lose empty ones and semicolons. That
 * takes a macro for each count of them, which is made on first use.
 */
static const char redefinitions[] =
    "cmake_policy(PUSH)\n"
    "cmake_policy(SET CMP0007 NEW)\n"
    "function(proftally_define kind count call)\n"
    "  math(EXPR last \"${count} - 1\")\n"
    "  foreach(i RANGE ${last})\n"
    "    string(APPEND call \" \\\"\\${ARGV${i}}\\\"\")\n"
    "  endforeach()\n"
    "  cmake_language(EVAL CODE \"macro(proftally_${kind}_${count})\\n${call})\\nendmacro()\")\n"
    "endfunction()\n"
    "function(proftally_note file list)\n"
    "  foreach(name IN LISTS ${list})\n"
    "    file(APPEND \"${proftally_folder}/${file}\" \"${name}\\n\")\n"
    "  endforeach()\n"
    "endfunction()\n"
    "function(add_test)\n"
    "  if(NOT COMMAND proftally_add_${ARGC})\n"
    "    proftally_define(add ${ARGC} [[_add_test(\"${ARGV0}\" \"${proftally}\" ctest]])\n"
    "  endif()\n"
    "  if(ARGV1 MATCHES \"^NOT_AVAILABLE$|_NOT_BUILT\")\n"
    "    _add_test(\"${ARGV0}\" \"${ARGV1}\")\n"
    "  else()\n"
    "    cmake_language(CALL proftally_add_${ARGC})\n"
    "  endif()\n"
    "  if(proftally_leave_out)\n"
    "    string(HEX \"${ARGV0}\" key)\n"
    "    if(unaffected_${key})\n"
    "      _set_tests_properties(\"${ARGV0}\" PROPERTIES ${proftally_leave_out})\n"
    "    endif()\n"
    "  endif()\n"
    "endfunction()\n"
    "function(set_tests_properties)\n"
    "  if(ARGV MATCHES "
    "\";(FIXTURES_(SETUP|CLEANUP)|DEPENDS|WILL_FAIL|PASS_REGULAR_EXPRESSION);\")\n"
    "    cmake_parse_arguments(PARSE_ARGV 0 given \"\" DEPENDS \"\")\n"
    "    list(FIND ARGV PROPERTIES end)\n"
    "    list(SUBLIST ARGV 0 ${end} names)\n"
    "    proftally_note(" FIXTURES " given_DEPENDS)\n"
    "    if(ARGV MATCHES \";FIXTURES_SETUP;\")\n"
    "      proftally_note(" FIXTURES " names)\n"
    "    endif()\n"
    "    if(ARGV MATCHES \";(WILL_FAIL|PASS_REGULAR_EXPRESSION);\")\n"
    "      proftally_note(" MAY_FAIL " names)\n"
    "    endif()\n"
    "    if(proftally_leave_out MATCHES ^DISABLED AND ARGV MATCHES "
    "\";FIXTURES_(SETUP|CLEANUP);\")\n"
    "      _set_tests_properties(${names} PROPERTIES DISABLED OFF)\n"
    "    endif()\n"
    "  endif()\n"
    "  if(NOT COMMAND proftally_set_${ARGC})\n"
    "    proftally_define(set ${ARGC} \"_set_tests_properties(\")\n"
    "  endif()\n"
    "  cmake_language(CALL proftally_set_${ARGC})\n"
    "endfunction()\n"
    "cmake_policy(POP)\n";

static void put_quoted(pt_output *output, const char *text) {
    pt_put_char(output, '"');
    for (; *text; text++) {
        pt_put(output, strchr("\\\"$", *text) ? "\\" : "");
        pt_put_char(output, *text);
    }
    pt_put_char(output, '"');
}

/* `leave_out` is the property and value that unaffected tests get. */
static pt_error *write_script(const pt_per_test_run *run, const char *quick_wrapper,
                              const char *leave_out) {
    PT_SCOPED(pt_output_free) pt_output script = {0};
    PT_TRY(pt_output_open_in(&script, run->ctest_script, SCRIPT));
    pt_put(&script, "set(proftally ");
    put_quoted(&script, quick_wrapper);
    pt_put(&script, ")\nset(proftally_folder ");
    put_quoted(&script, run->ctest_script);
    pt_putf(&script, ")\nset(proftally_leave_out %s)\n", run->unaffected.count ? leave_out : "OFF");
    for (size_t i = 0; i < run->unaffected.count; i++) {
        pt_put(&script, "set(unaffected_");
        pt_put_hex(&script, pt_bytes_of_string(pt_string_of(run->unaffected.items[i])));
        pt_put(&script, " 1)\n");
    }
    pt_put(&script, redefinitions);
    pt_put(&script, "subdirs(");
    put_quoted(&script, run->ctest_folder);
    pt_put(&script, ")\n");
    return pt_output_finish(&script);
}

/* Empty if there is no such file. */
static pt_error *read_if_any(const char *folder, const char *name, pt_arena *arena,
                             pt_bytes *text) {
    const char *path = pt_arena_format(arena, "%s/%s", folder, name);
    PT_TRY_ALLOC(path);
    *text = (pt_bytes){0};
    return pt_is_regular_file(path) ? pt_read_file(path, arena, text) : NULL;
}

static pt_error *add_links(pt_per_test_run *run) {
    pt_arena *arena = &run->folder->arena;
    for (size_t i = 0; i < PT_COUNT_OF(linked); i++) {
        const char *target = pt_arena_format(arena, "%s/%s", run->ctest_folder, linked[i]);
        const char *link = pt_arena_format(arena, "%s/%s", run->ctest_script, linked[i]);
        PT_TRY_ALLOC(target && link);
        PT_TRY(i ? NULL : pt_make_folders(target));
        if (pt_exists(target) && !pt_symlink(target, link))
            PT_TRY(i ? pt_link_or_copy(target, link)
                     : pt_mirror_start(&run->ctest_logs, target, link));
    }
    return NULL;
}

/* The commands that go before and after the tests expect to run in the build folder. */
static pt_error *write_customisation(const pt_per_test_run *run) {
    static const char *const names[] = {"CTestCustom.cmake", "CTestCustom.ctest"};
    for (size_t i = 0; i < PT_COUNT_OF(names); i++) {
        const char *path =
            pt_arena_format(&run->folder->arena, "%s/%s", run->ctest_folder, names[i]);
        PT_TRY_ALLOC(path);
        if (!pt_is_regular_file(path))
            continue;
        PT_SCOPED(pt_output_free) pt_output script = {0};
        PT_TRY(pt_output_open_in(&script, run->ctest_script, names[0]));
        pt_put(&script, "include(");
        put_quoted(&script, path);
        pt_put(&script, ")\nset(proftally_build ");
        put_quoted(&script, run->ctest_folder);
        pt_put(&script, ")\nforeach(phase PRE POST)\n"
                        "  list(TRANSFORM CTEST_CUSTOM_${phase}_TEST PREPEND\n"
                        "    \"cmake -E chdir \\\"${proftally_build}\\\" \")\n"
                        "endforeach()\n");
        return pt_output_finish(&script);
    }
    return NULL;
}

/* Presets include files, inherit and expand macros, so ctest is asked where one leads. */
static pt_error *find_folder_of_preset(const pt_per_test_run *run, const char *program,
                                       const pt_words *options, const char **folder) {
    pt_arena *arena = &run->folder->arena;
    const char *path = pt_side_file(&run->folder->own, "preset", arena);
    PT_TRY_ALLOC(path);
    PT_SCOPED(pt_vector_release) pt_words command = {0};
    PT_TRY_ALLOC(PT_PUSH(&command, program) && pt_copy_words(&command, options, arena) &&
                 PT_PUSH(&command, "-N") && PT_PUSH(&command, "-O") && PT_PUSH(&command, path) &&
                 PT_PUSH(&command, NULL));
    pt_bytes printed, complaints, log = {0};
    bool succeeded = false;
    PT_TRY(pt_error_in_file(
        pt_run_capturing(command.items, NULL, arena, &printed, &complaints, &succeeded), program));
    PT_TRY(pt_is_regular_file(path) ? pt_read_file(path, arena, &log) : NULL);
    pt_lines lines = pt_lines_of(log);
    for (pt_string line; pt_next_line(&lines, &line);) {
        if (pt_consume_prefix(&line, "Test project ")) {
            PT_TRY_ALLOC(*folder = pt_arena_string(arena, line));
            return NULL;
        }
    }
    return pt_error_new(PT_ERROR_NOT_FOUND, "ctest cannot use the preset: %.*s",
                        PT_STRING_ARGS(pt_trim(pt_string_of_bytes(complaints))));
}

/* Takes `--name=VALUE` or `--name VALUE`, and leaves `*at` at the last word used. */
static const char *take_value(const char *const **at, const char *names) {
    pt_string name, value;
    bool is_joined = pt_split(pt_string_of(**at), '=', &name, &value);
    if (!pt_is_listed(names, name))
        return NULL;
    return is_joined ? value.data : (*at)[1] ? *++*at : NULL;
}

/* Our label would undo a preset's filter of labels, and shift the numbers that -I goes by. */
static bool can_leave_out_by_label(const char *const *command) {
    for (; *command; command++)
        if (take_value(&command, " --preset -I --tests-information "))
            return false;
    return true;
}

pt_error *pt_redirect_ctest(pt_per_test_run *run, const char *const *command,
                            const char *quick_wrapper) {
    pt_arena *arena = &run->folder->arena;
    pt_words *words = &run->command;
    const char *folder = ".", *junit = NULL, *value;
    bool uses_label = run->unaffected.count && can_leave_out_by_label(command), has_preset = false;
    size_t label_count = 0;
    PT_SCOPED(pt_vector_release) pt_words placing = {0}; /* the options that choose the folder */
    for (const char *const *at = command; *at; at++) {
        const char *const *first = at;
        if (take_value(&at, " -S --script --build-and-test "))
            return pt_error_advise(
                pt_error_new(PT_ERROR_UNSUPPORTED, "--per-test cannot follow ctest's scripts"),
                "name the build folder: ctest --test-dir DIR");
        if (take_value(&at, " --preset --presets-file ")) {
            has_preset = true;
            for (; first <= at; first++)
                PT_TRY_ALLOC(PT_PUSH(words, *first) && PT_PUSH(&placing, *first));
        } else if ((value = take_value(&at, " --test-dir "))) {
            folder = value;
            PT_TRY_ALLOC(PT_PUSH(&placing, "--test-dir") && PT_PUSH(&placing, value));
        } else if ((value = take_value(&at, " --output-junit "))) {
            junit = value;
        } else if (uses_label && (value = take_value(&at, " -LE --label-exclude "))) {
            /* A test is left out only if it matches every one of these. */
            label_count++;
            PT_TRY_ALLOC(PT_PUSH(words, "-LE"));
            PT_TRY(pt_add_word(words, arena, "^" LABEL "$|%s", value));
        } else {
            PT_TRY_ALLOC(PT_PUSH(words, *at));
        }
    }
    PT_TRY(has_preset ? find_folder_of_preset(run, command[0], &placing, &folder) : NULL);
    PT_TRY(pt_resolve_path(folder, arena, &run->ctest_folder));
    const char *real_script = pt_arena_format(arena, "%s/" SCRIPT, run->ctest_folder);
    PT_TRY_ALLOC(real_script);
    if (!pt_is_regular_file(real_script))
        return pt_error_new(PT_ERROR_NOT_FOUND, "ctest has no tests in %s", run->ctest_folder);
    PT_TRY_ALLOC(run->ctest_script = pt_side_file(&run->folder->own, "ctest", arena));
    PT_TRY(write_script(run, quick_wrapper, uses_label ? "LABELS " LABEL : "DISABLED ON"));
    PT_TRY(add_links(run));
    PT_TRY(write_customisation(run));
    /* include(CTest) and presets name the build folder, and ctest would go back there. */
    PT_TRY_ALLOC(PT_PUSH(words, "--overwrite"));
    PT_TRY(pt_add_word(words, arena, "BuildDirectory=%s", run->ctest_script));
    PT_TRY_ALLOC(
        PT_PUSH(words, "--test-dir") && PT_PUSH(words, run->ctest_script) &&
        (!run->is_selective || PT_PUSH(words, "--no-tests=ignore")) &&
        (!uses_label || label_count || (PT_PUSH(words, "-LE") && PT_PUSH(words, "^" LABEL "$"))) &&
        (!junit || PT_PUSH(words, "--output-junit")));
    if (!junit)
        return NULL;
    return pt_is_rooted(junit) ? pt_add_word(words, arena, "%s", junit)
                               : pt_add_word(words, arena, "%s/%s", run->ctest_folder, junit);
}

/* Appends `entry` for each name that the script has put in the file. */
static pt_error *note_listed(const pt_per_test_run *run, const char *file, pt_journal_entry entry) {
    pt_bytes names;
    PT_TRY(read_if_any(run->ctest_script, file, &run->folder->arena, &names));
    for (pt_lines lines = pt_lines_of(names); pt_next_line(&lines, &entry.text);)
        PT_TRY(entry.text.size ? pt_journal_append(&run->folder->own, &entry) : NULL);
    return NULL;
}

/* From "1.25 sec". */
static uint64_t microseconds_in(pt_string text) {
    pt_string whole, hundredths;
    uint64_t seconds = 0, rest = 0;
    pt_split(pt_trim(text), '.', &whole, &text);
    pt_split(text, ' ', &hundredths, &text);
    pt_parse_u64(whole, 10, &seconds);
    pt_parse_u64(hundredths, 10, &rest);
    return (seconds * 100 + rest) * 10000;
}

/*
 * Only the full log tells of a test that was skipped by its output, and how long one ran that ctest
 * killed with its wrapper. Both count as skipped until the list of failures is read.
 */
static pt_error *read_full_log(const pt_per_test_run *run) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    pt_bytes log;
    PT_TRY(read_if_any(run->ctest_folder, "Testing/Temporary/LastTest.log", &arena, &log));
    pt_journal_entry entry = {PT_ENTRY_VERDICT, .outcome = PT_TEST_SKIPPED};
    pt_lines lines = pt_lines_of(log);
    for (pt_string line, last = {0}; pt_next_line(&lines, &line); last = line) {
        if (pt_consume_prefix(&line, "Test time ="))
            entry.microseconds = microseconds_in(line);
        bool has_not_passed = pt_consume_prefix(&last, "Skip regular expression found") ||
                              pt_consume_prefix(&last, "Test Failed.");
        const char *end = has_not_passed && pt_consume_prefix(&line, "\"")
                              ? pt_memrchr(line.data, '"', line.size)
                              : NULL;
        if (end && end > line.data) {
            entry.text = (pt_string){line.data, (size_t)(end - line.data)};
            PT_TRY(pt_journal_append(&run->folder->own, &entry));
        }
    }
    return NULL;
}

pt_error *pt_note_ctest_verdicts(const pt_per_test_run *run, const pt_child_ending *ending) {
    const pt_run_files *files = &run->folder->own;
    pt_arena *arena = &run->folder->arena;
    const char *log =
        pt_arena_format(arena, "%s/Testing/Temporary/LastTestsFailed.log", run->ctest_folder);
    PT_TRY_ALLOC(log);
    PT_TRY(note_listed(run, FIXTURES, (pt_journal_entry){.kind = PT_ENTRY_FIXTURE}));
    if (ending->interrupted || ending->signal ||
        (ending->exit_code && pt_modification_time(log) < run->start_time))
        return NULL;
    pt_bytes failures = {0};
    PT_TRY(ending->exit_code ? pt_read_file(log, arena, &failures) : NULL);
    PT_TRY(note_listed(run, MAY_FAIL,
                       (pt_journal_entry){PT_ENTRY_VERDICT, .outcome = PT_TEST_PASSED}));
    /* Any other that did not exit with 0 was skipped, unless ctest lists it as failed. */
    PT_TRY(pt_note_verdict(files, pt_string_of(""), PT_TEST_SKIPPED));
    PT_TRY(read_full_log(run));
    pt_lines lines = pt_lines_of(failures);
    for (pt_string line, number, name; pt_next_line(&lines, &line);)
        if (pt_split(line, ':', &number, &name) && name.size)
            PT_TRY(pt_note_verdict(files, name, PT_TEST_FAILED));
    return NULL;
}
