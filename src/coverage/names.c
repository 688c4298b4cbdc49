#include "coverage/names.h"

#include "profile/raw_records.h"

pt_error *pt_visit_names(const pt_image *image, unsigned threads, pt_name_visitor *visit,
                         void *context) {
    PT_SCOPED(pt_profile_free) pt_profile names = {0};
    static const pt_section_kind kinds[] = {PT_SECTION_NAMES, PT_SECTION_CORRELATION_NAMES};
    for (size_t i = 0; i < PT_COUNT_OF(kinds); i++) {
        pt_bytes section;
        PT_TRY(pt_image_load(image, kinds[i], &names.arena, &section));
        PT_TRY(pt_decode_names(section, false, threads, &names));
    }
    for (size_t i = 0; i < names.symbols.count; i++)
        PT_TRY(visit(context, names.symbols.items[i].md5, names.symbols.items[i].name));
    return NULL;
}
