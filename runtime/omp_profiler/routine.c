/* These routines are synchronous and their arguments say everything, so OMPT is not needed. */
#include "routine.h"

#include "confirm.h"
#include "copies.h"
#include "devices.h"
#include "globals.h"
#include "model/activity.h"
#include "observed.h"
#include "support/real.h"

_Atomic bool pt_has_images;

bool pt_routine_begin(pt_call *call, pt_site_kind kind, int device, const void *return_address) {
    bool locked = pt_lock();
    pt_site *site = locked ? pt_call_site(kind, (uint32_t)device, return_address, &locked) : NULL;
    bool started = site && pt_call_start(call, site);
    if (locked)
        pt_unlock();
    return started;
}

void pt_routine_end(pt_call *call, pt_interval interval) {
    if (pt_lock()) {
        pt_count_return(call->device, call->site, interval, 0);
        pt_unlock();
    }
    pt_copies_finish(call, false);
    pt_call_finish(call);
}

static bool is_device(int number) { return pt_has_images && pt_ready_device(number); }

static bool follow(pt_call *call, pt_site_kind kind, int device, const void *return_address) {
    return is_device(device) && pt_routine_begin(call, kind, device, return_address);
}

PT_EXPORT void *omp_target_alloc(size_t size, int device) {
    __typeof__(&omp_target_alloc) real = PT_REAL(omp_target_alloc);
    if (!real)
        return NULL;
    pt_call call;
    if (!follow(&call, PT_SITE_ALLOC, device, __builtin_return_address(0)))
        return real(size, device);
    void *address = real(size, device);
    pt_interval interval = {call.start, pt_now()};
    if (address && pt_lock()) {
        pt_stay stay = {.row = {.address = (uintptr_t)address, .size = size, .kind = PT_ROW_BLOCK},
                        .bytes = size,
                        .entered = 1,
                        .owner = pt_block_usage(call.site),
                        .reachable = true};
        if (stay.owner)
            pt_count_allocation(call.device, &stay, (uintptr_t)address, interval);
        pt_unlock();
    }
    pt_routine_end(&call, interval);
    return address;
}

PT_EXPORT void omp_target_free(void *address, int device) {
    __typeof__(&omp_target_free) real = PT_REAL(omp_target_free);
    if (!real)
        return;
    pt_call call;
    bool followed = follow(&call, PT_SITE_FREE, device, __builtin_return_address(0));
    bool examine = false;
    pt_mapping *block = followed ? pt_observe_freeing(device, (uintptr_t)address, &examine) : NULL;
    if (examine)
        pt_confirm_last(block);
    uint64_t start = pt_now();
    real(address, device);
    if (followed) {
        pt_interval interval = {start, pt_now()};
        pt_observe_freed(block, interval);
        pt_routine_end(&call, interval);
    }
}

/* `operation->host` is zero if the other end is a device too. */
static void count_memcpy(pt_call *call, pt_activity direction, const pt_operation *operation) {
    bool sent = direction == PT_ACTIVITY_TO_DEVICE;
    pt_content content =
        pt_content_of(operation->host, sent && operation->host ? (size_t)operation->size : 0);
    if (!pt_lock())
        return;
    pt_copy copy = pt_copy_at_address(call, operation);
    if (sent)
        pt_copy_sent(call, &copy, content, operation->interval);
    else
        pt_copy_fetching(call, &copy, operation->interval);
    pt_unlock();
}

PT_EXPORT int omp_target_memcpy(void *to, const void *from, size_t size, size_t to_offset,
                                size_t from_offset, int to_device, int from_device) {
    __typeof__(&omp_target_memcpy) real = PT_REAL(omp_target_memcpy);
    if (!real)
        return -1;
    const void *caller = __builtin_return_address(0);
    pt_call source, destination;
    bool fetches = follow(&source, PT_SITE_MEMCPY, from_device, caller);
    bool sends = follow(&destination, PT_SITE_MEMCPY, to_device, caller);
    uintptr_t target = (uintptr_t)to + to_offset, origin = (uintptr_t)from + from_offset;
    if (sends && destination.examines && !is_device(from_device))
        pt_confirm_send(&destination, origin, size, target);
    if (fetches && source.examines && !is_device(to_device))
        pt_confirm_fetch(&source, target, size, origin);
    pt_interval interval = {pt_now(), 0};
    int result = real(to, from, size, to_offset, from_offset, to_device, from_device);
    interval.end = pt_now();

    /* A copy between devices counts on both, with half of its time for each. */
    uint64_t middle = interval.start + pt_interval_ticks(interval) / 2;
    pt_operation fetch = {is_device(to_device) ? 0 : target,
                          origin,
                          size,
                          {interval.start, sends ? middle : interval.end}};
    pt_operation send = {is_device(from_device) ? 0 : origin,
                         target,
                         size,
                         {fetches ? middle : interval.start, interval.end}};
    if (fetches && result == 0 && size)
        count_memcpy(&source, PT_ACTIVITY_FROM_DEVICE, &fetch);
    if (sends && result == 0 && size)
        count_memcpy(&destination, PT_ACTIVITY_TO_DEVICE, &send);
    if (sends)
        pt_routine_end(&destination, send.interval);
    if (fetches)
        pt_routine_end(&source, fetch.interval);
    return result;
}

static void associate(pt_call *call, uintptr_t host, uintptr_t address, uint64_t size) {
    if (!size || pt_table_find(call->device, host, size, true))
        return;
    pt_mapping *block = pt_table_find_address(call->device, address);
    if (block)
        block->stay.escaped = true;
    const pt_variable *variable =
        block ? block->variable : pt_named_variable(PT_VARIABLE_OTHER, NULL);
    pt_stay stay = {.row = {.host = host,
                            .address = address,
                            .size = size,
                            .dynamic_count = PT_MAPS_INFINITE,
                            .site = call->site->id,
                            .kind = PT_ROW_ASSOCIATED},
                    .base = host,
                    .escaped = true};
    if (variable)
        pt_table_add(call->device, variable, &stay, 0);
}

PT_EXPORT int omp_target_associate_ptr(const void *host, const void *address, size_t size,
                                       size_t offset, int device) {
    __typeof__(&omp_target_associate_ptr) real = PT_REAL(omp_target_associate_ptr);
    int result = real ? real(host, address, size, offset, device) : -1;
    pt_call call;
    if (result == 0 && follow(&call, PT_SITE_ASSOCIATE, device, __builtin_return_address(0))) {
        if (pt_lock()) {
            associate(&call, (uintptr_t)host, (uintptr_t)address + offset, size);
            pt_unlock();
        }
        pt_routine_end(&call, (pt_interval){call.start, call.start});
    }
    return result;
}

/* With the lock held, the mapping that holds `host`, or NULL. */
static pt_mapping *mapping_at(const void *host, int device_number) {
    const pt_device *device = pt_table_known_device((uint32_t)device_number);
    return device ? pt_table_find(device, (uintptr_t)host, 1, false) : NULL;
}

PT_EXPORT int omp_target_disassociate_ptr(const void *host, int device) {
    __typeof__(&omp_target_disassociate_ptr) real = PT_REAL(omp_target_disassociate_ptr);
    int result = real ? real(host, device) : -1;
    if (result == 0 && pt_has_images && pt_lock()) {
        pt_mapping *mapping = mapping_at(host, device);
        if (mapping) {
            pt_table_remove(mapping);
            pt_table_retire(mapping);
        }
        pt_unlock();
    }
    return result;
}

PT_EXPORT void *omp_get_mapped_ptr(const void *host, int device) {
    __typeof__(&omp_get_mapped_ptr) real = PT_REAL(omp_get_mapped_ptr);
    void *address = real ? real(host, device) : NULL;
    if (address && is_device(device) && pt_lock()) {
        pt_device *used = pt_table_device((uint32_t)device);
        if (used)
            pt_globals_load(used);
        pt_mapping *mapping = mapping_at(host, device);
        if (mapping)
            mapping->stay.escaped = true;
        pt_unlock();
    }
    return address;
}
