/* Seeded properties of merging, on made-up programs of every raw version, width and byte order. */
#include "support/unit.h"

#include "base/hash.h"
#include "format/indexed.h"
#include "profile/indexed/indexed.h"
#include "profile/input/read.h"
#include "profile/merge/merge.h"
#include "profile/text/text.h"
#include "support/fake_program.h"
#include "support/random.h"

enum { MAX_PROGRAMS = 300, MAX_INPUTS = 900, TEXT_FORMAT = 0 };

static const unsigned raw_versions[] = {4, 5, 7, 8, 9, 10, 11};

typedef struct {
    uint64_t seed;
    size_t program_count;
    fake_program programs[MAX_PROGRAMS];
    fake_counts sums[MAX_PROGRAMS];
    size_t input_count;
    pt_output files[MAX_INPUTS];
    pt_merge_input inputs[MAX_INPUTS];
} scene;

static pt_bytes bytes_of(const pt_output *output) {
    return (pt_bytes){(const uint8_t *)output->data, output->size};
}

/* Adds a file with a run of program `first` and of each of the next `part_count` - 1. */
static void add_input(scene *test, size_t first, size_t part_count, uint64_t weight) {
    pt_output *file = &test->files[test->input_count];
    for (size_t part = 0; part < part_count; part++) {
        size_t i = (first + part) % test->program_count;
        pt_put_repeated(file, 0, part ? 8 * random_below(&test->seed, 3) : 0);
        fake_program_run(&test->programs[i], &test->seed, weight, &test->sums[i], file);
    }
    test->inputs[test->input_count++] =
        (pt_merge_input){.path = "fake.profraw", .weight = weight, .memory = bytes_of(file)};
}

static scene *scene_new(uint64_t seed, size_t program_count, size_t input_count) {
    scene *test = calloc(1, sizeof *test);
    if (!test)
        abort();
    test->seed = seed;
    test->program_count = program_count;
    for (unsigned i = 0; i < program_count; i++)
        test->programs[i] =
            fake_program_new(&test->seed, i, raw_versions[(seed + i) % PT_COUNT_OF(raw_versions)]);
    for (size_t i = 0; i < input_count; i++)
        add_input(test, i, i % 5 == 4 ? 3 : 1, i % 7 == 6 ? 5 : 1);
    return test;
}

static void scene_free(scene *test) {
    for (size_t i = 0; i < test->input_count; i++)
        pt_output_free(&test->files[i]);
    free(test);
}

static pt_profile merge(const pt_merge_input *inputs, size_t count, unsigned threads) {
    pt_profile merged = {0};
    PT_SCOPED(pt_merge_outcome_free) pt_merge_outcome outcome = {0};
    assert_ok(pt_merge(inputs, count, &(pt_merge_options){.threads = threads}, &merged, &outcome));
    return merged;
}

static pt_output encode(const pt_profile *profile, unsigned version) {
    pt_output output = {0};
    assert_ok(version == TEXT_FORMAT
                  ? pt_write_text_profile(profile, 2, &output)
                  : pt_write_indexed_profile(profile, &(pt_indexed_options){.version = version},
                                             &output));
    return output;
}

static uint64_t calls_to(const pt_function *caller, const char *target) {
    for (uint32_t i = 0; caller->sites && i < caller->sites[0].count; i++)
        if (caller->sites[0].values[i].value == pt_md5(pt_string_of(target)))
            return caller->sites[0].values[i].count;
    return 0;
}

static void assert_counts(const pt_profile *profile, const fake_program *program,
                          const fake_counts *sum, bool with_bitmaps) {
    for (size_t i = 0; i < program->function_count; i++) {
        const fake_function *expected = &program->functions[i];
        const pt_function *function =
            pt_profile_find(profile, pt_md5(pt_string_of(expected->name)), expected->hash);
        if (!function)
            abort();
        assert_int_equal(function->counter_count, expected->counter_count);
        assert_memory_equal(function->counters, sum->counters[i], 8 * expected->counter_count);
        assert_int_equal(function->bitmap_size, with_bitmaps && expected->has_bitmap);
        if (function->bitmap_size)
            assert_int_equal(function->bitmap[0], sum->bitmaps[i]);
        for (size_t target = 0; target < program->function_count; target++)
            assert_int_equal(calls_to(function, program->functions[target].name),
                             sum->calls[i][target]);
    }
}

static void assert_scene(const pt_profile *profile, const scene *test, bool with_bitmaps) {
    for (size_t i = 0; i < test->program_count; i++)
        assert_counts(profile, &test->programs[i], &test->sums[i], with_bitmaps);
}

UNIT_TEST(sums_are_exact_and_survive_every_output_format) {
    for (uint64_t seed = 0; seed < 10; seed++) {
        scene *test = scene_new(seed, 7, 40);
        PT_SCOPED(pt_profile_free) pt_profile merged = merge(test->inputs, test->input_count, 3);
        assert_scene(&merged, test, true);
        for (unsigned version = 0; version <= PT_INDEXED_NEWEST; version++) {
            if (version != TEXT_FORMAT && version < PT_INDEXED_OLDEST_WRITTEN)
                continue;
            PT_SCOPED(pt_output_free) pt_output file = encode(&merged, version);
            PT_SCOPED(pt_profile_free) pt_profile read = {0};
            assert_ok(pt_decode_profile(bytes_of(&file), NULL, NULL, &read));
            assert_scene(&read, test, version == TEXT_FORMAT || version >= PT_INDEXED_BITMAPS);
        }
        scene_free(test);
    }
}

static pt_output merged_bytes(const pt_merge_input *inputs, size_t count, unsigned threads) {
    PT_SCOPED(pt_profile_free) pt_profile merged = merge(inputs, count, threads);
    return encode(&merged, PT_INDEXED_NEWEST);
}

UNIT_TEST(order_threads_and_sharding_do_not_change_the_bytes) {
    for (uint64_t seed = 0; seed < 10; seed++) {
        scene *test = scene_new(seed, 5, 30);
        pt_merge_input *inputs = test->inputs;
        PT_SCOPED(pt_output_free) pt_output expected = merged_bytes(inputs, test->input_count, 1);
        for (size_t i = test->input_count; i > 1; i--) {
            size_t other = random_below(&test->seed, i);
            pt_merge_input swapped = inputs[other];
            inputs[other] = inputs[i - 1];
            inputs[i - 1] = swapped;
        }
        PT_SCOPED(pt_output_free) pt_output shuffled = merged_bytes(inputs, test->input_count, 4);
        assert_true(pt_bytes_equal(bytes_of(&shuffled), bytes_of(&expected)));

        PT_SCOPED(pt_output_free) pt_output shard = merged_bytes(inputs, 10, 2);
        inputs[9] =
            (pt_merge_input){.path = "shard.profdata", .weight = 1, .memory = bytes_of(&shard)};
        PT_SCOPED(pt_output_free) pt_output sharded =
            merged_bytes(inputs + 9, test->input_count - 9, 2);
        assert_true(pt_bytes_equal(bytes_of(&sharded), bytes_of(&expected)));
        scene_free(test);
    }
}

UNIT_TEST(many_indexed_and_text_inputs_add_up_like_the_raw_ones) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        scene *test = scene_new(seed, 3, 24);
        for (size_t i = 0; i < test->input_count; i++) {
            pt_merge_input unweighted = {
                .path = "raw", .weight = 1, .memory = test->inputs[i].memory};
            PT_SCOPED(pt_profile_free) pt_profile single = merge(&unweighted, 1, 1);
            pt_output_free(&test->files[i]);
            test->files[i] =
                encode(&single, i % 4 ? PT_INDEXED_BITMAPS + (unsigned)(i % 4) : TEXT_FORMAT);
            test->inputs[i].memory = bytes_of(&test->files[i]);
        }
        PT_SCOPED(pt_profile_free) pt_profile merged = merge(test->inputs, test->input_count, 2);
        assert_scene(&merged, test, true);
        scene_free(test);
    }
}

UNIT_TEST(more_binaries_than_the_cache_holds_still_add_up) {
    scene *test = scene_new(1, MAX_PROGRAMS, MAX_INPUTS);
    PT_SCOPED(pt_profile_free) pt_profile merged = merge(test->inputs, test->input_count, 4);
    assert_scene(&merged, test, true);
    scene_free(test);
}

UNIT_TEST(builds_that_differ_in_one_hash_stay_apart) {
    for (uint64_t seed = 0; seed < 30; seed++) {
        scene *test = scene_new(seed, 2, 0);
        fake_program *programs = test->programs;
        programs[1] = programs[0];
        size_t changed = random_below(&test->seed, programs[0].function_count);
        programs[1].functions[changed].hash += 1000;
        for (size_t i = 0; i < 6; i++)
            add_input(test, i, 1, 1);

        PT_SCOPED(pt_profile_free) pt_profile merged = merge(test->inputs, test->input_count, 2);
        assert_int_equal(merged.functions.count, programs[0].function_count + 1);
        PT_SCOPED(pt_profile_groups_free) pt_profile_groups groups = {0};
        PT_SCOPED(pt_merge_outcome_free) pt_merge_outcome outcome = {0};
        assert_ok(pt_merge_by_binary(test->inputs, test->input_count, &(pt_merge_options){0},
                                     &groups, &outcome));
        assert_int_equal(groups.count, 2);
        for (size_t i = 0; i < groups.count; i++) {
            assert_int_equal(groups.items[i].input_count, 3);
            assert_counts(&groups.items[i].profile, &programs[i], &test->sums[i], true);
        }
        scene_free(test);
    }
}

UNIT_TEST(a_file_cut_anywhere_is_called_truncated_and_adds_nothing) {
    scene *test = scene_new(5, 1, 1);
    PT_SCOPED(pt_profile_free) pt_profile whole = merge(test->inputs, 1, 1);
    PT_SCOPED(pt_output_free) pt_output indexed = encode(&whole, PT_INDEXED_NEWEST);
    const pt_bytes files[] = {test->inputs[0].memory, bytes_of(&indexed)};
    for (size_t kind = 0; kind < PT_COUNT_OF(files); kind++) {
        for (size_t size = 1; size < files[kind].size; size += 3) {
            pt_merge_input inputs[] = {
                test->inputs[0], {.path = "cut", .weight = 1, .memory = {files[kind].data, size}}};
            pt_merge_options options = {.threads = 1, .skip_bad_inputs = true};
            PT_SCOPED(pt_profile_free) pt_profile merged = {0};
            PT_SCOPED(pt_merge_outcome_free) pt_merge_outcome outcome = {0};
            assert_ok(pt_merge(inputs, 2, &options, &merged, &outcome));
            assert_int_equal(outcome.skipped.count, 1);
            assert_int_equal(outcome.skipped.items[0].error->code, PT_ERROR_TRUNCATED);
            assert_scene(&merged, test, true);
        }
    }
    scene_free(test);
}

UNIT_TEST(the_first_bad_input_is_the_one_reported) {
    scene *test = scene_new(2, 3, 200);
    for (size_t i = 50; i < test->input_count; i++) {
        test->inputs[i].memory.size = 20;
        test->inputs[i].path = i == 50 ? "first" : "later";
    }
    for (int round = 0; round < 20; round++) {
        PT_SCOPED(pt_profile_free) pt_profile merged = {0};
        PT_SCOPED(pt_merge_outcome_free) pt_merge_outcome outcome = {0};
        pt_error *error = pt_merge(test->inputs, test->input_count,
                                   &(pt_merge_options){.threads = 8}, &merged, &outcome);
        assert_string_equal(error ? error->path : "no error", "first");
        pt_error_free(error);
    }
    scene_free(test);
}

UNIT_TEST(huge_weights_saturate_counters_and_values) {
    scene *test = scene_new(3, 4, 24);
    for (size_t i = 0; i < test->input_count; i++)
        test->inputs[i].weight = UINT64_MAX;
    for (size_t i = 0; i < test->program_count; i++) {
        for (size_t j = 0; j < FAKE_MAX_FUNCTIONS; j++) {
            for (size_t k = 0; k < FAKE_MAX_COUNTERS; k++)
                test->sums[i].counters[j][k] = test->sums[i].counters[j][k] ? PT_COUNT_MAX : 0;
            for (size_t k = 0; k < FAKE_MAX_FUNCTIONS; k++)
                test->sums[i].calls[j][k] = test->sums[i].calls[j][k] ? UINT64_MAX : 0;
        }
    }
    PT_SCOPED(pt_profile_free) pt_profile merged = {0};
    PT_SCOPED(pt_merge_outcome_free) pt_merge_outcome outcome = {0};
    assert_ok(pt_merge(test->inputs, test->input_count, &(pt_merge_options){0}, &merged, &outcome));
    assert_scene(&merged, test, true);
    assert_true(outcome.conflicts.of[PT_CONFLICT_OVERFLOW].count > 0);
    scene_free(test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_are_exact_and_survive_every_output_format),
        cmocka_unit_test(order_threads_and_sharding_do_not_change_the_bytes),
        cmocka_unit_test(many_indexed_and_text_inputs_add_up_like_the_raw_ones),
        cmocka_unit_test(more_binaries_than_the_cache_holds_still_add_up),
        cmocka_unit_test(builds_that_differ_in_one_hash_stay_apart),
        cmocka_unit_test(a_file_cut_anywhere_is_called_truncated_and_adds_nothing),
        cmocka_unit_test(the_first_bad_input_is_the_one_reported),
        cmocka_unit_test(huge_weights_saturate_counters_and_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
