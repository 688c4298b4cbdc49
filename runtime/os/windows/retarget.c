/*
 * Points a module's code at other data, by changing each instruction that names the old.
 *
 * The unwind table tells where functions start, so decoding from there is sure. It leaves out those
 * that use no stack. They lie in its gaps, along with any data that assembly keeps among the code,
 * so a gap is decoded only if it reads the counters' bias, as each instrumented function does.
 */
#include "os/windows/windows.h"
#include "os/x86_64_decode.h"

typedef struct {
    pt_range old;
    intptr_t shift;
    pt_range bias;
} retargeting;

static int32_t distance_at(const uint8_t *at) { return (int32_t)*(const pt_any_u32 *)at; }

/* Much quicker than decoding. An immediate byte may follow the distance. */
static bool may_name(pt_range code, pt_range data) {
    pt_range wider = {data.begin - 1, data.size + 1};
    for (size_t at = 0; at + 4 <= code.size; at++)
        if (pt_range_has(wider,
                         (uintptr_t)code.begin + at + 4 + (uintptr_t)distance_at(code.begin + at)))
            return true;
    return false;
}

/* A function's jump tables follow it, and hold distances back into it. */
static bool is_table_entry(pt_range code, uintptr_t address) {
    if (!pt_range_has(code, address) || !pt_range_has(code, address + 3))
        return false;
    int32_t distance = distance_at((const uint8_t *)address);
    return distance < 0 && pt_range_has(code, address + (uintptr_t)distance);
}

static void retarget_stretch(const retargeting *job, pt_range code) {
    if (!may_name(code, job->old))
        return;
    uintptr_t table = UINTPTR_MAX; /* the nearest one ahead */
    for (uint8_t *at = code.begin; pt_range_has(code, (uintptr_t)at);) {
        if ((uintptr_t)at >= table) {
            for (at = (uint8_t *)table; is_table_entry(code, (uintptr_t)at);)
                at += 4;
            table = UINTPTR_MAX;
            continue;
        }
        pt_instruction instruction = pt_decode(at);
        if (!instruction.size)
            return;
        uintptr_t operand = pt_relative_operand(&instruction, at, (uintptr_t)at);
        at += instruction.size;
        if (pt_range_has(job->old, operand))
            *(pt_any_u32 *)(at - instruction.immediate_size - 4) += (uint32_t)job->shift;
        else if (operand >= (uintptr_t)at && operand < table && is_table_entry(code, operand))
            table = operand;
    }
}

static void retarget_gap(const retargeting *job, uint8_t *begin, const uint8_t *end) {
    pt_range gap = {begin, (size_t)(end - begin)};
    if (may_name(gap, job->bias))
        retarget_stretch(job, gap);
}

static void retarget_section(const retargeting *job, pt_range code) {
    size_t count;
    const pt_unwind_entry *entries = pt_own_unwind_table(&count);
    uint8_t *done = code.begin;
    for (size_t i = 0; i < count; i++) {
        uint8_t *begin = __ImageBase + entries[i].begin, *end = __ImageBase + entries[i].end;
        if (begin < done || end < begin || end > code.begin + code.size)
            continue;
        retarget_gap(job, done, begin);
        retarget_stretch(job, (pt_range){begin, (size_t)(end - begin)});
        done = end;
    }
    retarget_gap(job, done, code.begin + code.size);
}

static bool is_within_reach(pt_range code, pt_range data) {
    return (intptr_t)(data.begin + data.size) - (intptr_t)code.begin < INT32_MAX &&
           (intptr_t)(code.begin + code.size) - (intptr_t)data.begin < INT32_MAX;
}

void pt_retarget_code(pt_range old, pt_range fresh, intptr_t *bias) {
    retargeting job = {old, (intptr_t)fresh.begin - (intptr_t)old.begin, {(uint8_t *)bias, 1}};
    pt_range code;
    for (size_t cursor = 0; pt_next_own_code(&cursor, &code);) {
        DWORD rights;
        if (!is_within_reach(code, fresh) ||
            !VirtualProtect(code.begin, code.size, PAGE_EXECUTE_READWRITE, &rights))
            continue;
        retarget_section(&job, code);
        VirtualProtect(code.begin, code.size, rights, &rights);
        FlushInstructionCache(GetCurrentProcess(), code.begin, code.size);
    }
}
