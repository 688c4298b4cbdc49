#include "hosted/module/description.h"

#include "core/hash.h"
#include "core/write.h"
#include "hosted/support/memory.h"
#include "hosted/support/text.h"

/* LLVM's runtime keeps 24 values per site; the spare slots keep the hash tables fast. */
enum { DEFAULT_SLOT_COUNT = 32 };

/* From this size on, reading every record is much of what a short run costs. */
enum { MANY_RECORD_BYTES = 256 << 10 };

static unsigned chosen_slot_count(const pt_site_list *sites) {
    const char *digits = pt_os_variable("LLVM_VP_MAX_NUM_VALS_PER_SITE");
    uint64_t count = digits ? pt_take_number(&digits) : 0;
    if (!count) /* a build that asks for dynamic allocation wants every value */
        return sites->has_arrays ? DEFAULT_SLOT_COUNT : PT_VALUES_PER_SITE_LIMIT;
    return count < PT_VALUES_PER_SITE_LIMIT ? (unsigned)count : PT_VALUES_PER_SITE_LIMIT;
}

static pt_status describe_empty_values(pt_description *own) {
    pt_sink measure = {0};
    pt_write_empty_values(&own->with_sites, &measure);
    PT_CHECK(pt_os_allocate(&own->blank.values, measure.size));
    pt_range room = own->blank.values;
    pt_write_empty_values(&own->with_sites, &(pt_sink){.put = pt_put_in_range, .context = &room});
    return PT_OK;
}

static pt_status lay_out_slots(pt_description *own) {
    own->slots = (pt_slot_layout){own->blank.values, chosen_slot_count(&own->sites)};
    PT_CHECK(pt_os_allocate(&own->site_offsets, own->sites.count * sizeof(uint32_t)));
    uint32_t *offset = (uint32_t *)own->site_offsets.begin;
    pt_slot_cursor cursor = {.site.rest = own->slots.sites};
    while (pt_next_slots(&cursor, own->slots))
        *offset++ = (uint32_t)cursor.offset;
    return cursor.offset > UINT32_MAX
               ? ENOMEM
               : pt_os_allocate_pages(&own->live.of[PT_VALUES], cursor.offset);
}

static pt_status prepare_values(pt_description *own) {
    pt_module *module = &own->blank.module;
    pt_range vtables = module->vtables;
    own->blank.targets = own->survey.has_addresses ? &own->targets : NULL;
    if (own->survey.has_sites)
        PT_CHECK(pt_number_sites(module, &own->binary, own->survey.originals, &own->sites));
    if (!own->sites.count) { /* then nothing refers to a function or vtable by its address */
        module->vtables = module->vtable_names = (pt_range){0};
        return PT_OK;
    }
    pt_status status = pt_index_targets(&own->targets, module, &own->binary,
                                        own->sites.has_outsiders, &own->blank.identity);
    module->vtables = (pt_range){0};
    PT_CHECK(status);
    PT_CHECK(pt_key_vtables(&own->targets, vtables, &module->vtables));
    own->with_sites = *module;
    own->with_sites.records = own->sites.records;
    PT_CHECK(describe_empty_values(own));
    return lay_out_slots(own);
}

static void drop_padding(pt_range *section, size_t used) {
    if (section->size == pt_round_up(used, PT_LARGEST_PAGE) ||
        (used <= section->size && pt_whole_pages(used) == pt_whole_pages(section->size)))
        section->size = used;
}

static pt_status note_neighbour(pt_neighbour *neighbour, pt_range section) {
    pt_range rest = {section.begin + section.size, pt_padding(section.size, pt_os_page_size())};
    while (rest.size && !rest.begin[rest.size - 1])
        rest.size--;
    neighbour->offset = section.size;
    return pt_duplicate(&neighbour->bytes, rest);
}

static int put_in_hash(void *hash, const void *bytes, size_t size) {
    *(uint64_t *)hash = pt_hash_bytes(*(uint64_t *)hash, bytes, size);
    return 0;
}

static pt_status read_records(pt_description *own, const pt_module_facts *facts) {
    pt_module *module = &own->blank.module;
    uint64_t *identity = &own->blank.identity;
    module->version = facts->emitted_version;
    unsigned stated = facts->stated_version ? facts->stated_version
                                            : (unsigned)(module->version & PT_VERSION_MASK);
    bool is_large = module->build_id.size && module->records.size >= MANY_RECORD_BYTES;
    if (is_large) /* its build id stands for its records */
        *identity = pt_identity_without_records(module);
    if (!is_large || !facts->recall_survey(own, facts->context))
        PT_CHECK(pt_survey_records(module, &own->binary, stated, &own->survey));
    if (!pt_raw_has(module->format, PT_RAW_VTABLE_COUNT))
        module->vtables.size = module->vtable_names.size = 0;
    if (!module->records.size)
        module->names.size = 0; /* readers know a profile for correlation by this */
    drop_padding(&module->counters, own->survey.counters_used);
    drop_padding(&module->bitmaps, own->survey.bitmaps_used);
    if (!is_large)
        *identity = pt_identity_of(module);
    if (!module->build_id.size && module->counters.size)
        pt_os_put_contents(&own->binary, &(pt_sink){.put = put_in_hash, .context = identity});
    return PT_OK;
}

/* From here on the module's counters and bitmaps are those in the new pages. */
static pt_status redirect(pt_description *own) {
    pt_module *module = &own->blank.module;
    pt_parts *live = &own->live;
    PT_CHECK(pt_os_allocate_pages(&live->of[PT_COUNTERS], module->counters.size));
    PT_CHECK(pt_os_allocate_pages(&live->of[PT_BITMAPS], module->bitmaps.size));
    if (pt_blank_counter_byte(module) && module->counters.size)
        memset(live->of[PT_COUNTERS].begin, 0xff, module->counters.size);
    pt_os_redirect(module, live->of[PT_COUNTERS], live->of[PT_BITMAPS]);
    own->bypassed = (pt_parts){{module->counters, module->bitmaps}};
    module->counters = live->of[PT_COUNTERS];
    module->bitmaps = live->of[PT_BITMAPS];
    own->is_mappable = true;
    return PT_OK;
}

pt_status pt_describe_module(pt_description *description, const pt_module_facts *facts) {
    pt_module *module = &description->blank.module;
    pt_module_find_sections(module);
    module->build_id = description->binary.build_id;
    description->counter_section = module->counters;
    pt_range bitmap_section = module->bitmaps;
    PT_CHECK(read_records(description, facts));
    PT_CHECK(prepare_values(description));
    if (pt_os_can_redirect())
        return redirect(description);
    description->live.of[PT_COUNTERS] = module->counters;
    description->live.of[PT_BITMAPS] = module->bitmaps;
    description->is_mappable =
        pt_os_is_mappable(&description->binary, description->counter_section) &&
        pt_os_is_mappable(&description->binary, bitmap_section);
    if (!description->is_mappable)
        return PT_OK;
    PT_CHECK(note_neighbour(&description->neighbours[PT_COUNTERS], description->counter_section));
    return note_neighbour(&description->neighbours[PT_BITMAPS], bitmap_section);
}

void pt_description_free(pt_description *description) {
    if (description->survey.originals.size)
        pt_os_release(&description->blank.module.records);
    pt_os_release(&description->blank.module.vtables);
    pt_os_release(&description->blank.values);
    pt_os_release(&description->sites.records);
    pt_os_release(&description->targets.outsiders);
    pt_os_release(&description->live.of[PT_VALUES]);
    pt_os_release(&description->neighbours[PT_COUNTERS].bytes);
    pt_os_release(&description->neighbours[PT_BITMAPS].bytes);
    pt_os_release(&description->site_offsets);
    for (pt_part part = 0; part < PT_VALUES; part++)
        if (description->bypassed.of[part].size)
            pt_os_release(&description->live.of[part]);
}

pt_counts pt_counts_in(const pt_description *description, const pt_parts *parts) {
    pt_counts counts = description->blank;
    counts.module.counters = parts->of[PT_COUNTERS];
    counts.module.bitmaps = parts->of[PT_BITMAPS];
    return counts;
}
