/* Loading, unloading and exit. */
#include "hosted/api/own.h"

#include "hosted/session/private.h"
#include "hosted/session/process.h"
#include "hosted/session/session.h"
#include "hosted/support/text.h"

#include <stdatomic.h>

/*
 * `proftally flags --link` names pt_runtime, which has the link take the runtime from its archive.
 * A program that defines __llvm_profile_runtime itself wants no profile unless it asks for one.
 */
int pt_runtime;
PT_DEFAULT(int, __llvm_profile_runtime, PT_STARTS_BY_ITSELF);

/* Emitted by IR instrumentation, and by the front end only for unusual counters. */
PT_OPTIONAL(uint64_t, __llvm_profile_raw_version);

/* The pattern that was given to the compiler. */
PT_OPTIONAL_TEXT(__llvm_profile_filename);

#ifndef PT_STATED_VERSION
/* In stated_version.c. `proftally flags --link --cc` has the link take one from the archive. */
extern const char pt_raw_version_7[] PT_WEAK_HIDDEN, pt_raw_version_8[] PT_WEAK_HIDDEN,
    pt_raw_version_9[] PT_WEAK_HIDDEN, pt_raw_version_10[] PT_WEAK_HIDDEN,
    pt_raw_version_11[] PT_WEAK_HIDDEN;

/* 0 unless there is just one; a link of the whole archive has all. */
static unsigned stated_version(const pt_binary *binary) {
    enum { FIRST = 7 };
    const char *const marks[] = {pt_raw_version_7, pt_raw_version_8, pt_raw_version_9,
                                 pt_raw_version_10, pt_raw_version_11};
    unsigned version = 0;
    unsigned count = 0;
    for (unsigned i = 0; i < sizeof marks / sizeof marks[0]; i++)
        if (pt_is_defined(binary, (uintptr_t)marks[i])) {
            version = FIRST + i;
            count++;
        }
    return count == 1 ? version : 0;
}
#else
/* A runtime for a format other than ELF is built for one raw version. */
static unsigned stated_version(const pt_binary *binary) {
    (void)binary;
    return PT_STATED_VERSION;
}
#endif

static bool starts_by_itself(void) { return __llvm_profile_runtime == PT_STARTS_BY_ITSELF; }

/* A library calls the program's copy, perhaps before the program's constructors have run. */
__attribute__((used)) pt_process *pt_own_process(void) {
    static pt_process process;
    static atomic_flag has_begun = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&has_begun)) {
        pt_os_find_own_binary(&pt_own_session.module.binary);
        pt_process_begin(&process, pt_own_session.module.binary.is_program);
    }
    return &process;
}

static void prepare(pt_session *session, pt_process *process) {
    pt_speak_in(process->host);
    const pt_binary *binary = &session->module.binary;
    bool has_version = pt_is_defined(binary, (uintptr_t)&__llvm_profile_raw_version);
    if (pt_is_defined(binary, (uintptr_t)__llvm_profile_filename) && __llvm_profile_filename[0])
        session->compiled_pattern = __llvm_profile_filename;
    pt_session_prepare(
        session, process,
        (pt_module_facts){.emitted_version = has_version ? __llvm_profile_raw_version : 0,
                          .stated_version = stated_version(binary)});
    if (has_version && !__llvm_profile_raw_version) /* see default_version.c */
        __llvm_profile_raw_version = session->module.blank.module.version;
    pt_enable_hooks();
}

pt_visit pt_enter(void) {
    pt_session *session = &pt_own_session;
    pt_process *process = session->process;
    if (!process) { /* asking the loader takes its lock, so it comes before ours */
        process = pt_os_process_of_program();
        process = process ? process : pt_own_process();
        if (!session->module.binary.span)
            pt_os_find_own_binary(&session->module.binary);
    }
    pt_visit visit = pt_os_enter(process->host);
    if (session->phase == PT_UNPREPARED)
        prepare(session, process);
    return visit;
}

void pt_leave(const pt_visit *visit) {
    if (pt_own_session.process->has_loaded)
        pt_private_plan(pt_own_session.process);
    pt_os_leave(visit);
}

void pt_on_load(void) {
    PT_VISIT;
    pt_session *session = &pt_own_session;
    session->process->has_loaded |= session->module.binary.is_program;
    if (starts_by_itself())
        pt_session_start(session);
    else if (session->phase == PT_STANDING_BY)
        pt_session_stand_by(session);
}

/* A child that no fork handler ran in shares its parent's counters, and must leave them alone. */
static bool is_own(const pt_process *process) {
    return process->id.number == pt_os_process_number();
}

static void finish(pt_session *session, bool is_unloading) {
    pt_parcel parcel;
    pt_visit visit = pt_os_enter(session->process->host);
    pt_session_finish(session, is_unloading, &parcel);
    pt_os_leave(&visit);
    pt_deliver(&parcel);
}

bool pt_on_unload(pt_ending ending) {
    pt_session *session = &pt_own_session;
    pt_process *process = session->process;
    if (!process)
        return false;
    bool is_program = session->module.binary.is_program;
    pt_visit visit = pt_os_enter(process->host);
    process->is_exiting |= is_program;
    /* Later destructors may call back, so the program finishes what stays after the last. */
    bool is_deferred = is_program || (process->is_exiting && ending == PT_EXITING);
    session->own_is_borrowed |= !is_own(process);
    if (!is_deferred)
        pt_private_end(session);
    pt_os_leave(&visit);
    if (is_deferred)
        return is_program;

    finish(session, ending == PT_UNLOADING);
    visit = pt_os_enter(process->host);
    pt_session_tidy(session);
    pt_session_leave_process(session, ending == PT_UNLOADING);
    pt_os_leave(&visit);
    if (ending != PT_EXITING && !process->is_programs)
        pt_os_detach(process->host);
    return false;
}

void pt_on_end_of_stdio(void) {
    if (pt_own_session.output.file_object)
        finish(&pt_own_session, false);
}

void pt_on_exit(void) {
    pt_process *process = pt_own_session.process;
    if (!is_own(process))
        return;
    PT_FOR_EACH_SESSION(session, process) { finish(session, false); }
    pt_visit visit = pt_os_enter(process->host);
    PT_FOR_EACH_SESSION(session, process) { pt_session_tidy(session); }
    pt_os_leave(&visit);
}
