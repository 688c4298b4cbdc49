#include "workflow/runtime/flags_device.h"

#include "os/installation.h"

#define SOURCES PT_RUNTIME_SOURCES

enum { HIP_CLANG = 23, OLDEST_OPENMP_CLANG = 16, FORWARDING_CLANG = 19 };

pt_error *pt_flags_add_freestanding(pt_flags *flags) {
    PT_TRY(pt_flags_add_path(flags, "-I", SOURCES));
    return pt_flags_add_path(flags, "", SOURCES "/freestanding/proftally_firmware.c");
}

static pt_error *require_clang(const pt_flags *flags, unsigned oldest, const char *option) {
    if (!flags->target.compiler.count || flags->target.clang_release >= oldest)
        return NULL;
    return pt_error_in_file(
        pt_error_new(PT_ERROR_UNSUPPORTED, "%s needs clang %u or later", option, oldest),
        flags->target.compiler.items[0]);
}

static pt_error *add_archive(pt_flags *flags, const char *name) {
    const char *archive;
    PT_TRY(pt_installed_path(name, &flags->arena, &archive));
    return pt_flags_add_archive(flags, archive);
}

static pt_error *add_host_link(pt_flags *flags) {
    PT_TRY(pt_flags_add_link(flags));
    return pt_flags_add(flags, "-ldl"); /* part of libc from glibc 2.34 on */
}

/* Device code always runs in parallel, and plain updates would lose counts and MC/DC bits. */
static pt_error *add_atomic_updates(pt_flags *flags) {
    PT_TRY(pt_flags_add(flags, "-Xarch_device"));
    return pt_flags_add(flags, "-fprofile-update=atomic");
}

/* Device code is linked when it is compiled, or with -fgpu-rdc later, so both steps get it all. */
pt_error *pt_flags_add_hip(pt_flags *flags) {
    PT_TRY(require_clang(flags, HIP_CLANG, "--hip"));
    PT_TRY(pt_flags_add(flags, "--start-no-unused-arguments"));
    PT_TRY(pt_flags_add_path(flags, "-include", SOURCES "/device/gpu/device_half.h"));
    PT_TRY(add_atomic_updates(flags));
    PT_TRY(pt_flags_add(flags, "-Xoffload-linker"));
    PT_TRY(pt_flags_add_path(flags, "", SOURCES "/device/gpu/version.ld"));
    PT_TRY(pt_flags_add(flags, "-Wl,-u,__llvm_profile_offload_register_dynamic_module"));
    PT_TRY(add_archive(flags, PT_RUNTIME_FOLDER "/libproftally_hip.a"));
    PT_TRY(add_host_link(flags));
    return pt_flags_add(flags, "--end-no-unused-arguments");
}

static pt_error *add_device_linker_option(pt_flags *flags, const char *vendor) {
    return pt_flags_add(flags, "-Xoffload-linker-%s-%s-linux-gnu", pt_machine_name(), vendor);
}

/*
 * An image for a host device is a shared library, which gets the runtime as any other does. Clang
 * 19 and later hand it the host link's archives, whole where they are whole there. Older ones must
 * be told, by the device's triple: NVIDIA's linker would refuse the options.
 */
static pt_error *add_host_device_link(pt_flags *flags) {
    if (flags->target.clang_release >= FORWARDING_CLANG)
        return NULL;
    static const char *const vendors[] = {"pc", "unknown"};
    for (size_t i = 0; i < PT_COUNT_OF(vendors); i++) {
        PT_TRY(add_device_linker_option(flags, vendors[i]));
        PT_TRY(pt_flags_add(flags, "-upt_runtime")); /* they drop a word that has '=' */
        PT_TRY(add_device_linker_option(flags, vendors[i]));
        PT_TRY(pt_flags_add_path(flags, "", PT_RUNTIME_FOLDER "/" PT_RUNTIME_ARCHIVE));
    }
    return NULL;
}

pt_error *pt_flags_add_openmp_device(pt_flags *flags) {
    PT_TRY(require_clang(flags, OLDEST_OPENMP_CLANG, "--openmp-device"));
    PT_TRY(pt_flags_add(flags, "--start-no-unused-arguments"));
    PT_TRY(add_atomic_updates(flags));
    PT_TRY(add_host_device_link(flags));
    /* libomptarget looks for this function among the program's dynamic symbols. */
    PT_TRY(pt_flags_add(flags, "-Wl,--export-dynamic-symbol=__llvm_write_custom_profile"));
    /* Whole, so that it draws the runtime into a host device's image as well. */
    PT_TRY(pt_flags_add(flags, "-Wl,--whole-archive"));
    PT_TRY(add_archive(flags, PT_RUNTIME_FOLDER "/libproftally_openmp.a"));
    PT_TRY(pt_flags_add(flags, "-Wl,--no-whole-archive"));
    PT_TRY(add_host_link(flags));
    return pt_flags_add(flags, "--end-no-unused-arguments");
}
