/*
 * The host half for HIP. A program's device code comes in two kinds: the translation units that
 * its constructors register (units.c), and modules that it loads itself (modules.c). collect.c
 * decides when, and from which devices, both are read. Each program or shared library has its own
 * copy of this code, which minds that one's kernels.
 */
#ifndef PT_HIP_COLLECT_H
#define PT_HIP_COLLECT_H

#include "device/hip/markers.h"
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

/* Makes `device` current, lets `gather` add to a collection, and saves that. False on failure. */
bool pt_collect_from(int device, void (*gather)(pt_collection *collection, void *context),
                     void *context);

/* Adds `copy`, less its saved counts, or reports `failure` if there is one. Takes over `copy`. */
void pt_collection_add(pt_collection *collection, const char *failure, pt_module *copy,
                       pt_saved_counts **saved);

/* What units.c and modules.c offer. Each sets its members, under the lock, once it has code. */
typedef struct {
    void (*gather_units)(pt_collection *collection);   /* needs the lock */
    bool (*are_units_loaded)(void);                    /* needs the lock; loads none */
    void (*gather_modules)(pt_collection *collection); /* needs the lock */
    void (*finish_unloads)(void);
} pt_hip_sources;

extern pt_hip_sources pt_sources;

/* After a launch or a load: makes sure that the device is read at exit. */
void pt_note_device(int device);

/* The same, after a launch whose end no marker will show. */
void pt_note_unmarked_launch(int device);

/* Waits a few seconds at most for marked launches. False, after a message, if some still run. */
bool pt_await_launches(pt_launches launches);

/* Just before HIP unloads the program's or library's own device code. */
void pt_collect_last(void);

/* Notes that this process, and not a child that it forks, owns the devices' counts. */
void pt_claim_devices(void);

#endif
