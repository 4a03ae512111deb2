/* Pipelines: a ring of stages that producers fill and consumers drain, within one block. The buffers are the user's. */
#ifndef COOP__PIPELINE_H
#define COOP__PIPELINE_H

#include "detail/exchange/fetch.h"
#include "detail/exchange/ring.h"
#include "reduce.h"
#include "sync.h"

/* COOP_BOTH is the two before it, as bits. */
typedef enum { COOP_PRODUCER = 1, COOP_CONSUMER, COOP_BOTH } coop_role;

/* Opaque: a stage's state, in shared memory. */
typedef struct {
    coop__u64 full, empty;
} coop_stage;

/* Opaque: one thread's view of a pipeline. */
typedef struct {
    coop_stage *state;
    coop__u32 stages;
    coop__side producers, consumers;
    bool has_chunks; /* it has started some for the acquired stage */
} coop_pipeline;

/* All of `parent` call it, and it synchronizes them. `state` serves this one start until the block ends. */
#define coop_pipeline_start(parent, state, stages, role) \
    (COOP__REQUIRE_TO(coop_stage, char, state),          \
     coop__start_pipeline(COOP__ORDERING_AT(parent, "coop_pipeline_start"), state, COOP__WHOLE(stages), role))

/* The lanes of a warp that share a job make the next four calls together, from one statement. */

/* Each producer waits until every consumer has released the next stage, and gets its number. */
#define coop_pipeline_acquire(pipe) coop__acquire_stage(pipe, COOP__ORDERING_SITE("coop_pipeline_acquire"))
/* Each producer is done with that stage. It does not wait for the copies. */
#define coop_pipeline_commit(pipe) coop__commit_stage(pipe, COOP__ORDERING_SITE("coop_pipeline_commit"))
/* Each consumer waits until every producer has committed the next stage and its copies have landed, and gets its
 * number. */
#define coop_pipeline_wait(pipe) coop__wait_for_stage(pipe, COOP__ORDERING_SITE("coop_pipeline_wait"))
/* Each consumer is done with that stage. */
#define coop_pipeline_release(pipe) coop__release_stage(pipe, COOP__ORDERING_SITE("coop_pipeline_release"))

/* These start a copy from device to shared memory, as part of the acquired stage. The producers `g` share it out. */
#define coop_pipeline_copy(pipe, g, to, from, bytes) \
    coop__copy_to_stage(pipe, COOP__AT(g, "coop_pipeline_copy"), to, from, (coop_index)(bytes))
/* Rows from `count` on are not read, and become zeros. Addresses, pitches and `bytes` are multiples of 16. */
#define coop_pipeline_copy_rows(pipe, g, to, to_pitch, from, from_pitch, bytes, rows, count)                 \
    coop__copy_rows_to_stage(pipe, COOP__AT(g, "coop_pipeline_copy_rows"), to, (coop_index)(to_pitch), from, \
                             (coop_index)(from_pitch), (coop_index)(bytes), (coop_index)(rows), (coop_index)(count))

/* No block has this much shared memory, so smaller sizes are safe in 32 bits. */
#define COOP__BEYOND_SHARED_BYTES (1 << 20)

#if COOP__CHECKS
#define COOP__PRODUCER_RULE(pipe, site)                               \
    COOP__RULE((pipe)->producers.is_member, site, COOP__NOT_A_MEMBER, \
               "this call is for producers, but this thread started the pipeline as COOP_CONSUMER", 0, 0, 0)
#define COOP__CONSUMER_RULE(pipe, site)                               \
    COOP__RULE((pipe)->consumers.is_member, site, COOP__NOT_A_MEMBER, \
               "this call is for consumers, but this thread started the pipeline as COOP_PRODUCER", 0, 0, 0)
/* The side holds a stage, or does not. `format` may name the line at which it got one. */
#define COOP__TURN_RULE(side, holds, site, format) \
    COOP__RULE(((side).held_since != 0) == (holds), site, COOP__MISMATCH, format, (side).held_since, 0, 0)
#define COOP__TAKE_TURN(side, holds, site, format) \
    (COOP__TURN_RULE(side, holds, site, format), (side).held_since = (holds) ? 0 : COOP__LINE_OF(site))
#else
#define COOP__PRODUCER_RULE(pipe, site) ((void)(site))
#define COOP__CONSUMER_RULE(pipe, site) ((void)(site))
#define COOP__TURN_RULE(side, holds, site, format) ((void)0)
#define COOP__TAKE_TURN(side, holds, site, format) ((void)0)
#endif
#if COOP__PTX
#define COOP__MEET_SIDE(side, site) ((void)0)
#else
#define COOP__MEET_SIDE(side, site) coop__meet_on(site, true, 0, (side).lanes, 0, 0, false)
#endif

COOP__LAZY coop__side coop__join_side(COOP__UNUSED const coop_group *parent, COOP__UNUSED bool is_member,
                                      coop__u32 threads, coop_index stages)
{
    coop__side side = COOP__ZEROS;
    side.threads = threads;
    side.bits = COOP__BITS_FOR_STAGES(stages);
#if !COOP__PTX
    side.lanes = coop__ballot(coop__lanes_of(parent->context, &parent->members).mask, is_member);
#endif
#if COOP__CHECKS
    side.is_member = is_member;
#endif
    return side;
}

COOP__LAZY coop_pipeline coop__start_pipeline(coop_group parent, coop_stage *state, coop_index stages, coop_role role)
{
    COOP__RULE(COOP__WITHIN_BLOCK(&parent.members), parent.site, COOP__BAD_GROUP,
               "a pipeline lies within one block, and these %lld threads lie in several", parent.members.count, 0, 0);
    COOP__RULE(!parent.is_virtual, parent.site, COOP__BAD_GROUP,
               "a pipeline's parent is a real group, and this one is virtual; make it with coop_split", 0, 0, 0);
    COOP__RULE(stages >= 1 && stages <= COOP__MAX_STAGES, parent.site, COOP__BAD_ARGUMENT,
               "a pipeline has from 1 to 16 stages, not %lld", stages, 0, 0);
    COOP__RULE(role >= COOP_PRODUCER && role <= COOP_BOTH, parent.site, COOP__BAD_ARGUMENT,
               "the role is %lld, which is none of COOP_PRODUCER, COOP_CONSUMER and COOP_BOTH", (int)role, 0, 0);
    COOP__COLLECTIVE(&parent, "states,numbers of stages", state, stages);
    coop__expect_shared_memory(state, "a pipeline's state");

    /* One sum counts both jobs: producers in the low 16 bits, and consumers above them. */
    bool produces = role != COOP_CONSUMER, consumes = role != COOP_PRODUCER;
    coop__u32 jobs = (coop__u32)consumes << 16 | (coop__u32)produces;
    coop__reduce(parent, &jobs, COOP__ELEMENT_AT(&jobs), 1, COOP_SUM, 0);
    COOP__RULE(jobs & 0xffff && jobs >> 16, parent.site, COOP__BAD_ARGUMENT,
               "a pipeline needs both jobs done, but this one has %lld producers and %lld consumers", jobs & 0xffff,
               jobs >> 16, 0);

    coop_pipeline pipe = {state, (coop__u32)stages, coop__join_side(&parent, produces, jobs & 0xffff, stages),
                          coop__join_side(&parent, consumes, jobs >> 16, stages), false};
    if (parent.members.rank == 0) {
        coop__note_pipeline(state, pipe.stages * (coop__u32)sizeof *state);
        for (coop__u32 s = 0; s < pipe.stages; s++) {
            coop__set_up_stage_barrier(&state[s].full, pipe.producers.threads);
            coop__set_up_stage_barrier(&state[s].empty, pipe.consumers.threads);
        }
    }
    coop__sync(parent, true); /* the barriers are set up before any is used */
    return pipe;
}

COOP__LAZY int coop__acquire_stage(coop_pipeline *pipe, coop__site site)
{
    COOP__PRODUCER_RULE(pipe, site);
    COOP__TAKE_TURN(pipe->producers, false, site,
                    "the stage that this thread acquired at line %lld has had no coop_pipeline_commit");
    COOP__MEET_SIDE(pipe->producers, site);
    coop__u32 stage = COOP__STAGE_OF(pipe->producers);
    coop__await_phases(&pipe->state[stage].empty, COOP__LAPS_OF(pipe->producers), pipe->consumers.threads);
    pipe->has_chunks = false;
    return (int)stage;
}

COOP__LAZY void coop__commit_stage(coop_pipeline *pipe, coop__site site)
{
    COOP__PRODUCER_RULE(pipe, site);
    COOP__TAKE_TURN(pipe->producers, true, site,
                    "this thread has no stage to commit; call coop_pipeline_acquire first");
    COOP__MEET_SIDE(pipe->producers, site);
    coop__u64 *full = &pipe->state[COOP__STAGE_OF(pipe->producers)].full;
    if (COOP__HAS_ASYNC_COPY && pipe->has_chunks) coop__track_chunks(full);
    coop__pass_stage(&pipe->producers, full, pipe->stages);
    coop__note_commits(pipe->state, COOP__STAGES_DONE(pipe->producers, pipe->stages));
}

COOP__LAZY int coop__wait_for_stage(coop_pipeline *pipe, coop__site site)
{
    COOP__CONSUMER_RULE(pipe, site);
    COOP__TAKE_TURN(pipe->consumers, false, site,
                    "the stage that this thread waited for at line %lld has had no coop_pipeline_release");
    COOP__MEET_SIDE(pipe->consumers, site);
    coop__u32 stage = COOP__STAGE_OF(pipe->consumers);
    coop__await_phases(&pipe->state[stage].full, COOP__LAPS_OF(pipe->consumers) + 1, pipe->producers.threads);
    coop__note_waits(pipe->state, COOP__STAGES_DONE(pipe->consumers, pipe->stages) + 1);
    return (int)stage;
}

COOP__LAZY void coop__release_stage(coop_pipeline *pipe, coop__site site)
{
    COOP__CONSUMER_RULE(pipe, site);
    COOP__TAKE_TURN(pipe->consumers, true, site, "this thread has no stage to release; call coop_pipeline_wait first");
    COOP__MEET_SIDE(pipe->consumers, site);
    coop__pass_stage(&pipe->consumers, &pipe->state[COOP__STAGE_OF(pipe->consumers)].empty, pipe->stages);
}

COOP__LAZY_INLINE void coop__check_stage_copy(COOP__UNUSED const coop_pipeline *pipe, const coop_group *g,
                                              coop_index bytes)
{
    COOP__PRODUCER_RULE(pipe, g->site);
    COOP__TURN_RULE(pipe->producers, true, g->site,
                    "a copy is part of a stage, so it comes between coop_pipeline_acquire and coop_pipeline_commit");
    COOP__RULE(COOP__WITHIN_BLOCK(&g->members), g->site, COOP__BAD_GROUP,
               "a copy fills one block's shared memory, and these %lld threads lie in several blocks", g->members.count,
               0, 0);
    COOP__RULE(bytes < COOP__BEYOND_SHARED_BYTES, g->site, COOP__BAD_ARGUMENT,
               "a copy of %lld bytes is larger than a block's shared memory", bytes, 0, 0);
}

COOP__LAZY_INLINE void coop__copy_to_stage(coop_pipeline *pipe, coop_group g, void *to, const void *from,
                                           coop_index bytes)
{
    coop__check_stage_copy(pipe, &g, bytes);
    COOP__SHARED_WORK(&g, "destinations,sources,sizes", to, from, bytes);
    if (bytes <= 0) return;
    coop__expect_device_memory(from, "the source of a pipeline's copy");
    coop__expect_shared_memory(to, "the destination of a pipeline's copy");
    if (g.members.rank == 0) COOP__IF_CHECKED(coop__checked_source(from, (coop__u64)bytes));
    pipe->has_chunks |= coop__fetch_bytes(&g.members, (char *)to, (const char *)from, (coop__u32)bytes,
                                          &pipe->state[COOP__STAGE_OF(pipe->producers)].full);
}

COOP__LAZY_INLINE void coop__copy_rows_to_stage(coop_pipeline *pipe, coop_group g, void *to, coop_index to_pitch,
                                                const void *from, coop_index from_pitch, coop_index bytes,
                                                coop_index rows, coop_index count)
{
    bool is_empty = bytes <= 0 || rows <= 0;
    coop__check_stage_copy(
        pipe, &g,
        is_empty ? 0 : COOP__MIN(bytes, COOP__BEYOND_SHARED_BYTES) * COOP__MIN(rows, COOP__BEYOND_SHARED_BYTES));
    COOP__RULE((to_pitch | from_pitch | bytes) % 16 == 0, g.site, COOP__BAD_ARGUMENT,
               "the pitches and the bytes of a row must be multiples of 16, but are %lld, %lld and %lld", to_pitch,
               from_pitch, bytes);
    COOP__RULE(((coop__u64)to | (coop__u64)from) % 16 == 0, g.site, COOP__BAD_ARGUMENT,
               "rows must be aligned to 16 bytes, but the destination is %lld bytes past that, and the source %lld; "
               "coop_pipeline_copy takes any alignment",
               (coop_index)((coop__u64)to % 16), (coop_index)((coop__u64)from % 16), 0);
    COOP__RULE(is_empty || rows == 1 || to_pitch >= bytes || -to_pitch >= bytes, g.site, COOP__BAD_ARGUMENT,
               "rows of %lld bytes overlap at the destination's pitch of %lld bytes", bytes, to_pitch, 0);
    COOP__SHARED_WORK(&g, "destinations,sources,pitches,sizes,counts", to, from,
                      (coop__u64)from_pitch << 20 ^ (coop__u64)to_pitch, (coop__u64)rows << 32 ^ (coop__u64)bytes,
                      count);
    if (is_empty) return;
    if (count > 0) coop__expect_device_memory(from, "the source of a pipeline's copy");
    coop__expect_shared_memory(to, "the destination of a pipeline's copy");
    if (g.members.rank == 0 && count > 0) COOP__IF_CHECKED(coop__checked_source(from, (coop__u64)bytes));
    coop__fetch_rows(&g.members, (char *)to, (int)to_pitch, (const char *)from, from_pitch, (coop__u32)bytes / 16,
                     (coop__u32)rows, count < 0 ? 0 : (int)COOP__MIN(count, rows));
    pipe->has_chunks = true;
}

#endif
