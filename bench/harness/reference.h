/* The inputs of a collective's case, and the serial loops that its results must agree with. */
#ifndef BENCH_REFERENCE_H
#define BENCH_REFERENCE_H

#include "collective.h"

typedef struct {
    const bench_case *what;
    int threads; /* those that have elements of their own */
    int stride;  /* from one of a thread's elements to its next */
    int steps;   /* 0 for a kernel's only call */
    float scale;
} bench_problem;

/* The threads of the largest group. */
int bench_largest_group(const bench_problem *problem);
/* Both arrays have `stride` elements for each value of a thread. */
void bench_draw_inputs(const bench_problem *problem, void *inputs);
size_t bench_count_wrong(const bench_problem *problem, const void *inputs, const void *results);

#endif
