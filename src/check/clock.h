/*
 * Vector clocks. A thread's time goes in epochs, and each release ends one. A clock tells, for every thread, the last
 * epoch that happens before its holder.
 *
 * A clock is a persistent 16-way trie over the launch's warps, with one leaf for a warp. Clocks share their nodes: the
 * members of a barrier leave it with one root, and a join skips what two clocks have in common. So a clock costs what
 * its holder has learned, however many threads the launch has.
 */
#ifndef COOP__CHECK_CLOCK_H
#define COOP__CHECK_CLOCK_H

#include "pool.h"

#include <coop/types.h>

#include <stdint.h>

enum { FANOUT_BITS = 4, FANOUT = 1 << FANOUT_BITS };

/* A null node knows nothing. */
typedef struct clock_node {
    uint32_t references;
    uint32_t serial; /* changes with the contents */
    union {
        struct clock_node *children[FANOUT];
        uint32_t epochs[COOP_WARP_SIZE];
    };
} clock_node;

typedef struct {
    memory_pool *pool;
    uint32_t height; /* levels above the leaves */
    uint32_t serials;
} clock_store;

/*
 * A collective such as a reduce or a vote may use a barrier, but promises no order. The library's own memory may rely
 * on what really happened, and the user's only on what was promised. The two are one trie until they differ.
 */
typedef struct {
    clock_node *real, *promised;
} knowledge;

/* With one more thread's epoch, which is kept outside the tries so that a tick copies nothing. Zero is empty. */
typedef struct {
    knowledge known;
    uint32_t thread, epoch; /* `thread` is 32 times its warp in the launch, plus its lane */
} vector_clock;

/* The epochs of a warp's lanes, or null where all are 0. */
static inline const uint32_t *known_epochs(const clock_store *store, const clock_node *node, uint32_t warp)
{
    for (uint32_t level = store->height; level && node; level--)
        node = node->children[warp >> (level - 1) * FANOUT_BITS & (FANOUT - 1)];
    return node ? node->epochs : NULL;
}

/* In each of these, `into` learns something, and may rely on it in the user's memory if it is `promised`. */

/* The epochs of a warp's lanes; 0 says nothing. */
void coop__learn_epochs(clock_store *store, knowledge *into, uint32_t warp, const uint32_t *epochs, bool promised);
void coop__learn(clock_store *store, knowledge *into, knowledge from, bool promised);
void coop__learn_clock(clock_store *store, knowledge *into, const vector_clock *from, bool promised);
void coop__join(clock_store *store, vector_clock *into, const vector_clock *from, bool promised);

void coop__drop_node(clock_store *store, clock_node *node, uint32_t level);

static inline void assign_node(clock_store *store, clock_node **to, clock_node *from)
{
    clock_node *old = *to;
    if (from) from->references++;
    *to = from;
    if (old && old->references > 1)
        old->references--;
    else if (old)
        coop__drop_node(store, old, store->height);
}

static inline void assign_knowledge(clock_store *store, knowledge *to, knowledge from)
{
    assign_node(store, &to->real, from.real);
    assign_node(store, &to->promised, from.promised);
}

static inline void forget(clock_store *store, knowledge *known) { assign_knowledge(store, known, (knowledge){0}); }

static inline void assign_clock(clock_store *store, vector_clock *to, vector_clock from)
{
    assign_knowledge(store, &to->known, from.known);
    *to = from;
}

static inline void clear_clock(clock_store *store, vector_clock *clock)
{
    assign_clock(store, clock, (vector_clock){0});
}

#endif
