/* How the algorithms launch their kernels, and what they need to know of the device for it. */
#ifndef COOP__ALGORITHMS_QUEUE_H
#define COOP__ALGORITHMS_QUEUE_H

#include "kernels.h"

/* Launches a kernel whose one parameter is `*job`. A checked program gets the checker's copy of it. */
coop_status coop__queue_as_is(const coop_kernel *kernel, coop_config config, const void *job);
/* The same, and early. */
coop_status coop__queue(const coop_kernel *kernel, coop_config config, const void *job);

typedef struct {
    coop_index multiprocessors;
    coop_index shared_bytes; /* the most that a block may have */
    int cluster_blocks;      /* the most that are sure to fit: 8, or 1 */
    bool is_gpu;
} coop__room;

/* What the calling thread's device has for a kernel. */
coop_status coop__find_room(coop__room *room, const coop_kernel *kernel);

/* How many pieces of that size hold `count`, and at least one. */
static inline coop_index pieces(coop_index count, coop_index size) { return count ? (count - 1) / size + 1 : 1; }
static inline coop_index at_most(coop_index x, coop_index most) { return x < most ? x : most; }
static inline coop_index at_least(coop_index x, coop_index least) { return x > least ? x : least; }

/* The least power of two that is not below n. */
static inline coop_index power_of_two_for(coop_index n)
{
    coop_index power = 1;
    while (power < n) power *= 2;
    return power;
}

/* Lays out arrays in one buffer. Without a `start`, it only measures them. */
typedef struct {
    char *start;
    size_t bytes;
} coop__layout;

static inline void *lay_out(coop__layout *layout, coop_index count, size_t element_bytes)
{
    enum { ALIGNMENT = 256 };
    char *array = layout->start ? layout->start + layout->bytes : NULL;
    layout->bytes += ((size_t)count * element_bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return array;
}

/* Lays out a call's arrays in the scratch and, if it `queues`, launches the kernels that use them. */
typedef coop_status coop__scratch_user(const void *context, coop__layout *scratch, bool queues);

/* Calls `user` once to measure the scratch, and again with it. It holds whatever the last call left there. */
coop_status coop__run_in_scratch(coop__scratch_user *user, const void *context, coop_stream stream);

#endif
