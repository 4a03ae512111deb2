/* The host's side of a sort, which top-k shares. */
#ifndef COOP__ALGORITHMS_SORT_PLAN_H
#define COOP__ALGORITHMS_SORT_PLAN_H

#include "../arguments.h"
#include "../queue.h"

/* A call's arguments, already checked. It has at least one key and one segment. */
typedef struct {
    void *output, *values_out;
    const void *input, *values;
    coop_index count, segments;
    const void *offsets; /* or null, and the segments then cut the array into equal parts */
    coop_type type, offset_type;
    size_t value_bytes; /* 0 without values */
    coop_direction direction;
    coop_stream stream;
} coop__sort_call;

/* Its context is a coop__sort_call. */
coop__scratch_user coop__sort_in;

#endif
