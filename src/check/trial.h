/* Overruns of the arrays that COOP_CARVE makes. */
#ifndef COOP__CHECK_TRIAL_H
#define COOP__CHECK_TRIAL_H

#include "trace.h"

/* Returns where the array is to be used: at `start`, except in a trial. */
void *coop__trace_carve(cpu_thread *self, void *start, size_t bytes, const char *file, int line, const void *pc);

/* In a trial, each of these ends the process: for an access outside `near`, and for any other cause. */
_Noreturn void coop__end_trial_at(cpu_thread *self, const region *near, const void *address, bool writes,
                                  const void *pc);
_Noreturn void coop__end_trial(void);

/* Once the launch has ended, lets its trial run, if it has one, and adds what that finds to its warnings. */
void coop__finish_trial(cpu_launch *launch);

#endif
