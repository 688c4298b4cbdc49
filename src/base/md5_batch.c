/* The algorithm is that of RFC 1321. The tests compare it with libmd's. */
#include "base/hash.h"

enum { LANES = 16, BLOCK_SIZE = 64, BLOCK_WORDS = 16, LENGTH_SIZE = 8, STEPS = 64 };

/* The compiler splits this into as many real vectors as the processor needs. */
typedef uint32_t lanes __attribute__((vector_size(LANES * 4), may_alias));

typedef struct {
    _Alignas(sizeof(lanes)) uint32_t state[4][LANES]; /* gcc aligns the type only for SSE */
    uint32_t words[BLOCK_WORDS][LANES];
} lane_set;

/* The text that a lane is working through. */
typedef struct {
    size_t text;
    size_t offset; /* of the next block */
    bool busy;
} lane_job;

static inline __attribute__((always_inline)) void run_steps(lane_set *set) {
    static const uint32_t sines[STEPS] = {
        0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613,
        0xfd469501, 0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193,
        0xa679438e, 0x49b40821, 0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d,
        0x02441453, 0xd8a1e681, 0xe7d3fbc8, 0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed,
        0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a, 0xfffa3942, 0x8771f681, 0x6d9d6122,
        0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70, 0x289b7ec6, 0xeaa127fa,
        0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665, 0xf4292244,
        0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
        0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb,
        0xeb86d391,
    };
    static const uint8_t rotations[4][4] = {
        {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    static const uint8_t first_word[4] = {0, 1, 5, 0};
    static const uint8_t word_stride[4] = {1, 5, 3, 7};

    lanes *state = (lanes *)set->state;
    const lanes *words = (const lanes *)set->words;
    lanes a = state[0];
    lanes b = state[1];
    lanes c = state[2];
    lanes d = state[3];
#pragma GCC unroll 64
    for (unsigned step = 0; step < STEPS; step++) {
        unsigned round = step / 16;
        lanes sum =
            a + sines[step] + words[(first_word[round] + word_stride[round] * step) % BLOCK_WORDS];
        if (round == 0)
            sum += d ^ (b & (c ^ d));
        else if (round == 1)
            sum += c ^ (d & (b ^ c));
        else
            sum += round == 2 ? b ^ c ^ d : c ^ (b | ~d);
        unsigned rotation = rotations[round][step % 4];
        a = d;
        d = c;
        c = b;
        b += sum << rotation | sum >> (32 - rotation);
    }
    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void run_steps_avx2(lane_set *set) { run_steps(set); }
__attribute__((target("avx512f"))) static void run_steps_avx512(lane_set *set) { run_steps(set); }
#endif

static void compress(lane_set *set) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) {
        run_steps_avx512(set);
        return;
    }
    if (__builtin_cpu_supports("avx2")) {
        run_steps_avx2(set);
        return;
    }
#endif
    run_steps(set);
}

static inline void load_words(lane_set *set, unsigned lane, const void *block) {
#pragma GCC unroll 16
    for (unsigned word = 0; word < BLOCK_WORDS; word++)
        set->words[word][lane] = pt_load32((const uint8_t *)block + 4 * word, false);
}

/* Puts the job's next block in its lane, with padding. False if that was the last block. */
static bool load_block(lane_set *set, unsigned lane, pt_string text, size_t offset) {
    size_t left = offset < text.size ? text.size - offset : 0;
    if (left >= BLOCK_SIZE) {
        load_words(set, lane, text.data + offset);
        return true;
    }
    uint8_t block[BLOCK_SIZE] = {0};
    if (left)
        memcpy(block, text.data + offset, left);
    if (offset <= text.size)
        block[left] = 0x80;
    bool last = left < BLOCK_SIZE - LENGTH_SIZE;
    if (last)
        pt_store64_le(block + BLOCK_SIZE - LENGTH_SIZE, (uint64_t)text.size * 8);
    load_words(set, lane, block);
    return !last;
}

void pt_md5_batch(const pt_string *texts, size_t count, uint64_t *digests) {
    static const uint32_t initial_state[4] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
    lane_set set = {0};
    lane_job jobs[LANES] = {0};
    for (size_t started = 0, finished = 0; finished < count;) {
        bool continues[LANES] = {0};
        for (unsigned lane = 0; lane < LANES; lane++) {
            lane_job *job = &jobs[lane];
            if (!job->busy && started < count) {
                *job = (lane_job){.text = started++, .busy = true};
                for (unsigned i = 0; i < 4; i++)
                    set.state[i][lane] = initial_state[i];
            }
            if (job->busy)
                continues[lane] = load_block(&set, lane, texts[job->text], job->offset);
            job->offset += BLOCK_SIZE;
        }
        compress(&set);
        for (unsigned lane = 0; lane < LANES; lane++) {
            if (jobs[lane].busy && !continues[lane]) {
                digests[jobs[lane].text] = set.state[0][lane] | (uint64_t)set.state[1][lane] << 32;
                jobs[lane].busy = false;
                finished++;
            }
        }
    }
}
