#include "os/system/processes.h"

#include "os/windows/command_line.h"
#include "os/windows/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* The child inherits its three streams and nothing else, since other threads start children too. */
static bool create_process(const wchar_t *program, wchar_t *line, wchar_t *variables,
                           const int streams[3], HANDLE *child) {
    STARTUPINFOEXW startup = {
        .StartupInfo = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES}};
    HANDLE *given[] = {&startup.StartupInfo.hStdInput, &startup.StartupInfo.hStdOutput,
                       &startup.StartupInfo.hStdError};
    HANDLE self = GetCurrentProcess(), inherited[3];
    size_t count = 0;
    for (int i = 0; i < 3; i++)
        if (streams[i] > 0 && DuplicateHandle(self, pt_handle_of(streams[i]), self, given[i], 0,
                                              TRUE, DUPLICATE_SAME_ACCESS))
            inherited[count++] = *given[i];

    void *room[32];
    startup.lpAttributeList = (LPPROC_THREAD_ATTRIBUTE_LIST)room;
    PROCESS_INFORMATION started;
    bool is_running = pt_win32_check(
        InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &(SIZE_T){sizeof room}) &&
        (!count ||
         UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                   (void *)inherited, count * sizeof(HANDLE), NULL, NULL)) &&
        CreateProcessW(program, line, NULL, NULL, count > 0,
                       CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT, variables, NULL,
                       &startup.StartupInfo, &started));
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    while (count)
        CloseHandle(inherited[--count]);
    if (is_running) {
        CloseHandle(started.hThread);
        *child = started.hProcess;
    }
    return is_running;
}

static bool find_program(const char *path, pt_wide_path *program) {
    if (!pt_is_batch_file(path))
        return pt_widen_path(path, program);
    if (!pt_win32_check(GetSystemDirectoryW(program->text, MAX_PATH) > 0))
        return false;
    wcscat(program->text, L"\\cmd.exe");
    return true;
}

/* The exit code of a process that crashed is that of its exception, with the top two bits set. */
static int signal_like(DWORD code) {
    const DWORD fast_failure = 0xc0000409; /* abort, in the Universal C Runtime and in Rust */
    return code == STATUS_CONTROL_C_EXIT                     ? SIGINT
           : code == fast_failure                            ? SIGABRT
           : code >> 24 == 0xc0 || code == STATUS_BREAKPOINT ? SIGSEGV
                                                             : 0;
}

static int run(const char *const *command, const char *const *environment, const int streams[3],
               const pt_chore *chore, pt_child_ending *ending) {
    pt_wide_path program;
    wchar_t *line = find_program(command[0], &program) ? pt_make_command_line(command) : NULL;
    wchar_t *variables = line ? pt_make_environment_block(environment) : NULL;
    HANDLE child = NULL;
    int failure =
        variables && create_process(program.text, line, variables, streams, &child) ? 0 : errno;
    free(variables);
    free(line);
    if (failure)
        return failure;
    while (WaitForSingleObject(child, chore ? PT_CHORE_MILLISECONDS : INFINITE) == WAIT_TIMEOUT)
        chore->call(chore->context);
    DWORD code = 1;
    GetExitCodeProcess(child, &code);
    CloseHandle(child);
    ending->exit_code = (int)code;
    ending->signal = signal_like(code);
    return 0;
}

int pt_run_child(const char *const *command, const char *const *environment, const int streams[3],
                 pt_child_ending *ending) {
    return run(command, environment, streams, NULL, ending);
}

static atomic_bool was_interrupted;

/* The console sends Ctrl-C to the child as well. */
static BOOL WINAPI note_interruption(DWORD event) {
    was_interrupted = true;
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

int pt_attend_child(const char *const *command, const char *const *environment,
                    const pt_chore *chore, pt_child_ending *ending) {
    const int streams[] = {pt_descriptor_of(PT_STANDARD_INPUT),
                           pt_descriptor_of(PT_STANDARD_OUTPUT),
                           pt_descriptor_of(PT_STANDARD_ERROR)};
    was_interrupted = false;
    SetConsoleCtrlHandler(note_interruption, TRUE);
    int failure = run(command, environment, streams, chore, ending);
    SetConsoleCtrlHandler(note_interruption, FALSE);
    ending->interrupted = was_interrupted;
    return failure;
}

int pt_exec(const char *const *command, const char *const *environment) {
    pt_child_ending ending = {0};
    int failure = pt_attend_child(command, environment, NULL, &ending);
    if (!failure)
        ExitProcess((UINT)ending.exit_code);
    return failure;
}

void pt_die_of_signal(int number) { (void)number; }

/* proftally.manifest makes these and the arguments UTF-8. */
const char *const *pt_environment(void) { return (const char *const *)environ; }

bool pt_set_variable(const char *name, const char *value) {
    return _putenv_s(name, value ? value : "") == 0;
}

int pt_process_id(void) { return (int)GetCurrentProcessId(); }

static UINT earlier_code_page;

static void restore_console(void) { SetConsoleOutputCP(earlier_code_page); }

/* A console would show UTF-8 as some other encoding, and the C library would add CRs. */
void pt_prepare_streams(void) {
    _setmode(_fileno(stderr), _O_BINARY);
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ); /* or each byte of a character is written alone */
    earlier_code_page = GetConsoleOutputCP();
    if (earlier_code_page && earlier_code_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
}

char *pt_ask_for_own_program(void) {
    pt_wide_path wide;
    char *path =
        GetModuleFileNameW(NULL, wide.text, PT_PATH_LIMIT) ? pt_narrow_path(wide.text) : NULL;
    char *real = path ? pt_realpath(path) : NULL;
    free(path);
    return real;
}
