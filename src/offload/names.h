/* Finds or adds the profile's one construct or variable for an entry of a record. */
#ifndef PT_OFFLOAD_NAMES_H
#define PT_OFFLOAD_NAMES_H

#include "offload/call_site.h"
#include "offload/profile.h"

pt_error *pt_offload_name_site(pt_offload_profile *profile, pt_call_sites *call_sites,
                               const pt_maps_site *site, pt_string text,
                               pt_offload_construct **construct);

/* `allocator` is the construct that allocated a block, or NULL. */
pt_error *pt_offload_name_item(pt_offload_profile *profile, pt_variable_kind kind, pt_string text,
                               const pt_offload_construct *allocator, pt_offload_item *item);

#endif
