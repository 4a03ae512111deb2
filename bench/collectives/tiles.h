/*
 * The work on tiles that tiles.c and tiles.cu both time, on 2^26 items in blocks of 256 threads. Each block loads a
 * tile, and stores either its inclusive sums or the stable ranks of its items by their lowest 8 bits.
 */
#ifndef BENCH_TILES_H
#define BENCH_TILES_H

#include "../harness/work.h"

enum { TILE_THREADS = 256, TILE_BINS = 256 };

/* As m(type, items a thread). */
#define TILE_SIZES(m, type) m(type, 4) m(type, 7) m(type, 8) m(type, 16)
#define TILE_SCANS(m) TILE_SIZES(m, i32) TILE_SIZES(m, f32) TILE_SIZES(m, f64)

/* A peer has no GPU pass that hides its host code. */
#if !defined(COOP_KERNEL) || COOP_HOST
#include "../harness/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TILE_ITEMS = 1 << 26, TILE_RANDOM_TILES = 64, TILE_SMOKE_TILES = 2 };

typedef struct {
    bool ranks; /* or else scans */
    const char *type;
    int bytes, each;
    void (*launch)(void *out, const void *in, int tiles);
} tile_case;

typedef struct {
    tile_case what;
    char *out, *in;
    int tiles;
} tile_run;

static inline void tile_enqueue(void *context)
{
    const tile_run *run = (const tile_run *)context;
    run->what.launch(run->out, run->in, run->tiles);
}

static inline void tile_put(const tile_case *what, void *array, int i, int x)
{
    if (what->type[0] == 'i') ((i32 *)array)[i] = x;
    if (what->type[0] == 'f' && what->bytes == 4) ((f32 *)array)[i] = (f32)x;
    if (what->type[0] == 'f' && what->bytes == 8) ((f64 *)array)[i] = x;
}

/* Fills one tile and its results. The numbers are whole, so their sums are exact in any order. */
static inline void tile_draw(const tile_case *what, void *in, void *want)
{
    int size = TILE_THREADS * what->each, next[TILE_BINS + 1] = {0};
    for (int i = 0, sum = 0; i < size; i++) {
        int x = (int)(bench_random() % 2048) - 1024;
        tile_put(what, in, i, x);
        tile_put(what, want, i, sum += x);
        next[(x & (TILE_BINS - 1)) + 1]++;
    }
    for (int bin = 1; bin < TILE_BINS; bin++) next[bin] += next[bin - 1];
    for (int i = 0; what->ranks && i < size; i++) ((i32 *)want)[i] = next[((i32 *)in)[i] & (TILE_BINS - 1)]++;
}

/* Repeats some random tiles, and checks the first and the last of the results. */
static inline bool tile_is_right(tile_run *run, int random_tiles)
{
    size_t tile = (size_t)TILE_THREADS * (size_t)(run->what.each * run->what.bytes);
    size_t period = tile * (size_t)random_tiles, total = tile * (size_t)run->tiles;
    char *in = (char *)bench_host_alloc(3 * period), *want = in + period, *got = want + period;
    for (size_t at = 0; at < period; at += tile) tile_draw(&run->what, in + at, want + at);
    bench_must(coop_upload(run->in, in, period));
    bench_repeat(run->in, total, period);
    bench_must(coop_memset(run->out, 0xff, total));
    tile_enqueue(run);
    bench_must(coop_download(got, run->out, period));
    bool right = memcmp(got, want, period) == 0;
    bench_must(coop_download(got, run->out + total - tile, tile));
    right = right && memcmp(got, want + (total - tile) % period, tile) == 0;
    free(in);
    return right;
}

/* `offset` is how many items both arrays start past an aligned address. */
static inline void tile_measure(tile_case what, int offset, const char *compiler, const char *who)
{
    static char *in, *out;
    const char *row = what.ranks ? "tile_rank" : "tile_scan";
    if (!bench_wanted(row)) return;
    size_t room = sizeof(f64) * (bench_is_smoke() ? TILE_SMOKE_TILES * TILE_THREADS * 32 : (size_t)TILE_ITEMS) + 16;
    if (!in) in = (char *)bench_device_alloc(room), out = (char *)bench_device_alloc(room);

    char name[64];
    snprintf(name, sizeof name, "%s, %d items%s", what.type, what.each, offset ? ", unaligned" : "");
    tile_run run = {what, out + (ptrdiff_t)offset * what.bytes, in + (ptrdiff_t)offset * what.bytes,
                    bench_is_smoke() ? TILE_SMOKE_TILES : TILE_ITEMS / (TILE_THREADS * what.each)};
    if (tile_is_right(&run, bench_is_smoke() ? TILE_SMOKE_TILES : TILE_RANDOM_TILES))
        bench_record(row, name, compiler, who, bench_time(tile_enqueue, &run));
    else
        bench_wrong("%s, %s, by %s: the results differ from a serial loop's", row, name, who);
}

/* Every case is timed on aligned arrays, and those of floats on unaligned ones too. */
static inline void tile_measure_all(tile_case what, const char *compiler, const char *who)
{
    tile_measure(what, 0, compiler, who);
    if (what.type[0] == 'f' && what.each >= 8) tile_measure(what, 1, compiler, who);
}
#endif

#endif
