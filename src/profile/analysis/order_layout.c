/*
 * A trace pays for a page once, when it first calls any function on it. So a page costs the sum of
 * its envelope, the column-wise maximum of its functions' rows, and the aim is to give similar rows
 * neighbouring places.
 *
 * The functions are split in two around two centres (2-means), and each part again, down to a
 * handful. The parts need not be equal: functions that always run together stay in one piece,
 * which keeps the order good wherever the real page boundaries fall. On the way back up, each part
 * is reversed if that makes the ends that meet more alike. Last, single functions are exchanged
 * between nearby pages while that lowers the exact cost.
 */
#include "profile/analysis/order_layout.h"

#include "profile/analysis/order.h"

#include <assert.h>

enum {
    SMALLEST_SPLIT = 5,
    CENTRING_ROUNDS = 4,
    /* Differences under this fraction of a cost are rounding; the given order knows better. */
    NEGLIGIBLE_RATIO = 100,
    END_LENGTH = 8, /* how many functions stand for one end of a part */
    /* Outliers can peel off one by one. These bound that, and with it the time and the stack. */
    LOPSIDED_RATIO = 32,
    MAX_LOPSIDED_SPLITS = 20,
    MAX_DEPTH = 64,
    EXCHANGE_REACH = 6, /* in pages */
    MAX_EXCHANGES = 12, /* for one pair of pages */
};

typedef uint8_t row[PT_COST_MAX_WIDTH];

typedef struct {
    uint32_t *functions;
    size_t count;
} function_run;

static size_t width_of(const pt_page_costs *costs) { return costs->blocks_per_row * PT_COST_BLOCK; }

static function_run slice(function_run whole, size_t start, size_t most) {
    return (function_run){whole.functions + start, PT_MIN(most, whole.count - start)};
}

static int distance(const pt_page_costs *costs, const uint8_t *a, const uint8_t *b) {
    int sum = 0;
    for (size_t i = 0, width = width_of(costs); i < width; i++)
        sum += abs(a[i] - b[i]);
    return sum;
}

static int cost_of(const pt_page_costs *costs, const uint8_t *cells) {
    static const row nothing;
    return distance(costs, cells, nothing);
}

static int project(const pt_page_costs *costs, const int16_t *direction, const uint8_t *cells) {
    int sum = 0;
    for (size_t i = 0, width = width_of(costs); i < width; i++)
        sum += direction[i] * (int16_t)cells[i];
    return sum;
}

static void widen(const pt_page_costs *costs, uint8_t *restrict envelope,
                  const uint8_t *restrict cells) {
    for (size_t i = 0, width = width_of(costs); i < width; i++)
        envelope[i] = PT_MAX(envelope[i], cells[i]);
}

static void find_envelope(const pt_page_costs *costs, function_run part, uint8_t *envelope) {
    memset(envelope, 0, width_of(costs));
    for (size_t i = 0; i < part.count; i++)
        widen(costs, envelope, pt_page_cost_row(costs, part.functions[i]));
}

/* The mean of an even sample, small enough for 16-bit sums. `part` is not empty. */
static void find_centre(const pt_page_costs *costs, function_run part, uint8_t *centre) {
    size_t width = width_of(costs);
    size_t stride = part.count / (UINT16_MAX / UINT8_MAX) + 1;
    uint16_t sums[PT_COST_MAX_WIDTH] = {0};
    size_t taken = 0;
    for (size_t member = 0; member < part.count; member += stride, taken++) {
        const uint8_t *cells = pt_page_cost_row(costs, part.functions[member]);
        for (size_t i = 0; i < width; i++)
            sums[i] = (uint16_t)(sums[i] + cells[i]);
    }
    float share = 1.0F / (float)taken;
    for (size_t i = 0; i < width; i++)
        centre[i] = (uint8_t)(((float)sums[i] + (float)taken / 2) * share);
}

static const uint8_t *farthest_row(const pt_page_costs *costs, function_run part,
                                   const uint8_t *centre) {
    const uint8_t *farthest = centre;
    int longest = 0;
    for (size_t i = 0; i < part.count; i++) {
        const uint8_t *cells = pt_page_cost_row(costs, part.functions[i]);
        int length = distance(costs, centre, cells);
        if (length > longest) {
            longest = length;
            farthest = cells;
        }
    }
    return farthest;
}

/*
 * Moves the functions on the costlier centre's side to the front, keeping their order, and returns
 * their number. The border runs through `pivot`, or else halfway between the centres.
 */
static size_t partition(const pt_page_costs *costs, function_run part, row centres[2],
                        const uint8_t *pivot, uint32_t *scratch) {
    int front = cost_of(costs, centres[1]) > cost_of(costs, centres[0]);
    int16_t direction[PT_COST_MAX_WIDTH];
    for (size_t i = 0, width = width_of(costs); i < width; i++)
        direction[i] = (int16_t)(centres[front][i] - centres[!front][i]);
    int border =
        pivot ? project(costs, direction, pivot)
              : (project(costs, direction, centres[0]) + project(costs, direction, centres[1])) / 2;

    size_t kept = 0;
    size_t moved = 0;
    for (size_t i = 0; i < part.count; i++) {
        uint32_t function = part.functions[i];
        if (project(costs, direction, pt_page_cost_row(costs, function)) > border)
            part.functions[kept++] = function;
        else
            scratch[moved++] = function;
    }
    memcpy(part.functions + kept, scratch, moved * sizeof *scratch);
    return kept;
}

/* Returns the size of the first part; 0 if the rows are too alike to split. */
static size_t split(const pt_page_costs *costs, function_run whole, bool through_mean,
                    uint32_t *scratch) {
    row mean;
    row centres[2];
    find_centre(costs, whole, mean);
    memcpy(centres[0], mean, width_of(costs));
    memcpy(centres[1], farthest_row(costs, whole, mean), width_of(costs));
    if (distance(costs, mean, centres[1]) <= cost_of(costs, mean) / NEGLIGIBLE_RATIO)
        return 0;
    for (size_t round = 1, previous = 0;; round++) {
        size_t cut = partition(costs, whole, centres, through_mean ? mean : NULL, scratch);
        if (cut == 0 || cut == whole.count)
            return 0;
        if (cut == previous || round == CENTRING_ROUNDS)
            return cut;
        previous = cut;
        find_centre(costs, slice(whole, 0, cut), centres[0]);
        find_centre(costs, slice(whole, cut, SIZE_MAX), centres[1]);
    }
}

static void exchange(uint32_t *a, uint32_t *b) {
    uint32_t held = *a;
    *a = *b;
    *b = held;
}

static void reverse(function_run part) {
    for (size_t i = 0; i < part.count / 2; i++)
        exchange(&part.functions[i], &part.functions[part.count - 1 - i]);
}

static void join(const pt_page_costs *costs, function_run first, function_run second) {
    row ends[2][2]; /* by part; the end that meets the other part now, then the far one */
    size_t first_tail = first.count - PT_MIN(first.count, (size_t)END_LENGTH);
    size_t second_tail = second.count - PT_MIN(second.count, (size_t)END_LENGTH);
    find_envelope(costs, slice(first, first_tail, END_LENGTH), ends[0][0]);
    find_envelope(costs, slice(first, 0, END_LENGTH), ends[0][1]);
    find_envelope(costs, slice(second, 0, END_LENGTH), ends[1][0]);
    find_envelope(costs, slice(second, second_tail, END_LENGTH), ends[1][1]);

    int best = 0; /* one bit per part to reverse */
    int shortest = INT32_MAX;
    for (int choice = 0; choice < 4; choice++) {
        int gap = distance(costs, ends[0][choice & 1], ends[1][choice >> 1]);
        if (gap < shortest) {
            shortest = gap;
            best = choice;
        }
    }
    if (best & 1)
        reverse(first);
    if (best & 2)
        reverse(second);
}

static void arrange(const pt_page_costs *costs, function_run whole, unsigned depth,
                    unsigned lopsided_splits, uint32_t *scratch) {
    if (whole.count < SMALLEST_SPLIT || depth == MAX_DEPTH)
        return;
    size_t cut = split(costs, whole, lopsided_splits >= MAX_LOPSIDED_SPLITS, scratch);
    if (cut == 0)
        return;
    assert(cut < whole.count);
    function_run parts[2] = {slice(whole, 0, cut), slice(whole, cut, SIZE_MAX)};
    for (size_t i = 0; i < 2; i++) {
        bool barely_shrank = parts[!i].count < whole.count / LOPSIDED_RATIO;
        arrange(costs, parts[i], depth + 1, lopsided_splits + barely_shrank, scratch);
    }
    join(costs, parts[0], parts[1]);
}

typedef struct {
    function_run members;
    row without[PT_FUNCTIONS_PER_PAGE]; /* the envelope, were one member to leave */
    int saving[PT_FUNCTIONS_PER_PAGE];  /* and how much less that would cost */
} page;

static void survey(const pt_page_costs *costs, page *target) {
    function_run members = target->members;
    row running = {0};
    for (size_t i = 0; i < members.count; i++) {
        memcpy(target->without[i], running, width_of(costs));
        widen(costs, running, pt_page_cost_row(costs, members.functions[i]));
    }
    int cost = cost_of(costs, running);
    memset(running, 0, sizeof running);
    for (size_t i = members.count; i-- > 0;) {
        widen(costs, target->without[i], running);
        widen(costs, running, pt_page_cost_row(costs, members.functions[i]));
        target->saving[i] = cost - cost_of(costs, target->without[i]);
    }
}

/* How much an envelope's cost rises when a function joins it. */
static int surcharge(const pt_page_costs *costs, const uint8_t *envelope, uint32_t function) {
    const uint8_t *cells = pt_page_cost_row(costs, function);
    int sum = 0;
    for (size_t i = 0, width = width_of(costs); i < width; i++)
        sum += abs((uint8_t)PT_MAX(cells[i], envelope[i]) - envelope[i]);
    return sum;
}

/* Makes the exchange that saves most. False if none saves anything. */
static bool exchange_best_pair(const pt_page_costs *costs, page *a, page *b) {
    survey(costs, a);
    survey(costs, b);
    uint32_t *pair[2] = {NULL, NULL};
    int best = 0;
    for (size_t i = 0; i < a->members.count; i++) {
        for (size_t j = 0; j < b->members.count; j++) {
            int saving = a->saving[i] + b->saving[j];
            if (saving > best)
                saving -= surcharge(costs, a->without[i], b->members.functions[j]);
            if (saving > best)
                saving -= surcharge(costs, b->without[j], a->members.functions[i]);
            if (saving > best) {
                best = saving;
                pair[0] = &a->members.functions[i];
                pair[1] = &b->members.functions[j];
            }
        }
    }
    if (pair[0])
        exchange(pair[0], pair[1]);
    return pair[0];
}

static void polish(const pt_page_costs *costs, function_run all) {
    page pages[2];
    for (size_t reach = 1; reach <= EXCHANGE_REACH; reach++) {
        size_t gap = reach * PT_FUNCTIONS_PER_PAGE;
        for (size_t start = 0; start + gap < all.count; start += PT_FUNCTIONS_PER_PAGE) {
            pages[0].members = slice(all, start, PT_FUNCTIONS_PER_PAGE);
            pages[1].members = slice(all, start + gap, PT_FUNCTIONS_PER_PAGE);
            unsigned made = 0;
            while (made < MAX_EXCHANGES && exchange_best_pair(costs, &pages[0], &pages[1]))
                made++;
        }
    }
}

pt_error *pt_lay_out_functions(const pt_page_costs *costs, uint32_t *functions, size_t count) {
    PT_SCOPED(pt_free_pointer) uint32_t *scratch = calloc(count + 1, sizeof *scratch);
    PT_TRY_ALLOC(scratch);
    arrange(costs, (function_run){functions, count}, 0, 0, scratch);
    polish(costs, (function_run){functions, count});
    return NULL;
}
