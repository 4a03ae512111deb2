/*
 * Ranking a tile by bins. Each warp takes its items 32 consecutive ones at a time. Ballots find the lanes that share a
 * bin, and the warp's counter of that bin tells how many came before them. A scan over the bins and warps then turns
 * each counter into the rank of that warp's first item in the bin.
 *
 * Each warp's scratch holds a counter for each bin and then a cell for each item, all of 16 bits. A cell takes the bin
 * from the item's owner to the lane that ranks it, and the rank within the warp back. Items that are left out have a
 * bin of their own, after the others.
 */
#ifndef COOP__ITEMS_RANK_H
#define COOP__ITEMS_RANK_H

#include "../exchange/block.h"
#include "chunks.h"

/* NOLINTBEGIN(clang-analyzer-core.*) */

#define COOP__MAX_BINS 1024
#define COOP__COUNTER_BYTES(bin_count) (((bin_count) / 8 + 1) * 16)
#define COOP__RANK_WARP_BYTES(n, bin_count) (COOP__COUNTER_BYTES(bin_count) + 2 * COOP_WARP_SIZE * (n))

/*
 * The lanes of the warp whose bin is the caller's. For each five bits of the bins, lane l works out which lanes have
 * the number l there, and each lane fetches the answer for its own. That takes one instruction for each ballot:
 * tile_rank.
 */
COOP__LAZY coop__lane_mask coop__lanes_in_bin(coop__u32 lane, coop__u32 bin, coop__u32 highest_bin)
{
    coop__lane_mask peers = COOP__ALL_LANES, table = COOP__ALL_LANES;
    COOP_UNROLL
    for (coop__u32 bit = 0; 1U << bit <= COOP__MAX_BINS; bit++) {
        coop__u32 place = bit % COOP__LANE_BITS;
        if (1U << bit > highest_bin) continue;
        table &= coop__lanes_with_bit(bin, 1U << bit) ^ ((lane >> place & 1) - 1);
        bool is_highest = 2U << bit > highest_bin;
        if (place + 1 < COOP__LANE_BITS && !is_highest) continue;
        coop__u32 number = bin >> (bit - place); /* a GPU reads only its lowest five bits */
        peers &= coop__shuffle(COOP__ALL_LANES, table, COOP__PTX ? number : number % COOP_WARP_SIZE);
        table = COOP__ALL_LANES;
    }
    return peers;
}

/* Replaces the bin in the caller's cell by the number of the warp's items in that bin, up to and with this one. */
COOP__LAZY void coop__rank_row(coop__any_u16 *counters, coop__any_u16 *cell, coop__u32 lane, coop__u32 bin,
                               coop__u32 highest_bin)
{
    coop__lane_mask peers = coop__lanes_in_bin(lane, bin, highest_bin), up_to_own = COOP__LOWEST_LANES(lane + 1);
    unsigned short count = (unsigned short)(counters[bin] + coop__popc(peers & up_to_own));
    coop__sync_lanes(COOP__ALL_LANES); /* all peers have read the counter before the last one raises it */
    if (peers <= up_to_own) counters[bin] = count;
    *cell = count;
    coop__sync_lanes(COOP__ALL_LANES); /* the counters are raised before the next items read them */
}

/* The bin of the items that are left out may take one more ballot, which most warps can do without: tile_rank. */
COOP__LAZY void coop__rank_in_warp(coop__any_u16 *counters, coop__any_u16 *cells, coop__u32 lane, coop__u32 n,
                                   coop__u32 bin_count, bool leaves_out)
{
    coop__any_u16 *own = cells + lane;
    bool has_spare_number = !COOP__IS_POWER_OF_TWO(bin_count);
    if (!has_spare_number && coop__ballot(COOP__ALL_LANES, leaves_out)) {
        COOP__ROLLED
        for (coop__u32 i = 0; i < n; i++, own += COOP_WARP_SIZE) coop__rank_row(counters, own, lane, *own, bin_count);
        return;
    }
    coop__u32 next = *own;
    COOP_UNROLL
    for (coop__u32 i = 0; i < n; i++, own += COOP_WARP_SIZE) {
        coop__u32 bin = next;
        if (i + 1 < n) next = own[COOP_WARP_SIZE];
        coop__rank_row(counters, own, lane, bin, has_spare_number ? bin_count : bin_count - 1);
    }
}

/* A thread takes two neighbouring bins as one word. No count is above 2^15, so neither half overflows. */
COOP__LAZY void coop__scan_counters(const coop__part *part, char *scratch, coop__u32 warp_bytes, int *starts,
                                    coop__u32 bin_count)
{
    coop__u32 pairs = (bin_count + 1) / 2, stride = warp_bytes / 4, earlier = 0, first = 0;
    do {
        coop__u32 pair = first + part->rank, both = 0, start[COOP__MAX_WORDS], total[COOP__MAX_WORDS];
        coop__any_u32 *counters = (coop__any_u32 *)scratch + pair;
        if (pair < pairs)
            for (coop__u32 warp = 0; warp < part->pieces; warp++) both += counters[(coop__u32)(warp * stride)];
        start[0] = (both & 0xffff) + (both >> 16);
        coop__part_scan(part, COOP__NUMBERS(COOP__UINT32, COOP_SUM, 1), 0, start, COOP__EXCLUSIVE | COOP__WITH_TOTAL,
                        total);
        coop__u32 even = earlier + (part->rank == 0 ? 0 : start[0]), odd = even + (both & 0xffff);
        earlier += total[0];
        if (pair >= pairs) continue;

        starts[(coop__u32)(2 * pair)] = (int)even;
        starts[2 * pair + 1] = (int)odd;
        if (2 * pair + 2 == bin_count) starts[bin_count] = (int)(odd + (both >> 16));
        both = odd << 16 | even;
        for (coop__u32 warp = 0; warp < part->pieces; warp++) {
            coop__u32 counts = counters[(coop__u32)(warp * stride)];
            counters[(coop__u32)(warp * stride)] = both;
            both += counts;
        }
    } while (COOP__NEXT(first, part->count, pairs));
}

COOP__LAZY void coop__check_ranking(const coop_group *g, const int *bins, coop__u32 n, const int *starts,
                                    coop__u32 bin_count, const void *scratch)
{
    const coop__team *team = &g->members; /* NOLINT(*.DeadStores): only rules read it */
    COOP__RULE(!g->is_virtual, g->site, COOP__BAD_GROUP,
               "a ranking synchronizes its members alone, which a virtual group cannot; use coop_split", 0, 0, 0);
    COOP__RULE(COOP__WITHIN_BLOCK(team) && team->count % COOP_WARP_SIZE == 0
                   && team->rank % COOP_WARP_SIZE == g->context->lane,
               g->site, COOP__BAD_GROUP, "a ranking needs whole warps of one block, and these %lld threads are not",
               team->count, 0, 0);
    COOP__RULE((coop__u64)scratch % 16 == 0, g->site, COOP__BAD_ARGUMENT,
               "the scratch starts %lld bytes past a multiple of 16", (coop_index)((coop__u64)scratch % 16), 0, 0);
    COOP__RULE((coop__u64)starts >= (coop__u64)scratch
                                        + (coop__u64)team->count / COOP_WARP_SIZE * COOP__RANK_WARP_BYTES(n, bin_count)
                   || (coop__u64)scratch >= (coop__u64)(starts + bin_count + 1),
               g->site, COOP__BAD_ARGUMENT, "the starts overlap the scratch: they are %lld bytes from its beginning",
               (coop_index)((coop__u64)starts - (coop__u64)scratch), 0, 0);
    for (coop__u32 j = 0; COOP__CHECKS && j < n; j++)
        COOP__RULE(bins[j] < (int)bin_count, g->site, COOP__BAD_ARGUMENT,
                   "item %lld of this thread is in bin %lld, and there are %lld bins", j, bins[j], bin_count);
    COOP__COLLECTIVE(g, "numbers of items,starts,numbers of bins,scratch arrays", n, starts, bin_count, scratch);
    coop__expect_shared_memory(starts, "the array of the bins' starts");
    coop__expect_shared_memory(scratch, "the scratch of a ranking");
}

COOP__LAZY void coop__rank_items(coop_group g, int *ranks, const int *bins, coop__u32 n, int *starts,
                                 coop__u32 bin_count, void *scratch)
{
    coop__check_ranking(&g, bins, n, starts, bin_count, scratch);
    g.members.whole_warps = true; /* by the rules, even if no constant shows it */
    g.members.starts = COOP_WARP_SIZE;
    coop__part part = coop__part_of(g.context, &g.members, &g.members);
    coop__u32 lane = g.context->lane, warp_bytes = COOP__RANK_WARP_BYTES(n, bin_count);
    coop__u32 size = COOP__WIDEST_CHUNK(2 * n), zeros[4] = {0};
    char *counters = (char *)scratch + (coop__u32)(part.piece * warp_bytes);
    char *cells = counters + (coop__u32)COOP__COUNTER_BYTES(bin_count), *own = cells + (coop__u32)(2 * n * lane);
    coop__chunks c;

    coop__pass_part(&part); /* the members are done with the scratch and the starts */
    COOP_UNROLL
    for (coop__u32 at = 0; at < COOP__COUNTER_BYTES(bin_count); at += 16 * COOP_WARP_SIZE)
        if (at + 16 * lane < COOP__COUNTER_BYTES(bin_count))
            coop__store_words(counters + (coop__u32)(at + 16 * lane), zeros);
    COOP_UNROLL
    for (coop__u32 j = 0; j < n; j++) coop__pack_item(&c, size, 2, j, COOP__MIN((coop__u32)bins[j], bin_count));
    COOP_UNROLL
    for (coop__u32 i = 0; i < 2 * n / size; i++) coop__store_chunk(&c, i, size, own + (coop__u32)(i * size));
    int signs = 0;
    COOP_UNROLL
    for (coop__u32 j = 0; j < n; j++) signs |= bins[j];
    coop__sync_lanes(COOP__ALL_LANES); /* the warp's counters are clear, and its cells hold the bins */

    coop__rank_in_warp((coop__any_u16 *)counters, (coop__any_u16 *)cells, lane, n, bin_count, signs < 0);
    coop__pass_part(&part); /* every warp has counted */
    coop__scan_counters(&part, (char *)scratch, warp_bytes, starts, bin_count);
    coop__pass_part(&part); /* the counters have become ranks */

    COOP_UNROLL
    for (coop__u32 i = 0; i < 2 * n / size; i++) coop__load_chunk(&c, i, size, own + (coop__u32)(i * size));
    COOP_UNROLL
    for (coop__u32 j = 0; j < n; j++)
        ranks[j] = bins[j] < 0 ? -1 : ((coop__any_u16 *)counters)[bins[j]] + (int)coop__unpack_item(&c, size, 2, j) - 1;
    coop__pass_part(&part); /* the scratch is free again */
}

/* NOLINTEND(clang-analyzer-core.*) */

#endif
