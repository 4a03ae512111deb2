/*
 * One pass of a radix sort: a stable order by 8 bits of each key. Four of them sort 32-bit keys.
 *
 * The blocks count their tiles' digits, one block adds the counts up, and each block then moves its keys to their
 * places.
 */
#include <coop/coop.h>

enum { THREADS = 256, EACH = 8, TILE = THREADS * EACH, DIGITS = 256 };

typedef COOP_SHAPE(block(THREADS), grid(COOP_DYNAMIC)) shape;

COOP_FN int digit_of(unsigned key, int shift) { return (int)((key >> shift) % DIGITS); }

/* Loads the block's tile and ranks it by digit. Keys past the end get the rank -1. */
COOP_FN void rank_tile(coop_group block, unsigned *keys, int *ranks, int *starts, const unsigned *in, int n, int shift)
{
    COOP_SHARED(char, scratch, COOP_RANK_BYTES(THREADS, EACH, DIGITS));
    coop_index first = coop_block_id(block) * TILE, own = first + coop_thread_rank(block) * EACH;
    int digits[EACH];
    coop_load_items(block, keys, EACH, in + first, n - first, 0);
    for (int j = 0; j < EACH; j++) digits[j] = own + j < n ? digit_of(keys[j], shift) : -1;
    coop_rank_items(block, ranks, digits, EACH, starts, DIGITS, scratch);
}

/* The counts lie digit by digit, and within a digit block by block, which is the order of the output. */
COOP_KERNEL(count_digits, shape, (int *, counts), (const unsigned *, in), (int, n), (int, shift))
{
    COOP_SHARED(int, starts, DIGITS + 1);
    coop_group block = coop_this_block(self);
    unsigned keys[EACH];
    int ranks[EACH];
    rank_tile(block, keys, ranks, starts, in, n, shift);
    COOP_FOR (digit, block, DIGITS)
        counts[digit * coop_num_blocks(self) + coop_block_id(self)] = starts[digit + 1] - starts[digit];
}

COOP_KERNEL(add_up, shape, (int *, counts), (int, n))
{
    coop_group block = coop_this_block(self);
    int carry = 0, xs[EACH];
    for (int done = 0; done < n; done += TILE) {
        coop_load_items(block, xs, EACH, counts + done, n - done, 0);
        coop_exclusive_scan_items(block, xs, EACH, COOP_SUM, &carry);
        coop_store_items(block, counts + done, xs, EACH, n - done);
    }
}

/* The keys go through shared memory, so that neighbouring threads write neighbouring keys. */
COOP_KERNEL(move_keys, shape, (unsigned *, out), (const unsigned *, in), (const int *, places), (int, n), (int, shift))
{
    COOP_SHARED(int, starts, DIGITS + 1);
    COOP_SHARED(unsigned, ordered, TILE);
    coop_group block = coop_this_block(self);
    unsigned keys[EACH];
    int ranks[EACH];
    rank_tile(block, keys, ranks, starts, in, n, shift);
    for (int j = 0; j < EACH; j++)
        if (ranks[j] >= 0) ordered[ranks[j]] = keys[j];
    coop_sync(block); /* the tile is in order before it is read */

    COOP_FOR_AS (int, i, block, starts[DIGITS]) {
        int digit = digit_of(ordered[i], shift);
        out[places[digit * coop_num_blocks(self) + coop_block_id(self)] + i - starts[digit]] = ordered[i];
    }
}

#if COOP_HOST
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KEYS = 20000, BLOCKS = (KEYS + TILE - 1) / TILE };

static coop_status run_pass(unsigned *out, const unsigned *in, int *counts, int shift)
{
    coop_config tiles = {.grid = {BLOCKS}};
    coop_status status = coop_launch(count_digits, tiles, counts, in, KEYS, shift);
    if (!status) status = coop_launch(add_up, (coop_config){.grid = {1}}, counts, DIGITS * BLOCKS);
    return status ? status : coop_launch(move_keys, tiles, out, in, counts, KEYS, shift);
}

static int compare(const void *left, const void *right)
{
    unsigned a = *(const unsigned *)left, b = *(const unsigned *)right;
    return (a > b) - (a < b);
}

int main(void)
{
    static unsigned keys[KEYS], sorted[KEYS];
    for (unsigned i = 0; i < KEYS; i++) keys[i] = i * i * 2654435761U;

    unsigned *buffers[2] = {coop_malloc(sizeof keys), coop_malloc(sizeof keys)};
    int *counts = coop_malloc(sizeof(int) * DIGITS * BLOCKS);
    bool failed = !buffers[0] || !buffers[1] || !counts || coop_upload(buffers[0], keys, sizeof keys);
    for (int pass = 0; pass < 4 && !failed; pass++)
        failed = run_pass(buffers[1 - pass % 2], buffers[pass % 2], counts, 8 * pass);
    if (failed || coop_download(sorted, buffers[0], sizeof sorted)) {
        fprintf(stderr, "radix_pass: %s\n", coop_error());
        return EXIT_FAILURE;
    }
    coop_free(buffers[0]);
    coop_free(buffers[1]);
    coop_free(counts);

    qsort(keys, KEYS, sizeof *keys, compare);
    bool right = memcmp(keys, sorted, sizeof keys) == 0;
    printf("%d keys after four passes: %s\n", KEYS, right ? "sorted" : "wrong");
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
#endif
