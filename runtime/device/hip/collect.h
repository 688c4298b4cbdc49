/*
 * The host half for HIP. A program's device code comes in two kinds: the translation units that
 * its constructors register (units.c), and modules that it loads itself (modules.c). collect.c
 * decides when, and from which devices, both are read. Each program or shared library has its own
 * copy of this code, which minds that one's kernels.
 */
#ifndef PT_HIP_COLLECT_H
#define PT_HIP_COLLECT_H

#include "device/hip/snapshot.h"

#include <pthread.h>

#define PT_HIP_ENTRY_POINT __attribute__((visibility("protected")))

PT_HIP_ENTRY_POINT void __llvm_profile_offload_register_shadow_variable(void *shadow);
PT_HIP_ENTRY_POINT void __llvm_profile_offload_register_section_shadow_variable(void *shadow);
PT_HIP_ENTRY_POINT void __llvm_profile_offload_register_dynamic_module(int status, void **module,
                                                                       const void *image);
PT_HIP_ENTRY_POINT void __llvm_profile_offload_unregister_dynamic_module(void *module);

/* Saves what the devices have counted so far. Returns 0, or -1 after a message. */
PT_HIP_ENTRY_POINT int __llvm_profile_hip_collect_device_data(void);

/* Guards the lists of units and modules. A kernel launch never takes it. */
extern pthread_mutex_t pt_hip_lock;

/* What is being read from one device, to be saved together. */
typedef struct {
    pt_device_memory memory;
    pt_module *copies;
    size_t count;
    size_t capacity;
    bool failed;
} pt_collection;

/*
 * Makes `device` current, waits for its kernels, lets `gather` add to a collection, and saves that.
 * False on failure.
 */
bool pt_collect_from(int device, void (*gather)(pt_collection *collection, void *context),
                     void *context);

/* Adds `copy`, less its saved counts, or reports `failure` if there is one. Takes over `copy`. */
void pt_collection_add(pt_collection *collection, const char *failure, pt_module *copy,
                       pt_saved_counts **saved);

typedef enum { PT_HIP_UNITS, PT_HIP_MODULES, PT_HIP_CODE_KINDS } pt_hip_code_kind;

/* Says how to read one kind of device code, once there is some. It and `gather` need the lock. */
void pt_collect_with(pt_hip_code_kind kind, void (*gather)(pt_collection *collection));

/* Whether a stream is being captured into a graph; see captures.c. */
bool pt_is_capturing(const pt_hip_library *hip);

/* Before a launch or a load: notes that the device is in use. */
void pt_note_device(int device);

/* After one: makes sure of a collection at exit, ahead of HIP's own shutdown. */
void pt_collect_at_exit(void);

/* Collects, unless that has been done for the exit and nothing was launched since. */
void pt_collect_before_unload(void);

/* Notes that this process, and not a child that it forks, owns the devices' counts. */
void pt_claim_devices(void);

#endif
