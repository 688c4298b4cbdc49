/*
 * How the host finds a GPU program's counters. Freestanding; the runtime's host half and device
 * half both include it.
 *
 * For each HIP translation unit, clang 23 emits a table of section bounds on the device, and a host
 * constructor. The constructor hands over "shadows": host addresses that HIP maps to device
 * variables. First comes the table's, then a pt_offload_kernel for each kernel, one member per
 * call. Nothing but the order of the calls says which is which.
 */
#ifndef PT_FORMAT_OFFLOAD_H
#define PT_FORMAT_OFFLOAD_H

/* No includes: the device half is compiled ahead of its user's first line. */
typedef __UINT64_TYPE__ pt_device_address;

/* The raw format of the compilers that speak this protocol. */
#define PT_OFFLOAD_RAW_VERSION 11

/* A table's symbol is this and an id of its translation unit. */
#define PT_OFFLOAD_TABLE_PREFIX "__llvm_profile_sections_"

/* The device half adds a table of this name, for code objects whose symbols cannot be listed. */
#define PT_OFFLOAD_FIXED_TABLE "__proftally_gpu_table"

typedef struct {
    pt_device_address start;
    pt_device_address stop;
} pt_device_range;

/* With -fgpu-rdc, the tables of all the units in one code object are equal. */
typedef struct {
    pt_device_range names;
    pt_device_range counters;
    pt_device_range records;
    pt_device_range uniform_counters;
    pt_device_address version; /* of a u64 */
} pt_offload_table;

/* The members are in the order of registration. */
typedef struct {
    const void *record;
    const void *counters;
    const void *uniform_counters;
    const void *names; /* those of the whole unit */
} pt_offload_kernel;

#define PT_OFFLOAD_SHADOWS_PER_KERNEL (sizeof(pt_offload_kernel) / sizeof(const void *))

#endif
