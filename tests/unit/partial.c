/* A merge in any tree of partial steps gives the bytes of a single merge. */
#include "support/library.h"

#include "base/hash.h"
#include "library/boundary.h"
#include "profile/combine.h"
#include "profile/indexed/output_version.h"
#include "profile/input/partial.h"
#include "profile/merge/merge.h"
#include "profile/uniformity.h"
#include "support/fake_program.h"
#include "support/random.h"

enum { INPUT_COUNT = 14, NAME_COUNT = 5, ROUNDS = 60, SITE_VALUES = 180 };

static const char *const names[NAME_COUNT] = {"a", "b", "c", "d", "e"};

static void *made(void *memory) {
    if (!memory)
        abort();
    return memory;
}

static uint64_t *random_counts(uint64_t *seed, pt_profile *profile, size_t count, uint64_t bound) {
    uint64_t *counts = made(PT_ARENA_NEW(&profile->arena, uint64_t, count));
    for (size_t i = 0; i < count; i++)
        counts[i] = random_below(seed, bound);
    return counts;
}

/* Two such sites together pass the 255 values that a file holds. Counts tie often. */
static void add_site(uint64_t *seed, pt_profile *profile, pt_function *function) {
    pt_value *values = made(PT_ARENA_NEW(&profile->arena, pt_value, SITE_VALUES));
    uint64_t first = random_below(seed, 300);
    for (uint32_t i = 0; i < SITE_VALUES; i++)
        values[i] = (pt_value){first + SITE_VALUES - i, 1 + random_below(seed, 4)};
    function->site_counts[PT_VALUE_MEMORY_SIZE] = 1 + (random_below(seed, 9) == 0);
    function->sites = made(PT_ARENA_NEW(&profile->arena, pt_value_site, 2));
    function->sites[0] = (pt_value_site){values, SITE_VALUES, SITE_VALUES};
}

static void add_function(uint64_t *seed, pt_profile *profile, pt_string name) {
    /* The first two are one hash, in clang 21's form and in clang 22's. */
    static const uint64_t hashes[] = {UINT64_C(0xffffffffffffff00), UINT64_C(0xfffffffffffff00), 5};
    pt_symbol *symbol = made(pt_profile_add_symbol(profile, pt_md5(name), name));
    symbol->is_vtable = random_below(seed, 20) == 0;
    pt_function *function =
        made(pt_profile_add_function(profile, symbol, hashes[random_below(seed, 3)]));
    uint32_t count = function->counter_count = 3 + (random_below(seed, 12) == 0);
    function->counters =
        random_counts(seed, profile, count, random_below(seed, 4) ? 100 : PT_COUNT_MAX);
    function->bitmap_size = 1 + (random_below(seed, 12) == 0);
    function->bitmap = (uint8_t *)random_counts(seed, profile, 1, 1 << 16);
    if (random_below(seed, 8))
        add_site(seed, profile, function);
    if (random_below(seed, 2))
        return;
    pt_uniformity *uniformity = made(PT_ARENA_NEW(&profile->arena, pt_uniformity, 1));
    uniformity->all_runs = random_counts(seed, profile, count, 100);
    uniformity->uniform_runs = random_counts(seed, profile, count, 100);
    function->uniformity = uniformity;
}

/* Few traces are possible, so copies are common. Some files hold only a sample of theirs. */
static void add_traces(uint64_t *seed, pt_profile *profile) {
    size_t count = 1 + random_below(seed, 3);
    profile->variant |= PT_VARIANT_TEMPORAL;
    profile->traces_seen = count * (1 + random_below(seed, 3));
    for (size_t i = 0; i < count; i++) {
        pt_trace trace = {1, NULL, 1 + random_below(seed, 3)};
        trace.name_md5s = random_counts(seed, profile, trace.length, 2);
        for (size_t j = 0; j < trace.length; j++)
            trace.name_md5s[j] = pt_md5(pt_string_of(names[trace.name_md5s[j]]));
        assert_true(PT_PUSH(&profile->traces, trace));
    }
}

static pt_profile random_profile(uint64_t *seed) {
    pt_profile profile = {.kind_is_known = true,
                          .producers = pt_raw_producer(random_below(seed, 9) ? 11 : 10)};
    for (size_t i = 0; i < NAME_COUNT; i++)
        if (random_below(seed, 4))
            add_function(seed, &profile, pt_string_of(names[i]));
    uint8_t id = (uint8_t)random_below(seed, 4);
    assert_true(pt_profile_add_binary_id(&profile, (pt_bytes){&id, 1}));
    return profile;
}

static proftally_input input_of(const pt_output *output) {
    return (proftally_input){.data = output->data, .size = output->size};
}

static proftally_input partial_of(const pt_profile *profile) {
    pt_output output = {0};
    pt_write_partial(profile, &output);
    return input_of(&output);
}

/* The uniformity counts of GPU profiles come as partial sums, as no other writer has them. */
static proftally_input random_input(uint64_t *seed, uint64_t one_in_has_traces) {
    proftally_profile profile = {random_profile(seed)};
    proftally_input input;
    if (random_below(seed, one_in_has_traces) == 0) {
        add_traces(seed, &profile.model);
        input = written(&profile, (proftally_write_options){.text = random_below(seed, 2)});
    } else {
        input = partial_of(&profile.model);
    }
    input.weight = 1 + random_below(seed, 2);
    pt_profile_free(&profile.model);
    return input;
}

/* Other conflicts among the copies of a shape that loses are noticed only if those meet first. */
static void collect_warning(void *warnings, proftally_warning_kind kind, const char *message) {
    if (strstr(message, "basic block count"))
        pt_putf(warnings, "%d %s\n", (int)kind, message);
}

/* Merges random runs of `inputs` in place, until at most three are left. Returns how many. */
static size_t reduce(uint64_t *seed, proftally_input *inputs, size_t count,
                     const proftally_merge_options *options) {
    while (count > 3) {
        size_t first = random_below(seed, count);
        size_t length = random_below(seed, PT_MIN(count - first, (size_t)4)) + 1;
        void *data;
        size_t size;
        assert_done(proftally_merge_partial(inputs + first, length, options, &data, &size));
        for (size_t i = 0; i < length; i++)
            free_input(inputs[first + i]);
        inputs[first] = (proftally_input){.data = data, .size = size};
        memmove(inputs + first + 1, inputs + first + length,
                (count - first - length) * sizeof *inputs);
        count -= length - 1;
    }
    return count;
}

static void assert_same_profile(const proftally_profile *actual,
                                const proftally_profile *expected) {
    const proftally_write_options forms[] = {{.text = true}, {.keep_vtable_names = true}};
    for (size_t i = 0; i < PT_COUNT_OF(forms); i++) {
        proftally_input bytes = written(expected, forms[i]);
        assert_same_bytes(written(actual, forms[i]), bytes);
        free_input(bytes);
    }
}

/* Frees the inputs. */
static void check_tree(uint64_t *seed, proftally_input *inputs) {
    PT_SCOPED(pt_output_free) pt_output at_once = {0};
    PT_SCOPED(pt_output_free) pt_output in_steps = {0};
    proftally_trace_limits limits = {random_below(seed, 4), random_below(seed, 8)};
    proftally_merge_options options = {sizeof options, .threads = random_below(seed, 8) ? 1 : 2,
                                       .warn = collect_warning, .context = &at_once,
                                       .trace_limits = &limits};
    proftally_profile *expected;
    proftally_profile *actual;
    assert_done(proftally_merge(inputs, INPUT_COUNT, &options, &expected));
    options.context = &in_steps;
    size_t left = reduce(seed, inputs, INPUT_COUNT, &options);
    assert_done(proftally_merge(inputs, left, &options, &actual));

    assert_same_profile(actual, expected);
    pt_put_char(&at_once, '\0');
    pt_put_char(&in_steps, '\0');
    assert_string_equal(in_steps.data, at_once.data);
    proftally_profile_free(expected);
    proftally_profile_free(actual);
    while (left)
        free_input(inputs[--left]);
}

UNIT_TEST(steps_lose_nothing_of_odd_profiles) {
    for (uint64_t round = 1, seed = 1; round <= ROUNDS; round++) {
        proftally_input inputs[INPUT_COUNT];
        for (size_t i = 0; i < INPUT_COUNT; i++)
            inputs[i] = random_input(&seed, round % 2 ? 2 : INPUT_COUNT);
        check_tree(&seed, inputs);
    }
}

UNIT_TEST(steps_lose_nothing_of_raw_profiles) {
    uint64_t seed = 2;
    for (unsigned round = 1; round <= ROUNDS; round++) {
        const fake_program programs[] = {fake_program_new(&seed, 0, 7 + round % 5),
                                         fake_program_new(&seed, 1, 10)};
        fake_counts unused = {0};
        proftally_input inputs[INPUT_COUNT];
        for (size_t i = 0; i < INPUT_COUNT; i++) {
            pt_output raw = {0};
            fake_program_run(&programs[random_below(&seed, 6) == 0], &seed, 1, &unused, &raw);
            inputs[i] = input_of(&raw);
        }
        check_tree(&seed, inputs);
    }
}

/* The tests above decode partial sums on both sides, so this one compares with the model itself. */
UNIT_TEST(the_encoding_holds_the_whole_model) {
    for (uint64_t round = 1, seed = 3; round <= ROUNDS; round++) {
        proftally_profile expected = {0};
        proftally_input inputs[3];
        for (size_t i = 0; i < PT_COUNT_OF(inputs); i++) {
            pt_profile addend = random_profile(&seed);
            inputs[i] = partial_of(&addend);
            assert_ok(pt_profile_absorb(&expected.model, &addend));
        }
        PT_SCOPED(pt_merge_outcome_free) pt_merge_outcome outcome = {0};
        assert_ok(pt_profile_settle(&expected.model, &outcome.conflicts));
        proftally_profile *actual;
        proftally_merge_options options = {sizeof options, .threads = 1};
        assert_done(proftally_merge(inputs, PT_COUNT_OF(inputs), &options, &actual));
        assert_same_profile(actual, &expected);

        proftally_profile_free(actual);
        pt_profile_free(&expected.model);
        for (size_t i = 0; i < PT_COUNT_OF(inputs); i++)
            free_input(inputs[i]);
    }
}

UNIT_TEST(a_cut_sum_is_refused) {
    PT_SCOPED(pt_profile_free) pt_profile profile = random_profile(&(uint64_t){4});
    proftally_input whole = partial_of(&profile);
    for (size_t size = 8; size < whole.size; size += 7) {
        PT_SCOPED(pt_profile_free) pt_profile read = {0};
        assert_error(pt_decode_partial((pt_bytes){whole.data, size}, &read), "truncated");
    }
    free_input(whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_lose_nothing_of_odd_profiles),
        cmocka_unit_test(steps_lose_nothing_of_raw_profiles),
        cmocka_unit_test(the_encoding_holds_the_whole_model),
        cmocka_unit_test(a_cut_sum_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
