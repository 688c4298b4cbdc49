/* The symbols of an object that a compiler made of the runtime, and the archive that indexes them.
 */
#include "support/fuzz.h"

#include "workflow/runtime/archive.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    static pt_error *(*const listers[])(pt_archive_member *, pt_arena *) = {
        pt_list_llvm_symbols_of_elf, pt_list_llvm_symbols_of_coff, pt_list_llvm_symbols_of_macho};
    for (size_t i = 0; i < PT_COUNT_OF(listers); i++) {
        pt_archive_member member = {.name = "member.o", .object = {data, size}};
        pt_error_free(listers[i](&member, &arena));
        PT_SCOPED(pt_output_free) pt_output archive = {0};
        pt_put_archive(&archive, &member, 1, listers[i] == pt_list_llvm_symbols_of_macho);
        PT_VECTOR_FREE(&member.symbols);
        if (pt_output_text(&archive).size < size || pt_output_text(&archive).size % 2)
            abort();
    }
    return 0;
}
