/* The order in which functions are written: by name, then by hash. */
#ifndef PT_PROFILE_NAME_ORDER_H
#define PT_PROFILE_NAME_ORDER_H

#include "base/sort.h"
#include "profile/profile.h"

/* Each `value` is a position in the profile's functions. */
typedef PT_VECTOR(pt_keyed) pt_function_order;

pt_error *pt_order_by_name(const pt_profile *profile, pt_function_order *order);

#endif
