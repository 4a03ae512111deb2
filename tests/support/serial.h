/* Each call as a plain loop over one group's members: the operands to give it, and the results to expect. */
#ifndef TEST_SERIAL_H
#define TEST_SERIAL_H

#include "model.h"

enum { MAX_REDUCE_N = 17, BROADCAST_SIZE = 77 };

#if COOP_HOST
/* One group's part in one step. All is in rank order. `want` starts as a copy of `in`. */
typedef struct {
    int count;
    const int *thread;
    cell in[MAX_THREADS], got[MAX_THREADS], want[MAX_THREADS];
} roster;

/* Operands. */

TEST_FN value draw_value(uint64_t *random, const step *s, int count)
{
    if (s->flavor == ROUGH) return rough_value(random, s->type);
    if (s->flavor == PLAIN) return plain_value(random, s->type, s->op, count);
    return extreme_value(s->type, is_rare(random, count) ? test_between(random, 0, EXTREMES - 1) : s->n);
}

/* `source` is a rank that the whole group agrees on. */
TEST_FN cell draw_operands(uint64_t *random, const step *s, int count, int source)
{
    uint64_t bits = test_random(random);
    cell c = {from_bits(s->type, test_random(random)), {0}};
    switch (s->action) {
    case REDUCE:
    case INCLUSIVE_SCAN:
    case EXCLUSIVE_SCAN:
    case SCAN_TOTAL: c.x = draw_value(random, s, count); break;
    case ARG_MAX:
    case ARG_MIN: c = (cell){draw_value(random, s, count), {bits & 0x300000fffULL}}; break;
    case REDUCE_N:
    case REDUCE_WITH:
    case SCAN_WITH: c = (cell){{test_random(random) | 1}, {bits}}; break;
    case BROADCAST:
    case BROADCAST_BYTES: c.y.bits = (uint64_t)source; break;
    case SHUFFLE: c.y.bits = bits % (uint64_t)count; break;
    case SHUFFLE_UP:
    case SHUFFLE_DOWN:
    case SHUFFLE_XOR: c.y.bits = s->n ? (uint64_t)s->n : bits % (uint64_t)(2 * count); break;
    case ANY: c.x.bits = is_rare(random, count); break;
    case ALL: c.x.bits = !is_rare(random, count); break;
    case COUNT_IF:
    case BALLOT: c.x.bits = bits & 1; break;
    case MATCH: c.x = from_bits(s->type, bits & (top_bit(s->type) | 3)); break;
    default: break;
    }
    return c;
}

/* Results. Where the manual allows several, `want` is the one that the kernel gave. */

TEST_FN value or_same_nan(value_type type, value want, value got)
{
    return is_nan(type, want) && is_nan(type, got) ? got : want;
}

/* A float sum in wider arithmetic, with a bound on the error of adding in any sensible order. */
typedef struct {
    long double sum, magnitude;
} reference_sum;

TEST_FN void add_to_reference(reference_sum *reference, double x)
{
    reference->sum += x;
    reference->magnitude += fabs(x);
}

TEST_FN value or_close_enough(value_type type, reference_sum reference, value got)
{
    long double tolerance = reference.magnitude * 16 * (type == F32 ? FLT_EPSILON : DBL_EPSILON);
    return fabsl(to_real(type, got) - reference.sum) <= tolerance ? got : from_real(type, (double)reference.sum);
}

/* Reduces and scans. Every member must have the same bits of a total. */
TEST_FN void serial_fold(const step *s, roster *r)
{
    bool is_exclusive = s->action == EXCLUSIVE_SCAN || s->action == SCAN_TOTAL;
    value running = identity_of(s->type, s->op), exact = running;
    value_type computed =
        s->type >= F16 && is_arithmetic(s->type, s->op) ? F32 : s->type; /* each result is rounded once */
    value_type nan_type = is_arithmetic(s->type, s->op) ? s->type : U64;
    reference_sum reference = {0, 0};
    for (int i = 0; i <= r->count; i++) {
        int rank = is_exclusive ? i : i - 1; /* who gets the fold of the first i members */
        if (rank >= 0 && rank < r->count)
            r->want[rank].x = s->flavor == ROUGH ? or_close_enough(s->type, reference, r->got[rank].x)
                                                 : or_same_nan(nan_type, running, r->got[rank].x);
        if (i == r->count) break;
        value x = computed == s->type ? r->in[i].x : from_real(computed, to_real(s->type, r->in[i].x));
        exact = i == 0 ? x : apply_op(computed, s->op, exact, x);
        running = computed == s->type ? exact : from_real(s->type, to_real(computed, exact));
        if (s->flavor == ROUGH) add_to_reference(&reference, to_real(s->type, r->in[i].x));
    }
    if (s->action != REDUCE && s->action != SCAN_TOTAL) return;

    if (s->flavor == ROUGH)
        running = or_close_enough(s->type, reference, s->action == REDUCE ? r->got[0].x : r->got[0].y);
    for (int i = 0; i < r->count; i++) {
        if (s->action == REDUCE)
            r->want[i].x = or_same_nan(nan_type, running, r->got[i].x);
        else
            r->want[i].y = or_same_nan(nan_type, running, r->got[i].y);
    }
}

/* x is a hash of all the results, and y the last of them. */
TEST_FN void serial_reduce_n(const step *s, roster *r)
{
    cell want = {{0}, {0}};
    for (int k = 0; k < s->n; k++) {
        reference_sum reference = {0, 0};
        for (int i = 0; i < r->count; i++) {
            value x = from_bits(s->type, nth_value(r->in[i].x, k, s->type, s->flavor).bits);
            want.y = i == 0 ? x : apply_op(s->type, s->op, want.y, x);
            if (s->flavor == ROUGH) add_to_reference(&reference, to_real(s->type, x));
        }
        want.x.bits = scramble(want.x.bits ^ want.y.bits);
        if (s->flavor == ROUGH) want = (cell){r->got[0].x, or_close_enough(s->type, reference, r->got[0].y)};
    }
    for (int i = 0; i < r->count; i++) r->want[i] = want;
}

/* Composes maps v -> scale * v + offset, which do not commute. A struct of 3 bytes has 8-bit fields. */
TEST_FN void serial_with(const step *s, roster *r)
{
    uint64_t mask = s->n == 3 ? 0xff : ~0ULL, scale = 1, offsets[7] = {0};
    int fields = s->n == 3 ? 2 : s->n / 8 - 1;
    for (int i = 0; i < r->count; i++) {
        uint64_t hash = 0;
        scale *= r->in[i].x.bits;
        for (int k = 0; k < fields; k++) {
            offsets[k] = offsets[k] * r->in[i].x.bits + scramble(r->in[i].y.bits + (uint64_t)k);
            hash = scramble(hash ^ (offsets[k] & mask));
        }
        r->want[i] = (cell){{scale & mask}, {hash}};
    }
    for (int i = 0; s->action == REDUCE_WITH && i < r->count; i++) r->want[i] = r->want[r->count - 1];
}

TEST_FN void serial_arg(const step *s, roster *r)
{
    coop_op op = s->action == ARG_MAX ? COOP_MAX : COOP_MIN;
    cell best = r->in[0];
    for (int i = 1; i < r->count; i++) {
        cell c = r->in[i];
        if (beats(s->type, op, c.x, best.x) || (!beats(s->type, op, best.x, c.x) && c.y.bits < best.y.bits)) best = c;
    }
    for (int i = 0; i < r->count; i++) r->want[i] = (cell){or_same_nan(s->type, best.x, r->got[i].x), best.y};
}

TEST_FN void serial_move(const step *s, roster *r)
{
    for (int i = 0; i < r->count; i++) {
        int y = (int)r->in[i].y.bits, source = y;
        if (s->action == SHUFFLE_UP) source = i - y;
        if (s->action == SHUFFLE_DOWN) source = i + y;
        if (s->action == SHUFFLE_XOR) source = i ^ y;
        r->want[i].x = r->in[source >= 0 && source < r->count ? source : i].x;
    }
}

TEST_FN void serial_vote(const step *s, roster *r)
{
    uint64_t votes = 0;
    for (int i = 0; i < r->count; i++) votes += r->in[i].x.bits << (s->action == BALLOT ? i : 0);
    if (s->action == ANY) votes = votes > 0;
    if (s->action == ALL) votes = votes == (uint64_t)r->count;
    for (int i = 0; i < r->count; i++) r->want[i].x.bits = votes;
}

TEST_FN void serial_match(roster *r)
{
    for (int i = 0; i < r->count; i++)
        for (int j = 0; j < r->count; j++) r->want[i].y.bits |= (uint64_t)(r->in[i].x.bits == r->in[j].x.bits) << j;
}

TEST_FN void serial_elect(roster *r)
{
    int elected = 0;
    while (elected + 1 < r->count && r->got[elected].x.bits != 1) elected++;
    for (int i = 0; i < r->count; i++) r->want[i].x.bits = i == elected;
}

/* x is a hash of the slots in order. */
TEST_FN void serial_per_warp(roster *r)
{
    const int *warp = model.unit_of[COOP_WARP];
    uint64_t hash = 0;
    for (int i = 0; i < r->count; i++)
        if (i == 0 || warp[r->thread[i]] != warp[r->thread[i - 1]]) hash = scramble(hash ^ r->in[i].x.bits);
    for (int i = 0; i < r->count; i++) r->want[i].x.bits = hash;
}

TEST_FN void serial_count(const step *s, roster *r)
{
    static int rank[MAX_THREADS];
    int units = number_units(r->thread, r->count, s->level, rank);
    for (int i = 0; i < r->count; i++) r->want[i] = (cell){{(uint64_t)units}, {(uint64_t)rank[i]}};
}

/* `operands` are the whole step's, by thread. After a sync, each member has the x of the thread that its y names. */
TEST_FN void serial_call(const step *s, roster *r, const cell *operands)
{
    switch (s->action) {
    case COUNT: serial_count(s, r); break;
    case SYNC:
    case SYNC_ALIGNED:
    case ARRIVE_WAIT:
        for (int i = 0; i < r->count; i++) r->want[i].x = operands[r->in[i].y.bits].x;
        break;
    case REDUCE:
    case INCLUSIVE_SCAN:
    case EXCLUSIVE_SCAN:
    case SCAN_TOTAL: serial_fold(s, r); break;
    case REDUCE_N: serial_reduce_n(s, r); break;
    case REDUCE_WITH:
    case SCAN_WITH: serial_with(s, r); break;
    case ARG_MAX:
    case ARG_MIN: serial_arg(s, r); break;
    case ANY:
    case ALL:
    case COUNT_IF:
    case BALLOT: serial_vote(s, r); break;
    case MATCH: serial_match(r); break;
    case ELECT: serial_elect(r); break;
    case SHARE_PER_WARP: serial_per_warp(r); break;
    default: serial_move(s, r); break;
    }
}
#endif

#endif
