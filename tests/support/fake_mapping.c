#include "support/fake_mapping.h"

#include "base/hash.h"

static pt_string table_of(const fake_binary *fake) {
    static const char usual[] = "\2\12\0\1/\7/fake.c";
    return fake->table.size ? fake->table : (pt_string){usual, sizeof usual - 1};
}

void fake_put_numbers(pt_output *output, const uint64_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        pt_put_uleb128(output, numbers[i]);
}

static void put_little_endian(pt_output *output, uint64_t value, size_t size) {
    uint8_t bytes[8];
    pt_store64_le(bytes, value);
    pt_put_bytes(output, bytes, size);
}

void fake_end_function(fake_binary *fake, const uint64_t *counters, size_t counter_count,
                       pt_bytes bitmap) {
    pt_profile *profile = &fake->profile;
    uint64_t name_md5 = profile->functions.count + 1, hash = 7;
    put_little_endian(&fake->functions, name_md5, 8);
    put_little_endian(&fake->functions, fake->mapping.size, 4);
    put_little_endian(&fake->functions, hash, 8);
    put_little_endian(&fake->functions, pt_md5(table_of(fake)), 8);
    pt_put_bytes(&fake->functions, fake->mapping.data, fake->mapping.size);
    pt_put_repeated(&fake->functions, 0, -fake->functions.size % 8);
    fake->mapping.size = 0;

    pt_symbol *symbol = pt_profile_add_symbol(profile, name_md5, pt_string_of("f"));
    pt_function *function = symbol ? pt_profile_add_function(profile, symbol, hash) : NULL;
    if (!function)
        abort();
    function->counters = pt_arena_copy(&profile->arena, counters, counter_count * sizeof *counters);
    function->counter_count = (uint32_t)counter_count;
    function->bitmap = pt_arena_copy(&profile->arena, bitmap.data, bitmap.size);
    function->bitmap_size = (uint32_t)bitmap.size;
}

/* Wasm is the format with the least around a section. */
static void begin_section(pt_output *binary, const char *name, size_t size) {
    fake_put_numbers(binary, (const uint64_t[]){0, 1 + strlen(name) + size, strlen(name)}, 3);
    pt_put(binary, name);
}

pt_error *fake_load_mapping(fake_binary *fake, pt_coverage_mapping **mapping) {
    pt_output *binary = &fake->binary;
    binary->size = 0;
    pt_put_bytes(binary, "\0asm\1\0\0\0", 8);
    begin_section(binary, "__llvm_covmap", 16 + table_of(fake).size);
    put_little_endian(binary, (uint64_t)table_of(fake).size << 32, 8);
    put_little_endian(binary, (uint64_t)(fake->version ? fake->version : 6) << 32, 8);
    pt_put_string(binary, table_of(fake));
    begin_section(binary, "__llvm_covfun", fake->functions.size);
    pt_put_bytes(binary, fake->functions.data, fake->functions.size);

    PT_TRY_ALLOC(*mapping = pt_mapping_new(&(pt_mapping_options){.threads = 1}));
    pt_mapping_input input = {.path = "fake", .memory = pt_bytes_of_string(pt_output_text(binary))};
    return pt_mapping_add(*mapping, &input, 1);
}

pt_error *fake_load(fake_binary *fake, const pt_evaluation_options *options,
                    pt_coverage *coverage) {
    PT_SCOPED(pt_mapping_free) pt_coverage_mapping *mapping = NULL;
    PT_TRY(fake_load_mapping(fake, &mapping));
    return pt_mapping_evaluate(mapping, &(pt_profiled_binary){.profile = &fake->profile}, 1,
                               options, coverage);
}

void fake_binary_free(fake_binary *fake) {
    pt_output_free(&fake->functions);
    pt_output_free(&fake->mapping);
    pt_output_free(&fake->binary);
    pt_profile_free(&fake->profile);
}
