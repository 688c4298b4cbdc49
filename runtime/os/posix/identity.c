#include "os/posix/identity.h"

#include "core/hash.h"

/* The seed also guards the stack, so only a part of its hash goes into a file. */
void pt_os_identify_process(pt_process_id *id) {
    *id = (pt_process_id){.scope = pt_find_scope(),
                          .number = pt_os_process_number(),
                          .program = pt_hash_word(1, pt_seed_of_program()) >> 32};
}

void pt_os_identify_child(pt_process_id *id_of_parent) {
    id_of_parent->scope = pt_find_scope();
    id_of_parent->number = pt_os_process_number();
}
