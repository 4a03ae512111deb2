/* Folding one value from each block of a group. On entry, every thread of a block holds that block's value in x. */
#ifndef COOP__DETAIL_BLOCKS_H
#define COOP__DETAIL_BLOCKS_H

#include "block.h"
#include "span.h"

/* A block that does not lead asks through its first thread, and shares the answer. */
COOP_FN void coop__follow(const coop__part *block, const coop__span *span, coop__u32 *x, coop__u32 words)
{
    if (block->rank == 0) coop__ask_leader(span, x, words, false);
    coop__part_broadcast(block, x, words, 0);
}

/*
 * In rank order. `prefix`, if given, gets the fold of the blocks before the caller's, unless there is none; x becomes
 * the fold of all if `wants_total`. A struct leaves room in the mailbox for only one of the two.
 */
COOP_FN void coop__blocks_scan(const coop__part *block, const coop__span *span, coop__fold fold, coop__u32 *x,
                               coop__u32 *prefix, bool wants_total)
{
    coop__context *c = block->context;
    coop__u32 mail[COOP__MAX_WORDS], own[COOP__MAX_WORDS], total_at = prefix ? fold.words : 0;
    coop__u32 words = total_at + (wants_total ? fold.words : 0);
    if (span->is_cluster) {
        coop__fold_slots(fold, coop__gather_cluster(c, x, fold.words), span->count, span->rank, prefix, x);
        return;
    }
    if (span->in_cluster) coop__await_cluster(c);
    for (coop__u32 i = 0; i < words; i++) mail[i] = x[i % fold.words];
    if (span->rank > 0) {
        coop__follow(block, span, mail, words);
        if (prefix) coop__copy_words(prefix, mail, fold.words);
        if (wants_total) coop__copy_words(x, mail + total_at, fold.words);
        return;
    }

    /* The leader scans a block's worth of values at a time, and carries their total in x. Spare threads scan old ones.
     */
    COOP__ROLLED
    for (coop__u32 start = 0; start < span->count; start += block->count) {
        coop__u32 rank = start + block->rank;
        bool serves = rank > 0 && rank < span->count;
        if (serves) coop__collect_block(span, rank, mail, words, false);
        coop__copy_words(own, mail, fold.words);
        coop__u32 before[COOP__MAX_WORDS];
        coop__copy_words(before, own, fold.words);
        coop__part_scan(block, fold, before, true, 0);
        if (start > 0) coop__extend_scan(fold, x, before, block->rank == 0);
        if (prefix && serves) coop__answer_block(span, rank, 0, before, fold.words, false);
        if (rank > 0) coop__prepend(fold, before, own);
        coop__part_broadcast(block, own, fold.words, coop__min(span->count - start, block->count) - 1);
        coop__copy_words(x, own, fold.words);
    }
    if (wants_total) coop__answer_all(span, total_at, x, fold.words, false);
}

/* x becomes the fold of all. Numbers commute, so the blocks may be taken in any fixed order. */
COOP_FN void coop__blocks_reduce(const coop__part *block, const coop__span *span, coop__fold fold, coop__u32 *x)
{
    coop__context *c = block->context;
    if (span->is_cluster) {
        coop__fold_slots(fold, coop__gather_cluster(c, x, fold.words), span->count, 0, 0, x);
        return;
    }
    if (span->in_cluster) coop__await_cluster(c);
    bool all_read = span->is_grid && span->count <= COOP__FEW_BLOCKS && fold.words <= COOP__SLOT_WORDS;
    if (all_read) {
        coop__post_notice(c, x, fold.words);
    } else if (span->rank > 0) {
        coop__follow(block, span, x, fold.words);
        return;
    }

    coop__u32 other[COOP__MAX_WORDS];
    if (all_read || block->rank > 0) coop__set_neutral(fold, x);
    COOP__ROLLED
    for (coop__u32 rank = all_read || block->rank ? block->rank : block->count; rank < span->count;
         rank += block->count) {
        if (all_read)
            coop__read_notice(c, rank, other, fold.words);
        else
            coop__collect_block(span, rank, other, fold.words, false);
        coop__combine(fold, x, other);
    }
    coop__part_reduce(block, fold, x);
    if (!all_read) coop__answer_all(span, 0, x, fold.words, false);
}

#endif
