/* Takes the place of dwarf.c and debug_file.c in a build without libdw. */
#include "profile/correlate/records.h"

pt_error *pt_visit_probes(const pt_image *image, const pt_probe_visitor *visitor) {
    (void)image;
    (void)visitor;
    return pt_error_advise(
        pt_error_new(PT_ERROR_UNSUPPORTED,
                     "its debug info cannot be read: this proftally was built without libdw"),
        "use a Linux build, or compile with -mllvm -profile-correlate=binary and give "
        "--binary-file");
}
