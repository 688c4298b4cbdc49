/*
 * The calls that a program can make to proftally's runtime. They have the names and signatures of
 * LLVM's. Each acts on the program or shared library that makes it, keeps errno, and may be called
 * from any thread. Those that return int give 0 on success. tests.h, which comes with this header,
 * has the calls that mark tests.
 */
#ifndef PROFTALLY_RUNTIME_H
#define PROFTALLY_RUNTIME_H

#include "tests.h"

#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Moves this process's counts since the last reset to another file. The pattern is like
 * LLVM_PROFILE_FILE's, and is copied. NULL goes back to the usual name.
 */
void __llvm_profile_set_filename(const char *pattern);

/* The file's name, from malloc. */
const char *__llvm_profile_get_filename(void);

/* The folder part of the name, with its last slash. It belongs to the runtime. */
const char *__llvm_profile_get_path_prefix(void);

/*
 * Writes to `file`, at exit and on request, in place of the named file; NULL goes back to that.
 * With `merge`, adds to the profile that is in the file, which must be open for reading too.
 */
int __llvm_profile_set_file_object(FILE *file, int merge);

/* Makes the counts so far permanent, so that a reset no longer takes them out of the file. */
int __llvm_profile_write_file(void);

/* Writes, and then leaves the file alone until the next reset. With %c it only writes. */
int __llvm_profile_dump(void);

/* Forgets this process's counts, except those that it has written. */
void __llvm_profile_reset_counters(void);

/* Never changes during a run. */
uint64_t __llvm_profile_get_size_for_buffer(void);

/* Fills that many bytes with a profile of this process's counts since the last reset. */
int __llvm_profile_write_buffer(char *buffer);

/* 0 if the buffer holds a profile of the same functions; 1 if not. */
int __llvm_profile_check_compatibility(const char *profile, uint64_t size);

/* Adds such a profile to this process's counts; otherwise returns 1 and adds nothing. */
int __llvm_profile_merge_from_buffer(const char *profile, uint64_t size);

/* For a program that defines `int __llvm_profile_runtime` to start the runtime itself. */
void __llvm_profile_initialize_file(void); /* reads LLVM_PROFILE_FILE */
int __llvm_profile_register_write_file_atexit(void);
void __llvm_profile_initialize(void); /* both of those */

/* Whether the pattern has %c. Counts are in the file all the time either way. */
int __llvm_profile_is_continuous_mode_enabled(void);

/* The permissions of the folders that the runtime creates; 0755 by default. */
void __llvm_profile_set_dir_mode(unsigned mode);
unsigned __llvm_profile_get_dir_mode(void);

/* The first two fields of the profile's header. */
uint64_t __llvm_profile_get_magic(void);
uint64_t __llvm_profile_get_version(void);

/* Called by instrumented code. */
void __llvm_profile_instrument_target(uint64_t address, void *record, uint32_t site);
void __llvm_profile_instrument_target_value(uint64_t value, void *record, uint32_t site,
                                            uint64_t count);
void __llvm_profile_instrument_memop(uint64_t size, void *record, uint32_t site);
void __llvm_profile_set_timestamp(uint64_t *probe);

#ifdef __cplusplus
}
#endif

#endif
