/* Takes the place of call_site.c in a build without libdw. */
#include "offload/call_site.h"

pt_source_location pt_locate_call(pt_call_sites *sites, const char *path, uint64_t address) {
    (void)sites;
    (void)path;
    (void)address;
    return (pt_source_location){{"", 0}, {"", 0}, 0, 0};
}

void pt_call_sites_close(pt_call_sites *sites) { (void)sites; }
