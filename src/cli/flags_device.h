/* The parts of `proftally flags` for firmware and accelerators. Each adds all that a build needs.
 */
#ifndef PT_CLI_FLAGS_DEVICE_H
#define PT_CLI_FLAGS_DEVICE_H

#include "cli/flags.h"

pt_error *pt_flags_add_freestanding(pt_flags *flags);
pt_error *pt_flags_add_hip(pt_flags *flags);
pt_error *pt_flags_add_openmp_device(pt_flags *flags);

#endif
