/*
 * The bodies of the kernels that time a collective, for coop and the peers alike. Each is compiled in two forms: as a
 * dependent chain of `steps` calls, and, where the constant `once` is true, as the kernel's only call.
 *
 * They use the kernel's parameters (see bench_launch), and the names that BENCH_PLACE declares.
 */
#ifndef BENCH_WORK_H
#define BENCH_WORK_H

typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;
typedef unsigned u32;
typedef float f32;
typedef double f64;

#define BENCH_IS_FLOAT(type) ((type)0.5 != 0)

/* Blocks this far apart work on the same elements. So a grid of any size stays in the cache, and is quick to check. */
#define BENCH_DISTINCT_BLOCKS 256U
#define BENCH_CLUSTER_BLOCKS 4

/* A thread's first element is at `slot`, and its others follow at intervals of `stride`. */
#define BENCH_PLACE(thread, block, threads)                                                      \
    const unsigned t = (unsigned)(thread), stride = BENCH_DISTINCT_BLOCKS * (unsigned)(threads); \
    const unsigned slot = (unsigned)(block) % BENCH_DISTINCT_BLOCKS * (unsigned)(threads) + t;   \
    (void)stride, (void)scale, (void)n

/* `call` replaces the array v with the collective's result. A chain mixes the input back in, to keep v random. */
#define BENCH_FOLD(type, width, call)                                                           \
    type x[width], v[width];                                                                    \
    for (unsigned i = 0; i < (width); i++) v[i] = x[i] = ((const type *)in)[slot + i * stride]; \
    for (int step = 0; step < (once ? 1 : steps); step++) {                                     \
        call;                                                                                   \
        for (unsigned i = 0; !once && i < (width); i++) {                                       \
            if (BENCH_IS_FLOAT(type))                                                           \
                v[i] = (type)(x[i] + v[i] * (type)scale);                                       \
            else                                                                                \
                v[i] = (type)((i64)x[i] ^ (i64)v[i]);                                           \
        }                                                                                       \
    }                                                                                           \
    for (unsigned i = 0; i < (width); i++) ((type *)out)[slot + i * stride] = v[i]

/*
 * The steps are bare barriers. Across them, each thread takes the input of its mirror image in the group, which goes
 * wrong unless they wait and order memory. The low bits of an input say where that thread's cell is.
 */
#define BENCH_MIRROR_BITS 0xffffU
#define BENCH_HAND_OVER(cells, own, sync)                         \
    const u32 x = ((const u32 *)in)[slot];                        \
    (cells)[own] = x;                                             \
    for (int step = 0; step < (once ? 1 : steps); step++) (sync); \
    ((u32 *)out)[slot] = (cells)[x & BENCH_MIRROR_BITS]

/* Each step adds 1 to a random one of the shared `bins`, through `add`. Its result is not used, so no step waits. */
#define BENCH_BIN(x, step, mask) ((x) >> ((step) & 15) & (mask))
#define BENCH_COUNT_INTO(bins, mask, add, sync)                                                       \
    const u32 x = ((const u32 *)in)[slot];                                                            \
    if (t < (mask) + 1) (bins)[t] = 0;                                                                \
    (sync); /* the bins are clear before any is raised */                                             \
    for (int step = 0; step < (once ? 1 : steps); step++) add(&(bins)[BENCH_BIN(x, step, mask)], 1U); \
    (sync); /* all is counted before it is read */                                                    \
    ((u32 *)out)[slot] = (bins)[t & (mask)]

#endif
