/*
 * The sweep looks for cliffs, and is not judged. Each case stands against the nearest plain one of coop's own, so a
 * ratio far below 1 marks a slow path. To keep the build cheap, it has only chains.
 */
#ifndef BENCH_SWEEP_H
#define BENCH_SWEEP_H

#include "../harness/kernel.h"

#define SWEEP_CASE(define, rows, name, op, type, group)  \
    KERNEL(define, name##_chain, false, op, type, group) \
    DESCRIBE(rows, name, op, type, group, launch_##name##_chain, NULL)

/* A case that is only a peer, and one that is timed against the peer `plain`. Their names begin with their row's. */
#define PLAIN(define, row, op, type, group) SWEEP_CASE(define, "", row##_##op##_##type##_##group, op, type, group)
#define ODD(define, row, op, type, group, plain)                             \
    SWEEP_CASE(define, #row, row##_##op##_##type##_##group, op, type, group) \
    AGAINST(#row, row##_##op##_##type##_##group, #plain, row##_##plain)

#endif
