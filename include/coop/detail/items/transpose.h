/*
 * Between the two layouts of a tile, by shuffles. In the blocked layout, which users see, lane l holds the m words from
 * l * m on. In the striped one, which memory wants, word i of lane l is at i * width + l.
 *
 * It takes m rounds. In round j, lane l deals in its blocked word (j + turn) % m. The turn is 0 for an odd m; for an
 * even one it is l / (width / gcd(m, width)), which keeps two lanes from wanting the same partner. Registers need
 * constant indices, so each side rotates its words into the order of the rounds. This is the decomposition of
 * Catanzaro, Keller and Garland.
 */
#ifndef COOP__ITEMS_TRANSPOSE_H
#define COOP__ITEMS_TRANSPOSE_H

#include "../group/rules.h"

#define COOP__MAX_ITEMS 32

/*
 * Under the checker, a striped word is held by the mirror image of its lane. So no thread touches the elements that it
 * might take for its own, and a missing coop_sync shows as a race.
 */
#ifdef COOP__CHECKED
#define COOP__MIRRORED true
#else
#define COOP__MIRRORED false
#endif

/* Consecutive lanes that transpose together. Their number is a constant power of two; with 1, nothing moves. */
typedef struct {
    coop__u32 width;
    coop__u32 first; /* the lowest lane */
    coop__u32 rank;  /* the caller's place in the blocked layout */
    coop__u32 flip;  /* its place in the striped layout is rank ^ flip */
    coop__lane_mask mask;
} coop__strip;

/* The width of the group's strips. Members whose warp holds another number of them are each a strip of 1. */
COOP__LAZY coop__u32 coop__strip_width(const coop_group *g)
{
    bool is_narrow = g->unit == COOP_THREAD && g->fixed_units > 0 && g->fixed_units < COOP_WARP_SIZE
                     && COOP__IS_POWER_OF_TWO(g->fixed_units) && !g->members.scattered;
    return is_narrow ? (coop__u32)g->fixed_units : COOP_WARP_SIZE;
}

COOP__LAZY coop__strip coop__strip_of(const coop__lanes *lanes, coop__u32 width)
{
    bool is_warp = width == COOP_WARP_SIZE;
    coop__strip strip;
    strip.width = width;
    strip.first = is_warp ? 0 : lanes->first;
    strip.rank = is_warp ? lanes->lane : lanes->rank & (width - 1);
    strip.flip = COOP__MIRRORED ? width - 1 : 0;
    strip.mask = is_warp ? COOP__ALL_LANES : lanes->mask;
    return strip;
}

/* x[j] becomes x[(j + by) % m] if `down`, and else the reverse. `by` is below the constant `limit`. */
COOP__LAZY void coop__rotate(coop__u32 *x, coop__u32 m, coop__u32 by, coop__u32 limit, bool down)
{
    COOP_UNROLL
    for (coop__u32 bit = 0; bit < COOP__LANE_BITS; bit++) {
        coop__u32 step = 1U << bit, old[COOP__MAX_ITEMS];
        if (step >= limit) continue;
        COOP_UNROLL
        for (coop__u32 j = 0; j < m; j++) old[j] = x[j];
        COOP_UNROLL
        for (coop__u32 j = 0; j < m; j++) {
            coop__u32 stays = old[j], comes = old[(down ? j + step : j + m - step) % m];
            x[j] = by & step ? comes : stays;
        }
    }
}

/* How many turns there are, which is gcd(m, width); and the round in which lane 0 deals in its striped word i. */
#define COOP__TURNS(m, width) COOP__MIN((m) & (0 - (m)), width)
#define COOP__ROUND_OF(i, m, width) (((width) * (i) - (i) / ((m) / COOP__TURNS(m, width))) % (m))

COOP__LAZY void coop__to_blocked(const coop__strip *strip, coop__u32 *x, coop__u32 m)
{
    coop__u32 width = strip->width, turns = COOP__TURNS(m, width), turn = strip->rank / (width / turns);
    coop__u32 rounds[COOP__MAX_ITEMS];
    if (width == 1 || (m == 1 && !COOP__MIRRORED)) return;
    COOP_UNROLL
    for (coop__u32 i = 0; i < m; i++) rounds[COOP__ROUND_OF(i, m, width)] = x[i];
    coop__rotate(rounds, m, (strip->rank ^ strip->flip) % m, COOP__MIN(m, width), false);
    COOP_UNROLL
    for (coop__u32 j = 0; j < m; j++) {
        coop__u32 holder = (strip->rank * m + (j + turn) % m) % width;
        x[j] = coop__shuffle(strip->mask, rounds[j], strip->first + (holder ^ strip->flip));
    }
    coop__rotate(x, m, turn, turns, false);
}

COOP__LAZY void coop__to_striped(const coop__strip *strip, coop__u32 *x, coop__u32 m)
{
    coop__u32 width = strip->width, turns = COOP__TURNS(m, width), in_turn = width / turns;
    coop__u32 place = strip->rank ^ strip->flip, rounds[COOP__MAX_ITEMS];
    coop__u32 odd = m / turns, inverse = odd * (2 - odd * odd); /* modulo 64, by a step of Newton's method */
    if (width == 1 || (m == 1 && !COOP__MIRRORED)) return;
    coop__rotate(x, m, strip->rank / in_turn, turns, true);
    COOP_UNROLL
    for (coop__u32 j = 0; j < m; j++) {
        /* The owner is the lane for which coop__to_blocked would find the caller to be the holder. */
        coop__u32 turn = (place - j) % turns;
        coop__u32 owner = turn * in_turn + (place - (j + turn) % m) / turns * inverse % in_turn;
        rounds[j] = coop__shuffle(strip->mask, x[j], strip->first + owner);
    }
    coop__rotate(rounds, m, place % m, COOP__MIN(m, width), true);
    COOP_UNROLL
    for (coop__u32 i = 0; i < m; i++) x[i] = rounds[COOP__ROUND_OF(i, m, width)];
}

#endif
