#include "core/pool.h"

#include "core/write.h"

/* The compiler gives each record one list head per site; NULL with -vp-static-alloc=false. */
static pt_value_node **lists_of(const pt_module *module, const uint8_t *record) {
    return (pt_value_node **)*(const pt_any_address *)(record + module->layout.values);
}

static unsigned sites_of(const pt_module *module, const uint8_t *record) {
    unsigned sites = 0;
    for (unsigned kind = 0; kind < module->format->value_kinds; kind++)
        sites += pt_site_count(module, record, kind);
    return sites;
}

void pt_pool_count(pt_value_pool *pool, const pt_module *module, const uint8_t *record,
                   unsigned site, uint64_t value, uint64_t count) {
    pt_value_node **link = lists_of(module, record);
    if (!link || !count)
        return;
    pt_value_node *rarest = NULL;
    unsigned length = 0;
    for (link += site; *link; link = &(*link)->next, length++) {
        pt_value_node *node = *link;
        if (node->tally.value == value) {
            node->tally.count += count;
            return;
        }
        if (!rarest || node->tally.count < rarest->tally.count)
            rarest = node;
    }
    bool has_room = length < pool->values_per_site && pool->next_free < pool->end;
    if (has_room && (!rarest || rarest->tally.count)) { /* a node that was reset is used first */
        pt_value_node *node = pool->next_free++;
        node->tally.value = value;
        node->tally.count = count;
        *link = node;
    } else if (rarest) {
        pt_contest(&rarest->tally, value, count);
    }
}

/* Puts a site's values, and returns how many it has. */
static uint8_t put_site(pt_value_node *const *lists, unsigned site, pt_sink *sink) {
    uint8_t size = 0;
    for (const pt_value_node *node = lists ? lists[site] : NULL; node; node = node->next) {
        if (!node->tally.count)
            continue;
        size++;
        if (sink)
            pt_sink_put(sink, &node->tally, sizeof node->tally);
    }
    return size;
}

void pt_pool_write_record(const pt_module *module, const uint8_t *record, pt_sink *sink) {
    pt_value_node *const *lists = lists_of(module, record);
    size_t value_count = 0;
    for (unsigned site = sites_of(module, record); site--;)
        value_count += put_site(lists, site, NULL);
    pt_write_block_header(module, record, value_count, sink);

    unsigned first = 0;
    for (unsigned kind = 0; kind < module->format->value_kinds; kind++) {
        unsigned sites = pt_site_count(module, record, kind);
        if (!sites)
            continue;
        pt_write_kind_header(kind, sites, sink);
        for (unsigned site = first; site < first + sites; site++) {
            uint8_t size = put_site(lists, site, NULL);
            pt_sink_put(sink, &size, 1);
        }
        pt_sink_put_zeros(sink, pt_padding(sites, 8));
        for (unsigned site = first; site < first + sites; site++)
            put_site(lists, site, sink);
        first += sites;
    }
}

void pt_pool_reset_record(const pt_module *module, const uint8_t *record) {
    pt_value_node *const *lists = lists_of(module, record);
    for (unsigned site = lists ? sites_of(module, record) : 0; site--;)
        for (pt_value_node *node = lists[site]; node; node = node->next)
            node->tally.count = 0;
}
