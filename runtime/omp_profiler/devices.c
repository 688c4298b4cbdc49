#include "devices.h"

#include "call.h"
#include "model/table.h"
#include "own_calls.h"
#include "support/real.h"

#include <stdio.h>
#include <string.h>

enum { READY = 1, STARTED = 2 };

static atomic_uchar states[PT_DEVICE_LIMIT];
static atomic_int known_count, known_host; /* zero until asked */
static atomic_bool connected, disabled;
_Atomic unsigned pt_runtime_release;

static bool has_state(int64_t number, unsigned state) {
    return number >= 0 && number < PT_DEVICE_LIMIT &&
           atomic_load_explicit(&states[number], memory_order_acquire) & state;
}

/*
 * The host's clock tells how long a copy took only if OMPT reports it, and only on LLVM's host
 * devices. Any other device is taken to queue its work.
 */
static void choose_timing(int number) {
    static const char host_type[] = "generic";
    pt_device_traits *traits = pt_table_traits((uint32_t)number);
    if (pt_tool_is_connected() && strncmp(traits->type, host_type, strlen(host_type)) == 0)
        return;
    pt_maps_rate rates[PT_DIRECTIONS];
    bool measured = pt_session_wanted() && pt_measure_rates(number, rates);
    if (!pt_lock())
        return;
    traits->estimated = true;
    if (measured)
        memcpy(traits->rates, rates, sizeof rates);
    pt_unlock();
}

bool pt_ready_device(int64_t number) {
    if (has_state(number, READY))
        return true;
    int (*device_count)(void) = PT_LIBOMPTARGET(omp_get_num_devices);
    if (number < 0 || number >= PT_DEVICE_LIMIT || !device_count || number >= device_count())
        return false;
    /* Devices may start lazily, and only their start shows whether OMPT is connected. */
    __typeof__(&omp_target_is_present) is_present = PT_REAL(omp_target_is_present);
    if (is_present)
        is_present((const void *)states, (int)number);
    __typeof__(&__kmpc_get_target_offload) policy = PT_REAL(__kmpc_get_target_offload);
    disabled = policy && policy() == PT_OFFLOAD_DISABLED;
    pt_runtime_release = pt_libomptarget_release();
    if (!disabled)
        choose_timing((int)number);
    states[number] |= READY;
    return true;
}

bool pt_offloading_is_disabled(void) {
    return atomic_load_explicit(&disabled, memory_order_relaxed);
}

void pt_device_started(int number, const char *type) {
    if (number < 0 || number >= PT_DEVICE_LIMIT)
        return;
    pt_device_traits *traits = pt_table_traits((uint32_t)number);
    snprintf(traits->type, sizeof traits->type, "%s", type ? type : "");
    states[number] |= STARTED;
}

bool pt_is_started_device(int number) { return has_state(number, READY | STARTED); }

bool pt_tool_is_connected(void) { return atomic_load_explicit(&connected, memory_order_relaxed); }

void pt_tool_has_connected(void) { connected = true; }

void pt_devices_changed(void) { known_count = known_host = 0; }

/*
 * With OMPT on, libomptarget counts its devices for every callback, and takes a lock to do so. That
 * is much of what OMPT costs, so within a construct it gets its own last answer back. The symbols'
 * version keeps them apart from the functions of the same names in libomp and libgomp.
 */
static int ask(atomic_int *known, int (*real)(void)) {
    int value = real ? real() : 0;
    if (pt_current_call)
        *known = value;
    return value;
}

static int remembered(const atomic_int *known) {
    return pt_current_call ? atomic_load_explicit(known, memory_order_relaxed) : 0;
}

PT_COLD static int ask_count(void) {
    return ask(&known_count, PT_LIBOMPTARGET(omp_get_num_devices));
}
PT_COLD static int ask_host(void) {
    return ask(&known_host, PT_LIBOMPTARGET(omp_get_initial_device));
}

PT_EXPORT int pt_device_count(void) {
    int count = remembered(&known_count);
    return count ? count : ask_count();
}
__asm__(".symver pt_device_count, omp_get_num_devices@VERS1.0, remove");

PT_EXPORT int pt_host_number(void) {
    int number = remembered(&known_host);
    return number ? number : ask_host();
}
__asm__(".symver pt_host_number, omp_get_initial_device@VERS1.0, remove");
