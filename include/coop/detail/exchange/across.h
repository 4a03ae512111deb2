/* The one step from a block to a group of several, and with it the collectives on words for every kind of group. */
#ifndef COOP__EXCHANGE_ACROSS_H
#define COOP__EXCHANGE_ACROSS_H

#include "block.h"
#include "leader.h"

/* With a run-time operator, the analyzer loses the other fields of a coop__fold. */
/* NOLINTBEGIN(clang-analyzer-core.CallAndMessage, clang-analyzer-core.uninitialized.Assign) */

/* All that the step works on. It is a copy, so that a compiler need not wait for the step to fold the rest. */
typedef struct coop__crossing {
    coop__context *context;
    coop__team team;
    coop__site site;
    bool scans, totals;
    coop__u32 *total, *prefix; /* apart, since an array would keep the whole struct in memory under nvcc */
} coop__crossing;

/*
 * Each block publishes its total, and thread t fetches block t's. Reducing those over the block gives the grid's total,
 * and reducing those of the earlier blocks gives the prefix.
 */
COOP__LAZY void coop__fetch_partials(coop__crossing *s, coop__fold fold)
{
    coop__context *c = s->context;
    coop__u32 other[COOP__MAX_WORDS];
    const coop__u64 *partials = coop__publish(c, s->total, COOP__WORDS(fold));
    coop__set_neutral(fold, s->total);
    coop__set_neutral(fold, s->prefix);
    COOP__ROLLED
    for (coop__u32 block = c->thread; block < (coop__u32)c->blocks; block += c->threads) {
        coop__fetch(partials + block, COOP__FEW_BLOCKS, c->state.grid_round, other, COOP__WORDS(fold), COOP_RELAXED);
        coop__combine(fold, 0, s->total, other);
        if (s->scans && block < (coop__u32)c->block_id) coop__combine(fold, 0, s->prefix, other);
    }
}

/*
 * The leader's threads collect the followers' totals, and a follower's thread 0 waits for the answer. In both, reducing
 * over the block then gives the total of all.
 */
COOP__LAZY void coop__collect_partials(coop__crossing *s, const coop__block_run *run, coop__fold fold)
{
    const coop__context *c = s->context;
    coop__u32 other[COOP__MAX_WORDS];
    if (c->thread > 0) coop__set_neutral(fold, s->total);
    if (run->rank > 0 && c->thread == 0) coop__ask_leader(c, run, s->total, COOP__WORDS(fold));
    if (run->rank > 0) return;
    COOP__EACH_FOLLOWER(rank, c, run)
    {
        coop__collect(c, run, rank, other, COOP__WORDS(fold));
        coop__combine(fold, 0, s->total, other);
    }
}

/*
 * The leader scans the totals in rank order, as many at a time as it has threads. A follower's answer is its prefix if
 * the call scans, and then the total if the call wants that. Thread 0 of the leader is left with the total.
 */
COOP__LAZY void coop__lead_scan(coop__crossing *s, const coop__block_run *run, coop__fold fold, coop__combiner *user,
                                coop__u32 posted)
{
    coop__context *c = s->context;
    coop__u32 words = COOP__WORDS(fold), x[COOP__MAX_WORDS], batch[COOP__MAX_WORDS];
    coop__team block = coop__team_of_blocks(c, COOP__KIND_BLOCK, COOP_BLOCK, 1, 0);
    COOP__ROLLED
    for (coop__u32 start = 0; start < run->count; start += c->threads) {
        coop__u32 rank = start + c->thread, count = COOP__MIN(run->count - start, c->threads);
        bool has_value = c->thread < count;
        coop__copy_words(x, s->total, words);
        if (has_value && rank > 0) coop__collect(c, run, rank, x, posted);
        if (!has_value && fold & COOP__COMMUTES) coop__set_neutral(fold, x);

        /* Where no value is neutral, each thread without one is a group of its own, which combines nothing. */
        coop__team holders = coop__team_of_threads(COOP_BLOCK, has_value ? count : 1, has_value ? c->thread : 0, 1);
        coop__part part = fold & COOP__COMMUTES ? coop__part_of(c, &block, &block) : coop__part_of(c, &holders, &block);
        coop__part_scan(&part, fold, user, x, COOP__EXCLUSIVE | COOP__WITH_TOTAL, batch);
        if (start > 0 && has_value) {
            coop__extend_scan(fold, user, s->total, x, c->thread == 0);
            coop__prepend(fold, user, s->total, batch);
        }
        coop__copy_words(s->total, batch, words);
        if (s->scans && has_value && rank > 0) coop__send(c, run, rank, 0, x, 0, words);
    }
}

COOP__LAZY void coop__scan_through_leader(coop__crossing *s, const coop__block_run *run, const coop__part *block,
                                          coop__fold fold, coop__combiner *user)
{
    const coop__context *c = s->context;
    coop__u32 words = COOP__WORDS(fold), total_at = s->scans ? words : 0, posted = total_at + (s->totals ? words : 0);
    coop__u32 answer[2 * COOP__MAX_WORDS];
    if (run->rank == 0) coop__lead_scan(s, run, fold, user, posted);
    coop__copy_words(answer, s->total, words);
    if (s->totals) coop__copy_words(answer + total_at, s->total, words);
    if (run->rank > 0 && c->thread == 0) coop__ask_leader(c, run, answer, posted);
    coop__part_broadcast(block, answer, posted, 0);
    coop__copy_words(s->prefix, answer, words);
    if (s->totals) coop__copy_words(s->total, answer + total_at, words);
}

COOP__LAZY void coop__cross(coop__crossing *s, coop__fold fold, coop__combiner *user)
{
    coop__context *c = s->context;
    coop__u32 words = COOP__WORDS(fold), total_at = s->scans ? words : 0;
    if (!COOP__IS_KIND(s->team.kind, COOP__KIND_GRID | COOP__KIND_BLOCK_RUN)) { /* a cluster, of any size */
        coop__fold_slots(fold, user, coop__gather_cluster(c, s->total, words), c->cluster.blocks, s->total,
                         c->cluster.rank, s->scans ? s->prefix : 0);
        return;
    }
    coop__block_run run = coop__block_run_of(c, &s->team, s->site);
    coop__part block = coop__part_of(c, &s->team, &s->team);
    bool is_few = s->team.kind == COOP__KIND_GRID && fold & COOP__COMMUTES && words <= COOP__SLOT_WORDS
                  && c->blocks <= COOP__FEW_BLOCKS;
    if (run.in_cluster) coop__await_cluster(c);
    if (is_few || (fold & COOP__COMMUTES && !s->scans)) {
        if (is_few)
            coop__fetch_partials(s, fold);
        else
            coop__collect_partials(s, &run, fold);
        /* Lanes leave their polls apart, and shuffle slowly until a barrier joins them again: grid_scan. */
        if (!COOP__IS_ONE_NUMBER(fold)) coop__block_barrier(true);
        if (s->scans) coop__part_reduce(&block, fold, user, s->prefix);
        if (s->totals) coop__part_reduce(&block, fold, user, s->total);
    } else {
        coop__scan_through_leader(s, &run, &block, fold, user);
    }
    if (is_few || run.rank > 0 || !s->totals) return;
    COOP__EACH_FOLLOWER(rank, c, &run) coop__send(c, &run, rank, 0, s->total, total_at, total_at + words);
}

/*
 * All the threads of a group that spans blocks call, after a barrier of their block, and hold that block's value in
 * `total`. If `totals`, that becomes the fold of all blocks'. Unless it is null, `prefix` gets the fold of the earlier
 * blocks', if there are any. Only values of up to 32 bytes can have both.
 *
 * The context points to coop__cross only in a kernel that can wait across blocks. Other kernels so do not compile it at
 * all, and in these the pointer is a constant, and the call is inlined: compile_nvrtc.
 */
COOP_FN void coop__across_blocks(const coop_group *g, coop__fold fold, coop__combiner *user, coop__u32 *total,
                                 bool totals, coop__u32 *prefix)
{
    coop__context *c = g->context;
    if (!c->cross) {
        coop__trap();
        return;
    }
    coop__u32 all[COOP__MAX_WORDS], before[COOP__MAX_WORDS];
    coop__crossing s;
    s.total = all;
    s.prefix = before;
    s.team = g->members;
    s.site = g->site;
    s.scans = prefix != 0;
    s.totals = totals;
    coop__copy_words(s.total, total, COOP__WORDS(fold));
    coop__context copy = *c;
    s.context = &copy;
    c->cross(&s, fold, user);
    c->state = copy.state;
    coop__copy_words(total, s.total, COOP__WORDS(fold));
    if (prefix) coop__copy_words(prefix, s.prefix, COOP__WORDS(fold));
}

/* Blocks that cannot wait for each other are reported before the barrier of a block can hang. */
#define COOP__CHECKED_PART_OF(g)                                            \
    (COOP__CHECKS && COOP__SPANS_BLOCKS((g)->members.kind)                  \
         ? (void)coop__block_run_of((g)->context, &(g)->members, (g)->site) \
         : (void)0,                                                         \
     coop__part_of_group(g))

/* Every member of a group of any kind calls, and x becomes the fold of all. */
COOP_FN void coop__group_reduce(const coop_group *g, coop__fold fold, coop__combiner *user, coop__u32 *x)
{
    coop__part part = COOP__CHECKED_PART_OF(g);
    coop__part_reduce(&part, fold, user, x);
    if (COOP__SPANS_BLOCKS(g->members.kind)) coop__across_blocks(g, fold, user, x, true, 0);
}

/* Likewise, as coop__part_scan. */
COOP__LAZY void coop__group_scan(const coop_group *g, coop__fold fold, coop__combiner *user, coop__u32 *x,
                                 coop__u32 form, coop__u32 *total)
{
    coop__part part = COOP__CHECKED_PART_OF(g);
    coop__u32 prefix[COOP__MAX_WORDS];
    bool spans = COOP__SPANS_BLOCKS(g->members.kind);
    coop__part_scan(&part, fold, user, x, spans ? form | COOP__WITH_TOTAL : form, total);
    if (!spans) return;
    coop__across_blocks(g, fold, user, total, form & COOP__WITH_TOTAL, prefix);
    if (g->members.rank >= part.count)
        coop__extend_scan(fold, user, prefix, x, form & COOP__EXCLUSIVE && part.rank == 0);
}

/* Likewise, as coop__part_broadcast. Across blocks, the source's block gives its words to an OR, and the others zeros.
 */
COOP__LAZY void coop__group_broadcast(const coop_group *g, coop__u32 *x, coop__u32 words, coop_index from)
{
    coop__part part = COOP__CHECKED_PART_OF(g);
    coop__fold fold = COOP__NUMBERS(COOP__UINT32, COOP_OR, words);
    bool spans = COOP__SPANS_BLOCKS(g->members.kind);
    coop__u32 start = spans ? (coop__u32)from / part.count * part.count : 0;
    coop__part_broadcast(&part, x, words, (coop__u32)from - start);
    if (!spans) return;
    if ((coop__u32)g->members.rank - part.rank != start) coop__set_neutral(fold, x);
    coop__across_blocks(g, fold, 0, x, true, 0);
}

/* NOLINTEND(clang-analyzer-core.CallAndMessage, clang-analyzer-core.uninitialized.Assign) */

#endif
