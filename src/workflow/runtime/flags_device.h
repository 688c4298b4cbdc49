/* The parts of `proftally flags` for firmware and accelerators. Each adds all that a build needs.
 */
#ifndef PT_WORKFLOW_RUNTIME_FLAGS_DEVICE_H
#define PT_WORKFLOW_RUNTIME_FLAGS_DEVICE_H

#include "workflow/runtime/flags.h"

pt_error *pt_flags_add_freestanding(pt_flags *flags);
pt_error *pt_flags_add_hip(pt_flags *flags);
pt_error *pt_flags_add_openmp_device(pt_flags *flags);

#endif
