/*
 * Profiles from programs that have no operating system. Compile in what
 * `proftally flags --freestanding` prints. None of these calls may interrupt another.
 */
#ifndef PROFTALLY_FIRMWARE_H
#define PROFTALLY_FIRMWARE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The counters could not be found: the link has no section bounds and nothing has registered. */
#define PROFTALLY_NO_SECTIONS (-1)

#define PROFTALLY_CHUNK_SIZE 64

/*
 * Hands a raw profile to `put`, at most PROFTALLY_CHUNK_SIZE bytes at a time. Returns 0, the first
 * other value that `put` returned, or PROFTALLY_NO_SECTIONS.
 */
int proftally_write(int (*put)(void *context, const void *bytes, size_t size), void *context);

/*
 * Hands the profile to `print` as lines of text for a console, each under 80 characters and ending
 * in a newline. Returns 0 or PROFTALLY_NO_SECTIONS.
 */
int proftally_print(void (*print)(void *context, const char *line), void *context);

/* LLVM's buffer calls. The size never changes, and those that return int give 0 on success. */
uint64_t __llvm_profile_get_size_for_buffer(void);
int __llvm_profile_write_buffer(char *buffer);
int __llvm_profile_check_compatibility(const char *profile, uint64_t size);
int __llvm_profile_merge_from_buffer(const char *profile, uint64_t size);
void __llvm_profile_reset_counters(void);
uint64_t __llvm_profile_get_magic(void);
uint64_t __llvm_profile_get_version(void);

#ifdef __cplusplus
}
#endif

#endif
