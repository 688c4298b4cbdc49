/* A quick hash, for telling binaries and processes apart. It does not resist an attacker. */
#ifndef PT_CORE_HASH_H
#define PT_CORE_HASH_H

#include "core/module.h"

static inline uint64_t pt_hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

static inline uint64_t pt_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    /* Four independent chains keep the multiplier busy. */
    uint64_t chains[4] = {hash, size, ~hash, ~size};
    const uint8_t *at = bytes;
    for (; size >= 4 * 8; at += 4 * 8, size -= 4 * 8)
        for (size_t i = 0; i < 4; i++)
            chains[i] = pt_hash_word(chains[i], ((const pt_any_u64 *)at)[i]);
    for (size_t i = 0; i < 4; i++)
        hash = pt_hash_word(hash, chains[i]);
    for (size_t i = 0; i < size; i++)
        hash = pt_hash_word(hash, at[i]);
    return hash;
}

#endif
