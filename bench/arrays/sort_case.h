/* A case of the sorts, as the device sees it. Its keys are drawn and checked there, since the host would take minutes.
 */
#ifndef BENCH_SORT_CASE_H
#define BENCH_SORT_CASE_H

#include <coop/coop.h>

typedef enum { KEYS_U32, KEYS_F32, KEYS_U64, PAIRS_U32, SORT_KINDS } sort_kind;
typedef enum { UNIFORM, NORMAL, FEW_DISTINCT, SORTED, DISTRIBUTIONS } sort_distribution;

typedef struct {
    sort_kind kind;
    sort_distribution distribution;
    int count, segments;
    void *input, *output;
    unsigned *values, *values_out; /* the values are the positions */
    int *offsets;                  /* or null */
    unsigned long long *verdict;   /* two words, which stay 0 if the output is right */
} sort_case;

COOP_FN unsigned long long sort_mix(unsigned long long bits)
{
    bits = (bits + 0x9e3779b97f4a7c15ULL) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ bits >> 29) * 0x94d049bb133111ebULL;
    return bits ^ bits >> 32;
}

/* Draws key i, as a fraction of the type's range. A sum of four uniform numbers stands for a normal one. */
COOP_FN void sort_draw(const sort_case *c, int i)
{
    unsigned long long bits = sort_mix((unsigned long long)i);
    if (c->distribution == FEW_DISTINCT) bits = sort_mix(bits % 16);
    if (c->distribution == SORTED) bits = ~0ULL / (unsigned)c->count * (unsigned)i;
    if (c->distribution == NORMAL)
        bits = bits / 4 + sort_mix(bits) / 4 + sort_mix(bits + 1) / 4 + sort_mix(bits + 2) / 4;

    if (c->kind == KEYS_U64)
        ((unsigned long long *)c->input)[i] = bits;
    else if (c->kind == KEYS_F32)
        ((float *)c->input)[i] = (float)(long long)(bits ^ 1ULL << 63) * 0x1p-60F;
    else
        ((unsigned *)c->input)[i] = (unsigned)(bits >> 32);
    c->values[i] = (unsigned)i;
}

/* A number that is ordered as the key is. */
COOP_FN unsigned long long sort_key(const sort_case *c, const void *keys, int i)
{
    if (c->kind == KEYS_U64) return ((const unsigned long long *)keys)[i];
    unsigned bits = ((const unsigned *)keys)[i];
    return c->kind != KEYS_F32 ? bits : bits >> 31 ? ~bits : bits | 1U << 31;
}

COOP_FN int sort_segment_start(const sort_case *c, int i)
{
    int low = 0, high = c->segments;
    while (c->offsets && high - low > 1) {
        int middle = (low + high) / 2;
        *(c->offsets[middle] <= i ? &low : &high) = middle;
    }
    return c->offsets ? c->offsets[low] : 0;
}

/* Counts what is out of order, and sums hashes that cancel only if each segment has kept its keys. */
COOP_FN void sort_check(const sort_case *c, int first, int step)
{
    unsigned long long wrong = 0, hashes = 0;
    for (int i = first; i < c->count; i += step) {
        int start = sort_segment_start(c, i);
        unsigned long long key = sort_key(c, c->output, i), salt = sort_mix((unsigned long long)start);
        hashes += sort_mix(key ^ salt) - sort_mix(sort_key(c, c->input, i) ^ salt);
        wrong += i > start && sort_key(c, c->output, i - 1) > key;
        if (c->kind != PAIRS_U32) continue;
        wrong += sort_key(c, c->input, (int)(c->values_out[i] % (unsigned)c->count)) != key;
        wrong += i > start && sort_key(c, c->output, i - 1) == key && c->values_out[i - 1] >= c->values_out[i];
    }
    if (wrong) coop_atomic_add(&c->verdict[0], wrong);
    coop_atomic_add(&c->verdict[1], hashes);
}

enum { SORT_CHECK_THREADS = 256, SORT_CHECK_BLOCKS = 512 };

#endif
