#include "posix/self.h"

#include "core/write.h"
#include "posix/recall.h"
#include "posix/records.h"
#include "posix/system.h"
#include "posix/targets.h"
#include "posix/values.h"

#include <stdlib.h>
#include <string.h>

/* LLVM's runtime keeps 24 values per site; the spare slots keep the hash tables fast. */
enum { DEFAULT_SLOT_COUNT = 32 };

pt_self_description pt_self;

/* Emitted by IR instrumentation, and by the front end only for unusual counters. */
extern uint64_t __llvm_profile_raw_version PT_WEAK_HIDDEN;

/* In stated_version.c, which `proftally flags --link --cc` has the link take from the archive. */
extern const unsigned pt_stated_version PT_WEAK_HIDDEN;

/* In alignment.c. This reference has the link take that from the archive. */
extern const char pt_after_counters[];

/* The pattern that was given to the compiler. */
extern const char __llvm_profile_filename[] PT_WEAK_HIDDEN;

const char *pt_usual_pattern(void) {
    const char *pattern = secure_getenv("LLVM_PROFILE_FILE");
    if (pattern && pattern[0])
        return pattern;
    bool compiled = pt_is_defined(&pt_self.image, (uintptr_t)__llvm_profile_filename);
    return compiled && __llvm_profile_filename[0] ? __llvm_profile_filename : PT_DEFAULT_PATTERN;
}

static unsigned chosen_slot_count(const pt_record_survey *survey) {
    const char *digits = getenv("LLVM_VP_MAX_NUM_VALS_PER_SITE");
    unsigned count = 0;
    for (; digits && *digits >= '0' && *digits <= '9' && count < 1000; digits++)
        count = 10 * count + (unsigned)(*digits - '0');
    if (!count) /* a build that asks for dynamic allocation wants every value */
        return survey->has_site_arrays ? DEFAULT_SLOT_COUNT : PT_VALUES_PER_SITE_LIMIT;
    return count < PT_VALUES_PER_SITE_LIMIT ? count : PT_VALUES_PER_SITE_LIMIT;
}

static bool collect_records_with_sites(const pt_module *shared, size_t most) {
    const pt_module module = *shared;
    pt_range *copies = &pt_self.with_sites.records;
    pt_self.with_sites = module;
    if (!pt_allocate(copies, most * module.layout.size))
        return false;
    size_t size = 0;
    PT_FOR_EACH_RECORD(record, &module) {
        if (pt_sites_in(&module, record)) {
            memcpy(copies->begin + size, record, module.layout.size);
            size += module.layout.size;
        }
    }
    pt_shrink(copies, size);
    return true;
}

static bool describe_empty_values(const pt_module *module) {
    pt_sink measure = {0};
    pt_write_empty_values(module, &measure);
    if (!pt_allocate(&pt_self.empty_values, measure.size))
        return false;
    pt_range room = pt_self.empty_values;
    pt_write_empty_values(module, &(pt_sink){.put = pt_put_in_range, .context = &room});
    return true;
}

static void fill_site_arrays(const pt_module *module, pt_range slotted) {
    pt_site_cursor site = {.rest = slotted};
    PT_FOR_EACH_RECORD(record, module) {
        uintptr_t *offsets = (uintptr_t *)*pt_address_at(record, module->layout.values);
        size_t site_count = pt_sites_in(module, record);
        for (size_t i = 0; i < site_count && pt_next_site(&site); i++)
            offsets[i] = (uintptr_t)((uint8_t *)site.tallies - slotted.begin);
    }
}

static bool prepare_values(const pt_record_survey *survey) {
    pt_counts *own = &pt_self.sections;
    pt_self.slot_count = chosen_slot_count(survey);
    pt_self.site_array_at = survey->site_array_at;
    if (!survey->site_count) { /* then nothing refers to a function or vtable by its address */
        own->module.write_records = survey->has_addresses ? pt_write_keyed_records : NULL;
        own->module.vtables.size = own->module.vtable_names.size = 0;
        return true;
    }
    own->module.write_records = pt_write_keyed_records;
    if (!pt_index_targets(&own->module, &pt_self.image, survey->has_outsiders, &own->identity) ||
        !pt_key_vtables(&own->module))
        return false;
    if (!pt_provide_site_arrays(&own->module, &pt_self.image, survey) ||
        !collect_records_with_sites(&own->module, survey->site_count) ||
        !describe_empty_values(&pt_self.with_sites) ||
        !pt_allocate(&own->values, pt_slotted_size(pt_self.empty_values, pt_self.slot_count)))
        return false;
    pt_make_slots(own->values.begin, pt_self.empty_values, pt_self.slot_count);
    fill_site_arrays(&pt_self.with_sites, own->values);
    return true;
}

/* A file can be mapped over a section that has its pages to itself. */
static bool is_mappable(pt_range section) {
    if (!section.size)
        return true;
    return (uintptr_t)section.begin % pt_page_size() == 0 &&
           (section.size % pt_page_size() == 0 || pt_page_rest_is_idle(&pt_self.image, section));
}

static void drop_padding(pt_range *section, size_t used) {
    if (used <= section->size && pt_whole_pages(used) == pt_whole_pages(section->size))
        section->size = used;
}

static bool describe_module(pt_module *module, pt_record_survey *survey) {
    const pt_image *image = &pt_self.image;
    bool emitted = pt_is_defined(image, (uintptr_t)&__llvm_profile_raw_version);
    module->version = emitted ? __llvm_profile_raw_version : 0;
    module->build_id = image->build_id;
    unsigned stated = pt_is_defined(image, (uintptr_t)&pt_stated_version)
                          ? pt_stated_version
                          : (unsigned)(module->version & PT_VERSION_MASK);
    bool is_large = pt_is_worth_recalling(module);
    uint64_t *identity = &pt_self.sections.identity;
    if (is_large)
        *identity = pt_identity_without_records(module);
    if (!(is_large && pt_recall_survey(module, pt_usual_pattern(), *identity, survey)) &&
        !pt_survey_records(module, image, stated, survey)) {
        pt_say("%s was instrumented by a compiler other than clang 13 to 23, or mixes one-byte "
               "and eight-byte counters; it writes no profile",
               image->is_program ? "this program" : image->path);
        return false;
    }
    if (emitted && !__llvm_profile_raw_version) /* see default_version.c */
        __llvm_profile_raw_version = module->version;
    if (!pt_raw_has(module->format, PT_RAW_VTABLE_COUNT))
        module->vtables.size = module->vtable_names.size = 0;
    if (!module->records.size)
        module->names.size = 0; /* readers know a profile for correlation by this */
    pt_self.counter_section = module->counters;
    pt_self.bitmap_section = module->bitmaps;
    drop_padding(&module->counters, survey->counters_used);
    drop_padding(&module->bitmaps, survey->bitmaps_used);
    if (!is_large)
        *identity = pt_identity_of(module);
    if (!module->build_id.size)
        *identity = pt_hash_image(image, *identity);
    return true;
}

static bool prepare(void) {
    __asm__("" : : "r"(pt_after_counters));
    pt_module *module = &pt_self.sections.module;
    pt_module_find_sections(module);
    pt_record_survey survey;
    if (!pt_find_image(&pt_self.image))
        return false;
    /* Even without counters, %m needs an identity for the names of device profiles. */
    pt_self.sections.identity =
        pt_hash_bytes(0, pt_self.image.build_id.begin, pt_self.image.build_id.size);
    if (!module->counters.size || !describe_module(module, &survey))
        return false;
    pt_self.sections_are_mappable =
        is_mappable(pt_self.counter_section) && is_mappable(pt_self.bitmap_section);
    if (prepare_values(&survey))
        return true;
    pt_say("out of memory; no profile is written");
    return false;
}

bool pt_prepare_self(void) {
    static bool tried;
    static bool prepared;
    if (!tried) {
        tried = true;
        prepared = prepare();
    }
    return prepared;
}
