/* Collectives on each type, against a float sum or scan on the same group. */
#include "sweep.h"

#define TYPE(define, type, group)                               \
    ODD(define, sweep_types, sum, type, group, sum_f32_##group) \
    ODD(define, sweep_types, scan, type, group, scan_f32_##group)
#define TYPES(define, group)                                          \
    PLAIN(define, sweep_types, sum, f32, group)                       \
    PLAIN(define, sweep_types, scan, f32, group)                      \
    TYPE(define, i8, group)                                           \
    TYPE(define, i16, group)                                          \
    TYPE(define, i64, group)                                          \
    TYPE(define, f64, group)                                          \
    ODD(define, sweep_types, max, f64, group, sum_f32_##group)        \
    ODD(define, sweep_types, broadcast, i64, group, sum_f32_##group)  \
    ODD(define, sweep_types, struct_sum, f32, group, sum_f32_##group) \
    ODD(define, sweep_types, struct_scan, f32, group, scan_f32_##group)

TYPES(COOP_KERNEL, warp)
TYPES(COOP_KERNEL, tile8)
TYPES(COOP_KERNEL, block256)
TYPES(COOP_KERNEL, cluster)
TYPES(COOP_COOPERATIVE_KERNEL, grid)
