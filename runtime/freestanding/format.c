#include "freestanding/program.h"

/* Coverage builds do not state their format, so it follows from the compiler's version. */
#ifndef PROFTALLY_LLVM_VERSION
#if defined(__clang__) && !defined(__apple_build_version__)
#define PROFTALLY_LLVM_VERSION __clang_major__
#else
#error "Define PROFTALLY_LLVM_VERSION as the major version of the LLVM that instruments your code"
#endif
#endif
#if PROFTALLY_LLVM_VERSION < 13 || PROFTALLY_LLVM_VERSION > 23
#error "This runtime knows the profile formats of LLVM 13 to 23"
#endif

extern const uint64_t __llvm_profile_raw_version PT_MAY_BE_ABSENT;

pt_firmware_state pt_firmware;

/* Chooses at compile time, so that only this row and its layout's constants reach the image. */
#define RETURN_IF_OURS(fields, version, first_llvm, last_llvm, value_kinds, relative)              \
    if ((first_llvm) <= PROFTALLY_LLVM_VERSION && PROFTALLY_LLVM_VERSION <= (last_llvm)) {         \
        static const pt_raw_format row = {fields,    version,     first_llvm,                      \
                                          last_llvm, value_kinds, relative};                       \
        return &row;                                                                               \
    }

static const pt_raw_format *our_format(void) {
    PT_RAW_FORMATS(RETURN_IF_OURS)
    return NULL;
}

__attribute__((flatten)) pt_module *pt_firmware_format(void) {
    pt_module *part = &pt_firmware.part;
    if (!part->format) {
        const pt_raw_format *format = our_format();
        part->layout = pt_record_layout_of(format, sizeof(void *));
        part->version = &__llvm_profile_raw_version ? __llvm_profile_raw_version : format->version;
        part->format = format;
    }
    return part;
}
