/* The environment through which `run` instructs its stand-ins for rustc and rustdoc. */
#ifndef PT_WORKFLOW_CARGO_VARIABLES_H
#define PT_WORKFLOW_CARGO_VARIABLES_H

#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>

/* The digest of each member's folder. Whole paths could be too long for one variable. */
#define PT_MEMBERS_VARIABLE "PROFTALLY_CARGO_MEMBERS"
#define PT_TARGET_VARIABLE "PROFTALLY_CARGO_TARGET"

/*
 * A digest of all that decides what we add to a compilation; empty if the user's flags instrument
 * the build. Cargo cannot see our flags, but it rebuilds when this variable changes.
 */
#define PT_STAMP_VARIABLE "PROFTALLY_CARGO_STAMP"

/* The same for what is compiled with --target, so that a change of target leaves the rest warm. */
#define PT_TARGET_STAMP_VARIABLE "PROFTALLY_CARGO_TARGET_STAMP"

/* Differs in each run. What depends on it is built once in each. */
#define PT_RUN_VARIABLE "PROFTALLY_CARGO_RUN"

/* The programs that ours have taken the place of. Either may be empty. */
#define PT_WRAPPER_VARIABLE "PROFTALLY_CARGO_RUSTC_WRAPPER"
#define PT_RUSTDOC_VARIABLE "PROFTALLY_CARGO_RUSTDOC"

typedef struct {
    char text[sizeof "0123456789abcdef,"];
} pt_member_digest;

static inline pt_member_digest pt_digest_of_member(const char *real_folder) {
    pt_member_digest digest;
    snprintf(digest.text, sizeof digest.text, "%016" PRIx64 ",", pt_md5(pt_string_of(real_folder)));
    return digest;
}

/* Empty if the variable is not set. */
static inline const char *pt_variable(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

#endif
