/*
 * An early kernel may overlap its stream's previous ones. So each access that does not come after an await is compared
 * with theirs, at once: shadow memory forgets a read that the same thread's write follows.
 *
 * An await is the epoch of a warp that does not exist, so barriers and atomics pass it on like any other.
 */
#ifndef COOP__CHECK_EARLY_H
#define COOP__CHECK_EARLY_H

#include "queues.h"
#include "trace.h"

static inline bool may_start_early(const cpu_launch *launch)
{
    return launch->config->early && !launch->config->kernel->cooperative;
}

/* The launch may overlap its stream's work after `start`. False when out of memory. */
bool coop__begin_early(traced_launch *trace, work_id start);
void coop__trace_await(cpu_thread *self);
void coop__trace_allow_next(cpu_thread *self);
/* These are for a launch that has begun early. */
void coop__check_early_access(const probe *p, size_t bytes);
void coop__end_early_block(traced_launch *trace, const traced_block *block);
void coop__report_early_races(cpu_launch *launch);

/* Whether the next kernel, if it is early too, may still overlap what this one did. */
bool coop__passes_overlap_on(const cpu_launch *launch);

#endif
